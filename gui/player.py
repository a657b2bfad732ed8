"""One open scenario: its experiment, its undo history, and the orders sent to its worker."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from engine.core.background import Result, settle
from engine.experiment.experiment import Experiment
from engine.experiment.playback import Playback
from engine.experiment.saved import Saved
from engine.experiment.session import Session
from engine.experiment.speed import FLAT_OUT, Speed
from engine.figures.change import Change
from engine.figures.view_state import ViewState
from engine.runs.run import Position
from gui.document import Document
from gui.worker import Worker

UNDO_LIMIT = 200
RACING_SPEED = 4  # moves a second, from which no picture stays to be studied


class Place(NamedTuple):
    experiment: Experiment
    position: Position
    document: Document  # so that undoing an Open cannot save one file's work into another


class _Swap(QUndoCommand):
    """Experiments never change, so every edit is undone by putting the earlier one back."""

    def __init__(self, restore: Callable[[Place], None], before: Place, after: Place, gesture: int) -> None:
        super().__init__()
        self._restore, self.before, self.after, self._gesture = restore, before, after, gesture

    def id(self) -> int:
        return self._gesture

    def mergeWith(self, other: QUndoCommand) -> bool:
        assert isinstance(other, _Swap)
        self.after = other.after
        return True

    def undo(self) -> None:
        self._restore(self.before)

    def redo(self) -> None:
        self._restore(self.after)


class Player(QObject):
    changed = Signal(object)  # carries the document
    left = Signal(object)  # the document whose place another has taken
    overwritten = Signal(object)  # a state whose table or weights an edit has replaced
    ordered = Signal()

    def __init__(self, document: Document, parent: QObject, session: Session | None = None) -> None:
        super().__init__(parent)
        self.document, self.documents = document, [document]
        self.scenario = self.experiment.scenario
        self.worker = Worker(self.experiment, session)
        self.undo_stack = QUndoStack(self, undoLimit=UNDO_LIMIT)
        self.speed = self.scenario.timing.speed
        self.splits = [self.scenario.layout.main_split, self.scenario.layout.side_split]
        self._serial = 0
        self._heading_for = session.position if session else Position()
        self._will_play = False
        self._gesture: tuple[int, Place] | None = None
        if session is None:
            self._load(document.state.position)

    @property
    def experiment(self) -> Experiment:
        return self.document.state.experiment

    @property
    def view(self) -> ViewState:
        return self.document.state.view or self.scenario.layout.view

    @property
    def tabs(self) -> list[str]:
        """The panel in front in each slot, in the order of their places."""
        slots, wanted = self.scenario.layout.slots, self.document.state.tabs
        fronts = [next((panel for panel in slot if panel.id in wanted), slot[0]).id for slot in slots]
        return list(wanted) if sorted(wanted) == sorted(fronts) else fronts

    def note_tabs(self, tabs: Sequence[str]) -> None:
        self.document.state = replace(self.document.state, tabs=tabs)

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

    @property
    def is_flat_out(self) -> bool:
        return self.worker.news.journey is not None or (self.playing and self.speed == FLAT_OUT)

    @property
    def is_racing(self) -> bool:
        is_quick = self.is_flat_out or (self.playing and self.speed.per_second >= RACING_SPEED)
        return is_quick and self._gesture is None  # a drag holds the training

    def _stop_with(self, order: Callable[[Playback], object], kind: str = "") -> None:
        self._order(order, kind)
        self._will_play = False

    def play(self) -> None:
        self._order(Playback.play)
        self._will_play = True

    def finish(self) -> None:
        self._order(Playback.finish)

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

    def forget_furthest(self) -> None:
        """So that tables do not list what is yet to be shown."""
        self._order(lambda playback: playback.session.forget_furthest())

    def set_speed(self, speed: Speed) -> None:
        self.speed = speed
        self._order(lambda playback: setattr(playback, "speed", speed))

    def show_panels(self, panels: tuple[str, ...]) -> None:
        self._order(lambda _playback: setattr(self.worker, "panels", panels), "panels")

    def pin(self) -> None:
        self.swap(self.experiment.pinning(self.experiment, self.position), self.position)

    def unpin(self) -> None:
        self.swap(replace(self.experiment, pins=()), self.position)

    def ask(self, question: Callable[[Playback], Result]) -> Future[Result]:
        """Run something on the worker's thread, where the session may be read."""
        answer: Future[Result] = Future()
        self._order(lambda playback: settle(answer, lambda: question(playback)))
        return answer

    @property
    def arrived(self) -> bool:
        journey = self.worker.news.journey
        return self.up_to_date and not (journey and journey.replaying)

    def _load(self, position: Position) -> None:
        experiment, view = self.experiment, self.view

        def load(playback: Playback) -> None:
            playback.session.view = view
            playback.load(experiment, position)

        self._order(load, "load")
        self._heading_for = position

    def _restore(self, place: Place) -> None:
        before = self.document
        self.experiment.release()  # it may wait long in the undo history
        before.state = replace(before.state, position=self.position)
        self.document = place.document
        self.documents = [
            each for each in self.documents if each is not self.document and (each.unsaved or each.edited)
        ] + [self.document]
        self.document.edited |= before is place.document
        self.document.state = replace(self.document.state, experiment=place.experiment)
        self._load(place.position)
        if before is not self.document:
            self.left.emit(before)
        self.changed.emit(self.document)

    @property
    def _place(self) -> Place:
        return Place(self.experiment, self.position, self.document)

    def open(self, document: Document) -> None:
        """A file, a preset or a run of a sweep takes the place of what was here."""
        self.pause()
        self.undo_stack.push(
            _Swap(
                self._restore,
                self._place,
                Place(document.state.experiment, document.state.position, document),
                -1,
            )
        )

    def open_here(self, experiment: Experiment, position: Position) -> None:
        """With the views as they are."""
        self.open(Document(Saved(experiment, position, self.view, self.tabs)))

    @property
    def undo_leads_to(self) -> Document:
        last = self.undo_stack.command(self.undo_stack.index() - 1)
        return last.before.document if isinstance(last, _Swap) else self.document

    def undo(self) -> None:
        self.undo_stack.undo()

    def redo(self) -> None:
        self.undo_stack.redo()

    def swap(self, experiment: Experiment, position: Position) -> None:
        gesture, before = self._gesture or (-1, self._place)
        self.undo_stack.push(
            _Swap(self._restore, before, Place(experiment, position, self.document), gesture)
        )

    def _show(self, view: ViewState) -> None:
        lasting = view != self.view
        self.document.state = replace(self.document.state, view=view)
        self._order(lambda playback: playback.session.show(view))
        if lasting:
            self.changed.emit(self.document)

    def apply(self, change: Change) -> None:
        """Raises InputError, and changes nothing, if the change is refused."""
        before = self._gesture[1] if self._gesture else self._place
        change = change.given(before.experiment.settings) if change.given else change
        experiment, position = before.experiment.changed(change, before.position)
        if change.afresh is not None:
            self.open_here(experiment, position)
        elif experiment is not self.experiment:
            if before.experiment is self.experiment and self.experiment.lost_in(
                experiment, change, before.position.epoch
            ):
                self.overwritten.emit(self.document.state)
            self.swap(experiment, position)
        elif change.position:
            self.go(position)
        if change.speed:
            self.set_speed(Speed(*change.speed))
        if change.view:
            self._show(change.view(self.view))

    def reset(self) -> None:
        experiment = self.experiment.restarted(self.position.epoch)
        if experiment.edits != self.experiment.edits:
            if self.experiment.lost_in(experiment, Change(), self.position.epoch):
                self.overwritten.emit(self.document.state)
            self.swap(experiment, Position())
        current = self.experiment
        self._stop_with(lambda playback: playback.rewind(current))
        self._heading_for = Position()

    def set_dragging(self, dragging: bool) -> None:
        """Training waits while the pointer is down, and the whole drag is one edit."""
        self._gesture = (self._serial % 2**30, self._place) if dragging else None
        self._order(Playback.hold if dragging else Playback.release)
