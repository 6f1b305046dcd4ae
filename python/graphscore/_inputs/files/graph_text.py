"""Tetrad's and causal-learn's text graphs, and bnlearn's model strings."""

import re
from collections.abc import Callable

import numpy as np

from ..edges import MARKS
from ..nodes import Nodes, distinct_labels
from .edge_list import EdgeList

# The patterns are compiled on first use, and cached by `re`.
_TETRAD_START = r"(?im)^[ \t]*graph nodes:"
_TETRAD_EDGE = r"(?:\d+\.\s)?(.*?\S)\s+([-<o]-[->o])\s+(.+)"
# R's console puts `[1] "` in front.
_MODEL_LINE = r'(?m)^[ \t]*(?:\[1\] ")?"?((?:\[[^\[\]\n]+\] ?)+)"?[ \t]*$'
_OPENING = 4096


def detect(text: str) -> str | None:
    if re.search(_TETRAD_START, text[:_OPENING]):
        return "tetrad"
    return (
        "bnlearn"
        if re.search(r'(?m)^[ \t]*"?\[[^\[\]\n]+\](?: ?"?\[|"?[ \t]*$)', text[:_OPENING])
        else None
    )


def _edge_list(labels: tuple[object, ...], edges: list[tuple[int, int, int]]) -> EdgeList:
    rows = np.array(edges, np.uint32).reshape(-1, 3)
    return EdgeList(Nodes(labels, textual=True), rows[:, :2], marks=rows[:, 2])


def read_tetrad(text: str) -> EdgeList:
    """Whatever follows an edge on its line, such as bootstrap frequencies, is ignored."""
    lines = [
        (number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()
    ]
    headings = [line.lower() for _, line in lines]
    if "graph nodes:" not in headings or "graph edges:" not in headings:
        raise ValueError("a Tetrad graph needs the lines 'Graph Nodes:' and 'Graph Edges:'")
    start, middle = headings.index("graph nodes:"), headings.index("graph edges:")
    listed = ";".join(line for _, line in lines[start + 1 : middle])
    names = [name.strip() for name in listed.split(";" if ";" in listed else ",") if name.strip()]
    # A latent variable is listed in brackets.
    labels = distinct_labels(
        (re.sub(r"^\((.+)\)$", r"\1", name) for name in names), "the node list"
    )
    index = {label: number for number, label in enumerate(labels)}
    most_words = max((len(name.split()) for name in names), default=1)
    edges = []
    for number, line in lines[middle + 1 :]:
        parts = re.fullmatch(_TETRAD_EDGE, line)
        if parts is None and line.endswith(":"):
            break
        if parts is None:
            raise ValueError(f"line {number}: {line[:60]!r} is not an edge such as '1. a --> b'")
        words = parts[3].split(" ")
        candidates = (" ".join(words[:count]) for count in range(most_words, 0, -1))
        first, second = (
            parts[1].strip(),
            next((name for name in candidates if name in index), words[0]),
        )
        for name in first, second:
            if name not in index:
                raise ValueError(f"line {number}: the node {name!r} is not under 'Graph Nodes:'")
        edges.append((index[first], index[second], MARKS[parts[2]]))
    return _edge_list(labels, edges)


def read_model_string(text: str) -> EdgeList:
    """As in [a][b|a][c|a:b], on one line or several."""
    families: list[tuple[int, str, str]] = []
    for number, line in enumerate(text.split("\n"), 1):
        if found := re.fullmatch(_MODEL_LINE, line):
            pairs = re.findall(r"\[([^]|]*)\|?([^]]*)\]", found[1])
            families += [(number, child, parents) for child, parents in pairs]
        elif line.strip() and (families or "[" in line):
            raise ValueError(f"line {number}: {line[:60]!r} is not a model string such as [a][b|a]")
    if not families:
        raise ValueError("it has no model string such as [a][b|a]")
    labels = distinct_labels((child for _, child, _ in families), "the model string")
    index = {label: number for number, label in enumerate(labels)}
    edges = []
    for number, child, parents in families:
        for parent in parents.split(":") if parents else ():
            if parent not in index:
                raise ValueError(f"line {number}: the parent {parent!r} has no brackets of its own")
            edges.append((index[parent], index[child], MARKS["-->"]))
    return _edge_list(labels, edges)


READERS: dict[str, Callable[[str], EdgeList]] = {
    "tetrad": read_tetrad,
    "bnlearn": read_model_string,
}
