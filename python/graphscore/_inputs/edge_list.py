"""Edges as they were listed, before they become a graph or a matrix."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._typing import Mutual
from . import doubts
from .edges import BARE, MARKS, Labelled, from_indices, from_matrix
from .labels import Labels, tidied
from .matrices import Square, floats_would_merge, from_entries, magnitudes
from .nodes import Listing, Nodes
from .options import threshold_for


class EdgeList(NamedTuple):
    nodes: Nodes
    # For each edge, the indices of its two nodes.
    first: NDArray[Any]
    second: NDArray[Any]
    # An index into the symbols for each edge, or one for them all.
    marks: Any = BARE
    weights: NDArray[Any] | None = None
    doubt: doubts.Doubt | None = None
    lags: NDArray[Any] | None = None

    @classmethod
    def of_names(
        cls, labels: Labels, first: Any, second: Any, marks: Any, weights: Any, *, textual: bool
    ) -> "EdgeList":
        """From a table, whose names may have been typed or saved in more than one way."""
        labels, places = tidied(labels, textual)
        if places is not None:
            first, second = places[first], places[second]
        return cls(
            Nodes(labels, True, textual), first, second, marks, weights, doubts.about(labels)
        )

    def check_doubt(self, argument: str) -> None:
        if self.doubt:
            raise self.doubt.refusal(argument)

    def transposed(self) -> "EdgeList":
        return self._replace(first=self.second, second=self.first)

    def where(self, kept: NDArray[np.bool_]) -> "EdgeList":
        marks = self.marks[kept] if isinstance(self.marks, np.ndarray) else self.marks
        weights, lags = (None if own is None else own[kept] for own in (self.weights, self.lags))
        ends = self.first[kept], self.second[kept]
        return EdgeList(self.nodes, *ends, marks, weights, self.doubt, lags)

    def cut(self, threshold: float | None, argument: str) -> "EdgeList":
        """Those whose weight, if they have one, is above the threshold or else not 0."""
        if self.weights is None:
            check_no_threshold(threshold, argument)
            return self
        return self.where(
            magnitudes(self.weights) > threshold_for(threshold or 0, self.weights.dtype)
        )

    def with_listing(self) -> "EdgeList":
        """Remembers the pairs, if some are listed as non-edges."""
        if self.weights is None or self.weights.all():
            return self
        is_binary = bool(((self.weights == 0) | (abs(self.weights) == 1)).all())
        listing = Listing.of(self.nodes.labels, self.first, self.second, is_binary)
        declared = self.nodes.declared._replace(listing=listing)
        return self._replace(nodes=self.nodes._replace(declared=declared))

    def to_graph(
        self, argument: str, mutual: Mutual = "undirected", threshold: float | None = None
    ) -> Labelled:
        weights = self.weights
        is_real = weights is not None and weights.dtype.kind == "f"
        if weights is not None and is_real and threshold is None and self.marks is BARE:
            # As a matrix, where the core tells rounding noise from edges.
            ends, sizes = (self.first, self.second), abs(weights)
            cells = from_entries(*ends, sizes, self.nodes, argument, sizes.dtype)
            return from_matrix(cells, argument, "weights", mutual=mutual)
        edges = self.cut(threshold, argument)
        return from_indices(edges.first, edges.second, edges.marks, self.nodes, argument, mutual)

    def to_matrix(self, argument: str) -> Square:
        """An edge with no weight counts 1, and an undirected one fills both cells."""
        rows, columns = self.first.astype(np.int64), self.second.astype(np.int64)
        weights = np.ones(len(rows)) if self.weights is None else self.weights
        if floats_would_merge(weights):
            raise ValueError(
                f"{argument} has weights that differ by less than 64-bit floats can hold; pass "
                "their ranks, or a matrix"
            )
        if self.marks is not BARE:
            marks = np.broadcast_to(self.marks, len(rows))
            back = np.isin(marks, [MARKS[mark] for mark in ("<--", "---", "<=>")])
            if not (back | np.isin(marks, [BARE, MARKS["-->"]])).all():
                raise ValueError(
                    f"{argument} has marks other than --> and ---, which numbers cannot hold; "
                    "pass a matrix of the scores alone"
                )
            forth = marks != MARKS["<--"]
            rows, columns = np.r_[rows[forth], columns[back]], np.r_[columns[forth], rows[back]]
            weights = np.r_[weights[forth], weights[back]]
        cells = rows * len(self.nodes.labels) + columns
        if (np.diff(np.sort(cells)) == 0).any():
            # A row that is repeated is one entry, not a sum.
            _, firsts, same = np.unique(cells, return_index=True, return_inverse=True)
            for at in np.flatnonzero(weights != weights[firsts][same])[:1]:
                a, b = self.nodes.labels[rows[at]], self.nodes.labels[columns[at]]
                raise ValueError(
                    f"{argument} lists the pair ({a!r}, {b!r}) twice, with different weights"
                )
            rows, columns, weights = rows[firsts], columns[firsts], weights[firsts]
        dtype = weights.dtype if weights.dtype.kind == "f" else np.dtype(np.float64)
        is_pattern = self.weights is None
        return from_entries(rows, columns, weights, self.nodes, argument, dtype, "coo", is_pattern)


def check_no_threshold(threshold: float | None, argument: str) -> None:
    if threshold is not None and threshold_for(threshold, np.dtype(np.float64)) > 0:
        raise ValueError(f"{argument} has no weights for the threshold to apply to")


def of_graph(graph: Labelled) -> EdgeList:
    links, loops = graph.native.links(), graph.native.loops()
    first, second = np.append(links["low"], loops), np.append(links["high"], loops)
    return EdgeList(graph.nodes, first, second, np.append(links["marks"], BARE * loops))


def numbering(names: Iterable[Any], known: Iterable[Hashable] = ()) -> tuple[Labels, NDArray[Any]]:
    """The nodes `known`, then the rest in order of appearance; and the index of each name."""
    index: dict[Hashable, int] = {}
    _core.number_items(known, index)
    numbers = _core.number_items(names, index)
    return tuple(index), numbers
