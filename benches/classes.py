"""MAGs, PAGs, and CPDAGs under interventions and knowledge."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import graphscore as gs
import numpy as np
import scipy.sparse as sp

from tests import families, peers
from tests.reference import classes as reference

from .harness import Case, Peer, same


def _plain_python(graph: gs.Graph, latent: list[Any], target: float) -> Peer:
    dag = reference.mixed(graph.nodes, graph.edges())

    def check(ours: gs.Graph, theirs: Any) -> None:
        assert reference.mixed(ours.nodes, ours.edges()) == theirs

    def call() -> Any:
        return reference.pag_by_rules(reference.mag_by_districts(dag, latent))

    return Peer("plain Python", call, target, check)


def sparse(rng: np.random.Generator) -> Iterator[Case]:
    def draw(family: Any, size: int) -> tuple[gs.Graph, list[int]]:
        graph = gs.Graph(family(rng, size, 3 * size // 2))
        return graph, families.some_nodes(rng, size, size // 5)[0]

    graph, latent = draw(families.sparse_dag, 300)
    rival = _plain_python(graph, latent, 100)
    yield Case("to_pag", "d = 300, a fifth latent", partial(graph.to_pag, latent), [rival])
    for name, family in ("random", families.sparse_dag), ("banded", families.banded_dag):
        small, large = (partial(gs.Graph.to_pag, *draw(family, size)) for size in (2000, 20_000))
        rival = Peer("ours at d = 2000", small, 1 / 30, check=None)
        yield Case("to_pag", f"{name}, d = 20,000, a fifth latent", large, [rival])

    graph = gs.Graph(families.sparse_dag(rng, 20_000, 30_000))
    hidden = families.some_nodes(rng, 20_000, 4000, 200)
    yield Case("to_pag", "d = 20,000, 200 selected too", partial(graph.to_pag, *hidden))
    yield Case("shd, level pag", "d = 20,000", partial(gs.shd, graph, graph, level="pag"))

    munin = families.network("munin")
    latent = [munin.nodes[node] for node in families.some_nodes(rng, len(munin.nodes), 208)[0]]
    rival = _plain_python(munin, latent, 100)
    yield Case("to_pag", "munin, a fifth latent", partial(munin.to_pag, latent), [rival])


def hard(rng: np.random.Generator) -> Iterator[Case]:
    for size, share in (300, 0.1), (300, 0.5), (300, 0.95), (1000, 0.5):
        graph = gs.Graph(families.dag(rng, size, int(share * size * (size - 1) / 2)))
        call = partial(graph.to_pag, *families.some_nodes(rng, size, size // 5))
        yield Case("to_pag", f"d = {size}, {share:.0%} of the pairs, a fifth latent", call)
    chain = gs.Graph(sp.eye_array(200_000, k=1))
    latent = np.flatnonzero(np.arange(200_000) % 20_000)
    yield Case("to_pag", "10 chains of 20,000 latents", partial(chain.to_pag, latent))
    spine = [(node, node + 1) for node in range(499)]
    comb = gs.Graph.from_edges(spine + [(node, node + 500) for node in range(500)])
    yield Case("to_pag", "a chain of 500 latents, a child each", partial(comb.to_pag, range(500)))
    ring = gs.Graph.from_edges([(node, "---", (node + 1) % 20_000) for node in range(20_000)])
    yield Case("to_pag", "a MAG, a ring of 20,000 under selection", ring.to_pag)


def refined(rng: np.random.Generator) -> Iterator[Case]:
    matrix = families.dag(rng, 100, 150)
    targets = [[], *([node] for node in families.some_nodes(rng, 100, 10)[0])]
    theirs = partial(peers.load("gies.utils").replace_unprotected, matrix.astype(int), targets)
    rival = Peer("gies", theirs, 10, lambda ours, theirs: same(gs.shd(ours, theirs), 0))
    call = partial(gs.Graph(matrix).to_cpdag, targets)
    yield Case("to_cpdag", "d = 100, 10 targets", call, [rival])
    for name, matrix in {
        "d = 20,000": families.sparse_dag(rng, 20_000, 30_000),
        "complete, d = 300": families.sparse_dag(rng, 300, 300**2),
    }.items():
        graph, size = gs.Graph(matrix), matrix.shape[0]
        targets = [[node] for node in families.some_nodes(rng, size, size // 10)[0]]
        yield Case("to_cpdag", f"{name}, a tenth are targets", partial(graph.to_cpdag, targets))
        known = rng.permutation(np.transpose(matrix.nonzero()))[: matrix.nnz // 10]
        yield Case("to_cpdag", f"{name}, a tenth known", partial(graph.to_cpdag, known=known))


def cases(rng: np.random.Generator) -> Iterator[Case]:
    for part in sparse, hard, refined:
        yield from part(rng)
