"""Whether the first row of a list of edges is a header, and which rows above it are titles."""

import re
from collections.abc import Container

from ..._errors import Advice, refusal
from .. import words
from ..labels import folded
from ..request import Request
from ..words import is_number, kind_of
from .sample import Row, Sample

# BEELINE, cdt and R write these headers above nodes that may be named alike.
_FAMOUS = ("Gene1", "Node1", "Var1")


def find_start(sample: Sample, request: Request, header: bool | None) -> tuple[int, bool | None]:
    """The table's first row, and whether it is a header, if its place or the caller tells."""
    rows, top = sample.rows, sample.top
    chosen = {folded(name) for name in request.columns or () if isinstance(name, str)}
    for at, row in enumerate(rows if header is not False else ()):
        if chosen and chosen <= {*map(folded, row.fields)}:
            return at, True
    if header is False:
        return _with_short_rows(sample), False
    named = [at for at, row in enumerate(rows) if _has_known_words(row, sample.width)]
    if above := [at for at in named if at < top and not (rows[at].is_comment and top in named)]:
        return above[-1], True
    is_short = (
        top and len(rows[top - 1].fields) == sample.width - 1 > 1 and has_row_names(sample, top)
    )
    if is_short and not (rows[top - 1].is_comment or any(map(is_number, rows[top - 1].fields))):
        return top - 1, True
    if named and top not in named and (header or is_header(sample, top) is not False):
        later = rows[named[-1]]
        own = tuple(later.fields[at] for at in words.find_ends(later.fields)[0][:2])
        if sum(not {*own}.isdisjoint(row.fields) for row in rows) == 1 and named[-1] > top:
            raise refusal(
                f"line {later.line} looks like a header, but line {rows[top].line} is as wide",
                Advice("header", False, "if every line is an edge"),
                Advice("columns", own, f"to start at line {later.line}"),
                Advice(
                    "columns",
                    tuple(rows[top].fields[:2]),
                    f"if line {rows[top].line} is the header",
                ),
            )
    return (top if header or is_header(sample, top) else _with_short_rows(sample)), header


def _with_short_rows(sample: Sample) -> int:
    """An edge may leave its last fields empty, and is then still no title."""
    above = enumerate(sample.rows[: sample.top])
    starts = (at for at, row in above if not row.is_comment and 1 < len(row.fields) < sample.width)
    return next(starts, sample.top) if sample.separator != " " else sample.top


def _has_known_words(row: Row, width: int) -> bool:
    fits = len(row.fields) - width in ((0,) if row.is_comment else (-1, 0, 1))
    return (
        fits
        and not any(map(is_number, row.fields))
        and any(not ends.made_up for ends in words.find_ends(row.fields))
    )


def has_row_names(sample: Sample, first: int) -> bool:
    """R numbers the rows, and gives that column no title."""
    columns = [*zip(*sample.body(first), strict=True)] or [()]
    are_numbered = all(map(str.isdecimal, columns[0])) and 0 < len({*columns[0]}) == len(columns[0])
    return are_numbered and (len(columns) != 3 or kind_of(columns[2]) != "numbers")


def _series(name: str) -> str:
    """What "gene1" has in common with "gene27", "node_a" with "node_b", and "a" with "b"."""
    if len(name) == 1 and name.isalpha():
        return "A" if name.isupper() else "a"
    return "0" if is_number(name) else re.sub(r"\d+|(?<=[\W_])\w$|(?<=[a-z])[A-Z]$", "0", name)


def is_header(sample: Sample, top: int, nodes: Container[str] | None = None) -> bool | None:
    """None if it could be either. `nodes` are those below it; by default, those of the sample."""
    fields, below = sample.rows[top].fields, sample.body(top + 1)
    if nodes is None:
        nodes = {field for row in below for field in row if field}
    shared = {field for field in fields if field in nodes and not is_number(field)}
    kinds = [kind_of(column) for column in zip(*below or [fields], strict=True)]
    has_value = any(map(_is_value, fields, kinds))
    # Words above numbers or marks. A node may be called "y" or "no".
    unlike = [
        at
        for at, (field, kind) in enumerate(zip(fields, kinds, strict=False))
        if kind != "text"
        and (kind != "truths" or at > 1)
        and not (_is_value(field, kind) or field.lower() in words.MISSING)
    ]
    # pandas writes "level_0" after stack().
    is_alone = not below and "lag" in map(words.role, fields[2:])
    if (
        fields[0] in ("", "level_0")
        or is_alone
        or any(words.role(fields[at]) for at in unlike if at > 1)
    ):
        return True
    known = next(iter(words.find_ends(fields)), None)
    ends = [fields[at] for at in known[:2]] if known else fields[:2]
    if known and not (known.made_up or has_value):
        is_usual = tuple(word.lower() for word in ends) in words.USUAL_HEADERS
        return None if len(shared.intersection(ends)) > is_usual else True
    if unlike and (unlike[-1] > 1 or len(unlike) > 1 or kinds[unlike[0]] != "integers"):
        return None if shared or has_value else True
    others = [name for row in below for name in row[:2]] or ends[-1:]
    is_alike = shared or {*map(_series, others)} & {*map(_series, ends if below else ends[:1])}
    if known and fields == [*map(str, range(len(fields)))]:
        # pandas numbers the columns of a frame that has no names for them.
        is_stray = "0" not in nodes and "1" not in nodes and len(below) > 1
        return None if is_alike and (is_stray or "numbers" in kinds[2:]) else not is_alike
    if known and not has_value:
        if shared and ends[0] not in _FAMOUS and fields not in below:
            return False
        return None if is_alike or len(ends[0]) == 1 else True
    return False if is_alike or has_value else None


def _is_value(field: str, kind_below: str) -> bool:
    if kind_below in ("marks", "truths"):
        return kind_of([field]) == kind_below and (len(field) > 1 or not field.isalpha())
    return kind_of([field]) in ("integers", "numbers") or field in ("+", "-")


def check_titles(sample: Sample, start: int, nodes: Container[object]) -> None:
    """With no header below it, a row is a title only if it is words, and starts with no node."""
    for row in sample.rows[:start]:
        parts = " ".join(row.fields).split()
        is_prose = len(parts) > 1 and not all(map(is_number, parts))
        is_prose &= not any(part in words.MARK_WORDS and ">" in part for part in parts)
        # A row of an adjacency list is no title, though its first node may not recur.
        lists_nodes = len(row.fields) > 1 and all(field in nodes for field in row.fields[1:])
        if not row.is_comment and (not is_prose or row.fields[0] in nodes or lists_nodes):
            found = len(row.fields)
            raise ValueError(f"line {row.line}: expected {sample.width} fields, found {found}")
