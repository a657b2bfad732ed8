import json
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Perceptron as SklearnPerceptron

from engine.core.table import Table
from engine.experiment.report import report
from engine.learners.perceptron.separability import separability
from tests.helpers import ROOT, experiment_of, frame_of, session_of

CASES = json.loads((ROOT / "tests" / "data" / "perceptron-cases.json").read_text("utf-8"))


AND = [[0, 0, 0], [0, 1, 0], [1, 0, 0], [1, 1, 1]]


def column(run, key):
    return [entry[key] for entry in run["history"]]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_published_examples(case, result, csv_file):
    run = result(
        "perceptron", "--data", csv_file(case["rows"]), "--epochs", case["epochs"], **case["settings"]
    )
    assert {key: column(run, key) for key in case["expect"]} == case["expect"]


@pytest.mark.parametrize(
    ("gate", "weights", "updates"),
    [("or", "0 1 1", [1, 2, 1, 0]), ("nand", "3 -2 -1", [2, 3, 3, 2, 1, 0]), ("majority", "-1 1 1 1", None)],
)
def test_homework_keys(gate, weights, updates, result):
    run = result("perceptron", gate=gate)
    assert (run["stop"], run["final"]["weights"]) == ("converged", weights.split())
    assert updates in (None, column(run, "updates"))


def test_row_order_matters(result, csv_file):
    assert result("and", "--data", csv_file(AND[::-1]))["final"]["weights"] == ["-2", "1", "2"]


def test_xor_cycles_for_all_its_epochs(result):
    run = result("xor")
    assert (run["stop"], run["period"], run["proof_rows"]) == ("cycle", 1, [1, 2, 3, 4])
    assert column(run, "updates") == [2, 3] + [4] * 98
    assert set(column(run, "wrong")) == {2}


def test_a_long_history_is_thinned_and_still_exact(result):
    run = result("xor", "--epochs", 5000, rate="1/3")
    assert len(run["history"]) <= 1000
    assert (column(run, "epoch")[0], column(run, "epoch")[-1]) == (1, 5000)
    assert all(weights == ["1/3", "-1/3", "0"] for weights in column(run, "weights")[1:])


def test_floating_point_departs_where_the_books_say(result):
    run = result("and", tie="on", rate=0.1, arithmetic="float")
    assert (run["epochs"], run["final"]["weights"][0]) == (4, -0.20000000000000004)
    assert run["departure"] == {"epoch": 4, "row": 3}
    run = result("perceptron", "--preset", "threshold", arithmetic="float")
    assert (run["epochs"], run["final"]["weights"][1:]) == (4, pytest.approx([0.2, 0.1]))


def by_hand(rows, weights, rate, bias_input, threshold, tie, band, rule, epochs):
    low, history = min(0, *(row[-1] for row in rows)), []
    for _ in range(epochs):
        updates = 0
        for *inputs, t in rows:
            x = [bias_input, *inputs]
            z = sum(w * xi for w, xi in zip(weights, x, strict=True)) - threshold
            undecided = tie == "undecided" and abs(z) <= band
            y = 0 if undecided else 1 if z > 0 or (z == 0 and tie == "on") else low
            if undecided or y != t:
                factor = t - y if rule == "error" else 2 * (t == 1) - 1
                weights, updates = (
                    [w + rate * factor * xi for w, xi in zip(weights, x, strict=True)],
                    updates + 1,
                )
        history.append((weights, updates))
        if not updates:
            break
    return history


small = st.fractions(-2, 2, max_denominator=6)


@given(st.data())
def test_any_convention_matches_plain_fractions(data):
    inputs, low = data.draw(st.integers(1, 4)), data.draw(st.sampled_from([0, -1]))
    rows = data.draw(
        st.lists(st.tuples(*[small] * inputs, st.sampled_from([low, 1])), min_size=1, max_size=6)
    )
    settings = {
        "weights": data.draw(st.lists(small, min_size=inputs + 1, max_size=inputs + 1)),
        "rate": data.draw(st.fractions(Fraction(1, 7), 2, max_denominator=7)),
        "bias_input": data.draw(st.sampled_from([1, -1, 0])),
        "threshold": data.draw(small),
        "tie": data.draw(st.sampled_from(["off", "on", "undecided"])),
        "band": abs(data.draw(small)),
        "rule": data.draw(st.sampled_from(["error", "target"])),
    }
    typed = {(r, c): str(cell) for r, row in enumerate(rows) for c, cell in enumerate(row)}
    table = Table.of(np.zeros((len(rows), inputs + 1))).with_cells(typed)
    run = report(session_of("perceptron", 8, table=table, **settings))
    found = [(list(map(Fraction, entry["weights"])), entry["updates"]) for entry in run["history"]]
    assert found == by_hand(rows, **settings, epochs=8)


def test_the_target_rule_matches_scikit_learn(result, csv_file):
    random = np.random.default_rng(0)
    x, t = random.integers(-9, 10, (60, 5)), random.choice([-1, 1], 60)
    theirs = SklearnPerceptron(shuffle=False, max_iter=7, tol=None).fit(x, t)
    run = result(
        "perceptron",
        "--data",
        csv_file(np.column_stack([x, t])),
        "--epochs",
        7,
        tie="undecided",
        rule="target",
    )
    assert list(map(float, run["final"]["weights"])) == [*theirs.intercept_, *theirs.coef_[0]]


def verdict_on(rows, **settings):
    return separability(experiment_of("perceptron", Table.of(rows), **settings).learner)


def test_104_of_the_256_three_input_functions_are_separable():
    inputs, count = list(product((0, 1), repeat=3)), 0
    for targets in product((0, 1), repeat=8):
        rows = np.column_stack([inputs, targets])
        found = verdict_on(rows)
        count += found.kind == "separable"
        assert found.kind == "separable" or verdict_on(rows[np.array(found.rows) - 1]).kind == "inseparable"
    assert count == 104


@pytest.mark.parametrize("arithmetic", ["exact", "float"])
@pytest.mark.parametrize("size", [1, 10**7, 10**13])  # the sums fit 64 bits, do so at first, and never do
def test_a_long_tables_wrong_rows_are_counted_as_by_hand(arithmetic, size):
    rng = np.random.default_rng(size)
    rows = np.column_stack([rng.integers(-99, 100, (80, 5)) * size + 0.5, rng.integers(0, 2, 80)])
    frame = frame_of("perceptron", 3, table=Table.of(rows), arithmetic=arithmetic)
    w = frame.learner.numbers(frame.state.values)
    sums = [w[0] + sum(Fraction(x) * Fraction(wi) for x, wi in zip(row, w[1:], strict=False)) for row in rows]
    assert frame.metrics["wrong"] == sum((z > 0) != t for z, t in zip(sums, rows[:, -1], strict=True))


def test_the_rows_that_prove_a_wide_table_inseparable():
    """By Radon's theorem, d + 2 points are enough."""
    rng = np.random.default_rng(0)
    rows = np.column_stack([rng.normal(size=(150, 20)).round(2), rng.integers(0, 2, 150)])
    found = verdict_on(rows)
    assert (found.kind, len(found.rows)) == ("inseparable", 22)
    proof = rows[np.array(found.rows) - 1]
    signed = np.column_stack([np.ones(22), proof[:, :-1]]) * (2 * proof[:, -1:] - 1)
    mix = np.linalg.svd(signed.T)[2][-1]
    assert abs(np.sign(mix).sum()) == 22


def test_separability_follows_the_convention():
    nand = [[0, 0, 1], [0, 1, 1], [1, 0, 1], [1, 1, 0]]
    assert verdict_on(nand, bias_input=0) == ("inseparable", (1,))
    assert verdict_on(nand, bias_input=0, threshold=-1).kind == "separable"
    assert verdict_on([[1, 0, 0], [1, 1, 0], [1, 0, 1]]) == ("contradictory", (1, 3))
    assert verdict_on([[1e9, 0], [1e9 + 1, 1], [1e9 + 2, 0]]) == ("inseparable", (1, 2, 3))


def test_a_thousand_random_rows_get_a_short_proof():
    random = np.random.default_rng(1)
    found = verdict_on(
        np.column_stack([random.normal(size=(1000, 16)).round(2), random.integers(0, 2, 1000)])
    )
    assert found.kind == "inseparable"
    assert len(found.rows) <= 19


def test_exercises_are_short_and_follow_their_seed():
    runs = [report(session_of("perceptron", 20, seed=seed, gate="exercise")) for seed in (1, 1, 2, 3)]
    assert all(run["stop"] == "converged" and run["epochs"] in (3, 4) for run in runs)
    assert runs[0]["history"] == runs[1]["history"] != runs[2]["history"]
