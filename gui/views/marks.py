"""Painting a figure's marks into a rectangle."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QImage,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
)

from engine.core.arrays import Floats
from engine.core.geometry import within_square
from engine.figures.kinds import (
    Area,
    Arrows,
    Axis,
    Ellipses,
    Heat,
    Label,
    Line,
    Mark,
    Points,
    Scale,
    Shape,
    Texts,
)
from engine.figures.typeset import subscripted
from gui import themes
from gui.lettering import lettering, lettering_in

FAR = 20_000  # pixels; Qt's rasteriser slows down or overflows beyond
MANY_SEGMENTS, MANY_POINTS = 40, 12
_CORNERS: dict[str, list[tuple[float, float]]] = {
    "square": [(-0.85, -0.85), (0.85, -0.85), (0.85, 0.85), (-0.85, 0.85)],
    "triangle": [(0, -1.2), (1.15, 0.85), (-1.15, 0.85)],
    "diamond": [(0, -1.15), (1.15, 0), (0, 1.15), (-1.15, 0)],
    "cross": [
        (x * s, y * s)
        for s in (1, -1)
        for x, y in ((0, -0.4), (0.7, -1.1), (1.1, -0.7), (0.4, 0), (1.1, 0.7), (0.7, 1.1))
    ],
    "star": [
        (r * math.sin(k * math.pi / 5), -r * math.cos(k * math.pi / 5)) for k, r in enumerate((1.35, 0.6) * 5)
    ],
}


@dataclass(frozen=True)
class Mapping:
    """Between a figure's coordinates and pixels."""

    rect: QRectF
    x: Axis
    y: Axis

    @cached_property
    def stretch(self) -> Floats:
        return np.array(
            [self.rect.width() / (self.x.high - self.x.low), -self.rect.height() / (self.y.high - self.y.low)]
        )

    @cached_property
    def _corners(self) -> tuple[Floats, Floats]:
        """The lower left one, in the figure and in pixels."""
        return np.array([self.x.low, self.y.low]), np.array([self.rect.left(), self.rect.bottom()])

    def _unbounded(self, points: Floats) -> Floats:
        low, corner = self._corners
        moved = np.subtract(points, low, order="F")  # by columns: numpy is slow along rows of two
        return np.asarray(moved * self.stretch + corner)

    def pixels(self, points: Floats) -> Floats:
        return np.asarray(np.fmin(np.fmax(self._unbounded(points), -FAR), FAR))

    def path(self, points: Floats, pairs: bool) -> tuple[Floats, bool]:
        """Its pixels, and whether they are pairs. A far end is cut off: moving it would turn the line."""
        pixels = self._unbounded(points)
        if np.abs(pixels).max(initial=0) <= FAR:
            return pixels, pairs
        step = 1 + pairs
        return within_square(pixels[:-1:step], pixels[1::step], FAR).reshape(-1, 2), True

    def place(self, pixel: QPointF) -> tuple[float, float]:
        across = (pixel.x() - self.rect.left()) / self.rect.width()
        up = (self.rect.bottom() - pixel.y()) / self.rect.height()
        across, up = min(max(across, 0), 1), min(max(up, 0), 1)
        return self.x.low + across * (self.x.high - self.x.low), self.y.low + up * (self.y.high - self.y.low)


def shaded(values: Floats, scale: Scale | None, levels: int = 256) -> NDArray[np.uint32]:
    if scale is None:
        washes = themes.current().washes()
        return np.asarray(washes[values.astype(int) % len(washes)])
    steps = np.fmin(
        np.fmax((values - scale.low) * (levels / (scale.high - scale.low)), 0), levels - 1
    ).astype(int)
    return np.asarray(
        themes.current().ramp(scale.diverging)[steps if levels == 256 else steps * 255 // (levels - 1)]
    )


def paint_image(painter: QPainter, rect: QRectF, colours: NDArray[np.uint32], smooth: bool = True) -> None:
    """Row 0 of the colours goes at the bottom."""
    rows = np.ascontiguousarray(colours[::-1])
    image = QImage(rows.data, rows.shape[1], rows.shape[0], QImage.Format.Format_RGB32).copy()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.drawImage(rect, image)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def _is_raster(painter: QPainter) -> bool:
    return painter.paintEngine().type() == QPaintEngine.Type.Raster


def hairline(painter: QPainter) -> float:
    """A width of 0 is quick on a screen, but all but invisible in a PDF."""
    return 0 if _is_raster(painter) else 0.8


def _polygon(pixels: Floats) -> QPolygonF:
    polygon: QPolygonF = pg.functions.create_qpolygonf(len(pixels))
    pg.functions.ndarray_from_qpolygonf(polygon)[:] = pixels
    return polygon


def _hairline_shifts(pixels: float, ratio: float) -> list[tuple[float, float]]:
    """Where to draw hairlines so that together they are this many device pixels wide."""
    if pixels <= 1:
        return [(0.0, 0.0)]
    reach, count = (pixels - 1) / 2 / ratio, 2 * math.ceil(pixels)
    turns = (2 * math.pi * (k + 0.5) / count for k in range(count))
    ring = [(reach * math.cos(turn), reach * math.sin(turn)) for turn in turns]
    return [(0.0, 0.0), *ring] if pixels > 2 else ring


def stroke(
    painter: QPainter, pixels: Floats, colour: QColor, width: float, dashed: bool = False, pairs: bool = False
) -> None:
    if len(pixels) < 2:
        return
    width *= themes.current().zoom
    pen = QPen(colour, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)
    ratio, shifts = painter.device().devicePixelRatioF(), [(0.0, 0.0)]
    if len(pixels) > MANY_SEGMENTS and _is_raster(painter) and (width * ratio <= 1 or colour.alpha() == 255):
        # Qt strokes a long wide line a hundred times slower than a hairline, so draw a few hairlines.
        shifts = _hairline_shifts(width * ratio, ratio)
        pen.setWidth(0)
    if dashed:
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        pen.setDashPattern(
            [length * themes.current().zoom / (pen.widthF() or 1 / ratio) for length in (7, 5)]
        )
    path = pg.arrayToQPath(*pixels.T, connect="pairs", finiteCheck=False) if pairs else QPainterPath()
    if not pairs:
        path.addPolygon(_polygon(pixels))
    for across, down in shifts:
        painter.strokePath(path.translated(across, down), pen)


def _paint_shape(painter: QPainter, shape: Shape, size: float, rgb: int, hollow: bool, edge: int) -> None:
    colour, radius = QColor.fromRgba(rgb), size / 2
    thickness = max(1.2, min(size / 10, 2.5 * themes.current().zoom))
    painter.setPen(QPen(colour, thickness) if hollow else QPen(QColor.fromRgba(edge), thickness * 0.7))
    painter.setBrush(Qt.BrushStyle.NoBrush if hollow else colour)
    if shape == "circle":
        painter.drawEllipse(QPointF(), radius, radius)
    else:
        painter.drawPolygon(_polygon(radius * np.array(_CORNERS[shape])))


@lru_cache(1024)
def _sprite(shape: Shape, size: float, rgb: int, hollow: bool, edge: int, ratio: float) -> QPixmap:
    half = math.ceil(0.7 * size + 2)
    sprite = QPixmap(round(2 * half * ratio), round(2 * half * ratio))
    sprite.setDevicePixelRatio(ratio)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(half, half)
        _paint_shape(painter, shape, size, rgb, hollow, edge)
    return sprite


def paint_points(painter: QPainter, mark: Points, pixels: Floats) -> None:
    theme, ratio = themes.current(), painter.device().devicePixelRatioF()
    dark = "ink" if mark.size > 10 else "muted"  # for a shaded point, which may match the map behind it
    size, edge = mark.size * theme.zoom, theme.colour(dark if mark.shades else "paper").rgba()
    colours = (
        shaded(*mark.shades, levels=25).tolist()
        if mark.shades
        else [theme.colour(mark.colour).rgba()] * len(pixels)
    )
    if len(pixels) > MANY_POINTS and _is_raster(painter):
        sprites = {rgb: _sprite(mark.shape, size, rgb, mark.hollow, edge, ratio) for rgb in set(colours)}
        corners, draw = np.round(pixels - math.ceil(0.7 * size + 2)).astype(int).tolist(), painter.drawPixmap
        for (x, y), rgb in zip(corners, colours, strict=True):
            draw(x, y, sprites[rgb])
        return
    for (x, y), rgb in zip(pixels.tolist(), colours, strict=True):
        painter.translate(x, y)
        _paint_shape(painter, mark.shape, size, rgb, mark.hollow, edge)
        painter.translate(-x, -y)


def _paint_ellipses(painter: QPainter, mark: Ellipses, mapping: Mapping) -> None:
    theme, centres = themes.current(), mapping.pixels(mark.centres)
    radii = np.clip(np.abs(mark.radii * mapping.stretch), 1, 4 * mapping.rect.width())
    order = np.argsort(-radii.prod(axis=1), kind="stable")  # small ones on top
    boxes = [QRectF(*box) for box in np.hstack([centres - radii, 2 * radii])[order].tolist()]
    if mark.shades:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for box, rgb in zip(boxes, shaded(*mark.shades)[order].tolist(), strict=True):
            painter.setBrush(QColor.fromRgba(rgb & 0xBBFFFFFF))
            painter.drawEllipse(box)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(theme.colour("muted", 0.9), hairline(painter)))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for box in boxes:
        painter.drawEllipse(box)
    paint_points(painter, Points(mark.centres, size=3.5 if len(boxes) > 30 else 8), centres)


def _paint_arrows(painter: QPainter, mark: Arrows, mapping: Mapping) -> None:
    shafts = mapping.path(np.stack([mark.tails, mark.heads], axis=1).reshape(-1, 2), pairs=True)[0]
    tails, heads = shafts[::2], shafts[1::2]
    lengths = np.hypot(*(heads - tails).T)[:, None]
    long = lengths[:, 0] > 2
    tails, heads, lengths = tails[long], heads[long], lengths[long]
    back = (
        (tails - heads) / lengths * np.minimum(lengths / 2.5, (5 + 1.5 * mark.width) * themes.current().zoom)
    )
    side = back[:, ::-1] * (0.5, -0.5)
    ends = np.stack([tails, heads, heads, heads + back + side, heads, heads + back - side], axis=1)
    stroke(painter, ends.reshape(-1, 2), themes.current().colour(mark.colour), mark.width, pairs=True)


def _paint_texts(painter: QPainter, mark: Texts, mapping: Mapping) -> None:
    theme, (width, height) = themes.current(), np.abs(mapping.stretch) * mark.room
    font, longest = QFont(theme.font()), max(map(len, mark.texts), default=0)
    pixels = min(theme.size(24), height, width / (0.56 * max(longest, 3)))
    if pixels < theme.size(8):
        return
    font.setPixelSize(int(pixels))
    letters = lettering_in(font)
    painter.setPen(theme.colour(mark.colour))
    for (x, y), text in zip(mapping.pixels(mark.points).tolist(), mark.texts, strict=True):
        if mapping.rect.contains(x, y):
            letters.write(painter, x, y, text)


def _paint_labels(painter: QPainter, marks: Sequence[Mark], mapping: Mapping) -> None:
    """Each under its point, or on the side where it covers least."""
    theme, labels = themes.current(), [mark for mark in marks if isinstance(mark, Label)]
    if not labels:
        return
    letters = lettering(0.9)
    points = np.vstack([np.empty((0, 2)), *(mark.points[:30] for mark in marks if isinstance(mark, Points))])
    points, size = np.vstack([points, [(label.x, label.y) for label in labels]]), theme.size(16)
    taken = [QRectF(x - size / 2, y - size / 2, size, size) for x, y in mapping.pixels(points).tolist()]
    for label in sorted(labels, key=lambda label: -len(label.text)):  # the longest have the least choice
        ((x, y),) = mapping.pixels(np.array([[label.x, label.y]]))
        if not mapping.rect.adjusted(-size, -size, size, size).contains(x, y):
            continue  # zoomed out of view
        text = subscripted(label.text)
        width, apart = letters.width(text) + 6, theme.size(label.clearance)
        # Above if it can, since a tooltip would cover it below.
        places = [(x - width / 2, y - apart - size), (x - width / 2, y + apart)]
        places += [(x + apart, y - size / 2), (x - apart - width, y - size / 2)]
        boxes = (kept_inside(QRectF(left, top, width, size), mapping.rect) for left, top in places)
        taken.append(box := min(boxes, key=lambda box: sum(map(box.intersects, taken))))
        painter.fillRect(box, theme.colour("paper", 0.75))
        painter.setPen(theme.colour(label.colour))
        letters.write(painter, box.center().x(), box.center().y(), text)


def kept_inside(box: QRectF, room: QRectF) -> QRectF:
    left = max(room.left(), min(box.left(), room.right() - box.width()))
    top = max(room.top(), min(box.top(), room.bottom() - box.height()))
    return QRectF(left, top, box.width(), box.height())


def paint_marks(painter: QPainter, marks: Sequence[Mark], mapping: Mapping) -> None:
    theme = themes.current()
    painter.save()
    painter.setClipRect(mapping.rect, Qt.ClipOperation.IntersectClip)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for mark in marks:
        match mark:
            case Heat(values, (left, right, bottom, top), scale, smooth):
                corners = mapping.pixels(np.array([(left, top), (right, bottom)]))
                paint_image(
                    painter, QRectF(QPointF(*corners[0]), QPointF(*corners[1])), shaded(values, scale), smooth
                )
            case Line() if len(mark.points) == 1:
                paint_points(painter, Points(mark.points, mark.colour, size=6), mapping.pixels(mark.points))
            case Line():
                colour = theme.colour(mark.colour, mark.opacity)
                pixels, pairs = mapping.path(mark.points, mark.pairs)
                stroke(painter, pixels, colour, mark.width, mark.dashed, pairs)
            case Area() if len(mark.corners) > 2:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.colour(mark.colour, mark.opacity))
                painter.drawPolygon(_polygon(mapping.pixels(mark.corners)))
            case Points():
                paint_points(painter, mark, mapping.pixels(mark.points))
            case Ellipses():
                _paint_ellipses(painter, mark, mapping)
            case Texts():
                _paint_texts(painter, mark, mapping)
            case Arrows():
                _paint_arrows(painter, mark, mapping)
    _paint_labels(painter, marks, mapping)
    painter.restore()
