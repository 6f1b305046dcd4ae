"""Walking through the rows of an experiment in bounded chunks, with a progress bar."""

import os
import sys
import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sized
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from .._errors import REFUSALS, amended
from .._inputs import is_several
from .._inputs.options import flag
from .._measures.results import Measure
from .table import Table

_CHUNK_CELLS = 8_000_000
_CHUNK_ROWS = 8192
# A slow generator ends its chunk after this long, and a batch gets a bar after it.
_PATIENCE_SECONDS = 0.5
_END = object()


class Chunk(NamedTuple):
    start: int
    # One truth for the whole batch, or one for each estimate.
    truths: list[Any]
    estimates: Any


class Rows:
    """The estimates of a batch, each with its truth.

    `prepare` reads a truth. `keep` makes an estimate from an iterator safe to hold, since a sampler
    may yield one buffer again and again. `size_of` gives a prepared truth's number of nodes.
    """

    def __init__(
        self,
        truth: Any,
        estimates: Any,
        prepare: Callable[[Any], Any],
        keep: Callable[[Any], Any],
        size_of: Callable[[Any], int],
    ) -> None:
        if not (is_several(estimates) or (isinstance(estimates, list) and not estimates)):
            raise TypeError(
                "estimates must be a 3-D array, an iterable or a dict of estimates, "
                f"not one {type(estimates).__name__}"
            )
        if hasattr(estimates, "tocoo"):
            raise TypeError("estimates is one sparse array; pass a list of sparse matrices")
        self.labels: tuple[Hashable, ...] | None = None
        if isinstance(estimates, Mapping):
            self.labels, estimates = tuple(estimates), list(estimates.values())
        self._estimates = estimates
        self._prepare, self._keep, self._size_of = prepare, keep, size_of
        self._shared, self._truths = [], None
        if not is_several(truth):
            self._shared = [prepare(truth)]
        elif not isinstance(truth, Mapping):
            self._truths = iter(truth)
        elif self.labels is None or set(truth) != set(self.labels):
            raise ValueError("truth is a dict, so estimates must be a dict with the same keys")
        else:
            self._truths = map(truth.__getitem__, self.labels)

    def table(
        self, measures: Iterable[Measure], score: Callable[[Chunk], Any], progress: bool | None
    ) -> Table:
        """Joins what the core's batch function, which `score` calls, finds of each chunk."""
        measures = tuple(measures)
        parts: dict[str, list[Any]] = {name: [] for measure in measures for name in measure.columns}
        notes: dict[int, dict[str, str]] = {}
        for chunk in self._shown_chunks(progress):
            found = score(chunk)
            for row, error in found["failures"]:
                raise self._named(error, chunk.start + row)
            for row, measure, reason in found["notes"]:
                notes.setdefault(chunk.start + row, {})[measure] = reason
            for name, column in found["columns"].items():
                parts[name].append(_narrowed(column) if chunk.start else column)
        stored = {
            name: _joined(parts.pop(name), float if measure.shape in ("real", "distance") else int)
            for measure in measures
            for name in measure.columns
        }
        return Table(stored, measures, self.labels, notes)

    def _named(self, error: Exception, row: int) -> Exception:
        return amended(error, row=repr(row if self.labels is None else self.labels[row]))

    def convert(
        self, function: Callable[..., Any], start: int, *columns: Iterable[Any]
    ) -> list[Any]:
        """Maps `function` over rows from `start` on, naming the row that fails."""
        results: list[Any] = []
        try:
            for arguments in zip(*columns, strict=False):
                results.append(function(*arguments))
        except REFUSALS as error:
            raise self._named(error, start + len(results)) from None
        return results

    def _shown_chunks(self, progress: bool | None) -> Iterator[Chunk]:
        total = len(self._estimates) if isinstance(self._estimates, Sized) else None
        wanted = _is_interactive() if progress is None else flag("progress", progress)
        began, bar = time.monotonic(), None
        try:
            for chunk in self._chunks():
                yield chunk
                if (
                    wanted
                    and bar is None
                    and (progress or time.monotonic() - began > _PATIENCE_SECONDS)
                ):
                    bar = _progress_bar(total, chunk.start, required=bool(progress))
                    wanted = bar is not None
                if bar is not None:
                    bar.update(len(chunk.estimates))
        finally:
            if bar is not None:
                bar.close()

    def _chunks(self) -> Iterator[Chunk]:
        sliceable = isinstance(self._estimates, list) or (
            isinstance(self._estimates, np.ndarray) and self._estimates.ndim == 3
        )
        iterator = iter(() if sliceable else self._estimates)
        start, truths = 0, self._shared
        while True:
            # Until a truth has been read, nothing is known of the size.
            cells = max(1, self._size_of(truths[-1])) ** 2 if truths else _CHUNK_CELLS
            length = min(max(_CHUNK_CELLS // cells, os.cpu_count() or 1), _CHUNK_ROWS)
            estimates = (
                self._estimates[start : start + length]
                if sliceable
                else self._take(iterator, start, length)
            )
            if self._truths is not None:
                truths = self.convert(self._prepare, start, islice(self._truths, len(estimates)))
                if len(truths) < len(estimates) or (
                    not truths and next(self._truths, _END) is not _END
                ):
                    more = "fewer" if len(estimates) else "more"
                    raise ValueError(
                        f"there are {more} truths than estimates; give one, or one for each"
                    )
            if not len(estimates):
                return
            yield Chunk(start, truths, estimates)
            start += len(estimates)

    def _take(self, iterator: Iterator[Any], start: int, length: int) -> list[Any]:
        taken: list[Any] = []
        deadline = time.monotonic() + _PATIENCE_SECONDS
        for estimate in islice(iterator, length):
            try:
                taken.append(self._keep(estimate))
            except REFUSALS as error:
                raise self._named(error, start + len(taken)) from None
            if time.monotonic() > deadline:
                break
        return taken


def _narrowed(column: Any) -> Any:
    """Small graphs have small counts, so a long batch takes far less than its columns do."""
    is_real = column.dtype.kind == "f"
    return column.astype(float if is_real else np.min_scalar_type(column.max(initial=0)))


def _joined(parts: list[Any], dtype: type) -> Any:
    if len(parts) > 1:
        return np.concatenate([_narrowed(parts[0]), *parts[1:]])
    return parts[0] if parts else np.zeros(0, dtype)


def _is_interactive() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def _progress_bar(total: int | None, done: int, *, required: bool) -> Any:
    try:
        from tqdm.auto import tqdm
    except ImportError:
        if required:
            raise
        return None
    return tqdm(total=total, initial=done, unit=" estimates", leave=required)
