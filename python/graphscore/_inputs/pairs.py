"""Two inputs on the same nodes. The core reads two bare arrays itself."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._typing import NodeList
from .door import as_graph, as_matrix
from .edges import Labelled
from .matrices import Cells
from .nodes import Labels, distinct_labels, match
from .options import threshold_for

Native: TypeAlias = _core.Graph | NDArray[Any]
NAMES = ("truth", "estimate")


def matched(
    truth: Labelled, estimate: Labelled, names: tuple[str, str] = NAMES, by_position: bool = False
) -> tuple[_core.Graph, _core.Graph, Labels]:
    labels, first, second = match(truth.nodes, estimate.nodes, names, by_position=by_position)
    return truth.moved(first, len(labels)), estimate.moved(second, len(labels)), labels


def graph_pair(
    truth: Any, estimate: Any, nodes: NodeList, threshold: float | None = None
) -> tuple[Native, Native, Labels | None]:
    if type(truth) is np.ndarray is type(estimate) and nodes is None and threshold is None:
        return truth, estimate, None
    labels = None if nodes is None else distinct_labels(nodes, "nodes")
    first = as_graph(truth, "truth", nodes=labels)
    return matched(first, as_graph(estimate, "estimate", threshold=threshold, nodes=labels))


def ranking_pair(truth: Any, scores: Any, nodes: NodeList) -> tuple[Native, Cells, Labels | None]:
    if type(truth) is np.ndarray is type(scores) and nodes is None:
        return truth, scores, None
    named = None if nodes is None else distinct_labels(nodes, "nodes")
    graph, matrix = as_graph(truth, "truth", nodes=named), as_matrix(scores, "scores", named)
    # The graph is the cheaper one to reorder.
    labels, score_places, true_places = match(matrix.nodes, graph.nodes, ("scores", "truth"))
    return graph.moved(true_places, len(labels)), matrix.moved(score_places, labels).cells, labels


class Job(NamedTuple):
    """Two precision matrices."""

    truth: Cells | _core.Prepared
    estimate: Cells
    thresholds: tuple[float, float] | None
    labels: Labels | None


def matrix_pair(
    truth: Any, estimate: Any, threshold: float | None, names: tuple[str, str] = NAMES
) -> Job:
    if type(truth) is np.ndarray is type(estimate) and threshold is None:
        return Job(truth, estimate, None, None)
    first, second = as_matrix(truth, names[0]), as_matrix(estimate, names[1])
    labels, first_places, second_places = match(first.nodes, second.nodes, names, by_position=True)
    first = first.moved(first_places, labels)
    return Job(
        first.prepared or first.cells,
        second.moved(second_places, labels).cells,
        None
        if threshold is None
        else (threshold_for(threshold, first.dtype), threshold_for(threshold, second.dtype)),
        labels,
    )
