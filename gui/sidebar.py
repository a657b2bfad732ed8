"""The list of scenarios, by group."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from engine.core.text import tr
from engine.scenarios import SCENARIOS
from gui import themes, widgets


class Sidebar(QListWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        theme, group = themes.current(), ""
        self.setObjectName("sidebar")
        widgets.by_tab_only(self, tr("Scenarios"))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.entries: dict[str, QListWidgetItem] = {}
        for scenario in SCENARIOS.values():
            if scenario.heading.group != group:
                group, heading = (
                    scenario.heading.group,
                    QListWidgetItem(tr(scenario.heading.group).upper(), self),
                )
                heading.setFlags(Qt.ItemFlag.NoItemFlags)
                heading.setFont(theme.font(0.77, bold=True))
            self.entries[scenario.id] = QListWidgetItem(tr(scenario.heading.title), self)
            self.entries[scenario.id].setToolTip(tr(scenario.heading.question))
        for row in range(self.count()):
            self.item(row).setSizeHint(QSize(0, theme.size(27)))
        self.setFixedWidth(theme.size(168))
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
