"""The one reader of edge tables, wherever their columns come from."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from .._errors import amended, refusal
from . import words
from .edge_columns import Layout
from .edge_list import EdgeList
from .edges import BARE, MARKS
from .labels import Labels, some
from .matrices import LAGGED
from .nodes import Declared, Sense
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

    def fetch(
        self, ends: tuple[int, int], numbers: list[int], words: list[int], has_gaps: bool
    ) -> Body:
        """Whole columns. Ends must be there, and numbers finite or, with `has_gaps`, missing."""

    def place(self, row: int) -> str:
        """What a message calls a row that was fetched."""


def may_be_labels(numbers: NDArray[Any]) -> bool:
    """Whether they may be lags or kinds, for which 0 is an edge like any other."""
    return bool(not numbers.all() and numbers.max() > 1 and (numbers == numbers.round()).all())


def read(source: Source, request: Request) -> EdgeList:
    return _Reader(source, request).read()


class _Reader(Layout):
    def __init__(self, source: Source, request: Request) -> None:
        super().__init__(source.titles, source.sample)
        self.source, self.request = source, request

    def fetch(self, numbers: list[int], texts: list[int]) -> Body:
        try:
            return self.source.fetch(self.ends, numbers + self.lags, texts, False)
        except ValueError as error:
            if self.request.purpose != "scores" or self.lags:
                raise
            failure = error
        # A node's score with itself may be missing, as on the diagonal of a matrix.
        try:
            body = self.source.fetch(self.ends, numbers, texts, True)
        except ValueError:
            raise failure from None
        is_loop = body.first == body.second
        if not all((np.isfinite(column) | is_loop).all() for column in body.numbers.values()):
            raise failure
        return body._replace(numbers={at: np.nan_to_num(own) for at, own in body.numbers.items()})

    def read(self) -> EdgeList:
        if self.request.columns is not None:
            return self.read_chosen(self.request.columns)
        self.check_dialect()
        self.lags = [self.find_lag()] if self.request.has_lags else []
        self.ends = self.find_ends()
        taken = *self.ends, *self.lags
        others = [at for at, role in enumerate(self.roles) if at not in taken and role != "index"]
        numeric = [
            at
            for at in others
            if self.roles[at] not in ("directed", "undirected")
            and (
                self.kinds[at] in ("integers", "numbers")
                or (self.roles[at] == "weight" and self.may_weigh(at))
            )
        ]
        if self.titles is None:
            # What stands before the nodes is no weight.
            others = [at for at in others if at > self.ends[0] or at not in numeric]
            numeric = [at for at in numeric if at in others]
        known = [at for at in numeric if self.roles[at] == "weight"]
        ways = [at for at in numeric if self.roles[at] == "direction"]
        weights = known or [at for at in numeric if at not in ways]
        # Beside a known weight, other numbers matter only if they may be 0 for no and 1 for yes.
        spare = {at for at in numeric if not {*self.sample[at]} <= words.TRUTHS.keys()}
        texts = [at for at in others if at not in {*weights, *ways, *spare}]
        try:
            body = self.fetch(weights + ways, texts)
        except ValueError as error:
            ignore = (self.advice(*self.ends, meaning="to ignore the other columns"),)
            raise amended(error, advice=ignore if weights and not known else ()) from None
        self.check_header(body)
        edges = self.edges(body, self.marks(body), self.weight(body, weights, bool(known)))
        if len(weights) == 1:
            has_p = any(self.roles[at] == "p" for at in numeric)
            edges = self.with_sense(edges, weights[0], has_p)
        for at in ways:
            edges = self.directed_by(edges, at, body.numbers[at])
        return edges

    def check_header(self, body: Body) -> None:
        """`read_csv` makes a header of the first edge, if the file has none."""
        titles = self.titles or ()
        if self.source.textual or not titles or any(not own[2] for own in words.find_ends(titles)):
            return
        own = [titles[at] for at in self.ends]
        are_numbers = all(isinstance(title, str) and title.isdecimal() for title in own)
        own = [int(str(title)) for title in own] if are_numbers and own != ["0", "1"] else own
        if (are_numbers or isinstance(own[0], str)) and not {*own}.isdisjoint(body.labels):
            raise refusal(
                f"the header {some(own)} has a node, so it may be the first edge; if it is, read "
                "the file with no header, or with read_graph",
                self.advice(*self.ends, meaning="if it is a header"),
            )

    def with_sense(self, edges: EdgeList, column: int, has_p: bool) -> EdgeList:
        """Remembers what the header says of which scores are the strong ones."""
        is_low = self.roles[column] in ("p", "rank")
        if not (is_low or has_p):
            return edges
        declared = Declared(sense=Sense(str(self.name(column)), is_low))
        return edges._replace(nodes=edges.nodes._replace(declared=declared))

    def may_weigh(self, column: int) -> bool:
        # Where weights are wanted, one that is no number is an error, not a column to ignore.
        return self.request.purpose != "edges" or all(
            value.lower() in (*words.MISSING, "true", "false") for value in self.sample[column]
        )

    def read_chosen(self, columns: Sequence[Hashable]) -> EdgeList:
        first, second, *third = chosen = [self.position(column) for column in columns]
        if len(set(chosen)) < len(chosen):
            raise ValueError(f"columns is {columns!r}, which names a column twice")
        self.ends, lags = (first, second), int(self.request.has_lags)
        self.lags, third = third[:lags], third[lags:]
        texts = [at for at in third if self.kinds[at] in ("marks", "truths")]
        numbers = [at for at in third if at not in texts]
        arrows = [
            at
            for at, values in enumerate(self.sample)
            if at not in chosen and self.says_marks(at, values)
        ]
        body = self.fetch(numbers, texts + arrows)
        weights = body.numbers[numbers[0]] if numbers else None
        for at in texts:
            if self.kinds[at] == "truths":
                weights = self.translate(body.words.pop(at), words.TRUTHS, "true or false").astype(
                    float
                )
        edges = self.edges(body, self.marks(body), weights)
        return self.with_sense(edges, numbers[0], False) if numbers else edges

    def says_marks(self, column: int, values: list[str]) -> bool:
        said = {value.lower() for value in values}
        if self.roles[column] in ("directed", "undirected"):
            return said <= words.TRUTHS.keys()
        return bool(said) and said <= self.mark_words().keys()

    def mark_words(self) -> dict[str, int]:
        return words.LAGGED_WORDS if self.request.has_lags else words.MARK_WORDS

    def weight(self, body: Body, columns: list[int], are_known: bool) -> NDArray[Any] | None:
        """The one column that is the weight, or None where every reading gives the same edges."""
        purpose, values = self.request.purpose, [body.numbers[at] for at in columns]
        if not columns:
            return None
        if purpose != "edges":
            barred = ("lag", "p", "rank") if purpose == "cut" else ("lag",)
            if len(columns) == 1 and self.roles[columns[0]] not in barred:
                return values[0]
        elif all(column.all() for column in values):
            # A weight may still be rounding noise.
            is_weight = len(columns) == 1 and (are_known or self.titles is None)
            return values[0] if is_weight else None
        elif are_known:
            if all(np.array_equal(column == 0, values[0] == 0) for column in values):
                return values[0]
        elif self.titles is None and len(columns) == 1 and not may_be_labels(values[0]):
            return values[0]
        suspects = [at for at in columns if purpose != "edges" or not body.numbers[at].all()]
        names = " or ".join(repr(self.name(at)) for at in suspects[:5])
        has_lags = "lag" in self.roles and not self.lags
        error = refusal(
            f"it is not clear whether column {names} "
            + ("is a weight, whose 0 means no edge" if purpose == "edges" else "is the weight"),
            *[self.advice(*self.ends, meaning="if every row is an edge")] * (purpose != "cut"),
            *(self.advice(*self.ends, at, meaning="if it is") for at in suspects[:3]),
        )
        raise amended(error, remark=f". For a time series, {LAGGED}" * has_lags)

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
                            column,
                            self.mark_words(),
                            f"one of the marks {' '.join(MARKS)}" + " x-x" * len(self.lags),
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
            return bool(truths) and (False in truths or self.titles is not None)
        are_numbers = all(words.number(word) is not None for word in said)
        plain = {"true", "false", "yes", "no", "no edge", *words.WAYS, *words.MARK_WORDS}
        return are_numbers or self.roles[column] == "direction" or not said.isdisjoint(plain)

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
        titles = [str(title).lower() for title in self.titles or ()]
        if "strength" not in titles or ((shares < 0) | (shares > 1)).any():
            raise refusal(
                f"column {self.name(column)!r} may say how the edges point",
                self.advice(*self.ends, meaning="if every row is an arc"),
            )
        if self.request.purpose == "scores":
            return edges._replace(weights=edges.weights * shares)
        return edges.where(shares >= 0.5)

    def edges(self, body: Body, marks: Any, weights: NDArray[Any] | None) -> EdgeList:
        edges = EdgeList.of_names(*body[:3], marks, weights, textual=self.source.textual)
        return edges._replace(lags=body.numbers[self.lags[0]]) if self.lags else edges
