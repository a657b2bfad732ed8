"""The question asked on quitting, about a file that has changed."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from engine.core.text import quoted, tr

Role = QMessageBox.ButtonRole


def wants_saving(name: str, parent: QWidget) -> bool | None:
    """None if the user would rather not quit."""
    box = QMessageBox(parent)
    box.setWindowTitle("EpochLab")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(tr("Save your changes to {name}?", name=quoted(name)))
    save = box.addButton(tr("Save"), Role.AcceptRole)
    discard = box.addButton(tr("Don't save"), Role.DestructiveRole)
    box.addButton(tr("Cancel"), Role.RejectRole)
    box.setDefaultButton(save)
    box.exec()
    box.deleteLater()
    return True if box.clickedButton() is save else False if box.clickedButton() is discard else None
