"""A drop-in for `performance` of the R package grasps."""

from collections.abc import Iterator, Mapping
from typing import Any

from .. import _core
from .._confusion import Confusion
from .._display import Displayed, Grid
from .._precision import make_job, sparsity

__all__ = ["Performance", "performance"]

_NAMES = ("Omega", "hatOmega")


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


def performance(hatOmega: Any, Omega: Any) -> Performance:
    """sparsity, Frobenius, KL, quadratic, spectral, TP, TN, FP, FN, TPR, FPR, F1 and MCC.

    The estimate comes first. The losses are those of `graphscore.compare_precision`; an edge is a
    cell above the diagonal that is not exactly zero.

    >>> performance([[2, 0], [0, 2]], [[2, -1], [-1, 2]])["FN"]
    1
    """
    truth, estimate, _, labels = make_job(Omega, hatOmega, None, _NAMES)
    losses, counts, _ = _core.compare_precision(
        truth, estimate, _NAMES, (True,) * 5, "upper", None, labels
    )
    edges = Confusion(*counts)
    return Performance(
        {
            "sparsity": sparsity(edges),
            "Frobenius": losses[0],
            "KL": losses[1],
            "quadratic": losses[2],
            "spectral": losses[3],
            "TP": edges.tp,
            "TN": edges.tn,
            "FP": edges.fp,
            "FN": edges.fn,
            "TPR": edges.tpr,
            "FPR": edges.fpr,
            "F1": edges.f1,
            "MCC": edges.mcc,
        }
    )
