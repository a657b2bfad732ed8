"""One update taken apart into stages, with the numbers filled into the formulas and lit on the diagram."""

from collections.abc import Mapping
from dataclasses import replace
from html import escape
from typing import Any, Literal, NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.change import Change
from engine.figures import Diagram, Prose, Sheet, Unit
from engine.network.diagram import diagram_of
from engine.network.learner import NetLearner, Working
from engine.network.lens import UNIT_RANGES
from engine.network.maps import NetScene
from engine.network.models import dense_weights, unit_name
from engine.numerals import bracketed, show
from engine.run import Position
from engine.text import tr

DIGITS, TABLE_DIGITS, TERMS_WRITTEN, LINES_WRITTEN = 9, 6, 8, 60


class Stage(NamedTuple):
    kind: Literal["input", "forward", "error", "delta", "update"]
    layer: int = -1


def stages_of(learner: NetLearner) -> list[Stage]:
    layers = range(len(learner.net.layers))
    stages = [Stage("input"), *(Stage("forward", layer) for layer in layers)]
    if learner.settings.rate:
        stages += [Stage("error", layers[-1]), *(Stage("delta", layer) for layer in reversed(layers))]
        stages += [Stage("update", layer) for layer in reversed(layers)]
    return stages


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


def _n(value: float) -> str:
    return bracketed(show(value, DIGITS))


def _added(terms: list[str]) -> str:
    return " + ".join(terms if len(terms) <= TERMS_WRITTEN else [*terms[: TERMS_WRITTEN - 1], "…"])


def _slope(activation: str, z: float, y: float) -> str:
    return {
        "sigmoid": f"{_n(y)} × (1 − {_n(y)})",
        "tanh": f"(1 − {_n(y)}²)",
        "centred-sigmoid": f"(0.25 − {_n(y)}²)",
        "gaussian": f"(−2 × {_n(z)} × {_n(y)})",
        "relu": "1" if z > 0 else "0",
        "leaky-relu": "1" if z > 0 else "0.01",
    }.get(activation, "1")


def _forward_lines(learner: NetLearner, working: Working, layer: int) -> list[str]:
    net, below, lines = learner.net, [*working.values, working.x][layer - 1], []
    for unit, (bias, *weights) in enumerate(net.block(working.before, layer)[:LINES_WRITTEN]):
        terms = [show(bias, DIGITS), *(f"{_n(w)} × {_n(x)}" for w, x in zip(weights, below, strict=True))]
        name, z, y = unit_name(net, layer, unit), working.sums[layer][unit], working.values[layer][unit]
        lines += [f"z({name}) = {_added(terms)} = {show(z, DIGITS)}"]
        lines += [f"{name} = {net.layers[layer].activation}({show(z, DIGITS)}) = {show(y, DIGITS)}"]
    return lines


def _error_lines(learner: NetLearner, working: Working) -> list[str]:
    pairs = list(zip(working.t, working.values[-1], strict=True))
    if learner.settings.loss == "squared":
        terms = [f"½({show(t, DIGITS)} − {_n(y)})²" for t, y in pairs]
        return [f"E = {_added(terms)} = {show(sum((t - y) ** 2 for t, y in pairs) / 2, DIGITS)}"]
    chance = float(working.t @ working.values[-1]) if working.t.any() else 1 - pairs[0][1]
    return [f"E = −ln {_n(chance)} = {show(-np.log(max(chance, 1e-300)), DIGITS)}"]


def _delta_lines(learner: NetLearner, working: Working, layer: int) -> list[str]:
    net, lines = learner.net, []
    for unit, delta in enumerate(working.deltas[layer][:LINES_WRITTEN]):
        z, y = working.sums[layer][unit], working.values[layer][unit]
        slope = f" × {_slope(net.layers[layer].activation, z, y)}"
        if layer == len(net.layers) - 1:
            error, slope = (
                f"{show(y, DIGITS)} − {_n(working.t[unit])}",
                slope * (learner.settings.loss == "squared"),
            )
        else:
            above = zip(
                working.deltas[layer + 1], net.block(working.before, layer + 1)[:, 1 + unit], strict=True
            )
            error = _added([f"{_n(later)} × {_n(w)}" for later, w in above])
        lines.append(f"δ({unit_name(net, layer, unit)}) = ({error}){slope} = {show(delta, DIGITS)}")
    return lines


def _weight_name(learner: NetLearner, layer: int, unit: int, index: int) -> str:
    name = unit_name(learner.net, layer, unit)
    return f"w({unit_name(learner.net, layer - 1, index - 1)}→{name})" if index else f"b({name})"


def _is_textbook(learner: NetLearner, working: Working) -> bool:
    s = learner.settings
    return len(working.rows) == 1 and s.optimiser == "descent" and not s.l1 and not s.l2


def _update_lines(learner: NetLearner, working: Working, layer: int) -> list[str]:
    old, new = (learner.net.block(weights, layer) for weights in (working.before, working.after))
    below, lines = [1.0, *[*working.values, working.x][layer - 1]], []
    for unit, index in (divmod(at, old.shape[1]) for at in range(min(old.size, LINES_WRITTEN))):
        change = f"− {_n(learner.settings.rate)} × {_n(working.deltas[layer][unit])} × {_n(below[index])}"
        if not _is_textbook(learner, working):
            change = f"+ {_n(new[unit, index] - old[unit, index])}"
        result = (
            f"{change} = {show(new[unit, index], DIGITS)}"
            if index or learner.settings.learn_bias
            else tr("(frozen)")
        )
        lines.append(
            f"{_weight_name(learner, layer, unit, index)} = {show(old[unit, index], DIGITS)} {result}"
        )
    return lines


def heading(learner: NetLearner, working: Working, stage: Stage) -> str:
    last = stage.layer == len(learner.net.layers) - 1
    layer = tr("the output layer") if last else tr("hidden layer {n}", n=stage.layer + 1)
    return {
        "input": tr("Row {row} comes in.", row=working.rows[-1] + 1),
        "forward": tr("Forward through {layer}: z = b + Σ w·x", layer=layer),
        "error": tr("The error of this row"),
        "delta": tr("Back through {layer}: δ = ∂E/∂z", layer=layer),
        "update": tr("Update {layer}: w − rate × δ × input", layer=layer)
        if _is_textbook(learner, working)
        else tr("Update {layer}, with the batch, the optimiser and any penalty", layer=layer),
    }[stage.kind]


def lines_of(learner: NetLearner, working: Working, stage: Stage) -> list[str]:
    if stage.kind == "input":
        inputs = (
            f"{name} = {show(x, DIGITS)}"
            for name, x in zip(learner.data.feature_names, working.x, strict=True)
        )
        targets = ", ".join(show(t, DIGITS) for t in working.t)
        return [",  ".join([*inputs, f"t = {targets}"])]
    if stage.kind == "error":
        return _error_lines(learner, working)
    write = {"forward": _forward_lines, "delta": _delta_lines, "update": _update_lines}[stage.kind]
    return write(learner, working, stage.layer)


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
        return [_weight_name(learner, layer, unit, index), show(was, TABLE_DIGITS), *known][column]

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
        low, high = UNIT_RANGES.get(net.layers[layer].activation if layer >= 0 else "step", (-1, 1))
        delta = f" δ {show(working.deltas[layer][unit], 2)}" if Stage("delta", layer) in done else ""
        return Unit(name + delta, show(value), bias, (2 * value - low - high) / (high - low), lit=lit)

    def set_initial(layer: int, unit: int, index: int, value: float) -> Change:
        typed = dense_weights(net, start)
        typed[layer][unit][index] = value
        return Change({"weights": typed}, position=Position() if learner.settings.rate else None)

    start = scene.frame.run.state_at(0)
    figure = diagram_of(net, shown_weights(scene), scene.look, unit_at, set_initial, digits=3)
    lit = None if now is None or now.kind in ("input", "error") else now.layer + (now.kind == "delta")
    return replace(figure, lit=lit, note=tr("Click a number to set its initial value."))
