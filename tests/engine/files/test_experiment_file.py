import errno
import json
import os
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.core.table import Table
from engine.core.text import InputError
from engine.experiment.report import report
from engine.experiment.session import Session
from engine.figures.change import Change
from engine.files import experiment_file
from engine.runs.run import Edit, Position
from engine.scenarios import SCENARIOS
from tests.helpers import ROOT, apply, figure, session_of

RELEASED = sorted((ROOT / "tests" / "data").glob("format-*/*.epochlab"))


def reopened(data):
    saved = experiment_file.decoded(data)
    session = Session(saved.experiment)
    session.seek(saved.position)
    return session


def saved_bytes(session):
    return experiment_file.encoded(session.experiment, session)


@pytest.mark.parametrize("name", SCENARIOS)
def test_run_file_gives_the_saved_result(name, result, tmp_path):
    path = tmp_path / "実験.epochlab"
    quick = {"first_epochs": 2} if name == "transfer" else {}
    assert result(name, "--epochs", 7, "--seed", 3, "--save", path, **quick) == result(path)


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_released_files_open_whole(path):
    old, new = json.loads(path.read_bytes()), json.loads(saved_bytes(reopened(path.read_bytes())))
    assert new.pop("settings").items() >= old.pop("settings").items()
    renewed = {"checksum": "", "version": experiment_file.VERSION}
    assert new | renewed == {"other_answers": {}} | old | renewed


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
        reopened(b'{"format": "epochlab", "version": 3}')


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
        st.sampled_from([path for path in RELEASED if path.stem in ("perceptron", "playground", "rbf")])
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
