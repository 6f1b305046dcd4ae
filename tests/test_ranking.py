import math

import graphscore as gs
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from sklearn import metrics

from . import families
from .families import sketch

SCORES = {
    "continuous": lambda rng, truth: rng.normal(truth, 0.7),
    "tied": lambda rng, truth: rng.normal(truth, 0.7).round(),
    "useless": lambda rng, truth: rng.integers(0, 3, truth.shape) * 0.25,
    "mostly zero": lambda rng, truth: (
        rng.normal(truth, 1) * (rng.random(truth.shape) < 0.1 + 0.5 * truth)
    ),
    "wide": lambda rng, truth: 10.0 ** rng.uniform(-300, 290 + 10.0 * truth),
    "crowded": lambda rng, truth: (
        np.where(rng.random(truth.shape) < 0.1, 1e9, 1) + 1e-13 * rng.normal(truth)
    ),
    "float32": lambda rng, truth: rng.normal(truth, 0.5).astype(np.float32),
    "int8": lambda rng, truth: rng.integers(-128, 128, truth.shape).astype(np.int8),
}


def stored(scores, kept=None):
    """As a sparse matrix that stores its zeros too."""
    cells = np.nonzero(np.ones(scores.shape) if kept is None else kept)
    return sp.coo_array((scores[cells], cells), scores.shape)


def candidates(truth, scores, directed, higher):
    strength = np.abs(scores.astype(float)) * (1 if higher else -1)
    if directed:
        chosen = ~np.eye(len(truth), dtype=bool)
        return truth[chosen] != 0, strength[chosen]
    chosen = np.triu_indices(len(truth), 1)
    return (truth + truth.T)[chosen] != 0, np.maximum(strength, strength.T)[chosen]


@pytest.mark.parametrize("kind", SCORES)
@pytest.mark.parametrize("size", [5, 64, 70, 330])
@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("higher", [True, False])
def test_values_equal_scikit_learn(rng, kind, size, directed, higher):
    truth = families.cpdag(families.dag(rng, size, size + 1))
    scores = SCORES[kind](rng, truth)
    labels, strength = candidates(truth, scores, directed, higher)
    found = gs.compare_ranking(truth, scores, directed=directed, higher_is_edge=higher)
    precision, recall, _ = metrics.precision_recall_curve(labels, strength)
    assert found.auroc == pytest.approx(metrics.roc_auc_score(labels, strength), rel=1e-12)
    assert found.average_precision == pytest.approx(
        metrics.average_precision_score(labels, strength), rel=1e-12
    )
    assert found.prevalence == labels.mean()
    assert found.best_f1 == pytest.approx(
        (2 * precision * recall / np.maximum(precision + recall, 1e-300)).max()
    )
    assert metrics.auc(found.curve.fpr, found.curve.tpr) == pytest.approx(found.auroc)
    for point in rng.integers(len(found.curve), size=5):
        chosen = strength > found.curve.thresholds[point] * (1 if higher else -1)
        assert (found.curve.tp[point], found.curve.fp[point]) == (
            labels[chosen].sum(),
            (~labels[chosen]).sum(),
        )
    for form in np.asfortranarray, sp.csr_array if higher else stored:
        assert (
            gs.compare_ranking(truth, form(scores), directed=directed, higher_is_edge=higher)
            == found
        )
        if higher:
            best = gs.Graph.from_adjacency(
                form(scores), coding="weights", threshold=found.best_threshold
            )
            assert metrics.f1_score(
                labels, candidates(truth, best.to_adjacency(), directed, True)[1] > 0
            ) == pytest.approx(found.best_f1)


SIGNED = {
    "logits": lambda rng, truth: rng.normal(4.0 * truth - 2, 2),
    "logarithms": lambda rng, truth: -(10.0 ** rng.uniform(-300, 300 - 200.0 * truth)),
    "outliers": lambda rng, truth: (
        rng.choice([1, 1, 1, 1, 0, 1e-320, 1e307, -1e307, np.inf], truth.shape)
        * rng.normal(truth, 0.7)
    ),
}


@pytest.mark.parametrize("kind", SIGNED)
@pytest.mark.parametrize(("size", "edges"), [(40, 30), (40, 500), (300, 400), (300, 20_000)])
@pytest.mark.parametrize("sign", [1, -1])
def test_every_corner_of_signed_scores(rng, kind, size, edges, sign):
    truth, other = families.dag(rng, size, edges), ~np.eye(size, dtype=bool)
    scores = SIGNED[kind](rng, truth)
    curve = gs.compare_ranking(truth, scores, signed=True, higher_is_edge=sign > 0).curve
    lines = sign * curve.thresholds[:-1]
    for counts, is_edge in (curve.tp, True), (curve.fp, False):
        own = np.sort(sign * scores[other & ((truth != 0) == is_edge)])
        assert counts.tolist() == [*(len(own) - own.searchsorted(lines, "right")), len(own)]
    assert {*(sign * scores[truth != 0])} <= {*lines} <= {*(sign * scores[other])}


def test_an_empty_estimate_scores_chance():
    found = gs.compare_ranking(sketch("0>1 1>2"), np.eye(3))
    assert (found.average_precision, found.auroc, found.directed) == (
        pytest.approx(1 / 3),
        0.5,
        True,
    )


def test_undefined_areas_are_nan_with_a_reason():
    found = gs.compare_ranking(sketch(""), np.ones((3, 3)))
    assert math.isnan(found.auroc)
    assert found.notes["average_precision"] == "the truth has no edges"
    assert (
        gs.compare_ranking(sketch("0-1 1-2 0-2"), np.ones((3, 3))).notes["auroc"]
        == "the truth has every possible edge"
    )


@pytest.mark.parametrize(
    ("name", "suffix"),
    [("alarm_moral_glasso", "abs_upper"), ("sachs_cdt_real_lingam_bootstrap", "offdiag")],
)
def test_labelled_fixtures(rng, name, suffix):
    record, truth, _ = families.learner(name)
    scores = pd.DataFrame(0.0, record["nodes"], record["nodes"])
    for (a, _, b), weight in zip(record["estimate_edges"], record["weights"], strict=True):
        scores.loc[a, b] = weight
    found = gs.compare_ranking(
        truth, scores.iloc[rng.permutation(len(scores)), rng.permutation(len(scores))]
    )
    assert found.directed == (suffix == "offdiag")
    assert found.auroc == pytest.approx(record["peer_values"][f"sklearn.roc_auc_{suffix}"])
    assert found.average_precision == pytest.approx(
        record["peer_values"][f"sklearn.average_precision_{suffix}"]
    )
    assert gs.compare_ranking(truth, scores.to_numpy(), nodes=record["nodes"]) == found
    with pytest.raises(ValueError, match="pass nodes="):
        gs.compare_ranking(truth, scores.to_numpy())


def test_sparse_scores_stay_sparse(rng):
    truth, estimate = families.sparse_dag_pair(rng, 300_000, 10_000)
    hits, edges = truth.multiply(estimate).nnz, truth.nnz
    found = gs.compare_ranking(truth, estimate)
    assert found.prevalence == edges / (300_000 * 299_999)
    assert found.best_f1 == pytest.approx(2 * hits / (edges + estimate.nnz))


@pytest.mark.parametrize("form", [np.array, sp.coo_array])
def test_scores_with_nan_on_the_diagonal_are_no_endpoint_codes(form):
    scores = np.array([[0, 1, 0], [-1, np.nan, 0], [0, 0, 0]])
    assert gs.compare_ranking(sketch("0-1"), form(scores)).auroc == 1


def test_sparse_duplicates_add_up_exactly():
    scores = sp.coo_array(([2**60, 1, 2**60], ([0, 0, 1], [1, 1, 0])))
    assert gs.compare_ranking(np.eye(2, k=1), scores).auroc == 1
