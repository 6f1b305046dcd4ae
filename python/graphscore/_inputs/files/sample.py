"""The first rows of delimited text, from which its layout is decided."""

import re
from collections import Counter
from itertools import islice
from typing import Any, NamedTuple

from ... import _core

# In order of preference: a comma may be a decimal mark, and a space part of a name.
_SEPARATORS = ("\t", ";", ",", "|", " ")
_ROWS = 24


class Row(NamedTuple):
    line: int
    # Without the empty fields at the end.
    fields: list[str]
    # np.savetxt writes its header as a comment.
    is_comment: bool


def is_number(field: str) -> bool:
    return _core.parse_number(field) is not None


def is_integer(field: str) -> bool:
    number = _core.parse_number(field)
    return number is not None and number >= 0 and number.is_integer()


class Sample(NamedTuple):
    text: str
    separator: str
    rows: list[Row]
    # The number of fields in most rows.
    width: int
    # Empty columns to the left of the table, which `rows` leave out.
    margin: int

    def read(self, first: int, layout: list[str]) -> tuple[Any, ...]:
        """The columns of the whole text, from `rows[first]` on."""
        line = self.rows[first].line if first < len(self.rows) else self.rows[-1].line + 1
        layout = ["empty"] * self.margin + layout
        body = _core.read_columns(
            self.text, first_line=line, separator=self.separator, layout=layout
        )
        return body["numbers"], body["indices"], body["names"], body["lines"]


def take_sample(text: str) -> Sample:
    lines = enumerate((found[0] for found in re.finditer(r"(?m)^.*$", text)), 1)
    filled = list(
        islice(((number, line) for number, line in lines if line.strip(' \t,;|"')), _ROWS)
    )
    if all(line.startswith("# ") for _, line in filled):
        raise ValueError("it is empty")
    separator, width = _choose_separator(filled)
    rows = [_split(number, line, separator) for number, line in filled]
    full = (row.fields for row in rows if len(row.fields) == width)
    margin = min((next(at for at, field in enumerate(row) if field) for row in full), default=0)
    rows = [row._replace(fields=row.fields[margin:]) for row in rows]
    return Sample(text, separator, rows, width - margin, margin)


def _choose_separator(lines: list[tuple[int, str]]) -> tuple[str, int]:
    """The separator that gives the most rows of one width, and that width. Later rows win ties."""
    most, chosen = 0, (" ", 1)
    for separator in _SEPARATORS:
        candidates = [line for line in reversed(lines) if separator in line[1] or separator == " "]
        rows = (_split(number, line, separator) for number, line in candidates)
        widths = Counter(
            len(row.fields) for row in rows if len(row.fields) > 1 and not row.is_comment
        )
        for width, count in widths.most_common(1):
            if count > most:
                most, chosen = count, (separator, width)
        if most == len(lines):
            break
    return chosen


def _split(number: int, line: str, separator: str) -> Row:
    try:
        fields = _core.split_line(line.removeprefix("# "), number=number, separator=separator)
    except ValueError:
        # Its quotes do not fit this separator. If it is a row of data, reading it will say so.
        fields = [line]
    while fields and not fields[-1]:
        fields.pop()
    return Row(number, fields, line.startswith("# "))
