"""How well a matrix of scores ranks the true edges first."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._display.grid import Grid
from .._inputs import exact
from .._inputs.candidates import Layer, has_lags, ranking_layer
from .._inputs.labels import Labels
from .._inputs.options import flag
from .._typing import CandidateName, GraphLike, LinkGroup, MatrixLike, NodeList
from .results import Result, family

MEASURES = family("ranking")
# The fields of a `Layer` after its truth and its scores.
_ALL_PAIRS = (None, *Layer._field_defaults.values())
_SHOWN = [name for measure in MEASURES.values() for name in measure.shown]


def _share(part: NDArray[np.int64], whole: Any) -> NDArray[np.float64]:
    with np.errstate(invalid="ignore"):
        shares: NDArray[np.float64] = part / whole
    return shares


@dataclass(frozen=True, eq=False)
class Curve:
    """The corners of the ROC and precision-recall curves, from no edges chosen to all.

    Point k chooses the candidates whose score, or its magnitude, is above `thresholds[k]` (below,
    for p-values). Of those, `tp[k]` are edges and `fp[k]` are not. Between corners only fp changes.
    """

    thresholds: NDArray[np.float64]
    tp: NDArray[np.int64]
    fp: NDArray[np.int64]

    @property
    def tpr(self) -> NDArray[np.float64]:
        return _share(self.tp, self.tp[-1])

    @property
    def recall(self) -> NDArray[np.float64]:
        return self.tpr

    @property
    def fpr(self) -> NDArray[np.float64]:
        return _share(self.fp, self.fp[-1])

    @property
    def precision(self) -> NDArray[np.float64]:
        """NaN at the first point, where nothing is chosen."""
        return _share(self.tp, self.tp + self.fp)

    def __len__(self) -> int:
        return len(self.tp)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Curve) and all(
            map(np.array_equal, vars(self).values(), vars(other).values())
        )

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each corner."""
        import pandas

        rates = {name: getattr(self, name) for name in ("tpr", "fpr", "precision")}
        return pandas.DataFrame(vars(self) | rates)


@dataclass(frozen=True, repr=False)
class RankingScores(Result):
    """The areas are scikit-learn's; a random ranking has AUROC 0.5 and precision `prevalence`.

    pr_area: the trapezoid sum under the precision-recall points.
    early_precision: with k true edges, the precision of all that scores at least the k-th best
        score, zeros excepted. Its ratio divides it by `prevalence`.
    best_threshold: gives `best_f1`; for magnitudes, when passed as `threshold=`. It is -inf if
        choosing every candidate is best. For p-values, the edges are the scores below it.
    directed: whether the candidates were ordered pairs.
    """

    auroc: float
    average_precision: float
    pr_area: float
    early_precision: float
    early_precision_ratio: float
    prevalence: float
    best_f1: float
    best_threshold: float
    directed: bool
    curve: Curve

    _declared = MEASURES

    @property
    def notes(self) -> dict[str, str]:
        """Why a measure is undefined or infinite."""
        lacks = "no edges" if self.curve.tp[-1] == 0 else "every possible edge"
        reasons = dict.fromkeys(_SHOWN, f"the truth has {lacks}")
        if self.curve.tp[-1]:
            reasons |= dict.fromkeys(
                ("early_precision", "early_precision_ratio"), "no pair has a score"
            )
        return {
            name: reasons[name] if math.isnan(value) else "choosing every pair is best"
            for name in _SHOWN
            if not math.isfinite(value := getattr(self, name))
        }

    def _grid(self) -> Grid:
        candidates = int(self.curve.tp[-1] + self.curve.fp[-1])
        title = f"A ranking of {candidates} {'ordered' if self.directed else 'unordered'} pairs"
        return Grid(
            title, [("measure", "value"), *((name, getattr(self, name)) for name in _SHOWN)]
        )


def compare_ranking(
    truth: GraphLike,
    scores: MatrixLike,
    *,
    candidates: CandidateName | LinkGroup | GraphLike | None = None,
    signed: bool | None = None,
    directed: bool | None = None,
    higher_is_edge: bool | None = None,
    nodes: NodeList = None,
) -> RankingScores:
    """Ranks the candidate pairs by their `scores`, against the true graph.

    candidates: "listed", the pairs that the truth's table lists, as edges or not; "nodes", all
        pairs of the truth's own nodes; "regulators", those from a node with a true edge out;
        "cells", all d² cells; or the edges of a graph or a boolean matrix. By default they are
        those that a gold standard lists, and otherwise all pairs.
    signed: True ranks by value, and False by magnitude. The default is the magnitude, unless the
        scores may be logits: that is an error.
    directed: True ranks ordered pairs, where an undirected true edge is both. False ranks unordered
        pairs, by their stronger cell. The default is False if every true edge is undirected.
    higher_is_edge: False for p-values. It is True by default, unless a header says otherwise.
    nodes: the names of the rows of unlabelled matrices.

    Ties are one step. A score that is not stored, not listed or in a triangle of zeros is weakest.
    For a `LaggedGraph`, scores are [cause, effect, lag]; `candidates` may be "lagged", "auto" or
    "contemporaneous"; and `directed` applies to lag 0.

    >>> compare_ranking([[0, 1], [0, 0]], [[0, -0.9], [0.2, 0]]).auroc
    1.0
    """
    is_bare = type(truth) is np.ndarray is type(scores) and scores.ndim == 2
    is_plain = is_bare and candidates is None is nodes and directed is None is higher_is_edge
    if is_plain and scores.dtype.char in "df":  # type: ignore[union-attr]
        return _ranked([(truth, scores, *_ALL_PAIRS)], None, signed, True)
    directed = None if directed is None else flag("directed", directed)
    higher = None if higher_is_edge is None else flag("higher_is_edge", higher_is_edge)
    sizes = None
    if not is_bare and has_lags(truth, scores):
        from .._inputs.lagged.layers import ranking_layers

        layers, names, sizes = ranking_layers(truth, scores, candidates, directed, higher, nodes)
        return _ranked(layers, names, signed, higher is not False, sizes)
    if hasattr(type(scores), "tocoo"):
        has_diagonal = isinstance(candidates, str) and candidates == "cells"
        scores, sizes = exact.sparse_scores(scores, has_diagonal)
    layer, labels = ranking_layer(truth, scores, candidates, directed, higher, nodes)
    if isinstance(layer.scores, np.ndarray):
        cells, sizes = exact.as_ranks(layer.scores)
        layer = layer._replace(scores=cells)
    return _ranked([layer], labels, signed, higher is not False, sizes)


def _ranked(
    layers: Sequence[tuple[Any, ...]],
    labels: Labels | None,
    signed: bool | None,
    higher_is_edge: bool,
    sizes: NDArray[np.float64] | None = None,
) -> RankingScores:
    """With `sizes`, the scores are ranks among those."""
    signed = None if signed is None else flag("signed", signed)
    found: RankingScores = _core.compare_ranking(layers, signed, higher_is_edge, labels)
    if sizes is None:
        return found
    curve = replace(found.curve, thresholds=exact.from_ranks(found.curve.thresholds, sizes))
    best = exact.from_ranks(np.array(found.best_threshold), sizes).item()
    return replace(found, curve=curve, best_threshold=best)
