"""Objects with a plausible wrong reading: each is read rightly, or refused with good advice."""

import graphscore as gs
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse as sp
import xarray as xr

from .families import sketch
from .test_no_guesses import CHAIN, arcs


def test_short_lists_of_edges_are_not_matrices():
    assert gs.shd([(1, 4), (4, 5)], [(1, 5), (5, 4)]) == 3
    assert gs.shd(sketch("0>1", 2), [(0, 1), (0, 0)]) == gs.shd(CHAIN, {(1, 2), (0, 1)}) == 0
    assert gs.compare_precision([(2, 1), (1, 2)], np.eye(2)).edges.fn == 1
    triples = [(0, 1, 0.5), (1, 2, 0.8), (0, 2, 0.3)]
    for rows in triples, [*map(list, triples)], [[1, 4], [4, 5]]:
        with pytest.raises(ValueError, match=r"Graph.from_adjacency\(...\) or Graph.from_edges\("):
            gs.Graph(rows)
    assert arcs(gs.Graph.from_edges(triples)) == "0>1 0>2 1>2"
    assert gs.Graph.from_adjacency(triples).self_loops == (1, 2)
    assert gs.shd(CHAIN, gs.Matrix(triples, format="edges"), threshold=0.4) == 0
    with pytest.raises(ValueError, match=r"columns=\(0, 1\)"):
        gs.Graph(list(nx.MultiDiGraph([("a", "b")]).edges))


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA, np.float32("nan")])
def test_an_edge_needs_two_nodes(missing):
    rows = [("a", "b"), ("b", missing)]
    for edges in rows, pd.DataFrame(rows, columns=["from", "to"]):
        with pytest.raises(ValueError, match=r"edges\[1\] has .* at one end"):
            gs.Graph.from_edges(edges)


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame, pa.table])
def test_frames_of_edges_and_of_cells(table):
    truth = gs.Graph(CHAIN, [*"abc"])
    assert gs.shd(truth, table({"target": ["b", "c"], "source": ["a", "b"]})) == 0
    assert gs.shd(CHAIN, table({"from": [0, 1], "to": [1, 2]})) == 0
    assert gs.shd(truth, table(dict(zip("abc", CHAIN.T, strict=True)))) == 0
    assert gs.shd(truth, table({"": [*"cba"], **dict(zip("abc", CHAIN[::-1].T, strict=True))})) == 0
    scores = table({"TF": [*"abc"], "target": [*"bca"], "importance": [0.9, 0.2, 0.5]})
    assert gs.compare_ranking(truth, scores).auroc == 7 / 8
    assert gs.shd(truth, scores, threshold=0.3) == 2
    lagged = table({"cause": ["a"], "effect": ["b"], "lag": [0]})
    with pytest.raises(ValueError, match=r"from_edges\(..., columns=\('cause', 'effect'\)\)"):
        gs.shd(truth, lagged)
    assert arcs(gs.Graph.from_edges(lagged, columns=("cause", "effect"))) == "a>b"


def test_labels_on_the_axes():
    counts = pd.crosstab(pd.Series([0, 0, 1, 2]), pd.Series([1, 2, 2, 3]))
    with pytest.raises(ValueError, match=r"from_adjacency.*direction='row_to_column'"):
        gs.Graph(counts)
    assert arcs(gs.Graph.from_adjacency(counts, direction="row_to_column")) == "0>1 0>2 1>2 2>3"
    with pytest.raises(ValueError, match="if the numbers only count the rows"):
        gs.Graph(pd.DataFrame(CHAIN, columns=["2", "0", "1"]))
    assert arcs(gs.Graph(pd.DataFrame(CHAIN, columns=[30, 10, 20]))) == "10>20 30>10"
    array = xr.DataArray(CHAIN, {"x": [*"abc"], "y": [*"abc"]})
    assert gs.shd(array, array.sel(x=[*"cab"], y=[*"bca"])) == 0
    assert gs.shd(array, array.rename(x="cause", y="effect").T) == 0


def test_nodes_may_add_isolated_nodes_as_the_error_advises():
    with pytest.raises(ValueError, match=r"only truth has 2; pass nodes=\["):
        gs.shd(CHAIN, nx.DiGraph([(0, 1)]))
    assert gs.shd(CHAIN, nx.DiGraph([(0, 1)]), nodes=[0, 1, 2]) == 1
    scores = pd.DataFrame([[0, 0.5], [0, 0]], [*"ab"], [*"ab"])
    assert gs.compare_ranking(CHAIN, scores, nodes=[*"abc"]).auroc == 0.75


@pytest.mark.parametrize("coding", ["notears", "gadjid"])
def test_mutual_is_obeyed_in_every_coding(coding):
    assert arcs(gs.Graph.from_adjacency(sketch("0-1"), coding=coding, mutual="undirected")) == "0-1"
    assert arcs(gs.Graph.from_adjacency(sketch("0-1"), coding=coding)) == "0>1 1>0"


@pytest.mark.parametrize("form", [np.array, sp.csr_array])
def test_causal_learns_double_edges_are_not_weights(form):
    with pytest.raises(ValueError, match="may be weights or endpoint codes"):
        gs.Graph(form([[0, 4, 0], [5, 0, -1], [0, 1, 0]]))
    assert arcs(gs.Graph(form(4 * CHAIN))) == "0>1 1>2"


@pytest.mark.parametrize("names", [("target", "source"), ("to", "from"), ("effect", "cause")])
def test_the_names_of_a_frames_axes_give_its_direction(names):
    nodes = list("abc")
    frame = pd.DataFrame(np.eye(3, k=-1), nodes, nodes).rename_axis(
        index=names[0], columns=names[1]
    )
    for table in frame, frame.T:
        assert gs.shd([("a", "b"), ("b", "c")], table) == 0
    assert gs.shd(frame, gs.Graph.from_adjacency(frame, direction="column_to_row")) == 0


def test_rows_in_memory_that_are_not_what_they_seem():
    arcs = [(1, 2), (2, 3), (3, 4)]
    frame = pd.DataFrame(arcs, columns=["source", "target"])
    assert gs.shd(arcs, gs.Graph.from_edges(frame.itertuples())) == 0
    ends = np.nonzero(np.triu(np.ones((3, 3)), 1))
    with pytest.raises(ValueError, match=r"zip\(\*arrays\)"):
        gs.Graph.from_edges(ends)
    with pytest.raises(ValueError, match="transposing"):
        gs.Graph.from_edges(np.array(ends))
    assert gs.shd([(0, 1), (0, 2), (1, 2)], list(zip(*ends, strict=True))) == 0
    with pytest.raises(ValueError, match="matrix or a list of edges"):
        gs.Graph(pd.DataFrame([(0, 1, 0.5), (1, 2, 0.8), (0, 2, 0.3)]))


def test_a_melted_matrix_and_a_drop_in_advise_what_works():
    chain = [("a", "b"), ("b", "c")]
    melted = pd.DataFrame(np.eye(3, k=1), list("abc"), list("abc")).reset_index().melt("index")
    with pytest.raises(ValueError, match="columns="):
        gs.Graph(melted)
    assert gs.shd(chain, gs.Graph.from_edges(melted, columns=("index", "variable", "value"))) == 0
    whole, part = gs.Graph(chain, list("abc")), gs.Graph(chain[:1], list("ab"))
    with pytest.raises(ValueError, match=r"graphscore\.Graph\(\.\.\., nodes="):
        gs.compat.cdt.SHD(whole, part)
    assert gs.compat.cdt.SHD(whole, gs.Graph(part, whole.nodes)) == 1


def test_a_header_among_tuples_is_no_edge():
    for rows in [("from", "to"), ("a", "b")], [["TF", "target"], ["a", "b"], ["b", "c"]]:
        with pytest.raises(ValueError, match="looks like a header"):
            gs.Graph(rows)
    assert arcs(gs.Graph([("treatment", "outcome"), ("a", "b")])) == "a>b treatment>outcome"


def test_attributes_that_cannot_be_obeyed_are_refused():
    with pytest.raises(ValueError, match="which end each mark is at"):
        gs.Graph(nx.Graph([("a", "b", {"directed": True})]))
    with pytest.raises(ValueError, match="has None"):
        gs.Matrix(nx.DiGraph([(0, 1, {"weight": None}), (1, 2, {"weight": 0.2})]))


def test_a_labelled_matrix_is_found_wherever_its_row_names_are():
    frame = pd.DataFrame(CHAIN, list("abc"), list("abc"))
    assert arcs(gs.Graph(pa.Table.from_pandas(frame))) == "a>b b>c"
    with pytest.raises(ValueError, match="sort_index"):
        gs.Graph(frame.reset_index(drop=True).iloc[[2, 0, 1]])


@pytest.mark.parametrize("truth", [CHAIN, nx.DiGraph([(0, 1), (1, 2)])])
def test_causal_learns_bare_matrix_is_no_weights_to_cdt(truth):
    cdt = gs.compat.cdt
    for score in cdt.SHD, cdt.SID, cdt.precision_recall:
        with pytest.raises(ValueError, match="causal-learn's matrix"):
            score(truth, CHAIN.T.astype(int) - CHAIN.astype(int))


def test_a_set_has_no_rows_so_it_is_never_a_matrix():
    for edges in {(0, 0), (1, 1)}, {(0, 1), (1, 1)}, {(1, 0), (0, 0)}:
        assert gs.Graph(edges) == gs.Graph(nx.DiGraph(edges))
    with pytest.raises(TypeError, match="no order"):
        gs.Graph.from_adjacency({(0, 1), (0, 0)})


@pytest.mark.parametrize("empty", [pd.DataFrame([]), pl.DataFrame([]), pa.table({})])
def test_a_frame_of_no_records_has_no_edges(empty):
    assert gs.shd([("a", "b")], empty) == gs.compare_lagged([("a", "b", 1)], empty).shd == 1
    assert gs.compare_ranking([("a", "b")], empty).auroc == 0.5


@pytest.mark.parametrize("low", [np.int64(2**53), np.uint64(2**63), np.longdouble(2**53)])
def test_scores_too_close_for_floats_are_never_tied(low):
    high = low + low.dtype.type(1)
    if high == low:
        pytest.skip("long doubles are doubles here")
    scores = np.array([[0, high], [low, 0]], low.dtype)
    assert gs.compare_ranking(np.eye(2, k=1), scores).auroc == 1
    lagged = np.dstack([np.zeros_like(scores), scores])
    assert gs.compare_ranking(gs.LaggedGraph([(0, 1, 1)]), lagged, candidates="lagged").auroc == 1
    rows = [("a", "b", high), ("b", "a", low)]
    frame = pd.DataFrame({"from": ["a", "b"], "to": ["b", "a"], "weight": scores[[0, 1], [1, 0]]})
    for listed in rows, frame:
        assert gs.Graph(listed).edges() == [("a", "---", "b")]
        with pytest.raises(ValueError, match="less than 64-bit floats"):
            gs.compare_ranking([("a", "b")], listed)
