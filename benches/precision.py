"""The 13 measures of a precision matrix, against two baselines: no Python package has them."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import graphscore as gs
import numpy as np
import scipy.linalg
import scipy.sparse.linalg
from graphscore.compat.grasps import performance

from tests import families

from .harness import Case, Peer


def _with_edges(losses: list[Any], in_truth: Any, in_estimate: Any, pairs: int) -> list[float]:
    tp = np.count_nonzero(in_truth & in_estimate)
    fp, fn = np.count_nonzero(in_estimate) - tp, np.count_nonzero(in_truth) - tp
    tn = pairs - tp - fp - fn
    tp, tn, fp, fn = np.array([tp, tn, fp, fn], float)
    with np.errstate(invalid="ignore"):
        mcc = (tp * tn - fp * fn) / np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
        return [
            (tn + fn) / pairs,
            *losses,
            tp,
            tn,
            fp,
            fn,
            tp / (tp + fn),
            fp / (fp + tn),
            2 * tp / (2 * tp + fp + fn),
            mcc,
        ]


def textbook_numpy(truth: Any, estimate: Any) -> list[float]:
    size, difference = len(truth), truth - estimate
    product = np.linalg.inv(truth) @ estimate
    losses = [
        np.linalg.norm(difference),
        np.trace(product) - np.linalg.slogdet(product)[1] - size,
        np.linalg.norm(product - np.eye(size)) ** 2,
        np.abs(np.linalg.eigvalsh(difference)).max(),
    ]
    upper = np.triu_indices(size, 1)
    return _with_edges(losses, truth[upper] != 0, estimate[upper] != 0, len(upper[0]))


def expert_scipy(truth: Any, estimate: Any) -> list[float]:
    size, difference = len(truth), estimate - truth
    # A symmetric matrix is its own transpose, which LAPACK takes with no reordering.
    factors = [
        scipy.linalg.cho_factor(matrix.T, lower=True, check_finite=False)
        for matrix in (truth, estimate)
    ]
    product = scipy.linalg.cho_solve(factors[0], difference.T, check_finite=False)
    logs = [2 * np.log(factor.diagonal()).sum() for factor, _ in factors]
    if size <= 150:
        values = scipy.linalg.eigvalsh(difference, check_finite=False)
    else:
        values = scipy.sparse.linalg.eigsh(difference, k=1, tol=1e-9, return_eigenvectors=False)
    losses = [
        np.sqrt(np.einsum("ij,ij->", difference, difference)),
        np.trace(product) - logs[1] + logs[0],
        np.einsum("ij,ij->", product, product),
        np.abs(values).max(),
    ]
    return _with_edges(
        losses, np.triu(truth != 0, 1), np.triu(estimate != 0, 1), size * (size - 1) // 2
    )


def _native_values(truth: Any, estimate: Any) -> list[Any]:
    scores = gs.compare_precision(truth, estimate)
    edges = scores.edges
    losses = [scores.frobenius, scores.kl, scores.quadratic, scores.spectral]
    return [
        scores.sparsity,
        *losses,
        edges.tp,
        edges.tn,
        edges.fp,
        edges.fn,
        edges.tpr,
        edges.fpr,
        edges.f1,
        edges.mcc,
    ]


def precision_case(
    name: str, pair: Any, numpy_target: float | None, scipy_target: float, rtol: float = 1e-7
) -> Case:
    check = partial(np.testing.assert_allclose, rtol=rtol)
    rivals = (
        [Peer("textbook NumPy", partial(textbook_numpy, *pair), numpy_target, check)]
        if numpy_target
        else []
    )
    rivals.append(Peer("SciPy", partial(expert_scipy, *pair), scipy_target, check))
    return Case("performance", name, lambda: performance(pair[1], pair[0]).value, rivals)


def cases(rng: np.random.Generator) -> Iterator[Case]:
    for name, size, *targets in (
        ("random", 30, 3, 2),
        ("random", 500, 5, 2),
        ("random", 2000, 10, 4),
        ("dense", 1500, 2, 2),
    ):
        pair = families.precision_pair(rng, name, size)
        case = precision_case(f"{name}, d = {size}", pair, *targets)
        yield case
        yield Case("compare_precision", case.input_name, partial(_native_values, *pair), case.peers)
    for size in 2500, 4000:
        pair = families.precision_pair(rng, "dense", size)
        yield precision_case(f"dense, d = {size}", pair, None, 2)
    for size in 20, 200:
        yield precision_case(
            f"random, d = {size}", families.precision_pair(rng, "random", size), 2, 1
        )
    for name in "random", "blocks", "band", "grid", "hubs", "dense":
        for size in (100,) if name == "dense" else (100, 4000):
            yield precision_case(
                f"{name}, d = {size}", families.precision_pair(rng, name, size), None, 1
            )

    for size in 100, 1000:
        truth, estimate = families.precision_pair(rng, "random", size)
        noise = rng.normal(0, 0.1 / np.sqrt(size), (size, size))
        yield precision_case(
            f"dense estimate, d = {size}", (truth, estimate + noise + noise.T), None, 1
        )
        # The baseline works in float32, and below it ignores asymmetry, so it agrees less closely.
        yield precision_case(
            f"float32, d = {size}", (truth.astype("f4"), estimate.astype("f4")), None, 1, 1e-3
        )
        for name in "random", "blocks":
            truth, estimate = families.precision_pair(rng, name, size)
            yield precision_case(
                f"{name}, asymmetric at 1e-4, d = {size}",
                (truth, families.asymmetric(rng, estimate)),
                None,
                1,
                1e-3,
            )
