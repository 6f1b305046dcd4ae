"""Scoring many estimates at once."""

from collections.abc import Iterable
from itertools import cycle
from operator import countOf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._causal import DISTANCES
from ._confusion import COUNTS
from ._edges import Labelled
from ._graph import Graph, NodeList, as_labelled, matched
from ._matrices import as_matrix
from ._nodes import distinct_labels, numbered
from ._options import choose, choose_several, threshold_for
from ._precision import INDEFINITE, LOSSES, Job, Precision, make_job, snapshot, wanted_measures
from ._rows import Chunk, Rows
from ._structure import CONFUSIONS, ERRORS, LEVELS
from ._table import Table

_NAMES = ("truth", "estimate")
_GRAPH_COLUMNS = (
    "truth_kind",
    "estimate_kind",
    *ERRORS,
    *(f"{name}_{count}" for name in CONFUSIONS for count in COUNTS),
)


def compare_graphs_many(
    truth: Any,
    estimates: Any,
    *,
    level: str = "graph",
    distances: Iterable[str] = (),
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
    level_index = LEVELS.index(choose("level", level, LEVELS))
    distances = choose_several("distances", distances, DISTANCES)
    nodes = None if nodes is None else distinct_labels(nodes, "nodes")
    rows = Rows(
        truth,
        estimates,
        prepare=lambda graph: as_labelled(graph, "truth").renamed(nodes, "truth"),
        keep=_keep_graph,
        size_of=lambda graph: graph.native.size,
    )
    parts: list[NDArray[Any]] = []
    notes: dict[int, dict[str, str]] = {}
    for chunk in rows.chunks(progress):
        truths, graphs, labels = _native_rows(rows, chunk, nodes)
        with rows.naming(chunk.start):
            found, reasons = _core.compare_graphs_many(truths, graphs, level, distances, labels)
        parts.append(_narrowed(found) if parts else found)
        for row, distance, reason in reasons:
            notes.setdefault(chunk.start + row, {})[distances[distance]] = reason

    if len(parts) != 1:
        parts = [np.concatenate([np.zeros(0, np.uint8), *map(_narrowed, parts[:1]), *parts[1:]])]
    columns = parts.pop().reshape(-1, len(_GRAPH_COLUMNS) + len(distances)).T
    stored: dict[str, NDArray[Any]] = {"level": np.full(columns.shape[1], level_index, np.int8)}
    stored |= zip(_GRAPH_COLUMNS, columns, strict=False)
    for name, column in zip(distances, columns[len(_GRAPH_COLUMNS) :], strict=True):
        stored[name] = column.astype(np.float64)
        stored[name][[row for row, reasons in notes.items() if name in reasons]] = np.nan
        with np.errstate(invalid="ignore"):
            ordered_pairs = sum(stored[f"arrowheads_{count}"].astype(float) for count in COUNTS)
            stored[f"{name}_fraction"] = stored[name] / ordered_pairs
    return Table(stored, rows.labels, notes)


def _narrowed(counts: NDArray[Any]) -> NDArray[Any]:
    """Small graphs have small counts, so a long batch takes far less than its columns do."""
    return counts.astype(np.min_scalar_type(counts.max(initial=0)))


def _keep_graph(estimate: Any) -> Any:
    # Copying a small array is quicker than reading it here, where only one thread works.
    if type(estimate) is np.ndarray and estimate.size < 10_000:
        return estimate.copy()
    return Graph._wrap(as_labelled(estimate, "estimate"))


def _native_rows(
    rows: Rows, chunk: Chunk, nodes: NodeList
) -> tuple[list[_core.Graph], Any, list[Any]]:
    """The truths, the estimates on their nodes, and the labels of those."""

    def fits_by_position(truth: Labelled) -> bool:
        return nodes is not None or numbered(truth.nodes).unlabelled

    def pair(truth: Labelled, estimate: Any) -> tuple[Any, ...]:
        return matched(truth, as_labelled(estimate, "estimate").renamed(nodes, "estimate"), _NAMES)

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
    truth: Any,
    estimates: Any,
    *,
    threshold: float | None = None,
    measures: Iterable[str] | None = None,
    progress: bool | None = None,
) -> Table:
    """`compare_precision` for each estimate, in parallel, as a table. One truth is factored once.

    `truth`, `estimates` and `progress` are as in `compare_graphs_many`.

    >>> identity = np.eye(2)
    >>> compare_precision_many(identity, [identity, 3 * identity])["spectral"].tolist()
    [0.0, 2.0]
    """
    asked, wanted = wanted_measures(measures)
    if threshold is not None:
        threshold_for(threshold, np.dtype(np.float64))
    rows = Rows(
        truth,
        estimates,
        prepare=lambda matrix: matrix if isinstance(matrix, Precision) else Precision(matrix),
        keep=lambda matrix: snapshot(as_matrix(matrix, "estimate")),
        size_of=lambda matrix: matrix._matrix.shape[0],
    )

    def job(truth: Precision, estimate: Any) -> Job:
        return make_job(truth, estimate, threshold, _NAMES)

    parts = [np.zeros((0, 8))]
    notes: dict[int, dict[str, str]] = {}
    for start, truths, matrices in rows.chunks(progress):
        jobs = rows.convert(job, start, cycle(truths), matrices)
        with rows.naming(start):
            found = _core.compare_precision_many(jobs, wanted)
        # Counts are below 2**53, so floats hold them exactly.
        parts.append(np.array([losses + counts for losses, counts, _ in found]))
        notes |= {start + row: {"kl": INDEFINITE} for row, scores in enumerate(found) if scores[2]}

    columns = np.concatenate(parts).T
    counts = columns[4:].astype(np.int64)
    with np.errstate(invalid="ignore"):
        stored = {"sparsity": (counts[1] + counts[3]) / counts.sum(axis=0)}
    stored |= zip(LOSSES, columns, strict=False)
    stored |= {f"edges_{name}": column for name, column in zip(COUNTS, counts, strict=True)}
    kept = {name: column for name, column in stored.items() if name.partition("_")[0] in asked}
    return Table(kept, rows.labels, notes)
