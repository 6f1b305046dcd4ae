"""Scoring many estimates at once."""

from collections.abc import Iterable
from itertools import cycle
from operator import countOf
from typing import Any

import numpy as np

from .. import _core
from .._inputs import Job, Labelled, as_graph, as_matrix, matched, matrix_pair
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
    distances: DistanceName | Iterable[DistanceName] = (),
    progress: bool | None = None,
    nodes: NodeList = None,
) -> Table:
    """`compare_graphs` for each estimate, in parallel, as a table.

    truth: one graph, or one for each estimate.
    estimates: a 3-D array, any iterable, or a dict whose keys label the rows, as in ("pc", seed).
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
    rows = Rows(
        truth,
        estimates,
        prepare=lambda graph: as_graph(graph, "truth").renamed(nodes, "truth"),
        keep=_keep_graph,
        size_of=lambda graph: graph.native.size,
    )

    def score(chunk: Chunk) -> Any:
        truths, graphs, labels = _native_rows(rows, chunk, nodes)
        return _core.compare_graphs_many(
            truths, graphs, level=level, distances=names, labels=labels
        )

    return rows.table(
        [*structure.MEASURES.values(), *map(_DISTANCES.__getitem__, names)], score, progress
    )


def _keep_graph(estimate: Any) -> Any:
    # Copying a small array is quicker than reading it here, where only one thread works.
    if type(estimate) is np.ndarray and estimate.size < 10_000:
        return estimate.copy()
    return as_graph(estimate, "estimate")


def _native_rows(
    rows: Rows, chunk: Chunk, nodes: NodeList
) -> tuple[list[_core.Graph], Any, list[Any]]:
    """The truths, the estimates on their nodes, and the labels of those."""

    def fits_by_position(truth: Labelled) -> bool:
        return nodes is not None or numbered(truth.nodes).unlabelled

    def pair(truth: Labelled, estimate: Any) -> tuple[Any, ...]:
        return matched(truth, as_graph(estimate, "estimate").renamed(nodes, "estimate"))

    is_stack = type(chunk.estimates) is np.ndarray and chunk.estimates.ndim == 3
    are_arrays = is_stack or (
        isinstance(chunk.estimates, list)
        and countOf(map(type, chunk.estimates), np.ndarray) == len(chunk.estimates)
    )
    if are_arrays and all(map(fits_by_position, chunk.truths)):
        truths, labels = (
            [truth.native for truth in chunk.truths],
            [truth.nodes.labels for truth in chunk.truths],
        )
        return truths, chunk.estimates, labels
    pairs = rows.convert(pair, chunk.start, cycle(chunk.truths), chunk.estimates)
    truths, estimates, labels = map(list, zip(*pairs, strict=True))
    shared = all(truth is truths[0] for truth in truths)
    return truths[:1] if shared else truths, estimates, labels


def compare_precision_many(
    truth: MatrixLike | Iterable[Any],
    estimates: Iterable[Any],
    *,
    threshold: float | None = None,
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
    if threshold is not None:
        threshold_for(threshold, np.dtype(np.float64))
    rows = Rows(
        truth,
        estimates,
        prepare=lambda matrix: as_matrix(Precision(matrix), "truth"),
        keep=lambda matrix: as_matrix(matrix, "estimate").snapshot(),
        size_of=lambda matrix: matrix.size,
    )

    def job(truth: Any, estimate: Any) -> Job:
        return matrix_pair(truth, estimate, threshold)

    def score(chunk: Chunk) -> Any:
        jobs = rows.convert(job, chunk.start, cycle(chunk.truths), chunk.estimates)
        return _core.compare_precision_many(jobs, measures=names)

    return rows.table(map(precision.MEASURES.__getitem__, names), score, progress)
