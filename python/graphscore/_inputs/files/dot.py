"""Graphviz's DOT, parsed by pydot. networkx's conversion would drop the edges of subgraphs."""

import contextlib
import io
import re
from collections.abc import Iterator, Mapping
from itertools import accumulate, product
from typing import Any

from .. import attributes
from ..edge_list import EdgeList, numbering
from ..labels import distinct_labels
from ..nodes import Nodes
from ..request import Request

_STATEMENTS = ("node", "edge", "graph")
# pydot's time doubles with each level of braces.
_MAX_NESTING = 8
# Strings and comments are matched too, so that their braces are passed over.
_BRACES = r'(?s)"(?:[^"\\]|\\.)*"|//[^\n]*|/\*.*?(?:\*/|\Z)|([{}])'

Edge = tuple[str, str, dict[str, str]]


def read(text: str, request: Request) -> EdgeList:
    import pydot

    _check_nesting(text)
    # pydot fails on igraph's attribute `name`, unless it is quoted.
    text = re.sub(r"(?m)^([ \t]+)name=", r'\1"name"=', text)
    # pydot prints what is wrong, rather than raising it.
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        graphs = pydot.graph_from_dot_data(text)
    if not graphs or len(graphs) > 1:
        raise ValueError(
            "it holds several graphs" if graphs else printed.getvalue().strip().split("\n")[-1]
        )
    nodes: dict[str, dict[str, str]] = {}
    edges = list(_walk(graphs[0].obj_dict, nodes, {}))
    _, ends = numbering([name for edge in edges for name in edge[:2]], nodes)
    labels = attributes.node_names(list(nodes), list(nodes.values()))
    data = [own for *_, own in edges]
    if any("invis" in own.get("style", "") for own in data):
        raise ValueError(
            "it has an invisible edge, which may be there only for the layout; remove it or show it"
        )
    marks = attributes.marks(data, graphs[0].get_type() == "digraph", "the graph")
    # To Graphviz a weight of 0 is a hint for the layout, and the edge is still there.
    numbers = [{"weight": own["weight"]} if "weight" in own else {} for own in data]
    weights = None if request.purpose == "edges" else attributes.stored_weights(numbers, True)
    return EdgeList(
        Nodes(distinct_labels(labels, "the graph"), textual=True),
        ends[::2],
        ends[1::2],
        marks,
        weights,
    )


def _check_nesting(text: str) -> None:
    steps = (1 if brace == "{" else -1 for brace in re.findall(_BRACES, text) if brace)
    if max(accumulate(steps), default=0) > _MAX_NESTING:
        raise MemoryError(f"its braces are nested past the limit of {_MAX_NESTING} levels")


def _text(written: object) -> str:
    quoted = re.fullmatch(r'"(.*)"', str(written), re.DOTALL)
    return quoted[1].replace('\\"', '"') if quoted else str(written)


def _node(written: object) -> str:
    """Without its port."""
    found = re.match(r'"(?:[^"\\]|\\.)*"|<.*>|[^:]*', str(written), re.DOTALL)
    return _text(found[0] if found else written)


def _walk(
    graph: Mapping[str, Any], nodes: dict[str, dict[str, str]], defaults: dict[str, str]
) -> Iterator[Edge]:
    """Its edges, in the order of its statements. It adds to `nodes`."""
    parts = [
        part
        for kind in ("nodes", "edges", "subgraphs")
        for same in graph[kind].values()
        for part in same
    ]
    for part in sorted(parts, key=lambda part: part["sequence"]):
        own = {_text(name): _text(value) for name, value in part["attributes"].items()}
        if part["type"] == "node" and part["name"].lower() in _STATEMENTS:
            defaults = defaults | own if part["name"].lower() == "edge" else defaults
        elif part["type"] == "node":
            nodes.setdefault(_node(part["name"]), {}).update(own)
        elif part["type"] == "edge":
            sides = []
            for end in part["points"]:
                inner: dict[str, dict[str, str]] = (
                    {} if isinstance(end, Mapping) else {_node(end): {}}
                )
                yield from _walk(end, inner, defaults) if isinstance(end, Mapping) else ()
                for name, data in inner.items():
                    nodes.setdefault(name, {}).update(data)
                sides.append(inner)
            yield from ((a, b, defaults | own) for a, b in product(*sides))
        else:
            yield from _walk(part, nodes, defaults)
