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
