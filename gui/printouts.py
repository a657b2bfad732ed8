"""A worksheet on A4. Its table is painted cell by cell: as HTML, a long one would take minutes."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPageLayout, QPageSize, QPainter, QPdfWriter, QPen, QTextDocument

from engine.experiment.worksheet import Line, Printout
from gui import themes
from gui.export import opened_buffer
from gui.lettering import Lettering

DPI, MARGIN, TYPE_SIZE, LINE, PADDING, LEAST_WIDTH, LONGEST_HEADING = 96, 54, 13, 24, 10, 44, 160
MOST_UPRIGHT, REPEATED = 14, 2  # columns
LEAST_SCALE = 0.75  # of a table; a wider one is cut into bands
SHADES = "#f0f0f0", "#ffffff"  # of even and odd epochs


def key_path(worksheet: Path) -> Path:
    """A file of its own, so that it is not handed out with the sheet."""
    return worksheet.with_stem(f"{worksheet.stem}-key")


def _lettering(*, bold: bool) -> Lettering:
    font = QFont(themes.current().font(bold=bold))
    font.setPixelSize(TYPE_SIZE)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return Lettering(font)


class _Pages:
    def __init__(self, pdf: QPdfWriter, painter: QPainter) -> None:
        self._pdf, self._painter, self._number = pdf, painter, 1
        self._room = QRectF(0, 0, pdf.width() - 2 * MARGIN, pdf.height() - 2 * MARGIN)
        self._plain, self._bold = _lettering(bold=False), _lettering(bold=True)
        self._begin()

    def _begin(self) -> None:
        self._top = 0.0  # of what is still free
        self._painter.resetTransform()
        self._painter.translate(MARGIN, MARGIN)
        self._painter.setPen(Qt.GlobalColor.black)
        self._plain.write(
            self._painter, self._room.width(), self._room.height() + TYPE_SIZE, str(self._number)
        )

    def _turn(self) -> None:
        self._pdf.newPage()
        self._number += 1
        self._begin()

    def prose(self, html: str) -> None:
        """In smaller type if it has a matrix that is wider than the page."""
        painter, document = self._painter, QTextDocument(documentMargin=0, useDesignMetrics=True)
        document.setDefaultFont(self._plain.font)
        document.setHtml(f"<body style='color: black'>{html}</body>")
        document.setTextWidth(self._room.width())
        scale = self._room.width() / document.size().width()
        if self._top and self._top + scale * document.size().height() > self._room.height():
            self._turn()
        document.setPageSize(size := self._room.size() / scale)
        end = document.documentLayout().blockBoundingRect(document.lastBlock()).bottom()
        for top in (page * size.height() for page in range(document.pageCount())):
            if top:
                self._turn()
            painter.save()
            painter.translate(0, self._top)
            painter.scale(scale, scale)
            painter.translate(0, -top)
            document.drawContents(painter, QRectF(QPointF(0, top), size))
            painter.restore()
            self._top += scale * (end - top) + PADDING

    def _line(self, cells: Sequence[str], widths: Sequence[float], letters: Lettering, shade: str) -> None:
        painter, scale = self._painter, self._room.width() / sum(widths)
        painter.save()
        painter.translate(0, self._top)
        painter.scale(scale, scale)
        painter.setPen(QPen(Qt.GlobalColor.gray, 0.6))
        painter.setBrush(QColor(shade))
        boxes = [
            QRectF(end - width, 0, width, LINE) for end, width in zip(accumulate(widths), widths, strict=True)
        ]
        painter.drawRects(boxes)
        painter.setPen(Qt.GlobalColor.black)
        for box, text in zip(boxes, cells, strict=True):
            letters.write(painter, box.center().x(), LINE / 2, text)
        painter.restore()
        self._top += scale * LINE

    def _band(self, headings: Sequence[str], lines: Sequence[Line], widths: list[float]) -> Iterator[int]:
        """It fills the page's width. Before each new page it gives the number of lines done."""
        spare = max(0, self._room.width() - sum(widths)) / len(widths)
        widths = [width + spare for width in widths]
        height = LINE * self._room.width() / sum(widths)
        for done, (epoch, cells) in enumerate(lines):
            if is_full := self._top + height * (1 if done else 2) > self._room.height():
                yield done
                self._turn()
            if is_full or not done:
                self._line(headings, widths, self._bold, SHADES[1])
            self._line(cells, widths, self._plain, SHADES[epoch % 2])
        self._top += LINE

    def table(self, printout: Printout, on_page: Callable[[int], None]) -> None:
        headings = [self._bold.cut(name, LONGEST_HEADING) for name in printout.headings]
        columns = zip(headings, *(cells for _epoch, cells in printout.lines), strict=True)
        widths: list[float] = [
            max(LEAST_WIDTH, PADDING + max(self._bold.width(name), *map(self._plain.width, {"", *cells})))
            for name, *cells in columns
        ]
        bands = _bands(widths, self._room.width() / LEAST_SCALE)
        for index, band in enumerate(bands):
            lines = [(epoch, [cells[at] for at in band]) for epoch, cells in printout.lines]
            for done in self._band([headings[at] for at in band], lines, [widths[at] for at in band]):
                on_page((index * len(lines) + done) // len(bands))


def _bands(widths: Sequence[float], most: float) -> list[list[int]]:
    """The columns, in groups that fit across a page. Each begins with those that name a line."""
    bands = [list(range(min(REPEATED, len(widths))))]
    for column in range(REPEATED, len(widths)):
        if len(bands[-1]) > REPEATED and sum(widths[at] for at in (*bands[-1], column)) > most:
            bands.append(list(range(REPEATED)))
        bands[-1].append(column)
    return bands


def pdf_bytes(printout: Printout, on_page: Callable[[int], None] = lambda _lines_done: None) -> bytes:
    buffer, turns = opened_buffer(), QPageLayout.Orientation
    pdf = QPdfWriter(buffer)
    pdf.setResolution(DPI)
    turn = turns.Landscape if len(printout.headings) > MOST_UPRIGHT else turns.Portrait
    pdf.setPageLayout(QPageLayout(QPageSize(QPageSize.PageSizeId.A4), turn, QMarginsF()))
    with QPainter(pdf) as painter:
        pages = _Pages(pdf, painter)
        for part in printout.opening:
            pages.prose(part)
        pages.table(printout, on_page)
    return bytes(buffer.data().data())
