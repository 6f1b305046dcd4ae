"""Native graphs from matrices and from lists of edges, each with its nodes."""

from collections.abc import Hashable, Iterable
from itertools import chain, count
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from .. import _core
from .._typing import Coding, Direction, Mutual
from .matrices import Square
from .nodes import Labels, Nodes, Places, rename

# The index of each mark in `_core.SYMBOLS`. Index 0 stands for a bare (a, b).
MARKS = {symbol: index for index, symbol in enumerate(_core.SYMBOLS) if symbol}
BARE = 0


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
    threshold: float = 0.0,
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


def from_edges(
    edges: Any, argument: str, mutual: Mutual = "undirected", known: Labels = ()
) -> Labelled:
    """The nodes are those `known`, then the rest in order of appearance."""
    if hasattr(edges, "columns"):
        edges = edges.to_numpy()
    if isinstance(edges, np.ndarray) and edges.dtype.kind in "iu" and edges.shape[1:] == (2,):
        labels, ends = _number_integers(edges.ravel())
        return from_indices(ends[::2], ends[1::2], BARE, Nodes(labels, True), argument, mutual)
    edges = edges.tolist() if isinstance(edges, np.ndarray) else list(edges)
    kinds = set(map(type, edges))
    if not kinds <= {tuple, list}:
        edges = [_as_tuple(edge, position, argument) for position, edge in enumerate(edges)]
    lengths = set(map(len, edges))
    marks: Any = BARE
    if not lengths <= {2}:
        marks = [_mark(edge, position, argument) for position, edge in enumerate(edges)]
    names = list(chain.from_iterable(edges if lengths <= {2} else map(itemgetter(0, -1), edges)))
    index = dict(zip(dict.fromkeys(chain(known, names)), count()))
    ends = np.fromiter(map(index.__getitem__, names), np.uint32, len(names))
    nodes = Nodes(tuple(index), partial=True)
    return from_indices(ends[::2], ends[1::2], marks, nodes, argument, mutual)


def _number_integers(values: Any) -> tuple[Labels, Any]:
    """The distinct values, ascending, and the index of each value among them."""
    if len(values) and values.min() >= 0 and values.max() < 4 * len(values):
        present = np.zeros(int(values.max()) + 1, bool)
        present[values] = True
        return tuple(np.flatnonzero(present).tolist()), (present.cumsum(dtype=np.int32) - 1)[values]
    distinct, indices = np.unique(values, return_inverse=True)
    return tuple(distinct.tolist()), indices


def _as_tuple(edge: Any, position: int, argument: str) -> tuple[Any, ...]:
    if isinstance(edge, str | bytes | set | frozenset | dict) or not isinstance(edge, Iterable):
        raise TypeError(f"{argument}[{position}] is {edge!r}; an edge is (a, b) or (a, mark, b)")
    return tuple(edge)


def _mark(edge: Any, position: int, argument: str) -> int:
    if len(edge) == 2:
        return BARE
    if len(edge) == 3 and isinstance(edge[1], str) and edge[1] in MARKS:
        return MARKS[edge[1]]
    raise ValueError(
        f"{argument}[{position}] is {edge!r}; an edge is (a, b) or (a, mark, b), "
        f"with one of the marks {' '.join(MARKS)}"
    )
