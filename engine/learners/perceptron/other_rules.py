"""Hebb's rule and the delta rule, which update on every row, right or wrong."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from engine.core.arrays import Floats
from engine.core.numerals import Number, show, show_exact
from engine.core.table import Table
from engine.core.text import N_
from engine.learners.learner import Metrics, Stretch
from engine.learners.perceptron.learner import Perceptron, PerceptronState
from engine.learners.perceptron.rule import Step, Vector, take_step

EXACT_DIGITS, SHOWN_LENGTH, WRITTEN_LENGTH = 75, 11, 80
SETTLED, BLOWN_UP = 1e-6, 10**30


class Hebb(Perceptron):
    """One pass is the whole rule. Another only adds the same again."""

    stops_for_good = False
    success_label = N_("every row right")

    def converged(self, metrics: Metrics) -> bool:
        return True

    def solved(self, state: PerceptronState, metrics: Metrics) -> bool:
        return not metrics["wrong"] and not math.isnan(metrics["updates"])


class Adaline(Hebb):
    """Widrow and Hoff's rule. Each step lengthens the fractions, so they are cut at EXACT_DIGITS places."""

    metrics = ("wrong", "updates", "squared_error", "change")
    curve, curve_label = 2, N_("squared error")

    def _classes(self) -> list[int]:
        """Its targets may be any numbers; they are then drawn by their side of the threshold."""
        column = self.table.values[:, -1]
        self.has_classes = bool(self.table.labels) or any(np.isin(column, (low, 1)).all() for low in (0, -1))
        if self.has_classes:
            return super()._classes()
        return [1 if target > self.settings.threshold else -1 for target in column]

    def _units(self) -> tuple[int, int]:
        x_unit, w_unit = super()._units()
        w_unit = math.lcm(w_unit, *{self.target(row).denominator for row in range(len(self.table))})
        growth = self.settings.rate.denominator * x_unit**2  # of the denominator, at each step
        steps = int(EXACT_DIGITS / math.log10(growth)) if growth > 1 else 0
        return x_unit, w_unit * growth ** max(1, steps)

    def _largest(self) -> int:
        return BLOWN_UP**2 * self.scaled.w_unit

    @cached_property
    def _scaled_targets(self) -> list[Any]:
        targets = map(self.target, range(len(self.table)))
        return [int(t * self.scaled.convention.unit) if self.exact else float(t) for t in targets]

    def _trace(self, weights: Vector) -> list[Step]:
        steps, scaled, most = [], self.scaled, self._largest()
        for row, (x, t) in enumerate(zip(scaled.rows, self._scaled_targets, strict=True)):
            steps.append(take_step(row, weights, x, t, scaled.convention))
            if max(map(abs, steps[-1].after)) > most:  # it has diverged, and its digits must not run away
                steps[-1] = steps[-1]._replace(after=weights, factor=BLOWN_UP * scaled.convention.unit)
            weights = steps[-1].after
        return steps

    def advance(
        self, state: PerceptronState, epoch: int, count: int, to_goal: bool
    ) -> Stretch[PerceptronState]:
        records, unit = list[Floats](), self.scaled.convention.unit
        for number in range(epoch, epoch + min(count, 1 + epoch // 2048)):
            steps = self.trace(state.values)
            errors = [step.factor / unit for step in steps]
            if max(map(abs, errors)) >= BLOWN_UP:
                return Stretch(state, np.reshape(records, (-1, self.record_size)), diverged=True)
            before, state = self.floats(state.values), self._after(state, number, steps)
            change = np.abs(self.floats(state.values) - before).max() / float(self.settings.rate)
            squares = math.fsum(error**2 for error in errors)
            records.append(self.measure(state, sum(bool(step.factor) for step in steps), squares, change))
            if to_goal and change < SETTLED:
                break
        return Stretch(state, np.array(records))

    def converged(self, metrics: Metrics) -> bool:
        return metrics["change"] < SETTLED

    def solved(self, state: PerceptronState, metrics: Metrics) -> bool:
        return super().solved(state, metrics) if self.has_classes else self.converged(metrics)

    def text(self, number: Number) -> str:
        whole = show_exact(number)
        return whole if len(whole) <= SHOWN_LENGTH else show(float(number), 4)

    def weights(self, state: PerceptronState) -> list[Any]:
        written = zip(super().weights(state), self.floats(state.values).tolist(), strict=True)
        return [text if len(str(text)) <= WRITTEN_LENGTH else repr(number) for text, number in written]

    def entry(self, record: Floats) -> dict[str, Any]:
        found, squares = super().entry(record), self.named(record)["squared_error"]
        found |= {} if math.isnan(squares) else {"squared_error": squares}
        return {key: value for key, value in found.items() if self.has_classes or key != "wrong"}

    def predict(self, state: PerceptronState, inputs: Table) -> list[list[Any]]:
        if self.has_classes:
            return super().predict(state, inputs)
        bias, *w = self.floats(state.values)
        return [[z] for z in (bias * self.settings.bias_input + inputs.values @ w).tolist()]
