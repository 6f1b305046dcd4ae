"""Reading graphs and matrices from the files that the field uses."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias, cast, get_args

from ..._errors import amended, detail_of
from ..._typing import Axis, Coding, Columns, Direction, Format, Mutual, NodeList, Separator
from ..door import to_matrix
from ..edge_list import EdgeList, check_no_threshold
from ..graph import Graph, graph_from
from ..holders import Matrix
from ..lagged import sources
from ..lagged.graph import LaggedGraph
from ..lagged.series import Links
from ..matrices import Square
from ..options import choose, flag
from ..request import Request, checked
from . import graph_text, opening, tables

FORMATS = get_args(Format)

Path: TypeAlias = str | os.PathLike[str]


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, MemoryError) as error:
        # The reader takes the same options as the function that it calls.
        advice = tuple(way._replace(function="") for way in detail_of(error).advice)
        raise amended(error, path=os.fspath(path), advice=advice) from None


def _load(
    path: Path, request: Request, header: bool | None, separator: str | None, encoding: str
) -> Square | EdgeList:
    name, header = os.fspath(path), None if header is None else flag("header", header)
    if separator is not None:
        choose("separator", separator, get_args(Separator))
    is_table = request.format in ("matrix", "edges")
    with opening.open_bytes(name) as file:
        format = request.format or opening.format_by_name(name)
        if is_table and name.lower().endswith(".xlsx"):
            format = "xlsx"
        if format is None or format in ("matrix", "edges", *graph_text.READERS):
            text = opening.decode(file, encoding)
        else:
            from . import owned_formats

            content = opening.decode(file, encoding) if format == "dot" else file
            found = owned_formats.read(content, format, request)
            if not isinstance(found, str):
                return found
            text, separator = found, "\t"
    if format is None:
        format = graph_text.detect(text[:4096])
    if format in graph_text.READERS:
        return graph_text.READERS[format](text, request)
    if request.format is None or request.columns:
        opening.check_opening(text)
    return tables.read(text, request, header, separator)


def read_graph(
    path: Path,
    nodes: NodeList = None,
    *,
    format: Format | None = None,
    columns: Columns | None = None,
    coding: Coding | None = None,
    direction: Direction | None = None,
    threshold: float | None = None,
    mutual: Mutual | None = None,
    header: bool | None = None,
    separator: Separator | None = None,
    encoding: str = "utf-8-sig",
) -> Graph:
    """Reads a graph. `coding` to `mutual`, and `nodes`, are as in `Graph.from_adjacency`.

    format: by default the suffix or the contents tell. Delimited text is "matrix" or "edges".
    columns: of a table of edges: from, to and optionally the weight, by name or position.
    header, separator: of delimited text, where its contents do not tell.
    """
    with _naming(path):
        purpose = "edges" if threshold is None and coding in (None, "weights") else "cut"
        found = _load(
            path, checked(purpose, format, FORMATS, columns, direction), header, separator, encoding
        )
        argument = "matrix" if isinstance(found, Square) else "the file"
        return graph_from(found, argument, nodes, coding, direction, threshold, mutual)


def read_matrix(
    path: Path,
    nodes: NodeList = None,
    *,
    format: Format | None = None,
    columns: Columns | None = None,
    direction: Direction | None = None,
    header: bool | None = None,
    separator: Separator | None = None,
    encoding: str = "utf-8-sig",
) -> Matrix:
    """Reads numbers and their labels, for `compare_precision` and `compare_ranking`.

    A list of weighted edges gives a sparse matrix. The options are those of `read_graph`.
    """
    with _naming(path):
        found = _load(
            path,
            checked("scores", format, FORMATS, columns, direction),
            header,
            separator,
            encoding,
        )
        return Matrix(to_matrix(found, "the file", nodes), direction=direction)


def read_lagged(
    path: Path,
    nodes: NodeList = None,
    *,
    columns: Columns | None = None,
    axes: Sequence[Axis] | None = None,
    first_lag: int = 0,
    threshold: float | None = None,
    header: bool | None = None,
    separator: Separator | None = None,
    encoding: str = "utf-8-sig",
) -> LaggedGraph:
    """Reads the graph of a time series: a table of links, or an array in a .npy file.

    columns: of a table: the cause, the effect, the lag and optionally the weight.
    axes, first_lag: of an array of numbers, as in `LaggedGraph.from_adjacency`.
    """
    with _naming(path):
        format = opening.format_by_name(os.fspath(path))
        if format == "npy":
            from .owned_formats import read_array, reading

            with opening.open_bytes(os.fspath(path)) as file, reading(format):
                array = read_array(file)
            if axes is None and array.dtype.kind not in "biuf":
                check_no_threshold(threshold, "the file")
                if first_lag:
                    raise ValueError("an array of marks starts at lag 0, so it takes no first_lag")
            found: Any = (
                sources.content(array, "the file")
                if axes is None
                else sources.of_array(array, axes, first_lag, "the file")
            )
        elif format not in (None, "xlsx") or axes is not None or first_lag:
            raise ValueError("it must be a table of links or, with axes, an array in a .npy file")
        else:
            purpose = "edges" if threshold is None else "cut"
            request = checked(purpose, "edges", FORMATS, columns, None, True)
            found = Links(cast(EdgeList, _load(path, request, header, separator, encoding)))
        return LaggedGraph(found.to_series("the file", nodes, threshold))
