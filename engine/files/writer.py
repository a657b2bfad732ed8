"""Rows of cells as CSV, TSV, xlsx, Markdown or LaTeX."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice, zip_longest

from engine.core.numerals import as_number, plain
from engine.core.text import InputError, text_width, tr

Rows = Iterable[Sequence[object]]
PICTURE_SUFFIXES = (".png", ".svg", ".pdf")
SHEET_SUFFIXES = (".csv", ".xlsx")
XLSX_ROWS, XLSX_COLUMNS, XLSX_DIGITS = 1_048_576, 16_384, 15  # Excel's limits
ROWS_MEASURED = 100
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")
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
    | {"²": "$^2$", "′": "$'$", "–": "--", "·": r"$\cdot$", "Σ": r"$\Sigma$"}
    | {"←": r"$\leftarrow$", "↑": r"$\uparrow$", "→": r"$\rightarrow$", "↓": r"$\downarrow$"}
    | {chr(ord("₀") + digit): f"$_{digit}$" for digit in range(10)}
)


class Text(str):
    """Stays text even if it looks like a number or a date, as a student's 007 or 2-3 does."""


def _for_spreadsheet(cell: object) -> object:
    """Numbers stay numbers, and text such as =1+1 stays text."""
    if not isinstance(cell, str):
        return cell
    if isinstance(cell, Text) and re.fullmatch(r"[\d\s.,:/eE%+-]+", plain(cell)):
        return cell if re.fullmatch("[1-9][0-9]{0,10}", cell) else f"'{cell}"
    if _DECIMAL.fullmatch(cell):  # as most are; this is quicker to tell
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


def _for_workbook(cell: object) -> object:
    """A typed decimal becomes a number. What a number would change stays text: 1/3, 007, a long id."""
    if isinstance(cell, Text):
        return str(cell)
    if isinstance(cell, str):
        is_decimal = _DECIMAL.fullmatch(plain(cell)) and sum(map(str.isdigit, cell)) <= XLSX_DIGITS
        return float(plain(cell)) if is_decimal else cell
    return cell if cell is None or (isinstance(cell, int | float) and math.isfinite(cell)) else str(cell)


def _xlsx_bytes(rows: Rows) -> bytes:
    import xlsxwriter  # here, to keep it out of the start-up

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        first = list(islice(rows := iter(rows), ROWS_MEASURED))
        for column, down in enumerate(zip_longest(*first)):
            widths = [text_width(cell) for cell in down if isinstance(cell, str)]  # a number fits itself
            sheet.set_column(column, column, min(max([9, *widths]) + 1, 60))
        for row, cells in enumerate(chain(first, rows)):
            if row >= XLSX_ROWS or len(cells) > XLSX_COLUMNS:
                raise InputError(tr("The table is larger than a workbook's sheet. Write it as CSV."))
            for column, cell in enumerate(map(_for_workbook, cells)):
                # `write` would take text such as {=1+1} for a formula.
                (sheet.write_string if cell and isinstance(cell, str) else sheet.write)(row, column, cell)
    return file.getvalue()


def sheet_bytes(rows: Rows, suffix: str) -> bytes:
    return _xlsx_bytes(rows) if suffix.lower() == ".xlsx" else csv_bytes(rows)


def markdown(rows: Rows) -> str:
    head, *body = ([re.sub(r"([\\|*_`<\[])", r"\\\1", str(cell)) for cell in row] for row in rows)
    return "".join(f"| {' | '.join(row)} |\n" for row in (head, ["--:"] * len(head), *body))


def latex(rows: Rows) -> str:
    table = [[str(cell).translate(_LATEX) for cell in row] for row in rows]
    head, *body = (" & ".join(row) + r" \\" for row in table)
    opening = rf"\begin{{tabular}}{{{'r' * len(table[0])}}}"
    return "\n".join([opening, head, r"\hline", *body, r"\end{tabular}", ""])
