"""A user's table: inputs, then targets. It never changes; an edit makes a new one."""

import math
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from engine.core.arrays import Floats, Ints, read_only
from engine.core.geometry import Box
from engine.core.labels import class_key
from engine.core.numerals import exact_text, parse_number
from engine.core.origin import Origin
from engine.core.text import InputError, tr

MAX_ROWS, MAX_COLUMNS, MAX_CLASSES = 200_000, 256, 50


def too_many_rows() -> InputError:
    return InputError(tr("The table has more than the limit of {most} rows.", most=f"{MAX_ROWS:,}"))


def default_names(columns: int, targets: int = 1) -> tuple[str, ...]:
    ends = ["t"] if targets == 1 else [f"t{k + 1}" for k in range(targets)]
    return (*(f"x{d + 1}" for d in range(columns - targets)), *ends)


@lru_cache(maxsize=4096)
def _as_typed(value: float) -> Fraction:
    return Fraction(Decimal(repr(value)))


@dataclass(frozen=True, eq=False)
class Table:
    names: tuple[str, ...]
    values: Floats  # NaN is a gap, in an input only
    labels: tuple[str, ...] = ()  # if any, the last column holds indices into these class names
    fractions: Mapping[tuple[int, int], Fraction] = field(default_factory=dict)  # what a float cannot hold
    canvas: Box | None = None  # the area that a built-in or painted table lives on
    test_rows: frozenset[int] | None = None  # set by painting, so that the old points keep their sides
    file_rows: Ints | None = None  # each row's number in the file that it was read from, or 0
    origin: Origin | None = None
    tags: Mapping[str, Sequence[str]] = field(default_factory=dict)  # names and ids of rows to predict

    def __post_init__(self) -> None:
        read_only(self.values)

    @classmethod
    def of(cls, rows: ArrayLike, targets: int = 1, canvas: Box | None = None) -> Self:
        values = np.array(rows, float)
        return cls(default_names(values.shape[1], targets), values, canvas=canvas)

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def largest(self) -> float:
        return max(-float(np.nanmin(self.values)), float(np.nanmax(self.values)))

    @cached_property
    def digest(self) -> int:
        """The same for the same numbers, even if they were read again."""
        return zlib.crc32(np.ascontiguousarray(self.values).data)

    @cached_property
    def gaps(self) -> Ints:
        """The rows that have one."""
        return np.flatnonzero(np.isnan(self.values).any(axis=1))

    def line_of(self, row: int) -> int:
        """Its number in the file, if it came from one."""
        return int(self.file_rows[row] if self.file_rows is not None else 0) or row + 1

    def exact(self, row: int, column: int) -> Fraction:
        """The cell as it was typed: 0.1 is one tenth."""
        return self.fractions.get((row, column)) or _as_typed(self.values.item(row, column))

    def is_label(self, column: int) -> bool:
        return bool(self.labels) and column == len(self.names) - 1

    def text(self, row: int, column: int) -> str:
        value = self.values.item(row, column)
        if self.is_label(column):
            return self.labels[int(value)]
        return "" if math.isnan(value) else exact_text(self.fractions.get((row, column), value))

    def with_cells(self, cells: Mapping[tuple[int, int], str]) -> Self:
        values, fractions, labels = self.values.copy(), dict(self.fractions), self.labels
        for (row, column), text in cells.items():
            fractions.pop((row, column), None)
            if self.is_label(column):
                if not text.strip():
                    raise InputError(tr("A class needs a name."))
                keys, key = list(map(class_key, labels)), class_key(text.strip())
                labels += () if key in keys else (text.strip(),)
                values[row, column] = [*keys, key].index(key)
                continue
            number = parse_number(text)
            values[row, column] = number
            if _as_typed(float(number)) != number:
                fractions[row, column] = number
        return replace(self, values=values, fractions=fractions, labels=labels)

    def with_rows(self, rows: Sequence[int]) -> Self:
        """Those rows, in that order."""
        if not len(rows):
            raise InputError(tr("A table needs at least one row."))
        columns = {column for _row, column in self.fractions}
        moved = (((new, column), (old, column)) for column in columns for new, old in enumerate(rows))
        fractions = {new: self.fractions[old] for new, old in moved if old in self.fractions}
        test_rows = self.test_rows and frozenset(
            new for new, old in enumerate(rows) if old in (self.test_rows or ())
        )
        file_rows = None if self.file_rows is None else self.file_rows[list(rows)]
        return replace(
            self,
            values=self.values[list(rows)],
            fractions=fractions,
            test_rows=test_rows,
            file_rows=file_rows,
            tags={name: [words[row] for row in rows] for name, words in self.tags.items()},
        )

    def selected(self, row: int) -> int:
        if not 0 <= row < len(self):
            raise InputError(tr("Select a row first."))
        return row

    def without_row(self, row: int) -> Self:
        return self.with_rows([*range(self.selected(row)), *range(row + 1, len(self))])

    def with_added_rows(self, rows: ArrayLike) -> Self:
        values = np.vstack([self.values, np.asarray(rows, float)])
        file_rows = None if self.file_rows is None else np.pad(self.file_rows, (0, len(values) - len(self)))
        return replace(self, values=values, file_rows=file_rows)

    def with_added_input(self, targets: int) -> Self:
        at = len(self.names) - targets
        fractions = {(row, column + (column >= at)): value for (row, column), value in self.fractions.items()}
        names = (*self.names[:at], f"x{at + 1}", *self.names[at:])
        return replace(
            self, origin=None, names=names, values=np.insert(self.values, at, 0, axis=1), fractions=fractions
        )

    def without_last_input(self, targets: int) -> Self:
        if (at := len(self.names) - targets - 1) < 1:
            raise InputError(tr("A table needs at least one input."))
        kept = ((place, value) for place, value in self.fractions.items() if place[1] != at)
        fractions = {(row, column - (column > at)): value for (row, column), value in kept}
        names = (*self.names[:at], *self.names[at + 1 :])
        return replace(
            self, origin=None, names=names, values=np.delete(self.values, at, axis=1), fractions=fractions
        )
