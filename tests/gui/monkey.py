"""Seeded random clicks, keys and edits. By hand: `MONKEY_ACTIONS=100000 pytest tests/gui/test_monkey.py`."""

import random
import time

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QDialog, QLineEdit, QTabBar, QWidget

from engine.runs.run import Position
from gui.views.base import View
from gui.views.sheet import SheetView
from tests.gui.driver import CONTROL, LEFT, Key, turn_wheel

KEYS = [
    Key.Key_Space,
    *[Key.Key_Right, Key.Key_Down] * 3,
    Key.Key_Left,
    Key.Key_Up,
    Key.Key_PageDown,
    Key.Key_PageUp,
]
KEYS += [
    Key.Key_Home,
    Key.Key_End,
    Key.Key_N,
    Key.Key_Plus,
    Key.Key_Plus,
    Key.Key_Minus,
    Key.Key_1,
    Key.Key_3,
    Key.Key_Escape,
    Key.Key_Tab,
]
TEXTS = [
    "0",
    "1",
    "-1",
    "2",
    "3",
    "0.5",
    "1/3",
    "8",
    "20",
    "4, 2",
    "0, 1, -1",
    "1e-9",
    "abc",
    "",
    "[[1]]",
    "1e99",
    "S",
    "URR",
]
PASTES = [
    "a\tb\tt\n0\t0\t0\n1\t2\t1\n2\t1\t1\n",
    "1,0\n2,1\n3,0",
    "1;2;3;x\n2;1;0;y\n0;0;1;z",
    "5",
    "Id,a,b,c,t\n"
    + "".join(f"{n},{n % 7 or ''},{'uv'[n % 2]},{n * n % 5},{'xyz'[n % 3]}\n" for n in range(70)),
    "nonsense",
    "1\t2",
    "7,7,1\n7,7,1",
]


class Monkey:
    def __init__(self, window, seed):
        self.window, self.random = window, random.Random(seed)
        self._dialogs = QTimer(window, interval=5)
        self._dialogs.timeout.connect(self._answer_dialog)
        self._dialogs.start()

    def _answer_dialog(self):
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QDialog) and not dialog.inherits("QProgressDialog"):
            dialog.done(hasattr(dialog, "ok") and dialog.ok.isEnabled())

    def _any(self, kind):
        found = [
            widget for widget in self.window.findChildren(kind) if widget.isVisible() and widget.isEnabled()
        ]
        return self.random.choice(found) if found else None

    def _spot(self, widget):
        return QPoint(
            self.random.randrange(max(1, widget.width())), self.random.randrange(max(1, widget.height()))
        )

    def key(self):
        QTest.keyClick(self.window.focusWidget() or self.window, self.random.choice(KEYS))

    def click(self):
        if widget := self._any(self.random.choice([QAbstractButton, QAbstractButton, QTabBar])):
            QTest.mouseClick(widget, LEFT, pos=self._spot(widget))

    def choose(self):
        if (box := self._any(QComboBox)) and box.count():
            box.setCurrentIndex(index := self.random.randrange(box.count()))
            box.activated.emit(index)

    def type(self):
        if field := self._any(QLineEdit):
            field.selectAll()
            QTest.keyClick(field, Key.Key_Delete)
            QTest.keyClicks(field, self.random.choice(TEXTS))
            QTest.keyClick(field, Key.Key_Return)

    def drag(self):
        view = self._any(View)
        if isinstance(view, SheetView):
            QTest.mouseClick(view.table.viewport(), LEFT, pos=self._spot(view.table.viewport()))
            QTest.keyClick(view.table, self.random.choice([Key.Key_F2, Key.Key_Delete]))
        elif view:
            button = self.random.choice([LEFT] * 5 + [Qt.MouseButton.RightButton])
            QTest.mousePress(view, button, pos=self._spot(view))
            QTest.mouseMove(view, self._spot(view))
            QTest.mouseRelease(view, button)

    def turn_wheel(self):
        if view := self._any(View):
            turn_wheel(view, self._spot(view), self.random.choice([-2, 1, 3, 20]))

    def undo(self):
        self.window.menus.actions[self.random.choice(["undo", "undo", "redo"])].trigger()

    def paste(self):
        QApplication.clipboard().setText(self.random.choice(PASTES))
        QTest.keyClick(self.window.focusWidget() or self.window, Key.Key_V, CONTROL)

    def switch(self):
        self.window.desk.sidebar.setCurrentItem(
            self.random.choice(list(self.window.desk.sidebar.entries.values()))
        )

    def restyle(self):
        self.window.menus.actions[
            self.random.choice(
                ["language", "language", "dark", "present", "sidebar", "guide", "defaults", "add-step"]
            )
        ].trigger()

    def hand_out(self):
        desk = self.window.desk
        if desk.player.scenario.calculation:
            terms = (self.random.random() < chance for chance in (0.2, 0.7, 0.2))
            desk.guarded(lambda: desk.player.swap(desk.player.experiment.on_terms(*terms), Position()))

    def close_dialogs(self):
        for dialog in filter(QWidget.isVisible, self.window.findChildren(QDialog)):
            dialog.reject()

    def act(self):
        shares = {self.key: 30, self.click: 18, self.choose: 12, self.type: 10, self.drag: 14, self.undo: 5}
        shares |= {self.turn_wheel: 4, self.paste: 1, self.switch: 3, self.restyle: 1, self.close_dialogs: 6}
        shares[self.hand_out] = 0.3
        self.random.choices(list(shares), list(shares.values()))[0]()
        time.sleep(self.random.choice([0, 0.001, 0.01]))
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
