"""Scores that the core's floats cannot hold as they are."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import detail_of
from .door import as_matrix

_EXACT = 2**53


def _is_too_wide(values: NDArray[Any]) -> bool:
    may_be = values.dtype.kind in "iu" and values.itemsize == 8 and values.size
    return bool(may_be and (values.max() > _EXACT or int(values.min()) < -_EXACT))


def as_ranks(values: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.float64] | None]:
    """Integers too wide for a float become signed ranks, among magnitudes that come too."""
    if not _is_too_wide(values):
        return values, None
    sizes = abs(values).astype(np.uint64)
    distinct = np.unique(np.append(sizes, np.uint64(0)))
    return np.searchsorted(distinct, sizes) * np.where(values < 0, -1, 1), distinct.astype(float)


def from_ranks(ranks: NDArray[np.float64], sizes: NDArray[np.float64]) -> NDArray[np.float64]:
    is_rank = np.isfinite(ranks)
    return np.where(
        is_rank, np.sign(ranks) * sizes[np.where(is_rank, abs(ranks), 0).astype(int)], ranks
    )


def sparse_scores(scores: Any, has_diagonal: bool) -> tuple[Any, NDArray[np.float64] | None]:
    """A SciPy matrix with `as_ranks` applied, and with no NaN on a diagonal that is not ranked."""
    try:
        # This checks its indices, which SciPy's own methods trust.
        matrix = as_matrix(scores, "scores")
    except ValueError as error:
        if has_diagonal or detail_of(error).fault != "not_finite":
            raise
        entries = scores.tocoo(copy=True)
        entries.data[entries.row == entries.col] = 0
        return entries, None
    if not _is_too_wide(scores.data if scores.format in ("csr", "csc") else scores.tocoo().data):
        return matrix, None
    entries = scores.tocoo(copy=True)
    entries.sum_duplicates()
    entries.data, sizes = as_ranks(entries.data)
    return entries, sizes
