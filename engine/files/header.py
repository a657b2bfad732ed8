"""Where a table's titles end, which row is its header, and where its data begin."""

import re
from collections.abc import Sequence

from engine.core.numerals import plain
from engine.core.text import InputError, tr
from engine.files.cells import begins_as_number, is_missing, is_numeric
from engine.files.workbook import Row

_YEAR = re.compile(r"(19|20)\d\d")
_HEADING = re.compile(
    r"name|student|id|no\.?|total|score|result|氏名|名前|.*番号|合計|得点|合否", re.IGNORECASE
)
_UNIT = re.compile(
    r"[(\[].*[)\]]|[kcmµμn]?[mgsl]|km/h|m/s|°[cf]?|℃|%|kwh?|pa|hz|years?|[円個人歳点]", re.IGNORECASE
)


def filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def numbers_rows(column: Sequence[str]) -> bool:
    """Whether it could be an index. One that was filtered or shuffled has gaps."""
    return all(re.fullmatch(r"\s*\d+\s*", cell) for cell in column) and len(set(column)) == len(column)


def _counts_columns(cells: Sequence[str], below: Sequence[Row]) -> bool:
    """The header 0, 1, 2, … that pandas gives unnamed columns, where it cannot be a row of data."""
    numbers = [str(column) for column in range(len(cells))]
    if len(cells) < 3 or not below or cells not in (numbers, ["", *numbers[:-1]]):
        return False
    return not cells[0] or all("." in row[0] for _number, row in below)


def _names_years(cells: Sequence[str], below: Sequence[Row]) -> bool:
    """A header such as 2021, 2022, 2023, above values that are nothing like it."""
    years = [int(cell) for cell in cells if _YEAR.fullmatch(cell.strip())]
    later = (cell for _number, row in below[:20] for cell in row)
    is_run = len(years) >= max(2, len(cells) / 2) and years == list(range(years[0], years[0] + len(years)))
    return is_run and len(below) > 2 and not any(_YEAR.fullmatch(cell.strip()) for cell in later)


def _numbers_questions(cells: Sequence[str]) -> bool:
    """A header such as Name, 1, 2, 3, Total."""
    numbers = [plain(cell) for cell in cells if is_numeric(cell)]
    if len(numbers) < 3 or numbers != [str(count + 1) for count in range(len(numbers))]:
        return False
    return any(_HEADING.fullmatch(plain(cell)) for cell in cells)


def _gives_units(cells: Sequence[str]) -> bool:
    """A second line of the header, such as cm, cm, name."""
    return not any(map(is_numeric, cells)) and 2 * sum(
        bool(_UNIT.fullmatch(cell.strip())) for cell in cells
    ) >= filled(cells)


def _split_words(sample: list[Row], width: int) -> tuple[list[str], list[Row]]:
    """In a table with no numbers, a header's words do not come again below it."""
    first = next(index for index, (_number, cells) in enumerate(sample) if filled(cells) >= width)
    (_number, cells), below = sample[first], sample[first + 1 :]
    again = sum(any(row[at : at + 1] == [cell] for _number, row in below) for at, cell in enumerate(cells))
    return ([], sample[first:]) if 2 * again >= len(cells) else (cells, below)


def _could_be_data(cells: Sequence[str], below: Sequence[Row]) -> bool:
    """A row of text such as `1 kg, 2 kg, cat`, which must be refused and not taken for the header."""
    return any(map(begins_as_number, cells)) or any(row[-1] == cells[-1] for _number, row in below)


def _check_names(line: Row, rows: Sequence[Row], width: int, separator: str) -> None:
    """Too few names mean that commas have split the numbers, or that R has numbered the rows."""
    number, names = line
    is_prose = any(" " in name.strip() for name in names)
    counted = [cells[0] for _number, cells in rows] == [str(count + 1) for count in range(len(rows))]
    if 1 < len(names) < width and not is_prose and (separator == "," or (counted and len(rows) > 2)):
        problem = tr(
            "Row {row} has {names} names, but the rows under it have {cells} cells. "
            "Name every column, and take any commas out of the numbers.",
            row=number,
            names=len(names),
            cells=width,
        )
        raise InputError(problem)


def is_all_words(sample: Sequence[Row]) -> bool:
    """Or nearly: a few of its categories may be numbers."""
    wide = [cells for _number, cells in sample if filled(cells) > 1]
    return len(wide) > 3 and sum(not any(map(is_numeric, cells)) for cells in wide) > max(3, len(wide) / 20)


def split_header(sample: list[Row], width: int, separator: str) -> tuple[list[str], list[Row]]:
    """The header, if any, and the rows after it. What stands above a header is a title."""
    if is_all_words(sample):
        return _split_words(sample, width)
    header, first = list[str](), None
    for index, (_number, cells) in enumerate(sample):
        below = sample[index + 1 :]
        if not header and _counts_columns(cells, below):
            header, first = [cell and f"x{cell}" for cell in cells], None
        elif not header and (_names_years(cells, below) or _numbers_questions(cells)):
            header, first = cells, None
        elif filled(header) >= width > 1 and first is None and _gives_units(cells):
            continue
        elif any(map(is_numeric, cells)):
            is_like_next = bool(below) and list(map(is_numeric, cells)) == list(map(is_numeric, below[0][1]))
            if filled(cells) >= width and (
                width < 3 or sum(map(is_numeric, cells)) > 1 or header or is_like_next
            ):
                break
            first = index if first is None else first
        elif any(is_missing(cell) for cell in cells if cell.strip()):
            first = index if first is None else first
        elif filled(cells) >= max(width - 1, min(width, 2)) and not (
            filled(header) >= width > 1 and (filled(cells) < width or _could_be_data(cells, below))
        ):
            header, first = cells, None
        elif header and first is None:
            first = index
    first = index if first is None else first
    if first:
        _check_names(sample[first - 1], sample[first:], width, separator)
    return header, sample[first:]
