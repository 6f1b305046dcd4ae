"""The file readers against pandas, and start-up against importing NumPy."""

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
import scipy.sparse as sp

from tests import families

from .harness import Case, Peer, same


def pandas_matrix(path: Path) -> Any:
    return pd.read_csv(path, index_col=0).to_numpy()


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
                [Peer("pandas", partial(pandas_matrix, path), 1, same_edge_count)],
            )
        pd.DataFrame(rng.normal(size=(size, size)), names, names).to_csv(path)
        yield Case(
            "read_matrix",
            "CSV of floats, d = 2000",
            partial(gs.read_matrix, path),
            [Peer("pandas", partial(pandas_matrix, path), 1)],
        )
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
                [Peer("pandas", partial(pandas_edges, path), 1, same_edge_count)],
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
