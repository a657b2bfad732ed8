"""The perceptron's rule.

Exact arithmetic runs on integers over common denominators, which is some thirty times faster than
Fraction. Floating point runs through the same lines with every denominator 1.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from operator import add, mul
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.learner import Learner, Metrics, Stretch, check_inputs
from engine.numerals import Number, exact_text, show_exact
from engine.perceptron.settings import MAX_INPUTS, MAX_ROWS, PerceptronSettings
from engine.table import Table
from engine.text import InputError, mark, tr

Vector = tuple[float, ...]  # (bias, w1, …) or (bias input, x1, …); integers unless in floating point
REMEMBERED_EPOCHS = 20_000


class Step(NamedTuple):
    row: int
    before: Vector
    z: float
    y: int
    mistake: bool
    factor: int  # Δw = rate × factor × x
    after: Vector


class Scaled(NamedTuple):
    """Inputs are over `x_unit`, weights over `w_unit`, and sums over their product."""

    x_unit: int
    w_unit: int
    rows: list[Vector]
    start: Vector
    rate: float
    threshold: float
    band: float


def _targets(table: Table) -> list[int]:
    column = table.values[:, -1]
    if len(table.labels) > 2:
        raise InputError(
            tr("A perceptron tells two classes apart, but the table has {count}.", count=len(table.labels))
        )
    low = -1 if np.sum(column == -1) > np.sum(column == 0) else 0
    for row in np.flatnonzero((column != 1) & (column != low)):
        value = table.text(int(row), len(table.names) - 1)
        raise InputError(
            tr("Row {row} has the target {value}. Use 0 and 1, or −1 and +1.", row=row + 1, value=value)
        )
    return [int(target) for target in column]


class Perceptron(Learner[Vector]):
    metrics = ("wrong", "updates")
    curve_label = mark("rows still wrong")
    stops_for_good = holds_gil = True
    table: Table

    def __init__(
        self,
        settings: PerceptronSettings,
        table: Table,
        initial: Sequence[Fraction] = (),
        exercise: str = "",
    ) -> None:
        self.settings, self.table, self.exercise = settings, table, exercise
        self.seeded = bool(exercise) and settings.gate == "exercise"
        self.columns, self.inputs = len(table.names), len(table.names) - 1
        if not 1 <= self.inputs <= MAX_INPUTS or len(table) > MAX_ROWS:
            message = tr(
                "A perceptron takes 1 to 16 inputs and up to 1,000 rows; this table has {inputs} and {rows}.",
                inputs=self.inputs,
                rows=f"{len(table):,}",
            )
            raise InputError(message)
        self.initial = tuple(settings.weights or initial or [Fraction(0)] * self.columns)
        if len(self.initial) != self.columns:
            message = tr(
                "weights needs {needed} numbers, the bias and one for each input, but has {given}.",
                needed=self.columns,
                given=len(self.initial),
            )
            raise InputError(message)
        self.targets = _targets(table)
        self.low = min(0, *self.targets)
        self.exact = settings.arithmetic == "exact"
        # What training has found so far. A run has no randomness, so these hold for every replay.
        self.cycle: tuple[int, int] | None = None  # two epochs that end in the same weights
        self.departure: tuple[int, Step, Step] | None = None  # the epoch, in floating point and exactly
        self._seen: dict[Vector, int] = {}
        self._twin: tuple[int, Vector] | None = None
        self.trace = lru_cache(max(4, 8000 // len(table)))(self._trace)

    @cached_property
    def exact_rows(self) -> list[tuple[Fraction, ...]]:
        return self._with_bias_input(self.table, range(self.inputs))

    def _with_bias_input(self, table: Table, order: Sequence[int]) -> list[tuple[Fraction, ...]]:
        first = Fraction(self.settings.bias_input)
        return [(first, *(table.exact(row, d) for d in order)) for row in range(len(table))]

    @cached_property
    def exact_twin(self) -> "Perceptron":
        return Perceptron(self.settings.model_copy(update={"arithmetic": "exact"}), self.table, self.initial)

    @cached_property
    def scaled(self) -> Scaled:
        s, x_unit, w_unit = self.settings, 1, 1
        if self.exact:
            x_unit = math.lcm(*{x.denominator for row in self.exact_rows for x in row})
            others = (number.denominator for number in (*self.initial, s.threshold, s.band))
            w_unit = math.lcm(s.rate.denominator * x_unit, *others)
        if x_unit * w_unit > 10**1000:
            raise InputError(tr("The fractions have too many different denominators to add exactly."))

        def over(unit: int, *numbers: Fraction) -> Vector:
            return tuple(n.numerator * unit // n.denominator if self.exact else float(n) for n in numbers)

        rows = [over(x_unit, *row) for row in self.exact_rows]
        rate, bounds = over(w_unit // x_unit, s.rate), over(w_unit * x_unit, s.threshold, s.band)
        return Scaled(x_unit, w_unit, rows, over(w_unit, *self.initial), *rate, *bounds)

    def _number(self, scaled: Any, unit: int) -> Number:
        return Fraction(scaled, unit) if self.exact else float(scaled)

    def numbers(self, weights: Vector) -> list[Number]:
        return [self._number(weight, self.scaled.w_unit) for weight in weights]

    def floats(self, weights: Vector) -> Floats:
        return np.array([weight / self.scaled.w_unit for weight in weights])

    def shown(self, weights: Vector) -> list[str]:
        return [show_exact(weight) for weight in self.numbers(weights)]

    def sum_of(self, step: Step) -> Number:
        return self._number(step.z, self.scaled.w_unit * self.scaled.x_unit)

    def respond(self, weights: Vector, x: Sequence[Any]) -> tuple[float, int, bool]:
        """The sum z, the output y, and whether it is undecided."""
        # Left to right, as by hand: since Python 3.12, sum() would correct the rounding of floats.
        z = reduce(add, map(mul, weights, x))
        threshold, tie = self.scaled.threshold, self.settings.tie
        if tie == "undecided" and abs(z - threshold) <= self.scaled.band:
            return z, 0, True
        return z, 1 if z > threshold or (tie == "on" and z == threshold) else self.low, False

    def step(self, weights: Vector, row: int) -> Step:
        x, t = self.scaled.rows[row], self.targets[row]
        z, y, undecided = self.respond(weights, x)
        if y == t and not undecided:
            return Step(row, weights, z, y, False, 0, weights)
        factor = t - y if self.settings.rule == "error" else (1 if t == 1 else -1)
        change = self.scaled.rate * factor
        return Step(
            row, weights, z, y, True, factor, tuple(w + change * xi for w, xi in zip(weights, x, strict=True))
        )

    def _trace(self, weights: Vector) -> list[Step]:
        """The steps of the epoch that starts from these weights."""
        steps = []
        for row in range(len(self.targets)):
            steps.append(self.step(weights, row))
            weights = steps[-1].after
        return steps

    def answers(self, weights: Vector) -> list[tuple[float, int, bool]]:
        return [self.respond(weights, x) for x in self.scaled.rows]

    def wrong_rows(self, answers: Sequence[tuple[float, int, bool]]) -> list[int]:
        return [row for row, (_z, y, undecided) in enumerate(answers) if undecided or y != self.targets[row]]

    def start(self) -> Vector:
        self._seen.setdefault(self.scaled.start, 0)
        if not self.exact and self._twin is None:
            self._twin = 1, self.exact_twin.scaled.start
        return self.scaled.start

    def advance(self, state: Vector, epoch: int, count: int, to_goal: bool) -> Stretch[Vector]:
        # One epoch at a time while the run is short, so that each has a checkpoint to show exactly.
        records = []
        for number in range(epoch, epoch + min(count, 1 + epoch // 2048)):
            steps = self.trace(state)
            state, updates = steps[-1].after, sum(step.mistake for step in steps)
            records.append(self.measure(state, updates))
            self._compare_with_exact(number, steps)
            if not updates:
                break
            self._remember(number, state)
        return Stretch(state, np.array(records))

    def _remember(self, epoch: int, weights: Vector) -> None:
        if self.cycle is None and self._seen.get(weights, epoch) < epoch:
            self.cycle = self._seen[weights], epoch
        elif self.cycle is None and (epoch < REMEMBERED_EPOCHS or epoch % 4096 == 0):
            self._seen[weights] = epoch

    def _compare_with_exact(self, epoch: int, steps: list[Step]) -> None:
        if self._twin and self._twin[0] == epoch and self.departure is None:
            exact = self.exact_twin.trace(self._twin[1])
            differing = (
                (a, b) for a, b in zip(steps, exact, strict=True) if (a.y, a.mistake) != (b.y, b.mistake)
            )
            self.departure = next(((epoch, *pair) for pair in differing), None)
            self._twin = epoch + 1, exact[-1].after

    def measure(self, state: Vector, updates: float = math.nan) -> Floats:
        return np.array([len(self.wrong_rows(self.answers(state))), updates, *self.floats(state)])

    def converged(self, metrics: Metrics) -> bool:
        return metrics["updates"] == 0

    def cycling(self, epoch: int) -> bool:
        return self.cycle is not None and epoch >= self.cycle[1]

    def steps(self, state: Vector, epoch: int) -> int:
        return len(self.targets)

    def partway(self, state: Vector, epoch: int, steps: int) -> Vector:
        return self.trace(state)[steps - 1].after

    def weights(self, state: Vector) -> list[Any]:
        return [exact_text(weight) if self.exact else weight for weight in self.numbers(state)]

    def with_weights(self, state: Vector, weights: list[Any]) -> Vector:
        if weights != self.weights(state):  # every machine computes the same, so the file was altered
            raise ValueError(weights)
        return state

    def entry(self, metrics: Metrics, state: Callable[[], Vector]) -> dict[str, Any]:
        counts = {name: int(metrics[name]) for name in ("updates", "wrong") if not math.isnan(metrics[name])}
        return {"weights": self.weights(state()), **counts}

    def predict(self, state: Vector, inputs: Table) -> list[list[Any]]:
        check_inputs(inputs, self.inputs)
        rows = [
            [x * self.scaled.x_unit if self.exact else float(x) for x in row]
            for row in self._with_bias_input(inputs, inputs.order_of(self.table.names[:-1]))
        ]
        outputs = [self.respond(state, row)[1] for row in rows]
        labels = self.table.labels
        return [[labels[y] if 0 <= y < len(labels) else y] for y in outputs]
