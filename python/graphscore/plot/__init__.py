"""Pictures of scores. Each function draws on `ax`, or on a new Axes, and returns it.

The colours are Okabe and Ito's, which people with any common colour blindness can tell apart.
"""

from ._curves import calibration, path, precision_recall, roc
from ._differences import diff_graph, diff_lagged, diff_matrix

__all__ = [
    "calibration",
    "diff_graph",
    "diff_lagged",
    "diff_matrix",
    "path",
    "precision_recall",
    "roc",
]
