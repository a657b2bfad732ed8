"""The stage reads from the back of the room."""

import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QFontMetrics, QScreen
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QSlider, QWidget

from engine.scenarios import SCENARIOS
from gui import export, themes
from gui.views.gallery import GalleryView
from gui.views.plot import PlotView
from gui.widgets import FittedText
from tests.gui.driver import LEFT, Key


@pytest.fixture
def cut_short(monkeypatch):
    """Every text that is drawn with an ellipsis."""
    found, elided = set(), QFontMetrics.elidedText

    def noting(metrics, text, *more):
        if (drawn := elided(metrics, text, *more)) != text:
            found.add(text)
        return drawn

    monkeypatch.setattr(QFontMetrics, "elidedText", noting)
    return found


def data_height(view):
    if isinstance(view, GalleryView):
        tiles = view.tile_rects
        return tiles[-1].bottom() - tiles[0].top()
    return view.mapping.rect.height() if isinstance(view, PlotView) else view.height()


def least_type(widget, folder):
    export.save_picture(widget, folder / "drawn.svg")
    return min(
        map(float, re.findall(r'<text[^>]*font-size="([0-9.]+)"', (folder / "drawn.svg").read_text("utf-8")))
    )


def check_controls(user, name):
    """With every setting shown, each fits, has a name and can be reached by Tab."""
    window, side = user.window, user.window.desk.side
    user.click(side.form.more)
    assert side.form.width() <= side.width() - 20, name
    for widget in filter(QWidget.isVisible, window.centralWidget().findChildren(QWidget)):
        is_control = isinstance(widget, QAbstractButton | QComboBox | QLineEdit | QSlider)
        if isinstance(widget, FittedText):
            assert widget.fits() or not widget.text(), (name, widget.text())
        elif is_control and not widget.inherits("QTableCornerButton"):
            assert widget.accessibleName(), (name, widget)
            assert widget.focusPolicy() & Qt.FocusPolicy.TabFocus
            assert widget.parentWidget().rect().contains(widget.geometry()), (name, widget.accessibleName())
    assert [
        card.panels for card in window.desk.stage.cards if card.tabs.sizeHint().width() > card.width() - 12
    ] == []


@pytest.mark.parametrize(
    ("size", "least_height", "language"),
    [((1024, 768), 200, "en"), ((1024, 768), 200, "ja"), ((1280, 720), 400, "en"), ((1920, 1080), 648, "ja")],
)
def test_every_view_draws_the_main_one_is_large_and_no_text_is_cut(
    size, least_height, language, launch, cut_short, monkeypatch, tmp_path
):
    if language == "ja" and not themes.japanese_families():
        pytest.skip("no Japanese font is installed")
    user, presenting, faults = launch("and", size), size == (1920, 1080), {}
    window = user.window
    window.set_language(language)
    if presenting:
        monkeypatch.setattr(QScreen, "size", lambda _screen: QSize(*size))
        user.press(Key.Key_F5)
        window.showNormal()
        window.setFixedSize(*size)
    for name, scenario in SCENARIOS.items():
        window.desk.show_scenario(scenario)
        user.press(Key.Key_Down, times=3)
        stage = window.desk.stage
        found = {data_height(stage.cards[0].view)} - set(range(least_height, 2000))
        if presenting:
            found |= {least_type(stage, tmp_path)} - set(range(1080 // 45, 200))
        if size == (1024, 768):
            check_controls(user, name)
        assert window.size().toTuple() == size
        cut_short.clear()
        stage.grab()
        found |= cut_short
        for card in stage.cards:
            found |= {card.panel} if card.tabs.sizeHint().width() > card.tabs.width() else set()
            for panel in reversed(card.panels):
                view = user.view(panel)
                cut_short.clear()
                image, corner = card.grab().toImage(), view.mapTo(card, QPoint())
                drawn = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
                # In other shapes of window, a square map may begin lower.
                depth = min(120, view.height()) if size == (1280, 720) else view.height()
                inside = drawn[corner.y() :, corner.x() :][:depth:3, : view.width() : 3]
                assert len(np.unique(inside)) > 2, (name, panel)
                texts = filter(QWidget.isVisible, stage.findChildren(FittedText))
                found |= cut_short | {text.text() for text in texts if text.text() and not text.fits()}
                assert QRect(QPoint(), card.size()).contains(view.geometry())
        faults |= {name: found} if found else {}
    assert not faults, str(faults)


def test_any_view_takes_the_main_place_and_the_dividers_stay_where_they_are_dragged(launch):
    user = launch("gauss-sigmoid")
    main = user.card("regions").geometry()
    user.click(user.card("weights").promote)
    old, main = main, user.card("weights").geometry()  # narrower, so that the six tabs beside it fit
    assert (main.topLeft(), main.height()) == (old.topLeft(), old.height())
    assert user.card("regions").width() < main.width()
    handle = user.window.desk.stage.places.handle(1)
    QTest.mousePress(handle, LEFT, pos=QPoint(3, 50))
    QTest.mouseMove(handle, QPoint(-97, 50))
    QTest.mouseRelease(handle, LEFT, pos=QPoint(3, 50))
    user.open("and")
    user.open("gauss-sigmoid")
    assert user.card("weights").width() == pytest.approx(main.width() - 100, abs=3)


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
def test_a_projector_shows_both_axes_numbers_and_the_whole_verdict(size, launch, monkeypatch, tmp_path):
    user = launch("xor", size)
    monkeypatch.setattr(QScreen, "size", lambda _screen: QSize(*size))
    user.press(Key.Key_F5)
    user.window.showNormal()
    user.window.setFixedSize(*size)
    user.press(Key.Key_Down, times=4)
    export.save_picture(user.view("regions"), tmp_path / "drawn.svg")
    assert re.findall(r">([^<]+)</text>", (tmp_path / "drawn.svg").read_text("utf-8")).count("1") == 2
    assert user.window.desk.stage.verdict.fits()


@pytest.mark.parametrize("preset", ["cliff", "russell-norvig"])
def test_arithmetic_fits_across_a_small_window(preset, launch):
    user = launch("gridworld", (1024, 768))
    user.window.desk.attempt(lambda: SCENARIOS["gridworld"].setup.preset(preset).change)
    user.press(Key.Key_Down, times=3)
    browser = user.view("formulas").browser
    assert "×" in browser.toPlainText()
    assert browser.document().size().width() <= browser.viewport().width()
