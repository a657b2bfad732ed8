"""A run: any epoch of one learner's training, reached by replay from the nearest checkpoint."""

import copy
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, Literal, NamedTuple, TypeVar, cast

import numpy as np

from engine.core.arrays import Floats
from engine.core.text import InputError, tr
from engine.learners.learner import Learner, Metrics, State
from engine.runs.checkpoints import Checkpoint, Checkpoints
from engine.runs.cycles import Cycle, CycleFinder
from engine.runs.history import Best, History, lowest_within

# A kernel's chunks are long, since between them it competes with the painter for the GIL. Python's are short.
KERNEL_CHUNK_SECONDS, PYTHON_CHUNK_SECONDS, MAX_CHUNK = 0.015, 0.003, 131_072
CHECKPOINT_BYTES = 32_000_000  # enough for a jump in ten times a scenario's length to take under 0.1 s

Stop = Literal["converged", "cycle", "limit", "diverged"]
AnyLearner = TypeVar("AnyLearner", bound=Learner[Any], covariant=True)


class Position(NamedTuple):
    """A place in a run. Epoch 0 is the start."""

    epoch: int = 0
    step: int = 0  # steps taken in that epoch; 0 means all of them
    unrevealed: int = 0  # phases of that step's arithmetic that are still to be shown

    @property
    def ended(self) -> int:
        """The last epoch that has been taken whole."""
        return self.epoch - 1 if self.step else self.epoch

    @property
    def order(self) -> tuple[int, float, int]:
        return self.epoch, self.step or np.inf, -self.unrevealed


@dataclass(frozen=True)
class Edit:
    """A change made in mid-run. It takes effect once `epoch` has ended."""

    epoch: int
    settings: Mapping[str, Any] = field(default_factory=dict)
    weights: Mapping[tuple[int, ...], float] = field(default_factory=dict)  # by path in `Learner.weights`
    run: int = 0  # which of the scenario's runs the weights belong to
    saved: list[Any] | None = None  # every weight, as an experiment file has them


@dataclass(frozen=True, eq=False)
class Frame(Generic[AnyLearner]):
    """One run at one position."""

    run: "Run"
    learner: AnyLearner
    position: Position
    point: Checkpoint
    diverged: bool

    @property
    def state(self: "Frame[Learner[State]]") -> State:
        return cast(State, self.point.state)

    @cached_property
    def metrics(self) -> Metrics:
        return self.learner.named(self.point.record)

    def _past(self, columns: slice | list[int]) -> Floats:
        earlier = self.run.history.until(self.position.epoch - 1)[:, columns]
        if self.position.step:
            return earlier
        return np.vstack([earlier, np.append(self.position.epoch, self.point.record)[columns]])

    @cached_property
    def history(self) -> Floats:
        """Rows of (epoch, record…) for the epochs that have ended."""
        return self._past(slice(None))

    def curve(self, column: int) -> Floats:
        """The same for one column of the records."""
        return self._past([0, 1 + column])

    @property
    def stop(self) -> Stop:
        if self.diverged:
            return "diverged"
        if self.is_best or (
            self.position.epoch and not self.position.step and self.learner.converged(self.metrics)
        ):
            return "converged"
        return "cycle" if self.cycle else "limit"

    @property
    def is_best(self) -> bool:
        return self.run.best is not None and self.position == Position(self.run.best.epoch)

    @cached_property
    def success(self) -> bool:
        """The one standard, behind the verdict's colour, a report and a sweep."""
        return not self.diverged and bool(self.learner.solved(self.point.state, self.metrics))

    @property
    def cycle(self) -> Cycle | None:
        """If the run has gone round one by now."""
        found = self.run.cycles.found
        return found if found and found.again <= self.position.ended else None

    @property
    def origin(self: "Frame[Learner[State]]") -> State:
        """The state that this epoch began in."""
        return self.state_at(max(0, self.position.epoch - 1))

    def state_at(self: "Frame[Learner[State]]", epoch: int) -> State:
        return cast(State, self.run.state_at(epoch))

    @property
    def trained_by(self) -> AnyLearner:
        """The learner of this epoch; `learner` differs from it just after an edit."""
        return cast(AnyLearner, self.run.learner_after(self.position.epoch - 1))

    @property
    def step(self) -> int:
        """The number, from 1, of the step just taken; 0 at the start."""
        return self.position.step or self.run.steps_in(self.position.epoch)


@dataclass(frozen=True, eq=False)
class SavedRun:
    """Enough of a run to show it where it stood, and to go on from there."""

    edits: Sequence[Edit]
    points: Mapping[int, Checkpoint]  # the start among them
    history: Floats
    cycle: Cycle | None
    diverged: bool  # after the last of the points


def _first_difference(old: Sequence[Edit], new: Sequence[Edit]) -> int | None:
    differing = (edit.epoch for edit in (*old, *new) if (edit in old) != (edit in new))
    return None if list(old) == list(new) else min(differing, default=0)


class Run:
    def __init__(
        self,
        learner: Learner[Any],
        edits: Sequence[tuple[Edit, Learner[Any]]] = (),
        among: int = 1,
        saved: SavedRun | None = None,
    ) -> None:
        """Each edit comes with the learner that goes on from it. Memory and time are shared `among` runs."""
        self._first, self._edits, self._among = learner, list(edits), among
        self._best: Best | None = None
        self.chunk, self.chunk_seconds = (
            1,
            KERNEL_CHUNK_SECONDS,
        )  # epochs to train at a time, and for how long
        differs = _first_difference(saved.edits, self._own_edits) if saved else 0
        if saved is None or differs == 0:
            state = learner.start()
            start = self._edited(0, Checkpoint(state, learner.measure(state)))
            saved = SavedRun((), {0: start}, np.append(0, start.record)[None], None, diverged=False)
        self.frontier = max(saved.points)  # the furthest epoch that has been trained
        self._diverged = saved.diverged
        self.end = self.frontier if saved.diverged else learner.last_epoch  # once known: no epoch follows it
        self.history = History(saved.history)
        self.checkpoints = Checkpoints(saved.points, CHECKPOINT_BYTES // among)
        self.cycles = CycleFinder(learner.landmark(saved.points[0].state), saved.cycle)
        if differs:
            self._forget_from(differs)

    @property
    def _own_edits(self) -> list[Edit]:
        return [edit for edit, _learner in self._edits]

    def _forget_from(self, epoch: int) -> None:
        self._best = None
        self.end, self._diverged, self.frontier = self._first.last_epoch, False, min(self.frontier, epoch - 1)
        self.history, self.checkpoints = History(self.history.until(epoch)), self.checkpoints.before(epoch)

    def revised(self, edits: Sequence[tuple[Edit, Learner[Any]]]) -> "Run | None":
        """The same run with other edits, if they leave any of its training as it is."""
        first = _first_difference(self._own_edits, [edit for edit, _learner in edits])
        if not first:
            return self if first is None else None
        run = copy.copy(self)
        run._edits = list(edits)
        run._forget_from(first)
        return run

    def saved(self, epoch: int) -> SavedRun:
        ended = self.reach(epoch)
        points = {each: self._point_at(each) for each in (0, *self._first.epochs_to_save(ended))}
        if self.best and self.best.epoch == ended:  # with the epochs that show it to be the best
            ended = self.best.known_at
            points[ended] = self._point_at(ended)
        diverged = self._diverged and ended == self.end
        return SavedRun(self._own_edits, points, self.history.until(ended), self.cycles.found, diverged)

    def learner_after(self, epoch: int) -> Learner[Any]:
        return next((learner for edit, learner in reversed(self._edits) if edit.epoch <= epoch), self._first)

    def _edited(self, epoch: int, point: Checkpoint) -> Checkpoint:
        for edit, learner in self._edits:
            if edit.epoch == epoch and (edit.weights or edit.saved):
                weights = edit.saved or learner.weights(point.state)
                try:
                    for (*path, last), value in edit.weights.items():
                        unit = weights
                        for index in path:
                            unit = unit[index]
                        unit[last] = value
                    state = learner.with_weights(point.state, weights)
                except (IndexError, TypeError, ValueError):
                    raise InputError(tr("The saved weights do not fit the settings.")) from None
                if state is not point.state and not np.array_equal(state, point.state):
                    point = Checkpoint(state, learner.measure(state))
        return point

    def _fit_chunk(self, epochs: int, seconds: float, holds_gil: bool) -> None:
        # The slowest run sets the pace, and the others take about half as long.
        abreast = (1 + self._among) / 2
        wanted = (PYTHON_CHUNK_SECONDS if holds_gil else self.chunk_seconds) / abreast
        self.chunk = max(1, min(int(wanted * epochs / max(seconds, 1e-6)), 8 * self.chunk, MAX_CHUNK))

    def _point_at(self, epoch: int) -> Checkpoint:
        while True:  # another thread's training may push it out of the recent ones
            reached = self.reach(epoch)
            found, point = self.checkpoints.nearest(reached)
            if found == reached:
                self.checkpoints.in_use(found, point)
                return point

    def _capped(self, epoch: int) -> int:
        return epoch if self.end is None else min(epoch, self.end)

    def approach(self, target: int, since: int | None = None) -> int:
        """Train one bounded chunk towards an epoch, and return the epoch reached.

        With `since`, go on from that epoch and stop short where the learner converges.
        """
        target = self._capped(target)
        epoch, point = self.checkpoints.nearest(target if since is None else since)
        if epoch >= target:
            return target
        to_goal = since is not None and epoch >= since
        pauses = [edit.epoch for edit, _learner in self._edits] + [since or 0, *self.checkpoints.fixed]
        end = min([epoch + self.chunk, target, *(at for at in pauses if at > epoch)])
        began, learner = time.perf_counter(), self.learner_after(epoch)
        # An epoch that may be shown goes alone: figures ask for the one before, and would replay the chunk.
        may_be_shown = since is not None or end > self.frontier
        reached, point = self._advance(epoch, point, max(1, end - may_be_shown - epoch), to_goal)
        has_stopped = reached == self.end or (to_goal and learner.converged(learner.named(point.record)))
        if may_be_shown and reached == end - 1 and not has_stopped:
            reached, point = self._advance(reached, point, 1, to_goal)
        self._fit_chunk(reached - epoch, time.perf_counter() - began, learner.holds_gil)
        return reached

    def _advance(self, epoch: int, point: Checkpoint, count: int, to_goal: bool) -> tuple[int, Checkpoint]:
        learner = self.learner_after(epoch)
        stretch = learner.advance(point.state, epoch + 1, count, to_goal)
        if done := stretch.epochs:
            recorded = learner.recorded(epoch + 1, epoch + done)
            self.history.extend(recorded, stretch.records[: len(recorded)])
            point = self._edited(epoch + done, Checkpoint(stretch.state, stretch.records[-1].copy()))
            self.checkpoints.keep(epoch + done, point)
            self.cycles.visit(epoch + 1, stretch.visited)
            self.frontier = max(self.frontier, epoch + done)
        if stretch.diverged or (learner.stops_for_good and self.converged_at(epoch + done)):
            self.end, self._diverged = epoch + done, stretch.diverged
        return epoch + done, point

    def epochs_to(self, epoch: int) -> int:
        """How many must be trained to get there."""
        epoch = self._capped(epoch)
        return epoch - self.checkpoints.nearest(epoch)[0]

    def reach(self, epoch: int) -> int:
        """Train all the way to an epoch, or to the end if that comes first."""
        while (reached := self.approach(epoch)) not in (epoch, self.end):
            pass
        return reached

    def state_at(self, epoch: int) -> Any:
        return self._point_at(epoch).state

    @property
    def best(self) -> Best | None:
        """The epoch of the lowest validation loss, once the learner's patience has found none lower."""
        if self._best is None and (patience := self._first.patience):
            rows = self.history.until(self.frontier)[1:]
            self._best = lowest_within(
                rows[:, 0], rows[:, 1 + self._first.metrics.index("validation_loss")], patience
            )
        return self._best

    def converged_at(self, epoch: int) -> bool:
        if self.best and self.best.epoch == epoch:
            return True
        learner, record = self.learner_after(epoch), self._point_at(epoch).record
        return epoch > 0 and learner.converged(learner.named(record))

    def steps_in(self, epoch: int) -> int:
        return self.learner_after(epoch - 1).steps(self.state_at(epoch - 1), epoch) if epoch else 0

    def frame(self, position: Position) -> Frame[Any]:
        epoch = self.reach(position.epoch)
        if epoch == position.epoch and 0 < position.step < self.steps_in(epoch):
            learner = self.learner_after(epoch - 1)
            state = learner.partway(self.state_at(epoch - 1), epoch, position.step)
            return Frame(self, learner, position, Checkpoint(state, learner.measure(state)), diverged=False)
        shown = Position(epoch, 0, position.unrevealed if epoch == position.epoch else 0)
        return Frame(
            self,
            self.learner_after(epoch),
            shown,
            self._point_at(epoch),
            self._diverged and epoch == self.end,
        )
