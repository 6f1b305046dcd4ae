"""The mean, standard deviation and count of each measure, for each method of an experiment."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._display.grid import Displayed, Grid


class Statistics(NamedTuple):
    """Over the n runs where the measure is not NaN. The sd divides by n - 1."""

    mean: float
    sd: float
    n: int


@dataclass(frozen=True, repr=False, eq=False)
class Summary(Displayed, Mapping[Hashable, dict[str, Statistics]]):
    """`summary[method][measure]` is its `Statistics`. Unlabelled rows are the method "all"."""

    _groups: dict[Hashable, dict[str, Statistics]]
    _shown: tuple[str, ...]

    def __getitem__(self, method: Hashable) -> dict[str, Statistics]:
        return self._groups[method]

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._groups)

    def __len__(self) -> int:
        return len(self._groups)

    def to_dict(self) -> dict[Hashable, dict[str, float]]:
        """For each method, flat keys such as "shd_mean"."""
        return {
            method: {
                f"{name}_{part}": value
                for name, statistics in measures.items()
                for part, value in statistics._asdict().items()
            }
            for method, measures in self.items()
        }

    def to_pandas(self) -> Any:
        """A row for each method, with the columns of `to_dict()`."""
        import pandas

        return pandas.DataFrame(list(self.to_dict().values()), index=list(self))

    def _grid(self) -> Grid:
        rows = [(name, str(method), *self[method][name]) for name in self._shown for method in self]
        return Grid("", [("measure", "method", "mean", "sd", "n"), *rows])


def method_of(label: Hashable) -> Hashable:
    return label[0] if isinstance(label, tuple) and label else label


def summarise(
    labels: tuple[Hashable, ...] | None,
    length: int,
    columns: Iterable[tuple[str, NDArray[Any]]],
    shown: Iterable[str],
) -> Summary:
    numbers: dict[Hashable, int] = {"all": 0} if labels is None else {}
    group = np.zeros(length, np.intp)
    if labels is not None:
        group[:] = [numbers.setdefault(method_of(label), len(numbers)) for label in labels]
    groups: dict[Hashable, dict[str, Statistics]] = {method: {} for method in numbers}
    for name, column in columns:
        defined = ~np.isnan(column)
        members, values = group[defined], column[defined]
        counts = np.bincount(members, minlength=len(groups))
        with np.errstate(all="ignore"):
            means = np.bincount(members, values, len(groups)) / counts
            squares = np.bincount(members, (values - means[members]) ** 2, len(groups))
            deviations = np.sqrt(squares / np.maximum(counts - 1, 0))
        deviations[counts < 2] = np.nan
        for measures, mean, sd, n in zip(groups.values(), means, deviations, counts, strict=True):
            measures[name] = Statistics(float(mean), float(sd), int(n))
    return Summary(groups, tuple(shown))
