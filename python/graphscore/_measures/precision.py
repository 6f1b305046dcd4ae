"""Losses and edge counts for precision matrices."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from .. import _core
from .._display.grid import Grid
from .._inputs import matrix_pair
from .._inputs.pairs import NAMES
from .._typing import GraphLike, MatrixLike, NodeList
from .confusion import Confusion
from .results import Result, build, family, wanted

MEASURES = family("precision")
PrecisionMeasure: TypeAlias = Literal[
    "sparsity",
    "frobenius",
    "kl",
    "quadratic",
    "spectral",
    "l1",
    "max",
    "relative_frobenius",
    "wrong_sign",
    "correlation",
    "edges",
]
_OF_A_GRAPH = {"sparsity", "edges"}
# None, without making every caller check for it: typeshed's `MaybeNone`.
_Unasked: TypeAlias = Any


@dataclass(frozen=True, repr=False, eq=False)
class PrecisionScores(Result):
    """With T the truth, E the estimate and d their size. A measure not asked for is None.

    sparsity: the share of node pairs with no edge in E.
    frobenius: the Frobenius norm of T - E.
    kl: tr(T⁻¹E) - log det(T⁻¹E) - d, which is Stein's loss: twice KL(true ‖ estimated).
    quadratic: the squared Frobenius norm of T⁻¹E - I.
    spectral: the largest singular value of T - E.
    l1: the largest column sum of |T - E|.
    max: the largest cell of |T - E|.
    relative_frobenius: `frobenius` over the Frobenius norm of T.
    wrong_sign: the edges of both whose sign differs, each pair judged by its larger cell.
    correlation: Pearson's, over all pairs, between the two matrices' partial correlations. A
        matrix with a zero diagonal is taken to hold those already.
    notes: why a measure is infinite or undefined.
    """

    sparsity: float | _Unasked
    frobenius: float | _Unasked
    kl: float | _Unasked
    quadratic: float | _Unasked
    spectral: float | _Unasked
    l1: float | _Unasked
    max: float | _Unasked
    relative_frobenius: float | _Unasked
    wrong_sign: int | _Unasked
    correlation: float | _Unasked
    edges: Confusion | _Unasked
    notes: dict[str, str]

    _declared = MEASURES

    def __eq__(self, other: object) -> bool:
        # A NaN differs from itself, but two undefined correlations are the same result.
        return isinstance(other, PrecisionScores) and all(
            ours == theirs or (ours != ours and theirs != theirs)
            for ours, theirs in ((value, vars(other)[name]) for name, value in vars(self).items())
        )

    def _grid(self) -> Grid:
        values, shown = self.to_dict(), [*MEASURES, "edges_tp", "edges_fp", "edges_fn"]
        shown += MEASURES["edges"].shown
        rows = [(name, values[name], self.notes.get(name)) for name in shown if name in values]
        return Grid("", [("measure", "value", ""), *rows])


def needs_cells(names: Iterable[str] | None) -> bool:
    return names is None or not _OF_A_GRAPH.issuperset(names)


def compare_precision(
    truth: MatrixLike | GraphLike,
    estimate: MatrixLike | GraphLike,
    *,
    threshold: float | None = None,
    truth_threshold: float | None = None,
    nodes: NodeList = None,
    measures: PrecisionMeasure | Iterable[PrecisionMeasure] | None = None,
) -> PrecisionScores:
    """Scores an estimated precision matrix against the true one.

    Each is an array, a SciPy sparse matrix, a DataFrame (matched by label), a fitted scikit-learn
    covariance estimator or a `Precision`. They need not be symmetric. A graph will do if only
    edges and sparsity are asked for.

    threshold: a pair is an edge of the estimate when either of its cells has a magnitude above
        this. By default a cell counts unless it is rounding noise.
    truth_threshold: the same for the truth.
    nodes: the names of the rows of unlabelled matrices.
    measures: which fields of `PrecisionScores` to compute; all by default.

    >>> scores = compare_precision([[2, -1], [-1, 2]], [[2, 0], [0, 2]])
    >>> scores.spectral, scores.edges.fn
    (1.0, 1)
    """
    names = None if measures is None else wanted(MEASURES, measures)
    job = matrix_pair(
        truth, estimate, (truth_threshold, threshold), nodes, NAMES, needs_cells(names)
    )
    found = _core.compare_precision(
        job.truth,
        job.estimate,
        names=NAMES,
        measures=names,
        thresholds=job.thresholds,
        upper=False,
        labels=job.labels,
    )
    return build(PrecisionScores, {**dict.fromkeys(MEASURES), "notes": {}, **found})
