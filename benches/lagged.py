"""Time series, against NumPy with its masks made beforehand."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import graphscore as gs
import numpy as np

from . import experts
from .harness import Case, Peer
from .rankings import our_areas

AXES = ("cause", "effect", "lag")


def _counts(truth: Any, estimate: Any) -> list[int]:
    found = gs.compare_lagged(truth, estimate)
    groups = found.lagged, found.auto, found.contemporaneous
    return [found.shd, *(count for own in groups for count in (own.tp, own.fp, own.fn))]


def _of_weights(truth: Any, estimate: Any) -> list[int]:
    read = gs.LaggedGraph.from_adjacency
    return _counts(read(truth, AXES), read(estimate, AXES))


def _marks(links: Any) -> Any:
    marks = np.where(links, "-->", "")
    marks[:, :, 0][links[:, :, 0].T] = "<--"
    return marks


def cases(rng: np.random.Generator) -> Iterator[Case]:
    for size, share, target in (10, 0.05, 1), (300, 3 / 1800, 2), (300, 0.05, 2):
        i, j, lag = np.indices((size, size, 6))
        candidates = (lag > 0) | (i < j)
        masks = [(lag > 0) & (i != j), (lag > 0) & (i == j), (lag == 0) & (i < j), candidates]
        truth, extra = (rng.random((2, *i.shape)) < share) & candidates
        links = truth, np.where(rng.random(i.shape) < 0.8, truth, extra)
        name, weights = f"d = {size}, 5 lags, {share:.1%} links", rng.uniform(0.2, 1, i.shape)
        for form, pair in {
            "float64": [own * weights for own in links],
            "float64, lag first": [(own * weights).T.copy().T for own in links],
            "bool": links,
        }.items():
            rival = Peer("NumPy", partial(experts.lagged, *pair, masks), target)
            yield Case("compare_lagged", f"{name}, {form}", partial(_of_weights, *pair), [rival])
        pair = [*map(_marks, links)]
        rival = Peer("NumPy", partial(experts.lagged_marks, *pair, masks))
        yield Case("compare_lagged", f"{name}, strings", partial(_counts, *pair), [rival])
        scores = rng.normal(truth, 0.5)
        scores[:, :, 0] = np.triu(scores[:, :, 0], 1) + np.triu(scores[:, :, 0], 1).T
        rival = Peer("NumPy", partial(experts.masked_areas, truth, scores, candidates))
        yield Case(
            "compare_ranking", name, partial(our_areas, gs.LaggedGraph(pair[0]), scores), [rival]
        )
