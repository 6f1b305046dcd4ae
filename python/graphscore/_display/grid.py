"""Results as small tables, in text and in HTML."""

from collections.abc import Sequence
from typing import NamedTuple

# A long table shows this many rows from each end.
_END_ROWS = 15


class Grid(NamedTuple):
    """A title, then rows of cells, of which the first row is the header."""

    title: str
    rows: Sequence[Sequence[object]]


class Displayed:
    """Prints as the table that `_grid` describes."""

    __slots__ = ()

    def _grid(self) -> Grid:
        raise NotImplementedError

    def __str__(self) -> str:
        return as_text(self._grid())

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        from html import escape

        title, rows = self._grid()
        lines = [
            "".join(f"<{tag}>{escape(cell_text(cell))}</{tag}>" for cell in row)
            for row, tag in zip(rows, ["th"] + ["td"] * len(rows), strict=False)
        ]
        body = "".join(f"<tr>{line}</tr>" for line in lines)
        return f"<table><caption>{escape(title)}</caption>{body}</table>"


def cell_text(cell: object) -> str:
    if isinstance(cell, float):
        if cell.is_integer() and 1000 <= abs(cell) < 1e15:
            return f"{cell:.0f}"
        return f"{cell:.4g}"
    return printable("" if cell is None else str(cell))


def printable(text: str) -> str:
    """With escapes for whatever would move the cursor or break the row."""
    return "".join(sign if sign.isprintable() else repr(sign)[1:-1] for sign in text)


def shown_rows(count: int) -> list[int | None]:
    """The rows to print of a table with `count`. None stands for those left out."""
    if count <= 2 * _END_ROWS + 1:
        return list(range(count))
    return [*range(_END_ROWS), None, *range(count - _END_ROWS, count)]


def as_text(grid: Grid) -> str:
    """Columns of words go to the left, and columns of numbers to the right."""
    texts = [[cell_text(cell) for cell in row] for row in grid.rows]
    columns = range(len(texts[0]))
    widths = [max(len(row[column]) for row in texts) for column in columns]
    numeric = [
        any(isinstance(row[column], int | float) for row in grid.rows[1:]) for column in columns
    ]
    lines = [
        "  ".join(
            (str.rjust if right else str.ljust)(text, width)
            for text, width, right in zip(row, widths, numeric, strict=True)
        ).rstrip()
        for row in texts
    ]
    return "\n".join([grid.title, *lines] if grid.title else lines)
