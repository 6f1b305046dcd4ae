"""Scoring a chunk of graphs, for a batch or for a posterior."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from .. import _core
from .._inputs import Labelled
from .._inputs.labels import Labels, distinct_labels
from .._inputs.matching import numbered
from .._inputs.options import choose, choose_several, threshold_for
from .._inputs.pairs import at_level, matched, observed
from .._measures.results import Measure, family
from .._measures.structure import MEASURES
from .._typing import Level, NodeList
from .rows import Chunk, Rows

DISTANCES = family("causal")


class _Read(NamedTuple):
    """An estimate that has been read, and cut at the threshold, already."""

    graph: Labelled


class GraphRows(NamedTuple):
    level: Level
    threshold: float | None
    nodes: Labels | None
    measures: list[str] | None
    distances: list[str]

    @classmethod
    def checked(
        cls,
        level: Level,
        threshold: float | None,
        nodes: NodeList,
        measures: list[str] | None,
        distances: str | Iterable[str],
    ) -> "GraphRows":
        choose("level", level, _core.OPTIONS["level"])
        if threshold is not None:
            threshold_for(threshold, np.dtype(np.float64))
        named = None if nodes is None else distinct_labels(nodes, "nodes")
        return cls(
            level, threshold, named, measures, choose_several("distances", distances, DISTANCES)
        )

    def declared(self) -> list[Measure]:
        own = MEASURES.values() if self.measures is None else map(MEASURES.get, self.measures)
        return [*filter(None, own), *map(DISTANCES.__getitem__, self.distances)]

    def rows(self, truth: Any, estimates: Any, argument: str = "estimates") -> Rows:
        return Rows(truth, estimates, self.truth, self._keep, lambda own: own.native.size, argument)

    def truth(self, truth: Any) -> Labelled:
        return at_level(truth, "truth", self.level, self.nodes)

    def estimate(self, estimate: Any, truth: Labelled) -> Labelled:
        if type(estimate) is _Read:
            return estimate.graph
        nodes = observed(self.nodes, truth)
        return at_level(estimate, "estimate", self.level, nodes, self.threshold)

    def _keep(self, estimate: Any, truth: Labelled) -> Any:
        # Copying a small array is quicker than reading it here, where only one thread works.
        if type(estimate) is np.ndarray and estimate.size < 10_000:
            return estimate.copy()
        return _Read(self.estimate(estimate, truth))

    def score(self, chunk: Chunk, tally: Any = None) -> Any:
        by_position = all(
            (self.nodes is not None or numbered(truth.nodes).unlabelled) and not truth.nodes.hidden
            for truth in chunk.truths
        )
        cuts = _cuts(chunk.estimates, self.threshold) if by_position else set()
        if len(cuts) == 1:
            truths, graphs = [truth.native for truth in chunk.truths], chunk.estimates
            labels = [truth.nodes.labels for truth in chunk.truths]
        else:
            pairs = chunk.converted(lambda truth, own: matched(truth, self.estimate(own, truth)))
            unread = (chunk.truths[0].native, None, None)
            truths, graphs, labels = map(
                list, zip(*(pair or unread for pair in pairs), strict=True)
            )
            truths = truths[:1] if all(truth is truths[0] for truth in truths) else truths
        return _core.compare_graphs_many(
            truths,
            graphs,
            level=self.level,
            threshold=next(iter(cuts), None),
            measures=self.measures,
            distances=self.distances,
            labels=labels,
            tally=tally,
        )


def _cuts(estimates: Any, threshold: float | None) -> set[float | None]:
    """If they are all bare arrays, which the core reads itself: the threshold for each type."""
    if type(estimates) is np.ndarray:
        estimates = [estimates] if estimates.ndim == 3 else [()]
    if not {*map(type, estimates)} <= {np.ndarray, type(None)}:
        return set()
    if threshold is None:
        return {None}
    dtypes = {array.dtype for array in estimates if array is not None}
    return {threshold_for(threshold, dtype) for dtype in dtypes}
