"""Joining what the core finds of each chunk into one table, with or without the rows that fail."""

from collections.abc import Callable, Iterable
from typing import Any, Literal, TypeAlias, get_args

import numpy as np

from .._errors import detail_of
from .._inputs.options import choose
from .._measures.results import Measure
from .records import FAILED, Notes
from .rows import Chunk, Rows
from .table import Table

OnError: TypeAlias = Literal["raise", "note"]


def failures(chunk: Chunk, found: Any) -> list[tuple[int, Exception | None]]:
    """The places in the chunk that were not scored, each with its error. A failed fit has none."""
    return [
        (at, chunk.failures.get(at, None if chunk.estimates[at] is None else error))
        for at, error in found["failures"]
    ]


def fill_table(
    rows: Rows,
    measures: Iterable[Measure],
    score: Callable[[Chunk], Any],
    errors: OnError,
    progress: bool | None,
) -> Table:
    """`score` calls the core's batch function. Any error carries the rows before it as `table`."""
    choose("errors", errors, get_args(OnError))
    filling = _Filling(rows, tuple(measures))
    try:
        for chunk in rows.chunks(progress):
            filling.add(chunk, score(chunk), errors)
    except (Exception, KeyboardInterrupt) as error:
        vars(error)["table"] = filling.table()
        raise
    return filling.table()


class _Filling:
    def __init__(self, rows: Rows, measures: tuple[Measure, ...]) -> None:
        self.rows, self.measures = rows, measures
        self.parts: dict[str, list[Any]] = {name: [] for own in measures for name in own.columns}
        self.notes: Notes = {}
        self.failed: list[int] = []
        self.length = 0

    def add(self, chunk: Chunk, found: Any, errors: OnError) -> None:
        length, refused = len(chunk.estimates), None
        for at, error in failures(chunk, found):
            if error and (errors == "raise" or detail_of(error).argument == "truth"):
                length, refused = at, self.rows.named(error, chunk.start + at)
                break
            reason = detail_of(error).sentence() if error else FAILED
            self.notes[chunk.start + at] = {"estimate": reason}
            self.failed.append(chunk.start + at)
        for at, measure, reason in found["notes"]:
            if at < length:
                self.notes.setdefault(chunk.start + at, {})[measure] = reason
        for name, column in found["columns"].items():
            self.parts[name].append(_narrowed(column[:length]) if chunk.start else column[:length])
        self.length += length
        if refused:
            raise refused

    def table(self) -> Table:
        stored = {
            name: _joined(self.parts.pop(name), measure.shape in ("real", "distance"))[
                : self.length
            ]
            for measure in self.measures
            for name in measure.columns
        }
        failed = np.zeros(self.length, bool)
        failed[[row for row in self.failed if row < self.length]] = True
        labels = self.rows.labels and self.rows.labels[: self.length]
        return Table(stored, self.measures, labels, dict(sorted(self.notes.items())), failed)


def _narrowed(column: Any) -> Any:
    """Small graphs have small counts, so a long batch takes far less than its columns do."""
    if column.dtype.kind == "f":
        return column.astype(float)
    return (
        column if column.itemsize < 4 else column.astype(np.min_scalar_type(column.max(initial=0)))
    )


def _joined(parts: list[Any], is_real: bool) -> Any:
    if len(parts) > 1:
        return np.concatenate([_narrowed(parts[0]), *parts[1:]])
    return parts[0] if parts else np.zeros(0, float if is_real else int)
