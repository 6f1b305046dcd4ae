"""Time series as tigramite's arrays of marks, [cause, effect, lag]."""

from collections import Counter
from itertools import product

import numpy as np


def mirrored(mark):
    return mark[::-1].translate(str.maketrans("<>", "><"))


def padded(graph, max_lag):
    return np.pad(graph, [(0, 0), (0, 0), (0, max_lag + 1 - graph.shape[2])], constant_values="")


def compare(truth, estimate):
    last, counts = max(truth.shape[2], estimate.shape[2]) - 1, Counter()
    truth, estimate = padded(truth, last), padded(estimate, last)

    def tally(name, in_truth, in_estimate):
        counts[
            f"{name}_{'t' if in_truth == in_estimate else 'f'}{'p' if in_estimate else 'n'}"
        ] += 1

    for i, j, lag in product(*map(range, truth.shape)):
        t, e = truth[i, j, lag], estimate[i, j, lag]
        if lag == 0 and i != j:
            tally("arrowheads", t.endswith(">"), e.endswith(">"))
        if lag or i < j:
            group = "contemporaneous" if lag == 0 else "auto" if i == j else "lagged"
            tally(group, bool(t), bool(e))
            tally("adjacency", bool(t), bool(e))
            counts["shd"] += t != e or "x" in t
    return counts
