"""The five measures of NOTEARS, which gCastle shares."""

from typing import Any

import numpy as np

from .. import _core
from .._matrices import as_matrix
from ._inputs import pair


def accuracy(truth: Any, estimate: Any, *, notears: bool) -> tuple[dict[str, Any], list[int]]:
    """The measures, and the counts of true, estimated and shared cells."""
    try:
        first, second, labels = pair(
            truth, estimate, ("B_true", "B_est"), ("weights", "notears"), two_cycles=notears
        )
        counts = _core.cell_counts(first, second, notears, labels)
    except ValueError as error:
        argument, fault = getattr(error, "_fault", ("", ""))
        if argument != "B_est" or fault == "other":
            raise
        detail = str(error).partition(", but the notears coding")[0]
        raise ValueError(f"{_original_message(fault, estimate)}: {detail}") from None
    pairs, right, unfounded, reversals, skeleton_errors, true_cells = counts[:6]
    wrong = reversals + unfounded
    measures = {
        "fdr": wrong / max(right + wrong, 1),
        "tpr": right / max(true_cells, 1),
        "fpr": wrong / max(pairs - true_cells, 1),
        "shd": reversals + skeleton_errors,
        "nnz": right + wrong,
    }
    return measures, counts[5:]


def _original_message(fault: str, estimate: Any) -> str:
    if fault == "cycle":
        return "B_est should be a DAG"
    if fault == "pair":
        return "undirected edge should only appear once"
    cells = (
        estimate.tocoo().data if hasattr(estimate, "tocoo") else as_matrix(estimate, "B_est").values
    )
    return f"B_est should take value in {'{0,1,-1}' if np.any(cells == -1) else '{0,1}'}"
