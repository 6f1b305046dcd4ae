"""Whatever holds a square matrix, as cells that the core can read and labels for their nodes."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._typing import Coding
from . import tensors
from .labels import Labels, Places, distinct_labels
from .matching import rename
from .nodes import Nodes

Cells: TypeAlias = NDArray[Any] | _core.Sparse

_FLOAT = np.dtype(np.float64)
EXACT_INTEGERS = 2**53
LAGGED = "use LaggedGraph and compare_lagged"


class Square(NamedTuple):
    cells: Cells
    nodes: Nodes
    # What the user's values were: sparse ones are held as float64.
    dtype: np.dtype[Any] = _FLOAT
    # Set where its source leaves no doubt: it is then row to column, and no option overrides that.
    coding: Coding | None = None
    prepared: _core.Prepared | None = None
    # Whether its ones only stand for the edges of a graph that had no weights.
    is_pattern: bool = False

    def __graphscore__(self) -> "Square":
        return self

    @property
    def size(self) -> int:
        return len(self.nodes.labels)

    def dense(self) -> NDArray[Any]:
        if isinstance(self.cells, np.ndarray):
            return self.cells
        check_size(self.size, "the matrix", dense=True)
        entries, dense = self.cells.entries(), np.zeros((self.size, self.size), self.dtype)
        dense[entries["rows"], entries["columns"]] = entries["values"]
        return dense

    def transposed(self) -> "Square":
        if isinstance(self.cells, np.ndarray):
            return Square(self.cells.T, self.nodes, self.dtype)
        nodes = self.nodes._replace(declared=self.nodes.declared.transposed())
        return self._with(_entries(self.cells, "columns", "rows"), nodes)

    def _with(self, entries: tuple[Any, Any, Any], nodes: Nodes) -> "Square":
        return from_entries(*entries, nodes, "the matrix", self.dtype, "coo", self.is_pattern)

    def moved(self, places: Places, labels: Labels) -> "Square":
        """The matrix among the nodes `labels`, with node k at `places[k]`."""
        if places is None:
            return self
        if not isinstance(self.cells, np.ndarray):
            rows, columns, values = _entries(self.cells)
        elif len(places) < len(labels):
            rows, columns = np.nonzero(self.cells)
            values = self.cells[rows, columns]
        else:
            order = np.argsort(places)
            return Square(self.cells[np.ix_(order, order)], Nodes(labels), self.dtype)
        return self._with((places[rows], places[columns], values), Nodes(labels))

    def renamed(self, wanted: Iterable[Hashable], argument: str) -> "Square":
        nodes, places = rename(self.nodes, wanted, argument)
        return self.moved(places, nodes.labels)._replace(nodes=nodes)

    def snapshot(self) -> "Square":
        """A matrix that later writes to the user's array cannot change."""
        if not isinstance(self.cells, np.ndarray):
            return self
        cells = self.cells.copy(order="K")
        cells.flags.writeable = False
        return Square(cells, self.nodes, self.dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        if isinstance(self.cells, np.ndarray):
            return Square, (self.cells, self.nodes, self.dtype)
        rest = self.nodes, "matrix", self.dtype, "coo", self.is_pattern
        return from_entries, (*_entries(self.cells), *rest)


def _entries(
    cells: _core.Sparse, first: Any = "rows", second: Any = "columns"
) -> tuple[Any, Any, Any]:
    entries = cells.entries()
    return entries[first], entries[second], entries["values"]


def check_size(size: int, argument: str, *, dense: bool = False) -> None:
    limit = _core.MAX_DENSE_NODES if dense else _core.MAX_NODES
    if size > limit:
        form = " for a dense matrix" if dense else ""
        raise MemoryError(f"{argument} has {size} nodes, past the limit of {limit}{form}")


def magnitudes(values: NDArray[Any]) -> NDArray[Any]:
    """The least signed integer has no opposite in its own type."""
    sizes: NDArray[Any] = abs(values)
    return sizes.astype(f"u{sizes.itemsize}") if values.dtype.kind == "i" else sizes


def are_wide(values: NDArray[Any]) -> bool:
    """Whether some may have digits that the core's floats lack."""
    is_whole = values.dtype.kind in "iu" and values.itemsize == 8 and values.size > 0
    is_wide = is_whole and (values.max() > EXACT_INTEGERS or int(values.min()) < -EXACT_INTEGERS)
    return bool(is_wide or (values.dtype.kind == "f" and values.itemsize > 8))


def floats_would_merge(values: NDArray[Any]) -> bool:
    """Whether some magnitudes differ only in such digits."""
    if not are_wide(values):
        return False
    distinct = np.unique(magnitudes(values))
    with np.errstate(all="ignore"):
        return len(np.unique(distinct.astype(np.float64))) < len(distinct)


def from_entries(
    rows: Any,
    columns: Any,
    values: Any,
    nodes: Nodes,
    argument: str,
    dtype: np.dtype[Any] = _FLOAT,
    layout: Any = "coo",
    is_pattern: bool = False,
) -> Square:
    cells = _core.Sparse(
        size=len(nodes.labels),
        layout=layout,
        major=np.require(rows, np.int64, ["C", "A"]),
        minor=np.require(columns, np.int64, ["C", "A"]),
        values=np.require(values, np.float64, ["C", "A"]),
        is_single=dtype.kind == "f" and dtype.itemsize < 8,
        is_exact=dtype.kind != "f",
        argument=argument,
        labels=nodes.labels,
    )
    return Square(cells, nodes, dtype, is_pattern=is_pattern)


def read(source: Any, argument: str) -> Square:
    """An array of any library, a sparse matrix or a covariance estimator."""
    if hasattr(source, "get_precision"):
        return _from_estimator(source, argument)
    if isinstance(source, np.ndarray) and hasattr(source, "filled"):
        check_size(max(source.shape, default=0), argument, dense=True)
        if np.ma.is_masked(source):
            place = np.argwhere(np.ma.getmaskarray(source))[0].tolist()
            raise ValueError(f"{argument}{place} is masked; fill it first, as in .filled(0)")
    if hasattr(source, "tocoo"):
        return _from_sparse(source, argument)
    if coordinates := tensors.as_coordinates(source):
        return _from_sparse(coordinates, argument)
    if not hasattr(source, "__array__"):
        hint = f" (for tigramite's links, {LAGGED})" * isinstance(source, dict)
        raise TypeError(f"{argument} cannot be a {type(source).__name__}{hint}")
    return unlabelled(tensors.as_numpy(source), argument)


def _square_size(shape: tuple[int, ...], argument: str, dimensions: int = 2) -> int:
    if len(shape) != dimensions or shape[-2] != shape[-1]:
        hint = " (for a list of edges, use Graph.from_edges)" if shape[1:] in ((2,), (3,)) else ""
        hint = f" (for an axis of lags, {LAGGED})" if len(shape) == 3 else hint
        raise ValueError(f"{argument} has shape {shape}; it must be a square matrix{hint}")
    return shape[-1]


def check_numeric(dtype: np.dtype[Any], argument: str) -> None:
    if dtype.kind not in "biuf":
        hint = f" (for tigramite's marks, {LAGGED})" * (dtype.kind in "USO")
        raise TypeError(
            f"{argument} has dtype {dtype}; it must be numeric: bool, integer or real{hint}"
        )


def check_array(array: NDArray[Any], argument: str, dimensions: int = 2) -> None:
    """The core calls this too, for an array that it cannot read."""
    check_numeric(array.dtype, argument)
    check_size(_square_size(array.shape, argument, dimensions), argument, dense=True)


def unlabelled(array: NDArray[Any], argument: str) -> Square:
    check_array(array, argument)
    return Square(array, Nodes(range(len(array))), array.dtype)


def _from_sparse(source: Any, argument: str) -> Square:
    check_numeric(source.dtype, argument)
    size = _square_size(tuple(map(int, source.shape)), argument)
    check_size(size, argument)
    nodes = Nodes(range(size))
    if source.format in ("csr", "csc"):
        parts, layout = (source.indptr, source.indices, source.data), source.format
    else:
        source = source.tocoo()
        parts, layout = (source.row, source.col, source.data), "coo"
    matrix = from_entries(*parts, nodes, argument, source.dtype, layout)
    if source.dtype.kind == "b" and isinstance(matrix.cells, _core.Sparse):
        # True stored twice is still True.
        rows, columns, sums = _entries(matrix.cells)
        if (sums > 1).any():
            return from_entries(rows, columns, sums > 0, nodes, argument, source.dtype)
    return matrix


def _from_estimator(estimator: Any, argument: str) -> Square:
    """A scikit-learn covariance estimator."""
    precision = getattr(estimator, "precision_", None)
    if precision is None:
        if not hasattr(estimator, "n_features_in_"):
            raise ValueError(f"{argument} is a {type(estimator).__name__} that has not been fitted")
        precision = estimator.get_precision()
    matrix = read(precision, argument)
    names = getattr(estimator, "feature_names_in_", None)
    if names is None:
        return matrix
    return matrix._replace(nodes=Nodes(distinct_labels(names, argument), positional=True))
