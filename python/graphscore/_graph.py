"""A graph with named nodes and a mark at each end of each edge."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core, _edges, _libraries
from ._edges import MARKS, Labelled
from ._matrices import as_matrix, dense_zeros
from ._nodes import Labels, Nodes, distinct_labels, match, some
from ._options import choose

NodeList: TypeAlias = Iterable[Hashable] | None
Native: TypeAlias = _core.Graph | NDArray[Any]

# The cells [a, b] and [b, a] for each edge from a to b that a coding can hold.
_ARCS = {"-->": (1, 0), "<--": (0, 1)}
_CELLS: dict[str, dict[str, tuple[int, int]]] = {
    "weights": {**_ARCS, "---": (1, 1), "<=>": (1, 1)},
    "notears": {**_ARCS, "---": (-1, 0), "<=>": (1, 1)},
    "gadjid": {**_ARCS, "---": (2, 2), "<=>": (1, 1)},
    "causal_learn": {
        f"{a}-{b}": (at_a, at_b)
        for a, at_a in {"-": -1, "<": 1, "o": 2}.items()
        for b, at_b in {"-": -1, ">": 1, "o": 2}.items()
    },
    "pcalg_cpdag": {"-->": (0, 1), "<--": (1, 0), "---": (1, 1)},
    "pcalg_pag": {
        f"{a}-{b}": (at_b, at_a)
        for a, at_a in {"o": 1, "<": 2, "-": 3}.items()
        for b, at_b in {"o": 1, ">": 2, "-": 3}.items()
    },
}
_POINTING_RIGHT = {"<--": "-->", "<-o": "o->", "o--": "--o"}


class Graph:
    """An immutable graph: a DAG, a CPDAG, a PAG, or anything else with one edge for each pair.

    `obj` is an array, nested list, SciPy sparse matrix or DataFrame (row to column); a networkx,
    igraph, pgmpy or causal-learn graph; what causal-learn's pc, ges or fci returns; or a fitted
    lingam, pgmpy or gCastle learner. `nodes` names the rows of an unlabelled matrix, and sets the
    order of any other graph.

    >>> Graph([[0, 1], [0, 0]], nodes=["rain", "mud"]).edges()
    [('rain', '-->', 'mud')]
    """

    __slots__ = ("_labelled",)

    def __init__(self, obj: Any, nodes: NodeList = None) -> None:
        self._labelled: Labelled = as_labelled(obj, "graph").renamed(nodes, "graph")

    @classmethod
    def _wrap(cls, labelled: Labelled) -> "Graph":
        graph = cls.__new__(cls)
        graph._labelled = labelled
        return graph

    @classmethod
    def from_adjacency(
        cls,
        matrix: Any,
        nodes: NodeList = None,
        *,
        coding: str | None = None,
        direction: str = "row_to_column",
        threshold: float = 0.0,
        mutual: str = "undirected",
    ) -> "Graph":
        """From a matrix, saying how to read it.

        coding: "weights", "notears", "gadjid", "causal_learn", "pcalg_cpdag" or "pcalg_pag".
            Without one the cells are weights, unless they could be endpoint codes.
        direction: "column_to_row" if cell [i, j] is j --> i, as in LiNGAM.
        threshold: a weight is an edge when its magnitude is above this.
        mutual: whether two opposite arcs are one "undirected" edge or a "two_cycle".
        """
        # These two codings have a code of their own for an undirected edge.
        two_cycles = _edges.keeps_two_cycles(mutual) or coding in ("notears", "gadjid")
        labelled = _edges.from_matrix(
            as_matrix(matrix, "matrix"),
            "matrix",
            coding,
            transposed=_edges.is_transposed(direction),
            threshold=threshold,
            two_cycles=two_cycles,
        )
        return cls._wrap(labelled.renamed(nodes, "matrix"))

    @classmethod
    def from_edges(
        cls, edges: Any, nodes: NodeList = None, *, mutual: str = "undirected"
    ) -> "Graph":
        """From (a, b) for an arc, or (a, mark, b).

        The marks are --> <-- --- <-> o-> <-o o-o --o o--. A bare (a, b) with (b, a) is one
        undirected edge unless `mutual="two_cycle"`; two opposite --> are always two arcs.
        Without `nodes`, the graph takes isolated nodes from whatever it is compared with.
        """
        labelled = _edges.from_edges(edges, "edges", two_cycles=_edges.keeps_two_cycles(mutual))
        return cls._wrap(labelled.renamed(nodes, "edges"))

    @property
    def nodes(self) -> tuple[Hashable, ...]:
        return tuple(self._labelled.nodes.labels)

    @property
    def kind(self) -> str:
        """The first that fits of "dag", "cpdag", "pag" (a circle mark), "bidirected",
        "undirected", "cyclic" and "pdag"."""
        return _core.KINDS[self._labelled.native.kind()]

    @property
    def self_loops(self) -> tuple[Hashable, ...]:
        """The nodes with an edge to themselves, which no native measure counts."""
        return tuple(self._labelled.nodes.labels[node] for node in self._labelled.native.loops())

    def _links(self) -> NDArray[np.uint32]:
        return self._labelled.native.links().reshape(-1, 3)

    def edges(self) -> list[tuple[Hashable, str, Hashable]]:
        """Each edge as (a, mark, b), with arrows pointing right. A two-cycle is two arcs."""
        labels, edges = self._labelled.nodes.labels, []
        for low, high, index in self._links().tolist():
            a, mark, b = labels[low], _core.SYMBOLS[index], labels[high]
            if mark == "<=>":
                edges += [(a, "-->", b), (b, "-->", a)]
            else:
                edges.append(
                    (b, _POINTING_RIGHT[mark], a) if mark in _POINTING_RIGHT else (a, mark, b)
                )
        return edges

    def _with(self, native: _core.Graph) -> "Graph":
        return self._wrap(Labelled(native, self._labelled.nodes))

    def to_cpdag(self) -> "Graph":
        """The CPDAG of a DAG's equivalence class. A CPDAG is its own; other graphs have none."""
        return self._with(self._labelled.native.completed("the graph", self._labelled.nodes.labels))

    def skeleton(self) -> "Graph":
        """Every edge made undirected."""
        return self._with(self._labelled.native.at("skeleton"))

    def moral(self) -> "Graph":
        """The skeleton, with the parents of each node joined."""
        return self._with(self._labelled.native.at("moral"))

    def relabel(self, mapping: Mapping[Any, Hashable] | Callable[[Any], Hashable]) -> "Graph":
        """The same graph with its nodes renamed. Those that a mapping omits keep their names."""
        native, nodes = self._labelled
        if not (callable(mapping) or isinstance(mapping, Mapping)):
            raise TypeError(f"mapping must be a dict or a function, not {type(mapping).__name__}")
        rename = mapping if callable(mapping) else lambda label: mapping.get(label, label)
        labels = distinct_labels(map(rename, nodes.labels), "the relabelled graph")
        return self._wrap(Labelled(native, Nodes(labels, nodes.partial)))

    def to_adjacency(self, *, coding: str = "weights") -> NDArray[np.int8]:
        """A row-to-column int8 matrix. By default it is 0/1, with an undirected edge in both cells.

        An edge that the coding cannot hold is an error.
        """
        table = _CELLS[choose("coding", coding, _CELLS)]
        native, nodes = self._labelled
        matrix = dense_zeros(native.size, np.int8)
        low, high, marks = self._links().T
        cells = np.array([table.get(symbol, (0, 0)) for symbol in _core.SYMBOLS], np.int8)[marks]
        if not cells.any(axis=1).all():
            at = int(cells.any(axis=1).argmin())
            edge = (
                f"{nodes.labels[low[at]]!r} {_core.SYMBOLS[marks[at]]} {nodes.labels[high[at]]!r}"
            )
            others = [name for name, held in _CELLS.items() if _core.SYMBOLS[marks[at]] in held]
            raise ValueError(f"the {coding} coding cannot hold {edge}; use coding={others[0]!r}")
        matrix[low, high], matrix[high, low] = cells.T
        loops = native.loops()
        matrix[loops, loops] = 1
        return matrix

    def to_networkx(self) -> Any:
        """A DiGraph, with both arcs for an edge that points neither way.

        If the graph has marks other than --> and ---, each arc has its own in the attribute "mark".
        """
        import networkx

        edges = self.edges()
        arcs = edges + [(b, mark, a) for a, mark, b in edges if mark in ("---", "<->", "o-o")]
        arcs += [(node, "-->", node) for node in self.self_loops]
        plain = [MARKS[mark] for mark in ("-->", "<--", "---")]
        marked = not np.isin(self._links()[:, 2], plain).all()
        graph = networkx.DiGraph(**({_libraries.MARKED: True} if marked else {}))
        graph.add_nodes_from(self.nodes)
        graph.add_edges_from((a, b, {"mark": mark} if marked else {}) for a, mark, b in arcs)
        return graph

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Graph):
            return NotImplemented
        if set(self.nodes) != set(other.nodes) or set(self.self_loops) != set(other.self_loops):
            return False
        return _core.shd(*native_pair(self, other)[:2], "graph")[0] == 0

    def __hash__(self) -> int:
        return hash(frozenset(self.nodes))

    def __repr__(self) -> str:
        labels = self._labelled.nodes.labels
        nodes = f"{len(labels)} nodes ({some(labels)})"
        return f"<Graph: {self.kind}, {len(self._links())} edges, {nodes}>"

    def __reduce__(self) -> tuple[Any, ...]:
        native, nodes = self._labelled
        loops = [(node, node, _edges.BARE) for node in native.loops()]
        links = np.concatenate([self._links(), np.array(loops, np.uint32).reshape(-1, 3)])
        return _unpickle, (links, nodes)


def _unpickle(links: NDArray[np.uint32], nodes: Nodes) -> Graph:
    return Graph._wrap(_edges.from_indices(links[:, 0], links[:, 1], links[:, 2], nodes, "graph"))


def as_labelled(
    source: Any,
    argument: str,
    coding: str | None = None,
    *,
    transposed: bool = False,
    two_cycles: bool = False,
) -> Labelled:
    """Reads anything that `Graph` takes. The options apply if it is a matrix."""
    if isinstance(source, Graph):
        return source._labelled
    if reader := _libraries.reader_for(source):
        return reader(source, argument)
    matrix = as_matrix(source, argument)
    return _edges.from_matrix(
        matrix, argument, coding, transposed=transposed, two_cycles=two_cycles
    )


def matched(
    truth: Labelled, estimate: Labelled, names: tuple[str, str], *, by_position: bool = False
) -> tuple[_core.Graph, _core.Graph, Labels]:
    labels, first, second = match(truth.nodes, estimate.nodes, names, by_position=by_position)
    return truth.moved(first, len(labels)), estimate.moved(second, len(labels)), labels


def native_pair(
    truth: Any, estimate: Any, nodes: NodeList = None
) -> tuple[Native, Native, Labels | None]:
    """Both graphs on the same nodes, and their labels. The core reads two bare arrays itself."""
    if type(truth) is np.ndarray is type(estimate) and nodes is None:
        return truth, estimate, None
    nodes = None if nodes is None else distinct_labels(nodes, "nodes")
    first = as_labelled(truth, "truth").renamed(nodes, "truth")
    second = as_labelled(estimate, "estimate").renamed(nodes, "estimate")
    return matched(first, second, ("truth", "estimate"))


def is_dag(graph: Any) -> bool:
    """Whether every edge is an arc, and there is no cycle or self-loop.

    >>> is_dag([[0, 1], [0, 0]]), is_dag([[0, 1], [1, 0]])
    (True, False)
    """
    return as_labelled(graph, "graph").native.is_dag()
