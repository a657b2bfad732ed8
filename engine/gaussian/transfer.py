"""A second task from a few points, begun afresh or with what a first task taught."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from engine.arrays import Floats
from engine.gaussian.learner import GaussLearner
from engine.gaussian.settings import ABOUT_TARGET, GaussSettings, Jumpy, RateFactor
from engine.gaussian.shapes import SHAPES, sampled
from engine.gaussian.tuned import SECOND_TASK, TUNED, model_defaults
from engine.network.net import Net
from engine.network.settings import MODEL_NAMES
from engine.settings import About, Settings, Whole
from engine.table import Table
from engine.text import mark, tr

TEST_POINTS = 500
Carry = Literal["kept", "frozen", "whole"]
# For each first task, a shape whose regions have nothing to do with its own.
UNRELATED = {
    "discs": "terraces",
    "ring": "checks",
    "terraces": "ring",
    "checks": "crescent",
    "crescent": "checks",
    "triangle": "terraces",
}


class TransferSettings(Settings):
    target: Annotated[
        Jumpy,
        replace(
            ABOUT_TARGET, label=mark("First task"), help=mark("The map that is learnt first."), resets=()
        ),
    ] = "discs"
    second: Annotated[
        Literal["related", "unrelated"],
        About(
            mark("Second task"),
            mark("New values on the same regions, or other regions altogether."),
            {"related": mark("Related"), "unrelated": mark("Unrelated")},
        ),
    ] = "related"
    carry: Annotated[
        Carry,
        About(
            mark("Carry over"),
            mark(
                "What survives from the first task; the output layer is reset unless the whole net is kept."
            ),
            {
                "kept": mark("Hidden layers, learning"),
                "frozen": mark("Hidden layers, frozen"),
                "whole": mark("The whole net"),
            },
        ),
    ] = "kept"
    few: Annotated[
        Whole,
        Field(ge=2, le=2000),
        About(mark("Points given"), mark("How many points of the second task are taught.")),
    ] = 20
    first_epochs: Annotated[
        Whole,
        Field(ge=1, le=2000),
        About(mark("First epochs"), mark("How long the first task is trained, on 1,000 points.")),
    ] = 200
    rate_factor: RateFactor = 1.0


class FirstTask:
    def __init__(self, settings: GaussSettings, seed: int, epochs: int) -> None:
        self.learner, self._epochs = GaussLearner(settings, None, seed), epochs
        self._state: Floats | None = None

    @property
    def state(self) -> Floats:
        # Not cached_property, whose lock in Python 3.11 would make a sweep's threads take turns.
        if self._state is None:
            learner = self.learner
            self._state = learner.refitted(learner.start(), learner.training.t, 1, self._epochs)
        return self._state


class SecondTask(GaussLearner):
    def __init__(self, settings: GaussSettings, table: Table, seed: int, first: FirstTask, way: str) -> None:
        self.first, self.way = first, way
        super().__init__(settings, table, seed)
        if way == "frozen":
            *hidden, output = self.net.layers
            self.net = Net(self.net.inputs, [*(replace(layer, pace=0.0) for layer in hidden), output])
        self.name = f"{settings.model} {'afresh' if way == 'afresh' else 'carried'}"

    @property
    def label(self) -> str:
        model = tr(MODEL_NAMES[self.settings.model])
        return f"{model}, {tr('afresh') if self.way == 'afresh' else tr('carried over')}"

    def initial_weights(self) -> Floats:
        if self.way == "afresh":
            return super().initial_weights()
        weights = self.first.state[: self.net.size].copy()
        if self.way != "whole":
            self.net.block(weights, -1)[:] = 0
        return weights


def second_values(settings: TransferSettings, x: Floats) -> Floats:
    name = settings.target if settings.second == "related" else UNRELATED[settings.target]
    return SHAPES[name].new_values(x)


def second_task(
    settings: TransferSettings, first: FirstTask, way: str, tuning: dict[str, float]
) -> SecondTask:
    seed, points = first.learner.seed, settings.few + TEST_POINTS
    truth = partial(second_values, settings)
    table = sampled(truth, 2, points, 0, seed, draw=1)
    own = first.learner.settings.model_copy(update=tuning)
    own = own.model_copy(update={"test_share": TEST_POINTS / points, "rate": own.rate * settings.rate_factor})
    learner = SecondTask(own, table, seed, first, way)
    learner.truth = truth
    return learner


def first_task(settings: TransferSettings, model: str, seed: int) -> FirstTask:
    own = GaussSettings.read({"model": model, "target": settings.target, **model_defaults(model)})
    return FirstTask(own, seed, settings.first_epochs)


def transfer_learners(settings: TransferSettings, _table: Table | None, seed: int) -> list[SecondTask]:
    """For each model, Gauss-Sigmoid first: carried over, then afresh."""
    firsts = {model: first_task(settings, model, seed) for model in reversed(TUNED)}
    return [
        second_task(settings, first, way, SECOND_TASK[model][way])
        for model, first in firsts.items()
        for way in (settings.carry, "afresh")
    ]
