"""One search for each question. Graphs are 0/1 matrices, an undirected edge in both cells."""

from functools import cache
from itertools import combinations, permutations, product

import networkx as nx
import numpy as np

from . import structure


class Causal:
    def __init__(self, matrix):
        cells = np.asarray(matrix) != 0
        self.size = len(cells)
        self.children = [set(np.flatnonzero(row).tolist()) for row in cells & ~cells.T]
        self.parents = [set(np.flatnonzero(row).tolist()) for row in cells.T & ~cells]
        self.siblings = [set(np.flatnonzero(row).tolist()) for row in cells & cells.T]
        onward = [
            children | siblings
            for children, siblings in zip(self.children, self.siblings, strict=True)
        ]
        nodes = range(self.size)
        self.possible = [search(onward[x], onward, x) for x in nodes]
        self.non_amenable = [search(self.siblings[x], onward, x) for x in nodes]
        self.descendants = [search(self.children[x], self.children, x) for x in nodes]
        self.ancestors = [search(self.parents[x], self.parents, x) for x in nodes]
        self.invalid = cache(self._invalid)
        self.adjustment_set = cache(self._adjustment_set)

    def _invalid(self, x, adjusted):
        """The outcomes for which `adjusted` is not a valid set."""
        steps = {"down": self.children, "level": self.siblings, "up": self.parents}
        # A state: the node, the last step, and whether the walk is possibly directed, and open.
        pending = [(node, step, step != "up", True) for step in steps for node in steps[step][x]]
        seen = set(pending)
        while pending:
            node, last, directed, is_open = pending.pop()
            for step in steps:
                if last == "level" and step == "up":
                    continue
                is_collider = last == "down" and step == "up"
                state = (
                    step,
                    directed and step != "up",
                    is_open and is_collider == (node in adjusted),
                )
                found = {(other, *state) for other in steps[step][node] - {x}} - seen
                seen |= found
                pending += found
        return adjusted | {node for node, _, directed, is_open in seen if directed != is_open}

    def _adjustment_set(self, x, y, adjustment):
        if adjustment != "oset":
            return frozenset((self.parents if adjustment == "parent" else self.ancestors)[x])
        on_paths = self.descendants[x] & (self.ancestors[y] | {y})
        return (
            frozenset().union(*(self.parents[node] for node in on_paths))
            - self.descendants[x]
            - {x}
        )


def search(starts, steps, avoided):
    found, pending = set(starts), list(starts)
    while pending:
        new = steps[pending.pop()] - found - {avoided}
        found |= new
        pending += new
    return found


def aid(truth, estimate, adjustment):
    mistakes = 0
    for x, y in permutations(range(truth.size), 2):
        if y in estimate.parents[x] if adjustment == "parent" else y not in estimate.possible[x]:
            mistakes += y in truth.possible[x]
        elif y in truth.non_amenable[x] or y in estimate.non_amenable[x]:
            mistakes += (y in truth.non_amenable[x]) != (y in estimate.non_amenable[x])
        else:
            mistakes += y in truth.invalid(x, estimate.adjustment_set(x, y, adjustment))
    return mistakes


def extensions(cpdag):
    """Every orientation that has no cycle and no new v-structure."""
    cells = np.asarray(cpdag) != 0
    undirected = np.argwhere(np.triu(cells & cells.T))
    wanted = structure.v_structures(structure.marks_of(cells))
    for flips in product((False, True), repeat=len(undirected)):
        dag = cells.copy()
        for (a, b), flip in zip(undirected, flips, strict=True):
            dag[(a, b) if flip else (b, a)] = False
        if structure.is_dag(dag) and structure.v_structures(structure.marks_of(dag)) == wanted:
            yield dag


def r_sid(truth, estimate):
    """The SID and its bounds as R defines them, for any estimate. Self-loops are ignored."""
    cells = (np.asarray(estimate) != 0) & ~np.eye(len(estimate), dtype=bool)
    truth, estimate, lines = Causal(truth), Causal(cells), cells & cells.T

    def mistakes(x, chosen):
        parents = frozenset(estimate.parents[x] | set(chosen))
        return {
            (x, y)
            for y in range(truth.size)
            if y != x and y in (truth.descendants[x] if y in parents else truth.invalid(x, parents))
        }

    # For each group of nodes that choose together, the wrong pairs under each of its choices.
    groups = []
    if nx.is_chordal(graph := nx.Graph(lines)):
        for component in nx.connected_components(graph):
            inside = np.isin(range(truth.size), list(component))
            groups.append(
                [
                    set().union(
                        *(mistakes(x, np.flatnonzero(dag[:, x]).tolist()) for x in component)
                    )
                    for dag in extensions(lines & inside)
                ]
            )
    else:
        for x, siblings in enumerate(estimate.siblings):
            subsets = (combinations(siblings, count) for count in range(len(siblings) + 1))
            groups.append([mistakes(x, chosen) for some in subsets for chosen in some])
    bounds = tuple(sum(best(map(len, group)) for group in groups) for best in (min, max))
    return sum(len(set().union(*group)) for group in groups), bounds
