"""The command's picture: the difference for each estimate, under its name."""

from collections.abc import Sequence
from typing import Any

from matplotlib.figure import Figure

from .._display.layout import inches, literal
from ..plot import diff_graph, diff_lagged, diff_matrix


def save_panels(
    file: str, truth: Any, estimates: Sequence[tuple[str, Any]], **options: Any
) -> None:
    across = min(len(estimates), 3)
    down, side = -(-len(estimates) // across), inches(len(truth.nodes))
    figure = Figure(figsize=(side * across, side * down), layout="constrained")
    draw = diff_graph if len(truth.nodes) <= 500 else diff_matrix
    for number, (name, estimate) in enumerate(estimates, 1):
        ax = figure.add_subplot(down, across, number)
        draw(truth, estimate, ax=ax, **options).set_title(literal(name))
    figure.savefig(file, dpi=150)


def save_lags(file: str, truth: Any, estimate: Any, **options: Any) -> None:
    figure = diff_lagged(truth, estimate, figure=Figure(layout="constrained"), **options)
    figure.savefig(file, dpi=150)
