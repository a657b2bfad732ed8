"""The one table reader: it finds the header and the data in a grid of cells."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice
from pathlib import Path

import numpy as np

from engine.core.arrays import Floats
from engine.core.numerals import plain
from engine.core.table import MAX_COLUMNS, MAX_ROWS, Table, default_names, too_many_rows
from engine.core.text import InputError, quoted, tr
from engine.files.cells import (
    classes_of,
    decimal_sign,
    is_missing,
    is_numeric,
    number_in,
    plain_numbers,
    unguarded,
)
from engine.files.grid import Grid, Row, file_grid
from engine.files.header import filled, numbers_rows, split_header

SAMPLE = 1000
_RULE = re.compile(r"```\w*|:?-{3,}:?|:?-+:|:-+|-+\+[-+]+")
_TOTAL = re.compile(r"((grand )?total|sum|average|mean|[合総小]?計|平均値?)s?:?", re.IGNORECASE)


def _is_rule(cells: Sequence[str]) -> bool:
    """A line that Markdown puts round a table or under its header."""
    return all(_RULE.fullmatch(cell.strip()) for cell in cells if cell.strip())


class Source:
    """A grid whose header and columns are known, ready to preview and to convert."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        sample = list(islice(self._rows_from(1), SAMPLE))
        widths = Counter(filled(cells) for _number, cells in sample if any(map(is_numeric, cells)))
        if not widths:
            raise InputError(tr("The table has no rows of numbers."))
        width = max(widths, key=lambda count: (widths[count], count))
        if width > MAX_COLUMNS:
            raise InputError(
                tr("The table has {count} columns; the limit is {most}.", count=width, most=MAX_COLUMNS)
            )
        header, self.sample = split_header(sample, width, grid.separator)
        self._first = self.sample[0][0]
        longest = max(len(cells) for cells in (header, *(cells for _number, cells in self.sample)))
        self._length = longest
        self._header = header + [""] * (longest - len(header))
        self.sample = [(number, cells + [""] * (longest - len(cells))) for number, cells in self.sample]
        self._used = [at for at in range(longest) if self._header[at].strip() or filled(self._column(at))]
        self._blank = sorted({*range(longest)} - {*self._used})
        if header and not self._header[self._used[0]].strip() and numbers_rows(self._column(self._used[0])):
            del self._used[0]  # the index that pandas and R write
        self.has_header = bool(header)
        fallback = default_names(len(self._used))
        self.names = [
            unguarded(self._header[at]) or name for at, name in zip(self._used, fallback, strict=True)
        ]

    def _rows_from(self, first: int) -> Iterator[Row]:
        for number, cells in self._grid.rows():
            wanted = number >= first and any(map(str.strip, cells))
            if wanted and not (filled(cells) == 1 and cells[0].startswith("# ")) and not _is_rule(cells):
                yield number, cells

    def _column(self, at: int) -> list[str]:
        return [cells[at] for _number, cells in self.sample]

    def preview(self, column: int) -> list[str]:
        return self._column(self._used[column])

    def is_text(self, column: int) -> bool:
        present = [cell for cell in self.preview(column) if not is_missing(cell)]
        # A typing slip such as "1O" must not turn a column of numbers into classes.
        return sum(map(is_numeric, present)) < len(present) / 2

    def find(self, name: str) -> int:
        """A column by its name, or by its number from 1."""
        names = [known.casefold() for known in self.names]
        if name.strip().casefold() in names:
            return names.index(name.strip().casefold())
        if name.strip().isdecimal() and 1 <= int(name) <= len(names):
            return int(name) - 1
        known = ", ".join(self.names)
        raise InputError(
            tr("There is no column {name}. The columns are: {known}.", name=quoted(name), known=known)
        )

    def _refuse(self, number: int, column: int, problem: str) -> InputError:
        name = f"{self._used[column] + 1}" + (f" ({self.names[column]})" if self.has_header else "")
        return InputError(
            tr("Row {row}, column {column}: {problem}", row=number, column=name, problem=problem)
        )

    def _number(self, cell: str, sign: str | None, number: int, column: int) -> Fraction:
        try:
            return number_in(cell, sign)
        except InputError as error:
            raise self._refuse(number, column, str(error)) from None

    def _data_rows(self) -> Iterator[Row]:
        for count, (number, cells) in enumerate(self._rows_from(self._first)):
            if count == MAX_ROWS:
                raise too_many_rows()
            cells += [""] * (self._length - len(cells))
            if any(cells[at].strip() for at in (*self._blank, *range(self._length, len(cells)))):
                raise InputError(tr("Row {row} has more cells than the others.", row=number))
            yield number, cells
        label = next(filter(str.strip, cells))
        if _TOTAL.fullmatch(plain(label)) and sum(label in row for _number, row in self.sample) <= 1:
            raise InputError(tr("Row {row} is {text}, not data. Delete it.", row=number, text=quoted(label)))

    def table(self, columns: Sequence[int] | None = None, *, inputs_only: bool = False) -> Table:
        """The chosen columns, in that order. The last may hold class names."""
        columns = list(range(len(self.names)) if columns is None else columns)
        self._check_widths()
        labelled = not inputs_only and self.is_text(columns[-1])
        numeric = columns[:-1] if labelled else columns
        places = [self._used[column] for column in numeric]
        sign = decimal_sign(
            [cell for column in numeric for cell in self.preview(column)], self._grid.separator
        )
        rows, fractions, labels = list[Floats](), dict[tuple[int, int], Fraction](), list[str]()
        numbers = []
        for number, cells in self._data_rows():
            numbers.append(number)
            texts = [cells[at] for at in places]
            values = plain_numbers(texts, sign)
            if values is None:
                exact = [
                    self._number(text, sign, number, column)
                    for text, column in zip(texts, numeric, strict=True)
                ]
                values = np.array(exact, float)
                fractions |= {
                    (len(rows), at): exact[at] for at, text in enumerate(texts) if "/" in plain(text)
                }
            rows.append(values)
            if labelled:
                labels.append(unguarded(cells[self._used[columns[-1]]]))
                if is_missing(labels[-1]) and plain(labels[-1]) != "-":  # a class may be named + or -
                    raise self._refuse(number, columns[-1], tr("the value is missing."))
        names = tuple(self.names[column] for column in columns)
        if not self.has_header:
            # Unnamed inputs go by position, so their names must match none of the training table's.
            names = (
                tuple(f"#{at + 1}" for at in range(len(columns)))
                if inputs_only
                else default_names(len(columns))
            )
        if not labelled:
            return Table(names, np.array(rows), fractions=fractions, file_rows=np.array(numbers))
        classes, indices = classes_of(labels, names[-1])
        return Table(names, np.column_stack([rows, indices]), classes, fractions, file_rows=np.array(numbers))

    def _check_widths(self) -> None:
        """One long row would otherwise be reported as a missing cell in every other."""
        last = self._used[-1]
        long = [number for number, cells in self.sample if cells[last].strip()]
        if not self._header[last].strip() and 0 < len(long) < len(self.sample) / 2:
            raise InputError(tr("Row {row} has more cells than the others.", row=long[0]))


def read_table(path: Path, columns: Sequence[str] = (), *, inputs_only: bool = False) -> Table:
    grid = file_grid(path)
    try:
        source = Source(grid)
        return source.table([source.find(name) for name in columns] or None, inputs_only=inputs_only)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
