"""The window's frames: each one fetches the worker's news, and passes on its troubles and delays."""

import time

from PySide6.QtCore import Qt, QTimer

from engine.core.text import InputError, tr
from engine.experiment.playback import PATIENCE_SECONDS
from engine.kernels.compiler import is_compiling
from gui import widgets
from gui.desk import Desk

FRAME_MILLISECONDS, LOOKOUT_MILLISECONDS, IDLE_SECONDS = 16, 2, 0.05
PROMPT_MILLISECONDS, PROMPT_SECONDS = 2, 0.15  # the answer to an order is not kept waiting for a frame


class FrameClock(QTimer):
    """It runs only while there is something to wait for, so a paused desk uses no CPU."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, timerType=Qt.TimerType.PreciseTimer)
        self._desk = desk
        self._woken = self._waiting_since = self._picture_began = self._refreshed = 0.0
        self._says_waiting = False
        self.timeout.connect(self.tick)
        desk.ordered.connect(self.wake)
        self.wake()

    def wake(self) -> None:
        if not self.isActive():
            self._waiting_since = time.perf_counter()
            self._woken = self._waiting_since
            self.start(PROMPT_MILLISECONDS)

    def tick(self) -> None:
        desk = self._desk
        before, settled = desk.stage.snapshot, desk.settled
        began = time.perf_counter()
        if desk.player.is_flat_out and desk.stage.drawn and began < self._refreshed + IDLE_SECONDS:
            self.setInterval(LOOKOUT_MILLISECONDS)
            return  # looking out for a picture must not hold up the thread that draws it up
        self._refreshed = began
        with desk.player.worker.giving_way():
            desk.side.refresh()
            desk.show_title()
            desk.show_words()
            desk.stage.refresh()
            widgets.paint_now()
        if desk.stage.snapshot is not before:
            self._picture_began = began
        self._explain_delay(progressed=settled or desk.stage.snapshot is not before)
        self._pass_on_problems()
        if settled and desk.settled:  # drawing may itself have sent an order
            self.stop()
        elif desk.player.is_flat_out:
            # The next picture waits on this one, so neither it nor its later cards are kept for a frame.
            left = FRAME_MILLISECONDS - round(1000 * (time.perf_counter() - self._picture_began))
            self.setInterval(max(LOOKOUT_MILLISECONDS, left) if desk.stage.drawn else 0)
        elif self.interval() != FRAME_MILLISECONDS and (
            desk.player.playing or time.perf_counter() > self._woken + PROMPT_SECONDS
        ):
            self.setInterval(FRAME_MILLISECONDS)

    def _explain_delay(self, progressed: bool) -> None:
        stage = self._desk.stage
        if progressed:
            self._waiting_since = time.perf_counter()
            if self._says_waiting:
                self._says_waiting = False
                stage.tell("")
        elif time.perf_counter() - self._waiting_since > PATIENCE_SECONDS and (
            is_compiling() or not self._desk.player.up_to_date
        ):
            self._says_waiting = True
            compiling = tr("Compiling the training code. This takes under a minute, the first time only.")
            stage.tell(compiling if is_compiling() else tr("Working…"), "accent")

    def _pass_on_problems(self) -> None:
        desk = self._desk
        errors, unsaved = desk.player.worker.errors, desk.memory.problems
        while errors:
            error = errors.popleft()
            if isinstance(error, InputError):
                desk.stage.tell(str(error))
            else:
                desk.report_bug(error)
        while unsaved:
            desk.stage.tell(tr("Your edits could not be kept automatically: {why}", why=unsaved.pop()))
