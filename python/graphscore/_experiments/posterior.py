"""Scoring samples of graphs: a Bayesian learner's posterior, or a bootstrap."""

import math
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._display.grid import Grid
from .._inputs import Labelled, is_several
from .._inputs.matching import match
from .._inputs.nodes import Nodes
from .._measures.ranking import RankingScores, compare_ranking
from .._measures.results import Result, build
from .._measures.structure import MEASURES
from .._typing import DistanceName, GraphLike, Level, NodeList
from .filling import columns_of, failures, notes_of
from .graph_rows import GraphRows
from .rows import Chunk, Rows

_CYCLIC, _BIDIRECTED, _PAG = map(
    MEASURES["estimate_kind"].words.index, ("cyclic", "bidirected", "pag")
)
# None, without making every caller check for it.
_Unasked = Any


class Calibration(NamedTuple):
    """For ten equal bins of marginals: their mean, the share that are true, and how many."""

    predicted: NDArray[np.float64]
    observed: NDArray[np.float64]
    cells: NDArray[np.intp]


@dataclass(frozen=True, repr=False, eq=False)
class PosteriorScores(Result):
    """Weighted means over the samples, and the scores of their marginals, off the diagonal.

    cyclic_share: of the samples with a directed cycle or a self-loop. They still count elsewhere.
    brier: the mean of (marginal - truth)².
    calibration_error: over ten equal bins, the sum of |Σ (marginal - truth)|, over the cells.
    expected_sid, and the other distances: None unless asked for, and NaN if a sample has none.
    marginals: the share of the samples with each cell set, in the order of `nodes`.
    ranking: `compare_ranking` of the marginals.
    """

    samples: int
    expected_shd: float
    expected_edges: float
    cyclic_share: float
    brier: float
    calibration_error: float
    expected_sid: float | _Unasked
    expected_parent_aid: float | _Unasked
    expected_ancestor_aid: float | _Unasked
    expected_oset_aid: float | _Unasked
    ranking: RankingScores
    marginals: NDArray[np.float64]
    calibration: Calibration
    nodes: tuple[Hashable, ...]
    notes: dict[str, str]

    _neutral = ("samples", "expected_edges")

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, PosteriorScores)
            and (repr(self.to_dict()), self.nodes) == (repr(other.to_dict()), other.nodes)
            and np.array_equal(self.marginals, other.marginals)
        )

    def _grid(self) -> Grid:
        values = self.to_dict()
        shown = [name for name in values if name != "samples" and not name.startswith("ranking_")]
        shown += ["ranking_auroc", "ranking_average_precision"]
        rows = [(name, values[name], self.notes.get(name)) for name in shown]
        return Grid(f"{self.samples} samples", [("measure", "value", ""), *rows])


def compare_posterior(
    truth: GraphLike,
    samples: Any,
    weights: Iterable[float] | None = None,
    *,
    level: Level = "graph",
    distances: DistanceName | Iterable[DistanceName] = (),
    threshold: float | None = None,
    nodes: NodeList = None,
    progress: bool | None = None,
) -> PosteriorScores:
    """Scores samples of graphs, in memory that does not grow with their number.

    samples: a 3-D array, any iterable of graphs, or what lingam's `bootstrap` returns.
    weights: one for each sample, on any scale; by default they are equal.
    level: applies to the truth and to each sample, and so to the marginals.

    The other options are as in `compare_graphs_many`.

    >>> found = compare_posterior([("a", "b")], [[("a", "b")], [("b", "a")]], weights=[3, 1])
    >>> found.expected_shd, found.marginals.tolist()
    (0.25, [[0.0, 0.75], [0.25, 0.0]])
    """
    if is_several(truth):
        raise TypeError("truth must be one graph, against which every sample is scored")
    how = GraphRows.checked(
        level, threshold, nodes, ["estimate_kind", "self_loops", "shd", "adjacency"], distances
    )
    rows, sums = how.rows(truth, samples, "samples"), None
    if type(first := rows.first()) is tuple and len(first) == 2 and isinstance(first[1], Real):
        raise TypeError(
            "samples has pairs of a graph and a number; pass the graphs alone, and the numbers as "
            "weights if that is what they are"
        )
    has_index = rows.labels is None and hasattr(type(samples), "iloc")
    shares = _Weights(weights, tuple(range(len(samples))) if has_index else rows.labels)
    for chunk in rows.chunks(progress):
        sums = sums or _Sums(how, rows, chunk)
        sums.add(chunk, shares.take(len(chunk.estimates)))
    if sums is None:
        raise ValueError("samples is empty")
    shares.check_end()
    return sums.scores()


class _Weights:
    def __init__(self, weights: Any, labels: tuple[Hashable, ...] | None) -> None:
        self._are_given, self._scale = weights is not None, 0.0
        if hasattr(weights, "keys") and labels is not None:
            if {*weights.keys()} != {*labels}:
                raise ValueError("weights and samples must have the same keys")
            weights = [weights[label] for label in labels]
        elif isinstance(weights, dict):
            raise ValueError("weights is a dict, so samples must be a dict with the same keys")
        self._rest: Any = (
            weights if weights is None or type(weights) is np.ndarray else iter(weights)
        )

    def take(self, count: int) -> NDArray[np.float64]:
        if self._rest is None:
            return np.ones(count)
        if isinstance(self._rest, Iterator):
            taken = np.fromiter(islice(self._rest, count), np.float64)
        else:
            taken, self._rest = self._rest[:count].astype(np.float64), self._rest[count:]
        if taken.shape != (count,):
            raise ValueError("weights must have one number for each sample")
        for weight in taken[~(np.isfinite(taken) & (taken >= 0))][:1]:
            raise ValueError(
                f"weights has {weight}; each must be finite and at least 0 (for logarithms, pass "
                "np.exp(weights - weights.max()))"
            )
        # Equal weights become ones, whose sums are exact.
        self._scale = self._scale or (taken.max() if taken.max() > 1e-100 else 1.0)
        return taken / self._scale

    def check_end(self) -> None:
        if self._rest is not None and any(True for _ in islice(self._rest, 1)):
            raise ValueError("weights must have one number for each sample")


class _Sums:
    def __init__(self, how: GraphRows, rows: Rows, first: Chunk) -> None:
        [truth] = first.truths
        if truth.nodes.partial:
            truth = _completed(how, first)
        self.how, self.rows, self.truth = how, rows, truth
        self.cells = np.zeros((truth.native.size,) * 2)
        self.totals: dict[str, float] = {}
        self.notes: dict[str, str] = {}
        self.count, self.weight = 0, 0.0

    def add(self, chunk: Chunk, weights: NDArray[np.float64]) -> None:
        chunk = chunk._replace(truths=[self.truth])
        found = self.how.score(chunk, (weights, self.cells))
        for at, error in failures(chunk, found)[:1]:
            raise self.rows.named(
                error or TypeError("a sample cannot be a NoneType"), chunk.start + at
            )
        columns = columns_of(self.how.declared(), found["counts"], found["reals"])
        values = {
            "expected_shd": columns["shd"],
            "expected_edges": columns["adjacency_tp"] + columns["adjacency_fp"],
            "cyclic_share": self._are_cyclic(chunk, columns),
        } | {f"expected_{name}": np.where(weights, columns[name], 0) for name in self.how.distances}
        for name, column in values.items():
            self.totals[name] = self.totals.get(name, 0.0) + float((column * weights).sum())
        for at, name, reason in notes_of(found):
            if weights[at]:
                self.notes.setdefault(f"expected_{name}", f"sample {chunk.start + at}: {reason}")
        # In the order of the cells' own sums, so that a cell that every sample has is exactly 1.
        self.weight = float(np.append(self.weight, weights).cumsum()[-1])
        self.count += len(weights)

    def _are_cyclic(self, chunk: Chunk, columns: dict[str, Any]) -> Any:
        kinds = columns["estimate_kind"]
        found = (kinds == _CYCLIC) | (columns["self_loops_tp"] + columns["self_loops_fp"] > 0)
        # These kinds go by the marks alone.
        for at in ((kinds == _BIDIRECTED) | (kinds == _PAG)).nonzero()[0].tolist():
            found[at] = self.how.estimate(chunk.estimates[at], self.truth).native.has_cycle()
        return found

    def scores(self) -> PosteriorScores:
        if not 0 < self.weight < math.inf:
            raise ValueError(
                f"the weights add up to {self.weight}; that must be finite and above 0"
            )
        marginals = np.divide(self.cells, self.weight, out=self.cells)
        native = self.truth.native.at(level=self.how.level)
        plain = Labelled(native, Nodes(range(native.size)))
        fields: dict[str, Any] = {"samples": self.count} | {
            name: total / self.weight for name, total in self.totals.items()
        }
        found = _core.calibration(native, marginals)
        fields |= {
            "brier": found["brier"],
            "calibration_error": found["error"],
            "calibration": Calibration(found["predicted"], found["observed"], found["cells"]),
            "ranking": compare_ranking(plain, marginals, signed=False),
            "marginals": marginals,
            "nodes": tuple(self.truth.nodes.labels),
            "notes": self.notes,
        }
        return build(PosteriorScores, dict.fromkeys(PosteriorScores.__annotations__) | fields)


def _completed(how: GraphRows, first: Chunk) -> Labelled:
    """A truth that is a list of edges takes its isolated nodes from the first sample."""

    def with_nodes_of(truth: Labelled, sample: Any) -> Labelled:
        own = how.estimate(sample, truth).nodes
        labels = match(truth.nodes, own, ("truth", "estimate")).labels
        return truth if own.partial else truth.renamed(labels, "truth")

    [found] = first._replace(estimates=first.estimates[:1]).converted(with_nodes_of)
    native, nodes = found or first.truths[0]
    return Labelled(native, nodes._replace(partial=False, textual=first.truths[0].nodes.textual))
