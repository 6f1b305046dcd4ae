"""The measures of a ranking by their definitions, on the flat list of candidates."""

import numpy as np
from sklearn import metrics


def flat(truth, strength, mask, directed):
    """The labels and the strengths of the candidates. A score that is left out is -inf."""
    if not directed:
        truth, strength = truth | truth.T, np.maximum(strength, strength.T)
        mask = np.triu(mask | mask.T)
    return truth[mask], strength[mask]


def measures(labels, strength, floor=-np.inf, zero=np.nan):
    """Early precision takes nothing at or below `floor`, and nothing equal to `zero` unless that
    is the best of several scores."""
    zero = np.nan if strength.max() == zero > strength[strength > floor].min(initial=zero) else zero
    ranks = np.unique(strength, return_inverse=True)[1]
    precision, recall, _ = metrics.precision_recall_curve(labels, ranks)
    chosen = (
        (strength >= np.sort(strength)[-labels.sum()]) & (strength > floor) & (strength != zero)
    )
    early = labels[chosen].mean() if chosen.any() else np.nan
    return {
        "auroc": metrics.roc_auc_score(labels, ranks),
        "average_precision": metrics.average_precision_score(labels, ranks),
        "pr_area": metrics.auc(recall, precision),
        "early_precision": early,
        "early_precision_ratio": early / labels.mean(),
        "prevalence": labels.mean(),
    }
