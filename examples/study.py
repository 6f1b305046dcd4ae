"""A simulation study from end to end: `python examples/study.py [FOLDER FOR THE PLOTS]`.

It needs scikit-learn, causal-learn and matplotlib.
"""

import sys
from pathlib import Path

import graphscore as gs
import numpy as np
from causallearn.search.ConstraintBased.PC import pc
from causallearn.search.FCMBased.lingam import DirectLiNGAM
from graphscore import plot
from matplotlib import pyplot
from sklearn.covariance import GraphicalLasso

folder = Path(sys.argv[1] if len(sys.argv) > 1 else "plots")
folder.mkdir(exist_ok=True)

# A linear model on the child network, with uniform noise of variance 1.
truth = gs.read_graph(Path(__file__).parent / "data" / "child.csv")
size, rng = len(truth.nodes), np.random.default_rng(0)
mixing = np.eye(size) - truth.to_adjacency() * rng.uniform(0.4, 0.8, (size, size))
samples = [rng.uniform(-(3**0.5), 3**0.5, (3000, size)) @ np.linalg.inv(mixing) for _ in range(5)]

precision = mixing @ mixing.T
fits = {
    alpha: GraphicalLasso(alpha, enet_tol=1e-7).fit(samples[0])
    for alpha in (0.02, 0.05, 0.1, 0.2, 0.4, 0.8)
}
path = gs.compare_precision_many(precision, fits)
print(path, end="\n\n")
figure, (left, right) = pyplot.subplots(1, 2, figsize=(10, 4.5), layout="constrained")
plot.path(path, ax=left).set(xlabel="penalty")
for alpha in 0.05, 0.4:
    ranking = gs.compare_ranking(truth.moral(), fits[alpha], nodes=truth.nodes)
    plot.precision_recall(ranking, ax=right, label=f"penalty {alpha}")
figure.savefig(folder / "glasso.png")

runs = {}
for seed, data in enumerate(samples):
    runs["pc", seed] = pc(data, show_progress=False)
    runs["lingam", seed] = DirectLiNGAM().fit(data)
table = gs.compare_graphs_many(
    truth, runs, level="cpdag", distances=["oset_aid"], nodes=truth.nodes
)
print(table.summary(["shd", "adjacency_f1", "arrowheads_f1", "oset_aid"]))
for row, reasons in table.notes.items():
    print(table.labels[row], reasons)
figure, axes = pyplot.subplots(1, 2, figsize=(14, 7), layout="constrained")
for ax, method in zip(axes, ("pc", "lingam"), strict=True):
    plot.diff_graph(truth, runs[method, 0], ax=ax, level="cpdag", nodes=truth.nodes).set_title(
        method
    )
figure.savefig(folder / "differences.png")
