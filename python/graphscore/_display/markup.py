"""Tables for a paper, in LaTeX and in Markdown. Whatever a user wrote stays text."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from .grid import cell_text


class Figure(NamedTuple):
    mean: float
    spread: float
    # A format for both, such as ".2f".
    form: str

    def spelled(self, number: Callable[[str], str]) -> str:
        """A dash stands for no mean, and a lone run has no spread."""
        if math.isnan(self.mean):
            return "--"
        mean, spread = (number(format(value, self.form)) for value in self[:2])
        return mean if math.isnan(self.spread) else f"{mean} ({spread})"


Cell: TypeAlias = str | Figure

_LATEX = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    # At the start of a row, these two would belong to the `\\` before it.
    **{sign: f"{{{sign}}}" for sign in "[*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "∞": r"$\infty$",
    "≈": r"$\approx$",
    "≠": r"$\ne$",
    "√": r"$\surd$",
    "\N{SCRIPT SMALL L}": r"$\ell$",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "\N{MINUS SIGN}": "$-$",
}
_GREEK_CAPITALS = "ΓΔΘΛΞΠΣΦΨΩ"


def _latex_sign(sign: str) -> str:
    name = unicodedata.name(sign, "").lower().replace("lamda", "lambda")
    letter = re.fullmatch(r"greek (small|capital) letter ([a-z]+)", name)
    if letter and letter[2] != "omicron" and (letter[1] == "small" or sign in _GREEK_CAPITALS):
        return f"$\\{letter[2] if letter[1] == 'small' else letter[2].title()}$"
    plain, kind = unicodedata.normalize("NFKC", sign), unicodedata.decomposition(sign)
    if sign in _LATEX or plain == sign or ord(sign) < 256:
        return _LATEX.get(sign, sign)
    text = "".join(map(_latex_sign, plain))
    return rf"\text{kind[1:].split('>')[0]}script{{{text}}}" if kind[:3] == "<su" else text


def _latex_cell(cell: Cell) -> str:
    if isinstance(cell, Figure):
        return cell.spelled(lambda text: re.sub("^-", "$-$", text).replace("inf", r"$\infty$"))
    text = "".join(map(_latex_sign, unicodedata.normalize("NFC", cell_text(cell))))
    return re.sub("-(?=-)", "-{}", text)


def latex(rows: Sequence[Sequence[Cell]], keys: int) -> str:
    """The first row is the header, and the first `keys` columns go to the left."""
    header, *body = (" & ".join(map(_latex_cell, row)) + r" \\" for row in rows)
    opening = rf"\begin{{tabular}}{{{'l' * keys}{'r' * (len(rows[0]) - keys)}}}"
    return "\n".join([opening, r"\hline", header, r"\hline", *body, r"\hline", r"\end{tabular}"])


def _markdown_cell(cell: Cell) -> str:
    if isinstance(cell, Figure):
        return cell.spelled(str)
    # Inside a word, an underscore is only itself.
    text = re.sub(r"[\\|*`\[\]~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", cell_text(cell))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def markdown(rows: Sequence[Sequence[Cell]], keys: int) -> str:
    header, *body = ([*map(_markdown_cell, row)] for row in rows)
    rule = ["---"] * keys + ["--:"] * (len(header) - keys)
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *body))
