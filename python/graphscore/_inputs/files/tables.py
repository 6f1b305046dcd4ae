"""Delimited text: whether it is a matrix or a list of edges."""

import re
from typing import Any

import numpy as np

from .. import ambiguity
from ..edge_list import EdgeList
from ..frames import SAMPLE_ROWS
from ..matrices import Square
from ..request import Request
from ..words import MISSING, find_ends, is_number, number
from . import edge_text, matrix_text
from .sample import Sample, take_sample

# Beyond these, columns cannot change what a table is, and looking at them takes time.
_COLUMNS_SEEN = 32
_GAPS = MISSING | {"-"}
# A bracket that opens the first field and closes in the last, or a list of them.
_PRINTED = r"(array)?[\[({]+[^\t\])}]*[\t ,].*[\])}][,;]?"
_NAME = r"[^\s<>,;|→](?:[^\t\n<>,;|→]{0,200}?[^\s<>,;|→])??"
# A circle mark needs its spaces, or it could be a letter of a name.
_TYPED = (
    rf" *({_NAME})(?: +([<o-]-[->o]) +| *(<-{{1,2}}>?|-{{1,2}}>|-{{2,3}}|→) *)({_NAME}) *[;,]? *"
)


def read(
    text: str, request: Request, header: bool | None, separator: str | None = None
) -> Square | EdgeList:
    text, separator = _as_delimited(text, separator)
    sample = take_sample(text, separator)
    for row in sample.rows[: sample.top + 1]:
        if not row.is_comment and re.fullmatch(_PRINTED, "\t".join(row.fields)):
            raise ValueError(
                f"line {row.line} looks like a list as a program prints it; save the rows with no "
                "brackets, as np.savetxt and to_csv do"
            )
    if request.format != "edges":
        layout = matrix_text.find_layout(sample, header)
        if request.format == "matrix" or not _are_edges(sample, layout):
            return matrix_text.read(sample, layout, request, header)
    return edge_text.read(sample, request, header)


def _as_delimited(text: str, separator: str | None) -> tuple[str, str | None]:
    """Edges typed as `a->b;` become three columns, and R's printed `[1,]` and `[,1]` numbers."""
    opening = text[:4096]
    if "[1,]" in opening or "[,1]" in opening:
        return re.sub(r"\[(\d+),\]", r"\1", re.sub(r"\[,(\d+)\]", r"V\1", text)), separator
    if separator or not any(sign in opening for sign in (">", "<-", "--", "→")):
        return text, separator
    if re.search(r"(?m)^1\. +\S+ [-<o]-[->o] ", opening):
        # Tetrad numbers its edges.
        text = re.sub(r"(?m)^\d+\. +(?=\S+ [-<o]-[->o] )", "", text)
        opening = text[:4096]
    lines = [line for line in opening.split("\n")[:SAMPLE_ROWS] if line.strip() and line[0] != "#"]
    edges = [found for line in lines if (found := re.fullmatch(_TYPED, line))]
    # With spaces around the arrows and nothing after the names, it is a table already.
    is_table = all(len(edge[0].split()) == 3 and edge[0].rstrip()[-1] not in ";," for edge in edges)
    if is_table or 2 * len(edges) <= len(lines) or any(map(_is_weighted, edges)):
        return text, None
    return re.sub(
        f"(?m)^(?!#){_TYPED}$", lambda edge: "\t".join(filter(None, edge.groups())), text
    ), "\t"


def _is_weighted(edge: re.Match[str]) -> bool:
    *name, last = edge[4].split()
    return bool(name) and " " not in edge[1] and number(last) is not None


def _are_edges(sample: Sample, layout: matrix_text.Layout) -> bool:
    first, titles, has_names = layout
    body = sample.body(first, _COLUMNS_SEEN)
    if sample.width < 2 or not body:
        return sample.width > 1
    width = sample.width - has_names
    # Numbers for a header, or for the names of the rows, make it one longer or one wider.
    spare = (
        (0,) if has_names and titles else (0, 1) if has_names else (-1, 0) if titles else (-1, 0, 1)
    )
    fits = len(body) - width in spare if sample.is_whole else width >= len(body) - 1
    # A header that names the rows below it is a matrix's, whatever the names are.
    if (
        titles
        and fits
        and len(body) > 1
        and {row[0] for row in body} <= set(titles[1:])
        and not all(row[1] and not is_number(row[1]) for row in body)
        and not all(is_number(row[0]) for row in body)
    ):
        return False
    values = {field: number(field) for field in set().union(*body)}
    if not titles and width > ambiguity.WIDEST_UNNAMED and None not in values.values():
        return False
    cells = np.array([[values[field] for field in row] for row in body], np.float64)
    # pandas's header, above as many rows as a matrix would have.
    is_counted = not titles and len(body) - 1 == width == 3 and body[0] == ["0", "1", "2"]
    if is_counted and ambiguity.is_doubtful_square(cells[1:]):
        raise ambiguity.which_is_it()
    # A few words among the cells of a square or wide table are mistakes, as reading will show.
    words = np.isnan(cells) & [[field.lower() not in _GAPS for field in row] for row in body]
    is_text: Any = (
        words.any(axis=0) if sample.width <= 4 and not fits else 2 * words.sum(axis=0) > len(body)
    )
    is_text[0] |= has_names and words[:, 0].any()
    is_text |= np.isnan(cells).all(axis=0) & (np.arange(len(is_text)) < 2)
    if is_text[1:].any():
        return True
    if not is_text[0]:
        return ambiguity.are_edges(
            cells[:, int(has_names) :], titles and titles[has_names:_COLUMNS_SEEN], fits
        )
    if titles and any(not ends.made_up or ends.first == 0 for ends in find_ends(titles)):
        return True
    if sample.width == 3 and (
        titles[0] != "" if titles else fits and not ambiguity.is_usual_matrix(cells[-2:, 1:])
    ):
        raise ambiguity.which_is_it()
    return sample.width == 2 or (sample.width == 3 and not (titles or fits))
