"""The example of `performance` in the manual of grasps: a block model of 30 nodes, and a fit."""

from pathlib import Path

import graphscore as gs
from graphscore.compat.grasps import performance

DATA = Path(__file__).parent / "data"

Omega = gs.read_matrix(DATA / "blocks_precision.csv")
hatOmega = gs.read_matrix(DATA / "blocks_fit.csv")

print("As grasps scores it")
measures = performance(hatOmega, Omega)
print(measures)

print("\nWith the other measures of the field")
print(gs.compare_precision(Omega, hatOmega))
