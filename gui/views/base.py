"""What every view has."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.figures.change import Change
from engine.figures.kinds import Figure, Part

Shown = TypeVar("Shown", bound=Figure)


class View(QWidget, Generic[Shown]):
    """Draws a figure and reports gestures. Making a change can be refused, so it is passed unmade."""

    asked = Signal(object)  # a function that returns a Change
    dragging = Signal(bool)
    enlarge = Signal()
    pasted = Signal(str)
    pointed = Signal(object)  # at a part of the network, or at None

    def __init__(self) -> None:
        super().__init__()
        self.figure: Shown | None = None
        self.is_racing = False  # the run is moving on, however long its next figure takes
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setAutoFillBackground(True)  # or each picture would repaint the card and the window behind it

    def ask(self, make: Callable[[], Change]) -> None:
        self.asked.emit(make)

    def draw(self, figure: Shown) -> None:
        self.figure = figure
        self.update()

    def refused(self, message: str) -> None:
        """The last gesture's change was refused."""

    def selected_row(self) -> int:
        return -1

    def light(self, part: Part | None) -> None:
        """Another view is pointing at it."""

    def fit(self) -> None:
        """Undo any zooming."""

    def hold_still(self) -> None:
        """Stop any animation at a telling moment, for a picture."""

    def mouseDoubleClickEvent(self, _event: QMouseEvent) -> None:
        self.enlarge.emit()
