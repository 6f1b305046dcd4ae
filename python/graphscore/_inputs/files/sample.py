"""The first rows of delimited text: its separator, its width, and where its table starts."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple, get_args

from ... import _core
from ..._errors import Advice, refusal
from ..._typing import Separator
from ..frames import SAMPLE_ROWS
from ..request import Request
from ..words import is_number

_VALUE = r"-?\d+[.,]\d+|[-+]|[<o-]-[->o]"
_SENTENCE_WORDS = 5


class Row(NamedTuple):
    line: int
    # Without the empty fields at the end.
    fields: list[str]
    # np.savetxt writes its header as a comment.
    is_comment: bool


class Sample(NamedTuple):
    text: str
    separator: str
    rows: list[Row]
    width: int
    # Empty columns to the left of the table, which `rows` leave out.
    margin: int
    # The index of the first row of full width. Only the rows above it can be titles.
    top: int

    def body(self, first: int, most: int | None = None) -> list[list[str]]:
        """The rows from `first` on, each as wide as the table, or else `most` fields wide."""
        width = min(self.width, most or self.width)
        return [
            fields[:width] if len(fields) >= width else fields + [""] * (width - len(fields))
            for _, fields, is_comment in self.rows[first:]
            if not is_comment
        ]

    @property
    def is_whole(self) -> bool:
        return sum(not row.is_comment for row in self.rows) < SAMPLE_ROWS

    def read(self, first: int, layout: list[str]) -> dict[Any, Any]:
        """The columns of the whole text, from `rows[first]` on."""
        last = self.rows[-1]
        after = last.line + 1 + "".join(last.fields).count("\n")
        return _core.read_columns(
            self.text,
            first_line=self.rows[first].line if first < len(self.rows) else after,
            separator=self.separator,
            layout=["empty"] * self.margin + layout,
        )


def check_commas(body: dict[Any, Any], request: Request) -> None:
    """Either way such a number is not 0, which is all that an edge needs."""
    if body["grouped_line"] and request.purpose != "edges":
        raise ValueError(
            f"line {body['grouped_line']}: the comma in a number such as 1,234 may be a decimal "
            "mark or set off thousands; write numbers with a decimal point and no such commas"
        )


def take_sample(text: str, separator: str | None = None) -> Sample:
    # Excel's way to name the separator.
    if named := re.match(r'"?sep=([\t;,| ])"?\n', text):
        separator, text = named[1], text[named.end() - 1 :]
    separator, rows, _, even = _split(text, separator or get_args(Separator))
    filled = [at for at, column in enumerate(zip(*even, strict=True)) if any(column)] or [0]
    margin, width = filled[0], filled[-1] + 1 - filled[0]
    for _, fields, _ in rows:
        if margin and not any(fields[:margin]):
            del fields[:margin]
        while len(fields) > 1 and not fields[-1]:
            fields.pop()
    data = [at for at, row in enumerate(rows) if not row.is_comment]
    if not data:
        raise ValueError("it is empty")
    full = [at for at in data if len(rows[at].fields) == width] or data
    # A comma in a sentence does not make it a row, unless other names are as long.
    is_sentence = (
        separator == ","
        and f", {rows[full[0]].fields[-1]}" in text[:4096]
        and [at for at in full if _is_wordy(rows[at])] == full[:1] != full
    )
    return Sample(text, separator, rows, width, margin, full[is_sentence])


def _is_wordy(row: Row) -> bool:
    return any(len(name.split()) >= _SENTENCE_WORDS for name in row.fields[:2])


class _Split(NamedTuple):
    separator: str
    rows: list[Row]
    # The commonest number of fields, empty ones included, and the rows that have it.
    span: int
    even: list[list[str]]

    @classmethod
    def of(cls, text: str, separator: str) -> "_Split":
        found: list[Any] = _core.first_rows(text, separator=separator, count=SAMPLE_ROWS)
        rows = [Row(**row) for row in found]
        # Later rows win ties.
        data = [
            fields
            for _, fields, is_comment in reversed(rows)
            if not is_comment and len(fields) - fields.count("") > 1
        ]
        [(span, _)] = Counter(map(len, data)).most_common(1) or [(1, 0)]
        return cls(separator, rows, span, [fields for fields in data if len(fields) == span])


def _is_spaced(fields: list[str]) -> bool:
    """Whether spaces set apart a value, and do more than pad another separator."""
    is_padding = re.fullmatch(r"([^ ]+ ?[,;|] )+[^ ]+", " ".join(fields))
    return not is_padding and re.fullmatch(_VALUE, fields[-1]) is not None


def _split(text: str, separators: Sequence[str]) -> _Split:
    """By the separator that gives the most rows of one span."""
    opening = text[: 1 << 20]
    splits = [_Split.of(text, one) for one in separators if one in opening] or [
        _Split.of(text, separators[-1])
    ]
    most = max(len(split.even) for split in splits)
    best = [split for split in splits if len(split.even) == most]
    if len(best) == 1 or best[0].separator == "\t" or not most:
        return best[0 if most else -1]
    # Spaces are part of names, unless they set apart a value. Commas may be decimal marks.
    best = [split for split in best if split.separator != " " or all(map(_is_spaced, split.even))]
    others = [split for split in best if split.separator != ","]
    if others and all(
        "," not in field or is_number(field) for row in others[0].even for field in row
    ):
        best = others
    if len(best) > 1:
        ways = (Advice("separator", split.separator) for split in best)
        raise refusal("more than one character could be what separates its fields", *ways)
    return best[0]
