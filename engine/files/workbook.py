"""The sheet of a workbook that holds the data, as rows of text cells."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import Any

from engine.core.text import InputError, quoted, tr
from engine.files.cells import number_text

Row = tuple[int, list[str]]  # its number as a spreadsheet shows it, and its cells
NOTES_SHARE = 0.25  # a sheet with fewer cells than this share of the largest's is taken for notes


def _may_hide_cells(data: bytes) -> bool:
    """Whether an xlsx file has any error or formula."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return False
    with zipfile.ZipFile(io.BytesIO(data)) as book:
        sheets = (name for name in book.namelist() if name.startswith("xl/worksheets/sheet"))
        return any(re.search(rb'<f[ >]|t="e"', book.read(name)) for name in sheets)


def _errors(data: bytes, sheet: str) -> dict[tuple[int, int], str]:
    """By row and column. The fast reader gives these, and formulas with no value, as empty cells."""
    import openpyxl

    errors = {}
    with warnings.catch_warnings(action="ignore"):  # about styles
        books = (
            openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only) for only in (True, False)
        )
        for rows in zip(*(book[sheet].iter_rows() for book in books), strict=True):
            for value, formula in zip_longest(*rows):
                if value.data_type == "e":
                    errors[value.row, value.column - 1] = str(value.value)
                elif formula.data_type == "f" and value.value is None and value.data_type == "n":
                    problem = tr(
                        "Cell {cell} is a formula with no value. Save the file in a spreadsheet program.",
                        cell=formula.coordinate,
                    )
                    raise InputError(problem)
    return errors


def _chosen_sheet(book: Any, wanted: str) -> tuple[Any, list[str]]:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    about = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = [each.name for each in about if each.visible == SheetVisibleEnum.Visible or each.name == wanted]
    if wanted and wanted not in names:
        raise InputError(
            tr(
                "There is no sheet {name}. The sheets are: {known}.",
                name=quoted(wanted),
                known=", ".join(names),
            )
        )
    sheets = [
        book.get_sheet_by_name(name, load_merged_cells=False) for name in ([wanted] if wanted else names)
    ]
    least = NOTES_SHARE * max((each.height * each.width for each in sheets), default=0)
    tables = [each for each in sheets if each.width > 1 and each.height * each.width >= least]
    sheet = next(iter(tables or [each for each in sheets if each.height]), None)
    return sheet, sorted(names, key=lambda name: sheet is None or name != sheet.name)


def sheet_rows(data: bytes, name: str, wanted: str) -> tuple[Callable[[], Iterator[Row]], list[str]]:
    """Also the names of the sheets that can be seen, with this one first."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        sheet, names = _chosen_sheet(CalamineWorkbook.from_filelike(io.BytesIO(data)), wanted)
        errors = _errors(data, sheet.name) if sheet and _may_hide_cells(data) else {}
    except (CalamineError, zipfile.BadZipFile, KeyError, SyntaxError) as error:
        raise InputError(tr("Cannot read {name}: {why}.", name=quoted(name), why=error)) from None

    def rows() -> Iterator[Row]:
        for number, cells in enumerate(sheet.iter_rows() if sheet else (), 1):
            texts = [number_text(cell) if isinstance(cell, float) else str(cell) for cell in cells]
            if errors:
                texts = [errors.get((number, at), text) for at, text in enumerate(texts, sheet.start[1])]
            yield number, texts

    return rows, names
