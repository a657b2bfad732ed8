"""Short texts by the hundred. Given a box, Qt would lay out a paragraph for each."""

from functools import lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter

from engine.core.numerals import as_number
from gui import themes


class Lettering:
    """Of one font, with the widths of its latest texts."""

    def __init__(self, font: QFont) -> None:
        self.font, self.pixels, self._metrics = QFont(font), font.pixelSize(), QFontMetrics(font)
        self.width = lru_cache(512)(self._metrics.horizontalAdvance)
        self._drop = (self._metrics.ascent() - self._metrics.descent()) / 2

    def cut(self, text: str, width: float, where: Qt.TextElideMode = Qt.TextElideMode.ElideRight) -> str:
        return text if self.width(text) <= width else self._metrics.elidedText(text, where, int(width))

    def fitted(self, text: str, width: float) -> tuple["Lettering", str]:
        """Words are cut short. A cut number would be another number, so the type shrinks for it."""
        if (needed := self.width(text)) <= width:
            return self, text
        if as_number(text.rpartition(" ")[2]) is None:
            return self, self.cut(text, width)
        font = QFont(self.font)
        font.setPixelSize(max(themes.current().type_size(8), int(self.pixels * width / needed)))
        return lettering_in(font), text

    def write(self, painter: QPainter, x: float, y: float, text: str) -> None:
        """On one line, centred on that place."""
        painter.setFont(self.font)
        painter.drawText(QPointF(x - self.width(text) / 2, y + self._drop), text)


_KNOWN: dict[QFont, Lettering] = {}


def lettering_in(font: QFont) -> Lettering:
    if (known := _KNOWN.get(font)) is None:
        known = Lettering(font)
        _KNOWN[known.font] = known  # by its own copy, since the caller may change the font
    return known


def lettering(relative: float = 1.0, *, bold: bool = False) -> Lettering:
    return lettering_in(themes.current().font(relative, bold=bold))
