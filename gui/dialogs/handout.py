"""A teacher's note, the settings that students may not change, and the terms of an exercise."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from engine.core.text import tr
from engine.experiment.experiment import Experiment
from engine.experiment.homework import Student
from engine.runs.run import Position
from gui import themes, widgets


class HandoutDialog(QDialog):
    def __init__(self, experiment: Experiment, position: Position, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Note and locks"))
        self._experiment, self._position = experiment, position
        self.note, self.locks = QPlainTextEdit(experiment.note, tabChangesFocus=True), QListWidget()
        names = experiment.lock_names
        self._keys = list(names)
        for key, name in names.items():
            QListWidgetItem(name, self.locks).setCheckState(
                Qt.CheckState.Checked if key in experiment.locked else Qt.CheckState.Unchecked
            )
        layout = QVBoxLayout(self)
        for title, field in (
            (tr("A note, shown above the settings"), self.note),
            (tr("Locked against changes"), self.locks),
        ):
            field.setAccessibleName(title)
            layout.addWidget(widgets.label(title))
            layout.addWidget(field, 1 + (field is self.locks))
        terms = experiment.terms
        self.terms = [
            QCheckBox(tr("Withhold the answers")),
            QCheckBox(tr("Check each cell as it is typed")),
            QCheckBox(tr("Each student number draws its own exercise")),
        ]
        self._terms_before = [terms.withholds, terms.checks, terms.class_seed is not None]
        for box, is_on in zip(self.terms, self._terms_before, strict=True):
            layout.addWidget(box)
            box.setChecked(is_on)
            box.setVisible(experiment.scenario.calculation is not None)
        self.clears = QCheckBox(tr("Remove my practice answers, for every table"))
        self.terms[0].toggled.connect(self.clears.setChecked)
        layout.addWidget(self.clears)
        self.clears.setVisible(bool(experiment.answers or experiment.other_answers))
        self.rewinds = QCheckBox(tr("Go back to the start, so that the file hides the result"))
        layout.addWidget(self.rewinds)
        self.rewinds.setVisible(position != Position())
        layout.addWidget(widgets.dialog_buttons(self, tr("Apply"))[0])
        self.resize(themes.current().size(400), themes.current().size(540))

    def handout(self) -> tuple[Experiment, Position]:
        experiment = replace(self._experiment, note=self.note.toPlainText(), locked=self._locked())
        if self.clears.isChecked():
            experiment = replace(experiment, answers={}, other_answers={}, student=Student())
        experiment = experiment.on_terms(*(box.isChecked() for box in self.terms))
        return (
            experiment,
            Position() if self.rewinds.isChecked() or experiment.terms.withholds else self._position,
        )

    def apply_if_changed(self) -> None:
        """For a quit while it is open."""
        changed = (self.note.toPlainText(), self._locked()) != (
            self._experiment.note,
            self._experiment.locked,
        )
        changed |= [box.isChecked() for box in self.terms] != self._terms_before
        self.done(self.DialogCode.Accepted if changed else self.DialogCode.Rejected)

    def _locked(self) -> frozenset[str]:
        return frozenset(
            key
            for row, key in enumerate(self._keys)
            if self.locks.item(row).checkState() == Qt.CheckState.Checked
        )
