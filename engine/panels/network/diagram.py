"""A network as a diagram: every unit with its map and its bias, a page of units at a time."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from engine.core.arrays import Floats
from engine.core.numerals import parse_number, show
from engine.core.settings import Settings
from engine.core.text import tr
from engine.figures.change import Change
from engine.figures.kinds import Building, Diagram, Unit
from engine.learners.network.models import unit_name
from engine.learners.network.net import Net
from engine.learners.network.settings import MAX_LAYERS, MAX_UNITS
from engine.panels.network.lens import Lens
from engine.panels.network.unit_views import unit_heats
from engine.panels.network.view_state import UnitsViewState

PAGE, NEW_WEIGHT = 8, 0.125
SetWeight = Callable[[int, int, int, float], Change]


def _set_in_place(layer: int, unit: int, index: int, value: float) -> Change:
    return Change(weights={(layer, unit, index): value})


def refitted(
    blocks: Sequence[Sequence[Sequence[float]]], inputs: int, hidden: tuple[int, ...]
) -> list[list[list[float]]]:
    """Typed weights for wider or narrower layers. What is new is heard with weight 0, so the output stays."""
    fitted, length = [], 1 + inputs
    for block, units in zip(blocks, (*hidden, len(blocks[-1])), strict=True):
        rows = [[*row, *[0.0] * length][:length] for row in block[:units]]
        fitted.append(rows + [[NEW_WEIGHT * unit] * length for unit in range(len(rows), units)])
        length = 1 + units
    return fitted


def building(settings: Settings) -> Building | None:
    widths = dict(settings).get("hidden")
    if widths is None or not settings.applies("hidden"):
        return None
    typed = dict(settings).get("weights")

    def rebuild(hidden: tuple[int, ...]) -> Change:
        if typed and len(hidden) == len(widths):
            return Change({"hidden": hidden, "weights": refitted(typed, len(typed[0][0]) - 1, hidden)})
        return Change({"hidden": hidden})

    return Building(widths, MAX_LAYERS, MAX_UNITS, rebuild)


def diagram_of(
    net: Net,
    weights: Floats,
    view: UnitsViewState,
    unit_at: Callable[[int, int, float | None], Unit],
    set_weight: SetWeight | None,
    digits: int = 2,
) -> Diagram:
    """`unit_at(layer, unit, bias)` describes a unit; layer −1 is the inputs."""
    pages = {
        start: f"{start + 1}–{min(start + PAGE, max(net.widths))}"
        for start in range(0, max(net.widths), PAGE)
    }
    page = view.choice(tr("Units shown"), pages, view.page, lambda view, first: replace(view, page=first))
    starts = [min(page.value, max(0, width - PAGE)) for width in net.widths]
    shown = [range(start, min(start + PAGE, width)) for start, width in zip(starts, net.widths, strict=True)]
    blocks = net.blocks(weights)

    def place(layer: int, unit: int, index: int) -> tuple[int, int, int]:
        return layer, starts[layer + 1] + unit, index and starts[layer] + index

    def write(layer: int, unit: int, index: int) -> str:
        return "" if net.layers[layer].radial else show(blocks[layer][place(layer, unit, index)[1:]], digits)

    columns = [[unit_at(-1, unit, None) for unit in shown[0]]]
    edges = []
    for index, (layer, block) in enumerate(zip(net.layers, blocks, strict=True)):
        sources, units = shown[index], shown[index + 1]
        columns.append(
            [unit_at(index, unit, None if layer.radial else float(block[unit, 0])) for unit in units]
        )
        window = block[units.start : units.stop, 1 + sources.start : 1 + sources.stop]
        edges.append(np.zeros((len(units), len(sources))) if layer.radial else window)
    headings = [
        f"{len(some)}/{width}" if width > PAGE else "" for some, width in zip(shown, net.widths, strict=True)
    ]
    return Diagram(
        columns,
        edges,
        write,
        headings,
        edit=set_weight
        and (
            lambda layer, unit, index, text: set_weight(*place(layer, unit, index), float(parse_number(text)))
        ),
        firsts=starts,
        controls=[page] if len(pages) > 1 else [],
    )


def map_diagram(
    lens: Lens,
    settings: Settings,
    view: UnitsViewState,
    input_names: Sequence[str],
    output_names: Sequence[str] = (),
    flags: Mapping[tuple[int, int], str] | None = None,
) -> Diagram:
    """Each unit shows its own map of the input plane."""
    net, x = lens.net, lens.inputs(lens.side(21))
    values = [*net.every_layer(lens.weights, x), x]
    heats: dict[int, tuple[int, list[Any]]] = {}

    def unit_at(layer: int, unit: int, bias: float | None) -> Unit:
        if layer not in heats:
            heats[layer] = unit, unit_heats(lens, layer, values[layer], slice(unit, unit + PAGE))
        named = input_names if layer < 0 else output_names if layer == len(net.layers) - 1 else ()
        first, maps = heats[layer]
        name = named[unit] if named else unit_name(net, layer, unit)
        return Unit(name, bias=bias, heat=maps[unit - first], flag=(flags or {}).get((layer, unit), ""))

    note = tr("By each unit is its bias. Click it or a line to edit.")
    return replace(
        diagram_of(net, lens.weights, view, unit_at, _set_in_place), building=building(settings), note=note
    )
