"""The window's frames: each one fetches the worker's news, and passes on its troubles and delays."""

import time
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer

from engine.compiler import is_compiling
from engine.text import InputError, tr
from gui import widgets

if TYPE_CHECKING:
    from gui.window import Window

FRAME_MILLISECONDS = 16
PROMPT_MILLISECONDS, PROMPT_SECONDS = 2, 0.15  # the answer to an order is not kept waiting for a frame
PATIENCE_SECONDS = 0.4


class FrameClock(QTimer):
    """It runs only while there is something to wait for, so a paused window uses no CPU."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window, timerType=Qt.TimerType.PreciseTimer)
        self._window = window
        self._woken = self._waiting_since = 0.0
        self._says_waiting = False
        self.timeout.connect(self.tick)

    def wake(self) -> None:
        if not self.isActive():
            self._waiting_since = time.perf_counter()
            self._woken = self._waiting_since
            self.start(PROMPT_MILLISECONDS)

    def tick(self) -> None:
        window = self._window
        before, settled = window.stage.snapshot, window.settled
        with window.player.worker.giving_way():
            window.side.refresh()
            window.show_title()
            window.stage.refresh()
            widgets.paint_now()
        self._explain_delay(progressed=settled or window.stage.snapshot is not before)
        self._pass_on_problems()
        if settled and window.settled:  # drawing may itself have sent an order
            self.stop()
        elif self.interval() != FRAME_MILLISECONDS and (
            window.player.playing or time.perf_counter() > self._woken + PROMPT_SECONDS
        ):
            self.setInterval(FRAME_MILLISECONDS)

    def _explain_delay(self, progressed: bool) -> None:
        stage = self._window.stage
        if progressed:
            self._waiting_since = time.perf_counter()
            if self._says_waiting:
                self._says_waiting = False
                stage.tell("")
        elif time.perf_counter() - self._waiting_since > PATIENCE_SECONDS and (
            is_compiling() or not self._window.player.up_to_date
        ):
            self._says_waiting = True
            compiling = tr("Compiling the training code. This takes about ten seconds, the first time only.")
            stage.tell(compiling if is_compiling() else tr("Working…"), "accent")

    def _pass_on_problems(self) -> None:
        window = self._window
        errors, unsaved = window.player.worker.errors, window.memory.problems
        while errors:
            error = errors.popleft()
            if isinstance(error, InputError):
                window.stage.tell(str(error))
            else:
                window.report_bug(error)
        while unsaved:
            window.stage.tell(tr("Your edits could not be kept automatically: {why}", why=unsaved.pop()))
