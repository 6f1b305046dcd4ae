"""How well a matrix of scores ranks the true edges first."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._display.grid import Grid
from .._inputs import ranking_pair
from .._inputs.options import flag
from .._typing import GraphLike, MatrixLike, NodeList
from .results import Result, build, family

MEASURES = family("ranking")
_SHOWN = [name for measure in MEASURES.values() for name in measure.shown]


def _share(part: NDArray[np.int64], whole: Any) -> NDArray[np.float64]:
    with np.errstate(invalid="ignore"):
        shares: NDArray[np.float64] = part / whole
    return shares


@dataclass(frozen=True, eq=False)
class Curve:
    """The corners of the ROC and precision-recall curves, from no edges chosen to all.

    Point k chooses the candidates whose score's magnitude is above `thresholds[k]` (below, for
    p-values), of which `tp[k]` are edges and `fp[k]` are not. Between corners only fp changes.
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
        import pandas

        rates = {name: getattr(self, name) for name in ("tpr", "fpr", "precision")}
        return pandas.DataFrame(vars(self) | rates)


@dataclass(frozen=True, repr=False)
class RankingScores(Result):
    """The areas are scikit-learn's; a random ranking has AUROC 0.5 and precision `prevalence`.

    best_threshold: gives `best_f1` when passed as `threshold=`. It is -inf if choosing every
        candidate is best. For p-values, the edges are the scores below it.
    directed: whether the candidates were ordered pairs.
    """

    auroc: float
    average_precision: float
    prevalence: float
    best_f1: float
    best_threshold: float
    directed: bool
    curve: Curve

    @property
    def notes(self) -> dict[str, str]:
        """Why a measure is undefined or infinite."""
        lacks = "no edges" if self.curve.tp[-1] == 0 else "every possible edge"
        return {
            name: f"the truth has {lacks}" if math.isnan(value) else "choosing every pair is best"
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
    directed: bool | None = None,
    higher_is_edge: bool = True,
    nodes: NodeList = None,
) -> RankingScores:
    """Ranks the cells off the diagonal by the magnitude of `scores`, against the true graph.

    directed: True ranks ordered pairs, where an undirected true edge is both. False ranks unordered
        pairs, by their stronger cell. The default is False if every true edge is undirected.
    higher_is_edge: False for p-values.
    nodes: the names of the rows of unlabelled matrices.

    Ties are one step. Cells that a sparse matrix omits tie at 0.

    >>> compare_ranking([[0, 1], [0, 0]], [[0, -0.9], [0.2, 0]]).auroc
    1.0
    """
    directed = None if directed is None else flag("directed", directed)
    graph, cells, labels = ranking_pair(truth, scores, nodes)
    higher = flag("higher_is_edge", higher_is_edge)
    found = _core.compare_ranking(
        graph, cells, directed=directed, higher_is_edge=higher, labels=labels
    )
    found["curve"] = build(Curve, found["curve"])
    return build(RankingScores, found)
