"""The labels of nodes, and the ways in which one may be spelled."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import repeat
from typing import Any, TypeAlias, cast
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

Labels: TypeAlias = Sequence[Hashable]
# Where each node goes; None if they all stay.
Places: TypeAlias = NDArray[np.uint32] | None
_WHOLE = re.compile(r"-?\d+(\.\d+)?(e[+-]\d{1,3})?")


def distinct_labels(labels: Iterable[Hashable], argument: str) -> tuple[Hashable, ...]:
    if isinstance(labels, str | set | frozenset):
        raise TypeError(
            f"{argument} must be a list of labels, in order, not a {type(labels).__name__}"
        )
    result = tuple(labels.tolist() if hasattr(labels, "tolist") else labels)
    if len(set(result)) < len(result):
        repeated = Counter(result).most_common(1)[0][0]
        raise ValueError(f"{argument} has the node {repeated!r} more than once")
    return result


def is_generated(labels: Labels) -> bool:
    """Whether they are the names that causal-learn, Tetrad, R or pgmpy make up, in order."""
    first = labels[0] if labels and isinstance(labels[0], str) else ""
    return first in ("X1", "V1", "x0") and all(
        label == f"{first[0]}{number}" for number, label in enumerate(labels, int(first[1]))
    )


def locate(labels: Labels, among: Labels) -> NDArray[np.int64]:
    """The index of each label, or -1."""
    index = dict(zip(among, range(len(among)), strict=True))
    return np.fromiter(map(index.get, labels, repeat(-1)), np.int64, len(labels))


def spelled(label: Hashable) -> str:
    """As a file would have it: 7, 7.0 and "7" are alike, and so are the two forms of an accent."""
    is_whole = isinstance(label, float) and label.is_integer()
    return normalize("NFC", str(int(label) if is_whole else label))  # type: ignore[call-overload]


def is_missing(label: Hashable) -> bool:
    """None, NaN, or pandas's NA, which will not say whether it equals itself."""
    is_itself = label == label
    return label is None or not (isinstance(is_itself, bool | np.bool_) and is_itself)


def _whole_number(text: str) -> str:
    """Its digits, or "" for a fraction. A float would merge long numbers."""
    from decimal import Decimal

    number = Decimal(text)
    return str(int(number)) if number.adjusted() < 100 and number == int(number) else ""


def tidied(labels: Labels, textual: bool) -> tuple[Labels, Places]:
    """Makes one node of the spellings that only a program would tell apart."""
    if not (textual or {*map(type, labels)} == {str}):
        return labels, None
    names = cast(Sequence[str], labels)
    joined = "\n".join(names)
    if not joined.isascii():
        names = [normalize("NFC", name) for name in names]
    elif textual and ("." in joined or "+" in joined) and all(map(_WHOLE.fullmatch, names)):
        # np.savetxt and R write whole numbers so, unless told otherwise.
        numbers = [name if name.isdecimal() else _whole_number(name) for name in names]
        names = names if "" in numbers else numbers
    else:
        return tuple(labels), None
    distinct = tuple(dict.fromkeys(names))
    if len(distinct) == len(names):
        return distinct if textual else tuple(labels), None
    return distinct, locate(names, distinct).astype(np.uint32)


def folded(label: Hashable) -> str:
    """Without regard to type, letter case, the form of accents or surrounding spaces."""
    return normalize("NFKC", spelled(label)).casefold().strip()


def some(labels: Labels, name_of: Callable[[Any], Hashable] = lambda label: label) -> str:
    shown = ", ".join(repr(name_of(label)) for label in labels[:10])
    return shown if len(labels) <= 10 else f"{shown} and {len(labels) - 10} more"
