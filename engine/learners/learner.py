"""What a run needs from anything that learns."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from engine.core.arrays import Floats, Ints, read_only
from engine.core.table import Table
from engine.core.text import N_, InputError, tr

State = TypeVar("State")
Metrics = Mapping[str, float]


@dataclass(frozen=True)
class Stretch(Generic[State]):
    """Some epochs of training: the state after them, and their records."""

    state: State
    records: Floats  # the learner's metrics, then the weights that it watches
    diverged: bool = False  # the epoch after these blew up
    skipped: int = 0  # epochs with no record. Those that are `recorded` have one, and so has the last.
    visited: Sequence[Hashable] = ()  # each epoch's `landmark`, where there are such

    @property
    def epochs(self) -> int:
        return len(self.records) + self.skipped


class Learner(ABC, Generic[State]):
    """A pure rule from one state to the next. States are never changed in place.

    A constructor only checks its input, since the window calls it; heavy work belongs in `start`.
    """

    metrics: tuple[str, ...]  # thinning keeps the first one's extremes; a blank name is not reported
    curve_label: str
    curve = 0  # the metric that a sweep plots
    success_label = N_("converged")  # what `solved` means
    name = ""  # tells runs apart in a report, where a scenario has several
    table: Table | None = None
    exercise = ""  # names a built-in table, so that each keeps its own practice answers
    target_columns, fills_gaps = 1, False
    patience = 0  # epochs to look for a lower `validation_loss`, before going back to the lowest
    epoch_name = ""  # for the n-th, where the scenario's own does not fit
    last_epoch: int | None = None  # of an exercise that has only so many
    seeded = True
    has_steps = True
    holds_gil = False  # trains in Python, so it cannot run while the window paints
    stops_for_good = False  # whether there is nothing left to do once it has converged

    @property
    def label(self) -> str:
        """Tells runs apart on screen."""
        return ""

    @property
    def step_name(self) -> str:
        """For the n-th of an epoch's steps."""
        return N_("step {n}")

    def unusable(self, key: str) -> Collection[Any]:
        """The choices of a setting that this data rules out."""
        return ()

    def is_beside_the_point(self, key: str) -> bool:
        """Whether, with this data, one of the main settings belongs among the others."""
        return False

    def named(self, record: Floats) -> Metrics:
        return {name: float(value) for name, value in zip(self.metrics, record, strict=False) if name}

    @abstractmethod
    def start(self) -> State: ...

    @abstractmethod
    def advance(self, state: State, epoch: int, count: int, to_goal: bool) -> Stretch[State]:
        """Train up to `count` epochs, the first being number `epoch`; with `to_goal`, until converged."""

    @abstractmethod
    def measure(self, state: State) -> Floats:
        """The record of a state that no epoch has just ended in."""

    @abstractmethod
    def converged(self, metrics: Metrics) -> bool: ...

    @abstractmethod
    def weights(self, state: State) -> list[Any]:
        """As nested lists for JSON."""

    @abstractmethod
    def with_weights(self, state: State, weights: list[Any]) -> State: ...

    def has_weight(self, path: Sequence[int]) -> bool:
        """Whether that path in `weights` leads to one that can be moved in mid-run."""
        return False

    @abstractmethod
    def dump(self, state: State) -> Any:
        """The whole state, as an array or as JSON."""

    @abstractmethod
    def load(self, dumped: Any) -> State:
        """Raises ValueError or TypeError if it does not fit."""

    @property
    def record_size(self) -> int:
        return len(self.metrics)

    def epochs_to_save(self, ended: int) -> Sequence[int]:
        """Those whose states let its views show that epoch without a replay to speak of."""
        return max(0, ended - 1), ended

    def recorded(self, first: int, last: int) -> Ints:
        """The epochs of that span that go into the history."""
        return np.arange(first, last + 1)

    def steps(self, state: State, epoch: int) -> int:
        """How many steps that epoch takes from `state`."""
        return 1

    def partway(self, state: State, epoch: int, steps: int) -> State:
        """The state after the first few steps of that epoch."""
        return state

    def solved(self, state: State, metrics: Metrics) -> bool:
        """Whether a sweep counts this as a success."""
        return self.converged(metrics)

    def landmark(self, state: State) -> Hashable | None:
        """For a rule with no randomness: a run that comes back to one of these is in a cycle."""
        return None

    def entry(self, record: Floats) -> dict[str, Any]:
        """What a report says of one epoch."""
        return {name: value for name, value in self.named(record).items() if math.isfinite(value)}

    def final(self, state: State) -> dict[str, Any]:
        """What a report says of its last state, beside the metrics."""
        return {"weights": self.weights(state)}

    def predict(self, state: State, inputs: Table) -> list[list[Any]]:
        raise InputError(tr("This scenario has nothing to predict."))

    def answers_for(self, state: State, inputs: Table) -> dict[str, Any]:
        """What a report says of some rows of inputs."""
        return {"predictions": self.predict(state, inputs)}


class ArrayLearner(Learner[Floats]):
    @property
    @abstractmethod
    def saved_places(self) -> Ints:
        """Where in a state the numbers that matter lie, ending with its last. The rest is padding."""

    def dump(self, state: Floats) -> Floats:
        return state[self.saved_places]

    def load(self, dumped: Any) -> Floats:
        if np.shape(dumped) != self.saved_places.shape or not np.isfinite(dumped).all():
            raise ValueError("the state does not fit")
        state = np.zeros(self.saved_places[-1] + 1)
        state[self.saved_places] = dumped
        return read_only(state)
