"""Other libraries' graphs and learners, recognised by their classes' modules with no import."""

from collections.abc import Callable
from functools import lru_cache
from itertools import chain, count
from typing import Any, TypeAlias

import numpy as np

from . import frames
from .edge_list import EdgeList, numbering
from .edges import BARE, MARKS
from .matrices import Square, unlabelled
from .nodes import Nodes, distinct_labels
from .request import Request

# Takes the object, what messages call it, and whether its weights are wanted.
Reader: TypeAlias = Callable[[Any, str, bool], Square | EdgeList]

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
    if not (type(source) in (dict, tuple) and source):
        return source
    inner = source.get("G") if isinstance(source, dict) else source[0]
    return inner if "causallearn" in _packages(inner) else source


def reader_for(source: Any) -> Reader | None:
    """The function that reads `source`, unless it is a matrix or nothing known."""
    packages = _packages(_unwrap(source))
    if "numpy" in packages:
        return None
    for package, reader in _READERS.items():
        if package in packages:
            return reader
    return None


def _fitted(learner: Any, attribute: str, argument: str) -> Any:
    result = getattr(learner, attribute, None)
    if result is None:
        raise ValueError(
            f"{argument} is a {type(learner).__name__} with no {attribute}; has it been fitted?"
        )
    return result


def _networkx(graph: Any, argument: str, weighted: bool) -> Square | EdgeList:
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
    return EdgeList(Nodes(tuple(index)), tails, heads)


def _marked_networkx(graph: Any, argument: str, mark: Callable[[Any, Any, Any], str]) -> EdgeList:
    edges = list(graph.edges(data=True))
    labels, ends = numbering([node for edge in edges for node in edge[:2]], graph)
    return EdgeList(
        Nodes(labels), ends[::2], ends[1::2], np.array([MARKS[mark(*edge)] for edge in edges])
    )


def _pgmpy_mark(a: Any, b: Any, data: Any) -> str:
    if "marks" in data:
        return f"{data['marks'][a].replace('>', '<')}-{data['marks'][b]}"
    return "<->" if data.get("type") == "bidirected" else "-->"


def _pgmpy_learner(learner: Any, argument: str, weighted: bool) -> Square | EdgeList:
    return _networkx(_fitted(learner, "causal_graph_", argument), argument, weighted)


def _igraph(graph: Any, argument: str, weighted: bool) -> Square | EdgeList:
    named = "name" in graph.vs.attributes()
    labels = distinct_labels(graph.vs["name"], argument) if named else range(graph.vcount())
    ends = np.fromiter(chain.from_iterable(graph.get_edgelist()), np.uint32)
    mark = BARE if graph.is_directed() else MARKS["---"]
    return EdgeList(Nodes(labels), ends[::2], ends[1::2], mark)


def _causal_learn(result: Any, argument: str, weighted: bool) -> Square | EdgeList:
    graph = _unwrap(result)
    graph = getattr(graph, "G", graph)
    matrix = unlabelled(_fitted(graph, "graph", argument), argument)
    labels = distinct_labels([node.get_name() for node in graph.get_nodes()], argument)
    return Square(matrix.cells, Nodes(labels), matrix.dtype, "causal_learn")


def _lingam(model: Any, argument: str, weighted: bool) -> Square:
    weights = np.transpose(_fitted(model, "adjacency_matrix_", argument))
    return unlabelled(weights, argument)._replace(coding="weights")


def _castle_learner(learner: Any, argument: str, weighted: bool) -> Square | EdgeList:
    return frames.read(_fitted(learner, "causal_matrix", argument), argument, Request())


# A pgmpy graph is a networkx graph, so networkx comes first.
_READERS: dict[str, Reader] = {
    "networkx": _networkx,
    "pgmpy": _pgmpy_learner,
    "igraph": _igraph,
    "lingam": _lingam,
    "causallearn": _causal_learn,
    "castle": _castle_learner,
}
