"""Stands for the package `cdt`, of which it has `metrics`. Those functions are here as well."""

from types import SimpleNamespace

from . import metrics
from .metrics import (
    SHD,
    SHD_CPDAG,
    SID,
    SID_CPDAG,
    get_CPDAG,
    precision_recall,
    retrieve_adjacency_matrix,
)

# Scripts set the path of R here. Nothing reads it.
SETTINGS = SimpleNamespace()

__all__ = [
    "SETTINGS",
    "SHD",
    "SHD_CPDAG",
    "SID",
    "SID_CPDAG",
    "get_CPDAG",
    "metrics",
    "precision_recall",
    "retrieve_adjacency_matrix",
]
