"""Pictures of where two graphs differ."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Patch

from .. import _core
from .._display.layout import inches, layout, literal, make_room, passes_a_node
from .._inputs import Labelled
from .._inputs.lagged.unrolled import unrolled
from .._inputs.nodes import Nodes
from .._inputs.pairs import labelled_pair
from .._measures.diff import edge_diff
from .._measures.lagged import lagged_pair
from .._typing import GraphLike, LaggedLevel, Level, NodeList
from ._axes import axes_or_new

# In the order of the verdicts: right, missing, extra, reversed, other marks.
_COLOURS = ("#A6A6A6", "#0072B2", "#D55E00", "#000000", "#009E73")
_DASHES = ("solid", "dashed", "solid", "solid", "dashdot")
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
    ax = axes_or_new(ax, inches(size))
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
    ax = axes_or_new(ax, inches(size))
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
