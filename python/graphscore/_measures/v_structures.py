"""Unshielded colliders."""

from dataclasses import dataclass
from typing import Any

from .. import _core
from .._inputs import graph_pair
from .._typing import GraphLike, NodeList
from .confusion import Confusion
from .results import Result, build


@dataclass(frozen=True, repr=False)
class VStructureScores(Result):
    """Counts of unshielded colliders, and their rates."""

    tp: int
    fp: int
    fn: int

    @property
    def _confusion(self) -> Confusion:
        return Confusion(self.tp, 0, self.fp, self.fn)

    @property
    def precision(self) -> float:
        return self._confusion.precision

    @property
    def recall(self) -> float:
        return self._confusion.recall

    @property
    def f1(self) -> float:
        return self._confusion.f1

    _title = "V-structures"

    def to_dict(self, prefix: str = "") -> dict[str, Any]:
        names = (*vars(self), "precision", "recall", "f1")
        return {prefix + name: getattr(self, name) for name in names}


def compare_v_structures(
    truth: GraphLike, estimate: GraphLike, *, threshold: float | None = None, nodes: NodeList = None
) -> VStructureScores:
    """Matches the triples with arrowheads from a and from b at c, and no edge between a and b.

    >>> compare_v_structures([("a", "c"), ("b", "c")], [("a", "c"), ("c", "b")]).fn
    1
    """
    first, second, _ = graph_pair(truth, estimate, nodes, threshold)
    return build(VStructureScores, _core.v_structures(first, second))
