"""Pictures, films, tables and worksheets, from the menus into files."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QApplication, QWidget

from engine.core.background import Result
from engine.core.text import InputError, quoted, tr
from engine.experiment import report
from engine.experiment.session import Session
from engine.experiment.worksheet import NO_KEY, Printout, worksheet
from engine.files.disk import write_whole
from engine.files.writer import sheet_bytes
from gui import animation, export, waiting
from gui.file_work import FileWork
from gui.printouts import key_path, pdf_bytes


def _data_rows(session: Session) -> list[list[Any]]:
    table = session.runs[0].learner_after(0).table
    if table is None:
        raise InputError(tr("This scenario takes no table of data."))
    return report.table_rows(table)


TABLE_ROWS: dict[str, Callable[[Session], list[list[Any]]]] = {
    "history": lambda session: report.history_rows(report.report(session)),
    "weights": lambda session: report.weight_rows(report.report(session)),
    "data": _data_rows,
}


class Exports(FileWork):
    def _from_session(self, question: Callable[[Session], Result]) -> Result:
        player = self._desk.player
        waiting.wait_for(lambda: player.arrived, self._desk)
        return waiting.awaited(player.ask(lambda playback: question(playback.session)), self._desk)

    def export_picture(self, widget: QWidget) -> None:
        if path := self._choose(
            tr("Export a picture"),
            {"*.png": "PNG", "*.svg": "SVG", "*.pdf": "PDF"},
            self._desk.player.scenario.id,
        ):
            self._write(path, export.picture_of(widget, path.suffix, ratio=2))

    def copy_picture(self, widget: QWidget) -> None:
        QApplication.clipboard().setImage(export.image_of(widget, ratio=2))

    def export_table(self, kind: str) -> None:
        if kind != "data":
            self._desk.player.experiment.check_open()
        rows = self._from_session(TABLE_ROWS[kind])
        if path := self._choose(
            tr("Export a table"),
            {"*.csv": "CSV", "*.xlsx": "Excel"},
            f"{self._desk.player.scenario.id}-{kind}",
        ):
            self._write(path, lambda: sheet_bytes(rows, path.suffix))

    def _print(self, printout: Printout, path: Path) -> None:
        with waiting.progress_dialog(self._desk, tr("Working…"), len(printout.lines)) as dialog:
            contents = pdf_bytes(printout, lambda done: waiting.reach(dialog, done))
        write_whole(path, contents)

    def export_worksheet(self) -> None:
        experiment = self._desk.player.experiment
        blank, *key = self._slowly(lambda: worksheet(experiment))
        if path := self._choose(tr("Export a worksheet"), {"*.pdf": "PDF"}, experiment.scenario.id):
            self._print(blank, path)
            self._desk.stage.tell("" if key else tr(NO_KEY), "accent")
            beside = key_path(path) if key else None
            if beside and beside.exists():
                beside = self._choose(tr("Export the key"), {"*.pdf": "PDF"}, beside.name)
            if beside:
                self._print(key[0], beside)
                self._desk.stage.tell(
                    tr(
                        "Saved {name}, and its key as {key}.", name=quoted(path.name), key=quoted(beside.name)
                    ),
                    "good",
                )

    def export_film(self) -> None:
        if path := self._choose(tr("Export an animation"), {"*.gif": "GIF"}, self._desk.player.scenario.id):
            frames, milliseconds = animation.record_film(self._desk)
            self._write(path, lambda: animation.gif_bytes(frames, milliseconds))

    def export_gif(self) -> None:
        scenario = self._desk.player.scenario
        self._desk.player.experiment.check_open()
        if path := self._choose(tr("Export an animation"), {"*.gif": "GIF"}, scenario.id):
            steps = (
                self._from_session(lambda session: session.steps_in(1))
                if scenario.timing.speed.by_step
                else 0
            )
            frames, milliseconds = animation.record(self._desk, steps)
            self._write(path, lambda: animation.gif_bytes(frames, milliseconds))
