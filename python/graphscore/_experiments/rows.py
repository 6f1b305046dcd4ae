"""Walking through the rows of an experiment in bounded chunks, each estimate with its truth."""

import os
import time
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sized
from itertools import chain, cycle, islice
from typing import Any, NamedTuple

import numpy as np

from .._errors import REFUSALS, amended
from .._inputs import is_several, learners
from .._inputs.labels import some
from .._inputs.libraries import reader_for
from .progress import PATIENCE_SECONDS, with_progress
from .records import keyed

_CHUNK_CELLS = 8_000_000
_CHUNK_ROWS = 8192
_CORES = os.cpu_count() or 1
_END = object()


class Chunk(NamedTuple):
    start: int
    # One truth for the whole batch, or one for each estimate.
    truths: list[Any]
    estimates: Any
    # By their place in the chunk, the estimates that could not be read. They have become None.
    failures: dict[int, Exception]

    def converted(self, function: Callable[[Any, Any], Any]) -> list[Any]:
        """`function` of each truth and its estimate, or None where that fails."""
        results: list[Any] = []
        for at, (truth, estimate) in enumerate(zip(cycle(self.truths), self.estimates)):
            try:
                results.append(None if estimate is None else function(truth, estimate))
            except REFUSALS as error:
                self.failures[at] = error
                results.append(None)
        return results


def _ending(label: Hashable, known: Container[Hashable]) -> Hashable:
    if not (isinstance(label, tuple) and label):
        return _END
    return next((label[at:] for at in range(len(label)) if label[at:] in known), label[-1])


class Rows:
    """The estimates of a batch, each with its truth.

    `prepare` reads a truth. `keep` takes an estimate from an iterator, with its truth, and makes it
    safe to hold, since a sampler may yield one buffer again and again. `size_of` gives a prepared
    truth's number of nodes.
    """

    def __init__(
        self,
        truth: Any,
        estimates: Any,
        prepare: Callable[[Any], Any],
        keep: Callable[[Any, Any], Any],
        size_of: Callable[[Any], int],
        argument: str = "estimates",
    ) -> None:
        estimates = learners.samples_of(estimates, argument)
        if reader_for(estimates) is learners.lagged or hasattr(estimates, "__graphscore_lagged__"):
            learners.lagged(estimates, argument, False)
        if not (is_several(estimates) or (isinstance(estimates, list) and not estimates)):
            raise TypeError(
                f"{argument} must be a 3-D array, an iterable or a dict of {argument}, "
                f"not one {type(estimates).__name__}"
            )
        if hasattr(estimates, "tocoo"):
            raise TypeError(f"{argument} is one sparse array; pass a list of sparse matrices")
        self.labels, self._estimates = keyed(estimates)
        self._prepare, self._keep, self._size_of = prepare, keep, size_of
        self._argument, self._shared, self._truths = argument, [], None
        if not is_several(truth):
            self._shared = [prepare(truth)]
            return
        keys, truths = keyed(truth)
        if keys is None and not (hasattr(type(truth), "iloc") and self.labels):
            self._truths = iter(truths)
        else:
            has_index = self.labels is None and hasattr(type(estimates), "iloc")
            labels = tuple(range(len(estimates))) if has_index else self.labels
            self._truths = self._by_key(keys or tuple(range(len(truths))), truths, labels)

    def _by_key(
        self, keys: tuple[Hashable, ...], truths: list[Any], labels: tuple[Hashable, ...] | None
    ) -> Iterator[Any]:
        """A truth has the whole key of its estimate, or the last parts of it."""
        if keys == labels:
            return iter(truths)
        known = dict(zip(keys, truths, strict=True))
        if len(known) < len(keys):
            raise ValueError("truth has a key more than once")
        if labels is not None and known.keys() == {*labels}:
            return map(known.__getitem__, labels)
        seeds = [_ending(label, known) for label in labels or ()]
        if labels is None or not known.keys() >= {*seeds}:
            found = "no keys" if labels is None else some(labels[:3])
            raise ValueError(
                "truth is a dict, so estimates must be a dict with the same keys, or keys that "
                f"end in those; truth has {some(keys[:3])} and estimates has {found}"
            )
        # Each of these serves several rows, and is read once.
        prepare, prepared = self._prepare, dict[Hashable, Any]()

        def prepare_once(seed: Hashable) -> Any:
            if seed not in prepared:
                prepared[seed] = prepare(known[seed])
            return prepared[seed]

        self._prepare = prepare_once
        return iter(seeds)

    def first(self) -> Any:
        """The first estimate, which is still to come."""
        rest = iter(self._estimates)
        peeked = [*islice(rest, 1)]
        if rest is self._estimates or not isinstance(self._estimates, Sized):
            self._estimates = chain(peeked, rest)
        return next(iter(peeked), None)

    def named(self, error: Exception, row: int) -> Exception:
        label = row if self.labels is None else self.labels[row]
        return amended(error, row=f"{self._argument}[{label!r}]")

    def chunks(self, progress: bool | None) -> Iterator[Chunk]:
        """If reading a row fails or is interrupted, the rows before it still come first."""
        total = len(self._estimates) if isinstance(self._estimates, Sized) else None
        return with_progress(self._chunks(), lambda chunk: len(chunk.estimates), total, progress)

    def _chunks(self) -> Iterator[Chunk]:
        is_held = isinstance(self._estimates, list) or (
            isinstance(self._estimates, np.ndarray) and self._estimates.ndim == 3
        )
        iterator, start, truths = iter(self._estimates), 0, self._shared
        while True:
            # Until a truth has been read, nothing is known of the size.
            cells = max(1, self._size_of(truths[-1])) ** 2 if truths else _CHUNK_CELLS
            length = min(max(_CHUNK_CELLS // cells, _CORES), _CHUNK_ROWS)
            if is_held and self._truths is None:
                if type(self._estimates) is np.ndarray:
                    # Rows of an array need no objects of their own.
                    length = min(max(4 * _CHUNK_CELLS // cells, length), 8 * _CHUNK_ROWS)
                chunk = Chunk(start, self._shared, self._estimates[start : start + length], {})
            else:
                chunk = Chunk(start, self._shared or [], [], {})
                try:
                    self._fill(chunk, islice(self._paired(iterator), length), is_held)
                except (Exception, KeyboardInterrupt):
                    yield from [chunk] * bool(chunk.estimates)
                    raise
            if not len(chunk.estimates):
                return
            yield chunk
            start, truths = start + len(chunk.estimates), chunk.truths[-1:]
            # The caller still holds this chunk while the next one is read.
            for held in chunk.estimates, chunk.truths:
                if isinstance(held, list) and held is not self._shared:
                    held.clear()

    def _paired(self, estimates: Iterator[Any]) -> Iterator[tuple[Any, Any]]:
        """A truth and then its estimate, as a loop over `zip` would take them."""
        if self._truths is None:
            return zip(cycle([None]), estimates)
        return iter(zip(chain(self._truths, [_END]), chain(estimates, [_END]), strict=False))

    def _fill(self, chunk: Chunk, pairs: Iterable[tuple[Any, Any]], is_held: bool) -> None:
        deadline, cells = time.monotonic() + PATIENCE_SECONDS, 0
        for at, (truth, estimate) in enumerate(pairs):
            if truth is _END or estimate is _END:
                if truth is estimate:
                    return
                more = "fewer" if truth is _END else "more"
                raise ValueError(
                    f"there are {more} truths than estimates; give one, or one for each"
                )
            try:
                prepared = [] if self._truths is None else [self._prepare(truth)]
            except REFUSALS as error:
                raise self.named(error, chunk.start + at) from None
            try:
                kept = (
                    estimate
                    if is_held or estimate is None
                    else self._keep(estimate, (prepared or self._shared)[0])
                )
            except REFUSALS as error:
                chunk.failures[at], kept = error, None
            chunk.truths.extend(prepared)
            chunk.estimates.append(kept)
            cells += self._size_of(prepared[0]) ** 2 if prepared else 0
            if cells > _CHUNK_CELLS and at + 1 >= _CORES:
                return
            # A failure may end the batch, and a slow generator should then not run on.
            if kept is not estimate and (kept is None or time.monotonic() > deadline):
                return
