"""The main place and the two beside it, with dividers that can be dragged."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from gui import themes

GAP, LEAST_SIDE, WHOLE = 6, 110, 10_000


class Places(QSplitter):
    def __init__(self, splits: list[float]) -> None:
        """`splits` has the first part's share at each divider, and is kept up to date."""
        super().__init__(Qt.Orientation.Horizontal)
        self.column, self._splits = QSplitter(Qt.Orientation.Vertical), splits
        self.addWidget(self.column)
        for splitter in (self, self.column):
            splitter.setHandleWidth(GAP)
            splitter.setChildrenCollapsible(False)
            splitter.splitterMoved.connect(self._note_splits)

    def _note_splits(self) -> None:
        self._splits[:] = (splitter.sizes()[0] / sum(splitter.sizes()) for splitter in (self, self.column))

    def arrange(self, cards: Sequence[QWidget], enlarged: QWidget | None) -> None:
        main, *beside = cards
        self.insertWidget(0, main)
        for index, card in enumerate(beside):
            self.column.insertWidget(index, card)
        for card in cards:
            card.setMinimumSize(*[themes.current().size(LEAST_SIDE)] * 2)
            card.setVisible(enlarged in (None, card))
        self.column.setVisible(enlarged is not main)
        for splitter, share in zip((self, self.column), self._splits, strict=True):
            splitter.setSizes([round(WHOLE * share), round(WHOLE * (1 - share))])
