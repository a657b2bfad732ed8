"""Dragging, resizing, adding and deleting Gaussians, or typing them in."""

from dataclasses import replace

import numpy as np

from engine.core.arrays import Floats
from engine.core.geometry import snapped
from engine.core.text import InputError, tr
from engine.figures.change import Change
from engine.figures.kinds import Button, Figure, Handles, Plot, Points, Prose, Sheet
from engine.figures.typeset import subscripted
from engine.panels.gaussian.view_state import GaussScene
from engine.panels.network.grids import Cells, cell_text, written
from engine.panels.network.lens import Lens
from engine.panels.network.maps import lens_of
from engine.panels.network.unit_views import gaussians_of


def restart(centres: Floats, sigmas: Floats) -> Change:
    typed = ([[float(f"{value:.9g}") for value in row] for row in rows] for rows in (centres, sigmas))
    return Change(dict(zip(("centres", "widths"), typed, strict=True)))


def _without(index: int, centres: Floats, sigmas: Floats) -> Change:
    if len(centres) == 1:
        raise InputError(tr("The network needs at least one Gaussian."))
    return restart(np.delete(centres, index, 0), np.delete(sigmas, index, 0))


def gaussians_grid(scene: GaussScene) -> Figure:
    """As they start. Pasting more rows than there are adds Gaussians."""
    lens, settings = lens_of(scene, scene.frame.state_at(0)), dict(scene.learner.settings)
    if not lens.net.layers[0].radial:
        return Prose(tr("This model has no Gaussians: every unit sees the whole input."))
    (centres, sigmas), inputs = gaussians_of(lens), lens.net.inputs
    rows = np.hstack([centres, sigmas])

    def cell(row: int, column: int) -> str:
        if not column:
            return subscripted(f"g{row + 1}")
        typed = settings["centres" if column <= inputs else "widths"]
        return cell_text(float(f"{rows[row, column - 1]:.9g}"), bool(typed))

    def edit(cells: Cells) -> Change:
        added = max(0, max(row for row, _column in cells) + 1 - len(rows))
        longer = np.pad(rows, [(0, added), (0, 0)], "edge").tolist()
        return restart(*np.hsplit(np.array(written(longer, cells, ())), 2))

    usual = Button(tr("Reset"), lambda _row: Change({"centres": (), "widths": ()}))
    return Sheet(
        ["", *(f"{letter} {name}" for letter in "μσ" for name in lens.names)],
        len(rows),
        cell,
        edit=edit,
        editable_from=1,
        controls=[
            Button(tr("Add a row"), lambda _row: edit({(len(rows), 1): "0"}), "table-row-plus-after"),
            Button(tr("Remove the row"), lambda row: _without(row, centres, sigmas), "table-row-remove"),
            *([usual] if settings["centres"] or settings["widths"] else []),
        ],
        note=tr("A row holds a Gaussian's centre μ and its widths σ. Pick the first cell, then paste."),
    )


def editable(plot: Plot, lens: Lens, scene: GaussScene, heights: Floats | None = None) -> Plot:
    """With one input, `heights` says how high on the plot each Gaussian's handles stand."""
    centres, sigmas = gaussians_of(lens)
    dimensions, extents = list(lens.dimensions), (lens.box[1] - lens.box[0], lens.box[3] - lens.box[2])
    in_mid_run = scene.frame.position.epoch > 0 and scene.learner.settings.fit == "descent"
    tools = {"move": tr("Move Gaussians"), "resize": tr("Resize"), "add": tr("Add"), "delete": tr("Delete")}
    tool = scene.view.choice(tr("Tool"), tools, scene.view.tool, lambda view, tool: replace(view, tool=tool))
    spots = lens.projected(centres)
    if heights is not None:
        spots[:, 1] = heights

    def reshaped(index: int, centre: Floats, sigma: Floats) -> Change:
        if in_mid_run:
            row = np.append(lens.scaling.inward(centre), np.log(sigma / lens.scaling.size))
            return Change(weights={(0, index, column): float(value) for column, value in enumerate(row)})
        others = np.arange(len(centres))[:, None] != index
        return restart(np.where(others, centres, centre), np.where(others, sigmas, sigma))

    def at(row: Floats, x: float, y: float) -> Floats:
        placed = row.copy()
        placed[dimensions] = [
            snapped(value, extent / 4) for value, extent in zip((x, y), extents, strict=True)
        ][: len(dimensions)]
        return placed

    def resize(handle: int, x: float, y: float) -> Change:
        axis, index = divmod(handle, len(centres))
        sigma = sigmas[index].copy()
        sigma[dimensions[axis]] = max(abs((x, y)[axis] - spots[index, axis]), extents[axis] / 200)
        return reshaped(index, centres[index], sigma)

    def remove(index: int) -> Change:
        return _without(index, centres, sigmas)

    def click(x: float, y: float) -> Change:
        if tool.value == "add":
            return restart(
                np.vstack([centres, at(lens.fixed, x, y)]), np.vstack([sigmas, np.median(sigmas, axis=0)])
            )
        distances = np.linalg.norm(((spots - (x, y)) / extents)[:, : len(dimensions)], axis=1)
        return remove(int(distances.argmin())) if distances.min() < 0.1 else Change()

    plot = replace(plot, controls=[*plot.controls, tool])
    if tool.value == "move":
        handles = Handles(
            spots, lambda index, x, y: reshaped(index, at(centres[index], x, y), sigmas[index]), remove
        )
        return replace(plot, handles=[handles])
    if tool.value == "resize":
        rims = np.vstack([spots + np.eye(2)[axis] * sigmas[:, [d]] for axis, d in enumerate(dimensions)])
        low, high = np.array([[plot.x.low, plot.y.low], [plot.x.high, plot.y.high]])
        rims = np.clip(rims, low + (high - low) / 30, high - (high - low) / 30)  # a wide one stays in reach
        return replace(
            plot, marks=[*plot.marks, Points(rims, "accent", "square", 7)], handles=[Handles(rims, resize)]
        )
    return replace(plot, click=click)
