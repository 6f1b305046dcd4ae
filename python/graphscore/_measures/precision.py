"""Losses and edge counts for precision matrices."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from .. import _core
from .._display.grid import Grid
from .._inputs import matrix_pair
from .._typing import MatrixLike
from .confusion import Confusion
from .results import Result, build, family, wanted

MEASURES = family("precision")
PrecisionMeasure: TypeAlias = Literal[
    "sparsity", "frobenius", "kl", "quadratic", "spectral", "edges"
]
# None, without making every caller check for it: typeshed's `MaybeNone`.
_Unasked: TypeAlias = Any


@dataclass(frozen=True, repr=False)
class PrecisionScores(Result):
    """With T the truth, E the estimate and d their size. A measure not asked for is None.

    sparsity: the share of node pairs with no edge in E.
    frobenius: the Frobenius norm of T - E.
    kl: tr(T⁻¹E) - log det(T⁻¹E) - d, which is Stein's loss: twice KL(true ‖ estimated).
    quadratic: the squared Frobenius norm of T⁻¹E - I.
    spectral: the largest singular value of T - E.
    notes: why a measure is infinite.
    """

    sparsity: float | _Unasked
    frobenius: float | _Unasked
    kl: float | _Unasked
    quadratic: float | _Unasked
    spectral: float | _Unasked
    edges: Confusion | _Unasked
    notes: dict[str, str]

    def _grid(self) -> Grid:
        values, shown = self.to_dict(), [*MEASURES, "edges_tp", "edges_fp", "edges_fn"]
        shown += MEASURES["edges"].shown
        rows = [(name, values[name], self.notes.get(name)) for name in shown if name in values]
        return Grid("", [("measure", "value", ""), *rows])


def compare_precision(
    truth: MatrixLike,
    estimate: MatrixLike,
    *,
    threshold: float | None = None,
    measures: PrecisionMeasure | Iterable[PrecisionMeasure] | None = None,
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
    names = None if measures is None else wanted(MEASURES, measures)
    job = matrix_pair(truth, estimate, threshold)
    found = _core.compare_precision(
        job.truth,
        job.estimate,
        names=("truth", "estimate"),
        measures=names,
        thresholds=job.thresholds,
        upper=False,
        labels=job.labels,
    )
    if "edges" in found:
        found["edges"] = build(Confusion, found["edges"])
    return build(PrecisionScores, {**dict.fromkeys(MEASURES), "notes": {}, **found})
