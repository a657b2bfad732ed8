"""What a network's units respond to: a map of each, and the Gaussians' centres."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from engine.core.arrays import Floats
from engine.core.geometry import grid, xy
from engine.core.numerals import nice_ceiling
from engine.core.text import tr
from engine.figures.charts import heat
from engine.figures.kinds import (
    Ellipses,
    Figure,
    Gallery,
    Heat,
    Line,
    Mark,
    Prose,
    Scale,
    Tile,
)
from engine.learners.network.models import unit_name
from engine.learners.network.net import Net
from engine.learners.network.units import UNIT_RANGES
from engine.panels.network.lens import Lens
from engine.panels.network.view_state import UnitsViewState
from engine.runs.run import Frame


def _unit_scale(activation: str) -> Scale:
    if activation in UNIT_RANGES:
        return Scale(*UNIT_RANGES[activation], tr("activity"))
    return Scale(-1, 1, tr("share of its peak"))


def unit_heats(lens: Lens, layer: int, values: Floats, units: slice) -> list[Heat]:
    """From the layer's values on a grid; −1 is the inputs. A unit with no bounds is relative to its peak."""
    activation = lens.net.layers[layer].activation if layer >= 0 else "linear"
    least_peak = 1 if layer < 0 else 1e-12  # an input held near 0 must not look fully on
    scale = _unit_scale(activation)

    def map_of(unit: int) -> Heat:
        peak = 1 if activation in UNIT_RANGES else max(np.abs(values[:, unit]).max(), least_peak)
        return heat(
            values[:, unit] / peak,
            lens.box,
            scale,
            lambda points: lens.layer_at(points, layer)[:, unit] / peak,
        )

    return [map_of(unit) for unit in range(values.shape[1])[units]]


def selected_unit(net: Net, view: UnitsViewState) -> int:
    """A unit of the layer that the Gaussians feed."""
    return min(view.unit, net.layers[1].units - 1)


def unit_maps(lens: Lens, view: UnitsViewState) -> Figure:
    net = lens.net
    if len(net.layers) == 1:
        return Prose(tr("This network has no hidden units."))
    names = {
        index: tr("Gaussians") if layer.radial else tr("Hidden layer {n}", n=index + 1 - net.layers[0].radial)
        for index, layer in enumerate(net.layers[:-1])
    }
    choice = view.choice(
        tr("Layer"),
        names,
        view.layer,
        lambda view, layer: replace(view, layer=layer),
        default=int(net.layers[0].radial),
    )
    layer = net.layers[choice.value]
    side = lens.side(48 if layer.units <= 16 else 18)
    heats = unit_heats(lens, choice.value, lens.layer_at(grid(lens.box, side), choice.value), slice(128))
    selects = net.layers[0].radial and choice.value == 1
    tiles = [
        Tile(
            unit_name(net, choice.value, unit) if layer.units <= 40 else "",
            [map_],
            selects and unit == selected_unit(net, view),
        )
        for unit, map_ in enumerate(heats)
    ]
    notes = [tr("Click a unit to see its weights on the centre map.")] if selects else []
    if layer.units > 128:
        notes.append(tr("The first 128 of {count}.", count=layer.units))
    return Gallery(
        tiles,
        *lens.axes,
        _unit_scale(layer.activation),
        (lambda unit, _x, _y: view.asking(lambda view: replace(view, unit=unit))) if selects else None,
        controls=[choice] if len(names) > 1 else [],
        note=" ".join(notes),
    )


def gaussians_of(lens: Lens) -> tuple[Floats, Floats]:
    """Centres and widths in the user's units."""
    centres, sigmas = lens.net.centres(lens.weights), lens.net.sigmas(lens.weights)
    return lens.scaling.outward(centres), sigmas * lens.scaling.size


def _trails(lens: Lens, frame: Frame[Any]) -> list[Mark]:
    net, history = lens.net, frame.history
    first = 1 + len(frame.learner.metrics) + len(frame.learner.watched_names)
    if history.shape[1] == first or len(history) < 2:
        return []
    rows = history[np.unique(np.geomspace(1, len(history), 10).astype(int)) - 1, first:]
    centres = lens.scaling.outward(rows.reshape(len(rows), -1, net.inputs))
    ends = np.stack([centres[:-1], centres[1:]], axis=2).reshape(-1, net.inputs)
    return [Line(lens.projected(ends), "ink", 1, opacity=0.6, pairs=True)]


def centre_map(lens: Lens, frame: Frame[Any], view: UnitsViewState, behind: Sequence[Mark] = ()) -> Figure:
    net = lens.net
    if not net.layers[0].radial:
        return Prose(tr("This model has no Gaussians: every unit sees the whole input."))
    centres, sigmas = gaussians_of(lens)
    unit = selected_unit(net, view)
    weights = net.block(lens.weights, 1)[unit, 1:]
    reach = nice_ceiling(float(np.quantile(np.abs(weights), 0.85)))
    scale = Scale(-reach, reach, tr("weight into {unit}", unit=unit_name(net, 1, unit)))
    radii = lens.projected(sigmas) if net.inputs > 1 else xy(sigmas[:, 0], 0.4 * (lens.box[3] - lens.box[2]))
    marks = [*behind, Ellipses(lens.projected(centres), radii, (weights, scale)), *_trails(lens, frame)]
    plot = lens.plot(marks, scale)
    x, y = (
        replace(a, low=a.low - 0.1 * (a.high - a.low), high=a.high + 0.1 * (a.high - a.low))
        for a in lens.axes
    )
    return replace(plot, x=x, y=y)
