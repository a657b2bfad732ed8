"""A network seen over a plane of its inputs: what the maps of every scenario are drawn through."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.change import Change
from engine.charts import axes, grid, heat, picked, xy
from engine.figures import (
    Axis,
    Control,
    Ellipses,
    Figure,
    Gallery,
    Heat,
    Line,
    Mark,
    Plot,
    Prose,
    Scale,
    Tile,
)
from engine.geometry import is_squarish
from engine.network.dataset import Scaling
from engine.network.models import unit_name
from engine.network.net import Net
from engine.numerals import nice_ceiling
from engine.run import Frame
from engine.table import Box
from engine.text import tr

MULTIPLIES_A_MAP = 3_000_000
UNIT_RANGES: dict[str, tuple[float, float]] = {
    "sigmoid": (0, 1),
    "step": (0, 1),
    "centred-sigmoid": (-0.5, 0.5),
    "tanh": (-1, 1),
}


@dataclass(frozen=True)
class Lens:
    net: Net
    weights: Floats
    box: Box
    names: Sequence[str]
    scaling: Scaling
    encode: Callable[[Floats], Floats]
    fixed: Floats  # the inputs that the plane passes through
    dimensions: Sequence[int] = (0, 1)  # just one if there is one input
    controls: Sequence[Control] = ()
    hurried: bool = True

    def side(self, most: int = 96) -> int:
        """A resolution that the network can afford at sixty maps a second, or a finer one at rest."""
        cost = self.net.size + 10 * sum(self.net.widths)
        side = min(most, max(most // 3, math.isqrt(MULTIPLIES_A_MAP // cost)))
        return side if self.hurried else min(2 * most, 5 * side // 2)

    def placed(self, points: Floats) -> Floats:
        """Points of the plane as whole rows of inputs."""
        if len(self.fixed) == len(self.dimensions):
            return points[:, : len(self.fixed)]
        rows = np.tile(self.fixed, (len(points), 1))
        rows[:, self.dimensions] = points
        return rows

    def inputs(self, side: int) -> Floats:
        return self.encode(self.placed(grid(self.box, side)))

    def projected(self, rows: Floats) -> Floats:
        return rows[:, self.dimensions] if len(self.dimensions) == 2 else xy(rows[:, 0], 0)

    @property
    def axes(self) -> tuple[Axis, Axis]:
        return axes(self.box, [*(self.names[d] for d in self.dimensions), ""])

    def plot(self, marks: Sequence[Mark], scale: Scale | None = None, note: str = "") -> Plot:
        return Plot(
            *self.axes,
            marks,
            len(self.dimensions) == 2 and is_squarish(self.box),
            scale,
            controls=self.controls,
            note=note,
        )


def unit_heats(values: Floats, activation: str, box: Box) -> list[Heat]:
    """A map for each column, scaled so that the ends of a unit's range are the ends of the scale."""
    if activation in UNIT_RANGES:
        low, high = UNIT_RANGES[activation]
        levels = (2 * values - low - high) / (high - low)
    else:
        levels = values / np.maximum(np.abs(values).max(axis=0), 1e-12)
    return [heat(column, box, Scale(-1, 1)) for column in np.ascontiguousarray(levels.T)]


def selected_unit(net: Net, look: Mapping[str, Any]) -> int:
    """A unit of the layer that the Gaussians feed."""
    return min(int(look.get("unit", 0)), net.layers[1].units - 1)


def unit_maps(lens: Lens, look: Mapping[str, Any]) -> Figure:
    net = lens.net
    if len(net.layers) == 1:
        return Prose(tr("This network has no hidden units."))
    names = {
        index: tr("Gaussians") if layer.radial else tr("Hidden layer {n}", n=index + 1 - net.layers[0].radial)
        for index, layer in enumerate(net.layers[:-1])
    }
    choice = picked(look, "layer", names, tr("Layer"), default=int(net.layers[0].radial))
    layer = net.layers[choice.value]
    side = lens.side(48 if layer.units <= 16 else 18)
    heats = unit_heats(
        net.values(lens.weights, lens.inputs(side), choice.value)[:, :128], layer.activation, lens.box
    )
    selects = net.layers[0].radial and choice.value == 1
    tiles = [
        Tile(
            unit_name(net, choice.value, unit) if layer.units <= 40 else "",
            [map_],
            selects and unit == selected_unit(net, look),
        )
        for unit, map_ in enumerate(heats)
    ]
    notes = [tr("Click a unit to see its weights on the centre map.")] * selects
    notes += [tr("The first 128 of {count}.", count=layer.units)] * (layer.units > 128)
    return Gallery(
        tiles,
        *lens.axes,
        Scale(-1, 1, tr("activity")),
        (lambda unit, _x, _y: Change(look={"unit": unit})) if selects else None,
        controls=[choice] if len(names) > 1 else [],
        note=" ".join(notes),
    )


def gaussians_of(lens: Lens) -> tuple[Floats, Floats]:
    """Centres and widths in the user's units."""
    return lens.scaling.outward(lens.net.centres(lens.weights)), lens.net.sigmas(
        lens.weights
    ) * lens.scaling.size


def _trails(lens: Lens, frame: Frame[Any]) -> list[Mark]:
    net, history = lens.net, frame.history
    first = 1 + len(frame.learner.metrics) + len(frame.learner.watched_names)
    if history.shape[1] == first or len(history) < 2:
        return []
    rows = history[np.unique(np.geomspace(1, len(history), 10).astype(int)) - 1, first:]
    centres = lens.scaling.outward(rows.reshape(len(rows), -1, net.inputs))
    ends = np.stack([centres[:-1], centres[1:]], axis=2).reshape(-1, net.inputs)
    return [Line(lens.projected(ends), "ink", 1, opacity=0.6, pairs=True)]


def centre_map(lens: Lens, frame: Frame[Any], look: Mapping[str, Any], behind: Sequence[Mark] = ()) -> Figure:
    net = lens.net
    if not net.layers[0].radial:
        return Prose(tr("This model has no Gaussians: every unit sees the whole input."))
    centres, sigmas = gaussians_of(lens)
    unit = selected_unit(net, look)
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
