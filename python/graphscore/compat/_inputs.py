"""Reading a drop-in's two inputs, and saying which node each row of a bare matrix is."""

import math
import re
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar, get_args

import numpy as np

from .. import _core
from .._errors import Advice, amended, detail_of, refusal
from .._inputs import Labelled, Square, matched
from .._inputs.door import content, to_graph
from .._inputs.labels import Labels, some
from .._inputs.libraries import reader_for
from .._inputs.nodes import Nodes
from .._inputs.options import choose
from .._inputs.pairs import Native
from .._inputs.request import Request
from .._typing import Coding, Direction, Mutual

NodeOrder: TypeAlias = Literal["insertion", "labels"]
_First = TypeVar("_First", Labelled, Square)
_Second = TypeVar("_Second", Labelled, Square)
_Answer = TypeVar("_Answer")

_NUMBERED = re.compile(r"(\D*)(\d{1,18})")


class Reading(NamedTuple):
    """How an original reads a bare matrix. Any weight that is not zero is an edge."""

    coding: Coding = "weights"
    direction: Direction = "row_to_column"
    mutual: Mutual = "undirected"
    # Whether causal-learn's endpoint codes are refused, not taken for such weights.
    doubts_marks: bool = False

    def graph(self, source: Any, argument: str) -> Labelled:
        found = content(source, argument, Request())
        is_weighted = self.coding == "weights" and getattr(found, "coding", None) in (
            None,
            "weights",
        )
        cut = 0.0 if is_weighted else None
        if type(found) is not Square or found.coding:
            return to_graph(found, argument, None, "row_to_column", "undirected", cut, None)
        if self.doubts_marks:
            _core.check_no_marks(found.cells, argument=argument)
        return to_graph(found, argument, self.coding, self.direction, self.mutual, cut, None)


def score_graphs(
    score: Callable[[Native, Native, Labels | None], _Answer],
    truth: Any,
    estimate: Any,
    names: tuple[str, str],
    node_order: NodeOrder | None,
    readings: tuple[Reading, Reading],
) -> _Answer:
    """Calls `score` with the two graphs on the same nodes, and the labels of those."""
    if type(truth) is np.ndarray is type(estimate):
        return score(truth, estimate, None)
    first, second = readings[0].graph(truth, names[0]), readings[1].graph(estimate, names[1])
    return score_in_order(
        lambda first, second: score(
            *matched(first, second, names, by_position=True, declared=False)
        ),
        (truth, estimate),
        first,
        second,
        names,
        node_order,
    )


def _check_order_is_known(
    sources: tuple[Any, Any], nodes: tuple[Nodes, Nodes], names: tuple[str, str]
) -> None:
    """The originals take no learners, whose rows follow the data and not the other graph."""
    for own, other in (0, 1), (1, 0):
        named = nodes[other]
        if not (nodes[own].unlabelled and reader_for(sources[own])) or named.unlabelled:
            continue
        if not (named.partial or _by_number(named.labels)):
            raise refusal(
                f"{names[own]} has no labels, but {names[other]} has",
                Advice("nodes", ..., "with the columns of its data", "graphscore.Graph"),
                Advice("node_order", "insertion", f"if those are {some(named.labels)}"),
            )


def score_in_order(
    score: Callable[[_First, _Second], _Answer],
    sources: tuple[Any, Any],
    first: _First,
    second: _Second,
    names: tuple[str, str],
    node_order: NodeOrder | None,
) -> _Answer:
    """Calls `score`, having given a bare matrix the other input's nodes in `node_order`.

    The originals go by insertion, which some callers rely on and others trip over. So if no order
    is given and the labels have one of their own, the two must lead to the same answer.
    """
    if node_order is None:
        _check_order_is_known(sources, (first.nodes, second.nodes), names)
    else:
        choose("node_order", node_order, get_args(NodeOrder))
    is_first_bare = first.nodes.unlabelled
    bare, named = (first.nodes, second.nodes) if is_first_bare else (second.nodes, first.nodes)
    # An edge list has no order of its own.
    is_open = bare.unlabelled and not (named.unlabelled or named.partial)
    if not is_open or len(bare.labels) != len(named.labels):
        try:
            return score(first, second)
        except ValueError as error:
            # The drop-ins have no `nodes=` of their own.
            advice = detail_of(error).advice
            if not any(way.option == "nodes" for way in advice):
                raise
            ways = tuple(way._replace(function="graphscore.Graph") for way in advice)
            raise amended(error, advice=ways) from None

    def score_with(rows: Labels) -> _Answer:
        nodes = Nodes(rows, textual=named.textual)
        if is_first_bare:
            return score(first._replace(nodes=nodes), second)
        return score(first, second._replace(nodes=nodes))

    inserted, ascending = named.labels, _by_number(named.labels)
    if node_order == "labels":
        return score_with(ascending or tuple(sorted(inserted, key=str)))
    answer = score_with(inserted)
    if node_order or not ascending or ascending == inserted:
        return answer
    if _is_same(answer, score_with(ascending)):
        return answer
    matrix, graph = names if is_first_bare else names[::-1]
    raise refusal(
        f"{matrix} has no labels, and the answer depends on whether its rows follow the order in "
        f"which {graph} holds its nodes or the order of their labels",
        Advice("node_order", "insertion", f"if the rows are {some(inserted)}"),
        Advice("node_order", "labels", f"if they are {some(ascending)}"),
    )


def _by_number(labels: Labels) -> Labels | None:
    """In ascending order, if they are numbers or are numbered like X1, X2. Names have no order."""
    numbers: list[Any] = list(labels)
    if not all(issubclass(kind, Real) for kind in set(map(type, labels))):
        found = [parts for label in labels if (parts := _NUMBERED.fullmatch(str(label)))]
        if len(found) < len(labels) or len({parts[1] for parts in found}) > 1:
            return None
        numbers = [int(parts[2]) for parts in found]
    return tuple(labels[at] for at in sorted(range(len(labels)), key=numbers.__getitem__))


def _is_same(first: Any, second: Any) -> bool:
    """Up to rounding, since another order of the nodes is another order of summation."""
    if isinstance(first, Mapping):
        return _is_same(list(first.values()), list(second.values()))
    if isinstance(first, tuple | list):
        return first == second or (len(first) == len(second) and all(map(_is_same, first, second)))
    return math.isclose(first, second, rel_tol=1e-12) or (math.isnan(first) and math.isnan(second))
