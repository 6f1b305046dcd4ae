"""Rankings and batches."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import graphscore as gs
import numpy as np
from sklearn import metrics

from tests import families, peers

from .harness import Case, Peer, same
from .precision import textbook_numpy


def our_areas(truth: Any, scores: Any) -> list[float]:
    found = gs.compare_ranking(truth, scores)
    return [found.auroc, found.average_precision]


def ranking_case(name: str, truth: Any, scores: Any, target: float) -> Case:
    """scikit-learn is handed the flat candidates, so their extraction is free for it."""
    off_diagonal = ~np.eye(len(truth), dtype=bool)
    flat = truth[off_diagonal], np.abs(scores[off_diagonal])
    rival = Peer(
        "scikit-learn",
        lambda: [metrics.roc_auc_score(*flat), metrics.average_precision_score(*flat)],
        target,
    )
    return Case("compare_ranking", name, partial(our_areas, truth, scores), [rival])


def cases(rng: np.random.Generator) -> Iterator[Case]:
    for size in 30, 200, 1000:
        truth = families.dag(rng, size, 2 * size)
        yield ranking_case(f"d = {size}", truth, rng.normal(truth, 0.5), 50)

    truth = families.dag(rng, 20, 40)
    stack = np.array([families.dag(rng, 20, 40) for _ in range(3000)], float)
    count_accuracy = peers.load("dagma.utils").count_accuracy
    rival = Peer(
        "a loop over dagma", lambda: [count_accuracy(truth, graph)["shd"] for graph in stack], 300
    )

    def column(estimates: Any) -> Any:
        return gs.compare_graphs_many(truth, estimates, progress=False)["shd"]

    for name, estimates in ("3-D array", stack), ("list", list(stack)):
        yield Case(
            "compare_graphs_many",
            f"3,000 graphs, d = 20, {name}",
            partial(column, estimates),
            [rival],
        )
    yield Case(
        "compare_graphs_many",
        "1,000,000 graphs, d = 20, generator",
        lambda: column(stack[row % 3000] for row in range(10**6)),
    )

    precision, estimate = families.precision_pair(rng, "random", 500)
    diagonal = np.diag(estimate.diagonal())
    rest = estimate - diagonal
    path = [
        diagonal + np.sign(rest) * np.maximum(abs(rest) - penalty, 0)
        for penalty in np.geomspace(0.4, 0.004, 40)
    ]
    rival = Peer(
        "a loop over textbook NumPy",
        lambda: [textbook_numpy(precision, step)[2] for step in path],
        15,
        same,
    )
    yield Case(
        "compare_precision_many",
        "a path of 40, d = 500",
        lambda: gs.compare_precision_many(precision, path, progress=False)["kl"],
        [rival],
    )
