"""A network's units, weights and biases. Clicking a weight or a bias edits it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QHideEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QLineEdit, QToolTip

from engine.core.numerals import show
from engine.core.text import tr
from engine.figures.charts import axes
from engine.figures.kinds import WHOLE_UNIT, Colour, Diagram, Part, Unit
from engine.figures.typeset import subscripted
from gui import themes
from gui.lettering import Lettering, lettering
from gui.views.base import View
from gui.views.building import Builder
from gui.views.marks import Mapping, hairline, kept_inside, paint_image, shaded
from gui.views.pointer import KeyPointer
from gui.views.sharpening import Sharpener
from gui.widgets import tooltip

FEW_EDGES, LABELLED_EDGES, SMOOTH_EDGES = 6, 9, 60
SMALL_FONT = 0.77


def _level_colour(level: float) -> QColor:
    """From −1 to 1 on the diverging scale."""
    return QColor.fromRgba(
        int(themes.current().ramp(diverging=True)[int(min(max(128 * (level + 1), 0), 255))])
    )


def _shortened(letters: Lettering, name: str, width: int) -> str:
    """A category, as in "Sex: female", is told from its neighbours by its end."""
    modes = Qt.TextElideMode
    return letters.cut(name, width, modes.ElideLeft if ": " in name else modes.ElideMiddle)


class _Numbers(NamedTuple):
    """Where a layer's weights are written."""

    share: float  # of the way along each line
    legible: bool


def _numbers_between(starts: list[QPointF], ends: list[QPointF]) -> _Numbers:
    """Where they are furthest apart. Many that stand close would hide their lines."""

    def closest(share: float) -> float:
        heights = sorted(start.y() + share * (end.y() - start.y()) for start in starts for end in ends)
        return round(min(below - above for above, below in pairwise(heights)), 3)

    count = len(starts) * len(ends)
    if min(len(starts), len(ends)) == 1 or count > LABELLED_EDGES:
        return _Numbers(0.5, count <= LABELLED_EDGES)
    share = max((0.37, 0.63, 0.28, 0.72), key=closest)
    return _Numbers(share, count <= FEW_EDGES or closest(share) >= themes.current().size(22))


class DiagramView(View[Diagram]):
    def __init__(self) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.pointer = KeyPointer(self)
        self.editor = QLineEdit(self)
        self.editor.setAccessibleName(tr("Weight"))
        self.editor.hide()
        self.editor.returnPressed.connect(self._commit)
        self.editor.editingFinished.connect(self.editor.hide)
        self.sharpener, self.builder = Sharpener(self, self.update), Builder(self)
        self._pointed: Part | None = None
        self._taken: list[QRectF] = []
        self._editing: tuple[Diagram, Part] | None = None
        self._centres: list[list[QPointF]] = []
        self._numbers: list[_Numbers] = []
        self._name_widths: list[float] = []
        self._small = lettering(SMALL_FONT)
        self._radius, self._top, self._roomy, self._crowded = 0.0, 0, True, False

    def draw(self, figure: Diagram) -> None:
        self.figure = figure
        self._lay_out()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._lay_out()

    def hideEvent(self, _event: QHideEvent) -> None:
        self.sharpener.forget()

    def _lay_out(self) -> None:
        if self.figure:
            top = self._top
            self._arrange(self.figure)
            self.builder.offer(self.figure.building, [column[0].x() for column in self._centres])
            self.sharpener.forget()
            self.update(self.rect().adjusted(0, min(top, self._top), 0, 0))  # the buttons stay as they are

    def light(self, part: Part | None) -> None:
        self._pointed = part
        self.update()

    def _paint_pointed(self, painter: QPainter, figure: Diagram, part: Part) -> None:
        (layer, unit, index), theme = part, themes.current()
        firsts = figure.firsts or [0] * len(figure.columns)
        if layer + 1 >= len(firsts) or not 0 <= (unit := unit - firsts[layer + 1]) < len(
            figure.columns[layer + 1]
        ):
            return
        end, halo = self._centres[layer + 1][unit], theme.colour("accent", 0.45)
        painter.setPen(QPen(halo, theme.size(14), c=Qt.PenCapStyle.RoundCap))
        if index == WHOLE_UNIT:
            painter.drawEllipse(end, self._radius, self._radius)
        elif index == 0:
            place, reach = self.place_of((layer, unit, 0)), QPointF(theme.size(16), 0)
            painter.drawLine(place - reach, place + reach)
        elif 0 <= (source := index - 1 - firsts[layer]) < len(figure.columns[layer]):
            reach = QPointF(self._radius, 0)
            painter.drawLine(self._centres[layer][source] + reach, end - reach)

    def _arrange(self, figure: Diagram) -> None:
        theme, tallest = themes.current(), max(map(len, figure.columns))
        self._top = self.builder.height(len(figure.columns)) * bool(figure.building)
        top = self._top + theme.size(14) * any(figure.headings)
        pitch = (self.height() - top) / tallest
        self._roomy = pitch >= theme.size(58)  # for a name above each unit
        self._small = lettering(0.88 if self._roomy else SMALL_FONT)
        self._crowded = pitch < theme.size(30) + theme.type_size(
            10
        )  # then biases stand beside their units, not under them
        line = theme.type_size(10) + theme.size(3)
        text = 2 * line + theme.size(4) if self._roomy else 0 if self._crowded else line
        self._radius = max(
            4,
            min(
                (pitch - text - 2) / 2,
                theme.size(23 if self.height() < theme.size(400) else 34),
                self.width() / len(figure.columns) / 5,
            ),
        )
        self._name_widths = [self._room_for_names(figure.columns[side]) for side in (0, -1)]
        left, right = (
            self._radius + (theme.size(10) if self._roomy else width + 4) for width in self._name_widths
        )
        left, right = max(left, theme.size(34)), max(right, theme.size(44))
        gap = (self.width() - left - right) / (len(figure.columns) - 1)
        self._centres = []
        for index, column in enumerate(figure.columns):
            biases_under = self._crowded and index == len(figure.columns) - 1
            room = self.height() - top - (theme.size(12) if biases_under else 0)
            step = min(room / len(column), max(1.6 * pitch, theme.size(40)), theme.size(150))
            first = top + (room - step * (len(column) - 1)) / 2 - (0 if self._roomy else text / 2)
            self._centres.append(
                [QPointF(left + index * gap, first + row * step) for row in range(len(column))]
            )

        self._numbers = [_numbers_between(*pair) for pair in pairwise(self._centres)]

    def _room_for_names(self, column: Sequence[Unit]) -> float:
        """Beside the inputs or the outputs."""
        theme = themes.current()
        widest = max(lettering(SMALL_FONT).width(unit.name) for unit in column)
        return max(theme.size(32), min(widest + 4, self.width() / 5))

    def _edges(self, figure: Diagram) -> Iterator[tuple[Part, float, QLineF]]:
        reach = QPointF(self._radius, 0)
        for layer, weights in enumerate(figure.weights):
            starts = [centre + reach for centre in self._centres[layer]]
            ends = [centre - reach for centre in self._centres[layer + 1]]
            for unit, (row, end) in enumerate(zip(weights.tolist(), ends, strict=True)):
                for source, (weight, start) in enumerate(zip(row, starts, strict=True)):
                    yield (layer, unit, source + 1), weight, QLineF(start, end)

    def _is_packed(self, column: int) -> bool:
        """With no room for a number: beside each hidden unit, or between one output and the next."""
        first, *others = self._centres[column]
        is_last = column + 1 == len(self._centres)
        least = 2 * self._radius + themes.current().size(10) if is_last else self._small.pixels
        return self._crowded and bool(others) and others[0].y() - first.y() < least

    def _fits_short_bias(self, column: int) -> bool:
        room = self._centres[column][0].x() - self._centres[column - 1][0].x() - 2 * self._radius
        return room > 2.8 * themes.current().type_size(11) and not self._is_packed(column)

    def place_of(self, weight: Part) -> QPointF:
        """Where a weight's number stands."""
        layer, unit, index = weight
        end = self._centres[layer + 1][unit]
        if index == 0 and self._crowded and layer + 2 < len(self._centres):
            theme = themes.current()
            aside = theme.type_size(11) * 1.45 if self._fits_short_bias(layer + 1) else theme.size(4)
            return end + QPointF(self._radius + aside, 0)
        if index == 0 and self._is_packed(layer + 1):
            return end - QPointF(self._radius + themes.current().size(4), 0)
        if index == 0:
            size = themes.current().size  # when crowded, clear of the biases beside the last hidden layer
            return end + QPointF(size(12) * self._crowded, self._radius + size(8))
        share = self._numbers[layer].share
        reach = QPointF(self._radius, 0)
        return QLineF(self._centres[layer][index - 1] + reach, end - reach).pointAt(share)

    def _write(
        self,
        painter: QPainter,
        letters: Lettering,
        centre: QPointF,
        text: str,
        colour: Colour,
        width: float,
        backed: bool = False,
    ) -> None:
        if not text:
            return
        theme, (letters, text) = themes.current(), letters.fitted(subscripted(text), width)
        across, down, y = letters.width(text) + 4, letters.pixels + 3, centre.y()
        left, top = max(0, min(centre.x() - across / 2, self.width() - across)), y - down / 2
        self._taken.append(QRectF(left + 2, top + 2, across - 4, down - 4))
        if backed:
            painter.fillRect(QRectF(left, top, across, down), theme.colour("paper", 0.9))
        painter.setPen(theme.colour(colour))
        letters.write(painter, left + across / 2, y, text)

    def _paint_edges(self, painter: QPainter, figure: Diagram) -> None:
        theme, edges = themes.current(), list(self._edges(figure))
        thin = len(edges) > SMOOTH_EDGES  # wide smooth lines are slow; then strength is opacity alone
        groups: defaultdict[tuple[bool, bool, int], list[QLineF]] = defaultdict(list)
        for (layer, _unit, _index), value, line in edges:
            strength = round(8 * min(abs(value) / 3, 1) ** 0.6)
            groups[figure.lit in (None, layer), value > 0, strength].append(line)
        for (lit, positive, strength), lines in sorted(groups.items()):
            opacity = 0.15 + 0.85 * strength / 8 if thin else 0.45 + 0.5 * strength / 8
            colour = theme.colour("high" if positive else "low", opacity if lit else 0.35 * opacity)
            width = hairline(painter) if thin else (1 + strength * min(0.45, 6 / len(edges))) * theme.zoom
            painter.setPen(
                QPen(colour if strength else theme.colour("faint"), width, c=Qt.PenCapStyle.FlatCap)
            )
            painter.drawLines(lines)

    def _paint_numbers(self, painter: QPainter, figure: Diagram, gap: float) -> None:
        """Last, and only where they are clear: a half-covered number would read as another."""
        theme = themes.current()
        if not self._roomy or gap - 2 * self._radius <= theme.size(44):
            return
        letters = lettering(0.92)
        for weight, _value, _line in self._edges(figure):
            if self._numbers[weight[0]].legible:
                text, place = figure.write(*weight), self.place_of(weight)
                box = QRectF(0, 0, letters.width(text), letters.pixels - 2)
                box.moveCenter(place)
                if not any(map(box.intersects, self._taken)):
                    self._write(painter, letters, place, text, "ink", gap / 2, backed=True)

    def _paint_unit(self, painter: QPainter, unit: Unit, centre: QPointF) -> None:
        theme, radius = themes.current(), self._radius
        box = QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
        self._taken.append(box.adjusted(1, 1, -1, -1))
        outline = "accent" if unit.lit else "bad" if unit.flag else "muted"
        painter.setPen(QPen(theme.colour(outline), theme.zoom * (1 if outline == "muted" else 2.5)))
        if unit.heat:
            fine = self.sharpener.heat(unit.heat, Mapping(box, *axes(unit.heat.box, ("", ""))), painter)
            paint_image(painter, box, shaded(fine.values, fine.scale))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(box)
        else:
            painter.setBrush(theme.colour("paper") if unit.level is None else _level_colour(unit.level))
            painter.drawEllipse(box)
        if unit.flag or (unit.text and radius > theme.size(9)):
            letters = lettering(0.92 if radius > theme.size(19) else 0.75, bold=bool(unit.flag))
            text = "!" if unit.flag else unit.text
            self._write(painter, letters, centre, text, "bad" if unit.flag else "ink", 2.2 * radius)

    def _paint_bias(self, painter: QPainter, figure: Diagram, place: Part, bias: float, gap: float) -> None:
        """As a number where one fits, otherwise as a coloured square that the pointer reads out."""
        theme, centre = themes.current(), self.place_of(place)
        if not self._crowded and gap > theme.size(34):
            text = ("b " if self._roomy else "") + figure.write(*place)
            self._write(painter, self._small, centre, text, "ink", gap, True)
        elif self._fits_short_bias(place[0] + 1):
            self._write(painter, self._small, centre, show(round(bias, 2), 2), "ink", gap, True)
        else:
            box = QRectF(0, 0, theme.size(6), theme.size(6))
            box.moveCenter(centre)
            painter.setPen(QPen(theme.colour("muted"), hairline(painter)))
            painter.setBrush(_level_colour(bias))
            painter.drawRect(box)

    def _paint_name(self, painter: QPainter, unit: Unit, centre: QPointF, gap: float) -> None:
        """A remark takes the name's place if the two would run into the weights' numbers."""
        both = f"{unit.name} {unit.remark}".strip()
        crowded = unit.remark and self._small.width(both) > 0.45 * gap
        above = centre - QPointF(0, self._radius + themes.current().size(9))
        self._write(painter, self._small, above, unit.remark if crowded else both, "muted", gap)

    def paintEvent(self, _event: QPaintEvent) -> None:
        if not self.figure:
            return
        figure, theme = self.figure, themes.current()
        gap, last = self._centres[1][0].x() - self._centres[0][0].x(), len(figure.columns) - 1
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._taken = []
            for part in filter(None, (self._pointed, *figure.picked)):
                self._paint_pointed(painter, figure, part)
            self._paint_edges(painter, figure)
            for index, (column, centres) in enumerate(zip(figure.columns, self._centres, strict=True)):
                for row, (unit, centre) in enumerate(zip(column, centres, strict=True)):
                    self._paint_unit(painter, unit, centre)
                    if unit.bias is not None:
                        self._paint_bias(painter, figure, (index - 1, row, 0), unit.bias, gap)
                    if self._roomy:
                        self._paint_name(painter, unit, centre, gap)
                    elif index in (0, last):
                        width = self._name_widths[index > 0]
                        aside = QPointF((self._radius + 2 + width / 2) * (1 if index else -1), 0)
                        name = _shortened(self._small, unit.name, int(width))
                        self._write(painter, self._small, centre + aside, name, "muted", width + 2)
                if figure.headings:
                    heading = figure.headings[index]  # such as 8/128, or in a narrow place just 128
                    room = gap - themes.current().size(5)
                    heading = heading if self._small.width(heading) < room else heading.rpartition("/")[2]
                    middle = QPointF(centres[0].x(), self._top + theme.size(6))
                    self._write(painter, self._small, middle, heading, "muted", room)
            self._paint_numbers(painter, figure, gap)

    def _weight_at(self, figure: Diagram, pixel: QPointF) -> Part | None:
        distances: dict[Part, float] = {}
        for layer, column in enumerate(figure.columns[1:]):
            for row in (row for row, unit in enumerate(column) if unit.bias is not None):
                apart = self.place_of((layer, row, 0)) - pixel
                distances[layer, row, 0] = max(abs(apart.x()) / 4, abs(apart.y())) - 2
        for weight, _value, line in self._edges(figure):
            if (
                line.x1() <= pixel.x() <= line.x2()
                and figure.columns[weight[0] + 1][weight[1]].bias is not None
            ):
                apart = pixel - line.p1()
                distances[weight] = abs(line.dx() * apart.y() - line.dy() * apart.x()) / max(line.length(), 1)
        nearest = min(distances, key=distances.__getitem__, default=None)
        return nearest if nearest and distances[nearest] < themes.current().size(7) else None

    def _described(self, figure: Diagram, pixel: QPointF) -> str:
        if weight := self._weight_at(figure, pixel):
            layer, unit, index = weight
            source = figure.columns[layer][index - 1].name if index else tr("bias")
            return f"{source} → {figure.columns[layer + 1][unit].name}: {figure.write(*weight)}"
        for column, centres in zip(figure.columns, self._centres, strict=True):
            for shown, centre in zip(column, centres, strict=True):
                if (centre - pixel).manhattanLength() < 1.5 * self._radius:
                    return f"{shown.name} {shown.text} {shown.flag or shown.remark}".strip()
        return ""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.figure:
            QToolTip.showText(
                event.globalPosition().toPoint(),
                tooltip(self._described(self.figure, event.position())),
                self,
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.editor.hide()
        if not (self.figure and (weight := self._weight_at(self.figure, event.position()))):
            return
        if pick := self.figure.pick:
            (layer, unit, index), firsts = weight, self.figure.firsts
            self.ask(lambda: pick((layer, firsts[layer + 1] + unit, index and firsts[layer] + index)))
        elif self.figure.edit:
            self._editing, theme = (self.figure, weight), themes.current()
            box = QRectF(0, 0, theme.size(80), theme.size(24))
            box.moveCenter(event.position())
            self.editor.setGeometry(kept_inside(box, QRectF(self.rect())).toRect())
            self.editor.setText(self.figure.write(*weight))
            self.editor.selectAll()
            self.editor.show()
            self.editor.setFocus()

    def _commit(self) -> None:
        text, changed = self.editor.text(), self.editor.isModified()
        self.window().setFocus()
        # The number shown is rounded, so an untouched one must not be written back.
        if self._editing and changed and (edit := self._editing[0].edit):
            weight = self._editing[1]
            self.ask(lambda: edit(*weight, text))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.editor.isVisible():
            self.window().setFocus()
            self.editor.hide()
        else:
            event.ignore()
