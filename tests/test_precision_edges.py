"""Which cells of a precision matrix are edges, and the measures of their signs and sizes."""

import pickle

import graphscore as gs
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from graphscore._cli import main
from graphscore.compat import cdt, notears

from . import families, peers
from .reference import precision as reference

ESTIMATORS = families.FIXTURES / "estimators"
FORMS = [np.array, np.asfortranarray, sp.csr_array, sp.coo_array]


def autoregression(size=30, rho=0.6):
    return rho ** abs(np.subtract.outer(range(size), range(size)))


def partial_correlations(precision):
    scale = np.diag(precision.diagonal() ** -0.5)
    return np.eye(len(precision), dtype=precision.dtype) - scale @ precision @ scale


NOISY = {
    "an inverse": np.linalg.inv(autoregression()),
    "in float32": np.linalg.inv(autoregression().astype("f4")),
    "ill-conditioned": np.linalg.inv(autoregression(500, 0.99999)),
    "partial correlations": partial_correlations(np.linalg.inv(autoregression())),
    "partial correlations in float32": partial_correlations(
        np.linalg.inv(autoregression().astype("f4"))
    ),
    "in other units": np.linalg.inv(autoregression() * np.outer(*[np.logspace(-3, 3, 30)] * 2)),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", NOISY)
def test_noise_is_no_edge_in_any_function(name, form):
    size, truth = len(NOISY[name]), form(NOISY[name])
    path = np.eye(size, k=1) + np.eye(size, k=-1)
    assert len(gs.Graph(truth).edges()) == size - 1
    assert gs.shd(truth, path) == gs.shd(path, truth) == 0
    assert gs.compare_graphs_many(truth, [path, truth])["shd"].tolist() == [0, 0]
    assert gs.compare_ranking(truth, path).auroc == 1
    for pair in (truth, path), (path, truth):
        edges = gs.compare_precision(*pair, measures="edges").edges
        assert (edges.tp, edges.fp, edges.fn) == (size - 1, 0, 0)


def test_a_zero_threshold_and_the_drop_ins_keep_every_cell():
    noisy = NOISY["an inverse"]
    path = np.eye(30, k=1) + np.eye(30, k=-1)
    pairs = np.count_nonzero(np.triu((noisy != 0) | (noisy.T != 0), 1))
    assert gs.compare_precision(noisy, np.eye(30), truth_threshold=0).edges.fn == pairs > 29
    assert gs.shd(path, noisy, threshold=0) == pairs - 29
    assert cdt.SHD(path, noisy != 0) == np.count_nonzero(noisy) - 58
    cycle = np.array([[1, 1e-15], [1e-15, 0]])
    assert not notears.is_dag(cycle - np.diag([1, 0]))
    assert not notears.is_dag(sp.csr_array(cycle))


@pytest.mark.parametrize("name", ["an inverse", "in float32", "partial correlations in float32"])
@pytest.mark.parametrize("layout", ["matrix", "triplets"])
def test_noise_is_no_edge_once_saved_as_text(tmp_path, capsys, name, layout):
    noisy, truth, path = NOISY[name], tmp_path / "truth.csv", tmp_path / "path.csv"
    if layout == "matrix":
        np.savetxt(truth, noisy, delimiter=",")
    else:
        rows, columns = np.nonzero(noisy)
        table = {"from": rows, "to": columns, "weight": noisy[rows, columns]}
        pd.DataFrame(table).to_csv(truth, index=False)
    np.savetxt(path, np.eye(30, k=1) + np.eye(30, k=-1), delimiter=",")
    assert len(gs.read_graph(truth).edges()) == 29
    assert main(["ranking", str(truth), str(path), "--format", "json"]) == 0
    assert '"auroc": 1.0' in capsys.readouterr().out


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("largest", [3e4, 3e12])
def test_a_weighted_dag_has_no_noise(form, largest):
    assert len(gs.Graph(form(np.diag([largest, 0.8, 1.2, 0.5], 1))).edges()) == 4


def test_partial_correlations_from_qgraph():
    truth, fit = (
        gs.read_matrix(ESTIMATORS / f"qgraph_{name}.csv") for name in ("wi2net_truth", "ebicglasso")
    )
    scores = gs.compare_precision(truth, fit, measures=["edges", "correlation"])
    found = scores.edges.recall, 1 - scores.edges.fpr, scores.correlation
    assert found == pytest.approx((0.9655172, 0.9876847, 0.8922739), abs=1e-7)


def test_a_threshold_does_not_hide_a_missed_edge():
    truth = np.array([[1, 0.5, 0], [0.5, 1, 0.05], [0, 0.05, 1]])
    estimate = truth * (truth > 0.1)
    assert gs.compare_precision(truth, estimate, threshold=0.1).edges.recall == 0.5
    assert gs.compare_precision(truth, estimate, truth_threshold=0.1).edges.recall == 1
    for option, recall in ("threshold", 0.5), ("truth_threshold", 1):
        table = gs.compare_precision_many(truth, [estimate], **{option: 0.1})
        assert table["edges_recall"].tolist() == [recall]
        with pytest.raises(ValueError, match=f"^{option} is -1"):
            gs.compare_precision(truth, estimate, **{option: -1})


def test_the_command_cuts_either_side(tmp_path, capsys):
    truth = np.array([[1, 0.5, 0], [0.5, 1, 0.05], [0, 0.05, 1]])
    np.save(tmp_path / "t.npy", truth)
    command = ["precision", *[str(tmp_path / "t.npy")] * 2, "--format", "json"]
    for flag, lost in ("--threshold", "fn"), ("--truth-threshold", "fp"):
        assert main([*command, flag, "0.1"]) == 0
        printed = capsys.readouterr().out
        assert f'"edges_{lost}": 1' in printed
        assert '"wrong_sign": 0' in printed


def test_the_best_threshold_gives_the_best_f1():
    fits = np.load(ESTIMATORS / "gglasso_sgl.npz")
    truth, estimate = fits["truth"], fits["precision"]
    ranking = gs.compare_ranking(truth, estimate)
    edges = gs.compare_precision(truth, estimate, threshold=ranking.best_threshold).edges
    assert edges.f1 == ranking.best_f1 == pytest.approx(0.743, abs=5e-4)


@pytest.mark.parametrize("form", [np.array, sp.csr_array, gs.Precision])
def test_a_precision_matrix_of_small_integers_is_not_endpoint_codes(form):
    matrix = 2 * np.eye(5) - np.eye(5, k=1) - np.eye(5, k=-1)
    assert gs.compare_ranking(form(matrix), matrix).auroc == 1


def test_an_estimator_with_names_follows_an_array_by_position(rng):
    truth, _ = families.precision_pair(rng, "band", 8)
    data = rng.multivariate_normal(np.zeros(8), np.linalg.inv(truth), 300)
    fit = peers.load("sklearn.covariance").GraphicalLasso(0.02)
    fit.fit(pd.DataFrame(data, columns=list("zyxwvuts")))
    assert gs.compare_ranking(truth, fit) == gs.compare_ranking(truth, fit.precision_)


@pytest.mark.parametrize(
    "graph",
    [
        nx.path_graph(4),
        nx.DiGraph([(2, 3), (1, 0), (1, 2)]),
        [(0, 1), (1, 2), (3, 2)],
        gs.Graph.from_edges([(0, "o->", 1), (1, "<->", 2), (2, "---", 3)]),
        pickle.loads(pickle.dumps(gs.Matrix([(0, 1), (1, 2), (3, 2)]))),
    ],
)
def test_a_graph_is_a_truth_for_edges_alone(graph):
    estimate = np.array([[2, 1, 0, 1], [1, 2, 1, 0], [0, 1, 2, 0], [1, 0, 0, 2]])
    expected = gs.Confusion(tp=2, tn=2, fp=1, fn=1)
    assert gs.compare_precision(graph, estimate, measures="edges").edges == expected
    assert gs.compare_precision_many(graph, [estimate], measures="edges")["edges_tp"] == [2]
    for measures in None, "frobenius", ["edges", "wrong_sign"]:
        with pytest.raises(ValueError, match=r"truth is a graph.*measures=\('edges',\)"):
            gs.compare_precision(graph, estimate, measures=measures)


def test_the_order_of_a_named_graph_is_not_guessed():
    graph, estimate = nx.Graph([("b", "c"), ("a", "b")]), np.eye(3) + np.eye(3, k=1)
    with pytest.raises(ValueError, match="nodes="):
        gs.compare_precision(graph, estimate, measures="edges")
    options = {"measures": "edges", "nodes": ["a", "b", "c"]}
    assert gs.compare_precision(graph, estimate, **options).edges.f1 == 1
    assert gs.compare_precision_many(graph, [estimate], **options)["edges_f1"] == [1]


@pytest.mark.parametrize("name", ["random", "blocks", "dense"])
@pytest.mark.parametrize("size", [12, 64, 150, 500])
def test_the_norms_signs_and_correlation_match_their_definitions(rng, name, size):
    truth, estimate = families.precision_pair(rng, name, size)
    flips = np.where(rng.random(truth.shape) < 0.2, -1, 1)
    np.fill_diagonal(flips, 1)
    for other in estimate, estimate * flips * flips.T, families.asymmetric(rng, estimate * flips):
        expected = reference.other_measures(truth, other)
        for first, second in zip(FORMS, FORMS[::-1] + FORMS[:1], strict=False):
            for pair in (first(truth), second(other)), (first(truth), first(other)):
                found = gs.compare_precision(*pair, measures=expected).to_dict()
                assert found == pytest.approx(expected, rel=1e-11)


def test_five_real_estimators():
    fits = dict(np.load(ESTIMATORS / "five_estimators.npz"))
    truth = fits.pop("truth")
    names = ["l1", "max", "relative_frobenius", "correlation"]
    table = gs.compare_precision_many(truth, fits, measures=names)
    for name in names:
        expected = [reference.other_measures(truth, fit)[name] for fit in fits.values()]
        assert table[name].tolist() == pytest.approx(expected, rel=1e-12)


def test_correlation_takes_a_zero_diagonal_for_partial_correlations(rng):
    truth, estimate = families.precision_pair(rng, "random", 30)
    found = gs.compare_precision(truth, partial_correlations(estimate), measures="correlation")
    assert found.correlation == pytest.approx(gs.compare_precision(truth, estimate).correlation)


def test_an_undefined_correlation_says_why_and_results_still_compare_equal():
    truth = np.linalg.inv(autoregression(5))
    scores = gs.compare_precision(truth, np.eye(5))
    assert np.isnan(scores.correlation)
    assert "all the same" in scores.notes["correlation"]
    assert scores == gs.compare_precision(truth, np.eye(5)) != gs.compare_precision(truth, truth)
    assert "diagonal" in gs.compare_precision(truth, -truth).notes["correlation"]


@pytest.mark.parametrize("form", FORMS)
def test_a_huge_diagonal_cell_does_not_hide_endpoint_codes(form):
    with pytest.raises(ValueError, match="endpoint codes"):
        gs.Graph(form(np.array([[0, 1], [3, 1e200]])))
