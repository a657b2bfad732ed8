"""The phases of one update, each written out with its numbers."""

from dataclasses import dataclass
from html import escape
from typing import Literal, NamedTuple

import numpy as np

from engine.core.numerals import bracketed, show
from engine.core.text import tr
from engine.figures.kinds import WHOLE_UNIT, Part
from engine.figures.typeset import Equation, about, chained, symbol, typeset, unbroken
from engine.learners.network.learner import NetLearner, Working
from engine.learners.network.models import unit_name

TERMS_WRITTEN, LINES_WRITTEN = 8, 60
Lines = tuple[list[Equation], list[Equation]]  # the rule, and the numbers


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


def weight_name(learner: NetLearner, layer: int, unit: int, index: int) -> str:
    name = unit_name(learner.net, layer, unit)
    return f"w({unit_name(learner.net, layer - 1, index - 1)}→{name})" if index else f"b({name})"


def _is_textbook(learner: NetLearner, working: Working) -> bool:
    s = learner.settings
    return len(working.rows) == 1 and s.optimiser == "descent" and not s.l1 and not s.l2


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
        "forward": tr("Forward through {layer}", layer=layer),
        "error": tr("The error of this row"),
        "delta": tr("Back through {layer}", layer=layer),
        "update": tr("Update {layer}", layer=layer)
        if _is_textbook(learner, working)
        else tr("Update {layer}, with the batch, the optimiser and any penalty", layer=layer),
    }[phase.kind]


def _added(terms: list[str]) -> str:
    return chained(terms if len(terms) <= TERMS_WRITTEN else [*terms[: TERMS_WRITTEN - 1], "…"])


def _slope(activation: str, z: str, y: str, positive: bool | None = None) -> str:
    """The activation's derivative, from its sum and its value: as symbols, or as numbers."""
    if activation in ("relu", "leaky-relu"):
        below = "0" if activation == "relu" else "0.01"
        return {True: "1", False: below, None: f"<i>f</i>′({z})"}[positive]
    return {
        "sigmoid": f"{y} × (1 − {y})",
        "tanh": f"(1 − {y}²)",
        "centred-sigmoid": f"(0.25 − {y}²)",
        "gaussian": f"(−2 × {z} × {y})",
    }.get(activation, "1")


@dataclass(frozen=True)
class Arithmetic:
    """Each phase as its rule in symbols, and then its numbers."""

    learner: NetLearner
    working: Working
    digits: int

    def _number(self, value: float, part: Part | None = None, *, factor: bool = True) -> str:
        text = show(value, self.digits)
        text = bracketed(text) if factor else text
        return about(part, text) if part else text

    def _result(self, value: float, part: Part | None = None) -> str:
        return self._number(value, part, factor=False)

    def _value(self, layer: int, unit: int, *, factor: bool = True) -> str:
        value = [*self.working.values, self.working.x][layer][unit]
        return self._number(value, (layer, unit, WHOLE_UNIT), factor=factor)

    def _weight(self, layer: int, unit: int, index: int, *, factor: bool = True) -> str:
        value = self.learner.net.block(self.working.before, layer)[unit, index]
        return self._number(value, (layer, unit, index), factor=factor)

    def _delta(self, layer: int, unit: int, *, factor: bool = True) -> str:
        return self._number(self.working.deltas[layer][unit], (layer, unit, WHOLE_UNIT), factor=factor)

    def _symbol(self, letter: str, layer: int, unit: int) -> str:
        name = unit_name(self.learner.net, layer, unit)
        return about((layer, unit, WHOLE_UNIT), symbol(letter, name) if letter else typeset(name))

    def _letter(self, layer: int) -> str:
        """That stands for any unit of a layer."""
        return typeset(unit_name(self.learner.net, layer, 0)[0])

    def _units(self, layer: int) -> range:
        return range(min(self.learner.net.layers[layer].units, LINES_WRITTEN))

    def _inputs(self, _layer: int) -> Lines:
        names = enumerate(self.learner.data.feature_names[:LINES_WRITTEN])
        lines = [Equation(typeset(name), self._value(-1, unit, factor=False)) for unit, name in names]
        return [], [*lines, Equation(typeset("t"), ", ".join(map(self._result, self.working.t)))]

    def _forward(self, layer: int) -> Lines:
        net, lines = self.learner.net, []
        function = escape(net.layers[layer].activation)
        sources = range(min(net.widths[layer], TERMS_WRITTEN))
        for unit in self._units(layer):
            products = (
                f"{self._weight(layer, unit, 1 + at)} × {self._value(layer - 1, at)}" for at in sources
            )
            z = self._result(self.working.sums[layer][unit], (layer, unit, WHOLE_UNIT))
            total = _added([self._weight(layer, unit, 0, factor=False), *products])
            y = self._value(layer, unit, factor=False)
            lines += [Equation(self._symbol("z", layer, unit), total, z)]
            lines += [Equation(self._symbol("", layer, unit), f"{function}({z})", y)]
        value = f"{self._letter(layer)} = {function}({typeset('z')})"
        rule = f"{typeset('b + Σ w')} {self._letter(layer - 1)},&emsp;{value}"
        return [Equation(typeset("z"), rule)], lines

    def _error(self, layer: int) -> Lines:
        t, y, error = self.working.t, self.working.values[-1], typeset("E")
        if self.learner.settings.loss == "squared":
            terms = [
                f"½({self._result(t[unit])} − {self._value(layer, unit)})²" for unit in self._units(layer)
            ]
            total = self._result(float(((t - y) ** 2).sum()) / 2)
            return [Equation(error, typeset("Σ ½(t − y)²"))], [Equation(error, _added(terms), total)]
        chance = float(t @ y) if t.any() else 1 - y[0]
        rule = "−Σ t ln y" if len(t) > 1 else "−ln y" if t.any() else "−ln(1 − y)"
        total = self._result(-np.log(max(chance, 1e-300)))
        return [Equation(error, typeset(rule))], [
            Equation(error, unbroken(f"−ln {self._number(chance)}"), total)
        ]

    def _deltas(self, layer: int) -> Lines:
        net, lines = self.learner.net, []
        activation, is_last = net.layers[layer].activation, layer == len(net.layers) - 1
        cancels = is_last and self.learner.settings.loss == "cross-entropy"  # its slope and the unit's
        for unit in self._units(layer):
            if is_last:
                error = unbroken(
                    f"{self._value(layer, unit, factor=False)} − {self._number(self.working.t[unit])}"
                )
            else:
                above = self._units(layer + 1)
                error = _added(
                    [f"{self._delta(layer + 1, k)} × {self._weight(layer + 1, k, 1 + unit)}" for k in above]
                )
            z = self.working.sums[layer][unit]
            slope = _slope(activation, self._number(z), self._value(layer, unit), bool(z > 0))
            right = error if cancels else f"({error}) {unbroken(f'× {slope}')}"
            lines.append(
                Equation(self._symbol("δ", layer, unit), right, self._delta(layer, unit, factor=False))
            )
        slope = "" if cancels else f" × {_slope(activation, typeset('z'), self._letter(layer))}"
        rule = f"∂<i>E</i>/∂<i>z</i> = {typeset('(y − t)' if is_last else '(Σ δ w)')}{slope}"
        return [Equation(typeset("δ"), rule)], lines

    def _updates(self, layer: int) -> Lines:
        net, settings, lines = self.learner.net, self.learner.settings, []
        old, new = (net.block(weights, layer) for weights in (self.working.before, self.working.after))
        textbook = _is_textbook(self.learner, self.working)
        for unit, index in (divmod(at, old.shape[1]) for at in range(min(old.size, LINES_WRITTEN))):
            part, target = (layer, unit, index), unit_name(net, layer, unit)
            name = (
                symbol("w", f"{unit_name(net, layer - 1, index - 1)}→{target}")
                if index
                else symbol("b", target)
            )
            source = self._value(layer - 1, index - 1) if index else "1"
            change = f"− {self._number(settings.rate)} × {self._delta(layer, unit)} × {source}"
            if not textbook:
                change = f"+ {self._number(new[unit, index] - old[unit, index])}"
            moves = index or settings.learn_bias
            right = (
                f"{self._weight(*part, factor=False)} {unbroken(change if moves else escape(tr('(frozen)')))}"
            )
            lines.append(
                Equation(about(part, name), right, self._result(new[unit, index], part) if moves else "")
            )
        rule = f"{typeset('w − η × δ')} × {self._letter(layer - 1)}" if textbook else typeset("w + Δw")
        return [Equation(typeset("w") + "′", rule)], lines

    def of(self, phase: Phase) -> Lines:
        return {
            "input": self._inputs,
            "forward": self._forward,
            "error": self._error,
            "delta": self._deltas,
            "update": self._updates,
        }[phase.kind](phase.layer)
