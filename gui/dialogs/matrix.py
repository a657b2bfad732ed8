"""The window in which a matrix of weights, centres or widths is typed or pasted."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from engine.core.text import tr
from gui import themes, widgets
from gui.card import Card


class MatrixDialog(QDialog):
    """Each edit applies at once, so there is nothing to confirm."""

    def __init__(self, card: Card, stage: QWidget, closed: Callable[[], None]) -> None:
        super().__init__(stage)
        self.setWindowTitle(card.tabs.tabText(0))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.addActions(stage.window().actions())  # so that Undo and Save work from here
        self.finished.connect(closed)
        close, layout = widgets.push_button(tr("Close"), self.accept), QVBoxLayout(self)
        close.setAutoDefault(False)
        layout.addWidget(card, 1)
        layout.addWidget(close, alignment=Qt.AlignmentFlag.AlignRight)
        card.setFocus()
        self.resize(themes.current().size(430), themes.current().size(300))
        corner = stage.window().geometry().bottomRight()
        self.move(corner.x() - self.width() - 20, corner.y() - self.height() - 90)
