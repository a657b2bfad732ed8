"""The settings form, generated from a scenario's declarations."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QHBoxLayout, QVBoxLayout, QWidget

from engine.core.numerals import parse_whole
from engine.core.settings import Settings
from engine.core.text import N_, tr
from engine.experiment.homework import LONGEST_NAME, MAX_SEED, Student
from engine.figures.change import Change
from gui import themes, widgets
from gui.log_slider import LogSlider
from gui.player import Player
from gui.widgets import Chooser, TextField

Attempt = Callable[[Callable[[], Change]], str]


class _Entry(TextField):
    """Enter or leaving applies typed text, and Esc drops it. If refused it stays, marked, for mending."""

    def __init__(self, typed: Callable[[str], str]) -> None:
        super().__init__()
        self._typed, self._shown = typed, ""
        self.setMaxLength(2**24)
        self.editingFinished.connect(self._finish)
        self.returnPressed.connect(self._finish)
        self.returnPressed.connect(lambda: None if self.property("refused") else self.window().setFocus())

    def _flag(self, refused: bool) -> None:
        if bool(self.property("refused")) != refused:
            self.setProperty("refused", refused)
            self.style().polish(self)

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self._flag(bool(self._typed(self.text())))
            if not self.property("refused"):
                self.show_text(self._shown)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setModified(False)
            self.show_text(self._shown)
        super().keyPressEvent(event)

    def show_text(self, text: str) -> None:
        self._shown = text
        if not self.isModified():
            self.setText(text)
            self.setCursorPosition(0)
            self._flag(False)


@dataclass
class _Row:
    box: QWidget
    field: QWidget
    fill: Callable[[Settings], None]
    slider: LogSlider | None


class Form(QWidget):
    editor_wanted = Signal(str)
    signed = Signal()

    def __init__(self, player: Player, attempt: Attempt) -> None:
        super().__init__()
        self._player, self._attempt, scenario = player, attempt, player.scenario
        self._shown: object = None
        self.rows: dict[str, _Row] = {}
        self.problem, self.note = widgets.label("", "problem"), widgets.label("", "note")
        self._layout = layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(7)
        layout.addWidget(self.note)
        self.student = {part: _Entry(partial(self._sign, part)) for part in ("number", "name")}
        titles = {"number": tr("Student number"), "name": tr("student::Name")}
        self._student_rows = [
            self._add_row(titles[part], tr("It is saved with your answers."), entry)
            for part, entry in self.student.items()
        ]
        self.presets = Chooser(
            tr("Presets"),
            {preset.id: tr(preset.title) for preset in scenario.setup.presets},
            self._choose_preset,
        )
        self.presets.setPlaceholderText(tr("Try a preset…"))
        self.presets.narrow(8)
        self.presets.setCurrentIndex(-1)
        layout.addWidget(self.presets)
        self.presets.setVisible(bool(scenario.setup.presets))
        for key in scenario.setup.main:
            self._add_setting(key)
        self.seed = _Entry(
            lambda text: self._try(self._seed_row, lambda: Change(seed=parse_whole(text, 0, MAX_SEED)))
        )
        self._seed_row = self._add_row(
            tr("Seed"), tr("The same seed gives the same data, initial weights and order."), self.seed
        )
        self.more = widgets.tool_button(tr("More settings"), "", self._show_more)
        self.more.setCheckable(True)
        self.more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        layout.addWidget(self.more)
        self.problem.hide()
        self._show_more()

    def _sign(self, part: str, text: str) -> str:
        player = self._player
        student = replace(player.experiment.student, **{part: " ".join(text.split())[:LONGEST_NAME]})
        signed = player.experiment.signed(student)
        if player.experiment.answers and signed.seed != player.experiment.seed:
            return self._say(
                self._student_rows[0], tr("Another number draws another exercise. Clear your answers first.")
            )
        player.swap(signed, player.position)
        self.signed.emit()
        return self._say(self._student_rows[0], "")

    def _choose_preset(self, name: str) -> None:
        self._try(self.presets, lambda: self._player.scenario.setup.preset(name).change)
        self.presets.setCurrentIndex(-1)

    def _show_more(self) -> None:
        self.more.setIcon(themes.current().icon("chevron-down" if self.more.isChecked() else "chevron-right"))
        if self.more.isChecked():  # built on demand, to keep switching scenario quick
            for key in [
                key for key in self._player.scenario.setup.settings.model_fields if key not in self.rows
            ]:
                self._add_setting(key)
        self.refresh(anyway=True)

    def _try(self, beside: QWidget, make: Callable[[], Change]) -> str:
        return self._say(beside, self._attempt(make))

    def _say(self, beside: QWidget, problem: str) -> str:
        self.problem.setText(problem)
        self._layout.removeWidget(self.problem)
        self._layout.insertWidget(self._layout.indexOf(beside) + 1, self.problem)
        self.problem.setVisible(bool(problem))
        return problem

    def _change(self, key: str, value: Any) -> str:
        problem = self._try(self.rows[key].box, lambda: Change({key: value}))
        if problem and not isinstance(self.rows[key].field, _Entry):
            self.rows[key].fill(self._settings)
        return problem

    def _add_row(self, title: str, help_text: str, field: QWidget, slider: QWidget | None = None) -> QWidget:
        box = QWidget()
        layout = QVBoxLayout(box)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(1)
        if not isinstance(field, QCheckBox):
            layout.addWidget(widgets.label(title, "muted"))
        line = QHBoxLayout()
        layout.addLayout(line)
        line.addWidget(field)
        if slider:
            field.setFixedWidth(themes.current().size(62))
            line.addWidget(slider, 1)
            line.setSpacing(6)
        box.setToolTip(widgets.tooltip(help_text))
        field.setAccessibleName(title)
        field.setAccessibleDescription(help_text)
        self._layout.addWidget(box)
        return box

    def _add_setting(self, key: str) -> None:
        about = self._player.scenario.setup.settings.about(key)
        field, fill = self._field(key)
        slider = about.slider and self._slider(key, *about.slider)
        box = self._add_row(tr(about.label), f"{tr(about.help)} ({key})", field, slider)
        self.rows[key] = _Row(box, field, fill, slider)

    def _slider(self, key: str, low: float, high: float) -> LogSlider:
        """In a paused run the picture follows it, as if that value had held from the start."""
        slider, player = LogSlider(tr(self._settings.about(key).label), low, high), self._player

        def slid(value: str) -> None:
            self._try(self.rows[key].box, lambda: Change({key: value}, throughout=not player.playing))

        slider.slid.connect(slid)
        slider.sliderPressed.connect(lambda: None if player.playing else player.set_dragging(True))
        slider.sliderReleased.connect(lambda: player.set_dragging(False))
        return slider

    def _field(self, key: str) -> tuple[QWidget, Callable[[Settings], None]]:
        kind = self._player.scenario.setup.settings
        about = kind.about(key)
        if key in self._player.scenario.layout.editors:
            button = widgets.push_button("", lambda: self.editor_wanted.emit(key))
            usual = tr(about.empty or N_("automatic"))
            return button, lambda settings: button.setText(
                tr("{state}: edit…", state=tr("typed in") if getattr(settings, key) else usual)
            )
        if about.several:
            return self._several(key)
        if kind.model_fields[key].annotation is bool:
            box = QCheckBox(tr(about.label))
            widgets.by_tab_only(box, tr(about.label))
            box.clicked.connect(lambda: self._change(key, box.isChecked()))
            return box, lambda settings: box.setChecked(getattr(settings, key))
        if kind.options(key):
            options = {option: tr(about.choices[option]) for option in kind.options(key)}
            chooser = Chooser(tr(about.label), options, lambda value: self._change(key, value))
            chooser.narrow(8)
            chooser.setPlaceholderText(tr("Your own data"))
            replaced = about.chooses_data
            return chooser, lambda settings: chooser.show_value(
                None if replaced and self._player.experiment.table else getattr(settings, key)
            )
        entry = _Entry(lambda text: self._change(key, text))
        entry.setPlaceholderText(tr(about.empty or N_("automatic")))
        return entry, lambda settings: entry.show_text(
            "" if getattr(settings, key) is None else settings.as_text(key)
        )

    def _several(self, key: str) -> tuple[QWidget, Callable[[Settings], None]]:
        field, choices = QWidget(), self._player.scenario.setup.settings.about(key).choices
        grid, boxes = QGridLayout(field), {value: QCheckBox(tr(text)) for value, text in choices.items()}
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        for index, box in enumerate(boxes.values()):
            widgets.by_tab_only(box, box.text())
            box.clicked.connect(
                lambda: self._change(key, [value for value, each in boxes.items() if each.isChecked()])
            )
            grid.addWidget(box, *divmod(index + (index > 4), 2))

        def fill(settings: Settings) -> None:
            for value, box in boxes.items():
                box.setEnabled(value not in self._player.experiment.learner.unusable(key))
                box.setChecked(value in getattr(settings, key) and box.isEnabledTo(field))

        return field, fill

    @property
    def _settings(self) -> Settings:
        return self._player.experiment.settings_after(self._player.position.epoch)

    def _offers(self, key: str, settings: Settings) -> bool:
        experiment, about, options = self._player.experiment, settings.about(key), settings.options(key)
        is_main = key in experiment.scenario.setup.main and not experiment.learner.is_beside_the_point(key)
        if not (is_main or self.more.isChecked()):
            return False
        built_in_only = about.chooses_data and not options and experiment.table is not None
        return settings.applies(key) and len(options) != 1 and not built_in_only

    def refresh(self, anyway: bool = False) -> None:
        experiment, epoch = self._player.experiment, self._player.position.epoch
        shown = experiment, sum(edit.epoch <= epoch for edit in experiment.edits)
        if shown == self._shown and not anyway:
            return
        self._shown, settings = shown, self._settings
        self.problem.hide()
        self.note.setText(experiment.note)
        self.note.setVisible(bool(experiment.note))
        is_homework = experiment.is_handout or bool(experiment.answers) or experiment.student != Student()
        for box, (part, entry) in zip(self._student_rows, self.student.items(), strict=True):
            box.setVisible(is_homework and experiment.scenario.calculation is not None)
            entry.show_text(getattr(experiment.student, part))
        locks = experiment.locks
        self.presets.setEnabled(not experiment.terms.withholds)
        for key, row in self.rows.items():
            row.box.setVisible(self._offers(key, settings))
            row.field.setEnabled(key not in locks)
            row.fill(settings)
            if row.slider:
                row.slider.setEnabled(key not in locks)
                row.slider.show_value(float(getattr(settings, key)))
        self.seed.show_text(str(experiment.seed))
        self.seed.setEnabled("seed" not in locks)
        self._seed_row.setVisible(experiment.learner.seeded)
