"""The middle of the window: the question, three cards, the caption, the verdict and the transport."""

import time
from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from engine.core.text import tr
from engine.experiment.snapshot import Snapshot
from engine.figures.change import Change
from engine.figures.kinds import Part
from gui import themes, widgets
from gui.card import Card
from gui.dialogs.matrix import MatrixDialog
from gui.places import Places
from gui.player import Player
from gui.progress import Progress
from gui.transport import Transport
from gui.views.base import View
from gui.widgets import FittedMaths, FittedText

MOST_LINES_ANNOUNCED = 5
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
        line = FittedMaths if scenario.is_by_hand else FittedText
        self.question, self.premise = FittedText(1, 1.35, bold=True), line(1, 1.0, "muted")
        self.caption, self.verdict = line(2, 1.08), FittedText(1, 1.08, bold=True)
        self._squeeze = 0.98 if themes.current().least else 1.25  # a projector's type cannot shrink
        if not themes.current().least:  # a long one takes two smaller lines
            self.verdict.setFixedHeight(round(1.5 * self.verdict.height()))
        self.verdict.clicked.connect(self._show_proof)
        self.words = FittedText(1, 1.2, "accent", bold=True)
        self.words.hide()
        self._asked = player.experiment
        self.question.set_text(self._asked.question)
        self.progress, self.transport = Progress(player), Transport(player)
        self.progress.setFixedHeight(self.verdict.height())
        fronts = player.tabs
        cards = [
            self._card({panel.id: tr(panel.title) for panel in slot}, fronts)
            for slot in scenario.layout.slots
        ]
        self.cards = sorted(cards, key=lambda card: fronts.index(card.panel))  # the main place's first
        self.editor: Card | None = None  # of a matrix, in a window of its own
        self.places = Places(player.splits)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 0, 10, 4)
        layout.setSpacing(2)
        for widget in (self.words, self.question, self.premise):
            layout.addWidget(widget)
        layout.addWidget(self.places, 1)
        for part in (self.caption, self.verdict, self.progress, self.transport):
            layout.addWidget(part)
        self.progress.hide()
        self._arrange()

    def _card(self, titles: dict[str, str], fronts: Sequence[str]) -> Card:
        card = Card(titles, next(panel for panel in fronts if panel in titles))
        card.promoted.connect(lambda: self.promote(card))
        card.pointed.connect(self._light)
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

    @property
    def _fed_cards(self) -> list[Card]:
        return [*self.visible_cards, *filter(None, [self.editor])]

    def _request_panels(self) -> None:
        self._player.note_tabs([card.panel for card in self.cards])
        self._player.show_panels(tuple(card.panel for card in self._fed_cards))

    def show_panel(self, panel: str) -> Card:
        card = next(card for card in self.cards if panel in card.panels)
        card.tabs.setCurrentIndex(card.panels.index(panel))
        if self.enlarged not in (None, card):
            self.enlarge(None)
        return card

    def show_panels(self, fronts: Sequence[str]) -> None:
        """One for each place."""
        self.cards = [self.show_panel(panel) for panel in fronts]
        self._arrange()

    def promote(self, card: Card) -> None:
        at = self.cards.index(card)
        self.cards[0], self.cards[at] = card, self.cards[0]
        self._arrange()

    def enlarge(self, card: Card | None) -> None:
        self.enlarged = card if card in self.cards else None
        self._arrange()

    def _arrange(self) -> None:
        for card in self.cards:
            card.promote.setVisible(card is not self.cards[0] and not self.enlarged)
        self.places.arrange(self.cards, self.enlarged)
        self._request_panels()

    def open_editor(self, key: str) -> None:
        """Beside the stage and not modal, so that the picture follows each edit."""
        self.close_editor()
        panel = self._player.scenario.layout.editors[key]
        self.editor = self._card({panel.id: tr(panel.title)}, [panel.id])
        MatrixDialog(self.editor, self, self._editor_closed).show()
        self._request_panels()

    def close_editor(self) -> None:
        if self.editor:
            self.editor.window().close()

    def _editor_closed(self) -> None:
        self._waiting, self.editor = [card for card in self._waiting if card is not self.editor], None
        self._request_panels()

    def _views(self) -> list[View[Any]]:
        return [card.view for card in self.cards if card.view]

    def _light(self, part: Part | None) -> None:
        for view in self._views():
            view.light(part)

    def _show_proof(self) -> None:
        if self.snapshot and self.snapshot.verdict.proof and not self._message:
            self.show_panel(self.snapshot.verdict.proof)

    def fit_views(self) -> None:
        for view in self._views():
            view.fit()

    def announce(self, text: str, count: str) -> None:
        """A teacher's text, as it was typed, in the question's place."""
        self.words.set_text("   ".join(filter(None, (count, text))) if text else "")
        self.words.set_lines(min(MOST_LINES_ANNOUNCED, self.words.lines_needed(self.width() * 9 // 10)))
        self.words.setVisible(bool(text))
        self.question.setVisible(not text)

    def tell(self, message: str, tone: str = "bad") -> None:
        """A message stands in the verdict's place until it is cleared with an empty one."""
        self._message = message
        if message:
            self.verdict.set_text(message, tone)
        elif self.snapshot:
            self.verdict.set_text(
                self.snapshot.verdict.text, "good" if self.snapshot.success else self.snapshot.verdict.tone
            )
        self._make_room(self.verdict)
        self.progress.setFixedHeight(self.verdict.height())

    def _make_room(self, line: FittedText) -> None:
        """A second line is kept once it has been needed, so that the views do not jump."""
        if self.isVisible() and line.lines < 2 and line.lines_needed(int(self.width() * self._squeeze)) > 1:
            line.set_lines(2)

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
            self._waiting += [card for card in self._fed_cards if card not in self._waiting]
            for card in self.cards:
                card.name_tabs(snapshot.titles)
            self.premise.set_text(snapshot.premise)
            self._make_room(self.premise)
            shapes = Qt.CursorShape
            self.verdict.setCursor(
                shapes.PointingHandCursor if snapshot.verdict.proof else shapes.ArrowCursor
            )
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
                card.show_figure(snapshot.figures[card.panel], is_racing=self._player.is_racing)
                widgets.paint_now()
                self._seconds[card.panel] = time.perf_counter() - began
                spent += self._seconds[card.panel]

    def hold_still(self) -> None:
        for view in self._views():
            view.hold_still()
