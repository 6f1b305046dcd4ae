"""The graph of a stationary time series."""

from collections.abc import Hashable, Sequence
from typing import Any, NoReturn

from ..._typing import Axis, Columns, NodeList
from .. import learners
from ..graph import Graph
from ..labels import some
from ..request import checked
from . import sources, unrolled
from .series import Links, Series, matched


def as_series(source: Any, argument: str, nodes: NodeList = None) -> Series:
    if type(source) is LaggedGraph and nodes is None:
        return source.__graphscore_lagged__()
    found = source if type(source) is Series else sources.content(source, argument)
    if isinstance(found, Series):
        return found.renamed(nodes, argument)
    return found.to_series(argument, nodes)


class LaggedGraph:
    """Immutable links from a cause at t - lag to an effect at t.

    `obj` is tigramite's array of marks, result or dict of links; a fitted VARLiNGAM; causalnex's
    DYNOTEARS graph; or what `from_edges` takes. `nodes` is as in `Graph`.

    >>> LaggedGraph({0: [(0, -1)], 1: [(0, -2)]}, nodes=["rain", "mud"]).edges()
    [('rain', '-->', 'rain', 1), ('rain', '-->', 'mud', 2)]
    """

    __slots__ = ("_series",)

    def __init__(self, obj: Any, nodes: NodeList = None) -> None:
        self._series = (
            obj if type(obj) is Series and nodes is None else as_series(obj, "graph", nodes)
        )

    def __graphscore_lagged__(self) -> Series:
        return self._series

    def __graphscore__(self) -> NoReturn:
        learners.lagged(self, "a LaggedGraph", False)

    @classmethod
    def from_adjacency(
        cls,
        array: Any,
        axes: Sequence[Axis],
        first_lag: int = 0,
        threshold: float | None = None,
        nodes: NodeList = None,
    ) -> "LaggedGraph":
        """From weights along three axes. Two cells that face each other at lag 0 are o-o.

        axes: "cause", "effect" and "lag", in the array's order. Tools differ, so it is required.
        first_lag: the lag of the first entry along that axis.
        threshold: a weight is a link when its magnitude is above this.
        """
        stack = sources.of_array(array, axes, first_lag, "array")
        return cls(stack.to_series("array", nodes, threshold))

    @classmethod
    def from_edges(
        cls,
        edges: Any,
        nodes: NodeList = None,
        *,
        columns: Columns | None = None,
        threshold: float | None = None,
    ) -> "LaggedGraph":
        """From (cause, effect, lag), (cause, mark, effect, lag) or (cause, effect, lag, weight).

        `edges` may also be a table. `columns` then names its cause, effect, lag and any weight.
        """
        purpose = "edges" if threshold is None else "cut"
        links = sources.read_links(
            edges, "edges", checked(purpose, "edges", ["edges"], columns, None, True)
        )
        return cls(links.to_series("edges", nodes, threshold))

    @property
    def nodes(self) -> tuple[Hashable, ...]:
        return tuple(self._series.nodes.labels)

    @property
    def max_lag(self) -> int:
        """The last lag of its array, even if that has no link, or else the greatest listed."""
        return self._series.max_lag

    def edges(self) -> list[tuple[Hashable, str, Hashable, int]]:
        """Each link as (a, mark, b, lag), by lag. Arrows at lag 0 point right."""
        return unrolled.spelled(self._series.links().edges)

    def summary(self) -> Graph:
        """The graph over all lags, with two-cycles, and self-loops for the auto-links.

        A pair with no arc keeps the marks of its links; o-o, or marks that differ, become ---.
        """
        return Graph(unrolled.summary(self._series))

    def to_cpdag(self) -> "LaggedGraph":
        """The class that PCMCI+ aims at, with o-o where it is unoriented. A class is its own.

        >>> LaggedGraph([("a", "b", 0), ("c", "c", 1)]).to_cpdag().edges()
        [('a', 'o-o', 'b', 0), ('c', '-->', 'c', 1)]
        """
        return LaggedGraph(unrolled.to_cpdag(self._series, "the graph"))

    def __eq__(self, other: object) -> bool:
        """The same nodes and links. Empty lags do not count."""
        if not isinstance(other, LaggedGraph):
            return NotImplemented
        if set(self.nodes) != set(other.nodes):
            return False
        first, second, _ = matched(self._series, other.__graphscore_lagged__())
        ours, theirs = first.native.links(), second.native.links()
        return all(ours[name].tobytes() == theirs[name].tobytes() for name in ours)

    def __hash__(self) -> int:
        return hash(frozenset(self.nodes))

    def __repr__(self) -> str:
        labels, count = self._series.nodes.labels, len(self._series.native.links()["lag"])
        nodes = f"{len(labels)} nodes ({some(labels)})"
        return f"<LaggedGraph: {count} links up to lag {self.max_lag}, {nodes}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._series.links(),)


def _unpickle(links: Links) -> LaggedGraph:
    return LaggedGraph(links.to_series("graph"))
