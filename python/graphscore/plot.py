"""Pictures of scores. Each function draws on `ax`, or on a new Axes, and returns it.

The colours are Okabe and Ito's, which people with any common colour blindness can tell apart.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Patch
from matplotlib.ticker import MaxNLocator

from . import _core
from ._display.layout import inches, layout, literal, make_room, passes_a_node
from ._experiments.posterior import PosteriorScores
from ._experiments.table import Table, area_under, path_through, paths_of
from ._measures.diff import EdgeDiff, edge_diff
from ._measures.ranking import RankingScores
from ._typing import GraphLike, Level, NodeList

__all__ = ["calibration", "diff_graph", "diff_matrix", "path", "precision_recall", "roc"]

# In the order of the verdicts: right, missing, extra, reversed, other marks.
_COLOURS = ("#A6A6A6", "#0072B2", "#D55E00", "#000000", "#009E73")
_DASHES = ("solid", "dashed", "solid", "solid", "dashdot")
_LINE_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_CHANCE: dict[str, Any] = {
    "color": "#777777",
    "linestyle": "dotted",
    "linewidth": 1,
    "gid": "chance",
}
_MAX_NAMED_NODES = 60
_MAX_EDGES_DRAWN = 10_000
_MAX_MATRIX_NODES = 4000


def _axes(ax: Axes | None, side: float = 5) -> Axes:
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(figsize=(side, side), layout="constrained")[1]


def _verdict_legend(ax: Axes, diff: EdgeDiff, handles: Sequence[Any]) -> None:
    counts = np.bincount(diff.indices["verdict"], minlength=len(handles))
    labels = [
        f"{name.replace('_', ' ')} ({count})"
        for name, count in zip(_core.VERDICTS, counts, strict=True)
    ]
    style: dict[str, Any] = {
        "frameon": False,
        "fontsize": 8,
        "columnspacing": 1,
        "handletextpad": 0.5,
    }
    ax.legend(handles, labels, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3, **style)


def diff_graph(
    truth: GraphLike,
    estimate: GraphLike,
    *,
    ax: Axes | None = None,
    level: Level = "graph",
    threshold: float | None = None,
    nodes: NodeList = None,
    positions: Mapping[Any, Any] | None = None,
) -> Axes:
    """Draws both graphs as one. An edge has the estimate's marks, or the truth's if it is missing.

    `positions` maps each node to its (x, y); by default the layout follows the truth.
    """
    diff = edge_diff(truth, estimate, level=level, threshold=threshold, nodes=nodes)
    size, rows = len(diff.nodes), np.column_stack([*diff.indices.values()])
    if len(rows) > _MAX_EDGES_DRAWN:
        raise ValueError(
            f"{len(rows)} edges are past the {_MAX_EDGES_DRAWN} that can be drawn; use diff_matrix"
        )
    if positions is None:
        points = layout(size, rows[:, :2], np.where(rows[:, 2] > 0, 1.0, 4.0))
    elif absent := [node for node in diff.nodes if node not in positions]:
        raise ValueError(f"positions has no entry for the node {absent[0]!r}")
    else:
        points = np.array([positions[node] for node in diff.nodes], np.float64).reshape(-1, 2)
    ax = _axes(ax, inches(size))
    named, font = size <= _MAX_NAMED_NODES, 9 if size < 20 else 7
    if named and positions is None:
        # Each label, with a margin for the arrows, as a share of the Axes.
        extents = np.array([(0.7 * font * len(str(node)) + 26, font + 30) for node in diff.nodes])
        points = make_room(points, extents.reshape(-1, 2) * ax.figure.dpi / 72 / ax.bbox.size)
    dots = ax.scatter(
        points[:, 0], points[:, 1], s=12, color="#444444", zorder=3, visible=not named
    )
    dots.set_linewidth(0)
    box = {
        "boxstyle": "round,pad=0.25",
        "facecolor": "white",
        "edgecolor": "#444444",
        "linewidth": 0.6,
    }
    style: dict[str, Any] = {
        "ha": "center",
        "va": "center",
        "fontsize": font,
        "bbox": box,
        "zorder": 3,
    }
    boxes = [
        ax.text(x, y, literal(node), **style).get_bbox_patch() if named else None
        for node, (x, y) in zip(diff.nodes, points, strict=True)
    ]
    for a, b, true_edge, estimated_edge, verdict in rows.tolist():
        symbol = _core.SYMBOLS[estimated_edge or true_edge]
        heads = ("<|" if symbol[0] == "<" else "") + "-" + ("|>" if symbol[2] == ">" else "")
        bend = 0.25 if named and passes_a_node(points, a, b) else 0
        arrow = FancyArrowPatch(
            points[a],
            points[b],
            arrowstyle=heads,
            connectionstyle=f"arc3,rad={bend}",
            mutation_scale=11 if named else 7,
            patchA=boxes[a],
            patchB=boxes[b],
            shrinkA=2,
            shrinkB=2,
            color=_COLOURS[verdict],
            linestyle=_DASHES[verdict],
            linewidth=1.5 if verdict else 1,
            zorder=1 + bool(verdict),
        )
        ax.add_patch(arrow).set_in_layout(False)
        for mark, share in (symbol[0], 0.25), (symbol[2], 0.75):
            if mark == "o":
                step = points[b] - points[a]
                x, y = (
                    points[a] + share * step + 2 * share * (1 - share) * bend * step[::-1] * (1, -1)
                )
                ax.plot(
                    x,
                    y,
                    "o",
                    markersize=5,
                    color=_COLOURS[verdict],
                    markerfacecolor="white",
                    zorder=2.5,
                )
    ax.margins(0.08)
    ax.set_axis_off()
    _verdict_legend(
        ax,
        diff,
        [
            Line2D([], [], color=colour, linestyle=cast(Any, dashes))
            for colour, dashes in zip(_COLOURS, _DASHES, strict=True)
        ],
    )
    return ax


def diff_matrix(
    truth: GraphLike,
    estimate: GraphLike,
    *,
    ax: Axes | None = None,
    level: Level = "graph",
    threshold: float | None = None,
    nodes: NodeList = None,
) -> Axes:
    """Colours the cells of the estimate's edges, and of the missing ones, from row to column."""
    diff = edge_diff(truth, estimate, level=level, threshold=threshold, nodes=nodes)
    size = len(diff.nodes)
    if size > _MAX_MATRIX_NODES:
        raise ValueError(
            f"a graph of {size} nodes is past the {_MAX_MATRIX_NODES} that can be drawn"
        )
    a, b, true_edge, estimated_edge, verdict = diff.indices.values()
    symbols = np.array(_core.SYMBOLS)[np.where(estimated_edge > 0, estimated_edge, true_edge)]
    forward, backward = (
        ~np.isin(symbols, ["<--", "<-o", "o--"]),
        ~np.isin(symbols, ["-->", "o->", "--o"]),
    )
    palette = (255 * to_rgba_array(list(_COLOURS))).astype(np.uint8)
    image = np.full((max(size, 1), max(size, 1), 4), 255, np.uint8)
    image[a[forward], b[forward]] = palette[verdict[forward]]
    image[b[backward], a[backward]] = palette[verdict[backward]]
    ax = _axes(ax, inches(size))
    ax.imshow(image, interpolation="nearest" if size < 600 else "antialiased")
    ax.axline((0, 0), slope=1, color="#E5E5E5", linewidth=0.8)
    ax.xaxis.tick_top()
    ax.xaxis.set_label_position("top")
    if size <= _MAX_NAMED_NODES:
        names = [literal(node) for node in diff.nodes]
        ax.set_xticks(range(size), names, rotation=90, fontsize=9 if size < 20 else 7)
        ax.set_yticks(range(size), names, fontsize=9 if size < 20 else 7)
    ax.set(xlabel="to", ylabel="from")
    _verdict_legend(ax, diff, [Patch(color=colour) for colour in _COLOURS])
    return ax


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
    ax = _axes(ax)
    is_first = not any(line.get_gid() == "chance" for line in ax.lines)
    ax.plot([0, 1], chance, label=name if is_first else "_", **_CHANCE)
    _add_line(ax, x, y, label, **style)
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), aspect="equal")
    return ax


def _legend(*parts: object) -> str:
    return ", ".join(str(part) for part in parts if part != "")


def roc(ranking: RankingScores | Table, *, ax: Axes | None = None, label: str = "") -> Axes:
    """The ROC curve of a ranking, or of each regularisation path in a table, and that of chance."""
    ax = _axes(ax)
    if isinstance(ranking, Table):
        points, paths = ranking.roc_points(), paths_of(ranking)
        for key, rows in paths.items():
            x, y = path_through(points, rows[~ranking.failed[rows]], True)
            text = _legend(label, key if len(paths) > 1 else "", f"area {area_under(x, y):.3f}")
            _add_curve(ax, x, y, [0, 1], text, marker="o", markersize=3.5, markevery=slice(1, -1))
    else:
        text = _legend(label, f"AUROC {ranking.auroc:.3f}")
        _add_curve(ax, ranking.curve.fpr, ranking.curve.tpr, [0, 1], text)
    ax.set(xlabel="false positive rate", ylabel="true positive rate")
    return ax


def calibration(posterior: PosteriorScores, *, ax: Axes | None = None, label: str = "") -> Axes:
    """The share of true edges in each bin of marginals. On the diagonal, the two agree."""
    predicted, observed, cells = posterior.calibration
    text = _legend(label, f"calibration error {posterior.calibration_error:.3f}")
    x, y = predicted[cells > 0], observed[cells > 0]
    ax = _add_curve(ax, x, y, [0, 1], text, "calibrated", marker="o", markersize=3.5)
    ax.set(xlabel="marginal probability", ylabel="share that are edges")
    return ax


def precision_recall(ranking: RankingScores, *, ax: Axes | None = None, label: str = "") -> Axes:
    """The steps whose area is the average precision, with the prevalence as the line of chance."""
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
    ax = _axes(ax)
    if np.asarray(x).dtype.kind in "iu":
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    elif np.asarray(x).dtype.kind != "f":
        x = [literal(label) for label in x]
    for number, (name, column) in enumerate(columns.items()):
        _add_line(ax, x, column, name, marker="os^Dv"[number % 5], markersize=3.5)
    return ax
