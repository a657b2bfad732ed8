"""An experiment's runs on one clock, and the cursor that the window and the command both move."""

import time
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from engine.core.background import settle, side_by_side
from engine.core.numerals import MAX_EPOCHS
from engine.experiment.experiment import Experiment, Pin, Trained
from engine.experiment.jobs import Jobs
from engine.experiment.scenario import AnyScene, Scene
from engine.figures.view_state import ViewState
from engine.runs.run import Frame, Position, Run

LOOK_AHEAD_SECONDS, MOST_REVEALS = 0.01, 200


def _frames(runs: Sequence[Run], position: Position) -> list[Frame[Any]]:
    return [run.frame(position) for run in runs]


def _replayed(pin: Pin) -> list[Frame[Any]]:
    return _frames(Session(pin.experiment).runs, pin.position)


class Session:
    def __init__(self, experiment: Experiment, view: ViewState | None = None) -> None:
        self.experiment = experiment
        self.view: ViewState = view or experiment.scenario.layout.view
        self._pinned: dict[Pin, Future[list[Frame[Any]]]] = {}
        self.position = self._furthest = Position()
        self.jobs = Jobs()
        self.runs = self._started(experiment)

    def _started(self, experiment: Experiment) -> list[Run]:
        """Side by side, since a start can be slow: it may train on an earlier task."""
        among = len(experiment.courses)
        courses = zip(experiment.courses, experiment.saved_runs, strict=True)
        return side_by_side([partial(Run, *course, among, saved) for course, saved in courses])

    def load(self, experiment: Experiment) -> None:
        """Swap in an edited experiment, keeping what training it shares with the old one."""
        runs = []
        self._pinned = {pin: frame for pin, frame in self._pinned.items() if pin in experiment.pins}
        for pin in set(experiment.pins) - self._pinned.keys():
            is_this = (
                pin.experiment.same_start(self.experiment) and pin.experiment.edits == self.experiment.edits
            )
            if is_this and pin.position.epoch <= self.runs[0].frontier:
                self._pinned[pin] = settle(Future(), partial(_frames, self.runs, pin.position))
        if experiment.same_start(self.experiment) and experiment.trained is self.experiment.trained:
            pairs = zip(self.runs, experiment.courses, strict=True)
            runs = [revised for run, (_learner, edits) in pairs if (revised := run.revised(edits))]
        if len(runs) < len(experiment.courses):
            runs = self._started(experiment)
        if runs != self.runs:
            self.position = self._furthest = Position()
        self.runs, self.experiment = runs, experiment

    @property
    def end(self) -> int:
        """The last epoch that there can be, as far as is known."""
        if self.experiment.terms.withholds:
            return 0
        return max(MAX_EPOCHS if run.end is None else run.end for run in self.runs)

    def look_ahead(self) -> None:
        """Find out where a run that ends for good does so, if that is quick."""
        run, began = self.runs[0], time.perf_counter()
        limit = self.experiment.scenario.timing.epochs
        while run.learner_after(0).stops_for_good and time.perf_counter() - began < LOOK_AHEAD_SECONDS:
            if run.approach(limit) in (limit, run.end):
                return

    def _move(self, position: Position) -> None:
        self.position = position
        self._furthest = self.furthest

    @property
    def furthest(self) -> Position:
        return max(self._furthest, self.position, key=lambda place: place.order)

    def approach(self, target: Position, *, to_goal: bool = False) -> bool:
        """Do a bounded piece of the way to `target`, or to convergence. True once there."""
        if self.experiment.terms.withholds:
            self._move(Position())
            return True
        if to_goal and len(self.runs) == 1 and target.epoch > self.position.epoch:
            run, since = self.runs[0], self.position.ended
            reached = run.approach(target.epoch, since)
            if (best := run.best) and (since < best.epoch <= reached or since < best.known_at <= reached):
                self._move(Position(best.epoch))
                return True
            if reached > since:
                self._move(Position(reached))
            return reached in (target.epoch, run.end) or (reached > since and run.converged_at(reached))
        if not self._replayed(target.epoch - 1):  # by way of the epoch before, which figures may ask for
            return False
        # The runs keep abreast. The slowest sets the length of a piece, or it would not be bounded.
        going = [run for run in self.runs if run.end is None or run.end > self.position.epoch] or self.runs
        reached = min(going, key=lambda run: run.chunk).approach(target.epoch)
        reached = max(reached, *(run.reach(reached) for run in self.runs))
        if reached < min(target.epoch, self.end):
            self._move(Position(reached))
            return False
        self._move(self._settled(target) if reached == target.epoch else Position(reached))
        return True

    def _replayed(self, epoch: int) -> bool:
        """A piece of each run's replay to an epoch, or to its frontier. True once all are there."""
        goals = {run: max(0, min(epoch, run.frontier)) for run in self.runs}
        if pieces := [partial(run.approach, goal) for run, goal in goals.items() if run.epochs_to(goal)]:
            side_by_side(pieces)
        return not any(run.epochs_to(goal) for run, goal in goals.items())

    def epochs_to(self, target: Position) -> int:
        """How many the slowest run has still to train."""
        return max(run.epochs_to(max(0, target.epoch - 1)) for run in self.runs)

    def show(self, view: ViewState) -> None:
        self.view = view
        self.position = self._settled(self.position)  # there may be fewer phases now

    def seek(self, target: Position, *, to_goal: bool = False) -> None:
        while not self.approach(target, to_goal=to_goal):
            pass

    def steps_in(self, epoch: int) -> int:
        return max(run.steps_in(epoch) for run in self.runs)

    def phases(self) -> int:
        return self.experiment.scenario.timing.phases(
            self.runs[0].learner_after(self.position.epoch), self.view
        )

    @property
    def has_steps(self) -> bool:
        """Whether an epoch can be taken in smaller steps."""
        return self.phases() > 1 or self.runs[0].learner_after(0).has_steps

    def _settled(self, position: Position) -> Position:
        """The one way to write a position: an epoch's last step is 0."""
        epoch, step, unrevealed = position
        whole = not step or step >= self.steps_in(epoch)
        return Position(epoch, 0 if whole else step, min(unrevealed, self.phases() - 1) if epoch else 0)

    def next_step(self) -> Position:
        epoch, step, unrevealed = self._settled(self.position)
        if unrevealed:
            return Position(epoch, step, unrevealed - 1)
        return Position(epoch if step else epoch + 1, step + 1, self.phases() - 1)

    def previous_step(self) -> Position:
        epoch, step, unrevealed = self.position
        if epoch and unrevealed < self.phases() - 1:
            return Position(epoch, step, unrevealed + 1)
        step = step or self.steps_in(epoch)
        return Position(epoch, step - 1) if step > 1 else self.previous_epoch()

    def next_epoch(self) -> Position:
        epoch, step, unrevealed = self.position
        return Position(epoch if step or unrevealed else epoch + 1)

    def previous_epoch(self) -> Position:
        return Position(max(0, self.position.epoch - 1))

    @property
    def pinned(self) -> dict[Pin, list[Frame[Any]]]:
        """Those that are ready: one from a file or a preset must first be trained."""
        for pin in set(self.experiment.pins) - self._pinned.keys():
            self._pinned[pin] = self.jobs.begun(partial(_replayed, pin))
        return {
            pin: frames for pin in self.experiment.pins if (frames := self.jobs.result(self._pinned[pin]))
        }

    def reveals(self, position: Position) -> list[Position]:
        """Where each press leads from there to the end of its epoch, if stages are hidden."""
        phases, (epoch, step, unrevealed) = self.phases(), position
        begins = not (step or unrevealed)
        if phases == 1 or epoch + begins > self.end or (begins and epoch):
            return []
        steps = self.steps_in(epoch + begins)
        first = 1 if begins else step or steps
        places = (
            Position(epoch + begins, each % steps, left)
            for each in range(first, steps + 1)
            for left in reversed(range(phases))
        )
        return list(islice((place for place in places if place.order > position.order), MOST_REVEALS))

    def kept_trained(self) -> Experiment:
        """It opens where the cursor is, with no replay."""
        runs = [run.saved(self.position.ended) for run in self.runs]
        kept = replace(self.experiment, kept=self.experiment.givens.used(whole=True))
        return replace(kept, trained=Trained(kept.start, runs))

    def forget_furthest(self) -> None:
        self._furthest = Position()

    def scene(self, position: Position | None = None) -> AnyScene:
        """At the cursor, unless another thread is moving it and the caller says where."""
        self.jobs.waiting, position, experiment = False, position or self.position, self.experiment
        frames, pinned = _frames(self.runs, position), [each[0] for each in self.pinned.values()]
        at_limit = position.order >= Position(experiment.scenario.timing.epochs).order
        seen = (
            self.view,
            experiment.answers,
            self.furthest,
            at_limit,
            experiment.seed,
            experiment.terms.checks,
        )
        return Scene(frames, pinned, *seen, self.jobs, lambda: experiment.calculation)
