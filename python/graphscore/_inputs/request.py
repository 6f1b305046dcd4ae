"""What the caller has said about an input, and what it is wanted for."""

from collections.abc import Collection
from typing import Any, Literal, NamedTuple

from .. import _core
from .._typing import Columns, Direction
from .options import choose


class Request(NamedTuple):
    # Whether only the edges matter, or the weights too: to be cut at a threshold, or as scores.
    purpose: Literal["edges", "cut", "scores"] = "edges"
    format: str | None = None
    columns: Columns | None = None
    direction: Direction | None = None
    # Whether each edge has a lag, whose column is then the third of `columns`.
    has_lags: bool = False


def checked(
    purpose: Any,
    format: str | None,
    formats: Collection[str],
    columns: Any,
    direction: Direction | None,
    has_lags: bool = False,
) -> Request:
    if format is not None:
        choose("format", format, formats)
    if direction is not None:
        choose("direction", direction, _core.OPTIONS["direction"])
    if columns is not None:
        needed = "cause, effect, lag" if has_lags else "from, to"
        if isinstance(columns, str | set) or len(columns := tuple(columns)) - has_lags not in (
            2,
            3,
        ):
            raise ValueError(f"columns is {columns!r}; it must be ({needed}) or ({needed}, weight)")
        if format not in (None, "edges", "xlsx"):
            raise ValueError(f"columns applies to tables of edges, not to the format {format!r}")
    return Request(purpose, format or ("edges" if columns else None), columns, direction, has_lags)
