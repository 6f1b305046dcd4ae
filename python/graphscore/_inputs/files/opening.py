"""A file's bytes or text, and what its name or its first lines say of its format."""

import io
import os
import re
from importlib import import_module
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from ..._errors import Advice, refusal

if TYPE_CHECKING:
    from zipfile import ZipFile

MAX_UNPACKED_BYTES = 2**31
_BLOCK = 2**24
_COMPRESSORS = {"gz": "gzip", "bz2": "bz2", "xz": "lzma"}
_SUFFIXES = {
    name: name
    for name in ("npy", "npz", "mtx", "gml", "graphml", "dot", "json", "bif", "sif", "xlsx")
} | {"gv": "dot"}

_IN_PYTHON = "load it with {} and pass what it holds"
_R = "R's own format", "in R, save the matrix or the arcs with write.csv"
_DAGITTY = "dagitty's format", "in R, save edges(g) with write.csv"
_PAJEK = "Pajek's or Hugin's format", _IN_PYTHON.format("networkx.read_pajek or pgmpy's NETReader")
# What each is, and how to export it.
_OTHER_FORMATS = {
    suffix: about
    for suffixes, about in {
        "rds rdata rda": _R,
        "mat": (
            "MATLAB's format",
            "save it with writematrix, or " + _IN_PYTHON.format("scipy.io.loadmat"),
        ),
        "dagitty": _DAGITTY,
        "net paj": _PAJEK,
        "pkl pickle gpickle joblib pt pth": (
            "a pickle, which could run code",
            _IN_PYTHON.format("its own library"),
        ),
        "parquet feather arrow h5 hdf5": ("a binary table", _IN_PYTHON.format("pandas")),
        "xls ods": ("a spreadsheet of another kind than .xlsx", "save it as .xlsx or .csv"),
        "gexf": ("GEXF", _IN_PYTHON.format("networkx.read_gexf")),
        "dsc xdsl xmlbif bifxml": ("a Bayesian network that is not plain BIF", "save it as .bif"),
        "zip tar tgz 7z zst": ("an archive", "unpack it, or compress it as .gz, .bz2 or .xz"),
    }.items()
    for suffix in suffixes.split()
}
_OTHER_OPENINGS = {
    r"(dag|pdag|mag|pag)\s*\{": _DAGITTY,
    r"(?i:\*(vertices|network))\s": _PAJEK,
    r"net\s*\{": _PAJEK,
}
_OPENINGS = {
    r"\{|\[\s*\{": "json",
    r"<[?!a-zA-Z][^\n]*>": "graphml",
    r"(?i:(strict\s+)?(di)?graph)\b[^\n,;\t]*\s*\{": "dot",
    r"(Creator .*\n)?(Version .*\n)?graph\s*\[": "gml",
    r"network\b[^\n,;\t]*\s*\{": "bif",
    "%%MatrixMarket": "mtx",
}


def _suffixes(path: str) -> tuple[str, str]:
    """That of the format, and that of the compression, if any."""
    stem, last = os.path.splitext(path.lower())
    return (os.path.splitext(stem)[1][1:], last[1:]) if last[1:] in _COMPRESSORS else (last[1:], "")


def _unreadable(what: str, way: str) -> ValueError:
    return ValueError(f"it is {what}, which cannot be read; {way}")


def format_by_name(path: str) -> str | None:
    suffix = _suffixes(path)[0]
    if suffix in _OTHER_FORMATS:
        raise _unreadable(*_OTHER_FORMATS[suffix])
    return _SUFFIXES.get(suffix)


def check_opening(text: str) -> None:
    """Keeps another format from being taken for a table."""
    opening = re.sub(r"\A(\s+|//.*|/\*(?s:.*?)\*/)*", "", text[:4096])
    for pattern, about in _OTHER_OPENINGS.items():
        if re.match(pattern, opening):
            raise _unreadable(*about)
    for pattern, format in _OPENINGS.items():
        if re.match(pattern, opening):
            raise refusal(
                "it looks like JSON, XML, DOT or another format, not like a table",
                Advice("format", format, "if that is what it is"),
            )


def _check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise MemoryError(f"unpacked, it is past the limit of {MAX_UNPACKED_BYTES} bytes")


def check_archive(file: BinaryIO) -> "ZipFile":
    from zipfile import ZipFile

    archive = ZipFile(file)
    _check_unpacked(sum(member.file_size for member in archive.infolist()))
    return archive


def open_bytes(path: str) -> BinaryIO:
    compression = _suffixes(path)[1]
    if not compression:
        return open(path, "rb")
    unpacked = io.BytesIO()
    with open(path, "rb") as packed:
        try:
            with import_module(_COMPRESSORS[compression]).open(packed) as file:
                while block := file.read(_BLOCK):
                    _check_unpacked(unpacked.tell() + len(block))
                    unpacked.write(block)
        except MemoryError:
            raise
        except Exception as error:  # Each library has its own kinds of error for a broken file.
            raise ValueError(f"cannot be unpacked as {compression}: {error}") from None
    unpacked.seek(0)
    return unpacked


def decode(file: BinaryIO, encoding: str) -> str:
    try:
        text = str(_contents(file), encoding)
    except UnicodeError:
        others = (Advice("encoding", name) for name in ("cp1252", "utf-16"))
        raise refusal(
            f"it is not {encoding.removesuffix('-sig')} text (save it as UTF-8, or say what it is)",
            *others,
        ) from None
    except LookupError as error:
        raise ValueError(error) from None
    if "\0" in text:
        raise ValueError("it holds NUL characters, so it is not text in this encoding")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _contents(file: BinaryIO) -> Any:
    # NumPy asks for huge pages, which makes reading a large file several times faster.
    is_large = isinstance(file, io.BufferedReader) and os.fstat(file.fileno()).st_size > 1 << 22
    return np.fromfile(file, np.uint8) if is_large else file.read()
