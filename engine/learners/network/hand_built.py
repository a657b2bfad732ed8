"""Networks that are worked by hand: one that only passes rows forward, and one that learns from them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise, product
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from engine.core.arrays import Floats, Ints, read_only
from engine.core.numerals import rounded
from engine.core.settings import About, Misfit, Whole
from engine.core.table import Table
from engine.core.text import N_, tr
from engine.learners.by_hand import HandSettings
from engine.learners.givens import Givens
from engine.learners.learner import Metrics, Stretch
from engine.learners.network.learner import NetLearner
from engine.learners.network.losses import BLOWN_UP
from engine.learners.network.net import aligned_copy
from engine.learners.network.optimisers import annealed
from engine.learners.network.pencil import (
    Kind,
    Working,
    Write,
    as_they_are,
    backward_pass,
    forward_pass,
    update,
)
from engine.learners.network.plain import data_and_net
from engine.learners.network.point_clouds import XOR
from engine.learners.network.settings import (
    ABOUT_ACTIVATION,
    ABOUT_MODEL,
    ABOUT_OUTPUT,
    ABOUT_TARGETS,
    MAX_TARGETS,
    Activation,
    Hidden,
    NetSettings,
    Weights,
    shape_of_weights,
)

MOST_TRUTH_ROWS, OUTPUTS_REPORTED, MOST_ROUNDED = 64, 1000, 20_000
Exercise = Annotated[
    bool,
    About(
        N_("Exercise from the seed"),
        N_("Draw short inputs and weights from the seed."),
        replaces=("table", "weights"),
    ),
]
Targets = Annotated[
    Whole,
    Field(ge=0, le=MAX_TARGETS),
    replace(
        ABOUT_TARGETS, help=N_("How many of the table's last columns are targets; 0 only passes forward.")
    ),
]
RoundStages = Annotated[
    bool,
    About(
        N_("Round each stage"),
        N_("Round every number to the decimal places before the next stage uses it, as people do by hand."),
    ),
]


def _implied(settings: Any, table: Table | None) -> dict[str, Any]:
    """Typed weights also say which of a table's columns are inputs; the rest are its targets."""
    shape = shape_of_weights(settings)
    if shape and table and settings.weights[0]:
        spare = len(table.names) + 1 - len(settings.weights[0][0])
        if spare in (0, len(settings.weights[-1])) and spare <= MAX_TARGETS:
            return shape | {"targets": spare}
    return shape


class HandBuilt(HandSettings):
    model: Annotated[Literal["mlp"], ABOUT_MODEL] = "mlp"
    hidden: Hidden = (2,)
    activation: Annotated[Literal["step", Activation], ABOUT_ACTIVATION] = "step"
    output: Annotated[Literal["step", Activation, "softmax"], ABOUT_OUTPUT] = "step"
    weights: Weights = ()
    targets: Targets = 1
    exercise: Exercise = False
    round_stages: RoundStages = False

    def implied(self, table: Table | None) -> dict[str, Any]:
        return _implied(self, table)


class StepSettings(HandSettings, NetSettings):
    targets: Targets = 1
    exercise: Exercise = False
    round_stages: RoundStages = False

    def implied(self, table: Table | None) -> dict[str, Any]:
        return _implied(self, table)


def textbook_output(settings: NetSettings) -> str:
    return "softmax" if settings.loss == "cross-entropy" and settings.targets > 1 else "sigmoid"


class HandLearner(NetLearner):
    settings: StepSettings
    table: Table

    def __init__(self, settings: StepSettings, table: Table, givens: Givens, exercise: str) -> None:
        self.has_targets, full, own = bool(settings.targets), table, settings
        if not self.has_targets:  # nothing learns, and the stand-ins for targets are never shown
            outputs = len(settings.weights[-1]) if settings.weights else 1
            full = Table.of(np.pad(table.values, [(0, 0), (0, outputs)]), outputs)
            full = replace(full, names=(*table.names, *full.names[-outputs:]))
            still = {"rate": 0.0, "goal": 0.0, "task": "values", "loss": "squared", "scale": False}
            own = settings.model_copy(update={"targets": outputs, **still})
        super().__init__(own, *data_and_net(own, full, givens), givens.seed)
        self.table, self.target_columns, self.exercise = table, settings.targets, exercise
        self.holds_gil, self.seeded = settings.round_stages, self.seeded or settings.exercise
        if settings.round_stages and len(table) * self.net.dense_count > MOST_ROUNDED:
            problem = tr(
                "Rounding each stage is for exercises: rows × weights may be at most {most}.",
                most=f"{MOST_ROUNDED:,}",
            )
            raise Misfit(problem, "round_stages")
        if not self.has_targets:
            self.metrics = ("",) * len(self.metrics)

    def _rounding(self, _working: Working, _kind: Kind, _layer: int, numbers: Floats) -> Floats:
        places, bounded = (
            self.settings.places,
            np.clip(np.nan_to_num(numbers, nan=BLOWN_UP), -BLOWN_UP, BLOWN_UP),
        )
        return np.reshape([float(rounded(number, places)) for number in bounded.flat], numbers.shape)

    def worked(self, state: Floats, epoch: int, batch: Ints, write: Write = as_they_are) -> Working:
        def written(working: Working, kind: Kind, layer: int, numbers: Floats) -> Floats:
            rounds = self.settings.round_stages
            return write(
                working, kind, layer, self._rounding(working, kind, layer, numbers) if rounds else numbers
            )

        x, t = (part[batch] for part in self.training)
        rate = annealed(self.settings.rate, self.settings.anneal, epoch)
        working = Working(self.data.training[batch], t, rate, state, aligned_copy(state), {-1: x})
        with np.errstate(all="ignore"):
            forward_pass(self.net, working, written)
            if self.settings.rate:
                backward_pass(self.net, self.settings, working, written)
                update(self.net, self.settings, self._recipe.optimiser, working, written)
        return working

    def working(self, origin: Floats, epoch: int, step: int) -> Working:
        return self.worked(
            self.partway(origin, epoch, step - 1), epoch, self.batches(origin, epoch)[step - 1]
        )

    def partway(self, state: Floats, epoch: int, steps: int) -> Floats:
        if not self.settings.round_stages:
            return super().partway(state, epoch, steps)
        for batch in self.batches(state, epoch)[:steps]:
            state = read_only(self.worked(state, epoch, batch).after)
        return state

    def advance(self, state: Floats, epoch: int, count: int, to_goal: bool) -> Stretch[Floats]:
        if not self.settings.round_stages:
            return super().advance(state, epoch, count, to_goal)
        after = self.partway(state, epoch, self.steps(state, epoch))
        if np.abs(after).max() < 1e50:
            return Stretch(after, self.measure(after)[None])
        return Stretch(state, np.empty((0, self.record_size)), diverged=True)

    def passed_forward(self, state: Floats, most: int = OUTPUTS_REPORTED) -> Working:
        """The first rows of the table, with nothing learnt."""
        rows = np.arange(min(most, len(self.data.x)))
        x, t = self.rows(rows)
        working = Working(rows, t, 0, state, state, {-1: x})
        forward_pass(self.net, working, self._rounding if self.settings.round_stages else as_they_are)
        return working

    def converged(self, metrics: Metrics) -> bool:
        return self.has_targets and super().converged(metrics)

    def solved(self, state: Floats, metrics: Metrics) -> bool:
        return self.has_targets and super().solved(state, metrics)

    def final(self, state: Floats) -> dict[str, Any]:
        outputs = self.passed_forward(state).values[len(self.net.layers) - 1]
        return super().final(state) | {"outputs": self.data.t_scaling.outward(outputs).tolist()}


def _drawn_weights(widths: Sequence[int], steps: Sequence[float], givens: Givens) -> Any:
    rng, blocks = np.random.default_rng([givens.seed, 5]), []

    def drawn(shape: tuple[int, int]) -> Floats:
        return rng.choice(np.array(steps, float), shape)

    for layer, (below, units) in enumerate(pairwise(widths)):
        shape = units, 1 + below
        block = givens.drawn(f"layer {layer} of {list(widths)}", shape, partial(drawn, shape))
        blocks.append(tuple(map(tuple, block.tolist())))
    return tuple(blocks)


def _ends(settings: StepSettings) -> tuple[int, int]:
    """How many inputs and targets a built-in table needs."""
    first = settings.weights[0] if settings.weights else ()
    if not (first and len(first[0]) > 1 and settings.weights[-1]):
        return 2, settings.targets
    return len(first[0]) - 1, settings.targets and len(settings.weights[-1])


def _name(settings: StepSettings, givens: Givens) -> str:
    return f"exercise {givens.seed}" if settings.exercise else "example"


def learning_net(settings: StepSettings, table: Table | None, givens: Givens) -> list[HandLearner]:
    if table is not None:
        return [HandLearner(settings, table, givens, "")]
    (inputs, targets), own = _ends(settings), dict[str, Any]()
    x, t = np.arange(1, inputs + 1) / 20, np.resize([0.01, 0.99], targets)
    if settings.exercise or settings.loss == "cross-entropy":
        t = np.arange(targets) == givens.seed * settings.exercise % max(1, targets)
    if settings.exercise:
        rng = np.random.default_rng([givens.seed, 4])
        x = givens.drawn(f"{inputs} inputs", (inputs,), lambda: rng.choice([-1, -0.5, 0.5, 1, 2], inputs))
        tenths = [step / 10 for step in range(-9, 10) if step]
        own["weights"] = settings.weights or _drawn_weights(
            [inputs, *settings.hidden, targets or 1], tenths, givens
        )
    settings = settings.model_copy(update=own | {"targets": targets})
    return [HandLearner(settings, Table.of([[*x, *t]], targets), givens, _name(settings, givens))]


def hand_built_net(built: HandBuilt, table: Table | None, givens: Givens) -> list[HandLearner]:
    still = StepSettings(rate=0, shuffle=False, scale=False, test_share=0, goal=1e-12)
    settings, name = still.model_copy(update=dict(built)), ""
    if table is None:
        (inputs, targets), name, table = _ends(settings), _name(settings, givens), XOR
        if settings.exercise and not settings.weights:
            halves = _drawn_weights([2, *settings.hidden, 1], [-2, -1.5, -1, -0.5, 0.5, 1, 1.5, 2], givens)
            settings = settings.model_copy(update={"weights": halves})
        if settings.exercise or (inputs, targets) != (2, 1):  # another net is not meant to be XOR
            table = Table.of(list(islice(product((0, 1), repeat=inputs), MOST_TRUTH_ROWS)), 0)
        settings = settings.model_copy(update={"targets": int(table is XOR)})
    learner = HandLearner(settings, table, givens, name)
    learner.needs_goal = False  # a sigmoid's 0.99 is a right answer here
    return [learner]
