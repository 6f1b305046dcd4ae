"""Groups of rows, by some parts of their keys."""

import math
from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from operator import index
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._inputs.edge_list import numbering
from .._inputs.labels import some

# Positions in the keys.
By: TypeAlias = int | Iterable[int] | None

_EVERYTHING = "all"


class Groups(NamedTuple):
    keys: list[Hashable]
    # For each row, an index into those.
    members: NDArray[np.intp]
    # What varies within a group, in words.
    pooled: str

    @classmethod
    def of(cls, labels: tuple[Hashable, ...] | None, length: int, by: By) -> "Groups":
        """A key of one part stands for itself, and one of none is "all"."""
        wanted = None if by is None else _positions(by)
        if labels is None:
            if wanted:
                raise ValueError("by names parts of the keys, but the rows have none; use a dict")
            return cls([_EVERYTHING], np.zeros(length, np.intp), "all the rows")
        parts, numbers, lengths = _numbered_parts(labels)
        starts, firsts = lengths.cumsum() - lengths, np.empty(len(labels), np.intp)
        # A group's key by its first row; and for each other position, a row with each part.
        keys, pooled = dict[int, Hashable](), dict[int, dict[int, int]]()
        for width in np.bincount(lengths).nonzero()[0].tolist():
            rows = (lengths == width).nonzero()[0]
            if wanted and not all(-width <= at < width for at in wanted):
                raise ValueError(f"by is {by!r}, but the key {labels[rows[0]]!r} has no such part")
            kept = range(width - 1 or 1) if wanted is None else [at % width for at in wanted]
            columns = [numbers[starts[rows] + at] for at in range(width)]
            alike = _first_alike([columns[at] for at in kept], len(rows), parts)
            firsts[rows] = rows[alike]
            for row in rows[alike == np.arange(len(rows))].tolist():
                own = tuple(_part(labels, at, row) for at in kept) or (_EVERYTHING,)
                keys[row] = own if len(own) > 1 else own[0]
            for at in {*range(width)}.difference(kept):
                _, first = np.unique(columns[at], return_index=True)
                first.sort()
                found = zip(columns[at][first].tolist(), rows[first].tolist(), strict=True)
                pooled.setdefault(at, {}).update(found)
        # Keys of different lengths may leave the same parts.
        leaders = sorted(keys)
        distinct, groups = numbering(map(keys.__getitem__, leaders))
        group_of = np.empty(len(labels), np.intp)
        group_of[leaders] = groups
        words = (
            f"key[{at}] = {some([*own.values()], partial(_part, labels, at))}"
            for at, own in sorted(pooled.items())
        )
        return cls([*distinct], group_of[firsts], "; and ".join(words))

    def rows(self) -> Iterator[tuple[Hashable, NDArray[np.intp]]]:
        ends = np.bincount(self.members, minlength=len(self.keys)).cumsum()
        return zip(self.keys, np.split(self.members.argsort(kind="stable"), ends), strict=False)


def _numbered_parts(labels: tuple[Hashable, ...]) -> tuple[int, NDArray[Any], NDArray[np.intp]]:
    """How many distinct parts there are, each part's number, and each key's length."""
    parts: dict[Hashable, int] = {}
    found = _core.number_parts(labels, parts)
    numbers = found["numbers"]
    if any(issubclass(kind, (float, np.floating, tuple)) for kind in {*map(type, parts)}):
        numbers = numbering(map(_one_nan, parts))[1][numbers]
    return len(parts), numbers, found["lengths"].astype(np.intp)


def _first_alike(columns: list[NDArray[Any]], length: int, bound: int) -> NDArray[np.intp]:
    """For each row, the first that has the same numbers. They are all below `bound`."""
    alike = np.zeros(length, np.intp)
    for column in columns:
        _, first, same = np.unique(alike * bound + column, return_index=True, return_inverse=True)
        alike = first[same]
    return alike


def _part(labels: tuple[Hashable, ...], at: int, row: int) -> Hashable:
    label = labels[row]
    return _one_nan(label[at] if isinstance(label, tuple) and label else label)


def _one_nan(part: Hashable) -> Hashable:
    """One NaN equals another only if it is the same object."""
    if type(part) is tuple:
        return tuple(map(_one_nan, part))
    return math.nan if isinstance(part, float | np.floating) and part != part else part


def _positions(by: int | Iterable[int]) -> list[int]:
    try:
        return [*map(index, by)] if isinstance(by, Iterable) else [index(by)]
    except TypeError:
        raise TypeError(f"by must be positions in the keys, such as (0, 1), not {by!r}") from None
