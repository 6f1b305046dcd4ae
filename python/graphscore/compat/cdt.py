"""Drop-ins for `cdt.metrics`. Any non-zero cell is an edge; an undirected one is both cells."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.typing import NDArray

from .. import _core
from .._inputs import Square, as_graph, as_matrix
from .._inputs.nodes import Nodes, match
from .._typing import GraphLike
from ._inputs import pair

__all__ = ["SHD", "SHD_CPDAG", "SID", "SID_CPDAG", "get_CPDAG", "precision_recall"]

_NAMES = ("target", "pred")
# Multiplying is the quickest way to a NumPy scalar.
_ONE, _HALF = np.int64(1), np.float64(0.5)


def SHD(target: GraphLike, pred: GraphLike, double_for_anticausal: bool = True) -> Any:
    """The number of differing cells, so that a reversal costs 2, as a NumPy integer.

    With `double_for_anticausal=False`: the pairs with a differing cell, plus a half for each
    differing cell of the diagonal, as a NumPy float.

    >>> int(SHD([[0, 1], [0, 0]], [[0, 0], [1, 0]]))
    2
    """
    first: Any = target
    second: Any = pred
    if not (type(target) is ndarray is type(pred)):
        first, second, _ = pair(target, pred, _NAMES)
    if double_for_anticausal:
        return _ONE * _core.cdt_shd(first, second, double=True)
    return _HALF * _core.cdt_shd(first, second, double=False)


def get_CPDAG(dag: GraphLike) -> NDArray[np.float64]:
    """The CPDAG of a DAG, as a 0/1 matrix of floats."""
    cpdag = as_graph(dag, "dag", "weights").completed("dag").native
    return cpdag.to_matrix(coding="weights", labels=None).astype(np.float64)


def SHD_CPDAG(target: GraphLike, pred: GraphLike) -> Any:
    """The SHD between the two CPDAGs, where any difference in a pair costs 1."""
    first = as_graph(target, "target", "weights").completed("target")
    return SHD(first, as_graph(pred, "pred", "weights").completed("pred"), False)


def SID(target: GraphLike, pred: GraphLike) -> int:
    """The structural intervention distance between two DAGs."""
    first, second, labels = pair(target, pred, _NAMES)
    return _core.aid(
        first,
        second,
        distance="sid",
        names=_NAMES,
        coding="weights",
        direction="row_to_column",
        labels=labels,
    )["count"]


def SID_CPDAG(target: GraphLike, pred: GraphLike) -> tuple[int, int]:
    """The exact lower and upper SID over the DAGs of the CPDAG `pred`. A DAG stays a DAG."""
    first, second, labels = pair(target, pred, _NAMES)
    bounds = _core.sid_bounds(first, second, names=_NAMES, coding="weights", labels=labels)
    return bounds["lower"], bounds["upper"]


def precision_recall(
    target: GraphLike, prediction: GraphLike, low_confidence_undirected: bool = False
) -> tuple[float, list[tuple[float, float]]]:
    """The trapezoid area under the precision-recall curve over all cells, and the curve's points.

    Scores keep their sign and the diagonal counts, so an empty prediction scores over 0.5:
    `graphscore.compare_ranking` is the better measure. With `low_confidence_undirected`, each cell
    that equals its mirror is multiplied by min(0.1, half the smallest non-zero score).
    """
    truth = as_graph(target, "target", "weights")
    matrix = _weights(prediction)
    names = ("prediction", "target")
    labels, own, places = match(matrix.nodes, truth.nodes, names, by_position=True)
    scores = matrix.moved(own, labels).dense()
    # Reading the scores as a graph checks that they are finite.
    as_graph(scores, "prediction", "weights")
    is_edge = truth.moved(places, len(labels)).to_matrix(coding="weights", labels=labels) != 0
    if scores.dtype.kind != "f":
        scores = scores.astype(np.float64)
    if low_confidence_undirected and scores.any():
        scores = np.where(
            scores == scores.T, scores * min(scores[scores != 0].min() / 2, 0.1), scores
        )

    ranked, of_edges = np.sort(scores, axis=None), np.sort(scores[is_edge])
    starts = np.flatnonzero(np.concatenate([ranked[:1] == ranked[:1], ranked[1:] != ranked[:-1]]))
    hits = len(of_edges) - np.searchsorted(of_edges, ranked[starts])
    precision = np.append(hits / (ranked.size - starts), 1.0)
    recall = np.append(hits / len(of_edges) if len(of_edges) else np.ones(len(hits)), 0.0)
    area = float(((recall[:-1] - recall[1:]) * (precision[:-1] + precision[1:])).sum() / 2)
    return area, list(zip(precision.tolist(), recall.tolist(), strict=True))


def _weights(prediction: Any) -> Square:
    """A networkx graph's scores are its "weight" attributes."""
    if not hasattr(prediction, "adjacency"):
        return as_matrix(prediction, "prediction")
    import networkx

    return Square(networkx.to_numpy_array(prediction), Nodes(tuple(prediction)))
