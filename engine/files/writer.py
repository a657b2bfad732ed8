"""Rows of cells as CSV, TSV, Markdown or LaTeX."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from engine.core.numerals import as_number, plain

Rows = Iterable[Sequence[object]]
PICTURE_SUFFIXES = (".png", ".svg", ".pdf")
_LATEX = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {
        "<": "$<$",
        ">": "$>$",
        "−": "$-$",
        "×": r"$\times$",
        "≠": r"$\neq$",
        "Δ": r"$\Delta$",
        "δ": r"$\delta$",
    }
    | {"∂": r"$\partial$", "σ": r"$\sigma$", "μ": r"$\mu$", "[": "{[}"}
)


def _for_spreadsheet(cell: object) -> object:
    """Numbers stay numbers, and text such as =1+1 stays text."""
    if not isinstance(cell, str):
        return cell
    if as_number(cell) is not None:
        return f"'{plain(cell)}" if "/" in plain(cell) else plain(cell)  # 1/3 would become a date
    return f"'{cell}" if plain(cell).startswith(("=", "+", "-", "@")) else cell


def delimited(rows: Rows, separator: str) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerows(map(_for_spreadsheet, row) for row in rows)
    return text.getvalue()


def csv_bytes(rows: Rows) -> bytes:
    """Without the byte-order mark, Japanese Excel would read UTF-8 as Shift_JIS."""
    return delimited(rows, ",").encode("utf-8-sig")


def markdown(rows: Rows) -> str:
    head, *body = ([re.sub(r"([\\|*_`<\[])", r"\\\1", str(cell)) for cell in row] for row in rows)
    return "".join(f"| {' | '.join(row)} |\n" for row in (head, ["--:"] * len(head), *body))


def latex(rows: Rows) -> str:
    table = [[str(cell).translate(_LATEX) for cell in row] for row in rows]
    head, *body = (" & ".join(row) + r" \\" for row in table)
    opening = rf"\begin{{tabular}}{{{'r' * len(table[0])}}}"
    return "\n".join([opening, head, r"\hline", *body, r"\end{tabular}", ""])
