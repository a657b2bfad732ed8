"""The main window: the desk with its menus and keys, in the language and the theme of the moment."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QMainWindow

from engine.core import text
from engine.core.text import tr
from engine.experiment.scenario import AnyScenario
from engine.experiment.session import Session
from gui import themes
from gui.clock import FrameClock
from gui.desk import Desk
from gui.dialogs.shortcuts import ShortcutsDialog
from gui.files import Files
from gui.keys import plain_key
from gui.memory import Memory
from gui.menus import Menus, Standard
from gui.tab_order import tab_on

WINDOW_FRAME = QSize(8, 40)
PRESENTED_HEIGHT = 630  # pixels, at the usual size of type
LINES_ON_SCREEN = 45  # of the smallest type that the back of a room can read
NO_JAPANESE_FONT = (  # in English on purpose: the user could not read it in Japanese
    "No Japanese font was found. "
    "Install fonts-noto-cjk (Linux) or the Japanese language pack (Windows), then restart."
)


class Window(QMainWindow):
    def __init__(
        self, scenario: AnyScenario, memory: Memory, session: Session | None = None, tabs: Sequence[str] = ()
    ) -> None:
        super().__init__()
        self.memory, self._is_shut = memory, False
        self._apply(themes.Theme(dark=memory.text("theme") == "dark"))
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.resize(QSize(1280, 720).boundedTo(self.screen().availableSize() - WINDOW_FRAME))
        geometry = memory.preferences.value("geometry")
        if isinstance(geometry, QByteArray):
            self.restoreGeometry(geometry)
        self.desk = desk = Desk(scenario, memory, session, tabs)
        self.files, self.clock = Files(desk), FrameClock(desk)
        desk.pasted.connect(lambda pasted: desk.guarded(lambda: self.files.paste_table(pasted)))
        self.setCentralWidget(desk)
        self._build_menus()
        self.setFocus()

    def _apply(self, theme: themes.Theme) -> None:
        themes.apply(theme)
        self.setStyleSheet(themes.style_sheet())

    def _build_menus(self) -> None:
        desk, dark = self.desk, themes.current().dark
        self.menus = menus = Menus(self.menuBar(), desk, self.files)
        other = next(code for code in text.LANGUAGES if code != text.language())
        menus.add(menus.file, "quit", tr("Quit"), self.close, "Ctrl+Q", standard=Standard.Quit)
        menus.add(
            menus.view,
            "present",
            tr("Present"),
            partial(self.present, not desk.presenting),
            "F5 F11",
            desk.presenting,
            Standard.FullScreen,
        )
        menus.add(menus.view, "dark", tr("Dark theme"), partial(self.set_dark, not dark), "Ctrl+D", dark)
        menus.add(menus.view, "language", text.LANGUAGES[other], partial(self.set_language, other), "Ctrl+L")
        menus.add(menus.help, "shortcuts", tr("Keyboard shortcuts"), self.show_shortcuts, "F1")
        desk.restyling = [menus.actions["language"], menus.actions["dark"]]
        self.menuBar().setVisible(not desk.presenting)

    def _rebuild(self, theme: themes.Theme) -> None:
        self.setFocus()
        self.menus.remove()
        self.desk.hide()  # or each old widget would be restyled and painted first
        self._apply(theme)
        self._build_menus()
        self.desk.rebuild()
        self.desk.show()

    def show_shortcuts(self) -> None:
        dialog = ShortcutsDialog(self.menus.actions.values(), self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.show()

    def set_dark(self, dark: bool) -> None:
        self.memory.preferences.setValue("theme", "dark" if dark else "light")
        self._rebuild(replace(themes.current(), dark=dark))

    def set_language(self, code: str) -> None:
        if code == "ja" and not themes.japanese_families():
            self.desk.stage.tell(NO_JAPANESE_FONT)
            return
        text.set_language(code)
        self.memory.preferences.setValue("language", code)
        self._rebuild(themes.current())

    def present(self, presenting: bool) -> None:
        self.desk.presenting = presenting
        self.setWindowState(
            self.windowState() & ~Qt.WindowState.WindowFullScreen
            | (Qt.WindowState.WindowFullScreen if presenting else Qt.WindowState.WindowNoState)
        )
        screen = self.screen().size()
        zoom = max(1.0, min(screen.width() / 820, screen.height() / PRESENTED_HEIGHT)) if presenting else 1.0
        least = math.ceil(screen.height() / LINES_ON_SCREEN) if presenting else 0
        self._rebuild(replace(themes.current(), zoom=zoom, least=least))
        if presenting:
            self.desk.lecture.resume()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, stage, lecture = plain_key(event), self.desk.stage, self.desk.lecture
        card = key - Qt.Key.Key_1
        if event.matches(Standard.Paste):
            self.desk.guarded(self.files.paste_table)
        elif event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier):
            event.ignore()
        elif key in (Qt.Key.Key_Escape, Qt.Key.Key_Space) and self.desk.stage.progress.isVisible():
            self.desk.player.stop()
        elif key == Qt.Key.Key_Escape:
            self._escape()
        elif 0 <= card < len(stage.cards):
            stage.enlarge(None if stage.enlarged is stage.cards[card] else stage.cards[card])
        elif key == Qt.Key.Key_N and self.desk.player.experiment.learner.seeded:
            stage.transport.new_seed.emit()  # a locked seed is refused in words
        elif key == Qt.Key.Key_F:
            stage.fit_views()
        elif key in (Qt.Key.Key_PageDown, Qt.Key.Key_PageUp) and self.desk.presenting and lecture.is_on:
            self.desk.guarded(lecture.forward if key == Qt.Key.Key_PageDown else lecture.back)
        else:
            if key in (Qt.Key.Key_PageDown, Qt.Key.Key_PageUp):
                self.setFocus()  # applies a value that was typed without Enter
            if self.desk.stage.transport.handle(key) and not self.desk.side.form.problem.isVisible():
                self.desk.stage.tell("")

    def focusNextPrevChild(self, forwards: bool) -> bool:
        tab_on(self, forwards)
        return True

    def _escape(self) -> None:
        self.desk.stage.tell("")
        if not self.hasFocus() and self.focusWidget() not in (None, self):
            self.setFocus()
        elif self.desk.stage.enlarged:
            self.desk.stage.enlarge(None)
        elif self.desk.presenting:
            self.present(False)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]:
            self.open_soon(*paths)

    def open_soon(self, *paths: Path) -> None:
        """After the event that brought it, so that the file manager is not kept waiting by a dialog."""
        QTimer.singleShot(0, self, lambda: self.desk.guarded(lambda: self.files.open_any(*paths)))

    def closeEvent(self, event: QCloseEvent) -> None:
        """Every way to quit comes here: the menu, the title bar, the system and Ctrl-C."""
        if self._is_shut:
            return
        if not self.files.may_quit():
            event.ignore()
            return
        self._is_shut = True
        if not self.desk.presenting:
            self.memory.preferences.setValue("geometry", self.saveGeometry())
        self.clock.stop()
        self.desk.shut()
