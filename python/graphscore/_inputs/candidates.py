"""A truth, scores and the pairs to rank, on the same nodes. The scores keep their own order."""

from itertools import islice
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._errors import Advice, refusal
from .._typing import CandidateName, NodeList
from . import words
from .door import as_graph, as_matrix
from .edges import BARE, Labelled, from_indices
from .frames import is_frame
from .labels import Labels, distinct_labels, locate, some
from .learners import class_in
from .matching import Match, match, rename
from .matrices import Cells, Square
from .nodes import Listing, Nodes
from .options import choose
from .pairs import Native, check_observed, matched

_NAMES = ("scores", "truth")
_CHOICES = get_args(CandidateName)


class Layer(NamedTuple):
    """The candidates are the `edges`, or else the cells from the `rows` to the `columns`."""

    truth: Native
    scores: Cells
    directed: bool | None
    edges: Native | None = None
    # A flag for each node; by default all are set.
    rows: NDArray[np.bool_] | None = None
    columns: NDArray[np.bool_] | None = None
    diagonal: bool = False
    # Whether the rows are the nodes with a true edge out.
    regulators: bool = False


def ranking_layer(
    truth: Any,
    scores: Any,
    candidates: Any,
    directed: bool | None,
    higher_is_edge: bool | None,
    nodes: NodeList,
) -> tuple[Layer, Labels | None]:
    name = choose("candidates", candidates, _CHOICES) if isinstance(candidates, str) else None
    edges = None if name else candidates
    if name == "cells" and directed is None:
        directed = True
    is_bare = type(truth) is np.ndarray is type(scores) and nodes is None and name != "listed"
    if is_bare and (edges is None or type(edges) is np.ndarray):
        rest = None, None, name == "cells", name == "regulators"
        return Layer(truth, scores, directed, edges, *rest), None

    named = None if nodes is None else distinct_labels(nodes, "nodes")
    graph, matrix = as_graph(truth, "truth", nodes=named), as_matrix(scores, "scores")
    check_observed(graph, (matrix.nodes.unlabelled and named) or matrix.nodes.labels, "truth")
    check_sense(matrix.nodes, higher_is_edge)
    own = _renamed(matrix, named)
    listing = graph.nodes.declared.listing
    if candidates is None and listing and listing.is_binary:
        name = _name_for(listing)
    if edges is not None:
        graph, edges = _with_edges(graph, as_graph(edges, "candidates", nodes=named))
    is_restricted = edges is not None or name not in (None, "cells")
    labels, score_places, places = _matched(own, graph.nodes, is_restricted)
    size = len(labels)
    places_of = np.arange(size) if places is None else places
    if candidates is None and not name and own.partial and size > len(graph.nodes.labels):
        further = np.setdiff1d(np.arange(size), places_of)
        raise refusal(
            f"scores names {some([labels[at] for at in further[:11]])}, which the truth's list of "
            "edges does not, and each further node adds pairs that are easy to rank",
            Advice("candidates", "nodes", "for the pairs of the truth's own nodes"),
            Advice("candidates", "regulators", "for those from a node with a true edge out"),
            Advice("nodes", ..., "with all the nodes, for all their pairs"),
        )
    cells = matrix.moved(score_places, labels).cells if own.partial else matrix.cells
    layer = Layer(graph.moved(places, size), cells, directed, None, None, None, name == "cells")
    if edges is not None:
        return layer._replace(edges=edges.moved(places, size)), labels
    if name == "listed":
        if not listing:
            raise ValueError(
                "candidates is 'listed', but the truth is no table that lists non-edges, as 0"
            )
        listed = places_of[locate(listing.labels, graph.nodes.labels)]
        if listing.sources is not None:
            rows, columns = _flags(listed[listing.sources], size), _flags(listed, size)
            return layer._replace(rows=rows, columns=columns), labels
        ends = listed[listing.first], listed[listing.second]
        return layer._replace(
            edges=from_indices(*ends, BARE, Nodes(labels), "truth").native
        ), labels
    if is_restricted or (name and own.partial):
        flags = None if len(places_of) == size else _flags(places_of, size)
        layer = layer._replace(rows=flags, columns=flags, regulators=name == "regulators")
    return layer, labels


def has_lags(truth: Any, scores: Any) -> bool:
    """Whether they are a time series's."""
    if hasattr(truth, "__graphscore_lagged__") or getattr(scores, "ndim", 2) == 3:
        return True
    if type(scores) is list:
        first = scores[0] if scores else ()
        return type(first) is tuple and len(first) == 4 and isinstance(first[0], str)
    if class_in("lingam", scores) in ("VARLiNGAM", "VARMALiNGAM"):
        return True
    return _has_lag_column(scores) and _has_lag_column(truth)


def _has_lag_column(table: Any) -> bool:
    if not is_frame(table):
        return False
    titles = [*islice(getattr(table, "column_names", None) or getattr(table, "columns", ()), 32)]
    return "lag" in map(words.role, titles) and bool(words.find_ends(titles))


def check_sense(nodes: Nodes, higher_is_edge: bool | None) -> None:
    sense = nodes.declared.sense
    if sense and sense.is_low and higher_is_edge is None:
        raise refusal(
            f"scores is the column {sense.title!r}, whose low values may be the strong ones",
            Advice("higher_is_edge", False, "if they are"),
            Advice("higher_is_edge", True, "if they are not"),
        )
    if sense and not sense.is_low and higher_is_edge is False:
        raise ValueError(
            f"scores is the column {sense.title!r}, but its table has p-values too; keep only the "
            "column to rank, or name it with columns= of Matrix or read_matrix"
        )


def _flags(places: NDArray[Any], size: int) -> NDArray[np.bool_]:
    flags = np.zeros(size, bool)
    flags[places] = True
    return flags


def _renamed(matrix: Square, named: Labels | None) -> Nodes:
    """Applies `nodes=` but moves no cell, as it matters which triangle one is in."""
    if named is None:
        return matrix.nodes
    nodes, places = rename(matrix.nodes, named, "scores")
    if places is None:
        return nodes
    order = [*places.tolist(), *np.flatnonzero(~_flags(places, len(named))).tolist()]
    return Nodes(tuple(named[at] for at in order))


def _name_for(listing: Listing) -> CandidateName:
    if listing.sources is None:
        raise refusal(
            "the truth lists some pairs as non-edges, and the pairs that it leaves out may be "
            "non-edges too, or unknown",
            Advice("candidates", "listed", "to rank only those that it lists"),
            Advice("candidates", "nodes", "to rank all the pairs of its nodes"),
        )
    return "listed"


def _with_edges(truth: Labelled, edges: Labelled) -> tuple[Labelled, Labelled]:
    """The truth and the candidates on the same nodes."""
    own, true, labels = matched(edges, truth, ("candidates", "truth"), declared=False)
    if edges.nodes.declared.listing and not _core.shd(own, true, "graph", 1, None):
        raise refusal(
            "candidates has only the true edges, as its rows of 0 are no edges",
            Advice("candidates", "listed", "for the pairs that the truth lists"),
        )
    nodes = truth.nodes._replace(
        labels=labels,
        partial=truth.nodes.partial and edges.nodes.partial,
        textual=truth.nodes.textual or edges.nodes.textual,
    )
    return Labelled(true, nodes), Labelled(own, nodes)


def _matched(scores: Nodes, truth: Nodes, may_be_more: bool) -> Match:
    try:
        return match(scores, truth, _NAMES)
    except ValueError:
        if not may_be_more or truth.unlabelled or scores.unlabelled:
            raise
    return match(scores, truth._replace(partial=True), _NAMES)
