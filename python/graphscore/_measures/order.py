"""How far an order of the nodes is from a causal one."""

from collections.abc import Hashable, Iterable

import numpy as np

from .. import _core
from .._inputs import as_graph
from .._inputs.nodes import Nodes, distinct_labels, match
from .._inputs.pairs import check_observed
from .._typing import GraphLike, NodeList


def order_divergence(truth: GraphLike, order: Iterable[Hashable], *, nodes: NodeList = None) -> int:
    """The true arcs that point backwards in `order`, which lists every node, causes first.

    With `nodes`, the order may hold their positions, as lingam's `causal_order_` does. Edges that
    are not arcs never count (Rolland et al. 2022).

    >>> order_divergence([("a", "b"), ("b", "c")], ["b", "a", "c"])
    1
    """
    named = None if nodes is None else distinct_labels(nodes, "nodes")
    graph, own = as_graph(truth, "truth", nodes=named), Nodes(distinct_labels(order, "order"))
    check_observed(graph, own.labels, "truth")
    if named is not None and {*own.labels} == {*range(len(named))} != {*named}:
        own = Nodes(tuple(named[at] for at in np.array(own.labels, np.intp)))
    labels, _, places = match(own, graph.nodes, ("order", "truth"))
    if places is None:
        places = np.arange(len(labels), dtype=np.uint32)
    return _core.backward_arcs(graph.native, places=places)
