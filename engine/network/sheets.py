"""A supervised network's table, open to editing."""

from engine.change import Change
from engine.figures import Button, Sheet
from engine.network.maps import NetScene
from engine.scenario import Panel
from engine.text import mark, tr


def data(scene: NetScene) -> Sheet:
    table = scene.learner.data.table

    buttons = [
        Button(
            tr("Add a row"),
            lambda _row: Change(table=table.with_added_rows(table.values[-1:])),
            "table-row-plus-after",
        ),
        Button(tr("Remove the row"), lambda row: Change(table=table.without_row(row)), "table-row-remove"),
    ]
    return Sheet(
        table.names,
        len(table),
        table.text,
        edit=lambda cells: Change(table=table.with_cells(cells)),
        numbered=True,
        is_data=True,
        controls=buttons,
    )


DATA = Panel("data", mark("Data"), data)
