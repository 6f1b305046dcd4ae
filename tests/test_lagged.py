"""The graphs of time series."""

import json
import pickle
from itertools import permutations

import graphscore as gs
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from graphscore import plot
from graphscore._cli import main
from matplotlib.figure import Figure
from sklearn import metrics

from . import peers
from .families import FIXTURES
from .reference import lagged as reference

RECORD = json.loads((FIXTURES / "time_series.json").read_text())
MORE = json.loads((FIXTURES / "more_learners" / "tigramite.json").read_text())
LEARNERS, AXES = RECORD["learners"], ("cause", "effect", "lag")
LINKS = [("a", "-->", "b", 0), ("a", "-->", "a", 1), ("b", "-->", "c", 2)]


def random_marks(rng, size, depth, share=0.3):
    now = ["-->", "<--", "o-o", "<->", "o->", "x-x", "x->", "<-x"]
    graph = rng.choice(["-->", "-->", "o->", "<->", "x->"], (size, size, depth))
    graph[:, :, 0] = rng.choice(now, (size, size))
    graph[rng.random(graph.shape) > share] = ""
    for i, j in zip(*np.tril_indices(size), strict=True):
        graph[i, j, 0] = reference.mirrored(graph[j, i, 0]) if i > j else ""
    return graph


def assert_counts(truth, estimate):
    found, expected = (
        gs.compare_lagged(truth, estimate).to_dict(),
        reference.compare(truth, estimate),
    )
    counted = [name for name in found if name == "shd" or name[-3:] in ("_tp", "_tn", "_fp", "_fn")]
    assert {name: found[name] for name in counted} == {name: expected[name] for name in counted}


def test_random_marks_against_the_definition(rng):
    for size in [1, 2, 3, 5, 9, 20] * 10:
        truth, estimate = (random_marks(rng, size, rng.integers(1, 5)) for _ in range(2))
        assert_counts(truth, estimate)
        assert_counts(truth, truth)
        graph = gs.LaggedGraph(truth)
        assert graph == gs.LaggedGraph.from_edges(graph.edges(), graph.nodes[::-1])
        copy = pickle.loads(pickle.dumps(graph))
        assert (copy.edges(), copy.max_lag) == (graph.edges(), truth.shape[2] - 1)


@pytest.mark.parametrize("name", ["pcmci", "pcmciplus", "lpcmci"])
def test_recorded_results_of_tigramite(name):
    for truth, result in (
        (LEARNERS["truth_graph"], LEARNERS[name]),
        (MORE["true_graph"], MORE[name]),
    ):
        assert_counts(np.array(truth), np.array(result["graph"]))
        whole = {key: np.array(value) for key, value in result.items()}
        assert gs.LaggedGraph(whole) == gs.LaggedGraph(result["graph"])


@pytest.mark.parametrize("case", RECORD["cases"])
def test_recorded_links_and_classes(case):
    graph, expected = gs.LaggedGraph(case["links"]), gs.LaggedGraph(case["ts_cpdag"])
    assert graph == gs.LaggedGraph(case["graph"])
    assert graph.to_cpdag() == expected == expected.to_cpdag()
    assert gs.compare_lagged(graph, expected, level="cpdag").shd == 0
    assert gs.compare_lagged(graph, expected, level="skeleton").shd == 0


def dynotears(names):
    graph = nx.DiGraph()
    graph.add_nodes_from(LEARNERS["dynotears"]["nodes"])
    graph.add_weighted_edges_from(LEARNERS["dynotears"]["edges"])
    return nx.relabel_nodes(graph, lambda node: names[int(node[0])] + node[1:])


def test_each_learners_own_object():
    truth, names = gs.LaggedGraph(LEARNERS["truth_links"]), ["x_lag1", "b", "c", "d", "e"]
    assert truth == gs.LaggedGraph(LEARNERS["truth_graph"]) == gs.LaggedGraph(dynotears("01234"))
    assert gs.compare_lagged(truth, dynotears(names), nodes=names).shd == 0
    assert truth == gs.LaggedGraph.from_adjacency(LEARNERS["varlingam"], axes=AXES[::-1])
    assert gs.LaggedGraph({0: [((0, -1), 0.0, abs), ((1, -2), 0.5, abs)], 1: []}).edges() == [
        (1, "-->", 0, 2)
    ]


@pytest.mark.filterwarnings("ignore")
def test_real_fits_from_end_to_end(rng):
    links = {
        0: [((0, -1), 0.6)],
        1: [((0, -2), 0.7)],
        2: [((1, 0), 0.7)],
        3: [],
        4: [((3, 0), 0.7)],
    }
    data = rng.uniform(-1, 1, (3000, 5))
    for time in range(2, len(data)):
        for effect, own in links.items():
            data[time, effect] += sum(weight * data[time + lag, at] for (at, lag), weight in own)
    model = peers.load("lingam").VARLiNGAM(lags=2).fit(data)
    strong = gs.LaggedGraph.from_adjacency(model.adjacency_matrices_, AXES[::-1], threshold=0.1)
    assert gs.compare_lagged(links, strong).shd == 0
    assert gs.compare_lagged(links, model).adjacency.recall == 1
    assert gs.compare_ranking(gs.LaggedGraph(links), model).auroc == 1
    frame = peers.load("tigramite.data_processing").DataFrame(data)
    test = peers.load("tigramite.independence_tests.parcorr").ParCorr()
    result = (
        peers.load("tigramite.pcmci").PCMCI(frame, test).run_pcmciplus(tau_max=2, pc_alpha=1e-4)
    )
    assert [gs.compare_lagged(links, result, level=own).shd for own in ("graph", "cpdag")] == [1, 0]
    assert gs.compare_ranking(links, result["p_matrix"], higher_is_edge=False).auroc == 1


@pytest.mark.parametrize("order", [*permutations(range(3))])
@pytest.mark.parametrize("dtype", [bool, np.int8, "f2", "f4", ">f8"])
def test_any_axes_layout_and_type(rng, order, dtype):
    weights = (rng.random((7, 7, 4)) < 0.2).astype(dtype)
    expected = gs.LaggedGraph.from_edges(np.argwhere(weights) + np.array([0, 0, 2]), range(7))
    turned, axes = weights.transpose(order), [AXES[axis] for axis in order]
    for array in turned, turned.copy(), turned.repeat(2, 1)[:, ::2], turned[::-1].copy()[::-1]:
        graph = gs.LaggedGraph.from_adjacency(array, axes=axes, first_lag=2)
        assert (graph, graph.max_lag) == (expected, 5)


def test_cells_that_face_each_other_at_lag_0_are_unoriented():
    weights = np.zeros((2, 2, 2))
    weights[0, 1], weights[1, 0] = 0.5, (0.5, 0.1)
    assert gs.LaggedGraph.from_adjacency(weights, axes=AXES, threshold=0.2).edges() == [
        (0, "o-o", 1, 0),
        (0, "-->", 1, 1),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "cause,effect,lag\na,b,0\na,a,1\nb,c,2\n",
        "My links\n\nLag;Target;Source;Weight\n0;b;a;0,5\n1;a;a;1\n2;c;b;2\n1;c;a;0\n",
        "a b 0\na a 1\nb c 2\n",
        "a,b,0,0.5\na,a,1,0.5\nb,c,2,-0.1\n",
        "a\t-->\tb\t0\na\t-->\ta\t1\nb\t-->\tc\t2\n",
        ",from,to,tau\n0,a,b,0\n1,a,a,1\n2,b,c,2\n",
        "Variable i,Variable j,Time lag of i,Link type i --- j,Link value\n"
        "a,a,1,-->,0.5\nb,a,0,<--,0.25\nb,c,2,-->,-0.3\n",
    ],
)
def test_files_of_links(saved, text):
    assert gs.read_lagged(saved(text)) == gs.LaggedGraph(LINKS)


def test_tables_and_arrays_of_links(saved, tmp_path):
    rows = [{"lag": lag, "effect": b, "cause": a} for a, _, b, lag in LINKS]
    for table in rows, pd.DataFrame(rows), pl.DataFrame(rows), pd.DataFrame(rows).to_records():
        assert gs.LaggedGraph(table) == gs.LaggedGraph(LINKS)
    odd = saved("x,y,k,n\na,b,0,5\na,a,1,6\nb,c,2,7\n")
    with pytest.raises(ValueError, match=r"holds the lags.*columns=\('x', 'y', 'k'\)"):
        gs.read_lagged(odd)
    assert gs.read_lagged(odd, columns=("x", "y", "k")) == gs.LaggedGraph(LINKS)
    assert gs.read_lagged(saved("from,to,lag,type\na,b,0,x-x\n")).edges() == [("a", "x-x", "b", 0)]
    np.save(tmp_path / "marks.npy", LEARNERS["truth_graph"])
    np.save(tmp_path / "var.npy", LEARNERS["varlingam"])
    weights = gs.read_lagged(tmp_path / "var.npy", axes=AXES[::-1])
    assert weights == gs.read_lagged(tmp_path / "marks.npy")


def test_a_list_takes_memory_by_its_links():
    truth = gs.LaggedGraph.from_edges([(0, 1, 10**8), (1, 1, 1)], range(10**5))
    scores = gs.compare_lagged(truth, [(0, 1, 10**8)], level="cpdag")
    assert (scores.shd, scores.auto.tn, scores.lagged.tp) == (1, 10**13 - 1, 1)


def test_max_lag_sets_the_candidates():
    assert gs.compare_lagged(LINKS, LINKS[:2]).lagged == gs.Confusion(tp=0, tn=11, fp=0, fn=1)
    assert gs.compare_lagged(LINKS, LINKS, max_lag=5).auto == gs.Confusion(tp=1, tn=14, fp=0, fn=0)
    with pytest.raises(
        ValueError, match=r"truth has the link \('b', '-->', 'c', 2\), past max_lag"
    ):
        gs.compare_lagged(LINKS, LINKS[:2], max_lag=1)


def test_the_summary_graph():
    further = [("b", "a", 3), ("c", "o-o", "d", 0), ("e", "<->", "d", 1), ("c", "o-o", "b", 0)]
    summary = gs.LaggedGraph(LINKS + further).summary()
    assert summary.self_loops == ("a",)
    assert [" ".join(edge) for edge in summary.edges()] == [
        *("a --> b", "b --> a", "b --> c", "c --- d", "d <-> e")
    ]


@pytest.mark.parametrize("group", [None, "lagged", "auto", "contemporaneous"])
def test_rankings_against_scikit_learn(rng, group):
    truth = random_marks(rng, 6, 4)
    values = rng.normal(truth != "", 1)[:, :, :3]
    values[:, :, 0] += values[:, :, 0].T
    i, j, lag = np.indices(truth.shape)
    masks = {"lagged": (lag > 0) & (i != j), "auto": (lag > 0) & (i == j)}
    masks |= {"contemporaneous": (lag == 0) & (i < j), None: (lag > 0) | (i < j)}
    flat = truth[masks[group]] != "", abs(np.pad(values, [(0, 0), (0, 0), (0, 1)]))[masks[group]]
    expected = metrics.roc_auc_score(*flat), metrics.average_precision_score(*flat)
    listed = [(*place, values[place]) for place in np.ndindex(values.shape) if masks[None][place]]
    for scores, higher in (values, True), (listed[::-1], True), (np.exp(-abs(values)), False):
        found = gs.compare_ranking(
            gs.LaggedGraph(truth), scores, candidates=group, higher_is_edge=higher
        )
        assert (found.auroc, found.average_precision) == pytest.approx(expected)


def test_p_values_of_0_are_the_strongest_and_the_diagonal_at_lag_0_is_no_candidate():
    p_values = np.array([[[0, 0.5], [0.7, 0]], [[0.7, 0.9], [0, 0.4]]])
    found = gs.compare_ranking(gs.LaggedGraph([(0, 1, 1)]), p_values, higher_is_edge=False)
    assert (found.auroc, found.prevalence) == (1, 1 / 5)


def marked(*cells):
    graph = np.full((2, 2, 2), "", "U3")
    for i, j, lag, mark in cells:
        graph[i, j, lag] = mark
    return graph


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ([("a", "b", -1)], "link 'a' --> 'b' at lag -1, but a lag counts"),
        ({0: [(1, 2)], 1: []}, "link 1 --> 0 at lag -2"),
        ([("a", "b", 0.5)], "link 'a' --> 'b' at lag 0.5, which is no whole"),
        ([("a", "a", 0)], "link 'a' --> 'a' at lag 0, but nothing causes itself"),
        ([("a", "<--", "b", 1)], "link 'a' <-- 'b' at lag 1, but no link can point back"),
        ([("a", "o->", "b", 1), ("a", "b", 1)], "link 'a' --> 'b' at lag 1, and also o->"),
        ([("a", "-?>", "b", 1)], r"'-\?>', 'b', 1\), whose mark is no result"),
        (marked((0, 1, 0, "-->")), 'link 0 --> 1 at lag 0, but its mirrored cell is ""'),
        (marked((0, 1, 0, "-->"), (1, 0, 0, "-->")), 'its mirrored cell is "-->"'),
        (marked((1, 0, 1, "+->")), r"link 1 \+-> 0 at lag 1, which is no result"),
        (marked((1, 1, 0, "o-o")), "link 1 o-o 1 at lag 0, but nothing causes itself"),
        (np.zeros((2, 2, 2)), r"tools differ .*from_adjacency\(..., axes="),
        ({0: [(5, -1)]}, "links from 5, which are not among its keys"),
        (nx.DiGraph([("a", "b")]), "has the node 'a', so it is not DYNOTEARS's"),
        (pd.DataFrame({"from": ["a"], "to": ["b"]}), "no column of lags"),
    ],
)
def test_an_error_names_the_link(source, message):
    with pytest.raises(ValueError, match=message):
        gs.LaggedGraph(source)


def test_other_errors():
    with pytest.raises(ValueError, match="link 0 --> 0 at lag 1, whose weight is NaN"):
        gs.LaggedGraph.from_adjacency(np.full((1, 1, 1), np.nan), axes=AXES, first_lag=1)
    with pytest.raises(ValueError, match="2 causes but 3 effects"):
        gs.LaggedGraph.from_adjacency(np.zeros((2, 3, 3)), axes=AXES)
    with pytest.raises(ValueError, match="cycle: 'a' --> 'b' --> 'c' --> 'a'"):
        gs.LaggedGraph([("a", "b", 0), ("b", "c", 0), ("c", "a", 0)]).to_cpdag()
    with pytest.raises(ValueError, match=r"estimate has \(0, 'o->', 1, 2\).*level='graph'"):
        gs.compare_lagged(LEARNERS["truth_graph"], LEARNERS["lpcmci"]["graph"], level="cpdag")


@pytest.mark.parametrize("form", [np.array, gs.LaggedGraph, lambda own: {"graph": np.array(own)}])
def test_other_comparisons_point_here(form):
    graph, plain = form(LEARNERS["truth_graph"]), np.zeros((5, 5))
    for call in (
        lambda: gs.compare_graphs(plain, graph),
        lambda: gs.shd(graph, graph),
        lambda: gs.compare_graphs_many(plain, graph),
        lambda: gs.compare_graphs_many(plain, [graph]),
        lambda: gs.compare_graphs_many(graph, [plain]),
    ):
        with pytest.raises(TypeError, match="use LaggedGraph and compare_lagged"):
            call()


def test_results_make_a_table():
    results = {
        ("pcmci", 0): gs.compare_lagged(LINKS, LINKS[1:]),
        ("pcmci", 1): gs.compare_lagged(LINKS, LINKS),
    }
    table = gs.Table.from_results(results)
    assert (table.summary()["pcmci"]["shd"].mean, table.best("adjacency_f1")) == (0.5, ("pcmci", 1))


def test_the_plot_has_a_panel_for_each_lag():
    estimate = [("b", "a", 0), ("a", "a", 1), ("c", "a", 1)]
    figure = plot.diff_lagged(LINKS, estimate, figure=Figure())
    drawn = [
        np.argwhere((ax.images[0].get_array() < 255).any(axis=2)).tolist() for ax in figure.axes
    ]
    assert drawn == [[[1, 0]], [[0, 0], [2, 0]], [[1, 2]]]
    texts = [text.get_text() for text in figure.legends[0].get_texts()]
    assert texts == ["right (1)", "missing (1)", "extra (1)", "reversed (1)", "other marks (0)"]


def test_the_command(saved, tmp_path, capsys):
    truth = saved("cause,effect,lag\na,b,0\na,a,1\n", "truth.csv")
    estimate = saved("cause,effect,lag,weight\nb,a,0,0.5\na,a,1,0.05\n", "estimate.csv")
    options = (
        "--threshold",
        "0.1",
        "--max-lag",
        "2",
        "--format",
        "json",
        "--plot",
        tmp_path / "a.png",
    )
    assert main(["lagged", *map(str, (truth, estimate, *options))]) == 0
    [row] = json.loads(capsys.readouterr().out)
    assert (row["shd"], row["auto_fn"], row["auto_tn"]) == (2, 1, 3)
    assert (tmp_path / "a.png").stat().st_size


def test_tables_with_lags_are_ranked_by_lag():
    truth = pd.DataFrame([("a", "b", 1), ("b", "c", 1)], columns=AXES)
    late = [("a", "b", 2, 0.9), ("b", "c", 2, 0.8)]
    for scores in late, pd.DataFrame(late, columns=[*AXES, "score"]):
        assert gs.compare_ranking(truth, scores).auroc == pytest.approx(17 / 38)
    with pytest.raises(ValueError, match="keep only the cause"):
        gs.compare_ranking(truth, truth.assign(val=1.5, other=0.5))


def test_lingams_array_is_not_ranked_along_the_wrong_axes():
    truth, weights = (
        gs.LaggedGraph(MORE["true_graph"]),
        np.array(MORE["varlingam_adjacency_matrices_"]),
    )
    with pytest.raises(ValueError, match=r"looks like lingam's.*scores\.T"):
        gs.compare_ranking(truth, weights)
    assert gs.compare_ranking(truth, weights.T).auroc == 1


def test_a_file_that_counts_from_one_asks(saved):
    truth = {0: [], 1: [(0, -1)], 2: [(1, -1)], 3: [(2, -1)], 4: []}
    listed = gs.read_lagged(saved("cause,effect,lag\n1,2,1\n2,3,1\n3,4,1\n"))
    with pytest.raises(ValueError, match="counts from 1"):
        gs.compare_lagged(truth, listed)
    assert gs.compare_lagged(truth, listed, nodes=range(1, 6)).shd == 0


def test_tigramites_file_of_no_links_and_tables_with_numbered_columns(saved):
    header = "Variable i,Variable j,Time lag of i,Link type i --- j,Link value\n"
    assert gs.read_lagged(saved(header)).edges() == []
    assert gs.read_lagged(saved(header + "0,1,1,-->,1.0\n")).edges() == [("0", "-->", "1", 1)]
    rows = [(a, b, lag) for a, _, b, lag in LINKS]
    assert gs.LaggedGraph(pl.DataFrame(rows, orient="row")) == gs.LaggedGraph(LINKS)
    assert gs.read_lagged(saved(pd.DataFrame(rows).to_csv())) == gs.LaggedGraph(LINKS)


def test_a_broken_array_file_is_a_value_error(tmp_path):
    path = tmp_path / "links.npy"
    np.save(path, np.zeros((2, 2, 2)))
    path.write_bytes(path.read_bytes().replace(b"}", b" ", 1))
    with pytest.raises(ValueError, match="cannot be read as npy"):
        gs.read_lagged(path)


@pytest.mark.parametrize("size", [3, 200])
def test_a_ranking_has_both_ways_and_auto_links_at_a_lag(size):
    links = [(0, 1, 1), (1, 0, 1), (2, 2, 1), (0, 2, 0)]
    scores = np.zeros((size, size, 2))
    scores[tuple(np.transpose(links))] = 1
    found = gs.compare_ranking(gs.LaggedGraph(links, range(size)), scores)
    assert (found.auroc, found.prevalence) == (1, 4 / (size * size + size * (size - 1) // 2))
