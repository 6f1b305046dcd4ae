"""The losses where rounding is hardest on them, and on grids, which have closed forms."""

import functools
import itertools
import math

import graphscore as gs
import numpy as np
import pytest
import scipy.sparse as sp

from . import families
from .reference import precision as reference

EPSILON = np.finfo(float).eps


def scaled_condition(matrix):
    scale = matrix.diagonal() ** -0.5
    return np.linalg.cond(matrix * scale * scale[:, None])


def assert_kl_is_accurate(truth, estimate):
    expected = reference.exact_losses(truth, estimate)["kl"]
    allowed = max(1e-10, 10 * scaled_condition(truth) * EPSILON)
    for form in np.array, sp.csr_array:
        for measures in "kl", None:
            found = gs.compare_precision(form(truth), form(estimate), measures=measures).kl
            assert found == pytest.approx(expected, rel=allowed, abs=0)


@pytest.mark.parametrize("gap", [0.3, 1e-2, 1e-4, 1e-6, 1e-9])
@pytest.mark.parametrize("condition", [1e3, 1e7, 1e10, 1e12])
def test_kl_loses_no_more_than_the_condition_number_must(rng, condition, gap):
    turn = np.linalg.qr(rng.normal(size=(10, 10)))[0]
    root = turn * np.logspace(0, -math.log10(condition) / 2, 10) * np.logspace(-2, 2, 10)[:, None]
    change = rng.normal(size=(10, 10)) / 10
    truth, estimate = root @ root.T, root @ (np.eye(10) + gap * (change + change.T)) @ root.T
    truth, estimate = (truth + truth.T) / 2, (estimate + estimate.T) / 2
    assert_kl_is_accurate(truth, estimate)
    assert_kl_is_accurate(truth, (1 + gap) * truth)


@pytest.mark.parametrize("gap", [1e-4, 1e-6])
def test_kl_of_two_variables_that_are_nearly_one(gap):
    truth = np.array([[1, 1 - 1e-13], [1 - 1e-13, 1]])
    assert_kl_is_accurate(truth, (1 + gap) * truth)


@pytest.mark.parametrize("form", [np.array, sp.csr_array])
@pytest.mark.parametrize("skew", [10, 1e4, 1e8])
def test_a_large_skew_part_costs_no_digits(rng, form, skew):
    truth, estimate = families.precision_pair(rng, "dense", 8)
    twist = skew * np.triu(rng.normal(size=(8, 8)), 1)
    for pair in (truth + twist - twist.T, estimate), (truth, estimate + twist - twist.T):
        expected = reference.exact_losses(*pair)
        found = gs.compare_precision(*map(form, pair), measures=expected).to_dict()
        assert found == pytest.approx(expected, rel=1e-10, abs=0)


@pytest.mark.parametrize("form", [np.array, sp.csr_array])
@pytest.mark.parametrize("size", [5, 30, 200])
def test_a_singular_matrix_in_float32_is_refused(rng, form, size):
    for _ in range(20):
        weights = np.diag(rng.uniform(0.5, 2, size - 1), 1).astype("f4")
        laplacian = np.diag((weights + weights.T).sum(axis=1)) - weights - weights.T
        with pytest.raises(ValueError, match="truth is not positive definite"):
            gs.compare_precision(form(laplacian), form(np.eye(size)))
        assert gs.compare_precision(form(np.eye(size)), form(laplacian)).kl == math.inf


def test_spectral_finds_one_cell_that_is_barely_raised():
    diagonal = np.ones(10**6)
    diagonal[123_456] += 3e-9
    matrix = sp.diags_array(diagonal).tocsr()
    found = gs.compare_precision(0 * matrix, matrix, measures="spectral").spectral
    assert found == pytest.approx(1 + 3e-9, rel=1e-10)


@pytest.mark.parametrize("size", [40, 300])
def test_spectral_finds_a_spike_in_any_direction(rng, size):
    for spike in np.linalg.qr(rng.normal(size=(size, size)))[0][:40]:
        matrix = np.eye(size) + 5 * np.outer(spike, spike)
        found = gs.compare_precision(0 * matrix, matrix, measures="spectral").spectral
        assert found == pytest.approx(6, rel=1e-10)


def lattice(sides):
    """The adjacency matrix of a grid, and its eigenvalues."""
    paths = [sp.diags_array([1.0, 1.0], offsets=[-1, 1], shape=(side, side)) for side in sides]
    spectra = [2 * np.cos(np.pi * np.arange(1, side + 1) / (side + 1)) for side in sides]
    adjacency = functools.reduce(sp.kronsum, paths)
    return sp.csr_array(adjacency), functools.reduce(np.add.outer, spectra).ravel()


@pytest.mark.parametrize("gap", [0.1, 1e-3, 1e-7])
@pytest.mark.parametrize(
    "sides",
    [(20, 20), (45, 45), (70, 70), (99, 101), (101, 100), (250, 200), (22, 22, 22), (10**5,)],
)
def test_grids_match_their_closed_forms(sides, gap):
    adjacency, spectrum = lattice(sides)
    identity, centre = sp.eye_array(len(spectrum)), 2 * len(sides) + 0.25
    shift, shrink = (centre + gap) - centre, 1 - (1 - gap)
    truth = centre * identity - adjacency
    estimate = (centre + shift) * identity - (1 - shrink) * adjacency
    changes = shift + shrink * spectrum
    ratios = changes / (centre - spectrum)
    series = sum((-ratios) ** term / term for term in range(2, 12))
    expected = {
        "kl": math.fsum(np.where(abs(ratios) < 0.02, series, ratios - np.log1p(ratios))),
        "quadratic": math.fsum(ratios**2),
        "spectral": abs(changes).max(),
    }
    found = gs.compare_precision(truth, estimate, measures=expected).to_dict()
    assert found == pytest.approx(expected, rel=1e-10, abs=0)
    alone = gs.compare_precision(gs.Precision(truth), estimate, measures="kl").kl
    assert alone == pytest.approx(expected["kl"], rel=1e-10, abs=0)


@pytest.mark.parametrize("name", ["band", "grid", "hubs", "random"])
@pytest.mark.parametrize("skew", [0, 0.05])
def test_sweeps_agree_with_dense_algebra(rng, name, skew):
    # Many copies of a block are large enough to be swept, and their losses add up.
    pair = families.precision_pair(rng, name, 200)
    pair = [families.asymmetric(rng, matrix, skew) for matrix in pair]
    one = reference.losses(*pair)
    for copies in 3, 12, 49, 51, 100:
        order = rng.permutation(200 * copies)
        large = [sp.kron(sp.eye_array(copies), sp.csr_array(matrix), "csr") for matrix in pair]
        found = gs.compare_precision(*(matrix[order][:, order] for matrix in large))
        assert (found.kl, found.quadratic, found.spectral) == pytest.approx(
            (copies * one["kl"], copies * one["quadratic"], one["spectral"]), rel=1e-10
        )


@pytest.mark.parametrize("gap", [1e-3, 1e-7])
def test_an_asymmetric_pair_is_the_same_in_any_two_forms(rng, gap):
    truth, other = (
        families.asymmetric(rng, matrix, 0.2) for matrix in families.precision_pair(rng, "band", 12)
    )
    estimate = truth + gap * other
    expected = reference.exact_losses(truth, estimate)["kl"]
    for first, second in itertools.product([np.array, np.asfortranarray, sp.csr_array], repeat=2):
        found = gs.compare_precision(first(truth), second(estimate)).kl
        assert found == pytest.approx(expected, rel=1e-10, abs=0)


@pytest.mark.parametrize("size", [6, 8, 9])
def test_a_skew_estimate_of_an_ill_conditioned_truth(size):
    truth, twist = (
        1 / (1 + np.add.outer(range(size), range(size))),
        np.triu(np.ones((size, size)), 1),
    )
    assert_kl_is_accurate(truth, truth + twist - twist.T)
