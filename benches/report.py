"""The benchmark's table and chart, as the manual has them."""

import os
import platform
import re
from collections.abc import Container
from pathlib import Path
from typing import NamedTuple

import numpy as np
import scipy
import threadpoolctl
from matplotlib.figure import Figure

from .harness import Case, Measured, Peer

DOCS = Path(__file__).parent.parent / "docs"
PAGE = DOCS / "performance.md"
# The peers that users come from. Any other is what an expert would write.
TOOLS = {
    "cdt",
    "dagma",
    "gCastle",
    "gadjid",
    "causal-learn",
    "scikit-learn",
    "networkx",
    "gies",
    "pandas",
}
# The manual's rows, each with its label in the chart, if it is there.
SHOWN = {
    ("shd", "d = 20, int8"): "shd, 20 nodes",
    ("shd", "d = 2000, int8"): "shd, 2,000 nodes",
    ("shd", "d = 2000, float64"): "",
    ("shd", "sparse, d = 2,000, 4,000 edges"): "",
    ("shd", "sparse, d = 200,000, 400,000 edges"): "shd, 200,000 nodes, sparse",
    ("shd", "networkx, d = 200"): "",
    ("shd", "DataFrame, d = 200"): "",
    ("compare_graphs", "d = 20, float64"): "",
    ("compare_graphs", "d = 2000, int8"): "",
    ("cdt.SHD", "d = 20, float64"): "",
    ("cdt.SHD", "d = 2000, float64"): "cdt.SHD, 2,000 nodes",
    ("count_accuracy", "d = 20, float64"): "",
    ("count_accuracy", "d = 200, float64"): "count_accuracy, 200 nodes",
    ("MetricsDAG", "d = 200"): "",
    ("compare_v_structures", "scale-free, d = 2000"): "",
    ("edge_diff", "scale-free, d = 2000"): "",
    ("order_divergence", "scale-free, d = 2000"): "",
    ("to_cpdag", "andes"): "",
    ("to_cpdag", "d = 100, 10 targets"): "",
    ("to_pag", "d = 300, a fifth latent"): "",
    ("performance", "random, d = 30"): "",
    ("performance", "random, d = 2000"): "grasps's measures, 2,000 nodes",
    ("performance", "dense, d = 1500"): "",
    ("kl", "dense, d = 2000"): "",
    ("kl", "grid, d = 99,856"): "",
    ("compare_precision", "grid, d = 99,856"): "",
    ("compare_precision_many", "a path of 40, d = 500"): "",
    ("parent_aid", "d = 30, 60 edges, near"): "",
    ("parent_aid", "munin, near"): "sid, munin",
    ("oset_aid", "d = 256, 2560 edges, near"): "",
    ("compare_ranking", "d = 30, sparse, float64"): "",
    ("compare_ranking", "d = 100, sparse, float32"): "",
    ("compare_ranking", "d = 300, 20% dense, float64"): "",
    ("compare_ranking", "d = 1000, sparse, float32"): "",
    ("compare_ranking", "d = 1000, sparse, float64"): "compare_ranking, 1,000 nodes",
    ("compare_graphs_many, shd", "10,000 of d = 5, int8"): "",
    ("compare_graphs_many", "10,000 of d = 20, int8"): "",
    ("compare_graphs_many", "3,000 graphs, d = 20, 3-D array"): "a batch of 3,000 graphs",
    ("Table.summary", "24,000 rows"): "",
    ("compare_posterior", "10,000 of d = 20, int8"): "compare_posterior, 10,000 samples",
    ("compare_posterior", "1,000 of d = 200, float64"): "",
    ("compare_lagged", "d = 10, 5 lags, 5.0% links, float64"): "",
    ("compare_lagged", "d = 300, 5 lags, 0.2% links, float64"): "compare_lagged, 300 nodes",
    ("compare_lagged", "d = 300, 5 lags, 0.2% links, strings"): "",
    ("read_graph", "0/1 CSV, d = 20"): "",
    ("read_graph", "0/1 CSV, d = 2000"): "",
    ("read_graph", "1,000,000 edges, names"): "",
    ("read_graph", "1,000,000 edges, numbers"): "",
    ("read_matrix", "CSV of floats, d = 2000"): "read_matrix, 2,000 nodes",
}


class Result(NamedTuple):
    seconds: float
    # By the peer's name.
    theirs: dict[str, float]

    def fastest(self, names: Container[str] | None = None) -> tuple[str, float] | None:
        """A peer, and its time over ours."""
        own = [name for name in self.theirs if names is None or name in names]
        name = min(own, key=self.theirs.__getitem__, default=None)
        return None if name is None else (name, self.theirs[name] / self.seconds)


def machine() -> str:
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    kernels = sorted(
        {
            pool.get("architecture", pool["prefix"])
            for pool in threadpoolctl.threadpool_info()
            if pool["user_api"] == "blas"
        }
    )
    return (
        f"{os.cpu_count()} cores of {found[1] if found else platform.machine()}, "
        f"{platform.system()}, "
        f"Python {platform.python_version()}, NumPy {np.__version__}, SciPy {scipy.__version__}, "
        f"BLAS kernels: {', '.join(kernels)}."
    )


def _figures(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{_figures(seconds * scale)} {unit}"


def header() -> list[str]:
    return [
        "| Call | Input | Time | MB | Peer | Its time | MB | Ratio | Target |",
        "| --- | --- | --: | --: | --- | --: | --: | --: | --: |",
    ]


def row(case: Case, ours: Measured, peer: Peer | None, theirs: Measured | None) -> str:
    cells = [case.call_name, case.input_name, _duration(ours.seconds), f"{ours.megabytes:.0f}"]
    if peer and theirs:
        ratio = theirs.seconds / ours.seconds
        cells += [peer.name, _duration(theirs.seconds), f"{theirs.megabytes:.0f}", _figures(ratio)]
        target, met = f"{_figures(peer.target)}" if peer.target else "", ratio >= peer.target
    else:
        cells += [""] * 4
        target = _duration(case.most_seconds) if case.most_seconds else ""
        met = ours.seconds <= (case.most_seconds or np.inf)
    return f"| {' | '.join(cells)} | {target}{'' if met else ' **missed**'} |"


def _ratio(peer: tuple[str, float] | None) -> str:
    return f"{peer[1]:,.{int(peer[1] < 10)}f}x {peer[0]}" if peer else ""


def write(results: dict[tuple[str, str], Result]) -> None:
    """The manual's table, and the chart."""
    lines = [
        "| Call | Input | Time | Against the fastest baseline | Against the tool it replaces |"
    ]
    lines.append("| --- | --- | --: | --- | --- |")
    for (call, source), own in ((key, results[key]) for key in SHOWN):
        ratios = _ratio(own.fastest()), _ratio(own.fastest(TOOLS))
        lines.append(f"| {' | '.join([f'`{call}`', source, _duration(own.seconds), *ratios])} |")
    table = "\n".join(["<!-- figures -->", machine(), "", *lines, "", "<!-- end -->"])
    text = re.sub(r"(?s)<!-- figures -->.*<!-- end -->", lambda _: table, PAGE.read_text("utf-8"))
    PAGE.write_text(text, "utf-8")
    _draw({label: results[key] for key, label in SHOWN.items() if label})


def _draw(results: dict[str, Result]) -> None:
    figure = Figure(figsize=(8, 4), layout="constrained")
    ax = figure.add_subplot()
    fastest = [own.fastest() or ("", 1) for own in results.values()]
    bars = ax.barh([*results], [ratio - 1 for _, ratio in fastest], left=1, color="#0072B2")
    tools = (own.fastest(TOOLS) for own in results.values())
    labels = [
        f" {_ratio(peer)}" + f"  ({_ratio(tool)})" * (tool not in (None, peer))
        for peer, tool in zip(fastest, tools, strict=True)
    ]
    ax.bar_label(bars, labels, fontsize=8)
    ax.set(
        xscale="log",
        xlim=(0.7, 1000),
        xlabel="times faster than the fastest baseline (and than the tool it replaces)",
    )
    ax.xaxis.set_major_formatter("{x:g}")
    ax.invert_yaxis()
    ax.tick_params(labelsize=8)
    ax.spines[["top", "right"]].set_visible(False)
    figure.savefig(DOCS / "images" / "speed.png", dpi=110)
