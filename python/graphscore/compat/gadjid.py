"""Drop-ins for gadjid. 1 is an arc and 2 an undirected edge; each returns (fraction, count)."""

from typing import Any

from .. import _core
from .._options import choose
from ._inputs import pair

__all__ = ["ancestor_aid", "oset_aid", "parent_aid", "shd", "sid"]

_NAMES = ("g_true", "g_guess")
_CODINGS = ("gadjid", "gadjid")
_DIRECTIONS = ("from row to column", "from column to row")


def shd(g_true: Any, g_guess: Any) -> tuple[float, int]:
    """The node pairs whose edges differ, of d(d-1)/2.

    >>> shd([[0, 1], [0, 0]], [[0, 2], [0, 0]])
    (1.0, 1)
    """
    count, pairs = _core.gadjid_shd(*pair(g_true, g_guess, _NAMES, _CODINGS, two_cycles=True))
    return count / max(pairs, 1), count


def _distance(name: str, g_true: Any, g_guess: Any, edge_direction: str) -> tuple[float, int]:
    transposed = choose("edge_direction", edge_direction, _DIRECTIONS) == _DIRECTIONS[1]
    first, second, labels = pair(
        g_true, g_guess, _NAMES, _CODINGS, transposed=transposed, two_cycles=True
    )
    count, size = _core.aid(first, second, name, _NAMES, "gadjid", transposed, labels)
    return count / max(size * (size - 1), 1), count


def sid(g_true: Any, g_guess: Any, edge_direction: str) -> tuple[float, int]:
    """The structural intervention distance between two DAGs, of d(d-1)."""
    return _distance("sid", g_true, g_guess, edge_direction)


def parent_aid(g_true: Any, g_guess: Any, edge_direction: str) -> tuple[float, int]:
    """The adjustment identification distance with the treatment's parents, of d(d-1)."""
    return _distance("parent_aid", g_true, g_guess, edge_direction)


def ancestor_aid(g_true: Any, g_guess: Any, edge_direction: str) -> tuple[float, int]:
    """The adjustment identification distance with the treatment's ancestors, of d(d-1)."""
    return _distance("ancestor_aid", g_true, g_guess, edge_direction)


def oset_aid(g_true: Any, g_guess: Any, edge_direction: str) -> tuple[float, int]:
    """The adjustment identification distance with the optimal adjustment set, of d(d-1)."""
    return _distance("oset_aid", g_true, g_guess, edge_direction)
