"""An experiment's runs on one clock, and the cursor that the window and the command both move."""

import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from functools import partial
from typing import Any

from engine.background import Result, in_background, settle, side_by_side
from engine.experiment import Experiment
from engine.run import MAX_EPOCHS, Frame, Position, Run
from engine.scenario import Scene

MAX_PINNED = 3
LOOK_AHEAD_SECONDS = 0.01
REPLAY_SECONDS = 0.025  # of a jump's tenth of a second; the rest is for figures and painting


class Session:
    def __init__(self, experiment: Experiment, *, scrubbed: bool = False) -> None:
        """`scrubbed` is for the window, where a user jumps about in the runs."""
        self.experiment, self._scrubbed = experiment, scrubbed
        self.look = dict(experiment.scenario.look)
        self.pinned: list[Frame[Any]] = []
        self.position = self.furthest = Position()
        self.waiting = False  # the last scene lacked a slow job's result
        self.on_job_done: Callable[[], None] | None = None  # once set, slow jobs run in the background
        self._jobs: dict[Hashable, Future[Any]] = {}
        self.runs = self._started(experiment)

    def _started(self, experiment: Experiment) -> list[Run]:
        """Side by side, since a start can be slow: it may train on an earlier task."""
        courses = experiment.courses
        seconds = REPLAY_SECONDS * min(1, 2 / len(courses)) if self._scrubbed else None  # on two cores
        return side_by_side([partial(Run, *course, replay_seconds=seconds) for course in courses])

    def load(self, experiment: Experiment) -> None:
        """Swap in an edited experiment, keeping what training it shares with the old one."""
        if experiment.same_start(self.experiment):
            pairs = zip(self.runs, experiment.courses, strict=True)
            runs = [run.revised(edits) for run, (_learner, edits) in pairs]
        else:
            runs = self._started(experiment)
        if runs != self.runs:
            self.position = self.furthest = Position()
        self.runs, self.experiment = runs, experiment

    @property
    def end(self) -> int:
        """The last epoch that there can be, as far as is known."""
        return max(MAX_EPOCHS if run.end is None else run.end for run in self.runs)

    def look_ahead(self) -> None:
        """Find out where a run that ends for good does so, if that is quick."""
        run, began = self.runs[0], time.perf_counter()
        limit = self.experiment.scenario.epochs
        while run.learner_after(0).stops_for_good and time.perf_counter() - began < LOOK_AHEAD_SECONDS:
            if run.approach(limit) in (limit, run.end):
                return

    def _move(self, position: Position) -> None:
        self.position = position
        self.furthest = max(self.furthest, position, key=lambda place: place.order)

    def approach(self, target: Position, *, to_goal: bool = False) -> bool:
        """Do a bounded piece of the way to `target`, or to convergence. True once there."""
        if to_goal and len(self.runs) == 1 and target.epoch > self.position.epoch:
            run, since = self.runs[0], self.position.ended
            reached = run.approach(target.epoch, since)
            if reached > since:
                self._move(Position(reached))
            return reached in (target.epoch, run.end) or (reached > since and run.converged_at(reached))
        if self._scrubbed and 0 < target.epoch <= self.furthest.epoch:
            self._replay_if_quick(target.epoch)
        # The runs keep abreast. The slowest sets the length of a piece, or it would not be bounded.
        going = [run for run in self.runs if run.end is None or run.end > self.position.epoch] or self.runs
        reached = max(going, key=lambda run: run.seconds_an_epoch).approach(target.epoch)
        reached = max(reached, *(run.reach(reached) for run in self.runs))
        if reached < min(target.epoch, self.end):
            self._move(Position(reached))
            return False
        self._move(self._settled(target) if reached == target.epoch else Position(reached))
        return True

    def _replay_if_quick(self, epoch: int) -> None:
        """By way of the epoch before, which figures may ask for."""

        def replay(run: Run) -> None:
            run.reach(epoch - 1)
            run.reach(epoch)

        if max(run.seconds_to(epoch - 1) for run in self.runs) < 4 * REPLAY_SECONDS:
            side_by_side([partial(replay, run) for run in self.runs])

    def seek(self, target: Position, *, to_goal: bool = False) -> None:
        while not self.approach(target, to_goal=to_goal):
            pass

    def steps_in(self, epoch: int) -> int:
        return max(run.steps_in(epoch) for run in self.runs)

    def stages(self) -> int:
        return self.experiment.scenario.stages(self.runs[0].learner_after(self.position.epoch), self.look)

    @property
    def has_steps(self) -> bool:
        """Whether an epoch can be taken in smaller steps."""
        return self.stages() > 1 or self.runs[0].learner_after(0).has_steps

    def _settled(self, position: Position) -> Position:
        """The one way to write a position: an epoch's last step is 0."""
        epoch, step, hidden = position
        whole = not step or step >= self.steps_in(epoch)
        return Position(epoch, 0 if whole else step, min(hidden, self.stages() - 1) if epoch else 0)

    def next_step(self) -> Position:
        epoch, step, hidden = self._settled(self.position)
        if hidden:
            return Position(epoch, step, hidden - 1)
        return Position(epoch if step else epoch + 1, step + 1, self.stages() - 1)

    def previous_step(self) -> Position:
        epoch, step, hidden = self.position
        if epoch and hidden < self.stages() - 1:
            return Position(epoch, step, hidden + 1)
        step = step or self.steps_in(epoch)
        return Position(epoch, step - 1) if step > 1 else self.previous_epoch()

    def next_epoch(self) -> Position:
        epoch, step, hidden = self.position
        return Position(epoch if step or hidden else epoch + 1)

    def previous_epoch(self) -> Position:
        return Position(max(0, self.position.epoch - 1))

    def pin(self) -> None:
        self.pinned = [*self.pinned, self.runs[0].frame(self.position)][-MAX_PINNED:]

    def scene(self, position: Position | None = None) -> Scene[Any]:
        """At the cursor, unless another thread is moving it and the caller says where."""
        self.waiting, position = False, position or self.position
        frames = [run.frame(position) for run in self.runs]
        at_limit = position.order >= Position(self.experiment.scenario.epochs).order
        answers = self.experiment.answers
        return Scene(frames, self.pinned, dict(self.look), answers, self.furthest, at_limit, self._later)

    def _later(self, job: Callable[..., Result], /, *arguments: Hashable) -> Result | None:
        key = (job, *arguments)
        if key not in self._jobs:
            work, announce = partial(job, *arguments), self.on_job_done
            future = in_background(work) if announce else settle(Future(), work)
            if announce:
                future.add_done_callback(lambda _future: announce())
            self._jobs = dict([*self._jobs.items(), (key, future)][-8:])
        known: Future[Result] = self._jobs[key]
        if known.done():
            return known.result()
        self.waiting = True
        return None
