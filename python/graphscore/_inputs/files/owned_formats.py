"""Formats that are read by the library that owns them. Pickles are never loaded."""

import io
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from ..edges import MARKS
from ..libraries import MARKED
from ..matrices import Square, as_matrix, check_size
from ..nodes import Nodes, distinct_labels
from .edge_list import EdgeList


def _npy(path: str) -> Square:
    # Mapping it checks the declared shape against the file before anything is allocated.
    mapped = as_matrix(np.lib.format.open_memmap(path, "r"), "the matrix")
    return as_matrix(np.array(mapped.dense()), "the matrix")


def _npz(path: str) -> Square:
    import scipy.sparse

    with open(path, "rb") as file:
        return as_matrix(scipy.sparse.load_npz(file), "the matrix")


def _matrix_market(path: str) -> Square:
    import scipy.io

    # SciPy's parser crashes on a NUL, on a last line with no end, and on an array with no cells.
    with open(path, "rb") as file:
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
        return as_matrix(np.zeros((rows, rows)), "the matrix")
    return as_matrix(scipy.io.mmread(io.BytesIO(content)), "the matrix")


def _gml(path: str) -> EdgeList:
    import networkx

    return _edges_of(networkx.read_gml(path, label=None))


def _graphml(path: str) -> EdgeList:
    import networkx

    return _edges_of(networkx.read_graphml(path))


def _edges_of(graph: Any) -> EdgeList:
    """networkx keeps a node's name as its GML "label", and igraph as its "name"."""
    names = ([data.get(key) for data in graph.nodes.values()] for key in ("name", "label"))
    labels = next((found for found in names if None not in found), list(graph))
    index = {node: number for number, node in enumerate(graph)}
    edges = [(index[a], index[b], data) for a, b, data in graph.edges(data=True)]
    marks = None
    if graph.graph.get(MARKED):
        marks = np.array([MARKS[data.get("mark", "-->")] for *_, data in edges])
    elif not graph.is_directed():
        marks = np.full(len(edges), MARKS["---"])
    weights = np.array([float(data.get("weight", 1)) for *_, data in edges], np.float64)
    if not np.isfinite(weights).all():
        raise ValueError("an edge's weight is not finite")
    nodes = Nodes(distinct_labels(map(str, labels), "the graph"), textual=True)
    return EdgeList(
        nodes, np.array([edge[:2] for edge in edges], np.uint32).reshape(-1, 2), weights, marks
    )


READERS: dict[str, Callable[[str], Square | EdgeList]] = {
    "npy": _npy,
    "npz": _npz,
    "mtx": _matrix_market,
    "gml": _gml,
    "graphml": _graphml,
}


def read(path: str, format: str) -> Square | EdgeList:
    # A missing or forbidden file is reported as that, not as a broken one.
    open(path, "rb").close()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return READERS[format](path)
    except ImportError as error:
        raise ImportError(f"reading {format} files needs the package {error.name}") from None
    except MemoryError:
        raise
    except Exception as error:  # Each library has its own kinds of error for a broken file.
        raise ValueError(f"cannot be read as {format}: {error}") from None
