"""What surrounds a plot's marks: pyqtgraph's axes, the legend and the colour bar, and their layout."""

from collections.abc import Callable, Sequence
from html import escape

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from engine.core.geometry import xy
from engine.core.numerals import nice_ceiling, show
from engine.figures.kinds import Axis, Mark, Plot
from engine.figures.typeset import subscripted
from gui import themes
from gui.lettering import lettering
from gui.views import keys
from gui.views.marks import Mapping, hairline, paint_marks
from gui.widgets import LINE_HEIGHT

TICK_FONT, LABEL_FONT, MOST_LEGEND_LINES = 0.88, 0.92, 4
SHORT_NAME = 22


class _Ruler(pg.AxisItem):  # type: ignore[misc]
    """Round ticks, short labels and true minus signs."""

    def __init__(self, side: str) -> None:
        theme = themes.current()
        self.axis = Axis("", 0, 1)
        super().__init__(side, pen=theme.colour("faint"), textPen=theme.colour("muted"))
        self.setStyle(
            tickFont=theme.font(TICK_FONT),
            tickLength=3,
            hideOverlappingLabels=theme.size(40),
            tickTextOffset=2,
        )
        self.enableAutoSIPrefix(False)
        self.label.setFont(theme.font(LABEL_FONT))

    def show_axis(self, axis: Axis, room: int) -> None:
        is_new, self.axis = axis != self.axis, axis
        name = escape(lettering(LABEL_FONT).cut(subscripted(axis.label), room - 12)) or " "
        if name != self.labelText:
            self.setLabel(name)
        if is_new:  # or pyqtgraph would lay out its numbers again
            self.setRange(axis.low, axis.high)

    def ticks(self, length: float) -> list[float]:
        low, high = self.axis.low, self.axis.high
        if not self.axis.label:
            return []
        if self.axis.log and high - low < 2:
            thirds = (k + part for k in range(int(np.floor(low)), int(high) + 2) for part in (0, np.log10(3)))
            return [value for value in thirds if low - 0.01 <= value <= high + 0.01]
        gap = themes.current().size(26 if self.orientation == "left" else 52)
        least = (high - low) * gap / max(length, gap)
        # One tick alone gives no scale, so on a short axis they may stand closer.
        return max(
            (self._every(nice_ceiling(least / closer)) for closer in (1, 2, 3)),
            key=lambda ticks: len(ticks) > 1,
        )

    def _every(self, step: float) -> list[float]:
        step = max(step, 1) if self.axis.log or self.axis.whole else step
        first, last = int(np.ceil(self.axis.low / step - 1e-9)), int(np.floor(self.axis.high / step + 1e-9))
        return [float(f"{k * step:.13g}") for k in range(first, last + 1)]

    def tickValues(self, _low: float, _high: float, size: float) -> list[tuple[float, list[float]]]:
        return [(1.0, self.ticks(size))]

    def tickStrings(self, values: Sequence[float], *_scale: float) -> list[str]:
        return [show(10**value if self.axis.log else value, 6).replace("e+0", "e") for value in values]


class _Keys(pg.GraphicsObject):  # type: ignore[misc]
    def __init__(self, paint: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._paint = paint

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 20_000, 20_000)

    def paint(self, painter: QPainter, *_option: object) -> None:
        self._paint(painter)


class _Canvas(QWidget):
    """It covers the room between the axes, so that new marks repaint nothing else."""

    def __init__(self, parent: QWidget, paint: Callable[[QPainter], None]) -> None:
        super().__init__(parent, autoFillBackground=True)
        self._paint = paint

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.translate(-self.pos())
            self._paint(painter)


class Axes(pg.GraphicsView):  # type: ignore[misc]
    """Not a PlotWidget, whose view box, menus and buttons would go unused and take 15 ms to build."""

    def __init__(self, parent: QWidget, marks: Callable[[QPainter], Sequence[Mark]]) -> None:
        super().__init__(parent, background=themes.current().colour("paper"))
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._marks = marks
        self._bottom, self._left, self._keys = _Ruler("bottom"), _Ruler("left"), _Keys(self._paint_keys)
        for item in (self._bottom, self._left, self._keys):
            self.addItem(item)
        self._canvas = _Canvas(self, self._paint_marks)
        self.mapping = Mapping(QRectF(0, 0, 1, 1), Axis("", 0, 1), Axis("", 0, 1))
        self._arranged_for: object = None
        self._placed_for: object = None
        self._figure: Plot | None = None
        self._legend: list[keys.LegendPlace] = []
        self._legend_corner, self._legend_lines = QPointF(), 0
        self._end_name, self._end_room = "", 0
        self._grid: list[QLineF] = []

    def repaint_marks(self) -> None:
        self._canvas.update()

    def arrange(self, figure: Plot) -> None:
        """Nothing moves unless the axes, the legend, the colour bar or the size has changed."""
        theme, entries = themes.current(), keys.legend_entries(figure.marks)
        names, looks = [entry.name for entry in entries], list(map(keys.look_of, entries))
        self._figure, key = figure, (figure.x, figure.y, figure.equal, figure.scale, looks, self.size())
        if key == self._arranged_for:
            return
        self._arranged_for = key
        self._bottom.show_axis(figure.x, self.width())
        self._left.show_axis(figure.y, self.height())
        ticks = self._left.tickStrings([*self._left.ticks(self.height()), 0])
        widest = max(map(lettering(TICK_FONT).width, ticks))
        # A short name at the axis's end leaves the map a line taller. A colour bar would claim it.
        name = subscripted(figure.x.label)
        named = lettering(LABEL_FONT).width(name)
        is_short = named <= theme.size(SHORT_NAME)
        self._end_name = name if is_short and figure.equal and not figure.scale else ""
        self._end_room = theme.size(18) + named if self._end_name else 0
        self._bottom.label.setVisible(not self._end_name)
        left = theme.size(24) + max(widest, theme.size(22))
        # pyqtgraph leaves out numbers that have no room, and a projector's least type needs more.
        line = LINE_HEIGHT * theme.font(TICK_FONT).pixelSize()
        bottom = round(
            max(theme.size(20), line + 2) + (0 if self._end_name else max(theme.size(17), 0.85 * line))
        )
        rect = self._place_legend(figure, names, QRectF(left, 0, self.width() - left, self.height() - bottom))
        self.mapping = Mapping(rect, figure.x, figure.y)
        levels = [] if figure.equal else self._left.ticks(rect.height())
        heights = self.mapping.pixels(xy(figure.x.low, levels))[:, 1]
        self._grid = [QLineF(rect.left(), y, rect.right(), y) for y in heights]
        placed_for = rect, left, bottom, figure.scale, looks, self._end_name, self.size()
        if placed_for != self._placed_for:  # if only an axis's range has changed, only that is repainted
            self._placed_for = placed_for
            self._place(rect, left, bottom)

    def _place(self, rect: QRectF, left: int, bottom: int) -> None:
        self._left.setWidth(left)
        self._left.setGeometry(QRectF(rect.left() - left, rect.top(), left, rect.height()))
        self._bottom.setHeight(bottom)
        self._bottom.setGeometry(QRectF(rect.left(), rect.bottom(), rect.width(), bottom))
        self._canvas.setGeometry(rect.toAlignedRect())
        self._keys.update()

    def _place_legend(self, figure: Plot, names: Sequence[str], room: QRectF) -> QRectF:
        """Returns what is left for the marks, beside the legend and the colour bar."""
        theme = themes.current()
        widest = max(map(lettering(keys.LEGEND_FONT).width, names), default=0)
        bar = max(keys.bar_width(figure.scale), self._end_room)
        side = max(theme.size(keys.SIDE_LEGEND), min(widest, theme.size(keys.LONGEST_NAME)) + theme.size(12))
        # A square plot in a wide card has room for its legend at the side, and is the larger for it.
        if (
            names
            and figure.equal
            and room.width() - bar - side >= _aspect(figure) * (room.height() - theme.size(24))
        ):
            rect = _fitted(figure, room.adjusted(0, theme.size(8), -bar - side, 0))
            self._legend, self._legend_lines = keys.legend_places(names, 0, len(names), side), 0
            self._legend_corner = rect.topRight() + QPointF(bar - theme.size(12), 0)
            return rect
        self._legend = keys.legend_places(names, room.width(), MOST_LEGEND_LINES)
        # Room for a line is kept once it has been needed, so that the plot does not jump.
        self._legend_lines = max(self._legend_lines, self._legend[-1].line + 1) if self._legend else 0
        top = theme.size(6 + keys.LEGEND_LINE * self._legend_lines)
        rect = _fitted(figure, room.adjusted(0, top, -bar, 0))
        used = max((place.right for place in self._legend), default=0)
        self._legend_corner = QPointF(max(0, min(rect.left(), self.width() - used - 4)), rect.top() - top + 2)
        return rect

    def resize_to(self, parent: QWidget) -> None:
        self.resize(parent.size())
        self._legend_lines = 0

    def _paint_marks(self, painter: QPainter) -> None:
        painter.setPen(QPen(themes.current().colour("faint", 0.5), hairline(painter)))
        painter.drawLines(self._grid)
        paint_marks(painter, self._marks(painter), self.mapping)

    def _paint_keys(self, painter: QPainter) -> None:
        if self._figure is None:
            return
        theme, rect = themes.current(), self.mapping.rect
        keys.paint_legend(painter, keys.legend_entries(self._figure.marks), self._legend, self._legend_corner)
        if self._end_name:
            painter.setFont(self._bottom.label.font())
            painter.setPen(theme.colour("muted"))
            painter.drawText(rect.bottomRight() + QPointF(1, 1) * theme.size(15), self._end_name)
        if self._figure.scale:
            keys.paint_colour_bar(painter, self._figure.scale, rect)


def _aspect(figure: Plot) -> float:
    return (figure.x.high - figure.x.low) / (figure.y.high - figure.y.low) / figure.stretch


def _fitted(figure: Plot, room: QRectF) -> QRectF:
    """The whole room, or its middle if the axes share a scale."""
    width, height = max(10, room.width()), max(10, room.height())
    spare_x = int(max(0, width - _aspect(figure) * height) / 2) if figure.equal else 0
    spare_y = int(max(0, height - width / _aspect(figure)) / 2) if figure.equal else 0
    return QRectF(
        room.left() + spare_x,
        room.top() + spare_y,
        max(10, width - 2 * spare_x),
        max(10, height - 2 * spare_y),
    )
