"""Calls a group of public functions under a range of caps on memory, each in a fork of its own.

`python -m tests.sweep GROUP [CAPS]` prints every call that ends in anything but a result or a
MemoryError.
"""

import os
import pickle
import resource
import sys
import tempfile
from functools import partial
from pathlib import Path

import graphscore as gs
import numpy as np
import scipy.sparse as sp

from . import families, registry

rng = np.random.default_rng(0)


def _of_pairs(graphs, matrices):
    return {
        name: partial(function.call, *(matrices if function.precision else graphs))
        for name, function in registry.FUNCTIONS.items()
    }


def dense():
    graphs = families.dag_pair(rng, 500, 60_000)
    return _of_pairs(graphs, families.precision_pair(rng, "dense", 500))


def sparse():
    graphs = families.sparse_dag_pair(rng, 60_000, 30_000)
    return _of_pairs(graphs, families.sparse_precision_pair(rng, "band", 30_000))


def others():
    size = 60_000
    matrix = families.sparse_dag(rng, size, 90_000)
    graph, ends = gs.Graph(matrix), np.transpose(matrix.nonzero())
    links = np.c_[ends, rng.integers(3, size=len(ends))]
    lagged = gs.LaggedGraph.from_edges(links, range(size))
    weights = (rng.random((200, 200, 20)) < 0.3) * 1.0
    series = gs.LaggedGraph.from_adjacency(weights, ("cause", "effect", "lag"), first_lag=1)
    marks = np.where(weights * np.arange(20), "-->", "")
    stack = rng.random((30_000, 8, 8)) < 0.3
    table = gs.compare_graphs_many(
        np.eye(8, k=1), {(at % 99, at): own for at, own in enumerate(stack)}
    )
    folder = Path(tempfile.mkdtemp())
    (folder / "links.csv").write_text(
        "from,to,lag\n"
        + "".join(f"node{a},a longer name than most {b},{lag + 1}\n" for a, b, lag in links)
    )
    np.savetxt(folder / "cells.csv", rng.random((500, 500)), delimiter=",")
    band = families.sparse_precision_pair(rng, "band", size)[0]
    return {
        "skeleton": gs.Graph(np.ones((8000, 8000), bool)).skeleton,
        "moral": graph.moral,
        "edges": graph.edges,
        "to_adjacency": gs.Graph(matrix.tocsr()[:3000, :3000]).to_adjacency,
        "to_cpdag": partial(graph.to_cpdag, [range(0, size, 9)], ends[::9]),
        "to_mag": partial(graph.to_mag, range(0, size, 5), [1]),
        "to_pag": partial(graph.to_pag, range(0, size, 5)),
        "relabel": partial(gs.Graph, graph, rng.permutation(size)),
        "from_edges": partial(gs.Graph.from_edges, ends),
        "pickle": lambda: pickle.loads(pickle.dumps((graph, lagged))),
        "order_divergence": partial(gs.order_divergence, graph, rng.permutation(size)),
        "Matrix": lambda: gs.Matrix(band).T,
        "spectral": partial(gs.compare_precision, band, sp.eye_array(size), measures="spectral"),
        "read_graph": partial(gs.read_graph, folder / "links.csv"),
        "read_matrix": partial(gs.read_matrix, folder / "cells.csv"),
        "read_lagged": partial(gs.read_lagged, folder / "links.csv"),
        "LaggedGraph": partial(gs.LaggedGraph, marks),
        "LaggedGraph.from_adjacency": partial(
            gs.LaggedGraph.from_adjacency, weights.T.copy(), ("lag", "effect", "cause"), 1
        ),
        "compare_lagged": partial(gs.compare_lagged, lagged, lagged, level="cpdag"),
        "LaggedGraph.summary": lagged.summary,
        "lagged ranking": partial(gs.compare_ranking, series, rng.random(weights.shape)),
        "a stack": partial(gs.compare_graphs_many, np.eye(8, k=1), stack),
        "notes": partial(gs.compare_graphs_many, np.eye(8, k=1), stack, distances="sid"),
        "samples": partial(gs.compare_posterior, np.eye(8, k=1), stack, level="cpdag"),
        "Table": lambda: (table.summary().to_latex(), gs.Table.concat([table] * 2).to_dict()),
    }


def outcome(call, spare):
    """The exit status of a child that may take `spare` more bytes: 0, or 1 for a MemoryError."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    status = 2
    try:
        used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + spare,) * 2)
        call()
        status = 0
    except MemoryError:
        status = 1
    except BaseException as error:
        print(repr(error)[:200], flush=True)
    os._exit(status)


def main(group, count=8):
    calls, refusals = globals()[group](), 0
    for name in gs.__all__:
        getattr(gs, name)
    for name, call in calls.items():
        for spare in np.geomspace(2**19, 2**28, int(count)) * rng.uniform(1, 2):
            status = outcome(call, int(spare))
            refusals += status == 1
            if status == 0:
                break
            if status != 1:
                print(f"{name} ended with {status}, given {spare:.0f} bytes", flush=True)
    print("refused some" if refusals > len(calls) // 2 else "refused too few")


if __name__ == "__main__":
    main(*sys.argv[1:])
