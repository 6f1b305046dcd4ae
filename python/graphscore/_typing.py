"""The types of the public arguments. Each `Literal` mirrors an enum or a family of the core."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, Protocol, TypeAlias

Level: TypeAlias = Literal["graph", "cpdag", "pag", "skeleton", "moral"]
Coding: TypeAlias = Literal[
    "weights", "notears", "gadjid", "causal_learn", "pcalg_cpdag", "pcalg_pag"
]
Direction: TypeAlias = Literal["row_to_column", "column_to_row"]
Mutual: TypeAlias = Literal["undirected", "two_cycle"]
Adjustment: TypeAlias = Literal["parent", "ancestor", "oset"]
DistanceName: TypeAlias = Literal["sid", "parent_aid", "ancestor_aid", "oset_aid"]
CandidateName: TypeAlias = Literal["listed", "nodes", "regulators", "cells"]
Axis: TypeAlias = Literal["cause", "effect", "lag"]
LaggedLevel: TypeAlias = Literal["graph", "cpdag", "skeleton"]
LinkGroup: TypeAlias = Literal["lagged", "auto", "contemporaneous"]
Format: TypeAlias = Literal[
    "matrix",
    "edges",
    "tetrad",
    "bnlearn",
    "npy",
    "npz",
    "mtx",
    "gml",
    "graphml",
    "dot",
    "json",
    "bif",
    "sif",
    "networkx",
    "xlsx",
]
Separator: TypeAlias = Literal["\t", ";", ",", "|", " "]
Columns: TypeAlias = Sequence[Hashable]
NodeList: TypeAlias = Iterable[Hashable] | None
# Several nodes in any order, or a lone one.
NodeSet: TypeAlias = Iterable[Hashable] | Hashable | None
Targets: TypeAlias = Iterable[NodeSet] | Hashable | None
Arcs: TypeAlias = Iterable[Iterable[Hashable]] | None


# Other libraries are never imported, so their objects are known by one method each.
class _Own(Protocol):
    def __graphscore__(self) -> Any: ...


class _Array(Protocol):
    def __array__(self) -> Any: ...


class _Sparse(Protocol):
    def tocoo(self) -> Any: ...


class _JaxSparse(Protocol):
    def todense(self) -> Any: ...


class _Learner(Protocol):
    def fit(self, *arguments: Any, **options: Any) -> Any: ...


class _CastleLearner(Protocol):
    def learn(self, *arguments: Any, **options: Any) -> Any: ...


class _Networkx(Protocol):
    def adjacency(self) -> Any: ...


class _Igraph(Protocol):
    def get_edgelist(self) -> Any: ...


class _CausalLearnGraph(Protocol):
    def get_nodes(self) -> Any: ...


class _CausalLearnResult(Protocol):
    G: Any


class _Rustworkx(Protocol):
    def weighted_edge_list(self) -> Any: ...


class _Pywhy(Protocol):
    def get_graphs(self) -> Any: ...


class _PgmpySem(Protocol):
    err_graph: Any


class _Rows(Protocol):
    """A list, a tuple or a set. A string is left out, as it looks only for strings in itself."""

    def __contains__(self, value: object, /) -> bool: ...
    def __iter__(self) -> Iterator[Iterable[Any]]: ...


_Arrays: TypeAlias = _Array | _Sparse | _JaxSparse
_Graphs: TypeAlias = _Networkx | _Igraph | _Rustworkx | _Pywhy
MatrixLike: TypeAlias = _Own | _Arrays | _Rows | _Learner | _CastleLearner | _Graphs
GraphLike: TypeAlias = (
    MatrixLike | _CausalLearnGraph | _CausalLearnResult | _PgmpySem | Mapping[str, Any]
)
