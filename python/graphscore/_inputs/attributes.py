"""What the attributes of edges and nodes say, in a library's graph or in a file."""

import re
from collections.abc import Hashable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .edges import BARE, MARKS
from .labels import spelled
from .words import MARK_WORDS, MISSING, TRUTHS, role

_DRAWN = {"dir", "arrowhead", "arrowtail"}
# igraph keeps networkx's nodes in the first, and GML has no underscores.
_NAMING = ("_nx_name", "igraphnxname", "nxname", "name", "label")
_SHAPES = {"none": "-", "odot": "o"}


def marks(attributes: Sequence[Mapping[Any, Any]], is_directed: bool, argument: str) -> Any:
    """Obeys an attribute that says how edges point, as a column of a table would be obeyed."""
    plain = BARE if is_directed else MARKS["---"]
    names = {name for name in set().union(*attributes) if role(name) != "weight"}
    found = [
        said for name in names if (said := _marks_in(name, attributes, plain, argument)) is not None
    ]
    if not found and names & _DRAWN:
        found = [[_drawn_mark(own, is_directed) for own in attributes]]
    if any(other != found[0] for other in found):
        raise ValueError(f"the attributes of {argument} disagree on how its edges point")
    return np.array(found[0], np.uint8) if found else plain


def _text(value: object) -> str:
    # What came through pydot keeps its quotes.
    return str(value).strip('"').lower()


def _marks_in(
    name: Hashable, attributes: Sequence[Mapping[Any, Any]], plain: int, argument: str
) -> list[int] | None:
    values, meanings = [own.get(name) for own in attributes], MARK_WORDS
    if role(name) in ("directed", "undirected"):
        is_arc = role(name) == "directed"
        meanings = {word: MARKS["-->" if yes == is_arc else "---"] for word, yes in TRUTHS.items()}
    elif name != "mark" and not any(
        _text(value) in MARK_WORDS for value in values if isinstance(value, str)
    ):
        return None
    texts = [*map(_text, values)]
    for text in {*texts} - meanings.keys() - MISSING:
        raise ValueError(
            f"{argument} has the mark {text!r} in its attribute {name!r}; "
            f"the marks are {' '.join(MARKS)}"
        )
    return [meanings.get(text, plain) for text in texts]


def _drawn_mark(own: Mapping[Any, Any], is_directed: bool) -> int:
    """As Graphviz draws the edge."""
    way = _text(own.get("dir") or ("forward" if is_directed else "none"))
    tail, head = (_text(own.get(end) or "") for end in ("arrowtail", "arrowhead"))
    if way not in ("forward", "back", "both", "none"):
        raise ValueError(f"an edge has dir={way!r}; it must be forward, back, both or none")
    tail = _SHAPES.get(tail, "<") if way in ("back", "both") else "-"
    head = _SHAPES.get(head, ">") if way in ("forward", "both") else "-"
    return BARE if (tail, head) == ("-", ">") else MARKS[f"{tail}-{head}"]


def library_marks(attributes: Sequence[Mapping[Any, Any]], is_directed: bool, argument: str) -> Any:
    """A library's undirected graph does not keep the order of an edge's two nodes."""
    found = marks(attributes, is_directed, argument)
    if not (is_directed or np.isin(found, [MARKS[mark] for mark in ("---", "<->", "o-o")]).all()):
        raise ValueError(
            f"{argument} is an undirected graph, so it does not keep which end each mark is at; "
            "make it a directed one, or pass a list of (a, mark, b)"
        )
    return found


def weights(attributes: Sequence[Mapping[Any, Any]], argument: str) -> list[Any]:
    """The weight in each edge's attributes, 1 where it lacks one; or nothing, if all of them do."""
    names = [
        *{
            name: None
            for own in attributes
            for name, value in own.items()
            if (name == "weight" and value is not None) or _is_real(value)
        }
    ]
    known = [name for name in names if role(name) == "weight"]
    choices = (
        ["weight"]
        if "weight" in names
        else known or [name for name in names if role(name) in (None, "rank")]
    )
    doubtful = choices or [name for name in names if role(name) == "p"]
    if len(doubtful) > 1 or doubtful != choices:
        raise ValueError(
            f"the edges of {argument} have the numbers {', '.join(map(repr, doubtful))}; "
            "call the one that is meant 'weight'"
        )
    return [own.get(name, 1) for name in choices for own in attributes]


def stored_weights(
    attributes: Sequence[Mapping[Any, Any]], wanted: bool
) -> NDArray[np.float64] | None:
    """Of the edges in a file. Unless they are `wanted`, only "weight" counts, for its zeros."""
    own = (
        attributes
        if wanted
        else [{"weight": edge["weight"]} if "weight" in edge else {} for edge in attributes]
    )
    found = weights(own, "the graph")
    try:
        values = np.array([float(weight) for weight in found])
    except (TypeError, ValueError, OverflowError):
        values = np.array([np.nan])
    if not np.isfinite(values).all():
        raise ValueError("an edge's weight is not a finite number")
    return values if found or not attributes else None


def node_names(keys: Sequence[Hashable], attributes: Sequence[Mapping[Any, Any]]) -> list[str]:
    """Of numbered nodes, networkx keeps the names as "label" and igraph as "name"."""
    are_numbered = all(re.fullmatch(r"n?\d+", str(key)) for key in keys)
    choices = ([own.get(name) for own in attributes] for name in _NAMING if are_numbered)
    return [
        *map(
            spelled,
            next((names for names in choices if None not in names and "\\N" not in names), keys),
        )
    ]


def _is_real(value: object) -> bool:
    is_scalar = getattr(value, "ndim", None) == 0 and "float" in str(getattr(value, "dtype", ""))
    return is_scalar or (isinstance(value, Real) and not isinstance(value, bool))
