"""Groups of rows, by some parts of their keys."""

import math
from collections.abc import Hashable, Iterable, Iterator
from operator import index
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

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
        numbers: dict[Hashable, int] = {}
        members, pooled = [], dict[int, dict[Hashable, None]]()
        for label in labels:
            parts = label if isinstance(label, tuple) and label else (label,)
            # One NaN equals another only if it is the same object.
            parts = tuple(
                math.nan if isinstance(own, float) and own != own else own for own in parts
            )
            if wanted and not all(-len(parts) <= at < len(parts) for at in wanted):
                raise ValueError(f"by is {by!r}, but the key {label!r} has no such part")
            kept = (
                range(len(parts) - 1 or 1) if wanted is None else [at % len(parts) for at in wanted]
            )
            key = tuple(parts[at] for at in kept) or (_EVERYTHING,)
            members.append(numbers.setdefault(key[0] if len(key) == 1 else key, len(numbers)))
            for at, part in enumerate(parts):
                if at not in kept:
                    pooled.setdefault(at, {})[part] = None
        words = (f"key[{at}] = {some([*parts])}" for at, parts in sorted(pooled.items()))
        return cls([*numbers], np.array(members, np.intp), "; and ".join(words))

    def rows(self) -> Iterator[tuple[Hashable, NDArray[np.intp]]]:
        ends = np.bincount(self.members, minlength=len(self.keys)).cumsum()
        return zip(self.keys, np.split(self.members.argsort(kind="stable"), ends), strict=False)


def _positions(by: int | Iterable[int]) -> list[int]:
    try:
        return [*map(index, by)] if isinstance(by, Iterable) else [index(by)]
    except TypeError:
        raise TypeError(f"by must be positions in the keys, such as (0, 1), not {by!r}") from None
