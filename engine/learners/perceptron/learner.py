"""The perceptron on a table. The other rules for one unit extend it.

Exact arithmetic runs on integers over common denominators, which is some thirty times faster than
Fraction. Floating point runs through the same lines with every denominator 1.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.arrays import Floats
from engine.core.numerals import MAX_EPOCHS, Number, exact_text, show_exact
from engine.core.settings import Misfit
from engine.core.table import Table
from engine.core.text import N_, InputError, tr
from engine.learners.learner import Learner, Metrics, Stretch
from engine.learners.perceptron.rule import (
    Convention,
    Step,
    Vector,
    output_for,
    respond,
    take_step,
    weighted_sum,
)
from engine.learners.perceptron.settings import MAX_INPUTS, MAX_ROWS, PerceptronSettings

STEPS_IN_VIEW = 2000  # of the step table
MANY_ROWS = 50  # from here it is quicker to sum whole columns
DIGIT_BITS = 52  # a float holds these exactly


class Departure(NamedTuple):
    """The first step at which floating point answers differently from exact arithmetic."""

    epoch: int
    rounded: Step
    exact: Step


class PerceptronState(NamedTuple):
    """A perceptron's state. In floating point, an exact run keeps step with it until they part."""

    values: Vector
    exact: Vector = ()
    departure: Departure | None = None


class Scaled(NamedTuple):
    """Inputs are over `x_unit`, weights over `w_unit`, and sums over their product."""

    x_unit: int
    w_unit: int
    rows: list[Vector]
    start: Vector
    convention: Convention


class Perceptron(Learner[PerceptronState]):
    metrics: tuple[str, ...] = ("wrong", "updates")
    has_classes = True
    curve_label = N_("rows still wrong")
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
                "A perceptron takes 1 to 128 inputs and 10,000 rows; this table has {inputs} and {rows}.",
                inputs=self.inputs,
                rows=f"{len(table):,}",
            )
            raise InputError(message)
        if len(table.gaps):
            raise InputError(
                tr("Row {row} has a gap. Type it in, or delete the row.", row=table.line_of(table.gaps[0]))
            )
        self.initial = tuple(settings.weights or initial or [Fraction(0)] * self.columns)
        if len(self.initial) != self.columns:
            message = tr(
                "weights needs {needed} numbers, the bias and one for each input, but has {given}.",
                needed=self.columns,
                given=len(self.initial),
            )
            raise Misfit(message, "weights")
        self.targets = self._classes()
        self.low = min(0, *self.targets)
        self.exact = settings.arithmetic == "exact"
        self.trace = lru_cache(max(4, 8000 // len(table)))(self._trace)

    @property
    def step_name(self) -> str:
        return N_("row {n}")

    def _classes(self) -> list[int]:
        table, column = self.table, self.table.values[:, -1]
        if len(table.labels) > 2:
            raise InputError(
                tr(
                    "A perceptron tells two classes apart, but the table has {count}.",
                    count=len(table.labels),
                )
            )
        low = -1 if np.sum(column == -1) > np.sum(column == 0) else 0
        for row in np.flatnonzero((column != 1) & (column != low)):
            value = table.text(int(row), len(table.names) - 1)
            raise InputError(
                tr("Row {row} has the target {value}. Use 0 and 1, or −1 and +1.", row=row + 1, value=value)
            )
        return [int(target) for target in column]

    def target(self, row: int) -> Fraction:
        return self.table.exact(row, self.inputs)

    @cached_property
    def exact_rows(self) -> list[tuple[Fraction, ...]]:
        return self._with_bias_input(self.table, range(self.inputs))

    def _with_bias_input(self, table: Table, order: Sequence[int]) -> list[tuple[Fraction, ...]]:
        first = Fraction(self.settings.bias_input)
        return [(first, *(table.exact(row, d) for d in order)) for row in range(len(table))]

    @cached_property
    def exact_twin(self) -> "Perceptron":
        return type(self)(self.settings.model_copy(update={"arithmetic": "exact"}), self.table, self.initial)

    def _units(self) -> tuple[int, int]:
        """The denominators of the inputs, and of every weight that there can be."""
        s, x_unit = self.settings, math.lcm(*{x.denominator for row in self.exact_rows for x in row})
        others = (number.denominator for number in (*self.initial, s.threshold, s.band))
        return x_unit, math.lcm(s.rate.denominator * x_unit, *others)

    @cached_property
    def scaled(self) -> Scaled:
        s, (x_unit, w_unit) = self.settings, self._units() if self.exact else (1, 1)
        if x_unit * w_unit > 10**1000:
            raise InputError(tr("The fractions have too many different denominators to add exactly."))

        def over(unit: int, *numbers: Fraction) -> Vector:
            return tuple(n.numerator * unit // n.denominator if self.exact else float(n) for n in numbers)

        rows = [over(x_unit, *row) for row in self.exact_rows]
        (rate,), (threshold, band) = (
            over(w_unit // x_unit, s.rate),
            over(w_unit * x_unit, s.threshold, s.band),
        )
        convention = Convention(s.rule, rate, threshold, s.tie, band, self.low, w_unit * x_unit)
        return Scaled(x_unit, w_unit, rows, over(w_unit, *self.initial), convention)

    def _number(self, scaled: Any, unit: int) -> Number:
        return Fraction(scaled, unit) if self.exact else float(scaled)

    def numbers(self, weights: Vector) -> list[Number]:
        return [self._number(weight, self.scaled.w_unit) for weight in weights]

    def floats(self, weights: Vector) -> Floats:
        return np.array([weight / self.scaled.w_unit for weight in weights])

    def shown(self, weights: Vector) -> list[str]:
        return list(map(self.text, self.numbers(weights)))

    def text(self, number: Number) -> str:
        return show_exact(number)

    def sum_of(self, step: Step) -> Number:
        return self._number(step.z, self.scaled.w_unit * self.scaled.x_unit)

    def _trace(self, weights: Vector) -> list[Step]:
        """The steps of the epoch that starts from these weights."""
        steps, scaled = [], self.scaled
        for row, (x, t) in enumerate(zip(scaled.rows, self.targets, strict=True)):
            steps.append(take_step(row, weights, x, t, scaled.convention))
            weights = steps[-1].after
        return steps

    @cached_property
    def _by_column(self) -> tuple[NDArray[Any], Any]:
        """The inputs, and the weight below which numpy's sums of them cannot overflow."""
        rows = self.scaled.rows
        most = 2**63 // max(1, *(sum(map(abs, x)) for x in rows)) if self.exact else math.inf
        return np.array(rows).T.copy(), most

    def _sums(self, weights: Vector) -> list[Any]:
        if len(self.targets) >= MANY_ROWS:
            columns, most = self._by_column
            if max(map(abs, weights)) < most:
                return list(weighted_sum(weights, list(columns)).tolist())
        return [weighted_sum(weights, x) for x in self.scaled.rows]

    def answers(self, weights: Vector) -> list[tuple[float, int, bool]]:
        convention = self.scaled.convention
        return [(z, *output_for(z, convention)) for z in self._sums(weights)]

    def wrong_rows(self, answers: Sequence[tuple[float, int, bool]]) -> list[int]:
        return [row for row, (_z, y, undecided) in enumerate(answers) if undecided or y != self.targets[row]]

    def start(self) -> PerceptronState:
        return PerceptronState(self.scaled.start, () if self.exact else self.exact_twin.scaled.start)

    def partway(self, state: PerceptronState, epoch: int, steps: int) -> PerceptronState:
        return self._after(state, epoch, self.trace(state.values)[:steps])

    def _after(self, state: PerceptronState, epoch: int, taken: Sequence[Step]) -> PerceptronState:
        if not state.exact:
            return PerceptronState(taken[-1].after, (), state.departure)
        for rounded, exact in zip(taken, self.exact_twin.trace(state.exact), strict=False):
            if (rounded.y, rounded.updates) != (exact.y, exact.updates):
                return PerceptronState(taken[-1].after, (), Departure(epoch, rounded, exact))
        return PerceptronState(taken[-1].after, exact.after)

    def advance(
        self, state: PerceptronState, epoch: int, count: int, to_goal: bool
    ) -> Stretch[PerceptronState]:
        # One epoch at a time while the run is short, so that each has a checkpoint to show exactly.
        records, visited = [], []
        for number in range(epoch, epoch + min(count, 1 + epoch // 2048)):
            steps = self.trace(state.values)
            state, updates = self._after(state, number, steps), sum(step.updates for step in steps)
            records.append(self.measure(state, updates))
            if not updates or (to_goal and not self.stops_for_good):
                break
            visited += [state.values] * self.stops_for_good
        return Stretch(state, np.array(records), visited=visited)

    def landmark(self, state: PerceptronState) -> Vector:
        return state.values

    @cached_property
    def _digits(self) -> int:
        """How many digits of DIGIT_BITS the largest weight can have, in any run."""
        return 1 + self._largest().bit_length() // DIGIT_BITS if self.exact else 0

    def _largest(self) -> int:
        scaled = self.scaled
        most_in_an_epoch = 2 * scaled.convention.rate * sum(max(map(abs, x)) for x in scaled.rows)
        return int(max(map(abs, scaled.start)) + MAX_EPOCHS * most_in_an_epoch)

    @property
    def record_size(self) -> int:
        return len(self.metrics) + self.columns * (1 + self._digits)

    def measure(self, state: PerceptronState, *of_the_epoch: float) -> Floats:
        """The metrics, the weights as floats, then their exact digits: a report needs no replay."""
        weights: Any = state.values
        record = [
            len(self.wrong_rows(self.answers(weights))),
            *(of_the_epoch or [math.nan] * (len(self.metrics) - 1)),
            *(w / self.scaled.w_unit for w in weights),
        ]
        for _digit in range(self._digits - 1):
            record, weights = (
                record + [w % 2**DIGIT_BITS for w in weights],
                [w >> DIGIT_BITS for w in weights],
            )
        return np.array([*record, *weights] if self.exact else record, float)

    def _weights_in(self, record: Floats) -> Vector:
        floats, *digits = record[len(self.metrics) :].reshape(-1, self.columns).tolist()
        exact = (
            sum(int(d) << DIGIT_BITS * place for place, d in enumerate(w)) for w in zip(*digits, strict=True)
        )
        return tuple(exact if self.exact else floats)

    def epochs_to_save(self, ended: int) -> Sequence[int]:
        """Its tables look far back, and every machine replays it alike."""
        return (max(0, ended - 1 - STEPS_IN_VIEW // len(self.targets)),)

    def dump(self, state: PerceptronState) -> Any:
        return state

    def load(self, dumped: Any) -> PerceptronState:
        values, exact, departure = dumped
        if departure:
            epoch, *steps = departure
            departure = Departure(epoch, *(Step(*step) for step in steps))
        if len(values) != self.columns or len(exact) not in (0, self.columns):
            raise ValueError("the state does not fit")
        return PerceptronState(
            tuple(map(int if self.exact else float, values)), tuple(map(int, exact)), departure
        )

    def converged(self, metrics: Metrics) -> bool:
        return metrics["updates"] == 0

    def steps(self, state: PerceptronState, epoch: int) -> int:
        return len(self.targets)

    def weights(self, state: PerceptronState) -> list[Any]:
        return [exact_text(weight) if self.exact else weight for weight in self.numbers(state.values)]

    def with_weights(self, state: PerceptronState, weights: list[Any]) -> PerceptronState:
        if weights != self.weights(state):  # every machine computes the same, so the file was altered
            raise ValueError(weights)
        return state

    def entry(self, record: Floats) -> dict[str, Any]:
        metrics = self.named(record)
        counts = {name: int(metrics[name]) for name in ("updates", "wrong") if not math.isnan(metrics[name])}
        return {"weights": self.weights(PerceptronState(self._weights_in(record))), **counts}

    def predict(self, state: PerceptronState, inputs: Table) -> list[list[Any]]:
        rows = [
            [x * self.scaled.x_unit if self.exact else float(x) for x in row]
            for row in self._with_bias_input(inputs, range(self.inputs))
        ]
        outputs = [respond(state.values, row, self.scaled.convention)[1] for row in rows]
        labels = self.table.labels
        return [[labels[y] if 0 <= y < len(labels) else y] for y in outputs]
