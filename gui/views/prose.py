"""Formulas and short explanations."""

import time

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QResizeEvent, QTextOption
from PySide6.QtWidgets import QTextBrowser, QVBoxLayout

from engine.core.text import tr
from engine.figures.kinds import Prose
from gui import themes
from gui.views.base import View

HURRY_SECONDS = 0.1  # nobody reads back through figures that come faster
SUBSCRIPT_SHARE = 2 / 3  # of its font's size, at which Qt draws one


class ProseView(View[Prose]):
    def __init__(self) -> None:
        super().__init__()
        theme = themes.current()
        self._html, self._drawn_at, self._rest = "", 0.0, QTimer(self, singleShot=True)
        self._rest.timeout.connect(self.hold_still)
        self.browser = QTextBrowser(openLinks=False)
        self.browser.setAccessibleName(tr("Text"))
        self._font = font = theme.maths_font(1.15)
        self.browser.setFont(font)
        self.browser.setTextInteractionFlags(Qt.TextInteractionFlag.LinksAccessibleByMouse)
        self.browser.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.browser.setWordWrapMode(QTextOption.WrapMode.WordWrap)  # never within a number
        self.browser.highlighted.connect(self._point)
        ink, muted, lit, accent = (theme.colour(role).name() for role in ("ink", "muted", "lit", "accent"))
        lowered = max(1.1 * font.pixelSize(), theme.least / SUBSCRIPT_SHARE)
        self.browser.document().setDefaultStyleSheet(
            f"a {{ color: {ink}; text-decoration: none }} sub {{ font-size: {lowered:.0f}px }}"
            f".past, .past a, .past-rule, .past-title {{ color: {muted} }}"
            f".now, .now-rule, .now-title {{ background: {lit} }} .now-rule {{ color: {accent} }}"
            f".past-title, .now-title {{ padding-top: {theme.size(5)}px }}"
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 0, 0, 0)
        layout.addWidget(self.browser)

    def _point(self, link: QUrl) -> None:
        self.pointed.emit(None if link.isEmpty() else tuple(map(int, link.toString().split(","))))

    def draw(self, figure: Prose) -> None:
        self.figure = figure
        if figure.in_full and time.perf_counter() - self._drawn_at < HURRY_SECONDS:
            self._show(figure.html)
            self._rest.start(round(2000 * HURRY_SECONDS))
        else:
            self.hold_still()
        # After drawing, or on a slow machine the whole text would set the pace.
        self._drawn_at = time.perf_counter()

    def hold_still(self) -> None:
        self._rest.stop()
        if figure := self.figure:
            self._show(figure.in_full() if figure.in_full else figure.html)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self.browser.setFont(self._font)
        self._fit()

    def _fit(self) -> None:
        """A term is never broken, so in a narrow place the type gives way."""
        font, least = self.browser.font(), themes.current().maths_font(0.8).pixelSize()
        document, viewport = self.browser.document(), self.browser.viewport()
        while font.pixelSize() > least and document.size().width() > viewport.width():
            font.setPixelSize(font.pixelSize() - 1)
            self.browser.setFont(font)

    def _show(self, html: str) -> None:
        if html == self._html:
            return
        # A scroll bar that came and went would have each text laid out twice.
        bar, scrolls = Qt.ScrollBarPolicy, self.browser.verticalScrollBar().maximum() > 0
        self.browser.setVerticalScrollBarPolicy(bar.ScrollBarAlwaysOn if scrolls else bar.ScrollBarAsNeeded)
        self.browser.setHtml(html)
        self._fit()
        self.browser.scrollToAnchor("now")
        self._html = html
