"""Native graphs from matrices and from lists of edges, each with its nodes."""

from collections.abc import Hashable, Iterable
from itertools import chain, count
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._matrices import Matrix
from ._nodes import Labels, Nodes, Places, rename
from ._options import choose, threshold_for

# The index of each mark in `_core.SYMBOLS`. Index 0 stands for a bare (a, b).
MARKS = {symbol: index for index, symbol in enumerate(_core.SYMBOLS) if symbol}
BARE = 0


class Labelled(NamedTuple):
    native: _core.Graph
    nodes: Nodes

    def moved(self, places: Places, size: int) -> _core.Graph:
        return self.native if places is None else self.native.moved(places, size)

    def renamed(self, wanted: Iterable[Hashable] | None, argument: str) -> "Labelled":
        if wanted is None:
            return self
        nodes, places = rename(self.nodes, wanted, argument)
        return Labelled(self.moved(places, len(nodes.labels)), nodes)


def keeps_two_cycles(mutual: str) -> bool:
    return choose("mutual", mutual, ("undirected", "two_cycle")) == "two_cycle"


def is_transposed(direction: str) -> bool:
    return choose("direction", direction, ("row_to_column", "column_to_row")) == "column_to_row"


def from_matrix(
    matrix: Matrix,
    argument: str,
    coding: str | None = None,
    *,
    transposed: bool = False,
    threshold: float = 0.0,
    two_cycles: bool = False,
) -> Labelled:
    threshold = threshold_for(threshold, matrix._dtype)
    cells, nodes = matrix._cells, matrix._nodes
    native = _core.read_graph(
        cells, coding, threshold, transposed, two_cycles, argument, nodes.labels
    )
    return Labelled(native, nodes)


def from_indices(
    first: Any, second: Any, marks: Any, nodes: Nodes, argument: str, *, two_cycles: bool = False
) -> Labelled:
    """`marks` is an index into the symbols for each edge, or one for them all."""
    first, second = np.ascontiguousarray(first, np.uint32), np.ascontiguousarray(second, np.uint32)
    marks = (
        np.zeros(len(first), np.uint8) if marks is BARE else np.full(len(first), marks, np.uint8)
    )
    size, labels = len(nodes.labels), nodes.labels
    native = _core.graph_from_edges(size, first, second, marks, two_cycles, argument, labels)
    return Labelled(native, nodes)


def from_edges(
    edges: Any, argument: str, *, two_cycles: bool = False, known: Labels = ()
) -> Labelled:
    """The nodes are those `known`, then the rest in order of appearance."""
    if hasattr(edges, "columns"):
        edges = edges.to_numpy()
    if isinstance(edges, np.ndarray) and edges.dtype.kind in "iu" and edges.shape[1:] == (2,):
        labels, ends = _number_integers(edges.ravel())
        return from_indices(
            ends[::2], ends[1::2], BARE, Nodes(labels, True), argument, two_cycles=two_cycles
        )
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
    return from_indices(ends[::2], ends[1::2], marks, nodes, argument, two_cycles=two_cycles)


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
