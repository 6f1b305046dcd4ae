"""The structural Hamming distance and the confusion counts of two graphs."""

from dataclasses import dataclass
from operator import index
from typing import Any

from . import _core
from ._confusion import Confusion, confusion_rows
from ._display import Displayed, Grid
from ._graph import NodeList, native_pair

LEVELS = ("graph", "cpdag", "skeleton", "moral")
# The core's row: the two kinds, these, and four counts for each of CONFUSIONS.
ERRORS = ("shd", "missing", "extra", "reversed", "other_marks")
CONFUSIONS = ("adjacency", "arrowheads", "edges")


@dataclass(frozen=True, repr=False)
class GraphScores(Displayed):
    """`shd == missing + extra + reversed + other_marks`. The kinds are those of the inputs.

    adjacency: over the d(d-1)/2 pairs, whatever their marks.
    arrowheads: over the d(d-1) edge ends.
    edges: exact matches; a pair with wrong marks is one fp and one fn.
    """

    level: str
    truth_kind: str
    estimate_kind: str
    shd: int
    missing: int
    extra: int
    reversed: int
    other_marks: int
    adjacency: Confusion
    arrowheads: Confusion
    edges: Confusion

    def to_dict(self) -> dict[str, Any]:
        flat = {name: value for name, value in vars(self).items() if name not in CONFUSIONS}
        for name in CONFUSIONS:
            flat |= getattr(self, name).to_dict(f"{name}_")
        return flat

    def _grid(self) -> Grid:
        title = (
            f"SHD {self.shd} at level {self.level} "
            f"(truth: {self.truth_kind}, estimate: {self.estimate_kind})\n"
            f"{self.missing} missing, {self.extra} extra, {self.reversed} reversed, "
            f"{self.other_marks} with other marks"
        )
        return Grid(title, confusion_rows(**{name: getattr(self, name) for name in CONFUSIONS}))


def compare_graphs(
    truth: Any, estimate: Any, *, level: str = "graph", nodes: NodeList = None
) -> GraphScores:
    """Every measure of structure, for any two things that `Graph` takes.

    level: "graph" compares them as they are; "cpdag" first turns each DAG into its CPDAG;
        "skeleton" drops the marks; "moral" compares the moral graphs.
    nodes: the names of the rows of unlabelled matrices.

    >>> scores = compare_graphs([("a", "b"), ("b", "c")], [("b", "a"), ("b", "c")])
    >>> scores.shd, scores.reversed, scores.adjacency.f1
    (1, 1, 1.0)
    """
    first, second, _ = native_pair(truth, estimate, nodes)
    row = _core.compare_graphs(first, second, level)
    return GraphScores(
        level,
        _core.KINDS[row[0]],
        _core.KINDS[row[1]],
        row[2],
        row[3],
        row[4],
        row[5],
        row[6],
        Confusion(*row[7:11]),
        Confusion(*row[11:15]),
        Confusion(*row[15:]),
    )


def shd(
    truth: Any,
    estimate: Any,
    *,
    level: str = "graph",
    reversal_cost: int = 1,
    nodes: NodeList = None,
) -> int:
    """The structural Hamming distance: the node pairs whose edge differs in any mark.

    A reversed arc costs `reversal_cost`. `level` and `nodes` are as in `compare_graphs`.

    >>> shd([("a", "b")], [("b", "a")]), shd([("a", "b")], [("b", "a")], level="cpdag")
    (1, 0)
    """
    if type(reversal_cost) is not int:
        try:
            reversal_cost = index(reversal_cost)
        except TypeError:
            raise TypeError(f"reversal_cost must be an integer, not {reversal_cost!r}") from None
    if reversal_cost < 0:
        raise ValueError(f"reversal_cost is {reversal_cost}; it must be at least 0")
    first, second, _ = native_pair(truth, estimate, nodes)
    distance, reversals = _core.shd(first, second, level)
    return distance + (reversal_cost - 1) * reversals


@dataclass(frozen=True, repr=False)
class VStructureScores(Displayed):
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

    def to_dict(self) -> dict[str, float]:
        return {**vars(self), "precision": self.precision, "recall": self.recall, "f1": self.f1}

    def _grid(self) -> Grid:
        return Grid("V-structures", [("measure", "value"), *self.to_dict().items()])


def compare_v_structures(truth: Any, estimate: Any, *, nodes: NodeList = None) -> VStructureScores:
    """Matches the triples with arrowheads from a and from b at c, and no edge between a and b.

    >>> compare_v_structures([("a", "c"), ("b", "c")], [("a", "c"), ("c", "b")]).fn
    1
    """
    first, second, _ = native_pair(truth, estimate, nodes)
    in_truth, in_estimate, in_both = _core.v_structures(first, second)
    return VStructureScores(in_both, in_estimate - in_both, in_truth - in_both)
