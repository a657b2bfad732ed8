"""What a scene may show of the perceptron, given that answers can be hidden."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from engine.perceptron.learner import Perceptron, Step, Vector
from engine.run import Frame
from engine.scenario import Scene
from engine.text import tr

PerceptronScene = Scene[Perceptron]
# A position's `hidden` counts down as the class works a row; at 1 only the update is hidden.
SUM_HIDDEN, OUTPUT_HIDDEN = 3, 2
STEPS_IN_VIEW = 2000


class Shown(NamedTuple):
    step: Step | None
    hidden: int
    weights: Vector


def stages(_learner: Perceptron, look: Mapping[str, Any]) -> int:
    return 1 + SUM_HIDDEN if look.get("hide") else 1


def shown(frame: Frame[Perceptron]) -> Shown:
    if not frame.step:
        return Shown(None, 0, frame.state)
    step, hidden = frame.learner.trace(frame.origin)[frame.step - 1], frame.position.hidden
    return Shown(step, hidden, step.before if hidden else step.after)


def weight_names(learner: Perceptron) -> list[str]:
    return [tr("bias"), *(f"w{d + 1}" for d in range(learner.inputs))]


def steps_of(frame: Frame[Perceptron], epochs: range) -> list[Step]:
    steps, weights = list[Step](), frame.run.state_at(epochs.start - 1)
    for _epoch in epochs:
        steps += frame.learner.trace(weights)
        weights = steps[-1].after
    return steps


def epochs_in_view(frame: Frame[Perceptron], last: int, steps: int = STEPS_IN_VIEW) -> range:
    """Epochs up to `last`, as many round the frame's own as hold that many steps."""
    most = max(1, steps // len(frame.learner.table))
    end = min(last, max(most, frame.position.epoch + most // 2))
    return range(max(1, end - most + 1), end + 1)
