"""Groups of rows, by some parts of their keys."""

import math
from collections.abc import Hashable, Iterable, Iterator
from itertools import compress
from operator import index, itemgetter
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._inputs.edge_list import numbering
from .._inputs.nodes import some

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
        rows = [label if isinstance(label, tuple) and label else (label,) for label in labels]
        lengths, keys = np.fromiter(map(len, rows), np.intp, len(rows)), np.empty(len(rows), object)
        pooled = dict[int, dict[Hashable, None]]()
        for width in np.unique(lengths).tolist():
            alike = [*compress(rows, (lengths == width).tolist())]
            if wanted and not all(-width <= at < width for at in wanted):
                label = alike[0] if width > 1 else alike[0][0]
                raise ValueError(f"by is {by!r}, but the key {label!r} has no such part")
            kept = range(width - 1 or 1) if wanted is None else [at % width for at in wanted]
            columns = [_with_one_nan([*map(itemgetter(at), alike)]) for at in range(width)]
            own = [columns[at] for at in kept] or [[_EVERYTHING] * len(alike)]
            joined = zip(*own, strict=True) if len(own) > 1 else own[0]
            keys[lengths == width] = np.fromiter(joined, object, len(alike))
            for at in {*range(width)}.difference(kept):
                pooled.setdefault(at, {}).update(dict.fromkeys(columns[at]))
        distinct, members = numbering(keys.tolist())
        words = (f"key[{at}] = {some([*parts])}" for at, parts in sorted(pooled.items()))
        return cls([*distinct], members.astype(np.intp), "; and ".join(words))

    def rows(self) -> Iterator[tuple[Hashable, NDArray[np.intp]]]:
        ends = np.bincount(self.members, minlength=len(self.keys)).cumsum()
        return zip(self.keys, np.split(self.members.argsort(kind="stable"), ends), strict=False)


def _with_one_nan(parts: list[Hashable]) -> list[Hashable]:
    """One NaN equals another only if it is the same object."""
    if not any(issubclass(kind, (float, np.floating, tuple)) for kind in {*map(type, parts)}):
        return parts
    return [*map(_one_nan, parts)]


def _one_nan(part: Hashable) -> Hashable:
    if type(part) is tuple:
        return tuple(map(_one_nan, part))
    return math.nan if isinstance(part, float | np.floating) and part != part else part


def _positions(by: int | Iterable[int]) -> list[int]:
    try:
        return [*map(index, by)] if isinstance(by, Iterable) else [index(by)]
    except TypeError:
        raise TypeError(f"by must be positions in the keys, such as (0, 1), not {by!r}") from None
