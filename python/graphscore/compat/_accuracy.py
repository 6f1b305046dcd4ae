"""The five measures of NOTEARS, which gCastle shares."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _core
from .._errors import detail_of
from .._inputs import as_matrix
from .._inputs.labels import Labels
from .._inputs.pairs import Native
from ._inputs import NodeOrder, Reading, score_graphs

_NAMES = ("B_true", "B_est")
_OF_NOTEARS = Reading(mutual="two_cycle"), Reading("notears", mutual="two_cycle")
_OF_CASTLE = Reading(), Reading("notears")
_FAULTS = ("not_finite", "unknown_code", "clashing_codes", "cycle")


def accuracy(
    report: Callable[[dict[str, int]], dict[str, Any]],
    truth: Any,
    estimate: Any,
    node_order: NodeOrder | None,
    *,
    notears: bool,
) -> dict[str, Any]:
    """What `report` makes of the counts of cells."""

    def score(first: Native, second: Native, labels: Labels | None) -> dict[str, Any]:
        return report(_core.cell_counts(first, second, notears=notears, labels=labels))

    try:
        readings = _OF_NOTEARS if notears else _OF_CASTLE
        return score_graphs(score, truth, estimate, _NAMES, node_order, readings)
    except ValueError as error:
        detail = detail_of(error)
        if detail.argument != "B_est" or detail.fault not in _FAULTS:
            raise
        raise ValueError(f"{_original_message(detail.fault, estimate)}: {detail.finding}") from None


def five_measures(counts: dict[str, int]) -> dict[str, Any]:
    right, true, reversals = counts["right"], counts["true_cells"], counts["reversed"]
    wrong = reversals + counts["unfounded"]
    return {
        "fdr": wrong / max(right + wrong, 1),
        "tpr": right / max(true, 1),
        "fpr": wrong / max(counts["pairs"] - true, 1),
        "shd": reversals + counts["skeleton_errors"],
        "nnz": right + wrong,
    }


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
