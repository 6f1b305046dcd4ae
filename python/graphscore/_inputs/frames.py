"""Tables in memory: pandas, Polars and pyarrow, and arrays with labelled axes."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import ambiguity, edge_table, words
from .axes import along_axes, labelled
from .edge_list import EdgeList, numbering
from .edge_table import Body, Words
from .labels import Labels, distinct_labels, is_missing, spelled
from .matrices import EXACT_INTEGERS, Square, check_numeric, unlabelled
from .nodes import Nodes
from .request import Request

SAMPLE_ROWS = 24


class Columns:
    """Arrays of one length, as a source for `edge_table`."""

    textual = False

    def __init__(
        self, titles: Sequence[Hashable] | None, arrays: list[NDArray[Any]], argument: str
    ) -> None:
        self.titles, self._arrays, self._argument = titles, arrays, argument
        self.sample = [[*map(str, array[:SAMPLE_ROWS].tolist())] for array in arrays]

    def place(self, row: int) -> str:
        return f"{self._argument}[{row}]"

    def fetch(
        self, ends: tuple[int, int], numbers: list[int], words: list[int], has_gaps: bool
    ) -> Body:
        labels, indices = number_ends(self._arrays[ends[0]], self._arrays[ends[1]], self._argument)
        texts = {at: numbering([*map(str, self._arrays[at].tolist())]) for at in words}
        return Body(
            labels,
            indices[::2],
            indices[1::2],
            {at: self.numbers(self._arrays[at], has_gaps) for at in numbers},
            {at: Words([*map(str, distinct)], codes) for at, (distinct, codes) in texts.items()},
        )

    def numbers(self, array: NDArray[Any], has_gaps: bool = False) -> NDArray[Any]:
        def number(value: Any) -> float:
            try:
                return float(value)
            except (TypeError, ValueError):
                return np.nan

        if array.dtype.kind in "biuf":
            values = array if array.dtype.kind == "f" else array.astype(np.float64)
        else:
            values = np.array([*map(number, array.tolist())], np.float64)
        for row in np.flatnonzero(np.isinf(values) if has_gaps else ~np.isfinite(values))[:1]:
            [value] = array[row : row + 1].tolist()
            raise ValueError(f"{self.place(row)} has {value!r}; it must be a finite number")
        if values is not array and values.size and abs(values).max() >= EXACT_INTEGERS:
            # They may still be told apart, or refused, where they are scores.
            whole = np.array(array.tolist()) if array.dtype.kind == "O" else array
            return whole if whole.dtype.kind in "iu" else values
        return values


def number_ends(
    first: NDArray[Any], second: NDArray[Any], argument: str
) -> tuple[Labels, NDArray[Any]]:
    """The distinct nodes, and their indices for the two ends of each edge in turn."""
    kinds = {first.dtype.kind, second.dtype.kind}
    are_integers = kinds <= set("iuf") and all(
        ends.dtype.kind != "f" or ((abs(ends) < EXACT_INTEGERS) & (ends == ends.round())).all()
        for ends in (first, second)
    )
    values = np.empty(
        2 * len(first), (np.uint64 if kinds == {"u"} else np.int64) if are_integers else object
    )
    values[::2], values[1::2] = first, second
    if not are_integers:
        return number_names(values.tolist(), argument)
    if len(values) and values.min() >= 0 and values.max() < 4 * len(values):
        present = np.zeros(int(values.max()) + 1, bool)
        present[values] = True
        return tuple(np.flatnonzero(present).tolist()), (present.cumsum(dtype=np.int32) - 1)[values]
    distinct, indices = np.unique(values, return_inverse=True)
    return tuple(distinct.tolist()), indices


def number_names(names: list[Any], argument: str) -> tuple[Labels, NDArray[Any]]:
    try:
        labels, indices = numbering(names)
    except TypeError as error:
        raise TypeError(
            f"{argument} has an end of an edge that cannot be a node ({error})"
        ) from None
    if not {*map(type, labels)} <= {str, int}:
        for at in (at for at, label in enumerate(labels) if is_missing(label)):
            row = int((indices == at).argmax()) // 2
            raise ValueError(
                f"{argument}[{row}] has {labels[at]!r} at one end; an edge needs two nodes"
            )
    return labels, indices


def is_frame(source: Any) -> bool:
    kind = type(source)
    if hasattr(kind, "coords") and hasattr(kind, "dims"):
        return hasattr(kind, "to_numpy")
    return hasattr(kind, "columns") and hasattr(kind, "__array__")


def read(frame: Any, argument: str, request: Request) -> Square | EdgeList:
    if hasattr(type(frame), "coords"):
        return _from_xarray(frame, argument, request)
    if isinstance(frame, np.ndarray):
        return _from_castle(frame, argument, request)
    titles = frame.column_names if hasattr(type(frame), "column_names") else frame.columns
    titles = titles.tolist() if hasattr(titles, "tolist") else list(titles)
    if not titles and request.format != "matrix":
        # What an empty list of records makes.
        if len(frame):
            raise ValueError(f"{argument} has rows but no columns")
        none = np.zeros(0, np.uint32)
        return EdgeList(
            Nodes((), partial=True), none, none, lags=none if request.has_lags else None
        )
    index = frame.index if hasattr(type(frame), "index") else None
    rows = None if index is None or len(index) > 2 * len(titles) else index.tolist()
    is_framed = (
        rows is not None
        and set(rows) == set(titles)
        and not isinstance(rows[0] if rows else 0, int)
    )
    format = request.format or ("edges" if request.columns else "matrix" if is_framed else None)
    if index is not None and (format == "matrix" or not (format or _may_be_edges(frame, titles))):
        return _from_pandas(frame, titles, rows, argument, request)
    arrays = [np.asarray(column) for column in _columns(frame, titles)]
    is_text = [array.dtype.kind not in "biuf" for array in arrays]
    # The rows' names may be in any column: pyarrow puts pandas's index last.
    at = is_text.index(True) if sum(is_text) == 1 else None
    if at is not None and format != "edges" and _names_the_others(arrays[at], titles, at):
        format = "matrix"
        arrays.insert(0, arrays.pop(at))
        titles.insert(0, titles.pop(at))
        is_text.sort(reverse=True)
    has_names = is_text[:1] == [True] and not any(is_text[1:])
    if format == "edges" or (format is None and _are_edges(arrays, titles, is_text)):
        is_unnamed = titles == [*range(len(titles))]
        return edge_table.read(Columns(None if is_unnamed else titles, arrays, argument), request)
    if index is not None and not (has_names and format):
        return _from_pandas(frame, titles, rows, argument, request)
    names = distinct_labels(arrays.pop(0), argument) if has_names else None
    values = np.column_stack(arrays) if arrays else np.zeros((0, 0))
    return _matrix(values, names, distinct_labels(titles[has_names:], argument), argument, request)


def _names_the_others(column: NDArray[Any], titles: list[Any], at: int) -> bool:
    others = titles[:at] + titles[at + 1 :]
    return len(column) == len(others) and {*map(spelled, column)} == {*map(spelled, others)}


def _may_be_edges(frame: Any, titles: list[Any]) -> bool:
    """Saves taking a wide matrix apart."""
    return len(titles) < SAMPLE_ROWS or len(frame) != len(titles)


def _columns(frame: Any, titles: list[Any]) -> list[Any]:
    if hasattr(type(frame), "column_names"):
        return [column.to_numpy(zero_copy_only=False) for column in frame.columns]
    if hasattr(type(frame), "get_columns"):
        return list(frame.get_columns())
    return [column for _, column in frame.items()]


def _are_edges(arrays: list[NDArray[Any]], titles: list[Any], is_text: list[bool]) -> bool:
    # pandas numbers the columns of any frame, so 0 and 1 say nothing.
    is_named = any(
        isinstance(titles[ends.first], str) and not titles[ends.first].isdecimal()
        for ends in words.find_ends(titles)
    )
    is_tiny = titles == [*range(len(arrays[0]))] and len(titles) in (2, 3) and not any(is_text)
    if is_tiny and ambiguity.is_doubtful_square(np.column_stack(arrays).astype(np.float64)):
        raise ambiguity.which_is_it()
    if any(is_text) or not is_named:
        return is_named or sum(is_text) > 1
    cells = np.column_stack([array[:SAMPLE_ROWS] for array in arrays]).astype(np.float64)
    return ambiguity.are_edges(cells, titles, len(arrays[0]) == len(arrays))


def _from_pandas(
    frame: Any, titles: list[Any], listed: list[Any] | None, argument: str, request: Request
) -> Square | EdgeList:
    """`listed` is the index, if it has been listed already."""
    values, index = frame.to_numpy(), frame.index
    if values.dtype.kind == "O":
        for column, dtype in zip(titles, frame.dtypes, strict=True):
            if getattr(dtype, "kind", "O") not in "biuf":
                raise TypeError(
                    f"column {column!r} of {argument} has dtype {dtype}; it must be numeric "
                    "(if it holds the row names, make it the index)"
                )
        values = frame.to_numpy(np.float64, na_value=np.nan)
    is_default = type(index).__name__ == "RangeIndex" and index.name is None and index.start == 0
    is_numbered = is_default and len(index) != len(titles)
    rows = None if is_numbered else distinct_labels(listed or index, argument)
    # crosstab and pivot name both axes.
    may_count = index.name is None or frame.columns.name is None
    found = _matrix(values, rows, distinct_labels(titles, argument), argument, request, may_count)
    return along_axes(found, (index.name, frame.columns.name), request)


def _from_xarray(array: Any, argument: str, request: Request) -> Square | EdgeList:
    axes = [
        distinct_labels(array[name].values, argument) if name in array.coords else None
        for name in array.dims
    ]
    if len(axes) != 2 or axes == [None, None]:
        return unlabelled(array.to_numpy(), argument)
    rows, columns = axes if axes[1] is not None else axes[::-1]
    assert columns is not None
    square = _matrix(array.to_numpy(), rows, columns, argument, request, False)
    return along_axes(square, array.dims, request)


def _from_castle(tensor: Any, argument: str, request: Request) -> Square | EdgeList:
    """A gCastle Tensor loses its labels when it is pickled or sliced."""
    values, axes = (
        np.asarray(tensor),
        [getattr(tensor, name, ()) for name in ("index", "columns")],
    )
    if tuple(0 if axis is None else len(axis) for axis in axes) != values.shape:
        return unlabelled(values, argument)
    rows, columns = (distinct_labels(axis, argument) for axis in axes)
    return _matrix(values, rows, columns, argument, request)


def _matrix(
    values: NDArray[Any],
    rows: Labels | None,
    columns: Labels,
    argument: str,
    request: Request,
    may_count: bool = True,
) -> Square | EdgeList:
    if rows is None or len(rows) == len(columns):
        unlabelled(values, argument)
    check_numeric(values.dtype, argument)
    return labelled(values, rows, columns, argument, request, may_count)
