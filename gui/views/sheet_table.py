"""A sheet in Qt's terms: its model, and a table that paints it and takes its keys."""

from itertools import product
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QLineEdit, QTableView, QWidget

from engine.figures.kinds import Sheet
from engine.figures.typeset import subscripted
from gui import themes
from gui.keys import plain_key
from gui.lettering import lettering_in
from gui.views.pointer import DIRECTIONS
from gui.widgets import tooltip

Index = QModelIndex | QPersistentModelIndex
Key = Qt.Key
_ROOT = QModelIndex()
_SHOWN_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_TEXT, _EDIT, _TIP = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole, Qt.ItemDataRole.ToolTipRole
_FONT = Qt.ItemDataRole.FontRole
MAY_BE_CUT = 20  # characters


class SheetModel(QAbstractTableModel):
    typed = Signal(object)  # texts by (row, column)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.sheet = Sheet((), 0, lambda _row, _column: "")
        self.font = themes.current().font()  # of the headings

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
            return self.font if role == _FONT else None
        is_column = orientation == Qt.Orientation.Horizontal
        return subscripted(self.sheet.headings[section]) if is_column else str(section + 1)

    def data(self, index: Index, role: int = _TEXT) -> Any:
        if role not in (_TEXT, _EDIT, _TIP):
            return None
        text = self.sheet.cell(index.row(), index.column())
        return text if role != _TIP else tooltip(text) if len(text) > MAY_BE_CUT else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = self.sheet.edit and index.column() >= self.sheet.editable_from
        return _SHOWN_FLAGS | Qt.ItemFlag.ItemIsEditable if editable else _SHOWN_FLAGS

    def setData(self, index: Index, value: Any, _role: int = _EDIT) -> bool:
        if value != self.data(index):
            self.typed.emit({(index.row(), index.column()): value})
        return True


class SheetTable(QTableView):
    copy = Signal()
    paste = Signal()

    def __init__(self, model: SheetModel) -> None:
        super().__init__()
        self._model, self.was_refused = model, False
        self.setModel(model)

    def is_typing_from(self, row: int) -> bool:
        """Whether something has been typed, and not yet entered, in that row or a later one."""
        editor = self.indexWidget(here := self.currentIndex())
        return here.row() >= row and isinstance(editor, QLineEdit) and editor.isModified()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        sheet = self._model.sheet
        editable, clicks = bool(sheet.edit), sheet.click or sheet.click_cell
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy.emit()
        elif event.matches(QKeySequence.StandardKey.Paste):
            self.paste.emit()
        elif (self._model.sheet.click_cell and event.key() in DIRECTIONS) or (
            self._model.sheet.click and event.key() in (Key.Key_Up, Key.Key_Down)
        ):
            super().keyPressEvent(event)
        elif clicks and event.key() == Key.Key_Return and self.currentIndex().isValid():
            self.clicked.emit(self.currentIndex())
        elif (
            plain_key(event) in (Key.Key_Space, Key.Key_PageUp, Key.Key_PageDown, Key.Key_Escape)
            or not editable
        ):
            event.ignore()  # these belong to the transport
        elif event.key() in (Key.Key_Delete, Key.Key_Backspace) and self.selectionModel().hasSelection():
            area = self.selectionModel().selection().first()  # the only one
            cells = product(range(area.top(), area.bottom() + 1), range(area.left(), area.right() + 1))
            self._model.typed.emit(dict.fromkeys(cells, ""))
        else:
            super().keyPressEvent(event)
            event.accept()  # a digit that began an edit must not also reach the window's shortcuts

    def inputMethodQuery(self, query: Qt.InputMethodQuery) -> object:
        """Qt would turn the input method on over an editable cell, where it takes Space and the arrows."""
        return False if query == Qt.InputMethodQuery.ImEnabled else super().inputMethodQuery(query)

    def moveCursor(
        self, action: QAbstractItemView.CursorAction, modifiers: Qt.KeyboardModifier
    ) -> QModelIndex:
        """Tab and Enter go through the cells that can be typed in."""
        sheet, here = self._model.sheet, self.currentIndex()
        by = {self.CursorAction.MoveNext: 1, self.CursorAction.MovePrevious: -1}.get(action)
        if by is None or not sheet.length:
            return super().moveCursor(action, modifiers)
        across = len(sheet.headings) - sheet.editable_from
        place = here.row() * across + here.column() - sheet.editable_from + by if here.isValid() else 0
        row, column = divmod(place % (across * sheet.length), across)
        return self._model.index(row, sheet.editable_from + column)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """A refused cell keeps the cursor."""
        hints, moves_on = QAbstractItemDelegate.EndEditHint, not self.was_refused
        super().closeEditor(editor, hint if moves_on else hints.NoHint)
        if hint == hints.SubmitModelCache and moves_on:
            self.setCurrentIndex(self.moveCursor(self.CursorAction.MoveNext, Qt.KeyboardModifier.NoModifier))
        self.was_refused = False

    def paintEvent(self, _event: QPaintEvent) -> None:
        """In one pass. Qt's own painting would call into Python a dozen times for every cell."""
        sheet, theme, area = self._model.sheet, themes.current(), self.viewport().rect()
        rows = range(max(0, self.rowAt(0)), self.rowAt(area.bottom()) + 1 or sheet.length)
        columns = range(max(0, self.columnAt(0)), self.columnAt(area.right()) + 1 or len(sheet.headings))
        spans = [
            (column, self.columnViewportPosition(column), self.columnWidth(column)) for column in columns
        ]
        usual, length = lettering_in(self.font()), self.horizontalHeader().length()
        with QPainter(self.viewport()) as painter:
            for row in rows:
                top, height = self.rowViewportPosition(row), self.rowHeight(row)
                painter.fillRect(0, top, length, height, theme.colour("lit" if row == sheet.lit else "paper"))
                painter.fillRect(0, top + height - 1, length, 1, theme.colour("ground"))
                for column, left, width in spans:
                    letters, text = usual.fitted(sheet.cell(row, column), width - 2)
                    painter.setPen(theme.colour((sheet.tone and sheet.tone(row, column)) or "ink"))
                    letters.write(painter, left + width / 2, top + height / 2, text)
                    if sheet.edit and column >= sheet.editable_from:
                        painter.setPen(theme.colour("faint", 0.6))
                        painter.drawRect(left, top, width, height)
            painter.setPen(QPen(theme.colour("accent" if self.hasFocus() else "muted"), 2))
            if self.selectionModel().hasSelection() and (sheet.edit or self.hasFocus()):
                painter.drawRect(
                    self.visualRegionForSelection(self.selectionModel().selection())
                    .boundingRect()
                    .adjusted(1, 1, 0, 0)
                )
