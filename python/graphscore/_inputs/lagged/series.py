"""A native graph of a time series with its nodes, and the three forms that it is made from."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._typing import NodeList
from ..edge_list import EdgeList
from ..labels import Labels, Places
from ..matching import check_numbering, match, rename
from ..matrices import check_size
from ..nodes import Nodes
from ..options import threshold_for


class Series(NamedTuple):
    native: _core.Lagged
    nodes: Nodes
    max_lag: int

    def links(self) -> "Links":
        own = self.native.links()
        edges = EdgeList(self.nodes, own["cause"], own["effect"], own["marks"], lags=own["lag"])
        return Links(edges, self.max_lag)

    def moved(self, places: Places, nodes: Nodes) -> "Series":
        if places is None:
            return Series(self.native, nodes, self.max_lag)
        edges = self.links().edges
        edges = edges._replace(nodes=nodes, first=places[edges.first], second=places[edges.second])
        return Links(edges, self.max_lag).to_series("the graph")

    def renamed(self, wanted: NodeList, argument: str) -> "Series":
        if wanted is None:
            return self
        nodes, places = rename(self.nodes, wanted, argument)
        return self.moved(places, nodes)


class Links(NamedTuple):
    edges: EdgeList
    # It is more if some link's lag is.
    max_lag: int = 0

    def lags(self, argument: str) -> NDArray[np.int64]:
        edges, lags = self.edges, np.asarray(self.edges.lags)
        for at in np.flatnonzero((lags != lags.round()) | (abs(lags) >= 2**62))[:1]:
            cause, effect = (edges.nodes.labels[ends[at]] for ends in (edges.first, edges.second))
            raise ValueError(
                f"{argument} has the link {cause!r} --> {effect!r} at lag {lags[at]}, which is no "
                "whole number of steps"
            )
        return lags.astype(np.int64)

    def to_series(
        self, argument: str, nodes: NodeList = None, threshold: float | None = None
    ) -> Series:
        if nodes is None:
            self.edges.check_doubt(argument)
        lags = self.lags(argument)
        edges = self.edges._replace(lags=lags).cut(threshold, argument)
        native = _core.Lagged.from_links(
            size=len(edges.nodes.labels),
            cause=np.ascontiguousarray(edges.first, np.uint32),
            effect=np.ascontiguousarray(edges.second, np.uint32),
            lag=np.ascontiguousarray(edges.lags),
            marks=np.full(len(edges.first), edges.marks, np.uint8),
            argument=argument,
            labels=edges.nodes.labels,
        )
        max_lag = max(self.max_lag, int(lags.max(initial=0)))
        return Series(native, edges.nodes, max_lag).renamed(nodes, argument)


class Stack(NamedTuple):
    """Weights, or tigramite's marks, as [cause, effect, lag]."""

    cells: NDArray[Any]
    first_lag: int = 0

    def to_series(
        self, argument: str, nodes: NodeList = None, threshold: float | None = None
    ) -> Series:
        cells, first_lag = self
        size, others, depth = cells.shape
        if size != others or size > _core.MAX_DENSE_NODES:
            check_size(size, argument, dense=True)
            raise ValueError(f"{argument} has {size} causes but {others} effects; check its axes")
        named = Nodes(range(size))
        named = named if nodes is None else rename(named, nodes, argument)[0]
        if cells.dtype.kind == "U":
            if not (cells.dtype.isnative and cells.flags.aligned):
                cells = cells.astype(cells.dtype.newbyteorder("="))
            signs = cells.ravel().view(np.uint32)
            native = _core.Lagged.from_symbols(signs, cells.shape, argument, named.labels)
        else:
            cut = 0.0 if threshold is None else threshold_for(threshold, cells.dtype)
            native = _core.Lagged.from_weights(cells, first_lag, cut, argument, named.labels)
        return Series(native, named, first_lag + depth - 1 if depth else 0)


def _check_numbering(listed: Series, whole: Series, names: tuple[str, str]) -> None:
    def distance(places: Places) -> int:
        last = max(listed.max_lag, whole.max_lag)
        found = _core.compare_lagged(whole.native, listed.moved(places, whole.nodes).native, last)
        return int(found["adjacency"].fp + found["adjacency"].fn)

    check_numbering(listed.nodes, whole.nodes, names, distance)


def matched(truth: Series, estimate: Series) -> tuple[Series, Series, Labels]:
    labels, first, second = match(truth.nodes, estimate.nodes, ("truth", "estimate"))
    if first is None is second:
        return truth, estimate, labels
    _check_numbering(truth, estimate, ("truth", "estimate"))
    _check_numbering(estimate, truth, ("estimate", "truth"))
    return truth.moved(first, Nodes(labels)), estimate.moved(second, Nodes(labels)), labels
