import dataclasses
import pickle

import graphscore as gs
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

from . import families
from .registry import MEASURES, assert_same, inputs

pytestmark = pytest.mark.parametrize("size", [7, 70])
every_measure = pytest.mark.parametrize("measure", MEASURES.values(), ids=MEASURES)


@every_measure
def test_a_graph_against_itself_is_perfect(rng, measure, size):
    truth, _ = inputs(rng, measure, size)
    found = measure.call(truth, truth.copy())
    assert (
        {key: found[key] for key in measure.perfect} if isinstance(found, dict) else found
    ) == measure.perfect


@every_measure
def test_relabelling_changes_nothing(rng, measure, size):
    truth, estimate = inputs(rng, measure, size)
    expected, order = measure.call(truth, estimate), rng.permutation(size)
    assert_same(measure.call(truth[np.ix_(order, order)], estimate[np.ix_(order, order)]), expected)
    names = [f"n{node}" for node in range(size)]
    first, second = (pd.DataFrame(matrix, names, names) for matrix in (truth, estimate))
    assert_same(measure.call(first, second.iloc[order, order[::-1]]), expected)


@every_measure
def test_dense_sparse_and_edge_list_agree(rng, measure, size):
    truth, estimate = inputs(rng, measure, size)
    expected = measure.call(truth, estimate)
    assert_same(measure.call(sp.csc_array(truth), sp.coo_matrix(estimate)), expected)
    assert_same(measure.call(truth.tolist(), sp.csr_array(estimate)), expected)
    if not measure.precision:
        assert_same(
            measure.call(gs.Graph.from_edges(np.argwhere(truth).tolist()), estimate), expected
        )


def test_results_are_frozen_and_pickle_and_print(rng, size):
    graphs, matrices = (
        families.dag_pair(rng, size, 2 * size),
        families.precision_pair(rng, "random", size),
    )
    table = gs.compare_graphs_many(graphs[0], [graphs[1]] * size)
    results = [
        call(*graphs)
        for call in (
            gs.compare_graphs,
            gs.compare_v_structures,
            gs.edge_diff,
            gs.sid,
            gs.compare_ranking,
        )
    ]
    results += [
        gs.compare_precision(*matrices),
        results[0].adjacency,
        results[0].adjacency.chance(),
        table,
        table.summary(["shd", "extra"]),
    ]
    for result in results:
        assert pickle.loads(pickle.dumps(result)) == result
        assert result.to_dict()
        assert 2 < len(str(result).splitlines()) < 40
        assert result._repr_html_().startswith("<table>")
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(result, dataclasses.fields(result)[0].name, 0)
