"""Formats that are read by the library that owns them. Pickles are never loaded."""

import io
import json
import math
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import numpy as np

from ..._errors import Advice, amended, detail_of, refusal
from .. import attributes, matrices
from ..edge_list import EdgeList, numbering
from ..labels import distinct_labels
from ..matrices import Square, check_size
from ..nodes import Nodes
from ..request import Request
from . import dot
from .opening import check_archive


def _npy(file: BinaryIO, request: Request, length: int | None = None) -> Square:
    return matrices.read(read_array(file, length), "the matrix")


def read_array(file: BinaryIO, length: int | None = None) -> Any:
    start = file.tell()
    length = file.seek(0, io.SEEK_END) if length is None else length
    file.seek(start)
    is_first = np.lib.format.read_magic(file) == (1, 0)
    shape, _, dtype = (
        np.lib.format.read_array_header_1_0 if is_first else np.lib.format.read_array_header_2_0
    )(file)
    if math.prod(shape) * dtype.itemsize > length:
        raise ValueError(f"it declares the shape {shape}, more than it has room for")
    file.seek(start)
    return np.lib.format.read_array(file, allow_pickle=False)


def _npz(file: BinaryIO, request: Request) -> Square:
    with check_archive(file) as archive:
        members = archive.infolist()
        names = [member.filename.removesuffix(".npy") for member in members]
        if len(members) == 1:
            with archive.open(members[0]) as inner:
                return _npy(inner, request, members[0].file_size)  # type: ignore[arg-type]
    if not {"format", "shape", "data"} <= set(names):
        raise ValueError(
            f"it holds the arrays {', '.join(names[:10])}; pass one, as in np.load(path)[name]"
        )
    import scipy.sparse

    file.seek(0)
    return matrices.read(scipy.sparse.load_npz(file), "the matrix")


def _matrix_market(file: BinaryIO, request: Request) -> Square:
    import scipy.io

    # SciPy's parser crashes on a NUL, on a last line with no end, and on an array with no cells.
    content = file.read() + b"\n"
    if b"\0" in content:
        raise ValueError("it holds NUL characters")
    rows, columns, entries, layout, _, symmetry = scipy.io.mminfo(io.BytesIO(content))
    check_size(max(rows, columns), "the matrix", dense=layout == "array")
    if rows != columns:
        raise ValueError(f"the matrix has shape {(rows, columns)}; it must be square")
    if entries > 2 * len(content):
        raise ValueError(f"it declares {entries} entries, more than it has room for")
    if rows <= (symmetry == "skew-symmetric"):
        return matrices.read(np.zeros((rows, rows)), "the matrix")
    return matrices.read(scipy.io.mmread(io.BytesIO(content)), "the matrix")


def _gml(file: BinaryIO, request: Request) -> EdgeList:
    import networkx

    graph = networkx.read_gml(file, label=None)
    return _edges_of(graph, request)


def _graphml(file: BinaryIO, request: Request) -> EdgeList:
    import networkx

    return _edges_of(networkx.read_graphml(file), request)


def _json(file: BinaryIO, request: Request) -> EdgeList:
    import networkx

    data = json.load(file)
    keys = [
        key for key in ("edges", "links", "adjacency") if isinstance(data, dict) and key in data
    ]
    if len(keys) != 1 or "nodes" not in data:
        raise ValueError(
            "it is not networkx's node-link or adjacency JSON, with 'nodes' and 'edges' or 'links'"
        )
    if "directed" not in data and request.direction is None:
        raise refusal(
            'it does not say whether it is directed; add "directed": false if it is not',
            Advice("direction", "row_to_column", "if its links are arcs from source to target"),
        )
    data = {"directed": True, "multigraph": False, **data, "graph": dict(data.get("graph", {}))}
    if keys == ["adjacency"]:
        graph = networkx.adjacency_graph(data)
    else:
        # The key's name has changed between releases of networkx. As a multigraph, a pair that is
        # listed twice keeps both of its weights.
        links = [
            {name: value for name, value in link.items() if name != "key"} for link in data[keys[0]]
        ]
        with_both = data | {"edges": links, "links": links, "multigraph": True}
        graph = networkx.node_link_graph(with_both)
    if len(graph) != len(data["nodes"]):
        raise ValueError("its links and its list of nodes do not have the same nodes")
    return _edges_of(graph, request)


def _edges_of(graph: Any, request: Request) -> EdgeList:
    nodes, edges = list(graph), list(graph.edges(data=True))
    names = attributes.node_names(
        nodes, [graph.graph.get("node_default", {}) | own for own in graph.nodes.values()]
    )
    _, ends = numbering([node for edge in edges for node in edge[:2]], nodes)
    data = [graph.graph.get("edge_default", {}) | own for *_, own in edges]
    marks = attributes.library_marks(data, graph.is_directed(), "the graph")
    weights = attributes.stored_weights(data, request.purpose != "edges")
    return EdgeList(
        Nodes(distinct_labels(names, "the graph"), textual=True),
        ends[::2],
        ends[1::2],
        marks,
        weights,
    )


def _xlsx(file: BinaryIO, request: Request) -> str:
    """The sheet as tab-separated text, so that it is read by the same rules."""
    import pandas

    check_archive(file)
    book = pandas.read_excel(
        file, None, header=None, dtype=object, keep_default_na=False, engine="openpyxl"
    )
    sheets = {name: sheet for name, sheet in book.items() if sheet.size}
    if len(sheets) > 1:
        raise ValueError(
            f"it has the sheets {', '.join(map(repr, sheets))}; "
            "save one alone, or pass it as a DataFrame"
        )
    return "".join(
        sheet.to_csv(sep="\t", header=False, index=False, lineterminator="\n")
        for sheet in sheets.values()
    )


READERS: dict[str, Callable[[Any, Request], Square | EdgeList | str]] = {
    "npy": _npy,
    "npz": _npz,
    "mtx": _matrix_market,
    "gml": _gml,
    "graphml": _graphml,
    "json": _json,
    "xlsx": _xlsx,
    "dot": dot.read,
}
_PACKAGES = {"xlsx": "pandas and openpyxl"}


def read(content: BinaryIO | str, format: str, request: Request) -> Square | EdgeList | str:
    with reading(format):
        return READERS[format](content, request)


@contextmanager
def reading(format: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    except ImportError as error:
        raise ImportError(
            f"reading {format} files needs {_PACKAGES.get(format, error.name)}"
        ) from None
    except MemoryError:
        raise
    except Exception as error:  # Each library has its own kinds of error for a broken file.
        detail = detail_of(error)
        raise amended(
            ValueError(),
            problem=f"cannot be read as {format}: {detail.problem}",
            advice=detail.advice,
        ) from None
