"""From a file or pasted text to rows of text cells."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from engine.core.numerals import plain
from engine.core.table import MAX_ROWS, too_many_rows
from engine.core.text import InputError, language, quoted, tr
from engine.files.disk import read_bytes
from engine.files.workbook import Row, sheet_rows

MAX_BYTES, TITLE_ROWS = 300_000_000, 100
SAMPLE_LINES = 1000

ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp932": "Shift_JIS", "cp1252": "Windows-1252"}
_SEPARATORS = "\t;|,"  # a comma comes last, since it may be a decimal mark
_NUMBER = r"[+-]?\d+([.,]\d+)?"


class Grid(NamedTuple):
    rows: Callable[[], Iterator[Row]]  # streams, so that a large file's cells are never all in memory
    separator: str = ""
    encoding: str = ""  # of a text file
    sheets: Sequence[str] = ()  # of a workbook, with the one that is read first


def _unlikeliness(reading: Any) -> tuple[Any, ...]:
    """A short table has too little text to judge by, so the interface's language breaks the tie."""
    is_japanese = language() == "ja" and reading.encoding == "cp932" and reading.multi_byte_usage > 0
    return (
        "utf_8" not in reading.could_be_from_charset,
        not is_japanese,
        reading.chaos,
        reading.encoding != "cp1252",
    )


def file_grid(path: Path, sheet: str = "", encoding: str = "") -> Grid:
    data = read_bytes(path, MAX_BYTES)
    if path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods"):
        rows, sheets = sheet_rows(data, path.name, sheet)
        return Grid(rows, sheets=sheets)
    from charset_normalizer import from_bytes

    readings = from_bytes(data, cp_isolation=[encoding] if encoding else list(ENCODINGS), threshold=10)
    text = min(readings, key=_unlikeliness, default=None)
    if text is None:
        message = tr("{name} is not a table. Save it as CSV (UTF-8), TSV or xlsx.", name=quoted(path.name))
        raise InputError(message)
    decoded, encoding = str(text), text.encoding
    del data, readings, text  # each is as large as the file
    return text_grid(decoded)._replace(encoding=encoding)


def _from_arff(lines: list[str]) -> list[str]:
    """Weka's format. A header takes the place of @data, so that rows keep their numbers."""
    start = next(at for at, line in enumerate(lines) if line.lstrip().lower().startswith("@data"))
    names = re.findall(r"""(?im)^\s*@attribute\s+('[^']*'|"[^"]*"|\S+)""", "".join(lines[:start]))
    rows = ("\n" if line.lstrip().startswith("%") else line for line in lines[start + 1 :])
    return [*["\n"] * start, *(line.replace("'", '"') for line in (",".join(names) + "\n", *rows))]


def _has_aligning_tabs(lines: list[str]) -> bool:
    """Tabs that are doubled here and there, in rows that all have the same number of values."""
    rows = [line.rstrip().split("\t") for line in lines[:SAMPLE_LINES] if line.strip()]
    return len({len(cells) - cells.count("") for cells in rows}) == 1 < len(set(map(len, rows)))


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
    sample = sample if len(sample) > 2 else [line for line in lines[:200] if line.strip()]  # a table of words
    found = next((separator for separator in _SEPARATORS + " " if _splits_most(sample, separator)), "\t")
    spaced = rf"({_NUMBER} +)+({_NUMBER}|[^\W\d][^,]*)"  # as in `1,5 200`, where the commas are decimal marks
    if found == "\t" and all(
        re.match(r" *[-\d.?]+( +[-\d.?]+){2,} *\t", line) for line in sample[1:] or [""]
    ):
        return " "  # numbers between spaces, and a tab before a name
    if found == "," and all(re.fullmatch(spaced, plain(line)) for line in lines[:200] if "," in line):
        return " "
    return found


def _lines(text: str) -> list[str]:
    has_lone_return = "\r" in text and re.search(r"\r(?!\r?\n)", text)
    line = r"[^\r\n]*(?:\r\r\n|\r\n|\r|\n|$)" if has_lone_return else r".*\n?"  # ten times as quick
    each, most = (found[0] for found in re.finditer(line, text)), MAX_ROWS + TITLE_ROWS
    lines = list(islice(each, most))
    if len(lines) == most and next(islice(re.finditer(r"\d[^\r\n]*", text), most, None), None):
        raise too_many_rows()
    return [*lines, *each]


def text_grid(text: str) -> Grid:
    text = text.removeprefix("\ufeff").rstrip("\x1a")
    if not re.search(r"[\t;,|]", text):  # typed through a Japanese input method
        text = re.sub("[，、]", ",", text)
    if re.search(rf"^ *({_NUMBER} +){{2,}}\|", text[:5000], re.MULTILINE):  # a truth table: 0 1 | 1
        text = text.replace("|", " ")
    lines = _lines(text)
    if any(line.lstrip().lower().startswith("@data") for line in lines[:SAMPLE_LINES]):
        return Grid(partial(_split, _from_arff(lines), ","), ",")
    if declared := re.fullmatch(r'"?sep=(.)"?\s*', lines[0], re.IGNORECASE):
        lines[0] = "\n"
    separator = declared[1] if declared else _separator(lines)
    if separator == "\t" and _has_aligning_tabs(lines):
        lines = [re.sub("\t+", "\t", line) for line in lines]
    return Grid(partial(_split, lines, separator), separator)
