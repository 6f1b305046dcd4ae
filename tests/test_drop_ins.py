import inspect
import re
from functools import partial

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from graphscore.compat import cdt, gadjid, grasps
from graphscore.compat.castle import MetricsDAG
from graphscore.compat.notears import count_accuracy, is_dag

from . import families, peers
from .families import sketch
from .reference import structure as reference

CHAIN = sketch("0>1 1>2")
SIZES = [0, 1, 2, 63, 64, 65, 129]
DTYPES = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8"]
LAYOUTS = {
    "C": np.ascontiguousarray,
    "F": np.asfortranarray,
    "strided": lambda matrix: np.kron(matrix, np.ones((2, 3), matrix.dtype))[::2, ::3],
}


def types(values):
    return [type(value) for value in values]


@pytest.mark.parametrize(
    "spelling",
    [
        "from graphscore.compat import cdt; SHD = cdt.metrics.SHD",
        "import graphscore.compat.cdt as cdt; SHD = cdt.metrics.SHD",
        "from graphscore.compat.cdt.metrics import SHD",
        "from graphscore.compat.cdt import SHD",
        "import graphscore as gs; SHD = gs.compat.cdt.SHD",
    ],
)
def test_each_spelling_of_cdt_loads_no_other_drop_in(run_python, spelling):
    report = "import sys; print(SHD([[1]], [[0]]), 'graphscore.compat.castle' in sys.modules)"
    assert run_python(f"{spelling}; {report}") == "1 False"


def test_drop_ins_are_attributes_after_a_bare_import(run_python):
    program = """
        import graphscore as gs
        print(*(getattr(gs.compat, name).__name__.split(".")[-1] for name in dir(gs.compat)))
        print(hasattr(gs.compat, "other"))
    """
    assert run_python(program) == "castle cdt gadjid grasps notears\nFalse"


def test_every_function_of_cdt_is_there_with_its_arguments():
    def arguments(function):
        parameters = inspect.signature(function).parameters.values()
        return [(each.name, each.default) for each in parameters if each.name != "node_order"]

    for name, theirs in inspect.getmembers(peers.cdt(), inspect.isfunction):
        if theirs.__module__ == "cdt.metrics":
            assert getattr(cdt, name) is getattr(cdt.metrics, name)
            assert arguments(getattr(cdt, name)) == arguments(theirs)


def test_cdt_returns_numpy_scalars():
    for pred in CHAIN, nx.DiGraph(CHAIN):
        found = cdt.SID(CHAIN, pred), *cdt.SID_CPDAG(CHAIN, pred), cdt.SHD_CPDAG(CHAIN, pred)
        assert types([*found, cdt.SHD(CHAIN, pred)]) == [np.float64] * 4 + [np.int64]


@pytest.mark.parametrize("weights", [(2, -3), (0.5, 0), (2, 0.5)])
@pytest.mark.parametrize("order", [None, "abcd", "dbac", "ba"])
@pytest.mark.parametrize("weight", [False, True])
def test_retrieve_adjacency_matrix_equals_cdt(weights, order, weight):
    graph = nx.DiGraph([("c", "a"), ("d", "d")])
    graph.add_weighted_edges_from([("a", "b", weights[0]), ("b", "a", weights[1])])
    order = order and list(order)
    expected = peers.cdt().retrieve_adjacency_matrix(graph, order, weight)
    found = cdt.retrieve_adjacency_matrix(graph, order, weight)
    np.testing.assert_array_equal(found, expected, strict=True)
    assert cdt.retrieve_adjacency_matrix(CHAIN, order, weight) is CHAIN


def test_retrieve_adjacency_matrix_names_an_unknown_node():
    with pytest.raises(ValueError, match="order_nodes has 9, which graph lacks"):
        cdt.retrieve_adjacency_matrix(nx.DiGraph(CHAIN), [0, 9])


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("size", SIZES)
def test_shd_equals_cdt(rng, size, dtype):
    for density in 0.002, 0.05, 0.6:
        target, pred = rng.random((2, size, size)) < density
        for double in True, False:
            expected = peers.cdt().SHD(target.astype(int), pred.astype(int), double)
            for first in LAYOUTS.values():
                for second in LAYOUTS.values():
                    found = cdt.SHD(first(target.astype(dtype)), second(pred.astype(dtype)), double)
                    assert found == expected
                    assert type(found) is type(expected)


@pytest.mark.parametrize("density", [0.001, 0.3])
def test_shd_equals_cdt_when_threads_share_the_work(rng, density):
    target, pred = (rng.random((2, 2111, 2111)) < density).astype(float)
    assert cdt.SHD(target, np.asfortranarray(pred)) == peers.cdt().SHD(target, pred)
    assert cdt.SHD(target[::-1], pred, False) == peers.cdt().SHD(target[::-1], pred, False)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("size", SIZES[1:])
def test_count_accuracy_equals_dagma(rng, size, dtype):
    truth, estimate = families.dag_pair(rng, size, 2 * size)
    estimates = [estimate, families.dag(rng, size, size * size // 5)]
    if np.dtype(dtype).kind in "if":
        estimates.append(families.cpdag(estimate, "notears"))
    for estimate in estimates:
        expected = peers.load("dagma.utils").count_accuracy(truth.astype(int), estimate.astype(int))
        for layout in LAYOUTS.values():
            found = count_accuracy(truth.astype(dtype), layout(estimate.astype(dtype)))
            assert list(found.items()) == list(expected.items())
            assert types(found.values()) == types(expected.values())


def test_count_accuracy_follows_its_definition_on_any_truth(rng):
    for _ in range(300):
        truth = rng.normal(size=(5, 5)) * (rng.random((5, 5)) < 0.4)
        estimate = (rng.random((5, 5)) < 0.4).astype(int)
        estimate[0, 1], estimate[1, 0] = -1, 0
        assert count_accuracy(truth, estimate) == reference.count_accuracy(truth, estimate)
        assert count_accuracy(sp.csr_array(truth), sp.csc_array(estimate)) == count_accuracy(
            truth, estimate
        )


def test_all_pairs_of_four_node_dags():
    dags = reference.all_dags(4)
    assert len(dags) == 543
    for truth in dags:
        differing = truth != dags
        assert [cdt.SHD(truth, other) for other in dags] == differing.sum(axis=(1, 2)).tolist()
        pairs = np.triu(differing | differing.transpose(0, 2, 1)).sum(axis=(1, 2))
        assert [cdt.SHD(truth, other, False) for other in dags] == pairs.tolist()
        found = [count_accuracy(truth, other) for other in dags]
        for name, values in reference.count_accuracy(
            np.broadcast_to(truth, dags.shape), dags
        ).items():
            assert [measures[name] for measures in found] == values.tolist()


@pytest.mark.parametrize("size", SIZES)
def test_is_dag(rng, size):
    for edges in size // 2, size, 3 * size:
        weights = families.dag(rng, size, edges) * rng.normal(size=(size, size))
        assert is_dag(weights) is True
        for _ in range(10 if size else 0):
            weights[tuple(rng.integers(size, size=2))] = -1
            assert (
                is_dag(weights)
                == is_dag(weights.T)
                == is_dag(sp.coo_array(weights))
                == reference.is_dag(weights)
            )


def test_a_ring_is_not_a_dag():
    assert not is_dag(np.roll(np.eye(12), 1, axis=1))


@pytest.mark.parametrize(
    ("estimate", "message", "place"),
    [
        (
            [[0, -1, 2], [0, 0, 0], [0, 0, 0]],
            "B_est should take value in {0,1,-1}",
            "B_est[0, 2] is 2",
        ),
        (
            [[0, -1, 0], [-1, 0, 0], [0, 0, 0]],
            "undirected edge should only appear once",
            "B_est[1, 0] is -1",
        ),
        (
            [[0, -1, 0], [1, 0, 0], [0, 0, 0]],
            "undirected edge should only appear once",
            "B_est[1, 0] is 1",
        ),
        (
            [[-1, 0, 0], [0, 0, 0], [0, 0, 0]],
            "undirected edge should only appear once",
            "B_est[0, 0]",
        ),
        (
            [[0, 0, 0], [0, 0, 0.5], [0, 0, 0]],
            "B_est should take value in {0,1}",
            "B_est[1, 2] is 0.5",
        ),
        (
            [[0, 0, 0], [0, 0, np.nan], [0, 0, 0]],
            "B_est should take value in {0,1}",
            "B_est[1, 2] is NaN",
        ),
        (sketch("0>1 1>2 2>0"), "B_est should be a DAG", "0 --> 1 --> 2 --> 0"),
        (sketch("0-1"), "B_est should be a DAG", "0 --> 1 --> 0"),
        (sketch("1>1"), "B_est should be a DAG", "1 --> 1"),
    ],
)
@pytest.mark.parametrize("form", [np.array, sp.csr_array, pd.DataFrame])
def test_count_accuracy_keeps_the_original_messages(estimate, message, place, form):
    with pytest.raises(ValueError, match=f"^{re.escape(message)}: .*{re.escape(place)}"):
        count_accuracy(CHAIN, form(estimate))


def test_count_accuracy_has_no_phantom_hits_or_cancelling_signs():
    assert count_accuracy(sketch("0-1 1-2"), sketch(""))["tpr"] == 0
    assert count_accuracy(CHAIN, -CHAIN)["shd"] == 0
    assert count_accuracy(sketch("0>1") - sketch("1>0"), sketch(""))["shd"] == 1


@pytest.mark.parametrize("dtype", ["u1", "?"])
def test_a_reversal_does_not_wrap(dtype):
    target, pred = CHAIN.astype(dtype), sketch("1>0 1>2", dtype=dtype)
    assert (cdt.SHD(target, pred), cdt.SHD(target, pred, False)) == (2, 1.0)
    assert (cdt.SHD_CPDAG(target, pred), cdt.SID(target, pred)) == (0, 3)


def test_weights_do_not_leak_into_shd():
    assert cdt.SHD(CHAIN, -2.5 * CHAIN) == cdt.SHD(2 * CHAIN, -CHAIN) == 0


def test_digraphs_are_matched_by_label():
    backwards = nx.DiGraph()
    backwards.add_nodes_from([2, 1, 0])
    backwards.add_edges_from([(0, 1), (1, 2)])
    assert cdt.SHD(nx.DiGraph([(0, 1), (1, 2)]), backwards) == 0
    backwards.add_edge(2, "z")
    with pytest.raises(ValueError, match="only pred has 'z'"):
        cdt.SHD(nx.DiGraph([(0, 1), (1, 2)]), backwards)


def test_an_array_follows_the_order_of_named_nodes():
    named = nx.DiGraph([("c", "a"), ("a", "b")])
    assert cdt.SHD(named, CHAIN) == peers.cdt().SHD(named, CHAIN) == 0
    assert cdt.SHD(named, sketch("2>0 0>1"), node_order="labels") == 0
    with pytest.raises(ValueError, match="node_order is 'sorted'"):
        cdt.SHD(named, CHAIN, node_order="sorted")


COMPARISONS = {
    **{
        name: getattr(cdt, name)
        for name in ("SHD", "SHD_CPDAG", "SID", "SID_CPDAG", "precision_recall")
    },
    "count_accuracy": count_accuracy,
    "MetricsDAG": lambda *graphs, **options: MetricsDAG(*graphs, **options).metrics,
    "gadjid.shd": gadjid.shd,
    **{
        name: partial(getattr(gadjid, name), edge_direction="from row to column")
        for name in ("sid", "parent_aid", "ancestor_aid", "oset_aid")
    },
}


@pytest.mark.parametrize("call", COMPARISONS.values(), ids=COMPARISONS)
@pytest.mark.parametrize("labels", [(0, 1, 2), (1, 2, 3), ("0", "1", "2"), ("V8", "V9", "V10")])
@pytest.mark.parametrize("step", [1, -1], ids=["graph first", "array first"])
def test_an_array_against_numbered_nodes_that_are_out_of_order(call, labels, step):
    def score(*pair, **options):
        return repr(call(*pair[::step], **options))

    a, b, c = labels
    digraph = nx.DiGraph([(b, c), (a, b)])
    inserted = nx.to_numpy_array(digraph)
    for graph in digraph, nx.to_pandas_adjacency(digraph):
        with pytest.raises(ValueError, match="has no labels") as caught:
            score(graph, inserted)
        assert f"node_order='insertion' if the rows are {b!r}, {c!r}, {a!r}" in str(caught.value)
        assert f"node_order='labels' if they are {a!r}, {b!r}, {c!r}" in str(caught.value)
        assert score(graph, inserted, node_order="insertion") == score(inserted, inserted)
        assert score(graph, inserted, node_order="labels") == score(CHAIN, inserted)
        assert score(graph, 0 * CHAIN) == score(CHAIN, 0 * CHAIN)


def test_performance_of_an_array_against_numbered_nodes_that_are_out_of_order():
    band = 3 * np.eye(3) + CHAIN + CHAIN.T
    frame = pd.DataFrame(band).loc[[1, 2, 0], [1, 2, 0]]
    with pytest.raises(ValueError, match=r"hatOmega has no labels.* which Omega holds"):
        grasps.performance(band, frame)
    assert grasps.performance(band, frame, node_order="labels")["KL"] == 0
    assert grasps.performance(frame.to_numpy(), frame, node_order="insertion")["KL"] == 0
    assert grasps.performance(np.eye(3), frame)["FN"] == 2


def test_shapes_do_not_broadcast():
    with pytest.raises(ValueError, match="target has 3 nodes but pred has 1"):
        cdt.SHD(CHAIN, np.zeros((1, 1)))
    with pytest.raises(ValueError, match="B_true has 3 nodes but B_est has 2"):
        count_accuracy(CHAIN, [[0, 0], [0, 0]])


def test_get_cpdag():
    found = cdt.get_CPDAG(nx.DiGraph([(0, 1), (1, 2)]))
    assert found.dtype == float
    assert (found == sketch("0-1 1-2")).all()
    assert cdt.SID_CPDAG(CHAIN, found) == (0, 6)
    assert cdt.SID_CPDAG(CHAIN, sketch("1>0 1>2")) == (3, 3)
    with pytest.raises(ValueError, match="dag has a cycle: 0 --> 1 --> 2 --> 0"):
        cdt.get_CPDAG(sketch("0>1 1>2 2>0"))


@pytest.mark.parametrize("low_confidence", [False, True])
@pytest.mark.parametrize("decimals", [1, 8])
def test_precision_recall_equals_cdt(rng, low_confidence, decimals):
    target = families.dag(rng, 15, 30)
    scores = (rng.normal(target, 0.6) * (rng.random((15, 15)) < 0.7)).round(decimals)
    given = scores.copy()
    for prediction in scores, abs(scores), nx.DiGraph(scores):
        area, curve = cdt.precision_recall(target, prediction, low_confidence)
        expected_area, expected_curve = peers.cdt().precision_recall(
            target, prediction.copy(), low_confidence
        )
        assert area == pytest.approx(expected_area, rel=1e-12)
        np.testing.assert_allclose(curve, expected_curve, rtol=1e-12)
        assert types([area, curve, *curve[0]]) == types(
            [expected_area, expected_curve, *expected_curve[0]]
        )
    assert (scores == given).all()


@pytest.mark.filterwarnings("ignore:invalid value")
def test_metrics_dag_equals_gcastle(rng):
    for size in [*range(3, 30), 65]:
        truth, estimate = (matrix.astype(int) for matrix in families.dag_pair(rng, size, 2 * size))
        cyclic = (
            families.dag(rng, size, size) * ((estimate + estimate.T) == 0)
            + estimate
            + np.eye(size, dtype=int)
        )
        for guess in estimate, cyclic, 0 * estimate:
            expected = peers.load("castle.metrics").MetricsDAG(guess, truth).metrics
            found = MetricsDAG(guess.astype(bool), truth.astype("u1")).metrics
            assert list(found) == list(expected)
            np.testing.assert_equal(found, expected)
            assert types(found.values()) == types(expected.values())


def test_metrics_dag_counts_an_undirected_edge_once():
    metrics = MetricsDAG(sketch("0-1 1>2"), CHAIN).metrics
    assert (metrics["tpr"], metrics["nnz"], metrics["precision"]) == (1, 2, 0.6667)
    assert np.isnan(MetricsDAG(CHAIN, sketch("")).metrics["gscore"])


def test_gadjid_shd(rng):
    for size in 2, 20, 65, 200:
        truth, estimate = families.dag_pair(rng, size, 2 * size)
        both_cells = families.cpdag(estimate, "gadjid")
        for guess in estimate, both_cells, both_cells - np.triu(both_cells == 2) * np.int8(2):
            expected = peers.load("gadjid").shd(truth, guess)
            assert types(gadjid.shd(truth, guess)) == types(expected)
            assert (
                gadjid.shd(truth, guess)
                == gadjid.shd(sp.csr_matrix(truth), guess.astype(float))
                == expected
            )


@pytest.mark.parametrize(
    ("guess", "message"),
    [
        (sketch("0>1 1>2 2>0"), "g_guess has a cycle"),
        (sketch("0-1"), "g_guess has a cycle"),
        (3 * CHAIN, r"g_guess\[0, 1\] is 3"),
        (CHAIN + 2 * CHAIN.T, "a 2 must face a 2 or a 0"),
    ],
)
def test_gadjid_refuses_what_the_original_panics_on(guess, message):
    with pytest.raises(ValueError, match=message):
        gadjid.shd(CHAIN, guess)
    with pytest.raises(ValueError, match=message):
        gadjid.oset_aid(CHAIN, guess.tolist(), "from row to column")


@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist, sp.csr_array, pd.DataFrame])
@pytest.mark.parametrize("name", ["SHD", "SHD_CPDAG", "SID", "SID_CPDAG", "precision_recall"])
def test_cdt_refuses_causal_learns_matrix_in_any_form(name, form):
    chain = np.eye(4, k=1)
    for pair in (chain, chain.T - chain), (chain.T - chain, chain):
        with pytest.raises(ValueError, match="endpoint marks"):
            getattr(cdt, name)(*map(form, pair))
