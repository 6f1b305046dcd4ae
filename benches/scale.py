"""`kl` alone, and large sparse precision matrices against one factorisation of the truth."""

from collections.abc import Iterator
from functools import partial, reduce
from typing import Any

import graphscore as gs
import numpy as np
import scipy.linalg
import scipy.sparse as sp
import scipy.sparse.linalg

from tests import families

from .harness import Case, Peer


def _kl(truth: Any, estimate: Any) -> float:
    return float(gs.compare_precision(truth, estimate, measures="kl").kl)


def cholesky_and_dpotri(truth: Any, estimate: Any) -> float:
    own, other = (
        scipy.linalg.cholesky(matrix.T, lower=True, check_finite=False)
        for matrix in (truth, estimate)
    )
    logs = 2 * (np.log(other.diagonal()).sum() - np.log(own.diagonal()).sum())
    # It fills one triangle of the inverse.
    half = scipy.linalg.lapack.dpotri(own, lower=True, overwrite_c=True)[0].T
    trace = 2 * np.einsum("ij,ij->", half, estimate) - half.diagonal() @ estimate.diagonal()
    return float(trace - logs - len(truth))


def _splu(truth: Any, target: float) -> Peer:
    options = {"diag_pivot_thresh": 0, "options": {"SymmetricMode": True}}
    factor = partial(scipy.sparse.linalg.splu, sp.csc_array(truth), "MMD_AT_PLUS_A", **options)
    # It gives no loss to compare: tests/test_precision_accuracy.py has the grids' closed forms.
    return Peer("one splu", lambda: factor().shape, target, check=None)


def _on_pattern(rng: np.random.Generator, pattern: Any) -> list[Any]:
    """A truth, and an estimate with the same edges."""
    upper = sp.coo_array(sp.triu(pattern, 1), dtype=float)
    upper.data = rng.uniform(0.2, 0.6, upper.nnz) * rng.choice([-1, 1], upper.nnz)
    guess = upper.copy()
    guess.data *= rng.uniform(0.5, 1, upper.nnz)
    return [families.definite(upper), families.definite(guess)]


def _lattice(*sides: int) -> Any:
    return reduce(sp.kronsum, [sp.eye_array(side, k=1) for side in sides])


def _tree(rng: np.random.Generator, size: int) -> Any:
    children = np.arange(1, size)
    return sp.coo_array((np.ones(size - 1), (rng.integers(children), children)), (size, size))


def _both(name: str, pair: Any, kl_target: float, all_target: float) -> Iterator[Case]:
    yield Case("kl", name, partial(_kl, *pair), [_splu(pair[0], kl_target)])
    everything = partial(gs.compare_precision, *pair)
    yield Case("compare_precision", name, everything, [_splu(pair[0], all_target)])


def cases(rng: np.random.Generator) -> Iterator[Case]:
    for size in 1000, 2000:
        pair = families.precision_pair(rng, "dense", size)
        peer = Peer("SciPy", partial(cholesky_and_dpotri, *pair), 1.5)
        yield Case("kl", f"dense, d = {size}", partial(_kl, *pair), [peer])
    for side in 173, 316, 1000:
        yield from _both(f"grid, d = {side**2:,}", _on_pattern(rng, _lattice(side, side)), 1, 0.25)
    yield from _both("3-D grid, d = 27,000", _on_pattern(rng, _lattice(30, 30, 30)), 1, 0.25)

    for count in 300, 3000:
        truth, estimate = _on_pattern(rng, _lattice(173, 173))
        ends = rng.integers(173**2, size=(2, count))
        false = sp.coo_array((rng.normal(0, 0.02, count), ends), truth.shape)
        pair = truth, sp.csr_array(estimate + false + false.T)
        for name, call in ("kl", _kl), ("compare_precision", gs.compare_precision):
            yield Case(name, f"grid, d = 29,929, {count} far false edges", partial(call, *pair))

    for size in 10**5, 10**6:
        for name, pattern in (
            ("band", families.pattern(rng, "band", size)),
            ("tree", _tree(rng, size)),
            ("blocks of 10", sp.kron(sp.eye_array(size // 10), np.ones((10, 10)))),
        ):
            call = partial(gs.compare_precision, *_on_pattern(rng, pattern))
            yield Case("compare_precision", f"{name}, d = {size:,}", call)
