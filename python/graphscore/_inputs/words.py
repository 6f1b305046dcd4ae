"""What the words of a header, and of a column, say."""

import math
import re
from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from .. import _core
from .edges import LAGGED_MARKS, MARKS

# From, and to.
_ENDS = {
    pair
    for tails, heads in (
        ("from", "to"),
        ("source src origin", "target dst dest destination sink"),
        ("cause", "effect"),
        ("parent", "child children"),
        ("tf regulator transcriptionfactor", "target gene regulated"),
        ("exposure treatment", "outcome"),
        ("predictor independent regressor", "response dependent equation"),
        ("causing", "caused"),
        ("tail", "head"),
        ("start", "end"),
        ("sender", "receiver"),
        ("upstream", "downstream"),
        ("pre", "post"),
        ("input", "output"),
        ("row", "col column"),
    )
    for pair in product(tails.split(), heads.split())
}
TAILS = {tail for tail, _ in _ENDS}
HEADS = {head for _, head in _ENDS} - {"gene"}
USUAL_HEADERS = (("from", "to"), ("source", "target"))
# Tools make up names for columns just as they do for nodes.
_MADE_UP = (
    r"(|v|x|f|node|endnodes|gene|var|variable|vertex|protein|name|id|column|feature)([012abij])"
)
_LETTERS = ("ij", "uv", "vw", "xy", "st")
_ROLES = {
    "weight": "(edge)?(weight|score|strength|value|importance|confidence|prob(ability)?"
    "|coef(ficient)?)s?",
    "index": "|index|id|edgeid|unnamed0",
    "lag": "(time)?(lag|delay)s?(ofi)?|tau",
    "p": "p|[pq]val(ue)?|padj|fdr",
    "direction": "direction|orientation|infort|ortinferred|endpoint[12]",
    "rank": "rank",
    "directed": "(is)?(directed|oriented)",
    "undirected": "(is)?undirected",
}
_KINDS_OF_NODE = "node|gene|symbol|variable|var|vertex|protein|name|id|idx|index|label"

MARK_WORDS = MARKS | {
    word: MARKS[mark]
    for mark, spellings in {
        "-->": "-> → directed",
        "<--": "<- ←",
        "---": "-- undirected",
        "<->": "<--> ↔ bidirected",
    }.items()
    for word in spellings.split()
}
LAGGED_WORDS = LAGGED_MARKS | MARK_WORDS
# tigramite's, with those that are no results.
_ANY_MARK = re.compile(r"[-<ox+][-?!lr][->ox+]")
TRUTHS = dict.fromkeys(
    ["true", "t", "yes", "y", "present", "edge", "1", "1.0", "wahr", "vrai"], True
) | dict.fromkeys(
    ["false", "f", "no", "n", "absent", "no edge", "0", "0.0", "falsch", "faux"], False
)
# Other words that may say how an edge points.
WAYS = {
    "forward",
    "backward",
    "reverse",
    "reversed",
    "both",
    "mutual",
    "bidirectional",
    "left",
    "right",
}
MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none"}


@lru_cache(maxsize=1024, typed=True)
def _plain(title: Hashable) -> str:
    return re.sub(r"[\W_]", "", str(title).lower())


@lru_cache(maxsize=1024, typed=True)
def role(title: Hashable) -> str | None:
    """What a column that holds no nodes is known to hold."""
    return next(
        (name for name, words in _ROLES.items() if re.fullmatch(words, _plain(title))), None
    )


@lru_cache(maxsize=1024, typed=True)
def end_word(title: Hashable) -> str:
    """ "source" for "Source", "source_id" and "sourceNodes"."""
    stripped = re.sub(f"^(node|gene|var|vertex)|({_KINDS_OF_NODE})*s?$", "", _plain(title))
    return stripped or _plain(title)


class Ends(NamedTuple):
    """The columns of an edge's two nodes."""

    first: int
    second: int
    made_up: bool


def find_ends(titles: Sequence[Hashable]) -> list[Ends]:
    """Each pair of titles that may name them: words such as from and to, or else made-up names."""
    words = [(at, end_word(title)) for at, title in enumerate(titles)]
    tails = [(at, word) for at, word in words if word in TAILS]
    heads = [(at, word) for at, word in words if word in HEADS or word == "gene"]
    found = [(a, b) for (a, tail), (b, head) in product(tails, heads) if (tail, head) in _ENDS]
    if found:
        rest = [
            _plain(title).replace(word, "") for title, (_, word) in zip(titles, words, strict=True)
        ]
        # source_id goes with target_id, and not with target_name.
        paired = {(words[a][1], words[b][1]) for a, b in found if rest[a] == rest[b]}
        return [
            Ends(a, b, False)
            for a, b in found
            if rest[a] == rest[b] or (words[a][1], words[b][1]) not in paired
        ]
    series: dict[str, dict[str, int]] = {}
    for at, title in enumerate(titles):
        if parts := re.fullmatch(_MADE_UP, _plain(title)):
            series.setdefault(parts[1], {})[parts[2]] = at
        series.setdefault("letters", {})[_plain(title)] = at
    made_up = []
    for stem, members in series.items():
        endings = _LETTERS if stem == "letters" else ("01", "12", "ab", "ij") if stem else ("01",)
        pairs = [
            (members[a], members[b]) for a, b in map(tuple, endings) if {a, b} <= members.keys()
        ]
        made_up += [Ends(a, b, True) for a, b in pairs[:1]]
    return made_up or [
        Ends(a, b, False) for (a, _), (b, head) in product(tails, heads) if head in HEADS
    ]


def number(text: str) -> float | None:
    """Its value, if it is a finite number. "inf" and "nan" are as likely to be names."""
    value = _core.parse_number(text)
    return value if value is not None and math.isfinite(value) else None


def is_number(text: str) -> bool:
    return number(text) is not None


def _is_mark(text: str) -> bool:
    return text in MARK_WORDS or (not text.isalpha() and _ANY_MARK.fullmatch(text) is not None)


def kind_of(values: Sequence[str]) -> str:
    """What most of them are: "integers", "numbers", "marks", "truths" or "text"."""
    present = [text for value in values if (text := value.lower()) not in MISSING]
    found = [
        value
        for text in present
        if text not in ("true", "false") and (value := number(text)) is not None
    ]
    if found and 2 * len(found) >= len(present):
        return "integers" if all(value.is_integer() for value in found) else "numbers"
    if present and 2 * sum(map(_is_mark, present)) >= len(present):
        return "marks"
    return "truths" if present and all(text in TRUTHS for text in present) else "text"
