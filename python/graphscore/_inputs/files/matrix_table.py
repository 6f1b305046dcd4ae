"""A matrix as delimited text, with or without a header and row names."""

from typing import NamedTuple

import numpy as np

from ..matrices import Square, check_size, labelled
from ..nodes import Nodes, distinct_labels
from .sample import Sample, is_integer, is_number


class Layout(NamedTuple):
    # The index in the sample of the first row of numbers.
    first: int
    # A field for each column, that of the row names included.
    header: list[str] | None
    # Whether the header leaves room for row names, and whether the rows have any.
    has_corner: bool
    has_names: bool


def is_data(fields: list[str], width: int) -> bool:
    """Whether it is a row of numbers, perhaps after its name."""
    return len(fields) == width and fields[0] != "" and all(map(is_number, fields[width > 1 :]))


def _is_meant_as_data(fields: list[str], width: int) -> bool:
    """A header has no repeats, so a row with repeated numbers is data even if it is broken."""
    numbers = [field for field in fields if is_number(field)]
    return is_data(fields, width) or (
        len(set(numbers)) < len(numbers) and 2 * len(numbers) > len(fields)
    )


def find_layout(sample: Sample, header: bool | None) -> Layout:
    """Rows above the header are titles."""
    rows, width = sample.rows, sample.width
    starts = (
        at
        for at, row in enumerate(rows)
        if not row.is_comment and _is_meant_as_data(row.fields, width)
    )
    first = next(starts, len(rows))
    # A row between a header and the numbers is broken data, not a title.
    wide = [
        at for at, row in enumerate(rows[:first]) if len(row.fields) == width and not row.is_comment
    ]
    if wide and len(rows[first - 1].fields) not in (width, width - 1):
        first = wide[-1] + 1
    above = rows[first - 1] if first else None
    if above and (
        len(above.fields) == width or (len(above.fields) == width - 1 > 1 and not above.is_comment)
    ):
        fields = None if header is False else [""] * (width - len(above.fields)) + above.fields
    elif header and first < len(rows):
        fields, first = rows[first].fields, first + 1
    else:
        fields = None
    has_corner = fields is not None and fields[0] == ""
    names = [row.fields[0] for row in rows[first:] if row.fields and not row.is_comment]
    has_names = width > 1 and 2 * sum(map(is_number, names)) < len(names)
    return Layout(first, fields, has_corner, has_corner or has_names)


def read(sample: Sample, header: bool | None) -> Square:
    check_size(sample.width - 1, "the matrix", dense=True)
    layout = find_layout(sample, header)
    if layout.first == len(sample.rows):
        # With no row of numbers in sight, reading the last row names what is wrong with it.
        layout = layout._replace(first=layout.first - 1, has_names=sample.width > 1)
    return _read(sample, layout)


def _read(sample: Sample, layout: Layout) -> Square:
    width = sample.width - layout.has_names
    numbers, name_indices, names, lines = sample.read(
        layout.first, ["name"] * layout.has_names + ["number"] * width
    )
    height, top = len(lines), sample.rows[layout.first].fields
    # Labels that are numbers show only by the shape.
    if (
        height == width + 1
        and layout.header is None
        and len(set(top)) == len(top)
        and all(map(is_integer, top[layout.has_names :]))
    ):
        return _read(sample, layout._replace(first=layout.first + 1, header=top))
    if 0 < height == width - 1 and not layout.has_names:
        column = numbers[::width]
        if len(np.unique(column)) == height and (column == column.round()).all():
            return _read(sample, layout._replace(has_names=True))
    if height != width:
        where = f"lines {lines[0]} to {lines[-1]} have" if height else "it has"
        raise ValueError(f"{where} {height} rows of {width} numbers; a matrix must be square")

    values = numbers.reshape(height, width)
    rows = distinct_labels([names[at] for at in name_indices.tolist()], "the first column")
    columns = (
        distinct_labels(layout.header[layout.has_names :], "the header") if layout.header else rows
    )
    if not columns:
        return Square(values, Nodes(range(width)))
    if "" in columns or len(columns) != width:
        line = sample.rows[layout.first - 1].line
        raise ValueError(f"line {line}: the header must have a name for each of {width} columns")
    matrix = labelled(values, rows or columns, columns, "the matrix")
    return matrix._replace(nodes=matrix.nodes._replace(textual=True))
