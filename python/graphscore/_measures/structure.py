"""The structural Hamming distance and the confusion counts of two graphs."""

from dataclasses import dataclass
from operator import index
from typing import Any, Literal, TypeAlias

from numpy import ndarray

from .. import _core
from .._display.grid import Grid
from .._inputs import graph_pair
from .._typing import GraphLike, Level, NodeList
from .confusion import Confusion, Matches, count_rows
from .results import Result, build, family

MEASURES = family("structure")
GraphMeasure: TypeAlias = Literal[
    "level",
    "truth_kind",
    "estimate_kind",
    "shd",
    "missing",
    "extra",
    "reversed",
    "other_marks",
    "adjacency",
    "arrowheads",
    "edges",
    "arcs",
    "orientation",
    "tails",
    "self_loops",
]
_COUNTED = [name for name, measure in MEASURES.items() if measure.rate_columns]


@dataclass(frozen=True, repr=False)
class GraphScores(Result):
    """`shd == missing + extra + reversed + other_marks`. The kinds are those of the inputs.

    adjacency: over the d(d-1)/2 pairs, whatever their marks.
    arrowheads: over the d(d-1) edge ends.
    edges: exact matches; a pair with wrong marks is one fp and one fn.
    arcs: over the d(d-1) ordered pairs; an edge that points neither way is both.
    orientation: arrowheads, over the ends of the edges that both graphs have.
    tails: over the d(d-1) edge ends.
    self_loops: over the d nodes. No other measure counts them.
    """

    level: Level
    truth_kind: str
    estimate_kind: str
    shd: int
    missing: int
    extra: int
    reversed: int
    other_marks: int
    adjacency: Confusion
    arrowheads: Confusion
    edges: Matches
    arcs: Confusion
    orientation: Confusion
    tails: Confusion
    self_loops: Confusion

    _declared = MEASURES

    def _grid(self) -> Grid:
        title = (
            f"SHD {self.shd} at level {self.level} "
            f"(truth: {self.truth_kind}, estimate: {self.estimate_kind})\n"
            f"{self.missing} missing, {self.extra} extra, {self.reversed} reversed, "
            f"{self.other_marks} with other marks"
        )
        counts = {name: getattr(self, name) for name in _COUNTED}
        if not (self.self_loops.tp or self.self_loops.fp or self.self_loops.fn):
            del counts["self_loops"]
        return Grid(title, count_rows(counts))


def compare_graphs(
    truth: GraphLike,
    estimate: GraphLike,
    *,
    level: Level = "graph",
    threshold: float | None = None,
    nodes: NodeList = None,
) -> GraphScores:
    """Every measure of structure, for any two things that `Graph` takes.

    level: "graph" compares them as they are; "cpdag" first turns each DAG into its CPDAG, and
        refuses circle marks; "pag" turns each DAG, CPDAG or MAG into its PAG, without the nodes
        that it declares hidden; "skeleton" drops the marks; "moral" compares the moral graphs.
    threshold: the estimate's edges are the weights whose magnitude is above this.
    nodes: the names of the rows of unlabelled matrices.

    >>> scores = compare_graphs([("a", "b"), ("b", "c")], [("b", "a"), ("b", "c")])
    >>> scores.shd, scores.reversed, scores.adjacency.f1
    (1, 1, 1.0)
    """
    first, second, labels = graph_pair(truth, estimate, nodes, threshold, level)
    return build(GraphScores, _core.compare_graphs(first, second, level, labels))


def shd(
    truth: GraphLike,
    estimate: GraphLike,
    *,
    level: Level = "graph",
    reversal_cost: int = 1,
    threshold: float | None = None,
    nodes: NodeList = None,
) -> int:
    """The structural Hamming distance: the node pairs whose edge differs in any mark.

    A reversed arc costs `reversal_cost`. The other options are as in `compare_graphs`.

    >>> shd([("a", "b")], [("b", "a")]), shd([("a", "b")], [("b", "a")], level="cpdag")
    (1, 0)
    """
    if threshold is None is nodes and reversal_cost == 1 and type(reversal_cost) is int:
        if type(truth) is ndarray is type(estimate):
            return _core.shd(truth, estimate, level, 1, None)
        if level == "graph" and (count := _sparse_shd(truth, estimate)) is not None:
            return count
    if type(reversal_cost) is not int:
        try:
            reversal_cost = index(reversal_cost)
        except TypeError:
            raise TypeError(f"reversal_cost must be an integer, not {reversal_cost!r}") from None
    if not 0 <= reversal_cost < 2**31:
        raise ValueError(f"reversal_cost is {reversal_cost}; it must be at least 0 and below 2**31")
    first, second, labels = graph_pair(truth, estimate, nodes, threshold, level)
    return _core.shd(first, second, level, reversal_cost, labels)


def _sparse_shd(truth: Any, estimate: Any) -> int | None:
    """SciPy's own arrays serve, unless one matrix is by rows and the other by columns."""
    if not (hasattr(type(truth), "tocoo") and hasattr(type(estimate), "tocoo")):
        return None
    formats, size = {truth.format, estimate.format}, truth.shape[0]
    if not (formats <= {"csr", "coo"} or formats == {"csc"}):
        return None
    first, second = (
        (True, own.row, own.col, own.data)
        if own.format == "coo"
        else (False, own.indptr, own.indices, own.data)
        for own in (truth, estimate)
    )
    is_square = truth.shape == estimate.shape == (size, size)
    return _core.sparse_shd(first, second, size) if is_square and size <= _core.MAX_NODES else None
