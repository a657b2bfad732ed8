"""What moves in a plot by the clock: a film, and steering by the arrow keys."""

import time
from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QKeyEvent

from engine.figures.kinds import Film, Mark, Steering
from gui.views.base import View
from gui.views.pointer import DIRECTIONS

PATIENCE = 0.25  # seconds without a newer film, after which training has evidently paused


class Projector(QObject):
    """Plays a film once. While training sends new ones all the time, each gets to finish."""

    def __init__(self, parent: QObject, repaint: Callable[[], None]) -> None:
        super().__init__(parent)
        self._repaint = repaint
        self._film: Film | None = None
        self._next: Film | None = None
        self._began = self._offered = 0.0
        self.frame = 0
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._tick)

    def offer(self, film: Film | None) -> None:
        latest = self._next or self._film
        if film and latest and film.identity == latest.identity:
            return
        self._next, self._offered = film, time.perf_counter()
        if film is None or not self._timer.isActive():
            self._begin()

    def _begin(self) -> None:
        self._film, self._next, self.frame, self._began = self._next, None, 0, time.perf_counter()
        if self._film:
            self._timer.start(round(1000 * self._film.seconds_a_frame))
        else:
            self._timer.stop()

    def _tick(self) -> None:
        assert self._film
        now = time.perf_counter()
        self.frame = min(int((now - self._began) / self._film.seconds_a_frame), self._film.length)
        if self._next and (self.frame == self._film.length or now - self._offered > PATIENCE):
            self._begin()
        elif self.frame == self._film.length:
            self._timer.stop()
        self._repaint()

    def hold_still(self) -> None:
        self._film, self._next = self._next or self._film, None
        self.frame = self._film.length if self._film else 0
        self._timer.stop()
        self._repaint()

    def cue(self, frame: int) -> None:
        self.hold_still()
        self.frame = frame

    def marks(self) -> Sequence[Mark]:
        return self._film.marks_at(self.frame) if self._film else ()


class Wheel(QObject):
    def __init__(self, view: View[Any]) -> None:
        super().__init__(view)
        self._view = view
        self._steering: Steering | None = None
        self._held: list[int] = []
        self._tapped: int | None = None  # a press shorter than a tick still counts
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._tick)

    def offer(self, steering: Steering | None) -> None:
        if not (steering and steering.steer):
            self._timer.stop()
        elif not (self._steering and self._steering.steer):
            self._held, self._tapped = [], None
            for watched in (self._view, self._view.window()):  # a click leaves the keys with the window
                watched.installEventFilter(self)
            self._view.setFocus()
            if steering.seconds:
                self._timer.start(round(1000 * steering.seconds))
        self._steering = steering

    def _tick(self) -> None:
        key, self._tapped = self._held[-1] if self._held else self._tapped, None
        if steer := self._steering and self._steering.steer:
            self._view.ask(lambda: steer(*DIRECTIONS.get(key or 0, (0, 0))))

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if not (self._steering and isinstance(event, QKeyEvent) and event.key() in DIRECTIONS):
            return False
        if event.type() == QEvent.Type.ShortcutOverride:
            return False
        if not event.isAutoRepeat():
            self._held = [key for key in self._held if key != event.key()]
            if event.type() == QEvent.Type.KeyPress:
                self._held.append(event.key())
                self._tapped = event.key()
                if self._steering.seconds is None:
                    self._tick()
        return True
