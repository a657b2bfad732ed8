"""Views of one update as far as it has been revealed: its formulas, its changes and its lit diagram."""

from dataclasses import replace
from html import escape

import numpy as np

from engine.core.arrays import Floats
from engine.core.numerals import change_texts, show
from engine.core.text import tr
from engine.figures.change import Change
from engine.figures.kinds import Diagram, Part, Plot, Prose, Sheet, Unit, Verdict
from engine.figures.typeset import stages, subscripted
from engine.learners.network.learner import NetLearner, Working
from engine.learners.network.models import dense_weights, unit_name
from engine.learners.network.units import level_of
from engine.panels.network import diagnosis
from engine.panels.network.arithmetic import Arithmetic, Phase, heading, phases_of, weight_name
from engine.panels.network.diagram import building, diagram_of
from engine.panels.network.maps import regions
from engine.panels.network.view_state import DIGITS, NetScene, NetViewState
from engine.runs.run import Position


def phase_count(learner: NetLearner, _view: NetViewState) -> int:
    return len(phases_of(learner))


def worked(scene: NetScene) -> tuple[Working | None, list[Phase]]:
    """The step in hand, and its phases up to the one on show."""
    frame, phases = scene.frame, phases_of(scene.learner)
    if not frame.step:
        return None, []
    working = scene.learner.working(frame.origin, frame.position.epoch, frame.step)
    return working, phases[: len(phases) - frame.position.unrevealed]


def shown_weights(scene: NetScene) -> Floats:
    """A layer keeps its old weights until its update is on show."""
    (working, done), net = worked(scene), scene.learner.net
    if working is None or not scene.frame.position.unrevealed:
        return scene.frame.state
    weights = working.before.copy()
    for phase in done:
        if phase.kind == "update":
            net.block(weights, phase.layer)[:] = net.block(working.after, phase.layer)
    return weights


def formulas(scene: NetScene) -> Prose:
    learner, (working, done) = scene.learner, worked(scene)
    digits = scene.view.choice(
        tr("Significant digits"),
        {count: tr("{n} digits", n=count) for count in DIGITS},
        scene.view.digits,
        lambda view, count: replace(view, digits=count),
    )
    if working is None:
        start = tr("Press → to take the first row through the network, one stage at a time.")
        return Prose(escape(start), controls=[digits])
    arithmetic = Arithmetic(learner, working, digits.value)

    def written(phases: list[Phase]) -> str:
        return stages([(heading(learner, working, phase), *arithmetic.of(phase)) for phase in phases])

    return Prose(written(done[-1:]), lambda: written(done), controls=[digits])


def changes(scene: NetScene) -> Sheet:
    learner, (working, done), net = scene.learner, worked(scene), scene.learner.net
    before, after = (working.before, working.after) if working else (scene.frame.state,) * 2
    old, new = net.blocks(before), net.blocks(after)
    ends = np.cumsum([0, *(block.size for block in old)])

    def part_of(row: int) -> Part:
        layer = int(np.searchsorted(ends, row, "right")) - 1
        unit, index = divmod(row - int(ends[layer]), old[layer].shape[1])
        return layer, unit, index

    def cell(row: int, column: int) -> str:
        layer, unit, index = part_of(row)
        was, becomes = old[layer][unit, index], new[layer][unit, index]
        texts = change_texts(was, becomes, scene.view.digits)
        known = texts[1:] if Phase("update", layer) in done else ("", "")
        return [subscripted(weight_name(learner, layer, unit, index)), texts[0], *known][column]

    updating = int(ends[done[-1].layer + 1]) - 1 if done and done[-1].kind == "update" else None
    return Sheet(["", tr("before"), "Δ", tr("after")], int(ends[-1]), cell, updating, part_of=part_of)


def signal_diagram(scene: NetScene) -> Diagram:
    learner, net, (working, done) = scene.learner, scene.learner.net, worked(scene)
    now = done[-1] if done else None

    def unit_at(layer: int, unit: int, bias: float | None) -> Unit:
        name = learner.data.feature_names[unit] if layer < 0 else unit_name(net, layer, unit)
        lit = now is not None and now.layer == layer
        if working is None or (layer >= 0 and Phase("forward", layer) not in done):
            return Unit(name, bias=bias)
        value = float([*working.values, working.x][layer][unit])
        level = level_of(value, net.layers[layer].activation if layer >= 0 else "step")
        delta = f"δ={show(working.deltas[layer][unit], 2)}" if Phase("delta", layer) in done else ""
        return Unit(name, show(value), bias, level, lit=lit, remark=delta)

    def set_initial(layer: int, unit: int, index: int, value: float) -> Change:
        typed = dense_weights(net, start)
        typed[layer][unit][index] = value
        return Change({"weights": typed}, position=Position() if learner.settings.rate else None)

    start = scene.frame.state_at(0)
    figure = diagram_of(net, shown_weights(scene), scene.view, unit_at, set_initial, digits=3)
    lit = None if now is None or now.kind in ("input", "error") else now.layer + (now.kind == "delta")
    return replace(
        figure,
        lit=lit,
        building=building(learner.settings),
        note=tr("Click a number to set its initial value."),
    )


def caption(scene: NetScene) -> str:
    working, done = worked(scene)
    phase = heading(scene.learner, working, done[-1]) + "\n" if working else ""
    if scene.frame.position.unrevealed:
        return phase
    return phase + tr(
        "Mean error over the table: E = {loss}", loss=show(scene.frame.metrics["loss"], scene.view.digits)
    )


def verdict(scene: NetScene) -> Verdict:
    return diagnosis.verdict(scene) if scene.frame.stop != "limit" or scene.frame.success else Verdict("")


def shown_regions(scene: NetScene) -> Plot:
    return regions(scene, shown_weights(scene))
