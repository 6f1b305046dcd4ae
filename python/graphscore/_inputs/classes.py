"""A graph's equivalence class under hidden nodes, interventions and knowledge."""

from collections.abc import Hashable, Iterable, Set
from itertools import chain, compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._errors import Advice, Blank, refusal
from .._typing import Arcs, NodeSet, Targets
from .edges import Labelled
from .labels import locate, some, spelled
from .nodes import Declared, Nodes

_BOOLEANS = {bool, np.bool_}
_SHOWN = 6


def to_mag(graph: Labelled, latent: NodeSet, selection: NodeSet, argument: str) -> Labelled:
    return _hidden(graph, latent, selection, argument, as_pag=False)


def to_pag(graph: Labelled, latent: NodeSet, selection: NodeSet, argument: str) -> Labelled:
    return _hidden(graph, latent, selection, argument, as_pag=True)


def to_cpdag(graph: Labelled, targets: Targets, known: Arcs, argument: str) -> Labelled:
    finder = _Finder(graph.nodes, argument)
    sets, arcs = _target_sets(finder, targets), _arcs(known)
    if not (sets or arcs):
        return graph.completed(argument)
    native = _core.refine_class(
        graph.native,
        intervened=finder.places([*chain(*sets)], "targets"),
        targets=np.arange(len(sets), dtype=np.uint32).repeat([*map(len, sets)]),
        known=finder.places([*chain(*arcs)], "known"),
        argument=argument,
        labels=graph.nodes.labels,
    )
    return Labelled(native, graph.nodes)


def _hidden(
    graph: Labelled, latent: NodeSet, selection: NodeSet, argument: str, *, as_pag: bool
) -> Labelled:
    finder, nodes = _Finder(graph.nodes, argument), graph.nodes
    latent = [*nodes.declared.latent] if latent is None else latent
    selection = [*nodes.declared.selection] if selection is None else selection
    latents = finder.places(finder.listed(latent, "latent"), "latent")
    selected = finder.places(finder.listed(selection, "selection"), "selection")
    is_observed = np.ones(len(nodes.labels), bool)
    is_observed[latents] = False
    if both := selected[~is_observed[selected]].tolist():
        names = some([nodes.labels[node] for node in both])
        raise ValueError(f"latent and selection both have {names}; a node is one or the other")
    is_observed[selected] = False
    native = _core.hide_nodes(
        graph.native,
        latent=latents,
        selection=selected,
        as_pag=as_pag,
        argument=argument,
        labels=nodes.labels,
    )
    if native.size < len(nodes.labels):
        # A partial graph would take a hidden node back from an estimate, as an isolated one.
        observed = tuple(compress(nodes.labels, is_observed.tolist()))
        nodes = nodes._replace(labels=observed, partial=False)
    # Naming other nodes does not say that the declared ones were observed, as naming none does.
    kept = {*nodes.labels} if nodes.hidden else set()
    own = (
        tuple(filter(kept.__contains__, names))
        for names in (nodes.declared.latent, nodes.declared.selection)
    )
    rest = (names * bool(len(given)) for names, given in zip(own, (latents, selected), strict=True))
    return Labelled(native, nodes._replace(declared=Declared(next(rest), next(rest))))


def _is_collection(given: object) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str | bytes)


def _plain(given: Any) -> Any:
    """Python's own lists and numbers for those of NumPy and the like."""
    return given.tolist() if hasattr(given, "tolist") else given


def _items(given: Any, option: str) -> list[Any]:
    if isinstance(given, dict):
        raise TypeError(f"{option} cannot be a dict; pass a list of its keys or of its values")
    if hasattr(given, "columns") or hasattr(given, "adjacency"):
        raise TypeError(f"{option} cannot be a {type(given).__name__}; pass a list")
    return list(given)


class _Finder:
    """Finds the nodes that an option names."""

    def __init__(self, nodes: Nodes, argument: str) -> None:
        self._nodes, self._argument = nodes, argument
        self._labels: Set[Hashable] | None = None

    def _has(self, label: object) -> bool:
        if self._labels is None:
            self._labels = set(self._nodes.labels)
        try:
            return label in self._labels
        except TypeError:
            return False

    def is_one(self, given: Any, option: str) -> bool:
        """Whether it names one node. A tuple may be a label, or a collection of them."""
        if not _is_collection(given):
            return True
        if not (isinstance(given, tuple | frozenset) and self._has(given)):
            return False
        if given and all(map(self._has, given)):
            raise ValueError(
                f"{option} has {given!r}, which is a node and also several; say which with "
                f"{[given]!r} or {list(given)!r}"
            )
        return True

    def listed(self, given: Any, option: str) -> list[Any]:
        """The labels in a collection, or a lone label."""
        given = _plain(given)
        if given is None:
            return []
        labels = [given] if self.is_one(given, option) else _items(given, option)
        self.check_no_mask(labels, option)
        return labels

    def check_no_mask(self, labels: list[Any], option: str) -> None:
        """True and False would pass for the nodes 1 and 0."""
        own = self._nodes.labels
        if _BOOLEANS.isdisjoint(map(type, labels)):
            is_mask = len(labels) == len(own) > 2 and all(
                isinstance(label, int | float | np.number) and label in (0, 1) for label in labels
            )
        else:
            is_mask = _BOOLEANS.isdisjoint(map(type, own))
        if is_mask:
            raise ValueError(f"{option} has {some(labels)}; it must name nodes, and not be a mask")

    def places(self, labels: list[Any], option: str) -> NDArray[np.uint32]:
        if not labels:
            return np.empty(0, np.uint32)
        own = self._nodes.labels
        try:
            places = locate(labels, own)
        except TypeError:
            label = next(
                label for label in labels if _is_collection(label) and not self._has(label)
            )
            raise TypeError(f"{option} has {label!r} where a node should be") from None
        if self._nodes.textual and places.min() < 0:
            places = locate([*map(spelled, labels)], [*map(spelled, own)])
        if places.min() < 0:
            unknown = some([*dict.fromkeys(map(_plain, compress(labels, places < 0)))])
            raise ValueError(
                f"{option} has {unknown}, but the nodes of {self._argument} are {some(own)}"
            )
        return places.astype(np.uint32)


def _target_sets(finder: _Finder, targets: Any) -> list[list[Any]]:
    targets = _plain(targets)
    if targets is None:
        return []
    items = [targets] if finder.is_one(targets, "targets") else _items(targets, "targets")
    items = [*map(_plain, items)]
    if all(item is not None and finder.is_one(item, "targets") for item in items):
        finder.check_no_mask(items, "targets")
        if len(set(finder.places(items, "targets").tolist())) > 1:
            few = items if len(items) <= _SHOWN else [*items[:2], Blank()]
            apart = [item if isinstance(item, Blank) else [item] for item in few]
            raise refusal(
                f"targets must be a list of sets of nodes, but has the bare nodes {some(items)}",
                Advice("targets", apart, "if each was intervened on alone"),
                Advice("targets", [few], "if all were at once"),
            )
    return [finder.listed(item, "targets") for item in items]


def _arcs(known: Any) -> list[tuple[Any, Any]]:
    known = _plain(known)
    if known is None:
        return []
    if not _is_collection(known):
        raise TypeError(f"known must be a list of arcs (a, b), not {type(known).__name__}")
    items = _items(known, "known")
    if items and not any(map(_is_collection, items)):
        return [_arc(known if isinstance(known, Set) else items)]
    return [*map(_arc, items)]


def _arc(item: Any) -> tuple[Any, Any]:
    match _plain(item):
        case [tail, head] | [tail, "-->", head] | [head, "<--", tail]:
            return tail, head
    raise ValueError(f"known has {item!r}; an arc is (a, b) or (a, '-->', b)")
