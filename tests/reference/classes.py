"""Equivalence classes from their definitions, and from the published rules for larger graphs.

A DAG is a list of arcs. A mixed graph is a dict: `graph[a][b]` is the mark at b of the edge a-b.
"""

from collections import defaultdict
from functools import cache
from itertools import combinations, permutations, product

TAIL, CIRCLE, ARROW = "-", "o", ">"


def mixed(nodes, edges):
    """From triples (a, mark, b)."""
    graph = {node: {} for node in nodes}
    for a, mark, b in edges:
        graph[b][a], graph[a][b] = mark[0].replace("<", ARROW), mark[2]
    return graph


def triples(graph):
    return [
        (a, f"{graph[b][a].replace(ARROW, '<')}-{graph[a][b]}", b)
        for a in graph
        for b in graph[a]
        if a < b
    ]


def of_dag(nodes, arcs):
    return mixed(nodes, [(a, "-->", b) for a, b in arcs])


def is_arc(graph, a, b):
    return graph[a].get(b) == ARROW and graph[b][a] == TAIL


def reach(starts, onward):
    found, waiting = set(starts), list(starts)
    while waiting:
        for item in onward(waiting.pop()):
            if item not in found:
                found.add(item)
                waiting.append(item)
    return found


def ancestors(graph, nodes):
    return reach(nodes, lambda b: [a for a in graph[b] if is_arc(graph, a, b)])


def subsets(nodes):
    return [set(some) for count in range(len(nodes) + 1) for some in combinations(nodes, count)]


def are_separated(graph, a, b, given):
    """No walk joins them whose colliders are all given, and whose other nodes are not."""

    def onward(step):
        u, v = step
        return [(v, w) for w in graph[v] if (graph[u][v] == graph[w][v] == ARROW) == (v in given)]

    return all(v != b for _, v in reach([(a, v) for v in graph[a]], onward))


def mag_by_definition(dag, latent=(), selection=()):
    observed = [node for node in dag if node not in (*latent, *selection)]
    mag = {node: {} for node in observed}
    for a, b in permutations(observed, 2):
        if a < b:
            others = subsets([node for node in observed if node not in (a, b)])
            if not any(are_separated(dag, a, b, {*given, *selection}) for given in others):
                mag[b][a] = TAIL if a in ancestors(dag, [b, *selection]) else ARROW
                mag[a][b] = TAIL if b in ancestors(dag, [a, *selection]) else ARROW
    return mag


def is_ancestral(graph):
    for b in graph:
        marks = {(graph[b][a], graph[a][b]) for a in graph[b]}
        if (TAIL, TAIL) in marks and any(own == ARROW for _, own in marks):
            return False
    return not any(graph[b].get(a) == ARROW for b in graph for a in ancestors(graph, [b]) if a != b)


def separations(graph):
    return frozenset(
        (a, b, frozenset(given))
        for a, b in combinations(sorted(graph), 2)
        if b not in graph[a]
        for given in subsets([node for node in graph if node not in (a, b)])
        if are_separated(graph, a, b, given)
    )


@cache
def _ancestral_graphs(nodes, pairs):
    """Those with these adjacent pairs, by their separations."""
    classes = defaultdict(list)
    for marks in product(["-->", "<--", "<->", "---"], repeat=len(pairs)):
        graph = mixed(nodes, [(a, mark, b) for (a, b), mark in zip(pairs, marks, strict=True)])
        if is_ancestral(graph):
            classes[separations(graph)].append(graph)
    return {key: shared_marks(graphs, CIRCLE) for key, graphs in classes.items()}


def shared_marks(graphs, otherwise):
    def shared(a, b):
        marks = {graph[a][b] for graph in graphs}
        return marks.pop() if len(marks) == 1 else otherwise

    return {a: {b: shared(a, b) for b in neighbours} for a, neighbours in graphs[0].items()}


def pag_by_enumeration(mag):
    rank = {node: at for at, node in enumerate(sorted(mag))}
    ranked = {rank[a]: {rank[b]: mark for b, mark in mag[a].items()} for a in mag}
    pairs = tuple(sorted((a, b) for a, _, b in triples(ranked)))
    pag = _ancestral_graphs(tuple(range(len(mag))), pairs)[separations(ranked)]
    return {a: {b: pag[rank[a]][rank[b]] for b in mag[a]} for a in mag}


def _colliders(dag):
    return {
        (a, c, b)
        for c in dag
        for a, b in permutations(dag[c], 2)
        if dag[a][c] == dag[b][c] == ARROW and b not in dag[a]
    }


def equivalent_dags(dag):
    """Those with the same skeleton and v-structures: each order of the nodes gives one to try."""
    pairs = [(a, b) for a, _, b in triples(dag)]
    arcs = {
        tuple((a, b) if order[a] < order[b] else (b, a) for a, b in pairs)
        for order in permutations(range(len(dag)))
    }
    wanted = _colliders(dag)
    return [other for other in (of_dag(dag, some) for some in arcs) if _colliders(other) == wanted]


def class_by_enumeration(dag, dags, targets=(), known=()):
    """Of the equivalent `dags`, those with the known arcs that each intervention leaves with the
    skeleton and v-structures that it leaves `dag` with (Hauser and Bühlmann). None if none is."""

    def intervened(graph, target):
        arcs = [(a, b) for a in graph for b in graph[a] if is_arc(graph, a, b) and b not in target]
        return {*map(frozenset, arcs)}, _colliders(of_dag(graph, arcs))

    kept = [
        other
        for other in dags
        if all(is_arc(other, a, b) for a, b in known)
        and all(intervened(other, target) == intervened(dag, target) for target in targets)
    ]
    return shared_marks(kept, TAIL) if kept else None


def mag_by_ancestors(dag, latent=(), selection=()):
    """One separation for each pair: by S and the observed ancestors of the pair and of S."""
    observed = [node for node in dag if node not in (*latent, *selection)]
    above = {node: ancestors(dag, [node, *selection]) for node in observed}
    mag = {node: {} for node in observed}
    for a, b in combinations(observed, 2):
        if not are_separated(dag, a, b, (above[a] | above[b]) - {a, b, *latent}):
            mag[b][a] = TAIL if a in above[b] else ARROW
            mag[a][b] = TAIL if b in above[a] else ARROW
    return mag


def mag_by_districts(dag, latent):
    """Without selection: projects the latent nodes out, and searches along bidirected edges."""
    latent = set(latent)
    parents = {b: [a for a in dag[b] if dag[a][b] == ARROW] for b in dag}
    observed = [node for node in dag if node not in latent]
    projected, spouses, below = {}, {node: set() for node in observed}, defaultdict(list)
    for node in observed:
        found = reach(parents[node], lambda a: parents[a] if a in latent else ())
        projected[node] = found - latent
        for source in found & latent:
            below[source].append(node)
    for nodes in below.values():
        for node in nodes:
            spouses[node].update(nodes)
    above = {node: reach([node], projected.get) for node in observed}
    mag, placed = {node: {} for node in observed}, set()

    def district(node, among):
        return reach([node], lambda member: spouses[member] & among)

    for b in observed:
        members = district(b, above[b])
        for a in members.union(*map(projected.get, members)) - {b}:
            mag[b][a], mag[a][b] = TAIL, ARROW
        if b not in placed:
            placed |= (component := reach([b], spouses.get))
            for u, v in combinations(component, 2):
                is_free = u not in above[v] and v not in above[u]
                if is_free and v in district(u, above[u] | above[v]):
                    mag[u][v] = mag[v][u] = ARROW
    return mag


def pag_by_rules(mag):
    """Zhang's ten rules, each as it is stated, but with walks for uncovered paths."""
    pag = {a: dict.fromkeys(mag[a], CIRCLE) for a in mag}

    def apart(a, b):
        return a != b and b not in pag[a]

    def heads(b):
        return [a for a in pag[b] if pag[a][b] == ARROW]

    def walk(step, allowed):
        def onward(step):
            u, v = step
            return [(v, w) for w in pag[v] if apart(u, w) and allowed(v, w)]

        return reach([step], onward)

    def may_point(u, v):
        return pag[v][u] != ARROW and pag[u][v] != TAIL

    def has_circles(u, v):
        return pag[u][v] == pag[v][u] == CIRCLE

    def is_discriminated(b, c):
        def onward(v):
            return [w for w in heads(v) if pag[v][w] == ARROW and is_arc(pag, w, c)]

        starts = [a for a in pag[b] if pag[b][a] == ARROW and is_arc(pag, a, c)]
        return any(apart(w, c) for v in reach(starts, onward) for w in heads(v))

    # Each takes an edge with a circle at b, and gives the ends at which the MAG's marks show.
    def rules_1_to_4(b, c):
        if any(apart(a, c) for a in heads(b)) or is_discriminated(b, c):
            return [(b, c), (c, b)]
        closes = any(pag[c].get(m) == ARROW and TAIL in (pag[m][c], pag[b][m]) for m in heads(b))
        sides = [a for a in heads(b) if pag[a].get(c) == CIRCLE]
        return [(c, b)] * (closes or any(apart(*pair) for pair in combinations(sides, 2)))

    def rules_6_and_7(b, c):
        tails = [a for a in pag[b] if pag[b][a] == TAIL]
        applies = any(pag[a][b] == TAIL or (pag[a][b] == CIRCLE and apart(a, c)) for a in tails)
        return [(c, b)] * applies

    def rules_8_to_10(a, c):
        if pag[a][c] != ARROW:
            return []
        parents = {p for p in pag[c] if is_arc(pag, p, c)}
        if any(pag[p].get(a) == TAIL and pag[a][p] != TAIL for p in parents):
            return [(c, a)]
        reached = {n: {v for _, v in walk((a, n), may_point)} for n in pag[a] if may_point(a, n)}
        applies = any(apart(n, c) and c in reached[n] for n in reached) or any(
            apart(m, n) and p != q
            for m, n in combinations(reached, 2)
            for p, q in product(reached[m] & parents, reached[n] & parents)
        )
        return [(c, a)] * applies

    def repeat(rules):
        changed = True
        while changed:
            changed = False
            circles = [(b, c) for c in pag for b in pag[c] if pag[c][b] == CIRCLE]
            for b, c in circles:
                for u, v in rules(b, c) if pag[c][b] == CIRCLE else ():
                    pag[u][v], changed = mag[u][v], True

    for a, c, _ in _colliders(mag):
        pag[a][c] = ARROW
    repeat(rules_1_to_4)
    if any(mark == "---" for _, mark, _ in triples(mag)):
        on_cycles = [
            (a, b)
            for a, mark, b in triples(pag)
            if mark == "o-o" and any(v == a and apart(u, b) for u, v in walk((a, b), has_circles))
        ]
        for a, b in on_cycles:
            pag[a][b] = pag[b][a] = TAIL
        repeat(rules_6_and_7)
    repeat(rules_8_to_10)
    return pag
