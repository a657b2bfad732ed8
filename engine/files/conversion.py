"""From the text of chosen columns to numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from struct import Struct
from typing import Self

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.labels import class_key, is_tick
from engine.core.numerals import plain
from engine.core.origin import Input
from engine.core.table import Table
from engine.core.text import InputError, quoted, tr
from engine.files.cells import (
    classes_of,
    is_gap,
    is_missing,
    number_in,
    plain_numbers,
    unguarded,
)
from engine.files.columns import Column
from engine.files.workbook import Row

ROWS_COPIED = 1024


def _in_cell(row: int, column: Column, problem: object) -> InputError:
    name = f"{column.place + 1} ({column.name})" if column.name else column.place + 1
    return InputError(tr("Row {row}, column {column}: {problem}", row=row, column=name, problem=problem))


def _number(text: str, sign: str | None, row: int, column: Column) -> Fraction:
    try:
        return number_in(text, sign)
    except InputError as error:
        raise _in_cell(row, column, error) from None


def _run_of(places: list[int]) -> slice | None:
    """If they lie side by side, which is quicker to copy."""
    is_run = places and places == list(range(places[0], places[-1] + 1))
    return slice(places[0], places[-1] + 1) if is_run else None


@dataclass(frozen=True)
class Cells:
    """Every row of some columns. A gap is NaN among numbers, and empty among words."""

    numbers: Ints  # of the rows in the file
    numeric: Sequence[Column]
    values: Floats
    fractions: dict[tuple[int, Column], Fraction]
    words: dict[Column, list[str]]

    @classmethod
    def read(
        cls,
        rows: Iterable[Row],
        numeric: Sequence[Column],
        worded: Sequence[Column],
        sign: str | None,
        *,
        gaps: bool,
    ) -> Self:
        numbers, values, fractions = list[int](), bytearray(), dict[tuple[int, Column], Fraction]()
        words, places = {column: list[str]() for column in worded}, [column.place for column in numeric]
        span = _run_of(places)
        pack = Struct(f"{len(places)}d").pack
        for number, cells in rows:
            texts = cells[span] if span else [cells[at] for at in places]
            row, left = plain_numbers(texts, sign)
            for at in left:
                if gaps and is_missing(texts[at]):
                    row[at] = np.nan
                    continue
                row[at] = float(exact := _number(texts[at], sign, number, numeric[at]))
                if "/" in plain(texts[at]):
                    fractions[len(numbers), numeric[at]] = exact
            numbers.append(number)
            values += pack(*row)
            for column, said in words.items():
                said.append(unguarded(cells[column.place]))
                if not gaps and is_gap(said[-1]):
                    _number("", sign, number, column)
        for said in words.values():
            missing = set(filter(is_gap, set(said)))
            said[:] = ["" if word in missing else word for word in said]
        return cls(
            np.array(numbers),
            numeric,
            np.frombuffer(values).reshape(len(numbers), len(places)),
            fractions,
            words,
        )

    def of(self, column: Column) -> Floats:
        return self.values[:, self.numeric.index(column)]

    def categories(self, column: Column) -> tuple[str, ...]:
        return classes_of([word for word in self.words[column] if word], column.name or str(column.place + 1))

    def indices(self, column: Column, categories: Sequence[str]) -> Floats:
        order = {class_key(name): index for index, name in enumerate(categories)}
        found = {word: order.get(class_key(word), np.nan) for word in set(self.words[column])}
        return np.array([found[word] for word in self.words[column]], float)

    def _one_hot(self, column: Column, categories: Sequence[str]) -> Floats:
        indices = self.indices(column, categories)[:, None]
        values = np.where(np.isnan(indices), np.nan, indices == range(len(categories)))
        if is_tick(categories):
            values[[not word for word in self.words[column]]] = 0
        return values

    def check_known(self, column: Column, categories: Sequence[str]) -> None:
        for row in np.flatnonzero(np.isnan(self.indices(column, categories))):
            if word := self.words[column][row]:
                problem = tr("training never saw {text}. Mend it, or set missing=fill.", text=quoted(word))
                raise _in_cell(self.numbers[row], column, problem)

    def table(
        self,
        names: tuple[str, ...],
        inputs: Sequence[tuple[Column, Input]],
        targets: Sequence[Column],
        t: Floats | None,
    ) -> Table:
        values, starts, at = np.empty((len(self.numbers), len(names))), dict[Column, int](), 0
        for column, each in inputs:
            starts[column], at = at, at + len(each.columns)
            if each.categories:
                values[:, starts[column] : at] = self._one_hot(column, each.categories)
        plain_columns = [column for column, each in inputs if not each.categories]
        there, here = [starts[each] for each in plain_columns], list(map(self.numeric.index, plain_columns))
        into, out_of = _run_of(there) or there, _run_of(here) or here
        for top in range(0, len(values), ROWS_COPIED):  # by rows, as they lie in memory
            some = slice(top, top + ROWS_COPIED)
            values[some, into] = self.values[some, out_of]
        values[:, at:] = t
        starts |= {column: index for index, column in enumerate(targets, at)}
        fractions = {(row, starts[column]): exact for (row, column), exact in self.fractions.items()}
        return Table(names, values, fractions=fractions, file_rows=self.numbers)
