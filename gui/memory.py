"""What outlives the window: preferences, and a copy of all work that is not in a file."""

import os
import secrets
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

import platformdirs
from PySide6.QtCore import QSettings

from engine.core.text import InputError
from engine.experiment.lessons import Lesson
from engine.experiment.saved import Saved
from engine.experiment.scenario import AnyScenario
from engine.files import experiment_file, lesson_file
from engine.files.disk import write_whole
from engine.files.experiment_file import SUFFIX
from engine.runs.run import Position
from gui.document import Document
from gui.waiting import QUICK_SECONDS

RECENT_FILES = 8
LESSON = "lesson"  # begins a name, as a scenario's id does
ASIDE = " aside"  # ends the name of work that does not come back by itself


class _Copy(NamedTuple):
    path: Path
    stamp: int  # differs on disk once another window has written there


def _stamp(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return 0


class Memory:
    """Each document has a copy of its own, written at every edit. The newest of a scenario's is restored."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or platformdirs.user_data_path("EpochLab", appauthor=False)
        self.preferences = QSettings(str(self.folder / "preferences.ini"), QSettings.Format.IniFormat)
        self.problems: list[str] = []
        self.at_risk: set[Document] = set()  # whose latest copy could not be written
        self._copies: dict[Document, _Copy] = {}
        self._lesson: Lesson = ()
        self._lesson_copy: _Copy | None = None
        self.lesson_at_risk = False
        self._writer = ThreadPoolExecutor(1, "epochlab-autosave")

    def text(self, key: str) -> str:
        return str(self.preferences.value(key, ""))

    def recent(self) -> list[Path]:
        return [Path(line) for line in self.text("recent").splitlines()]

    def remember_file(self, path: Path) -> None:
        paths = dict.fromkeys([path.resolve(), *self.recent()])
        self.preferences.setValue("recent", "\n".join(map(str, list(paths)[:RECENT_FILES])))

    def _files(self) -> list[Path]:
        """The newest first."""
        with suppress(OSError):
            return sorted(self.folder.glob(f"*{SUFFIX}"), key=_stamp, reverse=True)
        return []

    def _current(self, kind: str) -> list[Path]:
        return [
            path
            for path in self._files()
            if path.stem.split(" ")[0] == kind and not path.stem.endswith(ASIDE)
        ]

    def earlier_work(self, in_front: Iterable[Document]) -> list[Path]:
        wait([self.written()], QUICK_SECONDS)
        shown = {copy.path for document in in_front if (copy := self._copies.get(document))}
        return [path for path in self._files() if path not in shown]

    def holds(self, path: Path) -> bool:
        return path.resolve().parent == self.folder.resolve()

    def adopted(self, path: Path, saved: Saved) -> Document:
        """The document that goes on from one of the copies."""
        document = Document(saved, edited=not saved.experiment.is_opening)
        self._copies[document] = _Copy(path, _stamp(path))
        return document

    def newest(self, scenario: AnyScenario) -> Path | None:
        return next(iter(self._current(scenario.id)), None)

    def newest_lesson(self) -> Path | None:
        wait([self.written()], QUICK_SECONDS)
        path = next(iter(self._current(LESSON)), None)
        self._lesson_copy = _Copy(path, _stamp(path)) if path else None
        return path

    def keep_lesson(self, lesson: Lesson) -> None:
        """An empty one needs no copy."""
        self._lesson = lesson

        def update() -> None:
            if self._lesson is not lesson:
                return  # a later edit is waiting
            old = self._lesson_copy
            own = old.path if old and _stamp(old.path) == old.stamp else None
            self.lesson_at_risk = bool(lesson)
            if lesson:
                self.folder.mkdir(parents=True, exist_ok=True)
                write_whole(path := own or self._new_path(LESSON), lesson_file.encoded(lesson))
                self._lesson_copy, self.lesson_at_risk = _Copy(path, _stamp(path)), False
            elif own:
                own.unlink()

        self._in_background(update)

    def set_lesson_aside(self) -> None:
        self._in_background(partial(self._set_all_aside, LESSON))

    def keep(self, document: Document) -> None:
        self._in_background(partial(self._update, document, document.state), document)

    def forget(self, document: Document) -> None:
        self._in_background(partial(self._delete, document), document)

    def set_aside(self, state: Saved) -> None:
        """Under File ▸ Open recent, where later edits do not overwrite it."""
        self._in_background(lambda: self._write(state, self._new_path(state.experiment.scenario.id, ASIDE)))

    def start_afresh(self, scenario: AnyScenario) -> None:
        """So that nothing is restored in it."""
        self._in_background(partial(self._set_all_aside, scenario.id))

    def _set_all_aside(self, kind: str) -> None:
        for path in self._current(kind):
            aside = path.rename(path.with_stem(path.stem + ASIDE))
            self._copies |= {
                owner: copy._replace(path=aside) for owner, copy in self._copies.items() if copy.path == path
            }

    def _in_background(self, job: Callable[[], object], document: Document | None = None) -> None:
        def reporting() -> None:
            try:
                job()
            except (OSError, InputError) as error:
                self.problems.append(str(error))
                self.at_risk |= {document} if document else set()

        self._writer.submit(reporting)

    def _new_path(self, kind: str, ending: str = "") -> Path:
        when = f"{datetime.now():%Y-%m-%d %H.%M.%S} {secrets.token_hex(2)}"
        return self.folder / f"{kind} {when}{ending}{SUFFIX}"

    def _write(self, state: Saved, path: Path) -> None:
        """It reopens at its last edit, so that every edit is in view."""
        position = Position(max((edit.epoch for edit in state.experiment.edits if not edit.saved), default=0))
        self.folder.mkdir(parents=True, exist_ok=True)
        write_whole(path, experiment_file.encoded(replace(state, position=position)))
        os.utime(path, ns=(time.time_ns(),) * 2)  # finer than the file system's own clock

    def _own(self, document: Document) -> _Copy | None:
        """Another window's work is never overwritten or deleted."""
        copy = self._copies.get(document)
        return copy if copy and _stamp(copy.path) == copy.stamp else None

    def _delete(self, document: Document) -> None:
        self.at_risk.discard(document)
        if copy := self._own(document):
            copy.path.unlink()
        self._copies.pop(document, None)

    def _update(self, document: Document, state: Saved) -> None:
        copy, experiment = self._own(document), state.experiment
        if (document.state.experiment, document.state.view) != (experiment, state.view):
            return  # a later edit is waiting
        if experiment.is_opening and state.view == experiment.scenario.layout.view:
            self._delete(document)
            return
        path = (
            copy.path
            if copy and not copy.path.stem.endswith(ASIDE)
            else self._new_path(experiment.scenario.id)
        )
        self._write(state, path)
        if copy and copy.path != path:
            self._delete(document)
        self._copies[document] = _Copy(path, _stamp(path))
        self.at_risk.discard(document)

    def written(self) -> Future[None]:
        """Done once all that has been asked for so far is."""
        return self._writer.submit(lambda: None)

    def mend(self) -> None:
        """Write again what another window has taken over."""
        for document in [each for each in self._copies if each.edited and not self._own(each)]:
            self.keep(document)

    def close(self) -> None:
        self._writer.shutdown()
        self.preferences.sync()
