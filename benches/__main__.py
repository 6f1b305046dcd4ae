"""Prints the table of ratios: `python -m benches [--only PATTERN] [--write] [GROUP...]`."""

import argparse
import importlib
import re
import warnings

import numpy as np

from . import report
from .harness import measure

GROUPS = ("structure", "precision", "scale", "causal", "classes", "experiments", "files", "corners")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
parser.add_argument("--only", default="", help="a pattern for 'call input'")
parser.add_argument("--write", action="store_true", help="replace these groups' rows in the manual")
arguments = parser.parse_args()
warnings.simplefilter("ignore")

print(report.machine())
for group in arguments.groups or GROUPS:
    lines = report.header()
    print(f"\n{group}\n", *lines, sep="\n")
    for case in importlib.import_module(f"benches.{group}").cases(np.random.default_rng(1)):
        if re.search(arguments.only, f"{case.call_name} {case.input_name}"):
            ours = measure(case.call, case.before)
            for peer in case.peers or [None]:
                theirs = peer and measure(peer.call, case.before)
                if peer and peer.check:
                    peer.check(ours.answer, theirs.answer)
                lines.append(report.row(case, ours, peer, theirs))
                print(lines[-1], flush=True)
    if arguments.write:
        report.replace_section(group, lines)
if arguments.write:
    report.replace_section("machine", [report.machine()])
    report.draw_chart()
