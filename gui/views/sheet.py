"""A table: read, edited in place, pasted into, and copied as TSV, Markdown or LaTeX."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from itertools import zip_longest

from PySide6.QtCore import QEvent, QItemSelectionModel, QModelIndex, QPoint, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QHeaderView, QMenu, QToolTip, QVBoxLayout

from engine.core.background import in_background
from engine.core.pasting import pasted_cells
from engine.core.text import InputError, tr
from engine.figures.kinds import Sheet
from engine.files import writer
from gui import themes, waiting
from gui.lettering import lettering
from gui.views.base import View
from gui.views.sheet_table import SheetModel, SheetTable
from gui.widgets import tooltip

FORMATS: dict[str, Callable[[writer.Rows], str]] = {
    "TSV": lambda rows: writer.delimited(rows, "\t"),
    "Markdown": writer.markdown,
    "LaTeX": writer.latex,
}
PADDING, ROW_HEIGHT, CELLS_MEASURED = 10, 21, 240
TYPE_SHARES = 2, 1.7, 1.4, 1.2, 1, 0.92, 0.85, 0.77


class SheetView(View[Sheet]):
    def __init__(self) -> None:
        super().__init__()
        self.model = SheetModel(self)
        self.table = SheetTable(self.model)
        table, self._widths = self.table, list[int]()
        self.model.typed.connect(self.write)
        table.copy.connect(lambda: self.copy("TSV"))
        table.paste.connect(self.paste)
        table.setAccessibleName(tr("Table"))
        table.setWordWrap(False)
        table.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerItem)
        table.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        for header in (table.horizontalHeader(), table.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setMinimumSectionSize(10)
            header.setHighlightSections(False)
            # Or it would ask of every cell whether its whole column is selected.
            header.setSelectionModel(QItemSelectionModel(self.model, header))
        table.horizontalHeader().sectionDoubleClicked.connect(self.enlarge)
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        table.customContextMenuRequested.connect(self._show_menu)
        table.selectionModel().selectionChanged.connect(lambda: table.viewport().update())
        table.verticalScrollBar().valueChanged.connect(self._scrolled)
        table.setMouseTracking(True)
        table.entered.connect(self._point)
        table.clicked.connect(self._clicked)
        table.itemDelegate().closeEditor.connect(self._catch_up, Qt.ConnectionType.QueuedConnection)
        self.setFocusProxy(table)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(table)

    def draw(self, figure: Sheet) -> None:
        self.figure, old, table = figure, self.model.sheet, self.table
        if figure.headings == old.headings and table.is_typing_from(figure.length):
            return  # the row being typed in must not vanish
        self.model.show(figure)
        if figure.headings != old.headings:
            self._widths = []
            table.verticalHeader().setVisible(figure.numbered)
            table.setTabKeyNavigation(False)
            modes = QAbstractItemView.SelectionMode
            table.setSelectionMode(modes.ContiguousSelection if figure.edit else modes.SingleSelection)
        self._fit_columns()
        if (
            figure.lit is not None
            and (figure.lit, figure.length) != (old.lit, old.length)
            and not table.hasFocus()
        ):
            self._reveal(figure.lit)
        table.viewport().update()

    def _catch_up(self) -> None:
        if self.figure:
            self.draw(self.figure)

    def _reveal(self, row: int) -> None:
        self.table.doItemsLayout()  # rows just added are not yet within the scroll bar's range
        across = self.table.horizontalScrollBar().value()
        self.table.scrollTo(self.model.index(row, 0))
        self.table.horizontalScrollBar().setValue(across)

    def _scrolled(self, top: int) -> None:
        if not self.is_racing:
            self._fit_columns(range(top, self.table.rowAt(self.height()) + 1 or self.model.sheet.length))

    def _fit_columns(self, in_sight: Iterable[int] = ()) -> None:
        """Columns only ever widen, so that they do not twitch as the numbers change."""
        sheet, table, width_of = self.model.sheet, self.table, lettering().width
        first = () if self._widths else range(max(12, CELLS_MEASURED // max(1, len(sheet.headings))))
        sampled = {0, sheet.length - 1, sheet.lit or 0, *first, *in_sight}
        rows = [row for row in sampled if 0 <= row < sheet.length]
        columns = (
            [name, "00", *(sheet.cell(row, at) for row in rows)] for at, name in enumerate(sheet.headings)
        )
        widths = [min(themes.current().size(260), PADDING + max(map(width_of, texts))) for texts in columns]
        self._widths = list(map(max, widths, self._widths or widths))
        room = (
            self.width()
            - table.verticalScrollBar().sizeHint().width()
            - (table.verticalHeader().sizeHint().width() if sheet.numbered else 0)
        )
        row_height = themes.current().size(ROW_HEIGHT)
        tallest = max(1, self.height() / (sheet.length + 2) / row_height) if sheet.grows else 1
        # The largest type that lets every column be seen.
        fitting = (
            share
            for share in TYPE_SHARES
            if share <= tallest and sum(share * width - PADDING // 2 for width in self._widths) <= room
        )
        font = themes.current().font(share := next(fitting, 1))
        table.verticalHeader().setDefaultSectionSize(round(row_height * min(tallest, 2 * share)))
        if font != table.font():
            table.setFont(font)
            self.model.font = font
            self.model.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(sheet.headings) - 1)
        widths = [width * font.pixelSize() // themes.current().font().pixelSize() for width in self._widths]
        spare = max(-PADDING // 2, (room - sum(widths)) // max(1, len(widths)))
        for at, width in enumerate(widths):
            table.setColumnWidth(at, width + spare)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._fit_columns()
        if self.model.sheet.lit is not None:
            self._reveal(self.model.sheet.lit)

    def selected_row(self) -> int:
        return self.table.currentIndex().row()

    def _point(self, index: QModelIndex) -> None:
        if part_of := self.model.sheet.part_of:
            self.pointed.emit(part_of(index.row()))

    def leaveEvent(self, _event: QEvent) -> None:
        self.pointed.emit(None)

    def _clicked(self, index: QModelIndex) -> None:
        if click := self.model.sheet.click:
            self.window().setFocus()
            self.ask(lambda: click(index.row()))
        elif click_cell := self.model.sheet.click_cell:
            self.window().setFocus()
            self.ask(lambda: click_cell(index.row(), index.column()))

    def write(self, cells: Mapping[tuple[int, int], str]) -> None:
        sheet = self.model.sheet
        cells = {place: text for place, text in cells.items() if place[1] >= sheet.editable_from}
        if cells and (edit := sheet.edit):
            self.ask(lambda: edit(cells))

    def refused(self, message: str) -> None:
        self.table.was_refused = self.table.state() == QAbstractItemView.State.EditingState
        cell = self.table.visualRect(self.table.currentIndex())
        QToolTip.showText(self.table.viewport().mapToGlobal(cell.center()), tooltip(message), self.table)

    def rows(self) -> list[list[str]]:
        sheet = self.model.sheet
        columns = range(len(sheet.headings))
        return [
            list(sheet.headings),
            *([sheet.cell(row, column) for column in columns] for row in range(sheet.length)),
        ]

    def copy(self, name: str) -> None:
        with suppress(InputError):  # it was cancelled
            text = waiting.awaited(in_background(lambda: FORMATS[name](self.rows())), self.window())
            QApplication.clipboard().setText(text)

    def paste(self, transposed: bool = False) -> None:
        sheet, text, current = self.model.sheet, QApplication.clipboard().text(), self.table.currentIndex()
        one_cell = len(text.strip().splitlines()) == 1 and "\t" not in text
        if sheet.is_data and not (one_cell and current.isValid()):
            self.pasted.emit(text)
        elif sheet.is_data:
            self.write({(current.row(), current.column()): text.strip()})
        elif (edit := sheet.edit) and text.strip():
            self.ask(lambda: edit(self._landing(pasted_cells(text), transposed)))

    def _landing(self, lines: list[list[str]], transposed: bool) -> dict[tuple[int, int], str]:
        """A whole copied table lands on its own columns, without its header."""
        sheet, current = self.model.sheet, self.table.currentIndex()
        lines = [list(line) for line in zip_longest(*lines, fillvalue="")] if transposed else lines
        whole = any(len(line) == len(sheet.headings) for line in lines[:1])
        lines = lines[lines[:1] == [list(sheet.headings)] :]
        top, left = max(0, current.row()), 0 if whole else max(sheet.editable_from, current.column())
        if left + max(map(len, lines), default=0) > len(sheet.headings):
            raise InputError(tr("The pasted cells run past the last column."))
        cells = {
            (top + row, at): cell
            for row, line in enumerate(lines)
            for at, cell in enumerate(line, left)
            if at >= sheet.editable_from
        }
        if not cells:
            raise InputError(tr("There are no cells to paste."))
        return cells

    def _show_menu(self, pixel: QPoint) -> None:
        self.menu().popup(self.table.viewport().mapToGlobal(pixel))

    def menu(self) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for name in FORMATS:
            menu.addAction(tr("Copy as {format}", format=name), partial(self.copy, name))
        if self.model.sheet.edit:
            menu.addAction(tr("Paste"), lambda: self.paste())
        if self.model.sheet.edit and not self.model.sheet.is_data:
            menu.addAction(tr("Paste with rows and columns swapped"), partial(self.paste, True))
        return menu
