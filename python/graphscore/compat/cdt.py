"""Drop-ins for `cdt.metrics`. Any non-zero cell is an edge; an undirected one is both cells."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.typing import NDArray

from .. import _core
from .._edges import Labelled
from .._graph import Graph, as_labelled
from .._matrices import Matrix, as_matrix, moved
from .._nodes import Nodes, match
from ._inputs import pair

__all__ = ["SHD", "SHD_CPDAG", "SID", "SID_CPDAG", "get_CPDAG", "precision_recall"]

_NAMES = ("target", "pred")
# Multiplying is the quickest way to a NumPy scalar.
_ONE, _HALF = np.int64(1), np.float64(0.5)


def SHD(target: Any, pred: Any, double_for_anticausal: bool = True) -> Any:
    """The number of differing cells, so that a reversal costs 2, as a NumPy integer.

    With `double_for_anticausal=False`: the pairs with a differing cell, plus a half for each
    differing cell of the diagonal, as a NumPy float.

    >>> int(SHD([[0, 1], [0, 0]], [[0, 0], [1, 0]]))
    2
    """
    if not (type(target) is ndarray is type(pred)):
        target, pred, _ = pair(target, pred, _NAMES)
    if double_for_anticausal:
        return _ONE * _core.cdt_shd(target, pred, True)
    return _HALF * _core.cdt_shd(target, pred, False)


def _cpdag(graph: Any, argument: str) -> Graph:
    native, nodes = labelled = as_labelled(graph, argument, "weights")
    return Graph._wrap(labelled._replace(native=native.completed(argument, nodes.labels)))


def get_CPDAG(dag: Any) -> NDArray[np.float64]:
    """The CPDAG of a DAG, as a 0/1 matrix of floats."""
    return _cpdag(dag, "dag").to_adjacency().astype(np.float64)


def SHD_CPDAG(target: Any, pred: Any) -> Any:
    """The SHD between the two CPDAGs, where any difference in a pair costs 1."""
    return SHD(_cpdag(target, "target"), _cpdag(pred, "pred"), False)


def SID(target: Any, pred: Any) -> int:
    """The structural intervention distance between two DAGs."""
    first, second, labels = pair(target, pred, _NAMES)
    return _core.aid(first, second, "sid", _NAMES, "weights", False, labels)[0]


def SID_CPDAG(target: Any, pred: Any) -> tuple[int, int]:
    """The exact lower and upper SID over the DAGs of the CPDAG `pred`. A DAG stays a DAG."""
    first, second, labels = pair(target, pred, _NAMES)
    return _core.sid_bounds(first, second, _NAMES, "weights", labels)


def precision_recall(
    target: Any, prediction: Any, low_confidence_undirected: bool = False
) -> tuple[float, list[tuple[float, float]]]:
    """The trapezoid area under the precision-recall curve over all cells, and the curve's points.

    Scores keep their sign and the diagonal counts, so an empty prediction scores over 0.5:
    `graphscore.compare_ranking` is the better measure. With `low_confidence_undirected`, each cell
    that equals its mirror is multiplied by min(0.1, half the smallest non-zero score).
    """
    truth = as_labelled(target, "target", "weights")
    matrix = _weights(prediction)
    names = ("prediction", "target")
    labels, own, places = match(matrix._nodes, truth.nodes, names, by_position=True)
    scores = moved(matrix, own, labels).values
    # Reading the scores as a graph checks that they are finite.
    as_labelled(scores, "prediction", "weights")
    aligned = Graph._wrap(Labelled(truth.moved(places, len(labels)), Nodes(labels)))
    is_edge = aligned.to_adjacency() != 0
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


def _weights(prediction: Any) -> Matrix:
    """A networkx graph's scores are its "weight" attributes."""
    if not hasattr(prediction, "adjacency"):
        return as_matrix(prediction, "prediction")
    import networkx

    return Matrix(networkx.to_numpy_array(prediction), Nodes(tuple(prediction)))
