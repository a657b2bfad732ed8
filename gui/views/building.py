"""The + and − above a diagram, which add and remove units and layers."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QToolButton

from engine.core.text import tr
from engine.figures.kinds import Building
from gui import themes, widgets
from gui.views.base import View

BUTTON_SIZE, FIRST_WIDTH = 20, 2


def _resized(widths: tuple[int, ...], layer: int, by: int) -> tuple[int, ...]:
    """A layer goes with its last unit."""
    return tuple(width for index, old in enumerate(widths) if (width := old + by * (index == layer)))


class Builder:
    def __init__(self, view: View[Any]) -> None:
        self._view = view
        self._building: Building | None = None
        self._laid_out_for: object = None
        self.buttons: dict[
            tuple[int | None, int], QToolButton
        ] = {}  # by layer, or None for the layers, and step

    def _press(self, layer: int | None, by: int) -> None:
        assert self._building
        widths, rebuild = self._building.widths, self._building.rebuild
        if layer is not None:
            self._view.ask(lambda: rebuild(_resized(widths, layer, by)))
        else:
            self._view.ask(
                lambda: rebuild((*widths, widths[-1] if widths else FIRST_WIDTH) if by > 0 else widths[:-1])
            )

    def _button(self, layer: int | None, by: int) -> QToolButton:
        if (layer, by) not in self.buttons:
            if layer is None:
                name = tr("Add a layer") if by > 0 else tr("Remove a layer")
            elif by > 0:
                name = tr("Add a unit to hidden layer {n}", n=layer + 1)
            else:
                name = tr("Remove a unit from hidden layer {n}", n=layer + 1)
            icon = "plus" if by > 0 else "minus"
            self.buttons[layer, by] = button = widgets.tool_button(
                name, icon, partial(self._press, layer, by), 14
            )
            button.setObjectName("build")
            button.setText(tr("layer"))
            button.setFont(themes.current().font(0.88))
            button.setParent(self._view)
        return self.buttons[layer, by]

    def height(self, columns: int) -> int:
        """Where columns stand close, + stands above −."""
        size = themes.current().size(BUTTON_SIZE)
        return size if self._view.width() / columns >= 2.6 * size else round(1.6 * size)

    def _place(self, building: Building, columns: Sequence[float]) -> dict[QToolButton, QRect]:
        """The layers' own buttons stand at the ends, with a word if it fits."""
        widths, places = building.widths, {}
        size, height = themes.current().size(BUTTON_SIZE), self.height(len(columns))
        across = min(size, int(columns[1] - columns[0]) - 2)
        for layer, middle in enumerate(map(round, columns[-1 - len(widths) : -1])):
            for by in (-1, 1):
                beside = QRect(middle - size * (by < 0), 0, size, size)
                stacked = QRect(middle - across // 2, height // 2 * (by < 0), across, height // 2)
                places[button := self._button(layer, by)] = beside if height == size else stacked
                button.setEnabled(widths[layer] + by <= building.most_units)
        room = (columns[1] - across if widths else self._view.width() / 2) - 4
        for by in (-1, 1):
            button = self._button(None, by)
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            if button.sizeHint().width() > room:
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
            width = button.sizeHint().width()
            places[button] = QRect((self._view.width() - width) * (by > 0), 0, width, size)
            button.setEnabled(0 <= len(widths) + by <= building.most_layers)
        return places

    def offer(self, building: Building | None, columns: Sequence[float]) -> None:
        """`columns` are the middles of the diagram's columns."""
        self._building, key = building, (building and building.widths, columns)
        if key == self._laid_out_for:
            return
        self._laid_out_for, places = key, self._place(building, columns) if building else {}
        for button, place in places.items():
            button.setGeometry(place)
        for button in self.buttons.values():
            button.setVisible(button in places)
