"""The one door. Whatever a user passes comes through these, and leaves as the core takes it."""

from .door import as_graph, as_matrix, as_precision, is_several
from .edges import Labelled
from .matrices import Square
from .pairs import Job, graph_pair, matched, matrix_pair

__all__ = [
    "Job",
    "Labelled",
    "Square",
    "as_graph",
    "as_matrix",
    "as_precision",
    "graph_pair",
    "is_several",
    "matched",
    "matrix_pair",
]
