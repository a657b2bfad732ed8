"""The sheet of keyboard shortcuts."""

from collections.abc import Iterable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QLabel, QWidget

from engine.core.text import tr
from gui import themes, widgets


class ShortcutsDialog(QDialog):
    def __init__(self, actions: Iterable[QAction], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Keyboard shortcuts"))
        keys = [
            (tr("Space"), tr("Play or pause")),
            ("→  ←", tr("One row or step")),
            ("↓  ↑", tr("One epoch")),
            ("PageDown  PageUp", tr("Forward or back, from a clicker")),
            ("Home  End", tr("Reset; go to the end")),
            ("G", tr("Go to an epoch")),
            ("N", tr("New seed")),
            ("+  −", tr("Faster or slower")),
            ("1 2 3", tr("Enlarge a view, or restore it")),
            ("F", tr("Fit the views after zooming with the wheel")),
            ("Tab", tr("Next control")),
            ("← ↑ → ↓  Enter", tr("In a view: point and click; Shift drags")),
            ("Esc", tr("Back to the transport")),
        ]
        native = QKeySequence.SequenceFormat.NativeText
        menus = [
            (action.shortcut().toString(native), action.text())
            for action in actions
            if not action.shortcut().isEmpty()
        ]
        grid = QGridLayout(self)
        grid.setHorizontalSpacing(18)
        for side, entries in enumerate((keys, menus)):
            for row, (key, meaning) in enumerate(entries):
                name = QLabel(key)
                name.setFont(themes.current().font(bold=True))
                grid.addWidget(name, row, 2 * side)
                grid.addWidget(QLabel(meaning), row, 2 * side + 1)
        grid.addWidget(widgets.push_button(tr("Close"), self.accept), grid.rowCount(), 3)
