"""The one table reader: it finds the header and the data in a grid of cells."""

import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from engine.core.numerals import plain
from engine.core.origin import Input, Kind, Origin
from engine.core.table import MAX_COLUMNS, MAX_ROWS, Table, default_names, too_many_rows
from engine.core.text import InputError, quoted, tr
from engine.files.cells import (
    decimal_sign,
    is_numeric,
    unguarded,
)
from engine.files.columns import Column, Role, holds_quantities, kind_of, likelier_target
from engine.files.conversion import Cells
from engine.files.footer import FOOT_ROWS, refuse_summaries
from engine.files.grid import Grid
from engine.files.header import filled, is_all_words, numbers_rows, split_header
from engine.files.workbook import Row

SAMPLE, MAX_CELLS = 1000, 129 * MAX_ROWS
_INDEX: Kind = "identifier"
_RULE = re.compile(r"```\w*|:?-{3,}:?|:?-+:|:-+|-+\+[-+]+")


def _is_rule(cells: Sequence[str]) -> bool:
    """An empty line, or one that Markdown puts round a table or under its header."""
    return all(map(_RULE.fullmatch, filter(None, map(str.strip, cells))))


class Source:
    """A grid whose header and columns are known. Their kinds and roles can be changed."""

    def __init__(
        self, grid: Grid, *, by_hand: bool = False, targets: int = 1, header: int | None = None
    ) -> None:
        """`header` is the number of its row, or 0 if there is none."""
        self.grid, self.by_hand = grid, by_hand
        names, sample = self._split(list(islice(self._rows_from(1), SAMPLE)), header)
        self.row_numbers = [number for number, _cells in sample]
        self._length = max(len(cells) for cells in (names, *(cells for _number, cells in sample)))
        rows = (
            cells + [""] * (self._length - len(cells)) for cells in (names, *(cells for _, cells in sample))
        )
        every = [
            Column(unguarded(name), at, cells) for at, (name, *cells) in enumerate(zip(*rows, strict=True))
        ]
        self.columns = [column for column in every if column.name or filled(column.cells)]
        self._blank = [column.place for column in every if not (column.name or filled(column.cells))]
        # The index that pandas and R write has no number in --columns.
        self._is_indexed = bool(names) and not self.columns[0].name and numbers_rows(self.columns[0].cells)
        self.columns = self.columns[self._is_indexed :]
        self.has_header = bool(names)
        self._check_widths()
        for index, column in enumerate(self.columns):
            column.kind = kind_of(column, index, len(self.columns), by_hand=by_hand)
        self.proposed = likelier_target(self.columns) if targets == 1 else None
        self.choose([self.proposed] if self.proposed else self.columns[max(1, len(self.columns) - targets) :])

    def _split(self, sample: list[Row], header: int | None) -> tuple[list[str], list[Row]]:
        in_words = is_all_words(sample)
        widths = Counter(
            filled(cells) for _number, cells in sample if in_words or any(map(is_numeric, cells))
        )
        if not widths:
            raise InputError(tr("The table has no rows of numbers. Give a row for each example."))
        width = max(widths, key=lambda count: (widths[count], count))
        if width > MAX_COLUMNS:
            raise _too_wide(width)
        if header is None:
            names, rows = split_header(sample, width, self.grid.separator)
        else:
            names, rows = dict(sample).get(header, []), [row for row in sample if row[0] > header]
        if not rows or (header and not names):
            raise InputError(tr("Row {row} cannot be the header. Choose another.", row=header))
        self.header_row = next((number for number, cells in sample if cells is names), header or 0)
        return names, rows

    def _rows_from(self, first: int) -> Iterator[Row]:
        for number, cells in self.grid.rows():
            if number >= first and not (
                _is_rule(cells) or (cells[0].startswith("# ") and filled(cells) == 1)
            ):
                yield number, cells

    def _check_widths(self) -> None:
        """One long row would otherwise be reported as a missing cell in every other."""
        last = self.columns[-1]
        long = [number for number, cell in zip(self.row_numbers, last.cells, strict=True) if cell.strip()]
        if not last.name and 0 < len(long) < len(last.cells) / 2:
            raise _too_long(long[0])

    def label(self, column: Column) -> str:
        return column.name or str(self.columns.index(column) + 1)

    def find(self, name: str) -> list[Column]:
        """A column by its name or by its number from 1, or a range such as 2-14."""
        if named := [
            column
            for column in self.columns
            if column.name and column.name.casefold() == name.strip().casefold()
        ]:
            return named[:1]
        if found := re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", plain(name)):
            first, last = int(found[1]), int(found[2] or found[1])
            if 1 <= first <= last <= len(self.columns):
                return self.columns[first - 1 : last]
        known = ", ".join(map(self.label, self.columns))
        raise InputError(
            tr("There is no column {name}. The columns are: {known}.", name=quoted(name), known=known)
        )

    def choose(self, targets: Sequence[Column]) -> None:
        """The other columns that can be are the inputs."""
        for column in self.columns:
            fits = column.kind == "number" if self.by_hand else column.is_usable
            column.role = "target" if column in targets else "input" if fits else "skip"

    def having(self, role: Role) -> list[Column]:
        return [column for column in self.columns if column.role == role]

    def data_rows(self) -> Iterator[Row]:
        foot = deque[Row](maxlen=FOOT_ROWS)
        for count, (number, cells) in enumerate(self._rows_from(self.row_numbers[0])):
            if count == MAX_ROWS:
                raise too_many_rows()
            if self._blank or len(cells) != self._length:
                cells += [""] * (self._length - len(cells))
                if any(cells[at].strip() for at in (*self._blank, *range(self._length, len(cells)))):
                    raise _too_long(number)
            foot.append((number, cells))
            yield number, cells
        refuse_summaries(foot, self.columns)

    def _cells(self, columns: Sequence[Column], words: Sequence[Column], *, gaps: bool) -> Cells:
        numeric = [column for column in columns if column not in words]
        sign = decimal_sign([cell for column in numeric for cell in column.cells], self.grid.separator)
        return Cells.read(self.data_rows(), numeric, words, sign, gaps=gaps)

    def table(self, inputs: Sequence[Column] | None = None, targets: Sequence[Column] | None = None) -> Table:
        """By the columns' roles, unless they are given in an order."""
        inputs = self.having("input") if inputs is None else inputs
        targets = self.having("target") if targets is None else targets
        if not (inputs and targets):
            raise InputError(tr("The table needs at least one column of inputs and one of targets."))
        is_labelled = targets[-1].is_worded
        words = [each for each in inputs if (each.kind == "category" or each.is_worded) and not self.by_hand]
        cells = self._cells(
            [*inputs, *targets], [*words, *(targets[-1:] if is_labelled else ())], gaps=not self.by_hand
        )
        fallback = default_names(len(inputs) + len(targets), len(targets) if self.has_header else 1)
        names = [column.name or name for column, name in zip([*inputs, *targets], fallback, strict=True)]
        found = [
            Input(
                name,
                self.columns.index(column),
                cells.categories(column) if column in words else (),
                bool(column.name),
            )
            for column, name in zip(inputs, names, strict=False)
        ]
        headings = (*(name for each in found for name in each.columns), *names[len(inputs) :])
        if len(headings) > MAX_COLUMNS or len(headings) * len(cells.numbers) > MAX_CELLS:
            raise _too_wide(len(headings))
        labels = cells.categories(targets[-1]) if is_labelled else ()
        t = np.column_stack(
            [cells.indices(each, labels) if each in cells.words else cells.of(each) for each in targets]
        )
        has_target = ~np.isnan(t).any(axis=1)
        if not has_target.any():
            raise InputError(tr("No row has a target. Choose another column."))
        left_out = [(self.label(each), each.kind) for each in self.columns if each not in (*inputs, *targets)]
        values = np.unique(t[has_target, -1]).tolist()
        if len(values) == 1 and np.isnan(t[:, -1]).any():
            problem = tr(
                "Column {name} has only one value besides its empty cells. "
                "If they are the other class, type that in.",
                name=quoted(self.label(targets[-1])),
            )
            raise InputError(problem)
        origin = Origin(
            tuple(found),
            tuple(map(self.label, targets)),
            len(self.columns),
            (*[("0", _INDEX)] * self._is_indexed, *left_out),
            tuple(cells.numbers[~has_target].tolist()),
            targets[-1].kind == "number" and len(values) <= 10 and holds_quantities(targets[-1], values),
        )
        table = cells.table(headings, [*zip(inputs, found, strict=True)], targets, t)
        table = replace(table, labels=labels, origin=origin)
        return table.with_rows(np.flatnonzero(has_target).tolist()) if origin.skipped else table

    def _matching(self, origin: Origin) -> list[Column]:
        """By name if it has any of the inputs' names, and otherwise by position."""
        named = {column.name.casefold(): column for column in reversed(self.columns) if column.name}
        wanted, width = [each.name.casefold() for each in origin.inputs], len(self.columns)
        if named.keys() & wanted and len(set(wanted)) == len(wanted):
            if lacking := [each.name for each in origin.inputs if each.name.casefold() not in named]:
                raise InputError(
                    tr("There is no column {name}. Add it: it is an input.", name=quoted(lacking[0]))
                )
            return [named[name] for name in wanted]
        if width == len(wanted):
            return self.columns
        has_target = width == origin.width and not self.by_hand
        if has_target or width == origin.width - len(origin.targets) > origin.inputs[-1].place:
            return [self.columns[each.place] for each in origin.inputs]
        message = tr(
            "The table to predict has {found} columns, but there are {count} inputs. Give inputs only.",
            found=width,
            count=len(wanted),
        )
        raise InputError(message)

    def inputs_like(self, origin: Origin, *, fills_gaps: bool = False) -> Table:
        """For a prediction. Where gaps are filled, a category that training never saw is one."""
        pairs = [*zip(self._matching(origin), origin.inputs, strict=True)]
        inputs = [column for column, _each in pairs]
        worded = {column: each.categories for column, each in pairs if each.categories}
        cells = self._cells(inputs, list(worded), gaps=not self.by_hand)
        for column, categories in () if fills_gaps else worded.items():
            cells.check_known(column, categories)
        table = cells.table(tuple(name for each in origin.inputs for name in each.columns), pairs, [], None)
        names = [each for each in self.columns if each not in inputs and self._names_rows(each, origin)]
        return replace(table, origin=origin, tags=self._texts(names) if names else {})

    def _texts(self, columns: Sequence[Column]) -> dict[str, Sequence[str]]:
        """As typed: unlike a category's, these may be empty or NA."""
        rows = ([unguarded(cells[each.place]) for each in columns] for _number, cells in self.data_rows())
        return dict(zip(map(self.label, columns), zip(*rows, strict=True), strict=True))

    def _names_rows(self, column: Column, origin: Origin) -> bool:
        """By its kind in training if it was there, since a few new rows tell less."""
        kind = dict(origin.left_out).get(column.name, column.kind)
        return kind in ("identifier", "text") and self.label(column) not in origin.targets


def _too_long(row: int) -> InputError:
    return InputError(
        tr("Row {row} has more cells than the others. Put a cell with commas in quotes.", row=row)
    )


def _too_wide(count: int) -> InputError:
    message = tr(
        "The table has {count} columns, counting each category; the limit is {most}, "
        "or 129 with 200,000 rows. Leave some out.",
        count=count,
        most=MAX_COLUMNS,
    )
    return InputError(message)
