"""A slider over round numbers, evenly spaced in their logarithm."""

import math

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QSlider

from gui import widgets

IN_A_DECADE = (1, 1.5, 2, 3, 5, 7)


class LogSlider(QSlider):
    slid = Signal(str)  # as it would be typed, so that an exact rate stays exact

    def __init__(self, name: str, low: float, high: float) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        texts = (f"{step}e{power}" for power in range(-9, 9) for step in IN_A_DECADE)
        self._stops = [text for text in texts if low <= float(text) <= high]
        self.setRange(0, len(self._stops) - 1)
        self.setPageStep(len(IN_A_DECADE) // 2)
        widgets.by_tab_only(self, name)
        self.actionTriggered.connect(lambda: self.slid.emit(self._stops[self.sliderPosition()]))

    def show_value(self, value: float) -> None:
        if not self.isSliderDown():
            apart = [abs(math.log(max(value, 1e-300) / float(text))) for text in self._stops]
            self.setValue(apart.index(min(apart)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the form must not change a setting
