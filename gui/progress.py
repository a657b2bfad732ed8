"""How far a long jump or replay has got, and a way to stop it."""

import time

from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QWidget

from engine.core.text import tr
from engine.experiment.playback import PATIENCE_SECONDS
from gui import widgets
from gui.player import Player
from gui.widgets import FittedText


class Progress(QWidget):
    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player
        self._began, self._whole = 0.0, 0
        self.label, self.bar = FittedText(1, 1.12, "accent", bold=True), QProgressBar(textVisible=False)
        self.bar.setAccessibleName(tr("Progress"))
        self.stop = widgets.push_button(tr("Stop (Esc)"), player.stop)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for part, share in ((self.label, 1), (self.bar, 1), (self.stop, 0)):
            layout.addWidget(part, share)

    def refresh(self) -> bool:
        """Whether the way has been long enough to speak of."""
        journey, now = self._player.worker.news.journey, time.perf_counter()
        if journey is None:
            self._began, self._whole = 0.0, 0
            return False
        self._began, self._whole = self._began or now, max(self._whole, journey.epochs_left, 1)
        place = tr(self._player.scenario.timing.clock.nth_epoch, n=f"{journey.destination.epoch:,}")
        self.label.set_text(tr("{place}: on the way…", place=place))
        self.bar.setMaximum(100 if self._whole > 1 else 0)  # of one long epoch, no share is known
        self.bar.setValue(100 - 100 * journey.epochs_left // self._whole)
        return now > self._began + PATIENCE_SECONDS
