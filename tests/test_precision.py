import json
import math
import pickle

import graphscore as gs
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from graphscore.compat.grasps import performance

from . import families, peers
from .reference import precision as reference

CASES = json.loads((families.FIXTURES / "precision.json").read_text())
FAMILIES = ["random", "band", "grid", "hubs", "blocks", "dense"]


def assert_losses(scores, expected, rel=1e-10):
    assert {name: getattr(scores, name) for name in expected} == pytest.approx(
        expected, rel=rel, abs=0
    )


@pytest.mark.parametrize("form", [np.array, sp.csr_array])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_performance_matches_the_fixture(case, form):
    truth, estimate = (form(np.array(case[side], float)) for side in ("truth", "estimate"))
    if case["want"] == "error":
        with pytest.raises(ValueError, match="Omega"):
            performance(estimate, truth)
        return
    found = performance(estimate, truth)
    expected = {name: float(value) for name, value in case["want"].items()}
    assert found.measure == list(expected)
    assert dict(found) == pytest.approx(
        expected, rel=case["rtol"], abs=0 if "scale" in case["name"] else 1e-30, nan_ok=True
    )


def test_performance_is_a_read_only_table():
    found = performance(np.eye(2), [[2, -1], [-1, 2]])
    with pytest.raises(TypeError):
        found["KL"] = 0
    assert found.to_pandas().to_dict("list").keys() == {"measure", "value"}
    assert str(found).splitlines()[2].split() == ["Frobenius", "2.0000"]
    assert pickle.loads(pickle.dumps(found)).value[:9] == found.value[:9]


def test_reported_mistakes():
    assert gs.compare_precision(np.eye(500), 0.1 * np.eye(500)).kl == pytest.approx(701.2925465)
    assert gs.Confusion(50_000, 50_000, 0, 0).mcc == 1
    band = np.eye(5) - 0.4 * np.eye(5, k=1) - 0.4 * np.eye(5, k=-1)
    assert performance(band, band)["MCC"] == 1


@pytest.mark.parametrize("name", FAMILIES)
def test_equal_input_gives_exact_zeros(rng, name):
    truth, _ = families.precision_pair(rng, name, 150)
    scores = gs.compare_precision(truth, np.asfortranarray(truth))
    assert (scores.frobenius, scores.kl, scores.quadratic, scores.spectral) == (0, 0, 0, 0)


@pytest.mark.parametrize("gap", [1, 3e-2, 1e-2, 3e-3, 1e-3, 1e-5, 1e-9, 1e-13])
@pytest.mark.parametrize("skew", [0, 0.1])
def test_losses_match_mpmath_however_close_the_estimate(rng, gap, skew):
    truth, estimate = families.precision_pair(rng, "random", 14)
    truth = families.asymmetric(rng, truth, skew)
    estimate = truth + gap * (families.asymmetric(rng, estimate, skew) - truth)
    assert_losses(gs.compare_precision(truth, estimate), reference.exact_losses(truth, estimate))


@pytest.mark.parametrize("name", FAMILIES)
@pytest.mark.parametrize("power", [-5, -8, -9, -12, -30])
def test_kl_of_a_scaled_truth(rng, name, power):
    truth = families.precision_pair(rng, name, 300)[0].astype(np.float32).astype(float)
    # These products are exact, so the answer is known: d (x - log(1 + x)).
    step = 2.0 ** max(power, -28)
    expected = 300 * sum((-step) ** term / term for term in range(2, 20))
    assert gs.compare_precision(truth, (1 + step) * truth).kl == pytest.approx(
        expected, rel=1e-10, abs=0
    )


def test_kl_of_an_asymmetric_estimate_whose_terms_cancel():
    estimate = np.eye(3) + np.eye(3, k=1)
    assert gs.compare_precision(np.eye(3), estimate).kl == pytest.approx(0, abs=1e-15)


@pytest.mark.parametrize("name", FAMILIES)
@pytest.mark.parametrize("size", [31, 64, 65, 97, 200, 450])
def test_every_path_agrees_with_numpy(rng, name, size):
    truth, estimate = families.precision_pair(rng, name, size)
    dense_noise = 0.002 * rng.normal(size=(size, size))
    for t, e in [
        (truth, estimate),
        (truth, families.asymmetric(rng, estimate)),
        (families.asymmetric(rng, truth, 0.1), families.asymmetric(rng, estimate, 0.1)),
        (truth, estimate + dense_noise + dense_noise.T),
        (truth + dense_noise, estimate),
        (truth.astype(np.float32), np.tril(estimate).astype(np.float32)),
    ]:
        expected = reference.losses(t, e)
        scores = gs.compare_precision(t, e)
        assert_losses(scores, expected)
        assert gs.compare_precision(gs.Precision(t), e) == scores
        for first, second in (
            (sp.csr_array, sp.csc_array),
            (np.asfortranarray, sp.coo_array),
            (sp.csc_array, np.asfortranarray),
        ):
            other = gs.compare_precision(first(t), second(e))
            assert_losses(other, expected)
            assert other.edges == scores.edges


@pytest.mark.parametrize("density", [0.01, 0.04, 0.1, 0.14, 0.16, 0.3])
def test_methods_agree_across_the_switch_to_dense(rng, density):
    upper = np.triu(rng.normal(size=(2, 600, 600)) * (rng.random((2, 600, 600)) < density), 1)
    truth, estimate = upper + upper.transpose(0, 2, 1) + 40 * np.eye(600)
    expected = reference.losses(truth, estimate)
    assert_losses(gs.compare_precision(truth, estimate), expected)
    assert_losses(gs.compare_precision(sp.csr_array(truth), sp.csr_array(estimate)), expected)


@pytest.mark.parametrize("name", ["random", "band", "dense"])
@pytest.mark.parametrize("power", [-1000, -600, 600, 1000])
def test_extreme_scales(rng, name, power):
    truth, estimate = families.precision_pair(rng, name, 200)
    expected = reference.losses(truth, estimate)
    expected |= {name: math.ldexp(expected[name], power) for name in ("frobenius", "spectral")}
    assert_losses(gs.compare_precision(np.ldexp(truth, power), np.ldexp(estimate, power)), expected)


def test_a_result_past_the_range_of_floats_is_infinite_not_nan(rng):
    truth, estimate = families.precision_pair(rng, "dense", 10)
    scores = gs.compare_precision(np.ldexp(truth, -600), np.ldexp(estimate, 600))
    assert scores.kl == scores.quadratic == math.inf
    assert gs.compare_precision([[1e308]], [[-1e308]]).quadratic == pytest.approx(4)


def test_variables_on_very_different_scales(rng):
    truth, estimate = families.precision_pair(rng, "random", 100)
    scale = np.ldexp(1.0, rng.integers(-200, 200, 100))
    scores = gs.compare_precision(truth * scale * scale[:, None], estimate * scale * scale[:, None])
    assert scores.kl == pytest.approx(reference.losses(truth, estimate)["kl"], rel=1e-10)
    assert scores.edges == gs.compare_precision(truth, estimate).edges


def hard_spectra(rng, size):
    band = np.eye(size, k=1) + np.eye(size, k=-1)
    side = math.isqrt(size)
    turn = np.linalg.qr(rng.normal(size=(size, size)))[0]
    alternating = np.resize([1.0, -1.0], size)
    yield 3 * np.eye(size)
    yield np.diag(alternating)
    yield band
    yield band - 2 * np.eye(size)
    yield np.eye(size, k=1) + 0.5 * np.eye(size)
    yield np.kron(band[:side, :side], np.eye(side)) + np.kron(np.eye(side), band[:side, :side])
    yield np.outer(alternating, alternating) + 0.999
    yield np.kron(np.diag(1 + 1e-8 * np.arange(size // 4)), rng.normal(size=(4, 4)))
    yield np.diag(np.r_[np.ones(size - 1), 1 + 1e-8])
    yield turn @ (band + 1e-9 * np.diag(alternating)) @ turn.T
    yield turn * np.cos(np.linspace(0, 1.5, size) ** 2)
    yield np.outer(rng.normal(size=size), rng.normal(size=size))
    yield np.eye(size, k=size - 1)


@pytest.mark.parametrize("size", [4, 12, 40, 900])
def test_spectral_norm_on_hard_spectra(rng, size):
    for difference in hard_spectra(rng, size):
        expected = np.linalg.norm(difference, 2)
        for form in np.array, sp.csr_array:
            found = gs.compare_precision(
                form(0 * difference), form(difference), measures=["spectral"]
            ).spectral
            assert found == pytest.approx(expected, rel=1e-10)


def test_spectral_norm_of_a_very_long_band():
    size = 100_000
    band = sp.diags_array([1.0, 1.0], offsets=[-1, 1], shape=(size, size))
    found = gs.compare_precision(band, 2 * band, measures=["spectral"]).spectral
    assert found == pytest.approx(2 * math.cos(math.pi / (size + 1)), rel=2e-11)


@pytest.mark.parametrize("size", [3, 20, 100, 500])
def test_a_singular_matrix_is_never_taken_for_definite(rng, size):
    for _ in range(20 if size < 500 else 3):
        factor = rng.normal(size=(size, size - 1))
        scores = gs.compare_precision(np.eye(size), factor @ factor.T)
        assert scores.kl == math.inf
        assert scores.notes["kl"] == "the estimate is not positive definite"
        assert math.isfinite(scores.quadratic)
    edges = abs(sp.csr_array(families.pattern(rng, "grid", size)) * rng.random())
    laplacian = sp.diags_array((edges + edges.T).sum(axis=1)) - edges - edges.T
    with pytest.raises(ValueError, match="truth is not positive definite"):
        gs.compare_precision(laplacian, laplacian)


def test_an_indefinite_truth_only_stops_the_measures_that_invert_it():
    truth = gs.Precision([[1, 2], [2, 1]])
    for measure in "kl", "quadratic":
        with pytest.raises(ValueError, match=r"truth is not positive definite .*row 1"):
            gs.compare_precision(truth, np.eye(2), measures=[measure])
    scores = gs.compare_precision(truth, np.eye(2), measures=("edges", "frobenius"))
    assert (scores.edges.fn, scores.frobenius) == (1, math.sqrt(8))
    assert scores.kl is scores.quadratic is scores.spectral is scores.sparsity is None
    with pytest.raises(ValueError, match="'KL'; it must be one of"):
        gs.compare_precision(truth, truth, measures=["KL"])


def test_edges_ignore_rounding_noise_but_grasps_does_not(rng):
    truth, _ = families.precision_pair(rng, "random", 40)
    noisy = np.linalg.inv(np.linalg.inv(truth))
    edges = np.count_nonzero(np.triu(truth, 1))
    assert gs.compare_precision(noisy, truth).edges == gs.Confusion(edges, 780 - edges, 0, 0)
    assert performance(truth, noisy)["FN"] == np.count_nonzero(np.triu(noisy, 1)) - edges > 0


@pytest.mark.parametrize("form", [np.array, sp.csr_array])
def test_either_cell_makes_an_edge_and_each_threshold_is_rounded_to_its_matrix(form):
    truth = form(np.array([[1, 0.3, 0], [0.3, 1, 0.4], [0, 0.4, 1]], np.float32))
    estimate = form(np.array([[1, -0.0, 0], [0, 1, 0], [-0.5, 0.3, 1]]))
    assert gs.compare_precision(truth, estimate).edges == gs.Confusion(tp=1, tn=0, fp=1, fn=1)
    cut = gs.compare_precision(truth, estimate, threshold=0.3, truth_threshold=0.3)
    assert cut.edges == gs.Confusion(tp=0, tn=1, fp=1, fn=1)
    assert performance(estimate, truth)["sparsity"] == 1


def test_dataframes_are_matched_by_label(rng):
    truth, estimate = families.precision_pair(rng, "random", 9)
    names = list("abcdefghi")
    first, second = (pd.DataFrame(matrix, names, names) for matrix in (truth, estimate))
    shuffled = second.iloc[rng.permutation(9), rng.permutation(9)]
    expected = gs.compare_precision(truth, estimate)
    assert (
        gs.compare_precision(first, shuffled)
        == gs.compare_precision(gs.Precision(first), shuffled)
        == expected
    )
    assert gs.compare_precision(truth, second) == expected
    with pytest.raises(ValueError, match="only truth has 'a'; only estimate has 'z'"):
        gs.compare_precision(first, second.rename(index={"a": "z"}, columns={"a": "z"}))


def test_fitted_estimators(rng):
    covariance = peers.load("sklearn.covariance")
    truth, _ = families.precision_pair(rng, "band", 6)
    data = pd.DataFrame(
        rng.multivariate_normal(np.zeros(6), np.linalg.inv(truth), 300), columns=list("uvwxyz")
    )
    fit = covariance.GraphicalLasso(0.02).fit(data)
    expected = reference.losses(truth, fit.precision_)
    assert_losses(gs.compare_precision(truth, fit), expected)
    assert_losses(
        gs.compare_precision(pd.DataFrame(truth, data.columns, data.columns).iloc[::-1, ::-1], fit),
        expected,
    )
    with pytest.raises(ValueError, match="not been fitted"):
        gs.compare_precision(truth, covariance.GraphicalLasso())


def test_a_prepared_truth_keeps_its_own_copy(rng):
    truth, estimate = families.precision_pair(rng, "dense", 20)
    prepared, expected = gs.Precision(truth), gs.compare_precision(truth, estimate)
    truth[:] = 0
    assert gs.compare_precision(prepared, gs.Precision(estimate)) == expected
    assert gs.compare_precision(pickle.loads(pickle.dumps(prepared)), estimate) == expected
    assert performance(estimate, prepared)["KL"] == expected.kl


def test_the_graphical_lasso_fixture():
    record, *_ = families.learner("alarm_moral_glasso")
    matrices = np.zeros((2, 37, 37))
    for matrix, side in zip(matrices, ("truth", "estimate"), strict=True):
        for row, column, value in record[f"{side}_precision_upper"]:
            matrix[row, column] = matrix[column, row] = value
    scores, peer = gs.compare_precision(*matrices), record["peer_values"]
    assert_losses(
        scores, {"frobenius": peer["numpy.frobenius"], "spectral": peer["numpy.spectral"]}
    )
    assert scores.edges.mcc == pytest.approx(peer["sklearn.mcc_skeleton"])


def test_the_bits_do_not_depend_on_the_threads(run_python):
    program = """
        import numpy as np, graphscore as gs
        from tests import families
        rng = np.random.default_rng(0)
        for name, size in ("random", 1200), ("dense", 700), ("blocks", 900), ("band", 1500):
            truth, estimate = families.precision_pair(rng, name, size)
            for guess in estimate, families.asymmetric(rng, estimate), truth * (1 + 1e-7):
                print(gs.compare_precision(truth, guess).to_dict())
    """
    assert len({run_python(program, RAYON_NUM_THREADS=threads) for threads in "125"}) == 1
