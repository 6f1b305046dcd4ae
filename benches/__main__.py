"""Prints the table of ratios: `python -m benches [--only PATTERN] [--write] [GROUP...]`."""

import argparse
import importlib
import re
import warnings

import numpy as np

from . import report
from .harness import measure

GROUPS = (
    "structure",
    "precision",
    "scale",
    "causal",
    "classes",
    "lagged",
    "rankings",
    "experiments",
    "files",
    "corners",
)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
parser.add_argument("--only", default="", help="a pattern for 'call input'")
parser.add_argument("--write", action="store_true", help="run the manual's rows, and write them")
arguments = parser.parse_args()
warnings.simplefilter("ignore")

print(report.machine())
results = {}
for group in arguments.groups or GROUPS:
    print(f"\n{group}\n", *report.header(), sep="\n")
    for case in importlib.import_module(f"benches.{group}").cases(np.random.default_rng(1)):
        key = case.call_name, case.input_name
        if key in report.SHOWN if arguments.write else re.search(arguments.only, " ".join(key)):
            ours, times = measure(case.call, case.before), {}
            for peer in case.peers or [None]:
                theirs = peer and measure(peer.call, case.before)
                if peer and theirs:
                    times[peer.name] = theirs.seconds
                    if peer.check:
                        peer.check(ours.answer, theirs.answer)
                print(report.row(case, ours, peer, theirs), flush=True)
            results[key] = report.Result(ours.seconds, times)
if arguments.write:
    report.write(results)
