"""Matching the nodes of two inputs."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np

from .. import _core
from .._errors import Advice, refusal
from .labels import Labels, Places, distinct_labels, folded, is_generated, locate, some, spelled
from .nodes import Nodes

_FEW_NODES = 4


class Match(NamedTuple):
    labels: Labels
    first: Places
    second: Places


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
