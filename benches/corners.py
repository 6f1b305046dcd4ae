"""The remaining functions and input types, on families that nothing was tuned to."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import graphscore as gs
import networkx as nx
import numpy as np
import scipy.sparse as sp
import scipy.stats
from graphscore.compat import cdt, gadjid, notears

from tests import families, peers

from . import experts
from .causal import ROWS, distances
from .harness import Case, Peer, same
from .precision import precision_case
from .rankings import ranking_case
from .structure import gadjid_shd, same_graph, same_values


def _pair(rng: np.random.Generator, size: int) -> tuple[Any, Any]:
    truth = families.scale_free_dag(rng, size)
    return truth, truth * (rng.random(truth.shape) < 0.8)


def _input_types(truth: Any, estimate: Any) -> Iterator[Case]:
    name = f"scale-free, d = {len(truth)}"
    forms = {
        "bool": lambda matrix: matrix != 0,
        "float32, Fortran": lambda matrix: np.asfortranarray(matrix, np.float32),
        "float64, strided": lambda matrix: np.repeat(matrix.astype(float), 2, axis=1)[:, ::2],
        "CSR": sp.csr_matrix,
        "nested lists": np.ndarray.tolist,
        "igraph": lambda matrix: peers.load("igraph").Graph(
            len(matrix), np.argwhere(matrix).tolist(), directed=True
        ),
    }
    # What a user would do to hand each to the quickest peer.
    conversions = {
        "CSR": lambda matrix: matrix,
        "igraph": lambda graph: graph.get_adjacency_sparse().astype(np.int8),
    }
    for form, make in forms.items():
        pair, convert = (
            (make(truth), make(estimate)),
            conversions.get(form, partial(np.asarray, dtype=np.int8)),
        )
        rival = Peer("gadjid", lambda pair=pair, convert=convert: gadjid_shd(*map(convert, pair)))
        rivals = [rival] + [Peer("NumPy", partial(experts.shd, *pair))] * isinstance(
            pair[0], np.ndarray
        )
        yield Case("shd", f"{name}, {form}", partial(gs.shd, *pair), rivals)


def _functions(rng: np.random.Generator, truth: Any, estimate: Any) -> Iterator[Case]:
    name, theirs = f"scale-free, d = {len(truth)}", peers.load("gadjid")
    graph, digraph, sparse = gs.Graph(truth), nx.DiGraph(truth), sp.csr_array(truth, dtype=int)
    yield Case(
        "gadjid.shd",
        name,
        partial(gadjid.shd, truth, estimate),
        [Peer("gadjid", partial(theirs.shd, truth, estimate))],
    )
    yield Case(
        "compare_graphs",
        name,
        lambda: gs.compare_graphs(truth, estimate).shd,
        [Peer("gadjid", partial(gadjid_shd, truth, estimate))],
    )
    yield Case(
        "sid",
        name,
        lambda: gs.sid(truth, estimate).count,
        [Peer("gadjid", lambda: theirs.sid(truth, estimate, ROWS)[1])],
    )
    yield Case(
        "notears.is_dag",
        name,
        partial(notears.is_dag, truth),
        [
            Peer("SciPy", partial(experts.is_dag, truth)),
            Peer("dagma", partial(peers.load("dagma.utils").is_dag, truth)),
        ],
    )
    yield Case(
        "is_dag",
        f"{name}, networkx",
        partial(gs.is_dag, digraph),
        [Peer("networkx", partial(nx.is_directed_acyclic_graph, digraph))],
    )
    yield Case(
        "Graph.moral",
        name,
        graph.moral,
        [
            Peer(
                "SciPy",
                partial(experts.moral, sparse),
                2,
                lambda ours, theirs: same(gs.shd(ours, theirs, level="skeleton"), 0),
            ),
            Peer(
                "networkx",
                partial(nx.moral_graph, digraph),
                2,
                same_graph,
            ),
        ],
    )
    edges = list(digraph.edges)
    yield Case(
        "Graph.from_edges",
        name,
        partial(gs.Graph.from_edges, edges),
        [
            Peer(
                "networkx",
                partial(nx.DiGraph, edges),
                2,
                same_graph,
            )
        ],
    )
    colliders = Peer(
        "networkx",
        lambda: len(set(nx.dag.v_structures(digraph)) & set(nx.dag.v_structures(digraph))),
    )
    yield Case(
        "compare_v_structures",
        name,
        lambda: gs.compare_v_structures(graph, graph).tp,
        [Peer("SciPy", partial(experts.v_structures, sparse, sparse)), colliders],
    )
    rival = Peer("NumPy", partial(experts.edge_diff, truth, estimate))
    yield Case("edge_diff", name, lambda: len(gs.edge_diff(truth, estimate)), [rival])
    order = rng.permutation(len(truth))
    rival = Peer("NumPy", partial(experts.backward_arcs, truth, order))
    yield Case("order_divergence", name, partial(gs.order_divergence, truth, order), [rival])
    rival = Peer("plain Python", partial(experts.cpdag_shd, truth, estimate))
    yield Case("cdt.SHD_CPDAG", name, partial(cdt.SHD_CPDAG, truth, estimate), [rival])
    cells = cdt.get_CPDAG(estimate)
    each = partial(experts.sid_bounds, lambda *pair: theirs.sid(*pair, ROWS)[1], truth, cells)
    # It takes time exponential in the undirected edges.
    rivals = [Peer("gadjid on each DAG", each)] * (len(truth) < 100)
    for call, function in ("cdt.SID_CPDAG", cdt.SID_CPDAG), ("sid_bounds", gs.sid_bounds):
        yield Case(call, name, partial(function, truth, cells), rivals)
    counts = gs.compare_graphs(truth, families.dag(rng, len(truth), len(edges))).adjacency
    law = (
        counts.tp - 1,
        counts.tp + counts.tn + counts.fp + counts.fn,
        counts.tp + counts.fn,
        counts.tp + counts.fp,
    )
    yield Case(
        "Confusion.chance",
        name,
        lambda: counts.chance().p_value,
        [Peer("SciPy", partial(scipy.stats.hypergeom.sf, *law))],
    )
    scores = rng.exponential(1 + 3.0 * truth) * (rng.random(truth.shape) < 0.1 + truth)
    yield ranking_case(f"{name}, 90% zeros", truth, scores)
    rival = Peer("cdt", lambda: peers.cdt().precision_recall(truth, scores)[0])
    yield Case(
        "cdt.precision_recall", name, lambda: cdt.precision_recall(truth, scores)[0], [rival]
    )


def cases(rng: np.random.Generator) -> Iterator[Case]:
    for size in 15, 2000:
        pair = _pair(rng, size)
        yield from _input_types(*pair)
        yield from _functions(rng, *pair)
    yield from distances("scale-free, d = 500", *_pair(rng, 500), 2)
    full = [matrix.astype(float) for matrix in families.dag_pair(rng, 2000, 1_000_000)]
    yield Case(
        "cdt.SHD",
        "half of all pairs, d = 2000",
        partial(cdt.SHD, *full),
        [Peer("cdt", partial(peers.cdt().SHD, *full))],
    )
    full = [families.cpdag(matrix, "gadjid") for matrix in full]
    yield Case(
        "gadjid.shd",
        "CPDAGs, half of all pairs, d = 2000",
        partial(gadjid.shd, *full),
        [Peer("gadjid", partial(peers.load("gadjid").shd, *full))],
    )
    large = _pair(rng, 20_000)
    yield Case(
        "shd",
        "scale-free, d = 20,000",
        partial(gs.shd, *large),
        [Peer("gadjid", partial(gadjid_shd, *large))],
    )
    del large

    for size in 8, 1000:
        weights = families.scale_free_dag(rng, size) * rng.uniform(0.1, 0.3, (2, size, size))
        pair = [(np.eye(size) - arcs) @ (np.eye(size) - arcs).T for arcs in weights]
        yield precision_case(f"moralised scale-free, d = {size}", pair, None, 2)
    truth, estimate = families.precision_pair(rng, "dense", 1000)
    yield precision_case(
        "dense, within 1e-6 of the truth, d = 1000", (truth, truth + 1e-6 * estimate), None, 1, 1e-2
    )

    data = rng.normal(size=(1200, 1200))
    pair = [matrix.astype(float) for matrix in _pair(rng, 2000)]
    after_fit = [
        Case(
            "cdt.SHD",
            "d = 2000",
            partial(cdt.SHD, *pair),
            [Peer("cdt", partial(peers.cdt().SHD, *pair))],
        ),
        Case(
            "count_accuracy",
            "d = 2000",
            partial(notears.count_accuracy, *pair),
            [
                Peer(
                    "dagma",
                    partial(peers.load("dagma.utils").count_accuracy, *pair),
                    2,
                    same_values,
                )
            ],
        ),
        precision_case("random, d = 500", families.precision_pair(rng, "random", 500), None, 2),
        precision_case("dense, d = 1000", (truth, estimate), None, 1),
    ]
    for case in after_fit:
        yield Case(
            case.call_name,
            f"{case.input_name}, straight after BLAS",
            case.call,
            case.peers,
            lambda: data @ data,
        )
