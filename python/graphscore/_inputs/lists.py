"""Python's own containers: a matrix as rows, or edges as tuples."""

from collections.abc import Iterable, Mapping, Set
from itertools import chain
from numbers import Real
from operator import itemgetter
from typing import Any

import numpy as np

from .. import _core
from .._errors import Advice, refusal
from . import ambiguity, attributes, edge_table, words
from .doubts import Doubt
from .edge_list import EdgeList
from .edges import BARE, MARKS
from .frames import Columns, number_ends, number_names
from .matrices import Square, unlabelled
from .nodes import Nodes
from .request import Request
from .tensors import as_numpy

_FORMS = "an edge is (a, b), (a, mark, b) or (a, b, weight)"


def read(rows: Any, argument: str, request: Request) -> Square | EdgeList:
    if type(rows) is tuple and len(rows) == 2 and {*map(type, rows)} == {np.ndarray}:
        raise ValueError(
            f"{argument} is two arrays, which may hold the edges' two ends, as from np.nonzero; "
            "pass list(zip(*arrays)) if they do, and list(arrays) if not"
        )
    if isinstance(rows, Set):
        if request.format == "matrix":
            raise TypeError(f"{argument} is a set, which has no order, so it cannot be a matrix")
        return read_edges(rows, argument, request)
    rows = rows if type(rows) is list else list(rows)
    if request.format == "edges" or (request.format is None and _are_edges(rows, request)):
        return read_edges(rows, argument, request)
    if (cells := _core.cells_of_lists(rows)) is not None:
        return unlabelled(cells.reshape(len(rows), -1), argument)
    try:
        array = np.asarray(rows)
    except ValueError:
        raise ValueError(f"{argument} has rows of different lengths; it must be square") from None
    return unlabelled(array, argument)


def _are_edges(rows: list[Any], request: Request) -> bool:
    if not rows or not isinstance(rows[0], tuple | list):
        return not rows or isinstance(rows[0], Mapping)
    width, are_tuples = len(rows[0]), isinstance(rows[0], tuple)
    if width not in (2, 3):
        return False
    is_square = len(rows) == width and all(
        isinstance(row, tuple | list) and len(row) == width for row in rows
    )
    values = [*chain.from_iterable(rows)] if is_square else rows[0]
    if not all(isinstance(value, Real | np.bool_) for value in values):
        return are_tuples or all(isinstance(value, str) for value in rows[0][:2])
    if not is_square:
        return are_tuples
    cells = np.array(rows, np.float64)
    ends = cells[:, :2]
    if np.isin(cells, (0, 1)).all() or ((ends < 0) | (ends != ends.round())).any():
        return False
    if are_tuples and width == 2:
        return request.purpose == "edges"
    if are_tuples and request.purpose == "scores" and ambiguity.is_usual_matrix(cells):
        return False
    if are_tuples or (request.purpose != "scores" and ambiguity.is_doubtful_square(cells)):
        raise ambiguity.which_is_it()
    return False


def read_edges(edges: Any, argument: str, request: Request) -> EdgeList:
    if hasattr(edges, "__dlpack__") and not isinstance(edges, np.ndarray):
        edges = as_numpy(edges)
    if isinstance(edges, np.ndarray):
        if edges.dtype.names:
            titles = list(edges.dtype.names)
            return edge_table.read(
                Columns(titles, [edges[title] for title in titles], argument), request
            )
        if edges.shape[1:] == (2,) and request.columns is None:
            labels, ends = number_ends(edges[:, 0], edges[:, 1], argument)
            return EdgeList(Nodes(labels, True), ends[::2], ends[1::2])
        if edges.shape == (2, 3) and edges.dtype.kind in "iu" and request.columns is None:
            raise refusal(
                f"{argument} may have an edge in each column, and then needs transposing",
                Advice("columns", (0, 1, 2), "if its rows are weighted edges"),
            )
        edges = edges.tolist()
    if isinstance(edges, Mapping):
        raise TypeError(f"{argument} cannot be a {type(edges).__name__}; list its edges")
    edges = edges if type(edges) is list else list(edges)
    if not set(map(type, edges)) <= {tuple, list}:
        if records := read_records(edges, argument, request):
            return records
        edges = [_as_tuple(edge, position, argument) for position, edge in enumerate(edges)]
    lengths = set(map(len, edges))
    if request.columns is not None and edges:
        if len(lengths) > 1:
            raise ValueError(f"{argument} has rows of different lengths")
        return read_table(edges, None, argument, request)
    marks: Any = BARE
    weights = None
    if lengths <= {2}:
        names = list(chain.from_iterable(edges))
    elif lengths == {3} and not _is_marked(edges[0]) and isinstance(edges[0][2], Real | Mapping):
        names = list(chain.from_iterable(map(itemgetter(0, 1), edges)))
        thirds = [edge[2] for edge in edges]
        if {isinstance(third, Mapping) for third in thirds} == {True}:
            marks = attributes.marks(thirds, True, argument)
        elif isinstance(thirds[0], Mapping):
            raise TypeError(f"only some edges of {argument} have attributes; {_FORMS}")
        weights = _weights(thirds, argument, request)
    else:
        marks = np.array([_mark(edge, position, argument) for position, edge in enumerate(edges)])
        names = list(chain.from_iterable(map(itemgetter(0, -1), edges)))
    labels, ends = number_names(names, argument)
    doubt = None
    if len(edges) > 1 and _is_header(edges[0]) and (ends[2:] > 1).all():
        doubt = Doubt(f"starts with {edges[0]!r}, which looks like a header; leave it out")
    return EdgeList(Nodes(labels, True), ends[::2], ends[1::2], marks, weights, doubt)


def read_records(rows: list[Any], argument: str, request: Request) -> EdgeList | None:
    """Named tuples, or dicts with the same keys, whose names say which are the nodes."""
    fields = tuple(rows[0] if isinstance(rows[0], Mapping) else getattr(rows[0], "_fields", ()))
    if not (
        (words.find_ends(fields) or (fields and request.columns)) and len({*map(type, rows)}) == 1
    ):
        return None
    if isinstance(rows[0], Mapping):
        if any(row.keys() != rows[0].keys() for row in rows):
            raise ValueError(f"{argument} has rows with different keys")
        rows = [*map(itemgetter(*fields), rows)]
    return read_table(rows, fields, argument, request)


def _is_header(row: Any) -> bool:
    """csv.reader gives lists. Someone who types ("treatment", "outcome") means an edge."""
    if not (isinstance(row[0], str) and isinstance(row[-1], str)):
        return False
    if type(row) is list:
        return any(not ends.made_up for ends in words.find_ends(row))
    return (row[0].lower(), row[-1].lower()) in words.USUAL_HEADERS


def read_table(
    edges: list[Any], titles: tuple[str, ...] | None, argument: str, request: Request
) -> EdgeList:
    arrays = [np.fromiter(column, object, len(edges)) for column in zip(*edges, strict=True)]
    return edge_table.read(Columns(titles, arrays, argument), request)


def _weights(thirds: list[Any], argument: str, request: Request) -> Any:
    if isinstance(thirds[0], Mapping):
        thirds = attributes.weights(thirds, argument) if request.purpose != "edges" else []
        if not thirds:
            return None
    weights = Columns(None, [], argument).numbers(np.array(thirds))
    # networkx lists the edges of a multigraph with keys, which are mostly 0.
    if request.purpose == "edges" and (edge_table.may_be_labels(weights) or not weights.any()):
        raise refusal(
            f"it is not clear whether the numbers in {argument} are weights, whose 0 means no edge",
            Advice("columns", (0, 1), "if every row is an edge"),
            Advice("columns", (0, 1, 2), "if they are"),
        )
    return weights


def _as_tuple(edge: Any, position: int, argument: str) -> tuple[Any, ...]:
    if isinstance(edge, str | bytes | set | frozenset | dict) or not isinstance(edge, Iterable):
        raise TypeError(f"{argument}[{position}] is {edge!r}; {_FORMS}")
    return tuple(edge)


def _is_marked(edge: Any) -> bool:
    return len(edge) == 3 and isinstance(edge[1], str) and edge[1] in words.MARK_WORDS


def _mark(edge: Any, position: int, argument: str) -> int:
    if len(edge) == 2 or _is_marked(edge):
        return BARE if len(edge) == 2 else words.MARK_WORDS[edge[1]]
    raise ValueError(
        f"{argument}[{position}] is {edge!r}; {_FORMS}, with one of the marks {' '.join(MARKS)}, "
        "and with a weight in every edge or in none"
    )
