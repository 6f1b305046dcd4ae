from collections.abc import Hashable, Sequence
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

__all__ = [
    "KINDS",
    "MAX_DENSE_NODES",
    "MAX_NODES",
    "RATES",
    "SYMBOLS",
    "VERDICTS",
    "VERSION",
    "Graph",
    "Prepared",
    "Sparse",
    "WorkLimitError",
    "aid",
    "cdt_shd",
    "cell_counts",
    "cells_of_lists",
    "compare_graphs",
    "compare_graphs_many",
    "compare_precision",
    "compare_precision_many",
    "compare_ranking",
    "edge_diff",
    "gadjid_shd",
    "graph_from_edges",
    "parse_number",
    "rate",
    "rate_column",
    "read_columns",
    "read_graph",
    "shd",
    "sid_bounds",
    "split_line",
    "v_structures",
]

_Labels: TypeAlias = Sequence[Hashable] | None
_Matrix: TypeAlias = NDArray[Any] | Sparse
_Graph: TypeAlias = _Matrix | Graph
_Precision: TypeAlias = _Matrix | Prepared
_Wanted: TypeAlias = tuple[bool, ...]
_Thresholds: TypeAlias = tuple[float, float] | None
_PrecisionRow: TypeAlias = tuple[list[float], list[int], bool]

VERSION: str
MAX_NODES: int
MAX_DENSE_NODES: int
SYMBOLS: list[str]
KINDS: list[str]
VERDICTS: list[str]
RATES: list[str]

class WorkLimitError(ValueError): ...

@final
class Sparse:
    def __new__(
        cls,
        size: int,
        layout: str,
        major: NDArray[np.int64],
        minor: NDArray[np.int64],
        values: NDArray[np.float64],
        argument: str,
        labels: _Labels = None,
    ) -> Sparse: ...
    @property
    def size(self) -> int: ...
    def entries(self) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float64]]: ...

@final
class Graph:
    @property
    def size(self) -> int: ...
    def kind(self) -> int: ...
    def is_dag(self) -> bool: ...
    def at(self, level: str) -> Graph: ...
    def completed(self, argument: str, labels: _Labels) -> Graph: ...
    def moved(self, places: NDArray[np.uint32], size: int) -> Graph: ...
    def links(self) -> NDArray[np.uint32]: ...
    def loops(self) -> list[int]: ...

@final
class Prepared:
    def __new__(cls, matrix: _Matrix, argument: str, labels: _Labels) -> Prepared: ...

def cells_of_lists(rows: list[Any]) -> NDArray[np.float64] | None: ...
def read_graph(
    matrix: _Matrix,
    coding: str | None,
    threshold: float,
    transposed: bool,
    two_cycles: bool,
    argument: str,
    labels: _Labels,
) -> Graph: ...
def graph_from_edges(
    size: int,
    first: NDArray[np.uint32],
    second: NDArray[np.uint32],
    marks: NDArray[np.uint8],
    two_cycles: bool,
    argument: str,
    labels: _Labels,
) -> Graph: ...
def shd(truth: _Graph, estimate: _Graph, level: str) -> tuple[int, int]: ...
def compare_graphs(truth: _Graph, estimate: _Graph, level: str) -> list[int]: ...
def v_structures(truth: _Graph, estimate: _Graph) -> list[int]: ...
def edge_diff(truth: _Graph, estimate: _Graph, level: str) -> NDArray[np.uint32]: ...
def rate(index: int, tp: float, tn: float, fp: float, fn: float) -> float: ...
def rate_column(index: int, counts: NDArray[np.int64]) -> NDArray[np.float64]: ...
def cdt_shd(target: _Graph, pred: _Graph, double: bool) -> int: ...
def cell_counts(truth: _Graph, estimate: _Graph, notears: bool, labels: _Labels) -> list[int]: ...
def gadjid_shd(truth: _Graph, estimate: _Graph, labels: _Labels) -> tuple[int, int]: ...
def aid(
    truth: _Graph,
    estimate: _Graph,
    distance: str,
    names: tuple[str, str],
    coding: str | None,
    transposed: bool,
    labels: _Labels,
) -> tuple[int, int]: ...
def sid_bounds(
    truth: _Graph, estimate: _Graph, names: tuple[str, str], coding: str | None, labels: _Labels
) -> tuple[int, int]: ...
def compare_graphs_many(
    truths: list[Graph],
    estimates: list[Any] | NDArray[Any],
    level: str,
    distances: Sequence[str],
    labels: list[Sequence[Hashable]],
) -> tuple[NDArray[np.uint64], list[tuple[int, int, str]]]: ...
def compare_precision(
    truth: _Precision,
    estimate: _Precision,
    names: tuple[str, str],
    wanted: _Wanted,
    rule: str,
    thresholds: _Thresholds,
    labels: _Labels,
) -> _PrecisionRow: ...
def compare_precision_many(
    jobs: list[tuple[_Precision, _Precision, _Thresholds, _Labels]], wanted: _Wanted
) -> list[_PrecisionRow]: ...
def compare_ranking(
    truth: _Graph, scores: _Matrix, directed: bool | None, higher_is_edge: bool, labels: _Labels
) -> tuple[bool, list[float], NDArray[np.float64], NDArray[np.int64], NDArray[np.int64]]: ...
def parse_number(field: str) -> float | None: ...
def split_line(text: str, number: int, separator: str) -> list[str]: ...
def read_columns(
    text: str, first_line: int, separator: str, layout: str
) -> tuple[NDArray[np.float64], NDArray[np.uint32], list[str], NDArray[np.uint32]]: ...
