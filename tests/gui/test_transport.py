import threading
import time

import pytest
from PySide6.QtCore import QPoint, QTimer
from PySide6.QtTest import QTest

from engine.experiment.report import report
from engine.runs.run import Position
from tests.gui.driver import CONTROL, Key, wait_until
from tests.helpers import long_epochs, session_of


def test_play_shows_and_converging(launch):
    user = launch("and")
    assert "no line yet" in user.card("regions").note.text()
    user.press(Key.Key_Plus, times=2)
    user.click(user.window.desk.stage.transport.buttons["play"])
    assert user.verdict.startswith("Converged in 6 epochs")
    assert [row[1:4] for row in user.view("epochs").rows()[-2:]] == [["−2", "2", "1"]] * 2
    assert (user.colour_at("regions", 1.2, 1.25), user.colour_at("regions", 0.5, 0.3)) == ("blue", "orange")
    assert user.colour_at("regions", 1.25, 0.3) == "blue" != user.colour_at("regions", 0.3, 1.25)


def test_keys_and_buttons_step_both_ways(launch):
    user = launch("and")
    keys = [
        Key.Key_Right,
        Key.Key_PageDown,
        Key.Key_Down,
        Key.Key_Down,
        Key.Key_Left,
        Key.Key_PageUp,
        Key.Key_Up,
        Key.Key_End,
        Key.Key_Home,
    ]
    for key, place in zip(
        keys, [(1, 1), (1, 2), (1, 0), (2, 0), (2, 3), (2, 2), (1, 0), (6, 0), (0, 0)], strict=True
    ):
        user.press(key)
        assert user.position[:2] == place
    for name, place in (("epoch", (1, 0)), ("step", (2, 1)), ("step-back", (1, 0)), ("epoch-back", (0, 0))):
        user.click(user.window.desk.stage.transport.buttons[name])
        assert user.position[:2] == place


def test_xor_is_named_a_cycle(launch):
    user = launch("xor")
    user.play_through()
    assert "A cycle of period 1" in user.verdict
    assert "Not linearly separable" in user.verdict
    assert [row[4] for row in user.view("epochs").rows()[1:6]] == ["2", "3", "4", "4", "4"]


def test_xor_is_learnt_and_scrubbing_changes_nothing(launch):
    user = launch("xor-backprop")
    user.play_through()
    assert user.verdict.startswith("Converged")
    assert [
        user.colour_at("regions", x, y) for x, y in [(-0.15, -0.1), (-0.1, 1.15), (1.15, -0.1), (1.15, 1.1)]
    ] == ["orange", "blue", "blue", "orange"]
    timeline = user.window.desk.stage.transport.timeline
    user.click(timeline, QPoint(timeline.width() // 10, timeline.height() // 2))
    assert 100 < user.position[0] < 1300
    found = user.window.desk.player.ask(lambda playback: report(playback.session)).result(30)
    assert found["final"] == report(session_of("xor-backprop", user.position[0]))["final"]


def test_gauss_sigmoid_learns_its_discs(launch):
    user = launch("gauss-sigmoid")
    user.play_through()
    assert [user.colour_at("regions", *place) for place in [(0.4, 0.55), (-0.45, -0.4), (-0.6, 0.7)]] == [
        "blue",
        "blue",
        "orange",
    ]
    marks = user.view("centres").figure.marks
    assert [mark.radii.shape for mark in marks if hasattr(mark, "radii")] == [(64, 2)]


def test_the_hill_car_learns_and_is_animated(launch):
    user = launch("hill-car")
    user.type_into(user.window.desk.stage.transport.go_to, "4000")
    assert "from 5 of 5 starts" in user.verdict
    user.click(user.control("world", "Replay"))
    view = user.view("world")
    wait_until(lambda: view.projector.frame < 15)
    early = view.grab().toImage()
    wait_until(lambda: view.projector.frame > 25)
    assert view.grab().toImage() != early


def test_go_to_new_seed_and_reset(launch):
    user = launch("xor-backprop")
    start = user.caption
    user.press(Key.Key_G)
    user.type_into(user.window.desk.stage.transport.go_to, "12,345")
    assert user.window.desk.stage.transport.where.text() == "Epoch 12,345"
    user.press(Key.Key_Home)
    assert user.caption == start
    user.press(Key.Key_N)
    assert user.caption != start
    user.press(Key.Key_Z, CONTROL)
    assert user.caption == start


def test_each_scenario_remembers_where_it_was(launch):
    user = launch("and")
    user.press(Key.Key_Right, times=6)
    user.open("playground")
    user.press(Key.Key_Down, times=3)
    user.open("and")
    assert user.position == (2, 2, 0)
    user.open("playground")
    assert user.position == (3, 0, 0)


@pytest.mark.parametrize("name", ["xor", "playground", "hill-car"])
def test_switching_and_closing_in_mid_training(name, launch):
    user = launch(name)
    user.type_into(user.window.desk.stage.transport.go_to, "0")
    user.window.desk.player.go(user.window.desk.player.position._replace(epoch=10**9))
    wait_until(lambda: user.position[0] > 50)
    left = user.window.desk.player
    user.open("and")
    wait_until(lambda: left.settled)
    left.play()
    user.window.close()
    assert left.worker.close(5)


@pytest.mark.parametrize("key", [Key.Key_Escape, Key.Key_Space, None])
def test_a_far_jump_shows_its_progress_and_can_be_stopped(key, launch):
    user = launch("playground")
    stage = user.window.desk.stage
    QTest.keyClicks(stage.transport.go_to, "900000000\r")
    wait_until(stage.progress.isVisible)
    assert stage.progress.label.text() == "Epoch 900,000,000: on the way…"
    user.press(key) if key else user.click(stage.progress.stop)
    assert 0 < user.position[0] < 900_000_000
    assert (stage.progress.isVisible(), stage.verdict.isVisible()) == (False, True)


def test_neither_pause_nor_esc_waits_for_a_long_epoch(launch, monkeypatch):
    monkeypatch.setattr("gui.progress.PATIENCE_SECONDS", 0)
    user = launch("playground")
    player, stage = user.window.desk.player, user.window.desk.stage
    player.open_here(long_epochs(), Position())
    user.settle()
    user.press(Key.Key_Space, settle=False)
    wait_until(lambda: any(thread.name == "epochlab-job" for thread in threading.enumerate()))
    user.press(Key.Key_Space)
    assert (user.position, player.playing) == ((0, 0, 0), False)
    QTest.keyClicks(stage.transport.go_to, "1\r")
    wait_until(stage.progress.isVisible)
    assert stage.progress.bar.maximum() == 0
    user.press(Key.Key_Escape)
    assert user.position == (0, 0, 0)


def test_a_paused_window_runs_no_timer(launch):
    user = launch("playground")
    user.press(Key.Key_Down)
    wait_until(lambda: not any(timer.isActive() for timer in user.window.findChildren(QTimer)), 5)
    assert user.position == (1, 0, 0)


def test_a_late_bell_brings_no_news(launch):
    worker = launch("and").window.desk.player.worker
    news = worker.news
    worker._bell.set()
    wait_until(lambda: not worker._bell.is_set())
    time.sleep(0.1)
    assert worker.news is news


def test_divergence_is_explained(launch):
    user = launch("playground")
    user.choose(user.window.desk.side.form.presets, "A rate that diverges")
    user.play_through()
    assert user.verdict.startswith("Diverged")
    assert not user.window.desk.player.playing


def test_waiting_for_the_compiler_is_announced(launch, monkeypatch):
    user, release = launch("and"), threading.Event()
    monkeypatch.setattr("gui.clock.is_compiling", lambda: True)
    user.window.desk.player.ask(lambda _session: release.wait(30))
    wait_until(lambda: user.verdict.startswith("Compiling"))
    release.set()
    user.settle()
    assert user.verdict == ""
