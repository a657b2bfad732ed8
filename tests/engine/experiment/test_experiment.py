from dataclasses import replace

import pytest

from engine.core.text import InputError
from engine.experiment.report import report
from engine.figures.change import Change
from engine.runs.run import Position
from engine.scenarios import SCENARIOS
from tests.helpers import apply, experiment_of, session_of, states


def test_locked_data_cannot_be_swapped_for_other_built_in_data():
    session = session_of("and")
    session.load(replace(session.experiment, locked=frozenset({"table"})))
    with pytest.raises(InputError, match="locked: Rows of data"):
        apply(session, Change({"gate": "xor"}))


def test_locked_weights_stop_a_change_of_table_only_if_it_would_clear_them():
    at_zero, typed = (
        replace(experiment_of("and", weights=w), locked=frozenset({"weights"})) for w in ([], [1, 2, 3])
    )
    assert at_zero.changed(Change({"gate": "majority"}), Position())[0].settings.gate == "majority"
    with pytest.raises(InputError, match="locked: Initial weights"):
        typed.changed(Change({"gate": "majority"}), Position())


def test_changing_the_convention_keeps_the_place():
    session = session_of("and", 6)
    apply(session, Change({"tie": "on"}))
    assert (session.position, report(session)["final"]["weights"]) == (Position(6), ["-3", "2", "1"])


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
    assert (
        session.experiment.settings.as_json()
        == SCENARIOS["hill-car"].setup.resolve({"model": "cmac"}).as_json()
    )
    apply(session, Change({"rate": 0.123}))
    apply(session, Change({"rival": "mlp"}))
    assert session.experiment.settings.rate == 0.123


def test_a_refused_change_changes_nothing():
    session = session_of("and", 2)
    with pytest.raises(InputError, match="needs 3 numbers"):
        apply(session, Change({"weights": "1, 2"}))
    assert report(session)["final"]["weights"] == ["0", "2", "1"]


@pytest.mark.parametrize("path", [(1, 1, 0), (2, 0, 0), (0, 0, 3)])
def test_a_weight_that_the_net_has_lost_cannot_be_edited(path):
    experiment = experiment_of("playground", hidden=[1])
    assert experiment.changed(Change(weights={(0, 0, 2): 20.0}), Position(5))[0].edits
    with pytest.raises(InputError, match="no longer has that weight"):
        experiment.changed(Change(weights={path: 20.0}), Position(5))
