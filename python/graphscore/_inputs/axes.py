"""A matrix with labels on its axes."""

import re
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import Advice, refusal
from . import words
from .edge_list import EdgeList, numbering
from .labels import Labels, folded, is_generated, locate, some, spelled
from .matrices import Square
from .nodes import Nodes
from .request import Request


def labelled(
    values: NDArray[Any],
    rows: Labels | None,
    columns: Labels,
    argument: str,
    request: Request,
    may_count: bool = True,
) -> Square | EdgeList:
    """Matches the rows to the columns. With `may_count`, rows 0, 1, ... may be no labels."""
    if rows is not None and rows != columns:
        counts = may_count and len(rows) == len(columns) and _is_numbering(rows)
        if counts and not _are_numbers(columns):
            return _square(values, columns)
        is_doubtful = (
            counts
            and request.direction is None
            and [*map(spelled, rows)] != [*map(spelled, columns)]
        )
        if is_doubtful and not {*map(spelled, rows)}.isdisjoint(map(spelled, columns)):
            raise refusal(
                f"the rows of {argument} are numbered {some(rows[:3])}..., and its columns are "
                f"{some(columns[:3])}...; if the numbers only count the rows, leave them out, or "
                "give the rows the columns' labels",
                Advice("direction", "row_to_column", "if they are nodes"),
            )
        if is_doubtful:
            return _square(values, columns)
        for spelling in _SPELLINGS if len(rows) == len(columns) else ():
            order = locate([*map(spelling, columns)], [*map(spelling, rows)])
            if len(set(order.tolist()) - {-1}) == len(rows):
                names = (
                    columns if spelling in _SPELLINGS[:2] else [rows[at] for at in order.tolist()]
                )
                return _square(
                    values if (np.diff(order) == 1).all() else values[order], tuple(names)
                )
        is_shuffled = {*map(spelled, rows)} == {*map(str, range(len(columns)))}
        if may_count and is_shuffled and request.direction is None and not _are_numbers(columns):
            raise refusal(
                f"the rows of {argument} are numbered out of order, {some(rows[:3])}...; if row k "
                "is the node of column k, sort them, as with sort_index()",
                Advice("direction", "row_to_column", "if the numbers are other nodes"),
            )
        is_unnamed = (may_count and _is_numbering(columns)) or is_generated(columns)
        if (
            len(rows) == len(columns)
            and is_unnamed
            and not _are_numbers(rows)
            and {*rows}.isdisjoint(columns)
        ):
            return _square(values, rows)
        return _between(values, rows, columns, argument, request)
    return _square(values, columns)


def along_axes(
    found: Square | EdgeList, names: Sequence[Hashable], request: Request
) -> Square | EdgeList:
    """Axes named like (target, source) run from column to row."""
    ends = [] if None in names or request.direction else words.find_ends(names)
    return found.transposed() if ends and ends[0][:] == (1, 0, False) else found


def _as_in_r(label: Hashable) -> str:
    """What R's `read.csv` makes of a column's name."""
    name = re.sub(r"[^\w.]", ".", spelled(label))
    return name if re.match(r"[^\W\d_]|\.(?!\d)", spelled(label)) else f"X{name}"


_SPELLINGS: tuple[Callable[[Hashable], Hashable], ...] = (
    lambda label: label,
    spelled,
    folded,
    _as_in_r,
)


def _square(values: NDArray[Any], labels: Labels) -> Square:
    if _is_numbering(labels, (0,)):
        # "0", "1", ... is what pandas reads back from a frame that had no labels.
        textual = bool(labels) and isinstance(labels[0], str)
        return Square(values, Nodes(range(len(labels)), textual=textual), values.dtype)
    return Square(values, Nodes(labels), values.dtype)


def _between(
    values: NDArray[Any], rows: Labels, columns: Labels, argument: str, request: Request
) -> EdgeList:
    """Edges between the rows and the columns. Like a list of edges, it may lack isolated nodes."""
    by_text = {spelled(label): label for label in rows}
    columns = [by_text.get(spelled(label), label) for label in columns]
    if request.direction is None:
        sides = {"rows": (rows, set(columns)), "columns": (columns, set(rows))}
        only = {
            side: [label for label in own if label not in other]
            for side, (own, other) in sides.items()
        }
        raise refusal(
            f"the rows and columns of {argument} have different nodes ("
            + "; ".join(
                f"only the {side} have {some(labels)}" for side, labels in only.items() if labels
            )
            + "), and tools disagree on which way the edges of such a table point",
            Advice("direction", "row_to_column"),
            Advice("direction", "column_to_row"),
        )
    labels, places = numbering(columns, rows)
    # Zeros are listed too: they are a truth's candidates, and the strongest of p-values.
    down, across = np.nonzero(~np.isnan(values) | (places != np.arange(len(rows))[:, None]))
    weights = values[down, across]
    for at in np.flatnonzero(~np.isfinite(weights))[:1]:
        cell = f"{argument}[{rows[down[at]]!r}, {columns[across[at]]!r}]"
        raise ValueError(f"{cell} is {weights[at]}; every cell must be finite")
    weights = weights if weights.dtype.kind == "f" else weights.astype(np.float64)
    return EdgeList(Nodes(labels, partial=True), down, places[across], weights=weights)


def _is_numbering(labels: Labels, starts: tuple[int, ...] = (0, 1)) -> bool:
    return any(
        all(spelled(label) == str(number) for number, label in enumerate(labels, start))
        for start in starts
    )


def _are_numbers(labels: Labels) -> bool:
    return all(spelled(label).isdecimal() for label in labels)
