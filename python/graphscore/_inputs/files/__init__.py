"""Reading graphs and matrices from the files that the field uses."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeAlias, get_args

from ..._errors import Advice, amended, detail_of, refusal
from ..._typing import Coding, Direction, Format, Mutual, NodeList
from ..graph import Graph
from ..holders import Matrix
from ..matrices import Square
from ..options import choose, flag
from . import graph_text, owned_formats, tables
from .edge_list import EdgeList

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


def _load(path: Path, format: str | None, header: bool | None, encoding: str) -> Square | EdgeList:
    suffix = os.path.splitext(path)[1].lower().removeprefix(".")
    if format is None and suffix in owned_formats.READERS:
        format = suffix
    if format is not None and choose("format", format, FORMATS) in owned_formats.READERS:
        return owned_formats.read(os.fspath(path), format)
    try:
        with open(path, encoding=encoding) as file:
            text = file.read()
    except UnicodeError:
        others = (Advice("encoding", name) for name in ("cp1252", "utf-16"))
        raise refusal(f"it is not {encoding.removesuffix('-sig')} text", *others) from None
    except LookupError as error:
        raise ValueError(error) from None
    if "\0" in text:
        raise ValueError("it holds NUL characters, so it is not text in this encoding")
    if format is None and re.match(
        r"\s*(\{|\[\s*[\[{]|<[?!a-zA-Z]|(strict )?(di)?graph\b.*[{[]\s)", text[:200]
    ):
        raise ValueError(
            "it looks like JSON, XML, DOT or GML; the formats that can be read, by suffix or with "
            f"format=, are {', '.join(FORMATS)}"
        )
    format = format or graph_text.detect(text)
    if format in graph_text.READERS:
        return graph_text.READERS[format](text)
    return tables.read(text, format, None if header is None else flag("header", header))


def read_graph(
    path: Path,
    nodes: NodeList = None,
    *,
    format: Format | None = None,
    coding: Coding | None = None,
    direction: Direction = "row_to_column",
    threshold: float = 0.0,
    mutual: Mutual = "undirected",
    header: bool | None = None,
    encoding: str = "utf-8-sig",
) -> Graph:
    """Reads a graph. `nodes` to `mutual` are as in `Graph.from_adjacency`.

    format: "matrix" or "edges" (delimited text), "tetrad", "bnlearn", "npy", "npz", "mtx", "gml"
        or "graphml". By default the suffix or the contents tell.
    header: whether delimited text has one, where its contents do not tell.
    """
    with _naming(path):
        found = _load(path, format, header, encoding)
        if isinstance(found, EdgeList) and coding in (None, "weights"):
            return Graph(found.to_graph(threshold, direction, mutual).renamed(nodes, "the file"))
        matrix = found.to_matrix() if isinstance(found, EdgeList) else found
        return Graph.from_adjacency(
            matrix, nodes, coding=coding, direction=direction, threshold=threshold, mutual=mutual
        )


def read_matrix(
    path: Path,
    *,
    format: Format | None = None,
    header: bool | None = None,
    encoding: str = "utf-8-sig",
) -> Matrix:
    """Reads numbers and their labels, for `compare_precision` and `compare_ranking`.

    A list of weighted edges gives a sparse matrix. The options are those of `read_graph`.
    """
    with _naming(path):
        found = _load(path, format, header, encoding)
        return Matrix(found.to_matrix() if isinstance(found, EdgeList) else found)
