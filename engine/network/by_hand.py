"""Views of one update as far as it has been revealed: its formulas, its changes and its lit diagram."""

from collections.abc import Mapping
from dataclasses import replace
from html import escape
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.change import Change
from engine.figures import Diagram, Prose, Sheet, Unit
from engine.network.arithmetic import Stage, heading, lines_of, stages_of, weight_name
from engine.network.diagram import diagram_of
from engine.network.learner import NetLearner, Working
from engine.network.maps import NetScene
from engine.network.models import dense_weights, unit_name
from engine.network.units import level_of
from engine.numerals import show
from engine.run import Position
from engine.text import tr

TABLE_DIGITS = 6


def stage_count(learner: NetLearner, _look: Mapping[str, Any]) -> int:
    return len(stages_of(learner))


def worked(scene: NetScene) -> tuple[Working | None, list[Stage]]:
    """The step in hand, and its stages up to the one on show."""
    frame, stages = scene.frame, stages_of(scene.learner)
    if not frame.step:
        return None, []
    working = scene.learner.working(frame.origin, frame.position.epoch, frame.step)
    return working, stages[: len(stages) - frame.position.hidden]


def shown_weights(scene: NetScene) -> Floats:
    """A layer keeps its old weights until its update is on show."""
    (working, done), net = worked(scene), scene.learner.net
    if working is None or not scene.frame.position.hidden:
        return np.asarray(scene.frame.state)
    weights = working.before.copy()
    for stage in done:
        if stage.kind == "update":
            net.block(weights, stage.layer)[:] = net.block(working.after, stage.layer)
    return weights


def formulas(scene: NetScene) -> Prose:
    learner, (working, done) = scene.learner, worked(scene)
    if working is None:
        return Prose(escape(tr("Press → to take the first row through the network, one stage at a time.")))
    parts = []
    for stage in done:
        kind = "now" if stage is done[-1] else "past"
        lines = "<br>".join(map(escape, lines_of(learner, working, stage)))
        title = escape(heading(learner, working, stage))
        parts.append(f"<p class={kind}><a name={kind}></a><b>{title}</b><br>{lines}</p>")
    return Prose("".join(parts))


def changes(scene: NetScene) -> Sheet:
    learner, (working, done), net = scene.learner, worked(scene), scene.learner.net
    before, after = (working.before, working.after) if working else (scene.frame.state,) * 2
    old, new = net.blocks(before), net.blocks(after)
    ends = np.cumsum([0, *(block.size for block in old)])

    def cell(row: int, column: int) -> str:
        layer = int(np.searchsorted(ends, row, "right")) - 1
        unit, index = divmod(row - int(ends[layer]), old[layer].shape[1])
        was, becomes = old[layer][unit, index], new[layer][unit, index]
        known = (
            [show(becomes - was, 3), show(becomes, TABLE_DIGITS)]
            if Stage("update", layer) in done
            else ["", ""]
        )
        return [weight_name(learner, layer, unit, index), show(was, TABLE_DIGITS), *known][column]

    updating = int(ends[done[-1].layer + 1]) - 1 if done and done[-1].kind == "update" else None
    return Sheet(["", tr("before"), "Δ", tr("after")], int(ends[-1]), cell, updating)


def signal_diagram(scene: NetScene) -> Diagram:
    learner, net, (working, done) = scene.learner, scene.learner.net, worked(scene)
    now = done[-1] if done else None

    def unit_at(layer: int, unit: int, bias: float | None) -> Unit:
        name = learner.data.feature_names[unit] if layer < 0 else unit_name(net, layer, unit)
        lit = now is not None and now.layer == layer
        if working is None or (layer >= 0 and Stage("forward", layer) not in done):
            return Unit(name, bias=bias)
        value = float([*working.values, working.x][layer][unit])
        level = level_of(value, net.layers[layer].activation if layer >= 0 else "step")
        delta = f"δ {show(working.deltas[layer][unit], 2)}" if Stage("delta", layer) in done else ""
        return Unit(name, show(value), bias, level, lit=lit, remark=delta)

    def set_initial(layer: int, unit: int, index: int, value: float) -> Change:
        typed = dense_weights(net, start)
        typed[layer][unit][index] = value
        return Change({"weights": typed}, position=Position() if learner.settings.rate else None)

    start = scene.frame.run.state_at(0)
    figure = diagram_of(net, shown_weights(scene), scene.look, unit_at, set_initial, digits=3)
    lit = None if now is None or now.kind in ("input", "error") else now.layer + (now.kind == "delta")
    return replace(figure, lit=lit, note=tr("Click a number to set its initial value."))
