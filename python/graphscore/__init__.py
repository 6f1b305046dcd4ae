"""Score an estimated graph or precision matrix against the true one."""

from importlib import import_module
from typing import TYPE_CHECKING

from ._core import VERSION, WorkLimitError

__version__ = VERSION

# Each module is loaded on first use, so that a drop-in or a command pays only for what it needs.
_HOMES = {
    name: module
    for module, names in {
        "._experiments.batches": "compare_graphs_many compare_precision_many",
        "._experiments.posterior": "Calibration PosteriorScores compare_posterior",
        "._experiments.summary": "Statistics Summary",
        "._experiments.table": "Table",
        "._inputs.files": "read_graph read_lagged read_matrix",
        "._inputs.lagged.graph": "LaggedGraph",
        "._measures.lagged": "LaggedScores compare_lagged",
        "._inputs.graph": "Graph is_dag",
        "._inputs.holders": "Matrix Precision",
        "._measures.causal": "Distance aid sid sid_bounds",
        "._measures.confusion": "Chance Confusion Matches",
        "._measures.diff": "EdgeDiff PairDiff edge_diff",
        "._measures.order": "order_divergence",
        "._measures.precision": "PrecisionMeasure PrecisionScores compare_precision",
        "._measures.ranking": "Curve RankingScores compare_ranking",
        "._measures.structure": "GraphMeasure GraphScores compare_graphs shd",
        "._measures.v_structures": "VStructureScores compare_v_structures",
        "._typing": "CandidateName Coding Direction DistanceName GraphLike Level MatrixLike",
    }.items()
    for name in names.split()
}

if TYPE_CHECKING:
    from ._experiments.batches import compare_graphs_many, compare_precision_many
    from ._experiments.posterior import Calibration, PosteriorScores, compare_posterior
    from ._experiments.summary import Statistics, Summary
    from ._experiments.table import Table
    from ._inputs.files import read_graph, read_lagged, read_matrix
    from ._inputs.graph import Graph, is_dag
    from ._inputs.holders import Matrix, Precision
    from ._inputs.lagged.graph import LaggedGraph
    from ._measures.causal import Distance, aid, sid, sid_bounds
    from ._measures.confusion import Chance, Confusion, Matches
    from ._measures.diff import EdgeDiff, PairDiff, edge_diff
    from ._measures.lagged import LaggedScores, compare_lagged
    from ._measures.order import order_divergence
    from ._measures.precision import PrecisionMeasure, PrecisionScores, compare_precision
    from ._measures.ranking import Curve, RankingScores, compare_ranking
    from ._measures.structure import GraphMeasure, GraphScores, compare_graphs, shd
    from ._measures.v_structures import VStructureScores, compare_v_structures
    from ._typing import (
        CandidateName,
        Coding,
        Direction,
        DistanceName,
        GraphLike,
        Level,
        MatrixLike,
    )
else:

    def __getattr__(name: str) -> object:
        if name in ("compat", "plot"):
            return import_module(f".{name}", __name__)
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(_HOMES[name], __name__), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]


__all__ = [
    "Calibration",
    "CandidateName",
    "Chance",
    "Coding",
    "Confusion",
    "Curve",
    "Direction",
    "Distance",
    "DistanceName",
    "EdgeDiff",
    "Graph",
    "GraphLike",
    "GraphMeasure",
    "GraphScores",
    "LaggedGraph",
    "LaggedScores",
    "Level",
    "Matches",
    "Matrix",
    "MatrixLike",
    "PairDiff",
    "PosteriorScores",
    "Precision",
    "PrecisionMeasure",
    "PrecisionScores",
    "RankingScores",
    "Statistics",
    "Summary",
    "Table",
    "VStructureScores",
    "WorkLimitError",
    "aid",
    "compare_graphs",
    "compare_graphs_many",
    "compare_lagged",
    "compare_posterior",
    "compare_precision",
    "compare_precision_many",
    "compare_ranking",
    "compare_v_structures",
    "edge_diff",
    "is_dag",
    "order_divergence",
    "read_graph",
    "read_lagged",
    "read_matrix",
    "shd",
    "sid",
    "sid_bounds",
]
