"""Views of one update as far as it has been revealed: its formulas, its changes and its lit diagram."""

from dataclasses import replace
from functools import cache, lru_cache
from html import escape

import numpy as np

from engine.core.arrays import Floats
from engine.core.numerals import change_texts, show
from engine.core.table import Table
from engine.core.text import tr
from engine.experiment.scenario import Scene
from engine.figures.change import Change
from engine.figures.data_sheet import data_sheet, input_buttons
from engine.figures.kinds import Control, Diagram, Figure, Part, Plot, Points, Prose, Sheet, Unit, Verdict
from engine.figures.typeset import stages, subscripted
from engine.learners.network.hand_built import HandLearner
from engine.learners.network.models import dense_weights, unit_name
from engine.learners.network.pencil import Working
from engine.learners.network.units import level_of
from engine.panels.network import diagnosis, panels
from engine.panels.network.arithmetic import Arithmetic, Phase, heading, phases_of, weight_name
from engine.panels.network.diagram import building, diagram_of, refitted
from engine.panels.network.maps import regions
from engine.panels.network.surface import pickable
from engine.panels.network.view_state import DIGITS, NetViewState
from engine.runs.run import Frame, Position

HandScene = Scene[HandLearner, NetViewState]


def phase_count(learner: HandLearner, view: NetViewState) -> int:
    return len(phases_of(learner, view.hide))


@lru_cache(1)
def _working(frame: Frame[HandLearner]) -> Working:
    """Every view of a frame asks for it."""
    return frame.learner.working(frame.origin, frame.position.epoch, frame.step)


def worked(scene: HandScene) -> tuple[Working | None, list[Phase]]:
    """The step in hand, and its phases up to the one on show."""
    frame, phases = scene.frame, phases_of(scene.learner, scene.view.hide)
    if not frame.step:
        return None, []
    working = _working(frame)
    *past, now = phases[: len(phases) - frame.position.unrevealed]
    return working, [*(phase for phase in past if not phase.asking), now]


def shown_weights(scene: HandScene) -> Floats:
    """A layer keeps its old weights until its update is on show."""
    (working, done), net = worked(scene), scene.learner.net
    if working is None or not scene.frame.position.unrevealed:
        return scene.frame.state
    weights = working.before.copy()
    for phase in done:
        if phase.kind == "update" and not phase.asking:
            net.block(weights, phase.layer)[:] = net.block(working.after, phase.layer)
    return weights


def formulas(scene: HandScene) -> Prose:
    learner, (working, done) = scene.learner, worked(scene)
    digits = scene.view.choice(
        tr("Significant digits"),
        {count: tr("{n} digits", n=count) for count in DIGITS},
        scene.view.digits,
        lambda view, count: replace(view, digits=count),
    )
    controls: list[Control] = [scene.view.hide_toggle(), *([] if learner.settings.round_stages else [digits])]
    if working is None:
        start = tr("Press → to take the first row through the network, one stage at a time.")
        return Prose(escape(start), controls=controls)
    arithmetic = Arithmetic(learner, working, digits.value)

    def written(phases: list[Phase]) -> str:
        return stages([(heading(learner, working, phase), *arithmetic.of(phase)) for phase in phases])

    return Prose(written(done[-1:]), lambda: written(done), controls=controls)


def changes(scene: HandScene) -> Sheet:
    learner, (working, done), net = scene.learner, worked(scene), scene.learner.net
    before, after = (working.before, working.after) if working else (scene.frame.state,) * 2
    old, new = net.blocks(before), net.blocks(after)
    ends = np.cumsum([0, *(block.size for block in old)])

    def part_of(row: int) -> Part:
        layer = int(np.searchsorted(ends, row, "right")) - 1
        unit, index = divmod(row - int(ends[layer]), old[layer].shape[1])
        return layer, unit, index

    @cache
    def line(row: int) -> list[str]:
        layer, unit, index = part_of(row)
        was, becomes = old[layer][unit, index], new[layer][unit, index]
        texts = change_texts(
            was, becomes, max(scene.view.digits, learner.settings.round_stages * learner.settings.places + 1)
        )
        known = texts[1:] if Phase("update", layer) in done else ("", "")
        return [subscripted(weight_name(learner, layer, unit, index)), texts[0], *known]

    updating = int(ends[done[-1].layer + 1]) - 1 if done and done[-1].kind == "update" else None
    return Sheet(
        ["", tr("before"), "Δ", tr("after")],
        int(ends[-1]),
        lambda row, column: line(row)[column],
        updating,
        part_of=part_of,
    )


def signal_diagram(scene: HandScene) -> Diagram:
    learner, net, (working, done) = scene.learner, scene.learner.net, worked(scene)
    now = done[-1] if done else None

    def unit_at(layer: int, unit: int, bias: float | None) -> Unit:
        name = learner.data.feature_names[unit] if layer < 0 else unit_name(net, layer, unit)
        lit = now is not None and now.layer == layer
        if working is None or (layer >= 0 and Phase("forward", layer) not in done):
            return Unit(name, bias=bias)
        value = float(working.values[layer][-1, unit])
        level = level_of(value, net.layers[layer].activation if layer >= 0 else "step")
        delta = f"δ={show(working.deltas[layer][-1, unit], 2)}" if Phase("delta", layer) in done else ""
        return Unit(name, show(value), bias, level, lit=lit, remark=delta)

    def set_initial(layer: int, unit: int, index: int, value: float) -> Change:
        typed = dense_weights(net, start)
        typed[layer][unit][index] = value
        return Change({"weights": typed}, position=Position() if learner.settings.rate else None)

    start = scene.frame.state_at(0)
    figure = diagram_of(net, shown_weights(scene), scene.view, unit_at, set_initial, digits=3)
    figure = pickable(figure, net, scene.view)
    lit = None if now is None or now.kind in ("input", "error") else now.layer + (now.kind == "delta")
    note = tr("Click a number to set its initial value.")
    if working and len(working.rows) > 1:
        note = tr("The units show the batch's last row, row {row}.", row=working.rows[-1] + 1)
    return replace(
        figure,
        lit=lit,
        building=building(learner.settings),
        note=figure.note or note,
    )


def caption(scene: HandScene) -> str:
    working, done = worked(scene)
    phase = heading(scene.learner, working, done[-1]) + "\n" if working else ""
    if scene.frame.position.unrevealed or not scene.learner.has_targets or (scene.view.hide and not working):
        return phase
    return phase + tr(
        "Mean error over the table: E = {loss}", loss=show(scene.frame.metrics["loss"], scene.view.digits)
    )


def verdict(scene: HandScene) -> Verdict:
    if not scene.learner.has_targets:
        return Verdict(tr("With no target, the rows only pass forward."))
    return diagnosis.verdict(scene) if scene.frame.stop != "limit" or scene.frame.success else Verdict("")


def cause(scene: HandScene, index: int) -> str:
    return diagnosis.cause(scene, index) if scene.learner.has_targets else "unfinished"


def unanswered(plot: Plot, scene: HandScene) -> Plot:
    """Without the shading while it would give an output away, and without targets where there are none."""
    position = scene.frame.position
    hides = scene.view.hide and (position.unrevealed or position.step or not position.epoch)
    marks = [mark for mark in plot.marks if not hides or isinstance(mark, Points)]
    if not scene.learner.has_targets:
        marks = [replace(mark, shades=None) if isinstance(mark, Points) else mark for mark in marks]
    return replace(plot, marks=marks)


def shown_regions(scene: HandScene) -> Plot:
    return unanswered(regions(scene, shown_weights(scene)), scene)


def table(scene: HandScene) -> Sheet:
    rows, targets, s = scene.learner.table, scene.learner.target_columns, scene.learner.settings

    def use(edited: Table) -> Change:
        if s.weights and len(edited.names) != len(rows.names):
            weights = refitted(s.weights, len(edited.names) - targets, s.hidden)
            return Change({"targets": targets, "weights": weights}, edited)
        return Change({"targets": targets}, edited)

    return data_sheet(rows, rows.values[-1], use, input_buttons(rows, targets, use))


def loss(scene: HandScene) -> Figure:
    if not scene.learner.has_targets:
        return Prose(tr("With no target, the rows only pass forward."))
    return panels.loss(scene)
