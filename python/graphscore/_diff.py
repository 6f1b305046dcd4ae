"""What became of each pair of nodes that has an edge in either graph."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._display import Displayed, Grid, shown_rows
from ._graph import NodeList, native_pair
from ._nodes import Labels


class PairDiff(NamedTuple):
    """The marks read from `a` to `b`; "" is no edge, and "<=>" a two-cycle.

    The verdict is "right", "missing", "extra", "reversed" or "other_marks".
    """

    a: Hashable
    b: Hashable
    truth: str
    estimate: str
    verdict: str


@dataclass(frozen=True, repr=False, eq=False)
class EdgeDiff(Displayed, Sequence[PairDiff]):
    """A sequence of `PairDiff`, in the order of `nodes`."""

    nodes: Labels
    # For each pair: indices of its two nodes, its two marks and its verdict.
    _rows: NDArray[np.uint32]

    def _pair(self, row: list[int]) -> PairDiff:
        a, b, truth, estimate, verdict = row
        marks = _core.SYMBOLS[truth], _core.SYMBOLS[estimate]
        return PairDiff(self.nodes[a], self.nodes[b], *marks, _core.VERDICTS[verdict])

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, at: int) -> PairDiff: ...
    @overload
    def __getitem__(self, at: slice) -> "EdgeDiff": ...
    def __getitem__(self, at: int | slice) -> "PairDiff | EdgeDiff":
        rows = self._rows[at]
        return EdgeDiff(self.nodes, rows) if isinstance(at, slice) else self._pair(rows.tolist())

    def __iter__(self) -> Iterator[PairDiff]:
        return map(self._pair, self._rows.tolist())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, EdgeDiff) and list(self) == list(other)

    def to_dict(self) -> dict[str, list[Any]]:
        """A list for each field of `PairDiff`."""
        pairs = list(self)
        return {name: [pair[at] for pair in pairs] for at, name in enumerate(PairDiff._fields)}

    def to_pandas(self) -> Any:
        import pandas

        return pandas.DataFrame(self.to_dict())

    def _grid(self) -> Grid:
        rows = [
            ["..."] * 5 if at is None else list(map(str, self[at])) for at in shown_rows(len(self))
        ]
        return Grid(f"{len(self)} pairs with an edge", [PairDiff._fields, *rows])


def edge_diff(
    truth: Any, estimate: Any, *, level: str = "graph", nodes: NodeList = None
) -> EdgeDiff:
    """Both marks and the verdict for each pair with an edge. Options are as in `compare_graphs`.

    >>> edge_diff([("a", "b")], [("b", "a")])[0]
    PairDiff(a='a', b='b', truth='-->', estimate='<--', verdict='reversed')
    """
    first, second, labels = native_pair(truth, estimate, nodes)
    rows = _core.edge_diff(first, second, level).reshape(-1, 5)
    return EdgeDiff(range(len(truth)) if labels is None else labels, rows)
