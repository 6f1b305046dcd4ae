"""Nodes that a file, a library's graph or the command declares to be hidden."""

import json
import pickle
from functools import partial

import graphscore as gs
import numpy as np
import pytest
from graphscore._cli import main

from . import peers
from .test_classes import drawn, recorded

TETRAD = "Graph Nodes:\na;(L);b;c\n\nGraph Edges:\n1. L --> a\n2. L --> b\n3. c --> b\n"


def declaring(saved):
    arcs = [("L", "a"), ("L", "b"), ("c", "b")]
    return gs.read_graph(saved(TETRAD)), peers.load("pgmpy.base").DAG(arcs, latents={"L"})


def test_declared_latents_are_remembered(saved):
    for truth in declaring(saved):
        graph = pickle.loads(pickle.dumps(gs.Graph(truth)))
        assert graph.latent == graph.to_cpdag().latent == gs.Graph(truth, list("cba")).latent
        assert graph.relabel(str.lower).latent == ("l",)
        assert graph.to_mag() == drawn("a<->b c-->b")
        assert graph.to_pag() == drawn("ao->b co->b")
        assert graph.to_mag(latent=()) == drawn("L-->a L-->b c-->b")
    selected = gs.read_graph(saved("Graph Nodes:\na;b;[S]\n\nGraph Edges:\na --> S\nb --> S\n"))
    assert (selected.selection, selected.to_mag()) == (("S",), drawn("a---b"))


def test_the_pag_level_hides_declared_latents(saved):
    perfect, nodes = drawn("ao->b co->b"), list("abc")
    bare = np.array([[0, 1, 0], [0, 0, 0], [0, 1, 0]])
    for truth in declaring(saved):
        for estimate in perfect, perfect.edges(), drawn("a<->b c-->b"), truth:
            assert gs.shd(truth, estimate, level="pag") == 0
        for named in nodes, [*nodes, "L"]:
            assert gs.compare_graphs(truth, bare, level="pag", nodes=named).shd == 0
            table = gs.compare_graphs_many(
                truth, np.array([bare, bare.T]), level="pag", nodes=named
            )
            assert table["shd"].tolist() == [0, 2]
        assert gs.compare_posterior(truth, iter([perfect]), level="pag").expected_shd == 0
        assert {pair.verdict for pair in gs.edge_diff(truth, perfect, level="pag")} == {"right"}


@pytest.mark.parametrize(
    "score",
    [
        gs.shd,
        partial(gs.compare_graphs, level="cpdag"),
        partial(gs.shd, nodes=list("abc")),
        gs.sid,
        gs.compare_v_structures,
        gs.compare_ranking,
        partial(gs.compare_precision, measures="edges"),
        lambda truth, estimate: gs.compare_graphs_many(truth, [estimate]),
        lambda truth, estimate: gs.compare_posterior(truth, [estimate]),
    ],
)
def test_declared_latents_are_never_scored_in_silence(saved, score):
    for truth in declaring(saved):
        with pytest.raises(ValueError, match=r"truth declares 'L' to be latent.*level='pag'"):
            score(truth, [("a", "b"), ("c", "b")])


@pytest.mark.parametrize("case", recorded("more_learners/fci"))
def test_made_up_names_are_pointed_to_the_observed_ones(case):
    names = [f"X{number + 1}" for number in range(len(case["observed"]))]
    found = gs.Graph.from_adjacency(case["fci_graph"], names, coding="causal_learn")
    with pytest.raises(ValueError, match=r"to_pag\(latent="):
        gs.shd(case["dag"], found, level="pag")
    truth = gs.Graph(case["dag"]).to_pag(case["latents"])
    if truth.nodes != tuple(range(len(names))):
        with pytest.raises(ValueError, match=r"nodes=\[\.\.\.\] with the observed nodes"):
            gs.shd(truth, found)
    renamed = found.relabel(dict(zip(names, case["observed"], strict=True)))
    assert gs.shd(truth, found, nodes=case["observed"]) == gs.shd(truth, renamed)


def test_the_command_hides_nodes(saved, capsys):
    def shd(*words):
        assert main(["graphs", *map(str, words), "--format", "json"]) == 0
        return json.loads(capsys.readouterr().out)[0]["shd"]

    named = saved("a,o->,b\nc,o->,b\n", "named.csv")
    made_up = saved("Graph Nodes:\nX1;X2;X3\n\nGraph Edges:\nX1 o-> X2\nX3 o-> X2\n", "fci.txt")
    listed, tetrad = saved("from,to\nL,a\nL,b\nc,b\n", "listed.csv"), saved(TETRAD, "tetrad.txt")
    bare = saved("0,0,0,0\n1,0,1,0\n0,0,0,0\n0,0,1,0\n", "bare.csv")
    assert shd(listed, named, "--latent", "L") == shd(tetrad, named, "--level", "pag") == 0
    assert shd(listed, made_up, "--latent", "L", "--nodes", "a,b,c") == 0
    assert shd(tetrad, made_up, "--level", "pag", "--nodes", "a,b,c") == 0
    assert shd(bare, made_up, "--latent", "L", "--nodes", "a,L,b,c") == 0
    assert shd(bare, made_up, "--latent", "1", "--nodes", "0,2,3") == 0
    alone = saved("a,o-o,b\n", "alone.csv")
    assert (
        shd(listed, alone, "--latent", "L", "--latent", "c")
        == shd(tetrad, alone, "--latent", "c")
        == 0
    )
    assert main(["graphs", str(tetrad), str(named)]) == 2
    assert "--level pag" in capsys.readouterr().err


def test_a_truth_with_confounders_that_is_no_mag_is_not_scored_against_a_pag_as_it_is():
    truth = drawn("a-->b b-->c a<->c")
    with pytest.raises(ValueError, match=r"is no MAG.*to_pag\(\)"):
        gs.shd(truth, truth.to_pag(), level="pag")


def test_naming_another_latent_leaves_the_declared_ones_declared(saved):
    truth = gs.read_graph(saved(TETRAD)).to_pag(latent="c")
    for level in "graph", "pag":
        with pytest.raises(ValueError, match="truth declares 'L'"):
            gs.shd(truth, [("a", "o-o", "b")], level=level)


def test_a_made_up_name_is_not_taken_for_a_latent_of_that_name(saved):
    truth = gs.read_graph(saved("Graph Nodes:\nX1;(X2);X3\n\nGraph Edges:\nX2 --> X1\nX2 --> X3\n"))
    with pytest.raises(ValueError, match="truth declares 'X2'"):
        gs.shd(truth, [("X1", "o-o", "X2")])
