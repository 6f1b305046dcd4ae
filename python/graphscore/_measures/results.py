"""The core's declarations of the measures, and what every result does with them."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeVar

from .. import _core
from .._display.grid import Displayed, Grid
from .._inputs.options import choose_several

RATES = tuple(_core.OPTIONS["rate"])


class Measure(NamedTuple):
    name: str
    # "count", "real", "flag", "word", "distance" or "confusion".
    shape: str
    # Those that a table stores. A confusion's rates are worked out from them.
    columns: list[str]
    words: list[str]
    shown_rates: list[str]

    @property
    def shown(self) -> list[str]:
        """The columns that a table prints."""
        rates = [f"{self.name}_{rate}" for rate in self.shown_rates]
        return [self.name] if self.shape in ("count", "real", "distance") else rates


def family(name: str) -> dict[str, Measure]:
    return {fields["name"]: Measure(**fields) for fields in _core.FAMILIES[name]}


def wanted(declared: dict[str, Measure], names: Iterable[str] | None) -> list[str]:
    """Applies a `measures=` option, keeping the declared order."""
    chosen = declared if names is None else choose_several("measures", names, declared)
    if not chosen:
        raise ValueError(f"measures is empty; choose from {', '.join(declared)}")
    return [name for name in declared if name in chosen]


class Result(Displayed):
    """A frozen dataclass of measures. By default it prints as their names and values."""

    _title = ""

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
