"""Joining what the core finds of each chunk into one table, with or without the rows that fail."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import repeat
from typing import Any, Literal, TypeAlias, get_args

import numpy as np

from .._errors import detail_of
from .._inputs.options import choose
from .._measures.results import Measure
from .records import FAILED, Notes
from .rows import Chunk, Rows
from .table import Table

OnError: TypeAlias = Literal["raise", "note"]
_WAYS = get_args(OnError)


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
    choose("errors", errors, _WAYS)
    filling = _Filling(rows, tuple(measures))
    try:
        for chunk in rows.chunks(progress):
            filling.add(chunk, score(chunk), errors)
    except (Exception, KeyboardInterrupt) as error:
        with suppress(MemoryError):
            vars(error)["table"] = filling.table()
        raise
    return filling.table()


def columns_of(measures: Iterable[Measure], counts: Any, reals: Any) -> dict[str, Any]:
    """By name, from the core's two arrays."""
    rows = iter(counts), iter(reals)
    return {name: next(rows[own.is_real]) for own in measures for name in own.columns}


def notes_of(found: Any) -> Iterable[tuple[int, str, str]]:
    """Each as a place in the chunk, a measure and the reason."""
    return zip(found["noted_rows"], found["noted_measures"], found["reasons"], strict=True)


class _Filling:
    def __init__(self, rows: Rows, measures: tuple[Measure, ...]) -> None:
        self.rows, self.measures = rows, measures
        self.counts, self.reals = _Columns(int), _Columns(float)
        self.notes: Notes = {}
        self.length = 0

    def add(self, chunk: Chunk, found: Any, errors: OnError) -> None:
        length, refused = len(chunk.estimates), None
        for at, error in failures(chunk, found):
            if error and (errors == "raise" or detail_of(error).argument == "truth"):
                length, refused = at, self.rows.named(error, chunk.start + at)
                break
            reason = detail_of(error).sentence() if error else FAILED
            self.notes[chunk.start + at] = {"estimate": reason}
        for at, measure, reason in notes_of(found):
            if at < length:
                self.notes.setdefault(chunk.start + at, {})[measure] = reason
        self.counts.extend(found["counts"][:, :length])
        if len(found["reals"]):
            self.reals.extend(found["reals"][:, :length])
        self.length += length
        if refused:
            raise refused

    def table(self) -> Table:
        counts, reals = self.counts.first(self.length), self.reals.first(self.length)
        failed = np.zeros(self.length, bool)
        labels = self.rows.labels and self.rows.labels[: self.length]
        notes = {row: self.notes[row] for row in sorted(self.notes) if row < self.length}
        if notes:
            failed[[row for row, reasons in notes.items() if "estimate" in reasons]] = True
        return Table(columns_of(self.measures, counts, reals), self.measures, labels, notes, failed)


class _Columns:
    """They grow in place, since joining the chunks at the end would hold every cell twice."""

    def __init__(self, kind: type) -> None:
        self._kind: np.dtype[Any] = np.dtype(kind)
        # The first chunk, which is often the only one, stays as it came.
        self._columns: Any = None

    def extend(self, block: Any) -> None:
        if self._columns is None:
            self._kind, self._columns = block.dtype, block
            return
        kind = np.promote_types(self._kind, block.dtype)
        if kind != self._kind or not isinstance(self._columns, list):
            widened = [bytearray(own.astype(kind).data) for own in self.first(None)]
            self._kind, self._columns = kind, widened
        for own, more in zip(self._columns, block, strict=True):
            own.extend(np.ascontiguousarray(more, kind).data)

    def first(self, length: int | None) -> Any:
        if isinstance(self._columns, list):
            return [np.frombuffer(own, self._kind)[:length] for own in self._columns]
        return (
            repeat(np.zeros(0, self._kind)) if self._columns is None else self._columns[:, :length]
        )
