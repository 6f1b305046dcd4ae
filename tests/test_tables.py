"""From results to a paper's table."""

import math
import pickle
import shutil
import subprocess

import graphscore as gs
import numpy as np
import pandas as pd
import pytest
from graphscore import plot
from graphscore._cli import main
from matplotlib.figure import Figure

from . import families
from .families import FIXTURES, sketch

CHAIN, FORK, EMPTY = sketch("0>1 1>2"), sketch("1>0 1>2"), sketch("")
BROKEN = np.full((3, 3), np.nan)


def compiles(tabular, folder):
    source = rf"\documentclass{{article}}\begin{{document}}{tabular}\end{{document}}"
    (folder / "paper.tex").write_text(source, "utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "paper.tex"]
    return subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode == 0


def test_single_results_make_the_table_of_the_batch():
    runs = {("pc", 0): FORK, ("pc", 1): None, ("hc", 0): sketch("0-1 1>2")}
    results = {
        key: None if run is None else gs.compare_graphs(CHAIN, run) for key, run in runs.items()
    }
    assert gs.Table.from_results(results) == gs.compare_graphs_many(CHAIN, runs)
    fits = [2 * np.eye(3), -np.eye(3)]
    table = gs.Table.from_results(
        gs.compare_precision(np.eye(3), fit, measures="kl") for fit in fits
    )
    assert table == gs.compare_precision_many(np.eye(3), fits, measures="kl")


@pytest.mark.parametrize(
    ("score", "measure"),
    [
        (gs.compare_ranking, "auroc"),
        (gs.compare_v_structures, "fp"),
        (gs.sid, "count"),
        (lambda *graphs: gs.compare_graphs(*graphs).arrowheads, "fdr"),
        (lambda truth, graph: gs.compare_posterior(truth, [graph]), "brier"),
        (lambda truth, graph: gs.compare_posterior(truth, [graph]), "ranking_average_precision"),
    ],
)
def test_any_results_make_a_table_that_knows_its_best_row(score, measure):
    results = {"bad": score(CHAIN, sketch("0>1 2>1")), "none": None, "good": score(CHAIN, CHAIN)}
    table = gs.Table.from_results(results)
    assert set(table.columns) == set(results["good"].to_dict())
    assert table[measure][2] == results["good"].to_dict()[measure]
    assert (table.best(measure), table.summary()["none"][measure].n) == ("good", 0)
    assert pickle.loads(pickle.dumps(table)) == table


def test_numbers_and_dicts_make_tables_but_must_say_which_way_is_best():
    table = gs.Table.from_results([{"shd": 3, "tpr": 0.5}, {"shd": 1, "tpr": 0.4}])
    with pytest.raises(ValueError, match="lowest=True or lowest=False"):
        table.best("shd")
    assert (table.best("shd", lowest=True), table.best("tpr", lowest=False)) == (1, 0)
    with pytest.raises(TypeError, match=r"results\[1\] is a Distance"):
        gs.Table.from_results([2, gs.sid(CHAIN, CHAIN)])


def test_groups_are_all_but_the_last_part_of_the_key(rng):
    keys = [(method, size, seed) for method in "ab" for size in (10, 99) for seed in range(4)]
    table = gs.Table.from_results(dict(zip(keys, rng.normal(size=16), strict=True)))
    frame = table.to_pandas()["value"]
    for by, levels in (None, [0, 1]), (0, 0), ((1, -1), [1, 2]), ([1], 1):
        summary, expected = table.summary(by=by), frame.groupby(level=levels)
        assert list(summary) == list(expected.groups)
        for part, name in ("mean", "mean"), ("sd", "std"), ("se", "sem"):
            found = [getattr(group["value"], part) for group in summary.values()]
            assert found == pytest.approx(expected.agg(name).tolist())
    assert str(table.summary()).startswith("Means over key[2] = 0, 1, 2, 3\n")
    assert table.summary(by=())["all"]["value"].n == 16
    assert table.best("value", lowest=True, by=0) == frame.groupby(level=0).idxmin().to_dict()
    assert len(repr(gs.Table.from_results(dict.fromkeys(range(10**4), 1)).summary())) < 3000


def test_papers_tables_hold_the_means_and_the_users_text(tmp_path):
    odd = r"[a_b] & 50% #1 $x^2$ {~} \input{x} <b>|*c*|" + "\nλ--Δ"
    results = {(odd, 0): 1.0, (odd, 1): 3.0, ("*pc", 0): -12.5, ("*pc", 1): None, ("ges", 0): None}
    summary = gs.Table.from_results(results).summary()
    latex, markdown = summary.to_latex(), summary.to_markdown(spread="sd", digits=1)
    assert latex.splitlines()[4:7] == [
        r"{[}a\_b] \& 50\% \#1 \$x\textasciicircum{}2\$ \{\textasciitilde{}\} \textbackslash{}input"
        r"\{x\} \textless{}b\textgreater{}\textbar{}{*}c{*}\textbar{}\textbackslash{}n$\lambda$-{}-"
        r"$\Delta$ & 2.00 (1.00) & 2 \\",
        r"{*}pc & $-$12.50 & 1 \\",
        r"ges & -- & 0 \\",
    ]
    assert markdown.splitlines()[2] == (
        r"| \[a_b\] &amp; 50% #1 \$x^2\$ {\~} \\input{x} &lt;b&gt;\|\*c\*\|\\nλ--Δ "
        "| 2.0 (1.4) | 2 |"
    )
    assert not shutil.which("pdflatex") or compiles(latex, tmp_path)


def test_the_area_of_a_path_is_huges():
    folder = FIXTURES / "estimators"
    truth, points = gs.read_graph(folder / "huge_theta.csv"), pd.read_csv(folder / "huge_roc.csv")
    fits = dict(
        zip(points["lambda"], map(gs.read_matrix, sorted(folder.glob("huge_icov*"))), strict=True)
    )
    table = gs.compare_precision_many(truth, fits | {1.0: None}, measures="edges")
    assert table.path_area(corners=False) == pytest.approx(points["AUC"][0], rel=1e-12)
    assert table.path_area() == pytest.approx(0.9803440, abs=5e-8)
    x, y = plot.roc(table, ax=Figure().add_subplot()).lines[-1].get_data()
    np.testing.assert_allclose([x[1:-1], y[1:-1]], [points["fp"], points["tp"]], atol=1e-14)
    both = {(name, penalty): fit for name in "ab" for penalty, fit in fits.items()}
    twice = gs.compare_precision_many(truth, both, measures="edges")
    with pytest.raises(ValueError, match="several paths"):
        twice.path_area()
    assert twice.path_area(by=0) == dict.fromkeys("ab", table.path_area())


@pytest.mark.parametrize("form", [list, iter, lambda graphs: dict(enumerate(graphs))])
@pytest.mark.parametrize("many", [gs.compare_graphs_many, gs.compare_precision_many])
@pytest.mark.parametrize("bad", [BROKEN, np.eye(4), "text"])
def test_failed_fits_keep_their_rows_and_an_error_the_finished_ones(form, many, bad):
    truth, good = np.eye(3), 2 * np.eye(3) + FORK / 2
    estimates = [good, None, good, bad, truth]
    table, column = many(truth, form(estimates), errors="note"), "edges_fp"
    np.testing.assert_array_equal(table[column], [2, np.nan, 2, np.nan, 0])
    assert table.failed.tolist() == [False, True, False, True, False]
    assert table.notes[1] == {"estimate": "the fit failed"}
    assert "estimate" in table.notes[3]["estimate"]
    with pytest.raises((ValueError, TypeError), match=r"estimates\[3\]") as refused:
        many(truth, form(estimates))
    assert refused.value.table == many(truth, form(estimates[:3]))


def test_a_late_error_keeps_every_earlier_row():
    stack = np.array([FORK] * 10_000, float)
    stack[9999, 0, 1] = np.nan
    with pytest.raises(ValueError, match=r"estimates\[9999\]") as refused:
        gs.compare_graphs_many(CHAIN, stack)
    assert refused.value.table["shd"].tolist() == [1] * 9999

    def fits():
        yield from stack[:5]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as stopped:
        gs.compare_graphs_many(CHAIN, fits())
    assert len(stopped.value.table) == 5


def test_truths_pair_by_key_seed_or_index():
    truths = {0: CHAIN, 1: FORK}
    runs = {("a", 1): FORK, ("a", 0): EMPTY, ("b", 0): CHAIN}
    assert gs.compare_graphs_many(truths, runs)["shd"].tolist() == [0, 2, 0]
    for keys in "xy", (0, 1):
        series = pd.Series(dict(zip(keys, (CHAIN, FORK), strict=True)))
        for pair in (series, series[::-1]), (series[::-1], series), (series.to_dict(), series):
            assert gs.compare_graphs_many(*pair)["shd"].tolist() == [0, 0]
    with pytest.raises(ValueError, match="same keys"):
        gs.compare_graphs_many(truths, {("a", 2): FORK})


def test_generators_that_share_buffers_pair_as_in_a_loop(rng):
    pairs = [families.dag_pair(rng, 8, 12) for _ in range(20)]
    truth, estimate = np.zeros((2, 8, 8))

    def truths():
        for pair in pairs:
            truth[:], estimate[:] = pair
            yield truth

    table = gs.compare_graphs_many(truths(), (estimate for _ in pairs))
    assert table["shd"].tolist() == [gs.shd(*pair) for pair in pairs]


def test_a_batch_computes_only_the_measures_asked_for():
    table = gs.compare_graphs_many(CHAIN, [FORK, EMPTY], measures=("adjacency", "shd"))
    whole = gs.compare_graphs_many(CHAIN, [FORK, EMPTY])
    assert table.columns == ("shd", *(name for name in whole if name.startswith("adjacency")))
    np.testing.assert_equal(table.to_dict(), {name: whole[name] for name in table})
    assert math.isclose(table.summary()["all"]["shd"].se, 0.5)


def test_the_command_goes_on_past_a_bad_file_and_names_stay_text(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ["x\r=1+1", "bad\x1b[2J", "=good"]
    for name, text in zip(names, ("a,b\nb,c\n", "", "a,b\nc,b\n"), strict=True):
        (tmp_path / name).write_text(text)
    assert main(["graphs", names[0], *names, "--format", "csv"]) == 2
    printed = capsys.readouterr()
    assert [line.split(",")[0] for line in printed.out.splitlines()[1:]] == [r"x\r=1+1", "'=good"]
    assert printed.err == "graphscore: bad\\x1b[2J: it is empty\n"


@pytest.mark.parametrize("key", [lambda: np.float32("nan"), lambda: ("a", float("nan"))])
def test_keys_that_hold_nan_are_one_group(key):
    table = gs.Table.from_results({(key(), seed): seed for seed in range(2)})
    assert [group["value"].n for group in table.summary().values()] == [2]


def test_parts_of_keys_keep_their_own_spelling_and_order():
    keys = [("b", True, 1), ("b", True, 0), ("a", False, 0), ("b", 7), "a", ("b", True, 2)]
    summary = gs.Table.from_results(dict(zip(keys, range(6), strict=True))).summary()
    means = [(key, own["value"].mean) for key, own in summary.items()]
    assert repr(means) == repr([(("b", True), 2.0), (("a", False), 2.0), ("b", 3.0), ("a", 4.0)])
    assert str(summary).startswith("Means over key[1] = 7; and key[2] = 1, 0, 2\n")
