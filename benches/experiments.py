"""Batches, posteriors and tables."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import graphscore as gs
import numpy as np

from tests import families, peers

from . import experts
from .harness import Case, Peer, same
from .precision import expert_scipy, textbook_numpy


def _stack(rng: np.random.Generator, size: int, count: int) -> tuple[Any, Any]:
    edges = min(2 * size, size * (size - 1) // 4)
    pool = np.array([families.dag(rng, size, edges) for _ in range(min(count, 1000))])
    return pool[0], pool[rng.integers(len(pool), size=count)]


def _shds(truth: Any, estimates: Any, measures: Any = None) -> Any:
    return gs.compare_graphs_many(truth, estimates, measures=measures)["shd"]


def stacks(rng: np.random.Generator) -> Iterator[Case]:
    for size, whole_target in (5, 1), (10, 1.5), (20, 1.5), (50, 3):
        truth, stack = _stack(rng, size, 10_000)
        for dtype in "int8", "float64":
            pair, name = (
                (truth.astype(dtype), stack.astype(dtype)),
                f"10,000 of d = {size}, {dtype}",
            )
            expert = partial(experts.stack_shd, *pair)
            yield Case(
                "compare_graphs_many, shd",
                name,
                partial(_shds, *pair, "shd"),
                [Peer("NumPy", expert, 3)],
            )
            yield Case(
                "compare_graphs_many",
                name,
                partial(_shds, *pair),
                [Peer("NumPy", expert, whole_target)],
            )
    truth, stack = _stack(rng, 12, 1000)
    for name, estimates in {
        "1,000 of d = 12": stack,
        "1,000 of d = 12, random cells": (rng.random(stack.shape) < 0.15) & ~np.eye(12, dtype=bool),
        "1,000 of d = 12, CPDAGs": np.array([families.cpdag(graph) for graph in stack]),
    }.items():
        rival = Peer("NumPy", partial(experts.stack_shd, truth, estimates), 1)
        yield Case("compare_graphs_many", name, partial(_shds, truth, estimates), [rival])


def posteriors(rng: np.random.Generator) -> Iterator[Case]:
    def ours(truth: Any, stack: Any) -> list[Any]:
        found = gs.compare_posterior(truth, stack)
        return [found.expected_shd, found.marginals]

    def check(ours: list[Any], theirs: list[Any]) -> None:
        for own, other in zip(ours, theirs, strict=True):
            same(own, other)

    for size, count in (20, 10_000), (200, 1000), (8, 500):
        truth, stack = _stack(rng, size, count)
        for dtype in "int8", "float64":
            pair = truth.astype(dtype), stack.astype(dtype)
            rival = Peer("NumPy", partial(experts.posterior, *pair), 2, check)
            yield Case(
                "compare_posterior",
                f"{count:,} of d = {size}, {dtype}",
                partial(ours, *pair),
                [rival],
            )


def tables(rng: np.random.Generator) -> Iterator[Case]:
    for seeds in 5, 2000:
        truth, stack = _stack(rng, 10, 12 * seeds)
        keys = [(method, n, seed) for method in "abcd" for n in (1, 2, 3) for seed in range(seeds)]
        table = gs.compare_graphs_many(truth, dict(zip(keys, stack, strict=True)))
        names = ["shd", "adjacency_f1"]
        grouped = table.to_pandas()[names].groupby

        def theirs(grouped: Any = grouped) -> Any:
            return grouped(level=[0, 1]).agg(["mean", "sem"]).iloc[0, 0]

        def ours(table: Any = table, names: Any = names) -> float:
            return table.summary(names)["a", 1]["shd"].mean

        yield Case("Table.summary", f"{len(keys):,} rows", ours, [Peer("pandas", theirs)])


def cases(rng: np.random.Generator) -> Iterator[Case]:
    for part in stacks, posteriors, tables:
        yield from part(rng)
    truth = families.dag(rng, 20, 40)
    stack = np.array([families.dag(rng, 20, 40) for _ in range(3000)], float)
    count_accuracy = peers.load("dagma.utils").count_accuracy
    rival = Peer("dagma", lambda: [count_accuracy(truth, graph)["shd"] for graph in stack], 300)

    def column(estimates: Any) -> Any:
        return gs.compare_graphs_many(truth, estimates, progress=False)["shd"]

    for name, estimates in ("3-D array", stack), ("list", list(stack)):
        yield Case(
            "compare_graphs_many",
            f"3,000 graphs, d = 20, {name}",
            partial(column, estimates),
            [Peer("NumPy", lambda own=estimates: experts.stack_shd(truth, np.asarray(own))), rival],
        )
    yield Case(
        "compare_graphs_many",
        "1,000,000 graphs, d = 20, generator",
        lambda: column(stack[row % 3000] for row in range(10**6)),
    )

    precision, estimate = families.precision_pair(rng, "random", 500)
    diagonal = np.diag(estimate.diagonal())
    rest = estimate - diagonal
    path = [
        diagonal + np.sign(rest) * np.maximum(abs(rest) - penalty, 0)
        for penalty in np.geomspace(0.4, 0.004, 40)
    ]
    rival = Peer(
        "textbook NumPy",
        lambda: [textbook_numpy(precision, step)[2] for step in path],
        15,
        same,
    )
    yield Case(
        "compare_precision_many",
        "a path of 40, d = 500",
        lambda: gs.compare_precision_many(precision, path, progress=False)["kl"],
        [Peer("SciPy", lambda: [expert_scipy(precision, step)[2] for step in path]), rival],
    )
