import numpy as np
import pytest

from engine.core.background import in_background
from engine.experiment.report import report
from engine.experiment.snapshot import snapshot_of
from engine.figures.change import Change
from engine.figures.charts import series
from engine.runs import checkpoints, history, run
from engine.runs.run import Position, Run
from tests.helpers import apply, session_of, states

QUICK = {"transfer": {"first_epochs": 2}, "compare": {"points": 100}}


def test_memory_is_bounded_and_curves_keep_their_extremes():
    curve = np.random.default_rng(0).normal(size=(300_000, 1))
    whole, pieces = (history.History(np.c_[0, curve[:1]]) for _ in range(2))
    epochs = np.arange(len(curve))
    whole.extend(epochs[1:], curve[1:])
    for first in range(1, len(curve), 777):
        pieces.extend(epochs[first : first + 777], curve[first : first + 777])
        assert len(pieces.until(10**9)) <= 2 * history.WHOLE + 777 + 500 * 8  # eight doublings
    kept = history.thinned(pieces.until(10**9), 1000)
    np.testing.assert_array_equal(kept, history.thinned(whole.until(10**9), 1000))
    assert len(kept) <= 1000
    assert (kept[:, 1].min(), kept[:, 1].max()) == (curve.min(), curve.max())


@pytest.mark.parametrize("epoch", [30, 300, 1500, 20_000])
def test_going_back_in_a_long_run_shows_the_curve_that_a_short_one_has(epoch):
    long, short = session_of("xor-backprop", 400_000), session_of("xor-backprop", epoch)
    long.seek(Position(epoch))
    found, expected = (series(session.scene().frame, 0) for session in (long, short))
    assert len(found) >= min(epoch, 200)
    np.testing.assert_array_equal(found[:-3], expected[:-3])  # the last bucket is cut short


def test_a_late_divergence_is_found_at_the_same_epoch_whatever_the_chunks(monkeypatch):
    def diverged(chunk):
        monkeypatch.setattr(run, "MAX_CHUNK", chunk)
        return report(session_of("xor-backprop", 10**5, hidden=[], output="linear", batch=4, rate=1.28))

    one_by_one = diverged(1)
    assert (one_by_one["stop"], one_by_one["epochs"] > 2000) == ("diverged", True)
    assert diverged(13) == diverged(4096) == one_by_one


@pytest.mark.parametrize("chunk", [3, 4096])
def test_the_automatic_stop_is_at_the_first_epoch_that_meets_the_goal(chunk, monkeypatch):
    monkeypatch.setattr(run, "MAX_CHUNK", chunk)
    session = session_of("xor-backprop")
    session.seek(Position(10_000), to_goal=True)
    result = report(session)
    assert result["epochs"] > 1000
    assert (
        result["final"]["loss"]
        <= 0.001
        < report(session_of("xor-backprop", result["epochs"] - 1))["final"]["loss"]
    )
    assert result["history"] == report(session_of("xor-backprop", result["epochs"]))["history"]


def test_an_edit_drops_later_checkpoints_and_spares_a_pinned_run():
    session = session_of("playground")
    for epoch in range(60):
        session.seek(Position(epoch))
    session.load(session.experiment.pinning(session.experiment, session.position))
    session.seek(Position(20))
    apply(session, Change({"rate": 1}))
    session.seek(Position(70))
    edited, untouched = Run(*session.experiment.courses[0]), session_of("playground").runs[0]
    for epoch in range(60):
        np.testing.assert_array_equal(session.runs[0].state_at(epoch), edited.state_at(epoch))
        np.testing.assert_array_equal(
            session.scene().pinned[0].run.state_at(epoch), untouched.state_at(epoch)
        )


@pytest.mark.parametrize(("name", "epochs"), [("playground", 20_000), ("compare", 600), ("hill-car", 600)])
def test_drawing_while_another_thread_trains_disturbs_neither(name, epochs, monkeypatch):
    monkeypatch.setattr(checkpoints, "RECENT", 2)  # so that figures have to replay too
    session, straight = (session_of(name, **QUICK.get(name, {})) for _ in range(2))
    panels = session.experiment.scenario.layout.panels
    snapshot_of(session, panels)
    training, seen = in_background(lambda: session.seek(Position(epochs))), {}
    while not seen or not training.done():
        shown = snapshot_of(session, panels)
        seen[shown.position] = shown.caption, shown.verdict
    training.result()
    for position, words in seen.items():
        straight.seek(position)
        expected = snapshot_of(straight, ())
        assert words == (expected.caption, expected.verdict)
    straight.seek(Position(epochs))
    assert states(session) == states(straight)


def test_checkpoints_thin_out(monkeypatch):
    monkeypatch.setattr(checkpoints, "MOST", 32)
    monkeypatch.setattr(run, "MAX_CHUNK", 3)
    kept = session_of("xor-backprop", 5000).runs[0].checkpoints.epochs
    assert len(kept) <= 32
    assert max(np.diff(kept)) <= 2 * 5000 / 16


def test_the_epoch_before_a_chunks_end_needs_no_replay():
    session = session_of("xor-backprop")
    trained = session.runs[0]
    trained.chunk = 500
    assert trained.approach(10_000) == 500
    assert trained.epochs_to(499) == 0
