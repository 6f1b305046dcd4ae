"""Real learners on data from a --> c <-- b, c --> d, which each of them can recover."""

import graphscore as gs
import numpy as np
import pandas as pd
import pytest

from .families import sketch
from .peers import load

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
