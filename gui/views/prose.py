"""Formulas and short explanations."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTextBrowser, QVBoxLayout

from engine.core.text import tr
from engine.figures.kinds import Prose
from gui import themes
from gui.views.base import View


class ProseView(View[Prose]):
    def __init__(self) -> None:
        super().__init__()
        theme = themes.current()
        self.browser = QTextBrowser(openLinks=False)
        self.browser.setAccessibleName(tr("Text"))
        self.browser.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.browser.setFont(theme.font(1.05))
        self.browser.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        muted, lit = (theme.colour(role).name() for role in ("muted", "lit"))
        self.browser.document().setDefaultStyleSheet(
            f".past {{ color: {muted} }} .now {{ background: {lit} }}"
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 0, 0, 0)
        layout.addWidget(self.browser)

    def draw(self, figure: Prose) -> None:
        if self.figure is None or figure.html != self.figure.html:
            self.browser.setHtml(figure.html)
            self.browser.scrollToAnchor("now")
        self.figure = figure
