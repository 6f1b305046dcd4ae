"""Score an estimated graph or precision matrix against the true one."""

from ._batches import compare_graphs_many, compare_precision_many
from ._causal import Distance, aid, sid, sid_bounds
from ._confusion import Chance, Confusion
from ._core import VERSION, WorkLimitError
from ._diff import EdgeDiff, PairDiff, edge_diff
from ._files import read_graph, read_matrix
from ._graph import Graph, is_dag
from ._matrices import Matrix
from ._precision import Precision, PrecisionScores, compare_precision
from ._ranking import Curve, RankingScores, compare_ranking
from ._structure import GraphScores, VStructureScores, compare_graphs, compare_v_structures, shd
from ._summary import Statistics, Summary
from ._table import Table

__version__ = VERSION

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
