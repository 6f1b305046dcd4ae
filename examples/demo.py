"""Scores real learner output with the drop-ins and with the native API."""

from pathlib import Path

import graphscore as gs
from graphscore.compat.cdt import SHD
from graphscore.compat.grasps import performance
from graphscore.compat.notears import count_accuracy

DATA = Path(__file__).parent / "data"

print("The graphical lasso on alarm, as grasps scores it")
precision = gs.read_matrix(DATA / "alarm_precision.csv")
print(performance(gs.read_matrix(DATA / "alarm_glasso.csv"), precision))

print("\nHill climbing on child")
truth = gs.read_graph(DATA / "child.csv")
learned = gs.read_graph(DATA / "child_hill_climbing.csv", truth.nodes)
B_true, B_est = truth.to_adjacency(), learned.to_adjacency()
print("cdt's SHD:", SHD(B_true, B_est))
print("NOTEARS's count_accuracy:", count_accuracy(B_true, B_est))
print(gs.compare_graphs(truth, learned))
print("SID:", gs.sid(truth, learned).count)
