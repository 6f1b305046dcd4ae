"""A drop-in for gCastle's `MetricsDAG`."""

import math
from typing import Any

from .._measures.confusion import ratio
from .._typing import GraphLike
from ._accuracy import accuracy

__all__ = ["MetricsDAG"]


class MetricsDAG:
    """`.metrics` has fdr, tpr, fpr, shd, nnz, precision, recall, F1 and gscore, to four decimals.

    The estimate comes first. Diagonals are ignored, and a mutual pair is one undirected edge.

    >>> MetricsDAG([[0, 1], [1, 0]], [[0, 1], [0, 0]]).metrics["precision"]
    0.5
    """

    def __init__(self, B_est: GraphLike, B_true: GraphLike) -> None:
        self.B_est, self.B_true = B_est, B_true
        measures, counts = accuracy(B_true, B_est, notears=False)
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
        self.metrics: dict[str, Any] = {name: round(value, 4) for name, value in measures.items()}
        # gCastle rounds these four as NumPy does, which differs from Python at some halves.
        for name, value in by_cells.items():
            self.metrics[name] = value if math.isnan(value) else round(value * 1e4) / 1e4
