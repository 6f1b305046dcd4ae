"""Every code block of the README and the manual, every docstring example and every example."""

import doctest
import importlib
import os
import pkgutil
import re
import runpy
import shlex
import shutil
import subprocess
import sys

import graphscore
import pytest
from matplotlib import pyplot

from .conftest import ROOT
from .test_tables import compiles

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MODULES = [
    found.name
    for found in pkgutil.walk_packages(graphscore.__path__, "graphscore.")
    if "__main__" not in found.name
]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    yield
    pyplot.close("all")


def code_blocks(page):
    return re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text("utf-8"))


def run_console(block):
    for step in block.split("$ ")[1:]:
        command, _, expected = step.partition("\n")
        printed = subprocess.check_output(
            [sys.executable, "-m", *shlex.split(command)], encoding="utf-8"
        )
        assert doctest.OutputChecker().check_output(expected, printed, FLAGS), printed


def check_set_up(block):
    """These commands build the project, and run this very suite. `make wheel-check` runs pip's."""
    targets = re.findall(r"(?m)^([\w-]+):", (ROOT / "Makefile").read_text())
    for words in (shlex.split(line, comments=True) for line in block.splitlines()):
        assert words[:2] == ["pip", "install"] or (words[0] == "make" and words[1] in targets)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_code_blocks_and_links(page):
    text, names = page.read_text("utf-8"), {}
    for language, block in code_blocks(page):
        if language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            assert doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed == 0
            names = test.globs
        elif language == "python":
            exec(block, names)
        elif language != "text":
            {"console": run_console, "sh": check_set_up}[language](block)
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", text):
        assert (page.parent / target).exists()


@pytest.mark.parametrize("name", MODULES)
def test_docstrings(name):
    assert doctest.testmod(importlib.import_module(name), optionflags=FLAGS).failed == 0


def test_the_demo_prints_the_values_of_the_fixtures(capsys):
    runpy.run_path("examples/demo.py", run_name="__main__")
    printed = capsys.readouterr().out
    assert re.search(r"Frobenius +18\.0293", printed)
    assert "cdt's SHD: 30" in printed
    assert "SHD 19 at level graph" in printed


def test_the_example_of_grasps_gives_the_values_of_r():
    found = runpy.run_path("examples/grasps.py")["measures"]
    lines = (ROOT / "tests/fixtures/estimators/grasps_example_performance.csv").read_text().split()
    expected = {name: float(value) for name, value in (line.split(",") for line in lines)}
    assert dict(found) == pytest.approx(expected, rel=1e-13)


@pytest.mark.filterwarnings("ignore")
def test_the_study_saves_a_table_that_compiles_and_its_plots(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["study.py", "out"])
    runpy.run_path("examples/study.py", run_name="__main__")
    assert sorted(os.listdir("out")) == ["differences.png", "glasso.png", "table.tex"]
    tabular = (tmp_path / "out" / "table.tex").read_text()
    rows = re.findall(r"(?m)^(\w+) & (\d+)(?: & [\d.]+ \([\d.]+\)){3} & (\d) ", tabular)
    assert [" ".join(row) for row in rows] == [
        *("PC 300 3", "PC 3000 3"),
        *("LiNGAM 300 2", "LiNGAM 3000 3"),
    ]
    assert not shutil.which("pdflatex") or compiles(tabular, tmp_path)
