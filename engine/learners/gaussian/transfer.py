"""A second task from a few points, begun afresh or with what a first task taught."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from engine.core.arrays import Floats, read_only
from engine.core.settings import About, Settings, Whole
from engine.core.table import Table
from engine.core.text import N_, tr
from engine.learners.gaussian.learner import GaussLearner
from engine.learners.gaussian.settings import ABOUT_TARGET, GaussSettings, Jumpy, RateFactor
from engine.learners.gaussian.shapes import sampled, shape_of
from engine.learners.gaussian.tuned import SECOND_TASK, TEXTBOOK, TUNED, model_defaults
from engine.learners.givens import Givens
from engine.learners.network.net import Net
from engine.learners.network.settings import MODEL_NAMES

TEST_POINTS = 500
Carry = Literal["kept", "frozen", "whole"]
# For each first task, a shape whose regions have nothing to do with its own.
UNRELATED = {
    "discs": "terraces",
    "random": "terraces",
    "ring": "checks",
    "terraces": "ring",
    "checks": "crescent",
    "crescent": "checks",
    "triangle": "terraces",
}


class TransferSettings(Settings):
    target: Annotated[
        Jumpy,
        replace(ABOUT_TARGET, label=N_("First task"), help=N_("The map that is learnt first."), replaces=()),
    ] = "discs"
    second: Annotated[
        Literal["related", "unrelated"],
        About(
            N_("Second task"),
            N_("New values on the same regions, or other regions altogether."),
            {"related": N_("Related"), "unrelated": N_("Unrelated")},
        ),
    ] = "related"
    carry: Annotated[
        Carry,
        About(
            N_("Carry over"),
            N_("What survives from the first task; the output layer is reset unless the whole net is kept."),
            {
                "kept": N_("Hidden layers, learning"),
                "frozen": N_("Hidden layers, frozen"),
                "whole": N_("The whole net"),
            },
        ),
    ] = "kept"
    few: Annotated[
        Whole,
        Field(ge=2, le=2000),
        About(N_("Points given"), N_("How many points of the second task are taught.")),
    ] = 20
    first_epochs: Annotated[
        Whole,
        Field(ge=1, le=2000),
        About(N_("First epochs"), N_("How long the first task is trained, on 1,000 points.")),
    ] = 200
    rate_factor: RateFactor = 1.0


@dataclass(frozen=True)
class _Training:
    """Equal if all that its result depends on is."""

    learner: GaussLearner = field(compare=False)
    epochs: int
    givens: tuple[Hashable, ...]

    @classmethod
    def of(cls, learner: GaussLearner, epochs: int) -> Self:
        arrays = (array.tobytes() for array in (learner.start(), *learner.training))
        return cls(learner, epochs, (learner.settings, learner.seed, *arrays))


@lru_cache(2 * len(TUNED))  # a change to the second task should not have to wait for the first again
def _trained(training: _Training) -> Floats:
    learner = training.learner
    return read_only(learner.dump(learner.refitted(learner.start(), learner.training.t, 1, training.epochs)))


class FirstTask:
    def __init__(self, settings: GaussSettings, givens: Givens, epochs: int) -> None:
        self.learner = learner = GaussLearner(settings, None, givens)
        self._numbers = givens.later(
            f"{settings.model} after {epochs} epochs of {settings.target}",
            learner.saved_places.shape,
            lambda: _trained(_Training.of(learner, epochs)),
        )

    @property
    def state(self) -> Floats:
        return self.learner.load(self._numbers())


class SecondTask(GaussLearner):
    def __init__(
        self, settings: GaussSettings, table: Table, givens: Givens, first: FirstTask, way: str
    ) -> None:
        self.first, self.way = first, way
        super().__init__(settings, table, givens)
        if way == "frozen":
            *hidden, output = self.net.layers
            self.net = Net(self.net.inputs, [*(replace(layer, rate_scale=0.0) for layer in hidden), output])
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


def second_task(
    settings: TransferSettings, first: FirstTask, way: str, tuning: Mapping[str, Any], givens: Givens
) -> SecondTask:
    name = settings.target if settings.second == "related" else UNRELATED[settings.target]
    points = settings.few + TEST_POINTS
    # So few points show no edges to pull to, and on one batch a long momentum would only swing.
    own = GaussSettings.read({**dict(first.learner.settings), **tuning, **TEXTBOOK})
    own = own.model_copy(update={"test_share": TEST_POINTS / points, "rate": own.rate * settings.rate_factor})
    learner = SecondTask(own, sampled(name, points, 0.0, givens, new=True), givens, first, way)
    learner.truth = (shape := shape_of(name, givens)) and shape.new_values
    return learner


def first_task(settings: TransferSettings, model: str, givens: Givens) -> FirstTask:
    own = {**givens.tuned(model, model_defaults(model)), "model": model, "target": settings.target}
    return FirstTask(GaussSettings.read(own), givens, settings.first_epochs)


def transfer_learners(settings: TransferSettings, _table: Table | None, givens: Givens) -> list[SecondTask]:
    """For each model, Gauss-Sigmoid first: carried over, then afresh."""
    firsts = {model: first_task(settings, model, givens) for model in reversed(TUNED)}
    return [
        second_task(settings, first, way, givens.tuned(f"{model} {way}", SECOND_TASK[model][way]), givens)
        for model, first in firsts.items()
        for way in (settings.carry, "afresh")
    ]
