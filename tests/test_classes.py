"""MAGs, PAGs, and CPDAGs under interventions and knowledge. Ctrl-C is in test_limits.py."""

import json
from itertools import combinations, product

import graphscore as gs
import numpy as np
import pytest

from . import families, peers
from .reference import classes as reference


def recorded(name):
    record = json.loads((families.FIXTURES / f"{name}.json").read_text())
    return record["cases"] if isinstance(record, dict) else record


def drawn(text):
    """From edges such as "a-->b bo-oc"."""
    edges = [(edge[0], edge[1:4], edge[4]) for edge in text.split()]
    return gs.Graph.from_edges(edges, sorted({edge[at] for edge in edges for at in (0, 2)}))


def marks(graph):
    return reference.mixed(graph.nodes, graph.edges())


def graph_of(mixed):
    return gs.Graph.from_edges(reference.triples(mixed), list(mixed))


def random_dag(rng, size, edges, family=families.sparse_dag):
    return reference.of_dag(range(size), np.transpose(family(rng, size, edges).nonzero()).tolist())


def with_hidden(rng, dag, confounders, selections):
    """Adds latent parents and selected children, each of two nodes."""
    size, edges = len(dag), reference.triples(dag)
    added = range(size, size + confounders + selections)
    for node in added:
        mark = "-->" if node < size + confounders else "<--"
        edges += [(node, mark, other) for other in families.some_nodes(rng, size, 2)[0]]
    return reference.mixed(range(added.stop), edges), [*added[:confounders]], [*added[confounders:]]


def assert_classes(dag, latent, selection, mag, pag):
    graph = graph_of(dag)
    found = graph.to_mag(latent, selection), graph.to_pag(latent, selection)
    assert [*map(marks, found)] == [mag, pag], (graph.edges(), latent, selection)
    assert found[0].nodes == found[1].nodes == tuple(mag)
    assert marks(found[0].to_mag()) == mag
    assert marks(found[0].to_pag()) == pag
    assert gs.shd(*found, level="pag") == 0


@pytest.mark.parametrize("case", recorded("pag"))
def test_small_cases_of_pcalg(case):
    graph = gs.Graph.from_edges(case["edges"], range(case["d"]))
    for name, method in ("mag", graph.to_mag), ("pag", graph.to_pag):
        found = method(case["latent"], case["selection"])
        assert found.to_adjacency(coding="pcalg_pag").tolist() == case[name]


@pytest.mark.parametrize("case", recorded("pag_large"))
def test_large_cases_of_pcalg_and_tetrad(case):
    observed = [node for node in range(case["d"]) if node not in case["latent"]]
    mag, pag = (
        reference.mixed(
            observed,
            [
                (observed[i], f"{' o<-'[at_i]}-{' o>-'[at_j]}", observed[j])
                for i, j, at_i, at_j in case[name]
            ],
        )
        for name in ("mag", "pag")
    )
    assert_classes(reference.of_dag(range(case["d"]), case["edges"]), case["latent"], [], mag, pag)


def assert_definitions(dag, latent, selection):
    mag = reference.mag_by_definition(dag, latent, selection)
    assert_classes(dag, latent, selection, mag, reference.pag_by_enumeration(mag))


def test_every_dag_of_four_nodes_with_every_choice_of_hidden_ones(rng):
    pairs = list(combinations(range(4), 2))
    for arcs, roles in product(reference.subsets(pairs), product("ols", repeat=4)):
        order = rng.permutation(4).tolist()
        dag = reference.of_dag(range(4), [(order[a], order[b]) for a, b in arcs])
        latent, selection = ([order[v] for v in range(4) if roles[v] == role] for role in "ls")
        assert_definitions(dag, latent, selection)


def test_larger_dags_against_the_definitions(rng):
    for size, repeats in (4, 300), (5, 40):
        for _ in range(repeats):
            dag = random_dag(rng, size, rng.integers(5))
            dag, *hidden = with_hidden(rng, dag, rng.integers(4), rng.choice([0, 0, 1, 2, 4]))
            if len(reference.triples(reference.mag_by_ancestors(dag, *hidden))) <= 6:
                assert_definitions(dag, *hidden)


@pytest.mark.parametrize("density", [0.7, 1.5, 3])
def test_larger_dags_against_the_rules(rng, density):
    for _ in range(250):
        size = int(rng.integers(7, 20))
        dag = random_dag(rng, size, int(density * size))
        dag, latent, selection = with_hidden(rng, dag, *rng.choice([0, 0, 2, 6], 2))
        inner = families.some_nodes(rng, size, rng.integers(4), rng.choice([0, 0, 1]))
        hidden = latent + inner[0], selection + inner[1]
        mag = reference.mag_by_ancestors(dag, *hidden)
        assert_classes(dag, *hidden, mag, reference.pag_by_rules(mag))


@pytest.mark.parametrize("family", [families.sparse_dag, families.banded_dag])
@pytest.mark.parametrize("edges", [300, 450])
def test_hundreds_of_nodes_against_the_rules(rng, family, edges):
    dag, [latent] = random_dag(rng, 200, edges, family), families.some_nodes(rng, 200, 30)
    mag = reference.mag_by_districts(dag, latent)
    assert_classes(dag, latent, [], mag, reference.pag_by_rules(mag))


def test_relabelling_and_reordering_commute(rng):
    for _ in range(30):
        graph = gs.Graph(families.dag(rng, 40, 70))
        latent, selection, targets = families.some_nodes(rng, 40, 8, rng.integers(3), 3)
        known = [(a, b) for a, _, b in graph.edges()[::9]]
        name = dict(enumerate(f"n{number}" for number in rng.permutation(40)))
        other = gs.Graph(graph.relabel(name), sorted(name.values()))
        renamed = [[*map(name.get, nodes)] for nodes in (latent, selection, targets, *known)]
        for method in gs.Graph.to_mag, gs.Graph.to_pag:
            assert method(graph, latent, selection).relabel(name) == method(other, *renamed[:2])
        refined = graph.to_cpdag([targets], known).relabel(name)
        assert refined == other.to_cpdag([renamed[2]], renamed[3:])


def test_a_bidirected_edge_is_a_latent_parent_and_nodes_can_be_hidden_in_stages(rng):
    for _ in range(100):
        dag, confounders, selection = with_hidden(rng, random_dag(rng, 9, 10), 3, rng.integers(3))
        graph, [latent] = graph_of(dag), families.some_nodes(rng, 9, 2)
        mag = graph.to_mag(confounders, selection)
        assert mag.to_pag(latent) == graph.to_pag(latent + confounders, selection)
    explicit = drawn("a-->b b-->c c-->d u-->b u-->d")
    assert drawn("a-->b b-->c c-->d b<->d").to_mag() == explicit.to_mag("u")
    assert explicit.to_mag("u") == drawn("a-->b b-->c c-->d b-->d a-->d")


def test_a_cpdag_has_the_pag_of_each_of_its_dags(rng):
    for _ in range(30):
        dag = random_dag(rng, 6, rng.integers(4, 10))
        hidden = families.some_nodes(rng, 6, rng.integers(3), rng.integers(2))
        found = marks(graph_of(dag).to_cpdag().to_pag(*hidden))
        for other in reference.equivalent_dags(dag)[:4]:
            assert found == reference.pag_by_rules(reference.mag_by_ancestors(other, *hidden))


def test_a_long_chain_of_latent_nodes():
    size = 200_000
    fork = gs.Graph.from_edges([(node, node + 1) for node in range(size)] + [(0, -1)])
    assert fork.to_mag(range(size)).edges() == [(size, "<->", -1)]


@pytest.mark.parametrize(
    "text",
    [
        "a-->b b-->c b-->d u-->c u-->d e-->c",
        "a-->b u-->b u-->c d-->c",
        "a-->c b-->c c-->d u-->d u-->e f-->e",
    ],
)
def test_fci_on_plentiful_data_finds_our_pag(rng, text):
    graph, rows = drawn(text), 20_000
    weights = graph.to_adjacency() * rng.uniform(0.6, 0.9, (len(graph.nodes),) * 2)
    data = rng.standard_normal((rows, len(weights))) @ np.linalg.inv(np.eye(len(weights)) - weights)
    truth, fci = graph.to_pag("u"), peers.load("causallearn.search.ConstraintBased.FCI").fci
    found = fci(data[:, :-1], alpha=0.001, show_progress=False, node_names=list(truth.nodes))
    assert gs.shd(truth, found) == gs.shd(graph.to_mag("u"), found, level="pag") == 0


def test_the_pag_level_changes_just_the_dags_cpdags_and_mags():
    """On every graph of three nodes, and every eleventh of four that has no circle."""
    symbols = ["", "-->", "<--", "<->", "---"]
    small = [(3, chosen) for chosen in product([*symbols, "o->", "o-o"], repeat=3)]
    for size, chosen in small + [(4, chosen) for chosen in product(symbols, repeat=6)][::11]:
        pairs = zip(combinations(range(size), 2), chosen, strict=True)
        mixed = reference.mixed(range(size), [(a, mark, b) for (a, b), mark in pairs if mark])
        graph, expected = graph_of(mixed), mixed
        if graph.kind == "cpdag":
            dags = reference.equivalent_dags(mixed)
            dag = next(dag for dag in dags if reference.shared_marks(dags, "-") == mixed)
            expected = reference.pag_by_enumeration(dag)
        elif graph.kind != "pag" and reference.is_ancestral(mixed):
            separated = {(a, b) for a, b, _ in reference.separations(mixed)}
            if len(separated) == chosen.count(""):
                expected = reference.pag_by_enumeration(mixed)
        for given in graph, graph_of(expected):
            rows = gs.edge_diff(given, np.zeros((size, size)), level="pag")
            found = [(row.a, row.truth, row.b) for row in rows]
            assert reference.mixed(range(size), found) == expected


@pytest.mark.parametrize(
    "text",
    [
        "a<->b b<->c c<->d d<->a",
        "a---b b---c c---d d---a",
        # Not maximal, not ancestral, and cyclic.
        "a<->b b<->c c<->d b-->d c-->a",
        "a-->b b-->c a<->c",
        "a-->b b-->c c-->a",
    ],
)
def test_graphs_with_no_circle_that_the_pag_level_keeps(text):
    graph = drawn(text)
    assert gs.edge_diff(graph, graph, level="pag") == gs.edge_diff(graph, graph)


def test_the_cpdag_level_refuses_circles():
    dag, pag = drawn("a-->b c-->b"), drawn("ao->b co->b")
    for score in gs.shd, gs.compare_graphs, gs.edge_diff:
        with pytest.raises(ValueError, match=r"^estimate has the edge 'a' o-> 'b'.*level='pag'"):
            score(dag, pag, level="cpdag")
    with pytest.raises(ValueError, match=r"^estimates\[1\]: estimate has the edge 'a' o-> 'b'"):
        gs.compare_graphs_many(dag, [dag, pag], level="cpdag")
    with pytest.raises(ValueError, match=r"truth has the edge 'a' o-> 'b'.*level='pag'"):
        gs.compare_graphs_many(pag, [dag, dag], level="cpdag")
    estimates = [dag, pag, drawn("a-->b b-->c")]
    assert gs.compare_graphs_many(dag, estimates, level="pag")["shd"].tolist() == [0, 0, 2]


@pytest.mark.parametrize("case", recorded("icpdag") + recorded("more_learners/gies"))
def test_recorded_interventions(case):
    truth = gs.Graph(case["dag"]).to_cpdag(case["targets"])
    assert truth.to_adjacency().tolist() == case["icpdag"]
    if "gies" in case:
        assert (gs.shd(truth, case["gies"]) == 0) == (case["gies"] == case["icpdag"])


@pytest.mark.parametrize("case", recorded("mpdag"))
def test_recorded_knowledge(case):
    graph = gs.Graph(case["cpdag"])
    if case["mpdag"] is None:
        with pytest.raises(ValueError, match=r"^known has"):
            graph.to_cpdag(known=case["required"])
    else:
        assert graph.to_cpdag(known=case["required"]).to_adjacency().tolist() == case["mpdag"]


def test_interventions_and_knowledge_against_enumeration(rng):
    for size in [4] * 60 + [5] * 120 + [6] * 40:
        # The moral graph of a DAG is often chordal, and so has a large class.
        dense = gs.Graph(np.triu(families.dag(rng, size, size * 2))).moral().to_adjacency()
        graph = gs.Graph(np.triu(dense) if size > 4 else families.dag(rng, size, rng.integers(7)))
        dag, cpdag = marks(graph), graph.to_cpdag()
        dags, arcs = reference.equivalent_dags(dag), [(a, b) for a, _, b in graph.edges()]
        for count in 0, 1, 1, 2, 3:
            known = [arcs[at] for at in rng.permutation(len(arcs))[:count]]
            targets = families.some_nodes(rng, size, *rng.integers(3, size=rng.integers(3)))
            expected = reference.class_by_enumeration(dag, dags, targets, known)
            assert marks(graph.to_cpdag(targets, known)) == expected
            known = [arc[:: rng.choice([1, -1])] for arc in known]
            if expected := reference.class_by_enumeration(dag, dags, known=known):
                assert marks(cpdag.to_cpdag(known=known)) == expected
            else:
                with pytest.raises(ValueError, match=r"^known has"):
                    cpdag.to_cpdag(known=known)


def test_larger_interventions_against_gies(rng):
    essential = peers.load("gies.utils").replace_unprotected
    for _ in range(20):
        matrix = np.triu(gs.Graph(families.dag(rng, 14, 20)).moral().to_adjacency()).astype(int)
        targets = [[], *(families.some_nodes(rng, 14, rng.integers(4))[0] for _ in range(2))]
        assert gs.shd(gs.Graph(matrix).to_cpdag(targets), essential(matrix, targets)) == 0


def test_causal_distances_refuse_a_refined_class():
    chain = drawn("a-->b b-->c")
    for refined in chain.to_cpdag(targets="c"), chain.to_cpdag(known=[("b", "c")]):
        assert refined == drawn("a---b b-->c")
        for distance in gs.aid, gs.sid, gs.sid_bounds:
            with pytest.raises(ValueError, match=r"must be a DAG|neither a DAG nor a CPDAG"):
                distance(chain, refined)


def test_the_ways_to_name_hidden_nodes(saved):
    fork = gs.Graph(families.sketch("1>0 1>2"))
    for latent in 1, np.int64(1), [1], {1}, (1, 1), np.array([1]), range(1, 2), iter([1]):
        assert fork.to_mag(latent).edges() == [(0, "<->", 2)]
    assert fork.to_mag(0).nodes == (1, 2)
    assert fork.to_mag([]) == fork
    assert fork.to_pag(range(3)).nodes == ()
    assert fork.relabel({1: "cause"}).to_mag("cause").nodes == (0, 2)
    lagged = fork.relabel(lambda node: ("x", node))
    assert lagged.to_mag(("x", 1)) == lagged.to_mag([("x", 1)])
    assert gs.read_graph(saved("from,to\n7,8\n7,9\n")).to_mag(7).edges()[0][1] == "<->"


def test_an_estimate_cannot_bring_a_hidden_node_back():
    edges = [("u", "a"), ("u", "b")]
    with pytest.raises(ValueError, match="only estimate has 'u'"):
        gs.shd(gs.Graph(edges).to_pag("u"), edges)


def test_the_ways_to_name_targets_and_arcs():
    chain = gs.Graph(families.sketch("0>1 1>2"))
    expected = gs.Graph(families.sketch("0-1 1>2"))
    for targets in 2, [2], {2}, [[], [2]], [set(), 2], np.array([[2]]), iter([(2,)]), [[0, 1]]:
        assert chain.to_cpdag(targets) == expected
    arcs = [(1, 2)], (1, 2), [(1, "-->", 2)], [[2, "<--", 1]], np.array([[1, 2]]), iter([(1, 2)])
    for known in arcs:
        assert chain.to_cpdag(known=known) == expected
    assert chain.to_cpdag(None, None) == chain.to_cpdag([[]]) == chain.to_cpdag([[0, 1, 2]])
    assert chain.to_cpdag().to_cpdag([[], [0, 1, 2]]) == chain.to_cpdag()


CHAIN, PATH = drawn("a-->b b-->c"), drawn("a---b b---c")
TRIANGLE = drawn("a---b b---c a---c")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: drawn("a-->b b-->c c-->a c<->d").to_pag(), "cycle: 'a' --> 'b' --> 'c' --> 'a'"),
        (lambda: drawn("a-->b b-->a").to_mag(), "cycle: 'a' --> 'b' --> 'a'"),
        (lambda: drawn("a-->a a-->b").to_mag("a"), "self-loop: 'a' --> 'a'"),
        (lambda: drawn("ao->b").to_pag(), "a DAG, a CPDAG or a MAG, but has the edge 'a' o-> 'b'"),
        (lambda: drawn("a-->b b---c").to_pag(), "'b' --- 'c' meets an arrowhead"),
        (lambda: PATH.to_mag("b"), "is a CPDAG, .* 'a' --- 'b' .*to_pag"),
        (lambda: drawn("a-->c b-->c a-->d b-->d c---d").to_mag(), "is a CPDAG, .* 'c' --- 'd'"),
        (lambda: CHAIN.to_pag("ab"), "latent has 'ab', but the nodes of the graph are 'a', 'b'"),
        (lambda: CHAIN.to_pag(selection=["a", np.int64(7)]), "selection has 7, but"),
        (lambda: CHAIN.to_pag(["a", "b"], "b"), "latent and selection both have 'b'"),
        (lambda: gs.Graph(np.eye(3, k=1)).to_pag(-1), "latent has -1, but"),
        (lambda: gs.Graph(np.eye(2, k=1)).to_pag(np.array([True, False])), "not be a mask"),
        (lambda: gs.Graph(np.eye(3, k=1)).to_cpdag(np.eye(3, dtype=int)), "not be a mask"),
        (lambda: CHAIN.relabel({"c": ("a", "b")}).to_pag(("a", "b")), "a node and also several"),
        (
            lambda: CHAIN.to_cpdag(["a", "b"]),
            r"targets=\[\['a'\], \['b'\]\] if each .* or targets=\[\['a', 'b'\]\] if all",
        ),
        (lambda: CHAIN.to_cpdag([{"a"}, {"z"}]), "targets has 'z', but"),
        (lambda: PATH.to_cpdag([{"a"}]), "must be a DAG .* 'a' --- 'b'"),
        (lambda: CHAIN.to_cpdag(known=[("a", "z")]), "known has 'z', but"),
        (lambda: CHAIN.to_cpdag(known=[("a", "c")]), "'a' --> 'c', but the graph has no edge"),
        (lambda: CHAIN.to_cpdag(known=[("a", "a")]), "'a' --> 'a', but the graph has no edge"),
        (lambda: CHAIN.to_cpdag(known=[("b", "a")]), "'b' --> 'a', but the graph has 'a' --> 'b'"),
        (
            lambda: PATH.to_cpdag(known=[("a", "b"), ("c", "b")]),
            "'c' --> 'b', but its arcs up to 'a' --> 'b' force 'b' --> 'c'",
        ),
        (
            lambda: TRIANGLE.to_cpdag(known=[("a", "b"), ("b", "c"), ("c", "a")]),
            "'c' --> 'a', but its arcs up to 'b' --> 'c' force 'a' --> 'c'",
        ),
        (lambda: CHAIN.to_cpdag(known=[("a", "---", "b")]), "an arc is"),
        (lambda: CHAIN.to_cpdag(known=["ab", "bc", "ac"]), "an arc is"),
        (lambda: CHAIN.to_cpdag(known=[{"a", "b"}]), "an arc is"),
        (lambda: CHAIN.to_cpdag(known={"a", "b"}), "an arc is"),
    ],
)
def test_an_error_shows_what_is_wrong(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: CHAIN.to_pag([["a"]]), r"latent has \['a'\] where a node should be"),
        (lambda: CHAIN.to_cpdag({"first": ["a"]}), "targets cannot be a dict"),
        (lambda: CHAIN.to_cpdag(known="ab"), "known must be a list of arcs"),
    ],
)
def test_an_option_of_the_wrong_type(call, message):
    with pytest.raises(TypeError, match=message):
        call()


def test_knowledge_as_a_table_or_a_graph():
    chain, expected = gs.Graph([(0, 1), (1, 2)]), [(0, "---", 1), (1, "-->", 2)]
    table = peers.load("pandas").DataFrame({"from": [1], "to": [2]})
    for known in table, peers.load("networkx").DiGraph([(1, 2)]):
        assert chain.to_cpdag(known=known).edges() == expected
    with pytest.raises(TypeError, match="targets cannot be a DataFrame"):
        chain.to_cpdag(table)
