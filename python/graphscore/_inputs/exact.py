"""Scores that the core's floats cannot hold as they are."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import detail_of
from .door import as_matrix
from .matrices import are_wide, floats_would_merge, magnitudes


def as_ranks(values: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.float64] | None]:
    """Numbers too close for a float become signed ranks, among magnitudes that come too."""
    if not floats_would_merge(values):
        return values, None
    sizes, is_finite = magnitudes(values), np.isfinite(values)
    distinct = np.unique(np.append(sizes[is_finite], sizes.dtype.type(0)))
    ranks = np.searchsorted(distinct, sizes) * np.where(values < 0, -1.0, 1.0)
    with np.errstate(all="ignore"):
        return np.where(is_finite, ranks, values.astype(float)), distinct.astype(float)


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
        # Like NaN, this is neither the 0 of endpoint codes nor a precision matrix's diagonal.
        entries.data[entries.row == entries.col] = -1
        return entries, None
    # Entries that floats keep apart may still add up to cells that they do not.
    if not are_wide(scores.data if scores.format in ("csr", "csc") else scores.tocoo().data):
        return matrix, None
    entries = scores.tocoo(copy=True)
    entries.sum_duplicates()
    entries.data, sizes = as_ranks(entries.data)
    return entries, sizes
