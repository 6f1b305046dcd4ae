"""A time series as an ordinary graph: its class, its summary, and a node for each lagged cause."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._errors import Advice, refusal
from ..edge_list import EdgeList
from ..edges import MARKS, Labelled, from_indices
from ..labels import Labels
from ..nodes import Nodes
from .series import Links, Series

# The low bits of a link's marks are an edge, which has a circle for each conflict.
_EDGE = 15


def unrolled(
    graphs: list[Series], labels: Labels
) -> tuple[list[_core.Graph], NDArray[np.int64], NDArray[np.int64]]:
    """One graph or two on shared nodes, lag 0 first; and each node's variable and lag.

    A conflict becomes a mark that the other graph has not: o-o is otherwise kept as ---.
    """
    size, links = len(labels), [graph.native.links() for graph in graphs]
    causes = [own["lag"].astype(np.int64) * size + own["cause"] for own in links]
    places = np.unique(np.concatenate([np.arange(size), *causes]))
    nodes, found = Nodes(range(len(places))), []
    for own, cause, conflict in zip(links, causes, ("<=>", "o-o"), strict=False):
        marks = np.where(own["marks"] > _EDGE, MARKS[conflict], own["marks"])
        tails = np.searchsorted(places, cause)
        found.append(from_indices(tails, own["effect"], marks, nodes, "the graph").native)
    lags, variables = np.divmod(places, max(size, 1))
    return found, variables, lags


def to_cpdag(graph: Series, argument: str) -> Series:
    """Two further parents of the whole past make time's arrows part of an ordinary CPDAG."""
    edges, labels = graph.links().edges, graph.nodes.labels
    is_plain = np.isin(edges.marks, [MARKS[mark] for mark in ("-->", "<--", "<=>")])
    is_plain |= (edges.marks == MARKS["---"]) & (edges.lags == 0)
    for link in spelled(edges.where(~is_plain))[:1]:
        raise ValueError(f"{argument} must be a DAG or its class, but it has {link}")
    [native], variables, lags = unrolled([graph], labels)
    own, past = native.links(), np.arange(len(labels), len(lags))
    names = [
        (labels[at], -lag) for at, lag in zip(variables[past], lags[past].tolist(), strict=True)
    ]
    rooted = from_indices(
        np.r_[own["low"], np.repeat([len(lags), len(lags) + 1], len(past))],
        np.r_[own["high"], past, past],
        np.r_[own["marks"], np.full(2 * len(past), MARKS["-->"])],
        Nodes((*labels, *names, "the past", "the far past")),
        argument,
    )
    whole = rooted.completed(argument).native.links()
    refined = {name: column[whole["high"] < len(lags)] for name, column in whole.items()}
    is_past = refined["high"] >= len(labels)
    low, high, marks = refined["low"], refined["high"], refined["marks"]
    ends = np.where(is_past, variables[high], low), np.where(is_past, low, high)
    found = EdgeList(graph.nodes, *ends, np.where(is_past, MARKS["-->"], marks), lags=lags[high])
    return Links(found, graph.max_lag).to_series(argument)


def at_cpdag_level(graph: Series, argument: str) -> Series:
    """A DAG becomes its class, and what PCMCI+ can return stays as it is."""
    edges = graph.links().edges
    is_half_circle = np.isin(edges.marks, [MARKS[mark] for mark in ("o->", "<-o", "--o", "o--")])
    for link in spelled(edges.where(is_half_circle))[:1]:
        raise refusal(
            f"{argument} has {link}, which no class without hidden variables has",
            Advice("level", "graph", "to compare the marks as they are"),
            Advice("level", "skeleton", "to compare none"),
        )
    is_dag = unrolled([graph], graph.nodes.labels)[0][0].is_dag()
    return to_cpdag(graph, argument) if is_dag else graph


def skeleton(graph: Series) -> Series:
    edges = graph.links().edges
    marks = np.where(edges.lags == 0, MARKS["---"], MARKS["-->"])
    return Links(edges._replace(marks=marks), graph.max_lag).to_series("the graph")


def summary(graph: Series) -> Labelled:
    edges, size = graph.links().edges, len(graph.nodes.labels)
    marks = edges.marks & _EDGE
    is_turned = edges.first > edges.second
    low, high = np.minimum(edges.first, edges.second), np.maximum(edges.first, edges.second)
    marks = np.where(is_turned, _FLIPPED[marks], marks)
    pairs, pair_of = np.unique(low.astype(np.int64) * size + high, return_inverse=True)
    # For each pair, a bit for each kind of link.
    kinds = np.zeros(len(pairs), np.int64)
    np.bitwise_or.at(kinds, pair_of, 1 << marks.astype(np.int64))
    forth, back = ((kinds & (1 << MARKS[mark] | 1 << MARKS["<=>"])) > 0 for mark in ("-->", "<--"))
    only = np.where(kinds & (kinds - 1), MARKS["---"], np.log2(np.maximum(kinds, 1)).astype(int))
    arcs = np.array([0, MARKS["<--"], MARKS["-->"], MARKS["<=>"]])[2 * forth + back]
    return from_indices(
        *np.divmod(pairs, max(size, 1)), np.where(arcs, arcs, only), graph.nodes, ""
    )


def spelled(edges: EdgeList) -> list[tuple[Any, str, Any, int]]:
    """Each link as (a, mark, b, lag), with arrows pointing right. A two-cycle is two arcs."""
    labels, found = edges.nodes.labels, []
    columns = (
        np.asarray(own).tolist() for own in (edges.first, edges.marks, edges.second, edges.lags)
    )
    for cause, code, effect, lag in zip(*columns, strict=True):
        a, mark, b = labels[cause], _core.LAGGED_SYMBOLS[code], labels[effect]
        if mark == "<=>":
            found += [(a, "-->", b, lag), (b, "-->", a, lag)]
        elif lag == 0 and mark[0] == "<" and mark[2] != ">":
            found.append((b, _mirrored(mark), a, lag))
        else:
            found.append((a, mark, b, lag))
    return found


def _mirrored(mark: str) -> str:
    return mark[::-1].translate(str.maketrans("<>", "><"))


_FLIPPED = np.array([MARKS.get(_mirrored(mark), 0) for mark in _core.SYMBOLS])
