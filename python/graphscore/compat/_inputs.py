"""Reading a drop-in's two graphs when they are not both plain arrays."""

from typing import Any

import numpy as np

from .._graph import Native, as_labelled, matched
from .._nodes import Labels


def pair(
    truth: Any,
    estimate: Any,
    names: tuple[str, str],
    codings: tuple[str, str] = ("weights", "weights"),
    *,
    transposed: bool = False,
    two_cycles: bool = False,
) -> tuple[Native, Native, Labels | None]:
    """As in the originals, a bare matrix follows the other graph's order. Labels match by label."""
    if type(truth) is np.ndarray is type(estimate):
        return truth, estimate, None
    first, second = (
        as_labelled(graph, name, coding, transposed=transposed, two_cycles=two_cycles)
        for graph, name, coding in zip((truth, estimate), names, codings, strict=True)
    )
    return matched(first, second, names, by_position=True)
