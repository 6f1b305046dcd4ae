"""Drop-ins for `count_accuracy` and `is_dag` of NOTEARS and dagma."""

from typing import Any

from .._typing import GraphLike
from ._accuracy import accuracy, five_measures
from ._inputs import NodeOrder, Reading

__all__ = ["count_accuracy", "is_dag"]


def count_accuracy(
    B_true: GraphLike, B_est: GraphLike, *, node_order: NodeOrder | None = None
) -> dict[str, Any]:
    """fdr, tpr, fpr, shd and nnz, as NOTEARS defines them.

    `B_est` has 1 for an arc, and -1 in one cell for an undirected edge, which is right if the truth
    joins the pair either way. With no -1 it must be a DAG.

    >>> count_accuracy([[0, 1], [0, 0]], [[0, 0], [1, 0]])
    {'fdr': 1.0, 'tpr': 0.0, 'fpr': 1.0, 'shd': 1, 'nnz': 1}
    """
    return accuracy(five_measures, B_true, B_est, node_order, notears=True)


def is_dag(W: GraphLike) -> bool:
    """Whether the non-zero cells, read as arcs, have no cycle."""
    return Reading().graph(W, "W").native.is_dag()
