"""What became of each pair of nodes that has an edge in either graph."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, cast, overload

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._display.grid import Displayed, Grid, shown_rows
from .._inputs import graph_pair
from .._inputs.labels import Labels
from .._typing import GraphLike, Level, NodeList
from .results import build

_WIDTH = len(_core.DIFF_COLUMNS)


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
    _cells: NDArray[np.uint32]

    @property
    def indices(self) -> dict[str, NDArray[np.uint32]]:
        """Each field of `PairDiff` as an array of indices."""
        return dict(zip(_core.DIFF_COLUMNS, self._cells.reshape(-1, _WIDTH).T, strict=True))

    def __len__(self) -> int:
        return self._cells.size // _WIDTH

    @overload
    def __getitem__(self, at: int) -> PairDiff: ...
    @overload
    def __getitem__(self, at: slice) -> "EdgeDiff": ...
    def __getitem__(self, at: int | slice) -> "PairDiff | EdgeDiff":
        if not isinstance(at, slice):
            row = range(len(self))[at]
            return next(iter(self[row : row + 1]))
        return EdgeDiff(self.nodes, self._cells.reshape(-1, _WIDTH)[at])

    def __iter__(self) -> Iterator[PairDiff]:
        return map(PairDiff._make, zip(*self.to_dict().values(), strict=True))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, EdgeDiff) and list(self) == list(other)

    def to_dict(self) -> dict[str, list[Any]]:
        """A list for each field of `PairDiff`."""
        words = [self.nodes, self.nodes, _core.SYMBOLS, _core.SYMBOLS, _core.VERDICTS]
        return {
            name: [names[at] for at in self.indices[name].tolist()]
            for name, names in zip(PairDiff._fields, words, strict=True)
        }

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each pair."""
        import pandas

        return pandas.DataFrame(self.to_dict())

    def _grid(self) -> Grid:
        rows = [
            ["..."] * 5 if at is None else list(map(str, self[at])) for at in shown_rows(len(self))
        ]
        return Grid(f"{len(self)} pairs with an edge", [PairDiff._fields, *rows])


def edge_diff(
    truth: GraphLike,
    estimate: GraphLike,
    *,
    level: Level = "graph",
    threshold: float | None = None,
    nodes: NodeList = None,
) -> EdgeDiff:
    """Both marks and the verdict for each pair with an edge. Options are as in `compare_graphs`.

    >>> edge_diff([("a", "b")], [("b", "a")])[0]
    PairDiff(a='a', b='b', truth='-->', estimate='<--', verdict='reversed')
    """
    first, second, labels = graph_pair(truth, estimate, nodes, threshold, level)
    cells = _core.edge_diff(first, second, level, labels)
    labels = range(len(cast(Any, first))) if labels is None else labels
    return build(EdgeDiff, {"nodes": labels, "_cells": cells})
