"""The settings that are matrices, as grids to type or paste into."""

from collections.abc import Mapping, Sequence

from engine.core.numerals import parse_number, show, show_exact
from engine.core.text import N_, InputError, tr
from engine.experiment.scenario import Panel
from engine.figures.change import Change
from engine.figures.kinds import WHOLE_UNIT, Button, Sheet
from engine.figures.typeset import subscripted
from engine.learners.network.models import dense_weights, unit_name
from engine.panels.network.view_state import NetScene

Cells = Mapping[tuple[int, int], str]


def cell_text(value: float, typed: bool) -> str:
    return show_exact(value) if typed else show(value, 4)


def written(rows: Sequence[Sequence[float]], cells: Cells, names: Sequence[str]) -> list[list[float]]:
    """The rows with the cells in them. A grid's first column holds the names."""
    changed = [list(row) for row in rows]
    for (row, column), text in cells.items():
        if row >= len(rows):
            raise InputError(tr("The pasted cells run past the last row."))
        if column <= len(rows[row]):
            changed[row][column - 1] = float(parse_number(text or "0"))
        elif text:
            raise InputError(
                tr("The row of {unit} has only {count} numbers.", unit=names[row], count=len(rows[row]))
            )
    return changed


def initial_weights(scene: NetScene) -> Sheet:
    net, typed = scene.learner.net, bool(scene.learner.settings.weights)
    blocks, first = dense_weights(net, scene.frame.state_at(0)), int(net.layers[0].radial)
    units = [(layer, unit) for layer, block in enumerate(blocks, first) for unit in range(len(block))]
    rows = [row for block in blocks for row in block]
    names = [subscripted(unit_name(net, *unit)) for unit in units]

    untyped = {"weights": (), "hidden": scene.learner.settings.hidden}

    def cell(row: int, column: int) -> str:
        if not column:
            return names[row]
        return cell_text(rows[row][column - 1], typed) if column <= len(rows[row]) else ""

    def edit(cells: Cells) -> Change:
        changed = iter(written(rows, cells, names))
        return Change({"weights": [[next(changed) for _row in block] for block in blocks]})

    return Sheet(
        ["", tr("bias"), *(f"w{index}" for index in range(1, max(map(len, rows))))],
        len(rows),
        cell,
        edit=edit,
        editable_from=1,
        part_of=lambda row: (*units[row], WHOLE_UNIT),
        controls=[Button(tr("Reset"), lambda _row: Change(untyped))] if typed else [],
        note=tr("A row holds the weights into one unit. Pick the first cell, then paste a matrix."),
    )


WEIGHTS_EDITOR = {"weights": Panel("initial-weights", N_("Initial weights"), initial_weights)}
