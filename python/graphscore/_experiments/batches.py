"""Scoring many estimates at once."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from .. import _core
from .._inputs import Job, as_matrix, as_precision, matrix_pair
from .._inputs.holders import Precision
from .._inputs.labels import distinct_labels
from .._inputs.options import threshold_for
from .._measures import precision, structure
from .._measures.precision import PrecisionMeasure
from .._measures.results import wanted
from .._measures.structure import GraphMeasure
from .._typing import DistanceName, GraphLike, Level, MatrixLike, NodeList
from .filling import OnError, fill_table
from .graph_rows import GraphRows
from .rows import Chunk, Rows
from .table import Table


def compare_graphs_many(
    truth: GraphLike | Iterable[Any],
    estimates: Iterable[Any],
    *,
    level: Level = "graph",
    threshold: float | None = None,
    measures: GraphMeasure | Iterable[GraphMeasure] | None = None,
    distances: DistanceName | Iterable[DistanceName] = (),
    errors: OnError = "raise",
    progress: bool | None = None,
    nodes: NodeList = None,
) -> Table:
    """`compare_graphs` for each estimate, in parallel, as a table.

    truth: one graph, or one for each estimate. A dict has the estimates' keys, or their last parts.
    estimates: a 3-D array, any iterable, or a dict or Series whose keys label the rows, as in
        ("pc", seed). None is a failed fit, whose row is NaN.
    measures: which fields of `GraphScores` to compute; all by default.
    threshold: cuts each estimate's weights, as in `compare_graphs`.
    distances: columns to add, from "sid", "parent_aid", "ancestor_aid" and "oset_aid". They apply
        to the graphs as given, whatever the level. Where one is undefined it is NaN, and the
        table's `notes` say why.
    errors: "note" makes any bad estimate a failed fit. By default it is an error, whose `table`
        has the rows before it.
    progress: by default, a long batch shows a tqdm bar in a terminal or a notebook.

    >>> compare_graphs_many([("a", "b")], [[("a", "b")], [("b", "a")]])["shd"].tolist()
    [0, 1]
    """
    names = None if measures is None else wanted(structure.MEASURES, measures)
    how = GraphRows.checked(level, threshold, nodes, names, distances)
    return fill_table(how.rows(truth, estimates), how.declared(), how.score, errors, progress)


def compare_precision_many(
    truth: MatrixLike | GraphLike | Iterable[Any],
    estimates: Iterable[Any],
    *,
    threshold: float | None = None,
    truth_threshold: float | None = None,
    nodes: NodeList = None,
    measures: PrecisionMeasure | Iterable[PrecisionMeasure] | None = None,
    errors: OnError = "raise",
    progress: bool | None = None,
) -> Table:
    """`compare_precision` for each estimate, in parallel, as a table. One truth is factored once.

    `truth`, `estimates`, `errors` and `progress` are as in `compare_graphs_many`.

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
        keep=lambda matrix, _: as_precision(matrix, "estimate").snapshot(),
        size_of=lambda matrix: matrix.size,
    )

    def job(truth: Any, estimate: Any) -> Job:
        return matrix_pair(truth, estimate, thresholds, nodes, needs_cells=needs_cells)

    def score(chunk: Chunk) -> Any:
        return _core.compare_precision_many(chunk.converted(job), measures=names)

    return fill_table(rows, map(precision.MEASURES.__getitem__, names), score, errors, progress)
