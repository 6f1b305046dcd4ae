"""What an expert would write in a few lines of NumPy or SciPy, with no checks on the input."""

from graphlib import TopologicalSorter
from itertools import product
from typing import Any

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

count = np.count_nonzero


def shd(a: Any, b: Any) -> int:
    differs = a != b
    return count(differs | differs.T) // 2


def sparse_shd(a: Any, b: Any) -> int:
    differs = a != b
    return (differs + differs.T).nnz // 2


def stack_shd(truth: Any, stack: Any) -> Any:
    differs = stack != truth
    return count(differs | differs.transpose(0, 2, 1), axis=(1, 2)) // 2


def frames_shd(a: Any, b: Any) -> int:
    order = b.index.get_indexer(a.index)
    return shd(a.to_numpy(), b.to_numpy()[order][:, order])


def networkx_shd(a: Any, b: Any) -> int:
    return len({*map(frozenset, {*a.edges} ^ {*b.edges})})


def cells_shd(a: Any, b: Any) -> int:
    return count(a != b)


def confusions(a: Any, b: Any) -> list[int]:
    """The SHD, and tp, fp and fn of the pairs and of the cells."""
    a, b = a != 0, b != 0
    first, second = a | a.T, b | b.T
    pairs, cells = count(first & second) // 2, count(a & b)
    of_pairs = pairs, count(second) // 2 - pairs, count(first) // 2 - pairs
    return [shd(a, b), *of_pairs, cells, count(b) - cells, count(a) - cells]


def accuracy(a: Any, b: Any) -> dict[str, float]:
    """NOTEARS's five measures of two DAGs, without its check for a cycle."""
    a, b = a != 0, b != 0
    true, guessed, right, turned = count(a), count(b), count(a & b), count(a.T & b)
    return {
        "fdr": (guessed - right) / max(guessed, 1),
        "tpr": right / max(true, 1),
        "fpr": (guessed - right) / max(len(a) * (len(a) - 1) // 2 - true, 1),
        "shd": true + guessed - 2 * right - turned,
        "nnz": guessed,
    }


def areas(truth: Any, scores: Any, strength: Any = np.abs) -> list[float]:
    """AUROC and average precision."""
    sizes = strength(scores)
    np.fill_diagonal(sizes, -np.inf)
    return flat_areas(np.sort(sizes, axis=None)[len(sizes) :], np.sort(sizes[truth != 0]))


def flat_areas(ranked: Any, edges: Any) -> list[float]:
    below, up_to = np.searchsorted(ranked, edges), np.searchsorted(ranked, edges, "right")
    true = len(edges)
    auroc = ((below + up_to).sum() / 2 - true * true / 2) / (true * (len(ranked) - true))
    hits = true - np.searchsorted(edges, edges)
    return [auroc, (hits / (len(ranked) - below)).mean()]


def masked_areas(truth: Any, scores: Any, mask: Any) -> list[float]:
    sizes = np.abs(scores[mask])
    return flat_areas(np.sort(sizes), np.sort(sizes[truth[mask] != 0]))


def posterior(truth: Any, stack: Any) -> list[Any]:
    return [stack_shd(truth, stack).mean(), stack.mean(axis=0)]


def lagged(truth: Any, estimate: Any, masks: list[Any]) -> list[int]:
    """The SHD, and tp, fp and fn within each mask but the last, which is their union."""
    a, b = truth != 0, estimate != 0
    differs = a != b
    differs[:, :, 0] |= differs[:, :, 0].T
    a[:, :, 0] |= a[:, :, 0].T
    b[:, :, 0] |= b[:, :, 0].T
    return _within(differs, a, b, masks)


def lagged_marks(truth: Any, estimate: Any, masks: list[Any]) -> list[int]:
    return _within(truth != estimate, truth != "", estimate != "", masks)


def _within(differs: Any, a: Any, b: Any, masks: list[Any]) -> list[int]:
    parts = a & b, b & ~a, a & ~b
    return [
        count(differs & masks[-1]),
        *(count(part & mask) for mask in masks[:-1] for part in parts),
    ]


def backward_arcs(truth: Any, order: Any) -> int:
    places = np.argsort(order)
    return count((truth != 0) & (places[:, None] > places))


def is_dag(a: Any) -> bool:
    return connected_components(sp.csr_array(a), connection="strong")[0] == len(a)


def moral(a: Any) -> Any:
    """From a sparse matrix."""
    return sp.triu(a + a.T + a @ a.T, 1)


def v_structures(a: Any, b: Any) -> int:
    """Those that two sparse DAGs share."""
    both = a.multiply(b)
    married = sp.triu(both @ both.T, 1)
    return int(married.sum() - married.multiply((a + a.T + b + b.T) != 0).sum())


def edge_diff(a: Any, b: Any) -> int:
    """Lists the pairs with an edge and their cells, and returns how many they are."""
    joined = (a != 0) | (b != 0)
    low, high = np.nonzero(np.triu(joined | joined.T))
    return len(np.stack([a[low, high], a[high, low], b[low, high], b[high, low]]).T)


def cpdag(a: Any) -> Any:
    """Chickering's labelling of the arcs, with sets. An undirected edge is both cells."""
    parents, compelled, cells = [set() for _ in a], {}, a != 0
    for tail, head in np.argwhere(cells).tolist():
        parents[head].add(tail)
    order = TopologicalSorter(dict(enumerate(parents))).static_order()
    places = {node: place for place, node in enumerate(order)}
    for node in places:
        own = compelled[node] = parents[node]
        last = max(own, key=places.__getitem__, default=None)
        if own and compelled[last] <= own and own - {last} <= parents[last]:
            compelled[node] = compelled[last]
            cells[node, [*own - compelled[last]]] = True
    return cells


def cpdag_shd(a: Any, b: Any) -> int:
    return shd(cpdag(a), cpdag(b))


def sid_bounds(sid: Any, truth: Any, cells: Any) -> list[int]:
    """`sid` of every way to direct the undirected edges that has this CPDAG."""
    cells, found = cells != 0, []
    pairs = np.argwhere(np.triu(cells & cells.T))
    for flips in product([False, True], repeat=len(pairs)):
        dag = cells.astype(np.int8)
        dag[tuple(np.where(np.array(flips)[:, None], pairs[:, ::-1], pairs).T)] = 0
        if is_dag(dag) and np.array_equal(cpdag(dag), cells):
            found.append(sid(truth, dag))
    return [min(found), max(found)]
