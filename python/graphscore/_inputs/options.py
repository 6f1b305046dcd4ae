"""Checks on the options that several functions share."""

import math
from collections.abc import Collection, Iterable
from numbers import Real
from typing import Any, TypeVar

import numpy as np

_Name = TypeVar("_Name", bound=str)


def choose(option: str, given: _Name, choices: Collection[str]) -> _Name:
    if not isinstance(given, str):
        raise TypeError(f"{option} must be a string, not {type(given).__name__}")
    if given not in choices:
        raise ValueError(
            f"{option} is {given!r}; it must be one of {', '.join(map(repr, choices))}"
        )
    return given


def choose_several(option: str, given: str | Iterable[str], choices: Collection[str]) -> list[str]:
    """The distinct choices, in order. A lone string is one choice."""
    names = [given] if isinstance(given, str) else given
    return list(dict.fromkeys(choose(f"an item of {option}", name, choices) for name in names))


def flag(option: str, given: object) -> bool:
    if not isinstance(given, bool | np.bool_):
        raise TypeError(f"{option} must be True or False, not {given!r}")
    return bool(given)


def threshold_for(threshold: float, dtype: np.dtype[Any], option: str = "threshold") -> float:
    """The threshold as NumPy would round it to compare it with cells of `dtype`."""
    if type(threshold) is not float and not isinstance(threshold, Real):
        raise TypeError(f"{option} must be a number, not {type(threshold).__name__}")
    # A ranking's best threshold is -inf when calling every pair an edge scores best.
    if not (threshold >= 0 or threshold == -math.inf):
        raise ValueError(f"{option} is {threshold}; it must be at least 0")
    if threshold and dtype.kind == "f" and dtype.itemsize < 8:
        with np.errstate(over="ignore"):
            return float(dtype.type(threshold))
    return float(threshold)
