"""Confusion counts, their rates, and what a random guess would score."""

import math
from dataclasses import dataclass
from operator import index
from typing import Any, ClassVar

import numpy as np

from .. import _core
from .results import LOSSES, MATCH_RATES, RATES, Measure, Result, measure_of


class _Rate:
    """A rate, by the core's formula of the same name."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, counts: "_Counts", owner: type | None = None) -> float:
        if counts is None:
            return self
        own = vars(counts)
        return _core.rate(self._name, tp=own["tp"], tn=own.get("tn", 0), fp=own["fp"], fn=own["fn"])


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else math.nan


@dataclass(frozen=True)
class Chance(Result):
    """The expected scores of a random guess, and its chance of at least as many true positives."""

    precision: float
    recall: float
    f1: float
    p_value: float

    _title = "A random guess with as many edges"


class _Counts(Result):
    _shape: ClassVar[str]
    _parts: ClassVar[tuple[str, ...]]
    _rates: ClassVar[tuple[str, ...]]

    precision = _Rate("tp / (tp + fp)")
    recall = _Rate("tp / (tp + fn)")
    f1 = _Rate("2 tp / (2 tp + fp + fn)")

    def to_dict(self, prefix: str = "") -> dict[str, Any]:
        return {prefix + name: getattr(self, name) for name in (*self._parts, *self._rates)}

    def measures(self, name: str = "") -> list[Measure]:
        if name:
            columns = [f"{name}_{part}" for part in self._parts]
            return [Measure(name, self._shape, "neither", columns, [], ["f1"])]
        return [
            measure_of(own, value, "lower" if own in LOSSES else "higher")
            for own, value in self.to_dict().items()
        ]


@dataclass(frozen=True)
class Matches(_Counts):
    """Counts of things that are right, wrong and missed, where nothing is a true negative."""

    tp: int
    fp: int
    fn: int

    _shape, _parts, _rates = "matches", ("tp", "fp", "fn"), MATCH_RATES


@dataclass(frozen=True)
class Confusion(_Counts):
    """True and false positives and negatives. A rate of 0/0 is NaN.

    >>> Confusion(tp=3, tn=10, fp=1, fn=2).precision
    0.75
    """

    tp: int
    tn: int
    fp: int
    fn: int

    tpr = _Rate("tp / (tp + fn)")
    fnr = _Rate("fn / (tp + fn)")
    fpr = _Rate("fp / (fp + tn)")
    tnr = _Rate("tn / (fp + tn)")
    fdr = _Rate("fp / (tp + fp)")
    npv = _Rate("tn / (tn + fn)")
    false_omission_rate = _Rate("fn / (tn + fn)")
    mcc = _Rate("Matthews's correlation coefficient.")

    _shape, _parts, _rates = "confusion", ("tp", "tn", "fp", "fn"), RATES
    # Set on counts of marks, which come in pairs and cannot be placed one by one.
    _is_tied = False

    def __init__(self, tp: int, tn: int, fp: int, fn: int) -> None:
        if not 0 <= index(tp) | index(tn) | index(fp) | index(fn) < 2**128:
            raise ValueError(f"counts must be from 0 to 2**128, not {(tp, tn, fp, fn)}")
        vars(self).update(tp=index(tp), tn=index(tn), fp=index(fp), fn=index(fn))

    def chance(self) -> Chance:
        """What a guess of as many edges, placed at random, would score (Petersen 2025).

        It applies to sets of undirected edges: `adjacency`, and a precision matrix's `edges`.
        """
        if self._is_tied:
            raise ValueError(
                "chance() holds for pairs that are drawn freely, and the two ends of a graph's "
                "edge are not; use adjacency.chance()"
            )
        true, guessed = self.tp + self.fn, self.tp + self.fp
        pairs = true + self.fp + self.tn
        hits = ratio(true * guessed, pairs)
        return Chance(
            precision=ratio(hits, guessed),
            recall=ratio(hits, true),
            f1=ratio(2 * hits, true + guessed),
            p_value=_hypergeometric_tail(self.tp, pairs, true, guessed),
        )


def count_rows(counts: dict[str, _Counts]) -> list[tuple[Any, ...]]:
    """A header, and a row to print for each."""
    shown = ("tp", "fp", "fn", "precision", "recall", "f1", "mcc")
    return [("", *shown), *((name, *map(own.to_dict().get, shown)) for name, own in counts.items())]


def _hypergeometric_tail(hits: int, pairs: int, true: int, guessed: int) -> float:
    """P(at least `hits`), by ratios of neighbouring terms: large factorials lose digits."""
    lowest, highest = max(0, true + guessed - pairs), min(true, guessed)
    if hits <= lowest:
        return 1.0
    mean = true * guessed // pairs
    # Beyond this distance from the mean, the terms underflow.
    reach = 200 + int(40 * math.sqrt((mean + 1) * (1 - true / pairs) * (1 - guessed / pairs)))
    if reach > 10**8:
        raise MemoryError(f"chance() is limited to about 10**12 expected hits, not {mean}")
    first, last = max(lowest, mean - reach), min(highest, mean + reach)
    step = np.arange(last - first, dtype=np.float64)
    gains = (float(true - first) - step) * (float(guessed - first) - step)
    losses = (float(first + 1) + step) * (float(pairs - true - guessed + first + 1) + step)
    logs = np.concatenate([[0.0], np.log(gains / losses).cumsum()])
    with np.errstate(under="ignore"):
        terms = np.exp(logs - logs.max())
        return min(1.0, float(terms[max(0, hits - first) :].sum() / terms.sum()))
