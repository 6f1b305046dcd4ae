"""The core's declarations of the measures, and what every result does with them."""

from collections.abc import Iterable
from typing import Any, ClassVar, NamedTuple, TypeVar

from .. import _core
from .._display.grid import Displayed, Grid
from .._inputs.options import choose_several

RATES = tuple(_core.OPTIONS["rate"])
# Those that need no true negatives.
MATCH_RATES = ("precision", "recall", "f1")
LOSSES = ("fp", "fn", *_core.LOSS_RATES)


class Measure(NamedTuple):
    name: str
    # "count", "real", "flag", "word", "distance", "confusion" or "matches".
    shape: str
    # "lower", "higher" or "neither".
    better: str
    # Those that a table stores. A confusion's rates are worked out from them.
    columns: list[str]
    words: list[str]
    shown_rates: list[str]

    @property
    def is_real(self) -> bool:
        return self.shape in ("real", "distance")

    @property
    def rate_columns(self) -> list[str]:
        rates = {"confusion": RATES, "matches": MATCH_RATES}.get(self.shape, ())
        return [f"{self.name}_{rate}" for rate in rates]

    def is_loss(self, column: str) -> bool | None:
        """Whether low values of one of its columns are the good ones; None if neither are."""
        if self.rate_columns:
            return column.removeprefix(f"{self.name}_") in LOSSES
        return None if self.better == "neither" else self.better == "lower"

    def within(self, prefix: str) -> "Measure":
        columns = [prefix + column for column in self.columns]
        return self._replace(name=prefix + self.name, columns=columns)

    @property
    def shown(self) -> list[str]:
        """The columns that a table prints."""
        rates = [f"{self.name}_{rate}" for rate in self.shown_rates]
        return [self.name] if self.shape in ("count", "real", "distance") else rates


def family(name: str) -> dict[str, Measure]:
    return {fields["name"]: Measure(**fields) for fields in _core.FAMILIES[name]}


def measure_of(name: str, value: object, better: str) -> Measure:
    """For a value that the core does not declare."""
    shape = "word" if isinstance(value, str) else "count" if isinstance(value, int) else "real"
    return Measure(name, shape, better, [name], [], [])


def wanted(declared: dict[str, Measure], names: Iterable[str] | None) -> list[str]:
    """Applies a `measures=` option, keeping the declared order."""
    chosen = declared if names is None else choose_several("measures", names, declared)
    if not chosen:
        raise ValueError(f"measures is empty; choose from {', '.join(declared)}")
    return [name for name in declared if name in chosen]


class Result(Displayed):
    """A frozen dataclass of measures. By default it prints as their names and values."""

    _title = ""
    # The core's declarations of its fields. Any other number is a loss, unless it is neutral.
    _declared: ClassVar[dict[str, Measure]] = {}
    _neutral: ClassVar[tuple[str, ...]] = ()

    def measures(self, name: str = "") -> list[Measure]:
        """What a table needs to know of its fields, if it is itself the field `name`."""
        found = []
        for field, value in vars(self).items():
            if field in self._declared:
                found += [self._declared[field]] * (value is not None)
            elif isinstance(value, Result):
                found += value.measures(field)
            elif isinstance(value, int | float | str):
                better = "neither" if field in self._neutral else "lower"
                found.append(measure_of(field, value, better))
        return [measure.within(f"{name}_") for measure in found] if name else found

    def to_dict(self, prefix: str = "") -> dict[str, Any]:
        """The measures that were computed, under flat names."""
        flat: dict[str, Any] = {}
        for name, value in vars(self).items():
            if isinstance(value, Result):
                flat |= value.to_dict(f"{prefix}{name}_")
            elif isinstance(value, int | float | str):
                flat[prefix + name] = value
        return flat

    def _grid(self) -> Grid:
        return Grid(self._title, [("measure", "value"), *self.to_dict().items()])


_Built = TypeVar("_Built")


def build(kind: type[_Built], fields: dict[str, Any]) -> _Built:
    """A frozen dataclass's own `__init__` takes longer than scoring a small graph."""
    result = object.__new__(kind)
    result.__dict__.update(fields)
    return result
