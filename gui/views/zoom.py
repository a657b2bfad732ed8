"""The part of a figure's axes that is in view."""

from dataclasses import replace

from PySide6.QtCore import QPointF
from PySide6.QtGui import QWheelEvent

from engine.figures.kinds import Axis
from gui.views.marks import Mapping

MOST, PER_NOTCH, NOTCH = 30, 1.25, 120
Span = tuple[float, float]


def _within(axis: Axis, span: Span) -> Axis:
    whole = axis.high - axis.low
    size = min(max(span[1] - span[0], whole / MOST), whole)
    low = min(max((span[0] + span[1] - size) / 2, axis.low), axis.high - size)
    return replace(axis, low=low, high=low + size)


class Zoom:
    """It stays within the figure's own axes, and ends when they come to mean something else."""

    def __init__(self) -> None:
        self._spans: tuple[Span, Span] | None = None
        self._whole: tuple[Axis, ...] = ()

    @property
    def is_on(self) -> bool:
        return self._spans is not None

    def fit(self) -> None:
        self._spans = None

    def axes(self, x: Axis, y: Axis) -> tuple[Axis, Axis]:
        if [(axis.label, axis.log) for axis in self._whole] != [(x.label, x.log), (y.label, y.log)]:
            self.fit()
        self._whole = x, y
        return (_within(x, self._spans[0]), _within(y, self._spans[1])) if self._spans else (x, y)

    def turn(self, mapping: Mapping, event: QWheelEvent) -> None:
        """About the pointer."""
        (x, y), across, up = mapping.place(event.position()), mapping.x, mapping.y
        share = (across.high - across.low) / (self._whole[0].high - self._whole[0].low)
        by = max(PER_NOTCH ** (-event.angleDelta().y() / NOTCH), 1 / MOST / share)
        spans = (
            (x + by * (across.low - x), x + by * (across.high - x)),
            (y + by * (up.low - y), y + by * (up.high - y)),
        )
        self._spans = spans if by * share < 0.999 else None

    def pan(self, start: Mapping, moved: QPointF) -> None:
        if self._spans:
            across, up = (moved.x(), moved.y()) / start.stretch
            self._spans = (start.x.low - across, start.x.high - across), (start.y.low - up, start.y.high - up)
