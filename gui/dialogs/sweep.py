"""Many seeds: success counts, median curves, and a list of runs to open."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QProgressBar,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from engine.core.background import in_background
from engine.core.text import N_, InputError, tr
from engine.experiment.experiment import Experiment
from engine.figures.change import Change
from engine.runs.run import Position
from engine.sweeps import tally
from engine.sweeps.sweep import MAX_RUNS, Outcome, Sweep, split_values
from gui import themes, widgets
from gui.card import Card
from gui.player import Player
from gui.waiting import CLOSING_SECONDS
from gui.widgets import Chooser


class SweepDialog(QDialog):
    def __init__(
        self, player: Player, open_run: Callable[[Experiment, int], object], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._player, self._open_run = player, open_run
        self._experiment = experiment = self._current()
        self.scenario = experiment.scenario
        self._view = experiment.scenario.layout.view
        self.sweep: Sweep | None = None
        self.last_opened: Experiment | None = None  # while the window shows it, "Many seeds" returns here
        self._job: Future[None] | None = None
        self._done = 0
        self._status = N_("Press Run to train this scenario from many seeds.")
        self._timer = QTimer(self, interval=250)
        self._timer.timeout.connect(self._show)
        self._frame = QVBoxLayout(self)
        self._frame.setContentsMargins(0, 0, 0, 0)
        self._build()
        theme = themes.current()
        self.resize(min(theme.size(900), parent.width() - 30), min(theme.size(640), parent.height() - 30))

    def _current(self) -> Experiment:
        return self._player.experiment.restarted(self._player.position.epoch)

    def _build(self) -> None:
        self.setWindowTitle(tr("Many seeds") + f" – {tr(self.scenario.heading.title)}")
        self.progress, self.message = QProgressBar(value=0), widgets.label("", "muted")
        self.progress.setAccessibleName(tr("Progress"))
        titles = {"counts": tr("Successes"), "curves": tr("Median curves"), "runs": tr("Runs")}
        self.cards = {name: Card({name: title}, name) for name, title in titles.items()}
        for card in self.cards.values():
            card.asked.connect(self._gesture)
        body = QWidget()
        grid = QGridLayout(body)
        grid.addLayout(self._questions(), 0, 0, 1, 2)
        grid.addWidget(self.progress, 1, 0, 1, 2)
        grid.addWidget(self.message, 2, 0, 1, 2)
        grid.addWidget(self.cards["counts"], 3, 0, 1, 2)
        grid.addWidget(self.cards["curves"], 4, 0)
        grid.addWidget(self.cards["runs"], 4, 1)
        for row, stretch in ((3, 2), (4, 3)):
            grid.setRowStretch(row, stretch)
        for column in (0, 1):
            grid.setColumnStretch(column, 1)
        self._frame.addWidget(body)
        self.start.setDefault(True)
        self._say(self._status)
        self._show()

    def _questions(self) -> QHBoxLayout:
        settings = self._experiment.settings
        options = {
            key: tr(settings.about(key).label)
            for key in self.scenario.setup.setting_keys
            if settings.applies(key)
            and key not in self._experiment.locked
            and len(settings.options(key)) != 1
        }
        self.seeds = QSpinBox(minimum=1, maximum=MAX_RUNS, value=20)
        self.seeds.setAccessibleName(tr("Seeds"))
        self.vary = Chooser(tr("Vary"), {"": tr("nothing")} | options, self._suggest)
        self.values = QLineEdit(placeholderText=tr("Values, such as 2, 4, [4, 2]"))
        self.values.setAccessibleName(tr("Values"))
        self.values.setEnabled(False)
        self.start = widgets.push_button(tr("Run"), self._start_or_cancel)
        row, seeds, vary = QHBoxLayout(), widgets.label(tr("Seeds")), widgets.label(tr("Vary"))
        for part in (seeds, self.seeds, vary, self.vary, self.values, self.start):
            row.addWidget(part, part is self.values)
        return row

    def rebuild(self) -> None:
        """In the language and theme that are now current. A sweep goes on."""
        seeds, varied, values = self.seeds.value(), self.vary.currentIndex(), self.values.text()
        widgets.clear(self._frame)
        self._build()
        self.seeds.setValue(seeds)
        self.vary.setCurrentIndex(varied)
        self.values.setText(values)
        self.values.setEnabled(varied > 0)

    def _say(self, status: str) -> None:
        self._status = status
        learner = (self.sweep or self._experiment).learner
        self.message.setText(tr(status, success=tr(learner.success_label)))

    def take_over(self, earlier: "SweepDialog") -> None:
        """Its runs stay in view until Run is pressed."""
        self.sweep, self._done = earlier.sweep, earlier._done
        self._say(N_("These runs are from before your change. Run uses the settings as they are now."))
        earlier.reject()
        self._show()

    def _suggested(self, key: str) -> str:
        """Those of its choices that suit the other settings."""
        settings, suiting = self._experiment.settings, []
        if isinstance(getattr(settings, key), bool):
            return settings.range_text(key)
        for option in settings.options(key):
            with suppress(InputError):
                self._experiment.changed(Change({key: option}), Position())
                suiting.append(str(option))
        return ", ".join(suiting)

    def _suggest(self, key: str) -> None:
        self.values.setEnabled(bool(key))
        self.values.setText(self._suggested(key) if key else "")
        self.values.setFocus()

    @property
    def running(self) -> bool:
        return self._job is not None

    def _start_or_cancel(self) -> None:
        if self.sweep and self.running:
            self.sweep.cancel()
            self._say(N_("Cancelled."))
            return
        if self._player.experiment is not self.last_opened:  # the window may be used while this is open
            self._experiment = self._current()
        key = self.vary.values[self.vary.currentIndex()]
        try:
            self.sweep = sweep = Sweep(
                self._experiment, self.seeds.value(), key, split_values(self.values.text()) if key else ()
            )
        except InputError as error:
            self.message.setText(str(error))
            return

        def work() -> None:
            for done in sweep.run():
                self._done = done

        self._done = 0
        self._job = in_background(work)
        self._say(N_("Success: {success}. Click a run to open it; “Many seeds” brings you back."))
        self._show()
        self._timer.start()

    def _gesture(self, make: Callable[[], Change], _view: object) -> None:
        if update := make().view:
            self._view = update(self._view)
        self._show()

    def _show(self) -> None:
        if self._job and self._job.done():
            job, self._job = self._job, None
            self._timer.stop()
            try:
                job.result()
            except InputError as error:
                self.message.setText(str(error))
        self.start.setText(tr("Cancel") if self.running else tr("Run"))
        if self.sweep:
            self.progress.setMaximum(len(self.sweep))
            self.progress.setValue(self._done)
            self.cards["counts"].show_figure(tally.counts(self.sweep))
            self.cards["curves"].show_figure(tally.chart(self.sweep, self._view))
            self.cards["runs"].show_figure(tally.runs(self.sweep, partial(self._open, self.sweep)))

    def _open(self, sweep: Sweep, outcome: Outcome) -> Change:
        # That a run diverges is known only on trying the next epoch.
        self._open_run(
            sweep.experiment(outcome.value, outcome.seed), outcome.epochs + (outcome.stop == "diverged")
        )
        return Change()

    def done(self, result: int) -> None:
        self.last_opened = None
        if self.sweep:
            self.sweep.cancel()
        if self._job:  # any processes must be ended before EpochLab is
            wait([self._job], CLOSING_SECONDS)
        self._timer.stop()
        super().done(result)
