"""The scores of many estimates, as columns."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._display.grid import Displayed, Grid, as_text, shown_rows
from .._errors import Advice, refusal
from .._inputs.options import choose, choose_several, flag
from .._measures.results import Measure
from .groups import By, Groups
from .records import collect, keyed
from .summary import Summary, summarise


@dataclass(frozen=True, repr=False, eq=False)
class Table(Displayed):
    """A row for each estimate. `table["shd"]` is an array; the names are those of `to_dict()`.

    labels: the keys of the dict of estimates, if it was one.
    notes: for each row number that has any, why a measure is undefined.
    failed: for each row, whether it has no estimate. Its cells are then NaN, and counts are floats.
    """

    # Counts may be in a narrow type, and rates are worked out from them when asked for.
    _stored: dict[str, NDArray[Any]]
    _measures: tuple[Measure, ...]
    labels: tuple[Hashable, ...] | None
    notes: dict[int, dict[str, str]]
    failed: NDArray[np.bool_]

    @classmethod
    def from_results(cls, results: Mapping[Any, Any] | Iterable[Any]) -> "Table":
        """From results of one type, by key or in order. None is a failed fit.

        They may also be numbers, whose column is "value", or dicts of numbers.

        >>> Table.from_results({("pc", 0): 3, ("pc", 1): None})["value"].tolist()
        [3.0, nan]
        """
        labels, items = keyed(results)
        stored, measures, notes, failed = collect(list(items), labels)
        return cls(stored, measures, labels, notes, failed)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(name for own in self._measures for name in (*own.columns, *own.rate_columns))

    def __len__(self) -> int:
        return len(self.failed)

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __getitem__(self, name: str) -> NDArray[Any]:
        measure = self._measure_of(name)
        if name in measure.columns:
            column = self._stored[name]
            column = np.array(measure.words).take(column) if measure.words else column
            kind = {"f": np.float64, "U": str, "b": bool}.get(column.dtype.kind, np.int64)
            column = column.astype(kind)
        else:
            counts = {
                part: self._stored.get(f"{measure.name}_{part}", self.failed).astype(float)
                for part in ("tp", "tn", "fp", "fn")
            }
            column = _core.rate_column(name.removeprefix(f"{measure.name}_"), **counts)
        if self.notes and self.failed.any():
            return np.where(self.failed, "" if column.dtype.kind == "U" else np.nan, column)
        return column

    def _measure_of(self, name: str) -> Measure:
        if not isinstance(name, str):
            raise TypeError(f"a column is named by a string, not by a {type(name).__name__}")
        for measure in self._measures:
            if name.startswith(measure.name) and name in (*measure.columns, *measure.rate_columns):
                return measure
        raise KeyError(f"there is no column {name!r}; the columns are {', '.join(self.columns)}")

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Table)
            and (self.columns, self.labels, self.notes, len(self))
            == (other.columns, other.labels, other.notes, len(other))
            and all(
                np.array_equal(own := self[name], other[name], equal_nan=own.dtype.kind == "f")
                for name in self._stored
            )
        )

    @classmethod
    def concat(cls, tables: Iterable["Table"]) -> "Table":
        """The rows of all the tables, in order. They must have the same columns."""
        parts = list(tables)
        if not parts or not all(isinstance(part, Table) for part in parts):
            raise ValueError("tables must hold at least one Table, and nothing else")
        # Results that all failed have no columns to differ by.
        first: Table = max(parts, key=lambda part: bool(part.columns))
        for part in parts:
            if part.columns and (differing := cls._names(part) ^ cls._names(first)):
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
        stored = {
            name: np.concatenate([cls._column(part, name, column.dtype) for part in parts])
            for name, column in first._stored.items()
        }
        failed = np.concatenate([part.failed for part in parts])
        own = labels if any(labelled) else None
        return replace(first, _stored=stored, labels=own, notes=notes, failed=failed)

    def _names(self) -> set[str]:
        return {measure.name for measure in self._measures}

    def _column(self, name: str, dtype: np.dtype[Any]) -> NDArray[Any]:
        return self._stored[name] if self._stored else np.zeros(len(self), dtype)

    def to_dict(self) -> dict[str, NDArray[Any]]:
        """An array for each column."""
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

    def _numeric(self) -> list[str]:
        words = [measure.name for measure in self._measures if measure.shape == "word"]
        return [name for name in self.columns if name not in words]

    def summary(self, measures: Iterable[str] | None = None, by: By = None) -> Summary:
        """The mean, sd, se and n of each measure, for each group of rows.

        by: the positions in the keys that make a group. By default they are all but the last, so
            that keys (method, size, seed) give a mean over the seeds for each method and size.

        NaN is left out, so n shows an undefined or failed run. By default every measure is
        summarised and the main ones are printed.
        """
        names = self._numeric()
        if measures is not None:
            names = choose_several("measures", measures, names)
        shown = (self._headline or names) if measures is None else names
        groups = Groups.of(self.labels, len(self), by)
        return summarise(groups, ((name, self[name]) for name in names), shown)

    def best(self, measure: str, *, lowest: bool | None = None, by: By = None) -> Any:
        """The key of the row with the best value, or its number if the rows have no keys.

        lowest: whether the measure is a loss. It is known for graphscore's own.
        by: positions in the keys; a dict then has each group's best row, or None if it has none.

        The first row wins a tie, and a row that is NaN never does.
        """
        values = self[choose("measure", measure, self._numeric())].astype(float)
        is_loss = (
            self._measure_of(measure).is_loss(measure) if lowest is None else flag("lowest", lowest)
        )
        if is_loss is None:
            raise ValueError(
                f"it is not known whether a low or a high {measure} is best; "
                "pass lowest=True or lowest=False"
            )

        def best_of(rows: NDArray[np.intp]) -> Hashable:
            rows = rows[~np.isnan(values[rows])]
            if not len(rows) and by is None:
                raise ValueError(f"no row has a value of {measure}")
            if not len(rows):
                return None
            row = int(rows[values[rows].argmin() if is_loss else values[rows].argmax()])
            return row if self.labels is None else self.labels[row]

        return self._for_groups(best_of, by)

    def _for_groups(self, function: Callable[[NDArray[np.intp]], Any], by: By) -> Any:
        if by is None:
            return function(np.arange(len(self)))
        groups = Groups.of(self.labels, len(self), by)
        return {key: function(rows) for key, rows in groups.rows()}

    def roc_points(self, measure: str | None = None) -> tuple[NDArray[Any], NDArray[Any]]:
        """Each row's false and true positive rates, by default of the pairs that are joined."""
        names = [own.name for own in self._measures if own.shape == "confusion"]
        if not names:
            raise ValueError("the table has no confusion counts, so its rows are no ROC points")
        if measure is None and names[0] not in ("adjacency", "edges"):
            raise refusal("the table has no adjacency", *(Advice("measure", own) for own in names))
        name = names[0] if measure is None else choose("measure", measure, names)
        return self[f"{name}_fpr"], self[f"{name}_tpr"]

    def path_area(self, corners: bool = True, *, measure: str | None = None, by: By = None) -> Any:
        """The trapezoid area under the ROC points of a regularisation path, a row to a point.

        corners: whether (0, 0) and (1, 1) are points too. They are not in R's huge.
        measure: as in `roc_points`.
        by: positions in the keys; a dict then has the area of each such group's path.
        """
        points, has_corners = self.roc_points(measure), flag("corners", corners)
        if by is None and len(paths := paths_of(self)) > 1:
            first, second, *_ = paths
            raise ValueError(
                f"the table has several paths, such as {first!r} and {second!r}; pass by= with the "
                "positions in the keys that tell them apart, or by=() if they are one"
            )

        def area(rows: NDArray[np.intp]) -> float:
            x, y = path_through(points, rows[~self.failed[rows]], has_corners)
            return area_under(x, y) if len(x) > 2 * has_corners else np.nan

        return self._for_groups(area, None if isinstance(by, tuple) and not by else by)

    def to_text(self) -> str:
        """What printing it shows, but with every row."""
        return as_text(self._grid(range(len(self))))

    def _grid(self, rows: Iterable[int | None] | None = None) -> Grid:
        names = ["estimate_kind"] * ("estimate_kind" in self._stored) + self._headline
        if "self_loops_tp" in self._stored:
            loops = [f"self_loops_{part}" for part in ("tp", "fp", "fn")]
            names += loops * any(np.nansum(self[name]) for name in loops)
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
        for name, form in ("level", " at level {}"), ("truth_kind", " (truth: {})"):
            if name in self._stored and not self.failed.all():
                title += form.format(", ".join(np.unique(self[name][~self.failed])))
        return Grid(title, lines)


def paths_of(table: Table, by: By = None) -> dict[Hashable, NDArray[np.intp]]:
    """The rows of each path: by default, those whose keys differ only in their last part."""
    if by is not None:
        return dict(Groups.of(table.labels, len(table), by).rows())
    are_tuples = all(isinstance(label, tuple) and len(label) > 1 for label in table.labels or [0])
    return dict(Groups.of(table.labels, len(table), None if are_tuples else ()).rows())


def path_through(
    points: tuple[NDArray[Any], NDArray[Any]], rows: NDArray[np.intp], corners: bool
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Some rows' points, from left to right."""
    x, y = (np.append(rates[rows], [0.0, 1.0] * corners) for rates in points)
    order = np.lexsort((y, x))
    return x[order], y[order]


def area_under(x: NDArray[Any], y: NDArray[Any]) -> float:
    return float((np.diff(x) * (y[1:] + y[:-1])).sum() / 2)


def join_notes(notes: Mapping[str, str]) -> str:
    return "; ".join(f"{name}: {reason}" for name, reason in notes.items())
