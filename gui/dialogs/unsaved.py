"""The questions asked before anything could be lost."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from engine.core.text import quoted, tr

Role = QMessageBox.ButtonRole


def _ask(text: str, safe: str, losing: str, parent: QWidget) -> bool | None:
    """Whether the safe way was chosen; None for Cancel."""
    box = QMessageBox(parent)
    box.setWindowTitle("EpochLab")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    yes, no = box.addButton(safe, Role.AcceptRole), box.addButton(losing, Role.DestructiveRole)
    box.addButton(tr("Cancel"), Role.RejectRole)
    box.setDefaultButton(yes)
    box.exec()
    box.deleteLater()
    return True if box.clickedButton() is yes else False if box.clickedButton() is no else None


def wants_saving(name: str, parent: QWidget) -> bool | None:
    return _ask(tr("Save your changes to {name}?", name=quoted(name)), tr("Save"), tr("Don't save"), parent)


def wants_both(name: str, parent: QWidget) -> bool | None:
    text = tr("Another window or program has changed {name} since you opened it.", name=quoted(name))
    return _ask(text, tr("Save under another name…"), tr("Replace it"), parent)


def wants_another_name(name: str, parent: QWidget) -> bool | None:
    text = tr("{name} already exists.", name=quoted(name))
    return _ask(text, tr("Save under another name…"), tr("Replace it"), parent)
