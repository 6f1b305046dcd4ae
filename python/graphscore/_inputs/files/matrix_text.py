"""A matrix as delimited text, with or without a header and row names."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._errors import Advice, refusal
from ..axes import along_axes, labelled
from ..edge_list import EdgeList
from ..labels import distinct_labels, tidied
from ..matrices import Square, check_size
from ..nodes import Nodes
from ..request import Request
from ..words import HEADS, MISSING, end_word, is_number, kind_of, number
from .sample import Sample, check_commas


class Layout(NamedTuple):
    # The index in the sample of the first row of numbers.
    first: int
    # A field for each column, that of the row names included.
    header: list[str] | None
    has_names: bool


def find_layout(sample: Sample, header: bool | None) -> Layout:
    rows, width, top = sample.rows, sample.width, sample.top
    # R's header has no corner. Blank cells hide the width of the rows below, but not their names.
    for at, row in enumerate(rows[:top] if header is not False and width > 3 else ()):
        names = [own[0] for own in sample.body(at + 1, 1)]
        is_named = len(row.fields) == width - 1 and not (row.is_comment or is_number(names[0]))
        if is_named and names == row.fields[: max(len(names), 2)]:
            return Layout(at + 1, ["", *row.fields], True)
    fields = rows[top].fields
    firsts = [row[0] for row in sample.body(top + 1, 1)]
    numbers = [field for field in fields if is_number(field)]
    # A header has no repeats, so a row with repeated numbers is data even if it is broken.
    is_data = len(set(numbers)) < len(numbers) and 2 * len(numbers) > len(fields)
    is_data |= (
        fields[0] != ""
        and all(is_number(field) and "." in field for field in fields[1:])
        and width > 1
    )
    names = [*firsts, *fields[: is_data or not firsts]]
    are_named = width > 1 and not all(is_number(name) or not name for name in names)
    is_data |= fields[0] != "" and all(map(is_number, fields[are_named:]))
    above, titles = rows[top - 1] if top and is_data and header is not False else None, None
    if above and above.is_comment and are_named and not {fields[0], *firsts} <= {*above.fields}:
        above = None
    # Above the numbers may be a comment, or R's header with no corner.
    if (
        above
        and len(above.fields) == width - (not above.is_comment)
        and (above.is_comment or width > 2)
    ):
        titles = [""] * (width - len(above.fields)) + above.fields
    elif header or not (is_data or header is False):
        titles, top = fields, top + 1
    # Numbered rows show by an empty corner, or by a word there above columns that are numbered too.
    is_framed = len({*firsts}) == len(firsts) != width > 2 and all(map(is_number, fields[1:]))
    has_corner = titles is not None and (
        titles[0] == "" or (is_framed and not is_number(titles[0]))
    )
    return Layout(top, titles, has_corner or are_named)


def read(
    sample: Sample, layout: Layout, request: Request, header: bool | None
) -> Square | EdgeList:
    check_size(sample.width - 1, "the matrix", dense=True)
    if layout.header and _are_titles(next(iter(sample.body(layout.first)), []), layout):
        # What seemed to be the header was a title with as many words.
        top = next(
            at for at, row in enumerate(sample.rows) if at >= layout.first and not row.is_comment
        )
        layout = find_layout(sample._replace(top=top), header)
    below = sample.rows[layout.first :]
    if (
        header is None
        and below
        and layout.header is None
        and _may_be_framed(sample.body(layout.first))
    ):
        raise refusal(
            f"line {below[0].line} and the first column count up alike, so they may be labels",
            Advice("header", True, "if they are"),
            Advice("header", False, "if they are cells"),
        )
    if header and layout.header and _may_be_framed([layout.header, *sample.body(layout.first)]):
        layout = layout._replace(has_names=True)
    found = _read(sample, layout, request)
    axes = (
        layout.header[0].replace("/", "\\").split("\\")
        if layout.header and layout.has_names
        else []
    )
    is_open = len(axes) == 1 and end_word(axes[0]) in HEADS and request.direction is None
    if is_open and isinstance(found, Square) and (found.dense() != found.dense().T).any():
        raise refusal(
            f"the corner {axes[0]!r} may be the title of the rows or of the columns",
            Advice("direction", "column_to_row", "if it is the rows'"),
            Advice("direction", "row_to_column", "if it is the columns'"),
        )
    return along_axes(found, axes, request) if len(axes) == 2 else found


def _are_titles(fields: list[str], layout: Layout) -> bool:
    own = {field.lower() for field in fields[layout.has_names :]}
    are_distinct = len(own) == len(fields) - layout.has_names > 1
    return are_distinct and all(map(_is_word, own))


def _is_word(field: str) -> bool:
    return field[:1].isalpha() and field not in MISSING and _core.parse_number(field) is None


def _may_be_framed(rows: list[list[str]]) -> bool:
    """Whether the first row and column are both 0, 1, ... or 1, 2, ..., after a corner of 0."""
    sides = [[*map(number, side)] for side in (rows[0][1:], [row[0] for row in rows[1:]])]
    return any(
        all(len(side) > 2 and side == [*range(start, start + len(side))] for side in sides)
        for start in (0, 1)
    )


def _read(sample: Sample, layout: Layout, request: Request) -> Square | EdgeList:
    width = sample.width - layout.has_names
    body = sample.read(layout.first, ["name"] * layout.has_names + ["cell"] * width)
    numbers, lines = body["numbers"], body["lines"]
    height = len(lines)
    # Labels that are numbers show only by the shape.
    if height == width + 1 and layout.header is None:
        top = (sample.body(layout.first) or [[]])[0]
        if len(set(top)) == len(top) and kind_of(top[layout.has_names :]) == "integers":
            return _read(sample, layout._replace(first=layout.first + 1, header=top), request)
    if (not layout.header) < height == width - 1 and not layout.has_names:
        column = numbers[::width]
        if len(np.unique(column)) == height and (column == column.round()).all():
            return _read(sample, layout._replace(has_names=True), request)
    if height != width and not (height and layout.header and layout.has_names):
        where = f"lines {lines[0]} to {lines[-1]} have" if height else "it has"
        raise ValueError(f"{where} {height} rows of {width} numbers; a matrix must be square")

    values = numbers.reshape(height, width)
    rows = _labels([body["names"][at] for at in body["indices"].tolist()], "the first column")
    titles = layout.header[layout.has_names :] if layout.header else []
    if body["has_gaps"]:
        is_oblong = len(titles) == width != height and request.purpose == "scores"
        gaps = np.argwhere(np.isnan(values))[: height + 1] if is_oblong else ()
        if not (is_oblong and all(rows[down] == titles[across] for down, across in gaps)):
            _fill_gaps(values, sample, layout, request)
    check_commas(body, request)
    # np.savetxt's header, with comments="#".
    if titles and [title for title in titles if title[:1] == "#"] == titles[:1] and not rows:
        titles[0] = titles[0][1:]
    columns = _labels(titles, "the header") if layout.header else rows
    if not columns:
        return Square(values, Nodes(range(width)))
    if "" in columns or len(columns) != width:
        line = sample.rows[layout.first - 1].line
        raise ValueError(f"line {line}: the header must have a name for each of {width} columns")
    # pandas leaves the corner empty above rows that it merely numbers.
    may_count = sample.rows[layout.first - 1].fields[:1] == [""] or kind_of(columns) != "integers"
    matrix = labelled(values, rows or None, columns, "the matrix", request, may_count)
    return matrix._replace(nodes=matrix.nodes._replace(textual=True))


def _fill_gaps(values: NDArray[Any], sample: Sample, layout: Layout, request: Request) -> None:
    """A blank is 0 where it can be nothing else: all along the diagonal, or among ones alone."""
    gaps = np.isnan(values)
    is_diagonal = gaps.shape[0] == gaps.shape[1] == gaps.sum() == gaps.trace()
    if is_diagonal and request.purpose == "scores":
        return
    if not (is_diagonal or (layout.header and (gaps | (values == 1)).all())):
        # This names the first blank.
        sample.read(layout.first, ["name"] * layout.has_names + ["number"] * values.shape[1])
    values[gaps] = 0


def _labels(names: list[str], argument: str) -> Any:
    labels, places = tidied(names, True)
    return distinct_labels(labels if places is None else [labels[at] for at in places], argument)
