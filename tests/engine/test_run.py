"""The contract that every scenario keeps."""

import numpy as np
import pytest

from engine import checkpoints, history, run, shelf
from engine.background import in_background
from engine.change import Change
from engine.charts import series
from engine.report import report
from engine.run import Position, Run
from engine.scenarios import SCENARIOS
from engine.snapshot import snapshot_of
from engine.text import InputError
from tests.helpers import apply, session_of

QUICK = {"transfer": {"first_epochs": 2}, "compare": {"points": 100}}


def states(session):
    return [np.asarray(frame.state).tolist() for frame in session.scene().frames]


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_scrubbed_frame_equals_a_straight_runs(name, monkeypatch):
    straight = {at: states(session_of(name, *at, **QUICK.get(name, {}))) for at in [(23,), (5, 2)]}
    monkeypatch.setattr(checkpoints, "MOST_IN_MEMORY", 4)
    session = session_of(name, **QUICK.get(name, {}))
    for epoch in (*range(1, 15), 60, 3, 41, 0, 22):
        session.seek(Position(epoch))
        session.seek(session.next_step())
    for at, expected in straight.items():
        session.seek(Position(*at))
        assert states(session) == expected


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_view_of_every_preset_draws_and_changes_nothing(name):
    scenario = SCENARIOS[name]
    for change in (Change(), *(preset.change for preset in scenario.presets)):
        session = session_of(name, **QUICK.get(name, {}))
        apply(
            session, Change({**change.settings, **QUICK.get(name, {})}, seed=change.seed, fresh=change.fresh)
        )
        for place in (session.previous_epoch, session.next_step, session.next_epoch, session.next_epoch):
            session.seek(place())
            before = states(session)
            assert snapshot_of(session, scenario.panels).figures.keys() == scenario.panels.keys()
            assert states(session) == before


@pytest.mark.parametrize("name", ["and", "backprop-step", "xor-by-hand", "xor-backprop", "hill-car"])
def test_stepping_back_retraces_stepping_forward(name):
    session, visited = session_of(name), []
    for _ in range(20):
        visited.append(session.position)
        session.seek(session.next_step())
    for position in reversed(visited):
        session.seek(session.previous_step())
        assert session.position == position


def test_memory_is_bounded_and_curves_keep_their_extremes():
    curve = np.random.default_rng(0).normal(size=(300_000, 1))
    whole, pieces = history.History(curve[0]), history.History(curve[0])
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


@pytest.fixture
def every_epoch_shelved(monkeypatch):
    monkeypatch.setattr(checkpoints, "MOST_IN_MEMORY", 4)
    monkeypatch.setattr(run, "MAX_CHUNK", 1)
    monkeypatch.setattr("engine.session.REPLAY_SECONDS", 1e-12)


@pytest.mark.parametrize("name", ["playground", "compare", "hill-car", "value-iteration"])
def test_a_jump_replays_nothing_that_is_on_the_shelf(name, every_epoch_shelved):
    session, seen = session_of(name, **QUICK.get(name, {})), []
    for epoch in range(40):
        session.seek(Position(epoch))
        seen.append([(frame.state.tobytes(), frame.record.tobytes()) for frame in session.scene().frames])
    for epoch in range(40):
        found = [each.checkpoints.nearest(epoch) for each in session.runs]
        assert {at for at, _point in found} == {epoch}
        assert [(point.state.tobytes(), point.record.tobytes()) for _at, point in found] == seen[epoch]


def test_an_edit_takes_later_checkpoints_off_the_shelf_and_spares_a_pinned_run(every_epoch_shelved):
    session = session_of("playground", 60)
    session.pin()
    session.seek(Position(20))
    apply(session, Change({"rate": 1}))
    session.seek(Position(70))
    edited = Run(*session.experiment.courses[0])
    untouched = session_of("playground").runs[0]
    for epoch in range(60):
        assert session.runs[0].checkpoints.nearest(epoch)[0] == epoch
        np.testing.assert_array_equal(session.runs[0].state_at(epoch), edited.state_at(epoch))
        np.testing.assert_array_equal(session.pinned[0].run.state_at(epoch), untouched.state_at(epoch))


def test_a_full_shelf_thins_out_evenly(monkeypatch):
    monkeypatch.setattr(shelf, "MOST_BYTES", 400_000)
    start = np.zeros(5000)
    kept = shelf.Shelf(start, seconds_apart=1.5)
    for epoch in range(1, 2001):
        kept.offer(epoch, np.where(np.arange(5000) < 400, epoch, start), np.zeros(2), 1, 1.0)
        assert kept.size <= 400_000
    found = [kept.latest(0, epoch) for epoch in range(100, 2001)]
    assert all(state[399] == epoch and state[400] == 0 for epoch, state, _record in found)
    assert np.diff([epoch for epoch, *_rest in found]).max() <= 2 * 2000 / 50  # over 100 fit at once


def test_a_full_disk_only_makes_jumps_slower(every_epoch_shelved):
    expected = [states(session_of("playground", epoch)) for epoch in range(30)]
    session = session_of("playground", 10)
    on_disk = session.runs[0].checkpoints.shelf
    on_disk._database.execute("PRAGMA max_page_count = 1")
    session.seek(Position(200))
    assert on_disk.latest(0, 200) is None
    apply(session, Change({"rate": 1}))
    for epoch in reversed(range(30)):
        session.seek(Position(epoch))
        assert states(session) == expected[epoch]


@pytest.mark.parametrize(("name", "epochs"), [("playground", 20_000), ("compare", 600), ("hill-car", 600)])
def test_drawing_while_another_thread_trains_disturbs_neither(name, epochs, monkeypatch):
    monkeypatch.setattr(checkpoints, "RECENT", 2)  # so that figures have to replay too
    session, straight = (session_of(name, **QUICK.get(name, {})) for _ in range(2))
    panels = session.experiment.scenario.panels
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
    monkeypatch.setattr(checkpoints, "MOST_IN_MEMORY", 32)
    monkeypatch.setattr(run, "MAX_CHUNK", 3)
    kept = session_of("xor-backprop", 5000).runs[0].checkpoints.epochs
    assert len(kept) <= 32
    assert max(np.diff(kept)) <= 2 * 5000 / 16


def test_a_new_rate_takes_over_in_mid_run():
    session = session_of("xor-backprop", 300, shuffle=False)
    session.seek(Position(100))
    weights = report(session)["final"]["weights"]
    apply(session, Change({"rate": 0.2}))
    assert report(session)["final"]["weights"] == weights
    session.seek(Position(150))
    assert states(session) == states(session_of("xor-backprop", 50, shuffle=False, rate=0.2, weights=weights))
    assert [entry["epoch"] for entry in report(session)["history"]] == list(range(1, 151))


def test_an_edited_weight_is_recorded_and_can_be_taken_back():
    session = session_of("xor-backprop", 40)
    original, untouched = session.experiment, states(session)
    session.seek(Position(20))
    apply(session, Change(weights={(1, 0, 2): 5.0}))
    assert report(session)["final"]["weights"][1][0][2] == 5
    session.seek(Position(40))
    assert states(session) != untouched
    session.load(original)
    session.seek(Position(40))
    assert states(session) == untouched


def test_each_model_brings_its_own_defaults():
    session = session_of("hill-car")
    apply(session, Change({"model": "cmac"}))
    assert session.experiment.settings.as_json() == SCENARIOS["hill-car"].resolve({"model": "cmac"}).as_json()
    apply(session, Change({"rate": 0.123}))
    apply(session, Change({"rival": "mlp"}))
    assert session.experiment.settings.rate == 0.123


def test_a_refused_change_changes_nothing():
    session = session_of("and", 2)
    with pytest.raises(InputError, match="needs 3 numbers"):
        apply(session, Change({"weights": "1, 2"}))
    assert report(session)["final"]["weights"] == ["0", "2", "1"]


def test_noise_at_the_edge_of_a_good_fit_is_not_blamed_on_the_rate():
    def blamed(session, epoch):
        session.seek(Position(epoch))
        return "jumps about" in snapshot_of(session, ()).verdict.text

    tuned, too_fast = session_of("gauss-sigmoid"), session_of("playground", rate=3)
    assert not any(blamed(tuned, epoch) for epoch in range(1, 201))
    assert any(blamed(too_fast, epoch) for epoch in range(1, 201))
