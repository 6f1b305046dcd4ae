"""Real learners on data from a --> c <-- b, c --> d, which each of them can recover."""

import importlib.util
import json
import logging
import pickle
import sys
import types
from importlib.metadata import version

import graphscore as gs
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

from .conftest import ROOT
from .families import sketch
from .peers import load

pytestmark = pytest.mark.filterwarnings("ignore")
TRUTH = sketch("0>2 1>2 2>3", 4)
NAMES = list("abcd")
NAMED = gs.Graph(TRUTH, NAMES)
BUNDLED = "causallearn.search.FCMBased.lingam"


def recorded(name):
    return json.loads((ROOT / "tests/fixtures/more_learners" / f"{name}.json").read_text())


def holding(model, cells):
    """A lingam model as if it had found `cells`, where None is NaN."""
    model._adjacency_matrix = np.array(cells, float)
    return model


def advised(model, **names):
    """What the refusal of `model` says to pass."""
    with pytest.raises(ValueError, match="which holds") as caught:
        gs.Graph(model)
    code = str(caught.value).rpartition(" pass ")[2]
    return eval(code, {"model": model, "Graph": gs.Graph, "np": np, **names})


def check_has_no_weights(result):
    with pytest.raises(ValueError, match=r"no weights|applies to weights"):
        gs.shd(result, result, threshold=0.5)


@pytest.fixture(scope="module")
def data():
    noise = np.random.default_rng(3).uniform(-1, 1, (2000, 4))
    return noise @ np.linalg.inv(np.eye(4) - 0.8 * TRUTH)


@pytest.fixture(scope="module")
def skewed():
    """Some of lingam's tests need skewed noise to tell the directions."""
    noise = np.random.default_rng(1).exponential(1, (600, 4)) - 1
    return noise @ np.linalg.inv(np.eye(4) - 0.8 * TRUTH)


@pytest.fixture(scope="module")
def series():
    """0 --> 1 at lag 0, and 1 --> 2 at lag 1."""
    values = np.random.default_rng(0).uniform(-1, 1, (900, 3))
    values[:, 1] += 0.8 * values[:, 0]
    values[1:, 2] += 0.8 * values[:-1, 1]
    return values


@pytest.fixture(autouse=True)
def seeded():
    """Many learners draw from NumPy's global generator."""
    np.random.seed(0)  # noqa: NPY002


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


@pytest.mark.parametrize("module", ["lingam", BUNDLED])
def test_lingam_is_column_to_row(data, module):
    model = load(module).DirectLiNGAM()
    with pytest.raises(ValueError, match="been fitted"):
        gs.Graph(model)
    model.fit(data)
    assert gs.shd(TRUTH, model) == 0
    assert gs.compare_ranking(TRUTH, model).auroc == 1


@pytest.mark.parametrize(
    ("module", "name", "options"),
    [
        *((module, name, {}) for module in ("lingam", BUNDLED) for name in ("ICALiNGAM", "RCD")),
        *((module, "BottomUpParceLiNGAM", {"alpha": 0.001}) for module in ("lingam", BUNDLED)),
        ("lingam", "HighDimDirectLiNGAM", {}),
        ("lingam", "GroupLiNGAM", {}),
    ],
)
def test_lingam_models_with_weights(skewed, module, name, options):
    model = getattr(load(module), name)(**options)
    model.fit(skewed[:300])
    assert gs.shd(TRUTH, model) == gs.shd(TRUTH, model, threshold=0.5) == 0
    assert gs.shd(TRUTH, model, threshold=2) == 3


@pytest.mark.skipif(
    not version("scikit-learn").startswith(("1.8.", "1.9.")),
    reason="mLiNGAM calls a private function of scikit-learn, as it is in 1.8 and 1.9",
)
def test_lingam_on_data_with_gaps(data):
    gaps = data[:400].copy()
    gaps[::20, 3] = np.nan
    assert gs.shd(TRUTH, load("lingam").mLiNGAM().fit(gaps), threshold=0.3) == 0


def test_lingam_on_groups_of_variables(data):
    grouped = load("lingam").GroupDirectLiNGAM().fit(data[:400], [[0, 1], [2], [3]])
    assert gs.shd(TRUTH, grouped, threshold=0.3) == 0


def test_abic():
    values = np.random.default_rng(0).uniform(-2, 2, (300, 2)) @ [[1, 1.5], [0, 1]]
    model = load("lingam").ABICLiNGAM(beta=3, max_outer=8).fit(values)
    assert gs.Graph(model).edges() == [(0, "-->", 1)]


def test_lingam_models_without_weights(data):
    lingam, few = load("lingam"), data[:300]
    resit = lingam.RESIT(LinearRegression()).fit(few)
    assert gs.shd(TRUTH, resit) == 0
    assert gs.compare_ranking(TRUTH, resit).auroc == 1
    check_has_no_weights(resit)


def test_additive_models():
    noise = np.random.default_rng(0).uniform(-1, 1, (300, 2))
    values = np.c_[2 * noise[:, 0], (2 * noise[:, 0]) ** 3 + noise[:, 1]]
    for result in (
        load("lingam").CAMUV().fit(values),
        load("lingam").MultiGroupCAMUV().fit([values[:150], values[150:]]),
        load(f"{BUNDLED}.CAMUV").execute(values, 0.01, 2),
    ):
        assert gs.Graph(result).edges() == [(0, "-->", 1)]
        check_has_no_weights(result)
    assert gs.Graph(([set(), {0}, set()], [{1, 2}])).edges() == [(0, "-->", 1), (1, "<->", 2)]


def test_lim():
    chain, model = sketch("0>1 1>2"), load("lingam").LiM()
    noise = np.random.default_rng(0).laplace(size=(500, 3))
    model.fit(noise @ np.linalg.inv(np.eye(3) - 1.2 * chain), np.ones((1, 3)), only_global=True)
    assert gs.shd(chain, model, threshold=0.3) == 0


@pytest.mark.parametrize("name", ["LiM", "LiNA", "MDLiNA"])
def test_lingam_models_that_are_row_to_column(name):
    found = recorded("lingam_lim")
    model = holding(getattr(load("lingam"), name)(), found["adjacency_matrix_"])
    assert gs.shd(found["truth"], model) == 0


@pytest.mark.parametrize(
    ("name", "arcs", "confounded"),
    [
        ("RCD", "02 04", "01 03 13 24"),
        ("BottomUpParceLiNGAM", "", "01 02 03 04 12 13 14 23 24 34"),
        ("CAMUV", "12 32 14 34", "01 02 03 04 13 24"),
    ],
)
def test_nan_in_both_cells_is_a_confounder(name, arcs, confounded):
    model = holding(getattr(load("lingam"), name)(), recorded("lingam_confounders")[name])
    edges = [(int(a), "-->", int(b)) for a, b in arcs.split()]
    edges += [(int(a), "<->", int(b)) for a, b in confounded.split()]
    assert gs.Graph(model) == gs.Graph.from_edges(edges, range(5))


@pytest.mark.parametrize("name", ["RCD", "BottomUpParceLiNGAM", "GroupLiNGAM", "ABICLiNGAM"])
def test_a_threshold_keeps_confounders(name):
    model = holding(getattr(load("lingam"), name)(), [[0, None, 0], [None, 0, 0], [0.2, 0.9, 0]])
    assert gs.shd([(0, "<->", 1), (1, "-->", 2)], model, threshold=0.5) == 0
    assert gs.shd([(0, "<->", 1)], model, threshold=1e9) == 0


def test_any_other_nan_is_an_error():
    lingam = load("lingam")
    for model in (
        holding(lingam.RCD(), [[0, None], [0, 0]]),
        holding(lingam.CAMUV(), [[None, 0], [0, 0]]),
        holding(lingam.LiM(), [[0, None], [None, 0]]),
    ):
        for threshold in None, 0.5:
            with pytest.raises(ValueError, match=r"(?i)nan"):
                gs.shd(np.zeros((2, 2)), model, threshold=threshold)


@pytest.mark.parametrize(
    ("module", "name"),
    [
        ("lingam", "MultiGroupDirectLiNGAM"),
        (BUNDLED, "MultiGroupDirectLiNGAM"),
        ("lingam", "MultiGroupRESIT"),
        ("lingam", "MultiGroupRCD"),
    ],
)
def test_groups_are_read_only_where_they_agree(skewed, module, name):
    model = getattr(load(module), name)(*[LinearRegression()] * name.endswith("RESIT"))
    model.fit([skewed[:300], skewed[300:]])
    assert gs.shd(TRUTH, model) == 0
    with pytest.raises(ValueError, match="weights"):
        gs.shd(TRUTH, model, threshold=0.3)
    model.adjacency_matrices_[1][3, 2] = 0
    assert [gs.shd(TRUTH, advised(model, k=k)) for k in (0, 1)] == [0, 1]


def strong(found):
    """The arcs of a graph, or those that most samples have."""
    graph = found if isinstance(found, gs.Graph) else gs.Graph(np.asarray(found) > 0.5)
    return {(a, b) for a, _, b in graph.edges()}


def check_lags(result, **names):
    now, before = (strong(advised(result, k=k, d=3, **names)) for k in (0, 1))
    assert ((0, 1) in now, (1, 0) in now, (1, 2) in before) == (True, False, True)


@pytest.mark.parametrize("module", ["lingam", BUNDLED])
def test_advice_for_time_series(series, module):
    lingam = load(module)
    for model in (
        lingam.VARLiNGAM(criterion=None, prune=True),
        lingam.VARMALiNGAM(criterion=None, prune=False, max_iter=3),
    ):
        model.fit(series[:300])
        check_lags(model)
        check_lags(model.bootstrap(series[:300], 1))


@pytest.mark.parametrize(
    ("module", "name"),
    [
        ("lingam", "LongitudinalLiNGAM"),
        (BUNDLED, "LongitudinalLiNGAM"),
        ("lingam", "LongitudinalRESIT"),
    ],
)
def test_advice_for_panels(series, module, name):
    model = getattr(load(module), name)(*[LinearRegression()] * name.endswith("RESIT"))
    panel = [series[time::3] for time in range(3)]
    model.fit(panel)
    check_lags(model, t=2)
    check_lags(model.bootstrap(panel, 1), t=2)


@pytest.mark.parametrize("module", ["lingam", BUNDLED])
def test_advice_for_a_bootstrap(data, module):
    result = load(module).DirectLiNGAM().bootstrap(data, 3)
    assert gs.compare_ranking(TRUTH, advised(result)).auroc == 1


def test_a_subclass_is_read_only_if_it_is_the_users():
    parent, cells = load("lingam").DirectLiNGAM, 0.8 * TRUTH.T
    assert gs.shd(TRUTH, holding(type("LiM", (parent,), {})(), cells)) == 0
    newer = type("Newer", (parent,), {"__module__": "lingam.newer"})
    with pytest.raises(TypeError, match="Newer, whose layout is not known; pass"):
        gs.Graph(holding(newer(), cells))


def test_objects_that_hold_no_known_graph(data):
    for source in (
        load("lingam").CausalEffect(TRUTH),
        load("causallearn.search.Granger.Granger").Granger(),
        load("causallearn.search.FCMBased.ANM.ANM").ANM(),
        load("pgmpy.models").MarkovChain(),
        load("pgmpy.base._base")._CoreGraph([("a", "b", "->")]),
        type("Own", (load("castle.common").BaseLearner,), {"learn": None})(),
        LinearRegression().fit(data, data),
    ):
        with pytest.raises(TypeError, match="layout is not known; pass its edges, or its matrix"):
            gs.Graph(source)


def test_dagma(data):
    model = load("dagma.linear").DagmaLinear("l2")
    weights = model.fit(data.copy(), lambda1=0.01, T=3, warm_iter=3000, max_iter=3000, lr=0.003)
    with pytest.raises(ValueError, match=r"pass the matrix that its fit\(\) returns"):
        gs.Graph(model)
    assert gs.shd(TRUTH, weights) == 0


def test_gies(data):
    result = load("gies").fit_bic([data], [[]])
    assert gs.shd(TRUTH, result) == 0
    check_has_no_weights(result)
    for batch in [result, result], (result, result), {"a": result, "b": result}, iter([result] * 2):
        assert gs.compare_graphs_many(result, batch)["shd"].tolist() == [0, 0]
    with pytest.raises(TypeError, match="pass its matrix"):
        gs.Graph((0.8 * TRUTH, 1.0))


def test_gies_as_recorded():
    cases = recorded("gies")
    results = [(np.array(case["gies"], float), np.float64(-1)) for case in cases]
    found = gs.compare_graphs_many([case["icpdag"] for case in cases], results)["shd"]
    assert (found == 0).tolist() == [case["gies"] == case["icpdag"] for case in cases]


@pytest.fixture(scope="module")
def castle():
    """gCastle's learners. Without torch, which it always imports, those that do not use it."""
    with pytest.MonkeyPatch.context() as patch:
        if not importlib.util.find_spec("torch"):
            load("castle.common")
            with pytest.MonkeyPatch.context() as briefly:
                briefly.setitem(sys.modules, "torch", types.ModuleType("torch"))
                load("castle.common.validator")
            backend = types.SimpleNamespace(backend=None, logging=logging)
            patch.setitem(sys.modules, "castle.backend", backend)
        return load("castle.algorithms")


@pytest.mark.parametrize("name", ["DirectLiNGAM", "ICALiNGAM", "Notears", "NotearsLowRank"])
def test_gcastle_learners_with_weights(castle, data, name):
    learner = getattr(castle, name)()
    with pytest.raises(ValueError, match="been fitted"):
        gs.Graph(learner)
    rank = {"rank": 2} if name == "NotearsLowRank" else {}
    learner.learn(3 * data[:300, ::-1], columns=NAMES[::-1], **rank)
    assert gs.shd(NAMED, learner) == gs.shd(NAMED, learner, threshold=0.4) == 0
    assert gs.shd(NAMED, learner, threshold=0.99) == 3
    assert np.array_equal(gs.Matrix(learner).values, learner.weight_causal_matrix)


def test_gcastle_lingam_keeps_its_own_threshold(castle, data):
    learner = castle.DirectLiNGAM(thresh=2)
    learner.learn(data)
    assert gs.Graph(learner).edges() == gs.Graph(pickle.loads(pickle.dumps(learner))).edges() == []
    assert gs.shd(TRUTH, learner, threshold=0.3) == 0


@pytest.mark.parametrize("name", ["PC", "GES"])
def test_gcastle_learners_without_weights(castle, data, name):
    learner = getattr(castle, name)()
    learner.learn(data[:, ::-1], columns=NAMES[::-1])
    assert gs.shd(NAMED, learner) == 0
    check_has_no_weights(learner)


def test_gcastle_with_torch(castle, data):
    pytest.importorskip("torch")
    learner = castle.GOLEM(num_iter=600, learning_rate=0.01)
    learner.learn(data, columns=NAMES)
    assert gs.shd(NAMED, learner) == gs.shd(NAMED, learner, threshold=0.4) == 0


def test_causal_learn_searches(data):
    def search(path):
        return load(f"causallearn.search.{path}")

    for result in (
        search("PermutationBased.BOSS").boss(data, verbose=False),
        search("PermutationBased.GRaSP").grasp(data, verbose=False),
        search("ScoreBased.ExactSearch").bic_exact_search(data),
        search("ScoreBased.DGES").dges(data),
        search("HiddenCausal.RLCD").RLCD(data),
    ):
        assert gs.shd(TRUTH, result) == 0
        assert gs.compare_graphs_many(TRUTH, [result])["shd"].tolist() == [0]
        check_has_no_weights(result)


def test_calm_has_weights(data):
    graph = load("causallearn.search.ScoreBased.GES").ges(data)["G"]
    record = {"G": graph, "B_weighted": TRUTH * [0, 0, 0.8, 0.2]}
    assert (gs.shd(TRUTH, record), gs.shd(TRUTH, record, threshold=0.5)) == (0, 1)


def test_extra_nodes_are_never_dropped(data):
    cdnod = load("causallearn.search.ConstraintBased.CDNOD").cdnod
    result = cdnod(data, np.arange(2000)[:, None] % 2, 0.01, show_progress=False)
    with pytest.raises(ValueError, match="4 nodes but estimate has 5"):
        gs.shd(TRUTH, result)
    without = gs.Graph.from_adjacency(result.G.graph[:-1, :-1], coding="causal_learn")
    assert gs.shd(TRUTH, without) == 0


def test_gin_names_its_latent_nodes():
    noise = np.random.default_rng(0).uniform(-1, 1, (300, 6))
    causes = np.c_[noise[:, 4], 1.2 * noise[:, 4] + noise[:, 5]]
    values = causes.repeat(2, axis=1) + 0.3 * noise[:, :4]
    edges = gs.Graph(load("causallearn.search.HiddenCausal.GIN.GIN").GIN(values, "hsic")).edges()
    parents = {b: a for a, mark, b in edges if mark == "-->"}
    assert parents["X3"] == parents["X4"] in ("L1", "L2")


def test_a_batch_of_causal_learn_graphs_is_not_one_result(data):
    record = load("causallearn.search.ScoreBased.GES").ges(data)
    graph = record["G"]
    for batch in (graph, graph), {"G": graph, "H": graph}, (TRUTH, record):
        assert gs.compare_graphs_many(TRUTH, batch)["shd"].tolist() == [0, 0]


def test_other_pgmpy_searches(data):
    frame, older = pd.DataFrame(data, columns=NAMES), load("pgmpy.estimators")
    ges = load("pgmpy.causal_discovery").GES(scoring_method="bic-g").fit(frame)
    options = {"ci_test": "pearsonr", "show_progress": False, "n_jobs": 1}
    for result in ges, older.GES(frame).estimate("bic-g"), older.PC(frame).estimate(**options):
        assert gs.shd(NAMED, result) == 0
        check_has_no_weights(result)
    skeleton = older.PC(frame).estimate(return_type="skeleton", **options)
    assert gs.shd(NAMED.skeleton(), skeleton) == 0
    with pytest.raises(TypeError, match=r"pass what its estimate\(\) returns"):
        gs.Graph(older.PC(frame))


@pytest.mark.parametrize(
    ("name", "mark"),
    [
        ("base.DAG", "-->"),
        ("base.UndirectedGraph", "---"),
        ("models.DiscreteBayesianNetwork", "-->"),
        ("models.LinearGaussianBayesianNetwork", "-->"),
        ("models.DiscreteMarkovNetwork", "---"),
        ("models.FactorGraph", "---"),
        ("models.SEMGraph", "-->"),
    ],
)
def test_pgmpy_models(name, mark):
    module, kind = name.split(".")
    model = getattr(load(f"pgmpy.{module}"), kind)([("a", "b"), ("b", "c")])
    assert gs.Graph(model, list("abc")).edges() == [("a", mark, "b"), ("b", mark, "c")]
    assert gs.compare_ranking(model, model).auroc == 1
    check_has_no_weights(model)


def test_pgmpy_models_with_more_to_them():
    base, models = load("pgmpy.base"), load("pgmpy.models")
    sem = models.SEM.from_graph([("a", "b"), ("a", "c")], err_corr=[("b", "c")])
    for model, edges in [
        (sem, [("a", "-->", "b"), ("a", "-->", "c"), ("b", "<->", "c")]),
        (advised(sem.to_lisrel()), [("a", "-->", "b"), ("a", "-->", "c"), ("b", "<->", "c")]),
        (base.AncestralBase([("a", "b", "o", ">")]), [("a", "o->", "b")]),
        (base.SimpleCausalModel("x", "y"), [("x", "y")]),
        (models.NaiveBayes(["b"], "a"), [("a", "b")]),
        (models.DynamicBayesianNetwork([(("a", 0), ("a", 1))]), [(("a", 0), ("a", 1))]),
        (models.JunctionTree([(("a", "b"), ("b", "c"))]), [(("a", "b"), "---", ("b", "c"))]),
    ]:
        assert gs.shd(edges, model) == 0
    for mixed in base.MAG([("a", "b", "-", ">")]), base.ADMG([("a", "b")], [("b", "c")]):
        with pytest.raises(TypeError, match="without their marks"):
            gs.Graph(mixed.edges)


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
