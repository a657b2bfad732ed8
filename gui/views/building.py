"""The + and − above a diagram, which add and remove units and layers."""

from collections.abc import Sequence
from functools import partial
from typing import Any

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
                text, icon = (
                    (tr("Add a layer"), "layers-plus") if by > 0 else (tr("Remove a layer"), "layers-minus")
                )
            elif by > 0:
                text, icon = tr("Add a unit to hidden layer {n}", n=layer + 1), "plus"
            else:
                text, icon = tr("Remove a unit from hidden layer {n}", n=layer + 1), "minus"
            self.buttons[layer, by] = button = widgets.tool_button(
                text, icon, partial(self._press, layer, by), 16
            )
            button.setObjectName("build")
            button.setParent(self._view)
        return self.buttons[layer, by]

    def offer(self, building: Building | None, columns: Sequence[float]) -> None:
        """`columns` are the middles of the diagram's columns. The layers' buttons stand over the last."""
        self._building, key = building, (building and building.widths, columns)
        if key == self._laid_out_for:
            return
        self._laid_out_for, shown = key, set()
        if building and len(building.widths) + 2 <= len(columns):
            widths, size = building.widths, themes.current().size(BUTTON_SIZE)
            across = int(min(size, (columns[1] - columns[0]) / 2))
            counts = [*((layer, width, building.most_units) for layer, width in enumerate(widths))]
            parts = [*counts, (None, len(widths), building.most_layers)]
            for (layer, count, most), middle in zip(parts, columns[-len(parts) :], strict=True):
                for by in (-1, 1):
                    shown.add(button := self._button(layer, by))
                    button.setGeometry(round(middle) - across * (by < 0), 0, across, size)
                    button.setEnabled(0 <= count + by <= most)
        for button in self.buttons.values():
            button.setVisible(button in shown)
