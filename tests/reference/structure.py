"""Graphs here are dicts from a pair (i, j), i < j, to its mark, or 0/1 matrices."""

from collections import defaultdict
from functools import cache
from itertools import combinations, product

import numpy as np


def is_dag(matrix):
    return not np.linalg.matrix_power(np.asarray(matrix) != 0, len(matrix)).any()


@cache
def all_dags(size):
    low, high = np.triu_indices(size, 1)
    states = np.array(list(product(range(3), repeat=len(low))))
    graphs = np.zeros((len(states), size, size), np.int8)
    graphs[:, low, high], graphs[:, high, low] = states == 1, states == 2
    return graphs[~np.linalg.matrix_power(graphs != 0, size).any(axis=(1, 2))]


def marks_of(matrix):
    symbols = {(1, 0): "-->", (0, 1): "<--", (1, 1): "---"}
    cells = np.asarray(matrix) != 0
    pairs = combinations(range(len(cells)), 2)
    return {
        (i, j): symbols[cells[i, j], cells[j, i]] for i, j in pairs if cells[i, j] or cells[j, i]
    }


def v_structures(marks):
    pointing = defaultdict(set)
    for (i, j), mark in marks.items():
        if mark[0] == "<":
            pointing[i].add(j)
        if mark[2] == ">":
            pointing[j].add(i)
    return {
        (a, c, b)
        for c, tails in pointing.items()
        for a, b in combinations(sorted(tails), 2)
        if (a, b) not in marks
    }


@cache
def all_classes(size):
    """Each CPDAG with its DAGs: those that share a skeleton and v-structures."""
    classes = defaultdict(list)
    for dag in all_dags(size):
        marks = marks_of(dag)
        classes[frozenset(marks), frozenset(v_structures(marks))].append(dag)
    return [(np.max(dags, axis=0), dags) for dags in classes.values()]


def moral(marks, size):
    """Joins the ends of every path whose inner nodes are all colliders."""
    head_at = {}
    for (i, j), mark in marks.items():
        head_at[j, i], head_at[i, j] = mark[0] == "<", mark[2] == ">"
    joined = set(marks)

    def extend(path):
        for node in set(range(size)) - set(path):
            if head_at.get((node, path[-1])):
                joined.add((min(path[0], node), max(path[0], node)))
                if (
                    head_at[path[-1], node]
                    and marks[min(path[-1], node), max(path[-1], node)] == "<->"
                ):
                    extend([*path, node])

    for (start, node), is_head in head_at.items():
        if is_head:
            extend([start, node])
    return dict.fromkeys(joined, "---")


def ends(mark):
    """The marks at each node: a tail is "-", an arrowhead ">", and two opposite arcs have both."""
    return ("->", "->") if mark == "<=>" else (mark[:1].replace("<", ">"), mark[2:])


def points(near, far):
    """Whether the edge exists, and points away no less than it points back."""
    return bool(near) and "-o>".index(far[-1]) >= "-o>".index(near[-1])


def compare(truth, estimate, size):
    counts = dict.fromkeys(["missing", "extra", "reversed", "other_marks"], 0)
    counts |= {
        f"{name}_{count}": 0
        for name in ("adjacency", "arrowheads", "edges", "arcs", "orientation", "tails")
        for count in ("tp", "tn", "fp", "fn")
    }

    def tally(name, in_truth, in_estimate):
        counts[
            f"{name}_{'t' if in_truth == in_estimate else 'f'}{'p' if in_estimate else 'n'}"
        ] += 1

    for pair in combinations(range(size), 2):
        t, e = truth.get(pair, ""), estimate.get(pair, "")
        tally("adjacency", bool(t), bool(e))
        tally("arrowheads", t[:1] == "<", e[:1] == "<")
        tally("arrowheads", t[2:] == ">", e[2:] == ">")
        for end in 0, 1:
            (true_near, true_far), (near, far) = (ends(mark)[:: 1 - 2 * end] for mark in (t, e))
            tally("tails", "-" in true_near, "-" in near)
            tally("arcs", points(true_near, true_far), points(near, far))
            if t and e:
                tally("orientation", ">" in true_near, ">" in near)
        if t == e:
            tally("edges", bool(t), bool(e))
            continue
        counts["edges_fp"] += bool(e)
        counts["edges_fn"] += bool(t)
        is_reversal = {t, e} == {"-->", "<--"}
        counts[
            "missing"
            if not e
            else "extra"
            if not t
            else "reversed"
            if is_reversal
            else "other_marks"
        ] += 1
    del counts["edges_tn"]
    return counts | {
        "shd": sum(truth.get(pair) != estimate.get(pair) for pair in {*truth, *estimate})
    }


def count_accuracy(truth, estimate):
    """For stacks of matrices too."""
    cells = lambda mask: mask.sum(axis=(-1, -2))  # noqa: E731
    mirror = lambda matrix: np.swapaxes(matrix, -1, -2)  # noqa: E731
    t, arcs, undirected = truth != 0, estimate == 1, estimate == -1
    joined, guessed = t | mirror(t), arcs | undirected
    wrong_way = cells(arcs & mirror(t) & ~t)
    wrong = wrong_way + cells(guessed & ~joined)
    size = t.shape[-1]
    return {
        "fdr": wrong / np.maximum(cells(guessed), 1),
        "tpr": (cells(arcs & t) + cells(undirected & joined)) / np.maximum(cells(t), 1),
        "fpr": wrong / np.maximum(size * (size - 1) // 2 - cells(t), 1),
        "shd": wrong_way + cells(np.tril(joined != (guessed | mirror(guessed)))),
        "nnz": cells(guessed),
    }
