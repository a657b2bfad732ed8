"""A teacher's note, and the settings that students may not change."""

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
        self.clears = QCheckBox(tr("Remove my practice answers, for every table"))
        layout.addWidget(self.clears)
        self.clears.setVisible(bool(experiment.answers or experiment.other_answers))
        self.rewinds = QCheckBox(tr("Go back to the start, so that the file hides the result"))
        layout.addWidget(self.rewinds)
        self.rewinds.setVisible(position != Position())
        layout.addWidget(widgets.dialog_buttons(self, tr("Apply"))[0])
        self.resize(themes.current().size(400), themes.current().size(480))

    def handout(self) -> tuple[Experiment, Position]:
        experiment = replace(self._experiment, note=self.note.toPlainText(), locked=self._locked())
        if self.clears.isChecked():
            experiment = replace(experiment, answers={}, other_answers={})
        return experiment, Position() if self.rewinds.isChecked() else self._position

    def apply_if_changed(self) -> None:
        """For a quit while it is open."""
        changed = (self.note.toPlainText(), self._locked()) != (
            self._experiment.note,
            self._experiment.locked,
        )
        self.done(self.DialogCode.Accepted if changed else self.DialogCode.Rejected)

    def _locked(self) -> frozenset[str]:
        return frozenset(
            key
            for row, key in enumerate(self._keys)
            if self.locks.item(row).checkState() == Qt.CheckState.Checked
        )
