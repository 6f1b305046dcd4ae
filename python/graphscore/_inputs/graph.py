"""A graph with named nodes and a mark at each end of each edge."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._typing import (
    Arcs,
    Coding,
    Columns,
    Direction,
    GraphLike,
    MatrixLike,
    Mutual,
    NodeList,
    NodeSet,
    Targets,
)
from . import classes
from .door import Content, as_graph, content, to_graph
from .edge_list import EdgeList, of_graph
from .edges import Labelled
from .labels import distinct_labels, some
from .matrices import Square
from .nodes import Nodes
from .options import choose
from .pairs import matched
from .request import Request, checked

_EDGES = Request(format="edges")
_LINK: tuple[Any, ...] = ("low", "high", "marks")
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

    def __init__(self, obj: GraphLike, nodes: NodeList = None) -> None:
        self._labelled = as_graph(obj, "graph", nodes=nodes)

    def __graphscore__(self) -> Labelled:
        return self._labelled

    @classmethod
    def from_adjacency(
        cls,
        matrix: MatrixLike,
        nodes: NodeList = None,
        *,
        coding: Coding | None = None,
        direction: Direction | None = None,
        threshold: float | None = None,
        mutual: Mutual | None = None,
    ) -> "Graph":
        """From a matrix, saying how to read it.

        coding: "weights", "notears", "gadjid", "causal_learn", "pcalg_cpdag" or "pcalg_pag".
            Without one the cells are weights, unless they could be endpoint codes.
        direction: "column_to_row" if cell [i, j] is j --> i, as in LiNGAM. The default is
            "row_to_column", but a table whose rows and columns are different nodes has none.
        threshold: a weight is an edge when its magnitude is above this.
        mutual: whether two opposite arcs are one "undirected" edge or a "two_cycle". The default
            is undirected, except in the two codings that have a code for that.
        """
        request = checked(
            "edges" if threshold is None else "cut", "matrix", ["matrix"], None, direction
        )
        found = content(matrix, "matrix", request)
        is_settled = isinstance(found, Labelled) or (isinstance(found, Square) and found.coding)
        if is_settled and (coding or direction or mutual):
            raise TypeError(f"a {type(matrix).__name__} has one reading, so it takes no options")
        return graph_from(found, "matrix", nodes, coding, direction, threshold, mutual)

    @classmethod
    def from_edges(
        cls,
        edges: Any,
        nodes: NodeList = None,
        *,
        columns: Columns | None = None,
        mutual: Mutual = "undirected",
    ) -> "Graph":
        """From (a, b) for an arc, (a, mark, b) or (a, b, weight); or from a table of those.

        The marks are --> <-- --- <-> o-> <-o o-o --o o--. A bare (a, b) with (b, a) is one
        undirected edge unless `mutual="two_cycle"`; two opposite --> are always two arcs.
        Without `nodes`, the graph takes isolated nodes from whatever it is compared with.

        columns: from, to and optionally the weight, by name or position. Others are ignored.
        """
        request = _EDGES if columns is None else checked("edges", None, (), columns, None)
        return graph_from(
            content(edges, "edges", request), "edges", nodes, None, None, None, mutual
        )

    @property
    def nodes(self) -> tuple[Hashable, ...]:
        return tuple(self._labelled.nodes.labels)

    @property
    def kind(self) -> str:
        """The first that fits of "dag", "cpdag", "pag" (a circle mark), "bidirected",
        "undirected", "cyclic" and "pdag"."""
        return self._labelled.native.kind()

    @property
    def self_loops(self) -> tuple[Hashable, ...]:
        """The nodes with an edge to themselves, which `shd` does not count."""
        return tuple(
            self._labelled.nodes.labels[node] for node in self._labelled.native.loops().tolist()
        )

    @property
    def latent(self) -> tuple[Hashable, ...]:
        """The nodes that its Tetrad file or pgmpy graph declares to be latent."""
        return self._labelled.nodes.declared.latent

    @property
    def selection(self) -> tuple[Hashable, ...]:
        """The selection nodes that its Tetrad file declares."""
        return self._labelled.nodes.declared.selection

    def _links(self) -> Iterator[tuple[int, int, int]]:
        links = self._labelled.native.links()
        return zip(*(links[name].tolist() for name in _LINK), strict=True)

    def edges(self) -> list[tuple[Hashable, str, Hashable]]:
        """Each edge as (a, mark, b), with arrows pointing right. A two-cycle is two arcs."""
        labels, edges = self._labelled.nodes.labels, []
        for low, high, index in self._links():
            a, mark, b = labels[low], _core.SYMBOLS[index], labels[high]
            if mark == "<=>":
                edges += [(a, "-->", b), (b, "-->", a)]
            else:
                edges.append(
                    (b, _POINTING_RIGHT[mark], a) if mark in _POINTING_RIGHT else (a, mark, b)
                )
        return edges

    def to_cpdag(self, targets: Targets = (), known: Arcs = ()) -> "Graph":
        """The CPDAG of a DAG's equivalence class. A CPDAG is its own; other graphs have none.

        targets: for each experiment on a DAG, the set of nodes intervened on, as GIES takes them.
        known: arcs (a, b) that the learner was told of. They must agree with this graph.

        With either, more edges are directed, and the result may be no CPDAG in the strict sense.

        >>> Graph([("a", "b"), ("b", "c")]).to_cpdag(targets=[{"c"}]).edges()
        [('a', '---', 'b'), ('b', '-->', 'c')]
        """
        if hasattr(known, "columns") or hasattr(known, "adjacency") or isinstance(known, Graph):
            known = Graph(cast(Any, known)).edges()
        return Graph(classes.to_cpdag(self._labelled, targets, known, "the graph"))

    def to_mag(self, latent: NodeSet = None, selection: NodeSet = None) -> "Graph":
        """The maximal ancestral graph of a DAG or a MAG, on the nodes that are observed.

        latent: the nodes that were not measured. An edge a <-> b stands for one more, above both.
        selection: the nodes on which the sample was selected.

        Each defaults to the nodes that the graph declares so.

        >>> Graph([("u", "a"), ("u", "b")]).to_mag(latent="u").edges()
        [('a', '<->', 'b')]
        """
        return Graph(classes.to_mag(self._labelled, latent, selection, "the graph"))

    def to_pag(self, latent: NodeSet = None, selection: NodeSet = None) -> "Graph":
        """What FCI aims at: the class of a DAG, a CPDAG or a MAG. The options are as in `to_mag`.

        >>> Graph([("a", "b"), ("u", "b"), ("u", "c")]).to_pag(latent="u").edges()
        [('a', 'o->', 'b'), ('c', 'o->', 'b')]
        """
        return Graph(classes.to_pag(self._labelled, latent, selection, "the graph"))

    def skeleton(self) -> "Graph":
        """Every edge made undirected."""
        return Graph(Labelled(self._labelled.native.skeleton(), self._labelled.nodes))

    def moral(self) -> "Graph":
        """The skeleton, with the parents of each node joined."""
        return Graph(Labelled(self._labelled.native.moral(), self._labelled.nodes))

    def relabel(self, mapping: Mapping[Any, Hashable] | Callable[[Any], Hashable]) -> "Graph":
        """The same graph with its nodes renamed. Those that a mapping omits keep their names."""
        native, nodes = self._labelled
        if not (callable(mapping) or isinstance(mapping, Mapping)):
            raise TypeError(f"mapping must be a dict or a function, not {type(mapping).__name__}")
        rename = mapping if callable(mapping) else lambda label: mapping.get(label, label)
        labels = distinct_labels(map(rename, nodes.labels), "the relabelled graph")
        declared = nodes.declared.relabelled(dict(zip(nodes.labels, labels, strict=True)))
        return Graph(Labelled(native, Nodes(labels, nodes.partial, declared=declared)))

    def to_adjacency(self, *, coding: Coding = "weights") -> NDArray[np.int8]:
        """A row-to-column int8 matrix. By default it is 0/1, with an undirected edge in both cells.

        An edge that the coding cannot hold is an error.
        """
        native, nodes = self._labelled
        return native.to_matrix(coding=coding, labels=nodes.labels)

    def to_networkx(self) -> Any:
        """A DiGraph, with both arcs for an edge that points neither way.

        If the graph has marks other than --> and ---, each arc has its own in the attribute "mark".
        """
        import networkx

        edges = self.edges()
        arcs = edges + [(b, mark, a) for a, mark, b in edges if mark in ("---", "<->", "o-o")]
        arcs += [(node, "-->", node) for node in self.self_loops]
        marked = any(_core.SYMBOLS[mark] not in ("-->", "<--", "---") for *_, mark in self._links())
        graph = networkx.DiGraph()
        graph.add_nodes_from(self.nodes)
        graph.add_edges_from((a, b, {"mark": mark} if marked else {}) for a, mark, b in arcs)
        return graph

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Graph):
            return NotImplemented
        if set(self.nodes) != set(other.nodes) or set(self.self_loops) != set(other.self_loops):
            return False
        first, second, _ = matched(self._labelled, other.__graphscore__(), declared=False)
        return _core.shd(first, second, "graph", 1, None) == 0

    def __hash__(self) -> int:
        return hash(frozenset(self.nodes))

    def __repr__(self) -> str:
        labels = self._labelled.nodes.labels
        nodes = f"{len(labels)} nodes ({some(labels)})"
        return f"<Graph: {self.kind}, {len(self._labelled.native.links()['low'])} edges, {nodes}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (of_graph(self._labelled),)


def _unpickle(edges: EdgeList) -> Graph:
    return Graph(edges.to_graph("graph"))


def graph_from(
    found: Content,
    argument: str,
    nodes: NodeList,
    coding: Coding | None,
    direction: Direction | None,
    threshold: float | None,
    mutual: Mutual | None,
) -> Graph:
    """Applies the options of `Graph.from_adjacency`."""
    # These two codings have a code of their own for an undirected edge.
    mutual = mutual or ("two_cycle" if coding in ("notears", "gadjid") else "undirected")
    if coding is not None:
        choose("coding", coding, _core.OPTIONS["coding"])
    way = direction or "row_to_column"
    return Graph(to_graph(found, argument, coding, way, mutual, threshold, nodes))


def is_dag(graph: GraphLike) -> bool:
    """Whether every edge is an arc, and there is no cycle or self-loop.

    >>> is_dag([[0, 1], [0, 0]]), is_dag([[0, 1], [1, 0]])
    (True, False)
    """
    return as_graph(graph, "graph").native.is_dag()
