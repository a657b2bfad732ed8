"""Maps at the screen's own resolution, once a view has come to rest."""

import math
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QPainter

from engine.core.background import in_background
from engine.core.geometry import Box
from engine.figures.charts import contour, resampled
from engine.figures.kinds import Heat, Line, Mark
from gui.views.base import View
from gui.views.marks import Mapping

POLL_MILLISECONDS = 10
REST_SECONDS = 0.3  # while figures come faster than this, sharpening would only take time from training
MOST_SAMPLES = 1_500_000


class _Wish(NamedTuple):
    coarse: Heat
    box: Box
    columns: int
    rows: int


def _wish(coarse: Heat, mapping: Mapping, ratio: float) -> _Wish | None:
    """For the part in view, unless it is fine enough already."""
    left, right, bottom, top = coarse.box
    x, y = mapping.x, mapping.y
    box = max(left, x.low), min(right, x.high), max(bottom, y.low), min(top, y.high)
    across, up = abs(mapping.stretch) * ratio
    width, height = across * (box[1] - box[0]), up * (box[3] - box[2])
    if not coarse.source or min(width, height) < 1 or across * (right - left) <= coarse.values.shape[1]:
        return None
    share = min(1, math.sqrt(MOST_SAMPLES / (width * height)))
    share = min(share, (coarse.finest or math.inf) / max(width, height))
    return _Wish(coarse, box, math.ceil(share * width), math.ceil(share * height))


def _granted(wishes: Sequence[_Wish], wanted: threading.Event) -> dict[_Wish, Heat]:
    return {wish: fine for wish in wishes if (fine := resampled(*wish, wanted.is_set))}


class Sharpener(QObject):
    """Painting asks it for each map. It gives what it has, and has the rest computed on another thread."""

    _waits = False

    def __init__(self, view: View[Any], repaint: Callable[[], None]) -> None:
        super().__init__(view)
        self._repaint, self._wanted = repaint, threading.Event()
        self._fine: dict[_Wish, Heat] = {}
        self._view, self._is_hurried, self._changed_at = view, False, 0.0
        self._wishes: set[_Wish] = set()
        self._job: Future[dict[_Wish, Heat]] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._go_on)

    @classmethod
    @contextmanager
    def at_once(cls) -> Iterator[None]:
        """For a picture, which is painted only once."""
        cls._waits = True
        try:
            yield
        finally:
            cls._waits = False

    @property
    def is_done(self) -> bool:
        return not self._timer.isActive()

    def forget(self) -> None:
        """The figure or its place has changed."""
        self._wanted.clear()
        self._timer.stop()
        now = time.perf_counter()
        self._is_hurried, self._changed_at = now - self._changed_at < REST_SECONDS, now
        self._fine, self._wishes, self._job, self._wanted = {}, set(), None, threading.Event()

    def heat(self, coarse: Heat, mapping: Mapping, painter: QPainter) -> Heat:
        if self._view.is_racing and not self._waits:
            return coarse
        if self._is_hurried and not self._waits:
            if self.is_done:
                self._timer.start(round(1000 * REST_SECONDS))
            return coarse
        wish = _wish(coarse, mapping, painter.deviceTransform().m11())
        if wish is None:
            return coarse
        if wish not in self._fine:
            if self._waits:
                return resampled(*wish, lambda: True) or coarse
            self._wishes.add(wish)
            if self.is_done:
                self._timer.start(0)
        return self._fine.get(wish, coarse)

    def marks(self, marks: Sequence[Mark], mapping: Mapping, painter: QPainter) -> list[Mark]:
        sharp, under = list[Mark](), None
        for mark in marks:
            if isinstance(mark, Heat):
                fine = self.heat(mark, mapping, painter)
                mark, under = fine, None if fine is mark else fine
            elif under and isinstance(mark, Line) and mark.level is not None:
                mark = contour(under, mark.level, mark.colour, mark.width)
            sharp.append(mark)
        return sharp

    def _go_on(self) -> None:
        if self._is_hurried:  # no longer; the painting will say what it wishes for
            self._is_hurried = False
            self._repaint()
            self._timer.start(POLL_MILLISECONDS)
            return
        if self._job is None:
            self._wanted.set()
            self._job = in_background(partial(_granted, list(self._wishes), self._wanted))
        if not self._job.done():
            self._timer.start(POLL_MILLISECONDS)
            return
        job, self._job, self._wishes = self._job, None, set()
        self._fine |= job.result()
        self._repaint()
