"""The scores of many estimates, as columns."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._causal import DISTANCES
from ._confusion import COUNTS
from ._display import Displayed, Grid, shown_rows
from ._options import choose_several
from ._precision import MEASURES
from ._structure import ERRORS, LEVELS
from ._summary import Summary, summarise

# Columns that are stored as indices into these words.
_WORDS = {"level": LEVELS, "truth_kind": _core.KINDS, "estimate_kind": _core.KINDS}
_HEADLINE = (*ERRORS, "adjacency_f1", "arrowheads_f1", *DISTANCES)
_PRECISION_HEADLINE = (*MEASURES, "edges_precision", "edges_recall", "edges_f1", "edges_mcc")


@dataclass(frozen=True, repr=False, eq=False)
class Table(Displayed):
    """A row for each estimate. `table["shd"]` is an array; the names are those of `to_dict()`.

    labels: the keys of the dict of estimates, if it was one.
    notes: for each row number that has any, why a distance or a loss is undefined.
    """

    # Counts may be in a narrow type, and rates are worked out from them when asked for.
    _stored: dict[str, NDArray[Any]]
    labels: tuple[Hashable, ...] | None
    notes: dict[int, dict[str, str]]

    @property
    def columns(self) -> tuple[str, ...]:
        names = []
        for name in self._stored:
            names.append(name)
            if name.endswith("_fn"):
                names += [name.removesuffix("fn") + rate for rate in _core.RATES]
        return tuple(names)

    def __len__(self) -> int:
        return len(next(iter(self._stored.values())))

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._stored and name not in self.columns:
            raise KeyError(
                f"there is no column {name!r}; the columns are {', '.join(self.columns)}"
            )
        if name in _WORDS:
            words: NDArray[Any] = np.array(_WORDS[name])[self._stored[name]]
            return words
        if name in self._stored:
            column = self._stored[name]
            return column.astype(np.float64 if column.dtype.kind == "f" else np.int64)
        prefix, _, rate = name.partition("_")
        counts = np.array([self._stored[f"{prefix}_{count}"] for count in COUNTS], np.int64)
        return _core.rate_column(_core.RATES.index(rate), counts.T)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Table)
            and (self.columns, self.labels, self.notes)
            == (other.columns, other.labels, other.notes)
            and all(
                np.array_equal(column, other._stored[name], equal_nan=True)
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
            if differing := set(part._stored) ^ set(parts[0]._stored):
                raise ValueError(f"only some of the tables have {', '.join(sorted(differing))}")
        labelled = {part.labels is not None for part in parts if len(part)}
        if len(labelled) > 1:
            raise ValueError("only some of the tables have labelled rows")
        notes: dict[int, dict[str, str]] = {}
        start = 0
        for part in parts:
            notes |= {start + row: dict(reasons) for row, reasons in part.notes.items()}
            start += len(part)
        return cls(
            {
                name: np.concatenate([part._stored[name] for part in parts])
                for name in parts[0]._stored
            },
            tuple(label for part in parts for label in part.labels or ())
            if any(labelled)
            else None,
            notes,
        )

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
        names = _HEADLINE if "shd" in self._stored else _PRECISION_HEADLINE
        return [name for name in names if name in self.columns]

    def summary(self, measures: Iterable[str] | None = None) -> Summary:
        """The mean, sd and n of each measure, for each first part of the labels.

        NaN is left out of all three, so n shows an undefined or dropped run. By default every
        measure is summarised and the main ones are printed.
        """
        names = [name for name in self.columns if name not in _WORDS]
        if measures is not None:
            names = choose_several("measures", measures, names)
        shown = self._headline if measures is None else names
        return summarise(self.labels, len(self), ((name, self[name]) for name in names), shown)

    def _grid(self) -> Grid:
        return self._rows_grid(shown_rows(len(self)))

    def _rows_grid(self, rows: list[int | None]) -> Grid:
        names = ["estimate_kind"] * ("shd" in self._stored) + self._headline
        columns = [self[name] for name in names]
        lines: list[list[object]] = [["", *names, "notes" if self.notes else ""]]
        for row in rows:
            if row is None:
                lines.append(["...", *("..." for _ in names), ""])
            else:
                label = str(row if self.labels is None else self.labels[row])
                cells = [column[row].item() for column in columns]
                lines.append([label, *cells, join_notes(self.notes.get(row, {}))])
        title = f"{len(self)} estimate{'' if len(self) == 1 else 's'}"
        if "shd" in self._stored and len(self):
            level, kind = (", ".join(np.unique(self[name])) for name in ("level", "truth_kind"))
            title += f" at level {level} (truth: {kind})"
        return Grid(title, lines)


def join_notes(notes: Mapping[str, str]) -> str:
    return "; ".join(f"{name}: {reason}" for name, reason in notes.items())
