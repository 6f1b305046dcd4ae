"""Two inputs on the same nodes. The core reads two bare arrays itself."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._errors import Advice, amended, refusal
from .._typing import Level, NodeList
from .classes import to_pag
from .door import as_graph, as_precision
from .edge_list import check_no_threshold
from .edges import Labelled
from .matrices import Cells, Square
from .nodes import Labels, distinct_labels, match, some, spelled
from .options import threshold_for

Native: TypeAlias = _core.Graph | NDArray[Any]
# For the truth and for the estimate.
Thresholds: TypeAlias = tuple[float | None, float | None]
NO_THRESHOLDS = (None, None)
NAMES = ("truth", "estimate")


def matched(
    truth: Labelled,
    estimate: Labelled,
    names: tuple[str, str] = NAMES,
    by_position: bool = False,
    declared: bool = True,
) -> tuple[_core.Graph, _core.Graph, Labels]:
    """With `declared`, the nodes that either says are hidden must be meant for scoring."""
    if declared and (truth.nodes.hidden or estimate.nodes.hidden):
        check_observed(truth, _joined(estimate), names[0])
        check_observed(estimate, _joined(truth), names[1])
    try:
        labels, first, second = match(truth.nodes, estimate.nodes, names, by_position=by_position)
    except ValueError as error:
        if not (declared and _may_hide(truth, estimate)):
            raise
        hint = ". If the learner did not see some, score it against Graph(truth).to_pag(latent=...)"
        raise amended(error, remark=hint) from None
    if declared and truth.nodes.partial != estimate.nodes.partial:
        _check_numbering(
            *((truth, estimate, names) if truth.nodes.partial else (estimate, truth, names[::-1]))
        )
    return truth.moved(first, len(labels)), estimate.moved(second, len(labels)), labels


def _check_numbering(listed: Labelled, whole: Labelled, names: tuple[str, str]) -> None:
    """R and MATLAB count from 1. That shows for certain only if the last node has an edge."""
    size, labels = whole.native.size, listed.nodes.labels
    if not (listed.nodes.textual and whole.nodes.unlabelled and labels) or "0" in labels:
        return
    places, skeleton = np.array(labels).astype(np.uint32), whole.native.at(level="skeleton")
    own, shifted = (
        _core.shd(skeleton, listed.moved(places - start, size), level="skeleton", reversal_cost=1)
        for start in (0, 1)
    )
    if shifted < own - 1:
        raise refusal(
            f"{names[0]} has no node 0, and fits {names[1]} better if it counts from 1",
            Advice("nodes", range(1, size + 1), "if it does"),
            Advice("nodes", range(size), "if it counts from 0"),
        )


def _may_hide(truth: Labelled, estimate: Labelled) -> bool:
    return truth.native.size > estimate.native.size and not estimate.nodes.partial


def _joined(graph: Labelled) -> Labels:
    """The nodes that have an edge, or that it declares hidden."""
    links, labels = graph.native.links(), graph.nodes.labels
    joined = np.union1d(links["low"], links["high"]).tolist()
    return (*graph.nodes.hidden, *(labels[at] for at in joined))


def check_observed(graph: Labelled | Square, scored: Labels, argument: str) -> None:
    """Hidden nodes are scored only against an input that has `scored` some of them."""
    hidden = graph.nodes.hidden
    if hidden and {*map(spelled, hidden)}.isdisjoint(map(spelled, scored)):
        raise refusal(
            f"{argument} declares {some(hidden)} to be latent or selected, which a learner never "
            "sees. Its to_pag() or to_mag() has the observed nodes alone, and "
            "to_mag(latent=(), selection=()) takes them all to be observed",
            Advice("level", "pag", "to compare PAGs", "compare_graphs"),
        )


def at_level(
    source: Any, argument: str, level: Level, nodes: Labels | None, threshold: float | None = None
) -> Labelled:
    """Reads a graph. The core applies the level, but it cannot take hidden nodes away."""
    graph = as_graph(source, argument, threshold=threshold, nodes=nodes)
    return to_pag(graph, None, None, argument) if level == "pag" and graph.nodes.hidden else graph


def observed(nodes: Labels | None, truth: Labelled) -> Labels | None:
    """A `nodes=` option for the estimate: without those that the level took from the truth."""
    return truth.nodes.labels if nodes and truth.native.size < len(nodes) else nodes


def graph_pair(
    truth: Any,
    estimate: Any,
    nodes: NodeList,
    threshold: float | None = None,
    level: Level = "graph",
) -> tuple[Native, Native, Labels | None]:
    if type(truth) is np.ndarray is type(estimate) and nodes is None and threshold is None:
        return truth, estimate, None
    labels = None if nodes is None else distinct_labels(nodes, "nodes")
    first = at_level(truth, "truth", level, labels)
    return matched(first, at_level(estimate, "estimate", level, observed(labels, first), threshold))


class Job(NamedTuple):
    """Two precision matrices."""

    truth: Cells | _core.Prepared
    estimate: Cells
    thresholds: Thresholds
    labels: Labels | None


def matrix_pair(
    truth: Any,
    estimate: Any,
    thresholds: Thresholds = NO_THRESHOLDS,
    nodes: NodeList = None,
    names: tuple[str, str] = NAMES,
    needs_cells: bool = True,
) -> Job:
    """Either may be a graph, unless the measures `needs_cells`."""
    is_bare = type(truth) is np.ndarray is type(estimate)
    if is_bare and nodes is None and thresholds == NO_THRESHOLDS:
        return Job(truth, estimate, thresholds, None)
    named = None if nodes is None else distinct_labels(nodes, "nodes")
    first, second = as_precision(truth, names[0], named), as_precision(estimate, names[1], named)
    for matrix, name, threshold in zip((first, second), names, thresholds, strict=True):
        if matrix.is_pattern:
            check_no_threshold(threshold, name)
            if needs_cells:
                raise refusal(
                    f"{name} is a graph with no weights, so only its edges can be compared",
                    Advice("measures", ("edges",), "to compare those"),
                )
    check_observed(first, second.nodes.labels, names[0])
    # The order of a graph's nodes says nothing of the other's rows.
    by_position = not (first.is_pattern or second.is_pattern)
    labels, *places = match(first.nodes, second.nodes, names, by_position=by_position)
    first, second = first.moved(places[0], labels), second.moved(places[1], labels)
    cuts = _cut(thresholds[0], first, "truth_threshold"), _cut(thresholds[1], second, "threshold")
    return Job(first.prepared or first.cells, second.cells, cuts, labels)


def _cut(threshold: float | None, matrix: Square, option: str) -> float | None:
    return None if threshold is None else threshold_for(threshold, matrix.dtype, option)
