"""What the command prints: a table, JSON, CSV, or one line of error."""

import math
import shlex
import sys
from collections.abc import Callable
from typing import Any

from .._display.grid import printable
from .._errors import Advice, detail_of
from .._experiments.table import Table, join_notes
from .._inputs.matrices import LAGGED
from .._inputs.pairs import HIDE


def _record(path: object, values: dict[str, Any], notes: dict[str, str]) -> dict[str, Any]:
    reasons = dict(notes)
    has_loops = any(values.get(f"self_loops_{part}") for part in ("tp", "fp", "fn"))
    for name, value in values.items():
        is_known = name.removesuffix("_fraction") in notes or (
            name.startswith("self_loops") and not has_loops
        )
        if isinstance(value, float) and not math.isfinite(value) and not is_known:
            reasons[name] = "its formula gives 0/0" if math.isnan(value) else "it overflows"
    return {"estimate": path, **values, "notes": join_notes(reasons)}


def _records(table: Table) -> list[dict[str, Any]]:
    """A flat record for each estimate."""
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
    return records


def _write_json(table: Table) -> None:
    import json

    def strict(value: object) -> object:
        return None if isinstance(value, float) and not math.isfinite(value) else value

    records = [
        {name: strict(value) for name, value in record.items()} for record in _records(table)
    ]
    print(json.dumps(records, indent=2, allow_nan=False))


def _write_csv(table: Table) -> None:
    import csv

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return value
        # A spreadsheet would run a file name that looks like a formula, or that starts a new row.
        return "'" * value.lstrip().startswith(("=", "+", "-", "@")) + printable(value)

    writer, records = csv.writer(sys.stdout, lineterminator="\n"), _records(table)
    writer.writerow(records[0])
    writer.writerows(map(cell, record.values()) for record in records)


WRITERS: dict[str, Callable[[Table], None]] = {
    "table": lambda table: print(table.to_text()),
    "json": _write_json,
    "csv": _write_csv,
}


def complain(error: BaseException) -> None:
    print("graphscore:", printable(_for_command_line(error)), file=sys.stderr)


def _for_command_line(error: BaseException) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    detail = detail_of(error)
    side = detail.argument.replace(" file", "-") if detail.argument.endswith(" file") else ""

    def flag(way: Advice) -> str:
        if way.option == "nodes":
            is_known = way.value is not ...
            return (
                f"--nodes $(seq -s, {way.value[0]} {way.value[-1]})"
                if is_known
                else "--nodes a,b,c"
            )
        if way.option == "higher_is_edge":
            return "--no-lower-is-edge" if way.value else "--lower-is-edge"
        if way.option == "measures":
            return " ".join(f"--measure {name}" for name in way.value)
        if isinstance(way.value, bool):
            return f"--{'' if way.value else 'no-'}{side}{way.option}"
        value = ",".join(map(str, way.value)) if type(way.value) is tuple else str(way.value)
        return f"--{side}{way.option.replace('_', '-')} {shlex.quote(value)}"

    remark = detail.remark.replace(HIDE, "name them with --latent").replace(
        LAGGED, "use graphscore lagged"
    )
    sentence = detail._replace(remark=remark).sentence(flag)
    return " ".join(sentence.splitlines()) or "out of memory"
