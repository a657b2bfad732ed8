"""The thread that trains and draws up figures. It touches no Qt object; the window polls it."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import contextmanager
from typing import NamedTuple

from engine.core.background import core_count, giving_up_when, in_background
from engine.experiment.experiment import Experiment
from engine.experiment.playback import Mode, Piece, Playback
from engine.experiment.session import Session
from engine.experiment.snapshot import Snapshot, snapshot_of
from engine.kernels.partner import spare_core
from engine.runs.run import KERNEL_CHUNK_SECONDS, Position

PICTURE_SECONDS = 1 / 40  # flat out, from one picture to the next, while training keeps a third of the time
LONGEST_BURST, LONGEST_CHUNK, POLL_SECONDS = 0.25, 0.06, 0.002
REST_EVERY, REST_SECONDS = 0.005, 0.00005


class Journey(NamedTuple):
    destination: Position
    epochs_left: int
    replaying: bool  # the run counts as standing there already


class News(NamedTuple):
    snapshot: Snapshot | None
    serial: int  # of the last order carried out
    playing: bool
    busy: bool  # more news will follow without a further order
    journey: Journey | None = None


class Worker:
    def __init__(self, experiment: Experiment, session: Session | None = None) -> None:
        self.news = News(None, 0, False, True)
        self.errors: deque[Exception] = deque()
        self.wants_news = True  # cleared on publishing, and set again once the window has drawn it
        # Not set until the first frame, or starting the runs would hold up building their views.
        self._painted, self._painting_seconds = threading.Event(), 0.0
        # From here down, only orders (which run on the thread) may touch these.
        self.panels: tuple[str, ...] = ()
        self._playback, self._experiment = Playback(session) if session else None, experiment
        self._drawing_seconds, self._serial = 0.0, 0

        self._orders: deque[tuple[int, str, Callable[[], object]]] = deque()
        self._bell, self._closed = threading.Event(), False
        self._thread = threading.Thread(target=self._serve, name="epochlab-worker", daemon=True)
        self._thread.start()

    def post(self, serial: int, order: Callable[[], object], kind: str = "") -> None:
        """Of orders of one kind in a row, as in a drag, only the last is carried out."""
        self._orders.append((serial, kind, order))
        self._bell.set()

    def close(self, seconds: float) -> bool:
        """False if it is still inside the compiler; it will end after that."""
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
    def playback(self) -> Playback:
        """Made on the thread, since a start may have to compile or to train."""
        if self._playback is None:
            self._playback = Playback(Session(self._experiment))
            self._playback.session.look_ahead()
        self._playback.session.jobs.on_done = self._bell.set
        return self._playback

    def _train(self, piece: Piece) -> bool:
        """For a while. True once it is all done."""
        if self.playback.session.runs[0].learner_after(0).holds_gil or core_count() == 1:
            return self._train_a_burst(piece)
        with giving_up_when(lambda: True):  # a long epoch goes aside, so that figures need not wait for it
            if piece():
                return True
        return self._train_aside(piece)

    @property
    def _interrupted(self) -> bool:
        return bool(self._orders) or self._closed

    def _unless_interrupted(self, piece: Piece) -> bool:
        with giving_up_when(lambda: self._interrupted):
            return piece()
        return False

    def _train_a_burst(self, piece: Piece) -> bool:
        """Where figures and painting take their time from training."""
        began = rested = time.perf_counter()
        while not self._unless_interrupted(piece):
            # Between short pieces numpy lets go of the GIL so briefly that the window would never get it.
            if time.perf_counter() > rested + REST_EVERY:
                time.sleep(REST_SECONDS)
                rested = time.perf_counter()
            self._painted.wait(LONGEST_BURST)
            lost = self._drawing_seconds + self._painting_seconds
            burst = min(
                max(PICTURE_SECONDS - self._drawing_seconds, lost / 2 + self._painting_seconds), LONGEST_BURST
            )
            if self._interrupted or (self.wants_news and time.perf_counter() > began + burst):
                return False
        return True

    def _train_aside(self, piece: Piece) -> bool:
        """The kernels train on another core, while this thread draws up as many figures as can be shown."""
        stop, session, shown = threading.Event(), self.playback.session, None

        def train() -> bool:
            with spare_core(busy=3):  # the window and the figures have theirs first
                while not (stop.is_set() or self._interrupted):
                    if self._unless_interrupted(piece):
                        return True
            return False

        def pace(seconds: float) -> None:
            for run in session.runs:
                run.chunk_seconds = min(max(seconds, KERNEL_CHUNK_SECONDS), LONGEST_CHUNK)

        training, published = in_background(train), time.perf_counter()
        try:
            while not wait([training], POLL_SECONDS).done:
                if (
                    self.wants_news
                    and self._painted.is_set()
                    and (shown != session.position or self.playback.destination)
                ):
                    shown, before, published = session.position, published, time.perf_counter()
                    # Between chunks it takes the GIL from the painter, so no more of them than can be shown.
                    pace(0.6 * (published - before))
                    self._publish()
        finally:
            stop.set()
            wait([training])
            pace(0)
        return training.result()

    def _turn(self) -> None:
        if not self._orders and not self.news.busy:
            return  # a late bell: the window has stopped polling, and nothing has changed
        while self._orders and not self._closed:
            self._serial, kind, order = self._orders.popleft()
            if not (kind and self._orders and self._orders[0][1] == kind):
                order()
        self.playback.advance(self._train)
        if not (self._closed or (self.playback.destination and self._orders)):
            self._publish()

    def _publish(self) -> None:
        began, playback, session = time.perf_counter(), self.playback, self.playback.session
        snapshot, destination = self.news.snapshot, playback.destination
        if not (
            destination and snapshot and snapshot.position == session.position
        ):  # else only progress is new
            snapshot = snapshot_of(session, self.panels)
        self._drawing_seconds = (time.perf_counter() - began) * (playback.mode is not Mode.PAUSED)
        self.wants_news, self._painting_seconds = False, 0.0
        journey = destination and Journey(destination, session.epochs_to(destination), playback.replaying)
        busy = playback.playing or bool(journey) or session.jobs.waiting
        self.news = News(snapshot, self._serial, playback.playing, busy, journey)

    def _serve(self) -> None:
        rest: float | None = None
        while not self._closed:
            self._bell.wait(rest)
            self._bell.clear()
            self._painted.wait(LONGEST_BURST)
            try:
                self._turn()
            except Exception as error:  # handed to the window, which tells the user
                if self._playback:
                    self._playback.stop()
                self.errors.append(error)
                self.news = News(self.news.snapshot, self._serial, False, False)
            rest = 0 if self._orders else self._playback.seconds_to_wait() if self._playback else None
