"""One open scenario: its experiment, its undo history, and the orders sent to its worker."""

from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from engine.core.background import Result, settle
from engine.experiment.experiment import Experiment
from engine.experiment.playback import Playback
from engine.experiment.session import Session
from engine.experiment.speed import Speed
from engine.figures.change import Change
from engine.runs.run import Position
from gui.worker import Worker

UNDO_LIMIT = 200


class Place(NamedTuple):
    experiment: Experiment
    position: Position
    path: Path | None  # so that undoing an Open cannot save one file's work into another


class _Swap(QUndoCommand):
    """Experiments never change, so every edit is undone by putting the earlier one back."""

    def __init__(self, restore: Callable[[Place], None], before: Place, after: Place, gesture: int) -> None:
        super().__init__()
        self._restore, self._before, self.after, self._gesture = restore, before, after, gesture

    def id(self) -> int:
        return self._gesture

    def mergeWith(self, other: QUndoCommand) -> bool:
        assert isinstance(other, _Swap)
        self.after = other.after
        return True

    def undo(self) -> None:
        self._restore(self._before)

    def redo(self) -> None:
        self._restore(self.after)


class Player(QObject):
    handiwork_changed = Signal()
    table_replaced = Signal(object)  # carries the experiment that had the user's table
    ordered = Signal()

    def __init__(self, experiment: Experiment, parent: QObject, session: Session | None = None) -> None:
        super().__init__(parent)
        self.experiment, self.scenario = experiment, experiment.scenario
        self.worker = Worker(experiment, session)
        self.undo_stack = QUndoStack(self, undoLimit=UNDO_LIMIT)
        self.speed = self.scenario.timing.speed
        self.tabs = [slot[0].id for slot in self.scenario.layout.slots]
        self.path: Path | None = None
        self._on_disk: dict[Path, Experiment] = {}  # as each file was last opened or saved
        self._left: dict[Path, Place] = {}  # files whose place something else has taken
        self.guide_step = 0
        self._serial = 0
        self._heading_for = session.position if session else Position()
        self._will_play = False
        self._gesture: tuple[int, Place] | None = None

    def _order(self, order: Callable[[Playback], object], kind: str = "") -> None:
        self._heading_for, self._will_play = self.position, self.playing
        self._serial += 1
        self.worker.post(self._serial, lambda: order(self.worker.playback), kind)
        self.ordered.emit()

    @property
    def up_to_date(self) -> bool:
        return self.worker.news.serial == self._serial

    @property
    def settled(self) -> bool:
        news = self.worker.news
        return news.serial == self._serial and not news.busy

    @property
    def position(self) -> Position:
        """Where the run stands; or, while an edit or a file is being replayed, where it will."""
        news = self.worker.news
        if not news.snapshot or news.serial != self._serial:
            return self._heading_for
        return news.journey.destination if news.journey and news.journey.replaying else news.snapshot.position

    @property
    def playing(self) -> bool:
        return self.worker.news.playing if self.up_to_date else self._will_play

    def _stop_with(self, order: Callable[[Playback], object], kind: str = "") -> None:
        self._order(order, kind)
        self._will_play = False

    def play(self) -> None:
        self._order(Playback.play)
        self._will_play = True

    def pause(self) -> None:
        self._stop_with(Playback.pause)

    def stop(self) -> None:
        self._stop_with(Playback.stop)

    def toggle(self) -> None:
        (self.pause if self.playing else self.play)()

    def step(self, place: Callable[[Session], Position]) -> None:
        self._stop_with(lambda playback: playback.step(place))

    def go(self, position: Position) -> None:
        self._stop_with(lambda playback: playback.go(position), "go")
        self._heading_for = position

    def set_speed(self, speed: Speed) -> None:
        self.speed = speed
        self._order(lambda playback: setattr(playback, "speed", speed))

    def show_panels(self, panels: tuple[str, ...]) -> None:
        self._order(lambda _playback: setattr(self.worker, "panels", panels), "panels")

    def pin(self) -> None:
        self._order(lambda playback: playback.session.pin())

    def unpin(self) -> None:
        self._order(lambda playback: playback.session.pinned.clear())

    def ask(self, question: Callable[[Session], Result]) -> Future[Result]:
        """Run something on the worker's thread, where the session may be read."""
        answer: Future[Result] = Future()
        self._order(lambda _playback: settle(answer, lambda: question(self.worker.replayed_session())))
        return answer

    def _restore(self, place: Place) -> None:
        self.experiment.release()  # it may wait long in the undo history
        self.experiment = place.experiment
        self._order(lambda playback: playback.load(place.experiment, place.position), "load")
        self._heading_for = place.position

    def _restore_with_file(self, place: Place) -> None:
        """Only opening changes the file: undoing an edit must not take back a Save as."""
        if self.path and self.unsaved:
            self._left[self.path] = self._place
        if place.path:
            self._left.pop(place.path, None)
        self.path = place.path
        self._restore(place)

    @property
    def _place(self) -> Place:
        return Place(self.experiment, self.position, self.path)

    def open(self, experiment: Experiment, position: Position, path: Path | None) -> None:
        """A file, a preset or a run of a sweep takes the place of what was here. It is no edit."""
        self.put_back(Place(experiment, position, path))
        if path:
            self.kept_in(path)

    def put_back(self, place: Place) -> None:
        self.pause()
        self.undo_stack.push(_Swap(self._restore_with_file, self._place, place, -1))

    def kept_in(self, path: Path) -> None:
        self.path, self._on_disk[path] = path, self.experiment
        self._left.pop(path, None)

    @property
    def unsaved(self) -> bool:
        """Whether its file has been changed. Training alone is no change: it can be replayed."""
        return self.path is not None and self._on_disk[self.path] is not self.experiment

    def unsaved_places(self) -> list[Place]:
        return [self._place] * self.unsaved + list(self._left.values())

    def _editing(self, job: Callable[[], None]) -> None:
        before = self.experiment.handiwork
        job()
        if self.experiment.handiwork != before:
            self.handiwork_changed.emit()

    def undo(self) -> None:
        self._editing(self.undo_stack.undo)

    def redo(self) -> None:
        self._editing(self.undo_stack.redo)

    def swap(self, experiment: Experiment, position: Position) -> None:
        gesture, before = self._gesture or (-1, self._place)
        command = _Swap(self._restore, before, Place(experiment, position, self.path), gesture)
        self._editing(lambda: self.undo_stack.push(command))

    def apply(self, change: Change) -> None:
        """Raises InputError, and changes nothing, if the change is refused."""
        before = self._gesture[1] if self._gesture else self._place
        experiment, position = before.experiment.changed(change, before.position)
        if before.experiment.table is not None and experiment.table is None:
            self.table_replaced.emit(before.experiment)
        if update := change.view:
            self._order(lambda playback: playback.session.show(update))
        if change.fresh:
            self.open(experiment, position, None)
        elif experiment is not self.experiment:
            self.swap(experiment, position)
        elif change.position:
            self.go(position)

    def reset(self) -> None:
        experiment = self.experiment.restarted(self.position.epoch)
        if experiment.edits != self.experiment.edits:
            self.swap(experiment, Position())
        current = self.experiment
        self._stop_with(lambda playback: playback.rewind(current))
        self._heading_for = Position()

    def set_dragging(self, dragging: bool) -> None:
        """Training waits while the pointer is down, and the whole drag is one edit."""
        self._gesture = (self._serial % 2**30, self._place) if dragging else None
        self._order(Playback.hold if dragging else Playback.release)
