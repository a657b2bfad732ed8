"""Painting the map, typing it, and driving through it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from engine.core.arrays import Floats
from engine.core.text import InputError, tr
from engine.figures.change import Change
from engine.figures.kinds import Plot, Sheet, Steering
from engine.learners.grid.settings import DIRECTIONS, MAX_SIDE, GridSettings
from engine.learners.grid.world import NO_WAY_OUT, STEPS, GridWorld
from engine.panels.grid.shown import GridScene
from engine.runs.run import Position


def with_cells(grid: GridWorld, cells: Mapping[int, str]) -> Change:
    moves_start = "S" in cells.values()
    new = [cells.get(at, "." if moves_start and cell == "S" else cell) for at, cell in enumerate(grid.cells)]
    return Change(
        {"map": [" ".join(new[first : first + grid.width]) for first in range(0, len(new), grid.width)]}
    )


def paintable(plot: Plot, scene: GridScene) -> Plot:
    grid, tools = (
        scene.learner.grid,
        {"": tr("No brush"), "#": tr("Wall"), ".": tr("Free cell"), "S": tr("Start S")},
    )
    for cell in ("+1", "-1", "+10", "-10", "C-100", *(cell for cell in grid.cells if cell not in tools)):
        number = cell.removeprefix("C").replace("-", "−")
        tools[cell] = tr("Cliff {pays}", pays=number) if cell[0] == "C" else tr("Exit {pays}", pays=number)
    tool = scene.view.choice(
        tr("Tool"), tools, scene.view.tool, lambda view, tool: replace(view, tool=tool, driving=False)
    )

    def stroke(path: Floats) -> Change:
        along = np.vstack(
            [
                path[-1:] if tool.value == "S" else path[:1],
                *(np.linspace(*ends, MAX_SIDE) for ends in pairwise(path) if tool.value != "S"),
            ]
        )
        x, y = along.round().clip(1).astype(int).T
        y = (y - 1) % (grid.height + 1) + 1  # rivals' boards stand above one another
        x, y = np.minimum(x, grid.width), np.minimum(y, grid.height)
        return with_cells(grid, dict.fromkeys(((grid.height - y) * grid.width + x - 1).tolist(), tool.value))

    return replace(plot, controls=[tool, *plot.controls], stroke=stroke if tool.value else None)


def drivable(plot: Plot, scene: GridScene) -> Plot:
    """Each key adds a move to `moves`, so a drive is an exercise like a typed one."""
    grid, view = scene.learner.grid, scene.view

    def driven(move: str, settings: GridSettings) -> Change:
        *episodes, last = settings.moves or ("",)
        episodes += [last, move] if grid.model.is_exit[grid.followed(last)[-1]] else [last + move]
        return Change({"moves": episodes}, position=Position(len(episodes), unrevealed=int(view.hide)))

    def steer(across: int, up: int) -> Change:
        return Change(given=partial(driven, DIRECTIONS[STEPS.index((-up, across))]))

    toggle = view.toggle(tr("Drive"), view.driving, lambda view, on: replace(view, driving=on, tool=""))
    plot = replace(plot, controls=[*plot.controls, toggle])
    if not view.driving:
        return plot
    return replace(
        plot, steering=Steering(steer, None), note=tr("The arrow keys make the moves. Undo takes one back.")
    )


def map_sheet(scene: GridScene) -> Sheet:
    """With room to grow. Its first column has each row's y."""
    grid = scene.learner.grid
    old = {divmod(at, grid.width): cell for at, cell in enumerate(grid.cells)}

    def edit(typed: Mapping[tuple[int, int], str]) -> Change:
        new = {(row, column - 1): text.strip() for (row, column), text in typed.items()}
        is_whole = (0, 0) in new and len(new) > 1 and all(new.values())
        cells = {place: cell for place, cell in (new if is_whole else old | new).items() if cell}
        if "S" in map(str.upper, new.values()):
            cells |= {place: "." for place, cell in cells.items() if cell == "S" and place not in new}
        if not cells:
            raise InputError(tr(NO_WAY_OUT))
        height, width = np.max(list(cells), axis=0) + 1
        return Change(
            {
                "map": [
                    " ".join(cells.get((row, column), ".") for column in range(width))
                    for row in range(height)
                ]
            }
        )

    return Sheet(
        ["", *map(str, range(1, MAX_SIDE + 1))],
        min(grid.height + 1, MAX_SIDE),
        lambda row, column: old.get((row, column - 1), "") if column else str(grid.height - row or "+"),
        tone=lambda _row, column: None if column else "muted",
        edit=edit,
        editable_from=1,
        note=tr(
            ". free, S start, # wall, a number for an exit, C-100 for a cliff. "
            "Paste a whole map into the first cell."
        ),
    )
