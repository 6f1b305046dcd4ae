"""Real learners on data from a --> c <-- b, c --> d, which each of them can recover."""

import pickle
import re

import graphscore as gs
import numpy as np
import pandas as pd
import pytest

from .families import sketch
from .peers import castle_algorithms, load

pytestmark = pytest.mark.filterwarnings("ignore")
TRUTH = sketch("0>2 1>2 2>3", 4)
NAMES = list("abcd")
NAMED = gs.Graph(TRUTH, NAMES)


@pytest.fixture(scope="module")
def data():
    noise = np.random.default_rng(3).uniform(-1, 1, (2000, 4))
    return noise @ np.linalg.inv(np.eye(4) - 0.8 * TRUTH)


def test_causal_learn_pc(data):
    pc = load("causallearn.search.ConstraintBased.PC").pc
    result = pc(data, 0.01, show_progress=False)
    assert (
        gs.compare_graphs(TRUTH, result).shd
        == gs.shd(TRUTH, result.G)
        == gs.shd(NAMED, result, nodes=NAMES)
        == 0
    )
    assert gs.shd(NAMED, pc(data[:, ::-1], 0.01, show_progress=False, node_names=NAMES[::-1])) == 0
    with pytest.raises(ValueError, match="'causal_learn'"):
        gs.shd(TRUTH, result.G.graph)
    assert gs.shd(TRUTH, gs.Graph.from_adjacency(result.G.graph, coding="causal_learn")) == 0


def test_causal_learn_ges_and_fci(data):
    ges = load("causallearn.search.ScoreBased.GES").ges(data)
    fci = load("causallearn.search.ConstraintBased.FCI").fci(data, alpha=0.01, show_progress=False)
    assert gs.shd(TRUTH, ges) == 0
    assert gs.Graph(fci, NAMES).edges() == [("a", "o->", "c"), ("b", "o->", "c"), ("c", "-->", "d")]
    assert gs.shd(ges, fci) == load("causallearn.graph.SHD").SHD(ges["G"], fci[0]).get_shd() == 2
    table = gs.compare_graphs_many(ges, [fci, ges])
    assert (table["shd"].tolist(), table["estimate_kind"].tolist()) == ([2, 0], ["pag", "dag"])


def test_pgmpy_searches(data):
    discovery, frame = (
        load("pgmpy.causal_discovery"),
        pd.DataFrame(data, columns=NAMES)[["d", "b", "a", "c"]],
    )
    pc = discovery.PC(ci_test="pearsonr", show_progress=False).fit(frame)
    assert gs.shd(NAMED, pc) == gs.shd(NAMED, pc.causal_graph_) == 0
    search = discovery.HillClimbSearch(
        scoring_method="bic-g", return_type="dag", show_progress=False
    ).fit(frame)
    assert {(a, b) for a, _, b in gs.Graph(search).edges()} == set(search.causal_graph_.edges)
    with pytest.raises(ValueError, match="been fitted"):
        gs.Graph(discovery.PC())


def test_pgmpy_graphs_keep_their_marks():
    base = load("pgmpy.base")
    for graph, mark in [
        (base.PDAG([("a", "b")], [("b", "c")]), "---"),
        (base.ADMG([("a", "b")], [("b", "c")]), "<->"),
        (base.MAG([("b", "a", ">", "-"), ("b", "c", ">", ">")]), "<->"),
    ]:
        assert gs.Graph(graph, list("abc")).edges() == [("a", "-->", "b"), ("b", mark, "c")]


@pytest.mark.parametrize("module", ["lingam", "causallearn.search.FCMBased.lingam"])
def test_lingam_is_column_to_row(data, module):
    model = load(module).DirectLiNGAM()
    with pytest.raises(ValueError, match="been fitted"):
        gs.Graph(model)
    model.fit(data)
    assert gs.shd(TRUTH, model) == 0
    assert gs.compare_ranking(TRUTH, model).auroc == 1


def test_gcastle_tensors():
    tensor = load("castle.common").Tensor
    assert (
        gs.shd(NAMED, tensor(TRUTH[::-1, ::-1], NAMES[::-1], NAMES[::-1]))
        == gs.shd(TRUTH, tensor(TRUTH))
        == 0
    )


def test_no_other_library_is_imported(run_python):
    program = """
        import sys, numpy
        before = {name.partition(".")[0] for name in sys.modules}
        import graphscore as gs
        from graphscore.compat import castle, cdt, gadjid, grasps, notears
        [getattr(gs, name) for name in gs.__all__]
        gs.compare_graphs([[0, 1], [0, 0]], [[0, 0], [0, 0]])
        print(*{name.partition(".")[0] for name in sys.modules} - before - sys.stdlib_module_names)
    """
    assert run_python(program) == "graphscore"


def fitted_lingam(name, data):
    lingam, few = load("lingam"), data[:400]
    model = getattr(lingam, name)
    if name == "RESIT":
        return model(load("sklearn.linear_model").LinearRegression()).fit(few)
    if name == "GroupDirectLiNGAM":
        return model().fit(data, [[0], [1], [2], [3]])
    if name == "ICALiNGAM":
        return model(random_state=0).fit(data)
    if name == "LiM":
        # It starts from NumPy's global generator.
        np.random.seed(0)  # noqa: NPY002
        return model().fit(data, np.ones((1, 4)), only_global=True)
    return model().fit(few if name in ("BottomUpParceLiNGAM", "GroupLiNGAM") else data)


def test_rcd_is_column_to_row():
    # It needs noise that is far from normal.
    chain, noise = np.eye(3, k=1), np.random.default_rng(0).uniform(0, 0.5, (300, 3)) ** 3
    assert gs.shd(chain, load("lingam").RCD().fit(noise @ np.linalg.inv(np.eye(3) - 0.8 * chain))) == 0


@pytest.mark.parametrize(
    "name",
    [
        "ICALiNGAM",
        "HighDimDirectLiNGAM",
        "GroupDirectLiNGAM",
        "GroupLiNGAM",
        "BottomUpParceLiNGAM",
        "RESIT",
        "LiM",
    ],
)
def test_each_class_of_lingam_is_read_its_own_way(data, name):
    arcs = {(a, b) for a, mark, b in gs.Graph(fitted_lingam(name, data)).edges() if mark == "-->"}
    assert arcs >= {(0, 2), (1, 2), (2, 3)}


@pytest.mark.parametrize("name", ["RCD", "BottomUpParceLiNGAM", "CAMUV"])
def test_nan_in_both_cells_is_a_confounder(name):
    model = getattr(load("lingam"), name)()
    model._adjacency_matrix = np.array([[0, np.nan, 0], [np.nan, 0, 0], [0, 0.2, 0]])
    assert gs.Graph(model).edges() == [(0, "<->", 1), (1, "-->", 2)]
    assert gs.shd([(0, "<->", 1)], model, threshold=0.3) == 0
    model._adjacency_matrix[0, 1] = 0
    with pytest.raises(ValueError, match="NaN"):
        gs.Graph(model)


def test_several_graphs_get_advice_that_works(data):
    lingam = load("lingam")
    for model in (
        lingam.VARLiNGAM().fit(data),
        lingam.MultiGroupDirectLiNGAM().fit([data[:1000], data[1000:]]),
        lingam.LongitudinalLiNGAM().fit([data[:1000], data[1000:]]),
    ):
        with pytest.raises(ValueError, match="holds a graph for each") as caught:
            gs.shd(TRUTH, model)
        advice = re.search(r"Graph\..*\)", str(caught.value))[0]
        graph = eval(advice, {"Graph": gs.Graph, "model": model})
        assert gs.compare_graphs(TRUTH, graph).edges.recall == 1
    model = lingam.DirectLiNGAM().bootstrap(data, 3)
    with pytest.raises(ValueError, match="each sample") as caught:
        gs.shd(TRUTH, model)
    samples, scores = (
        eval(code, {"np": np, "model": model})
        for code in re.findall(r"(np\..*\)\)|model\.get\S*) suits", str(caught.value))
    )
    assert gs.compare_graphs_many(TRUTH, samples, threshold=0.3)["shd"].tolist() == [0] * 3
    assert gs.compare_ranking(TRUTH, scores).auroc == 1


def test_a_subclass_is_read_but_an_unknown_class_is_refused(data):
    class Mine(load("lingam").DirectLiNGAM):
        pass

    assert gs.shd(TRUTH, Mine().fit(data)) == 0
    for module in "lingam.new", "castle.algorithms.new", "pgmpy.new", "causallearn.new":
        learner = type("New", (), {"__module__": module, "adjacency_matrix_": TRUTH})()
        with pytest.raises(TypeError, match="layout is not known; pass its matrix"):
            gs.shd(TRUTH, learner)


@pytest.mark.parametrize("name", ["PC", "GES", "DirectLiNGAM", "ICALiNGAM", "Notears"])
def test_gcastle_learners_keep_their_labels_and_their_cut(data, name):
    learner = getattr(castle_algorithms(), name)()
    with pytest.raises(ValueError, match="been fitted"):
        gs.Graph(learner)
    learner.learn(data[:, ::-1].copy(), columns=NAMES[::-1])
    assert gs.shd(NAMED, learner) == 0
    assert gs.compare_ranking(NAMED, learner).auroc == 1
    if hasattr(learner, "weight_causal_matrix"):
        assert gs.shd(NAMED, learner, threshold=0.95) == 3
    assert gs.shd(TRUTH[::-1, ::-1], pickle.loads(pickle.dumps(learner.causal_matrix))) == 0
