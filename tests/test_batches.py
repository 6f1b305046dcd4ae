import math
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import graphscore as gs
import joblib
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

from . import families, peers
from .families import sketch

CHAIN = sketch("0>1 1>2")


def assert_rows(table, results):
    assert len(table) == len(results)
    for name in results[0].to_dict():
        np.testing.assert_equal(
            table[name].tolist(), [result.to_dict()[name] for result in results]
        )


@pytest.mark.parametrize("level", ["graph", "cpdag", "pag", "skeleton", "moral"])
def test_each_row_is_the_single_result(rng, level):
    truth = families.dag(rng, 12, 20)
    stack = np.array(
        [*(families.dag(rng, 12, 15) for _ in range(300)), *(rng.random((50, 12, 12)) < 0.1)]
    )
    table = gs.compare_graphs_many(truth, stack, level=level)
    results = [gs.compare_graphs(truth, estimate, level=level) for estimate in stack]
    assert table.columns == tuple(results[0].to_dict())
    assert_rows(table, results)
    mixed = [
        (np.ndarray.tolist, sp.csr_array, nx.DiGraph, gs.Graph)[row % 4](estimate)
        for row, estimate in enumerate(stack)
    ]
    for estimates in (
        list(stack),
        iter(stack),
        np.asfortranarray(stack),
        stack.tolist(),
        mixed,
        iter(mixed),
        pd.Series(mixed),
    ):
        assert gs.compare_graphs_many(truth, estimates, level=level) == table


def test_a_generator_may_reuse_its_buffer():
    def flipping(buffer, value):
        for step in range(20_000):
            buffer[0, 1] = value * (step % 2)
            yield buffer

    assert (
        gs.compare_graphs_many(sketch("0>1"), flipping(sketch(""), 1))["shd"].tolist()
        == [1, 0] * 10_000
    )
    assert (
        gs.compare_precision_many(np.eye(2), flipping(np.eye(2), 0.5))["frobenius"].tolist()
        == [0, 0.5] * 10_000
    )


def test_counts_keep_their_values_across_chunks():
    estimates = [np.zeros((30, 30), bool)] * 8192 + [~np.eye(30, dtype=bool)] * 8193
    table = gs.compare_graphs_many(estimates[0], estimates, distances="sid")
    assert table["shd"].dtype == np.int64
    assert table["shd"].tolist() == [0] * 8192 + [435] * 8193
    assert table["adjacency_fpr"].tolist() == [0] * 8192 + [1] * 8193


def test_one_truth_for_each_estimate(rng):
    truths, estimates = np.array([families.dag_pair(rng, 9, 12) for _ in range(30)]).swapaxes(0, 1)
    expected = [gs.compare_graphs(*pair) for pair in zip(truths, estimates, strict=True)]
    for given in truths, list(truths), iter(truths), truths.tolist():
        assert_rows(gs.compare_graphs_many(given, iter(estimates)), expected)
    keyed = gs.compare_graphs_many(
        dict(reversed(list(enumerate(truths)))), dict(enumerate(estimates))
    )
    assert_rows(keyed, expected)
    with pytest.raises(ValueError, match="fewer truths"):
        gs.compare_graphs_many(truths[1:], estimates)
    with pytest.raises(ValueError, match="more truths"):
        gs.compare_graphs_many(truths, estimates[1:])


def test_an_undefined_distance_keeps_its_row_and_reason():
    estimates = {
        ("pc", 0): sketch("0-1 1-2"),
        ("pc", 1): CHAIN,
        ("hc", 0): sketch("1>0 1>2"),
        ("hc", 1): sketch("0>1 1>2 2>0"),
        ("hc", 2): CHAIN,
    }
    table = gs.compare_graphs_many(
        CHAIN, estimates, distances=("sid", "oset_aid"), nodes=list("abc")
    )
    np.testing.assert_equal(table["sid"], [math.nan, 0, 3, math.nan, 0])
    assert table["oset_aid_fraction"][0] == gs.aid(CHAIN, sketch("0-1 1-2")).fraction
    assert table.notes[0] == {"sid": "estimate must be a DAG, but has the edge 'a' --- 'b'"}
    assert "cycle: 'a' --> 'b' --> 'c' --> 'a'" in table.to_pandas().loc["hc", 1]["notes"]
    summary = table.summary()
    assert summary["hc"]["sid"] == pytest.approx((1.5, np.std([3, 0], ddof=1), 2))
    assert summary.to_pandas().loc["pc", ["shd_mean", "shd_n", "sid_n"]].tolist() == [1, 2, 1]
    assert ["sid", "pc", "0", "nan", "nan", "1"] in [
        line.split() for line in str(summary).splitlines()
    ]
    assert (
        "truth has a cycle"
        in gs.compare_graphs_many(sketch("0>1 1>2 2>0"), [CHAIN], distances="sid").notes[0]["sid"]
    )


@pytest.mark.parametrize("many", [gs.compare_graphs_many, gs.compare_precision_many])
@pytest.mark.parametrize(
    ("bad", "error"),
    [
        (np.full((3, 3), np.nan), ValueError),
        (np.eye(4), ValueError),
        (np.ones((3, 2)), ValueError),
        (2.5, TypeError),
    ],
)
def test_malformed_input_names_its_row(many, bad, error):
    rows = [np.eye(3)] * 9000 + [bad]
    for estimates in rows, iter(rows):
        with pytest.raises(error, match=r"^estimates\[9000\]: .*estimate"):
            many(np.eye(3), estimates)
    with pytest.raises(error, match=r"^estimates\[\('pc', 1\)\]"):
        many(np.eye(3), {("pc", 0): np.eye(3), ("pc", 1): bad})
    with pytest.raises(TypeError, match="estimates must be"):
        many(np.eye(3), np.eye(3))


@pytest.mark.parametrize("many", [gs.compare_graphs_many, gs.compare_precision_many])
@pytest.mark.parametrize("nothing", [[], {}, iter(()), np.zeros((0, 3, 3))])
def test_an_empty_batch(many, nothing):
    table = many(np.eye(3), nothing)
    assert len(table) == len(table.to_pandas()) == len(table["edges_f1"]) == 0
    assert str(table).startswith("0 estimates")
    assert all(measures["edges_f1"].n == 0 for measures in table.summary().values())


@pytest.mark.parametrize("options", [{}, {"threshold": 0.3}, {"measures": ["kl", "sparsity"]}])
def test_a_path_of_precision_matrices(rng, options):
    truth, estimate = families.precision_pair(rng, "random", 130)
    path = [estimate * (abs(estimate) > cut) for cut in np.linspace(0, 0.45, 9)] + [-estimate]
    table = gs.compare_precision_many(truth, path, **options)
    results = [gs.compare_precision(truth, step, **options) for step in path]
    assert table.columns == tuple(results[0].to_dict())
    assert_rows(table, results)
    assert table.notes == {row: found.notes for row, found in enumerate(results) if found.notes}
    assert table.notes[9]["kl"] == "the estimate is not positive definite"
    assert gs.compare_precision_many([truth] * 10, np.array(path), **options) == table


def test_tables_concatenate_with_their_notes():
    estimates = {name: sketch(name) for name in ("0>1", "0-1", "1-2", "")}
    parts = [
        gs.compare_graphs_many(CHAIN, dict([item]), distances=["sid"]) for item in estimates.items()
    ]
    assert gs.Table.concat(parts) == gs.compare_graphs_many(CHAIN, estimates, distances=["sid"])
    with pytest.raises(ValueError, match="only some of the tables have sid"):
        gs.Table.concat([parts[0], gs.compare_graphs_many(CHAIN, estimates)])
    with pytest.raises(KeyError, match="no column 'f1'"):
        parts[0]["f1"]


def test_the_progress_bar_shows_only_when_wanted(capsys):
    gs.compare_graphs_many(CHAIN, [CHAIN] * 3)
    assert capsys.readouterr().err == ""
    gs.compare_graphs_many(CHAIN, [CHAIN] * 3, progress=True)
    assert "3/3" in capsys.readouterr().err


def score(truth, prepared, graphs, matrices):
    return gs.compare_graphs_many(truth, graphs, distances=["sid"]), gs.compare_precision_many(
        prepared, matrices
    )


def with_joblib(jobs):
    return joblib.Parallel(2)(joblib.delayed(score)(*job) for job in jobs)


def with_processes(method):
    def run(jobs):
        with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as pool:
            return list(pool.map(score, *zip(*jobs, strict=True), timeout=120))

    return run


def with_dask(jobs):
    distributed = peers.load("distributed")
    cluster = distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )
    with cluster, distributed.Client(cluster) as client:
        return client.gather([client.submit(score, *job) for job in jobs])


ENGINES = {"joblib": with_joblib, "dask": with_dask} | {
    method: with_processes(method) for method in multiprocessing.get_all_start_methods()
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("engine", ENGINES)
def test_any_engine_gives_the_same_table(rng, engine):
    truth, (precision, estimate) = (
        gs.Graph(families.dag(rng, 60, 90)),
        families.precision_pair(rng, "random", 200),
    )
    graphs = [gs.Graph(families.dag(rng, 60, 80)).to_cpdag() for _ in range(40)]
    matrices, prepared = (
        [estimate + step * np.eye(200) for step in range(8)],
        gs.Precision(precision),
    )
    # This uses the thread pool, which a forked child must not wait for.
    expected = score(truth, prepared, graphs, matrices)
    parts = ENGINES[engine](
        [(truth, prepared, graphs[20 * half :][:20], matrices[4 * half :][:4]) for half in (0, 1)]
    )
    assert (
        tuple(map(gs.Table.concat, zip(*parts, strict=True)))
        == expected
        == pickle.loads(pickle.dumps(expected))
    )


@pytest.mark.parametrize("size", [2, 3, 5, 8, 9, 23, 70])
def test_a_stack_across_lanes_equals_its_graphs_one_by_one(rng, size):
    dags = [
        families.dag(rng, size, rng.integers(min(2 * size, size * (size - 1) // 2) + 1))
        for _ in range(150)
    ]
    classes = np.array([families.cpdag(dag) for dag in dags]) != 0
    noise = rng.random(classes.shape) < 0.5 / size**2
    stack = np.concatenate([dags, classes, classes ^ noise, classes | classes.transpose(0, 2, 1)])
    weights = stack * rng.uniform(0.5, 2, stack.shape)
    marks = rng.choice(["-->", "<--", "---", "<->", "o->", "o--"], 2 * size)
    pairs = {tuple(sorted(pair)) for pair in rng.integers(size, size=(2 * size, 2)).tolist()}
    mixed = gs.Graph.from_edges(
        [(a, mark, b) for (a, b), mark in zip(pairs, marks, strict=False)], range(size)
    )
    for truth in dags[0], mixed:
        for estimates, threshold in (
            (stack, None),
            (weights.transpose(0, 2, 1), None),
            (weights, 0.6),
        ):
            found = gs.compare_graphs_many(truth, estimates, threshold=threshold)
            assert found == gs.compare_graphs_many(truth, list(estimates), threshold=threshold)


def test_a_stack_has_the_kind_of_every_graph_of_four_nodes_and_many_of_five(rng):
    for size, numbers in (4, np.arange(2**12)), (5, rng.integers(2**20, size=40_000)):
        stack = np.zeros((len(numbers), size, size), bool)
        stack[:, ~np.eye(size, dtype=bool)] = numbers[:, None] >> np.arange(size * size - size) & 1
        kinds = gs.compare_graphs_many(stack[0], stack)["estimate_kind"]
        assert kinds.tolist() == [gs.Graph(graph).kind for graph in stack]


def test_one_odd_matrix_in_a_stack_is_read_by_the_usual_rules():
    stack = np.array([CHAIN] * 600, float)
    stack[300] = np.eye(3) + 1e-17 * (1 - np.eye(3))
    assert gs.compare_graphs_many(CHAIN, stack)["missing"].nonzero()[0].tolist() == [300]
    for cell, message in (2, "endpoint codes"), (np.nan, "is NaN"):
        stack[300] = CHAIN * 1.0
        stack[300, 0, 1] = cell
        with pytest.raises(ValueError, match=rf"^estimates\[300\].*{message}"):
            gs.compare_graphs_many(CHAIN, stack)


def test_a_summary_of_many_groups_prints_only_some():
    summary = gs.Table.from_results({(group, 0): group for group in range(10_000)}).summary()
    assert len(repr(summary)) < 5000


def test_counts_of_later_rows_may_need_a_wider_type():
    full, empty = gs.Graph(np.triu(np.ones((400, 400)), 1)), gs.Graph(np.zeros((400, 400)))
    small = [gs.Graph(CHAIN)] * 20_000
    table = gs.compare_graphs_many([*small, full, *small], [*small, empty, *small])
    assert table["shd"].tolist() == [0] * 20_000 + [400 * 399 // 2] + [0] * 20_000
    assert table["arcs_tn"][[0, 20_000, -1]].tolist() == [4, 400 * 399 // 2, 4]
