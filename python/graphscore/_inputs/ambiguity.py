"""A table of numbers can be a matrix or a list of edges. These are the rules for telling."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import Advice, refusal
from . import words

# Two nodes, a weight and one more.
WIDEST_UNNAMED = 4


def which_is_it() -> Exception:
    formats = (Advice("format", name) for name in ("matrix", "edges"))
    return refusal("it could be a matrix or a list of edges", *formats)


def could_be_edges(cells: NDArray[Any], ends: Sequence[int] = (0, 1)) -> bool:
    """Whether the rows are distinct pairs of numbered nodes, and not just a matrix's zeros."""
    pairs = cells[:, list(ends)]
    if not _are_nodes(pairs) or len({*map(tuple, pairs.tolist())}) < len(pairs):
        return False
    side = min(cells.shape)
    has_loop = (pairs[:, 0] == pairs[:, 1]).any()
    return not (has_loop and (pairs.max() <= 1 or not cells[-side:, -side:].diagonal().any()))


def _are_nodes(pairs: NDArray[Any]) -> bool:
    # NaN stands for a name.
    return not ((pairs < 0) | (pairs > np.floor(pairs))).any()


def is_usual_matrix(cells: NDArray[Any]) -> bool:
    """Whether it is a graph with no self-loops, or a precision matrix."""
    is_symmetric = np.array_equal(cells, cells.T) and np.isfinite(cells).all()
    return not cells.diagonal().any() or bool(is_symmetric and np.linalg.eigvalsh(cells)[0] > 0)


def is_doubtful_square(cells: NDArray[Any]) -> bool:
    """Whether a tiny square is odd as a matrix, and its rows would do as edges."""
    return not (np.isin(cells, (0, 1)).all() or is_usual_matrix(cells)) and could_be_edges(cells)


def are_edges(cells: NDArray[Any], titles: Sequence[Hashable] | None, fits: bool) -> bool:
    """`cells` are the first rows. `fits` says that all the rows could be a square matrix, perhaps
    with numbers for its header or for its rows' names."""
    height, width = cells.shape
    found = words.find_ends(titles) if titles else []
    ends = found[0][:2] if found else (0, 1)
    rest = [words.role(title) for at, title in enumerate(titles or ()) if at not in ends]
    is_named = bool(found) and (not found[0].made_up or "weight" in rest)
    if width < 2 or not _are_nodes(cells[:, list(ends)]):
        return is_named and (not fits or height < width <= WIDEST_UNNAMED)
    if not fits:
        is_data = height > 4 and not (cells[:, list(ends)] > 1).any() and not np.isnan(cells).any()
        return is_named or (width <= WIDEST_UNNAMED and not is_data)
    side = min(height, width)
    inner, is_plain = cells[-side:, -side:], is_named and None not in rest
    if not (could_be_edges(cells, ends) and (is_named or width <= WIDEST_UNNAMED)):
        if is_plain and height == width and is_usual_matrix(inner):
            raise which_is_it()
        return is_plain or (is_named and not is_usual_matrix(inner))
    if is_plain or ((side < 2 or not is_usual_matrix(inner)) and (found or height != width)):
        return True
    raise which_is_it()
