"""The phases of one update, each as its rule in symbols and then in numbers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from html import escape
from itertools import chain, islice, product
from typing import Literal, NamedTuple

import numpy as np

from engine.core.arrays import Floats
from engine.core.numerals import bracketed, show, show_exact
from engine.core.text import tr
from engine.figures.kinds import WHOLE_UNIT, Part
from engine.figures.typeset import Equation, about, chained, symbol, typeset, unbroken
from engine.learners.network.hand_built import HandLearner
from engine.learners.network.learner import NetLearner
from engine.learners.network.models import unit_name
from engine.learners.network.pencil import Working, is_textbook
from engine.panels.network import rules

TERMS_WRITTEN, LINES_WRITTEN = 8, 60
Lines = tuple[list[Equation], list[Equation]]  # the rule, and the numbers


class Phase(NamedTuple):
    kind: Literal["input", "forward", "error", "delta", "update"]
    layer: int = -1
    asking: bool = False  # its results are still hidden


def phases_of(learner: NetLearner, hide: bool) -> list[Phase]:
    layers = range(len(learner.net.layers))
    phases = [Phase("forward", layer) for layer in layers]
    if learner.settings.rate:
        phases += [Phase("error", layers[-1]), *(Phase("delta", layer) for layer in reversed(layers))]
        phases += [Phase("update", layer) for layer in reversed(layers)]
    return [
        Phase("input"),
        *(phase._replace(asking=asking) for phase in phases for asking in (True, False)[not hide :]),
    ]


def weight_name(learner: NetLearner, layer: int, unit: int, index: int) -> str:
    name = unit_name(learner.net, layer, unit)
    return f"w({unit_name(learner.net, layer - 1, index - 1)}→{name})" if index else f"b({name})"


def heading(learner: NetLearner, working: Working, phase: Phase) -> str:
    last = phase.layer == len(learner.net.layers) - 1
    layer = tr("the output layer") if last else tr("hidden layer {n}", n=phase.layer + 1)
    return {
        "input": tr("Row {row} comes in.", row=working.rows[-1] + 1)
        if len(working.rows) == 1
        else tr("A batch of {count} rows comes in.", count=len(working.rows)),
        "forward": tr("Forward through {layer}", layer=layer),
        "error": tr("The error of this row") if len(working.rows) == 1 else tr("The error of each row"),
        "delta": tr("Back through {layer}", layer=layer),
        "update": tr("Update {layer}", layer=layer),
    }[phase.kind]


def _added(terms: Iterable[str]) -> str:
    first = list(islice(terms, TERMS_WRITTEN + 1))
    return chained(first if len(first) <= TERMS_WRITTEN else [*first[: TERMS_WRITTEN - 1], "…"])


def _times(left: str, right: str) -> str:
    return f"{left} {unbroken(f'× {right}')}"


@dataclass(frozen=True)
class Arithmetic:
    learner: HandLearner
    working: Working
    digits: int
    asking: bool = False  # then the results of the phase stand as question marks

    def _number(self, value: float, part: Part | None = None, *, factor: bool = True) -> str:
        s = self.learner.settings
        text = show_exact(float(f"{value:.14g}")) if s.round_stages else show(value, self.digits)
        text = bracketed(text) if factor else text
        return about(part, text) if part else text

    def _result(self, value: float, part: Part | None = None, *, factor: bool = False) -> str:
        return "?" if self.asking else self._number(value, part, factor=factor)

    def _value(self, row: int, layer: int, unit: int, *, factor: bool = True) -> str:
        return self._number(self.working.values[layer][row, unit], (layer, unit, WHOLE_UNIT), factor=factor)

    def _weight(self, layer: int, unit: int, index: int, *, factor: bool = True) -> str:
        value = self.learner.net.block(self.working.before, layer)[unit, index]
        return self._number(value, (layer, unit, index), factor=factor)

    def _delta(self, row: int, layer: int, unit: int) -> str:
        return self._number(self.working.deltas[layer][row, unit], (layer, unit, WHOLE_UNIT))

    def _of_row(self, row: int, html: str) -> str:
        return html if len(self.working.rows) == 1 else f"{html}[{self.working.rows[row] + 1}]"

    def _symbol(self, letter: str, row: int, layer: int, unit: int) -> str:
        name = unit_name(self.learner.net, layer, unit)
        return self._of_row(
            row, about((layer, unit, WHOLE_UNIT), symbol(letter, name) if letter else typeset(name))
        )

    def _letter(self, layer: int) -> str:
        """That stands for any unit of a layer."""
        return unit_name(self.learner.net, layer, 0)[0]

    def _places(self, count: int) -> Iterator[tuple[int, int]]:
        """Each row of the batch with each of so many units."""
        return islice(product(range(min(len(self.working.rows), LINES_WRITTEN)), range(count)), LINES_WRITTEN)

    def _inputs(self, _layer: int) -> Lines:
        names, lines = self.learner.data.feature_names, []
        for row, unit in self._places(len(names)):
            lines.append(
                Equation(self._of_row(row, typeset(names[unit])), self._value(row, -1, unit, factor=False))
            )
            if unit == len(names) - 1 and self.learner.has_targets:
                lines.append(
                    Equation(
                        self._of_row(row, typeset("t")), ", ".join(map(self._result, self.working.t[row]))
                    )
                )
        return [], lines

    def _forward(self, layer: int) -> Lines:
        net, lines = self.learner.net, []
        function, sums = net.layers[layer].activation, self.working.sums[layer]
        for row, unit in self._places(net.layers[layer].units):
            part = layer, unit, WHOLE_UNIT
            products = (
                f"{self._weight(layer, unit, 1 + at)} × {self._value(row, layer - 1, at)}"
                for at in range(net.widths[layer])
            )
            total, z = (
                _added(chain([self._weight(layer, unit, 0, factor=False)], products)),
                self._result(sums[row, unit], part),
            )
            applied = f"{function}({z})"
            if function == "softmax":
                applied = f"exp({z}) / ({_added(f'exp({self._result(each)})' for each in sums[row])})"
            lines += [Equation(self._symbol("z", row, layer, unit), total, z)]
            y = self._result(self.working.values[layer][row, unit], part)
            lines += [Equation(self._symbol("", row, layer, unit), applied, y)]
        return rules.forward(function, self._letter(layer - 1), self._letter(layer)), lines

    def _error(self, layer: int) -> Lines:
        loss, lines, outputs = self.learner.settings.loss, [], self.learner.net.outputs
        is_softmax = self.learner.data.output == "softmax"

        def term(row: int, unit: int) -> str:
            wanted, y = self.working.t[row, unit], self._value(row, layer, unit)
            t = self._number(wanted, factor=False)
            if loss != "cross-entropy":
                return f"{'½' * (loss == 'squared')}({t} − {y})²"
            return f"{t} × ln {y}" + ("" if is_softmax else f" + {self._number(1 - wanted)} × ln(1 − {y})")

        for row, _one in self._places(1):
            total = _added(term(row, unit) for unit in range(outputs))
            right = {"cross-entropy": f"−({total})", "mean-squares": f"({total}) / {outputs}"}.get(
                loss, total
            )
            lines.append(
                Equation(self._of_row(row, typeset("E")), right, self._result(self.working.errors[row, 0]))
            )
        return rules.error(self.learner), lines

    def _output_error(self, row: int, unit: int) -> str:
        """∂E/∂y"""
        y = self._value(row, len(self.learner.net.layers) - 1, unit, factor=False)
        return unbroken(
            f"{rules.error_factor(self.learner)}({y} − {self._number(self.working.t[row, unit])})"
        )

    def _deltas(self, layer: int) -> Lines:
        net, lines, is_last = self.learner.net, [], layer == len(self.learner.net.layers) - 1
        activation = net.layers[layer].activation
        for row, unit in self._places(net.layers[layer].units):
            z, y = self.working.sums[layer][row, unit], self._value(row, layer, unit)
            slope = rules.slope(activation, self._number(z), y, bool(z > 0))
            if not is_last:
                above = range(net.layers[layer + 1].units)
                terms = (
                    f"{self._delta(row, layer + 1, k)} × {self._weight(layer + 1, k, 1 + unit)}"
                    for k in above
                )
                right = _times(f"({_added(terms)})", slope)
            elif self.learner.settings.loss == "cross-entropy":
                right = self._output_error(row, unit)
            elif activation == "softmax":
                mean = _added(
                    f"{self._value(row, layer, k)} × {self._output_error(row, k)}" for k in range(net.outputs)
                )
                right = _times(f"({self._output_error(row, unit)} − ({mean}))", y)
            else:
                right = _times(self._output_error(row, unit), slope)
            delta = self._result(self.working.deltas[layer][row, unit], (layer, unit, WHOLE_UNIT))
            lines.append(Equation(self._symbol("δ", row, layer, unit), right, delta))
        return rules.delta(self.learner, layer, self._letter(layer)), lines

    def _by_row(self, part: Part) -> Iterator[str]:
        """δ × x"""
        layer, unit, index = part
        for row in range(len(self.working.rows)):
            source = self._value(row, layer - 1, index - 1) if index else "1"
            yield f"{self._delta(row, layer, unit)} × {source}"

    def _gradient(self, part: Part) -> tuple[str, float]:
        s, rows, w = self.learner.settings, len(self.working.rows), self._stored(self.working.before, 0, part)
        right, g = _added(self._by_row(part)), self.working.gradients[part[0]][part[1:]]
        right = f"({right}) / {rows}" if rows > 1 and s.reduce == "mean" else right
        for penalty, slope in ((s.l1, np.sign(w)), (s.l2, w)) if part[2] else ():
            term = f"+ {self._number(penalty)} × {self._number(slope)}"
            right += f" {unbroken(term)}" if penalty else ""
            g += penalty * slope
        return right, float(g)

    def _stored(self, state: Floats, vector: int, part: Part) -> float:
        """A weight, or one of the optimiser's memories of it."""
        return float(self.learner.net.block(state[vector * self.learner.net.size :], part[0])[part[1:]])

    def _step(self, part: Part, g: str) -> tuple[list[Equation], str]:
        """What the optimiser keeps of a weight, and the step that the rate multiplies."""
        s, (before, after) = self.learner.settings, (self.working.before, self.working.after)
        names = {"descent": "", "adam": "mv"}.get(s.optimiser, "v")
        old = {name: self._number(self._stored(before, k, part)) for k, name in enumerate(names, 1)}
        new = {name: self._stored(after, k, part) for k, name in enumerate(names, 1)}
        if s.optimiser == "adam":
            betas = zip("mv", s.constants, strict=False)
            new |= {name.upper(): new[name] / (1 - beta ** after[-1]) for name, beta in betas}
        constants = dict(zip(("b1", "b2", "e"), (show_exact(each) for each in s.constants), strict=True))
        numbers = constants | {"g": g, "n": round(after[-1]), "mu": show_exact(s.momentum)}
        numbers |= {f"old_{name}": text for name, text in old.items()}
        numbers |= {name: self._result(value, factor=True) for name, value in new.items()}
        memories, step = rules.optimiser(s)
        lines = [
            Equation(
                rules.SYMBOLS[name], chained(formula.format(**numbers).split(" + ")), self._result(new[name])
            )
            for name, formula in memories.items()
        ]
        return lines, step.format(**numbers)

    def _updates(self, layer: int) -> Lines:
        net, s, lines = self.learner.net, self.learner.settings, list[Equation]()
        textbook = is_textbook(s, len(self.working.rows))
        for unit, index in islice(
            np.ndindex(self.working.gradients[layer].shape), LINES_WRITTEN // (1 if textbook else 2)
        ):
            part, target = (layer, unit, index), unit_name(net, layer, unit)
            name = (
                symbol("w", f"{unit_name(net, layer - 1, index - 1)}→{target}")
                if index
                else symbol("b", target)
            )
            old = self._weight(*part, factor=False)
            if not (index or s.learn_bias):
                lines.append(Equation(about(part, name), f"{old} {escape(tr('(frozen)'))}"))
                continue
            step = next(self._by_row(part))
            if not textbook:
                right, g = self._gradient(part)
                memories, step = self._step(part, self._result(g, factor=True))
                lines += [Equation(about(part, typeset("g")), right, self._result(g)), *memories]
            right = _times(chained([old, self._number(self.working.rate)], "−"), step)
            lines.append(
                Equation(
                    about(part, name), right, self._result(self._stored(self.working.after, 0, part), part)
                )
            )
        return rules.update(s, len(self.working.rows), self._letter(layer - 1)), lines

    def of(self, phase: Phase) -> Lines:
        own = replace(self, asking=phase.asking)
        return {
            "input": own._inputs,
            "forward": own._forward,
            "error": own._error,
            "delta": own._deltas,
            "update": own._updates,
        }[phase.kind](phase.layer)
