"""A time series and its scores as the layers of one ranking, a layer for each lag."""

from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from ..._typing import LinkGroup, NodeList
from ..candidates import Layer, check_sense
from ..edges import BARE, MARKS, from_indices
from ..exact import as_ranks
from ..labels import Labels, distinct_labels
from ..matching import match, rename
from ..matrices import Cells, from_entries
from ..nodes import Nodes
from ..options import choose
from ..request import Request
from . import sources
from .graph import as_series
from .series import Links, Series, Stack

_MAX_LAG = 10_000


def ranking_layers(
    truth: Any,
    scores: Any,
    candidates: Any,
    directed: bool | None,
    higher_is_edge: bool | None,
    nodes: NodeList,
) -> tuple[list[Layer], Labels, NDArray[np.float64] | None]:
    """The last is as in `as_ranks`."""
    group = None if candidates is None else choose("candidates", candidates, get_args(LinkGroup))
    named = None if nodes is None else distinct_labels(nodes, "nodes")
    graph, found = as_series(truth, "truth", named), _scores(scores, named)
    sizes = None
    if isinstance(found, Stack):
        ranks, sizes = as_ranks(found.cells)
        found = Stack(ranks)
    own = found.edges.nodes if isinstance(found, Links) else Nodes(range(len(found.cells)))
    check_sense(own, higher_is_edge)
    own, places = (own, None) if named is None else rename(own, named, "scores")
    if own.partial and not {*map(str, own.labels)} <= {*map(str, graph.nodes.labels)}:
        graph = graph._replace(nodes=graph.nodes._replace(partial=False))
    labels, moves, true_places = match(own, graph.nodes, ("scores", "truth"))
    plain = Nodes(labels)
    if isinstance(found, Links):
        edges = found.edges._replace(nodes=plain, lags=found.lags("scores"))
        for step in (step for step in (places, moves) if step is not None):
            edges = edges._replace(first=step[edges.first], second=step[edges.second])
        found = Links(edges, max(found.max_lag, int(found.lags("scores").max(initial=0))))
    depth = 1 + max(
        graph.max_lag, found.max_lag if isinstance(found, Links) else found.cells.shape[2] - 1
    )
    if depth > _MAX_LAG:
        raise MemoryError(f"a ranking is limited to {_MAX_LAG} lags, not {depth}")
    lags = {"contemporaneous": range(1), None: range(depth)}.get(group, range(1, depth))
    layers, truths = [], graph.moved(true_places, plain).native.layers(lags.stop)
    for lag in lags:
        cells, has_diagonal = _at_lag(found, lag, plain), lag > 0 and group != "lagged"
        layer = Layer(truths[lag], cells, lag > 0 or bool(directed), diagonal=has_diagonal)
        layers.append(_diagonal(truths[lag].loops(), cells, plain) if group == "auto" else layer)
    return layers, labels, sizes


def _scores(scores: Any, named: Labels | None) -> Links | Stack:
    if getattr(scores, "ndim", 0) == 3 or (sources.is_array(scores) and type(scores) is list):
        found: Any = sources.of_array(scores, sources.AXES, 0, "scores")
    elif isinstance(scores, dict) and "graph" in scores:
        raise TypeError(
            "scores is tigramite's whole result; pass its 'val_matrix', or its 'p_matrix' with "
            "higher_is_edge=False"
        )
    elif isinstance(scores, np.ndarray):
        raise ValueError(f"scores has shape {scores.shape}; it must be [cause, effect, lag]")
    else:
        found = sources.content(scores, "scores", Request("scores", "edges", has_lags=True))
    if isinstance(found, Stack):
        if found.cells.shape[0] != found.cells.shape[1]:
            raise ValueError(
                f"scores has shape {found.cells.shape}; it must be [cause, effect, lag]"
            )
        cells = found.cells
        is_cube = len(cells) == cells.shape[2] > 1 and hasattr(scores, "ndim")
        if is_cube and cells[:, :, 0].diagonal().any() and not cells[0].diagonal().any():
            raise ValueError(
                "scores looks like lingam's [lag, effect, cause]; if it is, pass the model or "
                "scores.T, and if not, set its diagonal at lag 0 to zero"
            )
        return found
    links: Links = found.links() if isinstance(found, Series) else found
    # This checks the lags.
    links._replace(edges=links.edges._replace(weights=None, marks=BARE)).to_series("scores", named)
    return links


def _at_lag(scores: Links | Stack, lag: int, nodes: Nodes) -> Cells:
    if isinstance(scores, Links):
        edges = scores.edges.where(np.asarray(scores.edges.lags) == lag)
        marks = np.where((edges.marks == MARKS["<--"]) & (lag == 0), MARKS["<--"], BARE)
        return edges._replace(marks=marks).to_matrix("scores").cells
    if lag < scores.cells.shape[2]:
        return scores.cells[:, :, lag]
    return from_entries([], [], [], nodes, "scores").cells


def _diagonal(true: NDArray[np.uint32], scores: Cells, nodes: Nodes) -> Layer:
    """The auto-links of one lag, as arcs from one further node."""
    size = len(nodes.labels)
    if isinstance(scores, np.ndarray):
        scored, values = np.arange(size), scores.diagonal()
    else:
        entries = scores.entries()
        is_auto = entries["rows"] == entries["columns"]
        scored, values = entries["rows"][is_auto], entries["values"][is_auto]
    star = Nodes((*nodes.labels, None))
    native = from_indices(np.full(len(true), size), true, BARE, star, "truth").native
    cells = from_entries(np.full(len(scored), size), scored, values, star, "scores").cells
    return Layer(native, cells, True, rows=np.arange(size + 1) == size)
