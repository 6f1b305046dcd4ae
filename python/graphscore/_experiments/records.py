"""Results that were scored one at a time, as the columns of a table."""

from collections.abc import Hashable, Mapping
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._measures.results import Measure, Result, measure_of

Notes: TypeAlias = dict[int, dict[str, str]]
FAILED = "the fit failed"


def keyed(items: Any) -> tuple[tuple[Hashable, ...] | None, Any]:
    """The keys and the values of a dict or a Series. Anything else has no keys."""
    if isinstance(items, Mapping):
        return tuple(items), list(items.values())
    if hasattr(type(items), "iloc") and items.ndim == 1:
        keys = items.index.tolist()
        return None if keys == [*range(len(keys))] else tuple(keys), items.tolist()
    return None, items


def collect(
    results: list[Any], labels: tuple[Hashable, ...] | None
) -> tuple[dict[str, NDArray[Any]], tuple[Measure, ...], Notes, NDArray[np.bool_]]:
    """The stored columns, their measures, the notes, and which rows failed."""
    notes: Notes = {}
    records, measures, first = list[dict[str, Any]](), dict[str, Measure](), None
    for row, result in enumerate(results):
        if result is None:
            notes[row] = {"estimate": FAILED}
            records.append({})
            continue
        kind = Real if isinstance(result, Real) else type(result)
        place = f"results[{row if labels is None else labels[row]!r}]"
        if kind is not (first := first or kind):
            raise TypeError(
                f"{place} is a {kind.__name__}, but an earlier one is a {first.__name__}"
            )
        records.append(_record(result, place))
        own = result.measures() if isinstance(result, Result) else _measures(records[-1])
        if measures and (differing := measures.keys() ^ {measure.name for measure in own}):
            raise ValueError(f"only some of the results have {', '.join(sorted(differing))}")
        measures = measures or {measure.name: measure for measure in own}
        if reasons := getattr(result, "notes", None):
            notes[row] = dict(reasons)
    stored = {}
    for measure in measures.values():
        for name in measure.columns:
            blank = next(record[name] for record in records if record)
            values = [record.get(name, blank) for record in records]
            if len({isinstance(value, str) for value in values}) > 1:
                raise TypeError(f"{name} is text in some results and a number in others")
            stored[name] = np.array(
                [*map(measure.words.index, values)] if measure.words else values
            )
    return stored, tuple(measures.values()), notes, np.array([not own for own in records], bool)


def _record(result: Any, place: str) -> dict[str, Any]:
    record = result.to_dict() if isinstance(result, Result) else result
    record = {"value": record} if isinstance(record, Real) else record
    if isinstance(record, Mapping):
        record = {name: np.nan if value is None else value for name, value in record.items()}
    is_flat = isinstance(record, Mapping) and all(
        isinstance(name, str) and isinstance(value, Real | str | np.bool_)
        for name, value in record.items()
    )
    if not (is_flat and record):
        raise TypeError(
            f"{place} is a {type(result).__name__}; it must be a result that has to_dict(), a "
            "number, a dict of numbers, or None for a failed fit"
        )
    return dict(record)


def _measures(record: dict[str, Any]) -> list[Measure]:
    return [measure_of(name, value, "neither") for name, value in record.items()]
