"""Waiting for slow work while the window stays alive."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

from engine.core.background import Result
from engine.core.text import InputError, tr

QUICK_SECONDS = 0.05
CLOSING_SECONDS = 0.25  # the longest that closing waits for a thread


@contextmanager
def progress_dialog(parent: QWidget, text: str, steps: int = 0) -> Iterator[QProgressDialog]:
    dialog = QProgressDialog(text, tr("Cancel"), 0, steps, parent, autoClose=False, autoReset=False)
    dialog.setWindowTitle("EpochLab")
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    dialog.show()
    try:
        yield dialog
    finally:
        dialog.hide()
        dialog.deleteLater()


def wait_until(done: Callable[[], bool], dialog: QProgressDialog) -> None:
    loop, timer = QEventLoop(), QTimer(interval=5)
    timer.timeout.connect(lambda: loop.quit() if done() or dialog.wasCanceled() else None)
    timer.start()
    loop.exec()
    timer.stop()
    if dialog.wasCanceled() or not done():
        raise InputError(tr("Cancelled."))


def reach(dialog: QProgressDialog, step: int) -> None:
    """For work on the window's own thread, which lets the window catch up here."""
    dialog.setValue(step)
    wait_until(lambda: True, dialog)


def wait_for(done: Callable[[], bool], parent: QWidget) -> None:
    """Quick work shows no dialog."""
    deadline = time.perf_counter() + QUICK_SECONDS
    while not done() and time.perf_counter() < deadline:
        time.sleep(0.001)
    if not done():
        with progress_dialog(parent, tr("Working…")) as dialog:
            wait_until(done, dialog)


def awaited(future: Future[Result], parent: QWidget) -> Result:
    wait_for(future.done, parent)
    return future.result()
