"""The main window. It owns the players, and rebuilds its widgets when the language or the theme changes."""

import logging
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QMainWindow, QWidget

from engine import text
from engine.change import Change
from engine.experiment import MAX_SEED, Experiment
from engine.guides import Step
from engine.run import Position
from engine.scenario import Scenario
from engine.scenarios import SCENARIOS
from engine.session import Session
from engine.text import InputError, tr
from gui import theme, widgets
from gui.clock import FrameClock
from gui.dialogs.handout import HandoutDialog
from gui.dialogs.shortcuts import ShortcutsDialog
from gui.dialogs.sweep import SweepDialog
from gui.files import Files
from gui.memory import Memory
from gui.menus import Menus
from gui.player import Player
from gui.side_panel import SidePanel
from gui.sidebar import Sidebar
from gui.stage import Stage
from gui.waiting import CLOSING_SECONDS

WINDOW_FRAME = QSize(8, 40)
NO_JAPANESE_FONT = (  # in English on purpose: the user could not read it in Japanese
    "No Japanese font was found. "
    "Install fonts-noto-cjk (Linux) or the Japanese language pack (Windows), then restart."
)


class Window(QMainWindow):
    def __init__(self, scenario: Scenario, memory: Memory, session: Session | None = None) -> None:
        super().__init__()
        self.memory, self.files = memory, Files(self)
        self.players: dict[str, Player] = {}
        self.presenting, self.shows_sidebar = False, True
        self._clock = FrameClock(self)
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.resize(QSize(1280, 720).boundedTo(self.screen().availableSize() - WINDOW_FRAME))
        geometry = memory.preferences.value("geometry")
        if isinstance(geometry, QByteArray):
            self.restoreGeometry(geometry)
        self.player, greeting = self._player_for(scenario, session)
        self._build(theme.Theme(dark=memory.text("theme") == "dark"))
        self.stage.tell(greeting, "accent")

    def _player_for(self, scenario: Scenario, session: Session | None = None) -> tuple[Player, str]:
        """The scenario's player, and something to say if it has just been restored."""
        restored = None
        if scenario.id not in self.players:
            restored = None if session else self.memory.restored(scenario)
            player = Player(
                session.experiment if session else restored or Experiment.opening(scenario), self, session
            )
            player.ordered.connect(self._clock.wake)
            player.handiwork_changed.connect(lambda: self.memory.keep(player.experiment))
            player.table_replaced.connect(self._set_aside)
            self.players[scenario.id] = player
        greeting = tr("Your own work was restored. Edit ▸ Back to the defaults clears it.")
        return self.players[scenario.id], greeting if restored else ""

    def _set_aside(self, experiment: Experiment) -> None:
        self.memory.set_aside(experiment)
        self.stage.tell(tr("Your own data is kept under File ▸ Open recent."), "accent")

    def _build(self, look: theme.Theme) -> None:
        theme.apply(look)
        middle = QWidget()
        self.setCentralWidget(middle)
        self.setStyleSheet(theme.style_sheet())
        self.menus = Menus(self)
        self.menuBar().setVisible(not self.presenting)
        self.sidebar = Sidebar()
        self.sidebar.chosen.connect(lambda name: self.show_scenario(SCENARIOS[name]))
        self._row = QHBoxLayout(middle)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(0)
        self._row.addWidget(self.sidebar)
        self.sidebar.setVisible(self.shows_sidebar and not self.presenting)
        self._build_scenario()
        self.setFocus()

    def _rebuild(self, look: theme.Theme) -> None:
        enlarged, tab, more = self.stage.enlarged, self.side.currentIndex(), self.side.form.more.isChecked()
        self.menus.remove()
        self.stage.hide()
        self._build(look)
        self.side.setCurrentIndex(tab)
        if more:
            self.side.form.more.click()
        if enlarged:
            self.stage.enlarge(self.stage.show_panel(enlarged.panel))
        for dialog in self.findChildren(SweepDialog):
            dialog.rebuild()
            dialog.addActions(self.menus.restyling)

    def _build_scenario(self) -> None:
        self.stage = Stage(self.player, self.attempt)
        self.stage.pasted.connect(lambda pasted: self.guarded(lambda: self.files.paste_table(pasted)))
        self.stage.transport.new_seed.connect(self._next_seed)
        self.stage.transport.refused.connect(self.stage.tell)
        self.side = SidePanel(self.player, self.attempt, self._set_up, self.open_sweep)
        self._row.addWidget(self.stage, 1)
        self._row.addWidget(self.side)
        self.side.setVisible(not self.presenting)
        self.sidebar.setCurrentItem(self.sidebar.entries[self.player.scenario.id])

    def show_scenario(self, scenario: Scenario) -> None:
        if scenario is self.player.scenario:
            return
        self.player.pause()
        tab, keeps_focus = self.side.currentIndex(), self.sidebar.hasFocus()
        # First, so that a half-typed setting lands on its own player.
        (self.sidebar if keeps_focus else self).setFocus()
        for old in (self.stage, self.side):
            old.hide()
            old.deleteLater()
        self.player, greeting = self._player_for(scenario)
        with self.player.worker.giving_way():
            self._build_scenario()
            self.side.setCurrentIndex(tab)
            self.stage.tell(greeting, "accent")
            widgets.paint_now()

    def turn_scenario(self, by: int) -> None:
        names = list(SCENARIOS)
        self.show_scenario(SCENARIOS[names[(names.index(self.player.scenario.id) + by) % len(names)]])

    def open_run(self, experiment: Experiment, position: Position, path: Path | None = None) -> None:
        """In its scenario's place; undo brings back what was there."""
        self.show_scenario(experiment.scenario)
        self.player.open(experiment, position, path)
        if path:
            self.memory.remember_file(path)

    def show_title(self) -> None:
        player = self.player
        name = player.path.name + "*" * player.unsaved if player.path else tr(player.scenario.title)
        self.setWindowTitle(f"{name} – EpochLab")

    def guarded(self, job: Callable[[], object]) -> str:
        """Do something that may be refused; the reason is shown and returned."""
        self.stage.tell("")
        try:
            job()
        except InputError as error:
            self.stage.tell(str(error))
            return str(error)
        return ""

    def attempt(self, make: Callable[[], Change]) -> str:
        return self.guarded(lambda: self.player.apply(make()))

    def report_bug(self, error: BaseException) -> None:
        logging.getLogger("epochlab").error("unexpected error", exc_info=error)
        self.stage.tell(
            tr(
                "Something went wrong in EpochLab ({error}). Your work is intact; try Undo.",
                error=repr(error),
            )
        )

    def _next_seed(self) -> None:
        self.attempt(lambda: Change(seed=(self.player.experiment.seed + 1) % MAX_SEED, position=Position()))

    def restore_defaults(self) -> None:
        self.open_run(Experiment.opening(self.player.scenario), Position())
        self.memory.keep(self.player.experiment)

    def _set_up(self, step: Step) -> None:
        if not self.attempt(lambda: step.change(self.player.scenario)):
            for panel in step.views:
                self.stage.show_panel(panel)

    def open_sweep(self) -> None:
        dialogs = (each for each in self.findChildren(SweepDialog) if each.scenario is self.player.scenario)
        earlier = next((each for each in dialogs if each.last_opened), None)
        if earlier and earlier.last_opened is self.player.experiment:
            earlier.show()
            return
        current = self.player.experiment.restarted(self.player.position.epoch)

        def open_seed(experiment: Experiment, epoch: int) -> None:
            current.check_locks({"seed"} if experiment.seed != current.seed else set())
            self.open_run(replace(experiment, locked=current.locked), Position(epoch))
            dialog.last_opened = self.player.experiment
            if dialog.geometry().contains(self.stage.mapToGlobal(self.stage.rect().center())):
                dialog.hide()  # it would cover the run

        dialog = SweepDialog(current, lambda *run: self.guarded(lambda: open_seed(*run)), self)
        dialog.addActions(self.menus.restyling)
        if earlier:
            dialog.take_over(earlier)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.show()

    def edit_handout(self) -> None:
        dialog = HandoutDialog(self.player.experiment, self.player.position, self)
        if dialog.exec():
            self.player.swap(*dialog.handout())
        dialog.deleteLater()

    def show_guide(self) -> None:
        self.side.setCurrentIndex(1 - self.side.currentIndex())

    def show_shortcuts(self) -> None:
        dialog = ShortcutsDialog(self.menus.actions.values(), self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.show()

    def toggle_sidebar(self) -> None:
        self.shows_sidebar = not self.shows_sidebar
        self.sidebar.setVisible(self.shows_sidebar and not self.presenting)

    def set_dark(self, dark: bool) -> None:
        self.memory.preferences.setValue("theme", "dark" if dark else "light")
        self._rebuild(replace(theme.current(), dark=dark))

    def set_language(self, code: str) -> None:
        if code == "ja" and not theme.japanese_families():
            self.stage.tell(NO_JAPANESE_FONT)
            return
        text.set_language(code)
        self.memory.preferences.setValue("language", code)
        self._rebuild(theme.current())

    def present(self, presenting: bool) -> None:
        self.presenting = presenting
        self.setWindowState(
            self.windowState() & ~Qt.WindowState.WindowFullScreen
            | (Qt.WindowState.WindowFullScreen if presenting else Qt.WindowState.WindowNoState)
        )
        screen = self.screen().size()
        zoom = min(max(min(screen.width() / 820, screen.height() / 640), 1.0), 3.0) if presenting else 1.0
        self._rebuild(replace(theme.current(), zoom=zoom))

    @property
    def settled(self) -> bool:
        return self.player.settled and self.stage.drawn

    def keyPressEvent(self, event: QKeyEvent) -> None:
        card = event.key() - Qt.Key.Key_1
        if event.matches(QKeySequence.StandardKey.Paste):
            self.guarded(self.files.paste_table)
        elif event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier):
            event.ignore()
        elif event.key() == Qt.Key.Key_Escape:
            self._escape()
        elif 0 <= card < len(self.stage.cards):
            self.stage.enlarge(
                None if self.stage.enlarged is self.stage.cards[card] else self.stage.cards[card]
            )
        else:
            if event.key() in (Qt.Key.Key_PageDown, Qt.Key.Key_PageUp):
                self.setFocus()  # applies a value that was typed without Enter
            if self.stage.transport.handle(event) and not self.side.form.problem.isVisible():
                self.stage.tell("")

    def _escape(self) -> None:
        self.stage.tell("")
        if not self.hasFocus() and self.focusWidget() not in (None, self):
            self.setFocus()
        elif self.stage.enlarged:
            self.stage.enlarge(None)
        elif self.presenting:
            self.present(False)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        for url in [url for url in event.mimeData().urls() if url.isLocalFile()][:1]:
            path = Path(url.toLocalFile())
            # After the drop has ended, so that the file manager is not kept waiting by a dialog.
            QTimer.singleShot(0, self, lambda path=path: self.guarded(lambda: self.files.open_any(path)))

    def quit(self) -> None:
        if self.files.may_quit():
            self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous() and not self.files.may_quit():  # spontaneous: from the title bar
            event.ignore()
            return
        self.setFocus()  # commits a half-typed cell
        for dialog in self.findChildren(SweepDialog):
            dialog.reject()
        if not self.presenting:
            self.memory.preferences.setValue("geometry", self.saveGeometry())
        self.memory.close()
        self._clock.stop()
        for player in self.players.values():
            player.worker.close(CLOSING_SECONDS)
