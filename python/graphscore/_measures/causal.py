"""Distances that count the causal effects an estimate gets wrong."""

from dataclasses import dataclass
from typing import get_args

from .. import _core
from .._inputs import graph_pair
from .._inputs.options import choose
from .._typing import Adjustment, GraphLike, NodeList
from .confusion import ratio
from .results import Result, build

_NAMES = ("truth", "estimate")
_ADJUSTMENTS = get_args(Adjustment)


@dataclass(frozen=True)
class Distance(Result):
    """The ordered pairs (treatment, outcome) that are wrong, and their share of all d(d-1)."""

    count: int
    fraction: float


def _distance(
    truth: GraphLike, estimate: GraphLike, name: str, threshold: float | None, nodes: NodeList
) -> Distance:
    first, second, labels = graph_pair(truth, estimate, nodes, threshold)
    found = _core.aid(
        first,
        second,
        distance=name,
        names=_NAMES,
        coding=None,
        direction="row_to_column",
        labels=labels,
    )
    return build(
        Distance, {"count": found["count"], "fraction": ratio(found["count"], found["pairs"])}
    )


def sid(
    truth: GraphLike, estimate: GraphLike, *, threshold: float | None = None, nodes: NodeList = None
) -> Distance:
    """The structural intervention distance between two DAGs (Peters and Bühlmann 2015).

    It counts the pairs (x, y) for which adjusting for x's parents in the estimate gives the wrong
    effect of x on y. For a CPDAG estimate, see `sid_bounds` and `aid`.

    >>> sid([("a", "b"), ("b", "c")], [("b", "a"), ("b", "c")])
    Distance(count=3, fraction=0.5)
    """
    return _distance(truth, estimate, "sid", threshold, nodes)


def aid(
    truth: GraphLike,
    estimate: GraphLike,
    *,
    adjustment: Adjustment = "oset",
    threshold: float | None = None,
    nodes: NodeList = None,
) -> Distance:
    """The adjustment identification distance (Henckel, Würtzen and Weichwald 2024).

    Each graph is a DAG or a CPDAG. The estimate's effects are identified by adjusting for the
    treatment's "parent"s, its "ancestor"s, or the optimal adjustment set, "oset".

    >>> aid([("a", "b"), ("b", "c")], [("a", "b"), ("a", "c"), ("b", "c")]).count
    0
    """
    choose("adjustment", adjustment, _ADJUSTMENTS)
    return _distance(truth, estimate, f"{adjustment}_aid", threshold, nodes)


def sid_bounds(
    truth: GraphLike, estimate: GraphLike, *, threshold: float | None = None, nodes: NodeList = None
) -> tuple[int, int]:
    """The exact least and greatest SID from a DAG to the DAGs that a CPDAG stands for.

    A DAG estimate stands for itself. The work is exponential in the size of the largest undirected
    clique; past the limit in the manual this raises `WorkLimitError`.

    >>> sid_bounds([("a", "b"), ("b", "c")], [("a", "---", "b"), ("b", "---", "c")])
    (0, 6)
    """
    first, second, labels = graph_pair(truth, estimate, nodes, threshold)
    bounds = _core.sid_bounds(first, second, names=_NAMES, coding=None, labels=labels)
    return bounds["lower"], bounds["upper"]
