"""Starting Qt: for the window, and for pictures that need no display."""

import ctypes
import gc
import os
import signal
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEvent, QEventLoop, Qt, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from engine.experiment.saved import Saved
from engine.experiment.scenario import AnyScenario

import pyqtgraph as pg  # isort: skip  (after PySide6, so that it picks that binding)
from pyqtgraph.util.garbage_collector import GarbageCollector  # isort: skip

from engine.core import text
from engine.core.text import ASSETS, InputError, tr
from engine.experiment.session import Session
from engine.experiment.snapshot import snapshot_of
from engine.experiment.worksheet import Printout
from engine.files.disk import write_whole
from gui import export, themes
from gui.card import Card
from gui.memory import Memory
from gui.printouts import key_path, pdf_bytes
from gui.window import NO_JAPANESE_FONT, Window

M_ARENA_MAX = -8  # from glibc's malloc.h
LEAST_WINDOW = 960, 540  # a smaller picture of the window is this, shrunk


class Application(QApplication):
    file_opened = Signal(Path)  # macOS sends an event where other systems start the program with the name

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file() and event.file() not in sys.argv:
            self.file_opened.emit(Path(event.file()))
        return super().event(event)


@cache
def application() -> Application:
    if sys.platform == "linux":  # with a heap for each thread, each scenario would hold on to what it freed
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
    if sys.platform == "win32":  # or the taskbar would show Python's icon
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("EpochLab")
    app = Application(["epochlab"])
    app.setApplicationName("EpochLab")
    app.setStyle("Fusion")
    app.setWindowIcon(QIcon(str(ASSETS / "icon.svg")))
    gc.set_threshold(700)  # little and often, so that no frame waits long
    # Left alone, Python may collect on the worker's thread and destroy a QObject there, which crashes.
    app.setProperty("collector", GarbageCollector(interval=2.0))
    gc.freeze()  # the libraries' objects, which a full collection would take 100 ms to look through
    # The perceptron is pure Python; by default it would keep the GIL from the painter for 5 ms at a time.
    sys.setswitchinterval(0.0002)
    pg.setConfigOptions(antialias=False, exitCleanup=False)
    return app


def _lacks_font() -> bool:
    """Falls back to English if Japanese could not be shown."""
    lacking = text.language() == "ja" and not themes.japanese_families()
    if lacking:
        text.set_language("en")
    return lacking


def _has_display() -> bool:
    return sys.platform != "linux" or any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    )


def open_window(
    scenario: AnyScenario,
    opening: Saved | None,
    path: Path | None,
    language: str | None,
) -> None:
    if not _has_display():
        raise InputError(
            tr("There is no display to open the window on. `epochlab run` and `picture` need none.")
        )
    app, memory = application(), Memory()
    if language is None and memory.text("language") in text.LANGUAGES:
        text.set_language(memory.text("language"))
    lacks_font = _lacks_font()
    window = Window(scenario, memory)
    if opening:
        window.desk.open(opening, path)
    elif path:
        window.open_soon(path)
    if lacks_font:
        window.desk.stage.tell(NO_JAPANESE_FONT)
    sys.excepthook = lambda _kind, error, _traceback: window.desk.report_bug(error)
    for interrupt in (signal.SIGINT, signal.SIGTERM):
        signal.signal(interrupt, lambda *_signal: QTimer.singleShot(0, window.close))
    app.file_opened.connect(window.open_soon)
    window.show()
    app.exec()


def show_refusal(message: str) -> None:
    """For a launch with no console to print on."""
    if _has_display():
        application()
        themes.apply(themes.Theme())
        box = QMessageBox(QMessageBox.Icon.Warning, "EpochLab", message)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.exec()


def _without_display() -> QApplication:
    if sys.platform == "linux":  # elsewhere a display always exists, and the offscreen platform has no fonts
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    app = application()
    if _lacks_font():
        raise InputError(NO_JAPANESE_FONT)
    themes.apply(themes.Theme())
    return app


def _lay_out(widget: QWidget, size: tuple[int, int]) -> None:
    widget.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    widget.setFixedSize(*size)
    widget.show()


def take_picture(
    session: Session, tabs: Sequence[str], view: str | None, size: tuple[int, int], path: Path
) -> None:
    app, scenario = _without_display(), session.experiment.scenario
    if view:
        card = Card({view: tr(scenario.layout.panels[view].title)}, view)
        card.setStyleSheet(themes.style_sheet())
        _lay_out(card, size)
        card.show_figure(snapshot_of(session, [view]).figures[view])
        app.processEvents()
        assert card.view
        card.view.hold_still()
        export.save_picture(card, path)
        return
    with TemporaryDirectory() as folder:  # a picture neither reads nor changes the user's preferences
        window = Window(scenario, Memory(Path(folder)), session, tabs)
        try:
            ratio = min(1, size[0] / LEAST_WINDOW[0], size[1] / LEAST_WINDOW[1])
            _lay_out(window, (round(size[0] / ratio), round(size[1] / ratio)))
            while not window.desk.settled:
                app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            app.processEvents()
            window.desk.stage.hold_still()
            export.save_picture(window, path, ratio)
        finally:
            window.close()


def print_worksheet(printouts: Sequence[Printout], path: Path) -> None:
    _without_display()
    for printout, target in zip(printouts, (path, key_path(path)), strict=False):
        write_whole(target, pdf_bytes(printout))
