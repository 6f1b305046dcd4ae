"""Distances that count the causal effects an estimate gets wrong."""

from dataclasses import dataclass
from typing import Any

from . import _core
from ._confusion import ratio
from ._display import Displayed, Grid
from ._graph import NodeList, native_pair
from ._options import choose

DISTANCES = ("sid", "parent_aid", "ancestor_aid", "oset_aid")
_NAMES = ("truth", "estimate")


@dataclass(frozen=True)
class Distance(Displayed):
    """The ordered pairs (treatment, outcome) that are wrong, and their share of all d(d-1)."""

    count: int
    fraction: float

    def to_dict(self) -> dict[str, float]:
        return dict(vars(self))

    def _grid(self) -> Grid:
        return Grid("", [("measure", "value"), *vars(self).items()])


def _distance(truth: Any, estimate: Any, name: str, nodes: NodeList) -> Distance:
    first, second, labels = native_pair(truth, estimate, nodes)
    count, size = _core.aid(first, second, name, _NAMES, None, False, labels)
    return Distance(count, ratio(count, size * (size - 1)))


def sid(truth: Any, estimate: Any, *, nodes: NodeList = None) -> Distance:
    """The structural intervention distance between two DAGs (Peters and Bühlmann 2015).

    It counts the pairs (x, y) for which adjusting for x's parents in the estimate gives the wrong
    effect of x on y. For a CPDAG estimate, see `sid_bounds` and `aid`.

    >>> sid([("a", "b"), ("b", "c")], [("b", "a"), ("b", "c")])
    Distance(count=3, fraction=0.5)
    """
    return _distance(truth, estimate, "sid", nodes)


def aid(truth: Any, estimate: Any, *, adjustment: str = "oset", nodes: NodeList = None) -> Distance:
    """The adjustment identification distance (Henckel, Würtzen and Weichwald 2024).

    Each graph is a DAG or a CPDAG. The estimate's effects are identified by adjusting for the
    treatment's "parent"s, its "ancestor"s, or the optimal adjustment set, "oset".

    >>> aid([("a", "b"), ("b", "c")], [("a", "b"), ("a", "c"), ("b", "c")]).count
    0
    """
    choose("adjustment", adjustment, ("parent", "ancestor", "oset"))
    return _distance(truth, estimate, f"{adjustment}_aid", nodes)


def sid_bounds(truth: Any, estimate: Any, *, nodes: NodeList = None) -> tuple[int, int]:
    """The exact least and greatest SID from a DAG to the DAGs that a CPDAG stands for.

    A DAG estimate stands for itself. The work is exponential in the size of the largest undirected
    clique; past the limit in the manual this raises `WorkLimitError`.

    >>> sid_bounds([("a", "b"), ("b", "c")], [("a", "---", "b"), ("b", "---", "c")])
    (0, 6)
    """
    first, second, labels = native_pair(truth, estimate, nodes)
    return _core.sid_bounds(first, second, _NAMES, None, labels)
