"""Unshielded colliders."""

from dataclasses import dataclass

from .. import _core
from .._inputs import graph_pair
from .._typing import GraphLike, NodeList
from .confusion import Matches
from .results import Result, build


@dataclass(frozen=True, repr=False)
class VStructureScores(Matches):
    """Counts of unshielded colliders, and their rates."""

    _title = "V-structures"
    __repr__ = Result.__repr__


def compare_v_structures(
    truth: GraphLike, estimate: GraphLike, *, threshold: float | None = None, nodes: NodeList = None
) -> VStructureScores:
    """Matches the triples with arrowheads from a and from b at c, and no edge between a and b.

    >>> compare_v_structures([("a", "c"), ("b", "c")], [("a", "c"), ("c", "b")]).fn
    1
    """
    first, second, _ = graph_pair(truth, estimate, nodes, threshold)
    return build(VStructureScores, _core.v_structures(first, second))
