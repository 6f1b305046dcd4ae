"""Node labels, and matching the nodes of two inputs."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any, NamedTuple, TypeAlias, cast
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._errors import Advice, refusal

Labels: TypeAlias = Sequence[Hashable]
# Where each node goes; None if they all stay.
Places: TypeAlias = NDArray[np.uint32] | None

_FEW_NODES = 4
_WHOLE = re.compile(r"-?\d+(\.\d+)?(e[+-]\d{1,3})?")


class Listing(NamedTuple):
    """The pairs of a table that lists non-edges too."""

    labels: Labels
    first: NDArray[Any]
    second: NDArray[Any]
    # Whether its weights are all 0, 1 or -1.
    is_binary: bool
    # The nodes that are listed first, if each of them is listed with every other node.
    sources: NDArray[np.intp] | None

    @classmethod
    def of(cls, labels: Labels, first: Any, second: Any, is_binary: bool) -> "Listing":
        is_source = np.bincount(first, minlength=len(labels)) > 0
        sources, is_whole = np.flatnonzero(is_source), False
        if len(sources) * (len(labels) - 1) <= len(first):
            is_listed = np.zeros((len(sources), len(labels)), bool)
            is_listed[(is_source.cumsum() - 1)[first], second] = True
            is_listed[np.arange(len(sources)), sources] = True
            is_whole = bool(is_listed.all())
        return cls(labels, first, second, is_binary, sources if is_whole else None)


class Sense(NamedTuple):
    """The column of a table that became the scores, and whether low ones are the strong ones."""

    title: str
    is_low: bool


class Declared(NamedTuple):
    """What an input says beyond its edges, by the labels of its nodes."""

    latent: tuple[Hashable, ...] = ()
    selection: tuple[Hashable, ...] = ()
    listing: Listing | None = None
    sense: Sense | None = None
    # Whether it has bidirected edges and a PAG, but is no MAG, so that no level changes it.
    lacks_level: bool = False

    def relabelled(self, names: Mapping[Hashable, Hashable]) -> "Declared":
        latent, selection = (tuple(map(names.__getitem__, own)) for own in self[:2])
        listing = self.listing
        if listing:
            listing = listing._replace(labels=tuple(map(names.__getitem__, listing.labels)))
        return self._replace(latent=latent, selection=selection, listing=listing)

    def transposed(self) -> "Declared":
        own = self.listing
        return self._replace(
            listing=own and Listing.of(own.labels, own.second, own.first, own.is_binary)
        )


_NOTHING = Declared()


class Nodes(NamedTuple):
    # A range for an unlabelled matrix, else a tuple.
    labels: Labels
    # An edge list cannot show isolated nodes, so it may lack some.
    partial: bool = False
    # A file cannot tell 7 from "7", so its labels are matched as text.
    textual: bool = False
    # A precision matrix keeps the order of the data's columns, as does an array beside it.
    positional: bool = False
    declared: Declared = _NOTHING

    @property
    def hidden(self) -> tuple[Hashable, ...]:
        return self.declared.latent + self.declared.selection

    @property
    def unlabelled(self) -> bool:
        return isinstance(self.labels, range)


class Match(NamedTuple):
    labels: Labels
    first: Places
    second: Places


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


def match(
    first: Nodes, second: Nodes, names: tuple[str, str], *, by_position: bool = False
) -> Match:
    """One list of nodes for both, in the order of the first unless that is partial.

    With `by_position`, an unlabelled matrix takes the other's labels if nothing else fits.
    """
    if first.labels == second.labels:
        return Match(first.labels, None, None)
    if found := _match_labels(first, second):
        return found
    if found := _match_labels(numbered(first), numbered(second)):
        return found._replace(labels=(first if found.first is None else second).labels)
    sizes = len(first.labels), len(second.labels)
    named = second if first.unlabelled else first
    by_position |= named.positional
    if (first.unlabelled or second.unlabelled) and not named.partial:
        if sizes[0] != sizes[1] and (by_position or numbered(named).unlabelled):
            raise ValueError(
                f"{names[0]} has {sizes[0]} nodes but {names[1]} has {sizes[1]}; "
                "they must be the same size"
            )
        if by_position:
            return Match(named.labels, None, None)
    raise _difference(first, second, names)


def rename(own: Nodes, wanted: Iterable[Hashable], argument: str) -> tuple[Nodes, Places]:
    """Applies a `nodes=` option: it names an unlabelled graph's nodes, and orders any other's."""
    nodes = Nodes(distinct_labels(wanted, "nodes"))
    if own.hidden and {*map(spelled, own.hidden)}.isdisjoint(map(spelled, nodes.labels)):
        # The option may list the observed nodes alone.
        nodes = Nodes((*nodes.labels, *own.hidden))
    positions = Nodes(range(len(nodes.labels)))
    if own.unlabelled:
        return nodes, match(positions, own, ("nodes", argument)).second
    found = _match_labels(nodes, own._replace(partial=True))
    if found is None:
        found = _match_labels(positions, _as_positions(own, nodes.labels))
    if found is None:
        raise _difference(nodes, own, ("nodes", argument))
    if any(own.declared):
        places = range(len(own.labels)) if found.second is None else found.second.tolist()
        names = {label: nodes.labels[at] for label, at in zip(own.labels, places, strict=True)}
        nodes = nodes._replace(declared=own.declared.relabelled(names))
    return nodes, found.second


def _as_positions(own: Nodes, wanted: Labels) -> Nodes:
    """Made-up names that are out of order, or only some of them, count if no other name is one."""
    if {*own.labels}.isdisjoint(wanted):
        for letter, start in ("X", 1), ("x", 0):
            made_up = [f"{letter}{start + at}" for at in range(len(wanted))]
            if (places := locate(own.labels, made_up)).min(initial=0) >= 0:
                return Nodes(tuple(places.tolist()), own.partial)
    return numbered(own)


def check_numbering(
    listed: Nodes, whole: Nodes, names: tuple[str, str], distance: Callable[[Any], int]
) -> None:
    """R and MATLAB count from 1, which shows for certain only if the last node has an edge.

    `distance` compares the two, given the places of the listed nodes.
    """
    size, labels = len(whole.labels), listed.labels
    if listed.textual and listed.partial and whole.unlabelled and labels and "0" not in labels:
        places = np.array(labels).astype(np.uint32)
        if distance(places - 1) < distance(places) - 1:
            raise refusal(
                f"{names[0]} has no node 0, and fits {names[1]} better if it counts from 1",
                Advice("nodes", range(1, size + 1), "if it does"),
                Advice("nodes", range(size), "if it counts from 0"),
            )


def numbered(nodes: Nodes) -> Nodes:
    """Made-up names become positions; any other nodes stay as they are."""
    generated = not nodes.partial and is_generated(nodes.labels)
    return Nodes(range(len(nodes.labels))) if generated else nodes


def _spellings(first: Nodes, second: Nodes) -> tuple[Labels, Labels]:
    if not (first.textual or second.textual):
        return first.labels, second.labels
    return _texts(first.labels), _texts(second.labels)


def _texts(labels: Labels) -> Labels:
    is_plain = {*map(type, labels)} <= {str, int}
    texts = tuple(map(str, labels))
    return texts if is_plain and "".join(texts).isascii() else tuple(map(spelled, labels))


def _match_labels(first: Nodes, second: Nodes) -> Match | None:
    if not (first.partial or second.partial) and len(first.labels) != len(second.labels):
        return None
    ours, theirs = _spellings(first, second)
    if len(ours) == len(theirs):
        if tuple(ours) == tuple(theirs):
            return Match(first.labels, None, None)
        # The usual case is the same nodes in another order.
        index: dict[Hashable, int] = {}
        _core.number_items(ours, index)
        are_distinct, order = len(index) == len(ours), _core.number_items(theirs, index)
        if are_distinct and len(index) == len(ours):
            return Match(first.labels, None, order)
    places = locate(theirs, ours)
    unknown = np.flatnonzero(places < 0)
    if (len(unknown) and not first.partial) or (
        len(theirs) - len(unknown) < len(ours) and not second.partial
    ):
        return None
    if first.partial and second.partial:
        _check_union(ours, theirs, len(theirs) - len(unknown))
    if len(unknown) and not second.partial:
        return Match(second.labels, locate(ours, theirs).astype(np.uint32), None)
    places[unknown] = np.arange(len(ours), len(ours) + len(unknown))
    if len(unknown):
        kept = np.arange(len(ours), dtype=np.uint32)
        extra = (second.labels[index] for index in unknown.tolist())
        return Match((*first.labels, *extra), kept, places.astype(np.uint32))
    return Match(first.labels, None, places.astype(np.uint32))


def _check_union(ours: Labels, theirs: Labels, shared: int) -> None:
    """Two edge lists can each lack any node, so a misspelt one would pass as an isolated one."""
    way_out = Advice("nodes", ..., "with all the nodes, if that is meant")
    if not shared and min(len(ours), len(theirs)) > _FEW_NODES:
        raise refusal(
            f"the two lists of edges have no node in common ({some(ours[:3])} against "
            f"{some(theirs[:3])})",
            way_out,
        )
    for own, other in (ours, theirs), (theirs, ours):
        only = set(own).difference(other)
        spellings = {folded(label): label for label in other} if only else {}
        for label in only:
            if folded(label) in spellings:
                raise refusal(
                    f"the lists of edges have different nodes, {label!r} and "
                    f"{spellings[folded(label)]!r}, that look the same",
                    way_out,
                )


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


def _difference(first: Nodes, second: Nodes, names: tuple[str, str]) -> Exception:
    texts, sides = _spellings(first, second), (first, second)
    parts, lacking = [], first
    for own, other in (0, 1), (1, 0):
        only = np.flatnonzero(locate(texts[own], texts[other]) < 0).tolist()
        if only and not sides[other].partial:
            lacking = sides[other]
            parts.append(f"only {names[own]} has {some([sides[own].labels[at] for at in only])}")
    advice = []
    # An unlabelled matrix cannot grow, as nothing says which nodes it lacks.
    may_grow = not (first.partial or second.partial) or numbered(lacking) is lacking
    if len(parts) == 1 and "nodes" not in names and may_grow and not lacking.unlabelled:
        advice = [Advice("nodes", ..., "with all of them, if the rest are isolated")]
    made_up = [name for name, side in zip(names, sides, strict=True) if numbered(side) is not side]
    if not advice and "nodes" not in names and made_up:
        meaning = (
            f"with the observed nodes in the order of the data's columns, for which {made_up[-1]} "
            "has made-up names"
        )
        advice = [Advice("nodes", ..., meaning)]
    elif not advice and "nodes" not in names and any(side.unlabelled for side in sides):
        advice = [Advice("nodes", ..., "to name the rows of an unlabelled matrix")]
    return refusal(f"{names[0]} and {names[1]} have different nodes: {'; '.join(parts)}", *advice)
