"""How far an order of the nodes is from a causal one."""

from collections.abc import Hashable, Iterable, Mapping

import numpy as np

from .. import _core
from .._inputs import Labelled, as_graph
from .._inputs.labels import Labels, distinct_labels
from .._inputs.matching import match
from .._inputs.nodes import Nodes
from .._inputs.pairs import check_observed
from .._typing import GraphLike, NodeList


def order_divergence(truth: GraphLike, order: Iterable[Hashable], *, nodes: NodeList = None) -> int:
    """The true arcs that point backwards in `order`, which lists every node, causes first.

    With `nodes`, the order may hold their positions, as lingam's `causal_order_` does. Edges that
    are not arcs never count (Rolland et al. 2022).

    >>> order_divergence([("a", "b"), ("b", "c")], ["b", "a", "c"])
    1
    """
    if type(truth) is np.ndarray and nodes is None:
        are_whole = type(order) is list and {*map(type, order)} == {int}
        whole = np.array(order if are_whole or type(order) is np.ndarray else None)
        is_plain = whole.ndim == 1 and whole.dtype == np.int64
        if is_plain and (count := _core.backward_arcs(truth, whole)) is not None:
            return count
    if isinstance(order, Mapping) or not np.iterable(order):
        raise TypeError(
            f"order must be a list of the nodes, causes first, not a {type(order).__name__}"
        )
    listed = order.tolist() if hasattr(order, "tolist") else order
    if isinstance(listed, list) and any(
        issubclass(own, (list, set)) for own in {*map(type, listed)}
    ):
        raise TypeError("order must list single nodes, and not groups of them")
    named = None if nodes is None else distinct_labels(nodes, "nodes")
    graph, labels = as_graph(truth, "truth", nodes=named), distinct_labels(listed, "order")
    check_observed(graph, labels, "truth")
    positions = range(len(labels if named is None else named))
    if {*labels} != {*positions}:
        return _backward_arcs(graph, Nodes(labels), None)
    if named is None:
        return _backward_arcs(graph, Nodes(positions), labels)
    count = _backward_arcs(graph, Nodes(graph.nodes.labels[: len(named)]), labels)
    if {*named} == {*positions} and count != _backward_arcs(graph, Nodes(labels), None):
        raise ValueError(
            "order may hold the nodes or their positions in nodes; leave nodes out, and pass "
            "Graph(truth, nodes) with an order of the nodes themselves"
        )
    return count


def _backward_arcs(truth: Labelled, nodes: Nodes, positions: Labels | None) -> int:
    """The order is that of `nodes`, unless `positions` among them are given."""
    labels, _, places = match(nodes, truth.nodes, ("order", "truth"))
    order = np.full(len(labels), -1, np.int64)
    order[slice(None) if places is None else places] = np.arange(truth.native.size)
    order = order if positions is None else order[np.array(positions, np.intp)]
    # The nodes that a list of edges lacks are left out.
    count = _core.backward_arcs(truth.native, order[order >= 0])
    assert count is not None
    return count
