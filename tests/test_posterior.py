import json
import tracemalloc

import graphscore as gs
import networkx as nx
import numpy as np
import pytest
from graphscore import plot
from matplotlib.figure import Figure

from . import families, peers
from .families import FIXTURES, sketch

CASES = json.loads((FIXTURES / "posterior.json").read_text())["cases"]


@pytest.mark.parametrize("case", CASES)
def test_values_of_avici_dag_gflownet_and_score(case):
    truth, oracle, plain = np.array(case["truth"]), case["oracle"], case["off_diagonal"]
    samples = [gs.Graph.from_edges(edges, range(len(truth))) for edges in case["samples"]]
    found = gs.compare_posterior(truth, samples)
    cells = gs.compare_ranking(truth, found.marginals, candidates="cells")
    pairs = [
        (found.expected_shd, oracle["expected_shd"]),
        (found.expected_edges, oracle["expected_edges"]),
        (cells.auroc, oracle["auroc_with_diagonal"]),
        (cells.average_precision, oracle["ap_with_diagonal"]),
        (cells.pr_area, oracle["pr_trapezoid_with_diagonal"]),
        (gs.order_divergence(truth, case["order"]), oracle["d_top"]),
        (found.ranking.auroc, plain["auroc"]),
        (found.ranking.average_precision, plain["ap"]),
        (found.brier, plain["brier"]),
        (found.calibration_error, plain["ece"]),
    ]
    np.testing.assert_allclose(*zip(*pairs, strict=True), atol=1e-12)
    assert gs.compare_posterior(truth, np.array([own.to_adjacency() for own in samples])) == found


@pytest.mark.parametrize("level", ["graph", "cpdag", "skeleton"])
@pytest.mark.parametrize(("size", "count"), [(3, 200), (9, 150), (20, 70), (70, 9)])
def test_weighted_means_agree_with_a_loop(rng, level, size, count):
    truth = families.dag(rng, size, size)
    stack = rng.random((count, size, size)) < 1.2 / size
    weights = rng.random(count) * (rng.random(count) < 0.8)
    shares, graphs = weights / weights.sum(), [gs.Graph(sample) for sample in stack]
    at_level = {
        "graph": graphs,
        "cpdag": [graph.to_cpdag() if graph.kind == "dag" else graph for graph in graphs],
        "skeleton": [graph.skeleton() for graph in graphs],
    }[level]
    arcs = stack & (~stack.transpose(0, 2, 1) | np.eye(size, dtype=bool))
    cyclic = [not nx.is_directed_acyclic_graph(nx.DiGraph(own)) for own in arcs]
    buffer = np.zeros_like(stack[0])
    reused = (np.copyto(buffer, sample) or buffer for sample in stack)
    for samples, given in (stack, weights), (reused, iter(weights)), (graphs, 1e200 * weights):
        found = gs.compare_posterior(truth, samples, given, level=level)
        shds = [gs.shd(truth, sample, level=level) for sample in stack]
        assert found.expected_shd == pytest.approx(shares @ shds)
        assert found.cyclic_share == pytest.approx(shares @ cyclic)
        cells = np.array([graph.to_adjacency() for graph in at_level])
        # No level takes self-loops away.
        cells |= stack & np.eye(size, dtype=bool)
        np.testing.assert_allclose(found.marginals, np.tensordot(shares, cells, 1), atol=1e-14)
        pairs = np.triu(cells | cells.transpose(0, 2, 1), 1).sum(axis=(1, 2))
        assert found.expected_edges == pytest.approx(shares @ pairs)


def test_a_perfect_posterior_is_exactly_perfect(rng):
    truth = families.dag(rng, 12, 20)
    found = gs.compare_posterior(truth, [truth] * 999, rng.random(999), distances="sid")
    assert (found.expected_shd, found.brier, found.calibration_error) == (0, 0, 0)
    assert (found.expected_sid, found.expected_oset_aid, found.ranking.auroc) == (0, None, 1)


def test_a_distance_that_some_sample_lacks_is_nan_with_a_reason():
    chain, ring = sketch("0>1 1>2"), sketch("0>1 1>2 2>0")
    found = gs.compare_posterior(chain, [chain, ring], distances=["sid"])
    assert (found.cyclic_share, np.isnan(found.expected_sid)) == (0.5, True)
    assert found.notes["expected_sid"].startswith("sample 1: estimate has a cycle")
    assert gs.compare_posterior(chain, [chain, ring], [1, 0], distances=["sid"]).expected_sid == 0


def test_lingams_bootstrap_is_read_from_column_to_row(rng):
    data = rng.uniform(size=(500, 3)).cumsum(axis=1)
    result = peers.load("lingam").DirectLiNGAM().bootstrap(data, 5)
    found = gs.compare_posterior([("a", "b"), ("b", "c")], result, nodes=list("abc"))
    np.testing.assert_allclose(found.marginals, result.get_probabilities().T)
    assert (found.marginals[0, 1], found.nodes) == (1, ("a", "b", "c"))
    assert len(gs.compare_graphs_many(sketch("0>1 1>2"), result)) == 5


def test_a_list_of_edges_takes_its_isolated_nodes_from_the_samples():
    found = gs.compare_posterior([(0, 1)], np.array([sketch("0>1"), sketch("1>2")]))
    assert (found.expected_shd, found.nodes, found.marginals[1, 2]) == (1, (0, 1, 2), 0.5)
    with pytest.raises(ValueError, match=r"samples\[1\].*only estimate has 'c'"):
        gs.compare_posterior([("a", "b")], [[("a", "b")], [("b", "c")]])


@pytest.mark.parametrize(
    ("samples", "weights", "message"),
    [
        (2, [1], "one number for each sample"),
        (2, np.ones(3), "one number for each sample"),
        (2, [-1.0, -2.0], "np.exp"),
        (2, [0, 0], "add up to 0"),
        (0, None, "samples is empty"),
    ],
)
def test_bad_weights_are_refused(samples, weights, message):
    with pytest.raises(ValueError, match=message):
        gs.compare_posterior(sketch("0>1"), [sketch("0>1")] * samples, weights)


def test_memory_does_not_grow_with_the_samples():
    def peak(count):
        tracemalloc.start()
        gs.compare_posterior(chain, (chain for _ in range(count)))
        found = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return found

    chain = sketch("0>1 1>2")
    assert peak(100_000) < 1.5 * peak(20_000)


def test_the_calibration_plot_has_a_point_for_each_filled_bin():
    case = json.loads((FIXTURES / "more_learners" / "bootstrap_small_n.json").read_text())
    truth, stack = np.array(case["truth"]), np.array(case["samples"])
    found = gs.compare_posterior(truth, stack)
    x, y = plot.calibration(found, ax=Figure().add_subplot()).lines[-1].get_data()
    off = ~np.eye(len(truth), dtype=bool)
    counts, is_true = stack.sum(axis=0)[off], truth[off]
    bins = np.maximum(-(-10 * counts // len(stack)) - 1, 0)
    assert x == pytest.approx([counts[bins == at].mean() / len(stack) for at in np.unique(bins)])
    assert y == pytest.approx([is_true[bins == at].mean() for at in np.unique(bins)])


@pytest.mark.parametrize("form", [list, np.array])
@pytest.mark.parametrize("order", [[0, 1], [0, 1, 1], [0, 1, -1], [0, 1, 3], [0, 1, 2, 3]])
def test_an_order_has_each_node_once(form, order):
    with pytest.raises(ValueError, match=r"more than once|nodes"):
        gs.order_divergence(np.eye(3, k=1), form(order))


def test_order_divergence_counts_the_arcs_that_point_backwards(rng):
    truth, order = families.dag(rng, 30, 80), rng.permutation(30)
    expected = np.tril(truth[np.ix_(order, order)]).sum()
    names = [f"n{number}" for number in range(30)]
    assert gs.order_divergence(truth, order) == expected
    assert gs.order_divergence(truth, order, nodes=names) == expected
    assert gs.order_divergence(gs.Graph(truth, names), [names[at] for at in order]) == expected
    assert gs.order_divergence([("a", "b"), ("b", "---", "c")], ["z", "c", "b", "a"]) == 1
    for wrong, message in (order[1:], "only truth has"), ([0] * 30, "more than once"):
        with pytest.raises(ValueError, match=message):
            gs.order_divergence(truth, wrong)


@pytest.mark.parametrize("mark", ["<->", "o->", "---"])
def test_a_cycle_counts_whatever_other_marks_a_sample_has(mark):
    path = [("a", "-->", "b"), ("b", "-->", "c"), ("a", mark, "d")]
    samples = [path, [*path, ("c", "-->", "a")], [*path, ("d", "-->", "d")], path]
    assert gs.compare_posterior([("a", "b"), ("c", "d")], samples).cyclic_share == 0.5


def test_a_self_loop_beside_undirected_edges_is_a_cycle():
    samples = np.array([[[1, 1], [1, 0]], [[0, 1], [1, 0]]])
    assert gs.compare_posterior(np.eye(2, k=1), samples).cyclic_share == 0.5
