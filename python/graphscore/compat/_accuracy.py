"""The five measures of NOTEARS, which gCastle shares."""

from typing import Any

import numpy as np

from .. import _core
from .._errors import detail_of
from .._inputs import as_matrix
from ._inputs import pair

_FAULTS = ("not_finite", "unknown_code", "clashing_codes", "cycle")


def accuracy(truth: Any, estimate: Any, *, notears: bool) -> tuple[dict[str, Any], dict[str, int]]:
    """The measures, and the counts that they are made from."""
    try:
        first, second, labels = pair(
            truth,
            estimate,
            ("B_true", "B_est"),
            ("weights", "notears"),
            mutual="two_cycle" if notears else "undirected",
        )
        counts = _core.cell_counts(first, second, notears=notears, labels=labels)
    except ValueError as error:
        detail = detail_of(error)
        if detail.argument != "B_est" or detail.fault not in _FAULTS:
            raise
        raise ValueError(f"{_original_message(detail.fault, estimate)}: {detail.finding}") from None
    right, true, reversals = counts["right"], counts["true_cells"], counts["reversed"]
    wrong = reversals + counts["unfounded"]
    measures = {
        "fdr": wrong / max(right + wrong, 1),
        "tpr": right / max(true, 1),
        "fpr": wrong / max(counts["pairs"] - true, 1),
        "shd": reversals + counts["skeleton_errors"],
        "nnz": right + wrong,
    }
    return measures, counts


def _original_message(fault: str, estimate: Any) -> str:
    if fault == "cycle":
        return "B_est should be a DAG"
    if fault == "clashing_codes":
        return "undirected edge should only appear once"
    cells = (
        estimate.tocoo().data
        if hasattr(estimate, "tocoo")
        else as_matrix(estimate, "B_est").dense()
    )
    return f"B_est should take value in {'{0,1,-1}' if np.any(cells == -1) else '{0,1}'}"
