"""A scenario's table, open to editing."""

from collections.abc import Callable, Sequence

from numpy.typing import ArrayLike

from engine.core.table import Table
from engine.core.text import tr
from engine.figures.change import Change
from engine.figures.kinds import Button, Sheet


def data_sheet(
    table: Table,
    new_row: ArrayLike,
    use: Callable[[Table], Change],
    more: Sequence[Button] = (),
    lit: int | None = None,
) -> Sheet:
    """`use` asks for an edited table in this one's place."""
    buttons = [
        Button(tr("Add a row"), lambda _row: use(table.with_added_rows(new_row)), "table-row-plus-after"),
        Button(tr("Remove the row"), lambda row: use(table.without_row(row)), "table-row-remove"),
    ]
    return Sheet(
        table.names,
        len(table),
        table.text,
        lit,
        edit=lambda cells: use(table.with_cells(cells)),
        numbered=True,
        is_data=True,
        controls=[*buttons, *more],
    )


def input_buttons(table: Table, targets: int, use: Callable[[Table], Change]) -> list[Button]:
    return [
        Button(
            tr("Add an input"), lambda _row: use(table.with_added_input(targets)), "table-column-plus-after"
        ),
        Button(
            tr("Remove the last input"),
            lambda _row: use(table.without_last_input(targets)),
            "table-column-remove",
        ),
    ]
