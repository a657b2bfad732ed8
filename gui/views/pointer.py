"""A pointer moved by the keys, so that whatever a view does for the mouse needs none."""

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from gui import themes

DIRECTIONS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
STRIDE, SIZE = 6, 24  # pixels
_BY_TAB = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)


class KeyPointer(QLabel):
    """Appears when Tab reaches the view. Arrows move it, Enter clicks, and Shift with an arrow drags."""

    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self._view, self._pressed, size = view, False, themes.current().size(SIZE)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setPixmap(themes.current().icon("crosshairs", "accent").pixmap(size))
        self.setFixedSize(size, size)
        self.hide()
        view.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        view.installEventFilter(self)

    def _put(self, place: QPoint) -> None:
        x, y = min(max(place.x(), 0), self._view.width()), min(max(place.y(), 0), self._view.height())
        self.move(QPoint(x, y) - self.rect().center())

    def _send(self, kind: QEvent.Type) -> None:
        place = QPointF(self.geometry().center())
        left, none = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
        buttons = none if kind == QEvent.Type.MouseMove else left, left if self._pressed else none
        event = QMouseEvent(
            kind, place, self._view.mapToGlobal(place), *buttons, Qt.KeyboardModifier.NoModifier
        )
        QApplication.sendEvent(self._view, event)

    def _hold(self, pressed: bool) -> None:
        if pressed != self._pressed:
            self._pressed = pressed
            self._send(QEvent.Type.MouseButtonPress if pressed else QEvent.Type.MouseButtonRelease)

    def _key(self, event: QKeyEvent) -> bool:
        if event.key() in DIRECTIONS:
            across, up = DIRECTIONS[event.key()]
            self._hold(bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
            self._put(self.geometry().center() + QPoint(across, -up) * themes.current().size(STRIDE))
            self._send(QEvent.Type.MouseMove)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._hold(True)
            self._hold(False)
        else:
            return False
        return True

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent) and event.type() != QEvent.Type.FocusAboutToChange:
            self._hold(False)
            self._put(self._view.rect().center())
            self.setVisible(event.gotFocus() and event.reason() in _BY_TAB)
            self.raise_()
        elif isinstance(event, QKeyEvent) and self.isVisible():
            if event.type() == QEvent.Type.KeyPress:
                return self._key(event)
            if event.type() == QEvent.Type.KeyRelease and event.key() == Qt.Key.Key_Shift:
                self._hold(False)
        return False
