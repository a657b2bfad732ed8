"""A preview of a table, in which its reading and each column's role and type can be changed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLabel,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from engine.core.origin import KIND_NAMES, Kind
from engine.core.table import Table
from engine.core.text import InputError, first_few, quoted, tr
from engine.files.columns import Column, Role
from engine.files.grid import ENCODINGS
from engine.files.reader import Source
from engine.files.reading import Reading
from gui import themes, widgets
from gui.widgets import Chooser

PREVIEW_ROWS, HEADER_ROWS, CHOOSER_ROWS, COLUMNS_AT_A_TURN = 12, 30, 2, 12
ELSEWHERE = 2  # the dialog's result beside accepted and rejected


def _gaps(source: Source) -> list[str]:
    gaps = {each: found for each in source.columns if each.role != "skip" and (found := each.gaps)}
    note = tr(
        "Gaps in {names}: {count} of the first {rows} rows. "
        "They are skipped unless “Rows with gaps” is Fill.",
        names=first_few([quoted(source.label(column)) for column in gaps]),
        count=len(set[int]().union(*gaps.values())),
        rows=len(source.row_numbers),
    )
    return [note] if gaps else []


class ColumnsDialog(QDialog):
    """It stays open if the table is refused, so that the remedy can be tried at once."""

    def __init__(
        self,
        read: Callable[[Reading], Source],
        convert: Callable[[Source], Table],
        how: Reading,
        parent: QWidget,
    ) -> None:
        source = read(how)
        super().__init__(parent)
        self.setWindowTitle(tr("Choose the columns"))
        self._read, self._convert, self._how, self.source = read, convert, how, source
        self.table: Table | None = None
        self._picked: list[Column] = []
        self.roles: list[Chooser] = []
        self.kinds: list[Chooser] = []
        self._next_turn = QTimer(self, singleShot=True, interval=5)
        self._next_turn.timeout.connect(self._add_choosers)
        rows = {0: tr("none")} | {row: str(row) for row in range(1, max(HEADER_ROWS, source.header_row) + 1)}
        self.header = Chooser(tr("Header row"), rows, lambda row: self._again(replace(self._how, header=row)))
        self.sheet = Chooser(
            tr("Sheet"),
            {name: name for name in source.grid.sheets},
            lambda name: self._again(replace(self._how, sheet=name, header=None)),
        )
        self.encoding = Chooser(
            tr("Encoding"), ENCODINGS, lambda name: self._again(replace(self._how, encoding=name))
        )
        top = QHBoxLayout()
        for chooser, applies in (
            (self.header, True),
            (self.sheet, source.grid.sheets),
            (self.encoding, source.grid.encoding),
        ):
            if applies:
                top.addWidget(QLabel(chooser.accessibleName()))
                top.addWidget(chooser)
                top.addSpacing(12)
        top.addStretch()
        self.preview = QTableWidget()
        self.preview.setAccessibleName(tr("Preview"))
        self.preview.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.preview.setTabKeyNavigation(False)
        self.summary, self.problem = widgets.label("", "muted"), widgets.label("", "problem")
        self._buttons, self.ok = widgets.dialog_buttons(self, tr("Use this table"))
        layout = QVBoxLayout(self)
        layout.addLayout(top)
        for part in (self.preview, self.summary, self.problem, self._buttons):
            layout.addWidget(part)
        self.resize(themes.current().size(780), themes.current().size(500))
        self._fill()

    def offer(self, elsewhere: str) -> None:
        button = self._buttons.addButton(elsewhere, QDialogButtonBox.ButtonRole.ResetRole)
        button.clicked.connect(lambda: self.done(ELSEWHERE))

    def _again(self, how: Reading) -> None:
        try:
            self.source, self._how = self._read(how), how
        except InputError as error:
            self._fill()
            self._refuse(error)
        else:
            self._fill()

    def _refuse(self, error: InputError) -> None:
        self.problem.setText(str(error))
        self.problem.show()

    def _fill(self) -> None:
        source, preview = self.source, self.preview
        self.header.show_value(source.header_row)
        self.sheet.show_value(next(iter(source.grid.sheets), None))
        self.encoding.show_value(source.grid.encoding)
        numbers = source.row_numbers[:PREVIEW_ROWS]
        preview.clear()
        preview.setRowCount(CHOOSER_ROWS + len(numbers))
        preview.setColumnCount(len(source.columns))
        preview.setHorizontalHeaderLabels([source.label(column)[:40] for column in source.columns])
        preview.setVerticalHeaderLabels([tr("Role"), tr("Type"), *map(str, numbers)])
        for at, column in enumerate(source.columns):
            for row, text in enumerate(column.cells[:PREVIEW_ROWS], CHOOSER_ROWS):
                item = QTableWidgetItem(text[:40])
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                preview.setItem(row, at, item)
        self.roles, self.kinds = [], []
        self._add_choosers()
        self._show_choices()

    def _add_choosers(self) -> None:
        """A few columns at a turn, since a wide table's hundreds would hold the window up."""
        source, preview, first = self.source, self.preview, len(self.roles)
        roles = {"input": tr("Input"), "target": tr("Target column"), "skip": tr("Leave out")}
        kinds = {kind: tr(name) for kind, name in KIND_NAMES.items()}
        for at, column in enumerate(source.columns[first : first + COLUMNS_AT_A_TURN], first):
            self.roles.append(Chooser(source.label(column), roles, partial(self._set_role, column)))
            self.kinds.append(Chooser(source.label(column), kinds, partial(self._set_kind, column)))
            self.roles[at].show_value(column.role)
            self.kinds[at].show_value(column.kind)
            preview.setCellWidget(0, at, self.roles[at])
            preview.setCellWidget(1, at, self.kinds[at])
            preview.resizeColumnToContents(at)
        if len(self.roles) < len(source.columns):
            self._next_turn.start()

    def _set_role(self, column: Column, role: Role) -> None:
        """A picked target replaces a guessed one, and classes are a target alone."""
        column.role = role
        if role != "skip" and not column.is_usable:
            column.kind = "number" if column.kind in ("identifier", "empty") else "category"
        if role == "target":
            self._picked.append(column)
            for other in (each for each in self.source.having("target") if each is not column):
                if other not in self._picked or {other.kind, column.kind} != {"number"}:
                    other.role = "input" if other.is_usable else "skip"
        self._show_choices()

    def _set_kind(self, column: Column, kind: Kind) -> None:
        column.kind = kind
        column.role = "skip" if not column.is_usable else "input" if column.role == "skip" else column.role
        self._show_choices()

    def _show_choices(self) -> None:
        source, theme = self.source, themes.current()
        for column, role, kind in zip(source.columns, self.roles, self.kinds, strict=False):
            role.show_value(column.role)
            kind.show_value(column.kind)
        for at, column in enumerate(source.columns):
            for row in range(CHOOSER_ROWS, self.preview.rowCount()):
                if item := self.preview.item(row, at):
                    item.setForeground(theme.colour("muted" if column.role == "skip" else "ink"))
                    item.setBackground(theme.colour("lit" if column.role == "target" else "paper"))
        inputs, targets, skipped = (
            [quoted(source.label(column)) for column in source.having(role)]
            for role in ("input", "target", "skip")
        )
        self.ok.setEnabled(bool(inputs and targets))
        parts = [
            tr("Target: {names}.", names=first_few(targets, 6)),
            tr("Inputs: {count}.", count=len(inputs)),
        ]
        parts += [tr("Left out: {names}.", names=first_few(skipped, 6))] if skipped else []
        parts += (
            [tr("The target is a guess: check it.")] if source.having("target") == [source.proposed] else []
        )
        parts += [] if source.by_hand else _gaps(source)
        needed = tr("The table needs at least one column of inputs and one of targets.")
        self.summary.setText(" ".join(parts) if inputs and targets else needed)
        self.problem.hide()

    def accept(self) -> None:
        try:
            self.table = self._convert(self.source)
        except InputError as error:
            self._refuse(error)
        else:
            super().accept()
