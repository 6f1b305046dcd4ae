"""Every public function of two matrices, for the properties and the faults that they all share.

A new measure is added here, and is then checked by test_properties.py and test_faults.py.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import graphscore as gs
import numpy as np
import pytest
from graphscore.compat import castle, cdt, gadjid, grasps, notears

from . import families


class Measure(NamedTuple):
    call: Callable[[Any, Any], Any]
    # What it gives for a graph against itself: the whole result, or some of its keys.
    perfect: Any
    # Whether it takes positive definite matrices rather than DAGs.
    precision: bool = False
    # Whether None is a failed fit to it.
    is_batch: bool = False


def _flat(function, **options):
    return lambda truth, estimate: function(truth, estimate, **options).to_dict()


def _row(function):
    def call(truth, estimate):
        return {
            name: column[0]
            for name, column in function(truth, {"only": estimate}).to_dict().items()
        }

    return call


def _gadjid(function):
    return Measure(partial(function, edge_direction="from row to column"), (0, 0))


MEASURES = {
    **{
        f"shd {level}": Measure(partial(gs.shd, level=level), 0)
        for level in ("graph", "cpdag", "pag", "skeleton", "moral")
    },
    "compare_graphs": Measure(
        _flat(gs.compare_graphs), {"shd": 0, "edges_f1": 1, "arrowheads_mcc": 1}
    ),
    "compare_graphs_many": Measure(
        _row(gs.compare_graphs_many), {"shd": 0, "adjacency_f1": 1}, is_batch=True
    ),
    "compare_posterior": Measure(
        lambda truth, estimate: gs.compare_posterior(truth, {"only": estimate}).to_dict(),
        {"expected_shd": 0, "brier": 0, "ranking_auroc": 1},
    ),
    "compare_v_structures": Measure(_flat(gs.compare_v_structures), {"fp": 0, "fn": 0}),
    "edge_diff": Measure(
        lambda *graphs: sorted(
            pair.verdict for pair in gs.edge_diff(*graphs) if pair.verdict != "right"
        ),
        [],
    ),
    "sid": Measure(_flat(gs.sid), {"count": 0}),
    **{
        f"aid {name}": Measure(_flat(gs.aid, adjustment=name), {"count": 0})
        for name in ("parent", "ancestor", "oset")
    },
    "sid_bounds": Measure(gs.sid_bounds, (0, 0)),
    "compare_ranking": Measure(_flat(gs.compare_ranking), {"auroc": 1, "average_precision": 1}),
    "cdt.SHD": Measure(cdt.SHD, 0),
    "cdt.SHD_CPDAG": Measure(cdt.SHD_CPDAG, 0),
    "cdt.SID": Measure(cdt.SID, 0),
    "cdt.SID_CPDAG": Measure(cdt.SID_CPDAG, (0, 0)),
    "cdt.precision_recall": Measure(lambda *graphs: cdt.precision_recall(*graphs)[0], 1),
    "count_accuracy": Measure(notears.count_accuracy, {"shd": 0, "tpr": 1, "fdr": 0}),
    "MetricsDAG": Measure(
        lambda truth, estimate: castle.MetricsDAG(estimate, truth).metrics, {"F1": 1, "shd": 0}
    ),
    "gadjid.shd": Measure(gadjid.shd, (0, 0)),
    **{
        f"gadjid.{name}": _gadjid(getattr(gadjid, name))
        for name in ("sid", "parent_aid", "ancestor_aid", "oset_aid")
    },
    "compare_precision": Measure(
        _flat(gs.compare_precision), {"kl": 0, "spectral": 0, "edges_mcc": 1}, True
    ),
    "compare_precision_many": Measure(
        _row(gs.compare_precision_many), {"quadratic": 0}, True, True
    ),
    "Precision": Measure(
        lambda truth, estimate: gs.compare_precision(gs.Precision(truth), estimate).to_dict(),
        {"kl": 0},
        True,
    ),
    "performance": Measure(
        lambda truth, estimate: dict(grasps.performance(estimate, truth)), {"KL": 0, "F1": 1}, True
    ),
}

# Functions of one graph, applied to each of two.
READERS = {
    "Graph": lambda matrix: gs.Graph(matrix).edges(),
    "from_adjacency": lambda matrix: gs.Graph.from_adjacency(matrix, threshold=0.5).edges(),
    "is_dag": gs.is_dag,
    "notears.is_dag": notears.is_dag,
    "cdt.get_CPDAG": lambda matrix: cdt.get_CPDAG(matrix).tolist(),
}
FUNCTIONS = MEASURES | {
    name: Measure(lambda *matrices, read=read: [read(matrix) for matrix in matrices], None)
    for name, read in READERS.items()
}


def inputs(rng, measure, size):
    """Two int64 matrices, whose values every dtype can hold."""

    pair = [matrix.astype(int) for matrix in families.dag_pair(rng, size, 2 * size)]
    return (
        [matrix + matrix.T + 32 * np.eye(size, dtype=int) for matrix in pair]
        if measure.precision
        else pair
    )


def assert_same(found, expected):
    """Floats may differ by rounding, as another input type may take another method."""
    if isinstance(expected, dict):
        close = partial(pytest.approx, rel=1e-11, nan_ok=True)
        expected = {
            key: close(value) if isinstance(value, float) else value
            for key, value in expected.items()
        }
    assert found == expected
