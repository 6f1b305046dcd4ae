"""Which columns of an edge table hold the nodes, and which the lags."""

import re
from collections.abc import Hashable, Sequence
from itertools import combinations
from operator import index
from typing import Any

from .._errors import Advice, refusal
from . import words
from .labels import folded, some


class Layout:
    """`sample` has the first few values of each column, as text."""

    def __init__(self, titles: Sequence[Hashable] | None, sample: list[list[str]]) -> None:
        self.titles, self.sample = titles, sample
        self.kinds = [words.kind_of(values) for values in sample]
        self.roles = [words.role(title) for title in titles or ()] or [None] * len(sample)
        self.ends = (0, 1)
        # The column of lags, if one is wanted.
        self.lags: list[int] = []

    def name(self, column: int) -> Hashable:
        titles = self.titles
        return (
            titles[column]
            if titles and titles.count(titles[column]) == 1 and titles[column] != ""
            else column
        )

    def advice(self, *columns: int, meaning: str = "") -> Advice:
        chosen = *columns[:2], *self.lags, *columns[2:]
        return Advice("columns", tuple(map(self.name, chosen)), meaning)

    def check_dialect(self) -> None:
        """Refuses tables whose rows are something other than an edge from one node to the next."""
        titles = [str(title).lower() for title in self.titles or ()]
        if {"lhs", "op", "rhs"} <= {*titles}:
            raise refusal(
                "it is a table of lavaan's, where lhs ~ rhs is an arc from rhs; keep only the rows "
                "whose op is ~",
                self.advice(titles.index("rhs"), titles.index("lhs"), meaning="to read those"),
            )
        if "shared interaction" in titles and not words.find_ends(titles):
            raise ValueError("Cytoscape's edge table has no columns of nodes; export a .sif file")
        names = [value.lower() for value in self.sample[0]] if self.sample else []
        if (
            len(names) > 2
            and all(kind != "integers" for kind in self.kinds[1:])
            and names == titles[1 : 1 + len(names)]
        ):
            raise ValueError("it looks like a matrix whose cells are words; write them as 0 and 1")
        texts = [at for at, kind in enumerate(self.kinds) if kind == "text"]
        if len(texts) == 1 and {value.lower() for value in self.sample[texts[0]]} < {*titles}:
            raise ValueError(
                f"it looks like a matrix whose rows are named in column {self.name(texts[0])!r}; "
                "make that the first column, or the index"
            )
        if not titles and sum(map(are_arrows, self.sample)) > 1:
            raise ValueError("its rows are chains of several edges; give each edge a row")

    def position(self, column: Any) -> int:
        titles, width = list(self.titles or ()), len(self.kinds)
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
        titles = self.titles or ()
        free = [
            at
            for at, kind in enumerate(self.kinds)
            if kind != "marks"
            and self.roles[at] in (None, "p", "rank")
            and at not in self.lags
            and {*self.sample[at]} != {""}
            and (len(self.sample[at]) < 2 or {*self.sample[at]} != {"NA"})
        ]
        whole = [at for at in free if not self.has_fractions(at)]
        named = words.find_ends(titles)
        pairs = [(a, b) for a, b, made_up in named if not made_up or {a, b} <= {*whole}]
        # Knowledge graphs go from head to tail, and graph theory the other way.
        pairs += [(b, a) for a, b in pairs if a > b and words.end_word(titles[a]) == "tail"]
        if len(pairs) == 1:
            pairs += self.rival_ends(*pairs[0], whole)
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
        present = [value for value in self.sample[column] if value.lower() not in words.MISSING]
        return self.kinds[column] == "numbers" and all(map(words.is_number, present))

    def unnamed_ends(self, free: list[int]) -> list[tuple[int, int]]:
        """The first two columns that can hold nodes, and any pair that has as good a claim."""
        if len(free) <= 2:
            return list(combinations(free, 2))
        a, b, c = free[:3]
        sample, kinds = self.sample, [self.kinds[at] for at in (a, b, c)]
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

    def find_lag(self) -> int:
        """By its header's word or, with no header, the one column of integers after the nodes."""
        plain = [
            at
            for at, kind in enumerate(self.kinds)
            if kind != "marks" and self.roles[at] != "index"
        ]
        # pandas, Polars and R number the columns that have no names.
        is_named = not all(re.fullmatch(r"(column_|V)?\d*", str(own)) for own in self.titles or ())
        whole = [at for at in plain[2:] if self.kinds[at] == "integers" or not self.sample[at]]
        found = [at for at in plain if self.roles[at] == "lag"] if is_named else whole
        if len(found) == 1:
            return found[0]
        named = words.find_ends(self.titles or ())
        ends = named[0][:2] if named else plain[:2]
        others = [at for at in plain if at not in ends and self.kinds[at] == "integers"]
        raise refusal(
            "it is not clear which column holds the lags" if others else "it has no column of lags",
            *(self.advice(*ends, at) for at in (found or others)[:3]),
        )

    def rival_ends(self, tail: int, head: int, free: list[int]) -> list[tuple[int, int]]:
        """`source` may be a database, and `start` and `end` places on a chromosome."""
        before = [at for at in free if at < min(tail, head) and self.kinds[at] == "text"]
        word = words.end_word((self.titles or ())[tail])
        if word == "source" and tail > head and {*self.sample[tail]}.isdisjoint(self.sample[head]):
            return [(at, head) for at in before[-1:]]
        is_place = word == "start" and self.kinds[tail] == "integers"
        return [*combinations(before[:2], 2)] if is_place else []


def are_arrows(values: list[str]) -> bool:
    return bool(values) and all(
        value in words.MARK_WORDS and not value.isalpha() for value in values
    )
