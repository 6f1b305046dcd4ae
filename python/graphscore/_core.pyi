"""The native module. `argument` and `names` are what messages call the inputs, and `labels` what
they call the nodes. A coding, a direction and a threshold apply only to bare matrices."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Literal, TypeAlias, TypedDict, final

import numpy as np
from numpy.typing import NDArray

from ._typing import Coding, Direction, Level, Mutual

_Labels: TypeAlias = Sequence[Hashable] | None
_Names: TypeAlias = tuple[str, str]
_Matrix: TypeAlias = NDArray[Any] | Sparse
_Graph: TypeAlias = _Matrix | Graph
_Indices: TypeAlias = NDArray[np.uint32]
_Reals: TypeAlias = NDArray[np.float64]
# A value for each measure, a confusion being its object; and "notes", if there are any.
_Record: TypeAlias = dict[str, Any]

class _Batch(TypedDict):
    counts: NDArray[Any]  # A row for each column of whole numbers, in a narrow type.
    reals: _Reals | list[Any]  # A row for each other column.
    noted_rows: list[int]
    noted_measures: list[str]
    reasons: list[str]
    failures: list[tuple[int, Exception]]  # By row. Their cells mean nothing.

VERSION: str
MAX_NODES: int
MAX_DENSE_NODES: int
SYMBOLS: list[str]  # Edges are indices into these, and 0 is none.
CELLS: list[list[bool]]  # For each edge, whether a 0/1 matrix has its cell and its mirror set.
LAGGED_SYMBOLS: list[str]  # The same for links, and then those with conflicts; "" is no code.
VERDICTS: list[str]
DIFF_COLUMNS: list[str]
FAMILIES: dict[str, list[dict[str, Any]]]  # The declaration of each measure.
LOSS_RATES: list[str]
OPTIONS: dict[str, list[str]]  # The values of each enum.

class WorkLimitError(ValueError): ...

@final
class Sparse:
    """A checked copy of a sparse matrix. `major` is `indptr`, or the rows of a COO matrix.

    With `is_single` the values were float32, whose rounding noise is larger. With `is_exact` they
    were integers, which have none.
    """

    def __new__(
        cls,
        *,
        size: int,
        layout: Literal["coo", "csr", "csc"],
        major: NDArray[np.int64],
        minor: NDArray[np.int64],
        values: _Reals,
        is_single: bool,
        is_exact: bool,
        argument: str,
        labels: _Labels,
    ) -> Sparse: ...
    @property
    def size(self) -> int: ...
    def entries(self) -> dict[Literal["rows", "columns", "values"], NDArray[Any]]:
        """With duplicates summed."""

@final
class Graph:
    """Immutable, on the nodes 0..size-1."""

    @property
    def size(self) -> int: ...
    def kind(self) -> str: ...
    def is_dag(self) -> bool: ...
    def has_cycle(self) -> bool:
        """A directed cycle or a self-loop, whatever other marks there are."""
    def loops(self) -> _Indices: ...
    @property
    def edge_bound(self) -> int:
        """At least the edges, and at most twice that plus the loops."""
    def skeleton(self) -> Graph: ...
    def moral(self) -> Graph: ...
    def at(self, *, level: Level) -> Graph: ...
    def completed(self, *, argument: str, labels: _Labels) -> Graph:
        """The CPDAG of a DAG or of a CPDAG; anything else is an error."""
    def moved(self, *, places: _Indices, size: int) -> Graph:
        """Among `size` nodes, with node k at `places[k]`."""
    def links(self) -> dict[Literal["low", "high", "marks"], _Indices]:
        """The edges, ascending, each seen from its lower node."""
    def to_matrix(self, *, coding: Coding, labels: _Labels) -> NDArray[np.int8]: ...

@final
class Lagged:
    """The immutable graph of a time series. Arrays are indexed [cause, effect, lag]."""

    @staticmethod
    def from_links(
        *,
        size: int,
        cause: _Indices,
        effect: _Indices,
        lag: NDArray[np.int64],
        marks: NDArray[np.uint8],
        argument: str,
        labels: _Labels,
    ) -> Lagged:
        """Mark 0 is a bare arc, which with its reverse at lag 0 is unoriented."""
    @staticmethod
    def from_weights(
        array: NDArray[Any], first_lag: int, threshold: float, argument: str, labels: _Labels, /
    ) -> Lagged: ...
    @staticmethod
    def from_symbols(
        signs: _Indices, shape: Sequence[int], argument: str, labels: _Labels, /
    ) -> Lagged:
        """From the characters of an array of strings in C order."""
    def layers(self, depth: int, /) -> list[Graph]:
        """For each lag below `depth`, a graph whose cells are [cause, effect]."""
    def links(self) -> dict[Literal["cause", "effect", "lag", "marks"], _Indices]:
        """By lag, cause and effect. At lag 0 the lower node comes first."""

@final
class Prepared:
    """A precision matrix that keeps its factor between calls. Nobody may write to `matrix`."""

    def __new__(cls, matrix: _Matrix, /, *, argument: str, labels: _Labels) -> Prepared: ...

def cells_of_lists(rows: list[Any], /) -> _Reals | None:
    """The cells of a square list of lists of Python numbers, row after row; otherwise None."""

def number_items(items: Iterable[Hashable], index: dict[Any, int], /) -> _Indices:
    """Each one's number in `index`. One that it lacks is added, with the next number."""

def number_parts(
    keys: tuple[Hashable, ...], index: dict[Any, int], /
) -> dict[Literal["numbers", "lengths"], _Indices]:
    """The same for the parts of each key. One that is no tuple, or is empty, is its only part."""

def plain_adjacency(
    adjacency: dict[Any, Any], index: dict[Any, int], /
) -> dict[Literal["tails", "heads"], _Indices] | None:
    """The same for networkx's adjacency, nodes first. None if an edge has more than a weight."""

def read_graph(
    matrix: _Matrix,
    /,
    *,
    coding: Coding | None,
    threshold: float | None,
    direction: Direction,
    mutual: Mutual,
    argument: str,
    labels: _Labels,
) -> Graph: ...
def graph_from_edges(
    *,
    size: int,
    first: _Indices,
    second: _Indices,
    marks: NDArray[np.uint8],
    mutual: Mutual,
    argument: str,
    labels: _Labels,
) -> Graph:
    """Mark 0 is a bare arc, which with its reverse is what `mutual` says."""

def hide_nodes(
    graph: Graph,
    /,
    *,
    latent: _Indices,
    selection: _Indices,
    as_pag: bool,
    argument: str,
    labels: _Labels,
) -> Graph:
    """The MAG, or else the PAG, on the other nodes in their order."""

def refine_class(
    graph: Graph,
    /,
    *,
    intervened: _Indices,
    targets: _Indices,
    known: _Indices,
    argument: str,
    labels: _Labels,
) -> Graph:
    """The CPDAG, with what follows from interventions and knowledge. The node `intervened[k]` is
    in the target numbered `targets[k]`, and `known` has each arc's tail and then its head."""

def shd(
    truth: _Graph, estimate: _Graph, level: Level, reversal_cost: int, labels: _Labels, /
) -> int: ...
def sparse_shd(truth: Sequence[Any], estimate: Sequence[Any], size: int, /) -> int | None:
    """Each is whether it is COO, its rows or `indptr`, its `indices` and its `data`. The answer
    is None if they need the checks of `Sparse`."""

def compare_graphs(
    truth: _Graph, estimate: _Graph, level: Level, labels: _Labels, /
) -> _Record: ...
def v_structures(truth: _Graph, estimate: _Graph, /) -> _Record: ...
def edge_diff(truth: _Graph, estimate: _Graph, level: Level, labels: _Labels, /) -> _Indices:
    """Row after row, the `DIFF_COLUMNS` as indices."""

def compare_lagged(truth: Lagged, estimate: Lagged, max_lag: int, /) -> _Record: ...
def backward_arcs(truth: _Graph, order: NDArray[np.int64], /) -> int | None:
    """None unless `order` has each node once."""

def calibration(truth: Graph, marginals: _Reals, /) -> dict[str, Any]:
    """The fields of the core's `Calibration`."""

def rate(rate: str, /, *, tp: float, tn: float, fp: float, fn: float) -> float: ...
def rate_column(rate: str, /, *, tp: _Reals, tn: _Reals, fp: _Reals, fn: _Reals) -> _Reals: ...
def cdt_shd(target: _Graph, pred: _Graph, /, *, double: bool) -> int:
    """With `double`, the SHD; without, twice the SHD."""

def check_no_marks(matrix: _Matrix, /, *, argument: str) -> None:
    """Refuses causal-learn's endpoint codes."""

def cell_counts(
    truth: _Graph, estimate: _Graph, /, *, notears: bool, labels: _Labels
) -> dict[str, int]:
    """The pairs, and the fields of `CellCounts`. NOTEARS counts the diagonal and wants a DAG unless
    an edge is undirected; gCastle does neither, and reads a mutual pair as undirected."""

def gadjid_shd(truth: _Graph, estimate: _Graph, /, *, labels: _Labels) -> tuple[float, int]:
    """What gadjid's `shd` returns."""

def aid(
    truth: _Graph,
    estimate: _Graph,
    /,
    *,
    distance: str,
    names: _Names,
    coding: Coding | None,
    direction: Direction,
    labels: _Labels,
) -> dict[Literal["count", "pairs"], int]: ...
def sid_bounds(
    truth: _Graph, estimate: _Graph, /, *, names: _Names, coding: Coding | None, labels: _Labels
) -> dict[Literal["lower", "upper"], int]: ...
def cdt_sid(target: _Graph, pred: _Graph, /, *, labels: _Labels) -> int:
    """The pairs that are wrong under any choice of parents that `pred`, of any kind, allows."""

def cdt_sid_bounds(
    target: _Graph, pred: _Graph, /, *, labels: _Labels
) -> dict[Literal["lower", "upper"], int]: ...
def compare_graphs_many(
    truths: list[Graph],
    estimates: list[Any] | NDArray[Any],
    /,
    *,
    level: Level,
    threshold: float | None,
    measures: Sequence[str] | None,
    distances: Sequence[str],
    labels: Sequence[_Labels],
    tally: tuple[_Reals, _Reals] | None,
) -> _Batch:
    """There is one truth, with its labels, or one for each estimate. A `tally` is a weight for each
    estimate, and a matrix to whose cells that is added where the estimate, at the level, has 1."""

def compare_precision(
    truth: _Matrix | Prepared,
    estimate: _Matrix | Prepared,
    /,
    *,
    names: _Names,
    measures: Sequence[str] | None,
    thresholds: tuple[float | None, float | None],
    upper: bool,
    labels: _Labels,
) -> _Record:
    """With `upper`, the edges are grasps's: the non-zero cells above the diagonal."""

def compare_precision_many(jobs: Sequence[Any], /, *, measures: Sequence[str] | None) -> _Batch:
    """Each job is None, or has the attributes truth, estimate, thresholds and labels."""

def compare_ranking(
    layers: Sequence[tuple[Any, ...]],
    signed: bool | None,
    higher_is_edge: bool,
    labels: _Labels,
    /,
) -> Any:
    """The `RankingScores` of the candidates of each `Layer` together. With `labels`, the scores may
    be of the first nodes alone."""

def parse_number(field: str, /) -> float | None: ...
def first_rows(
    text: str, /, *, separator: str, count: int
) -> list[dict[Literal["line", "fields", "is_comment"], Any]]:
    """Those that are not blank. A line whose quotes do not fit the separator is one field."""

def read_columns(
    text: str, /, *, first_line: int, separator: str, layout: Sequence[str]
) -> dict[str, Any]:
    """Row after row: the numbers, `indices` into the distinct `names`, `codes` into the distinct
    `words`, and the `lines`. `has_gaps` says that a cell is NaN, and `grouped_line` where a
    number's comma may set off thousands."""
