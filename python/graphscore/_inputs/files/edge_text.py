"""A list of edges as delimited text."""

import re
from collections.abc import Hashable, Sequence
from itertools import islice
from typing import cast

from ..._errors import Advice, refusal
from .. import doubts, edge_table
from ..edge_list import EdgeList
from ..edge_table import Body, Words
from ..frames import SAMPLE_ROWS
from ..request import Request
from ..words import kind_of
from .header import check_titles, find_start, has_row_names, is_header
from .sample import Sample, check_commas


class _Text:
    """The rows from `first` on, as a source for `edge_table`."""

    textual = True

    def __init__(
        self, sample: Sample, first: int, titles: Sequence[Hashable] | None, request: Request
    ) -> None:
        self._sample, self._first, self.titles, self._request = sample, first, titles, request
        body = sample.body(first)
        self.sample = [[row[at] for row in body] for at in range(sample.width)]

    def place(self, row: int) -> str:
        return f"line {self._lines[row]}"

    def fetch(
        self, ends: tuple[int, int], numbers: list[int], words: list[int], has_gaps: bool
    ) -> Body:
        numeric = "cell" if has_gaps else "number"
        kinds = {
            at: kind
            for kind, own in {"name": ends, numeric: numbers, "word": words}.items()
            for at in own
        }
        layout = [kinds.get(at, "ignored") for at in range(self._sample.width)]
        read = self._sample.read(self._first, layout)
        check_commas(read, self._request)
        self._lines, swapped = read["lines"], int(ends[0] > ends[1])
        self.body = Body(
            read["names"],
            read["indices"][swapped::2],
            read["indices"][1 - swapped :: 2],
            {
                at: read["numbers"][place :: len(numbers)]
                for place, at in enumerate(sorted(numbers))
            },
            {
                at: Words(read["words"], read["codes"][place :: len(words)]).compacted()
                for place, at in enumerate(sorted(words))
            },
        )
        return self.body


def read(sample: Sample, request: Request, header: bool | None) -> EdgeList:
    start, stated = find_start(sample, request, header)
    # The sample's verdict is checked against the whole table below.
    verdict = is_header(sample, start) if stated is None else stated
    row, titles = sample.rows[start], None
    if verdict:
        sample = sample._replace(width=max(sample.width, len(row.fields)))
        lacking = sample.width - len(row.fields)
        is_shifted = lacking == 1 and _lacks_first_title(sample, start + 1, request)
        titles = ["", *row.fields] if is_shifted else row.fields + ["?"] * lacking
    source = _Text(sample, start + bool(verdict), titles, request)
    try:
        edges = edge_table.read(source, request)
    except ValueError:
        if verdict is not None:
            raise
        raise _which_is_it(sample, start) from None
    labels, first, second, *_ = source.body
    if stated is None and verdict is not False:
        nodes = {field for field in row.fields if field in labels}
        if not verdict:
            indices = {name: labels.index(name) for name in nodes}
            nodes = {name for name, at in indices.items() if at in first[1:] or at in second[1:]}
        if is_header(sample, start, nodes) is not bool(verdict):
            raise _which_is_it(sample, start, *sorted(nodes))
    if not verdict:
        check_titles(sample, start, labels)
    if "#" in sample.text:
        _check_comments(sample, labels)
    return edges._replace(doubt=edges.doubt or _doubt_in(sample.text, source.body, titles))


def _doubt_in(text: str, body: Body, titles: Sequence[str] | None) -> doubts.Doubt | None:
    """What only the text shows of a name."""
    names = cast(Sequence[str], body.labels)
    # NA may be a gene or a region, but not among numbers, nor where R has quoted the other names.
    for word in sorted({"NA", "NaN", "nan", "NULL", "None"}.intersection(names)):
        if f'"{word}"' not in text:
            others = list(islice((name for name in names if name != word), SAMPLE_ROWS))
            are_numbers = len(others) > 1 and all(map(str.isdecimal, others))
            if are_numbers or any(name.isalnum() and f'"{name}"' in text for name in others[:2]):
                return doubts.missing(word)
    if "#" in text:
        hashed = {at for at, name in enumerate(names) if name[0] == "#"}
        if (
            hashed
            and hashed.isdisjoint(body.second.tolist())
            and f'"{names[min(hashed)]}' not in text
        ):
            name = names[min(hashed)]
            return doubts.Doubt(f"has the node {name!r}; a comment needs a space after its #")
    if any(str(title).lower() in ("parents", "children", "targets") for title in titles or ()):
        for name in (name for name in names if re.search("[;|,:]", name)):
            return doubts.several(name)
    return None


def _lacks_first_title(sample: Sample, first: int, request: Request) -> bool:
    """Whether a header that is one field short leaves out the row names, as R's does."""
    if has_row_names(sample, first):
        return True
    columns = [*zip(*sample.body(first), strict=True)]
    if len(columns) < 3 or len({*columns[0]} - {*columns[1]}) < len(columns[0]):
        return False
    kinds = [kind_of(column) for column in columns[:3]]
    if not {*columns[1]}.isdisjoint(columns[2]) or kinds == ["text", "integers", "integers"]:
        return True
    if kinds[1:] == ["text", "text"] and request.columns is None:
        raise refusal(
            "the header is one field short, so the first column may name the rows",
            Advice("columns", (1, 2), "if it does"),
            Advice("columns", (0, 1), "if it holds nodes"),
        )
    return False


def _which_is_it(sample: Sample, start: int, *nodes: str) -> Exception:
    row = sample.rows[start]
    doubt = (
        f"looks like a header, but {nodes[0]!r} is also a node below it "
        "(if a header is repeated, remove it)"
        if nodes
        else f"({', '.join(row.fields)[:60]}) could be a header or an edge"
    )
    return refusal(
        f"line {row.line} {doubt}",
        Advice("header", True, "if it is a header"),
        Advice("header", False, "if it is an edge"),
    )


def _check_comments(sample: Sample, nodes: Sequence[Hashable]) -> None:
    for name in (str(node) for node in nodes if str(node).startswith("# ")):
        if re.search(f"(?m)^{re.escape(name + sample.separator)}", sample.text):
            raise ValueError(
                f"a line that starts with the node {name!r} looks like a comment; "
                "put the name in quotes"
            )
