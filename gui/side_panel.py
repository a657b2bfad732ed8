"""The right of the window: the settings and the lesson."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QScrollArea, QTabWidget, QVBoxLayout, QWidget

from engine.core.text import tr
from engine.experiment.scenario import CURVE_IDS
from gui import themes, widgets
from gui.form import Attempt, Form
from gui.lesson_panel import LessonPanel
from gui.player import Player


class _Page(QScrollArea):
    def __init__(self, *parts: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        inside = QWidget()
        layout = QVBoxLayout(inside)
        layout.setContentsMargins(10, 8, 10, 8)
        for part in parts:
            layout.addWidget(part)
        layout.addStretch()
        self.setWidget(inside)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # a clicker's keys belong to the transport


class SidePanel(QTabWidget):
    def __init__(
        self,
        player: Player,
        attempt: Attempt,
        lesson: LessonPanel,
        open_sweep: Callable[[], None],
        pin: Callable[[], object],
    ) -> None:
        super().__init__()
        self.setObjectName("side")
        self.setFixedWidth(themes.current().size(216))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._player = player
        self.form, self.lesson = Form(player, attempt), lesson
        self.many_seeds = widgets.push_button(tr("Many seeds…"), open_sweep)
        self.pin = widgets.push_button(tr("Pin this run"), pin)
        self.unpin = widgets.push_button(tr("Unpin"), player.unpin)
        self.pin.setToolTip(tr("Keep this run in view as a ghost while you change a setting."))
        self.addTab(_Page(self.form, self.many_seeds, self.pin, self.unpin), tr("Settings"))
        self.addTab(_Page(lesson), tr("Lesson"))
        widgets.by_tab_only(self.tabBar(), tr("Settings and lesson"))
        self.tabBar().setFont(themes.current().font(bold=True))
        self.refresh()

    def show_lesson(self) -> None:
        self.setCurrentIndex(1)

    def turn_page(self) -> None:
        self.setCurrentIndex(1 - self.currentIndex())

    def refresh(self) -> None:
        self.form.refresh()
        is_open = not self._player.experiment.terms.withholds
        self.many_seeds.setVisible(is_open and self._player.experiment.learner.seeded)
        self.pin.setVisible(is_open and CURVE_IDS[0] in self._player.scenario.layout.panels)
        self.unpin.setVisible(bool(self._player.experiment.pins))
