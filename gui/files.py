"""Opening and saving experiments and lessons, and taking in tables and homework."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from engine.core.table import Table
from engine.core.text import InputError, quoted, tr
from engine.experiment.experiment import Experiment
from engine.experiment.homework import Student
from engine.experiment.playback import PATIENCE_SECONDS, Playback
from engine.experiment.provenance import data_of, data_text
from engine.experiment.saved import Saved
from engine.figures.change import Change
from engine.files import experiment_file, lesson_file
from engine.files.class_marks import handed_in, mark_rows, marks_for
from engine.files.disk import fingerprint
from engine.files.grid import Grid, file_grid, text_grid
from engine.files.reader import Source
from engine.files.reading import Reading
from engine.files.writer import sheet_bytes
from engine.runs.run import Position
from engine.scenarios import FOR_ANY_TABLE
from gui import waiting, widgets
from gui.desk import Desk
from gui.dialogs.columns import ELSEWHERE, ColumnsDialog
from gui.dialogs.handout import HandoutDialog
from gui.dialogs.marks import MarksDialog
from gui.dialogs.unsaved import wants_both, wants_saving
from gui.document import Document
from gui.file_work import FileWork

TABLE_PATTERNS = "*.csv *.tsv *.txt *.data *.arff *.xlsx *.xls *.ods"
NAMES_TOLD = 3


def _standing(experiment: Experiment, playback: Playback) -> tuple[Position, dict[str, Any] | None]:
    """Where a run stands, and its training. One that is far from done replaying is saved without that."""
    if playback.replaying:
        playback.arrive(PATIENCE_SECONDS)
    session = playback.session
    if playback.replaying or session.experiment is not experiment:
        return playback.destination or session.position, None
    return session.position, experiment_file.training_of(session)


class Files(FileWork):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._asking, self._lesson_on_disk = False, ""

    def choose_experiment(self, folder: str = "") -> None:
        if path := self._choose(
            tr("Open a file"),
            {"*.epochlab": tr("Experiments and lessons"), "*": tr("All files")},
            folder=folder,
        ):
            is_table = (
                experiment_file.SUFFIX not in path.name.lower()
                and f"*{path.suffix.lower()}" in TABLE_PATTERNS.split()
            )
            (self.open_any if is_table else self.open_experiment)(path)

    def open_any(self, path: Path, *more: Path) -> None:
        if path.is_dir() or (more and path.suffix.lower() == experiment_file.SUFFIX):
            self.mark([path, *more])
        elif path.suffix.lower() in (experiment_file.SUFFIX, ".json"):
            self.open_experiment(path)
        else:
            self._import(partial(file_grid, path))

    def open_experiment(self, path: Path) -> None:
        desk = self._desk
        if not lesson_file.is_lesson(path):
            desk.open(self._slowly(lambda: experiment_file.load(path)), path)
            return
        lesson, is_copy = self._slowly(lambda: lesson_file.load(path)), desk.memory.holds(path)
        desk.lecture.take(lesson, None if is_copy else path)
        if not is_copy:
            desk.memory.remember_file(path)
        self._lesson_on_disk = fingerprint(path)
        desk.side.show_lesson()
        desk.lecture.go(0)

    def save_lesson(self, *, ask: bool = False) -> bool:
        lecture = self._desk.lecture
        lesson, path = lecture.own, None if ask else lecture.path
        if not lesson:
            raise InputError(tr("The lesson has no steps yet. Add one in the Lesson tab."))
        choose = partial(
            self._choose,
            tr("Save the lesson"),
            {"*.epochlab": tr("Lessons")},
            lecture.path.stem if lecture.path else tr("My lesson"),
        )
        if not (path := self._target(path, self._lesson_on_disk, choose)):
            return False
        self._lesson_on_disk = self._write(path, lambda: lesson_file.encoded(lesson))
        lecture.saved_as(path)
        self._desk.memory.remember_file(path)
        return True

    def choose_class(self) -> None:
        folder = QFileDialog.getExistingDirectory(
            self._desk, tr("The folder of handed-in files"), self._desk.memory.text("folder")
        )
        if folder:
            self.mark([Path(folder)])

    def _handout(self) -> tuple[Experiment, Path | None] | None:
        """The one that is open; but not a student's table, nor a scenario as it comes."""
        desk, document = self._desk, self._desk.player.document
        for dialog in desk.findChildren(MarksDialog):
            if dialog.opened is document:
                return dialog.handout
        experiment = document.state.experiment
        if (
            experiment.scenario.calculation
            and (document.path or experiment.is_handout)
            and experiment.student == Student()
        ):
            return experiment, document.path
        path = self._choose(tr("Which file did you hand out?"), {"*.epochlab": tr("Experiments")})
        return (self._slowly(lambda: experiment_file.load(path)).experiment, path) if path else None

    def mark(self, paths: Sequence[Path]) -> None:
        desk = self._desk
        if not (handout := self._handout()):
            return
        scripts = self._slowly(lambda: marks_for(handout[0], handed_in(paths, handout[1])))

        def visit(work: Experiment) -> Document:
            desk.visit(Saved(work))
            if work.scenario.calculation:
                desk.show_practice()
            return desk.player.document

        def export() -> None:
            if path := self._choose(tr("Export the marks"), {"*.xlsx": "Excel", "*.csv": "CSV"}, "marks"):
                self._write(path, lambda: sheet_bytes(mark_rows(scripts), path.suffix))

        for earlier in desk.findChildren(MarksDialog):
            earlier.opened = None
            earlier.close()
        MarksDialog(handout, scripts, visit, lambda: desk.guarded(export), desk).show()

    def _target(self, path: Path | None, known: str, choose: Callable[[], Path | None]) -> Path | None:
        """The file's own path, unless it has none or no longer has the `known` fingerprint."""
        if path and not path.parent.is_dir():  # as on a stick that has been pulled out
            self._desk.stage.tell(tr("The folder of {name} is gone. Choose another.", name=quoted(path.name)))
            path = None
        if path and self._slowly(partial(fingerprint, path)) not in ("", known):
            if (both := wants_both(path.name, self._desk)) is None:
                return None
            path = None if both else path
        return path or choose()

    def save_what_is_in_hand(self) -> None:
        """With the teacher's lesson on show, a scenario that has no file is only one of its steps."""
        desk, lecture, document = self._desk, self._desk.lecture, self._desk.player.document
        is_writing = desk.side.lesson.isVisible() and lecture.uses_own and lecture.own and not document.path
        (self.save_lesson if is_writing and (lecture.unsaved or not document.edited) else self.save)()

    def save(self, *, ask: bool = False) -> bool:
        desk = self._desk
        widgets.commit_typing(desk.window())
        player, document = desk.player, desk.player.document
        choose = partial(
            self._choose,
            tr("Save the experiment"),
            {"*.epochlab": tr("Experiments")},
            document.suggested_name,
        )
        known = document.on_disk.fingerprint if document.on_disk else ""
        if not (path := self._target(None if ask or document.is_anothers else document.path, known, choose)):
            return False
        if path.is_file() and lesson_file.is_lesson(path):
            raise InputError(
                tr("{name} is a lesson. Save the experiment under another name.", name=quoted(path.name))
            )
        state = document.state
        position, training = waiting.awaited(player.ask(partial(_standing, state.experiment)), desk)
        state = replace(state, position=position)
        written = self._write(path, lambda: experiment_file.encoded(state, training))
        document.saved_as(path, replace(state, fingerprint=written))
        desk.memory.remember_file(path)
        if state.experiment.is_handout:  # it must not return in a lesson's place
            desk.memory.forget(document)
        desk.show_title()
        return True

    def may_quit(self) -> bool:
        if self._asking:  # a second Ctrl-C
            return False
        self._asking, allowed = True, list[bool]()
        try:
            self._desk.guarded(lambda: allowed.append(self._settle_documents()))
        finally:
            self._asking = False
        return any(allowed)

    def _settle_documents(self) -> bool:
        """Offers to save each file that has changed, and any work that could not be kept automatically."""
        desk, memory, given_up = self._desk, self._desk.memory, []
        widgets.commit_typing(desk.window())
        for dialog in filter(QWidget.isVisible, desk.findChildren(HandoutDialog)):
            dialog.apply_if_changed()
        waiting.awaited(memory.written(), desk)
        memory.mend()
        in_front = [player.document for player in desk.players.values()]
        for player in list(desk.players.values()):
            for document in player.documents:
                if not (document.unsaved or (document.edited and document in memory.at_risk)):
                    continue
                desk.show_scenario(player.scenario)
                if document is not player.document:
                    player.open(document)
                answer = wants_saving(
                    document.path.name if document.path else tr(player.scenario.heading.title), desk
                )
                if answer is None or (answer and not self.save()):
                    return False
                given_up += [] if answer else [document]
        lecture = desk.lecture
        if (lecture.unsaved and lecture.own) if lecture.path else memory.lesson_at_risk:
            answer = wants_saving(lecture.path.name if lecture.path else tr("My lesson"), desk)
            if answer is None or (answer and not self.save_lesson()):
                return False
            if not answer:
                memory.set_lesson_aside()
        for document in given_up:
            if document not in in_front:  # it may be another user's, who was told that it is kept
                memory.set_aside(document.state)
            memory.forget(document)
        return True

    def choose_table(self) -> None:
        if path := self._choose(tr("Open a table"), {TABLE_PATTERNS: tr("Tables"), "*": tr("All files")}):
            self._import(partial(file_grid, path))

    def paste_table(self, text: str = "") -> None:
        text = text or QApplication.clipboard().text()
        self._import(lambda _sheet, _encoding: text_grid(text))

    def _import(self, grid: Callable[[str, str], Grid]) -> None:
        """`grid` takes a sheet and an encoding."""
        player, settings = self._desk.player, dict(self._desk.player.experiment.settings)
        player.scenario.setup.check_takes_data()

        def read(how: Reading) -> Source:
            return self._slowly(
                lambda: Source(
                    grid(how.sheet, how.encoding), by_hand=how.by_hand, targets=how.targets, header=how.header
                )
            )

        def convert(source: Source) -> Table:
            if len(source.having("target")) > 1 and "targets" not in settings:
                raise InputError(tr("This scenario takes one target column."))
            table = self._slowly(source.table)
            self._slowly(lambda: table.gaps)  # or the window would stall to find them
            return table

        # A worked example belongs to the built-in table.
        is_example = player.experiment.is_opening and player.scenario.setup.example()
        how = Reading(player.scenario.is_by_hand, targets=player.experiment.targets_expected)
        dialog = ColumnsDialog(read, convert, how, self._desk)
        if how.by_hand:
            dialog.offer(tr("Open it in {scenario}", scenario=tr(FOR_ANY_TABLE.heading.title)))
        answer = dialog.exec()
        dialog.deleteLater()
        if answer == ELSEWHERE:
            self._desk.show_scenario(FOR_ANY_TABLE)
            self._import(grid)
        elif table := dialog.table:
            targets, before = dialog.source.having("target"), player.document.state
            task = "classes" if targets[-1].kind == "category" and not table.labels else "auto"
            changes = {
                key: new for key, new in (("targets", len(targets)), ("task", task)) if key in settings
            }
            player.apply(Change(changes, table, position=Position(), afresh={} if is_example else None))
            player.document.edited = True
            self._desk.stage.tell(data_text(data_of(table, player.experiment.learner), NAMES_TOLD), "accent")
            if before.experiment.table is not None:
                self._desk.memory.set_aside(before)
