"""The Lesson tab: a lesson's steps, and for the teacher's own the means to change them."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from engine.core.text import tr
from engine.experiment.lessons import Lesson
from gui import themes, widgets
from gui.lecture import Lecture
from gui.widgets import Chooser


def _listed(lesson: Lesson) -> list[str]:
    """Steps with no name of their own go by their text."""
    uses = Counter(step.name for step in lesson)
    own = (step.name if step.name and uses[step.name] == 1 else step.text or step.name for step in lesson)
    return [f"{number}  {' '.join(name.split())}" for number, name in enumerate(own, 1)]


class _Words(QPlainTextEdit):
    def __init__(self, name: str, typed: Callable[[str], None]) -> None:
        super().__init__(tabChangesFocus=True, placeholderText=name)
        self.setAccessibleName(name)
        self.setFixedHeight(themes.current().size(74))
        self.textChanged.connect(lambda: typed(self.toPlainText()))

    def show_text(self, text: str) -> None:
        if text != self.toPlainText():
            with QSignalBlocker(self):
                self.setPlainText(text)


class LessonPanel(QWidget):
    """It is filled when it is first seen, to keep switching scenario quick."""

    def __init__(
        self, lecture: Lecture, guarded: Callable[[Callable[[], object]], str], enlarged: Callable[[], str]
    ) -> None:
        super().__init__()
        self._lecture, self._guarded, self._enlarged = lecture, guarded, enlarged
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)

    def showEvent(self, _event: QShowEvent) -> None:
        if not self._layout.count():
            self._build()
            self._lecture.changed.connect(self.refresh)
        self.refresh()

    def _doing(self, job: Callable[[], object]) -> Callable[[], object]:
        return lambda: self._guarded(job)

    def _build(self) -> None:
        lecture, doing = self._lecture, self._doing
        self.which = Chooser(
            tr("Lesson"), {False: tr("This scenario's guide"), True: tr("My lesson")}, lecture.use
        )
        self.steps = QListWidget()
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        widgets.by_tab_only(self.steps, tr("Steps of the lesson"))
        for picked in (self.steps.clicked, self.steps.activated):
            picked.connect(lambda index: self._guarded(lambda: lecture.go(index.row())))
        self.text, self.conclusion = widgets.label(""), widgets.label("", "note")
        self.reveal = widgets.push_button(tr("Show what happens"), lecture.conclude)
        self.copy = widgets.push_button(tr("Copy it to my lesson"), doing(lecture.copy_guide))
        self.add = widgets.push_button(tr("Add this as a step"), doing(self.add_step))
        self.editor = self._editor()
        for part in (
            self.which,
            self.steps,
            self.text,
            self.reveal,
            self.conclusion,
            self.editor,
            self.add,
            self.copy,
        ):
            self._layout.addWidget(part)

    def _editor(self) -> QWidget:
        lecture, editor, tools = self._lecture, QWidget(), QHBoxLayout()
        jobs: dict[str, tuple[str, Callable[[], object]]] = {
            "arrow-up": (tr("Move the step up"), partial(lecture.move, -1)),
            "arrow-down": (tr("Move the step down"), partial(lecture.move, 1)),
            "camera-retake-outline": (
                tr("Replace its state with what is on show"),
                lambda: lecture.retake(self._enlarged()),
            ),
            "trash-can-outline": (tr("Delete the step"), lecture.delete),
        }
        self.tools = {
            icon: widgets.tool_button(name, icon, self._doing(job)) for icon, (name, job) in jobs.items()
        }
        self.tools["undo"] = widgets.tool_button(tr("Undo"), "undo", lecture.undo)
        for button in self.tools.values():
            tools.addWidget(button)
        self.name = QLineEdit(placeholderText=tr("The step's name"))
        self.name.setAccessibleName(self.name.placeholderText())
        self.name.textEdited.connect(lambda name: lecture.reword(name=name))
        self.words = _Words(tr("Text to show"), lambda text: lecture.reword(text=text))
        self.last_words = _Words(
            tr("Text to reveal afterwards"), lambda text: lecture.reword(conclusion=text)
        )
        self.plays = QCheckBox(tr("The clicker plays it"))
        widgets.by_tab_only(self.plays, self.plays.text())
        self.plays.clicked.connect(lambda: lecture.reword(plays=self.plays.isChecked()))
        layout = QVBoxLayout(editor)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(tools)
        for part in (self.name, self.words, self.last_words, self.plays):
            layout.addWidget(part)
        return editor

    def add_step(self) -> None:
        self._lecture.add(self._enlarged())
        if self.isVisible():  # not when presenting
            self.words.setFocus()

    def refresh(self) -> None:
        lecture, theme = self._lecture, themes.current()
        step, is_own = lecture.step, lecture.uses_own
        self.which.show_value(is_own)
        names = _listed(lecture.lesson)
        if names != [self.steps.item(row).text() for row in range(self.steps.count())]:
            self.steps.clear()
            self.steps.addItems(names)
            self.steps.setFixedHeight(
                min(len(names), 8) * self.steps.sizeHintForRow(0) + theme.size(6) if names else 0
            )
        self.steps.setCurrentRow(lecture.index if is_own or lecture.is_on else -1)
        how = (
            tr("Set a scenario up, and add it as a step. F5 then presents the steps in turn.")
            if is_own
            else tr("Click a step to set it up.")
        )
        self.text.setText(step.text if step and lecture.is_on else how)
        self.conclusion.setText(step.conclusion if step else "")
        self.text.setVisible(step is None or not is_own)
        self.reveal.setVisible(not is_own and lecture.is_on and not lecture.concluded)
        self.conclusion.setVisible(not is_own and lecture.is_on and lecture.concluded)
        self.copy.setVisible(not is_own)
        self.editor.setVisible(is_own and (step is not None or lecture.can_undo))
        for part in (*self.tools.values(), self.name, self.words, self.last_words, self.plays):
            part.setEnabled(lecture.can_undo if part is self.tools["undo"] else step is not None)
        if step and is_own:
            if step.name != self.name.text():
                self.name.setText(step.name)
            self.words.show_text(step.text)
            self.last_words.show_text(step.conclusion)
            self.plays.setChecked(step.plays)
