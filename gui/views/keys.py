"""What explains a plot: its legend, its colour bar, and the values under the pointer."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from engine.core.arrays import Floats
from engine.core.numerals import show
from engine.figures.kinds import Area, Axis, Heat, Line, Mark, Points, Scale
from engine.figures.typeset import subscripted
from gui import themes
from gui.lettering import lettering
from gui.views.marks import paint_image, paint_points, shaded, stroke

Entry = Line | Area | Points
BAR_WIDTH, SIDE_LEGEND, LEGEND_LINE, SWATCH = 66, 104, 16, 19
SNAP = 0.025  # of the axes: a point this near is read out in the pointer's place
LEGEND_FONT, LONGEST_NAME = 0.88, 150


class LegendPlace(NamedTuple):
    left: float
    right: float
    line: int
    text: str


def legend_entries(marks: Iterable[Mark]) -> list[Entry]:
    named = (mark for mark in marks if isinstance(mark, Entry) and mark.name)
    return [mark for mark in named if not isinstance(mark, Line) or mark.in_legend]


def look_of(entry: Entry) -> list[object]:
    """Its name and its style: all but its points."""
    return [value for value in vars(entry).values() if isinstance(value, str | int | float)]


def legend_places(names: Sequence[str], width: float, most_lines: int, longest: int = 0) -> list[LegendPlace]:
    """For each name that fits."""
    theme = themes.current()
    letters, places, left, line = lettering(LEGEND_FONT), [], 0.0, 0
    for name in names:
        room = longest - theme.size(10) if longest else theme.size(LONGEST_NAME)
        text = letters.cut(subscripted(name), room, Qt.TextElideMode.ElideMiddle)  # its end may be a value
        needed = theme.size(SWATCH + 8) + letters.width(text)
        if left and left + needed > width + theme.size(8):
            left, line = 0, line + 1
        if line < most_lines:
            places.append(LegendPlace(left, left + needed - theme.size(8), line, text))
        left += needed
    return places


def paint_legend(
    painter: QPainter, entries: Sequence[Entry], places: Sequence[LegendPlace], corner: QPointF
) -> None:
    theme = themes.current()
    painter.setFont(theme.font(LEGEND_FONT))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for entry, (left, _right, line, text) in zip(entries, places, strict=False):
        x, y = corner.x() + left, corner.y() + theme.size(LEGEND_LINE) * (line + 0.5)
        if isinstance(entry, Line):
            ends = np.array([(x + 1, y), (x + theme.size(SWATCH - 4), y)])
            stroke(
                painter, ends, theme.colour(entry.colour, entry.opacity), min(entry.width, 4), entry.dashed
            )
        elif isinstance(entry, Area):
            painter.fillRect(
                QRectF(x + 2, y - theme.size(5), theme.size(13), theme.size(10)),
                theme.colour(entry.colour, entry.opacity),
            )
        else:
            sample = Points(entry.points, entry.colour, entry.shape, 9, entry.hollow)
            paint_points(painter, sample, np.array([(x + theme.size(10), y)]))
        painter.setPen(theme.colour("muted"))
        painter.drawText(
            QRectF(x + theme.size(SWATCH), y - 20, 1000, 40), Qt.AlignmentFlag.AlignVCenter, text
        )


def paint_turned(painter: QPainter, centre: QPointF, length: float, text: str) -> None:
    """Text that reads upwards."""
    painter.save()
    painter.translate(centre)
    painter.rotate(-90)
    letters = lettering(LEGEND_FONT)
    letters.write(painter, 0, 0, letters.cut(text, length))
    painter.restore()


def _beyond(values: Sequence[float]) -> int:
    """From the bar to the far side of those numbers."""
    theme = themes.current()
    width_of = lettering(LEGEND_FONT).width
    return theme.size(22) + max(theme.size(10), *(width_of(show(value, 4)) for value in values))


def _ticks(scale: Scale) -> tuple[float, float, float]:
    return scale.high, (scale.low + scale.high) / 2, scale.low


def _title_offset(scale: Scale) -> int:
    """It stands between the end numbers, but in a projector's type it would run into them."""
    return _beyond(_ticks(scale) if themes.current().least else _ticks(scale)[1:2])


def bar_width(scale: Scale | None) -> int:
    theme = themes.current()
    if scale and not scale.label:
        return _beyond(_ticks(scale)) - theme.size(2)  # no title follows
    return max(theme.size(BAR_WIDTH), _title_offset(scale) + theme.size(17)) if scale else theme.size(20)


def paint_colour_bar(painter: QPainter, scale: Scale, beside: QRectF) -> None:
    theme = themes.current()
    bar = QRectF(beside.right() + theme.size(8), beside.top(), theme.size(9), beside.height())
    paint_image(painter, bar, shaded(np.linspace(scale.low, scale.high, 64)[:, None], scale))
    painter.setFont(theme.font(LEGEND_FONT))
    painter.setPen(theme.colour("muted"))
    ticks, align = bar.adjusted(theme.size(12), -3, theme.size(80), 3), Qt.AlignmentFlag
    for value, place in zip(
        _ticks(scale), (align.AlignTop, align.AlignVCenter, align.AlignBottom), strict=True
    ):
        painter.drawText(ticks, place, show(value, 4))
    centre = QPointF(bar.left() + _title_offset(scale), bar.center().y())
    paint_turned(painter, centre, bar.height() - theme.size(24) * (not theme.least), subscripted(scale.label))


def nearest_curves(marks: Sequence[Mark], x: float, y: float) -> list[tuple[Line, Floats]]:
    """Each with its point at that x."""
    lines = [mark for mark in marks if isinstance(mark, Line) and len(mark.points) > 2 and not mark.pairs]
    points = [(line, line.points[np.abs(line.points[:, 0] - x).argmin()]) for line in lines]
    return sorted(points, key=lambda found: abs(found[1][1] - y))


def read_out(marks: Sequence[Mark], x_axis: Axis, y_axis: Axis, x: float, y: float, over_time: bool) -> str:
    def shown(value: float) -> str:
        return show(10**value if y_axis.log else value, 4)

    if nearest := over_time and nearest_curves(marks, x, y)[:6]:
        values = (f"{line.name or y_axis.label} = {shown(point[1])}" for line, point in nearest)
        return "\n".join([f"{x_axis.label} = {show(nearest[0][1][0], 4)}", *values])
    size = np.array([x_axis.high - x_axis.low, y_axis.high - y_axis.low])
    points = np.vstack([np.empty((0, 2)), *(mark.points for mark in marks if isinstance(mark, Points))])
    apart = np.hypot(*((points - (x, y)) / size).T)
    if apart.min(initial=1) < SNAP:
        x, y = points[apart.argmin()]
    parts = [f"{x_axis.label} = {show(x)}", f"{y_axis.label} = {shown(y)}"]
    for heat in (mark for mark in marks if isinstance(mark, Heat) and mark.scale):
        (left, right, bottom, top), (rows, columns) = heat.box, heat.values.shape
        row, column = int((y - bottom) / (top - bottom) * rows), int((x - left) / (right - left) * columns)
        if heat.scale and 0 <= row < rows and 0 <= column < columns:
            parts.append(f"{heat.scale.label} = {show(heat.values[row, column])}".removeprefix(" = "))
    return "\n".join(parts)
