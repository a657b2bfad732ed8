"""The phases of one update, each written out with its numbers."""

from typing import Literal, NamedTuple

import numpy as np

from engine.core.numerals import bracketed, show
from engine.core.text import first_few, tr
from engine.learners.network.learner import NetLearner, Working
from engine.learners.network.models import unit_name

DIGITS, TERMS_WRITTEN, LINES_WRITTEN = 9, 8, 60


class Phase(NamedTuple):
    kind: Literal["input", "forward", "error", "delta", "update"]
    layer: int = -1


def phases_of(learner: NetLearner) -> list[Phase]:
    layers = range(len(learner.net.layers))
    phases = [Phase("input"), *(Phase("forward", layer) for layer in layers)]
    if learner.settings.rate:
        phases += [Phase("error", layers[-1]), *(Phase("delta", layer) for layer in reversed(layers))]
        phases += [Phase("update", layer) for layer in reversed(layers)]
    return phases


def _factor(value: float) -> str:
    return bracketed(show(value, DIGITS))


def _added(terms: list[str]) -> str:
    return first_few(terms, TERMS_WRITTEN, " + ")


def _slope(activation: str, z: float, y: float) -> str:
    return {
        "sigmoid": f"{_factor(y)} × (1 − {_factor(y)})",
        "tanh": f"(1 − {_factor(y)}²)",
        "centred-sigmoid": f"(0.25 − {_factor(y)}²)",
        "gaussian": f"(−2 × {_factor(z)} × {_factor(y)})",
        "relu": "1" if z > 0 else "0",
        "leaky-relu": "1" if z > 0 else "0.01",
    }.get(activation, "1")


def _forward_lines(learner: NetLearner, working: Working, layer: int) -> list[str]:
    net, below, lines = learner.net, [*working.values, working.x][layer - 1], []
    for unit, (bias, *weights) in enumerate(net.block(working.before, layer)[:LINES_WRITTEN]):
        terms = [
            show(bias, DIGITS),
            *(f"{_factor(w)} × {_factor(x)}" for w, x in zip(weights, below, strict=True)),
        ]
        name, z, y = unit_name(net, layer, unit), working.sums[layer][unit], working.values[layer][unit]
        lines += [f"z({name}) = {_added(terms)} = {show(z, DIGITS)}"]
        lines += [f"{name} = {net.layers[layer].activation}({show(z, DIGITS)}) = {show(y, DIGITS)}"]
    return lines


def _error_lines(learner: NetLearner, working: Working) -> list[str]:
    pairs = list(zip(working.t, working.values[-1], strict=True))
    if learner.settings.loss == "squared":
        terms = [f"½({show(t, DIGITS)} − {_factor(y)})²" for t, y in pairs]
        return [f"E = {_added(terms)} = {show(sum((t - y) ** 2 for t, y in pairs) / 2, DIGITS)}"]
    chance = float(working.t @ working.values[-1]) if working.t.any() else 1 - pairs[0][1]
    return [f"E = −ln {_factor(chance)} = {show(-np.log(max(chance, 1e-300)), DIGITS)}"]


def _delta_lines(learner: NetLearner, working: Working, layer: int) -> list[str]:
    net, lines = learner.net, []
    for unit, delta in enumerate(working.deltas[layer][:LINES_WRITTEN]):
        z, y = working.sums[layer][unit], working.values[layer][unit]
        slope = f" × {_slope(net.layers[layer].activation, z, y)}"
        if layer == len(net.layers) - 1:
            error = f"{show(y, DIGITS)} − {_factor(working.t[unit])}"
            if learner.settings.loss == "cross-entropy":  # whose own slope cancels the unit's
                slope = ""
        else:
            above = zip(
                working.deltas[layer + 1], net.block(working.before, layer + 1)[:, 1 + unit], strict=True
            )
            error = _added([f"{_factor(later)} × {_factor(w)}" for later, w in above])
        lines.append(f"δ({unit_name(net, layer, unit)}) = ({error}){slope} = {show(delta, DIGITS)}")
    return lines


def weight_name(learner: NetLearner, layer: int, unit: int, index: int) -> str:
    name = unit_name(learner.net, layer, unit)
    return f"w({unit_name(learner.net, layer - 1, index - 1)}→{name})" if index else f"b({name})"


def _is_textbook(learner: NetLearner, working: Working) -> bool:
    s = learner.settings
    return len(working.rows) == 1 and s.optimiser == "descent" and not s.l1 and not s.l2


def _update_lines(learner: NetLearner, working: Working, layer: int) -> list[str]:
    old, new = (learner.net.block(weights, layer) for weights in (working.before, working.after))
    below, lines = [1.0, *[*working.values, working.x][layer - 1]], []
    for unit, index in (divmod(at, old.shape[1]) for at in range(min(old.size, LINES_WRITTEN))):
        factors = learner.settings.rate, working.deltas[layer][unit], below[index]
        change = "− " + " × ".join(map(_factor, factors))
        if not _is_textbook(learner, working):
            change = f"+ {_factor(new[unit, index] - old[unit, index])}"
        result = (
            f"{change} = {show(new[unit, index], DIGITS)}"
            if index or learner.settings.learn_bias
            else tr("(frozen)")
        )
        lines.append(
            f"{weight_name(learner, layer, unit, index)} = {show(old[unit, index], DIGITS)} {result}"
        )
    return lines


def heading(learner: NetLearner, working: Working, phase: Phase) -> str:
    last = phase.layer == len(learner.net.layers) - 1
    layer = tr("the output layer") if last else tr("hidden layer {n}", n=phase.layer + 1)
    return {
        "input": tr("Row {row} comes in.", row=working.rows[-1] + 1)
        if len(working.rows) == 1
        else tr(
            "A batch of {count} rows comes in. These numbers are for its last, row {row}.",
            count=len(working.rows),
            row=working.rows[-1] + 1,
        ),
        "forward": tr("Forward through {layer}: z = b + Σ w·x", layer=layer),
        "error": tr("The error of this row"),
        "delta": tr("Back through {layer}: δ = ∂E/∂z", layer=layer),
        "update": tr("Update {layer}: w − rate × δ × input", layer=layer)
        if _is_textbook(learner, working)
        else tr("Update {layer}, with the batch, the optimiser and any penalty", layer=layer),
    }[phase.kind]


def lines_of(learner: NetLearner, working: Working, phase: Phase) -> list[str]:
    if phase.kind == "input":
        inputs = (
            f"{name} = {show(x, DIGITS)}"
            for name, x in zip(learner.data.feature_names, working.x, strict=True)
        )
        targets = ", ".join(show(t, DIGITS) for t in working.t)
        return [",  ".join([*inputs, f"t = {targets}"])]
    if phase.kind == "error":
        return _error_lines(learner, working)
    write = {"forward": _forward_lines, "delta": _delta_lines, "update": _update_lines}[phase.kind]
    return write(learner, working, phase.layer)
