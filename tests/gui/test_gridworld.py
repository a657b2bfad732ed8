from PySide6.QtTest import QTest

from engine.figures.kinds import Texts
from tests.gui.driver import Key


def drawn_texts(user):
    return [
        text for mark in user.view("world").figure.marks if isinstance(mark, Texts) for text in mark.texts
    ]


def test_lesson_six_paint_sweep_and_drive(launch):
    user = launch("gridworld")
    user.choose(user.control("world", "Tool"), "Wall")
    user.drag("world", (2, 1), (3, 1))
    assert user.window.desk.player.experiment.settings.map[-1] == "S # # ."
    user.press(Key.Key_Down, times=2)
    assert (user.colour_at("world", 2.35, 3.6), user.colour_at("world", 0.7, 2.0)) == ("blue", "orange")
    assert {"8", "10", "−1.9"} <= set(drawn_texts(user))
    user.set("method", "Q-learning")
    user.click(user.control("world", "Drive"))
    for key in (Key.Key_Up,) * 3 + (Key.Key_Right,) * 3 + (Key.Key_Up,):
        QTest.keyClick(user.view("world"), key)  # quicker than the figures
    user.settle()
    assert user.window.desk.player.experiment.settings.moves == ("UUURRR", "U")
    assert {"5", "−0.75"} <= set(drawn_texts(user)) and "Q((1,1), ↑)" in user.caption


def test_a_pasted_map_replaces_the_old_one_and_a_closed_one_is_refused(launch):
    user = launch("gridworld")
    user.paste(user.editor("map"), 0, 1, "S . #\n. . +5")
    user.paste(user.window.desk.stage.editor.view, 1, 2, "#")
    assert user.window.desk.player.experiment.settings.map == ("S . #", ". . +5")
    assert "no way out" in user.verdict


def test_a_race_is_painted_on_either_board(launch):
    user = launch("gridworld")
    user.set("method", "Sarsa")
    user.set("rival", "Q-learning")
    user.choose(user.control("world", "Tool"), "Wall")
    user.drag("world", (3, 1))
    user.drag("world", (4, 6))
    assert user.window.desk.player.experiment.settings.map[-1] == "S . # #"
