"""Dragging, resizing, adding and deleting Gaussians."""

from dataclasses import replace

import numpy as np

from engine.core.arrays import Floats
from engine.core.geometry import snapped
from engine.core.text import InputError, tr
from engine.figures.change import Change
from engine.figures.kinds import Handles, Plot, Points
from engine.panels.gaussian.view_state import GaussScene
from engine.panels.network.lens import Lens
from engine.panels.network.unit_views import gaussians_of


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

    def restart(centres: Floats, sigmas: Floats) -> Change:
        typed = ([[float(f"{value:.9g}") for value in row] for row in rows] for rows in (centres, sigmas))
        return Change(dict(zip(("centres", "widths"), typed, strict=True)))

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
        if len(centres) == 1:
            raise InputError(tr("The network needs at least one Gaussian."))
        return restart(np.delete(centres, index, 0), np.delete(sigmas, index, 0))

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
