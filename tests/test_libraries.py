"""Graphs and arrays of other libraries. Torch and JAX are skipped where they are absent."""

import graphscore as gs
import igraph
import networkx as nx
import numpy as np
import pytest
import rustworkx
import scipy.sparse as sp

from .peers import load

pytestmark = pytest.mark.filterwarnings("ignore")
CHAIN = np.eye(3, k=1)
WEIGHTS = np.array([[0, 0.75, 0.125], [0, 0, -0.5], [0, 0, 0]])
CONVERSIONS = {
    "networkx": lambda graph: graph,
    "view": lambda graph: graph.edges(data=True),
    "view of weights": lambda graph: graph.edges(data="weight"),
    "igraph": igraph.Graph.from_networkx,
    "rustworkx": rustworkx.networkx_converter,
    "rustworkx with attributes": lambda graph: rustworkx.networkx_converter(graph, True),
}


@pytest.mark.parametrize("convert", CONVERSIONS.values(), ids=CONVERSIONS)
@pytest.mark.parametrize("kind", [nx.DiGraph, nx.Graph])
def test_nodes_directions_and_weights_survive(convert, kind):
    graph = kind()
    graph.add_weighted_edges_from([(1, 2, -0.5), (0, 2, 0.125), (0, 1, 0.75)])
    cells = WEIGHTS if kind is nx.DiGraph else WEIGHTS + WEIGHTS.T
    assert gs.shd(cells, convert(graph)) == 0
    assert gs.shd(abs(cells) > 0.2, convert(graph), threshold=0.2) == 0
    assert (gs.Matrix(convert(graph), [0, 1, 2]).values == cells).all()


@pytest.mark.parametrize("kind", [nx.DiGraph, nx.Graph, nx.MultiDiGraph, nx.MultiGraph])
def test_a_view_of_edges_is_its_graph(kind):
    graph = kind([(1, 2), (0, 1)])
    assert gs.shd(graph, graph.edges) == gs.shd(graph.edges(), graph) == 0


def test_missing_weights_are_not_made_up():
    graph = nx.DiGraph([(0, 1, {"weight": 0.5}), (1, 2, {})])
    assert gs.shd(CHAIN, graph) == 0
    with pytest.raises(ValueError, match=r"weights of scores\[1\] has None"):
        gs.compare_ranking(CHAIN, graph)
    with pytest.raises(ValueError, match="no weights"):
        gs.shd(CHAIN, nx.DiGraph([(0, 1), (1, 2)]), threshold=0.3)


def test_nodes_adds_those_that_a_graph_lacks():
    assert gs.shd(CHAIN, nx.DiGraph([(0, 1)]), nodes=[0, 1, 2]) == 1


def test_rustworkx_with_no_names_or_a_removed_node():
    graph = rustworkx.PyDiGraph()
    graph.extend_from_edge_list([(0, 1), (1, 2)])
    assert gs.shd(CHAIN, graph) == 0
    graph.remove_node(0)
    assert gs.Graph(graph).edges() == [(1, "-->", 2)]


@pytest.mark.parametrize("form", [sp.dok_array, sp.dok_matrix, sp.lil_array, sp.dia_array])
def test_other_sparse_formats(form):
    assert gs.shd(CHAIN, form(CHAIN)) == 0
    assert gs.compare_graphs_many(form(CHAIN), [form(CHAIN.T)])["shd"].tolist() == [2]


def test_a_matrix_with_its_score_as_gies_returns_it():
    assert gs.shd(CHAIN, (CHAIN + CHAIN.T, -12.5), level="cpdag") == 0
    assert gs.compare_graphs_many(CHAIN, [(CHAIN, np.float64(1))] * 2)["shd"].tolist() == [0, 0]


def test_pywhy_graphs_keep_their_marks():
    pywhy = load("pywhy_graphs")
    cpdag, admg, pag = pywhy.CPDAG(), pywhy.ADMG(), pywhy.PAG()
    for graph, kind, mark in (cpdag, "undirected", "---"), (admg, "bidirected", "<->"):
        graph.add_edge("a", "b", "directed")
        graph.add_edge("b", "c", kind)
        assert gs.Graph(graph, list("abc")).edges() == [("a", "-->", "b"), ("b", mark, "c")]
    for edge in "ab circle", "ba circle", "bc directed", "cb circle", "cd directed", "de circle":
        pag.add_edge(edge[0], edge[1], edge[3:])
    expected = [("a", "o-o", "b"), ("b", "o->", "c"), ("c", "-->", "d"), ("d", "--o", "e")]
    assert gs.shd(expected, pag) == 0


def assert_reads(tensor):
    assert gs.shd(WEIGHTS, tensor) == gs.shd(CHAIN, tensor, threshold=0.125) == 0
    assert gs.compare_ranking(CHAIN, tensor).auroc == 1


def test_torch_tensors():
    torch = pytest.importorskip("torch")
    dense = torch.tensor(WEIGHTS, requires_grad=True)
    for tensor in dense, dense * 1, dense.bfloat16(), dense.half(), torch.nn.Parameter(dense):
        assert_reads(tensor)
        assert_reads(tensor.to_sparse())
        assert_reads(tensor.to_sparse(1))
        assert_reads(tensor.detach().to_sparse_csr())
        stack = torch.stack([tensor, tensor.T])
        assert gs.compare_graphs_many(WEIGHTS, stack)["shd"].tolist() == [0, 3]


def test_jax_arrays():
    numpy = pytest.importorskip("jax.numpy")
    for dtype in numpy.float32, numpy.bfloat16, numpy.float16:
        assert_reads(numpy.array(WEIGHTS, dtype))
        stack = numpy.array([WEIGHTS, WEIGHTS.T], dtype)
        assert gs.compare_graphs_many(WEIGHTS, stack)["shd"].tolist() == [0, 3]
