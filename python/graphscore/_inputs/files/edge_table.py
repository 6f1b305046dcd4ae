"""A list of edges as delimited text, with or without a header, an index, weights and marks."""

import re

import numpy as np

from ..edges import MARKS
from ..nodes import Nodes
from .edge_list import EdgeList
from .sample import Row, Sample, is_integer, is_number

_STEMS = "(?:node|gene|var|variable|vertex|protein|name|id)"
_TAILS = "from|source|src|cause|parent|regulator|tf|tail|start|origin|row|i|u"
_HEADS = "to|target|dst|dest|destination|effect|child|head|end|col|column|j|v"
_ROLES = {
    "a": f"(?:{_TAILS}){_STEMS}?|{_STEMS}[1a]",
    "b": f"(?:{_HEADS}){_STEMS}?|{_STEMS}[2b]",
    "w": "weights?|score|strength|value|importance|confidence|prob|probability|coef|coefficient",
    "i": "|index|id|unnamed0",
}
_MARKS = MARKS | {"->": MARKS["-->"], "<-": MARKS["<--"], "--": MARKS["---"]}
_MOST_COLUMNS = 8


def _role(title: str) -> str:
    """a and b are the two nodes, w the weight, i an index, and ? unknown."""
    plain = re.sub(r"[\W_]", "", title.lower())
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, plain)), "?")


def _recurs(fields: list[str], rows: list[Row]) -> bool:
    return any(field and field in row.fields for field in fields for row in rows)


def _is_of_a_series(field: str, rows: list[Row]) -> bool:
    """Whether it is like "gene1" or "node_a" above other genes or nodes, and so one of them."""
    ending = r"(\d+|(?<=[\W_])\w|(?<=[a-z])[A-Z])$"
    stem = re.sub(ending, "", field)
    return stem != field and any(
        re.sub(ending, "", other) == stem for row in rows for other in row.fields
    )


def named_header(sample: Sample) -> int | None:
    """The index of a row such as "from,to", unless edges come before it."""
    for at, row in enumerate(sample.rows):
        if len(row.fields) <= _MOST_COLUMNS and sample.width - len(row.fields) in (0, 1):
            roles = list(map(_role, row.fields))
            # Single letters are more likely nodes; `_is_header` knows them over numbered nodes.
            letters = [field for field in row.fields if len(field) == 1 and _role(field) in "ab"]
            if roles.count("a") == roles.count("b") == 1 and len(letters) < 2:
                above = [
                    row for row in sample.rows[:at] if len(row.fields) > 1 and not row.is_comment
                ]
                is_edge = _is_of_a_series(row.fields[roles.index("a")], sample.rows[at + 1 :])
                follows_edges = any(_recurs(row.fields, sample.rows[at:]) for row in above)
                return None if is_edge or follows_edges else at
    return None


def _is_header(fields: list[str], below: list[Row], width: int) -> bool:
    """Whether a first row of unknown words differs in kind from the rows below."""
    body = [row.fields for row in below if len(row.fields) == width]
    if fields[0] == "" or len(fields) < width:
        return all(is_integer(row[0]) for row in body)
    if not body or _recurs(fields[:2], below):
        return False
    nodes = [field for row in body for field in row[:2]]
    if all(map(is_integer, nodes)):
        return not any(map(is_number, fields[:2]))
    if fields[:2] == ["0", "1"]:
        return not any(map(is_number, nodes))
    if fields[:2] in (["V1", "V2"], ["X1", "X2"]) and not _is_of_a_series(fields[0], below):
        return True
    is_value = [
        is_number(row[-1]) or any(field in _MARKS for field in row) for row in [fields, *body]
    ]
    return (
        width > 2
        and not is_value[0]
        and all(is_value[1:])
        and fields[-1] not in ("NA", "NULL", "None")
    )


def _is_title(row: Row, width: int) -> bool:
    """Whether it is prose: several words in one field, or far too many fields."""
    return len(row.fields) > width + 1 or (len(row.fields) == 1 and " " in row.fields[0])


def _find_header(sample: Sample, header: bool | None) -> tuple[int, list[str] | None]:
    """The index of the first row of edges, and the header's fields."""
    at = None if header is False else named_header(sample)
    if at is None:
        rows = [at for at, row in enumerate(sample.rows) if not row.is_comment]
        at = next((at for at in rows if not _is_title(sample.rows[at], sample.width)), rows[0])
        # Only with a header below it is a single word sure to be a title, not a broken edge.
        wide = next(
            (later for later in rows if later >= at and len(sample.rows[later].fields) > 1), at
        )
        fields, below = sample.rows[wide].fields, sample.rows[wide + 1 :]
        if header is None:
            header = len(fields) > 1 and _is_header(fields, below, sample.width)
        if not header:
            return at, None
        at = wide
    fields = sample.rows[at].fields
    return at + 1, ([""] * (sample.width - len(fields)) + fields)[: sample.width]


def _find_roles(sample: Sample, first: int, header: list[str] | None) -> str:
    """A letter for each column, as in `_role`, with m for marks."""
    body = [
        row.fields
        for row in sample.rows[first:]
        if len(row.fields) == sample.width and not row.is_comment
    ]
    columns = list(zip(*body, strict=True)) or [()] * sample.width
    has_marks = [any(field in _MARKS for field in column) for column in columns]
    has_numbers = [any(map(is_number, column)) or not column for column in columns]
    roles = [_role(title) for title in header or ()]
    if not roles.count("a") == roles.count("b") == 1:
        roles = ["m" if marked else "?" for marked in has_marks]
        is_counter = list(columns[0]) in (
            [str(start + row) for row in range(len(body))] for start in (0, 1)
        )
        if (header and header[0] == "") or (
            is_counter and roles.count("?") > 2 and (sample.width > 3 or not has_numbers[2])
        ):
            roles[0] = "i"
        if roles.count("?") < 2:
            raise ValueError(
                f"line {sample.rows[0].line}: a list of edges needs two columns of nodes"
            )
        for role in "ab":
            roles[roles.index("?")] = role
    roles = [
        "m" if role in "?w" and marked else role
        for role, marked in zip(roles, has_marks, strict=True)
    ]
    unknown = [at for at, role in enumerate(roles) if role == "?"]
    if "w" not in roles and len(unknown) == 1:
        roles[unknown.pop()] = "w"
    if (
        roles.count("w") > 1
        or roles.count("m") > 1
        or (body and unknown and not ("w" in roles and all(has_numbers[at] for at in unknown)))
    ):
        raise ValueError(
            f"line {sample.rows[max(first - 1, 0)].line}: it is not clear which columns to read; "
            "a list of edges has two of nodes, and at most one each of weights and marks"
        )
    return "".join(roles)


def _check_header(words: list[str], nodes: list[str], row: Row) -> None:
    """A header whose words are also nodes may be an edge. A node called "target" alone is usual."""
    repeated = [word for word in words if not is_number(word) and word in nodes]
    is_usual = [word.lower() for word in words] in (["from", "to"], ["source", "target"])
    if len(repeated) > is_usual:
        raise ValueError(
            f"line {row.line} looks like a header, but {repeated[0]!r} is also a node below it; "
            "remove a repeated header, or pass header="
        )


def read(sample: Sample, header: bool | None) -> EdgeList:
    first, titles = _find_header(sample, header)
    roles = _find_roles(sample, first, titles)
    layout = ["name" if role in "abm" else "number" if role == "w" else "ignored" for role in roles]
    weights, indices, names, lines = sample.read(first, layout)
    named = [role for role in roles if role in "abm"]
    indices = indices.reshape(-1, len(named))
    ends, marks = indices[:, [named.index("a"), named.index("b")]], None
    if "m" in named:
        column = indices[:, named.index("m")]
        marks = np.array([_MARKS.get(name, 0) for name in names], np.uint8)[column]
        for row in np.flatnonzero(marks == 0)[:1]:
            raise ValueError(
                f"line {lines[row]}: {names[column[row]]!r} is not one of the marks "
                + " ".join(MARKS)
            )
        used, ends = np.unique(ends, return_inverse=True)
        names, ends = [names[at] for at in used.tolist()], ends.reshape(-1, 2)
    if titles and header is None:
        _check_header([titles[roles.index(role)] for role in "ab"], names, sample.rows[first - 1])
    nodes = Nodes(tuple(names), partial=True, textual=True)
    return EdgeList(nodes, ends, weights if "w" in roles else None, marks)
