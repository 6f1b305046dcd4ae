"""Native graphs from matrices and from numbered edges, each with its nodes."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._typing import Coding, Direction, Mutual
from .matrices import Square
from .nodes import Nodes, Places, rename

# The index of each mark in `_core.SYMBOLS`. Index 0 stands for a bare (a, b).
MARKS = {symbol: index for index, symbol in enumerate(_core.SYMBOLS) if symbol}
BARE = 0
# The same in a time series, whose marks may be conflicts.
LAGGED_MARKS = {symbol: code for code, symbol in enumerate(_core.LAGGED_SYMBOLS) if symbol}
_HAS_CELL, _HAS_MIRROR = np.array(_core.CELLS).T


class Labelled(NamedTuple):
    native: _core.Graph
    nodes: Nodes

    def __graphscore__(self) -> "Labelled":
        return self

    def moved(self, places: Places, size: int) -> _core.Graph:
        return self.native if places is None else self.native.moved(places=places, size=size)

    def renamed(self, wanted: Iterable[Hashable] | None, argument: str) -> "Labelled":
        if wanted is None:
            return self
        nodes, places = rename(self.nodes, wanted, argument)
        return Labelled(self.moved(places, len(nodes.labels)), nodes)

    def cells(self) -> NDArray[np.bool_]:
        """Both cells of a pair are set, unless its edge points one way."""
        links, cells = self.native.links(), np.zeros((self.native.size,) * 2, bool)
        low, high, marks = links["low"], links["high"], links["marks"]
        cells[low, high], cells[high, low] = _HAS_CELL[marks], _HAS_MIRROR[marks]
        return cells

    def completed(self, argument: str) -> "Labelled":
        native = self.native.completed(argument=argument, labels=self.nodes.labels)
        return Labelled(native, self.nodes)


def from_matrix(
    matrix: Square,
    argument: str,
    coding: Coding | None = None,
    direction: Direction = "row_to_column",
    mutual: Mutual = "undirected",
    threshold: float | None = None,
) -> Labelled:
    native = _core.read_graph(
        matrix.cells,
        coding=coding,
        threshold=threshold,
        direction=direction,
        mutual=mutual,
        argument=argument,
        labels=matrix.nodes.labels,
    )
    return Labelled(native, matrix.nodes)


def from_indices(
    first: Any, second: Any, marks: Any, nodes: Nodes, argument: str, mutual: Mutual = "undirected"
) -> Labelled:
    """`marks` is an index into the symbols for each edge, or one for them all."""
    count = len(first)
    native = _core.graph_from_edges(
        size=len(nodes.labels),
        first=np.ascontiguousarray(first, np.uint32),
        second=np.ascontiguousarray(second, np.uint32),
        marks=np.zeros(count, np.uint8) if marks is BARE else np.full(count, marks, np.uint8),
        mutual=mutual,
        argument=argument,
        labels=nodes.labels,
    )
    return Labelled(native, nodes)
