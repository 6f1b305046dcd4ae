"""Losses and edge counts for precision matrices."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._confusion import Confusion, ratio
from ._display import Displayed, Grid
from ._matrices import Cells, Matrix, as_matrix, moved
from ._nodes import Labels, match
from ._options import choose_several, threshold_for

LOSSES = ("frobenius", "kl", "quadratic", "spectral")
MEASURES = ("sparsity", *LOSSES, "edges")
INDEFINITE = "the estimate is not positive definite"


class Precision:
    """A precision matrix that is checked, ordered and factored once, for use with many estimates.

    It takes a copy, and is accepted wherever a matrix is. The factor is made by the first call
    that needs it, and that call fails if the matrix is not positive definite.
    """

    __slots__ = ("_matrix", "_prepared")

    def __init__(self, truth: Any) -> None:
        self._matrix = snapshot(as_matrix(truth, "truth"))
        self._prepared = _core.Prepared(self._matrix._cells, "truth", self._matrix._nodes.labels)

    @property
    def nodes(self) -> tuple[Hashable, ...]:
        return self._matrix.nodes

    def __repr__(self) -> str:
        return f"<Precision of {self._matrix.shape[0]} nodes>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Precision, (self._matrix,)


def snapshot(matrix: Matrix) -> Matrix:
    """A matrix that later writes to the user's array cannot change."""
    if not isinstance(matrix._cells, np.ndarray):
        return matrix
    cells = matrix._cells.copy(order="K")
    cells.flags.writeable = False
    return Matrix(cells, matrix._nodes)


@dataclass(frozen=True, repr=False)
class PrecisionScores(Displayed):
    """With T the truth, E the estimate and d their size. A measure not asked for is None.

    sparsity: the share of node pairs with no edge in E.
    frobenius: the Frobenius norm of T - E.
    kl: tr(T⁻¹E) - log det(T⁻¹E) - d, which is Stein's loss: twice KL(true ‖ estimated).
    quadratic: the squared Frobenius norm of T⁻¹E - I.
    spectral: the largest singular value of T - E.
    notes: why a measure is infinite.
    """

    sparsity: float | None
    frobenius: float | None
    kl: float | None
    quadratic: float | None
    spectral: float | None
    edges: Confusion | None
    notes: dict[str, str]

    def to_dict(self) -> dict[str, float]:
        """The measures that were computed."""
        flat = {name: value for name, value in vars(self).items() if isinstance(value, float)}
        return flat | (self.edges.to_dict("edges_") if self.edges else {})

    def _grid(self) -> Grid:
        shown = (
            *MEASURES,
            *(f"edges_{name}" for name in ["tp", "fp", "fn", "precision", "recall", "f1", "mcc"]),
        )
        values = self.to_dict()
        rows = [(name, values[name], self.notes.get(name)) for name in shown if name in values]
        return Grid("", [("measure", "value", ""), *rows])


class Job(NamedTuple):
    """Two matrices on the same nodes, as the core takes them."""

    truth: Cells | _core.Prepared
    estimate: Cells | _core.Prepared
    thresholds: tuple[float, float] | None
    labels: Labels | None


def make_job(truth: Any, estimate: Any, threshold: float | None, names: tuple[str, str]) -> Job:
    if type(truth) is np.ndarray is type(estimate) and threshold is None:
        return Job(truth, estimate, None, None)
    first, second = as_matrix(truth, names[0]), as_matrix(estimate, names[1])
    labels, first_places, second_places = match(
        first._nodes, second._nodes, names, by_position=True
    )
    prepared = isinstance(truth, Precision) and first_places is None
    return Job(
        truth._prepared if prepared else moved(first, first_places, labels)._cells,
        moved(second, second_places, labels)._cells,
        None
        if threshold is None
        else (threshold_for(threshold, first._dtype), threshold_for(threshold, second._dtype)),
        labels,
    )


def wanted_measures(measures: Iterable[str] | None) -> tuple[Iterable[str], tuple[bool, ...]]:
    """Their names, and the core's flags: for edges, then for each loss."""
    if measures is None:
        return MEASURES, (True,) * 5
    names = choose_several("measures", measures, MEASURES)
    if not names:
        raise ValueError(f"measures is empty; choose from {', '.join(MEASURES)}")
    return names, ("edges" in names or "sparsity" in names, *(loss in names for loss in LOSSES))


def sparsity(edges: Confusion) -> float:
    return ratio(edges.tn + edges.fn, edges.tp + edges.tn + edges.fp + edges.fn)


def compare_precision(
    truth: Any,
    estimate: Any,
    *,
    threshold: float | None = None,
    measures: Iterable[str] | None = None,
) -> PrecisionScores:
    """Scores an estimated precision matrix against the true one.

    Each is an array, a SciPy sparse matrix, a DataFrame (matched by label), a fitted scikit-learn
    covariance estimator or a `Precision`. They need not be symmetric.

    threshold: a pair is an edge when either of its cells has a magnitude above this. By default a
        cell counts unless it is below 1e-10 of the geometric mean of its two diagonal cells.
    measures: which to compute of sparsity, frobenius, kl, quadratic, spectral and edges.

    >>> scores = compare_precision([[2, -1], [-1, 2]], [[2, 0], [0, 2]])
    >>> scores.spectral, scores.edges.fn
    (1.0, 1)
    """
    asked, wanted = wanted_measures(measures)
    names = ("truth", "estimate")
    first, second, thresholds, labels = make_job(truth, estimate, threshold, names)
    losses, counts, indefinite = _core.compare_precision(
        first, second, names, wanted, "noise", thresholds, labels
    )
    edges = Confusion(*counts)
    values: list[Any] = [sparsity(edges), *losses, edges]
    if measures is not None:
        values = [
            value if name in asked else None for name, value in zip(MEASURES, values, strict=True)
        ]
    values.append({"kl": INDEFINITE} if indefinite else {})
    return PrecisionScores(*values)
