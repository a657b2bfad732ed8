"""A preview of a table, in which each column is made an input or a target or is left out."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QTableWidget, QTableWidgetItem, QVBoxLayout, QWidget

from engine.core.text import tr
from engine.files.reader import Source
from gui import themes, widgets
from gui.widgets import Chooser

PREVIEW_ROWS = 12


class ColumnsDialog(QDialog):
    def __init__(self, source: Source, targets: int, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Choose the columns"))
        count = len(source.names)
        roles = {"input": tr("Input"), "target": tr("Target column"), "skip": tr("Leave out")}
        self.preview = QTableWidget(1 + min(PREVIEW_ROWS, len(source.sample)), count)
        self.preview.setAccessibleName(tr("Preview"))
        self.preview.setHorizontalHeaderLabels(source.names)
        self.preview.setVerticalHeaderLabels(
            ["", *(str(number) for number, _cells in source.sample)][: PREVIEW_ROWS + 1]
        )
        self.preview.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.preview.setTabKeyNavigation(False)
        self.roles = [Chooser(name, roles, lambda _role: self._check()) for name in source.names]
        for column, chooser in enumerate(self.roles):
            as_input = "skip" if source.is_text(column) else "input"
            chooser.show_value("target" if column >= max(1, count - targets) else as_input)
            self.preview.setCellWidget(0, column, chooser)
            for row, text in enumerate(source.preview(column)[:PREVIEW_ROWS], 1):
                item = QTableWidgetItem(text)
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                self.preview.setItem(row, column, item)
        self.preview.resizeColumnsToContents()
        self.summary = widgets.label("", "muted")
        buttons, self.ok = widgets.dialog_buttons(self, tr("Use this table"))
        layout = QVBoxLayout(self)
        for part in (self.preview, self.summary, buttons):
            layout.addWidget(part)
        self.resize(themes.current().size(640), themes.current().size(440))
        self._check()

    def columns(self, role: str) -> list[int]:
        return [
            column
            for column, chooser in enumerate(self.roles)
            if chooser.values[chooser.currentIndex()] == role
        ]

    def _check(self) -> None:
        inputs, targets = len(self.columns("input")), len(self.columns("target"))
        self.ok.setEnabled(inputs > 0 and targets > 0)
        self.summary.setText(
            tr(
                "Inputs: {inputs}. Targets: {targets}. At least one of each is needed.",
                inputs=inputs,
                targets=targets,
            )
        )
