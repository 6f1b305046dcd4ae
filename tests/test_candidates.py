"""Which pairs are ranked, and by what."""

import json

import graphscore as gs
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from graphscore._cli import main

from . import families
from .families import FIXTURES, sketch
from .reference import ranking as reference
from .test_ranking import stored


def assert_measures(found, expected):
    assert {name: getattr(found, name) for name in expected} == pytest.approx(
        expected, nan_ok=True, rel=1e-11
    )


@pytest.mark.parametrize("size", [6, 64, 90, 310])
@pytest.mark.parametrize("choice", ["nodes", "regulators", "cells", "mask", "edges"])
def test_every_choice_and_form_agrees_with_the_definitions(rng, size, choice):
    for _ in range(12 if size < 100 else 2):
        truth = rng.random((size, size)) < 2 / size
        truth[rng.random(size) < 0.3] = False
        directed, signed, higher = (bool(flag) for flag in rng.integers(2, size=3))
        scores = rng.normal(truth, 1).round(rng.choice([0, 1, 9]))
        off = ~np.eye(size, dtype=bool)
        mask = {
            "nodes": off,
            "regulators": off & (truth & off).any(axis=1, keepdims=True),
            "cells": off | ~off,
        }.get(choice, off & (rng.random(off.shape) < 0.6))
        given = {
            "mask": np.asfortranarray(mask) if signed else mask,
            "edges": gs.Graph(sp.csr_array(mask)),
        }.get(choice, choice)
        triangle = np.tri(size, dtype=bool) if rng.integers(2) else np.tri(size, dtype=bool).T
        some = rng.random(off.shape) < 0.5
        forms = [
            (scores, True),
            (np.asfortranarray(scores), True),
            (scores * triangle, triangle),
            (stored(scores, some), some),
        ]
        for form, kept in forms:
            strength = (scores if signed else abs(scores)) * (1 if higher else -1)
            strength = np.where(kept, strength, 0 if higher and not signed else -np.inf)
            labels, flat = reference.flat(truth, strength, mask, directed)
            if labels.all() or not labels.any():
                continue
            seen = np.where(kept, scores, 0)[mask if directed else mask | mask.T]
            floor = 0 if higher and not (signed and (seen < 0).any()) else -np.inf
            options = {"signed": signed, "directed": directed, "higher_is_edge": higher}
            found = gs.compare_ranking(truth, form, candidates=given, **options)
            assert_measures(found, reference.measures(labels, flat, floor, 0 if higher else np.nan))


def write(folder, **texts):
    for name, text in texts.items():
        (folder / name).write_text(text.replace(" / ", "\n"))
    return [folder / name for name in texts]


@pytest.mark.parametrize("more", ["", " / x,y,0 / z,w,0", " / a,b,.5"])
def test_scores_cannot_change_what_a_gold_standard_ranks(tmp_path, more):
    gold, scores = write(tmp_path, gold="t,a,1 / t,b,0", scores="t,a,.1 / t,b,.9" + more)
    frame = pd.read_csv(gold, names=["TF", "target", "weight"])
    relabelled = gs.read_graph(gold).relabel(str.upper).relabel(str.lower)
    for truth in gs.read_graph(gold), gs.read_matrix(gold), frame, relabelled:
        found = gs.compare_ranking(truth, gs.read_matrix(scores))
        assert (found.auroc, found.prevalence) == (0, 0.5)


def test_a_gold_standard_limits_a_labelled_matrix_too(rng):
    names = list("dcbae")
    scores = pd.DataFrame(rng.random((5, 5)), names, names)
    gold = [(a, b, int(rng.integers(2))) for a in "ab" for b in "abcd" if a != b]
    labels, flat = zip(*((weight == 1, scores.loc[a, b]) for a, b, weight in gold), strict=True)
    expected = reference.measures(np.array(labels), np.array(flat))
    assert_measures(gs.compare_ranking(gold, scores), expected)
    assert_measures(gs.compare_ranking(gold, scores, nodes=list("abcdef")), expected)
    assert_measures(gs.compare_ranking(gold, scores.to_numpy(), nodes=names), expected)


def test_other_tables_of_zeros_and_ones_ask():
    gold = [("a", "b", 1), ("a", "c", 0), ("b", "d", 0), ("d", "b", 0), ("c", "d", 1)]
    scores = [("a", "b", 0.5), ("a", "c", 0.7), ("b", "a", 0.9), ("b", "d", 0.1)]
    with pytest.raises(ValueError, match=r"candidates='listed'.*candidates='nodes'"):
        gs.compare_ranking(gold, scores)
    listed = gs.compare_ranking(gold, scores, candidates="listed")
    assert (listed.prevalence, listed.auroc) == (2 / 5, pytest.approx(2.5 / 6))
    assert gs.compare_ranking(gold, scores, candidates="nodes").prevalence == 2 / 12
    with pytest.raises(ValueError, match="no table that lists non-edges"):
        gs.compare_ranking([("a", "b")], scores, candidates="listed")


def test_two_edge_lists_ask_when_the_scores_name_further_nodes():
    truth, scores = [("a", "b"), ("b", "c")], [("a", "b", 0.5), ("x", "a", 0.7)]
    with pytest.raises(ValueError, match=r"names 'x'.*candidates='nodes'.*nodes=\[\.\.\.\]"):
        gs.compare_ranking(truth, scores)
    choices = [{"candidates": "nodes"}, {"candidates": "regulators"}, {"nodes": list("abcx")}]
    found = [gs.compare_ranking(truth, scores, **options).prevalence for options in choices]
    assert found == [2 / 6, 2 / 4, 2 / 12]


def test_logits_ask_and_weights_do_not(rng):
    truth = families.dag(rng, 30, 60)
    logits = rng.normal(6.0 * truth - 4, 1)
    expected = gs.compare_ranking(truth, 1 / (1 + np.exp(-logits))).auroc
    crowded = np.triu(np.ones((30, 30)), 1)
    for graph, scores in (truth, logits), (truth, -np.logaddexp(0, -logits)):
        with pytest.raises(ValueError, match=r"may be logits.*signed=True.*signed=False"):
            gs.compare_ranking(graph, scores)
        assert gs.compare_ranking(graph, scores, signed=True).auroc == expected > 0.99
    with pytest.raises(ValueError, match="twice the size"):
        gs.compare_ranking(crowded, rng.normal(8 * crowded - 6, 0.5))
    for case in json.loads((FIXTURES / "more_learners" / "dagma.json").read_text()):
        assert gs.compare_ranking(np.array(case["truth"]), np.array(case["W_est"])).auroc > 0.9
    precision = 7 * np.eye(6) - np.ones((6, 6)) - 0.1 * (sketch("0-1 2-3", 6) != 0)
    assert gs.compare_ranking(sketch("0-1 2-3", 6), precision).auroc == 1


def test_causal_learns_matrix_is_no_scores():
    chain = sketch("0>1 1>2").astype(int)
    with pytest.raises(ValueError, match="endpoint marks"):
        gs.compare_ranking(chain, chain.T - chain)


def test_p_values_that_are_left_out_rank_last_and_a_zero_first():
    truth = sketch("0-1 1-2", 4)
    upper = np.triu(np.where(truth, 0.01, 0.5), 1)
    upper[0, 1] = 0
    names = list("abcd")
    listed = [(names[a], names[b], upper[a, b]) for a, b in [(0, 1), (1, 2), (0, 2), (2, 3)]]
    forms = [upper, upper.T, stored(upper, np.triu(truth)), listed]
    for scores in forms:
        assert gs.compare_ranking(truth, scores, higher_is_edge=False, nodes=names).auroc == 1
    frames = (pd.DataFrame(cells, names, names) for cells in (truth, upper))
    assert gs.compare_ranking(*frames, higher_is_edge=False, nodes=list("cadbe")).auroc == 1


def test_the_diagonal_may_be_nan_and_large_integers_stay_distinct(tmp_path):
    truth = sketch("0>1 1>2")
    scores = np.where(np.eye(3), np.nan, truth + 0.5)
    pd.DataFrame(scores, list("abc"), list("abc")).to_csv(tmp_path / "scores.csv")
    for form in scores, sp.csr_array(scores), gs.read_matrix(tmp_path / "scores.csv").values:
        assert gs.compare_ranking(truth, form).auroc == 1
    with pytest.raises(ValueError, match=r"scores\[0, 0\] is NaN"):
        gs.compare_ranking(truth, scores, candidates="cells")
    large = 2**60 + truth.astype(np.int64)
    for form in large, -large, large.astype(np.uint64), large.tolist(), sp.csr_array(large):
        found = gs.compare_ranking(truth, form, signed=False)
        assert (found.auroc, found.best_threshold) == (1, 2.0**60)


def test_the_command_takes_candidates_and_signs(tmp_path, capsys):
    logits = "a,b,-1 / a,c,-5 / b,a,-4 / b,c,-2 / c,a,-6 / c,b,-.5"
    files = write(tmp_path, truth="a,b / b,c", scores=logits, pairs="a,b / a,c")
    truth, scores, pairs = map(str, files)
    assert main(["ranking", truth, scores]) == 2
    assert "--signed to rank them by value or --no-signed" in capsys.readouterr().err
    for option, auroc in (
        ([], 0.75),
        (["--candidates", "regulators"], 1),
        (["--candidates", pairs], 1),
    ):
        assert main(["ranking", truth, scores, "--signed", "--format", "json", *option]) == 0
        assert json.loads(capsys.readouterr().out)[0]["auroc"] == auroc


def test_a_log_probability_of_zero_is_an_early_guess():
    scores = np.array([[0, -1, -2], [0, 0, -3], [-4, -5, 0.0]])
    assert gs.compare_ranking(sketch("1>0", 3), scores, signed=True).early_precision == 1
