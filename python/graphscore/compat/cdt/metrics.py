"""Drop-ins for `cdt.metrics`. Any non-zero cell is an edge; an undirected one is both cells."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy import ndarray
from numpy.typing import NDArray

from ... import _core
from ..._inputs import Labelled, Square, as_matrix
from ..._inputs.labels import Labels, distinct_labels, locate, some
from ..._inputs.matching import match
from ..._inputs.nodes import Nodes
from ..._inputs.pairs import Native
from ..._typing import GraphLike, NodeList
from .._inputs import NodeOrder, Reading, score_graphs, score_in_order

__all__ = [
    "SHD",
    "SHD_CPDAG",
    "SID",
    "SID_CPDAG",
    "get_CPDAG",
    "precision_recall",
    "retrieve_adjacency_matrix",
]

_NAMES = ("target", "pred")
_READING = Reading(doubts_marks=True)
_Answer = TypeVar("_Answer")
# Multiplying is the quickest way to a NumPy scalar.
_ONE, _HALF = np.int64(1), np.float64(0.5)


def retrieve_adjacency_matrix(
    graph: GraphLike, order_nodes: NodeList = None, weight: bool = False
) -> NDArray[Any]:
    """An array as it is. Any other graph as a dense matrix, of 0 and 1 unless `weight`.

    The rows are `order_nodes`, which may leave nodes out, or else the graph's own nodes.

    >>> retrieve_adjacency_matrix([("a", "b"), ("b", "c")], ["b", "a"]).tolist()
    [[0, 0], [1, 0]]
    """
    if isinstance(graph, ndarray):
        return graph
    if weight:
        matrix = _weights(graph, "graph")
        cells, labels = matrix.dense(), matrix.nodes.labels
    else:
        native, nodes = _graph(graph, "graph")
        labels = nodes.labels
        cells = native.to_matrix(coding="weights", labels=labels).astype(np.int64)
    if order_nodes is None:
        return cells
    wanted = distinct_labels(order_nodes, "order_nodes")
    order = locate(wanted, labels)
    if unknown := [wanted[at] for at in np.flatnonzero(order < 0).tolist()]:
        raise ValueError(f"order_nodes has {some(unknown)}, which graph lacks")
    return cells[np.ix_(order, order)]


# `node_order` is not keyword-only here, as that would slow every call.
def SHD(
    target: GraphLike,
    pred: GraphLike,
    double_for_anticausal: bool = True,
    node_order: NodeOrder | None = None,
) -> Any:
    """The number of differing cells, so that a reversal costs 2, as a NumPy integer.

    With `double_for_anticausal=False`: the pairs with a differing cell, plus a half for each
    differing cell of the diagonal, as a NumPy float.

    >>> int(SHD([[0, 1], [0, 0]], [[0, 0], [1, 0]]))
    2
    """
    if not (type(target) is ndarray is type(pred)):
        return _shd_of_graphs(target, pred, bool(double_for_anticausal), node_order)
    if double_for_anticausal:
        return _ONE * _core.cdt_shd(target, pred, double=True)
    return _HALF * _core.cdt_shd(target, pred, double=False)


def _scored(
    score: Callable[[Native, Native, Labels | None], _Answer],
    target: Any,
    pred: Any,
    node_order: NodeOrder | None,
) -> _Answer:
    return score_graphs(score, target, pred, _NAMES, node_order, (_READING, _READING))


def _graph(source: Any, argument: str) -> Labelled:
    return _READING.graph(source, argument)


def _shd_of_graphs(target: Any, pred: Any, double: bool, node_order: NodeOrder | None) -> Any:
    def count(first: Native, second: Native, _: Labels | None) -> int:
        return _core.cdt_shd(first, second, double=double)

    return (_ONE if double else _HALF) * _scored(count, target, pred, node_order)


def get_CPDAG(dag: GraphLike) -> NDArray[np.float64]:
    """The CPDAG of a DAG, as a 0/1 matrix of floats."""
    cpdag = _graph(dag, "dag").completed("dag").native
    return cpdag.to_matrix(coding="weights", labels=None).astype(np.float64)


def SHD_CPDAG(target: GraphLike, pred: GraphLike, *, node_order: NodeOrder | None = None) -> Any:
    """The SHD between the two CPDAGs, where any difference in a pair costs 1."""
    first = _graph(target, "target").completed("target")
    return SHD(first, _graph(pred, "pred").completed("pred"), False, node_order)


def SID(target: GraphLike, pred: GraphLike, *, node_order: NodeOrder | None = None) -> np.float64:
    """The structural intervention distance from a DAG to any estimate, even one with cycles.

    Undirected edges give a node a choice of parents, as in `SID_CPDAG`. A pair counts if it is
    wrong under any choice, so this can exceed the upper bound.

    >>> print(SID([[0, 1], [0, 0]], [[0, 1], [1, 0]]))
    2.0
    """

    def count(first: Native, second: Native, labels: Labels | None) -> np.float64:
        return np.float64(_core.cdt_sid(first, second, labels=labels))

    return _scored(count, target, pred, node_order)


def SID_CPDAG(
    target: GraphLike, pred: GraphLike, *, node_order: NodeOrder | None = None
) -> tuple[np.float64, np.float64]:
    """The least and the greatest SID over the ways to direct the undirected edges of `pred`.

    If those edges are chordal, each of their components is directed with no cycle or collider of
    its own, which for a CPDAG gives its DAGs. If not, each node takes any of its undirected
    neighbours as parents. Arcs stay as they are, and self-loops are ignored.
    """

    def bounds(
        first: Native, second: Native, labels: Labels | None
    ) -> tuple[np.float64, np.float64]:
        found = _core.cdt_sid_bounds(first, second, labels=labels)
        return np.float64(found["lower"]), np.float64(found["upper"])

    return _scored(bounds, target, pred, node_order)


def precision_recall(
    target: GraphLike,
    prediction: GraphLike,
    low_confidence_undirected: bool = False,
    *,
    node_order: NodeOrder | None = None,
) -> tuple[float, list[tuple[np.float64, np.float64]]]:
    """The trapezoid area under the precision-recall curve over all cells, and the curve's points.

    Scores keep their sign and the diagonal counts, so an empty prediction scores over 0.5:
    `graphscore.compare_ranking` is the better measure. With `low_confidence_undirected`, each cell
    that equals its mirror is multiplied by min(0.1, half the smallest non-zero score).
    """
    names = ("target", "prediction")
    graph, scores = _graph(target, names[0]), _weights(prediction, names[1])
    return score_in_order(
        lambda truth, matrix: _curve(truth, matrix, low_confidence_undirected),
        (target, prediction),
        graph,
        scores,
        names,
        node_order,
    )


def _curve(
    truth: Labelled, matrix: Square, low_confidence_undirected: bool
) -> tuple[float, list[tuple[np.float64, np.float64]]]:
    names = ("prediction", "target")
    labels, own, places = match(matrix.nodes, truth.nodes, names, by_position=True)
    scores = matrix.moved(own, labels).dense()
    # This also checks that they are finite.
    _core.check_no_marks(scores, argument="prediction")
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
    return area, list(zip(precision, recall, strict=True))


def _weights(source: Any, argument: str) -> Square:
    """A networkx graph's cells are its "weight" attributes, and are integers if those all are."""
    if not hasattr(source, "adjacency"):
        return as_matrix(source, argument)
    import networkx

    listed = [weight for *_, weight in source.edges(data="weight", default=1)]
    if None in listed:
        # pgmpy's way to say that there is none.
        return as_matrix(source, argument)
    weights = np.array(listed)
    dtype = np.int64 if weights.dtype.kind == "i" else np.float64
    return Square(networkx.to_numpy_array(source, dtype=dtype), Nodes(tuple(source)))
