"""A plot, and what the pointer does on it: read out, click, drag a handle or paint."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QHideEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QToolTip

from engine.figures.kinds import Handles, Mark, Plot
from gui import themes
from gui.views import keys
from gui.views.axes import Axes
from gui.views.base import View
from gui.views.marks import Mapping
from gui.views.motion import Projector, Wheel
from gui.views.pointer import KeyPointer
from gui.widgets import tooltip

GRAB_PIXELS = 14


class _Drag(NamedTuple):
    figure: Plot  # as it was when the drag began: the axes must not slide under the pointer
    grabbed: tuple[Handles, int] | None  # without a handle, it is a brush stroke
    path: list[tuple[float, float]]


class PlotView(View[Plot]):
    def __init__(self) -> None:
        super().__init__()
        self._axes = Axes(self, self._marks)
        self._drag: _Drag | None = None
        self.projector = Projector(self, self._axes.repaint_marks)
        self._wheel = Wheel(self)
        self.setMouseTracking(True)
        self.pointer = KeyPointer(self)

    @property
    def mapping(self) -> Mapping:
        return self._axes.mapping

    def _marks(self) -> list[Mark]:
        return [*self.figure.marks, *self.projector.marks()] if self.figure else []

    def draw(self, figure: Plot) -> None:
        self.figure = figure
        self.projector.offer(figure.film)
        self._wheel.offer(figure.steering)
        self._arrange()
        self._axes.repaint_marks()

    def hold_still(self) -> None:
        self.projector.hold_still()

    def _arrange(self) -> None:
        if self.figure:
            self._axes.arrange(self._drag.figure if self._drag else self.figure)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._axes.resize_to(self)
        self._arrange()

    def hideEvent(self, _event: QHideEvent) -> None:
        self._end_drag()
        self._wheel.offer(None)
        self.projector.hold_still()

    def _handle_at(self, pixel: QPointF) -> tuple[Handles, int] | None:
        for handles in self.figure.handles if self.figure else ():
            distances = np.hypot(*(self.mapping.pixels(handles.points) - (pixel.x(), pixel.y())).T)
            if len(distances) and distances.min() <= themes.current().size(GRAB_PIXELS):
                return handles, int(distances.argmin())
        return None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        figure, found = self.figure, self._handle_at(event.position())
        x, y = self.mapping.place(event.position())
        if figure is None or self._drag or not (found or self.mapping.rect.contains(event.position())):
            return
        if event.button() == Qt.MouseButton.RightButton and found and (remove := found[0].remove):
            self.ask(lambda: remove(found[1]))
        elif event.button() != Qt.MouseButton.LeftButton:
            return
        elif found or figure.stroke:
            self._drag = _Drag(figure, found, [])
            self.dragging.emit(True)
            if not found:
                self.mouseMoveEvent(event)
        elif click := figure.click:
            self.ask(lambda: click(x, y))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, y = self.mapping.place(event.position())
        if self._drag:
            figure, grabbed, path = self._drag
            path.append((x, y))
            if grabbed:
                handles, index = grabbed
                self.ask(lambda: handles.move(index, x, y))
            elif paint := figure.stroke:
                self.ask(lambda: paint(np.array(path)))
        elif self.figure and self.mapping.rect.contains(event.position()):
            figure, shapes = self.figure, Qt.CursorShape
            self.setCursor(shapes.OpenHandCursor if self._handle_at(event.position()) else shapes.CrossCursor)
            text = keys.read_out(
                figure.marks, figure.x, figure.y, x, y, over_time=not (figure.equal or figure.scale)
            )
            QToolTip.showText(
                event.globalPosition().toPoint(), tooltip(text), self, self.mapping.rect.toRect()
            )
        else:
            self.unsetCursor()

    def _end_drag(self) -> None:
        if self._drag:
            self._drag = None
            self.dragging.emit(False)
            self._arrange()

    def mouseReleaseEvent(self, _event: QMouseEvent) -> None:
        self._end_drag()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.figure and self.figure.stroke and self.mapping.rect.contains(event.position()):
            self.mousePressEvent(event)  # two quick dabs
        else:
            self.enlarge.emit()
