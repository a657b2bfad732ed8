import errno
import json
import os
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.core.table import MAX_COLUMNS, MAX_ROWS, Table, default_names
from engine.core.text import InputError
from engine.experiment.report import report, table_rows
from engine.experiment.saved import Saved
from engine.experiment.session import Session
from engine.experiment.snapshot import snapshot_of
from engine.figures.change import Change
from engine.files import experiment_file
from engine.files.packing import Packed, packed
from engine.learners.gaussian.tuned import SECOND_TASK, TUNED
from engine.runs.run import Edit, Position, Run
from engine.scenarios import SCENARIOS, agent_family
from tests.helpers import ROOT, apply, cells, figure, look_at, session_of, states

RELEASED = sorted((ROOT / "tests" / "data").glob("format-*/*.epochlab"))


def reopened(data):
    saved = experiment_file.decoded(data)
    session = Session(saved.experiment, saved.view)
    session.seek(saved.position)
    return session


def saved_bytes(session):
    saved = Saved(session.experiment, session.position, session.view)
    return b"".join(experiment_file.encoded(saved, experiment_file.training_of(session)))


@pytest.mark.parametrize("name", SCENARIOS)
def test_run_file_gives_the_saved_result(name, result, tmp_path):
    path = tmp_path / "実験.epochlab"
    quick = {"first_epochs": 2} if name == "transfer" else {}
    assert result(name, "--epochs", 7, "--seed", 3, "--save", path, **quick) == result(path)


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_released_files_open_whole(path):
    old, new = json.loads(path.read_bytes()), json.loads(saved_bytes(reopened(path.read_bytes())))
    assert new.pop("settings").items() >= old.pop("settings").items()
    assert new.pop("view").items() >= old.pop("view", {}).items()
    same = old.keys() - {"checksum", "version"}
    assert {key: new[key] for key in same} == {key: old[key] for key in same}


def test_there_is_a_released_file_for_each_scenario():
    assert {path.stem for path in RELEASED} == SCENARIOS.keys()


def test_edits_data_notes_and_a_position_in_mid_epoch_survive():
    table = Table(("x1<x2", "名前"), np.array([[0.0, 0], [1, 1], [2, 0]]), ("=1+1", "1/3")).with_cells(
        {(0, 0): "1/3"}
    )
    session = session_of("playground", 5, table=table, batch=1)
    apply(session, Change({"rate": "1/8"}))
    apply(session, Change(weights={(0, 1, 1): 2.5}))
    session.load(replace(session.experiment, note="宿題", locked=frozenset({"rate"})))
    session.seek(Position(9, 2))
    again = reopened(saved_bytes(session))
    assert report(again) == report(session)
    assert saved_bytes(again) == saved_bytes(session)
    with pytest.raises(InputError, match="locked: Learning rate"):
        apply(again, Change({"rate": 1}))


def test_one_file_keeps_the_practice_answers_of_each_table(result, tmp_path):
    session, path = session_of("perceptron", gate="or"), tmp_path / "homework.epochlab"
    apply(session, Change(answers={"1,1": "0", "1,2": "0"}))
    apply(session, Change({"gate": "nand"}))
    assert not session.experiment.answers
    apply(session, Change(answers={"1,1": "0"}))
    path.write_bytes(saved_bytes(session))
    marks = [result(path)["practice"], result(path, gate="or")["practice"]]
    assert [(one["table"], one["cells_right"]) for one in marks] == [("nand", 1), ("or", 2)]
    apply(session, figure(session, "data").edit({(0, 0): "2"}))  # an edited table takes its answers along
    assert session.experiment.answers == {"1,1": "0"}
    apply(session, Change(answers={"1,1": "7"}))
    apply(session, Change({"gate": "xor"}))
    assert session.experiment.other_answers == {"or": {"1,1": "0", "1,2": "0"}, "nand": {"1,1": "0"}}


def test_a_diverged_run_reopens_as_diverged():
    session = session_of("playground", 99, dataset="plane", activation="linear", hidden=[], rate=0.2)
    assert report(reopened(saved_bytes(session))) == report(session)
    assert report(session)["stop"] == "diverged"


def test_saved_weights_win_over_another_machines_rounding():
    elsewhere = session_of("xor-backprop", 50)
    weights = report(elsewhere)["final"]["weights"]
    weights[0][0][0] += 1e-9
    elsewhere.load(replace(elsewhere.experiment, edits=(Edit(50, saved=weights),)))
    elsewhere.seek(Position(50))
    assert report(reopened(saved_bytes(elsewhere)))["final"]["weights"] == weights


@pytest.mark.parametrize("name", ["and", "xor-backprop"])
def test_a_file_edited_by_hand_gives_what_its_settings_produce(name):
    contents = json.loads(saved_bytes(session_of(name, 3)))
    contents["settings"]["rate"] = 0.25
    assert report(reopened(json.dumps(contents).encode())) == report(session_of(name, 3, rate=0.25))


def test_setting_a_files_rate_keeps_its_other_edits(result, tmp_path):
    session, path = session_of("xor-backprop", 5), tmp_path / "edited.epochlab"
    apply(session, Change(weights={(0, 0, 0): 9.0}))
    experiment_file.save(session, path)
    assert result(path, "--epochs", 5, rate=0.5)["final"]["weights"][0][0][0] == 9


def test_a_newer_file_says_so():
    with pytest.raises(InputError, match="newer EpochLab"):
        reopened(b'{"format": "epochlab", "version": 4}')


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "work.epochlab"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        experiment_file.save(session_of("and"), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@settings(max_examples=200)
@given(st.data())
def test_any_damage_gives_a_result_or_a_message(data):
    path = data.draw(
        st.sampled_from(
            [path for path in RELEASED if path.stem in ("perceptron", "playground", "rbf", "hill-car")]
        )
    )
    contents = part = json.loads(path.read_bytes())
    while True:
        key = data.draw(st.sampled_from(list(part) if isinstance(part, dict) else range(len(part))))
        if not (isinstance(part[key], dict | list) and part[key] and data.draw(st.integers(0, 4))):
            break
        part = part[key]
    part[key] = data.draw(
        st.sampled_from([None, -1, 0, 3, 1e300, float("nan"), "x", "", [], [[]], {}, {"a": 1}, True])
    )
    try:
        assert report(reopened(json.dumps(contents).encode()))["scenario"] == path.stem
    except InputError as error:
        assert str(error)


def no_training(*_arguments):
    raise AssertionError("it was replayed")


@pytest.mark.parametrize(
    ("name", "epochs", "settings"),
    [
        ("xor-backprop", 30_000, {"optimiser": "adam"}),
        ("playground", 3000, {"optimiser": "momentum"}),
        ("compare", 30, {"points": 100}),
        ("transfer", 30, {"first_epochs": 2}),
        ("hill-car", 300, {"rival": "cmac"}),
        ("value-iteration", 40, {"model": "rbf"}),
        ("value-iteration", 40, {"model": "knn"}),
    ],
)
def test_a_file_opens_with_no_replay_and_goes_on_or_back_as_a_straight_run(
    name, epochs, settings, monkeypatch
):
    straight = session_of(name, epochs, **settings)
    data, expected = saved_bytes(straight), report(straight)
    with monkeypatch.context() as patch:
        patch.setattr(Run, "_fit_chunk", no_training)
        again = reopened(data)
        # These two need the whole path, which they replay in the background.
        snapshot_of(again, set(again.experiment.scenario.layout.panels) - {"surface", "gradients"})
        assert report(again) == expected
    for epoch in (epochs + 9, epochs // 2):
        for session in (straight, again):
            session.seek(Position(epoch))
        assert report(again) == report(straight)


@pytest.mark.parametrize(
    "settings",
    [
        {"rate": "1/3"},
        {"rate": 0.1, "tie": "on", "arithmetic": "float"},
        {"rate": f"1/{7**40}", "weights": f"1/{3**50}, 0, -1/{5**40}"},
    ],
)
def test_a_long_perceptron_run_opens_after_only_its_last_steps(settings, monkeypatch):
    straight, trained = session_of("xor", 6000, **settings), []
    data, expected = saved_bytes(straight), report(straight)
    assert all(
        entry["weights"] == straight.scene().learner.weights(straight.runs[0].state_at(entry["epoch"]))
        for entry in expected["history"][::50]
    )
    monkeypatch.setattr(Run, "_fit_chunk", lambda _run, epochs, *_rest: trained.append(epochs))
    again = reopened(data)
    assert report(again) == expected
    assert cells(figure(again, "steps")) == cells(figure(straight, "steps"))
    assert sum(trained) < 2000


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("perceptron", {"gate": "exercise"}),
        ("playground", {}),
        ("gauss-sigmoid", {"points": 100, "placement": "samples"}),
        ("transfer", {"first_epochs": 2}),
        ("value-iteration", {"model": "mlp"}),
    ],
)
def test_a_numpy_that_draws_differently_changes_no_saved_run(name, settings, monkeypatch):
    session, usual = session_of(name, 3, **settings), np.random.default_rng
    data, expected = (
        saved_bytes(session),
        [report(session_of(name, epoch, **settings)) for epoch in (1, 3, 6)],
    )
    monkeypatch.setattr(np.random, "default_rng", lambda seed: usual([7, *np.ravel(seed)]))
    again = reopened(data)
    assert saved_bytes(again) == data
    for epoch, result in zip((1, 3, 6), expected, strict=True):
        again.seek(Position(epoch))
        assert report(again)["final"] == result["final"]
    assert report(session_of(name, 3, **settings))["final"] != expected[1]["final"]


@pytest.mark.parametrize(
    "path",
    [path for path in RELEASED if path.stem in ("compare", "transfer", "gauss-sigmoid", "hill-car")],
    ids=str,
)
def test_retuning_changes_no_saved_run(path, result, monkeypatch):
    before = result(path, "--epochs", 9)
    for model in TUNED.values():
        monkeypatch.setitem(model, "rate", 1e-4)
        monkeypatch.setitem(model, "gaussians", 16)
    monkeypatch.setitem(SECOND_TASK["rbf"], "afresh", {"rate": 1})
    for found in agent_family._tuned()["hill-car"].values():
        monkeypatch.setitem(found, "actor-critic", {"rate": 1e-4})
    assert result(path, "--epochs", 9) == before


def test_saved_states_win_over_a_replay_that_rounds_otherwise():
    session = session_of("xor-backprop", 50)
    contents = json.loads(saved_bytes(session))
    last = contents["runs"][0]["states"][-1]
    last["state"] = packed(Packed(**last["state"]).array() * (1 + 1e-9))
    contents["checksum"] = experiment_file._checksum(contents, None)
    again = reopened(b"".join(experiment_file.file_bytes(contents)))
    saved = states(again)
    again.seek(Position())
    again.seek(Position(50), to_goal=True)
    assert states(again) == saved != states(session)


def test_a_state_of_the_wrong_size_never_reaches_the_kernels():
    contents = json.loads(saved_bytes(session_of("xor-backprop", 5)))
    contents["settings"]["hidden"] = [100]
    contents["checksum"] = experiment_file._checksum(contents, None)
    with pytest.raises(InputError, match="damaged at “runs”"):
        reopened(json.dumps(contents).encode())


@pytest.mark.parametrize("version", [2, 3])
def test_a_question_saved_with_its_answers_hidden_reopens_so(version):
    session = session_of("and", 1, 3)
    look_at(session, hide=True)
    session.seek(session.next_step())
    contents = json.loads(saved_bytes(session))
    if version == 2:
        contents = {key: contents[key] for key in json.loads(RELEASED[0].read_bytes())} | {"version": 2}
    assert "".join(cells(figure(reopened(json.dumps(contents).encode()), "steps"))[-1][5:]) == "?????"


@pytest.mark.parametrize("large_bytes", [0, 10**9])
def test_a_large_table_is_packed_and_comes_back_whole(large_bytes, monkeypatch):
    monkeypatch.setattr(experiment_file, "LARGE_BYTES", large_bytes)
    rng = np.random.default_rng(0)
    values = np.c_[rng.normal(size=(3000, 40)), rng.integers(0, 2, 3000)]
    table = Table(default_names(41), values, ("no", "yes"), file_rows=np.arange(3000) + 2).with_cells(
        {(7, 3): "1/3"}
    )
    data = saved_bytes(session_of("playground", table=table))
    again = experiment_file.decoded(data).experiment.table
    assert len(data) < 1.5 * values.nbytes
    assert (table_rows(again), again.file_rows.tolist()) == (table_rows(table), table.file_rows.tolist())
    with pytest.raises(InputError, match="damaged"):
        experiment_file.decoded(data.replace(b'"seed": 0', b'"seed": NaN'))
    assert 2 * 8 * MAX_ROWS * MAX_COLUMNS < experiment_file.MAX_BYTES


def test_what_could_not_be_opened_is_not_saved(tmp_path, monkeypatch):
    monkeypatch.setattr(experiment_file, "MAX_BYTES", 100)
    with pytest.raises(InputError, match="too large"):
        experiment_file.save(session_of("and"), tmp_path / "a.epochlab")
    assert not list(tmp_path.iterdir())


def test_an_old_file_with_one_input_trains_as_it_did():
    table = Table.of([[x, x * x] for x in range(9)])
    session = session_of("playground", 4, table=table)
    contents = json.loads(saved_bytes(session))
    old = {key: contents[key] for key in ("format", "scenario", "seed", "settings", "position", "table")}
    old["settings"]["features"] = ["x1^2", "sin-x2"]
    assert states(reopened(json.dumps(old | {"version": 2}).encode())) == states(session)
