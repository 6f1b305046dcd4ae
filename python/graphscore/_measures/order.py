"""How far an order of the nodes is from a causal one."""

from collections.abc import Hashable, Iterable, Mapping

import numpy as np

from .. import _core
from .._inputs import Labelled, as_graph
from .._inputs.nodes import Nodes, Places, distinct_labels, match
from .._inputs.pairs import check_observed
from .._typing import GraphLike, NodeList


def order_divergence(truth: GraphLike, order: Iterable[Hashable], *, nodes: NodeList = None) -> int:
    """The true arcs that point backwards in `order`, which lists every node, causes first.

    With `nodes`, the order may hold their positions, as lingam's `causal_order_` does. Edges that
    are not arcs never count (Rolland et al. 2022).

    >>> order_divergence([("a", "b"), ("b", "c")], ["b", "a", "c"])
    1
    """
    if isinstance(order, Mapping) or not isinstance(order, Iterable):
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
    # Where each position stands in the order.
    places = np.array(labels).argsort().astype(np.uint32)
    if named is None:
        return _backward_arcs(graph, Nodes(positions), places)
    count = _core.backward_arcs(graph.native, places=places)
    if {*named} == {*positions} and count != _backward_arcs(graph, Nodes(labels), None):
        raise ValueError(
            "order may hold the nodes or their positions in nodes; leave nodes out, and pass "
            "Graph(truth, nodes) with an order of the nodes themselves"
        )
    return count


def _backward_arcs(truth: Labelled, order: Nodes, places: Places) -> int:
    """`places` has the place in the order of each of its nodes, unless they are listed so."""
    labels, _, moves = match(order, truth.nodes, ("order", "truth"))
    moves = np.arange(len(labels), dtype=np.uint32) if moves is None else moves
    return _core.backward_arcs(truth.native, places=moves if places is None else places[moves])
