"""The middle of the window: the question, up to four cards, the caption, the verdict and the transport."""

import time
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QObject, QRectF, Qt, Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from engine.core.text import tr
from engine.experiment.snapshot import Snapshot
from engine.figures.change import Change
from gui import themes, widgets
from gui.card import Card
from gui.player import Player
from gui.progress import Progress
from gui.transport import Transport
from gui.views.base import View
from gui.widgets import FittedText

GAP, WIDE = 6, 1080  # pixels; from that width the main view gets a column to itself
PAINTING_BUDGET = 0.009  # seconds of views in one frame; the others wait for the next


class Stage(QWidget):
    pasted = Signal(str)

    def __init__(self, player: Player, attempt: Callable[[Callable[[], Change]], str]) -> None:
        """`attempt` applies a change, and returns the reason if it is refused."""
        super().__init__()
        self.setObjectName("stage")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._player, self._attempt, scenario = player, attempt, player.scenario
        self.snapshot: Snapshot | None = None
        self._waiting: list[Card] = []
        self._seconds: dict[str, float] = {}  # that each panel last took to paint
        self._message = ""
        self.enlarged: Card | None = None
        self.question, self.premise = FittedText(1, 1.45, bold=True), FittedText(1, 1.0, "muted")
        self.caption, self.verdict = FittedText(2, 1.12), FittedText(1, 1.12, bold=True)
        self.verdict.setFixedHeight(round(1.6 * self.verdict.height()))  # a long one takes two smaller lines
        self._asked = player.experiment
        self.question.set_text(self._asked.question)
        self.progress, self.transport = Progress(player), Transport(player)
        self.progress.setFixedHeight(self.verdict.height())
        self.cards = [
            self._card({panel.id: tr(panel.title) for panel in slot}, tab)
            for slot, tab in zip(scenario.layout.slots, player.tabs, strict=True)
        ]

        self._views = QWidget()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 4, 10, 8)
        layout.setSpacing(2)
        for widget in (self.question, self.premise):
            layout.addWidget(widget)
        layout.addWidget(self._views, 1)
        for part in (self.caption, self.verdict, self.progress, self.transport):
            layout.addWidget(part)
        self.progress.hide()
        for card in self.cards:
            card.setParent(self._views)
        self._views.installEventFilter(self)
        self._request_panels()

    def _card(self, titles: dict[str, str], current: str) -> Card:
        card = Card(titles, current)
        card.asked.connect(self._ask)
        card.dragging.connect(self._player.set_dragging)
        card.pasted.connect(self.pasted)
        card.switched.connect(self._request_panels)
        card.enlarge.connect(lambda: self.enlarge(None if self.enlarged else card))
        return card

    def _ask(self, make: Callable[[], Change], view: View[Any] | None) -> None:
        if (problem := self._attempt(make)) and view:
            view.refused(problem)

    @property
    def visible_cards(self) -> list[Card]:
        return [self.enlarged] if self.enlarged else self.cards

    def _request_panels(self) -> None:
        self._player.note_tabs([card.panel for card in self.cards])
        self._player.show_panels(tuple(card.panel for card in self.visible_cards))

    def show_panel(self, panel: str) -> Card:
        card = next(card for card in self.cards if panel in card.panels)
        card.tabs.setCurrentIndex(card.panels.index(panel))
        if self.enlarged not in (None, card):
            self.enlarge(None)
        return card

    def enlarge(self, card: Card | None) -> None:
        self.enlarged = card
        self._arrange()
        self._request_panels()

    def _shares(self) -> list[tuple[float, float, float, float]]:
        """Each card's left, top, width and height, as shares of the whole."""
        if self.enlarged:
            return [(0, 0, 1, 1)] * len(self.cards)
        if len(self.cards) == 4 and self._views.width() >= themes.current().size(WIDE):
            return [(0, 0, 0.42, 1), (0.42, 0, 0.29, 0.58), (0.71, 0, 0.29, 0.58), (0.42, 0.58, 0.58, 0.42)]
        scenario = self._player.scenario
        main, side = scenario.layout.main_split if len(self.cards) == 4 else 1, scenario.layout.side_split
        return [
            (0, 0, 0.54, main),
            (0.54, 0, 0.46, side),
            (0.54, side, 0.46, 1 - side),
            (0, main, 0.54, 1 - main),
        ]

    def _arrange(self) -> None:
        width, height = self._views.width() + GAP, self._views.height() + GAP
        for card, (left, top, across, down) in zip(self.cards, self._shares(), strict=False):
            card.setGeometry(
                QRectF(left * width, top * height, across * width - GAP, down * height - GAP).toRect()
            )
            card.setVisible(self.enlarged in (None, card))

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._arrange()
        return False

    def tell(self, message: str, tone: str = "bad") -> None:
        """A message stands in the verdict's place until it is cleared with an empty one."""
        self._message = message
        if message:
            self.verdict.set_text(message, tone)
        elif self.snapshot:
            self.verdict.set_text(
                self.snapshot.verdict.text, "good" if self.snapshot.success else self.snapshot.verdict.tone
            )

    @property
    def drawn(self) -> bool:
        return not self._waiting and self.snapshot is self._player.worker.news.snapshot

    def refresh(self) -> None:
        """Draw as much of the newest snapshot as one frame has time for."""
        snapshot = self._player.worker.news.snapshot
        self.transport.show_state()
        on_the_way = self.progress.refresh()
        self.verdict.setVisible(not on_the_way)
        self.progress.setVisible(on_the_way)
        if self._asked is not self._player.experiment:
            self._asked = self._player.experiment
            self.question.set_text(self._asked.question)
        if snapshot is None:
            return
        if snapshot is not self.snapshot:
            self.snapshot = snapshot
            self._waiting += [card for card in self.visible_cards if card not in self._waiting]
            self.premise.set_text(snapshot.premise)
            self.caption.set_text(snapshot.caption)
            self.transport.show_snapshot(snapshot)
            if not self._message:
                self.tell("")
        self._draw_cards(snapshot)
        self._player.worker.wants_news = not self._waiting

    def _draw_cards(self, snapshot: Snapshot) -> None:
        spent = 0.0
        while self._waiting:
            card, began = self._waiting[0], time.perf_counter()
            if spent and spent + self._seconds.get(card.panel, PAINTING_BUDGET) > PAINTING_BUDGET:
                return
            if self._waiting.pop(0).panel in snapshot.figures:
                card.show_figure(snapshot.figures[card.panel])
                widgets.paint_now()
                self._seconds[card.panel] = time.perf_counter() - began
                spent += self._seconds[card.panel]

    def hold_still(self) -> None:
        for card in self.cards:
            if card.view:
                card.view.hold_still()
