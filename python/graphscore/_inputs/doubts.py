"""Names in a list of edges that may not be meant as nodes. `nodes=` says that they are."""

import re
from collections.abc import Hashable, Sequence
from typing import NamedTuple, cast

from .._errors import Advice, refusal
from .labels import Labels, folded

# What spreadsheets and pandas write for a value that is not there.
_ERRORS = r"(?m)^(#N/A|#REF!|#NAME\?|#VALUE!|#NULL!|<NA>)$"


class Doubt(NamedTuple):
    # What follows the input's name in a sentence.
    problem: str
    meaning: str = "with all the nodes, if that is meant"

    def refusal(self, argument: str) -> Exception:
        return refusal(f"{argument} {self.problem}", Advice("nodes", ..., self.meaning))


def missing(name: str) -> Doubt:
    return Doubt(f"has the node {name!r}, which looks like a missing value; drop its rows")


def several(name: str) -> Doubt:
    return Doubt(f"has the node {name!r}, which looks like a list; give each edge a row")


def about(labels: Labels) -> Doubt | None:
    kinds = {*map(type, labels)}
    if kinds == {int}:
        return None
    joined = "\n".join(cast(Sequence[str], labels)) if kinds == {str} else None
    if twins := _twins(labels, joined):
        problem = "has the nodes {!r} and {!r}, which look the same; spell a node one way"
        return Doubt(problem.format(*twins), "with both, if they are two")
    return None if joined is None else _about_text(cast(Sequence[str], labels), joined)


def _twins(labels: Labels, joined: str | None) -> tuple[Hashable, Hashable] | None:
    """Two labels that differ only in type, letter case or the spaces around them."""
    if joined is not None and joined.isascii() and " " not in joined:
        lower = joined.lower()
        if joined in (lower, joined.upper()) or len({*lower.split("\n")}) == len(labels):
            return None
    seen: dict[str, Hashable] = {}
    twins = ((seen.setdefault(folded(label), label), label) for label in labels)
    return next((pair for pair in twins if pair[0] is not pair[1]), None)


def _about_text(names: Sequence[str], joined: str) -> Doubt | None:
    if ".0" in joined and (both := {*re.findall(r"(?m)^(\d+)\.0$", joined)}.intersection(names)):
        return Doubt(f"has the nodes '{min(both)}' and '{min(both)}.0', which may be one")
    if ("#" in joined or "<" in joined) and (error := re.search(_ERRORS, joined)):
        return missing(error[0])
    if any(sign in joined for sign in ";|["):
        known = set(names)
        for name in names:
            parts = {part.strip(" '\"") for part in re.split(r"[;|]|^\[|\]$|(?<=['\"]),", name)}
            if name not in parts and (parts & known or name[:2] in ("['", '["')):
                return several(name)
    return None
