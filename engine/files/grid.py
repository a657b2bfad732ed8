"""From a file or pasted text to rows of text cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from engine.core.numerals import plain
from engine.core.table import MAX_ROWS, too_many_rows
from engine.core.text import InputError, quoted, tr
from engine.files.cells import number_text
from engine.files.disk import read_bytes

MAX_BYTES, TITLE_ROWS = 300_000_000, 100
Row = tuple[int, list[str]]  # its number as a spreadsheet shows it, and its cells

_ENCODINGS = ["utf_8", "utf_16", "cp932", "cp1252"]
_SEPARATORS = "\t;|,"  # a comma comes last, since it may be a decimal mark
_NUMBER = r"[+-]?\d+([.,]\d+)?"


class Grid(NamedTuple):
    rows: Callable[[], Iterator[Row]]  # streams, so that a large file's cells are never all in memory
    separator: str = ""


def file_grid(path: Path) -> Grid:
    data = read_bytes(path, MAX_BYTES)
    if path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods"):
        return _workbook_grid(data, path.name)
    from charset_normalizer import from_bytes

    # A short table has too little text to judge by, so of the readings that fit, UTF-8 comes first.
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=10)
    text = min(readings, key=lambda reading: "utf_8" not in reading.could_be_from_charset, default=None)
    if text is None:
        message = tr("{name} is not a table. Save it as CSV (UTF-8), TSV or xlsx.", name=quoted(path.name))
        raise InputError(message)
    return text_grid(str(text))


def _workbook_grid(data: bytes, name: str) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheet = next((one for one in map(book.get_sheet_by_name, book.sheet_names) if one.height), None)
    except CalamineError as error:
        raise InputError(tr("Cannot read {name}: {why}.", name=quoted(name), why=error)) from None

    def rows() -> Iterator[Row]:
        for number, cells in enumerate(sheet.iter_rows() if sheet else (), 1):
            yield number, [number_text(cell) if isinstance(cell, float) else str(cell) for cell in cells]

    return Grid(rows)


def _split(lines: list[str], separator: str) -> Iterator[Row]:
    if separator == " ":
        lines = [plain(line).replace("\t", " ") for line in lines]
    read = partial(csv.reader, delimiter=separator, skipinitialspace=separator != "\t")
    reader, taken = read(lines), 0
    try:
        for number, cells in enumerate(reader, 1):
            if reader.line_num > taken + 1:  # a cell of several lines, or one that swallowed other rows
                next(read(lines[taken : reader.line_num], strict=True))
            yield number, cells
            taken = reader.line_num
    except csv.Error:
        raise InputError(
            tr("Row {row} cannot be read. Is a quotation mark left open?", row=taken + 1)
        ) from None


def _splits_most(lines: list[str], separator: str) -> bool:
    """Titles and notes are the few that it does not."""
    widths = Counter(len(cells) > 1 for line in lines for _number, cells in _split([line], separator))
    return widths[True] >= max(1, widths[False])


def _separator(lines: list[str]) -> str:
    sample = list(islice((line for line in lines if re.search(r"\d", line)), 200))
    found = next((separator for separator in _SEPARATORS + " " if _splits_most(sample, separator)), "\t")
    spaced = rf"({_NUMBER} +)+({_NUMBER}|[^\W\d][^,]*)"  # as in `1,5 200`, where the commas are decimal marks
    if found == "," and all(re.fullmatch(spaced, plain(line)) for line in lines[:200] if "," in line):
        return " "
    return found


def text_grid(text: str) -> Grid:
    text = text.removeprefix("\ufeff").rstrip("\x1a")
    if next(islice(re.finditer(r"\d[^\r\n]*", text), MAX_ROWS + TITLE_ROWS, None), None):
        raise too_many_rows()
    if not re.search(r"[\t;,|]", text):  # typed through a Japanese input method
        text = re.sub("[，、]", ",", text)
    if re.search(rf"^ *({_NUMBER} +){{2,}}\|", text[:5000], re.MULTILINE):  # a truth table: 0 1 | 1
        text = text.replace("|", " ")
    lines = (
        re.findall(r"[^\r\n]*(?:\r\r\n|\r\n|\r|\n|$)", text)
        if "\r" in text
        else [f"{line}\n" for line in text.split("\n")]
    )
    if declared := re.fullmatch(r'"?sep=(.)"?\s*', lines[0], re.IGNORECASE):
        lines[0] = "\n"
    separator = declared[1] if declared else _separator(lines)
    return Grid(partial(_split, lines, separator), separator)
