"""A plot: pyqtgraph lays out and labels the axes, and one item paints the marks between them."""

import time
from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QHideEvent, QMouseEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem, QToolTip

from engine.figures import Axis, Handles, Plot
from engine.numerals import show
from gui import theme
from gui.views import keys
from gui.views.base import View
from gui.views.marks import Mapping, paint_marks
from gui.views.motion import Projector, Wheel
from gui.views.pointer import KeyPointer
from gui.widgets import tooltip

GRAB_PIXELS = 14


class _Ruler(pg.AxisItem):  # type: ignore[misc]
    """Round ticks, short labels and true minus signs."""

    powers = blank = False

    def marked(self, length: float) -> list[float]:
        low, high = self.range
        if self.blank:
            return []
        if self.powers and high - low < 2:
            thirds = (k + part for k in range(int(np.floor(low)), int(high) + 2) for part in (0, np.log10(3)))
            return [value for value in thirds if low - 0.01 <= value <= high + 0.01]
        gap = theme.current().size(26 if self.orientation == "left" else 52)
        least = (high - low) * gap / max(length, gap)
        power = 10.0 ** np.floor(np.log10(least))
        step = max(next(size * power for size in (1, 2, 5, 10) if size * power >= least), float(self.powers))
        return [
            float(f"{k * step:.13g}")
            for k in range(int(np.ceil(low / step - 1e-9)), int(np.floor(high / step + 1e-9)) + 1)
        ]

    def tickValues(self, _low: float, _high: float, size: float) -> list[tuple[float, list[float]]]:
        return [(1.0, self.marked(size))]

    def tickStrings(self, values: Sequence[float], *_scale: float) -> list[str]:
        return [show(10**value if self.powers else value, 6) for value in values]


class _Canvas(pg.GraphicsObject):  # type: ignore[misc]
    def __init__(self, view: "PlotView") -> None:
        super().__init__()
        self._view = view
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemUsesExtendedStyleOption)
        self.setZValue(-1000)

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 20_000, 20_000)

    def paint(self, painter: QPainter, option: Any, _widget: object = None) -> None:
        self._view.paint_figure(painter, option.exposedRect)


class PlotView(View[Plot]):
    def __init__(self) -> None:
        super().__init__()
        look = theme.current()
        self._rulers = {side: _Ruler(side) for side in ("bottom", "left")}
        self._graphics = pg.PlotWidget(self, look.colour("paper"), axisItems=self._rulers, enableMenu=False)
        self._graphics.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._graphics.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._graphics.hideButtons()
        for ruler in self._rulers.values():
            ruler.setPen(look.colour("faint"))
            ruler.setTextPen(look.colour("muted"))
            ruler.setStyle(
                tickFont=look.font(0.88), tickLength=3, hideOverlappingLabels=look.size(40), tickTextOffset=2
            )
            ruler.enableAutoSIPrefix(False)
            ruler.label.setFont(look.font(0.92))
        self._canvas = _Canvas(self)
        self._graphics.scene().addItem(self._canvas)
        self._layout_key: object = None
        self._legend: list[tuple[float, int, str]] = []
        self._legend_corner, self._legend_lines = QPointF(), 0
        self._grid: list[QLineF] = []
        self._drag: tuple[Plot, Handles | None, int, list[tuple[float, float]]] | None = None
        self.mapping = Mapping(QRectF(0, 0, 1, 1), Axis("", 0, 1), Axis("", 0, 1))
        self.projector = Projector(self, self._repaint_inside)
        self._wheel = Wheel(self)
        self.setMouseTracking(True)
        self.pointer = KeyPointer(self)

    def draw(self, figure: Plot) -> None:
        self.figure = figure
        self.projector.offer(figure.film)
        self._wheel.offer(figure.steering)
        self._arrange()
        self._repaint_inside()

    def _repaint_inside(self) -> None:
        self._canvas.update(self.mapping.rect.adjusted(1, 0, 0, -1))

    def hold_still(self) -> None:
        self.projector.hold_still()

    def _arrange(self) -> None:
        """Fit the axes, the legend and the colour bar. Nothing moves unless one of them has changed."""
        if self.figure is None:
            return
        figure, look = self.figure, theme.current()
        steady = self._drag[0] if self._drag else figure  # axes must not slide under the pointer
        names = [entry.name for entry in keys.legend_entries(steady.marks)]
        key = steady.x, steady.y, steady.equal, steady.scale, names, self.size()
        if key == self._layout_key:
            return
        self._layout_key = key
        for ruler, axis in zip(self._rulers.values(), (steady.x, steady.y), strict=True):
            ruler.powers, ruler.blank, ruler.picture = axis.log, not axis.label, None
            room = self.width() if ruler.orientation == "bottom" else self.height()
            ruler.setLabel(
                escape(
                    QFontMetrics(look.font(0.92)).elidedText(
                        axis.label, Qt.TextElideMode.ElideRight, room - 12
                    )
                )
                or " "
            )
        self._graphics.setRange(
            xRange=(steady.x.low, steady.x.high), yRange=(steady.y.low, steady.y.high), padding=0
        )
        ruler, metrics = self._rulers["left"], QFontMetrics(look.font(0.88))
        widest = max(map(metrics.horizontalAdvance, ruler.tickStrings([*ruler.marked(self.height()), 0])))
        left, bottom = look.size(24) + max(widest, look.size(22)), look.size(35)
        ruler.setWidth(left)
        self._rulers["bottom"].setHeight(bottom)

        bar = look.size(keys.BAR_WIDTH if steady.scale else 20)
        aspect = (steady.x.high - steady.x.low) / (steady.y.high - steady.y.low)
        # A square plot in a wide card has room for its legend at the side, and is the larger for it.
        aside = look.size(keys.SIDE_LEGEND) * bool(names)
        if not (
            figure.equal
            and self.width() - left - bar - aside >= aspect * (self.height() - bottom - look.size(24))
        ):
            aside = 0
        lines = len(names) if aside else 3 if self.height() > look.size(190) else 2
        self._legend = keys.legend_places(names, 0 if aside else self.width() - left, lines, aside)
        self._legend_lines = (
            max(self._legend_lines, self._legend[-1][1] + 1) if self._legend and not aside else 0
        )
        top, right = look.size(8 + keys.LEGEND_LINE * self._legend_lines), bar + aside
        width, height = max(10, self.width() - left - right), max(10, self.height() - top - bottom)
        spare_x = spare_y = 0
        if figure.equal:
            spare_x, spare_y = (
                int(max(0, width - aspect * height) / 2),
                int(max(0, height - width / aspect) / 2),
            )
        layout = self._graphics.plotItem.layout
        layout.setContentsMargins(spare_x, top + spare_y, right + spare_x, spare_y)
        layout.activate()
        rect = QRectF(
            left + spare_x, top + spare_y, max(10, width - 2 * spare_x), max(10, height - 2 * spare_y)
        )
        self.mapping = Mapping(rect, steady.x, steady.y)
        used = max(
            (
                at + look.size(keys.SWATCH) + metrics.horizontalAdvance(text)
                for at, _line, text in self._legend
            ),
            default=0,
        )
        self._legend_corner = QPointF(max(0, min(rect.left(), self.width() - used - 4)), spare_y + 2)
        if aside:
            self._legend_corner = rect.topRight() + QPointF(bar - look.size(12), 0)
        levels = np.array([(steady.x.low, y) for y in ruler.marked(rect.height())]).reshape(-1, 2)
        self._grid = [QLineF(rect.left(), y, rect.right(), y) for y in self.mapping.pixels(levels)[:, 1]] * (
            not figure.equal
        )
        self._canvas.update()

    def paint_figure(self, painter: QPainter, exposed: QRectF) -> None:
        if self.figure is None:
            return
        began, rect = time.perf_counter(), self.mapping.rect
        painter.setPen(QPen(theme.current().colour("faint", 0.5), 0))
        painter.drawLines(self._grid)
        paint_marks(painter, [*self.figure.marks, *self.projector.marks()], self.mapping)
        if not rect.adjusted(-4, -4, 4, 4).contains(exposed):
            keys.paint_legend(
                painter, keys.legend_entries(self.figure.marks), self._legend, self._legend_corner
            )
            if self.figure.scale:
                keys.paint_colour_bar(painter, self.figure.scale, rect)
        self.paint_seconds = time.perf_counter() - began

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._graphics.resize(self.size())
        self._legend_lines = 0
        self._arrange()

    def hideEvent(self, _event: QHideEvent) -> None:
        self._end_drag()
        self._wheel.offer(None)
        self.projector.hold_still()

    def _handle_at(self, pixel: QPointF) -> tuple[Handles, int] | None:
        for handles in self.figure.handles if self.figure else ():
            distances = np.hypot(*(self.mapping.pixels(handles.points) - (pixel.x(), pixel.y())).T)
            if len(distances) and distances.min() <= theme.current().size(GRAB_PIXELS):
                return handles, int(distances.argmin())
        return None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        figure, found, (x, y) = (
            self.figure,
            self._handle_at(event.position()),
            self.mapping.place(event.position()),
        )
        if figure is None or self._drag or not (found or self.mapping.rect.contains(event.position())):
            return
        if event.button() == Qt.MouseButton.RightButton and found and (remove := found[0].remove):
            self.ask(lambda: remove(found[1]))
        elif event.button() != Qt.MouseButton.LeftButton:
            return
        elif found or figure.stroke:
            self._drag = (figure, found[0], found[1], []) if found else (figure, None, 0, [])
            self.dragging.emit(True)
            if not found:
                self.mouseMoveEvent(event)
        elif click := figure.click:
            self.ask(lambda: click(x, y))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, y = self.mapping.place(event.position())
        if self._drag:
            figure, handles, index, path = self._drag
            path.append((x, y))
            if handles:
                self.ask(lambda: handles.move(index, x, y))
            elif paint := figure.stroke:
                self.ask(lambda: paint(np.array(path)))
        elif self.figure and self.mapping.rect.contains(event.position()):
            figure, shapes = self.figure, Qt.CursorShape
            self.setCursor(shapes.OpenHandCursor if self._handle_at(event.position()) else shapes.CrossCursor)
            text = keys.read_out(
                figure.marks, figure.x, figure.y, x, y, over_time=not (figure.equal or figure.scale)
            )
            QToolTip.showText(
                event.globalPosition().toPoint(), tooltip(text), self, self.mapping.rect.toRect()
            )
        else:
            self.unsetCursor()

    def _end_drag(self) -> None:
        if self._drag:
            self._drag = None
            self.dragging.emit(False)
            self._arrange()

    def mouseReleaseEvent(self, _event: QMouseEvent) -> None:
        self._end_drag()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.figure and self.figure.stroke and self.mapping.rect.contains(event.position()):
            self.mousePressEvent(event)  # two quick dabs
        else:
            self.enlarge.emit()
