"""Scoring many estimates at once."""

from collections.abc import Iterable
from itertools import cycle
from operator import countOf
from typing import Any, NamedTuple

import numpy as np

from .. import _core
from .._inputs import Job, Labelled, as_graph, as_matrix, as_precision, matched, matrix_pair
from .._inputs.holders import Precision
from .._inputs.nodes import distinct_labels, numbered
from .._inputs.options import choose, choose_several, threshold_for
from .._measures import precision, structure
from .._measures.precision import PrecisionMeasure
from .._measures.results import family, wanted
from .._typing import DistanceName, GraphLike, Level, MatrixLike, NodeList
from .rows import Chunk, Rows
from .table import Table

_DISTANCES = family("causal")


def compare_graphs_many(
    truth: GraphLike | Iterable[Any],
    estimates: Iterable[Any],
    *,
    level: Level = "graph",
    threshold: float | None = None,
    distances: DistanceName | Iterable[DistanceName] = (),
    progress: bool | None = None,
    nodes: NodeList = None,
) -> Table:
    """`compare_graphs` for each estimate, in parallel, as a table.

    truth: one graph, or one for each estimate.
    estimates: a 3-D array, any iterable, or a dict whose keys label the rows, as in ("pc", seed).
    threshold: cuts each estimate's weights, as in `compare_graphs`.
    distances: columns to add, from "sid", "parent_aid", "ancestor_aid" and "oset_aid". They apply
        to the graphs as given, whatever the level. Where one is undefined it is NaN, and the
        table's `notes` say why.
    progress: by default, a long batch shows a tqdm bar in a terminal or a notebook.

    >>> compare_graphs_many([("a", "b")], [[("a", "b")], [("b", "a")]])["shd"].tolist()
    [0, 1]
    """
    choose("level", level, _core.OPTIONS["level"])
    names = choose_several("distances", distances, _DISTANCES)
    nodes = None if nodes is None else distinct_labels(nodes, "nodes")
    if threshold is not None:
        threshold_for(threshold, np.dtype(np.float64))

    def read(estimate: Any) -> Labelled:
        if type(estimate) is _Read:
            return estimate.graph
        return as_graph(estimate, "estimate", threshold=threshold, nodes=nodes)

    def keep(estimate: Any) -> Any:
        # Copying a small array is quicker than reading it here, where only one thread works.
        is_small = type(estimate) is np.ndarray and estimate.size < 10_000
        return estimate.copy() if is_small else _Read(read(estimate))

    rows = Rows(
        truth,
        estimates,
        prepare=lambda graph: as_graph(graph, "truth", nodes=nodes),
        keep=keep,
        size_of=lambda graph: graph.native.size,
    )

    def score(chunk: Chunk) -> Any:
        by_position = nodes is not None or all(
            numbered(truth.nodes).unlabelled for truth in chunk.truths
        )
        cuts = _cuts(chunk.estimates, threshold) if by_position else set()
        if len(cuts) == 1:
            truths, graphs = [truth.native for truth in chunk.truths], chunk.estimates
            labels = [truth.nodes.labels for truth in chunk.truths]
        else:
            pairs = rows.convert(
                lambda truth, graph: matched(truth, read(graph)),
                chunk.start,
                cycle(chunk.truths),
                chunk.estimates,
            )
            truths, graphs, labels = map(list, zip(*pairs, strict=True))
            truths = truths[:1] if all(truth is truths[0] for truth in truths) else truths
        return _core.compare_graphs_many(
            truths,
            graphs,
            level=level,
            threshold=next(iter(cuts), None),
            distances=names,
            labels=labels,
        )

    measures = [*structure.MEASURES.values(), *map(_DISTANCES.__getitem__, names)]
    return rows.table(measures, score, progress)


class _Read(NamedTuple):
    """An estimate that has been cut at the threshold already."""

    graph: Labelled


def _cuts(estimates: Any, threshold: float | None) -> set[float | None]:
    """If they are all bare arrays, which the core reads itself: the threshold for each type."""
    if type(estimates) is np.ndarray:
        estimates = [estimates] if estimates.ndim == 3 else [None]
    if countOf(map(type, estimates), np.ndarray) < len(estimates):
        return set()
    if threshold is None:
        return {None}
    return {threshold_for(threshold, dtype) for dtype in {array.dtype for array in estimates}}


def compare_precision_many(
    truth: MatrixLike | GraphLike | Iterable[Any],
    estimates: Iterable[Any],
    *,
    threshold: float | None = None,
    truth_threshold: float | None = None,
    nodes: NodeList = None,
    measures: PrecisionMeasure | Iterable[PrecisionMeasure] | None = None,
    progress: bool | None = None,
) -> Table:
    """`compare_precision` for each estimate, in parallel, as a table. One truth is factored once.

    `truth`, `estimates` and `progress` are as in `compare_graphs_many`.

    >>> identity = np.eye(2)
    >>> compare_precision_many(identity, [identity, 3 * identity])["spectral"].tolist()
    [0.0, 2.0]
    """
    names = wanted(precision.MEASURES, measures)
    for option, given in ("threshold", threshold), ("truth_threshold", truth_threshold):
        if given is not None:
            threshold_for(given, np.dtype(np.float64), option)
    thresholds, needs_cells = (truth_threshold, threshold), precision.needs_cells(names)
    nodes = None if nodes is None else distinct_labels(nodes, "nodes")
    rows = Rows(
        truth,
        estimates,
        prepare=lambda matrix: as_matrix(Precision(as_precision(matrix, "truth", nodes)), "truth"),
        keep=lambda matrix: as_precision(matrix, "estimate").snapshot(),
        size_of=lambda matrix: matrix.size,
    )

    def job(truth: Any, estimate: Any) -> Job:
        return matrix_pair(truth, estimate, thresholds, nodes, needs_cells=needs_cells)

    def score(chunk: Chunk) -> Any:
        jobs = rows.convert(job, chunk.start, cycle(chunk.truths), chunk.estimates)
        return _core.compare_precision_many(jobs, measures=names)

    return rows.table(map(precision.MEASURES.__getitem__, names), score, progress)
