"""The causal distances against gadjid, and SID bounds that no peer can finish."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import graphscore as gs
import networkx as nx
import numpy as np
import scipy.sparse as sp
from graphscore.compat import gadjid

from tests import families, peers

from .harness import Case, Peer

ROWS = "from row to column"
DISTANCES = ("parent_aid", "ancestor_aid", "oset_aid")


def distances(name: str, truth: Any, estimate: Any, target: float) -> Iterator[Case]:
    for distance in DISTANCES:
        rival = Peer(
            "gadjid",
            partial(getattr(peers.load("gadjid"), distance), truth, estimate, ROWS),
            target,
        )
        yield Case(
            distance, name, partial(getattr(gadjid, distance), truth, estimate, ROWS), [rival]
        )


def cases(rng: np.random.Generator) -> Iterator[Case]:
    for size, edges, target in (30, 60, 10), (1000, 750, 10), (256, 2560, 50), (200, 5970, 100):
        truth, near = families.dag_pair(rng, size, edges)
        yield from distances(f"d = {size}, {edges} edges, near", truth, near, target)
        yield from distances(
            f"d = {size}, {edges} edges, unrelated", truth, families.dag(rng, size, edges), target
        )
    munin = families.network("munin").to_adjacency()
    yield from distances("munin, near", munin, munin * (rng.random(munin.shape) < 0.9), 10)
    yield from distances(
        "munin, unrelated", munin, families.dag(rng, len(munin), int(munin.sum())), 10
    )
    graphs = (*families.dag_pair(rng, 400, 800), families.dag(rng, 400, 800))
    truth, near, unrelated = (families.cpdag(graph, "gadjid") for graph in graphs)
    yield from distances("CPDAGs, d = 400, 800 edges, near", truth, near, 10)
    yield from distances("CPDAGs, d = 400, 800 edges, unrelated", truth, unrelated, 10)

    chain = families.shaped_dag("chain", 500)
    for shape in "chain", "zigzag", "out-star", "in-star":
        yield from distances(
            f"{shape} against a chain, d = 500", families.shaped_dag(shape, 500), chain, 1
        )
    # Adjusting for every collider opens the whole zigzag, one turn for each sweep.
    opening = np.zeros((1000, 1000), np.int8)
    opening[1:-2:2, 3::2] = np.eye(499)
    opening[-1, ::2] = 1
    yield from distances(
        "zigzag with its colliders adjusted, d = 1000",
        families.shaped_dag("zigzag", 1000),
        opening,
        1,
    )
    sparse = (sp.csr_matrix(graph) for graph in families.sparse_dag_pair(rng, 100_000, 50_000))
    yield from distances("sparse, d = 100,000, 50,000 edges", *sparse, 1)

    estimates = {name: families.network(name) for name in families.DAG_NETWORKS[-2:]}
    bounded = {f"CPDAG of {name}": (truth, truth.to_cpdag()) for name, truth in estimates.items()}
    bounded["tree, d = 200"] = families.dag(rng, 200, 400), nx.random_labeled_tree(200, seed=0)
    bounded["clique, d = 12"] = families.dag(rng, 12, 30), 1 - np.eye(12)
    for name, pair in bounded.items():
        yield Case("sid_bounds", name, partial(gs.sid_bounds, *pair), most_seconds=1)
