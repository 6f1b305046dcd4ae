"""From whatever a user passes to a graph or a matrix."""

from collections.abc import Hashable, Iterable, Iterator, Set
from os import PathLike
from typing import Any, TypeAlias

import numpy as np

from .._errors import Advice, amended, detail_of
from .._typing import Coding, Direction, Mutual, NodeList
from . import frames, libraries, lists, matrices
from .edge_list import EdgeList, check_no_threshold, of_graph
from .edges import MARKS, Labelled, from_matrix
from .labels import Labels, distinct_labels, is_generated, some
from .matrices import Square
from .options import threshold_for
from .request import Request

Content: TypeAlias = Square | EdgeList | Labelled

_EDGES, _CUT, _SCORES = Request(), Request("cut"), Request("scores")


def content(source: Any, argument: str, request: Request) -> Content:
    kind = type(source)
    if kind is np.ndarray and request.format != "edges":
        return matrices.unlabelled(source, argument)
    if hasattr(kind, "__graphscore__"):
        own: Content = source.__graphscore__()
        return own
    if reader := libraries.reader_for(source):
        return reader(source, argument, request.purpose != "edges")
    try:
        if frames.is_frame(source):
            return frames.read(source, argument, request)
        if isinstance(source, list | tuple | Set | Iterator):
            return lists.read(source, argument, request)
        if (
            request.format == "edges"
            and isinstance(source, Iterable)
            and not isinstance(source, str)
        ):
            return lists.read_edges(source, argument, request)
    except ValueError as error:
        advice = tuple(_in_memory(way, request) for way in detail_of(error).advice)
        raise amended(error, advice=advice) from None
    if isinstance(source, str | PathLike):
        raise TypeError(
            f"{argument} cannot be a {kind.__name__}; read_graph and read_matrix read files"
        )
    return matrices.read(source, argument)


def _in_memory(way: Advice, request: Request) -> Advice:
    """Comparisons take no options for reading, so the advice names the function that does."""
    if way.option not in ("format", "columns", "direction"):
        return way
    if request.purpose != "edges":
        return way._replace(function="Matrix")
    is_matrix = way.option == "direction" or way.value == "matrix"
    function = "Graph.from_adjacency" if is_matrix else "Graph.from_edges"
    return way._replace(function=function, option="" if way.option == "format" else way.option)


def as_graph(
    source: Any, argument: str, *, threshold: float | None = None, nodes: NodeList = None
) -> Labelled:
    """Reads anything that `Graph` takes."""
    found = content(source, argument, _EDGES if threshold is None else _CUT)
    return to_graph(found, argument, None, "row_to_column", "undirected", threshold, nodes)


def to_graph(
    found: Content,
    argument: str,
    coding: Coding | None,
    direction: Direction,
    mutual: Mutual,
    threshold: float | None,
    nodes: NodeList,
) -> Labelled:
    if isinstance(found, EdgeList):
        if nodes is None:
            found.check_doubt(argument)
        if coding not in (None, "weights"):
            found = found.to_matrix(argument)
        elif direction == "column_to_row":
            found = found.transposed()
    if isinstance(found, Square):
        if nodes is not None and found.coding == "causal_learn":
            nodes = _checked_order(found.nodes.labels, nodes, argument)
        cut = None if threshold is None else threshold_for(threshold, found.dtype)
        graph = from_matrix(found, argument, found.coding or coding, direction, mutual, cut)
    elif isinstance(found, EdgeList):
        graph = found.with_listing().to_graph(argument, mutual, threshold)
    else:
        check_no_threshold(threshold, argument)
        graph = found
    return graph if nodes is None else graph.renamed(nodes, argument)


def _checked_order(own: Labels, nodes: Iterable[Hashable], argument: str) -> Labels:
    wanted = distinct_labels(nodes, "nodes")
    if is_generated(own) and wanted != own and {*wanted} == {*own}:
        raise ValueError(
            f"{argument} has the nodes {some(own[:3])}..., which causal-learn may have made up for "
            "the data's columns, and nodes has them in another order. Pass Graph(result) if they "
            "are the real names, and Graph.from_adjacency(result.G.graph, nodes, "
            "coding='causal_learn') if not"
        )
    return wanted


def as_matrix(source: Any, argument: str, nodes: NodeList = None) -> Square:
    """Reads a precision matrix, or scores. Checking their values is left to the core."""
    found = content(source, argument, _SCORES)
    return (
        found
        if nodes is None and type(found) is Square and not found.coding
        else to_matrix(found, argument, nodes)
    )


def as_precision(source: Any, argument: str, nodes: NodeList = None) -> Square:
    """As `as_matrix`, but only a graph's skeleton counts."""
    request = _EDGES if type(source) is np.ndarray or libraries.reader_for(source) else _SCORES
    found = _unmarked(content(source, argument, request), argument)
    if isinstance(found, EdgeList) and found.weights is None:
        found = found._replace(marks=MARKS["---"])
    return to_matrix(found, argument, nodes)


def _unmarked(found: Content, argument: str) -> Square | EdgeList:
    """Endpoint codes are no numbers, so a graph becomes the list of its edges."""
    if isinstance(found, Square) and found.coding not in (None, "weights"):
        found = from_matrix(found, argument, found.coding)
    return of_graph(found) if isinstance(found, Labelled) else found


def to_matrix(found: Content, argument: str, nodes: NodeList) -> Square:
    found = _unmarked(found, argument)
    if isinstance(found, EdgeList):
        if nodes is None:
            found.check_doubt(argument)
        found = found.with_listing().to_matrix(argument)
    return found if nodes is None else found.renamed(nodes, argument)


def is_several(source: Any) -> bool:
    """Whether `source` holds several graphs or matrices, rather than being one."""
    if hasattr(type(source), "__graphscore__") or isinstance(source, str | bytes):
        return False
    if libraries.reader_for(source):
        return False
    if isinstance(shape := getattr(source, "shape", None), tuple):
        # A stack, or an array or Series of objects.
        return len(shape) == 3 or (len(shape) == 1 and getattr(source, "dtype", None) == "O")
    if isinstance(source, list | tuple | Set):
        # A failed fit may have left a number or a word.
        first: Any = next((item for item in source if not np.isscalar(item)), 0)
        is_row = isinstance(first, list | tuple) or getattr(first, "ndim", None) == 1
        return bool(source) and not (
            np.isscalar(first) or (is_row and len(first) and np.isscalar(first[0]))
        )
    return isinstance(source, Iterable)
