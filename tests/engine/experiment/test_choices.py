"""What a user has chosen stays, and every other setting follows it."""

import json

import pytest

from engine.core.table import Table
from engine.figures.change import Change
from engine.files import experiment_file
from engine.scenarios import SCENARIOS
from tests.helpers import ROOT, apply, session_of


def after(name, *changes):
    session = session_of(name)
    for change in changes:
        apply(session, change if isinstance(change, Change) else Change(change))
    return session.experiment.settings


@pytest.mark.parametrize("name", ["hill-car", "puddle-world", "mountain-car"])
def test_a_q_learning_file_stays_so_under_another_model(name, result, tmp_path):
    result(name, "--epochs", 2, "--save", tmp_path / "q.epochlab", model="table", agent="q-learning")
    found = result(tmp_path / "q.epochlab", "--epochs", 0, model="cmac")["settings"]
    assert found["agent"] == "q-learning"
    assert found == result(name, "--epochs", 0, model="cmac", agent="q-learning")["settings"]


def test_an_old_file_keeps_its_agent_too(result):
    path = ROOT / "tests/data/format-1/puddle-world.epochlab"
    agents = {
        result(path, "--epochs", 0, model=model)["settings"]["agent"] for model in ("cmac", "linear", "mlp")
    }
    assert agents == {json.loads(path.read_bytes())["settings"]["agent"]}


def test_the_order_of_choices_does_not_matter():
    choices = [{"model": "mlp"}, {"rate": 0.5}, {"optimiser": "adam"}, {"target": "ring"}]
    together = SCENARIOS["gauss-sigmoid"].setup.resolve({key: one[key] for one in choices for key in one})
    assert (
        dict(after("gauss-sigmoid", *choices))
        == dict(after("gauss-sigmoid", *choices[::-1]))
        == dict(together)
    )


def test_choosing_the_default_is_a_choice_and_emptying_it_takes_that_back():
    assert after("xor-backprop", {"optimiser": "adam"}).rate == 0.01
    assert after("xor-backprop", {"rate": 1}, {"optimiser": "adam"}).rate == 1
    assert after("xor-backprop", {"rate": 1}, {"optimiser": "adam"}, {"rate": ""}).rate == 0.01


def test_a_presets_value_stays_until_its_default_moves():
    absurd = SCENARIOS["xor-backprop"].setup.preset("absurd").change
    assert after("xor-backprop", absurd, {"hidden": 3}).rate == 1000
    assert after("xor-backprop", absurd, {"optimiser": "adam"}).rate == 0.01


def test_a_choice_gives_way_only_when_it_cannot_hold():
    typed = {"weights": "1, 2, 3"}
    assert after("and", typed, {"gate": "nor"}, Change(table=Table.of([[5, 5, 1]]))).weights == (1, 2, 3)
    assert after("and", typed, {"gate": "majority"}).weights == ()
    assert after("playground", {"loss": "cross-entropy"}, {"dataset": "moons"}).loss == "cross-entropy"
    assert after("playground", {"loss": "cross-entropy"}, {"dataset": "plane"}).loss == "squared"


def test_a_worked_example_keeps_the_rest_of_itself_when_one_weight_is_typed():
    settings = after("backprop-step", {"weights": [[[1, 1, 1]] * 2] * 2})
    assert (settings.targets, settings.learn_bias) == (2, False)


def test_each_optimiser_brings_its_rate_to_a_sweep(command):
    out = command(
        "sweep", "xor-backprop", "--seeds", 20, "--vary", "optimiser=descent,momentum,adam", "--json"
    )[1]
    assert min(group["successes"] for group in json.loads(out)["groups"]) >= 12


def test_a_sweep_of_a_file_keeps_its_mid_run_settings(command, result, tmp_path):
    session, path = session_of("xor-backprop", 5), tmp_path / "a.epochlab"
    apply(session, Change({"rate": 3}))
    experiment_file.save(session, path)
    (run,) = json.loads(command("sweep", path, "--seeds", 1, "--epochs", 30, "--json")[1])["runs"]
    assert run["final"]["loss"] == result(path, "--epochs", 30)["final"]["loss"]


def test_mid_run_settings_are_kept_or_dropped_for_every_value_alike(command, result, tmp_path):
    def changed_at_five(**start):
        session = session_of("xor-backprop", 5, **start)
        apply(session, Change({"rate": 3}))
        experiment_file.save(session, path := tmp_path / f"{len(start)}.epochlab")
        return path

    def losses(*words):
        out = command("sweep", changed_at_five(), "--seeds", 1, "--epochs", 30, "--json", *words)[1]
        return [run["final"]["loss"] for run in json.loads(out)["runs"]]

    other = result(changed_at_five(hidden=3, seed=1), "--epochs", 30)["final"]["loss"]
    assert losses("--seed", 1, "--vary", "hidden=(2),(3)")[1] == other
    momentum = result(changed_at_five(optimiser="momentum"), "--epochs", 30)["final"]["loss"]
    assert losses("--vary", "optimiser=momentum") == [momentum]  # whose own default rate is another
    steady = [result("xor-backprop", "--epochs", 30, rate=rate)["final"]["loss"] for rate in (1, 2)]
    assert losses("--vary", "rate=1,2") == steady
