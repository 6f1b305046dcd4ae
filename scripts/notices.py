"""Writes THIRD-PARTY-NOTICES.txt for the crates in the wheel; with --check, only compares it."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parent.parent
NOTICES = ROOT / "THIRD-PARTY-NOTICES.txt"


def cargo(command: str) -> str:
    return subprocess.check_output(["cargo", *command.split(), "--locked"], cwd=ROOT, text=True)


def licence_text(crate: dict[str, str]) -> str:
    """Of a choice of licences, MIT is taken."""
    folder = Path(crate["manifest_path"]).parent
    files = sorted(
        path
        for path in folder.iterdir()
        if re.match("(?i)licen[cs]e|copying|notice", path.name) and path.is_file()
    )
    if " AND " not in crate["license"] and any("MIT" in path.name.upper() for path in files):
        files = [path for path in files if "APACHE" not in path.name.upper()]
    if not files:
        authors = (
            ", ".join(re.sub(" *<.*>", "", author) for author in crate["authors"])
            or f"the authors of {crate['name']}"
        )
        return f"Copyright {authors}. It ships no file for its licence, whose text is here too."
    return "\n\n".join(path.read_text("utf-8").strip() for path in files)


linked = cargo("tree --edges normal,no-proc-macro --target all --prefix none --format {p}")
names = {tuple(line.split()[:2]) for line in linked.splitlines()[1:]}
crates_by_text = defaultdict(list)
for crate in json.loads(cargo("metadata --format-version 1"))["packages"]:
    if (crate["name"], f"v{crate['version']}") in names:
        crates_by_text[licence_text(crate)].append(
            f"{crate['name']} {crate['version']} ({crate['license']})"
        )
sections = sorted("\n".join([*sorted(crates), "", text]) for text, crates in crates_by_text.items())
opening = "The native module includes Rust's standard library (MIT OR Apache-2.0) and these crates."
notices = f"\n\n{'=' * 80}\n".join([opening, *sections]) + "\n"

if sys.argv[1:] != ["--check"]:
    NOTICES.write_text(notices, "utf-8")
elif NOTICES.read_text("utf-8") != notices:
    sys.exit(f"{NOTICES.name} is out of date; run scripts/notices.py")
