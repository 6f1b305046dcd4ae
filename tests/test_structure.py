import json
import math
from itertools import combinations, product

import graphscore as gs
import numpy as np
import pytest
import scipy.sparse as sp
import scipy.stats
from graphscore.compat import cdt
from hypothesis import given
from hypothesis import strategies as st

from . import families
from .families import sketch
from .reference import structure as reference

MARKS = ["-->", "<--", "---", "<->", "o->", "<-o", "o-o", "--o", "o--", "<=>"]
R_CASES = json.loads((families.FIXTURES / "r_graphs.json").read_text())
marked_graphs = st.dictionaries(
    st.sampled_from(list(combinations(range(6), 2))), st.sampled_from(MARKS)
)


def graph_of(marks, size=6):
    return gs.Graph.from_edges([(a, mark, b) for (a, b), mark in marks.items()], range(size))


def assert_includes(scores, expected):
    assert {name: scores.to_dict()[name] for name in expected} == expected


@given(marked_graphs, marked_graphs)
def test_any_marks_match_the_reference(truth, estimate):
    graphs = graph_of(truth), graph_of(estimate)
    expected = reference.compare(truth, estimate, 6)
    assert_includes(gs.compare_graphs(*graphs), expected)
    assert gs.shd(*graphs, reversal_cost=2) == expected["shd"] + expected["reversed"]
    skeletons = (dict.fromkeys(marks, "---") for marks in (truth, estimate))
    assert_includes(gs.compare_graphs(*graphs, level="skeleton"), reference.compare(*skeletons, 6))
    morals = (reference.moral(marks, 6) for marks in (truth, estimate))
    assert_includes(gs.compare_graphs(*graphs, level="moral"), reference.compare(*morals, 6))

    ours, theirs = reference.v_structures(truth), reference.v_structures(estimate)
    assert gs.compare_v_structures(*graphs) == gs.VStructureScores(
        len(ours & theirs), len(theirs - ours), len(ours - theirs)
    )
    diff = gs.edge_diff(*graphs)
    assert [pair[:4] for pair in diff] == [
        (*pair, truth.get(pair, ""), estimate.get(pair, "")) for pair in sorted({*truth, *estimate})
    ]
    for verdict in "missing", "extra", "reversed", "other_marks":
        assert diff.to_dict()["verdict"].count(verdict) == expected[verdict]


@pytest.mark.parametrize("size", [63, 64, 65, 129])
@pytest.mark.parametrize("density", [0.002, 0.03, 0.5])
def test_matrices_match_the_reference(rng, size, density):
    truth, estimate = rng.random((2, size, size)) < density
    marks = reference.marks_of(truth), reference.marks_of(estimate)
    expected = reference.compare(*marks, size)
    for first, second in product([np.array, np.asfortranarray, sp.csr_array], repeat=2):
        assert_includes(gs.compare_graphs(first(truth), second(estimate)), expected)
    arcs = (truth & ~truth.T).astype(int)
    assert (
        gs.Graph(truth).moral().to_adjacency()
        == ((truth | truth.T | (arcs @ arcs.T > 0)) & ~np.eye(size, dtype=bool))
    ).all()
    assert gs.compare_v_structures(truth, estimate).tp == len(
        reference.v_structures(marks[0]) & reference.v_structures(marks[1])
    )


def test_five_node_dags_fall_into_their_classes():
    classes = reference.all_classes(5)
    assert (sum(len(dags) for _, dags in classes), len(classes)) == (29_281, 8_782)
    for cpdag, dags in classes:
        for dag in dags:
            assert (gs.Graph(dag).to_cpdag().to_adjacency() == cpdag).all()


def test_kind_of_every_four_node_graph():
    cpdags = {cpdag.tobytes() for cpdag, _ in reference.all_classes(4)}
    for cells in product((0, 1), repeat=12):
        matrix = np.zeros((4, 4), np.int8)
        matrix[~np.eye(4, dtype=bool)] = cells
        arcs = matrix > matrix.T
        if reference.is_dag(matrix):
            expected = "dag"
        elif not reference.is_dag(arcs):
            expected = "cyclic"
        else:
            expected = (
                "cpdag" if matrix.tobytes() in cpdags else "pdag" if arcs.any() else "undirected"
            )
        assert gs.Graph(matrix).kind == gs.Graph(sp.csr_array(matrix)).kind == expected
        assert gs.is_dag(matrix) == (expected == "dag")


@pytest.mark.parametrize("case", R_CASES, ids=lambda case: case["name"])
def test_the_values_of_bnlearn_and_pcalg(case):
    truth, estimate, expected = case["truth"], case["estimate"], case["expected"]
    counts = lambda found: {"tp": found.tp, "fp": found.fp, "fn": found.fn}  # noqa: E731
    scores = gs.compare_graphs(truth, estimate)
    assert scores.shd == expected["pcalg_shd"] == expected["bnlearn_shd_cpdag_false"]
    assert gs.shd(truth, estimate, level="skeleton") == expected["bnlearn_hamming"]
    assert counts(scores.edges) == expected["bnlearn_compare"]
    assert counts(scores.adjacency) == expected["bnlearn_compare_skeletons"]
    if case["estimate_kind"] != "pdag":
        at_cpdag = gs.compare_graphs(truth, estimate, level="cpdag")
        assert at_cpdag.shd == cdt.SHD_CPDAG(truth, estimate) == expected["bnlearn_shd"]
        assert counts(at_cpdag.edges) == expected["bnlearn_compare_cpdags"]
        assert cdt.get_CPDAG(estimate).tolist() == expected["bnlearn_cpdag_estimate"]


KINDS = {
    "DAG": "dag",
    "valid CPDAG": "cpdag",
    "bidirected": "bidirected",
    "undirected": "undirected",
    "circle marks": "pag",
    "directed cycle": "cyclic",
    "cyclic digraph": "cyclic",
    "PDAG, extendable, not CPDAG": "pdag",
    "PDAG, no DAG extension": "pdag",
}


@pytest.mark.parametrize("name", [name for name in families.LEARNERS if "bootstrap" not in name])
def test_real_learner_output(name):
    record, truth, estimate = families.learner(name)
    peer = record["peer_values"]
    for level, suffix in ("graph", ""), ("cpdag", "@cpdag"):
        if level == "cpdag" and record["estimate_kind"] == "circle marks":
            with pytest.raises(ValueError, match="which no CPDAG has; pass level='pag'"):
                gs.compare_graphs(truth, estimate, level=level)
        elif f"causallearn.SHD{suffix}" in peer:
            scores = gs.compare_graphs(truth, estimate, level=level)
            assert (scores.truth_kind, scores.estimate_kind) == (
                KINDS[record["truth_kind"]],
                KINDS[record["estimate_kind"]],
            )
            assert (
                scores.shd
                == peer[f"causallearn.SHD{suffix}"]
                == peer.get(f"gadjid.shd{suffix}", scores.shd)
            )
            for count in "tp", "fp", "fn":
                assert getattr(scores.adjacency, count) == peer[f"causallearn.adj_{count}{suffix}"]
                assert (
                    getattr(scores.arrowheads, count) == peer[f"causallearn.arrows_{count}{suffix}"]
                )
            assert scores.adjacency.mcc == pytest.approx(peer[f"sklearn.mcc_skeleton{suffix}"])


@pytest.mark.parametrize(
    ("estimate", "as_graph", "as_cpdag"),
    [("1>0 1>2", 1, 0), ("0-1 1-2", 2, 0), ("0>1 1>2 2>0", 1, 3), ("0>1 1>2 1>1", 0, 2)],
)
def test_reported_mistakes(estimate, as_graph, as_cpdag):
    truth, estimate = sketch("0>1 1>2"), sketch(estimate, dtype=np.uint8)
    assert (gs.shd(truth, estimate), gs.shd(truth, estimate, level="cpdag")) == (as_graph, as_cpdag)


def test_a_printed_result_names_the_level_and_the_kinds():
    text = str(gs.compare_graphs(sketch("0>1 1>2"), sketch("0-1"), level="cpdag"))
    assert text.startswith("SHD 1 at level cpdag (truth: dag, estimate: cpdag)")


def test_labels_stay_text_in_html():
    html = gs.edge_diff([("<script>", "b&")], [])._repr_html_()
    assert "<script>" not in html
    assert "&lt;script&gt;" in html


def test_a_hub_is_counted_not_listed():
    star = gs.Graph.from_edges(np.column_stack([np.arange(1, 200_001), np.zeros(200_000, int)]))
    assert gs.compare_v_structures(star, star).tp == math.comb(200_000, 2)
    assert gs.shd(star, star, level="cpdag") == 0


@given(st.tuples(*[st.integers(0, 5) | st.integers(0, 10**18)] * 4))
def test_rates_follow_their_formulas(counts):
    tp, tn, fp, fn = counts
    ratios = {
        "tpr": (tp, tp + fn),
        "recall": (tp, tp + fn),
        "fnr": (fn, tp + fn),
        "fpr": (fp, fp + tn),
        "tnr": (tn, fp + tn),
        "precision": (tp, tp + fp),
        "fdr": (fp, tp + fp),
        "npv": (tn, tn + fn),
        "false_omission_rate": (fn, tn + fn),
        "f1": (2 * tp, 2 * tp + fp + fn),
        "mcc": (tp * tn - fp * fn, math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))),
    }
    for name, (part, whole) in ratios.items():
        found = getattr(gs.Confusion(*counts), name)
        assert found == pytest.approx(part / whole if whole else math.nan, nan_ok=True)
        assert not abs(found) > 1


@pytest.mark.parametrize(
    "counts",
    [
        (3, 10, 1, 2),
        (0, 5, 2, 3),
        (60, 535, 66, 5),
        (40, 10**6, 5000, 5000),
        (2500, 2600, 2400, 2450),
        (4, 0, 0, 0),
    ],
)
def test_chance_is_hypergeometric(counts):
    tp, _, fp, fn = counts
    law, chance = (
        scipy.stats.hypergeom(sum(counts), tp + fn, tp + fp),
        gs.Confusion(*counts).chance(),
    )
    assert chance.p_value == pytest.approx(law.sf(tp - 1), rel=1e-8, abs=0)
    hits = (tp + fn) * (tp + fp) / sum(counts)
    assert (chance.precision, chance.recall, chance.f1) == pytest.approx(
        (hits / (tp + fp), hits / (tp + fn), 2 * hits / (2 * tp + fp + fn))
    )


def test_chance_keeps_its_digits_among_a_million_nodes():
    pairs = math.comb(10**6, 2)
    assert gs.Confusion(1, pairs - 1, 0, 0).chance().p_value == pytest.approx(
        1 / pairs, rel=1e-12, abs=0
    )
    assert math.isnan(gs.Confusion(0, 0, 0, 0).chance().f1)
    with pytest.raises(ValueError, match="counts must be"):
        gs.Confusion(1, -1, 0, 0)


def test_chance_answers_only_for_pairs():
    scores = gs.compare_graphs(families.sketch("0>1 1>2"), families.sketch("1>0 1>2"))
    for name in "arrowheads", "arcs", "orientation", "tails":
        with pytest.raises(ValueError, match=r"use adjacency\.chance"):
            getattr(scores, name).chance()
    assert list(scores.edges.to_dict()) == ["tp", "fp", "fn", "precision", "recall", "f1"]


def test_self_loops_are_counted_apart_and_printed_only_if_there_are_any():
    lagged, crossed = np.diag([1, 1, 0, 0]) + np.eye(4, k=1), np.eye(4, k=1)
    scores = gs.compare_graphs(lagged, crossed + np.diag([0, 1, 1, 0]))
    assert (scores.shd, scores.self_loops) == (0, gs.Confusion(tp=1, tn=1, fp=1, fn=1))
    for shown in gs.compare_graphs(lagged, crossed), gs.compare_graphs_many(lagged, [crossed]):
        assert "self_loops" in str(shown)
    assert "self_loops" not in str(gs.compare_graphs(crossed, crossed))


@pytest.mark.parametrize("size", [1, 6, 300, 30_000])
@pytest.mark.parametrize("index", [np.int32, np.int64])
def test_sparse_matrices_read_in_place_agree_with_the_cells_that_differ(rng, size, index):
    def draw():
        ends = rng.integers(size, size=(2, 2 * size)).astype(index)
        ends = np.c_[ends, ends[::-1, : size // 2]]
        return (sp.csr_array((np.ones(ends.shape[1]), ends), (size, size)) != 0).astype(float)

    truth, other = draw(), draw()
    for estimate in other, ((truth + other.multiply(other.T)) != 0).astype(float), 0.7 * truth:
        differs = (truth != 0) != (estimate != 0)
        expected = sp.triu(differs + differs.T, 1).nnz
        shuffled = estimate.tocoo()
        order = rng.permutation(shuffled.nnz)
        shuffled = sp.coo_array(
            (shuffled.data[order], (shuffled.row[order], shuffled.col[order])), (size, size)
        )
        for pair in (
            (truth, estimate),
            (truth.tocsc(), estimate.tocsc()),
            (truth, shuffled),
            (truth.tocsc(), estimate),
        ):
            assert gs.shd(*pair) == expected
    truth.data[:1] = 0
    assert gs.shd(truth, other) == gs.shd(gs.Graph(truth), other)


@pytest.mark.parametrize("form", [np.array, sp.csr_array, sp.coo_array])
def test_integers_have_no_rounding_noise(form):
    counts = np.array([[0, 1, 10**11], [1, 0, 0], [10**11, 0, 0]])
    assert gs.shd(0 * counts, form(counts)) == len(gs.Graph(form(counts)).edges()) == 2
