"""The lesson in hand: the teacher's own or a scenario's guide, and where the class is in it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from engine.core.text import InputError, language, tr
from engine.experiment.lessons import MAX_STEPS, Lesson, LessonStep, guide_for
from engine.experiment.saved import Saved
from engine.files import lesson_file
from engine.files.disk import fingerprint
from engine.runs.run import Position
from engine.scenarios import SCENARIOS
from gui import waiting
from gui.document import Document
from gui.memory import Memory
from gui.player import Player

UNDONE_KEPT = 50


@lru_cache(2)
def _guide(scenario_id: str, _language: str) -> Lesson:
    return guide_for(SCENARIOS[scenario_id])


class Lecture(QObject):
    """A step is a row of beats: its state, each reveal, Play, and its conclusion."""

    changed = Signal()

    def __init__(
        self,
        parent: QWidget,
        memory: Memory,
        player: Callable[[], Player],
        show: Callable[[LessonStep], None],
    ) -> None:
        """`player` gives the one in front, and `show` opens a step's state."""
        super().__init__(parent)
        self._widget, self._memory, self._player, self._show = parent, memory, player, show
        self._own: Lesson | None = None
        self._earlier: list[Lesson] = []
        self.uses_own = memory.text("lesson") == "own" and memory.newest_lesson() is not None
        self.path: Path | None = None
        self.unsaved = False
        self.index, self.concluded = 0, False
        self._shown: Document | None = None
        self._reveals: list[Position] | None = None
        self._beat = self._resumes_at = 0
        self.deletions = 0  # since anything else was edited; Ctrl+Z takes these back first
        self._typing: object = None  # the text that was last typed in, whose keys are undone as one

    @property
    def own(self) -> Lesson:
        """Until there is another, the one that was last worked on."""
        if self._own is None:
            self._own = ()
            if path := self._memory.newest_lesson():
                try:
                    self._own = lesson_file.load(path)
                except InputError as error:
                    self._memory.problems.append(str(error))
                    self._memory.set_lesson_aside()
        return self._own

    @property
    def lesson(self) -> Lesson:
        return self.own if self.uses_own else _guide(self._player().scenario.id, language())

    @property
    def step(self) -> LessonStep | None:
        return self.lesson[min(self.index, len(self.lesson) - 1)] if self.lesson else None

    @property
    def is_on(self) -> bool:
        """Whether a step is what the stage shows."""
        return self._shown is self._player().document

    @property
    def text(self) -> str:
        step = self.step if self.is_on else None
        return "" if step is None else step.conclusion if self.concluded else step.text or step.name

    def _choose(self, own: bool) -> None:
        """It lasts, so that F5 presents the lesson of the evening before."""
        self.uses_own, self._shown, self._resumes_at, self.deletions = own, None, 0, 0
        self._memory.preferences.setValue("lesson", "own" if own else "guide")

    def use(self, own: bool) -> None:
        self._choose(own)
        self.index, self.concluded = 0, False
        self.changed.emit()

    def take(self, lesson: Lesson, path: Path | None = None) -> None:
        """In the place of the teacher's own, whose copy stays under File ▸ Open recent."""
        kept = self._memory.newest_lesson()
        if not (path and kept and fingerprint(kept) == fingerprint(path)):
            self._memory.set_lesson_aside()
            if lesson:  # even a file's, so that F5 finds it tomorrow
                self._memory.keep_lesson(lesson)
        self._own, self._earlier, self.path, self.unsaved = lesson, [], path, False
        self.use(own=True)

    def saved_as(self, path: Path) -> None:
        self.path, self.unsaved = path, False
        self._memory.keep_lesson(self.own)  # still, so that F5 finds it tomorrow
        self.changed.emit()

    def revise(self, steps: Sequence[LessonStep], index: int, *, undoable: bool = True) -> None:
        if len(steps) > MAX_STEPS:
            raise InputError(tr("A lesson has at most {most} steps.", most=MAX_STEPS))
        self._earlier = [*self._earlier, self.own][-UNDONE_KEPT:] if undoable else self._earlier
        self._choose(own=True)
        self._own, self.unsaved = tuple(steps), True
        self.index, self._typing = max(0, min(index, len(steps) - 1)), None
        self._memory.keep_lesson(self._own)
        self.changed.emit()

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    def undo(self) -> None:
        left = max(0, self.deletions - 1)
        self.revise(self._earlier.pop(), self.index, undoable=False)
        self.deletions = left

    def reword(self, **parts: Any) -> None:
        steps = list(self.own)
        steps[self.index] = replace(steps[self.index], **parts)
        typing, place = (self.index, *parts), (self._shown, self._resumes_at)
        self.revise(steps, self.index, undoable=typing != self._typing)
        self._typing, (self._shown, self._resumes_at) = typing, place

    def move(self, by: int) -> None:
        steps, place = list(self.own), max(0, self.index + by)
        steps.insert(place, steps.pop(self.index))
        self.revise(steps, place)

    def delete(self) -> None:
        count = min(self.deletions + 1, UNDONE_KEPT)
        self.revise([*self.own[: self.index], *self.own[self.index + 1 :]], self.index)
        self.deletions = count

    def _captured(self, enlarged: str) -> LessonStep:
        player = self._player()
        player.pause()
        waiting.wait_for(lambda: player.arrived, self._widget)
        asked = player.ask(lambda playback: (playback.session.kept_trained(), playback.session.position))
        experiment, position = waiting.awaited(asked, self._widget)
        state, name = Saved(experiment, position, player.view, player.tabs), tr(player.scenario.heading.title)
        return LessonStep(state, name, plays=position == Position(), speed=player.speed, enlarged=enlarged)

    def add(self, enlarged: str) -> None:
        self.revise([*self.own, self._captured(enlarged)], len(self.own))

    def retake(self, enlarged: str) -> None:
        steps, new = list(self.own), self._captured(enlarged)
        steps[self.index] = replace(steps[self.index], state=new.state, speed=new.speed, enlarged=enlarged)
        self.revise(steps, self.index)

    def copy_guide(self) -> None:
        self._player().experiment.check_open()
        self.revise([*self.own, *self.lesson], len(self.own))

    def go(self, index: int) -> None:
        if not self.uses_own:  # it may work this very exercise
            self._player().experiment.check_open()
        if 0 <= index < len(self.lesson):
            self._show(self.lesson[index])
            self.index, self.concluded, self._beat, self._reveals = index, False, 0, None
            self._shown, self._resumes_at = self._player().document, index
            self.changed.emit()

    def resume(self) -> None:
        """On presenting, unless a step or a file is on show."""
        if self.uses_own and not (self.is_on or self._player().document.path):
            self.go(self._resumes_at)

    def conclude(self, concluded: bool = True) -> None:
        self.concluded = concluded
        self.changed.emit()

    def _places(self, step: LessonStep) -> list[Position]:
        if self._reveals is None:
            asked = self._player().ask(lambda playback: playback.session.reveals(step.state.position))
            self._reveals = waiting.awaited(asked, self._widget)
        places, here = [step.state.position, *self._reveals], self._player().position
        if self._beat < len(places):  # the arrow keys may have moved the run
            self._beat = sum(place.order <= here.order for place in places[1:])
        return places

    def forward(self) -> None:
        player, step = self._player(), self.step
        assert step
        places = self._places(step)
        is_over = places[-1] == Position(player.scenario.timing.epochs) and len(places) > 1
        if self._beat + 1 < len(places):
            self._beat += 1
            player.go(places[self._beat])
        elif step.plays and self._beat < len(places) and not is_over:
            self._beat += 1
            player.play()
        elif player.playing and self._beat == len(places):
            self._beat += 1
            player.finish()
        elif step.conclusion and not self.concluded:
            self.conclude()
        else:
            self.go(self.index + 1)

    def back(self) -> None:
        assert self.step
        places = self._places(self.step)
        if self.concluded:
            self.conclude(False)
        elif self._beat:
            self._beat = min(self._beat, len(places)) - 1
            self._player().forget_furthest()
            self._player().go(places[self._beat])
        else:
            self.go(self.index - 1)
