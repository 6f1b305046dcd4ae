"""Curves of rankings, posteriors and regularisation paths."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from .._display.layout import literal
from .._experiments.groups import By
from .._experiments.posterior import PosteriorScores
from .._experiments.table import Table, area_under, path_through, paths_of
from .._measures.ranking import RankingScores
from ._axes import axes_or_new

_LINE_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_CHANCE: dict[str, Any] = {
    "color": "#777777",
    "linestyle": "dotted",
    "linewidth": 1,
    "gid": "chance",
}


def _add_line(ax: Axes, x: Any, y: Any, label: str, **style: Any) -> None:
    drawn = [line for line in ax.lines if line.get_gid() != "chance"]
    ax.plot(
        x, y, color=_LINE_COLOURS[len(drawn) % len(_LINE_COLOURS)], label=literal(label), **style
    )
    # Named outright, as a legend would skip a label that starts with an underscore.
    lines = [line for line in ax.lines if line.get_gid() != "chance" or line.get_label() != "_"]
    legend = ax.legend(lines, ["."] * len(lines), frameon=False, fontsize=9)
    for text, line in zip(legend.get_texts(), lines, strict=True):
        text.set_text(str(line.get_label()))


def _add_curve(
    ax: Axes | None,
    x: Any,
    y: Any,
    chance: list[float],
    label: str,
    name: str = "chance",
    **style: Any,
) -> Axes:
    ax = axes_or_new(ax)
    is_first = not any(line.get_gid() == "chance" for line in ax.lines)
    ax.plot([0, 1], chance, label=name if is_first else "_", **_CHANCE)
    _add_line(ax, x, y, label, **style)
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), aspect="equal")
    return ax


def _legend(*parts: object) -> str:
    return ", ".join(str(part) for part in parts if part != "")


def _check_type(given: object, argument: str, *kinds: type) -> None:
    if not isinstance(given, kinds):
        wanted = " or ".join(kind.__name__ for kind in kinds)
        raise TypeError(f"{argument} must be a {wanted}, not a {type(given).__name__}")


def roc(
    ranking: RankingScores | Table,
    *,
    ax: Axes | None = None,
    label: str = "",
    measure: str | None = None,
    by: By = None,
) -> Axes:
    """The ROC curve of a ranking, or of each regularisation path in a table, and that of chance.

    `measure` and `by` are as in `Table.path_area`. By default the keys' last part is a path.
    """
    _check_type(ranking, "ranking", RankingScores, Table)
    ax = axes_or_new(ax)
    if isinstance(ranking, Table):
        points, paths = ranking.roc_points(measure), paths_of(ranking, by)
        for key, rows in paths.items():
            scored = rows[~ranking.failed[rows]]
            x, y = path_through(points, scored, bool(len(scored)))
            area = area_under(x, y) if len(scored) else np.nan
            text = _legend(label, key if len(paths) > 1 else "", f"area {area:.3f}")
            _add_curve(ax, x, y, [0, 1], text, marker="o", markersize=3.5, markevery=slice(1, -1))
    else:
        text = _legend(label, f"AUROC {ranking.auroc:.3f}")
        _add_curve(ax, ranking.curve.fpr, ranking.curve.tpr, [0, 1], text)
    ax.set(xlabel="false positive rate", ylabel="true positive rate")
    return ax


def calibration(posterior: PosteriorScores, *, ax: Axes | None = None, label: str = "") -> Axes:
    """The share of true edges in each bin of marginals. On the diagonal, the two agree."""
    _check_type(posterior, "posterior", PosteriorScores)
    predicted, observed, cells = posterior.calibration
    text = _legend(label, f"calibration error {posterior.calibration_error:.3f}")
    x, y = predicted[cells > 0], observed[cells > 0]
    ax = _add_curve(ax, x, y, [0, 1], text, "calibrated", marker="o", markersize=3.5)
    ax.set(xlabel="marginal probability", ylabel="share that are edges")
    return ax


def precision_recall(ranking: RankingScores, *, ax: Axes | None = None, label: str = "") -> Axes:
    """The steps whose area is the average precision, with the prevalence as the line of chance."""
    _check_type(ranking, "ranking", RankingScores)
    text = _legend(label, f"average precision {ranking.average_precision:.3f}")
    precision = ranking.curve.precision
    precision[0] = precision[min(1, len(precision) - 1)]
    ax = _add_curve(
        ax, ranking.curve.recall, precision, [ranking.prevalence] * 2, text, drawstyle="steps-pre"
    )
    ax.set(xlabel="recall", ylabel="precision")
    return ax


def path(
    table: Table,
    measures: str | Iterable[str] | None = None,
    *,
    x: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """A line for each measure along the rows of a table: by default precision, recall and F1.

    `x` defaults to the rows' labels (the last part of a tuple), or to their numbers.
    """
    _check_type(table, "table", Table)
    prefix = "adjacency" if "adjacency_f1" in table.columns else "edges"
    if measures is None:
        measures = [f"{prefix}_{rate}" for rate in ("precision", "recall", "f1")]
    columns = {
        name: table[name] for name in ([measures] if isinstance(measures, str) else measures)
    }
    if x is None:
        x = [
            label[-1] if isinstance(label, tuple) else label
            for label in table.labels or range(len(table))
        ]
    if len(x) != len(table):
        raise ValueError(f"x has {len(x)} values but the table has {len(table)} rows")
    ax = axes_or_new(ax)
    if np.asarray(x).dtype.kind in "iu":
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    elif np.asarray(x).dtype.kind != "f":
        x = [literal(label) for label in x]
    for number, (name, column) in enumerate(columns.items()):
        _add_line(ax, x, column, name, marker="os^Dv"[number % 5], markersize=3.5)
    return ax
