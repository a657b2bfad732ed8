"""What plots and galleries share: maps that sharpen, the wheel to zoom and a drag to pan."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QHideEvent, QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from gui.views.base import Shown, View
from gui.views.marks import Mapping
from gui.views.pointer import KeyPointer
from gui.views.sharpening import Sharpener
from gui.views.zoom import Zoom


class _Press(NamedTuple):
    pixel: QPointF
    mapping: Mapping
    is_click: bool


class PanningView(View[Shown]):
    def __init__(self) -> None:
        super().__init__()
        self.zoom, self.sharpener = Zoom(), Sharpener(self, self.repaint_marks)
        self._press: _Press | None = None
        self.setMouseTracking(True)
        self.pointer = KeyPointer(self)

    def mapping_at(self, pixel: QPointF) -> Mapping | None:
        raise NotImplementedError

    def click(self, pixel: QPointF) -> None:
        raise NotImplementedError

    def hover(self, event: QMouseEvent) -> None:
        raise NotImplementedError

    def repaint_marks(self) -> None:
        self.update()

    def arrange(self) -> None:
        self.sharpener.forget()
        self.repaint_marks()

    def draw(self, figure: Shown) -> None:
        self.figure = figure
        self.arrange()

    def fit(self) -> None:
        self.zoom.fit()
        self.arrange()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self.arrange()

    def hideEvent(self, _event: QHideEvent) -> None:
        self.sharpener.forget()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if mapping := self.mapping_at(event.position()):
            self.zoom.turn(mapping, event)
            self.arrange()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_left = event.button() == Qt.MouseButton.LeftButton
        if (mapping := self.mapping_at(event.position())) and self.zoom.is_on:
            self._press = _Press(event.position(), mapping, is_left)
        elif mapping and is_left:
            self.click(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._press is None:
            self.hover(event)
            return
        moved = event.position() - self._press.pixel
        if not self._press.is_click or moved.manhattanLength() >= QApplication.startDragDistance():
            self._press = self._press._replace(is_click=False)
            self.zoom.pan(self._press.mapping, moved)
            self.arrange()

    def mouseReleaseEvent(self, _event: QMouseEvent) -> None:
        press, self._press = self._press, None
        if press and press.is_click:
            self.click(press.pixel)
