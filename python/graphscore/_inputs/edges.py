"""Native graphs from matrices and from numbered edges, each with its nodes."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np

from .. import _core
from .._typing import Coding, Direction, Mutual
from .labels import Places
from .matching import rename
from .matrices import Square
from .nodes import Nodes

# The index of each mark in `_core.SYMBOLS`. Index 0 stands for a bare (a, b).
MARKS = {symbol: index for index, symbol in enumerate(_core.SYMBOLS) if symbol}
BARE = 0
# The same in a time series, whose marks may be conflicts.
LAGGED_MARKS = {symbol: code for code, symbol in enumerate(_core.LAGGED_SYMBOLS) if symbol}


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
