"""A table: read, edited in place, pasted into, and copied as TSV, Markdown or LaTeX."""

import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QPoint, QRect, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QApplication,
    QHeaderView,
    QMenu,
    QTableView,
    QToolTip,
    QVBoxLayout,
    QWidget,
)

from engine.figures import Sheet
from engine.files import writer
from engine.text import InputError, tr
from gui import theme
from gui.views.base import View
from gui.widgets import tooltip

Index = QModelIndex | QPersistentModelIndex
Role, Key = Qt.ItemDataRole, Qt.Key
FORMATS: dict[str, Callable[[writer.Rows], str]] = {
    "TSV": lambda rows: writer.delimited(rows, "\t"),
    "Markdown": writer.markdown,
    "LaTeX": writer.latex,
}
PADDING = 10
_ROOT = QModelIndex()
_SHOWN_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_TEXT, _EDIT = Role.DisplayRole, Role.EditRole


class _Model(QAbstractTableModel):
    def __init__(self, view: "SheetView") -> None:
        super().__init__(view)
        self._view, self.sheet = view, Sheet((), 0, lambda _row, _column: "")

    def show(self, sheet: Sheet) -> None:
        old = self.sheet
        if sheet.headings != old.headings:
            self.beginResetModel()
            self.sheet = sheet
            self.endResetModel()
        elif sheet.length > old.length:  # not a reset, which would lose the selection
            self.beginInsertRows(_ROOT, old.length, sheet.length - 1)
            self.sheet = sheet
            self.endInsertRows()
        elif sheet.length < old.length:
            self.beginRemoveRows(_ROOT, sheet.length, old.length - 1)
            self.sheet = sheet
            self.endRemoveRows()
        self.sheet = sheet

    def rowCount(self, _parent: Index = _ROOT) -> int:
        return self.sheet.length

    def columnCount(self, _parent: Index = _ROOT) -> int:
        return len(self.sheet.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> Any:
        if role != _TEXT:
            return None
        return self.sheet.headings[section] if orientation == Qt.Orientation.Horizontal else str(section + 1)

    def data(self, index: Index, role: int = _TEXT) -> Any:
        return self.sheet.cell(index.row(), index.column()) if role in (_TEXT, _EDIT) else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = self.sheet.edit and index.column() >= self.sheet.editable_from
        return _SHOWN_FLAGS | Qt.ItemFlag.ItemIsEditable if editable else _SHOWN_FLAGS

    def setData(self, index: Index, value: Any, _role: int = _EDIT) -> bool:
        if value != self.data(index):
            self._view.write({(index.row(), index.column()): value})
        return True


class _Table(QTableView):
    def __init__(self, view: "SheetView") -> None:
        super().__init__()
        self._view = view

    def keyPressEvent(self, event: QKeyEvent) -> None:
        editable = bool(self._view.figure and self._view.figure.edit)
        if event.matches(QKeySequence.StandardKey.Copy):
            self._view.copy("TSV")
        elif event.matches(QKeySequence.StandardKey.Paste):
            self._view.paste()
        elif self._view.model.sheet.click and event.key() in (Key.Key_Up, Key.Key_Down):
            super().keyPressEvent(event)
        elif self._view.model.sheet.click and event.key() == Key.Key_Return and self.currentIndex().isValid():
            self.clicked.emit(self.currentIndex())
        elif event.key() in (Key.Key_Space, Key.Key_PageUp, Key.Key_PageDown, Key.Key_Escape) or not editable:
            event.ignore()  # these belong to the transport
        elif event.key() in (Key.Key_Delete, Key.Key_Backspace) and self.selectedIndexes():
            self._view.write({(index.row(), index.column()): "" for index in self.selectedIndexes()})
        else:
            super().keyPressEvent(event)
            event.accept()  # a digit that began an edit must not also reach the window's shortcuts

    def moveCursor(
        self, action: QAbstractItemView.CursorAction, modifiers: Qt.KeyboardModifier
    ) -> QModelIndex:
        """Tab and Enter go through the cells that can be typed in."""
        sheet, here = self._view.model.sheet, self.currentIndex()
        by = {self.CursorAction.MoveNext: 1, self.CursorAction.MovePrevious: -1}.get(action)
        if by is None or not sheet.length:
            return super().moveCursor(action, modifiers)
        across = len(sheet.headings) - sheet.editable_from
        place = here.row() * across + here.column() - sheet.editable_from + by if here.isValid() else 0
        row, column = divmod(place % (across * sheet.length), across)
        return self._view.model.index(row, sheet.editable_from + column)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """A refused cell keeps the cursor."""
        hints, moves_on = QAbstractItemDelegate.EndEditHint, not self._view.was_refused
        super().closeEditor(editor, hint if moves_on else hints.NoHint)
        if hint == hints.SubmitModelCache and moves_on:
            self.setCurrentIndex(self.moveCursor(self.CursorAction.MoveNext, Qt.KeyboardModifier.NoModifier))
        self._view.was_refused = False

    def paintEvent(self, _event: QPaintEvent) -> None:
        """In one pass. Qt's own painting would call into Python a dozen times for every cell."""
        began, sheet, look, area = (
            time.perf_counter(),
            self._view.model.sheet,
            theme.current(),
            self.viewport().rect(),
        )
        rows = range(max(0, self.rowAt(0)), self.rowAt(area.bottom()) + 1 or sheet.length)
        columns = range(max(0, self.columnAt(0)), self.columnAt(area.right()) + 1 or len(sheet.headings))
        spans = [
            (column, self.columnViewportPosition(column), self.columnWidth(column)) for column in columns
        ]
        with QPainter(self.viewport()) as painter:
            painter.setFont(self.font())
            for row in rows:
                line = QRect(
                    0, self.rowViewportPosition(row), self.horizontalHeader().length(), self.rowHeight(row)
                )
                painter.fillRect(line, look.colour("lit" if row == sheet.lit else "paper"))
                painter.fillRect(QRect(line.bottomLeft(), line.bottomRight()), look.colour("ground"))
                for column, left, width in spans:
                    box, text = QRect(left, line.top(), width, line.height()), sheet.cell(row, column)
                    painter.setPen(look.colour((sheet.tone and sheet.tone(row, column)) or "ink"))
                    if len(text) > 6:
                        text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width - 2)
                    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
                    if sheet.edit and column >= sheet.editable_from:
                        painter.setPen(look.colour("faint", 0.6))
                        painter.drawRect(box)
            painter.setPen(QPen(look.colour("accent" if self.hasFocus() else "muted"), 2))
            if self.selectionModel().hasSelection() and (sheet.edit or self.hasFocus()):
                painter.drawRect(
                    self.visualRegionForSelection(self.selectionModel().selection())
                    .boundingRect()
                    .adjusted(1, 1, 0, 0)
                )
        self._view.paint_seconds = time.perf_counter() - began


class SheetView(View[Sheet]):
    def __init__(self) -> None:
        super().__init__()
        self.model, self.table = _Model(self), _Table(self)
        table, self._widths = self.table, list[int]()
        self.was_refused = False
        table.setModel(self.model)
        table.setAccessibleName(tr("Table"))
        table.setWordWrap(False)
        table.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerItem)
        table.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        for header in (table.horizontalHeader(), table.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setMinimumSectionSize(10)
            header.setHighlightSections(False)
        table.verticalHeader().setDefaultSectionSize(theme.current().size(21))
        table.horizontalHeader().sectionDoubleClicked.connect(self.enlarge)
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        table.customContextMenuRequested.connect(self._show_menu)
        table.selectionModel().selectionChanged.connect(lambda: table.viewport().update())
        table.clicked.connect(self._clicked)
        table.itemDelegate().closeEditor.connect(self._catch_up, Qt.ConnectionType.QueuedConnection)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(table)

    def draw(self, figure: Sheet) -> None:
        self.figure, old, table = figure, self.model.sheet, self.table
        if (
            table.state() == QAbstractItemView.State.EditingState
            and figure.headings == old.headings
            and figure.length < old.length
        ):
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

    def _fit_columns(self) -> None:
        """Columns only ever widen, so that they do not twitch as the numbers change."""
        sheet, table, width_of = self.model.sheet, self.table, self.table.fontMetrics().horizontalAdvance
        rows = (
            {0, sheet.length - 1, sheet.lit or 0, *(() if self._widths else range(12))}
            if sheet.length
            else set()
        )
        widths = [
            min(
                theme.current().size(260),
                PADDING
                + max(
                    map(width_of, [name, "00", *(sheet.cell(row, at) for row in rows if row < sheet.length)])
                ),
            )
            for at, name in enumerate(sheet.headings)
        ]
        self._widths = list(map(max, widths, self._widths or widths))
        room = (
            self.width()
            - table.verticalScrollBar().sizeHint().width()
            - sheet.numbered * table.verticalHeader().sizeHint().width()
        )
        spare = max(-PADDING // 2, (room - sum(self._widths)) // max(1, len(widths)))
        for at, width in enumerate(self._widths):
            table.setColumnWidth(at, width + spare)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._fit_columns()
        if self.model.sheet.lit is not None:
            self._reveal(self.model.sheet.lit)

    def selected_row(self) -> int:
        return self.table.currentIndex().row()

    def _clicked(self, index: QModelIndex) -> None:
        if click := self.model.sheet.click:
            self.window().setFocus()
            self.ask(lambda: click(index.row()))

    def write(self, cells: Mapping[tuple[int, int], str]) -> None:
        sheet = self.model.sheet
        cells = {place: text for place, text in cells.items() if place[1] >= sheet.editable_from}
        if cells and (edit := sheet.edit):
            self.ask(lambda: edit(cells))

    def refused(self, message: str) -> None:
        self.was_refused = self.table.state() == QAbstractItemView.State.EditingState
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
        QApplication.clipboard().setText(FORMATS[name](self.rows()))

    def paste(self) -> None:
        sheet, text, current = self.model.sheet, QApplication.clipboard().text(), self.table.currentIndex()
        lines = [line.split("\t") for line in text.strip("\r\n").splitlines()]
        block = len(lines) == 1 and "\t" not in text if sheet.is_data else True
        if sheet.is_data and not (block and current.isValid()):
            self.pasted.emit(text)
        elif lines and sheet.edit:
            # A whole copied table lands on its own columns, without its header.
            whole = len(lines[0]) == len(sheet.headings)
            lines = lines[lines[0] == list(sheet.headings) :]
            top, left = max(0, current.row()), 0 if whole else max(sheet.editable_from, current.column())
            if left + max(map(len, lines), default=0) > len(sheet.headings):
                self.ask(_too_wide)
                return
            self.write(
                {
                    (top + row, left + at): cell
                    for row, line in enumerate(lines)
                    for at, cell in enumerate(line)
                }
            )

    def _show_menu(self, pixel: QPoint) -> None:
        self.menu().popup(self.table.viewport().mapToGlobal(pixel))

    def menu(self) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for name in FORMATS:
            menu.addAction(tr("Copy as {format}", format=name), partial(self.copy, name))
        if self.model.sheet.edit:
            menu.addAction(tr("Paste"), self.paste)
        return menu

    def mouseDoubleClickEvent(self, _event: object) -> None:
        self.enlarge.emit()


def _too_wide() -> Any:
    raise InputError(tr("The pasted cells run past the last column."))
