"""Timing graphscore beside its peers, in one process, after checking that the answers agree."""

import ctypes
import gc
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

SECONDS_EACH = 0.3
# OpenBLAS's threads spin for a while after a call, and would slow the next contender.
SETTLE_SECONDS = 0.15

Call = Callable[[], Any]


def same(ours: Any, theirs: Any) -> None:
    np.testing.assert_allclose(np.asarray(ours, float), np.asarray(theirs, float), rtol=1e-7)


@dataclass
class Peer:
    name: str
    call: Call
    # The least that its time divided by ours should be.
    target: float = 2
    # Takes our answer and the peer's.
    check: Callable[[Any, Any], None] | None = same


@dataclass
class Case:
    call_name: str
    input_name: str
    call: Call
    peers: list[Peer] = field(default_factory=list)
    # Runs, untimed, straight before each timed call of every contender.
    before: Call | None = None
    # For work with no peer.
    most_seconds: float | None = None


@dataclass
class Measured:
    seconds: float
    megabytes: float
    answer: Any


def _status(name: str) -> float:
    return int(Path("/proc/self/status").read_text().split(f"{name}:")[1].split()[0]) / 1024


def _with_peak_memory(call: Call) -> tuple[Any, float, float]:
    """The answer, the seconds, and the growth of the resident set in MB (on Linux)."""
    on_linux = Path("/proc/self/clear_refs").exists()
    if on_linux:
        gc.collect()
        ctypes.CDLL(None).malloc_trim(0)
        Path("/proc/self/clear_refs").write_text("5")
        resident = _status("VmRSS")
    start = time.perf_counter()
    answer = call()
    seconds = time.perf_counter() - start
    return answer, seconds, _status("VmHWM") - resident if on_linux else float("nan")


def measure(call: Call, before: Call | None = None) -> Measured:
    """The median of as many rounds as fit, and at least three unless one takes seconds."""
    time.sleep(SETTLE_SECONDS)
    answer, first, megabytes = _with_peak_memory(call)
    rounds, repeats = [], 1
    end = time.perf_counter() + SECONDS_EACH
    while first < 2 and (len(rounds) < (9 if before else 3) or time.perf_counter() < end):
        if before:
            before()
        start = time.perf_counter()
        for _ in range(repeats):
            call()
        rounds.append((time.perf_counter() - start) / repeats)
        repeats = 1 if before else max(1, int(1e-3 / rounds[-1]))
    return Measured(statistics.median(rounds or [first]), megabytes, answer)
