"""The scores of many estimates, as columns."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._display.grid import Displayed, Grid, as_text, shown_rows
from .._inputs.options import choose_several
from .._measures.results import RATES, Measure
from .summary import Summary, summarise


@dataclass(frozen=True, repr=False, eq=False)
class Table(Displayed):
    """A row for each estimate. `table["shd"]` is an array; the names are those of `to_dict()`.

    labels: the keys of the dict of estimates, if it was one.
    notes: for each row number that has any, why a distance or a loss is undefined.
    """

    # Counts may be in a narrow type, and rates are worked out from them when asked for.
    _stored: dict[str, NDArray[Any]]
    _measures: tuple[Measure, ...]
    labels: tuple[Hashable, ...] | None
    notes: dict[int, dict[str, str]]

    @property
    def columns(self) -> tuple[str, ...]:
        names = []
        for measure in self._measures:
            rates = RATES if measure.shape == "confusion" else ()
            names += [*measure.columns, *(f"{measure.name}_{rate}" for rate in rates)]
        return tuple(names)

    def __len__(self) -> int:
        return len(next(iter(self._stored.values())))

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __getitem__(self, name: str) -> NDArray[Any]:
        if not isinstance(name, str):
            raise TypeError(f"a column is named by a string, not by a {type(name).__name__}")
        for measure in self._measures:
            if name in measure.columns:
                column = self._stored[name]
                if measure.words:
                    return np.array(measure.words).take(column)
                return column.astype(np.float64 if column.dtype.kind == "f" else np.int64)
            rate = name.removeprefix(f"{measure.name}_")
            if measure.shape == "confusion" and rate != name and rate in RATES:
                tp, tn, fp, fn = (self._stored[count].astype(float) for count in measure.columns)
                return _core.rate_column(rate, tp=tp, tn=tn, fp=fp, fn=fn)
        raise KeyError(f"there is no column {name!r}; the columns are {', '.join(self.columns)}")

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Table)
            and (self.columns, self.labels, self.notes)
            == (other.columns, other.labels, other.notes)
            and all(
                np.array_equal(self[name], other[name], equal_nan=column.dtype.kind == "f")
                for name, column in self._stored.items()
            )
        )

    @classmethod
    def concat(cls, tables: Iterable["Table"]) -> "Table":
        """The rows of all the tables, in order. They must have the same columns."""
        parts = list(tables)
        if not parts or not all(isinstance(part, Table) for part in parts):
            raise ValueError("tables must hold at least one Table, and nothing else")
        for part in parts:
            if differing := cls._names(part) ^ cls._names(parts[0]):
                raise ValueError(f"only some of the tables have {', '.join(sorted(differing))}")
        labelled = {part.labels is not None for part in parts if len(part)}
        if len(labelled) > 1:
            raise ValueError("only some of the tables have labelled rows")
        notes: dict[int, dict[str, str]] = {}
        start = 0
        for part in parts:
            notes |= {start + row: dict(reasons) for row, reasons in part.notes.items()}
            start += len(part)
        labels = tuple(label for part in parts for label in part.labels or ())
        first: Table = parts[0]
        stored = {
            name: np.concatenate([cls._column(part, name) for part in parts])
            for name in first._stored
        }
        return replace(first, _stored=stored, labels=labels if any(labelled) else None, notes=notes)

    def _names(self) -> set[str]:
        return {measure.name for measure in self._measures}

    def _column(self, name: str) -> NDArray[Any]:
        return self._stored[name]

    def to_dict(self) -> dict[str, NDArray[Any]]:
        return {name: self[name] for name in self.columns}

    def to_pandas(self) -> Any:
        """A DataFrame indexed by the labels, with a column "notes" if there are any."""
        import pandas

        columns: dict[str, Any] = dict(self.to_dict())
        if self.notes:
            columns["notes"] = [join_notes(self.notes.get(row, {})) for row in range(len(self))]
        return pandas.DataFrame(columns, index=pandas.Index(self.labels) if self.labels else None)

    @property
    def _headline(self) -> list[str]:
        return [name for measure in self._measures for name in measure.shown]

    def summary(self, measures: Iterable[str] | None = None) -> Summary:
        """The mean, sd and n of each measure, for each first part of the labels.

        NaN is left out of all three, so n shows an undefined or dropped run. By default every
        measure is summarised and the main ones are printed.
        """
        words = [measure.name for measure in self._measures if measure.words]
        names = [name for name in self.columns if name not in words]
        if measures is not None:
            names = choose_several("measures", measures, names)
        shown = self._headline if measures is None else names
        return summarise(self.labels, len(self), ((name, self[name]) for name in names), shown)

    def to_text(self) -> str:
        """What printing it shows, but with every row."""
        return as_text(self._grid(range(len(self))))

    def _grid(self, rows: Iterable[int | None] | None = None) -> Grid:
        names = ["estimate_kind"] * ("level" in self._stored) + self._headline
        columns = [self[name] for name in names]
        lines: list[list[object]] = [["", *names, "notes" if self.notes else ""]]
        for row in shown_rows(len(self)) if rows is None else rows:
            if row is None:
                lines.append(["...", *("..." for _ in names), ""])
            else:
                label = str(row if self.labels is None else self.labels[row])
                cells = [column[row].item() for column in columns]
                lines.append([label, *cells, join_notes(self.notes.get(row, {}))])
        title = f"{len(self)} estimate{'' if len(self) == 1 else 's'}"
        if "level" in self._stored and len(self):
            level, kind = (", ".join(np.unique(self[name])) for name in ("level", "truth_kind"))
            title += f" at level {level} (truth: {kind})"
        return Grid(title, lines)


def join_notes(notes: Mapping[str, str]) -> str:
    return "; ".join(f"{name}: {reason}" for name, reason in notes.items())
