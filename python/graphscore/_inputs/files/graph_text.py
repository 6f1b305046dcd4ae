"""The small text formats of graphs that no library owns."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from ..._errors import Advice, refusal
from .. import attributes, words
from ..edge_list import EdgeList, numbering
from ..edges import BARE, MARKS
from ..labels import distinct_labels
from ..nodes import Declared, Nodes
from ..request import Request

# The patterns are compiled on first use, and cached by `re`.
_TETRAD_EDGE = r"(?:\d+\.\s)?(.*?\S)\s+([-<o]-[->o]|\.\.\.)\s+(.+)"
# R's console puts `[1] "` in front.
_MODEL_LINE = r'[ \t]*(?:\[1\] ")?"?((?:\[[^\[\]\n]+\] ?)+)"?[ \t]*'
# A row of an array or a list, as Python prints it, is no node.
_PRINTED = r"""[,'"]|^[-+\d.e]+\s+[-+\d.e]|^\s*(True|False)\s"""
_ATTRIBUTED_EDGE = r"([^\s,;]+)[\s,;]([^\s,;]+)[\s,;](\{.*\})"
_NUMPY_SCALAR = r"\bnp\.\w+\(([^()]*)\)|\bnp\.(True|False)_"
_BIF_NAME = r'"[^"\n]*"|[^\s(){}|,"]+'
# Comments, strings and properties are matched too, so that their contents are passed over.
_BIF_TOKENS = (
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|"[^"\n]*"|\bproperty\b[^;\n]*|[{}]'
    rf"|\bvariable\s+({_BIF_NAME})|\bprobability\s*\(([^(){{}}]*)\)|\b(probability)\b"
)


def detect(opening: str) -> str | None:
    if re.search(r"(?im)^[ \t]*graph nodes:", opening):
        return "tetrad"
    if re.match(r"(?:\s*#[^\n]*\n)*\s*[^\n{]+[ \t,;]\{(\}\s*(\n|$)|')", opening):
        return "networkx"
    found = re.search(r'(?m)^[ \t]*(?:\[1\] )?"?\[([^\[\]\n]+)\](?: ?"?\[|"?[ \t]*$)', opening)
    return "bnlearn" if found and not re.search(_PRINTED, found[1]) else None


def _lines(text: str) -> Iterator[tuple[int, str]]:
    return (
        (number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()
    )


def _declared(names: Sequence[str], edges: list[tuple[int, str, int, str]], where: str) -> EdgeList:
    """From a list of all the nodes, and each edge's line, first node, mark and second node."""
    labels = distinct_labels(names, where)
    found, ends = numbering([name for _, a, _, b in edges for name in (a, b)], labels)
    if len(found) > len(labels):
        line = edges[int((ends == len(labels)).argmax()) // 2][0]
        raise ValueError(f"line {line}: the node {found[len(labels)]!r} is not in {where}")
    marks = np.array([mark for _, _, mark, _ in edges], np.uint8)
    return EdgeList(Nodes(labels, textual=True), ends[::2], ends[1::2], marks)


def read_tetrad(text: str, request: Request) -> EdgeList:
    """Whatever follows an edge on its line, such as bootstrap frequencies, is ignored."""
    lines = list(_lines(text))
    headings = [line.lower() for _, line in lines]
    if "graph nodes:" not in headings or "graph edges:" not in headings:
        raise ValueError("a Tetrad graph needs the lines 'Graph Nodes:' and 'Graph Edges:'")
    if headings.count("graph nodes:") > 1:
        raise ValueError("it holds several graphs; save each in a file of its own")
    start, middle = headings.index("graph nodes:"), headings.index("graph edges:")
    listed = "\n".join(line for _, line in lines[start + 1 : middle])
    separator = r"[;\n]" if ";" in listed else r"[,\n]" if "," in listed else r"\s"
    written = [name.strip() for name in re.split(separator, listed) if name.strip()]
    # A latent node is listed in round brackets, and a selection node in square ones.
    names = [name[1:-1] if name[0] + name[-1] in ("()", "[]") else name for name in written]
    known = dict(zip(written, names, strict=True)) | {name: name for name in names}
    most_words = max((len(name.split()) for name in names), default=1)
    edges = []
    for number, line in lines[middle + 1 :]:
        parts = re.fullmatch(
            _TETRAD_EDGE, " ".join(line.split()) if "  " in line and "  " not in listed else line
        )
        if parts is None and line.endswith(":"):
            break
        if parts is None:
            raise ValueError(f"line {number}: {line[:60]!r} is not an edge such as '1. a --> b'")
        rest = parts[3].split(" ")
        candidates = (" ".join(rest[:count]) for count in range(min(most_words, len(rest)), 0, -1))
        first, second = (
            parts[1].strip(),
            next((name for name in candidates if name in known), rest[0]),
        )
        if parts[2] != "...":
            edges.append(
                (number, known.get(first, first), MARKS[parts[2]], known.get(second, second))
            )
    graph = _declared(names, edges, "the list under 'Graph Nodes:'")
    latent, selection = (
        tuple(name[1:-1] for name in written if name[0] + name[-1] == brackets)
        for brackets in ("()", "[]")
    )
    return graph._replace(nodes=graph.nodes._replace(declared=Declared(latent, selection)))


def read_model_string(text: str, request: Request) -> EdgeList:
    """As in [a][b|a][c|a:b], on one line or several."""
    families: list[tuple[int, str, str]] = []
    for number, line in _lines(text):
        found = re.fullmatch(_MODEL_LINE, line)
        if found and (
            request.format or not re.search(_PRINTED, found[1].replace("[", "\n[").split("[")[1])
        ):
            families += [
                (number, child, parents)
                for child, parents in re.findall(r"\[([^]|]*)\|?([^]]*)\]", found[1])
            ]
        elif families or "[" in line:
            raise ValueError(f"line {number}: {line[:60]!r} is not a model string such as [a][b|a]")
    if not families:
        raise ValueError("it has no model string such as [a][b|a]")
    children = [child for _, child, _ in families]
    known, edges = set(children), []
    for number, child, parents in families:
        for parent in parents.split(":") if parents else ():
            if parent not in known:
                raise ValueError(f"line {number}: the parent {parent!r} has no brackets of its own")
            edges.append((number, parent, MARKS["-->"], child))
    return _declared(children, edges, "the model string")


def read_bif(text: str, request: Request) -> EdgeList:
    """The structure alone: each variable, and the parents in the heading of its probabilities."""
    names, edges, line, depth, counted = [], [], 1, 0, 0
    for found in re.finditer(_BIF_TOKENS, text, re.DOTALL):
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        if depth == 0 and found[1]:
            names.append(found[1].strip('"'))
        elif depth == 0 and found.lastindex:
            child, *parents = [
                name.strip('"') for name in re.findall(_BIF_NAME, found[2] or "")
            ] or [None]
            if child is None:
                raise ValueError(f"line {line}: expected 'probability ( child | parents )'")
            edges += [(line, parent, MARKS["-->"], child) for parent in parents]
    if depth or not names:
        raise ValueError("its braces do not match" if depth else "it declares no variable")
    return _declared(names, edges, "the list of variables")


def _listed(ends: list[str], alone: list[str], marks: Any = BARE, weights: Any = None) -> EdgeList:
    labels, indices = numbering([*ends, *alone])
    pairs = indices[: len(ends)]
    return EdgeList.of_names(labels, pairs[::2], pairs[1::2], marks, weights, textual=True)


def _is_sif_header(source: str, kind: str, target: str) -> bool:
    ends = words.find_ends([source, target])
    is_title = re.fullmatch(r"(?i)(interaction|relation|edge)?[ _.]?(type)?|sign", kind)
    return bool(is_title and (ends or "participant" in source.lower()))


def read_sif(text: str, request: Request) -> EdgeList:
    """Cytoscape's: a node, a kind of link, then its targets. Any tab makes tabs the separator."""
    separator = "\t" if "\t" in text else None
    ends, alone, marks = [], list[str](), []
    for number, line in _lines(text):
        source, *rest = [field.strip() for field in line.split(separator) if field.strip()]
        if not alone and len(rest) > 1 and _is_sif_header(source, *rest[:2]):
            if len(rest) > 2:
                raise refusal("it has a header and further columns", Advice("format", "edges"))
            continue
        if len(rest) == 1:
            raise ValueError(f"line {number}: expected a node, a kind of link and its targets")
        alone.append(source)
        for target in rest[1:]:
            ends += [source, target]
            marks.append(words.MARK_WORDS.get(rest[0].lower(), BARE))
    if not alone:
        raise ValueError("it is empty")
    return _listed(ends, alone, np.array(marks, np.uint8))


def read_networkx(text: str, request: Request) -> EdgeList:
    """What `write_edgelist` writes: two nodes, then a dict of attributes."""
    parse, ends, data = cache(ast.literal_eval), [], []
    for number, line in _lines(text):
        if line.startswith("# ") or line == "#":
            continue
        found = re.fullmatch(_ATTRIBUTED_EDGE, line)
        try:
            own = found and parse(re.sub(_NUMPY_SCALAR, r"\1\2", found[3]))
        except (ValueError, TypeError, SyntaxError, RecursionError):
            own = None
        if not (found and isinstance(own, dict)):
            raise ValueError(f"line {number}: {line[:60]!r} is not two spaceless names and a dict")
        ends += [found[1], found[2]]
        data.append(own)
    marks = attributes.marks(data, True, "the file")
    return _listed(ends, [], marks, attributes.stored_weights(data, request.purpose != "edges"))


READERS: dict[str, Callable[[str, Request], EdgeList]] = {
    "tetrad": read_tetrad,
    "bnlearn": read_model_string,
    "bif": read_bif,
    "sif": read_sif,
    "networkx": read_networkx,
}
