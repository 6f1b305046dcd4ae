"""Other libraries' graphs and learners, recognised by their classes' modules with no import."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import chain, count
from typing import Any

import numpy as np

from .._typing import Coding, Direction, Mutual
from .edges import BARE, MARKS, Labelled, from_edges, from_indices, from_matrix
from .matrices import Square, as_matrix
from .nodes import Nodes, distinct_labels

# Set on a networkx graph whose arcs carry a "mark" attribute.
MARKED = "graphscore_marks"


def _packages(source: object) -> frozenset[str]:
    """The top-level packages of an object's class and of its bases."""
    return _packages_of(type(source).__mro__)


@lru_cache(maxsize=256)
def _packages_of(classes: tuple[type, ...]) -> frozenset[str]:
    paths = [str(cls.__module__).split(".") for cls in classes]
    # causal-learn ships its own lingam.
    return frozenset("lingam" if "lingam" in path else path[0] for path in paths)


def _unwrap(source: Any) -> Any:
    """The graph in what causal-learn's ges (a dict) and fci (a tuple) return."""
    if not (isinstance(source, (dict, tuple)) and source):
        return source
    inner = source.get("G") if isinstance(source, dict) else source[0]
    return inner if "causallearn" in _packages(inner) else source


def as_graph(
    source: Any,
    argument: str,
    coding: Coding | None = None,
    direction: Direction = "row_to_column",
    mutual: Mutual = "undirected",
) -> Labelled:
    """Reads anything that `Graph` takes. The options apply if it is a matrix."""
    if hasattr(type(source), "__graphscore__"):
        if isinstance(own := source.__graphscore__(), Labelled):
            return own
    elif type(source) is not np.ndarray and (reader := _reader_for(source)):
        return reader(source, argument)
    return from_matrix(as_matrix(source, argument), argument, coding, direction, mutual)


def is_several(source: Any) -> bool:
    """Whether `source` holds several graphs or matrices, rather than being one."""
    if _reader_for(source) or isinstance(source, str | bytes):
        return False
    if isinstance(shape := getattr(source, "shape", None), tuple):
        # A stack, or an array or Series of objects.
        return len(shape) == 3 or (len(shape) == 1 and getattr(source, "dtype", None) == "O")
    if isinstance(source, list | tuple) and source:
        first = source[0]
        is_row = isinstance(first, list | tuple) or getattr(first, "ndim", None) == 1
        return not (np.isscalar(first) or (is_row and len(first) and np.isscalar(first[0])))
    return isinstance(source, Iterable)


def _reader_for(source: Any) -> Callable[[Any, str], Labelled] | None:
    """The function that reads `source`, unless it is a matrix or nothing known."""
    packages = _packages(_unwrap(source))
    if "numpy" in packages:
        return None
    for package, reader in _READERS.items():
        if package in packages:
            return reader
    # Only names rule out a matrix: [(0, 1), (1, 0)] could be either.
    if isinstance(source, list) and all(isinstance(edge, tuple) for edge in source[:1]):
        return (
            from_edges if not source or any(isinstance(item, str) for item in source[0]) else None
        )
    return None


def _fitted(learner: Any, attribute: str, argument: str) -> Any:
    result = getattr(learner, attribute, None)
    if result is None:
        raise ValueError(
            f"{argument} is a {type(learner).__name__} with no {attribute}; has it been fitted?"
        )
    return result


def _networkx(graph: Any, argument: str) -> Labelled:
    classes = (base.__name__ for base in type(graph).__mro__)
    if "pgmpy" in _packages(graph) and {"ADMG", "AncestralBase"}.intersection(classes):
        return _marked_networkx(graph, argument, _pgmpy_mark)
    if graph.graph.get(MARKED):
        return _marked_networkx(graph, argument, lambda _a, _b, data: data.get("mark", "-->"))
    adjacency = dict(graph.adjacency())
    index = dict(zip(adjacency, count()))
    degrees = np.fromiter(map(len, adjacency.values()), np.intp, len(index))
    heads = np.fromiter(map(index.__getitem__, chain.from_iterable(adjacency.values())), np.uint32)
    tails = np.arange(len(index), dtype=np.uint32).repeat(degrees)
    return from_indices(tails, heads, BARE, Nodes(tuple(index)), argument)


def _marked_networkx(graph: Any, argument: str, mark: Callable[[Any, Any, Any], str]) -> Labelled:
    edges = [(a, mark(a, b, data), b) for a, b, data in graph.edges(data=True)]
    native, nodes = from_edges(edges, argument, known=list(graph))
    return Labelled(native, Nodes(nodes.labels))


def _pgmpy_mark(a: Any, b: Any, data: Any) -> str:
    if "marks" in data:
        return f"{data['marks'][a].replace('>', '<')}-{data['marks'][b]}"
    return "<->" if data.get("type") == "bidirected" else "-->"


def _pgmpy_learner(learner: Any, argument: str) -> Labelled:
    return _networkx(_fitted(learner, "causal_graph_", argument), argument)


def _igraph(graph: Any, argument: str) -> Labelled:
    named = "name" in graph.vs.attributes()
    labels = distinct_labels(graph.vs["name"], argument) if named else range(graph.vcount())
    ends = np.fromiter(chain.from_iterable(graph.get_edgelist()), np.uint32)
    mark = BARE if graph.is_directed() else MARKS["---"]
    return from_indices(ends[::2], ends[1::2], mark, Nodes(labels), argument)


def _causal_learn(result: Any, argument: str) -> Labelled:
    graph = _unwrap(result)
    graph = getattr(graph, "G", graph)
    matrix = as_matrix(_fitted(graph, "graph", argument), argument)
    labels = distinct_labels([node.get_name() for node in graph.get_nodes()], argument)
    return from_matrix(Square(matrix.cells, Nodes(labels)), argument, "causal_learn")


def as_scores(source: Any, argument: str) -> Square:
    """A matrix, or a fitted lingam model's weights turned row to column."""
    if "lingam" not in _packages(source):
        return as_matrix(source, argument)
    return as_matrix(np.transpose(_fitted(source, "adjacency_matrix_", argument)), argument)


def _lingam(model: Any, argument: str) -> Labelled:
    return from_matrix(as_scores(model, argument), argument, "weights")


def _castle_learner(learner: Any, argument: str) -> Labelled:
    return from_matrix(as_matrix(_fitted(learner, "causal_matrix", argument), argument), argument)


# A pgmpy graph is a networkx graph, so networkx comes first.
_READERS: dict[str, Callable[[Any, str], Labelled]] = {
    "networkx": _networkx,
    "pgmpy": _pgmpy_learner,
    "igraph": _igraph,
    "lingam": _lingam,
    "causallearn": _causal_learn,
    "castle": _castle_learner,
}
