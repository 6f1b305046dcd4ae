"""Drop-ins for gadjid. 1 is an arc and 2 an undirected edge; each returns (fraction, count)."""

from typing import Literal, TypeAlias

from .. import _core
from .._inputs.labels import Labels
from .._inputs.options import choose
from .._inputs.pairs import Native
from .._typing import Direction, GraphLike
from ._inputs import NodeOrder, Reading, score_graphs

__all__ = ["ancestor_aid", "oset_aid", "parent_aid", "shd", "sid"]

_NAMES = ("g_true", "g_guess")
_Way: TypeAlias = Literal["from row to column", "from column to row"]
_WAYS: dict[str, Direction] = {
    "from row to column": "row_to_column",
    "from column to row": "column_to_row",
}
_READINGS = {way: (Reading("gadjid", way, "two_cycle"),) * 2 for way in _WAYS.values()}


def shd(
    g_true: GraphLike, g_guess: GraphLike, *, node_order: NodeOrder | None = None
) -> tuple[float, int]:
    """The node pairs whose edges differ, of d(d-1)/2.

    >>> shd([[0, 1], [0, 0]], [[0, 2], [0, 0]])
    (1.0, 1)
    """
    return score_graphs(_shd, g_true, g_guess, _NAMES, node_order, _READINGS["row_to_column"])


def _shd(first: Native, second: Native, labels: Labels | None) -> tuple[float, int]:
    return _core.gadjid_shd(first, second, labels=labels)


def _distance(
    name: str,
    g_true: GraphLike,
    g_guess: GraphLike,
    edge_direction: _Way,
    node_order: NodeOrder | None,
) -> tuple[float, int]:
    direction = _WAYS[choose("edge_direction", edge_direction, _WAYS)]

    def score(first: Native, second: Native, labels: Labels | None) -> tuple[float, int]:
        found = _core.aid(
            first,
            second,
            distance=name,
            names=_NAMES,
            coding="gadjid",
            direction=direction,
            labels=labels,
        )
        return found["count"] / max(found["pairs"], 1), found["count"]

    return score_graphs(score, g_true, g_guess, _NAMES, node_order, _READINGS[direction])


def sid(
    g_true: GraphLike,
    g_guess: GraphLike,
    edge_direction: _Way,
    *,
    node_order: NodeOrder | None = None,
) -> tuple[float, int]:
    """The structural intervention distance between two DAGs, of d(d-1)."""
    return _distance("sid", g_true, g_guess, edge_direction, node_order)


def parent_aid(
    g_true: GraphLike,
    g_guess: GraphLike,
    edge_direction: _Way,
    *,
    node_order: NodeOrder | None = None,
) -> tuple[float, int]:
    """The adjustment identification distance with the treatment's parents, of d(d-1)."""
    return _distance("parent_aid", g_true, g_guess, edge_direction, node_order)


def ancestor_aid(
    g_true: GraphLike,
    g_guess: GraphLike,
    edge_direction: _Way,
    *,
    node_order: NodeOrder | None = None,
) -> tuple[float, int]:
    """The adjustment identification distance with the treatment's ancestors, of d(d-1)."""
    return _distance("ancestor_aid", g_true, g_guess, edge_direction, node_order)


def oset_aid(
    g_true: GraphLike,
    g_guess: GraphLike,
    edge_direction: _Way,
    *,
    node_order: NodeOrder | None = None,
) -> tuple[float, int]:
    """The adjustment identification distance with the optimal adjustment set, of d(d-1)."""
    return _distance("oset_aid", g_true, g_guess, edge_direction, node_order)
