"""The main place and the two beside it, with dividers that can be dragged."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter

from gui import themes
from gui.card import Card

GAP, WHOLE = 6, 10_000
USUAL_SIDE, PROJECTED_SIDE = 240, 300  # a projector's type cannot shrink to fit
LEAST_CARD = QSize(190, 130)


class Places(QSplitter):
    def __init__(self, splits: list[float]) -> None:
        """`splits` has the first part's share at each divider, and is kept up to date."""
        super().__init__(Qt.Orientation.Horizontal)
        self.column, self._splits = QSplitter(Qt.Orientation.Vertical), splits
        self._side_needs = 0
        self.addWidget(self.column)
        for splitter in (self, self.column):
            splitter.setHandleWidth(GAP)
            splitter.setChildrenCollapsible(False)
            splitter.splitterMoved.connect(self._note_splits)

    def _note_splits(self) -> None:
        self._splits[:] = (splitter.sizes()[0] / sum(splitter.sizes()) for splitter in (self, self.column))

    def arrange(self, cards: Sequence[Card], enlarged: Card | None) -> None:
        main, *beside = cards
        self.insertWidget(0, main)
        for index, card in enumerate(beside):
            self.column.insertWidget(index, card)
        for card in cards:
            card.setMinimumSize(LEAST_CARD)
            card.setVisible(enlarged in (None, card))
        self.column.setVisible(enlarged is not main)
        needs = (card.width_for_tabs(compact=True) for card in beside)
        theme = themes.current()
        self._side_needs = max(theme.size(PROJECTED_SIDE if theme.least else USUAL_SIDE), *needs)
        self._share_out()

    def _share_out(self) -> None:
        """In a narrow window the main place gives way, so that no tab's name is cut."""
        across = min(self._splits[0], max(0.45, 1 - (self._side_needs + GAP) / max(1, self.width())))
        for splitter, share in ((self, across), (self.column, self._splits[1])):
            splitter.setSizes([round(WHOLE * share), round(WHOLE * (1 - share))])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_out()
