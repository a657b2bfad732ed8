"""A user's table in an experiment file."""

import json
from dataclasses import asdict
from fractions import Fraction
from typing import Annotated, Any

import numpy as np
from pydantic import Field, NonNegativeInt

from engine.core.arrays import Floats
from engine.core.geometry import Box
from engine.core.numerals import LARGEST, parse_number
from engine.core.origin import Origin
from engine.core.table import MAX_CLASSES, MAX_COLUMNS, MAX_ROWS, Table
from engine.core.text import InputError, tr
from engine.experiment.report import table_rows
from engine.files.packing import MOST_WRITTEN_OUT, Packed, Part, packed


class SavedTable(Part):
    columns: Annotated[list[str], Field(min_length=1, max_length=MAX_COLUMNS)]
    classes: Annotated[list[str], Field(max_length=MAX_CLASSES)] = []
    canvas: Box | None = None
    test_rows: list[NonNegativeInt] | None = None
    file_rows: list[Annotated[int, Field(ge=0, le=10**9)]] | None = None
    fractions: list[tuple[NonNegativeInt, NonNegativeInt, str]] = []  # among packed rows
    origin: Origin | None = None
    rows: Annotated[list[list[float | str | None]], Field(min_length=1, max_length=MAX_ROWS)] | Packed

    def _numbers(self) -> tuple[Floats, dict[tuple[int, int], Fraction]]:
        if isinstance(self.rows, Packed):
            return self.rows.array(), {
                (row, column): parse_number(text) for row, column, text in self.fractions
            }
        fractions, indices = {}, {label: index for index, label in enumerate(self.classes)}
        for row, cells in enumerate(self.rows):
            if len(cells) != len(self.columns) or (indices and cells[-1] not in indices):
                raise InputError(tr("Row {row} of its table does not fit the columns.", row=row + 1))
            if indices:
                cells[-1] = indices[str(cells[-1])]
            for column, cell in enumerate(cells):
                if isinstance(cell, str):
                    fractions[row, column] = parse_number(cell)
                    cells[column] = float(fractions[row, column])
        return np.array(self.rows, float), fractions

    def table(self) -> Table:
        """Raises ValueError if it is damaged."""
        (values, fractions), canvas = self._numbers(), self.canvas or (0, 1, 0, 1)
        if values.shape[1:] != (len(self.columns),) or not 0 < len(values) <= MAX_ROWS:
            raise ValueError("rows")
        if self.classes and not np.isin(values[:, -1], range(len(self.classes))).all():
            raise ValueError("classes")
        table = Table(
            tuple(self.columns),
            values,
            tuple(self.classes),
            {
                (row, at): value
                for (row, at), value in fractions.items()
                if row < len(values) and at < values.shape[1]
            },
            self.canvas,
            None if self.test_rows is None else frozenset(self.test_rows),
            np.array(self.file_rows) if len(self.file_rows or ()) == len(values) else None,
            self.origin,
        )
        if np.isnan(values[:, -1]).any():
            raise ValueError("rows")
        narrowest = min(canvas[1] - canvas[0], canvas[3] - canvas[2])
        if not max(table.largest, *map(abs, canvas)) <= LARGEST or narrowest < 1e-9:
            raise InputError(tr("Its table holds a number out of range."))
        return table


def table_contents(table: Table) -> dict[str, Any]:
    contents: dict[str, Any] = {
        "columns": list(table.names),
        "classes": list(table.labels),
        "canvas": table.canvas,
        "test_rows": None if table.test_rows is None else sorted(table.test_rows),
    } | ({} if table.file_rows is None else {"file_rows": table.file_rows.tolist()})
    contents |= {"origin": json.loads(json.dumps(asdict(table.origin)))} if table.origin else {}
    if table.values.size <= MOST_WRITTEN_OUT:
        return contents | {"rows": table_rows(table)[1:]}
    fractions = [(*place, table.text(*place)) for place in table.fractions]
    return contents | {"fractions": fractions, "rows": packed(table.values)}
