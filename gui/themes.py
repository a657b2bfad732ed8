"""Colours, type and line weights."""

from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from string import Template

import numpy as np
import pyqtgraph as pg
import qtawesome
from numpy.typing import NDArray
from PySide6.QtCore import QLibraryInfo, QTranslator
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette
from PySide6.QtWidgets import QApplication
from qtawesome.iconic_font import IconicFont

from engine.core.text import ASSETS, language
from engine.figures.kinds import Colour

BASE_PIXELS = 13
_ROLES = {  # light, dark
    "ink": ("#1c2430", "#e8ecf1"),
    "muted": ("#5b6675", "#9aa6b5"),
    "faint": ("#d5dae1", "#414a57"),
    "paper": ("#ffffff", "#1d232c"),
    "chalk": ("#ffffff", "#ffffff"),
    "ground": ("#f2f4f7", "#12161c"),
    "control": ("#f2f4f7", "#2a313c"),
    "accent": ("#6741c9", "#b39bff"),
    "lit": ("#ece6fb", "#383058"),
    "good": ("#0f7b55", "#4fd1a0"),
    "bad": ("#c4302b", "#ff8079"),
    "low": ("#e07b00", "#f5a03a"),
    "middle": ("#f7f7f7", "#252b34"),
    "high": ("#1272b8", "#4aa8ee"),
}
# After Okabe and Ito's palette, which survives the common kinds of colour blindness.
_SERIES = (
    "#0f7fc4",
    "#e08a00",
    "#009e73",
    "#cc5fa0",
    "#d55e00",
    "#56b4e9",
    "#8d7bd8",
    "#8c8c3a",
    "#8a94a0",
    "#9c6b4a",
    "#a3c51f",
    "#d12f6a",
)
TAB_SIDE = 5  # pixels on each side of a tab's name


@dataclass(frozen=True)
class Theme:
    dark: bool = False
    zoom: float = 1.0  # of type and lines, for the back of the room
    least: int = 0  # pixels, below which no type goes

    def colour(self, colour: Colour, opacity: float = 1.0) -> QColor:
        """Shared, so not to be changed."""
        return _colour(self.dark, colour, opacity)

    def size(self, pixels: float) -> int:
        return round(pixels * self.zoom)

    def font(self, relative: float = 1.0, *, bold: bool = False) -> QFont:
        """Shared, so not to be changed."""
        return _font(self.type_size(BASE_PIXELS * relative), bold)

    def maths_font(self, relative: float) -> QFont:
        """Latin first: a Japanese font would set × and ∂ at full width."""
        font = QFont(self.font(relative))
        if language() == "ja":
            font.setFamilies([*font.families()[1:], font.families()[0]])
        return font

    def type_size(self, pixels: float) -> int:
        return max(self.least, self.size(pixels))

    def icon(self, name: str, colour: Colour = "ink") -> QIcon:
        icon: QIcon = _icons().icon(
            f"mdi6.{name}", color=self.colour(colour), color_disabled=self.colour("faint")
        )
        return icon

    def ramp(self, diverging: bool) -> NDArray[np.uint32]:
        return _ramp(self.dark, diverging)

    def washes(self) -> NDArray[np.uint32]:
        """The series' colours, pale enough to carry points."""
        paper = _rgb(_roles(self.dark)["paper"])
        return _packed(np.array([0.35 * _rgb(name) + 0.65 * paper for name in _SERIES]))


@cache
def _icons() -> IconicFont:
    """Only the font that is used: qtawesome's own loading installs all twelve in the user's Windows."""
    folder, icons = Path(qtawesome.__file__).parent / "fonts", IconicFont()
    font, names = (next(folder.glob(f"materialdesignicons6*.{kind}")).name for kind in ("ttf", "json"))
    icons.load_font("mdi6", font, names, str(folder))
    return icons


@cache
def _roles(dark: bool) -> dict[str, str]:
    return {role: colours[dark] for role, colours in _ROLES.items()}


@lru_cache(1024)
def _colour(dark: bool, colour: Colour, opacity: float) -> QColor:
    found = QColor(_SERIES[colour % len(_SERIES)] if isinstance(colour, int) else _roles(dark)[colour])
    found.setAlphaF(opacity)
    return found


@cache
def _font(pixels: int, bold: bool) -> QFont:
    font = QFont(QApplication.font())
    font.setPixelSize(pixels)
    font.setBold(bold)
    return font


def _rgb(name: str) -> NDArray[np.floating]:
    return np.array(list(bytes.fromhex(name[1:])), float)


def _packed(rgb: NDArray[np.floating]) -> NDArray[np.uint32]:
    red, green, blue = rgb.round().astype(np.uint32).T[:3]
    return np.asarray(0xFF000000 | red << 16 | green << 8 | blue, np.uint32)


@cache
def _ramp(dark: bool, diverging: bool) -> NDArray[np.uint32]:
    if not diverging:
        return _packed(pg.colormap.get("viridis").getLookupTable(nPts=256).astype(float))
    low, middle, high = (_rgb(_roles(dark)[role]) for role in ("low", "middle", "high"))
    # The ends stop short of the points' own colours, so that points stand out from their region.
    shares = np.linspace(-0.6, 0.6, 256)[:, None]
    return _packed(middle + np.abs(shares) * (np.where(shares < 0, low, high) - middle))


_current = Theme()


def current() -> Theme:
    return _current


def japanese_families() -> list[str]:
    families = QFontDatabase.families(QFontDatabase.WritingSystem.Japanese)
    # A Chinese or Korean font also has kana, but draws many kanji differently.
    liked = ("Yu Gothic UI", "Meiryo", "Hiragino Sans", "Noto Sans CJK JP", "Noto Sans JP", "IPAexGothic")
    return [name for name in liked if name in families] + families


@cache
def _qt_words() -> QTranslator:
    """For Qt's own file dialog and text menus."""
    translator = QTranslator(QApplication.instance())
    translator.load("qtbase_ja", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
    return translator


def apply(theme: Theme) -> None:
    """Widgets read the theme when they are built, so the window rebuilds itself after this."""
    global _current
    _current = theme
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    role, palette = QPalette.ColorRole, QPalette(theme.colour("control"), theme.colour("paper"))
    for name, roles in {
        "ink": (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        "paper": (role.Window, role.Base, role.HighlightedText, role.ToolTipBase),
        "accent": (role.Highlight, role.Accent, role.Link),
        "muted": (role.PlaceholderText,),
    }.items():
        for each in roles:
            palette.setColor(each, theme.colour(name))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, theme.colour("muted", 0.7))
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
    font.setFamilies([*(japanese_families()[:1] if language() == "ja" else []), "Noto Sans", font.family()])
    font.setPixelSize(theme.type_size(BASE_PIXELS))
    application.setFont(font)
    _font.cache_clear()
    application.setPalette(palette)
    application.removeTranslator(_qt_words())
    if language() == "ja":
        application.installTranslator(_qt_words())


def style_sheet() -> str:
    template = Template((ASSETS / "style.qss").read_text("utf-8"))
    sizes = {
        name: _current.size(pixels)
        for name, pixels in (
            ("play_radius", 18),
            ("mark", 13),
            ("knob", 16),
            ("overhang", 5),
            ("tab_side", TAB_SIDE),
        )
    }
    return template.substitute(_roles(_current.dark) | sizes, tick=(ASSETS / "tick.svg").as_posix())
