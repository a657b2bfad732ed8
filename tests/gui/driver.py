"""Works the window as a user does, with clicks and keys."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QFileDialog, QLineEdit, QWidget

Key, LEFT, CONTROL = Qt.Key, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier


def wait_until(done, seconds=90):
    """Not QTest.qWait, which keeps the GIL from the worker."""
    deadline = time.perf_counter() + seconds
    while not done():
        assert time.perf_counter() < deadline, "timed out"
        QApplication.processEvents()
        time.sleep(0.002)


def turn_wheel(view, pixel, notches):
    keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(
        view, QWheelEvent(QPointF(pixel), QPointF(), QPoint(), QPoint(0, 120 * notches), *keys)
    )


def point_at(widget, pixel):
    """With no button down, QTest would move the system's own pointer, which answers later or never."""
    none, place = Qt.MouseButton.NoButton, QPointF(pixel)
    move = QMouseEvent(
        QEvent.Type.MouseMove, place, widget.mapToGlobal(place), none, none, Qt.KeyboardModifier.NoModifier
    )
    QApplication.sendEvent(widget, move)


class Driver:
    def __init__(self, window):
        self.window = window
        window.show()
        window.activateWindow()
        self.settle()

    def settle(self):
        QApplication.processEvents()
        wait_until(lambda: self.window.desk.settled and not self.window.desk.player.worker.errors)
        QApplication.processEvents()

    @property
    def position(self):
        return tuple(self.window.desk.stage.snapshot.position)

    @property
    def verdict(self):
        return self.window.desk.stage.verdict.text()

    @property
    def caption(self):
        return self.window.desk.stage.caption.text()

    def press(self, key, modifier=Qt.KeyboardModifier.NoModifier, times=1, settle=True):
        self.window.activateWindow()
        QApplication.processEvents()
        for _ in range(times):
            QTest.keyClick(QApplication.focusWidget() or self.window, key, modifier)
        if settle:
            self.settle()

    def click(self, widget, place=None):
        QTest.mouseClick(widget, LEFT, pos=place or QPoint(8, widget.height() // 2))
        self.settle()

    def open(self, name):
        sidebar = self.window.desk.sidebar
        sidebar.scrollToItem(sidebar.entries[name])
        self.click(sidebar.viewport(), sidebar.visualItemRect(sidebar.entries[name]).center())
        assert self.window.desk.player.scenario.id == name

    def play_through(self):
        self.press(Key.Key_Plus, times=13)
        self.press(Key.Key_Space)

    def type_into(self, field, text):
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Key.Key_Return)
        self.settle()

    def choose(self, box, text):
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(box.findText(text, Qt.MatchFlag.MatchStartsWith), 0))
        QTest.keyClick(box.view(), Key.Key_Return)
        self.settle()

    def set(self, key, text):
        form = self.window.desk.side.form
        if key not in form.rows:
            self.click(form.more)
        field = form.rows[key].field
        (self.choose if isinstance(field, QComboBox) else self.type_into)(field, text)

    def card(self, panel):
        card = next(card for card in self.window.desk.stage.cards if panel in card.panels)
        if card.panel != panel:
            self.click(card.tabs, card.tabs.tabRect(card.panels.index(panel)).center())
        return card

    def view(self, panel):
        return self.card(panel).view

    def control(self, panel, name):
        found = self.card(panel).bar.findChildren(QAbstractButton) + self.card(panel).bar.findChildren(
            QComboBox
        )
        return next(widget for widget in found if widget.accessibleName() == name and widget.isVisible())

    def pixel(self, panel, x, y):
        return QPointF(*self.view(panel).mapping.pixels(np.array([[x, y]], float))[0]).toPoint()

    def colour_at(self, panel, x, y):
        """ "blue" or "orange", as it is on the screen."""
        colour = self.view(panel).grab().toImage().pixelColor(self.pixel(panel, x, y))
        return (
            "blue"
            if colour.blue() > colour.red() + 10
            else "orange"
            if colour.red() > colour.blue() + 10
            else "neither"
        )

    def drag(self, panel, *places):
        view, pixels = self.view(panel), [self.pixel(panel, *place) for place in places]
        QTest.mousePress(view, LEFT, pos=pixels[0])
        for pixel in pixels[1:]:
            QTest.mouseMove(view, pixel)
            self.settle()
        QTest.mouseRelease(view, LEFT, pos=pixels[-1])
        self.settle()

    def cell(self, panel, row, column):
        table = self.view(panel).table
        table.scrollTo(table.model().index(row, column))
        self.click(table.viewport(), table.visualRect(table.model().index(row, column)).center())
        return table

    def editor(self, key):
        """Opens the grid of a setting."""
        form = self.window.desk.side.form
        if key not in form.rows:
            self.click(form.more)
        self.click(form.rows[key].field)
        return self.window.desk.stage.editor.view

    def paste(self, view, row, column, text):
        table = view.table
        self.click(table.viewport(), table.visualRect(table.model().index(row, column)).center())
        QApplication.clipboard().setText(text)
        QTest.keyClick(table, Key.Key_V, CONTROL)
        self.settle()

    def edit_cell(self, panel, row, column, text):
        table = self.cell(panel, row, column)
        QTest.keyClick(table, Key.Key_F2)
        self.type_into(next(editor for editor in table.findChildren(QLineEdit) if editor.isVisible()), text)

    def answering(self, action, answer, settle=True):
        """Do something that opens a modal dialog, and answer it. A path answers a file dialog."""
        timer = QTimer(interval=5)

        def respond():
            dialog = QApplication.activeModalWidget()
            if isinstance(dialog, QFileDialog):
                timer.stop()
                dialog.findChild(QWidget, "listView").clearSelection()  # as typing does
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(answer))
                dialog.accept()
            elif dialog and callable(answer) and not dialog.inherits("QProgressDialog"):
                timer.stop()
                try:
                    answer(dialog)
                except BaseException:  # or the test would wait for ever, and not fail
                    dialog.reject()
                    raise

        timer.timeout.connect(respond)
        timer.start()
        action()
        timer.stop()
        if settle:
            self.settle()

    def menu(self, name, answer=None):
        self.answering(self.window.menus.actions[name].trigger, answer)


def button(text):
    return lambda box: next(button for button in box.buttons() if button.text() == text).click()
