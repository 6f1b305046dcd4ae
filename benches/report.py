"""The benchmark's table and chart, as the manual has them."""

import os
import platform
import re
from pathlib import Path

import numpy as np
import scipy
import threadpoolctl
from matplotlib.figure import Figure

from .harness import Case, Measured, Peer

DOCS = Path(__file__).parent.parent / "docs"
PAGE = DOCS / "performance.md"
CHARTED = [
    ("cdt.SHD", "d = 2000, float64", "cdt"),
    ("count_accuracy", "d = 200, float64", "dagma"),
    ("MetricsDAG", "d = 200", "gCastle"),
    ("shd", "d = 2000, int8", "gadjid"),
    ("to_cpdag", "andes", "causal-learn"),
    ("performance", "random, d = 2000", "textbook NumPy"),
    ("performance", "dense, d = 1500", "expert SciPy"),
    ("parent_aid", "munin, near", "gadjid"),
    ("oset_aid", "d = 256, 2560 edges, near", "gadjid"),
    ("compare_ranking", "d = 1000", "scikit-learn"),
    ("compare_graphs_many", "3,000 graphs, d = 20, list", "a loop over dagma"),
    ("read_graph", "0/1 CSV, d = 2000", "pandas"),
]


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


def replace_section(name: str, lines: list[str]) -> None:
    before, rest = PAGE.read_text("utf-8").split(f"<!-- {name} -->\n")
    after = rest[rest.index("<!-- end -->") :]
    PAGE.write_text(before + "\n".join([f"<!-- {name} -->", *lines, after]), "utf-8")


def draw_chart() -> None:
    rows = [
        line[2:].split(" | ")
        for line in PAGE.read_text("utf-8").splitlines()
        if line.count(" | ") == 8
    ]
    ratios = {(cells[0], cells[1], cells[4]): cells[7] for cells in rows}
    figure = Figure(figsize=(8, 4.2), layout="constrained")
    ax = figure.add_subplot()
    labels = [f"{call}: {source}" for call, source, _ in CHARTED]
    bars = ax.barh(
        labels,
        [float(ratios[key].replace(",", "")) - 1 for key in CHARTED],
        left=1,
        color="#0072B2",
    )
    ax.bar_label(bars, [f" {ratios[key]} x {key[2]}" for key in CHARTED], fontsize=8)
    ax.set(xscale="log", xlim=(1, 3e5), xlabel="times faster than the peer")
    ax.invert_yaxis()
    ax.tick_params(labelsize=8)
    ax.spines[["top", "right"]].set_visible(False)
    figure.savefig(DOCS / "images" / "speed.png", dpi=110)
