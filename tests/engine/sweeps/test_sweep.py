import json
import multiprocessing
import sys
from unittest.mock import Mock

import pytest

from engine.core.text import InputError
from engine.sweeps import parallel, tally
from engine.sweeps.sweep import Sweep
from tests.helpers import experiment_of


def test_a_sweep_is_the_same_runs(command, result):
    sweep = json.loads(
        command("sweep", "xor-backprop", "--seeds", 60, "--vary", "hidden=[2],[4]", "--json")[1]
    )
    two, four = (group["successes"] for group in sweep["groups"])
    assert 39 <= two <= 55
    assert four >= 59
    one = next(run for run in sweep["runs"] if (run["value"], run["seed"]) == ("[4]", 7))
    assert one["final"]["loss"] == result("xor-backprop", "--seed", 7, hidden=[4])["final"]["loss"]


def test_varying_the_net_leaves_an_opening_preset_as_setting_it_does(command, result):
    (run,) = json.loads(command("sweep", "backprop-step", "--seeds", 1, "--vary", "hidden=3", "--json")[1])[
        "runs"
    ]
    assert run["final"]["loss"] == result("backprop-step", hidden=3)["final"]["loss"]


def test_a_sweep_keeps_what_was_set_and_the_users_table(command, result, csv_file):
    words = ["sweep", "playground", "--seeds", "1", "--epochs", "3", "--set", "rate=0.1", "--json", "--vary"]
    (run,) = json.loads(command(*words, "optimiser=adam")[1])["runs"]
    assert (
        run["final"]["loss"]
        == result("playground", "--epochs", 3, rate=0.1, optimiser="adam")["final"]["loss"]
    )
    assert "built-in data only" in command(*words, "noise=0,1", "--data", csv_file([[0, 1], [1, 2]]))[2]


@pytest.mark.parametrize("cores", [1, 2])
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_sweep_can_be_cancelled(cores):
    sweep = Sweep(experiment_of("xor-backprop"), 5000)
    for done in sweep.run(cores):
        if done == 3:
            sweep.cancel()
    assert 3 <= len(sweep.outcomes) <= 4


@pytest.mark.parametrize("method", ["fork", "spawn"] if sys.platform == "linux" else ["spawn"])
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_sweep_in_other_processes_gives_the_same_and_leaves_none(method, monkeypatch):
    def swept(cores):
        sweep = Sweep(experiment_of("value-iteration"), 6, "model", ["linear", "quadratic"], epochs=30)
        list(sweep.run(cores))
        return tally.report(sweep)

    monkeypatch.setattr(parallel, "_processes", processes := Mock(wraps=parallel._processes))
    monkeypatch.setattr(parallel, "_start_method", lambda: method)
    monkeypatch.setitem(parallel.WORTH_PROCESSES, (method, True), 2)
    assert swept(2) == swept(1)
    processes.assert_called_once()
    assert not multiprocessing.active_children()


def test_a_sweep_whose_process_is_killed_says_so(monkeypatch):
    monkeypatch.setattr(parallel, "_start_method", lambda: "spawn")
    with pytest.raises(InputError, match="was stopped"):
        for _done in Sweep(experiment_of("value-iteration"), 5000).run(2):
            for child in multiprocessing.active_children()[:1]:
                child.kill()
