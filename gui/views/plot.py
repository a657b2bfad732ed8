"""A plot, and what the pointer does on it: read out, click, drag a handle or paint."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QHideEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QToolTip

from engine.figures.kinds import Handles, Label, Mark, Plot
from gui import themes
from gui.views import keys
from gui.views.axes import Axes
from gui.views.marks import Mapping
from gui.views.motion import Projector, Wheel
from gui.views.panning import PanningView
from gui.widgets import tooltip

GRAB_PIXELS = 14


class _Drag(NamedTuple):
    figure: Plot  # as it was when the drag began: the axes must not slide under the pointer
    grabbed: tuple[Handles, int] | None  # without a handle, it is a brush stroke
    path: list[tuple[float, float]]


def _is_over_time(figure: Plot) -> bool:
    return not (figure.equal or figure.scale or figure.film)


class PlotView(PanningView[Plot]):
    def __init__(self) -> None:
        super().__init__()
        self._axes = Axes(self, self._marks)
        self._axes.lower()
        self._drag: _Drag | None = None
        self._hovered: QPointF | None = None
        self.projector = Projector(self, self._axes.repaint_marks)
        self._wheel = Wheel(self)

    @property
    def mapping(self) -> Mapping:
        return self._axes.mapping

    def mapping_at(self, pixel: QPointF) -> Mapping | None:
        return self.mapping if self.figure and self.mapping.rect.contains(pixel) else None

    def _marks(self, painter: QPainter) -> list[Mark]:
        if self.figure is None:
            return []
        marks = self.sharpener.marks(self.figure.marks, self.mapping, painter)
        return [*marks, *self.projector.marks(), *self._named_curve(self.figure)]

    def _named_curve(self, figure: Plot) -> list[Mark]:
        """The one under the pointer, bold and with its name."""
        if self._hovered is None or not _is_over_time(figure):
            return []
        return [
            mark
            for line, point in keys.nearest_curves(figure.marks, *self.mapping.place(self._hovered))[:1]
            for mark in (
                replace(line, width=line.width + 2, opacity=1),
                Label(point[0], point[1], line.name, clearance=8),
            )
            if line.name
        ]

    def draw(self, figure: Plot) -> None:
        self.projector.offer(figure.film)
        self._wheel.offer(figure.steering)
        super().draw(figure)

    def hold_still(self) -> None:
        self.projector.hold_still()

    def repaint_marks(self) -> None:
        self._axes.repaint_marks()

    def arrange(self) -> None:
        if figure := self._drag.figure if self._drag else self.figure:
            x, y = self.zoom.axes(figure.x, figure.y)
            self._axes.arrange(replace(figure, x=x, y=y))
        super().arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._axes.resize_to(self)
        super().resizeEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self._end_drag()
        self._wheel.offer(None)
        self.projector.hold_still()
        super().hideEvent(event)

    def _handle_at(self, pixel: QPointF) -> tuple[Handles, int] | None:
        for handles in self.figure.handles if self.figure else ():
            distances = np.hypot(*(self.mapping.pixels(handles.points) - (pixel.x(), pixel.y())).T)
            if len(distances) and distances.min() <= themes.current().size(GRAB_PIXELS):
                return handles, int(distances.argmin())
        return None

    def click(self, pixel: QPointF) -> None:
        if click := self.figure and self.figure.click:
            self.ask(lambda: click(*self.mapping.place(pixel)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        figure, found = self.figure, self._handle_at(event.position())
        if figure is None or self._drag:
            return
        paints = figure.stroke and self.mapping_at(event.position())
        if event.button() == Qt.MouseButton.RightButton and found and (remove := found[0].remove):
            self.ask(lambda: remove(found[1]))
        elif event.button() == Qt.MouseButton.LeftButton and (found or paints):
            self._drag = _Drag(figure, found, [])
            self.dragging.emit(True)
            if not found:
                self.mouseMoveEvent(event)
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag is None:
            super().mouseMoveEvent(event)
            return
        (x, y), (figure, grabbed, path) = self.mapping.place(event.position()), self._drag
        path.append((x, y))
        if grabbed:
            handles, index = grabbed
            self.ask(lambda: handles.move(index, x, y))
        elif paint := figure.stroke:
            self.ask(lambda: paint(np.array(path)))

    def _hover_at(self, pixel: QPointF | None) -> None:
        self._hovered = pixel
        if self.figure and _is_over_time(self.figure):
            self.repaint_marks()

    def hover(self, event: QMouseEvent) -> None:
        figure, pixel, shapes = self.figure, event.position(), Qt.CursorShape
        if figure and self.mapping_at(pixel):
            self._hover_at(pixel)
            self.setCursor(shapes.OpenHandCursor if self._handle_at(pixel) else shapes.CrossCursor)
            text = keys.read_out(
                figure.marks, figure.x, figure.y, *self.mapping.place(pixel), _is_over_time(figure)
            )
            QToolTip.showText(
                event.globalPosition().toPoint(), tooltip(text), self, self.mapping.rect.toRect()
            )
        else:
            self._hover_at(None)
            self.unsetCursor()

    def leaveEvent(self, _event: QEvent) -> None:
        self._hover_at(None)

    def _end_drag(self) -> None:
        if self._drag:
            self._drag = None
            self.dragging.emit(False)
            self.arrange()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._end_drag()
        super().mouseReleaseEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.figure and self.figure.stroke and self.mapping.rect.contains(event.position()):
            self.mousePressEvent(event)  # two quick dabs
        else:
            self.enlarge.emit()
