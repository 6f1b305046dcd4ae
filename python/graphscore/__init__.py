"""Score an estimated graph or precision matrix against the true one."""

from importlib import import_module
from typing import TYPE_CHECKING

from ._core import VERSION, WorkLimitError

__version__ = VERSION

# Each module is loaded on first use, so that a drop-in or a command pays only for what it needs.
_HOMES = {
    name: module
    for module, names in {
        "._batches": "compare_graphs_many compare_precision_many",
        "._causal": "Distance aid sid sid_bounds",
        "._confusion": "Chance Confusion",
        "._diff": "EdgeDiff PairDiff edge_diff",
        "._files": "read_graph read_matrix",
        "._graph": "Graph is_dag",
        "._matrices": "Matrix",
        "._precision": "Precision PrecisionScores compare_precision",
        "._ranking": "Curve RankingScores compare_ranking",
        "._structure": "GraphScores VStructureScores compare_graphs compare_v_structures shd",
        "._summary": "Statistics Summary",
        "._table": "Table",
    }.items()
    for name in names.split()
}

if TYPE_CHECKING:
    from ._batches import compare_graphs_many, compare_precision_many
    from ._causal import Distance, aid, sid, sid_bounds
    from ._confusion import Chance, Confusion
    from ._diff import EdgeDiff, PairDiff, edge_diff
    from ._files import read_graph, read_matrix
    from ._graph import Graph, is_dag
    from ._matrices import Matrix
    from ._precision import Precision, PrecisionScores, compare_precision
    from ._ranking import Curve, RankingScores, compare_ranking
    from ._structure import GraphScores, VStructureScores, compare_graphs, compare_v_structures, shd
    from ._summary import Statistics, Summary
    from ._table import Table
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
    "Chance",
    "Confusion",
    "Curve",
    "Distance",
    "EdgeDiff",
    "Graph",
    "GraphScores",
    "Matrix",
    "PairDiff",
    "Precision",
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
    "compare_precision",
    "compare_precision_many",
    "compare_ranking",
    "compare_v_structures",
    "edge_diff",
    "is_dag",
    "read_graph",
    "read_matrix",
    "shd",
    "sid",
    "sid_bounds",
]
