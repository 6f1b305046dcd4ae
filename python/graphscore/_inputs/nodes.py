"""The nodes of an input, and what it declares of them."""

from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .labels import Labels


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
