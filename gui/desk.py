"""The open scenarios: a player for each, and the sidebar, stage and side panel of the one in front."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QWidget

from engine.core.background import in_background
from engine.core.text import InputError, quoted, tr
from engine.experiment.experiment import Experiment
from engine.experiment.homework import MAX_SEED
from engine.experiment.lessons import LessonStep
from engine.experiment.saved import Saved
from engine.experiment.scenario import PRACTICE_ID, AnyScenario
from engine.experiment.session import Session
from engine.figures.change import Change
from engine.files import experiment_file
from engine.files.disk import size_of
from engine.runs.run import Position
from engine.scenarios import SCENARIOS
from gui import waiting, widgets
from gui.dialogs.handout import HandoutDialog
from gui.dialogs.sweep import SweepDialog
from gui.document import Document
from gui.lecture import Lecture
from gui.lesson_panel import LessonPanel
from gui.memory import Memory
from gui.player import Player
from gui.side_panel import SidePanel
from gui.sidebar import Sidebar
from gui.stage import Stage
from gui.waiting import CLOSING_SECONDS


def _opening(scenario: AnyScenario) -> Document:
    return Document(Saved(Experiment.opening(scenario), view=scenario.layout.view))


class Desk(QWidget):
    ordered = Signal()  # a worker has something new to do
    pasted = Signal(str)

    def __init__(
        self, scenario: AnyScenario, memory: Memory, session: Session | None = None, tabs: Sequence[str] = ()
    ) -> None:
        """A `session` is for a picture: it is shown as it stands."""
        super().__init__()
        self.memory = memory
        self.players: dict[str, Player] = {}
        self.presenting, self.shows_sidebar = False, True
        self.restyling: list[QAction] = []  # their keys work in Many seeds too, which may cover the menus
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(0)
        greeting = ""
        if session:
            self.player = self._new_player(
                Document(Saved(session.experiment, session.position, session.view, tabs)), session
            )
        else:
            self.player, greeting = self._player_for(scenario)
        self.lecture = Lecture(self, memory, lambda: self.player, self._show_step)
        self.lecture.changed.connect(self.ordered)
        self._build()
        self.stage.tell(greeting, "accent")

    def _build(self) -> None:
        self.sidebar = Sidebar()
        self.sidebar.chosen.connect(lambda name: self.show_scenario(SCENARIOS[name]))
        self._row.addWidget(self.sidebar)
        self.sidebar.setVisible(self.shows_sidebar and not self.presenting)
        self._build_scenario()

    def rebuild(self) -> None:
        """In the language and theme that are now current."""
        enlarged, tab, more = self.stage.enlarged, self.side.currentIndex(), self.side.form.more.isChecked()
        self.stage.close_editor()
        widgets.clear(self._row)
        self._build()
        self.side.setCurrentIndex(tab)
        if more:
            self.side.form.more.click()
        if enlarged:
            self.stage.enlarge(self.stage.show_panel(enlarged.panel))
        for dialog in self.findChildren(SweepDialog):
            dialog.rebuild()
            dialog.addActions(self.restyling)

    def _new_player(self, document: Document, session: Session | None = None) -> Player:
        player = Player(document, self, session)
        player.ordered.connect(self.ordered)
        player.changed.connect(self._keep)
        player.left.connect(self._leave)
        player.overwritten.connect(self.set_aside)
        self.players[player.scenario.id] = player
        return player

    def _player_for(self, scenario: AnyScenario) -> tuple[Player, str]:
        """The scenario's player, and something to say if its work has just been restored."""
        if scenario.id in self.players:
            return self.players[scenario.id], ""
        document = _opening(scenario)
        if path := self.memory.newest(scenario):
            try:
                saved = self._kept_work(path)
                document = (
                    self.memory.adopted(path, saved) if saved.experiment.scenario is scenario else document
                )
            except InputError as error:
                self.memory.problems.append(str(error))
        greeting = tr("Your own work was restored. Edit ▸ Back to the defaults sets it aside.")
        return self._new_player(document), greeting if document.edited else ""

    def _kept_work(self, path: Path) -> Saved:
        """A small file must not flash a dialog, even on a busy machine."""
        if size_of(path) < experiment_file.LARGE_BYTES:
            return experiment_file.load(path)
        return waiting.awaited(in_background(partial(experiment_file.load, path)), self)

    def _keep(self, document: Document) -> None:
        self.lecture.deletions = 0
        if document.path is None or document.unsaved:
            self.memory.keep(document)
        else:  # it is as its file has it
            self.memory.forget(document)
        state, scenario = document.state, document.state.experiment.scenario
        if document.path is None and state.experiment.is_opening and state.view == scenario.layout.view:
            self.memory.start_afresh(scenario)  # or what was reset or undone would come back

    def _leave(self, document: Document) -> None:
        if document.unsaved or (
            document.edited and not (document.path or document.state.experiment.is_opening)
        ):
            self._say_kept()
        else:
            self.memory.forget(document)

    def _say_kept(self) -> None:
        self.stage.tell(tr("Your earlier work is kept under File ▸ Open recent."), "accent")

    def set_aside(self, state: Saved) -> None:
        self.memory.set_aside(state)
        self._say_kept()

    def _build_scenario(self) -> None:
        self.stage = Stage(self.player, self.attempt)
        self.stage.pasted.connect(self.pasted)
        self.stage.transport.new_seed.connect(self._next_seed)
        self.stage.transport.refused.connect(self.stage.tell)
        lesson = LessonPanel(self.lecture, self.guarded, lambda: self.enlarged)
        self.side = SidePanel(
            self.player, self.attempt, lesson, self.open_sweep, partial(self.guarded, self.player.pin)
        )
        self.side.form.editor_wanted.connect(self.stage.open_editor)
        self.side.form.signed.connect(partial(self.stage.tell, ""))  # it may have asked for the number
        self._row.addWidget(self.stage, 1)
        self._row.addWidget(self.side)
        self.side.setVisible(not self.presenting)
        self.sidebar.setCurrentItem(self.sidebar.entries[self.player.scenario.id])

    def show_scenario(self, scenario: AnyScenario) -> None:
        if scenario is self.player.scenario:
            return
        self.player.pause()
        tab, keeps_focus = self.side.currentIndex(), self.sidebar.hasFocus()
        # First, so that a half-typed setting lands on its own player.
        (self.sidebar if keeps_focus else self.window()).setFocus()
        self.stage.close_editor()
        player, greeting = self._player_for(scenario)  # it may take a while, with the old stage on show
        for old in (self.stage, self.side):
            old.hide()
            old.deleteLater()
        self.player = player
        with self.player.worker.giving_way():
            self._build_scenario()
            self.side.setCurrentIndex(tab)
            self.stage.tell(greeting, "accent")
            widgets.paint_now()

    def turn_scenario(self, by: int) -> None:
        names = list(SCENARIOS)
        self.show_scenario(SCENARIOS[names[(names.index(self.player.scenario.id) + by) % len(names)]])

    def open(self, saved: Saved, path: Path | None = None) -> None:
        """In its scenario's place; undo brings back what was there."""
        self.show_scenario(saved.experiment.scenario)
        self.stage.tell("")
        saved = replace(saved, view=saved.view or self.player.scenario.layout.view)
        if path and self.memory.holds(path):
            document = self.memory.adopted(path, saved)
        else:
            document = Document(saved, path, saved if path else None)
            if path:
                self.memory.remember_file(path)
        self.player.open(document)
        if saved.tabs:
            self.stage.show_panels(self.player.tabs)

    def show_title(self) -> None:
        document, title = self.player.document, tr(self.player.scenario.heading.title)
        name = document.path.name + "*" * document.unsaved if document.path else title
        self.window().setWindowTitle(f"{name} – EpochLab")

    def show_words(self) -> None:
        """When presenting, the side panel's stand over the stage."""
        lecture = self.lecture
        count = f"{lecture.index + 1}/{len(lecture.lesson)}" if self.presenting and lecture.is_on else ""
        self.stage.announce((lecture.text or self.player.experiment.note) if self.presenting else "", count)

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

    def undo(self) -> None:
        earlier = self.player.undo_leads_to
        is_another = earlier is not self.player.document
        if self.lecture.deletions:
            self.lecture.undo()
        elif not (is_another and self.presenting and self.lecture.is_on):  # a lecture keeps its place
            self.player.undo()
            if is_another and earlier.path:
                self.stage.tell(
                    tr("Back in {name}, which was open before.", name=quoted(earlier.path.name)), "accent"
                )

    def restore_defaults(self) -> None:
        self.open(Saved(Experiment.opening(self.player.scenario)))

    def visit(self, saved: Saved) -> None:
        """A lesson's step or a student's table, which must not come back as the user's own work."""
        self.open(saved)
        self.memory.forget(self.player.document)
        self.stage.tell("")

    def _show_step(self, step: LessonStep) -> None:
        self.visit(step.state)
        self.player.forget_furthest()
        self.player.set_speed(step.speed or self.player.scenario.timing.speed)
        self.stage.enlarge(next((card for card in self.stage.cards if card.panel == step.enlarged), None))

    @property
    def enlarged(self) -> str:
        return self.stage.enlarged.panel if self.stage.enlarged else ""

    def show_practice(self) -> None:
        self.stage.promote(self.stage.show_panel(PRACTICE_ID))

    def open_sweep(self) -> None:
        if self.guarded(self.player.experiment.check_open):
            return
        dialogs = (each for each in self.findChildren(SweepDialog) if each.scenario is self.player.scenario)
        earlier = next((each for each in dialogs if each.last_opened), None)
        if earlier and earlier.last_opened is self.player.experiment:
            earlier.show()
            return
        player = self.player

        def open_seed(experiment: Experiment, epoch: int) -> None:
            current = player.experiment
            current.check_locks({"seed"} if experiment.seed != current.seed else set())
            self.show_scenario(experiment.scenario)
            self.player.open_here(
                replace(experiment, locked=current.locked, terms=current.terms), Position(epoch)
            )
            dialog.last_opened = self.player.experiment
            if dialog.geometry().contains(self.stage.mapToGlobal(self.stage.rect().center())):
                dialog.hide()  # it would cover the run

        dialog = SweepDialog(player, lambda *run: self.guarded(lambda: open_seed(*run)), self)
        dialog.addActions(self.restyling)
        if earlier:
            dialog.take_over(earlier)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.show()

    def edit_handout(self) -> None:
        dialog = HandoutDialog(self.player.experiment, self.player.position, self)
        dialog.accepted.connect(lambda: self.guarded(lambda: self._hand_out(*dialog.handout())))
        dialog.exec()
        dialog.deleteLater()

    def _hand_out(self, experiment: Experiment, position: Position) -> None:
        state, before = self.player.document.state, self.player.experiment
        self.player.swap(experiment, position)
        draws = before.terms.class_seed is None and experiment.terms.class_seed is not None
        if draws and (before.table is not None or before.chosen or before.edits):
            self.set_aside(state)  # drawn numbers take the place of the teacher's
        if experiment.terms.withholds:
            self.show_practice()

    def toggle_sidebar(self) -> None:
        self.shows_sidebar = not self.shows_sidebar
        self.sidebar.setVisible(self.shows_sidebar and not self.presenting)

    @property
    def settled(self) -> bool:
        return self.player.settled and self.stage.drawn

    def shut(self) -> None:
        for dialog in self.findChildren(SweepDialog):
            dialog.reject()
        self.stage.close_editor()
        self.memory.close()
        for player in self.players.values():
            player.worker.close(CLOSING_SECONDS)
