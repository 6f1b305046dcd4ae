"""Pictures of scores. Each function draws on `ax`, or on a new Axes, and returns it.

The colours are Okabe and Ito's, which people with any common colour blindness can tell apart.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Patch
from matplotlib.ticker import MaxNLocator

from . import _core
from ._display.layout import inches, layout, literal, make_room, passes_a_node
from ._experiments.groups import By
from ._experiments.posterior import PosteriorScores
from ._experiments.table import Table, area_under, path_through, paths_of
from ._inputs import Labelled
from ._inputs.lagged.unrolled import unrolled
from ._inputs.nodes import Nodes
from ._inputs.pairs import labelled_pair
from ._measures.diff import edge_diff
from ._measures.lagged import lagged_pair
from ._measures.ranking import RankingScores
from ._typing import GraphLike, LaggedLevel, Level, NodeList

__all__ = [
    "calibration",
    "diff_graph",
    "diff_lagged",
    "diff_matrix",
    "path",
    "precision_recall",
    "roc",
]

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
_LEGEND: dict[str, Any] = {
    "frameon": False,
    "fontsize": 8,
    "columnspacing": 1,
    "handletextpad": 0.5,
}
_MAX_PANELS = 100
_MAX_NAMED_NODES = 60
_MAX_EDGES_DRAWN = 10_000
_MAX_MATRIX_NODES = 4000


def _axes(ax: Axes | None, side: float = 5) -> Axes:
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(figsize=(side, side), layout="constrained")[1]


def _verdict_labels(verdicts: Any) -> list[str]:
    counts = np.bincount(verdicts, minlength=len(_COLOURS))
    pairs = zip(_core.VERDICTS, counts, strict=True)
    return [f"{name.replace('_', ' ')} ({count})" for name, count in pairs]


def _verdict_legend(ax: Axes, verdicts: Any, handles: Sequence[Any]) -> None:
    labels = _verdict_labels(verdicts)
    ax.legend(handles, labels, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3, **_LEGEND)


def _pair(
    truth: Any, estimate: Any, level: Level, threshold: float | None, nodes: NodeList
) -> tuple[Labelled, Labelled]:
    """Both graphs, so that their sizes can be checked before any edge is listed."""
    first, second, labels = labelled_pair(truth, estimate, nodes, threshold, level)
    return Labelled(first, Nodes(labels)), Labelled(second, Nodes(labels))


def _check_edges(count: int) -> None:
    if count > _MAX_EDGES_DRAWN:
        raise ValueError(
            f"the edges are past the {_MAX_EDGES_DRAWN} that can be drawn; use diff_matrix"
        )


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
    pair = _pair(truth, estimate, level, threshold, nodes)
    _check_edges(max(graph.native.edge_bound - graph.native.size for graph in pair) // 2)
    diff = edge_diff(*pair, level=level)
    size, rows = len(diff.nodes), np.column_stack([*diff.indices.values()])
    _check_edges(len(rows))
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
        rows[:, 4],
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
    pair = _pair(truth, estimate, level, threshold, nodes)
    _check_size(size := pair[0].native.size)
    diff = edge_diff(*pair, level=level)
    a, b, true_edge, estimated_edge, verdict = diff.indices.values()
    ax = _axes(ax, inches(size))
    _draw_cells(ax, diff.nodes, a, b, np.where(estimated_edge, estimated_edge, true_edge), verdict)
    _verdict_legend(ax, verdict, [Patch(color=colour) for colour in _COLOURS])
    return ax


def _check_size(size: int) -> None:
    if size > _MAX_MATRIX_NODES:
        raise ValueError(
            f"a graph of {size} nodes is past the {_MAX_MATRIX_NODES} that can be drawn"
        )


def _draw_cells(ax: Axes, labels: Sequence[Any], a: Any, b: Any, edges: Any, verdict: Any) -> None:
    size, (forward, backward) = len(labels), np.array(_core.CELLS)[edges].T
    palette = (255 * to_rgba_array(list(_COLOURS))).astype(np.uint8)
    image = np.full((max(size, 1), max(size, 1), 4), 255, np.uint8)
    image[a[forward], b[forward]] = palette[verdict[forward]]
    image[b[backward], a[backward]] = palette[verdict[backward]]
    ax.imshow(image, interpolation="nearest" if size < 600 else "antialiased")
    ax.axline((0, 0), slope=1, color="#E5E5E5", linewidth=0.8, zorder=0.5)
    ax.xaxis.tick_top()
    ax.xaxis.set_label_position("top")
    if size <= _MAX_NAMED_NODES:
        names = [literal(node) for node in labels]
        ax.set_xticks(range(size), names, rotation=90, fontsize=9 if size < 20 else 7)
        ax.set_yticks(range(size), names, fontsize=9 if size < 20 else 7)
    ax.set(xlabel="to", ylabel="from")


def diff_lagged(
    truth: Any,
    estimate: Any,
    *,
    figure: Figure | None = None,
    level: LaggedLevel = "graph",
    max_lag: int | None = None,
    nodes: NodeList = None,
) -> Figure:
    """`diff_matrix` for a time series, with a panel for each lag. It returns the Figure."""
    first, second, labels, last = lagged_pair(truth, estimate, level, max_lag, nodes)
    _check_size(len(labels))
    if last >= _MAX_PANELS or (last + 1) * len(labels) ** 2 > 2 * _MAX_MATRIX_NODES**2:
        raise ValueError(f"{last + 1} lags of {len(labels)} nodes are more than can be drawn")
    graphs, variables, lags = unrolled([first, second], labels)
    whole = Nodes(range(len(lags)))
    diff = edge_diff(*(Labelled(graph, whole) for graph in graphs))
    low, high, true_edge, estimated_edge, verdict = diff.indices.values()
    edges = np.where(estimated_edge, estimated_edge, true_edge)
    across, side = min(last + 1, 4), 0.7 * inches(len(labels))
    down = -(-(last + 1) // across)
    if figure is None:
        from matplotlib import pyplot

        figure = pyplot.figure(layout="constrained")
    figure.set_size_inches(side * across, (side + 0.5) * down + 0.4)
    for lag in range(last + 1):
        ax, own = figure.add_subplot(down, across, lag + 1), lags[high] == lag
        # A lagged cause is the higher node, and its link fills one cell whatever its marks are.
        shown = edges[own] if lag == 0 else np.full(own.sum(), _core.SYMBOLS.index("<--"))
        _draw_cells(ax, labels, low[own], variables[high[own]], shown, verdict[own])
        ax.set_title(f"lag {lag}")
    handles = [Patch(color=colour) for colour in _COLOURS]
    place: Any = "outside lower center" if figure.get_constrained_layout() else "lower center"
    figure.legend(handles, _verdict_labels(verdict), loc=place, ncols=min(2 + across, 5), **_LEGEND)
    return figure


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
    ax = _axes(ax)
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
    ax = _axes(ax)
    if np.asarray(x).dtype.kind in "iu":
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    elif np.asarray(x).dtype.kind != "f":
        x = [literal(label) for label in x]
    for number, (name, column) in enumerate(columns.items()):
        _add_line(ax, x, column, name, marker="os^Dv"[number % 5], markersize=3.5)
    return ax
