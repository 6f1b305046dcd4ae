"""Fuzzes the native entry points: `python -m fuzz.native -max_total_time=600`.

Any input gives an answer or a ValueError, TypeError or MemoryError, and the dense and the sparse
form of a matrix give the same answer. Coverage is traced in Python only, so each input also seeds
the drawing of matrices that reach the core's separate methods.
"""

import sys
import zlib
from contextlib import suppress
from typing import Any

import atheris
import numpy as np
import scipy.sparse as sp

from tests import families

with atheris.instrument_imports(include=["graphscore"]):
    import graphscore as gs
    from graphscore import _core

    from tests.registry import FUNCTIONS

REFUSALS = (ValueError, TypeError, MemoryError)
EXTREMES = [
    0,
    -0.0,
    1,
    -1,
    2,
    3,
    0.5,
    5e-324,
    1e-310,
    1e-200,
    1e-17,
    1e17,
    1e200,
    1.7e308,
    -1.7e308,
    np.inf,
    np.nan,
]
CODINGS = [None, "weights", "notears", "gadjid", "causal_learn", "pcalg_cpdag", "pcalg_pag"]


def draw_matrix(rng: np.random.Generator, size: int, precision: bool) -> Any:
    if precision and size > 8:
        matrix = families.precision_pair(
            rng, rng.choice(["random", "band", "grid", "hubs", "blocks", "dense"]), size
        )[1]
    elif precision:
        matrix = np.eye(size) * size + rng.integers(-1, 2, (size, size))
    else:
        matrix = families.dag(rng, size, rng.integers(3 * size + 1))
        matrix = families.cpdag(matrix, rng.choice(CODINGS[1:])) if rng.random() < 0.4 else matrix
    with np.errstate(all="ignore"):
        matrix = matrix * rng.choice([1.0] * 40 + EXTREMES)
    for _ in range(rng.choice([0, 0, 1, 2, 9]) if size else 0):
        matrix[tuple(rng.integers(size, size=2))] = rng.choice(EXTREMES)
    return matrix


def attempt(call: Any, *matrices: Any) -> Any:
    try:
        return call(*matrices)
    except REFUSALS as error:
        return "logits" if "may be logits" in str(error) else "refused"


def public_functions(rng: np.random.Generator) -> None:
    name = rng.choice([*FUNCTIONS, *["compare_precision"] * 15])
    function, size = FUNCTIONS[name], rng.choice([0, 1, 2, 3, 5, 9, 31, 64, 65, 100, 140])
    pair = [draw_matrix(rng, size, function.precision) for _ in range(2)]
    dense = attempt(function.call, pair[0], np.asfortranarray(pair[1]))
    sparse = attempt(function.call, sp.csr_array(pair[0]), sp.coo_array(pair[1]))
    if "logits" in (str(dense), str(sparse)):
        # That doubt goes by the stored scores, which include a dense matrix's zeros.
        return
    if not function.precision:
        np.testing.assert_equal(dense, sparse, name)
    elif name == "compare_precision" and "refused" not in (dense, sparse):
        assert not np.isnan(
            [
                found[loss]
                for found in (dense, sparse)
                for loss in ("frobenius", "kl", "quadratic", "spectral")
            ]
        ).any()
        for key in "frobenius", "spectral", "l1", "max", "wrong_sign", "edges_tp", "edges_fp":
            np.testing.assert_allclose(dense[key], sparse[key], 1e-9, 1e-320, err_msg=key)


def stacks(rng: np.random.Generator) -> None:
    """A stack is scored across its graphs, and a list of `Graph`s one at a time."""
    size, count = rng.choice([1, 2, 3, 5, 8, 9, 17]), rng.choice([1, 9, 70, 257])
    truth = families.dag(rng, size, size)
    stack = rng.random((count, size, size)) < rng.random() ** 3
    stack = stack.astype(rng.choice(["bool", "int8", "float32", "int64"]))
    level = rng.choice(["graph", "cpdag", "skeleton"])
    tables = (
        gs.compare_graphs_many(truth, own, level=str(level)).to_dict()
        for own in (stack, [gs.Graph(own) for own in stack])
    )
    np.testing.assert_equal(*tables)


def raw_entry_points(data: Any) -> None:
    def array(dtype: Any, low: int, high: int, length: int) -> Any:
        return np.array(data.ConsumeIntListInRange(length, low, high), dtype)

    def pick(option: str) -> Any:
        return data.PickValueInList(_core.OPTIONS[option])

    names: Any = {"argument": "a", "labels": None}
    size, count = data.ConsumeIntInRange(0, 6), data.ConsumeIntInRange(0, 9)
    with suppress(*REFUSALS):
        layout = data.PickValueInList(["coo", "csr", "csc"])
        major = array(np.int64, -1, 9, count if layout == "coo" else size + 1)
        minor, values = array(np.int64, -1, 6, count), array(float, -1, 4, count)
        sparse = _core.Sparse(
            size=size,
            layout=layout,
            major=major,
            minor=minor,
            values=values,
            is_single=False,
            is_exact=False,
            **names,
        )
        graph = _core.read_graph(
            sparse,
            coding=data.PickValueInList(CODINGS),
            threshold=data.PickValueInList([None, 0.0, 1.0, -np.inf, np.nan]),
            direction=pick("direction"),
            mutual=pick("mutual"),
            **names,
        )
        moved = graph.moved(places=array(np.uint32, 0, 6, size), size=size)
        _core.compare_graphs(graph, moved, pick("level"), None)
        _core.backward_arcs(graph, array(np.int64, -1, 6, count))
        _core.calibration(graph, array(float, -1, 2, size * size).reshape(size, size))
        graph.to_matrix(coding=pick("coding"), labels=None)
    with suppress(*REFUSALS):
        first, second = array(np.uint32, 0, 6, count), array(np.uint32, 0, 6, count)
        marks = array(np.uint8, 0, 11, count)
        graph = _core.graph_from_edges(
            size=size, first=first, second=second, marks=marks, mutual=pick("mutual"), **names
        )
        estimates = [graph, graph.at(level="cpdag")]
        _core.compare_graphs_many(
            [graph],
            estimates,
            level="graph",
            threshold=None,
            measures=None,
            distances=["sid", "oset_aid"],
            labels=[],
            tally=(np.ones(2), np.zeros((size, size))),
        )
        some, more = (array(np.uint32, 0, 6, data.ConsumeIntInRange(0, 4)) for _ in range(2))
        with suppress(*REFUSALS):
            _core.hide_nodes(graph, latent=some, selection=more, as_pag=data.ConsumeBool(), **names)
        with suppress(*REFUSALS):
            _core.refine_class(graph, intervened=some, targets=some // 2, known=more, **names)
        for score in _core.cdt_sid, _core.cdt_sid_bounds:
            with suppress(*REFUSALS):
                score(np.eye(size, k=1), graph, labels=None)
        _core.sid_bounds(np.zeros((size, size)), graph, names=("a", "b"), coding=None, labels=["x"])
    with suppress(*REFUSALS):
        is_coo = data.ConsumeBool()
        major = array(np.int32, -1, 9, count if is_coo else size + 1)
        parts = is_coo, major, array(np.int32, -1, 6, count), array(float, -1, 4, count)
        _core.sparse_shd(parts, (False, np.zeros(size + 1, np.int32), major[:0], major[:0]), size)
        _core.sparse_shd(parts, parts, size)
    with suppress(*REFUSALS):
        cause, effect = array(np.uint32, 0, 6, count), array(np.uint32, 0, 6, count)
        lag, marks = array(np.int64, -1, 3, count), array(np.uint8, 0, 20, count)
        links = _core.Lagged.from_links(
            size=size, cause=cause, effect=effect, lag=lag, marks=marks, **names
        )
        weights = array(float, 0, 1, size * size * 2).reshape(size, size, 2)
        other = _core.Lagged.from_weights(weights, data.ConsumeIntInRange(0, 2), 0.0, "a", None)
        links.layers(data.ConsumeIntInRange(0, 4))
        _core.compare_lagged(links, other, data.ConsumeIntInRange(0, 4))
    with suppress(*REFUSALS):
        signs = np.array([0, *b"-<>ox+?"], np.uint32)[array(int, 0, 7, count * 3)]
        _core.Lagged.from_symbols(signs, [size // 2, size // 2, count // 2], "a", None).links()
    with suppress(*REFUSALS):
        separator, first = data.PickValueInList(list("\t;,| ")), data.ConsumeIntInRange(0, 3)
        layout, text = [pick("column") for _ in range(size)], data.ConsumeUnicode(200)
        _core.read_columns(text, first_line=first, separator=separator, layout=layout)
        _core.first_rows(text, separator=separator, count=3)


def run(data: bytes) -> None:
    raw_entry_points(atheris.FuzzedDataProvider(data))
    rng = np.random.default_rng(zlib.crc32(data))
    (stacks if rng.random() < 0.05 else public_functions)(rng)


if __name__ == "__main__":
    atheris.Setup([*sys.argv, "-timeout=20", "-rss_limit_mb=8000"], run)
    atheris.Fuzz()
