"""The one reader of edge tables, wherever their columns come from."""

import re
from collections.abc import Hashable, Sequence
from itertools import combinations
from operator import index
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from .._errors import Advice, amended, refusal
from . import words
from .edge_list import EdgeList
from .edges import BARE, MARKS
from .nodes import Labels, folded, some
from .request import Request


class Words(NamedTuple):
    distinct: list[str]
    # For each row, an index into those.
    codes: NDArray[Any]

    def compacted(self) -> "Words":
        """Without the words that no row has."""
        used = np.bincount(self.codes, minlength=len(self.distinct)) > 0
        return Words(
            [self.distinct[at] for at in np.flatnonzero(used)], (used.cumsum() - 1)[self.codes]
        )


class Body(NamedTuple):
    labels: Labels
    first: NDArray[Any]
    second: NDArray[Any]
    numbers: dict[int, NDArray[Any]]
    words: dict[int, Words]


class Source(Protocol):
    """A table. Its `sample` is the first few values of each column, as text."""

    titles: Sequence[Hashable] | None
    sample: list[list[str]]
    textual: bool

    def fetch(self, ends: tuple[int, int], numbers: list[int], words: list[int]) -> Body:
        """Whole columns. Ends must be there, and numbers finite."""

    def place(self, row: int) -> str:
        """What a message calls a row that was fetched."""


def may_be_labels(numbers: NDArray[Any]) -> bool:
    """Whether they may be lags or kinds, for which 0 is an edge like any other."""
    return bool(not numbers.all() and numbers.max() > 1 and (numbers == numbers.round()).all())


def read(source: Source, request: Request) -> EdgeList:
    return _Reader(source, request).read()


class _Reader:
    def __init__(self, source: Source, request: Request) -> None:
        self.source, self.request = source, request
        self.kinds = [words.kind_of(values) for values in source.sample]
        self.roles = [words.role(title) for title in source.titles or ()] or [None] * len(
            self.kinds
        )
        self.ends = (0, 1)

    def name(self, column: int) -> Hashable:
        titles = self.source.titles
        return (
            titles[column]
            if titles and titles.count(titles[column]) == 1 and titles[column] != ""
            else column
        )

    def advice(self, *columns: int, meaning: str = "") -> Advice:
        return Advice("columns", tuple(map(self.name, columns)), meaning)

    def read(self) -> EdgeList:
        if self.request.columns is not None:
            return self.read_chosen(self.request.columns)
        self.check_dialect()
        self.ends = self.find_ends()
        others = [
            at for at in range(len(self.kinds)) if at not in self.ends and self.roles[at] != "index"
        ]
        numeric = [
            at
            for at in others
            if self.roles[at] not in ("directed", "undirected")
            and (
                self.kinds[at] in ("integers", "numbers")
                or (self.roles[at] == "weight" and self.may_weigh(at))
            )
        ]
        if self.source.titles is None:
            # What stands before the nodes is no weight.
            others = [at for at in others if at > self.ends[0] or at not in numeric]
            numeric = [at for at in numeric if at in others]
        known = [at for at in numeric if self.roles[at] == "weight"]
        ways = [at for at in numeric if self.roles[at] == "direction"]
        weights = known or [at for at in numeric if at not in ways]
        # Beside a known weight, other numbers matter only if they may be 0 for no and 1 for yes.
        spare = {at for at in numeric if not {*self.source.sample[at]} <= words.TRUTHS.keys()}
        texts = [at for at in others if at not in {*weights, *ways, *spare}]
        try:
            body = self.source.fetch(self.ends, weights + ways, texts)
        except ValueError as error:
            ignore = (self.advice(*self.ends, meaning="to ignore the other columns"),)
            raise amended(error, advice=ignore if weights and not known else ()) from None
        edges = self.edges(body, self.marks(body), self.weight(body, weights, bool(known)))
        for at in ways:
            edges = self.directed_by(edges, at, body.numbers[at])
        return edges

    def check_dialect(self) -> None:
        """Refuses tables whose rows are something other than an edge from one node to the next."""
        titles = [str(title).lower() for title in self.source.titles or ()]
        if {"lhs", "op", "rhs"} <= {*titles}:
            raise refusal(
                "it is a table of lavaan's, where lhs ~ rhs is an arc from rhs; keep only the rows "
                "whose op is ~",
                self.advice(titles.index("rhs"), titles.index("lhs"), meaning="to read those"),
            )
        if "shared interaction" in titles and not words.find_ends(titles):
            raise ValueError("Cytoscape's edge table has no columns of nodes; export a .sif file")
        texts = [at for at, kind in enumerate(self.kinds) if kind == "text"]
        if len(texts) == 1 and {value.lower() for value in self.source.sample[texts[0]]} < {
            *titles
        }:
            raise ValueError(
                f"it looks like a matrix whose rows are named in column {self.name(texts[0])!r}; "
                "make that the first column, or the index"
            )
        if not titles and sum(map(_are_arrows, self.source.sample)) > 1:
            raise ValueError("its rows are chains of several edges; give each edge a row")

    def may_weigh(self, column: int) -> bool:
        # Where weights are wanted, one that is no number is an error, not a column to ignore.
        return self.request.purpose != "edges" or all(
            value.lower() in (*words.MISSING, "true", "false")
            for value in self.source.sample[column]
        )

    def read_chosen(self, columns: Sequence[Hashable]) -> EdgeList:
        first, second, *third = chosen = [self.position(column) for column in columns]
        if len(set(chosen)) < len(chosen):
            raise ValueError(f"columns is {columns!r}, which names a column twice")
        self.ends = first, second
        texts = [at for at in third if self.kinds[at] in ("marks", "truths")]
        numbers = [at for at in third if at not in texts]
        arrows = [
            at
            for at, values in enumerate(self.source.sample)
            if at not in chosen and _are_arrows(values)
        ]
        body = self.source.fetch(self.ends, numbers, texts + arrows)
        weights = body.numbers[numbers[0]] if numbers else None
        for at in texts:
            if self.kinds[at] == "truths":
                weights = self.translate(body.words.pop(at), words.TRUTHS, "true or false").astype(
                    float
                )
        return self.edges(body, self.marks(body), weights)

    def position(self, column: Any) -> int:
        titles, width = list(self.source.titles or ()), len(self.kinds)
        found = [at for at, title in enumerate(titles) if title == column]
        if isinstance(column, str):
            found = found or [
                at for at, title in enumerate(titles) if folded(title) == folded(column)
            ]
        elif not found and hasattr(column, "__index__") and -width <= index(column) < width:
            return index(column) % width
        if len(found) != 1:
            have = (
                f"the columns are {some(titles)}"
                if titles
                else f"there are {width}, with no header"
            )
            raise ValueError(f"columns names {column!r}, which is not one column; {have}")
        return found[0]

    def find_ends(self) -> tuple[int, int]:
        titles = self.source.titles or ()
        free = [
            at
            for at, kind in enumerate(self.kinds)
            if kind != "marks"
            and self.roles[at] in (None, "p")
            and {*self.source.sample[at]} != {""}
        ]
        whole = [at for at in free if not self.has_fractions(at)]
        named = words.find_ends(titles)
        pairs = [(a, b) for a, b, made_up in named if not made_up or {a, b} <= {*whole}]
        # Knowledge graphs go from head to tail, and graph theory the other way.
        pairs += [(b, a) for a, b in pairs if a > b and words.end_word(titles[a]) == "tail"]
        for at in whole if titles and not pairs else ():
            word, alike = words.end_word(titles[at]), [other for other in whole if other != at]
            alike = [other for other in alike if self.kinds[other] == self.kinds[at]] or alike
            pairs += [(at, other) for other in alike if word in words.TAILS]
            pairs += [(other, at) for other in alike if word in words.HEADS]
        is_odd = not pairs and not {*free[:2]} <= {*whole}
        pairs = (
            [*combinations(whole[:2], 2), *combinations(free[:2], 2)]
            if is_odd
            else pairs or self.unnamed_ends(whole)
        )
        if is_odd or len(pairs) != 1:
            problem = (
                "it is not clear which columns hold the nodes"
                if pairs
                else "a list of edges needs two columns of nodes"
            )
            # A melted matrix keeps its rows' names under a title such as "index".
            pairs = pairs or [(0, 1)] * (self.kinds[:2] == ["text", "text"])
            raise refusal(problem, *(self.advice(*pair) for pair in pairs[:3]))
        return pairs[0]

    def has_fractions(self, column: int) -> bool:
        """Whether it is all numbers, and not all whole. Nodes are hardly ever named so."""
        present = [
            value for value in self.source.sample[column] if value.lower() not in words.MISSING
        ]
        return self.kinds[column] == "numbers" and all(map(words.is_number, present))

    def unnamed_ends(self, free: list[int]) -> list[tuple[int, int]]:
        """The first two columns that can hold nodes, and any pair that has as good a claim."""
        if len(free) <= 2:
            return list(combinations(free, 2))
        a, b, c = free[:3]
        sample, kinds = self.source.sample, [self.kinds[at] for at in (a, b, c)]
        # A node may well be called T or no.
        kinds[:2] = ["text" if kind == "truths" else kind for kind in kinds[:2]]

        def share(first: int, second: int) -> bool:
            return not set(sample[first]).isdisjoint(sample[second])

        if kinds == ["integers", "text", "text"] and share(b, c):
            return [(b, c)]
        counts = any(
            [*map(words.number, sample[a])] == [*range(start, start + len(sample[a]))]
            for start in (0, 1)
        )
        if kinds == ["integers"] * 3:
            may_be_nodes = len(self.kinds) > 3 or (
                not share(a, b) and len({*sample[c]} - {"0", "1"}) > 1
            )
            return [(a, b), (b, c)] if counts and may_be_nodes else [(a, b)]
        is_remark = all(not re.fullmatch(r"\w\S*", value) for value in sample[c])
        if (
            share(a, b)
            or is_remark
            or kinds[2] == "truths"
            or kinds == ["text", "text", "integers"]
        ):
            return [(a, b)]
        return [(a, b), (a, c), (b, c)]

    def weight(self, body: Body, columns: list[int], are_known: bool) -> NDArray[Any] | None:
        """The one column that is the weight, or None where every reading gives the same edges."""
        purpose, values = self.request.purpose, [body.numbers[at] for at in columns]
        if not columns:
            return None
        if purpose != "edges":
            barred = ("lag", "p") if purpose == "cut" else ("lag",)
            if len(columns) == 1 and self.roles[columns[0]] not in barred:
                return values[0]
        elif all(column.all() for column in values):
            # A weight may still be rounding noise.
            is_weight = len(columns) == 1 and (are_known or self.source.titles is None)
            return values[0] if is_weight else None
        elif are_known:
            if all(np.array_equal(column == 0, values[0] == 0) for column in values):
                return values[0]
        elif self.source.titles is None and len(columns) == 1 and not may_be_labels(values[0]):
            return values[0]
        suspects = [at for at in columns if purpose != "edges" or not body.numbers[at].all()]
        names = " or ".join(repr(self.name(at)) for at in suspects[:5])
        raise refusal(
            f"it is not clear whether column {names} "
            + ("is a weight, whose 0 means no edge" if purpose == "edges" else "is the weight"),
            *[self.advice(*self.ends, meaning="if every row is an edge")] * (purpose != "cut"),
            *(self.advice(*self.ends, at, meaning="if it is") for at in suspects[:3]),
        )

    def marks(self, body: Body) -> Any:
        """Obeys the column that says how edges point. Asks about any other that may matter."""
        found = []
        for at, column in body.words.items():
            said = {word.lower() for word in column.distinct} - words.MISSING
            if self.roles[at] in ("directed", "undirected") and said <= words.TRUTHS.keys():
                is_arc = self.translate(column, words.TRUTHS, "true or false") == (
                    self.roles[at] == "directed"
                )
                found.append((at, np.where(is_arc, MARKS["-->"], MARKS["---"])))
            elif self.kinds[at] == "marks":
                found.append(
                    (
                        at,
                        self.translate(
                            column, words.MARK_WORDS, f"one of the marks {' '.join(MARKS)}"
                        ),
                    )
                )
            elif self.may_matter(at, said):
                as_weight = self.advice(*self.ends, at, meaning="if it says which rows are edges")
                raise refusal(
                    f"column {self.name(at)!r} may say which rows are edges, or how they point",
                    self.advice(*self.ends, meaning="if every row is an arc"),
                    *[as_weight]
                    * ({word.lower() for word in column.distinct} <= words.TRUTHS.keys()),
                )
        if len(found) > 1 and not all(np.array_equal(marks, found[0][1]) for _, marks in found):
            names = some([self.name(at) for at, _ in found])
            raise ValueError(f"the columns {names} disagree on how edges point")
        return found[0][1] if found else BARE

    def may_matter(self, column: int, said: set[str]) -> bool:
        truths = {words.TRUTHS[word] for word in said & words.TRUTHS.keys()}
        if self.kinds[column] == "integers":
            return len(truths) == 2 and said <= words.TRUTHS.keys()
        if said <= words.TRUTHS.keys():
            return bool(truths) and (False in truths or self.source.titles is not None)
        are_numbers = all(words.number(word) is not None for word in said)
        plain = {"true", "false", "yes", "no", *words.WAYS, *words.MARK_WORDS}
        return are_numbers or not said.isdisjoint(plain)

    def translate(self, column: Words, meanings: dict[str, Any], wanted: str) -> NDArray[Any]:
        values: NDArray[Any] = np.array(
            [meanings.get(word.lower(), -1) for word in column.distinct], np.int8
        )[column.codes]
        for row in np.flatnonzero(values < 0)[:1].tolist():
            word = column.distinct[column.codes[row]]
            raise ValueError(f"{self.source.place(row)}: {word!r} is not {wanted}")
        return values

    def directed_by(self, edges: EdgeList, column: int, shares: NDArray[Any]) -> EdgeList:
        """bnlearn's bootstrap: the share of the edge's strength that points this way."""
        titles = [str(title).lower() for title in self.source.titles or ()]
        if "strength" not in titles or ((shares < 0) | (shares > 1)).any():
            raise refusal(
                f"column {self.name(column)!r} may say how the edges point",
                self.advice(*self.ends, meaning="if every row is an arc"),
            )
        if self.request.purpose == "scores":
            return edges._replace(weights=edges.weights * shares)
        return edges.where(shares >= 0.5)

    def edges(self, body: Body, marks: Any, weights: NDArray[Any] | None) -> EdgeList:
        return EdgeList.of_names(*body[:3], marks, weights, textual=self.source.textual)


def _are_arrows(values: list[str]) -> bool:
    return bool(values) and all(
        value in words.MARK_WORDS and not value.isalpha() for value in values
    )
