import graphscore as gs
import numpy as np
import pytest
from graphscore import plot
from matplotlib import pyplot
from matplotlib.colors import to_hex

from . import families

TRUTH = [("a", "b"), ("b", "c"), ("c", "d"), ("d", "$e^$")]
ESTIMATE = [("a", "b"), ("c", "b"), ("c", "o->", "d"), ("a", "d")]


@pytest.fixture
def ax():
    figure, axes = pyplot.subplots()
    yield axes
    figure.canvas.draw()
    pyplot.close("all")


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_the_drawing_has_an_arrow_in_its_own_colour_for_each_verdict(ax):
    assert plot.diff_graph(TRUTH, ESTIMATE, ax=ax) is ax
    assert legend(ax) == [
        "right (1)",
        "missing (1)",
        "extra (1)",
        "reversed (1)",
        "other marks (1)",
    ]
    assert len({to_hex(arrow.get_edgecolor()) for arrow in ax.patches}) == len(ax.patches) == 5
    with pytest.raises(ValueError, match="no entry for the node 'b'"):
        plot.diff_graph(TRUTH, ESTIMATE, ax=ax, positions={"a": (0, 0)})


def test_the_matrix_colours_the_estimate_and_what_it_misses(ax):
    image = plot.diff_matrix(TRUTH, ESTIMATE, ax=ax).images[0].get_array()
    assert np.argwhere((image != 255).any(axis=2)).tolist() == [
        [0, 1],
        [0, 3],
        [2, 1],
        [2, 3],
        [3, 4],
    ]
    assert to_hex(image[3, 4] / 255) == to_hex(ax.get_legend().legend_handles[1].get_facecolor())


@pytest.mark.parametrize("size", [0, 1, 2, 100])
@pytest.mark.parametrize("draw", [plot.diff_graph, plot.diff_matrix])
def test_any_size_draws(ax, rng, draw, size):
    truth = families.dag(rng, size, size // 2)
    assert legend(draw(truth, truth, ax=ax))[0] == f"right ({size // 2})"


def test_curves_enclose_their_measures(ax, rng):
    truth = families.dag(rng, 20, 30)
    ranking = gs.compare_ranking(truth, rng.normal(truth, 0.5))
    chance, curve = plot.precision_recall(ranking, ax=ax, label="_$x^$").lines
    assert list(chance.get_ydata()) == [ranking.prevalence] * 2
    assert np.diff(curve.get_xdata()) @ curve.get_ydata()[1:] == pytest.approx(
        ranking.average_precision
    )
    assert legend(ax)[1].startswith(r"_\$x^\$, average precision")
    chance, curve = plot.roc(ranking).lines
    x, y = curve.get_data()
    assert np.diff(x) @ (y[1:] + y[:-1]) / 2 == pytest.approx(ranking.auroc)


def test_a_path_runs_along_the_labels(ax):
    table = gs.compare_precision_many(
        np.eye(2), {("lasso", 0.5): np.eye(2), ("lasso", 0.1): 3 * np.eye(2)}
    )
    (line,) = plot.path(table, "spectral", ax=ax).lines
    assert line.get_xydata().tolist() == [[0.5, 0], [0.1, 2]]
    assert legend(plot.path(table)) == ["edges_precision", "edges_recall", "edges_f1"]
