"""The list of scenarios, by group."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from engine.scenarios import SCENARIOS
from engine.text import tr
from gui import theme, widgets


class Sidebar(QListWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        look, group = theme.current(), ""
        self.setObjectName("sidebar")
        widgets.by_tab_only(self, tr("Scenarios"))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.entries: dict[str, QListWidgetItem] = {}
        for scenario in SCENARIOS.values():
            if scenario.group != group:
                group, heading = scenario.group, QListWidgetItem(tr(scenario.group).upper(), self)
                heading.setFlags(Qt.ItemFlag.NoItemFlags)
                heading.setFont(look.font(0.77, bold=True))
            self.entries[scenario.id] = QListWidgetItem(tr(scenario.title), self)
            self.entries[scenario.id].setToolTip(tr(scenario.question))
        for row in range(self.count()):
            self.item(row).setSizeHint(QSize(0, look.size(27)))
        self.setFixedWidth(look.size(168))
        self.currentItemChanged.connect(self._announce)

    def _announce(self, item: QListWidgetItem) -> None:
        for name, entry in self.entries.items():
            if entry is item:
                self.chosen.emit(name)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            super().keyPressEvent(event)
        else:
            event.ignore()  # the rest belong to the transport
