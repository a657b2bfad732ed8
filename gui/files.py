"""The File menu's work: experiments and tables in, and pictures, films and CSV out."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from engine.core.background import Result, in_background
from engine.core.text import InputError, quoted, tr
from engine.experiment import report
from engine.experiment.experiment import Experiment
from engine.experiment.session import Session
from engine.figures.change import Change
from engine.files import experiment_file
from engine.files.grid import Grid, file_grid, text_grid
from engine.files.reader import Source
from engine.files.writer import PICTURE_SUFFIXES, check_suffix, csv_bytes, write_whole
from engine.runs.run import Position
from gui import animation, export, waiting
from gui.desk import Desk
from gui.dialogs.columns import ColumnsDialog
from gui.dialogs.unsaved import wants_saving

TABLE_PATTERNS = "*.csv *.tsv *.txt *.xlsx *.xls *.ods"


def _data_rows(session: Session) -> list[list[Any]]:
    table = session.runs[0].learner_after(0).table
    if table is None:
        raise InputError(tr("This scenario takes no table of data."))
    return report.table_rows(table)


CSV_ROWS: dict[str, Callable[[Session], list[list[Any]]]] = {
    "history": lambda session: report.history_rows(report.report(session)),
    "weights": lambda session: report.weight_rows(report.report(session)),
    "data": _data_rows,
}


class Files:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def _slowly(self, job: Callable[[], Result]) -> Result:
        return waiting.awaited(in_background(job), self._desk, tr("Working…"))

    def _from_session(self, question: Callable[[Session], Result]) -> Result:
        return waiting.awaited(self._desk.player.ask(question), self._desk, tr("Working…"))

    def _choose(self, title: str, filters: dict[str, str], suggestion: str = "") -> Path | None:
        """`filters` maps patterns to their names. With a suggested name, the dialog saves."""
        memory = self._desk.memory
        dialog = QFileDialog(self._desk, title, memory.text("folder"))
        patterns = {f"{name} ({pattern})": pattern for pattern, name in filters.items()}
        dialog.setNameFilters(list(patterns))
        if suggestion:
            dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
            # Set here, not added afterwards, so that the dialog asks before overwriting.
            dialog.setDefaultSuffix(next(iter(filters))[2:])
            dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(patterns[chosen][2:]))
            dialog.selectFile(suggestion)
        else:
            dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
        dialog.deleteLater()
        if path:
            memory.preferences.setValue("folder", str(path.parent))
        return path

    def _saved(self, path: Path) -> None:
        self._desk.stage.tell(tr("Saved {name}.", name=quoted(path.name)), "good")

    def choose_experiment(self) -> None:
        if path := self._choose(
            tr("Open an experiment"), {"*.epochlab": tr("Experiments"), "*": tr("All files")}
        ):
            self.open_experiment(path)

    def open_any(self, path: Path) -> None:
        if path.suffix.lower() in (experiment_file.SUFFIX, ".json"):
            self.open_experiment(path)
        else:
            self._import(lambda: file_grid(path))

    def open_experiment(self, path: Path) -> None:
        self._desk.open_run(*self._slowly(lambda: experiment_file.load(path)), path)

    def save(self, *, ask: bool = False) -> None:
        self._desk.window().setFocus()  # commits a value that is still being typed
        player = self._desk.player
        path = None if ask else player.path
        if path := path or self._choose(
            tr("Save the experiment"), {"*.epochlab": tr("Experiments")}, player.scenario.id
        ):
            self._from_session(lambda session: experiment_file.save(session, path))
            player.kept_in(path)
            self._desk.memory.remember_file(path)
            self._desk.memory.saved(player.experiment)
            self._desk.show_title()
            self._saved(path)

    def may_quit(self) -> bool:
        """Offers to save each file that has changed."""
        desk = self._desk
        desk.window().setFocus()  # commits a value that is still being typed
        for player in desk.players.values():
            for place in player.unsaved_places():
                assert place.path
                desk.show_scenario(player.scenario)
                if place.path != player.path:
                    player.put_back(place)
                answer = wants_saving(place.path.name, desk)
                if answer is None or (answer and desk.guarded(self.save)):
                    return False
        return True

    def choose_table(self) -> None:
        if path := self._choose(tr("Open a table"), {TABLE_PATTERNS: tr("Tables"), "*": tr("All files")}):
            self._import(lambda: file_grid(path))

    def paste_table(self, text: str = "") -> None:
        text = text or QApplication.clipboard().text()
        self._import(lambda: text_grid(text))

    def _import(self, grid: Callable[[], Grid]) -> None:
        player = self._desk.player
        player.scenario.setup.check_takes_data()
        source, settings = self._slowly(lambda: Source(grid())), dict(player.experiment.settings)
        dialog = ColumnsDialog(source, settings.get("targets", 1), self._desk)
        accepted, inputs, targets = dialog.exec(), dialog.columns("input"), dialog.columns("target")
        dialog.deleteLater()
        if accepted:
            if len(targets) > 1 and "targets" not in settings:
                raise InputError(tr("This scenario takes one target column."))
            table = self._slowly(lambda: source.table(inputs + targets))
            changes = {"targets": len(targets), "task": "auto"} if "targets" in settings else {}
            # An opening preset belongs to the built-in table.
            untouched = player.experiment.same_start(Experiment.opening(player.scenario))
            if untouched and player.scenario.setup.opens_with:
                changes = dict(player.scenario.setup.resolve(changes))
            before = player.experiment
            player.apply(Change(changes, table, position=Position()))
            if before.table is not None:
                player.table_replaced.emit(before)

    def export_picture(self, widget: QWidget) -> None:
        if path := self._choose(
            tr("Export a picture"),
            {"*.png": "PNG", "*.svg": "SVG", "*.pdf": "PDF"},
            self._desk.player.scenario.id,
        ):
            check_suffix(path, PICTURE_SUFFIXES)
            export.save_picture(widget, path, ratio=2)
            self._saved(path)

    def copy_picture(self, widget: QWidget) -> None:
        QApplication.clipboard().setImage(export.image_of(widget, ratio=2))

    def export_csv(self, kind: str) -> None:
        rows = self._from_session(CSV_ROWS[kind])
        if path := self._choose(
            tr("Export CSV"), {"*.csv": "CSV"}, f"{self._desk.player.scenario.id}-{kind}"
        ):
            self._slowly(lambda: write_whole(path, csv_bytes(rows)))
            self._saved(path)

    def export_worksheet(self) -> None:
        player = self._desk.player
        if (worksheet := player.scenario.captions.worksheet) and (
            path := self._choose(tr("Export a worksheet"), {"*.pdf": "PDF"}, player.scenario.id)
        ):
            export.save_pages(self._from_session(lambda session: worksheet(session.scene())), path)
            self._saved(path)

    def export_gif(self) -> None:
        scenario = self._desk.player.scenario
        if path := self._choose(tr("Export an animation"), {"*.gif": "GIF"}, scenario.id):
            steps = (
                self._from_session(lambda session: session.steps_in(1))
                if scenario.timing.speed.by_step
                else 0
            )
            frames, milliseconds = animation.record(self._desk, steps)
            self._slowly(lambda: animation.save_gif(frames, milliseconds, path))
            self._saved(path)
