"""Errors are Python's own kinds, each with a `Detail`, so that nothing has to parse a message."""

from collections.abc import Callable
from typing import Any, NamedTuple, get_args

from ._typing import Coding

# What bad input raises.
REFUSALS = (ValueError, TypeError, MemoryError)


class Blank:
    def __repr__(self) -> str:
        return "..."


class Advice(NamedTuple):
    """An option that avoids an error. A value of `...` is a list that only the user can fill."""

    option: str
    value: Any
    # What passing it says, as in "if the first row is a header".
    meaning: str = ""
    # The function that takes it, if that may not be the one that failed.
    function: str = ""

    def __str__(self) -> str:
        keyword = f"{self.option}={'[...]' if self.value is ... else repr(self.value)}"
        return (
            f"{self.function}(...{f', {keyword}' * bool(self.option)})"
            if self.function
            else keyword
        )


class Detail(NamedTuple):
    problem: str
    advice: tuple[Advice, ...] = ()
    # The file that was being read, and the batch's row, as in estimates[3].
    path: str = ""
    row: str = ""
    # From the core: the input, the name of its fault, and the part of `problem` that shows it.
    argument: str = ""
    fault: str = ""
    finding: str = ""
    # A last sentence.
    remark: str = ""

    def sentence(self, spell: Callable[[Advice], str] = str) -> str:
        """The problem and the ways out, each as `spell` writes it."""
        ways = [f"{spell(way)} {way.meaning}".rstrip() for way in self.advice]
        if len(ways) > 3 and not any(way.meaning for way in self.advice):
            names = [repr(way.value) for way in self.advice]
            opening = spell(self.advice[0]._replace(value=Blank()))
            ways = [f"{opening}: {', '.join(names[:-1])}", names[-1]]
        lead = "; say which with " if len(ways) > 1 else "; pass " * len(ways)
        place = f"{self.path}: " * bool(self.path)
        return f"{place}{self.problem}{lead}{' or '.join(ways)}{self.remark}"


def _build(kind: type[Exception], detail: Detail) -> Exception:
    error = kind(f"{detail.row}{': ' * bool(detail.row)}{detail.sentence()}")
    vars(error)["detail"] = detail
    return error


def refusal(problem: str, *advice: Advice) -> Exception:
    return _build(ValueError, Detail(problem, advice))


def detail_of(error: BaseException) -> Detail:
    found = getattr(error, "detail", None)
    return found if isinstance(found, Detail) else Detail(str(error))


def amended(error: BaseException, **fields: Any) -> Exception:
    """The same kind of error, saying more of where it arose."""
    kind = next((kind for kind in REFUSALS if isinstance(error, kind)), ArithmeticError)
    return _build(kind, detail_of(error)._replace(**fields))


def from_core(kind: type[Exception], *, remedy: str | None, **fields: Any) -> Exception:
    """The core calls this for each of its errors."""
    codings = (Advice("coding", name, "", "Graph.from_adjacency") for name in get_args(Coding))
    fewer = Advice("measures", ("edges", "frobenius"), "to leave them out", "compare_precision")
    signs = Advice("signed", True, "to rank them by value"), Advice("signed", False, "by magnitude")
    level = Advice("level", "pag", "to compare graphs with circle marks")
    ways = {None: (), "coding": codings, "measures": [fewer], "signed": signs, "level": [level]}
    advice = tuple(ways[remedy])
    return _build(kind, Detail(advice=advice, **fields))
