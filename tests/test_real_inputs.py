"""Inputs as real tools leave them, each of which has one right reading or must ask."""

import math
import shutil

import graphscore as gs
import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from graphscore import plot
from graphscore.compat import cdt
from matplotlib.figure import Figure

from . import peers
from .families import sketch
from .test_tables import compiles

CHAIN, ARCS = sketch("0>1 1>2"), [("a", "-->", "b"), ("b", "-->", "c")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("dagitty.csv", '"","v","w","e","x","y"\n"1","a","b","->",NA,NA\n"2","b","c","->",NA,NA\n'),
        ("header.sif", "source\tinteraction\ttarget\na\t1\tb\nb\t-1\tc\n"),
        ("commons.sif", "PARTICIPANT_A\tINTERACTION_TYPE\tPARTICIPANT_B\na\tx\tb\nb\tx\tc\n"),
        ("pasted.txt", "Graph Edges:\n1. a --> b\n2. b --> c\n"),
        ("stacked.csv", "level_0,level_1,0\na,b,1\nb,c,1\n"),
        ("typed.txt", "a → b\nb → c\n"),
    ],
)
def test_files_that_need_no_option(saved, name, text):
    graph = gs.read_graph(saved(text, name))
    assert (graph.edges(), graph.nodes) == (ARCS, ("a", "b", "c"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("target,a,b,c\na,0,0,0\nb,1,0,0\nc,0,1,0\n", "corner 'target'.*column_to_row"),
        ("tf_name,target,source\na,b,KEGG\nb,c,Reactome\n", "which columns hold the nodes"),
        ("miRNA,Target Gene,Source\na,b,KEGG\nb,c,Reactome\n", "which columns hold the nodes"),
        ("gene1,gene2,start,end\na,b,100,200\nb,c,300,400\n", "which columns hold the nodes"),
        ("node1,node2,direction\na,b,>\nb,c,<\n", "'direction' may say"),
        ("x,y,infOrt\na,b,2\nb,c,-2\n", "'infOrt' may say"),
        ("Node1,Node2,Endpoint1,Endpoint2\na,b,TAIL,ARROW\nb,c,ARROW,TAIL\n", "'Endpoint1' may"),
        ("from,to,label\na,b,binds\nb,c,no edge\n", "'label' may say"),
        ("from;to;weight\na;b;WAHR\nb;c;FALSCH\n", "'weight' may say"),
        (";a;b;c\na;FALSCH;WAHR;FALSCH\nb;FALSCH;FALSCH;WAHR\nc;FALSCH;FALSCH;FALSCH\n", "words"),
        ("a -> b -> c\nc -> d\n", "line 1"),
    ],
)
def test_files_that_ask(saved, text, message):
    with pytest.raises(ValueError, match=message):
        gs.read_graph(saved(text))


def test_columns_keeps_the_words_for_marks(saved):
    for header, arc, line in ("type", "Directed", "Undirected"), ("is_directed", "True", "False"):
        path = saved(f"source,target,{header},n\na,b,{arc},1\nb,c,{line},0\n")
        assert gs.read_graph(path, columns=(0, 1)).edges() == [ARCS[0], ("b", "---", "c")]


def test_a_file_that_counts_from_one_asks(saved):
    truth, listed = np.diag([1, 1, 1, 0], 1), gs.read_graph(saved("from,to\n1,2\n2,3\n3,4\n"))
    with pytest.raises(ValueError, match=r"counts from 1.*nodes=range\(1, 6\)"):
        gs.shd(truth, listed)
    assert [gs.shd(truth, listed, nodes=range(start, start + 5)) for start in (1, 0)] == [0, 2]
    assert gs.shd(np.eye(5, k=1), listed) == 1


def test_a_frame_whose_header_was_an_edge_asks(saved):
    for text in "G1,G2,1\nG1,G3,1\nG2,G4,1\n", "1,2\n1,3\n2,4\n3,4\n":
        with pytest.raises(ValueError, match="may be the first edge"):
            gs.Graph.from_edges(pd.read_csv(saved(text)))


@pytest.mark.parametrize("suffix", ["gml", "dot", "graphml"])
def test_igraphs_files_keep_their_names(tmp_path, suffix):
    numbered, path = nx.DiGraph([(1, 2), (0, 1)]), str(tmp_path / f"graph.{suffix}")
    igraph.Graph.from_networkx(numbered).write(path)
    assert gs.shd(numbered, gs.read_graph(path)) == 0
    igraph.Graph.TupleList([("a", "b"), ("b", "c")], directed=True).write(path)
    assert gs.read_graph(path).edges() == ARCS


def test_further_objects():
    assert gs.Graph([{"to": b, "from": a} for a, _, b in ARCS]).edges() == ARCS
    assert gs.shd(CHAIN, igraph.Graph([(0, 1), (1, 2)], directed=True).get_adjacency()) == 0
    model = peers.load("pgmpy.base").DAG([(0, 1), (1, 2)])
    assert (cdt.retrieve_adjacency_matrix(model, weight=True) == CHAIN).all()
    cdt.SETTINGS.rpath = "Rscript"
    assert gs.shd(ARCS, [("X2", "X3"), ("X1", "X2")], nodes=list("abc")) == 0


def test_made_up_names_that_are_also_the_real_ones_ask(rng):
    data, names = rng.standard_normal((2000, 3)), ["X2", "X3", "X1"]
    data[:, 2] += data[:, 0] + data[:, 1]
    result = peers.load("causallearn.search.ConstraintBased.PC").pc(data, show_progress=False)
    truth = [("X2", "X1"), ("X3", "X1")]
    with pytest.raises(ValueError, match="causal-learn may have made up"):
        gs.shd(truth, result, nodes=names)
    assert gs.shd(truth, gs.Graph.from_adjacency(result.G.graph, names, coding="causal_learn")) == 0


def test_the_header_says_which_scores_are_strong():
    table = pd.DataFrame(
        {"source": list("aab"), "target": list("bcc"), "pvalue": [0.001, 0.9, 0.002]}
    )
    with pytest.raises(ValueError, match=r"'pvalue'.*higher_is_edge=False"):
        gs.compare_ranking(ARCS, table)
    assert gs.compare_ranking(ARCS, table, higher_is_edge=False).auroc == 1
    with pytest.raises(ValueError, match="'score', but its table has p-values too"):
        gs.compare_ranking(ARCS, table.assign(score=[5, 0.1, 4]), higher_is_edge=False)


def test_gold_standards_with_signs_or_as_candidates():
    scores = [("t", "a", 0.1), ("t", "b", 0.2), ("t", "c", 0.9), ("x", "y", 0.0)]
    gold = [("t", "a", 1), ("t", "b", -1), ("t", "c", 0), ("t", "d", 1)]
    assert gs.compare_ranking(gold, scores).auroc == 0
    with pytest.raises(ValueError, match="candidates='listed'"):
        gs.compare_ranking(gold, scores, candidates=gold)


def test_a_missing_score_of_a_node_with_itself_is_ignored(saved):
    for text in "from,to,score\na,a,\na,b,2\nb,c,1.5\nb,a,1\n", ",a,b,c\na,NA,2,0\nb,1,NA,1.5\n":
        scores = gs.read_matrix(saved(text), direction="row_to_column")
        assert gs.compare_ranking(ARCS, scores).auroc == 1
    with pytest.raises(ValueError, match="line 3"):
        gs.read_matrix(saved("from,to,score\na,b,1\nb,c,\n"))


def test_weights_stay_with_their_samples():
    with pytest.raises(TypeError, match="pairs of a graph and a number"):
        gs.compare_posterior(CHAIN, zip([CHAIN, CHAIN.T], [0.9, 0.1], strict=True))
    samples, weights = pd.Series([CHAIN, CHAIN.T]), pd.Series([0.9, 0.1]).sort_values()
    assert gs.compare_posterior(CHAIN, samples, weights).expected_shd == pytest.approx(0.2)
    faint = np.exp(np.r_[np.full(8500, -720.0), np.zeros(500)])
    assert gs.compare_posterior(CHAIN, [CHAIN] * 8500 + [CHAIN.T] * 500, faint).expected_shd == 2


def test_an_order_of_positions_or_of_nodes():
    assert gs.order_divergence(ARCS, [2, 1, 0], nodes=list("cba")) == 0
    with pytest.raises(ValueError, match="nodes or their positions"):
        gs.order_divergence([(0, 1), (1, 2)], [2, 1, 0], nodes=[2, 1, 0])
    with pytest.raises(ValueError, match=r"nodes=\[\.\.\.\]"):
        gs.order_divergence(ARCS, [2, 1, 0])
    with pytest.raises(TypeError, match="not a dict"):
        gs.order_divergence(ARCS, {"a": 2, "b": 1, "c": 0})


@pytest.mark.parametrize("level", ["graph", "cpdag", "pag", "skeleton", "moral"])
def test_no_level_hides_self_loops(level):
    scores = gs.compare_graphs(np.eye(2, dtype=int), np.zeros((2, 2)), level=level)
    assert (scores.shd, scores.self_loops.fn) == (0, 2)


def test_keys_and_failures_in_tables(tmp_path):
    table = gs.Table.from_results({("a", float("nan"), seed): seed for seed in range(3)})
    assert [group["value"].n for group in table.summary().values()] == [3]
    runs = {("a", 10, 0): None, ("b", 10, 0): CHAIN, ("b", 10, 1): CHAIN}
    table = gs.compare_graphs_many({(10, 0): CHAIN, (10, 1): CHAIN.T}, runs)
    assert table.best("shd", by=0) == {"a": None, "b": ("b", 10, 0)}
    legend = plot.roc(table, ax=Figure().add_subplot(), by=0).get_legend()
    assert "a, area nan" in [text.get_text() for text in legend.get_texts()]
    assert math.isnan(gs.compare_graphs_many(CHAIN, [np.nan, CHAIN], errors="note")["shd"][0])
    with pytest.raises(ValueError, match="measure='arcs'"):
        gs.compare_graphs_many(CHAIN, [CHAIN], measures="arcs").path_area()
    key = "λ₁ \N{SCRIPT SMALL L}1 ϵ ∞ ≈ √n xⁿ R²"
    latex = gs.Table.from_results({(key, 0): 1}).summary().to_latex()
    assert not shutil.which("pdflatex") or compiles(latex, tmp_path)
