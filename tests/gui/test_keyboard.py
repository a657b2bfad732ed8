"""The window by its keys alone."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.driver import CONTROL, Key


def test_tab_goes_from_a_cards_tabs_to_its_view_and_into_more_settings(launch):
    user = launch("and")
    form, card = user.window.desk.side.form, user.window.desk.stage.cards[0]
    user.click(form.more)
    card.tabs.setFocus()
    stops = []
    while QApplication.focusWidget() is not form.more and len(stops) < 99:
        user.press(Key.Key_Tab)
        stops.append(QApplication.focusWidget())
    within = [stop for stop in stops if card.isAncestorOf(stop)]
    assert within == stops[: len(within)] and within[-1] is card.view
    user.press(Key.Key_Tab)
    assert form.isAncestorOf(QApplication.focusWidget())


def test_tab_goes_all_the_way_round_and_back(launch):
    user, stops = launch("playground"), []
    while len(stops) < 2 or stops[-1] is not stops[0]:
        user.press(Key.Key_Tab)
        stops.append(QApplication.focusWidget())
        assert len(stops) < 99
    assert {user.window.desk.sidebar, user.window.desk.side.pin, user.view("network")} <= set(stops)
    user.press(Key.Key_Backtab)
    assert QApplication.focusWidget() is stops[-2]


def test_a_matrix_editor_opens_with_the_keys_in_its_grid(launch):
    user = launch("backprop-step")
    grid = user.editor("weights")
    assert grid.window().focusWidget() is grid.table


def test_escape_drops_what_was_typed_and_undo_works_from_another_field(launch):
    user = launch("playground")
    player, noise = user.window.desk.player, user.window.desk.side.form.rows["noise"].field
    usual = player.experiment.settings.noise
    for leaving, expected in ((Key.Key_Escape, usual), (Key.Key_Tab, 0.25)):
        noise.setFocus()
        noise.selectAll()
        QTest.keyClicks(noise, "0.25")
        user.press(leaving)
        assert player.experiment.settings.noise == expected
    user.press(Key.Key_Z, CONTROL)
    assert player.experiment.settings.noise == usual
    for key in (Key.Key_Escape, Key.Key_G, Key.Key_1, Key.Key_Escape, Key.Key_G, Key.Key_3, Key.Key_Return):
        user.press(key)
    assert user.position[0] == 3


def test_a_clicker_steps_the_run_while_a_drop_down_has_the_keys(launch):
    user = launch("playground")
    user.window.desk.side.form.rows["activation"].field.setFocus()
    user.press(Key.Key_PageDown)
    assert (user.position[0], user.window.desk.player.experiment.settings.activation) == (1, "tanh")
