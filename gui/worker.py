"""The thread that trains and draws up figures. It touches no Qt object; the window polls it."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from engine.background import in_background
from engine.experiment import Experiment
from engine.pace import Speed
from engine.parallel import core_count
from engine.run import MAX_EPOCHS, Position
from engine.session import Session
from engine.snapshot import Snapshot, snapshot_of
from engine.text import InputError, tr

FRAME_SECONDS = 1 / 60
TRAINING_TO_DRAWING = 12  # flat out, this much longer goes to training than to figures
LONGEST_BURST, POLL_SECONDS = 0.25, 0.002
REST_EVERY, REST_SECONDS = 0.005, 0.00005


class News(NamedTuple):
    snapshot: Snapshot | None
    serial: int  # of the last order carried out
    playing: bool
    busy: bool  # more news will follow without a further order
    replaying: bool = False  # on its way back to where a loaded experiment stands


class Worker:
    def __init__(self, experiment: Experiment, session: Session | None = None) -> None:
        self.news = News(None, 0, False, True)
        self.errors: deque[Exception] = deque()
        self.wants_news = True  # cleared on publishing, and set again once the window has drawn it
        self._painted, self._painting_seconds = threading.Event(), 0.0
        self._painted.set()
        # From here down, only orders (which run on the thread) may touch these.
        self.speed: Speed = experiment.scenario.speed
        self.panels: tuple[str, ...] = ()
        self.held = False
        self._session, self._experiment = session, experiment
        self._target: Position | None = None
        self._limit: int | None = None  # set while playing
        self._to_goal = self._replaying = False
        self._due, self._drawing_seconds, self._serial = 0.0, 0.0, 0

        self._orders: deque[tuple[int, str, Callable[[], object]]] = deque()
        self._bell, self._closed = threading.Event(), False
        self._thread = threading.Thread(target=self._serve, name="epochlab-worker", daemon=True)
        self._thread.start()

    def post(self, serial: int, order: Callable[[], object], kind: str = "") -> None:
        """Of orders of one kind in a row, as in a drag, only the last is carried out."""
        self._orders.append((serial, kind, order))
        self._bell.set()

    def close(self, seconds: float) -> bool:
        """False if it is still inside the compiler or a very long epoch; it will end after that."""
        self._closed = True
        self._bell.set()
        self._thread.join(seconds)
        return not self._thread.is_alive()

    @contextmanager
    def giving_way(self) -> Iterator[None]:
        """For the window, round a frame. Two threads in Python at once would both crawl."""
        began = time.perf_counter()
        self._painted.clear()
        try:
            yield
        finally:
            self._painted.set()
            self._painting_seconds += time.perf_counter() - began

    @property
    def session(self) -> Session:
        if self._session is None:
            self._session = Session(self._experiment, scrubbed=True)
            self._session.look_ahead()
        self._session.on_job_done = self._bell.set
        return self._session

    def replayed_session(self) -> Session:
        """A step or a save halfway through a replay would lose the place."""
        while self._replaying and self._target is not None and not self.session.approach(self._target):
            if self._closed:
                raise InputError(tr("Cancelled."))
        return self.session

    def load(self, experiment: Experiment, position: Position) -> None:
        self._experiment = experiment
        self.session.load(experiment)
        self.session.look_ahead()
        self._target, self._to_goal, self._replaying = position, True, True
        if self._limit is not None:
            self._limit = self._limit_from(position)

    def go(self, position: Position) -> None:
        self._target, self._limit, self._replaying = position, None, False

    def step(self, place: Callable[[Session], Position]) -> None:
        session = self.replayed_session()
        self.pause()
        session.seek(place(session))

    def rewind(self, experiment: Experiment) -> None:
        self.pause()
        self.load(experiment, Position())
        self.session.furthest = Position()

    def pause(self) -> None:
        self._target = self._limit = None

    def _limit_from(self, position: Position) -> int:
        """Play stops at the scenario's usual length; pressed again, it goes on."""
        usual = self._experiment.scenario.epochs
        return usual if position.order < Position(usual).order else MAX_EPOCHS

    def play(self) -> None:
        session = self.session
        if self._target is None and session.position.order >= Position(session.end).order:
            session.seek(Position())
        self._limit, self._due = self._limit_from(self._target or session.position), time.perf_counter()
        self._to_goal = not self._converged()

    def _converged(self) -> bool:
        position, runs = self.session.position, self.session.runs
        return (
            position == Position(position.epoch) and len(runs) == 1 and runs[0].converged_at(position.epoch)
        )

    def _approach(self, target: Position, to_goal: bool) -> bool:
        """Train towards a position for a while. True once there."""
        piece = partial(self.session.approach, target, to_goal=to_goal)
        takes_turns = self.session.runs[0].learner_after(0).holds_gil or core_count() == 1
        return self._train_a_burst(piece) if takes_turns else piece() or self._train_aside(piece)

    @property
    def _interrupted(self) -> bool:
        return bool(self._orders) or self._closed

    def _train_a_burst(self, piece: Callable[[], bool]) -> bool:
        """Where figures and painting take their time from training."""
        began = rested = time.perf_counter()
        while not piece():
            # Between short pieces numpy lets go of the GIL so briefly that the window would never get it.
            if time.perf_counter() > rested + REST_EVERY:
                time.sleep(REST_SECONDS)
                rested = time.perf_counter()
            self._painted.wait(LONGEST_BURST)
            lost = self._drawing_seconds + self._painting_seconds
            burst = min(max(FRAME_SECONDS, TRAINING_TO_DRAWING * lost), LONGEST_BURST)
            if self._interrupted or (self.wants_news and time.perf_counter() > began + burst):
                return False
        return True

    def _train_aside(self, piece: Callable[[], bool]) -> bool:
        """The kernels train on another core, while this thread draws up as many figures as can be shown."""
        stop, shown = threading.Event(), None

        def train() -> bool:
            while not (stop.is_set() or self._interrupted):
                if piece():
                    return True
            return False

        training = in_background(train)
        try:
            while not wait([training], POLL_SECONDS).done:
                if self.wants_news and self._painted.is_set() and shown != self.session.position:
                    shown = self.session.position
                    self._publish()
        finally:
            stop.set()
            wait([training])
        return training.result()

    def _play_on(self, limit: int) -> None:
        session, now = self.session, time.perf_counter()
        rate = self.speed.per_second
        count = max(1, round(min(rate * (min(now - self._due, 0.1) + FRAME_SECONDS), MAX_EPOCHS)))
        self._due = max(self._due, now - 0.1) + count / rate
        if self.speed.by_step:
            session.seek(session.next_step())
        else:
            # The last epoch is taken alone, so that figures find the state before it without a replay.
            last = min(limit, session.next_epoch().epoch + count - 1)
            if last - 1 > session.position.epoch:
                self._approach(Position(last - 1), self._to_goal)
            if not (self._to_goal and self._converged()):
                session.seek(Position(min(limit, session.next_epoch().epoch)))
        ended = session.position.order >= Position(min(limit, session.end)).order
        if ended or (self._to_goal and self._converged()):
            self._limit = None

    def _turn(self) -> None:
        if not self._orders and not self.news.busy:
            return  # a late bell: the window has stopped polling, and nothing has changed
        while self._orders and not self._closed:
            self._serial, kind, order = self._orders.popleft()
            if not (kind and self._orders and self._orders[0][1] == kind):
                order()
        if self._target is not None:
            if self._approach(self._target, to_goal=False):
                self._target, self._due = None, time.perf_counter()
        elif self._limit is not None and not self.held and time.perf_counter() >= self._due:
            self._play_on(self._limit)
        if not (self._closed or (self._target is not None and self._orders)):
            self._publish()

    def _publish(self) -> None:
        began = time.perf_counter()
        self.session.look["hurried"] = self._limit is not None or self._target is not None or self.held
        snapshot = snapshot_of(self.session, self.panels)
        self._drawing_seconds = (time.perf_counter() - began) * self.session.look["hurried"]
        self.wants_news, self._painting_seconds = False, 0.0
        busy = self._limit is not None or self._target is not None or self.session.waiting
        self.news = News(
            snapshot,
            self._serial,
            self._limit is not None,
            busy,
            self._replaying and self._target is not None,
        )

    def _serve(self) -> None:
        rest: float | None = None
        while not self._closed:
            self._bell.wait(rest)
            self._bell.clear()
            self._painted.wait(LONGEST_BURST)
            try:
                self._turn()
            except Exception as error:  # handed to the window, which tells the user
                self.pause()
                self.errors.append(error)
                self.news = News(self.news.snapshot, self._serial, False, False)
            if self._orders or self._target is not None:
                rest = 0
            else:
                rest = None if self._limit is None or self.held else max(0, self._due - time.perf_counter())
