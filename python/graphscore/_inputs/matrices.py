"""Whatever holds a square matrix, as cells that the core can read and labels for their nodes."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .nodes import Labels, Nodes, Places, distinct_labels, folded, locate, some

Cells: TypeAlias = NDArray[Any] | _core.Sparse

_FLOAT = np.dtype(np.float64)


class Square(NamedTuple):
    cells: Cells
    nodes: Nodes
    # What the user's values were: sparse ones are held as float64.
    dtype: np.dtype[Any] = _FLOAT
    prepared: _core.Prepared | None = None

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
        return from_entries(*_entries(self.cells, "columns", "rows"), self.nodes, "", self.dtype)

    def moved(self, places: Places, labels: Labels) -> "Square":
        """The matrix among the nodes `labels`, with node k at `places[k]`."""
        if places is None:
            return self
        if isinstance(self.cells, np.ndarray):
            # Only an edge list is partial, and that is sparse, so this is a permutation.
            order = np.argsort(places)
            return Square(self.cells[np.ix_(order, order)], Nodes(labels), self.dtype)
        rows, columns, values = _entries(self.cells)
        return from_entries(places[rows], places[columns], values, Nodes(labels), "", self.dtype)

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
        return from_entries, (*_entries(self.cells), self.nodes, "matrix", self.dtype)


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


def from_entries(
    rows: Any,
    columns: Any,
    values: Any,
    nodes: Nodes,
    argument: str,
    dtype: np.dtype[Any] = _FLOAT,
    layout: Any = "coo",
) -> Square:
    cells = _core.Sparse(
        size=len(nodes.labels),
        layout=layout,
        major=np.require(rows, np.int64, ["C", "A"]),
        minor=np.require(columns, np.int64, ["C", "A"]),
        values=np.require(values, np.float64, ["C", "A"]),
        argument=argument,
        labels=nodes.labels,
    )
    return Square(cells, nodes, dtype)


def as_matrix(source: Any, argument: str) -> Square:
    """Checks the shape and the type of the cells. The core checks their values."""
    if type(source) is np.ndarray:
        return _unlabelled(source, argument)
    if hasattr(type(source), "__graphscore__") and isinstance(
        own := source.__graphscore__(), Square
    ):
        return own
    if hasattr(type(source), "columns") and hasattr(source, "__array__"):
        return _from_frame(source, argument)
    if hasattr(source, "tocoo"):
        return _from_sparse(source, argument)
    if hasattr(source, "get_precision"):
        return _from_estimator(source, argument)
    return _unlabelled(_as_array(source, argument), argument)


def _square_size(shape: tuple[int, ...], argument: str) -> int:
    if len(shape) != 2 or shape[0] != shape[1]:
        hint = " (for a list of edges, use Graph.from_edges)" if shape[1:] == (2,) else ""
        raise ValueError(f"{argument} has shape {shape}; it must be a square matrix{hint}")
    return shape[0]


def _check_numeric(dtype: np.dtype[Any], argument: str) -> None:
    if dtype.kind not in "biuf":
        raise TypeError(f"{argument} has dtype {dtype}; it must be numeric: bool, integer or real")


def _unlabelled(array: NDArray[Any], argument: str) -> Square:
    _check_numeric(array.dtype, argument)
    size = _square_size(array.shape, argument)
    check_size(size, argument, dense=True)
    return Square(array, Nodes(range(size)), array.dtype)


def _as_array(source: Any, argument: str) -> NDArray[Any]:
    if not (isinstance(source, list | tuple) or hasattr(source, "__array__")):
        hint = "; read_graph and read_matrix read files" if isinstance(source, str) else ""
        raise TypeError(f"{argument} cannot be a {type(source).__name__}{hint}")
    if type(source) is list and (cells := _core.cells_of_lists(source)) is not None:
        return cells.reshape(len(source), -1)
    if isinstance(source, np.ndarray) and hasattr(source, "filled"):
        check_size(max(source.shape, default=0), argument, dense=True)
        if np.ma.is_masked(source):
            place = np.argwhere(np.ma.getmaskarray(source))[0].tolist()
            raise ValueError(f"{argument}{place} is masked; fill it first, as in .filled(0)")
    try:
        return np.asarray(source)
    except ValueError:
        raise ValueError(f"{argument} has rows of different lengths; it must be square") from None


def _from_frame(frame: Any, argument: str) -> Square:
    """A pandas or Polars DataFrame, or a gCastle Tensor."""
    values = frame.to_numpy() if hasattr(frame, "to_numpy") else np.asarray(frame)
    if values.dtype.kind == "O" and hasattr(frame, "dtypes"):
        for column, dtype in zip(frame.columns, frame.dtypes, strict=True):
            if getattr(dtype, "kind", "O") not in "biuf":
                raise TypeError(
                    f"column {column!r} of {argument} has dtype {dtype}; it must be numeric "
                    "(if it holds the row names, make it the index)"
                )
        values = frame.to_numpy(np.float64, na_value=np.nan)
    _unlabelled(values, argument)
    columns = distinct_labels(frame.columns, argument)
    index = getattr(frame, "index", None)
    rows = columns if index is None or index is frame.columns else distinct_labels(index, argument)
    return labelled(values, rows, columns, argument)


def labelled(values: NDArray[Any], rows: Labels, columns: Labels, argument: str) -> Square:
    """Matches the rows to the columns by label. Rows that are merely numbered stay in order."""
    size = len(columns)
    if rows != columns:
        order = locate(columns, rows)
        if (order < 0).any():
            order = locate(tuple(map(str, columns)), tuple(map(str, rows)))
        if (order < 0).any() and set(map(folded, rows)) == set(map(folded, columns)):
            respelt = locate(tuple(map(folded, columns)), tuple(map(folded, rows)))
            if len(set(respelt.tolist())) == size:
                order, columns = respelt, tuple(rows[at] for at in respelt.tolist())
        if (order >= 0).all():
            values = values if (order == np.arange(size)).all() else values[order]
        elif _is_numbering(columns) and not _is_numbering(rows):
            columns = rows
        elif not _is_numbering(rows):
            names = set(columns)
            raise ValueError(
                f"the rows and columns of {argument} have different nodes: only the rows have "
                f"{some([row for row in rows if row not in names])}; only the columns have "
                f"{some([columns[at] for at in np.flatnonzero(order < 0).tolist()])}"
            )
    if _is_numbering(columns, (0,)):
        # "0", "1", ... is what pandas reads back from a frame that had no labels.
        textual = bool(size) and isinstance(columns[0], str)
        return Square(values, Nodes(range(size), textual=textual), values.dtype)
    return Square(values, Nodes(columns), values.dtype)


def _is_numbering(labels: Labels, starts: tuple[int, ...] = (0, 1)) -> bool:
    return any(
        all(str(label) == str(number) for number, label in enumerate(labels, start))
        for start in starts
    )


def _from_sparse(source: Any, argument: str) -> Square:
    _check_numeric(source.dtype, argument)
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
    matrix = as_matrix(precision, argument)
    names = getattr(estimator, "feature_names_in_", None)
    return (
        matrix if names is None else matrix._replace(nodes=Nodes(distinct_labels(names, argument)))
    )
