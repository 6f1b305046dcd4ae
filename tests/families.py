"""Seeded inputs for the tests and the benchmarks."""

import json
from pathlib import Path

import graphscore as gs
import numpy as np
import scipy.sparse as sp

FIXTURES = Path(__file__).parent / "fixtures"
LEARNERS = sorted(path.stem for path in (FIXTURES / "learners").iterdir())
DAG_NETWORKS = ["asia", "sachs", "child", "alarm", "hailfinder", "andes", "munin"]


def learner(name):
    """The record, its truth and its estimate."""
    record = json.loads((FIXTURES / "learners" / f"{name}.json").read_text())
    undirected = record["truth_kind"] == "undirected"
    true_edges = [(a, "---" if undirected else "-->", b) for a, b in record["truth_edges"]]
    graphs = (
        gs.Graph.from_edges(edges, record["nodes"])
        for edges in (true_edges, record["estimate_edges"])
    )
    return record, *graphs


def network(name):
    folder = FIXTURES / "networks"
    edges = [line.split(",") for line in (folder / f"{name}.csv").read_text().splitlines()[1:]]
    return gs.Graph.from_edges(edges, (folder / f"{name}.nodes.txt").read_text().split())


def sketch(text, size=3, dtype=int):
    """From edges such as "0>1 1-2"."""
    matrix = np.zeros((size, size), dtype)
    for a, mark, b in text.split():
        matrix[int(a), int(b)] = 1
        if mark == "-":
            matrix[int(b), int(a)] = 1
    return matrix


def _from_ranks(rng, low, high, size, order=None):
    order = rng.permutation(size) if order is None else order
    # gadjid takes only 32-bit indices.
    ends = order[low].astype(np.int32), order[high].astype(np.int32)
    return sp.csr_array((np.ones(len(low), np.int8), ends), shape=(size, size))


def _random_pairs(rng, size, count):
    pairs = size * (size - 1) // 2
    chosen = rng.choice(pairs, min(count, pairs), replace=False)
    high = ((1 + np.sqrt(1 + 8.0 * chosen)) // 2).astype(np.int64)
    return chosen - high * (high - 1) // 2, high


def sparse_dag(rng, size, edges):
    return _from_ranks(rng, *_random_pairs(rng, size, edges), size)


def dag(rng, size, edges):
    return sparse_dag(rng, size, edges).toarray()


def sparse_dag_pair(rng, size, edges):
    """A DAG, and one that differs in a fifth of its edges and a little in its order."""
    low, high = _random_pairs(rng, size, edges + edges // 10)
    order, spare = rng.permutation(size), len(low) // 11
    truth = _from_ranks(rng, low[spare:], high[spare:], size, order)
    low, high = low[: len(low) - spare], high[: len(low) - spare]
    ranks = np.arange(size) + rng.normal(0, size / 20, size)
    flipped = ranks[low] > ranks[high]
    return truth, _from_ranks(
        rng, np.where(flipped, high, low), np.where(flipped, low, high), size, order
    )


def dag_pair(rng, size, edges):
    return tuple(matrix.toarray() for matrix in sparse_dag_pair(rng, size, edges))


def shaped_dag(name, size):
    """The shapes on which a sweep does worst."""
    nodes = np.arange(1, size)
    odd = nodes % 2 == 1
    tails, heads = {
        "chain": (nodes - 1, nodes),
        "zigzag": (np.where(odd, nodes - 1, nodes), np.where(odd, nodes, nodes - 1)),
        "out-star": (0 * nodes, nodes),
        "in-star": (nodes, 0 * nodes),
    }[name]
    return _from_ranks(None, tails, heads, size, np.arange(size)).toarray()


def scale_free_dag(rng, size, per_node=3):
    ends, low, high = [0], [], []
    for node in range(1, size):
        chosen = {ends[index] for index in rng.integers(len(ends), size=per_node)}
        low += chosen
        high += [node] * len(chosen)
        ends += [*chosen, *[node] * len(chosen)]
    return _from_ranks(rng, low, high, size).toarray()


def cpdag(matrix, coding="weights"):
    return gs.Graph(matrix).to_cpdag().to_adjacency(coding=coding)


def pattern(rng, name, size):
    """The upper triangle of an undirected graph, as a sparse matrix."""
    if name == "random":
        return _from_ranks(rng, *_random_pairs(rng, size, int(3.5 * size)), size, np.arange(size))
    if name == "band":
        return sp.diags_array([1.0] * 3, offsets=[1, 2, 3], shape=(size, size))
    nodes = np.arange(size)
    if name == "grid":
        side = int(np.sqrt(size))
        across = nodes[:-1][nodes[1:] % side != 0]
        low, high = np.r_[across, nodes[:-side]], np.r_[across + 1, nodes[side:]]
    elif name == "hubs":
        high = nodes[nodes % 50 != 0]
        low = high // 50 * 50
    else:
        same = nodes[:, None] * 3 // size == nodes * 3 // size
        chance = {"blocks": np.where(same, 0.25, 0.05), "dense": 1.0}[name]
        low, high = np.nonzero(np.triu(rng.random((size, size)) < chance, 1))
    return _from_ranks(rng, low, high, size, nodes)


def definite(upper):
    """Symmetric, with a diagonal above the row sums or, for full rows, above the spectrum."""
    off = sp.csr_array(upper + upper.T)
    diagonal = abs(off).sum(axis=1)
    if off.nnz > 20 * off.shape[0]:
        diagonal = np.minimum(diagonal, 2.5 * np.sqrt((off * off).sum(axis=1).max()))
    return sp.csr_array(off + sp.diags_array(0.5 + diagonal))


def sparse_precision_pair(rng, name, size):
    """A truth, and an estimate that shrinks its entries, misses a fifth and adds as many."""
    upper = sp.coo_array(pattern(rng, name, size), dtype=float)
    upper.data = rng.uniform(0.2, 0.6, upper.nnz) * rng.choice([-1, 1], upper.nnz)
    guess = upper.copy()
    guess.data *= rng.uniform(0.5, 1, upper.nnz) * (name == "dense" or rng.random(upper.nnz) > 0.2)
    low = rng.integers(size, size=upper.nnz // 5)
    # False edges on a lattice are between near neighbours, as a learner's are.
    high = (low + rng.integers(1, 6 if name in ("band", "grid") else max(size, 2), len(low))) % size
    false = sp.coo_array((rng.normal(0, 0.05, len(low)), (low, high)), shape=upper.shape)
    return definite(upper), definite(guess + false)


def precision_pair(rng, name, size):
    return tuple(matrix.toarray() for matrix in sparse_precision_pair(rng, name, size))


def asymmetric(rng, matrix, share=1e-4):
    return matrix * (1 + share * rng.standard_normal(matrix.shape))


def some_nodes(rng, size, *counts):
    """Disjoint lists of random nodes."""
    return [part.tolist() for part in np.split(rng.permutation(size), np.cumsum(counts))[:-1]]


def banded_dag(rng, size, edges, width=10):
    """Arcs join near nodes, as in time, so most earlier nodes are ancestors."""
    chosen = rng.choice((size - width) * width, edges, replace=False)
    return _from_ranks(rng, chosen // width, chosen // width + 1 + chosen % width, size)
