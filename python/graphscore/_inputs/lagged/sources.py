"""What time-series learners return, and lists and tables of links."""

import re
from collections.abc import Iterable, Mapping
from itertools import permutations
from numbers import Integral, Real
from operator import index
from os import PathLike
from typing import Any

import numpy as np

from ..._errors import Advice, amended, detail_of, refusal
from .. import frames, learners, lists, tensors, words
from ..edge_list import EdgeList, numbering
from ..edges import BARE, MARKS
from ..frames import Columns, number_names
from ..labels import locate, some, spelled
from ..matrices import check_numeric
from ..nodes import Nodes
from ..request import Request
from .series import Links, Series, Stack

AXES = ("cause", "effect", "lag")
# For each order of the axes, the transposition that gives ours.
_TURNS = {order: tuple(map(order.index, AXES)) for order in permutations(AXES)}
_FORMS = (
    "a link is (cause, effect, lag), (cause, mark, effect, lag) or (cause, effect, lag, weight)"
)
_LINKS = Request(format="edges", has_lags=True)


def content(source: Any, argument: str, request: Request = _LINKS) -> Series | Links | Stack:
    if type(source) is np.ndarray and source.ndim > 1:
        return _from_marks(source, argument)
    if own := getattr(type(source), "__graphscore_lagged__", None):
        series: Series = own(source)
        return series
    if learners.class_in("lingam", source):
        return _from_var(source, argument)
    if learners.class_in("networkx", source):
        return _from_unrolled(source, argument)
    if isinstance(source, Mapping):
        return (
            _from_marks(source["graph"], argument)
            if "graph" in source
            else _from_dict(source, argument)
        )
    if is_array(source):
        return _from_marks(source, argument)
    try:
        return read_links(source, argument, request)
    except ValueError as error:
        function = "LaggedGraph.from_edges"
        ways = detail_of(error).advice
        if ways and request.purpose == "scores":
            remark = "; keep only the cause, the effect, the lag and the score"
            raise amended(error, advice=(), remark=remark) from None
        advice = tuple(way._replace(function=function * (way.option == "columns")) for way in ways)
        raise amended(error, advice=advice) from None


def is_array(source: Any) -> bool:
    if type(source) is list and source and isinstance(source[0], list | np.ndarray):
        return len(source[0]) > 0 and isinstance(source[0][0], list | np.ndarray)
    return getattr(source, "ndim", 0) > 2 or (isinstance(source, np.ndarray) and source.ndim == 2)


def of_array(source: Any, axes: Any, first_lag: int, argument: str) -> Stack:
    cells = source
    if type(cells) is not np.ndarray:
        if np.ma.is_masked(source):
            raise ValueError(f"{argument} has masked cells; fill them first, as in .filled(0)")
        cells = np.asarray(source) if isinstance(source, list | tuple) else tensors.as_numpy(source)
    turn = _TURNS.get(axes if type(axes) is tuple else tuple(axes or ()))
    if turn is None:
        raise ValueError(f"axes is {axes!r}; it must be 'cause', 'effect' and 'lag', in some order")
    if cells.ndim != 3:
        raise ValueError(f"{argument} has shape {cells.shape}; it must have three axes")
    if cells.dtype.kind not in "biuf":
        check_numeric(cells.dtype, argument)
    if not 0 <= index(first_lag) < 2**31:
        raise ValueError(f"first_lag is {first_lag}; it must be at least 0 and below 2**31")
    return Stack(cells.transpose(turn), index(first_lag))


def _from_marks(source: Any, argument: str) -> Stack:
    cells = np.asarray(source)
    if cells.dtype.kind in "biuf":
        function = "LaggedGraph.from_adjacency"
        raise refusal(
            f"{argument} is an array of numbers, and tools differ in the order of its axes (for "
            "rows of links, use LaggedGraph.from_edges)",
            Advice("axes", AXES, "as in tigramite", function),
            Advice("axes", ("lag", "effect", "cause"), "as in lingam", function),
        )
    if cells.ndim != 3:
        raise ValueError(f"{argument} has shape {cells.shape}; tigramite's graph has three axes")
    return Stack(
        cells if cells.dtype.kind == "U" else np.array(cells.tolist(), str).reshape(cells.shape)
    )


def _from_var(model: Any, argument: str) -> Stack:
    name = learners.known_class("lingam", model, ("VARLiNGAM", "VARMALiNGAM"), argument)
    matrices = learners.fitted(model, "adjacency_matrices_", argument)
    # The second part of a VARMA model is the effects of past errors, which are no variables.
    matrices = matrices if name == "VARLiNGAM" else matrices[0]
    return of_array(np.asarray(matrices), ("lag", "effect", "cause"), 0, argument)


def _from_unrolled(graph: Any, argument: str) -> Links:
    """causalnex's, whose nodes are a variable's name, "_lag" and a number."""
    places = {}
    for node in graph:
        parts = re.fullmatch(r"(?s)(.*)_lag(\d+)", node) if isinstance(node, str) else None
        if not (parts and graph.is_directed()):
            raise ValueError(
                f"{argument} has the node {node!r}, so it is not DYNOTEARS's DiGraph of nodes such "
                f"as 'x_lag1'; pass a list of links, where {_FORMS}"
            )
        places[node] = parts[1], int(parts[2])
    names = [*dict.fromkeys(name for name, _ in places.values())]
    # The columns of an array are named by their numbers.
    numbers = [*map(str, range(len(names)))]
    are_numbers = {*names} == {*numbers}
    edges = [(*places[a], *places[b], weight) for a, b, weight in graph.edges(data="weight")]
    labels, ends = numbering(
        [edge[at] for edge in edges for at in (0, 2)], numbers if are_numbers else names
    )
    lags = np.array([edge[1] - edge[3] for edge in edges])
    weights = np.array([1 if edge[4] is None else edge[4] for edge in edges])
    nodes = Nodes(range(len(labels)) if are_numbers else labels, textual=True)
    found = EdgeList(nodes, ends[::2], ends[1::2], BARE, _numbers(weights, argument), None, lags)
    return Links(found, max((lag for _, lag in places.values()), default=0))


def _numbers(values: Any, argument: str) -> Any:
    return Columns(None, [], argument).numbers(np.asarray(values))


def _from_dict(links: Mapping[Any, Any], argument: str) -> Links:
    """tigramite's: for each effect, its causes as (i, -lag), with a coefficient or a mark."""
    labels, rows = tuple(links), list[tuple[Any, ...]]()
    for effect, (label, entries) in enumerate(links.items()):
        if not isinstance(entries, list | tuple | set | Mapping):
            raise TypeError(
                f"{argument} has no key 'graph', and {argument}[{label!r}] is no list of links"
            )
        for entry in entries.items() if isinstance(entries, Mapping) else entries:
            match entry:
                case [[cause, Integral() as back], str(mark)] if mark:
                    rows.append((cause, effect, -int(back), _mark(mark, entry, argument), 1))
                case [[_, Integral()], ""]:
                    pass
                case [[cause, Integral() as back], Real() as weight, *_]:
                    rows.append((cause, effect, -int(back), MARKS["-->"], weight))
                case [cause, Integral() as back]:
                    rows.append((cause, effect, -int(back), MARKS["-->"], 1))
                case _:
                    raise ValueError(
                        f"{argument}[{label!r}] has {entry!r}; a link is (i, -lag) or "
                        "((i, -lag), coefficient, function)"
                    )
    causes, effects, lags, marks, weights = ([row[at] for row in rows] for at in range(5))
    # JSON makes text of the keys alone.
    texts = [*map(spelled, labels)]
    places = locate([*map(spelled, causes)], texts)
    if unknown := [causes[at] for at in np.flatnonzero(places < 0)]:
        raise ValueError(f"{argument} has links from {some(unknown)}, which are not among its keys")
    nodes, order = Nodes(labels), np.arange(len(labels))
    if {*texts} == {*map(str, range(len(labels)))}:
        nodes, order = Nodes(range(len(labels))), np.array(texts).astype(np.intp)
    ends = order[places], order[np.array(effects, np.intp)]
    edges = EdgeList(
        nodes, *ends, np.array(marks), _numbers(weights, argument), None, np.array(lags)
    )
    return Links(edges.cut(None, argument))


def _mark(mark: str, link: Any, argument: str) -> int:
    if mark not in words.LAGGED_WORDS:
        raise ValueError(f"{argument} has {link!r}, whose mark is no result, as --> or o-o is")
    return words.LAGGED_WORDS[mark]


def read_links(source: Any, argument: str, request: Request) -> Links:
    if frames.is_frame(source):
        edges = frames.read(source, argument, request)
        assert isinstance(edges, EdgeList)
        return Links(edges)
    if isinstance(source, str | bytes | Mapping) or not isinstance(source, Iterable):
        hint = "; read_lagged reads files" * isinstance(source, str | PathLike)
        raise TypeError(f"{argument} cannot be a {type(source).__name__}{hint}")
    if isinstance(source, np.ndarray) and source.dtype.names:
        return Links(lists.read_edges(source, argument, request))
    rows = source.tolist() if isinstance(source, np.ndarray) else list(source)
    if rows and (records := lists.read_records(rows, argument, request)):
        return Links(records)
    for at, row in enumerate(rows):
        if not isinstance(row, tuple | list) or not (request.columns or len(row) in (3, 4)):
            raise ValueError(f"{argument}[{at}] is {row!r}; {_FORMS}")
    if rows and request.columns:
        return Links(lists.read_table(rows, None, argument, request))
    parts = [_parts(row, argument) for row in rows]
    if len({part[4] is None for part in parts}) > 1:
        raise ValueError(f"only some links of {argument} have a weight")
    labels, ends = number_names([node for part in parts for node in part[:2]], argument)
    lags, marks, weights = ([part[at] for part in parts] for at in (2, 3, 4))
    numbers = _numbers(weights, argument) if parts and weights[0] is not None else None
    edges = EdgeList(Nodes(labels, True), ends[::2], ends[1::2], np.array(marks), numbers)
    return Links(edges._replace(lags=_numbers(lags, argument)))


def _parts(row: Any, argument: str) -> tuple[Any, Any, Any, int, Any]:
    """The cause, the effect, the lag, the mark and the weight."""
    if len(row) == 4 and isinstance(row[1], str) and words.kind_of([row[1]]) == "marks":
        return row[0], row[2], row[3], _mark(row[1], row, argument), None
    return row[0], row[1], row[2], BARE, row[3] if len(row) == 4 else None
