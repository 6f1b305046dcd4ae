"""Two inputs on the same nodes. The core reads two bare arrays itself."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._errors import Advice, amended, refusal
from .._typing import Level, NodeList
from .classes import to_mag, to_pag
from .door import as_graph, as_precision
from .edge_list import check_no_threshold
from .edges import Labelled
from .labels import Labels, distinct_labels, some, spelled
from .matching import check_numbering, match
from .matrices import Cells, Square
from .options import threshold_for

Native: TypeAlias = _core.Graph | NDArray[Any]
# For the truth and for the estimate.
Thresholds: TypeAlias = tuple[float | None, float | None]
NO_THRESHOLDS = (None, None)
NAMES = ("truth", "estimate")
HIDE = "score it against Graph(truth).to_pag(latent=...)"


def matched(
    truth: Labelled,
    estimate: Labelled,
    names: tuple[str, str] = NAMES,
    by_position: bool = False,
    declared: bool = True,
) -> tuple[_core.Graph, _core.Graph, Labels]:
    """With `declared`, the nodes that either says are hidden must be meant for scoring."""
    hidden = truth.nodes.hidden, estimate.nodes.hidden
    if declared and any(hidden) and {*map(spelled, hidden[0])} != {*map(spelled, hidden[1])}:
        check_observed(truth, _joined(estimate), names[0])
        check_observed(estimate, _joined(truth), names[1])
    if truth.nodes.declared.lacks_level and estimate.native.kind() == "pag":
        raise ValueError(
            "truth has bidirected edges but is no MAG, so the level leaves it as it is. If they "
            "stand for latent parents, pass Graph(truth).to_pag()"
        )
    try:
        labels, first, second = match(truth.nodes, estimate.nodes, names, by_position=by_position)
    except ValueError as error:
        if not (declared and _may_hide(truth, estimate)):
            raise
        raise amended(error, remark=f". If the learner did not see some, {HIDE}") from None
    if declared and truth.nodes.partial != estimate.nodes.partial:
        _check_numbering(
            *((truth, estimate, names) if truth.nodes.partial else (estimate, truth, names[::-1]))
        )
    return truth.moved(first, len(labels)), estimate.moved(second, len(labels)), labels


def _check_numbering(listed: Labelled, whole: Labelled, names: tuple[str, str]) -> None:
    def distance(places: NDArray[np.uint32]) -> int:
        moved = listed.moved(places, whole.native.size)
        return _core.shd(whole.native, moved, "skeleton", 1, None)

    check_numbering(listed.nodes, whole.nodes, names, distance)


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
    if not hidden:
        return
    names = {*map(spelled, scored)}
    # causal-learn numbers the observed columns, whatever the truth calls its nodes.
    observed = len(graph.nodes.labels) - len(hidden)
    are_made_up = names <= {f"X{number + 1}" for number in range(observed)}
    if are_made_up or names.isdisjoint(map(spelled, hidden)):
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
    if level != "pag" or not (graph.nodes.hidden or argument == "truth"):
        return graph
    kind = graph.native.kind()
    if graph.nodes.hidden and kind != "pag":
        return to_pag(graph, None, None, argument)
    if kind == "bidirected" and _has_other_mag(graph):
        declared = graph.nodes.declared._replace(lacks_level=True)
        return Labelled(graph.native, graph.nodes._replace(declared=declared))
    return graph


def _has_other_mag(graph: Labelled) -> bool:
    if _core.shd(graph.native, graph.native.at(level="pag"), "graph", 1, None):
        return False
    try:
        return _core.shd(graph.native, to_mag(graph, None, None, "").native, "graph", 1, None) > 0
    except ValueError:
        return False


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
    return labelled_pair(truth, estimate, nodes, threshold, level)


def labelled_pair(
    truth: Any, estimate: Any, nodes: NodeList, threshold: float | None, level: Level
) -> tuple[_core.Graph, _core.Graph, Labels]:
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
