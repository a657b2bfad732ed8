"""The sheet of a workbook that holds the data, as rows of text cells."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from itertools import islice, zip_longest
from typing import Any

from engine.core.text import InputError, quoted, tr
from engine.files.cells import number_text

Row = tuple[int, list[str]]  # its number as a spreadsheet shows it, and its cells
FORMATS_READ = 1000  # rows; later ones are taken to be formatted alike
NOTES_SHARE = 0.25  # a sheet with fewer cells than this share of the largest's is taken for notes


def _holds(data: bytes, part: str, sign: bytes) -> bool:
    """A quick look into an xlsx file, to spare the slow reader."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return False
    with zipfile.ZipFile(io.BytesIO(data)) as book:
        return any(re.search(sign, book.read(name)) for name in book.namelist() if name.startswith(part))


def _slow_rows(data: bytes, sheet: str, *, formulas: bool = False) -> Iterator[Any]:
    import openpyxl

    yield from openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=not formulas)[sheet]


def _errors(data: bytes, sheet: str) -> dict[tuple[int, int], str]:
    """By row and column. The fast reader gives these, and formulas with no value, as empty cells."""
    errors = dict[tuple[int, int], str]()
    if not _holds(data, "xl/worksheets/sheet", rb't="e"|(</f>|<f\b[^>]*/>)(?!<v>[^<])'):
        return errors
    for rows in zip(_slow_rows(data, sheet), _slow_rows(data, sheet, formulas=True), strict=True):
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


def _percentages(data: bytes, sheet: str) -> list[set[int]]:
    """For each of the first rows, the columns whose latest number is shown as one."""
    rows, columns = list[set[int]](), set[int]()
    if _holds(data, "xl/styles", rb'numFmtId="(9|10)"|formatCode="[^"]*%'):  # 9 and 10 are built in
        for cells in islice(_slow_rows(data, sheet), FORMATS_READ):
            for cell in (cell for cell in cells if cell.data_type == "n" and cell.value is not None):
                is_one = "%" in re.sub(r'".*?"|\\.', "", cell.number_format)  # in quotes, it scales nothing
                columns = columns | {cell.column - 1} if is_one else columns - {cell.column - 1}
            rows.append(columns)
    return rows or [columns]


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
        with warnings.catch_warnings(action="ignore"):  # about styles
            errors = _errors(data, sheet.name) if sheet else {}
            percentages = _percentages(data, sheet.name) if sheet else []
    except (CalamineError, zipfile.BadZipFile, KeyError, SyntaxError) as error:
        raise InputError(tr("Cannot read {name}: {why}.", name=quoted(name), why=error)) from None

    def rows() -> Iterator[Row]:
        for number, cells in enumerate(sheet.iter_rows() if sheet else (), 1):
            texts = [number_text(cell) if isinstance(cell, float) else str(cell) for cell in cells]
            for at in (column - sheet.start[1] for column in percentages[min(number, len(percentages)) - 1]):
                if type(cells[at]) in (int, float):  # the fast reader gives 80% as 0.8
                    texts[at] = f"{100 * cells[at]:.14g}%"
            if errors:
                texts = [errors.get((number, at), text) for at, text in enumerate(texts, sheet.start[1])]
            yield number, texts

    return rows, names
