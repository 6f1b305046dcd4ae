"""The file readers against Polars, NumPy and pandas, and start-up against importing NumPy."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import graphscore as gs
import numpy as np
import pandas as pd
import polars as pl
import scipy.sparse as sp

from tests import families

from .harness import Case, Peer, same


def pandas_matrix(path: Path) -> Any:
    return pd.read_csv(path, index_col=0).to_numpy()


def polars_matrix(path: Path) -> Any:
    return pl.read_csv(path)[:, 1:].to_numpy()


def numpy_matrix(path: Path, size: int) -> Any:
    return np.loadtxt(path, delimiter=",", skiprows=1, usecols=range(1, size + 1))


def matrix_readers(path: Path, size: int, target: float, check: Any) -> list[Peer]:
    return [
        Peer("Polars", partial(polars_matrix, path), target, check),
        Peer("NumPy", partial(numpy_matrix, path, size), target, check),
        Peer("pandas", partial(pandas_matrix, path), target, check),
    ]


def polars_edges(path: Path) -> Any:
    frame = pl.read_csv(path)
    ends = pl.concat([frame["from"], frame["to"]])
    codes = (
        ends if ends.dtype.is_integer() else ends.cast(pl.Categorical).to_physical()
    ).to_numpy()
    return sp.csr_array(
        (np.ones(len(frame)), codes.reshape(2, -1)), shape=(int(codes.max()) + 1,) * 2
    )


def pandas_edges(path: Path) -> Any:
    frame = pd.read_csv(path)
    ends, nodes = pd.factorize(pd.concat([frame["from"], frame["to"]]))
    return sp.csr_array((np.ones(len(frame)), ends.reshape(2, -1)), shape=(len(nodes),) * 2)


def same_edge_count(ours: gs.Graph, theirs: Any) -> None:
    same(gs.compare_graphs(ours, ours).adjacency.tp, (theirs != 0).sum())


def python(*arguments: Any) -> Any:
    return partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True)


def cases(rng: np.random.Generator) -> Iterator[Case]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input.csv")
        for size in 20, 2000:
            names = [f"gene{node}" for node in range(size)]
            pd.DataFrame(families.dag(rng, size, 2 * size), names, names).to_csv(path)
            yield Case(
                "read_graph",
                f"0/1 CSV, d = {size}",
                partial(gs.read_graph, path),
                matrix_readers(path, size, 1, same_edge_count),
            )
        for size in 200, 1000, 2000:
            pd.DataFrame(rng.normal(size=(size, size)), names[:size], names[:size]).to_csv(path)
            rivals = matrix_readers(path, size, 1.5, same)
            yield Case(
                "read_matrix", f"CSV of floats, d = {size}", partial(gs.read_matrix, path), rivals
            )
        links = np.c_[rng.integers(10_000, size=(200_000, 2)), rng.integers(1, 6, size=200_000)]
        pd.DataFrame(links, columns=["from", "to", "lag"]).to_csv(path, index=False)
        rival = Peer(
            "Polars",
            lambda: pl.read_csv(path).unique().height,
            1,
            lambda ours, theirs: same(len(ours.edges()), theirs),
        )
        yield Case("read_lagged", "200,000 links", partial(gs.read_lagged, path), [rival])
        ends = np.array(families.sparse_dag(rng, 100_000, 1_000_000).nonzero()).T[
            rng.permutation(1_000_000)
        ]
        for name, prefix in ("names", "gene"), ("numbers", ""):
            path.write_text(
                "from,to\n" + "".join(f"{prefix}{a},{prefix}{b}\n" for a, b in ends.tolist())
            )
            yield Case(
                "read_graph",
                f"1,000,000 edges, {name}",
                partial(gs.read_graph, path),
                [
                    Peer("Polars", partial(polars_edges, path), 1, same_edge_count),
                    Peer("pandas", partial(pandas_edges, path), 1, same_edge_count),
                ],
            )

    numpy = Peer("import numpy", python("-c", "import numpy"), 0, None)
    yield Case(
        "from graphscore import *",
        "a new process",
        python("-c", "from graphscore import *"),
        [numpy],
        before=lambda: None,
    )
    files = [
        families.FIXTURES / "networks/asia.csv",
        families.FIXTURES / "files/bnlearn_arcs_asia_cpdag.csv",
    ]
    yield Case(
        "graphscore graphs",
        "asia, a new process",
        python("-m", "graphscore", "graphs", *files),
        [numpy],
        before=lambda: None,
    )
