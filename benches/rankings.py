"""Rankings, against sorting."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import graphscore as gs
import numpy as np
from sklearn import metrics

from tests import families

from . import experts
from .harness import Case, Peer


def our_areas(truth: Any, scores: Any, **options: Any) -> list[float]:
    found = gs.compare_ranking(truth, scores, **options)
    return [found.auroc, found.average_precision]


def ranking_case(name: str, truth: Any, scores: Any, with_tool: bool = True) -> Case:
    """scikit-learn is handed the flat candidates, so their extraction is free for it."""
    off_diagonal = ~np.eye(len(truth), dtype=bool)
    flat = truth[off_diagonal], np.abs(scores[off_diagonal])
    rivals = [
        Peer("NumPy", partial(experts.areas, truth, scores)),
        Peer(
            "scikit-learn",
            lambda: [metrics.roc_auc_score(*flat), metrics.average_precision_score(*flat)],
        ),
    ]
    return Case("compare_ranking", name, partial(our_areas, truth, scores), rivals[: 1 + with_tool])


def cases(rng: np.random.Generator) -> Iterator[Case]:
    for size in 30, 100, 300, 1000:
        for kind, edges in ("sparse", 2 * size), ("20% dense", size * (size - 1) // 5):
            truth = families.dag(rng, size, edges)
            scores = rng.normal(truth, 0.5)
            for dtype in "float32", "float64":
                name, is_plain = (
                    f"d = {size}, {kind}, {dtype}",
                    (kind, dtype) == ("sparse", "float64"),
                )
                yield ranking_case(name, truth, scores.astype(dtype), is_plain)

    truth = families.dag(rng, 300, 600)
    logits = rng.normal(4.0 * truth - 2, 2)
    peer = Peer("NumPy", partial(experts.areas, truth, logits, np.copy))
    call = partial(our_areas, truth, logits, signed=True)
    yield Case("compare_ranking", "d = 300, logits", call, [peer])

    truth = families.dag(rng, 1000, 2000)
    truth[200:] = 0
    scores, other = rng.normal(truth, 0.5), ~np.eye(1000, dtype=bool)
    masks = {"regulators": truth.any(axis=1)[:, None] & other}
    masks["a mask of 30%"] = ((rng.random(truth.shape) < 0.3) | (truth != 0)) & other
    for name, mask in masks.items():
        call = partial(our_areas, truth, scores, candidates=name if name == "regulators" else mask)
        rivals = [
            Peer("NumPy", partial(experts.masked_areas, truth, scores, mask)),
            Peer("ours on all pairs", partial(our_areas, truth, scores), 1, None),
        ]
        yield Case("compare_ranking", f"d = 1000, {name}", call, rivals)
