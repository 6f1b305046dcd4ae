"""A drop-in for `performance` of the R package grasps."""

from collections.abc import Iterator, Mapping
from operator import attrgetter
from typing import Any

import numpy as np

from .. import _core
from .._display.grid import Displayed, Grid
from .._inputs import as_matrix, matrix_pair
from .._typing import MatrixLike
from ._inputs import NodeOrder, score_in_order

__all__ = ["Performance", "performance"]

_NAMES = ("Omega", "hatOmega")
_MEASURES = ("sparsity", "frobenius", "kl", "quadratic", "spectral", "edges")
_COUNTS = attrgetter("tp", "tn", "fp", "fn")


class Performance(Displayed, Mapping[str, float]):
    """A read-only mapping of the 13 measures, in grasps's order."""

    __slots__ = ("_values",)

    def __init__(self, values: dict[str, float]) -> None:
        self._values = values

    def __getitem__(self, measure: str) -> float:
        return self._values[measure]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    @property
    def measure(self) -> list[str]:
        return list(self._values)

    @property
    def value(self) -> list[float]:
        return list(self._values.values())

    def to_pandas(self) -> Any:
        import pandas

        return pandas.DataFrame({"measure": self.measure, "value": self.value})

    def _grid(self) -> Grid:
        texts = [f"{value:.4f}" if abs(value) < 1e15 else f"{value:.4e}" for value in self.value]
        width = max(map(len, texts))
        rows = [(name, text.rjust(width)) for name, text in zip(self, texts, strict=True)]
        return Grid("", [("measure", "value".rjust(width)), *rows])


def performance(
    hatOmega: MatrixLike, Omega: MatrixLike, *, node_order: NodeOrder | None = None
) -> Performance:
    """sparsity, Frobenius, KL, quadratic, spectral, TP, TN, FP, FN, TPR, FPR, F1 and MCC.

    The estimate comes first. The losses are those of `graphscore.compare_precision`; an edge is a
    cell above the diagonal that is not exactly zero.

    >>> performance([[2, 0], [0, 2]], [[2, -1], [-1, 2]])["FN"]
    1
    """
    if type(Omega) is np.ndarray is type(hatOmega):
        return _performance(Omega, hatOmega)
    truth, estimate = as_matrix(Omega, _NAMES[0]), as_matrix(hatOmega, _NAMES[1])
    return score_in_order(_performance, (Omega, hatOmega), truth, estimate, _NAMES, node_order)


def _performance(Omega: MatrixLike, hatOmega: MatrixLike) -> Performance:
    truth, estimate, thresholds, labels = matrix_pair(Omega, hatOmega, names=_NAMES)
    found = _core.compare_precision(
        truth,
        estimate,
        names=_NAMES,
        measures=_MEASURES,
        thresholds=thresholds,
        upper=True,
        labels=labels,
    )
    tp, tn, fp, fn = _COUNTS(found["edges"])
    return Performance(
        {
            "sparsity": found["sparsity"],
            "Frobenius": found["frobenius"],
            "KL": found["kl"],
            "quadratic": found["quadratic"],
            "spectral": found["spectral"],
            "TP": tp,
            "TN": tn,
            "FP": fp,
            "FN": fn,
            "TPR": _core.rate("tpr", tp=tp, tn=tn, fp=fp, fn=fn),
            "FPR": _core.rate("fpr", tp=tp, tn=tn, fp=fp, fn=fn),
            "F1": _core.rate("f1", tp=tp, tn=tn, fp=fp, fn=fn),
            "MCC": _core.rate("mcc", tp=tp, tn=tn, fp=fp, fn=fn),
        }
    )
