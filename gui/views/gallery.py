"""Small maps of one area, side by side."""

import math
from functools import reduce
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QToolTip

from engine.core.numerals import show
from engine.figures.kinds import Gallery
from engine.figures.typeset import subscripted
from gui import themes
from gui.lettering import Lettering, lettering
from gui.views import keys
from gui.views.marks import Mapping, paint_marks
from gui.views.panning import PanningView
from gui.widgets import tooltip

TITLE_SIZES, MOST_TURNED = (0.92, 0.82, 0.72), 6


class GalleryView(PanningView[Gallery]):
    def __init__(self) -> None:
        super().__init__()
        self._given: Gallery | None = None
        self._arranged_for: object = None
        self.tile_rects: list[QRectF] = []
        self._tiled = QRectF()

    def draw(self, figure: Gallery) -> None:
        """A table of a few columns stands on end in a tall card."""
        self._given, rows = figure, len(figure.row_titles)
        is_turned = (
            rows and rows**2 < len(figure.tiles) <= rows * MOST_TURNED and self.height() > self.width()
        )
        super().draw(figure.turned() if is_turned else figure)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        if self._given:
            self.draw(self._given)

    def arrange(self) -> None:
        """If only the tiles' marks have changed, nothing round them is painted again."""
        if figure := self.figure:
            tiles = [(tile.title, tile.selected) for tile in figure.tiles]
            looks = list(map(keys.look_of, keys.legend_entries(figure.legend)))
            axes = self.zoom.axes(figure.x, figure.y)
            key = tiles, figure.row_titles, axes, figure.scale, looks, self.size()
            if key != self._arranged_for:
                self._arranged_for, self.tile_rects = key, self._laid_out(figure)
                self._tiled = reduce(QRectF.united, self.tile_rects)
                self.update()
        super().arrange()

    def repaint_marks(self) -> None:
        self.update(self._tiled.toAlignedRect())

    def _titles(self) -> list[str]:
        """Those over a table's narrow columns take a line for each word."""
        if not self.figure:
            return [""]
        theme, tiles, rows = themes.current(), self.figure.tiles, len(self.figure.row_titles)
        room = (self.width() - theme.size(110)) * rows / len(tiles) if rows else math.inf
        width_of = lettering(TITLE_SIZES[-1]).width
        return [
            tile.title.replace(" ", "\n") if rows and width_of(tile.title) > room else tile.title
            for tile in tiles
        ]

    def _widest_title(self, relative: float) -> int:
        lines = {line for title in self._titles() for line in title.split("\n")}
        return max(map(lettering(relative).width, lines))

    def _laid_out(self, figure: Gallery) -> list[QRectF]:
        theme, count = themes.current(), len(figure.tiles)
        lines = max(len(title.splitlines()) for title in self._titles())
        gap, title = theme.size(6 if count <= 16 else 2), theme.size(16) * lines
        heading, title = (
            (title, 0) if figure.row_titles else (0, title)
        )  # a table's first row alone has titles
        aside = theme.size(keys.SIDE_LEGEND + 10) if figure.legend else keys.bar_width(figure.scale)
        room = QRectF(self.rect()).adjusted(theme.size(20), 2, -aside, -theme.size(20))

        def side_with(columns: int) -> float:
            rows = -(-count // columns)
            return min(
                (room.width() + gap) / columns - gap, (room.height() + gap - heading) / rows - gap - title
            )

        in_table = count // len(figure.row_titles) if figure.row_titles else 0
        columns = in_table or max(range(1, count + 1), key=side_with)
        side, rows = max(4, int(side_with(columns))), -(-count // columns)
        # Spare width goes to titles that are wider than their tiles.
        pitch = max(side + gap, min(self._widest_title(TITLE_SIZES[0]) + gap, int(room.width() / columns)))
        left = int(room.center().x() - ((columns - 1) * pitch + side) / 2)
        top = int(room.center().y() - (rows * (side + gap + title) - gap - heading) / 2) + title
        places = (divmod(index, columns) for index in range(count))
        return [
            QRectF(left + column * pitch, top + row * (side + gap + title), side, side)
            for row, column in places
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.figure:
            return
        figure, theme, rects = self.figure, themes.current(), self.tile_rects
        apart = (right.left() - left.left() for left, right in pairwise(rects))
        width = min((step for step in apart if step > 0), default=rects[0].width()) - 2
        fitting = (relative for relative in TITLE_SIZES if self._widest_title(relative) <= width)
        size = next(fitting, TITLE_SIZES[-1])
        overhang = max(0, min(self._widest_title(size), width) - rects[0].width()) / 2
        is_whole = not self._tiled.contains(QRectF(event.rect()))
        with QPainter(self) as painter:
            for tile, title, rect in zip(figure.tiles, self._titles(), rects, strict=True):
                mapping = self._mapping(rect)
                paint_marks(painter, self.sharpener.marks(tile.marks, mapping, painter), mapping)
                painter.setPen(
                    QPen(theme.colour("accent"), 3) if tile.selected else QPen(theme.colour("faint"), 1)
                )
                painter.drawRect(rect)
                if title and (is_whole or rect.top() > self._tiled.top()):
                    self._paint_title(painter, lettering(size), subscripted(title), rect, width)
            if is_whole:
                self._paint_keys(painter, figure, self._tiled.adjusted(-overhang, 0, overhang, 0))

    def _paint_keys(self, painter: QPainter, figure: Gallery, whole: QRectF) -> None:
        theme = themes.current()
        painter.setFont(theme.font(0.88))
        painter.setPen(theme.colour("muted"))
        across, up = (
            f"{subscripted(axis.label)} ({show(axis.low)} … {show(axis.high)})" if axis.label else ""
            for axis in self.zoom.axes(figure.x, figure.y)
        )
        painter.drawText(
            QRectF(whole.left() - 99, whole.bottom(), whole.width() + 198, theme.size(20)),
            Qt.AlignmentFlag.AlignCenter,
            f"{across},  {up}" if figure.row_titles else across,
        )
        names = figure.row_titles or [up]
        widths = map(lettering(keys.LEGEND_FONT).width, names)
        apart = max((sum(pair) / 2 + theme.size(8) for pair in pairwise(widths)), default=0)
        pitch = min(max(whole.height() / len(names), apart), self.height() / len(names))
        reach = pitch * len(names) / 2
        centre = min(max(whole.center().y(), reach), self.height() - reach)
        for row, name in enumerate(names):
            middle = centre + pitch * (row - (len(names) - 1) / 2)
            room = pitch if pitch < apart else self.height()
            keys.paint_turned(painter, QPointF(whole.left() - theme.size(12), middle), room, name)
        entries = keys.legend_entries(figure.legend)
        places = keys.legend_places(
            [entry.name for entry in entries], 0, len(entries), theme.size(keys.SIDE_LEGEND)
        )
        keys.paint_legend(painter, entries, places, whole.topRight() + QPointF(theme.size(2), 0))
        if figure.scale:
            extra = max(0, min(theme.size(150), self.height() - 8) - whole.height()) / 2
            keys.paint_colour_bar(painter, figure.scale, whole.adjusted(0, -extra, 0, extra))

    def _paint_title(
        self, painter: QPainter, letters: Lettering, title: str, rect: QRectF, width: float
    ) -> None:
        theme = themes.current()
        painter.setPen(theme.colour("ink"))
        for up, line in enumerate(reversed(title.split("\n")), 1):
            middle = rect.top() - theme.size(16) * up - 1 + theme.size(17) / 2
            letters.write(painter, rect.center().x(), middle, letters.cut(line, width + 1))

    def _mapping(self, rect: QRectF) -> Mapping:
        assert self.figure
        return Mapping(rect, *self.zoom.axes(self.figure.x, self.figure.y))

    def _tile_at(self, pixel: QPointF) -> tuple[int, Mapping] | None:
        tiles = enumerate(self.tile_rects)
        return next(((index, self._mapping(rect)) for index, rect in tiles if rect.contains(pixel)), None)

    def mapping_at(self, pixel: QPointF) -> Mapping | None:
        return found[1] if (found := self._tile_at(pixel)) else None

    def click(self, pixel: QPointF) -> None:
        if self.figure and (click := self.figure.click) and (found := self._tile_at(pixel)):
            self.ask(lambda: click(found[0], *found[1].place(pixel)))

    def hover(self, event: QMouseEvent) -> None:
        if self.figure and (found := self._tile_at(event.position())):
            marks, mapping = self.figure.tiles[found[0]].marks, found[1]
            text = keys.read_out(
                marks, mapping.x, mapping.y, *mapping.place(event.position()), over_time=False
            )
            QToolTip.showText(event.globalPosition().toPoint(), tooltip(text), self, mapping.rect.toRect())
