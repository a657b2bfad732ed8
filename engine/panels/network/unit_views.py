"""What a network's units respond to: a map of each, and the Gaussians' centres."""

import math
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

BOTH, PAIRS_SHOWN = -1, 4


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


def _in_and_out(lens: Lens) -> Gallery:
    """The hidden units that move the output most, each under one of the Gaussians."""
    net, last = lens.net, len(lens.net.layers) - 2
    points = grid(lens.box, lens.side(40))
    bumps, regions = lens.layer_at(points, 0), lens.layer_at(points, last)
    influence = regions.std(axis=0) * np.abs(net.block(lens.weights, -1)[:, 1:]).sum(axis=0)
    units = np.sort(np.argsort(-influence)[: min(PAIRS_SHOWN, bumps.shape[1])]).tolist()
    spread = np.linspace(0, bumps.shape[1] - 1, len(units) + 2)[1:-1].round().astype(int).tolist()
    tiles = [
        Tile("", unit_heats(lens, layer, values, slice(unit, unit + 1)))
        for layer, values, chosen in ((0, bumps, spread), (last, regions, units))
        for unit in chosen
    ]
    note = tr("Each Gaussian sees one spot. The hidden units join them into whole regions.")
    return Gallery(tiles, *lens.axes, row_titles=[tr("Gaussians"), tr("hidden")], note=note)


def unit_maps(lens: Lens, view: UnitsViewState) -> Figure:
    net = lens.net
    if len(net.layers) == 1:
        return Prose(tr("This network has no hidden units."))
    names = hidden_layer_names(net)
    has_both = net.layers[0].radial and len(names) > 1
    names = ({BOTH: tr("Bumps in, regions out")} if has_both else {}) | names
    choice = view.choice(
        tr("Layer"),
        names,
        view.layer,
        lambda view, layer: replace(view, layer=layer),
    )
    if choice.value == BOTH:
        return replace(_in_and_out(lens), controls=[choice])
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
    rows = history[np.unique(np.geomspace(1, len(history), 8).round().astype(int)) - 1, first:]
    centres = lens.scaling.outward(rows.reshape(len(rows), -1, net.inputs))
    ends = np.stack([centres[:-1], centres[1:]], axis=2).reshape(-1, net.inputs)
    return [Line(lens.projected(ends), "muted", 1, opacity=0.7, pairs=True)]


def _drawn_share(lens: Lens, frame: Frame[Any]) -> int:
    """σ is drawn this many times smaller, so that neighbours start apart."""
    start = replace(lens, weights=frame.state_at(0))
    centres, sigmas = (lens.projected(part) / np.diff(lens.box)[::2] for part in gaussians_of(start))
    if len(centres) <= 9 or lens.net.inputs == 1:
        return 1
    apart = np.linalg.norm(centres[:50, None] - centres, axis=2)
    spacing = np.median(np.partition(apart, 1, axis=1)[:, 1])
    least = 2 if lens.net.layers[0].rate_scale else 1  # those that learn need room to widen
    return min(8, max(least, math.ceil(np.median(sigmas) / max(0.36 * spacing, 1e-9))))


def centre_map(
    lens: Lens, frame: Frame[Any], view: UnitsViewState, behind: Sequence[Mark] = (), *, whole: bool = False
) -> Figure:
    net = lens.net
    if not net.layers[0].radial:
        return Prose(tr("This model has no Gaussians: every unit sees the whole input."))
    centres, sigmas = gaussians_of(lens)
    unit = selected_unit(net, view)
    weights = net.block(lens.weights, 1)[unit, 1:]
    reach = nice_ceiling(float(np.quantile(np.abs(weights), 0.85)))
    scale = Scale(-reach, reach, tr("weight into {unit}", unit=unit_name(net, 1, unit)))
    radii = lens.projected(sigmas) if net.inputs > 1 else xy(sigmas[:, 0], 0.4 * (lens.box[3] - lens.box[2]))
    share = 1 if whole else _drawn_share(lens, frame)
    marks = [
        *_trails(lens, frame),
        *behind,
        Ellipses(lens.projected(centres), radii / share, (weights, scale)),
    ]
    plot = lens.plot(marks, scale, tr("Each ring is drawn at σ/{n}.", n=share) if share > 1 else "")
    x, y = (
        replace(a, low=a.low - 0.1 * (a.high - a.low), high=a.high + 0.1 * (a.high - a.low))
        for a in lens.axes
    )
    return replace(plot, x=x, y=y)


def hidden_layer_names(net: Net) -> dict[int, str]:
    return {
        index: tr("Gaussians") if layer.radial else tr("Hidden layer {n}", n=index + 1 - net.layers[0].radial)
        for index, layer in enumerate(net.layers[:-1])
    }
