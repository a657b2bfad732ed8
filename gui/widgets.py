"""Small widgets that the window's parts share."""

from collections.abc import Callable, Mapping
from html import escape
from typing import Any

from PySide6.QtCore import QEvent, QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QFont,
    QFontMetrics,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QTextDocument,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QTableView,
    QToolButton,
    QWidget,
)

from engine.core.text import tr
from engine.figures.kinds import Colour
from engine.figures.typeset import typeset
from gui import themes
from gui.lettering import lettering_in

LINE_HEIGHT = 1.42  # of the font's size: room for Japanese


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so make it so and escape the text."""
    return "<qt>" + escape(text).replace("\n", "<br>") if text else ""


class FittedText(QWidget):
    """Plain text in a fixed height, so that changing it never moves the layout. It shrinks to fit."""

    clicked = Signal()

    def __init__(
        self, lines: int, relative: float = 1.0, colour: Colour = "ink", *, bold: bool = False
    ) -> None:
        super().__init__()
        self._font, self._text, self._colour = themes.current().font(relative, bold=bold), "", colour
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.set_lines(lines)

    def set_lines(self, lines: int) -> None:
        self.lines = lines
        self.setFixedHeight(round(lines * LINE_HEIGHT * self._font.pixelSize()))

    def lines_needed(self, width: int) -> int:
        widths = map(lettering_in(self._font).width, self._text.splitlines())
        return sum(max(1, -(-needed // max(1, width))) for needed in widths)

    def width_needed(self) -> int:
        return lettering_in(self._font).width(self._text)

    def text(self) -> str:
        return self._text

    def set_text(self, text: str, colour: Colour | None = None) -> None:
        colour = self._colour if colour is None else colour
        if (text, colour) != (self._text, self._colour):
            self._text, self._colour = text, colour
            self.setAccessibleName(text)
            self.setToolTip(tooltip(text))
            self.update()

    def _fitted(self) -> tuple[QFont, bool]:
        if self.lines_needed(self.width()) <= 1 <= self.lines:
            return self._font, True
        font, smallest = QFont(self._font), min(self._font.pixelSize(), themes.current().type_size(10))
        for pixels in range(font.pixelSize(), smallest - 1, -1):
            font.setPixelSize(pixels)
            needed = QFontMetrics(font).boundingRect(
                QRect(0, 0, self.width(), 10_000), Qt.TextFlag.TextWordWrap, self._text
            )
            if needed.height() <= self.height() + 3 and needed.width() <= self.width():
                return font, True
        return font, False

    def mousePressEvent(self, _event: QMouseEvent) -> None:
        self.clicked.emit()

    def fits(self) -> bool:
        return self._fitted()[1]

    def paintEvent(self, _event: QPaintEvent) -> None:
        (font, fits), text = self._fitted(), self._text
        if not fits:
            metrics = QFontMetrics(font)
            room = int(0.92 * self.width() * max(1, (self.height() + 3) // metrics.height()))
            text = metrics.elidedText(text.replace("\n", "  "), Qt.TextElideMode.ElideRight, room)
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.setPen(themes.current().colour(self._colour))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap, text)


class FittedMaths(FittedText):
    """With its formulas typeset. Text that is too long for that is cut as plain text."""

    def paintEvent(self, event: QPaintEvent) -> None:
        (font, fits), document = self._fitted(), QTextDocument(documentMargin=0)
        document.setDefaultFont(font)
        document.setHtml(typeset(self._text))
        document.setTextWidth(self.width())
        if not fits:
            super().paintEvent(event)
            return
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette.setColor(QPalette.ColorRole.Text, themes.current().colour(self._colour))
        with QPainter(self) as painter:
            painter.translate(0, (self.height() - document.size().height()) // 2)
            document.documentLayout().draw(painter, context)


class TextField(QLineEdit):
    """While nothing has been typed in it, Undo and Redo belong to the experiment."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            if not self.isModified() and (event.matches(keys.Undo) or event.matches(keys.Redo)):
                return False
        return super().event(event)


def label(text: str, name: str = "") -> QLabel:
    made = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
    made.setText(text)
    made.setObjectName(name)
    return made


def by_tab_only(widget: QWidget, name: str) -> None:
    """A click must not take the keys away from the transport; Tab still reaches the widget."""
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setAccessibleName(name)


def push_button(text: str, pressed: Callable[[], object]) -> QPushButton:
    button = QPushButton(text)
    by_tab_only(button, text)
    button.clicked.connect(lambda: pressed())
    return button


def tool_button(text: str, icon: str, pressed: Callable[[], object], pixels: int = 18) -> QToolButton:
    button, theme = QToolButton(), themes.current()
    button.setText(text)
    if icon:
        button.setIcon(theme.icon(icon))
        button.setIconSize(QSize(theme.size(pixels), theme.size(pixels)))
        button.setToolTip(text)
    by_tab_only(button, text)
    button.clicked.connect(lambda: pressed())
    return button


class Chooser(QComboBox):
    """A drop-down over Python values, which Qt's item data would convert."""

    def __init__(self, name: str, options: Mapping[Any, str], chosen: Callable[[Any], object]) -> None:
        super().__init__()
        self.values = list(options)
        self.addItems(list(options.values()))
        self.setMaxVisibleItems(20)
        by_tab_only(self, name)
        self.activated.connect(lambda index: chosen(self.values[index]))

    def show_value(self, value: object) -> None:
        self.setCurrentIndex(self.values.index(value) if value in self.values else -1)

    def narrow(self, characters: int) -> None:
        """Let the box be narrower than its longest entry; the list that drops down is not."""
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(characters)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 30)
        super().showPopup()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            event.ignore()  # a clicker must not change a setting
        elif self.currentIndex() < 0 and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.showPopup()  # or the first preset would load at once
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the form must not change a setting


def dialog_buttons(dialog: QDialog, accept: str) -> tuple[QDialogButtonBox, QPushButton]:
    """With our own words: Qt's standard buttons follow Qt's language, not the window's."""
    box = QDialogButtonBox()
    ok = box.addButton(accept, QDialogButtonBox.ButtonRole.AcceptRole)
    box.addButton(tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
    box.accepted.connect(dialog.accept)
    box.rejected.connect(dialog.reject)
    return box, ok


def commit_typing(window: QWidget) -> None:
    """Apply a value that is still being typed, and leave the keyboard where it was."""
    focused = window.focusWidget()
    # A cell's editor goes once it has lost the focus, so its table takes the keys.
    table = next(
        (each for each in window.findChildren(QTableView) if focused and each.isAncestorOf(focused)), None
    )
    window.setFocus()
    if (back := table or focused) and back.isVisible():
        back.setFocus()


def paint_now() -> None:
    """Do the layout and painting that would otherwise wait for the event loop."""
    for kind in (QEvent.Type.MetaCall, QEvent.Type.LayoutRequest, QEvent.Type.UpdateRequest):
        QApplication.sendPostedEvents(None, kind)


def clear(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()
