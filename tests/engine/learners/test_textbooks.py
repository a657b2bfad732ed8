"""Published exercises, and each convention against a plain numpy statement of it."""

import json
from fractions import Fraction

import numpy as np
import pytest

from engine.core.table import Table
from engine.experiment.report import report
from engine.experiment.saved import Saved
from engine.experiment.session import Session
from engine.figures.change import Change
from engine.files import experiment_file
from engine.scenarios import SCENARIOS
from tests.helpers import ROOT, apply, figure, session_of

CASES = json.loads((ROOT / "tests" / "data" / "textbook-cases.json").read_text("utf-8"))


def numbers(nested):
    if isinstance(nested, list | dict):
        return [
            n for part in (nested.values() if isinstance(nested, dict) else nested) for n in numbers(part)
        ]
    return [nested if nested is None else float(Fraction(nested))]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_published_exercise_gives_its_numbers(case, result, tmp_path):
    path = tmp_path / "rows.csv"
    path.write_text("\n".join(",".join(map(str, row)) for row in case.get("rows", ())))
    settings = {key: json.dumps(value) for key, value in case["settings"].items()}
    found = result(
        case["scenario"], "--epochs", case["epochs"], *["--data", path] * ("rows" in case), **settings
    )
    for key in case.keys() & {"weights", "values", "q"}:
        assert numbers(found["final"][key]) == pytest.approx(numbers(case[key]), abs=1e-9)
    if "squared_error" in case:
        assert found["history"][0]["squared_error"] == pytest.approx(case["squared_error"])


@pytest.mark.parametrize("rate", ["0.05", "1/3"])
def test_the_delta_rule_is_exact_on_any_targets(rate):
    rows = [(0.5, -1, 0.25), (1.5, 0.2, -2), (-0.3, 0.7, 1)]
    w, history = (
        [Fraction(0)] * 3,
        report(session_of("perceptron", 3, table=Table.of(rows), rule="delta", rate=rate))["history"],
    )
    for entry in history:
        for *x, t in ([Fraction(str(cell)) for cell in (1, *row)] for row in rows):
            error = t - sum(a * b for a, b in zip(w, x, strict=True))
            w = [a + Fraction(rate) * error * b for a, b in zip(w, x, strict=True)]
        assert list(map(Fraction, entry["weights"])) == w
    assert len(history) == 3


def test_the_delta_rule_settles_near_least_squares_or_says_that_it_diverged(result):
    settled = result("perceptron", gate="and", rule="delta", rate=0.05)
    assert (settled["stop"], settled["success"]) == ("converged", True)
    assert numbers(settled["final"]["weights"]) == pytest.approx([-0.25, 0.5, 0.5], abs=0.04)
    for arithmetic in ("exact", "float"):
        assert result("perceptron", rule="delta", rate=5, arithmetic=arithmetic)["stop"] == "diverged"


def test_hebbs_rule_needs_bipolar_inputs_for_and(result):
    binary, bipolar = (result("and", rule="hebb", coding=coding) for coding in ("binary", "bipolar"))
    assert (binary["epochs"], binary["success"], bipolar["success"]) == (1, False, True)
    assert "an input of 0 teaches nothing" in binary["verdict"]


def test_the_preset_pins_the_perceptron_against_the_delta_rule():
    session = session_of("perceptron")
    apply(session, SCENARIOS["perceptron"].setup.preset("delta").change)
    saved = experiment_file.decoded(b"".join(experiment_file.encoded(Saved(session.experiment))))
    (ghost,) = Session(saved.experiment).scene().pinned
    assert ghost.learner.shown(ghost.state.values) == ["−2", "2", "1"]
    assert "Perceptron" in [getattr(mark, "name", "") for mark in figure(session, "regions").marks]


FUNCTIONS = {
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "bipolar-sigmoid": lambda z: 2 / (1 + np.exp(-z)) - 1,
    "softmax": lambda z: np.exp(z) / np.exp(z).sum(axis=1, keepdims=True),
}
X, T = np.random.default_rng(1).normal(size=(3, 2)).round(2), np.eye(2)[[0, 1, 1]]


def losses(flat, output, loss):
    first, second = flat[:9].reshape(3, 3), flat[9:].reshape(2, 4)
    hidden = FUNCTIONS["bipolar-sigmoid"](first[:, 0] + X @ first[:, 1:].T)
    y = FUNCTIONS[output](second[:, 0] + hidden @ second[:, 1:].T)
    if loss == "cross-entropy":
        return -(T * np.log(y) + (output == "sigmoid") * (1 - T) * np.log(1 - y)).sum(axis=1)
    return ((T - y) ** 2).sum(axis=1) * {"squared": 0.5, "sum-squares": 1, "mean-squares": 1 / 2}[loss]


@pytest.mark.parametrize("by_pencil", [False, True])
@pytest.mark.parametrize(
    ("output", "loss", "reduce", "optimiser"),
    [
        ("sigmoid", "sum-squares", "sum", "descent"),
        ("softmax", "mean-squares", "mean", "momentum"),
        ("softmax", "cross-entropy", "sum", "adagrad"),
        ("sigmoid", "cross-entropy", "mean", "rmsprop"),
        ("bipolar-sigmoid", "squared", "mean", "adam"),
    ],
)
def test_each_convention_follows_finite_differences(output, loss, reduce, optimiser, by_pencil):
    w, (b1, b2, e) = np.random.default_rng(2).normal(size=17).round(2), (0.8, 0.95, 0.01)
    settings = {
        "output": output,
        "loss": loss,
        "reduce": reduce,
        "optimiser": optimiser,
        "batch": 3,
        "rate": 0.1,
    }
    settings |= {
        "beta1": b1,
        "beta2": b2,
        "epsilon": e,
        "activation": "bipolar-sigmoid",
        "round_stages": by_pencil,
    }
    weights = [w[:9].reshape(3, 3).tolist(), w[9:].reshape(2, 4).tolist()]
    session = session_of(
        "backprop-step", 3, table=Table.of(np.hstack([X, T]), 2), weights=weights, decimals=12, **settings
    )
    m = v = 0
    for n in (1, 2, 3):
        g = np.array(
            [
                getattr(np, reduce)(losses(w + h, output, loss) - losses(w - h, output, loss)) / 2e-6
                for h in 1e-6 * np.eye(17)
            ]
        )
        m = 0.9 * m + g if optimiser == "momentum" else b1 * m + (1 - b1) * g
        v = v + g**2 if optimiser == "adagrad" else b2 * v + (1 - b2) * g**2
        adam = m / (1 - b1**n) / (np.sqrt(v / (1 - b2**n)) + e)
        w = w - 0.1 * {"descent": g, "momentum": m, "adam": adam}.get(optimiser, g / (np.sqrt(v) + e))
    final = report(session)["final"]
    assert numbers(final["weights"]) == pytest.approx(w, abs=1e-7)
    assert final["loss"] == pytest.approx(losses(w, output, loss).mean())


def test_each_stage_can_be_rounded_as_by_hand():
    given = {"table": Table.of([[2, 1]]), "weights": [[[0.1, 0.5]], [[0.2, 0.3]]], "rate": 1}
    # z = 1.1, h = 0.75, z = 0.425 → 0.43, y = 0.61, δ = −0.09, δ = −0.01
    final = report(session_of("backprop-step", 1, round_stages=True, decimals=2, **given))["final"]
    assert final["weights"] == [[[0.11, 0.52]], [[0.29, 0.37]]]


@pytest.mark.parametrize("name", ["backprop-step", "xor-by-hand"])
def test_typed_weights_set_the_shape_and_a_forward_pass_needs_no_target(name, result, tmp_path):
    (tmp_path / "x.csv").write_text("1,2,3\n0,-1,1")
    weights = [[[0, 1, 1, 1], [1, 0, 2, 0], [0, 0, 0, -1]], [[1, 1, 1, 1], [0, 2, 0, 0]]]
    found = result(name, "--data", tmp_path / "x.csv", weights=weights, activation="relu", output="linear")
    assert (found["settings"]["hidden"], found["final"]["outputs"]) == ([3], [[12, 12], [1, 0]])
    assert found["final"]["weights"] == weights and "loss" not in found["final"]


def test_hidden_0_is_no_hidden_layer_and_pasted_weights_reshape_a_chosen_net(result):
    assert result("xor-backprop", "--epochs", 1, hidden=0)["final"]["parameters"] == 3
    session = session_of("xor-backprop", hidden=[5])
    apply(session, Change({"weights": [[[1, 2, 3]], [[4, 5]]]}))
    assert session.experiment.settings.hidden == (1,)


def test_an_older_files_adam_keeps_its_epsilon():
    contents = json.loads((ROOT / "tests" / "data" / "format-1" / "xor-backprop.epochlab").read_bytes())
    contents["settings"]["optimiser"] = "adam"
    assert experiment_file.decoded(json.dumps(contents).encode()).experiment.settings.epsilon_hat
