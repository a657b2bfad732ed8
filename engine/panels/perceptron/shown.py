"""What a scene may show of the perceptron, given that answers can be hidden."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from engine.core.numerals import Number
from engine.core.table import Table
from engine.core.text import tr
from engine.experiment.scenario import Scene
from engine.figures.change import Change
from engine.figures.view_state import Pair, ViewState
from engine.learners.perceptron.learner import STEPS_IN_VIEW, Perceptron
from engine.learners.perceptron.rule import Step, Vector
from engine.runs.run import Frame


@dataclass(frozen=True)
class PerceptronViewState(ViewState):
    tool: str = "move"
    slice: Pair | None = None  # of the inputs
    space: Pair | None = None  # of the weights


PerceptronScene = Scene[Perceptron, PerceptronViewState]
# A position's `unrevealed` counts down as the class works a row; at 1 only the update is hidden.
SUM_UNREVEALED, OUTPUT_UNREVEALED = 3, 2


class Shown(NamedTuple):
    step: Step | None
    unrevealed: int
    weights: Vector


def phases(_learner: Perceptron, view: PerceptronViewState) -> int:
    return 1 + SUM_UNREVEALED if view.hide else 1


def shown(frame: Frame[Perceptron]) -> Shown:
    if not frame.step:
        return Shown(None, 0, frame.state.values)
    step, unrevealed = frame.learner.trace(frame.origin.values)[frame.step - 1], frame.position.unrevealed
    return Shown(step, unrevealed, step.before if unrevealed else step.after)


def factor_of(learner: Perceptron, step: Step) -> Number:
    """In Δw = rate × factor × x."""
    return (
        learner.sum_of(step._replace(z=step.factor))
        if learner.settings.rule == "delta"
        else Fraction(step.factor)
    )


def rule_name(learner: Perceptron) -> str:
    return {"hebb": tr("Hebb's rule"), "delta": tr("Delta rule")}.get(learner.settings.rule) or tr(
        "Perceptron"
    )


def weight_names(learner: Perceptron) -> list[str]:
    return [tr("bias"), *(f"w{d + 1}" for d in range(learner.inputs))]


def steps_of(frame: Frame[Perceptron], epochs: range) -> list[Step]:
    steps, weights = list[Step](), frame.state_at(epochs.start - 1).values
    for _epoch in epochs:
        steps += frame.learner.trace(weights)
        weights = steps[-1].after
    return steps


def epochs_in_view(frame: Frame[Perceptron], last: int, steps: int = STEPS_IN_VIEW) -> range:
    """Epochs up to `last`, as many round the frame's own as hold that many steps."""
    most = max(1, steps // len(frame.learner.table))
    end = min(last, max(most, frame.position.epoch + most // 2))
    return range(max(1, end - most + 1), end + 1)


def with_table(learner: Perceptron, table: Table) -> Change:
    """An edit of the table that keeps the initial weights, even those that came from a seed."""
    weights = (*learner.initial, Fraction(0))[: len(table.names)]
    return Change(settings={"weights": weights if any(weights) else ()}, table=table)
