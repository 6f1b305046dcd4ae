import json
import sys

import graphscore as gs
import numpy as np
import pytest
import scipy.sparse as sp
from graphscore.compat import cdt, gadjid

from . import families, peers
from .families import sketch
from .reference import causal as reference
from .reference import structure

ADJUSTMENTS = ["parent", "ancestor", "oset"]
ROWS = "from row to column"


def test_all_pairs_of_four_node_dags_and_cpdags():
    matrices = [
        *structure.all_dags(4),
        *(cpdag for cpdag, dags in structure.all_classes(4) if len(dags) > 1),
    ]
    searches, stack = [reference.Causal(matrix) for matrix in matrices], np.array(matrices)
    for matrix, truth in zip(matrices, searches, strict=True):
        table = gs.compare_graphs_many(
            matrix, stack, distances=[f"{name}_aid" for name in ADJUSTMENTS]
        )
        for name in ADJUSTMENTS:
            assert table[f"{name}_aid"].tolist() == [
                reference.aid(truth, estimate, name) for estimate in searches
            ]


@pytest.mark.parametrize("size", [2, 7, 12, 30, 63, 65, 255, 256, 257, 520])
@pytest.mark.parametrize("adjustment", ADJUSTMENTS)
def test_distances_equal_gadjid(rng, size, adjustment):
    theirs, ours = (
        getattr(peers.load("gadjid"), f"{adjustment}_aid"),
        getattr(gadjid, f"{adjustment}_aid"),
    )
    for per_node in [0.7, 1.2, 2.5] * (20 if size < 60 else 1):
        truth, near = families.dag_pair(rng, size, int(per_node * size))
        for estimate in near, families.dag(rng, size, int(per_node * size)):
            for t in truth, families.cpdag(truth, "gadjid"):
                for e in estimate, families.cpdag(estimate, "gadjid"):
                    expected = theirs(t, e, ROWS)
                    assert (
                        ours(t, e, ROWS)
                        == ours(t.T, sp.csr_matrix(e.T), "from column to row")
                        == expected
                    )
                    assert gs.aid(t != 0, e != 0, adjustment=adjustment) == gs.Distance(
                        *expected[::-1]
                    )


def chordal(rng, size):
    """A connected DAG with no v-structure, whose CPDAG is wholly undirected."""
    dag = np.zeros((size, size), np.int8)
    for node in range(1, size):
        parent = rng.integers(node)
        dag[:, node] = dag[:, parent] * (rng.random(size) < 0.7)
        dag[parent, node] = 1
    order = rng.permutation(size)
    return dag[np.ix_(order, order)]


@pytest.mark.parametrize("adjustment", ADJUSTMENTS)
def test_large_components_and_awkward_shapes_equal_gadjid(rng, adjustment):
    graphs = [families.shaped_dag(name, 90) for name in ("chain", "zigzag", "out-star", "in-star")]
    graphs += [
        chordal(rng, 90),
        np.maximum(chordal(rng, 90), 0),
        families.scale_free_dag(rng, 90, 2),
    ]
    graphs += [families.cpdag(graph, "gadjid") for graph in graphs]
    for truth in graphs:
        for estimate in graphs:
            name = f"{adjustment}_aid"
            assert getattr(gadjid, name)(truth, estimate, ROWS) == getattr(
                peers.load("gadjid"), name
            )(truth, estimate, ROWS)


def test_sid_equals_the_r_fixture():
    cases = [
        case
        for case in json.loads((families.FIXTURES / "r_graphs.json").read_text())
        if "sid" in case["expected"]
    ]
    assert len(cases) > 10
    for case in cases:
        assert gs.sid(case["truth"], case["estimate"]).count == case["expected"]["sid"]
        assert gadjid.sid(case["truth"], case["estimate"], ROWS)[1] == case["expected"]["sid"]


@pytest.mark.parametrize(
    "name", [name for name in families.LEARNERS if "reference_values" in families.learner(name)[0]]
)
def test_learner_fixtures(name):
    record, truth, estimate = families.learner(name)
    assert gs.sid_bounds(truth, estimate) == (
        record["reference_values"]["sid_min"],
        record["reference_values"]["sid_max"],
    )
    for adjustment in ADJUSTMENTS:
        peer = record["peer_values"]
        assert (
            gs.aid(truth, estimate, adjustment=adjustment).count == peer[f"gadjid.{adjustment}_aid"]
        )
        assert (
            gs.aid(truth.to_cpdag(), estimate.to_cpdag(), adjustment=adjustment).count
            == peer[f"gadjid.{adjustment}_aid@cpdag"]
        )


def test_bounds_of_every_five_node_class(rng):
    dags = structure.all_dags(5)
    for cpdag, members in structure.all_classes(5):
        truth = dags[rng.integers(len(dags))]
        counts = [gs.sid(truth, member).count for member in members]
        assert gs.sid_bounds(truth, cpdag) == (min(counts), max(counts))


def test_bounds_equal_enumeration(rng):
    for trial in range(40):
        estimate = families.cpdag(chordal(rng, 7) if trial % 2 else families.dag(rng, 12, 13))
        if (estimate & estimate.T).sum() <= 22:
            truth = families.dag(rng, len(estimate), 15)
            search = reference.Causal(truth)
            counts = [
                reference.aid(search, reference.Causal(dag), "parent")
                for dag in reference.extensions(estimate)
            ]
            assert gs.sid_bounds(truth, estimate) == (min(counts), max(counts))


def test_bounds_of_a_tree_are_over_its_roots(rng):
    networkx = peers.load("networkx")
    tree, truth = networkx.random_labeled_tree(200, seed=1), families.dag(rng, 200, 300)
    counts = [gs.sid(truth, networkx.bfs_tree(tree, root)).count for root in tree]
    assert gs.sid_bounds(truth, tree) == (min(counts), max(counts))


def test_bounds_of_a_clique_run_from_the_true_order_to_its_reverse():
    full = np.triu(np.ones((12, 12), int), 1)
    assert gs.sid_bounds(full, full + full.T) == (0, 12 * 11)


@pytest.mark.parametrize("name", families.DAG_NETWORKS)
def test_a_network_is_in_its_own_class(name):
    truth = families.network(name)
    lower, upper = gs.sid_bounds(truth, truth.to_cpdag())
    assert lower == 0 < upper


def test_bounds_of_a_long_path_need_no_recursion():
    chain = sp.eye_array(20_000, k=1)
    assert gs.sid_bounds(chain, chain + chain.T) == (0, 20_000 * 19_999)


def test_bounds_refuse_past_the_work_limit():
    clique = gs.Graph(1 - np.eye(40), nodes=[f"n{node}" for node in range(40)])
    with pytest.raises(gs.WorkLimitError, match=r"component of 40 nodes \('n0', 'n1'"):
        gs.sid_bounds(gs.Graph(np.zeros((40, 40)), clique.nodes), clique)
    star = gs.Graph.from_edges([(0, "---", leaf) for leaf in range(1, 20_000)])
    with pytest.raises(gs.WorkLimitError, match="component of 20000 nodes"):
        gs.sid_bounds(sp.csr_array((20_000, 20_000)), star)


@pytest.mark.parametrize(
    ("edges", "message"),
    [
        ("a-->b b-->c c-->a", "has a cycle: 'a' --> 'b' --> 'c' --> 'a'"),
        ("a-->b b-->a", "has a cycle: 'a' --> 'b' --> 'a'"),
        ("c-->c", "has a self-loop: 'c' --> 'c'"),
        ("ao->b", "has the edge 'a' o-> 'b'"),
        ("a<->d", "has the edge 'a' <-> 'd'"),
        ("a-->b b---c", "the edge '[bc]' --- '[bc]' cannot be undirected"),
        ("a-->b c---d", "the edge 'a' --> 'b' would be undirected"),
        ("a---b b---c c---d d---a", "cycle with no chord"),
    ],
)
def test_a_graph_of_the_wrong_kind_shows_its_fault(edges, message):
    wrong = gs.Graph.from_edges(
        [(edge[0], edge[1:4], edge[4]) for edge in edges.split()], list("abcd")
    )
    empty = gs.Graph.from_edges([], list("abcd"))
    for call in gs.aid, gs.sid_bounds:
        with pytest.raises(ValueError, match=f"estimate .*{message}"):
            call(empty, wrong)
    with pytest.raises(ValueError, match=f"truth .*{message}"):
        gs.aid(wrong, empty)


def test_sid_needs_dags():
    with pytest.raises(ValueError, match="estimate must be a DAG, but has the edge 0 --- 1"):
        gs.sid(sketch("0>1"), sketch("0-1"))
    with pytest.raises(ValueError, match="truth must be a DAG"):
        gs.sid_bounds(sketch("0-1"), sketch("0-1"))
    with pytest.raises(ValueError, match="adjustment is 'optimal'"):
        gs.aid(sketch(""), sketch(""), adjustment="optimal")


def cdt_sid(truth, estimate):
    return cdt.SID(truth, estimate), cdt.SID_CPDAG(truth, estimate)


def test_cdt_sid_equals_r():
    cases = json.loads((families.FIXTURES / "r_sid.json").read_text())["cases"]
    assert {case["kind"] for case in cases} == {"cpdag", "pdag", "cyclic"}
    for case in cases:
        truth, estimate = np.array(case["truth"]), np.array(case["estimate"])
        expected = case["sid"], tuple(case["bounds"])
        assert cdt_sid(truth, estimate) == reference.r_sid(truth, estimate) == expected


def test_cdt_sid_follows_its_definition_on_any_weights(rng):
    for _ in range(400):
        size = rng.integers(2, 9)
        truth = families.dag(rng, size, rng.integers(2 * size))
        lines = families.dag(rng, size, rng.integers(size + 2))
        cells = (rng.random((size, size)) < rng.uniform(0, 0.3)) | (lines + lines.T != 0)
        expected = reference.r_sid(truth, cells)
        weights = cells * rng.normal(size=cells.shape)
        assert cdt_sid(-0.5 * truth, weights) == cdt_sid(truth, sp.csr_array(cells)) == expected


@pytest.mark.parametrize("hub", [6, 8, 9, 11])
def test_cdt_sid_when_choices_fill_the_lanes(rng, hub):
    """A wheel with a chordless cycle beside it. Its hub has 2 ** hub choices."""
    networkx = peers.load("networkx")
    lines = networkx.disjoint_union(networkx.wheel_graph(hub + 1), networkx.cycle_graph(70))
    size, order = len(lines), rng.permutation(len(lines))
    estimate = networkx.to_numpy_array(lines, order) + (rng.random((size, size)) < 0.01)
    for edges in size // 2, 2 * size:
        truth = families.dag(rng, size, edges)
        assert cdt_sid(truth, estimate) == reference.r_sid(truth, estimate)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("uc_priority", [1, 2])
def test_cdt_sid_of_what_pc_returns(rng, uc_priority):
    pc, kinds = peers.load("causallearn.search.ConstraintBased.PC").pc, set()
    for _ in range(15):
        truth = families.dag(rng, 8, 11)
        weights = truth * rng.uniform(0.4, 1, (8, 8))
        data = rng.normal(size=(200, 8)) @ np.linalg.inv(np.eye(8) - weights)
        result = pc(data, uc_priority=uc_priority, show_progress=False)
        marks = result.G.graph
        cells = (marks != 0) & (marks <= marks.T)
        assert cdt_sid(truth, result) == cdt_sid(truth, cells) == reference.r_sid(truth, cells)
        kinds.add(gs.Graph(result).kind)
    assert kinds - {"dag", "cpdag"}


def test_cdt_sid_agrees_with_the_native_measures(rng):
    truth, estimate = families.dag_pair(rng, 700, 900)
    count = peers.load("gadjid").sid(truth, estimate, ROWS)[1]
    assert cdt_sid(truth, estimate) == (count, (count, count))
    for cpdag in families.cpdag(estimate), families.cpdag(chordal(rng, 700)):
        assert cdt.SID_CPDAG(truth, cpdag) == gs.sid_bounds(truth, cpdag)


def test_cdt_sid_of_more_choices_than_one_batch():
    """Against no edges nothing is wrong; against a full order, each pair is under some choice."""
    full, clique = np.triu(np.ones((16, 16)), 1), np.ones((16, 16))
    truth = sp.block_diag([full, full, np.zeros((4, 4))])
    for rest in np.zeros((4, 4)), sketch("0-1 1-2 2-3 3-0", 4):
        assert cdt_sid(truth, sp.block_diag([clique, clique, rest])) == (480, (0, 480))


@pytest.mark.parametrize("call", [cdt.SID, cdt.SID_CPDAG])
def test_what_cdt_sid_refuses(call):
    networkx = peers.load("networkx")
    for lines in networkx.complete_graph(90), networkx.wheel_graph(90), networkx.wheel_graph(24):
        with pytest.raises(gs.WorkLimitError, match=f"pred .* component of {len(lines)} nodes"):
            call(np.zeros((len(lines),) * 2), lines)
    with pytest.raises(ValueError, match="target has a cycle"):
        call(sketch("0>1 1>2 2>0"), sketch(""))
    with pytest.raises(ValueError, match="no circle marks, but has the edge 0 o-> 1"):
        call(sketch(""), gs.Graph.from_edges([(0, "o->", 1)]))


@pytest.mark.skipif(sys.platform == "win32", reason="uses signals")
@pytest.mark.parametrize("call", ["SID", "SID_CPDAG"])
def test_ctrl_c_stops_cdt_sid(run_python, call):
    program = f"""
        import os, signal, threading
        import networkx as nx, scipy.sparse as sp
        from graphscore.compat import cdt
        truth, wheel = sp.eye_array(500_000, k=1), nx.to_scipy_sparse_array(nx.wheel_graph(20))
        estimate = sp.block_diag([wheel, sp.csr_array((499_980, 499_980))])
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.7, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            cdt.{call}(truth, estimate)
        except KeyboardInterrupt:
            print("stopped")
    """
    assert run_python(program) == "stopped"
