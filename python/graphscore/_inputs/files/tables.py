"""Delimited text: whether it is a matrix or a list of edges."""

from ..._errors import Advice, refusal
from ..matrices import Square
from . import edge_table, matrix_table
from .edge_list import EdgeList
from .sample import Sample, is_integer, is_number, take_sample

# An index, two nodes and a weight.
_WIDEST_EDGE = 4


def read(text: str, format: str | None, header: bool | None) -> Square | EdgeList:
    sample = take_sample(text)
    if (format or _detect(sample, header)) == "edges":
        return edge_table.read(sample, header)
    return matrix_table.read(sample, header)


def _detect(sample: Sample, header: bool | None) -> str:
    # A header that names the rows below it is a matrix's, whatever the names are.
    names = {
        row.fields[0]
        for row in sample.rows[1:]
        if len(row.fields) > 2 and is_number(row.fields[-1])
    }
    are_words = len(names) == sample.width - 1 > 1 and not any(map(is_number, names))
    if are_words and any(set(row.fields[-len(names) :]) == names for row in sample.rows):
        return "matrix"
    if header is not False and edge_table.named_header(sample) is not None:
        return "edges"
    if not 2 <= sample.width <= _WIDEST_EDGE:
        return "matrix"
    layout = matrix_table.find_layout(sample, header)
    body = [row.fields for row in sample.rows[layout.first :] if not row.is_comment]
    if (
        not body
        or len(body) > sample.width + 1
        or not all(matrix_table.is_data(row, sample.width) for row in body)
    ):
        return "edges"

    # Now it is a few rows of numbers. As edges, they would be distinct pairs of distinct nodes.
    index = layout.has_corner or sample.width == _WIDEST_EDGE
    pairs = {tuple(row[index : index + 2]) for row in body}
    could_be_edges = len(pairs) == len(body) and all(
        len(set(pair)) == 2 and all(map(is_integer, (row[0], *pair)))
        for pair in pairs
        for row in body
    )
    if not could_be_edges:
        return "matrix"
    height, width = len(body), sample.width - layout.has_names
    # Numbers serve as a header, or as row names, only around a graph with no self-loops.
    inner = [row[len(row) - min(height, width) :] for row in body[-min(height, width) :]]
    is_framed = (
        abs(height - width) == 1
        and len(inner) > 1
        and not any(row[at].strip("0.,e+") for at, row in enumerate(inner))
    )
    if height == width or is_framed:
        formats = (Advice("format", name) for name in ("matrix", "edges"))
        raise refusal("it could be a matrix or a list of edges", *formats)
    return "edges"
