import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from gui import themes
from gui.dialogs.sweep import SweepDialog
from tests.gui.driver import CONTROL, LEFT, Key, wait_until


@pytest.fixture
def japanese(qapp):
    if not themes.japanese_families():
        pytest.skip("no Japanese font is installed")


def test_the_language_switches_without_losing_the_place(launch, japanese):
    user = launch("and")
    user.press(Key.Key_End)
    user.press(Key.Key_L, CONTROL)
    assert "収束" in user.verdict
    assert user.view("epochs").rows()[0][:2] == ["エポック", "バイアス"]
    user.press(Key.Key_L, CONTROL)
    assert (user.position, user.card("epochs").panel) == ((6, 0, 0), "epochs")
    assert user.verdict.startswith("Converged")


def test_many_seeds_follows_the_language_and_keeps_its_runs(launch, japanese):
    user = launch("xor-backprop")
    user.press(Key.Key_R, CONTROL)
    dialog = user.window.findChild(SweepDialog)
    user.choose(dialog.vary, "Units in each")
    QTest.keyClicks(dialog.values, "4")
    QTest.mouseClick(dialog.start, LEFT)
    for key in (Key.Key_D, Key.Key_L):
        dialog.activateWindow()
        wait_until(dialog.isActiveWindow)
        QTest.keyClick(dialog, key, CONTROL)
    assert themes.current().dark
    wait_until(lambda: not dialog.running)
    headings, counts = dialog.cards["counts"].view.rows()
    assert (headings[1], counts[1], dialog.start.text()) == ("成功", "20 / 20", "実行")
    assert (dialog.vary.currentText(), dialog.values.text()) == ("隠れ層のユニット数", "4")


def test_a_missing_font_is_explained_in_english(launch, monkeypatch):
    monkeypatch.setattr(themes, "japanese_families", list)
    user = launch("and")
    user.press(Key.Key_L, CONTROL)
    assert "fonts-noto-cjk" in user.verdict


def test_presenting_leaves_the_views_and_the_transport(launch):
    user = launch("and")
    user.press(Key.Key_F5)
    window = user.window
    assert window.isFullScreen()
    assert not any(part.isVisible() for part in (window.desk.sidebar, window.desk.side, window.menuBar()))
    user.press(Key.Key_PageDown)
    user.press(Key.Key_1)
    assert [card.isVisible() for card in window.desk.stage.cards] == [True, False, False]
    user.press(Key.Key_Escape, times=2)
    assert (window.isFullScreen(), window.desk.sidebar.isVisible(), user.position) == (False, True, (1, 1, 0))


def test_a_point_is_dragged_and_a_line_chosen_without_a_mouse(launch):
    user = launch("and")
    user.edit_cell("data", 0, 0, "0.5")
    user.edit_cell("data", 0, 1, "0.5")
    view = user.view("regions")
    view.setFocus(Qt.FocusReason.TabFocusReason)
    while abs((apart := user.pixel("regions", 0.5, 0.5) - view.pointer.geometry().center()).x()) > 4:
        user.press(Key.Key_Right if apart.x() > 0 else Key.Key_Left)
    while abs((apart := user.pixel("regions", 0.5, 0.5) - view.pointer.geometry().center()).y()) > 4:
        user.press(Key.Key_Down if apart.y() > 0 else Key.Key_Up)
    user.press(Key.Key_Right, Qt.KeyboardModifier.ShiftModifier, times=5)
    assert float(user.view("data").rows()[1][0]) > 0.5
    assert user.position == (0, 0, 0)
    user.press(Key.Key_Escape)
    user.press(Key.Key_Down)
    user.view("steps").table.setFocus(Qt.FocusReason.TabFocusReason)
    user.press(Key.Key_Down)
    user.press(Key.Key_Return)
    assert user.position == (1, 2, 0)


def test_the_theme_and_the_size_persist(launch):
    user = launch("and", (700, 600))
    user.press(Key.Key_D, CONTROL)
    user.window.close()
    again = launch("and").window
    assert again.grab().toImage().pixelColor(3, 500).lightness() < 60
    assert again.memory.preferences.value("geometry")


def test_a_guide_step_sets_the_scenario_up(launch):
    user = launch("xor-backprop")
    user.press(Key.Key_G, CONTROL)
    guide = user.window.desk.side.lesson
    user.click(guide.steps.viewport(), guide.steps.visualItemRect(guide.steps.item(1)).center())
    user.play_through()
    assert (user.verdict[:5], guide.conclusion.isVisible()) == ("Stuck", False)
    user.click(guide.reveal)
    assert "local minimum" in guide.conclusion.text()


def test_small_plots_keep_a_scale_and_their_whole_legend(launch):
    user = launch("xor-backprop", (1024, 700))
    user.press(Key.Key_End)
    for panel, entries in (("weights", 9), ("hidden-space", 2)):
        axes = user.view(panel)._axes
        assert len(axes._legend) == entries
        assert len(axes._left.ticks(axes.mapping.rect.height())) > 1
        assert len(axes._bottom.ticks(axes.mapping.rect.width())) > 1
