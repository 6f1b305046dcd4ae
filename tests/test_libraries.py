"""Other libraries' graphs and arrays, each holding the chain 0 --> 1 --> 2."""

import gc

import graphscore as gs
import igraph
import networkx as nx
import numpy as np
import pytest
import rustworkx as rx
import scipy.sparse as sp

from .families import sketch
from .peers import load

CHAIN = sketch("0>1 1>2")
# A threshold of 0.3 leaves the chain. Each weight is exact in every type of float.
TRIPLES = [(1, 2, -0.75), (0, 2, 0.125), (0, 1, 0.5)]
WEIGHTS = np.array([[0, 0.5, 0.125], [0, 0, -0.75], [0, 0, 0]])
KINDS = [nx.DiGraph, nx.MultiDiGraph, nx.Graph, nx.MultiGraph]


def weighted(kind=nx.DiGraph, name="weight"):
    graph = kind()
    graph.add_weighted_edges_from(TRIPLES, name)
    return graph


def check_weights(source, is_directed=True):
    weights, truth = (cells if is_directed else cells + cells.T for cells in (WEIGHTS, CHAIN))
    assert gs.shd(truth, source) == 1
    assert gs.shd(truth, source, threshold=0.3) == 0
    assert np.array_equal(gs.Matrix(source, range(3)).values, weights)
    assert gs.compare_graphs_many(truth, [source], threshold=0.3)["shd"].tolist() == [0]


@pytest.mark.parametrize("name", ["weight", "importance", "beta"])
@pytest.mark.parametrize("kind", KINDS)
def test_weights_survive_each_conversion(kind, name):
    graph = weighted(kind, name)
    converted = igraph.Graph.from_networkx(graph)
    for source in (
        graph,
        graph.edges(data=True),
        graph.edges(data=name),
        converted,
        converted.permute_vertices([2, 0, 1]),
        converted.to_networkx(),
        rx.networkx_converter(graph),
        rx.networkx_converter(graph, keep_attributes=True),
    ):
        check_weights(source, graph.is_directed())


@pytest.mark.parametrize("kind", KINDS)
def test_keys_and_indices_are_not_weights(kind):
    graph = kind([(1, 2), (0, 1), (0, 1)])
    truth, converted = (
        CHAIN | CHAIN.T * (not graph.is_directed()),
        igraph.Graph.from_networkx(graph),
    )
    sources = [
        graph,
        graph.edges,
        graph.edges(),
        graph.edges(data=True),
        graph.edges.data("weight"),
    ]
    sources += [converted, converted.to_networkx(), rx.networkx_converter(graph)]
    if graph.is_multigraph():
        sources += [graph.edges(keys=True), graph.edges([0, 1], keys=True, data=True)]
    if graph.is_directed():
        sources += [graph.in_edges, graph.in_edges(data=True)]
    for source in sources:
        assert gs.shd(truth, source) == gs.shd(truth, gs.Graph.from_edges(source)) == 0
        assert np.array_equal(gs.Matrix(source, range(3)).values, truth)
        with pytest.raises(ValueError, match="no weights"):
            gs.shd(truth, source, threshold=0.3)


def test_weights_follow_keys():
    graph = weighted(nx.MultiDiGraph)
    check_weights(graph.edges(keys=True, data="weight"))
    check_weights(graph.edges(keys=True, data=True))


def test_a_weight_of_zero_is_an_edge_unless_weights_are_wanted():
    graph = nx.DiGraph([(0, 1, {"weight": 0}), (1, 2, {"weight": 1})])
    assert (gs.shd(CHAIN, graph), gs.shd(CHAIN, graph, threshold=0)) == (0, 1)
    assert gs.shd(CHAIN, nx.empty_graph(3, nx.DiGraph), threshold=0.3) == 2


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ({"weight": np.nan}, "finite"),
        ({"weight": "high"}, "finite"),
        ({"beta": 1.0, "gamma": 2.0}, "call the one that is meant 'weight'"),
    ],
)
def test_unclear_weights(attributes, message):
    graph = nx.DiGraph([(0, 1, attributes), (1, 2, attributes)])
    for source in graph, igraph.Graph.from_networkx(graph), rx.networkx_converter(graph):
        assert gs.shd(CHAIN, source) == 0
        with pytest.raises(ValueError, match=message):
            gs.shd(CHAIN, source, threshold=0.3)


def test_parallel_edges_have_no_one_score():
    with pytest.raises(ValueError, match="twice"):
        gs.Matrix(nx.MultiDiGraph([(0, 1, {"weight": 0.5}), (0, 1, {"weight": 0.7})]))


def test_an_undirected_graph_has_no_two_cycles():
    graph = nx.path_graph(2)
    for source in graph, graph.edges, nx.MultiGraph(graph), rx.networkx_converter(graph):
        assert gs.Graph.from_edges(source, mutual="two_cycle").edges() == [(0, "---", 1)]


def test_a_view_lacks_isolated_nodes():
    assert gs.shd(CHAIN, nx.DiGraph([(0, 1)]).edges) == 1


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_a_view_outlives_its_graph(kind):
    graph = kind([("a", "b")])
    mark = "-->" if graph.is_directed() else "---"
    views = [graph.edges, graph.edges(data=True), getattr(graph, "in_edges", graph.edges)]
    del graph
    gc.collect()
    assert all(gs.Graph(view).edges() == [("a", mark, "b")] for view in views)


def test_a_view_is_read_by_its_base_class_and_whatever_its_attributes_are_called():
    graph = nx.DiGraph([("weight", "weight", {"weight": 2}), ("a", "weight", {"marks": 3, "a": 1})])
    view = type("Links", (type(graph.edges),), {})(graph)
    assert gs.Graph(view) == gs.Graph(graph.edges) == gs.Graph(graph)


def test_marks_are_checked():
    graph = gs.Graph.from_edges([("a", "o->", "b")]).to_networkx()
    with pytest.raises(TypeError, match="pass the graph itself"):
        gs.Graph(graph.edges)
    graph.edges["a", "b"]["mark"] = "=>"
    with pytest.raises(ValueError, match="the mark '=>'"):
        gs.Graph(graph)


def test_a_missing_node_is_an_error():
    graph, unnamed = nx.DiGraph([("a", np.nan)]), igraph.Graph.TupleList([("a", "b")])
    unnamed.add_vertex()
    converted = igraph.Graph.from_networkx(graph), rx.networkx_converter(graph)
    for source in graph, graph.edges, *converted, unnamed:
        for read in gs.Graph, gs.Matrix:
            with pytest.raises(ValueError, match="every node needs a name"):
                read(source)


def test_igraph_prefers_the_nodes_of_networkx():
    graph = nx.DiGraph([(1, 2), (0, 1)])
    nx.set_node_attributes(graph, {0: "a", 1: "b", 2: "c"}, "name")
    assert gs.shd(graph, igraph.Graph.from_networkx(graph)) == 0


@pytest.mark.parametrize(
    ("payloads", "nodes"),
    [
        (list("axbc"), ("a", "b", "c")),
        ([7, 6, 5, 4], (7, 5, 4)),
        ([None] * 4, (0, 2, 3)),
        (["gene"] * 4, (0, 2, 3)),
        ([{"size": size} for size in range(4)], (0, 2, 3)),
    ],
)
@pytest.mark.parametrize(("kind", "mark"), [(rx.PyDAG, "-->"), (rx.PyGraph, "---")])
def test_rustworkx_with_a_removed_node(kind, mark, payloads, nodes):
    graph = kind()
    graph.add_nodes_from(payloads)
    graph.add_edges_from_no_data([(0, 1), (0, 2), (2, 3)])
    graph.remove_node(1)
    assert gs.Graph(graph).edges() == [(nodes[0], mark, nodes[1]), (nodes[1], mark, nodes[2])]


def test_rustworkx_without_names():
    graph = rx.PyDiGraph()
    graph.extend_from_weighted_edge_list(TRIPLES)
    check_weights(graph)
    assert gs.Graph(graph, list("abc")).edges()[0] == ("a", "-->", "b")
    graph.remove_edge(0, 2)
    assert gs.shd(CHAIN, graph.edge_list()) == 0


def test_pywhy_graphs():
    pywhy = load("pywhy_graphs")
    mixed = load("pywhy_graphs.networkx").MixedEdgeGraph
    arc, link = [("a", "b")], [("b", "c")]
    for graph, mark in [
        (pywhy.CPDAG(arc, link), "---"),
        (pywhy.CPDAG(arc, link, "arcs", "lines"), "---"),
        (pywhy.ADMG(arc, link), "<->"),
        (pywhy.PAG(arc, link), "---"),
        (pywhy.PAG(arc, incoming_bidirected_edges=link), "<->"),
        (pywhy.PAG(arc, incoming_circle_edges=link), "--o"),
        (pywhy.PAG(arc, incoming_circle_edges=[*link, ("c", "b")]), "o-o"),
        (pywhy.PAG(arc + link, incoming_circle_edges=[("c", "b")]), "o->"),
        (pywhy.AugmentedGraph(arc, link), "<->"),
        (pywhy.AugmentedPAG(arc, link), "---"),
        (mixed([nx.DiGraph(arc), nx.Graph(link)], ["directed", "bidirected"]), "<->"),
    ]:
        graph.add_node("d")
        assert gs.Graph(graph) == gs.Graph.from_edges([*arc, ("b", mark, "c")], list("abcd"))
    check_weights(pywhy.CPDAG(weighted()))


def test_pywhy_agrees_on_where_a_circle_is():
    graph = load("pywhy_graphs").PAG(incoming_circle_edges=[("a", "b"), ("b", "a")])
    graph.orient_uncertain_edge("a", "b")
    assert gs.Graph(graph).edges() == [("a", "o->", "b")]


def test_pywhy_graphs_that_cannot_be_read():
    mixed = load("pywhy_graphs.networkx").MixedEdgeGraph
    for name in "dashed", "directed":
        with pytest.raises(ValueError, match=f"type '{name}', whose marks are not known"):
            gs.Graph(mixed([nx.path_graph(2)], [name]))
    with pytest.raises(ValueError, match="'a' and 'b'"):
        gs.Graph(load("pywhy_graphs").ADMG([("a", "b")], [("a", "b")]), list("ab"))
    series = load("pywhy_graphs.classes.timeseries")
    for name in "TimeSeriesDiGraph", "StationaryTimeSeriesGraph", "StationaryTimeSeriesPAG":
        with pytest.raises(ValueError, match=r"several lags.* pass a list of \(a, mark, b\)"):
            gs.Graph(getattr(series, name)())


@pytest.mark.parametrize("container", ["array", "matrix"])
@pytest.mark.parametrize("layout", ["bsr", "coo", "csc", "csr", "dia", "dok", "lil"])
def test_every_scipy_format(layout, container):
    kind = getattr(sp, f"{layout}_{container}")
    check_weights(kind(WEIGHTS))
    assert gs.compare_graphs_many(kind(CHAIN), [kind(CHAIN > 0)])["shd"].tolist() == [0]


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.mark.filterwarnings("ignore:Sparse")
@pytest.mark.parametrize("dtype", ["float64", "float32", "float16", "bfloat16"])
def test_torch(torch, dtype):
    dense = torch.tensor(WEIGHTS, dtype=getattr(torch, dtype), requires_grad=True)
    for tensor in (
        dense,
        torch.nn.Parameter(dense),
        dense.to_sparse(),
        dense.to_sparse(1),
        dense.to_sparse_csr(),
        dense.to_sparse_csc(),
        dense.detach().to_sparse_bsr((1, 1)),
    ):
        check_weights(tensor)
    stack = torch.stack([dense, dense.T])
    for batch in stack, stack.detach().to_sparse(), stack.detach().to_sparse_csr():
        assert gs.compare_graphs_many(CHAIN, batch, threshold=0.3)["shd"].tolist() == [0, 2]
        with pytest.raises(ValueError, match="square"):
            gs.Graph(batch)


@pytest.mark.filterwarnings("ignore:Sparse")
def test_torch_types(torch):
    flags = torch.tensor(CHAIN > 0)
    assert gs.shd(flags, flags.to_sparse()) == gs.shd(CHAIN, flags.to_sparse_csr()) == 0
    check_weights(torch.tensor(WEIGHTS).to(torch.float8_e4m3fn))
    with pytest.raises(TypeError, match="numeric"):
        gs.Graph(torch.eye(2, dtype=torch.complex64))


@pytest.mark.filterwarnings("ignore:Sparse")
def test_sparse_torch_stays_sparse_and_adds_duplicates(torch):
    indices, values = [[0, 0, 1, 1], [1, 1, 2, 2]], [0.25, 0.25, 0.5, -0.5]
    tensor = torch.sparse_coo_tensor(indices, values, (10**6, 10**6))
    for source in tensor, tensor.to_sparse_csr(), tensor.to_sparse_csc():
        assert gs.Graph.from_adjacency(source, threshold=0.3).edges() == [(0, "-->", 1)]
    assert not tensor.is_coalesced()


@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16", "float8_e5m2"])
def test_jax(dtype):
    jnp = pytest.importorskip("jax.numpy")
    dense = jnp.array(WEIGHTS, dtype)
    check_weights(dense)
    batch = jnp.stack([dense, dense.T])
    assert gs.compare_graphs_many(CHAIN, batch, threshold=0.3)["shd"].tolist() == [0, 2]


def test_sparse_jax():
    sparse = pytest.importorskip("jax.experimental.sparse")
    dense = load("jax.numpy").array(WEIGHTS, "bfloat16")
    for options in {}, {"nse": 7}, {"n_batch": 1}, {"n_dense": 1}:
        check_weights(sparse.BCOO.fromdense(dense, **options))
    check_weights(sparse.BCSR.fromdense(dense))


def test_a_tensor_of_edges():
    torch = pytest.importorskip("torch")
    graph = gs.Graph.from_edges(torch.tensor([[0, 1], [1, 2], [3, 2]]))
    assert graph.edges() == gs.Graph.from_edges([(0, 1), (1, 2), (3, 2)]).edges()


def test_numbered_nodes_survive_a_file(tmp_path):
    graph, chain, path = nx.DiGraph([(1, 2), (0, 1)]), np.eye(3, k=1), str(tmp_path / "graph")
    nx.write_gml(graph, path)
    assert gs.shd(chain, load("igraph").Graph.Read_GML(path)) == 0
    nx.write_graphml(graph, path)
    assert gs.shd(chain, load("igraph").Graph.Read_GraphML(path)) == 0
    assert gs.shd(chain, load("rustworkx").read_graphml(path)[0]) == 0


def test_scores_never_turn_into_ones(tmp_path):
    chain, scores = [("a", "b"), ("b", "c")], {("a", "b"): 0.9, ("b", "c"): 0.8, ("a", "c"): 0.1}
    graph = nx.DiGraph([(*edge, {"score": np.array(score)}) for edge, score in scores.items()])
    assert gs.compare_ranking(chain, graph).auroc == 1
    graph = nx.DiGraph([(*edge, {"pvalue": score}) for edge, score in scores.items()])
    with pytest.raises(ValueError, match="'pvalue'"):
        gs.compare_ranking(chain, graph)
    (tmp_path / "scores.csv").write_text("from,to,weight\na,b,90%\nb,c,80%\na,c,10%\n")
    assert gs.read_matrix(tmp_path / "scores.csv").values[0].tolist() == [0, 0.9, 0.1]
    (tmp_path / "scores.csv").write_text("from,to,weight\na,b,high\nb,c,high\na,c,low\n")
    with pytest.raises(ValueError, match="high"):
        gs.read_matrix(tmp_path / "scores.csv")


def test_a_drop_in_does_not_order_a_learner_by_the_other_graph():
    model = load("lingam").DirectLiNGAM()
    model._adjacency_matrix = np.eye(3, k=-1)
    graph = nx.DiGraph([("b", "c"), ("a", "b")])
    for score in gs.compat.cdt.SHD, gs.compat.cdt.precision_recall:
        with pytest.raises(ValueError, match="columns of its data"):
            score(graph, model)
    assert gs.compat.cdt.SHD(graph, gs.Graph(model, list("abc"))) == 0
