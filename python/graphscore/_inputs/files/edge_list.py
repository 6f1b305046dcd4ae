"""Edges as a file lists them, before they become a graph or a matrix."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._typing import Direction, Mutual
from ..edges import BARE, MARKS, Labelled, from_indices
from ..matrices import Square, from_entries
from ..nodes import Nodes
from ..options import choose, threshold_for


class EdgeList(NamedTuple):
    nodes: Nodes
    # A row of two node indices for each edge.
    ends: NDArray[Any]
    weights: NDArray[np.float64] | None = None
    marks: NDArray[Any] | None = None

    def to_graph(self, threshold: float, direction: Direction, mutual: Mutual) -> Labelled:
        transposed = choose("direction", direction, _core.OPTIONS["direction"]) == "column_to_row"
        threshold = threshold_for(threshold, np.dtype(np.float64))
        if self.weights is None and threshold > 0:
            raise ValueError("it has no weights for the threshold to apply to")
        kept = slice(None) if self.weights is None else np.abs(self.weights) > threshold
        first, second = self.ends[:, int(transposed)][kept], self.ends[:, int(not transposed)][kept]
        marks = BARE if self.marks is None else self.marks[kept]
        return from_indices(first, second, marks, self.nodes, "the graph", mutual)

    def to_matrix(self) -> Square:
        ends = self.ends
        weights = np.ones(len(ends)) if self.weights is None else self.weights
        if self.marks is not None:
            undirected = self.marks == MARKS["---"]
            if not (undirected | (self.marks == MARKS["-->"])).all():
                raise ValueError("it has marks other than --> and ---, which numbers cannot hold")
            ends, weights = np.r_[ends, ends[undirected, ::-1]], np.r_[weights, weights[undirected]]
        rows, columns = ends.astype(np.int64).T
        cells = rows * len(self.nodes.labels) + columns
        if (np.diff(np.sort(cells)) == 0).any():
            # A row that is repeated is one entry, not a sum.
            _, firsts, same = np.unique(cells, return_index=True, return_inverse=True)
            for at in np.flatnonzero(weights != weights[firsts][same])[:1]:
                a, b = self.nodes.labels[rows[at]], self.nodes.labels[columns[at]]
                raise ValueError(f"it lists the pair ({a!r}, {b!r}) twice, with different weights")
            rows, columns, weights = rows[firsts], columns[firsts], weights[firsts]
        return from_entries(rows, columns, weights, self.nodes, "the matrix")
