"""Fuzzes the file readers: `python -m fuzz.files -max_total_time=600`.

A file is read, or gets a one-line ValueError or MemoryError that names it.
"""

import gzip
import io
import sys
import tempfile
from pathlib import Path

import atheris
import numpy as np
import scipy.io
import scipy.sparse as sp

with atheris.instrument_imports(include=["graphscore"]):
    from graphscore import Graph, read_graph, read_lagged, read_matrix, shd

SUFFIXES = (
    "csv",
    "csv",
    "csv",
    "txt",
    "npy",
    "npz",
    "mtx",
    "gml",
    "graphml",
    "bif",
    "sif",
    "dot",
    "json",
    "csv.gz",
)
OPTIONS = (
    {},
    {},
    {},
    {"format": "matrix"},
    {"format": "edges"},
    {"header": True},
    {"header": False},
    {"format": "tetrad"},
    {"format": "bnlearn"},
    {"format": "networkx"},
    {"columns": (1, 0, 2)},
    {"columns": ("from", "to")},
    {"direction": "column_to_row"},
)
LAGGED_OPTIONS = {"header", "columns"}
# Python's and NumPy's words for a mistake in our own code.
SLIPS = ("to unpack", "is not in list", "reshape", "an empty sequence", "zip()", "substring")
FOLDER = tempfile.TemporaryDirectory()


def read(data: bytes) -> None:
    """The first two bytes choose the suffix and the options."""
    if len(data) < 2:
        return
    path = Path(FOLDER.name, f"input.{SUFFIXES[data[0] % len(SUFFIXES)]}")
    path.write_bytes(gzip.compress(data[2:]) if path.suffix == ".gz" else data[2:])
    options = OPTIONS[data[1] % len(OPTIONS)]
    for reader in read_graph, read_matrix, *[read_lagged] * (options.keys() <= LAGGED_OPTIONS):
        try:
            found = reader(path, **options)
        except (ValueError, MemoryError) as error:
            assert str(error).startswith(f"{path}: ")
            assert "cannot be read as" in str(error) or not any(
                slip in str(error) for slip in SLIPS
            ), error
            continue
        if isinstance(found, Graph) and found.__graphscore__().native.size < 1000:
            assert shd(found, Graph.from_edges(found.edges(), found.nodes)) == 0


def seeds() -> list[tuple[str, bytes]]:
    samples = Path(__file__).parent.parent / "tests" / "fixtures" / "files"
    found = [(path.suffix[1:], path.read_bytes()) for path in sorted(samples.iterdir())]
    matrix = np.array([[0, 1.5, 0], [0, 0, 1], [0, 0, 0]])
    writers = [
        ("npy", np.save, matrix),
        ("npz", lambda *given: sp.save_npz(*given, False), sp.csr_array(matrix)),
        ("mtx", scipy.io.mmwrite, matrix),
        ("mtx", scipy.io.mmwrite, sp.coo_array(matrix)),
        ("txt", np.savetxt, matrix),
    ]
    for suffix, write, value in writers:
        write(buffer := io.BytesIO(), value)
        found.append((suffix, buffer.getvalue()))
    texts = [
        'Title\n;a;b\na;0;0,5\n"b";0;0\n',
        "a --> b 1\nb o-o c 0\n",
        ",from,to,weight\n0,1,2,0.5\n1,2,0,1\n",
        "0,1\n1,0\n",
        "cause,effect,lag,mark\na,a,1,-->\na,b,0,o-o\n",
        'from,to,strength,direction,directed,note\na,b,1,0.5,yes,"x\ny"\n',
        ",t,u\ng,1,0\nh,0,1\nk,1,0\n",
        "a b {'weight': 0.5}\nb c {}\n",
    ]
    others = {
        "bif": "network n {}\nvariable a { } /* c */ variable b {}\nprobability ( b | a ) { }",
        "sif": "a pp b c\nd\n",
        "dot": 'digraph { edge [dir=both]; a:n -> {b "c"} [weight=2]; subgraph { d } }',
        "json": '{"directed": true, "nodes": [{"id": 1}], "links": [{"source": 1, "target": 1}]}',
    }
    found += [(suffix, text.encode()) for suffix, text in others.items()]
    return found + [("csv", text.encode()) for text in texts]


if __name__ == "__main__":
    corpus = Path(FOLDER.name, "corpus")
    corpus.mkdir()
    for number, (suffix, content) in enumerate(seeds()):
        (corpus / str(number)).write_bytes(bytes([SUFFIXES.index(suffix), 0]) + content)
    atheris.Setup(
        [*sys.argv, str(corpus), "-timeout=20", "-rss_limit_mb=8000", "-malloc_limit_mb=100000"],
        read,
    )
    atheris.Fuzz()
