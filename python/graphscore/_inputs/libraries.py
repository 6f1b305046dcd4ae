"""Other libraries' graphs, and which reader takes which object. No library is imported."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain, starmap
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _core
from . import attributes, learners
from .edge_list import EdgeList, numbering
from .edges import BARE, MARKS
from .frames import Columns
from .labels import Labels, distinct_labels, is_missing, locate, spelled
from .learners import class_in, known_class, package_of
from .matrices import Square, unlabelled
from .nodes import Declared, Nodes

# Takes the object, what messages call it, and whether its weights are wanted.
Reader: TypeAlias = Callable[[Any, str, bool], Square | EdgeList]
# Two nodes and, if it has any, the edge's data: its attributes or its weight.
_Edge: TypeAlias = Sequence[Any]
# From an edge's two nodes and its attributes.
_MarkOf: TypeAlias = Callable[[Any, Any, Any], str]

# How each of pgmpy's graphs holds its marks, if it has more than arcs and undirected edges.
_PGMPY_GRAPHS: dict[str, _MarkOf | None] = {
    **dict.fromkeys(("DAG", "PDAG", "UndirectedGraph", "SimpleCausalModel", "NaiveBayes")),
    **dict.fromkeys(("BayesianNetwork", "DiscreteBayesianNetwork", "DynamicBayesianNetwork")),
    **dict.fromkeys(("LinearGaussianBayesianNetwork", "FunctionalBayesianNetwork")),
    **dict.fromkeys(("MarkovNetwork", "DiscreteMarkovNetwork")),
    **dict.fromkeys(("FactorGraph", "ClusterGraph", "JunctionTree")),
    "ADMG": lambda _a, _b, data: "<->" if data.get("type") == "bidirected" else "-->",
    **dict.fromkeys(
        ("AncestralBase", "MAG"),
        lambda a, b, data: f"{data['marks'][a].replace('>', '<')}-{data['marks'][b]}",
    ),
}
_PYWHY_GRAPHS = ("MixedEdgeGraph", "CPDAG", "ADMG", "PAG", "AugmentedGraph", "AugmentedPAG")
_PYWHY_MARKS = {"directed": "-->", "circle": "--o", "bidirected": "<->", "undirected": "---"}


def reader_for(source: Any) -> Reader | None:
    """The function that reads `source`, unless it is a matrix or nothing known."""
    kind: type = type(source)
    if kind is tuple:
        return _reader_for_pair(*source) if len(source) == 2 else None
    if kind is list:
        is_edge = source and class_in("causallearn", source[0]) == "Edge"
        return learners.causal_learn_edges if is_edge else None
    if kind is dict:
        if getattr(source.get("graph"), "ndim", 0) > 2:
            return learners.lagged
        # Any other dict is a batch, even if one of its keys is "G".
        is_record = "score" in source or "B_weighted" in source
        has_graph = is_record and class_in("causallearn", source.get("G"))
        return learners.causal_learn_record if has_graph else None
    return _reader_for_class(kind)


def _reader_for_pair(first: Any, second: Any) -> Reader | None:
    """Several searches return a graph with something else, which tells them from a batch of two."""
    if type(first) is np.ndarray and first.ndim == 2:
        is_statistics = type(second) is dict and "n_parent_graphs_entries" in second
        return learners.searched_matrix if is_statistics or isinstance(second, float) else None
    if type(second) is list and class_in("causallearn", first):
        # The edges of fci, or the clusters of GIN.
        is_result = all(type(item) is list or class_in("causallearn", item) for item in second)
        return _first_of_pair if is_result else None
    if type(second) is dict and class_in("networkx", first):
        # The separating sets of pgmpy's skeleton.
        return _first_of_pair if all(type(key) is frozenset for key in second) else None
    return learners.parents_and_pairs if learners.are_parents_and_pairs(first, second) else None


def _first_of_pair(pair: Any, argument: str, weighted: bool) -> Square | EdgeList:
    reader = reader_for(pair[0]) or learners.unknown
    return reader(pair[0], argument, weighted)


@lru_cache(maxsize=256)
def _reader_for_class(kind: type) -> Reader | None:
    if issubclass(kind, np.ndarray):
        return None
    for base in kind.__mro__:
        package = package_of(base)
        if reader := _READERS.get(f"{package}.{base.__name__}") or _READERS.get(package):
            return reader
    is_matrix = any(hasattr(kind, name) for name in ("get_precision", "__array__", "tocoo"))
    is_learner = hasattr(kind, "fit") or hasattr(kind, "learn")
    return learners.unknown if is_learner and not is_matrix else None


def _present(labels: Labels, argument: str) -> Labels:
    if not {*map(type, labels)} <= {str, int}:
        for label in filter(is_missing, labels):
            raise ValueError(f"{argument} has the node {label!r}; every node needs a name")
    return labels


def _marks(data: Iterable[Any], is_directed: bool, argument: str) -> Any:
    """From each edge's data, which may be its attributes, or its mark alone."""
    own = [item if isinstance(item, Mapping) else {"data": item} for item in data]
    return attributes.library_marks(own, is_directed, argument)


def _data(edges: Iterable[_Edge]) -> list[Any]:
    return [edge[2] if len(edge) > 2 else None for edge in edges]


def _weights(data: Iterable[Any], argument: str) -> NDArray[Any] | None:
    """From each edge's attributes, or from its weight alone."""
    public = [
        # Converters add private indices.
        {name: value for name, value in own.items() if str(name)[:1] != "_"}
        for own in (item if isinstance(item, Mapping) else {"weight": item} for item in data)
    ]
    found = attributes.weights(public, argument)
    if public and not found:
        return None
    return Columns(None, [], f"{argument}'s weights").numbers(np.fromiter(found, object))


def _listed(
    nodes: Iterable[Hashable] | None,
    edges: Sequence[_Edge],
    marks: Any,
    argument: str,
    weighted: bool,
) -> EdgeList:
    labels, ends = numbering([node for edge in edges for node in edge[:2]], nodes or ())
    weights = _weights(_data(edges), argument) if weighted else None
    named = Nodes(_present(labels, argument), partial=nodes is None)
    return EdgeList(named, ends[::2], ends[1::2], marks, weights)


def _indices_of(marks: Sequence[str], argument: str) -> NDArray[np.uint8]:
    for mark in set(marks) - MARKS.keys():
        raise ValueError(f"{argument} has the mark {mark!r}; the marks are {' '.join(MARKS)}")
    return np.array([MARKS[mark] for mark in marks], np.uint8)


def _mark_reader(graph: Any, argument: str) -> _MarkOf | None:
    if class_in("pgmpy", graph):
        return _PGMPY_GRAPHS[known_class("pgmpy", graph, _PGMPY_GRAPHS, argument)]
    return None


def _networkx(graph: Any, argument: str, weighted: bool) -> EdgeList:
    mark_of, is_directed = _mark_reader(graph, argument), graph.is_directed()
    index: dict[Hashable, int] = {}
    if not (mark_of or weighted) and (
        ends := _core.plain_adjacency(dict(graph.adjacency()), index)
    ):
        nodes = Nodes(_present(tuple(index), argument))
        return EdgeList(nodes, ends["tails"], ends["heads"], BARE if is_directed else MARKS["---"])
    edges = list(graph.edges(data=True))
    marks = (
        _indices_of([mark_of(*edge) for edge in edges], argument)
        if mark_of
        else _marks(_data(edges), is_directed, argument)
    )
    return _listed(graph, edges, marks, argument, weighted)


def _has_end_marks(a: Hashable, b: Hashable, data: Mapping[Any, Any]) -> bool:
    """pgmpy keeps the mark at each end under that node's name."""
    ends = data["marks"] if isinstance(data.get("marks"), Mapping) else data
    return all(
        isinstance(mark := ends.get(node), str) and mark in ("-", ">", "o") for node in (a, b)
    )


def _networkx_edges(view: Any, argument: str, weighted: bool) -> EdgeList:
    # A view may outlive its graph, and has no public way to the attributes that it leaves out.
    whole = getattr(view, "_viewer", view)
    kind, described = class_in("networkx", whole), list(whole(data=True))
    own_marks = _marks(_data(described), kind.startswith(("Out", "In")), argument)
    if any(starmap(_has_end_marks, described)) or isinstance(own_marks, np.ndarray):
        raise TypeError(f"{argument} may list edges without their marks; pass the graph itself")
    edges = list(view)
    # `keys` is a flag on a view of data. On `G.edges`, which always lists them, it is a method.
    if "Multi" in kind and view.keys:
        edges = [(a, b, *data) for a, b, _key, *data in edges]
    return _listed(None, edges, own_marks, argument, weighted)


def _with_latents(found: EdgeList, graph: Any) -> EdgeList:
    latents = {*getattr(graph, "latents", ())}
    declared = Declared(tuple(filter(latents.__contains__, found.nodes.labels)))
    return found._replace(nodes=found.nodes._replace(declared=declared))


def _pgmpy(source: Any, argument: str, weighted: bool) -> EdgeList:
    name = class_in("pgmpy", source)
    if name in ("SEM", "SEMGraph"):
        # Its weights are NaN until they are fixed, and those of its errors are covariances.
        arcs, correlated = list(source.graph.edges), list(source.err_graph.edges)
        marks = _indices_of(["-->"] * len(arcs) + ["<->"] * len(correlated), argument)
        found = _listed(source.graph, arcs + correlated, marks, argument, weighted)
        return _with_latents(found, source)
    graph = source if class_in("networkx", source) else learners.pgmpy_graph(source, argument)
    # A factor graph gives every edge the weight 0, which means nothing.
    found = _with_latents(_networkx(graph, argument, weighted and name != "FactorGraph"), graph)
    # It names an array's columns x0, x1, ..., and its graph holds them in any order.
    made_up = tuple(f"x{number}" for number in range(len(graph)))
    if {*made_up} != {*found.nodes.labels}:
        return found
    places = locate(found.nodes.labels, made_up)
    return found._replace(
        nodes=found.nodes._replace(labels=made_up),
        first=places[found.first],
        second=places[found.second],
    )


def _pywhy(graph: Any, argument: str, weighted: bool) -> EdgeList:
    """Each type of edge is a networkx graph. A circle edge (a, b) puts a circle at b."""
    known_class("pywhy_graphs", graph, _PYWHY_GRAPHS, argument)
    types = {getattr(graph, f"{kind}_edge_name", kind): mark for kind, mark in _PYWHY_MARKS.items()}
    layers: dict[str, dict[tuple[Any, Any], Any]] = {mark: {} for mark in _PYWHY_MARKS.values()}
    for name, layer in graph.get_graphs().items():
        mark = types.get(name)
        if mark in ("<->", "---") or (mark and layer.is_directed()):
            layers[mark] = {(a, b): data for a, b, data in layer.edges(data=True)}
        elif layer.number_of_edges():
            raise ValueError(
                f"{argument} has edges of the type {name!r}, whose marks are not known; "
                "pass a list of (a, mark, b)"
            )
    edges, marks = [], []
    for mark, pairs in layers.items():
        for (a, b), data in pairs.items():
            # The arrow from b stands for both ends.
            if mark == "--o" and (b, a) in layers["-->"]:
                continue
            has_circle = mark in ("-->", "--o") and (b, a) in layers["--o"]
            edges.append((a, b, data))
            marks.append(f"o{mark[1:]}" if has_circle else mark)
    nodes = chain(graph.nodes, *graph.get_graphs().values())
    return _listed(nodes, edges, _indices_of(marks, argument), argument, weighted)


def _numbers_among(attributes: Iterable[list[Any]]) -> Labels | None:
    """A graph that was loaded from a file keeps its nodes' numbers in an attribute, as text."""
    for values in attributes:
        texts = [*map(spelled, values)]
        numbers = [*map(str, range(len(texts)))]
        if texts != numbers and {*texts} == {*numbers}:
            return tuple(map(int, texts))
    return None


def _igraph(graph: Any, argument: str, weighted: bool) -> EdgeList:
    stored = [graph.vs[name] for name in ("label", "id") if name in graph.vs.attributes()]
    labels = _numbers_among(stored) or range(graph.vcount())
    # `from_networkx` keeps the nodes in the first, and a "name" is then only an attribute.
    for name in [name for name in ("_nx_name", "name") if name in graph.vs.attributes()][:1]:
        labels = distinct_labels(_present(graph.vs[name], argument), argument)
    ends = np.fromiter(chain.from_iterable(graph.get_edgelist()), np.uint32)
    is_wanted = weighted or not {*graph.es.attributes()} <= {"weight"}
    data = [edge.attributes() for edge in graph.es] if is_wanted else []
    marks = _marks(data, graph.is_directed(), argument)
    weights = _weights(data, argument) if weighted else None
    return EdgeList(Nodes(labels), ends[::2], ends[1::2], marks, weights)


def _rustworkx(graph: Any, argument: str, weighted: bool) -> EdgeList:
    indices, edges = list(graph.node_indices()), list(graph.weighted_edge_list())
    marks = _marks(_data(edges), hasattr(graph, "in_degree"), argument)
    found = _listed(indices, edges, marks, argument, weighted)
    names = tuple(
        payload.get("__networkx_node__") if isinstance(payload, dict) else payload
        for payload in graph.nodes()
    )
    are_names = all(isinstance(name, str | Real | tuple) for name in names)
    if are_names and len(set(_present(names, argument))) == len(names):
        return found._replace(nodes=Nodes(names))
    ids = [payload.get("id") if isinstance(payload, dict) else None for payload in graph.nodes()]
    if numbers := _numbers_among([ids]):
        return found._replace(nodes=Nodes(numbers))
    # A removed node leaves a hole, and the others keep their indices.
    has_holes = indices != list(range(len(indices)))
    return found if has_holes else found._replace(nodes=Nodes(range(len(indices))))


def _rustworkx_edges(edges: Any, argument: str, weighted: bool) -> EdgeList:
    """They convert to an array, so two of them would pass for a matrix."""
    listed = list(edges)
    return _listed(None, listed, _marks(_data(listed), True, argument), argument, weighted)


# By a class with its subclasses, or by a whole package. An object's nearest base decides.
_READERS: dict[str, Reader] = {
    "networkx.Graph": _networkx,
    "networkx.OutEdgeView": _networkx_edges,
    "networkx.OutEdgeDataView": _networkx_edges,
    "igraph.Graph": _igraph,
    "igraph.Matrix": lambda matrix, argument, _: unlabelled(np.array(matrix.data), argument),
    "rustworkx.PyGraph": _rustworkx,
    "rustworkx.PyDiGraph": _rustworkx,
    "rustworkx.EdgeList": _rustworkx_edges,
    "rustworkx.WeightedEdgeList": _rustworkx_edges,
    "pywhy_graphs": _pywhy,
    "pgmpy": _pgmpy,
    "lingam": learners.lingam,
    "causallearn": learners.causal_learn,
    "castle": learners.castle,
    "dagma": learners.dagma,
}
