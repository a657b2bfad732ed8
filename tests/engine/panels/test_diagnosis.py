"""Each diagnosis, on a run that has that trouble; and that following its advice helps."""

import json
import re

import numpy as np
import pytest

from engine.core.table import Table
from engine.experiment.report import report
from engine.experiment.snapshot import snapshot_of
from engine.scenarios import SCENARIOS
from tests.helpers import session_of

DEEP = {"hidden": [4] * 8, "activation": "sigmoid"}
NAMED_RATE = "the rate that it names"
OVERFIT = SCENARIOS["playground"].setup.preset("overfit").settings


@pytest.mark.parametrize(
    ("name", "trouble", "diagnosis", "advice", "remedies"),
    [
        ("xor-backprop", {"seed": 8}, "local-minimum", "a new seed", [{"seed": 9}]),
        ("xor-backprop", {"spread": 0}, "symmetric", "at random", [{"spread": 1}]),
        ("xor-backprop", {"rate": 1000}, "rate-too-high", "Lower the rate", [{"rate": 1}]),
        ("xor-backprop", {"optimiser": "adam", "rate": 1}, "rate-too-high", "with a rate of", [NAMED_RATE]),
        ("xor-backprop", {"rate": 0.0001}, "unfinished", "too low", [NAMED_RATE]),
        ("xor-backprop", {"goal": 0.12}, "unfinished", "Lower “Stop at loss”", [{"goal": 0.001}]),
        ("xor-backprop", {"hidden": []}, "no-better-than-guess", "non-linear hidden unit", [{"hidden": [4]}]),
        (
            "playground",
            DEEP,
            "vanishing-gradient",
            "fewer layers, or ReLU or tanh",
            [{"activation": "tanh"}, {"hidden": [4, 4]}],
        ),
        ("playground", {"rate": 3}, "rate-too-high", "with a rate of", [NAMED_RATE]),
        ("playground", {"rate": 1e-6}, "unfinished", "too low", [NAMED_RATE]),
        ("playground", {"hidden": [2]}, "local-minimum", "inputs or units", [{"hidden": [8]}]),
        (
            "playground",
            {"activation": "relu", "hidden": [2], "weights": [[[-50, 1, 1], [-50, 1, -1]], [[0, 1, 1]]]},
            "dead-units",
            "tanh or more units",
            [{"activation": "tanh", "hidden": [6], "weights": []}, {"hidden": [16], "weights": []}],
        ),
        (
            "playground",
            {"dataset": "plane", "activation": "linear", "rate": 0.3},
            "diverged",
            "rate of",
            [NAMED_RATE],
        ),
    ],
)
def test_following_the_advice_succeeds(name, trouble, diagnosis, advice, remedies, result):
    def run(seed=0, **settings):
        return result(name, "--seed", seed, **settings)

    found = run(**trouble)
    assert (found["success"], found["diagnosis"], advice in found["verdict"]) == (False, diagnosis, True), (
        found["verdict"]
    )
    for remedy in remedies:
        named = re.search(r"rate of ([\d.]*\d)", found["verdict"])
        assert (
            run(**trouble | ({"rate": named[1]} if remedy == NAMED_RATE else remedy))["diagnosis"] == "good"
        )


@pytest.mark.parametrize("remedy", [{"hidden": [2]}, {"l2": 0.01}])
def test_the_advice_on_overfitting_lowers_the_test_loss(remedy, result):
    found = result("playground", **OVERFIT)
    assert (found["diagnosis"], "fewer units or an L2" in found["verdict"]) == ("overfitted", True)
    assert result("playground", **OVERFIT | remedy)["final"]["test_loss"] < found["final"]["test_loss"] / 2


@pytest.mark.parametrize("settings", [{}, {"goal": 0.0005}, {"test_share": 0}])
def test_missing_every_fraud_is_no_success_and_more_of_them_helps(settings, result, csv_file):
    def run(frauds):
        x = np.random.default_rng(0).normal(size=(10_000, 2)).round(3)
        x[:frauds] = 2 + x[:frauds] / 4
        rows = [[*inputs, "fraud" if row < frauds else "ok"] for row, inputs in enumerate(x)]
        return result("playground", "--data", csv_file(rows), "--epochs", 60, **settings)

    found = run(2)
    assert (found["success"], found["diagnosis"]) == (False, "no-better-than-guess")
    assert "“fraud”, which has only 2 of the 10,000 rows" in found["verdict"]
    assert run(500)["success"]


@pytest.mark.parametrize("rows", [20, 400])
@pytest.mark.parametrize(
    ("name", "seed"), [("playground", 0), ("playground", 1), ("playground", 2), ("rbf", 0)]
)
def test_a_price_a_thousand_times_too_large_is_named_and_mending_it_helps(name, seed, rows, result, csv_file):
    def run(slip):
        prices = [[area, 2000 * area * (slip if row == 7 else 1)] for row, area in enumerate(areas)]
        return result(name, "--seed", seed, "--data", csv_file([["area", "price"], *prices]))

    areas = np.random.default_rng(0).integers(50, 160, rows)
    found = run(1000)
    assert not found["success"]
    assert found["verdict"].startswith(
        f"Row 9 of the file (row 8 under Data) has price = {2_000_000 * areas[7]},"
    )
    assert run(1)["success"]


def test_noise_is_no_better_than_a_guess_and_a_telling_input_helps(result, csv_file):
    noise = np.random.default_rng(0).normal(size=(600, 3))
    assert result("playground", "--data", csv_file(noise))["diagnosis"] == "no-better-than-guess"
    assert result("playground", "--data", csv_file(np.c_[noise[:, -1] * 2, noise]))["success"]


@pytest.mark.parametrize("name", [name for name in SCENARIOS if name not in ("compare", "transfer")])
def test_the_colour_the_report_and_a_sweep_agree(name, command):
    for epochs in (1, min(SCENARIOS[name].timing.epochs, 1500)):
        session = session_of(name, epochs)
        (swept,) = json.loads(command("sweep", name, "--seeds", 1, "--epochs", epochs, "--json")[1])["runs"]
        assert snapshot_of(session, ()).success == report(session)["success"] == swept["success"]


def test_a_flat_fit_of_the_values_is_no_success(result):
    flat = result("value-iteration", model="knn", samples=50, neighbours=50)
    assert (flat["stop"], flat["success"], result("value-iteration")["success"]) == ("converged", False, True)


@pytest.mark.parametrize("name", ["hill-car", "puddle-world", "mountain-car"])
def test_a_short_time_limit_never_beats_the_optimum(name, result):
    run = result(name, "--epochs", 500, time_limit=10)
    assert run["final"]["mean_cost"] > run["final"]["reference_cost"]
    assert (run["success"], "cut off after 10 steps" in run["verdict"]) == (False, True)


@pytest.mark.parametrize(("rows", "slips"), [(45, 2), (90, 2), (200, 6), (30, 4)])
def test_several_slips_of_units_are_named_too(rows, slips, result, csv_file):
    areas = np.random.default_rng(rows).integers(50, 160, rows)
    prices = [[area, 2 * area * (1000 if row < slips else 1)] for row, area in enumerate(areas)]
    found = result("playground", "--data", csv_file([["area", "price"], *prices]))
    assert not found["success"]
    assert f"has price = {2000 * areas[:slips].max()}, far from the rest" in found["verdict"]


EIGHT = "4,4,4,4,4,4,4,4"


@pytest.mark.parametrize(
    ("name", "settings", "advice", "remedy"),
    [
        ("xor-backprop", {"hidden": EIGHT}, "tanh at a rate of 0.1", {"activation": "tanh", "rate": 0.1}),
        ("xor-backprop", {"hidden": EIGHT, "activation": "tanh"}, "a rate of 0.1", {"rate": 0.1}),
        ("playground", {"spread": 50}, "Start from smaller weights", {"spread": 1}),
        ("xor-backprop", {"l2": 0.1}, "The penalty", {"l2": 0}),
        ("playground", {"l1": 0.1}, "The penalty", {"l1": 0.001}),
        ("playground", {"features": "x1"}, "more inputs", {"features": "x1,x2"}),
    ],
)
def test_advice_names_what_the_user_changed(name, settings, advice, remedy, result):
    assert advice in result(name, **settings)["verdict"]
    assert result(name, **settings | remedy)["success"]


def test_the_rate_advised_after_a_divergence_does_not_diverge(result):
    assert "rate of 0.1 or less" in result("rbf", rate=100)["verdict"]
    assert result("rbf", rate=0.1)["stop"] != "diverged"


def test_a_single_row_that_is_met_is_a_success(result):
    assert [result("backprop-step", "--epochs", epochs)["success"] for epochs in (1, 10_000)] == [False, True]


def test_xor_with_every_row_on_its_side_is_not_called_a_poor_fit():
    settings = SCENARIOS["rbf"].setup.preset("xor").settings | {"centres": [[0.8, 0.9], [0, 0.1]]}
    near, wide = (report(session_of("rbf", 1, **settings | more)) for more in ({}, {"widths": [[1.5, 1.5]]}))
    assert "right side" in near["verdict"]
    assert "fit poorly" in wide["verdict"]


def test_a_run_that_hardly_beats_a_guess_says_what_the_guess_gets(result, csv_file):
    x = np.random.default_rng(0).normal(size=(400, 3))
    verdict = result("playground", "--data", csv_file(np.c_[x, np.arange(400) % 5 < 2]))["verdict"]
    assert verdict.startswith("Stopped at the best epoch.")
    assert "which gets 60% right" in verdict


@pytest.mark.parametrize(("seed", "is_named"), [(3, True), (0, False)])  # lower at the start; lower later
def test_past_the_best_epoch_no_other_than_the_starred_one_is_named(seed, is_named):
    rng = np.random.default_rng(seed)
    table = Table.of(np.column_stack([rng.normal(size=(200, 4)), rng.normal(size=200) > 0]))
    session = session_of("playground", 400, table=table, seed=seed, hidden=[3])
    named = re.findall(r"did best at epoch (\d+)", report(session)["verdict"])
    assert named == [str(session.runs[0].best.epoch)] * is_named


YEARS = Table.of([(2001, 200), (2002, 310), (2003, 390), (2004, 520)])
XOR_ROWS = Table.of([(0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 0)])


@pytest.mark.parametrize(
    ("name", "epoch", "given", "said"),
    [
        ("descent", 100, {"data": "far", "weights": [[[1.5, 0.1]]], "rate": 0.003}, "rate is too low"),
        ("descent", 100, {"table": XOR_ROWS, "weights": [[[0, 0.1, 0.1]]]}, "one linear function"),
        ("descent", 100, {"table": YEARS, "scale": False}, "narrow valley. Scale the data"),
        ("xor-backprop", 20_000, {"activation": "linear"}, "one linear function"),
        ("rbf", 1, {"fit": "least-squares", "withhold": "region"}, "not the withheld ones"),
        ("gauss-sigmoid", 30, {"target": "blank", "points": 100, "goal": 0.01}, "Converged"),
    ],
)
def test_a_verdict_names_no_cause_that_cannot_be(name, epoch, given, said):
    session = session_of(name, epoch, **given)
    assert said in report(session)["verdict"]
