"""A simulation study from end to end: `python examples/study.py [FOLDER FOR THE RESULTS]`.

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

folder = Path(sys.argv[1] if len(sys.argv) > 1 else "results")
folder.mkdir(exist_ok=True)

# A linear model on the child network, with uniform noise of variance 1.
truth = gs.read_graph(Path(__file__).parent / "data" / "child.csv")
size, rng = len(truth.nodes), np.random.default_rng(0)
mixing = np.eye(size) - truth.to_adjacency() * rng.uniform(0.4, 0.8, (size, size))
samples = {
    (rows, seed): rng.uniform(-(3**0.5), 3**0.5, (rows, size)) @ np.linalg.inv(mixing)
    for rows in (300, 3000)
    for seed in range(3)
}
# One value is missing. PC can leave its row out, but LiNGAM fails.
samples[300, 2][0, 0] = np.nan


def fit(method: str, data: np.ndarray) -> object:
    """None stands for a failed run."""
    test = "mv_fisherz" if np.isnan(data).any() else "fisherz"
    try:
        if method == "PC":
            return pc(data, indep_test=test, show_progress=False)
        return DirectLiNGAM().fit(data)
    except ValueError:
        return None


methods = "PC", "LiNGAM"
runs = {(method, *key): fit(method, data) for method in methods for key, data in samples.items()}
table = gs.compare_graphs_many(truth, runs, level="cpdag", nodes=truth.nodes)
summary = table.summary(["shd", "adjacency_f1", "arrowheads_f1"])
print(summary, end="\n\n")
(folder / "table.tex").write_text(summary.to_latex())

figure, axes = pyplot.subplots(1, 2, figsize=(14, 7), layout="constrained")
for ax, method in zip(axes, methods, strict=True):
    plot.diff_graph(truth, runs[method, 3000, 0], ax=ax, level="cpdag", nodes=truth.nodes)
    ax.set_title(method)
figure.savefig(folder / "differences.png")

fits = {
    alpha: GraphicalLasso(alpha, enet_tol=1e-7).fit(samples[3000, 0])
    for alpha in (0.05, 0.1, 0.2, 0.4, 0.8, 1.6)
}
path = gs.compare_precision_many(mixing @ mixing.T, fits)
print(f"The best penalty is {path.best('edges_f1')}, and the path's area {path.path_area():.3f}.")
figure, (left, right) = pyplot.subplots(1, 2, figsize=(10, 4.5), layout="constrained")
plot.path(path, ax=left).set(xlabel="penalty")
plot.roc(path, ax=right)
figure.savefig(folder / "glasso.png")
