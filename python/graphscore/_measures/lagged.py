"""The scores of a time series's graph."""

from dataclasses import dataclass
from operator import index
from typing import Any, get_args

import numpy as np

from .. import _core
from .._display.grid import Grid
from .._inputs.labels import Labels, distinct_labels
from .._inputs.lagged import unrolled
from .._inputs.lagged.graph import as_series
from .._inputs.lagged.series import Series, matched
from .._inputs.options import choose
from .._typing import LaggedLevel, NodeList
from .confusion import Confusion, count_rows
from .results import Result, build, family

MEASURES = family("lagged")
_COUNTED = [name for name, measure in MEASURES.items() if measure.rate_columns]


@dataclass(frozen=True, repr=False)
class LaggedScores(Result):
    """For d variables, and lags up to L = `max_lag`.

    shd: the candidates whose link differs in any mark. A conflict, x, matches nothing.
    adjacency: over all the candidates, which are those of the next three.
    lagged: over the d(d-1)L links between two variables.
    auto: over the dL links from a variable to itself.
    contemporaneous: over the d(d-1)/2 pairs at lag 0.
    arrowheads: over the d(d-1) ends at lag 0.
    """

    level: LaggedLevel
    max_lag: int
    shd: int
    adjacency: Confusion
    lagged: Confusion
    auto: Confusion
    contemporaneous: Confusion
    arrowheads: Confusion

    _declared = MEASURES
    _neutral = ("max_lag",)

    def _grid(self) -> Grid:
        title = f"SHD {self.shd} at level {self.level}, up to lag {self.max_lag}"
        return Grid(title, count_rows({name: getattr(self, name) for name in _COUNTED}))


def lagged_pair(
    truth: Any, estimate: Any, level: LaggedLevel, max_lag: int | None, nodes: NodeList
) -> tuple[Series, Series, Labels, int]:
    """Both at the level and on the same nodes; those nodes; and the last lag that counts."""
    named = None if nodes is None else distinct_labels(nodes, "nodes")
    first, second = as_series(truth, "truth", named), as_series(estimate, "estimate", named)
    if level != "graph":
        if choose("level", level, get_args(LaggedLevel)) == "cpdag":
            first = unrolled.at_cpdag_level(first, "truth")
            second = unrolled.at_cpdag_level(second, "estimate")
        else:
            first, second = unrolled.skeleton(first), unrolled.skeleton(second)
    if max_lag is None:
        return *matched(first, second), max(first.max_lag, second.max_lag)
    if not 0 <= index(max_lag) < 2**32:
        raise ValueError(f"max_lag is {max_lag}; it must be at least 0 and below 2**32")
    for graph, argument in (first, "truth"), (second, "estimate"):
        if graph.max_lag > max_lag:
            edges = graph.links().edges
            for link in unrolled.spelled(edges.where(np.asarray(edges.lags) > max_lag))[:1]:
                raise ValueError(f"{argument} has the link {link}, past max_lag={max_lag}")
    return *matched(first, second), index(max_lag)


def compare_lagged(
    truth: Any,
    estimate: Any,
    *,
    level: LaggedLevel = "graph",
    max_lag: int | None = None,
    nodes: NodeList = None,
) -> LaggedScores:
    """Scores the graph of a time series, from any two things that `LaggedGraph` takes.

    level: "cpdag" first turns each DAG into the class that PCMCI+ aims at; "skeleton" drops the
        marks.
    max_lag: the last lag with candidates. By default it is the greater of the two graphs'.

    >>> scores = compare_lagged([("a", "a", 1), ("a", "b", 2)], [("a", "b", 2)])
    >>> scores.shd, scores.auto.recall, scores.lagged.recall
    (1, 0.0, 1.0)
    """
    first, second, _, last = lagged_pair(truth, estimate, level, max_lag, nodes)
    found = _core.compare_lagged(first.native, second.native, last)
    return build(LaggedScores, {"level": level, "max_lag": last, **found})
