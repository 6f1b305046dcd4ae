"""What the command prints: a table, JSON, CSV, or one line of error."""

import math
import shlex
import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from .._display.grid import Grid, as_text
from .._errors import Advice, detail_of
from .._experiments.table import Table, join_notes
from .._measures.ranking import RankingScores


class Report(NamedTuple):
    text: str
    # A flat record for each estimate.
    records: list[dict[str, Any]]


def _record(path: object, values: dict[str, Any], notes: dict[str, str]) -> dict[str, Any]:
    reasons = dict(notes)
    for name, value in values.items():
        if (
            isinstance(value, float)
            and not math.isfinite(value)
            and name.removesuffix("_fraction") not in notes
        ):
            reasons[name] = "its formula gives 0/0" if math.isnan(value) else "it overflows"
    return {"estimate": path, **values, "notes": join_notes(reasons)}


def from_table(table: Table) -> Report:
    columns = {name: column.tolist() for name, column in table.to_dict().items()}
    records = []
    for row, path in enumerate(table.labels or ()):
        values = {name: column[row] for name, column in columns.items()}
        # The counts of distances are floats only to make room for NaN.
        values |= {
            name: int(values[name])
            for name in values
            if f"{name}_fraction" in values and not math.isnan(values[name])
        }
        records.append(_record(path, values, table.notes.get(row, {})))
    return Report(table.to_text(), records)


def from_rankings(paths: Sequence[str], results: Sequence[RankingScores]) -> Report:
    records = [
        _record(path, result.to_dict(), result.notes)
        for path, result in zip(paths, results, strict=True)
    ]
    header = [
        "",
        *results[0].to_dict(),
        "notes" if any(record["notes"] for record in records) else "",
    ]
    return Report(as_text(Grid("", [header, *(list(row.values()) for row in records)])), records)


def _write_json(report: Report) -> None:
    import json

    def strict(value: object) -> object:
        return None if isinstance(value, float) and not math.isfinite(value) else value

    records = [{name: strict(value) for name, value in record.items()} for record in report.records]
    print(json.dumps(records, indent=2, allow_nan=False))


def _write_csv(report: Report) -> None:
    import csv

    def cell(value: object) -> object:
        # A spreadsheet would run a file name that looks like a formula.
        is_formula = isinstance(value, str) and value.lstrip(" ").startswith(
            ("=", "+", "-", "@", "\t", "\r")
        )
        return f"'{value}" if is_formula else value

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(report.records[0])
    writer.writerows(map(cell, record.values()) for record in report.records)


WRITERS: dict[str, Callable[[Report], None]] = {
    "table": lambda report: print(report.text),
    "json": _write_json,
    "csv": _write_csv,
}


def for_command_line(error: BaseException) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    detail = detail_of(error)
    side = {"truth file": "truth-", "estimate file": "estimate-"}.get(detail.argument, "")

    def flag(way: Advice) -> str:
        if way.option == "nodes":
            return "--nodes a,b,c"
        if way.option == "measures":
            return " ".join(f"--measure {name}" for name in way.value)
        if way.option == "header":
            return f"--{'' if way.value else 'no-'}{side}header"
        value = ",".join(map(str, way.value)) if way.option == "columns" else str(way.value)
        return f"--{side}{way.option} {shlex.quote(value)}"

    sentence = detail.sentence(flag)
    return " ".join(sentence.splitlines()) or "out of memory"
