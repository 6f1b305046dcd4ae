"""What holds the design together: imports run one way, and types mirror the core."""

import ast
import dataclasses
import doctest
import graphlib
import re
import typing

import graphscore as gs
import pytest
from graphscore import _core, _typing
from graphscore._measures.precision import PrecisionMeasure
from mypy import api

from .conftest import ROOT
from .test_manual import PAGES, code_blocks


def test_python_imports_have_no_cycle():
    package, needs = ROOT / "python" / "graphscore", {}
    for path in package.rglob("*.py"):
        needs[path] = set()
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level:
                base = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
                for alias in node.names:
                    options = (
                        base / f"{alias.name}.py",
                        base.with_suffix(".py"),
                        base / "__init__.py",
                    )
                    needs[path].add(next((file for file in options if file.exists()), None))
        needs[path] -= {package / "__init__.py"}
    assert len(list(graphlib.TopologicalSorter(needs).static_order())) > 30


def test_rust_imports_have_no_cycle():
    """Between the top modules, and between the modules of each folder."""
    source, needs = ROOT / "src", {}
    for path in source.rglob("*.rs"):
        text = path.read_text("utf-8").partition("#[cfg(test)]")[0]
        parts = [part for part in path.relative_to(source).with_suffix("").parts if part != "mod"]
        used = re.findall(r"crate::((?:\w+::)*\w+)", text)
        used += ["::".join([*parts[:-1], name]) for name in re.findall(r"super::(\w+)", text)]
        for other in (name.split("::") for name in used):
            depth = next(
                (
                    at
                    for at, pair in enumerate(zip(parts, other, strict=False))
                    if len(set(pair)) > 1
                ),
                None,
            )
            if depth is not None:
                needs.setdefault(tuple(parts[: depth + 1]), set()).add(tuple(other[: depth + 1]))
    order = list(graphlib.TopologicalSorter(needs).static_order())
    assert order.index(("error",)) < order.index(("graph",)) < order.index(("bindings",))


def declared(family):
    return [measure["name"] for measure in _core.FAMILIES[family]]


@pytest.mark.parametrize(
    ("literal", "values"),
    [
        (_typing.Level, _core.OPTIONS["level"]),
        (_typing.Coding, _core.OPTIONS["coding"]),
        (_typing.Direction, _core.OPTIONS["direction"]),
        (_typing.Mutual, _core.OPTIONS["mutual"]),
        (_typing.DistanceName, declared("causal")),
        (gs.GraphMeasure, declared("structure")),
        (PrecisionMeasure, declared("precision")),
    ],
)
def test_literals_mirror_the_core(literal, values):
    assert list(typing.get_args(literal)) == values


@pytest.mark.parametrize(
    ("family", "result"),
    [
        ("structure", gs.GraphScores),
        ("precision", gs.PrecisionScores),
        ("ranking", gs.RankingScores),
    ],
)
def test_a_result_has_a_field_for_each_declared_measure(family, result):
    fields = [field.name for field in dataclasses.fields(result)]
    assert [name for name in fields if name not in ("notes", "curve")] == declared(family)


WRONG = [
    'gs.shd(a, a, level="cpdga")',
    "gs.shd(3.5, a)",
    'gs.compare_graphs("truth.csv", a)',
    'gs.aid(a, a, adjustment="parents")',
    'gs.compare_precision(a, a, measures=["KL"])',
    "gs.compare_precision(a, None)",
    'gs.compare_graphs_many(a, [a], distances=["aid"])',
    'gs.Graph.from_adjacency(a, coding="pcalg")',
    'gs.read_graph("a.csv", format="csv")',
]


def test_mypy_accepts_the_manual_and_rejects_mistakes(tmp_path):
    for page in PAGES:
        code = [
            "".join(example.source for example in doctest.DocTestParser().get_examples(block))
            if language == "pycon"
            else block * (language == "python")
            for language, block in code_blocks(page)
        ]
        (tmp_path / f"{page.stem.replace('-', '_')}.py").write_text("".join(code), "utf-8")
    lines = ["import graphscore as gs, numpy as np; a = np.eye(2)", *WRONG]
    (tmp_path / "wrong.py").write_text("\n".join(lines))
    options = ["--config-file=", "--ignore-missing-imports", f"--cache-dir={tmp_path / 'cache'}"]
    printed = api.run([*options, "--allow-redefinition", *map(str, tmp_path.glob("*.py"))])[0]
    errors = re.findall(r"(\w+)\.py:(\d+): error", printed)
    assert errors == [("wrong", str(line)) for line in range(2, 2 + len(WRONG))], printed
