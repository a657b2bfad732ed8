from itertools import count

import pytest

from engine.experiment.playback import Mode, Playback
from engine.experiment.speed import FLAT_OUT
from engine.figures.change import Change
from engine.runs import checkpoints, run
from engine.runs.run import Position
from tests.helpers import session_of, states


def playback_of(name, *position, **given):
    """On a clock that moves a twentieth of a second each time that it is read."""
    return Playback(session_of(name, *position, **given), count(step=0.05).__next__)


def finish(playback):
    while playback.seconds_to_wait() is not None:
        playback.advance()
    return playback.mode, playback.session.position


def edit(playback, **settings):
    playback.load(*playback.session.experiment.changed(Change(settings), playback.session.position))


def test_play_stops_at_convergence_then_at_the_usual_length_and_then_goes_on(result):
    playback = playback_of("xor-backprop")
    playback.speed = FLAT_OUT
    for epoch in (result("xor-backprop")["epochs"], 10_000):
        playback.play()
        assert finish(playback) == (Mode.PAUSED, Position(epoch))
    playback.play()
    for _ in range(3):
        playback.advance()
    assert (playback.playing, playback.session.position.epoch > 10_000) == (True, True)


def test_play_at_the_end_of_a_finished_run_starts_again():
    playback = playback_of("and", 6)
    playback.play()
    for _ in range(9):
        playback.advance()
    assert playback.session.position.epoch in (1, 2)
    assert finish(playback) == (Mode.PAUSED, Position(6))


@pytest.mark.parametrize(("order", "arrives"), [(Playback.pause, True), (Playback.stop, False)])
def test_pausing_a_replay_keeps_the_place_and_stopping_it_does_not(order, arrives):
    playback = playback_of("backprop-step", 50)
    edit(playback, rate=2)
    playback.advance()
    order(playback)
    assert (finish(playback)[1] == Position(50)) == arrives


@pytest.mark.parametrize("playing", [False, True])
def test_a_drag_holds_training_and_gives_it_back(playing):
    playback = playback_of("xor", 5)
    if playing:
        playback.play()
    playback.hold()
    edit(playback, rate=2)
    finish(playback)
    assert (playback.session.position, playback.playing) == (Position(5), playing)
    playback.release()
    assert finish(playback) == (Mode.PAUSED, Position(100 if playing else 5))


def test_a_step_after_an_edit_starts_from_the_place_that_the_edit_keeps():
    playback = playback_of("and", 3)
    edit(playback, tie="on")
    playback.step(lambda session: session.next_step())
    assert (playback.mode, playback.session.position) == (Mode.PAUSED, Position(4, 1))


def test_a_far_jump_back_goes_in_pieces_and_stopping_it_leaves_the_picture(monkeypatch):
    monkeypatch.setattr(checkpoints, "MOST", 2)
    monkeypatch.setattr(run, "MAX_CHUNK", 2)
    monkeypatch.setattr(run, "KERNEL_CHUNK_SECONDS", 60)  # so that a busy machine does not shorten a piece
    playback = playback_of("compare", 200, points=40)
    session, shown, left = playback.session, states(playback.session), []
    playback.go(Position(120))
    for _ in range(12):
        playback.advance()
        left.append(session.epochs_to(playback.destination))
    assert left == list(range(left[0], left[0] - 24, -2))
    playback.stop()
    assert [each.epochs_to(200) for each in session.runs] == [0] * 4
    assert (session.position, states(session)) == (Position(200), shown)
