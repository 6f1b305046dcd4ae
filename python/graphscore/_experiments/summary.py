"""The mean, spread and count of each measure, for each group of an experiment's rows."""

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from operator import index
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from .._display import markup
from .._display.grid import Displayed, Grid, shown_rows
from .._inputs.options import choose
from .groups import Groups

Spread: TypeAlias = Literal["se", "sd"]
_PARTS = ("mean", "sd", "se", "n")


class Statistics(NamedTuple):
    """Over the n runs where the measure is not NaN. The sd divides by n - 1."""

    mean: float
    sd: float
    n: int

    @property
    def se(self) -> float:
        """The standard error of the mean, sd / √n."""
        return self.sd / math.sqrt(self.n) if self.n else math.nan


@dataclass(frozen=True, repr=False, eq=False)
class Summary(Displayed, Mapping[Hashable, dict[str, Statistics]]):
    """`summary[group][measure]` is its `Statistics`. Rows with no keys are the group "all"."""

    _numbers: dict[Hashable, int]
    # For each measure, the groups' means, sds and counts.
    _columns: dict[str, tuple[NDArray[Any], NDArray[Any], NDArray[Any]]]
    _shown: tuple[str, ...]
    _pooled: str

    def _statistics(self, number: int, name: str) -> Statistics:
        return Statistics(*(column[number].item() for column in self._columns[name]))

    def __getitem__(self, group: Hashable) -> dict[str, Statistics]:
        if group not in self._numbers and isinstance(group, tuple) and len(group) == 1:
            group = group[0]
        return {name: self._statistics(self._numbers[group], name) for name in self._columns}

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._numbers)

    def __len__(self) -> int:
        return len(self._numbers)

    def to_dict(self) -> dict[Hashable, dict[str, float]]:
        """For each group, flat keys such as "shd_mean"."""
        return {
            group: {
                f"{name}_{part}": getattr(statistics, part)
                for name, statistics in measures.items()
                for part in _PARTS
            }
            for group, measures in self.items()
        }

    def to_pandas(self) -> Any:
        """A row for each group, with the columns of `to_dict()`."""
        import pandas

        return pandas.DataFrame(list(self.to_dict().values()), index=pandas.Index(list(self)))

    def to_latex(self, spread: Spread = "se", *, digits: int | None = None) -> str:
        """A `tabular` of "mean (se)" or "mean (sd)", which needs no package.

        digits: after the point. By default a column's smallest mean keeps three figures.
        """
        return markup.latex(*self._paper(spread, digits))

    def to_markdown(self, spread: Spread = "se", *, digits: int | None = None) -> str:
        """The same table as `to_latex`, in GitHub's Markdown."""
        return markup.markdown(*self._paper(spread, digits))

    def _paper(self, spread: Spread, digits: int | None) -> tuple[list[list[markup.Cell]], int]:
        """The rows, and how many of their cells are the group's."""
        choose("spread", spread, get_args(Spread))
        if digits is not None and not 0 <= index(digits) <= 17:
            raise ValueError(f"digits is {digits}; it must be from 0 to 17")
        keys = [key if isinstance(key, tuple) else (key,) for key in self]
        width = max(map(len, keys), default=1)
        forms = {name: _form(self._columns[name][0], digits) for name in self._shown}
        rows: list[list[markup.Cell]] = [[*[""] * width, *self._shown, "n"]]
        for number, key in enumerate(keys):
            own = {name: self._statistics(number, name) for name in self._shown}
            counts = sorted({statistics.n for statistics in own.values()})
            cells = (
                markup.Figure(statistics.mean, getattr(statistics, spread), forms[name])
                for name, statistics in own.items()
            )
            runs = " to ".join(map(str, counts[:1] + counts[1:][-1:]))
            rows.append([*map(str, key), *[""] * (width - len(key)), *cells, runs])
        return rows, width

    def _grid(self) -> Grid:
        keys = list(self)
        rows: list[list[object]] = [["measure", "group", *_PARTS]]
        for name in self._shown:
            for number in shown_rows(len(keys)):
                if number is None:
                    rows.append(["..."] * len(rows[0]))
                else:
                    own = self._statistics(number, name)
                    rows.append([name, str(keys[number]), *(getattr(own, part) for part in _PARTS)])
        return Grid(f"Means over {self._pooled}" if self._pooled else "", rows)


def _form(means: NDArray[Any], digits: int | None) -> str:
    sizes = abs(means[np.isfinite(means) & (means != 0)])
    if digits is None and len(sizes):
        digits = max(2 - math.floor(math.log10(sizes.min())), 1)
        if digits > 6 or sizes.max() >= 1e9:
            return ".2e"
    return f".{2 if digits is None else digits}f"


def summarise(
    groups: Groups, columns: Iterable[tuple[str, NDArray[Any]]], shown: Iterable[str]
) -> Summary:
    found, size = {}, len(groups.keys)
    for name, column in columns:
        defined = ~np.isnan(column)
        members, values = groups.members[defined], column[defined]
        counts = np.bincount(members, minlength=size)
        with np.errstate(all="ignore"):
            means = np.bincount(members, values, size) / counts
            # A second pass takes out the rounding, so that equal values have no spread.
            means += np.nan_to_num(np.bincount(members, values - means[members], size) / counts)
            squares = np.bincount(members, (values - means[members]) ** 2, size)
            deviations = np.sqrt(squares / np.maximum(counts - 1, 0))
        deviations[counts < 2] = np.nan
        found[name] = means, deviations, counts
    numbers = {key: number for number, key in enumerate(groups.keys)}
    return Summary(numbers, found, tuple(shown), groups.pooled)
