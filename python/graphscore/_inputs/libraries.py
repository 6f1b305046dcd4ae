"""Other libraries' graphs and learners, recognised by their classes' modules with no import."""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from itertools import chain, count
from typing import Any, TypeAlias

import numpy as np

from . import frames, learners
from .edge_list import EdgeList, numbering
from .edges import BARE, MARKS
from .learners import class_in, fitted, package_of, unknown
from .matrices import Square, unlabelled
from .nodes import Labels, Nodes, distinct_labels

# Takes the object, what messages call it, and whether its weights are wanted.
Reader: TypeAlias = Callable[[Any, str, bool], Square | EdgeList]

# Set on a networkx graph whose arcs carry a "mark" attribute.
MARKED = "graphscore_marks"


def _packages(source: object) -> frozenset[str]:
    """The top-level packages of an object's class and of its bases."""
    return _packages_of(type(source).__mro__)


@lru_cache(maxsize=256)
def _packages_of(classes: tuple[type, ...]) -> frozenset[str]:
    return frozenset(map(package_of, classes))


def _unwrap(source: Any) -> Any:
    """The graph in what causal-learn's ges (a dict) and fci (a tuple) return."""
    if not (type(source) in (dict, tuple) and source):
        return source
    inner = source.get("G") if isinstance(source, dict) else source[0]
    return inner if "causallearn" in _packages(inner) else source


def reader_for(source: Any) -> Reader | None:
    """The function that reads `source`, unless it is a matrix or nothing known."""
    is_pair = type(source) is tuple and len(source) == 2
    if is_pair and getattr(source[0], "ndim", 0) == 2 and isinstance(source[1], float):
        return _matrix_and_score
    packages = _packages(_unwrap(source))
    if "numpy" in packages:
        return None
    for package, reader in _READERS.items():
        if package in packages:
            return reader
    return None


def _matrix_and_score(result: Any, argument: str, weighted: bool) -> Square:
    """What the packages ges and gies return."""
    return unlabelled(np.asarray(result[0]), argument)


def _listed(
    nodes: Nodes, ends: Any, is_directed: bool, payloads: Iterable[Any], argument: str
) -> EdgeList:
    """`ends` has the two indices of each edge in turn, and a payload is or holds its weight."""
    given = [item.get("weight") if isinstance(item, dict) else item for item in payloads]
    weights = None
    if any(item is not None for item in given):
        column = np.fromiter(given, object, len(given))
        weights = frames.Columns(None, [], f"the weights of {argument}").numbers(column)
    return EdgeList(nodes, ends[::2], ends[1::2], BARE if is_directed else MARKS["---"], weights)


def _networkx(graph: Any, argument: str, weighted: bool) -> EdgeList:
    if not hasattr(graph, "adjacency"):
        return _networkx_view(graph, argument, weighted)
    classes = (base.__name__ for base in type(graph).__mro__)
    if "pgmpy" in _packages(graph) and {"ADMG", "AncestralBase"}.intersection(classes):
        return _marked(
            graph, [(a, _pgmpy_mark(a, b, data), b) for a, b, data in graph.edges.data()]
        )
    if graph.graph.get(MARKED):
        return _marked(graph, [(a, mark, b) for a, b, mark in graph.edges.data("mark", "-->")])
    if weighted:
        edges = list(graph.edges.data("weight"))
        labels, ends = numbering([node for edge in edges for node in edge[:2]], graph)
        weights = (edge[2] for edge in edges)
        return _listed(Nodes(labels), ends, graph.is_directed(), weights, argument)
    adjacency = dict(graph.adjacency())
    index = dict(zip(adjacency, count()))
    degrees = np.fromiter(map(len, adjacency.values()), np.intp, len(index))
    heads = np.fromiter(map(index.__getitem__, chain.from_iterable(adjacency.values())), np.uint32)
    tails = np.arange(len(index), dtype=np.uint32).repeat(degrees)
    return EdgeList(Nodes(tuple(index)), tails, heads)


def _networkx_view(view: Any, argument: str, weighted: bool) -> EdgeList:
    """`G.edges`, whose class alone tells whether they are directed."""
    name = type(view).__name__
    if not name.endswith(("EdgeView", "EdgeDataView")):
        raise TypeError(f"{argument} cannot be a {name}; pass the graph")
    edges = list(view)
    labels, ends = numbering([node for edge in edges for node in edge[:2]])
    # In a multigraph, what is no dict may be a key.
    data = [edge[-1] for edge in edges if weighted and len(edge) > 2]
    weights = [item for item in data if "Multi" not in name or isinstance(item, dict)]
    is_directed = name.startswith(("Out", "In"))
    return _listed(Nodes(labels, partial=True), ends, is_directed, weights, argument)


def _marked(nodes: Iterable[Hashable], edges: list[tuple[Any, str, Any]]) -> EdgeList:
    labels, ends = numbering([node for edge in edges for node in edge[::2]], nodes)
    marks = np.array([MARKS[edge[1]] for edge in edges], np.uint8)
    return EdgeList(Nodes(labels), ends[::2], ends[1::2], marks)


def _pgmpy_mark(a: Any, b: Any, data: Any) -> str:
    if "marks" in data:
        return f"{data['marks'][a].replace('>', '<')}-{data['marks'][b]}"
    return "<->" if data.get("type") == "bidirected" else "-->"


def _pgmpy_learner(learner: Any, argument: str, weighted: bool) -> EdgeList:
    if class_in("pgmpy", learner) not in learners.PGMPY:
        raise unknown(learner, argument)
    if not hasattr(learner, "fit"):
        raise TypeError(f"{argument} holds no graph; pass what its estimate() returns")
    return _networkx(fitted(learner, "causal_graph_", argument), argument, weighted)


def _pywhy(graph: Any, argument: str, weighted: bool) -> EdgeList:
    """Each type of edge is a graph of its own. A circle edge (a, b) has its circle at b."""
    if class_in("pywhy_graphs", graph) not in ("CPDAG", "PAG", "ADMG"):
        raise unknown(graph, argument)

    def of_type(kind: str) -> set[tuple[Any, Any]]:
        name = getattr(graph, f"{kind}_edge_name", None)
        return set() if name is None else set(graph.get_graphs(name).edges)

    arrows, circles = of_type("directed"), of_type("circle")

    def end(a: Any, b: Any, arrow: str) -> str:
        return arrow if (a, b) in arrows else "o" if (a, b) in circles else "-"

    edges = [(a, f"{end(b, a, '<')}-o", b) for a, b in circles]
    edges += [(a, "-->", b) for a, b in arrows if (b, a) not in circles]
    for kind, mark in ("bidirected", "<->"), ("undirected", "---"):
        edges += [(a, mark, b) for a, b in of_type(kind)]
    return _marked(graph.nodes, edges)


def _igraph(graph: Any, argument: str, weighted: bool) -> EdgeList:
    if not hasattr(graph, "get_edgelist"):
        raise TypeError(f"{argument} cannot be a {type(graph).__name__}; pass the graph")
    # `from_networkx` keeps the nodes in the first.
    named = [name for name in ("_nx_name", "name") if name in graph.vs.attributes()]
    labels = distinct_labels(graph.vs[named[0]], argument) if named else range(graph.vcount())
    ends = np.fromiter(chain.from_iterable(graph.get_edgelist()), np.uint32)
    weights = graph.es["weight"] if weighted and "weight" in graph.es.attributes() else ()
    return _listed(Nodes(labels), ends, graph.is_directed(), weights, argument)


def _rustworkx(graph: Any, argument: str, weighted: bool) -> EdgeList:
    if not hasattr(graph, "weighted_edge_list"):
        raise TypeError(f"{argument} cannot be a {type(graph).__name__}; pass the graph")
    indices, edges = list(graph.node_indices()), list(graph.weighted_edge_list())
    names = [
        payload.get("__networkx_node__") if isinstance(payload, dict) else payload
        for payload in graph.nodes()
    ]
    # A removed node leaves a gap among the indices.
    labels: Labels = range(len(indices)) if indices == [*range(len(indices))] else tuple(indices)
    if any(name is not None for name in names):
        labels = distinct_labels(names, argument)
    ends = numbering([node for edge in edges for node in edge[:2]], indices)[1]
    weights = (edge[2] for edge in edges if weighted)
    return _listed(Nodes(labels), ends, hasattr(graph, "predecessors"), weights, argument)


def _causal_learn(result: Any, argument: str, weighted: bool) -> Square:
    graph = _unwrap(result)
    if class_in("causallearn", graph) not in ("CausalGraph", "GeneralGraph", "Dag"):
        raise unknown(graph, argument)
    graph = getattr(graph, "G", graph)
    matrix = unlabelled(fitted(graph, "graph", argument), argument)
    labels = distinct_labels([node.get_name() for node in graph.get_nodes()], argument)
    return Square(matrix.cells, Nodes(labels), matrix.dtype, "causal_learn")


# A pgmpy graph is a networkx graph, so networkx comes before it.
_READERS: dict[str, Reader] = {
    "pywhy_graphs": _pywhy,
    "networkx": _networkx,
    "pgmpy": _pgmpy_learner,
    "igraph": _igraph,
    "rustworkx": _rustworkx,
    "lingam": learners.lingam,
    "causallearn": _causal_learn,
    "castle": learners.castle,
}
