"""The four losses, at 50 digits and in plain NumPy."""

import mpmath
import numpy as np


def exact_losses(truth, estimate):
    with mpmath.workdps(50):
        t, e = mpmath.matrix(truth.tolist()), mpmath.matrix(estimate.tolist())
        size, product = len(truth), t**-1 * e
        losses = {
            "frobenius": mpmath.mnorm(t - e, "f"),
            "kl": sum(product[i, i] for i in range(size)) - mpmath.log(mpmath.det(product)) - size,
            "quadratic": mpmath.mnorm(product - mpmath.eye(size), "f") ** 2,
            "spectral": max(mpmath.svd_r(t - e, compute_uv=False)),
        }
        return {name: float(value) for name, value in losses.items()}


def losses(truth, estimate):
    truth, estimate = np.asarray(truth, np.float64), np.asarray(estimate, np.float64)
    product = np.linalg.solve(truth, estimate - truth)
    return {
        "frobenius": np.linalg.norm(truth - estimate),
        "kl": np.trace(product) - np.linalg.slogdet(product + np.eye(len(truth)))[1],
        "quadratic": (product**2).sum(),
        "spectral": np.linalg.norm(truth - estimate, 2),
    }


def other_measures(truth, estimate):
    upper = np.triu_indices(len(truth), 1)
    larger = [np.where(abs(m.T) > abs(m), m.T, m)[upper] for m in (truth, estimate)]
    partial = [
        (-m / np.sqrt(np.outer(m.diagonal(), m.diagonal())))[upper] for m in (truth, estimate)
    ]
    return {
        "l1": np.linalg.norm(estimate - truth, 1),
        "max": abs(estimate - truth).max(),
        "relative_frobenius": np.linalg.norm(estimate - truth) / np.linalg.norm(truth),
        "wrong_sign": np.count_nonzero(larger[0] * larger[1] < 0),
        "correlation": np.corrcoef(*partial)[0, 1],
    }
