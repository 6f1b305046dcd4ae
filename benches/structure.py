"""SHD, the drop-ins that count edges, and CPDAGs."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import graphscore as gs
import networkx as nx
import numpy as np
import pandas as pd
import scipy.sparse as sp
from graphscore.compat import castle, cdt, notears

from tests import families, peers

from . import experts
from .harness import Case, Peer, same


def same_values(ours: dict[str, Any], theirs: dict[str, Any]) -> None:
    same(list(ours.values()), list(theirs.values()))


def same_graph(ours: Any, theirs: Any) -> None:
    same(gs.shd(ours, theirs), 0)


def gadjid_shd(truth: Any, estimate: Any) -> int:
    return peers.load("gadjid").shd(truth, estimate)[1]


def drop_ins(rng: np.random.Generator) -> Iterator[Case]:
    dagma = peers.load("dagma.utils")
    for size, double_target, single_target in (20, 2, 3), (200, 2, 4), (2000, 4, 8):
        for dtype in "float64", "int64":
            pair = [matrix.astype(dtype) for matrix in families.dag_pair(rng, size, 2 * size)]
            name = f"d = {size}, {dtype}"
            rivals = [
                Peer("NumPy", partial(experts.cells_shd, *pair), 1),
                Peer("cdt", partial(peers.cdt().SHD, *pair), double_target),
            ]
            yield Case("cdt.SHD", name, partial(cdt.SHD, *pair), rivals)
            rivals = [
                Peer("NumPy", partial(experts.shd, *pair)),
                Peer("cdt", partial(peers.cdt().SHD, *pair, False), single_target),
            ]
            yield Case("cdt.SHD, reversal 1", name, partial(cdt.SHD, *pair, False), rivals)
            rivals = [
                Peer("NumPy", partial(experts.accuracy, *pair), 2, same_values),
                Peer("dagma", partial(dagma.count_accuracy, *pair), 30, same_values),
            ]
            yield Case("count_accuracy", name, partial(notears.count_accuracy, *pair), rivals)
    truth, estimate = (matrix.astype(int) for matrix in families.dag_pair(rng, 200, 400))
    theirs = peers.load("castle.metrics").MetricsDAG
    rivals = [
        Peer(
            "NumPy",
            partial(experts.accuracy, truth, estimate),
            2,
            lambda ours, theirs: same(ours["shd"], theirs["shd"]),
        ),
        Peer("gCastle", lambda: theirs(estimate, truth).metrics, 300, same_values),
    ]
    yield Case("MetricsDAG", "d = 200", lambda: castle.MetricsDAG(estimate, truth).metrics, rivals)


def _confusions(truth: Any, estimate: Any) -> list[int]:
    found = gs.compare_graphs(truth, estimate)
    pairs, cells = found.adjacency, found.arcs
    return [found.shd, pairs.tp, pairs.fp, pairs.fn, cells.tp, cells.fp, cells.fn]


def native(rng: np.random.Generator) -> Iterator[Case]:
    for size in 20, 200, 2000:
        pair = families.dag_pair(rng, size, 2 * size)
        for dtype in "int8", "float64":
            own, name = [matrix.astype(dtype) for matrix in pair], f"d = {size}, {dtype}"
            rivals = [Peer("NumPy", partial(experts.shd, *own))]
            rivals += [Peer("gadjid", partial(gadjid_shd, *own), 5)] * (dtype == "int8")
            yield Case("shd", name, partial(gs.shd, *own), rivals)
            rival = Peer("NumPy", partial(experts.confusions, *own))
            yield Case("compare_graphs", name, partial(_confusions, *own), [rival])
    truth, estimate = pair
    for name, pair in {
        "int8": (truth, estimate),
        "float64": (truth.astype(float), estimate.astype(float)),
        "int8, CPDAG": (truth, families.cpdag(estimate)),
    }.items():
        rival = Peer("ours, shd alone", partial(gs.shd, *pair), 1 / 1.5)
        yield Case(
            "compare_graphs, beside shd",
            f"d = 2000, {name}",
            lambda pair=pair: gs.compare_graphs(*pair).shd,
            [rival],
        )
    for size, edges, target in (2000, 4000, 1.5), (200_000, 400_000, 2), (1_000_000, 5_000_000, 2):
        pair = [sp.csr_matrix(matrix) for matrix in families.sparse_dag_pair(rng, size, edges)]
        yield Case(
            "shd",
            f"sparse, d = {size:,}, {edges:,} edges",
            partial(gs.shd, *pair),
            [
                Peer("SciPy", partial(experts.sparse_shd, *pair), target),
                Peer("gadjid", partial(gadjid_shd, *pair)),
            ],
        )
    for name, pair in {
        "unrelated": [sp.csr_array(families.sparse_dag(rng, 200_000, 400_000)) for _ in range(2)],
        "64-bit indices": [
            sp.csr_array((own.data, np.array(own.nonzero(), np.int64)), own.shape)
            for own in families.sparse_dag_pair(rng, 200_000, 400_000)
        ],
        "COO": [*map(sp.coo_array, families.sparse_dag_pair(rng, 200_000, 400_000))],
    }.items():
        rival = Peer("SciPy", partial(experts.sparse_shd, *pair))
        yield Case("shd", f"sparse, d = 200,000, {name}", partial(gs.shd, *pair), [rival])

    andes = families.network("andes")
    convert = partial(
        peers.load("causallearn.utils.DAG2CPDAG").dag2cpdag, peers.causal_learn_graph(andes)
    )
    rivals = [
        Peer(
            "plain Python",
            partial(experts.cpdag, andes.to_adjacency()),
            2,
            lambda ours, cells: same(ours.to_adjacency() != 0, cells),
        ),
        Peer("causal-learn", convert, 1000, same_graph),
    ]
    yield Case("to_cpdag", "andes", andes.to_cpdag, rivals)


def other_inputs(rng: np.random.Generator) -> Iterator[Case]:
    causal_learn = peers.load("causallearn.graph.SHD").SHD
    for size in 20, 200:
        names = [f"gene{node}" for node in range(size)]
        pair = families.dag_pair(rng, size, 2 * size)
        graphs = [gs.Graph(matrix, names) for matrix in pair]
        shuffled = graphs[0], gs.Graph(graphs[1], rng.permutation(names))
        digraphs = [nx.DiGraph(graph.to_networkx()) for graph in shuffled]
        yield Case(
            "shd",
            f"networkx, d = {size}",
            partial(gs.shd, *digraphs),
            [
                Peer("plain Python", partial(experts.networkx_shd, *digraphs)),
                Peer("cdt", partial(peers.cdt().SHD, *digraphs, False)),
            ],
        )
        frames = [
            pd.DataFrame(graph.to_adjacency().astype(float), graph.nodes, graph.nodes)
            for graph in shuffled
        ]
        yield Case(
            "shd",
            f"DataFrame, d = {size}",
            partial(gs.shd, *frames),
            [Peer("NumPy", partial(experts.frames_shd, *frames))],
        )
        general = [peers.causal_learn_graph(graph) for graph in graphs]
        rival = Peer("causal-learn", lambda general=general: causal_learn(*general).get_shd())
        yield Case("shd", f"causal-learn, d = {size}", partial(gs.shd, *general), [rival])


def cases(rng: np.random.Generator) -> Iterator[Case]:
    for part in drop_ins, native, other_inputs:
        yield from part(rng)
