"""Stands for the package `cdt`, of which it has `metrics`. Those functions are here as well."""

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

__all__ = [
    "SHD",
    "SHD_CPDAG",
    "SID",
    "SID_CPDAG",
    "get_CPDAG",
    "metrics",
    "precision_recall",
    "retrieve_adjacency_matrix",
]
