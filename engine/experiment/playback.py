"""Playing, pausing, stepping and jumping: what moves a session's cursor, and when."""

import math
import time
from collections.abc import Callable
from enum import Enum, auto
from functools import partial

from engine.core.background import giving_up_when
from engine.core.numerals import MAX_EPOCHS
from engine.experiment.experiment import Experiment
from engine.experiment.session import Session
from engine.experiment.speed import FLAT_OUT
from engine.runs.run import Position

FRAME_SECONDS = 1 / 60
MOST_LAG = 0.1  # seconds of play that are made up for after a delay
PATIENCE_SECONDS = 0.4  # a way that takes longer shows its progress, and can be stopped
Piece = Callable[[], bool]  # does a bounded part of some training; true once it is all done


class Mode(Enum):
    PAUSED = auto()
    PLAYING = auto()  # until the scenario's usual length, or convergence
    PLAYING_ON = auto()  # having converged already
    JUMPING = auto()  # to a place that the user asked for
    REPLAYING = auto()  # back to where an edited or opened experiment stands
    RESUMING = auto()  # either of those, and then playing
    HELD = auto()  # by a drag, whose edits are replayed
    HELD_PLAYING = auto()  # the same, and it plays on release


_PLAYS = Mode.PLAYING, Mode.PLAYING_ON
_HOLDS = Mode.HELD, Mode.HELD_PLAYING


class Playback:
    def __init__(self, session: Session, clock: Callable[[], float] = time.perf_counter) -> None:
        self.session, self._clock = session, clock
        self.speed = session.experiment.scenario.timing.speed
        self.mode = Mode.PAUSED
        self._bound_for = session.position
        self._hurries = False
        self._due = 0.0  # when Play takes its next stride

    @property
    def playing(self) -> bool:
        """Now, or as soon as it can."""
        return self.mode in (*_PLAYS, Mode.RESUMING, Mode.HELD_PLAYING)

    @property
    def destination(self) -> Position | None:
        """If the cursor is on its way somewhere."""
        there = self.mode in _HOLDS and self.session.position == self._bound_for
        return None if there or self.mode in (Mode.PAUSED, *_PLAYS) else self._bound_for

    @property
    def replaying(self) -> bool:
        """Whether the run counts as standing at the destination already."""
        return self.destination is not None and self.mode is not Mode.JUMPING

    def seconds_to_wait(self) -> float | None:
        """Before `advance` has anything to do. None means until the next order."""
        if self.mode in _PLAYS:
            return max(0, self._due - self._clock())
        return None if self.destination is None else 0

    def _head_for(self, position: Position, mode: Mode) -> None:
        self._bound_for, self.mode = position, mode

    def play(self) -> None:
        self._hurries = False
        if self.mode in _HOLDS:
            self.mode = Mode.HELD_PLAYING
        elif self.destination is not None:
            self.mode = Mode.RESUMING
        else:
            ended = self.session.position.order >= Position(self.session.end).order
            self._head_for(Position() if ended else self.session.position, Mode.RESUMING)

    def pause(self) -> None:
        """A replay goes on, or the place would be lost."""
        self.mode = Mode.HELD if self.mode in _HOLDS else Mode.REPLAYING if self.replaying else Mode.PAUSED

    def stop(self) -> None:
        """Wherever the cursor has got to."""
        self.mode = Mode.PAUSED

    def hold(self) -> None:
        place = self.destination if self.replaying else None
        self._head_for(place or self.session.position, Mode.HELD_PLAYING if self.playing else Mode.HELD)

    def release(self) -> None:
        if self.mode in _HOLDS:
            self.mode = Mode.RESUMING if self.playing else Mode.REPLAYING

    def finish(self) -> None:
        """Play on to the same end, flat out."""
        self._hurries = self.playing

    def go(self, position: Position) -> None:
        self._head_for(position, Mode.JUMPING)

    def step(self, place: Callable[[Session], Position]) -> None:
        """Done at once if that is quick, so that each of a burst of keys starts from the one before."""
        self.pause()
        if self.arrive(PATIENCE_SECONDS):
            self.go(place(self.session))
            self.arrive(PATIENCE_SECONDS)

    def load(self, experiment: Experiment, position: Position) -> None:
        self.session.load(experiment)
        self.session.look_ahead()
        moving = Mode.RESUMING if self.playing else Mode.REPLAYING
        self._head_for(position, self.mode if self.mode in _HOLDS else moving)

    def rewind(self, experiment: Experiment) -> None:
        self.stop()
        self.load(experiment, Position())
        self.session.forget_furthest()

    def arrive(self, seconds: float) -> bool:
        """False if the destination takes longer than that, after a first piece that may have to compile."""
        began, deadline = self._clock(), math.inf
        with giving_up_when(lambda: self._clock() > began + seconds):
            while self.destination is not None and self._clock() < deadline:
                self.advance()
                deadline = min(deadline, self._clock() + seconds)
        return self.destination is None

    def advance(self, train: Callable[[Piece], bool] = lambda piece: piece()) -> None:
        """A turn's work. `train` does as many pieces as it has time for."""
        if (destination := self.destination) is not None:
            if train(partial(self.session.approach, destination)):
                self._arrived()
        elif self.mode in _PLAYS and self._clock() >= self._due:
            self._play_on(train)

    def _arrived(self) -> None:
        self._bound_for, self._due = self.session.position, self._clock()
        if self.mode is Mode.RESUMING:
            self.mode = Mode.PLAYING_ON if self._converged() else Mode.PLAYING
        elif self.mode not in _HOLDS:
            self.mode = Mode.PAUSED

    def _converged(self) -> bool:
        position, runs = self.session.position, self.session.runs
        return (
            position == Position(position.epoch) and len(runs) == 1 and runs[0].converged_at(position.epoch)
        )

    def _play_on(self, train: Callable[[Piece], bool]) -> None:
        session, now, (rate, by_step) = self.session, self._clock(), FLAT_OUT if self._hurries else self.speed
        # Play stops at the scenario's usual length; pressed again, it goes on.
        usual, to_goal = session.experiment.scenario.timing.epochs, self.mode is Mode.PLAYING
        limit = usual if session.position.order < Position(usual).order else MAX_EPOCHS
        count = max(1, round(min(rate * (min(now - self._due, MOST_LAG) + FRAME_SECONDS), MAX_EPOCHS)))
        self._due = max(self._due, now - MOST_LAG) + count / rate
        if by_step:
            session.seek(session.next_step())
        else:
            last = min(limit, session.next_epoch().epoch + count - 1)
            train(partial(session.approach, Position(last), to_goal=to_goal))
        if session.position.order >= Position(min(limit, session.end)).order or (
            to_goal and self._converged()
        ):
            self.mode = Mode.PAUSED
