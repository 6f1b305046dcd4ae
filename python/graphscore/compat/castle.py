"""A drop-in for gCastle's `MetricsDAG`."""

import math
from typing import Any

import numpy as np

from .._measures.confusion import ratio
from .._typing import GraphLike
from ._accuracy import accuracy, five_measures
from ._inputs import NodeOrder

__all__ = ["MetricsDAG"]


class MetricsDAG:
    """`.metrics` has fdr, tpr, fpr, shd, nnz, precision, recall, F1 and gscore, to four decimals.

    The estimate comes first. Diagonals are ignored, and a mutual pair is one undirected edge.

    >>> print(MetricsDAG([[0, 1], [1, 0]], [[0, 1], [0, 0]]).metrics["precision"])
    0.5
    """

    def __init__(
        self, B_est: GraphLike, B_true: GraphLike, *, node_order: NodeOrder | None = None
    ) -> None:
        self.B_est, self.B_true = B_est, B_true
        self.metrics = accuracy(_metrics, B_true, B_est, node_order, notears=False)


def _metrics(counts: dict[str, int]) -> dict[str, Any]:
    true, estimated, shared = (
        counts["true_cells"],
        counts["estimated_cells"],
        counts["shared_cells"],
    )
    precision, recall = ratio(shared, estimated), ratio(shared, true)
    by_cells = {
        "precision": precision,
        "recall": recall,
        "F1": 2 * (recall * precision) / (recall + precision) if shared else math.nan,
        "gscore": ratio(max(0, 2 * shared - estimated), true),
    }
    metrics = {name: round(value, 4) for name, value in five_measures(counts).items()}
    # In gCastle these four are NumPy's floats, which round unlike Python's at some halves.
    for name, value in by_cells.items():
        metrics[name] = np.float64(value if math.isnan(value) else round(value * 1e4) / 1e4)
    return metrics
