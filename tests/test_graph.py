import pickle
from itertools import combinations, pairwise

import graphscore as gs
import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from hypothesis import given

from .families import sketch
from .test_structure import graph_of, marked_graphs

CHAIN = sketch("0>1 1>2")
ABC = ["a", "b", "c"]
# An arc 0 --> 1 and an undirected edge 1 --- 2.
CODED = {
    "weights": [[0, -0.5, 0], [0, 0, 2], [0, 3, 0]],
    "notears": [[0, 1, 0], [0, 0, 0], [0, -1, 0]],
    "gadjid": [[0, 1, 0], [0, 0, 2], [0, 0, 0]],
    "causal_learn": [[0, -1, 0], [1, 0, -1], [0, -1, 0]],
    "pcalg_cpdag": [[0, 0, 0], [1, 0, 1], [0, 1, 0]],
    "pcalg_pag": [[0, 2, 0], [3, 0, 3], [0, 3, 0]],
}
FORMS = [
    np.array,
    np.asfortranarray,
    sp.csr_array,
    sp.csc_matrix,
    sp.coo_array,
    sp.lil_array,
    sp.dok_array,
    sp.dia_array,
    sp.bsr_array,
    pd.DataFrame,
]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("coding", CODED)
def test_codings(coding, form):
    matrix = np.array(CODED[coding])
    expected = [(0, "-->", 1), (1, "---", 2)]
    assert gs.Graph.from_adjacency(form(matrix), coding=coding).edges() == expected
    assert (
        gs.Graph.from_adjacency(form(matrix.T), coding=coding, direction="column_to_row").edges()
        == expected
    )


def test_the_two_codings_of_circles_put_the_mark_at_opposite_ends():
    assert gs.Graph.from_adjacency([[0, 2], [1, 0]], coding="causal_learn").edges() == [
        (0, "o->", 1)
    ]
    assert gs.Graph.from_adjacency([[0, 1], [2, 0]], coding="pcalg_pag").edges() == [(1, "o->", 0)]


@pytest.mark.parametrize("form", [np.array, sp.csr_array])
@pytest.mark.parametrize(
    ("matrix", "coding", "message"),
    [
        (
            [[0, -1], [1, 0]],
            None,
            "matrix.0, 1. is -1.*'notears', 'gadjid', 'causal_learn', 'pcalg_cpdag' or 'pcalg_pag'",
        ),
        ([[0.5, 2], [0, 0]], None, "may be weights or endpoint codes"),
        ([[0, 3], [1, 0]], "causal_learn", "star endpoint"),
        ([[0, 4], [5, 0]], "causal_learn", "double edge"),
        ([[0, 1], [0, 0]], "causal_learn", "a mark in both of its cells"),
        ([[0, 0], [2, 0]], "pcalg_pag", "a mark in both of its cells"),
        ([[0, 2], [0, 0]], "pcalg_cpdag", "only 0 and 1"),
        ([[0, 1], [0, 0]], "pcalg", "coding is 'pcalg'; it must be one of"),
    ],
)
def test_codes_are_never_guessed(matrix, coding, message, form):
    with pytest.raises(ValueError, match=message):
        gs.Graph.from_adjacency(form(matrix), coding=coding)


@pytest.mark.parametrize("form", [np.array, sp.csr_array])
def test_weights_and_thresholds(form):
    assert (
        gs.shd(CHAIN, form(CHAIN * [[0.5], [-1], [0]]))
        == gs.shd(CHAIN, form(CHAIN + 7 * np.eye(3)))
        == 0
    )
    weights = np.array([[0, 2, 0.1], [0, 0, -0.3], [0, 0, 0]], np.float32)
    assert gs.Graph.from_adjacency(form(weights), threshold=0.3).edges() == [(0, "-->", 1)]
    assert (
        len(
            gs.Graph.from_adjacency(form(np.int8(-128) * CHAIN.astype("i1")), threshold=127).edges()
        )
        == 2
    )
    for threshold in -1, np.nan:
        with pytest.raises(ValueError, match="at least 0"):
            gs.Graph.from_adjacency(form(weights), threshold=threshold)
    with pytest.raises(ValueError, match="threshold applies to weights"):
        gs.Graph.from_adjacency(form(CHAIN), coding="gadjid", threshold=0.5)


def test_two_cycles():
    cycle = gs.Graph.from_adjacency(sketch("0-1"), mutual="two_cycle")
    assert (cycle.kind, cycle.edges()) == ("cyclic", [(0, "-->", 1), (1, "-->", 0)])
    assert gs.Graph.from_edges([(0, 1), (1, 0)], range(3), mutual="two_cycle") == cycle
    assert gs.Graph.from_edges([(0, 1), (1, 0), (0, 1)]).edges() == [(0, "---", 1)]
    assert gs.compare_graphs(cycle, sketch("0-1")).other_marks == 1


def test_a_self_loop_is_no_edge_but_no_dag_either():
    looped = gs.Graph(sketch("0>1 1>2 2>2"))
    assert (looped.self_loops, looped.kind, gs.is_dag(looped)) == ((2,), "cyclic", False)
    assert looped.edges() == gs.Graph(CHAIN).edges()
    assert (
        pickle.loads(pickle.dumps(looped))
        == gs.Graph(looped.to_networkx())
        == gs.Graph(looped.to_adjacency())
        == looped
    )


@given(marked_graphs)
def test_round_trips(marks):
    graph = graph_of(marks)
    assert all(mark[0] != "<" or mark == "<->" for _, mark, _ in graph.edges())
    assert gs.Graph.from_edges(graph.edges(), graph.nodes) == graph
    assert gs.Graph(graph.to_networkx()) == pickle.loads(pickle.dumps(graph)) == graph
    assert graph.relabel(lambda node: -node).relabel({-node: node for node in range(6)}) == graph
    for coding in "causal_learn", "pcalg_pag":
        if "<=>" not in marks.values():
            assert (
                gs.Graph.from_adjacency(graph.to_adjacency(coding=coding), coding=coding) == graph
            )
    if set(marks.values()) - {"-->", "<--", "---", "<=>"}:
        with pytest.raises(ValueError, match="cannot hold"):
            graph.to_adjacency()


@pytest.mark.parametrize(
    ("edges", "error", "message"),
    [
        ([("a", "=>", "b")], ValueError, r"edges\[0\] .* one of the marks"),
        ([("a", "b"), ("a", "b", 0.5)], ValueError, r"edges\[1\]"),
        (["ab"], TypeError, "an edge is"),
        ([("a", "b"), ("a", "<->", "b")], ValueError, "joins 'a' and 'b' more than once"),
    ],
)
def test_bad_edges(edges, error, message):
    with pytest.raises(error, match=message):
        gs.Graph.from_edges(edges)


def test_edges_from_arrays_and_frames():
    assert gs.Graph.from_edges(np.array([[10**12, -3], [5, -3]])).edges() == [
        (5, "-->", -3),
        (10**12, "-->", -3),
    ]
    assert gs.shd(CHAIN, gs.Graph.from_edges(np.argwhere(CHAIN))) == 0
    assert gs.Graph.from_edges(pd.DataFrame({"from": ["a"], "to": ["b"]})).edges() == [
        ("a", "-->", "b")
    ]


def labelled_chains():
    backwards = nx.DiGraph()
    backwards.add_nodes_from("cba")
    backwards.add_edges_from(["ab", "bc"])
    frame = pd.DataFrame(CHAIN, ABC, ABC)
    yield from [
        backwards,
        nx.MultiDiGraph([*backwards.edges, "ab"]),
        frame,
        frame.loc[list("bca"), list("cab")],
    ]
    yield from [
        frame.astype({"a": bool, "b": "Int64"}),
        frame.reset_index(drop=True),
        [("b", "c"), ("a", "b")],
    ]
    yield igraph.Graph.TupleList([("b", "c"), ("a", "b")], directed=True)
    yield gs.Graph(CHAIN[::-1, ::-1], nodes=ABC[::-1])


def test_nodes_are_matched_by_label():
    for first, second in combinations(labelled_chains(), 2):
        assert gs.shd(first, second) == 0
    for graph in labelled_chains():
        assert gs.shd(CHAIN, graph, nodes=ABC) == 0
        assert (gs.Graph(graph, ABC).to_adjacency() == CHAIN).all()
        with pytest.raises(ValueError, match=r"only estimate has '[abc]'.*pass nodes="):
            gs.shd(CHAIN, graph)
    assert (
        gs.shd(CHAIN, nx.DiGraph([(1, 2), (0, 1)]))
        == gs.shd(CHAIN, igraph.Graph([(0, 1), (1, 2)], directed=True))
        == 0
    )
    assert (
        gs.shd(sketch("0-1 1-2"), nx.path_graph(3))
        == gs.shd(igraph.Graph([(0, 1), (1, 2)]), nx.path_graph(3))
        == 0
    )


@pytest.mark.parametrize("names", ["aBcdé", [*"abcd", "e\u0301"], "vwxyz"])
def test_two_edge_lists_do_not_hide_a_misspelt_node(names):
    truth = list(pairwise("abcdé"))
    with pytest.raises(ValueError, match=r"(look the same|no node in common).*nodes=\["):
        gs.shd(truth, list(pairwise(names)))
    assert gs.shd(truth, list(pairwise(names)), nodes=list({*"abcdé", *names})) > 0


@pytest.mark.parametrize("prefix", "XV")
def test_generated_names_match_by_position_only_in_order(prefix):
    names = [f"{prefix}{number}" for number in (1, 2, 3)]
    generated = gs.Graph(CHAIN, names)
    assert gs.shd(CHAIN, generated) == gs.shd(generated, nx.DiGraph([(1, 2), (0, 1)])) == 0
    assert gs.shd([("a", "b"), ("b", "c")], generated, nodes=ABC) == 0
    with pytest.raises(ValueError, match="different nodes"):
        gs.shd(CHAIN, gs.Graph(CHAIN, names[::-1]))


def test_only_an_edge_list_may_lack_nodes():
    whole, part = gs.Graph(CHAIN, ABC), gs.Graph.from_edges([("b", "c")])
    assert gs.compare_graphs(whole, part).missing == gs.compare_graphs(part, whole).extra == 1
    assert gs.compare_graphs(part, [("a", "z")]).adjacency == gs.Confusion(0, 4, 1, 1)
    with pytest.raises(ValueError, match="only truth has 'a'"):
        gs.shd(whole, nx.DiGraph([("b", "c")]))
    with pytest.raises(ValueError, match=r"different nodes: only estimate has 'z'; pass nodes"):
        gs.shd(whole, [("a", "z")])
    with pytest.raises(ValueError, match="only edges has 'z'"):
        gs.Graph.from_edges([("a", "z")], ABC)


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: gs.Graph(CHAIN, ["a", "a", "b"]), ValueError, "'a' more than once"),
        (lambda: gs.Graph(CHAIN, ["a", "b"]), ValueError, "nodes has 2 nodes but graph has 3"),
        (lambda: gs.Graph(CHAIN, set(ABC)), TypeError, "in order"),
        (lambda: gs.Graph(CHAIN).relabel({0: 1}), ValueError, "1 more than once"),
        (
            lambda: gs.Graph(pd.DataFrame(CHAIN, ABC, list("abz"))),
            ValueError,
            "only the rows have 'c'",
        ),
        (
            lambda: gs.Graph(pd.DataFrame({"name": ["a", "b"], "a": [0, 1]})),
            TypeError,
            "column 'name'",
        ),
        (
            lambda: gs.Graph(pd.DataFrame([[0, np.nan], [0, 0]], ABC[:2], ABC[:2])),
            ValueError,
            r"\['a', 'b'\] is NaN",
        ),
        (lambda: gs.Graph("truth.csv"), TypeError, "read_graph"),
        (lambda: gs.Graph(sketch("0>1 1-2")).to_cpdag(), ValueError, "neither a DAG nor a CPDAG"),
        (lambda: gs.shd(CHAIN, CHAIN, level="dag"), ValueError, "level is 'dag'"),
        (lambda: gs.shd(CHAIN, CHAIN, reversal_cost=-1), ValueError, "at least 0"),
    ],
)
def test_errors_name_the_cause(make, error, message):
    with pytest.raises(error, match=message):
        make()
