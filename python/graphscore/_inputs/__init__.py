"""The one door. Whatever a user passes comes through these, and leaves as the core takes it."""

from .edges import Labelled
from .libraries import as_graph, as_scores, is_several
from .matrices import Square, as_matrix
from .pairs import Job, graph_pair, matched, matrix_pair, ranking_pair

__all__ = [
    "Job",
    "Labelled",
    "Square",
    "as_graph",
    "as_matrix",
    "as_scores",
    "graph_pair",
    "is_several",
    "matched",
    "matrix_pair",
    "ranking_pair",
]
