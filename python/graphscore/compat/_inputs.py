"""Reading a drop-in's two graphs when they are not both plain arrays."""

from typing import Any

import numpy as np

from .._inputs import as_graph, matched
from .._inputs.nodes import Labels
from .._inputs.pairs import Native
from .._typing import Coding, Direction, Mutual


def pair(
    truth: Any,
    estimate: Any,
    names: tuple[str, str],
    codings: tuple[Coding, Coding] = ("weights", "weights"),
    direction: Direction = "row_to_column",
    mutual: Mutual = "undirected",
) -> tuple[Native, Native, Labels | None]:
    """As in the originals, a bare matrix follows the other graph's order. Labels match by label."""
    if type(truth) is np.ndarray is type(estimate):
        return truth, estimate, None
    first, second = (
        as_graph(graph, name, coding, direction, mutual)
        for graph, name, coding in zip((truth, estimate), names, codings, strict=True)
    )
    return matched(first, second, names, by_position=True)
