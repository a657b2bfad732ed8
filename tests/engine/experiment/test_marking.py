import re
from dataclasses import replace
from fractions import Fraction
from html import unescape

import numpy as np
import pytest

from engine.core.table import Table
from engine.experiment.marking import marked
from engine.experiment.report import report
from engine.experiment.snapshot import snapshot_of
from engine.experiment.worksheet import worksheet
from engine.figures.change import Change
from engine.learners.network.point_clouds import XOR
from engine.runs.run import Position
from engine.scenarios.backprop_step import MAZUR
from tests.helpers import apply, cells, experiment_of, figure, filled_in, look_at, session_of

EXERCISES = [
    ("and", {}),
    ("and", {"rule": "hebb", "coding": "bipolar"}),
    ("perceptron", {"rule": "delta", "gate": "exercise", "epochs_asked": 2}),
    ("xor-by-hand", {}),
    ("xor-by-hand", {"exercise": True, "activation": "sigmoid"}),
    ("backprop-step", {"exercise": True, "decimals": 3}),
    ("backprop-step", {"table": XOR, "batch": 2, "optimiser": "adam", "rate": 0.5}),
    ("gridworld", {"map": ()}),
    ("gridworld", {"method": "sarsa", "map": "S . . +10", "moves": "RRR, RLRRR"}),
]


@pytest.mark.parametrize(("name", "settings"), EXERCISES)
def test_the_key_is_what_the_run_does_and_an_error_costs_once(name, settings):
    session = session_of(name, **settings)
    calculation = session.experiment.calculation
    key = filled_in(calculation)
    session.seek(Position(calculation.epochs))
    final, last = report(session)["final"], float(calculation.key[-1].cells[-1].value)
    if name == "gridworld":
        assert last == pytest.approx(
            final["q"][0][2]["R"]
            if "moves" in settings
            else [v for row in final["values"] for v in row if v is not None][-1]
        )
    elif name == "xor-by-hand":
        assert last == pytest.approx(final["outputs"][-1][-1])
    else:
        assert last == pytest.approx(
            final["weights"][0][-1][-1] if name == "backprop-step" else float(Fraction(final["weights"][-1]))
        )
    perfect, mistyped = marked(calculation, key), marked(calculation, key | {"1,1": "77"})
    assert (perfect.complete, perfect.score, perfect.total) == (True, len(key), len(key))
    assert (mistyped.right, mistyped.score) == (len(key) - 1, len(key) - 1)
    carried = filled_in(calculation, {(0, 0): Fraction(3)})
    assert marked(calculation, carried).score == len(key) - 1
    assert marked(calculation, {}).score == 0
    blank, answered = worksheet(session.experiment)
    empty, unanswered = (sum(cells.count("") for _epoch, cells in each.lines) for each in (blank, answered))
    assert empty >= len(key) > unanswered


def test_the_worksheet_has_every_line_that_is_marked():
    table = Table.of([[x, x == 7] for x in range(1, 8)])
    experiment = experiment_of("perceptron", table)
    (blank, key), marks = worksheet(experiment), marked(experiment.calculation, {})
    assert key.lines[-1][0] > 12
    assert sum(cells.count("") for _epoch, cells in blank.lines) == marks.total


def test_a_rounded_answer_is_right_to_the_places_asked_for():
    for decimals, typed, is_right in (
        (4, "0.3775", True),
        (4, "0.378", False),
        (2, "0.38", True),
        (2, "0.3775", True),
        (2, "0.37", False),
    ):
        calculation = experiment_of("backprop-step", decimals=decimals, **MAZUR).calculation
        assert marked(calculation, {"1,1": typed}).right == is_right


@pytest.mark.parametrize(
    ("name", "settings", "answers", "hint"),
    [
        ("and", {"rule": "hebb"}, {"1,3": "0"}, "updates on every row"),
        ("and", {"rule": "delta", "weights": "0.2, 0, 0"}, {"1,3": "0.2"}, "uses the sum z"),
        ("xor-by-hand", {}, {"1,1": "0"}, "bias was left out"),
        ("backprop-step", MAZUR, {"10,1": "-0.1385"}, "begins with y − t"),
        ("backprop-step", MAZUR, {"10,1": "0.7414"}, "slope was left out"),
        ("gridworld", {}, {"14,1": "9"}, "discount was left out"),
        ("gridworld", {"method": "q-learning", "moves": "U"}, {"1,2": "-1"}, "learning rate was left out"),
    ],
)
def test_every_calculation_knows_its_usual_slips(name, settings, answers, hint):
    assert hint in marked(experiment_of(name, **settings).calculation, answers).hint


@pytest.mark.parametrize(("name", "panel"), [("xor-by-hand", "truth-table"), ("gridworld", "steps")])
def test_hidden_answers_wait_for_the_next_step(name, panel):
    session, seen = session_of(name), []
    look_at(session, hide=True)
    for _ in range(5 if name == "xor-by-hand" else 2):
        session.seek(session.next_step())
        seen.append(cells(figure(session, panel)))
    assert seen[-2][0][-1] == "?" != seen[-1][0][-1]
    assert not any(row[-1] for row in seen[-1][1:])


def test_back_propagation_asks_before_it_tells():
    session = session_of("backprop-step")
    look_at(session, hide=True)
    for is_told in (False, False, True):
        session.seek(session.next_step())
        assert ("0.5933" in figure(session, "formulas").in_full()) == is_told


def test_a_batch_and_an_optimiser_show_how_the_change_is_reached():
    table, given = (
        Table.of([[1, 0, 0], [0, 2, 0]]),
        {"weights": [[[0, -5, -2]]], "output": "linear", "learn_bias": False},
    )
    session = session_of(
        "backprop-step", 1, table=table, batch=2, optimiser="rmsprop", beta2=0.9, epsilon=0, rate=0.3, **given
    )
    text = (
        unescape(re.sub("<[^>]*>", "", figure(session, "formulas").html))
        .replace("\u2060", "")
        .replace("\xa0", " ")
    )
    for line in (
        "∂E/∂z × ∂z/∂w",
        "((−5) × 1 + (−4) × 0) / 2 = −2.5",
        "0.9 × 0 + (1 − 0.9) × (−2.5)² = 0.625",
        "= −4.051",
    ):
        assert line in text


@pytest.mark.parametrize("name", ["and", "xor-by-hand", "backprop-step", "gridworld"])
def test_each_seed_draws_its_own_exercise_and_keeps_its_answers(name):
    session, keys = session_of(name), set()
    for _ in range(4):
        apply(session, figure(session, "practice").controls[0].press(-1))
        assert not session.experiment.answers
        apply(session, Change(answers={"1,1": "1"}))
        keys.add(tuple(filled_in(session.experiment.calculation).values()))
    assert len(keys) >= 3 and len(session.experiment.other_answers) == 3


def test_an_error_that_ends_the_run_at_once_earns_only_what_was_worked():
    calculation = experiment_of("and").calculation
    assert marked(calculation, {"4,2": "1"}).score == 0
    assert marked(calculation, filled_in(calculation, {(3, 1): Fraction(1)})).score == 19


def test_a_bias_left_alone_on_a_tie_is_not_first_taken_for_another_tie_rule():
    typed = ["0", "0", "0", "0", "0", "0", "0", "0", "0", "1"]
    answers = {f"{1 + at // 5},{1 + at % 5}": text for at, text in enumerate(typed)}
    assert marked(experiment_of("perceptron").calculation, answers).hint.startswith(
        "the bias was not updated"
    )


def test_the_statement_gives_every_row_that_is_asked_for():
    table = Table.of([[row, row % 2] for row in range(30)])
    calculation = experiment_of("backprop-step", table, shuffle=True).calculation
    stated = re.findall(r"Row (\d+):", " ".join(calculation.statement))
    assert set(stated) == {line.given[1] for line in calculation.key} and len(stated) == 30


@pytest.mark.parametrize(
    ("name", "settings", "said"),
    [
        ("backprop-step", {"l2": 0.1}, "biases take no penalty"),
        ("backprop-step", {"batch": 2}, "last batch is divided by 1"),
        ("backprop-step", {"anneal": 3}, "min(k − 1, 3)/3"),
        ("backprop-step", {"optimiser": "adam"}, "m and v start at 0"),
        ("backprop-step", {"scale": True}, "x = (−1.224744871392)"),  # −√1.5
        ("backprop-step", {"scale": True, "rate": 0}, "x = (−1.224744871392)"),
        ("perceptron", {"rate": "1/3"}, "such as 2/3"),
        ("perceptron", {"arithmetic": "float"}, "floating point"),
    ],
)
def test_the_question_says_what_its_key_depends_on(name, settings, said):
    def question(**settings):
        calculation = experiment_of(name, Table.of([[1, 0], [2, 1], [3, 1]]), **settings).calculation
        return " ".join([*calculation.statement, calculation.task])

    assert said in question(**settings) and said not in question()


def test_the_question_gives_a_class_as_its_targets():
    table = Table(("x", "kind"), np.array([[1.0, 2], [2, 0], [3, 1]]), ("blue", "green", "red"))
    calculation = experiment_of("backprop-step", table, output="softmax", loss="cross-entropy").calculation
    assert "Row 1:  x = 1,  kind = red  →  x = (1),  t = (0, 0, 1)" in calculation.statement


def test_a_pin_from_another_table_says_so():
    def names():
        return [mark.name for mark in snapshot_of(session, ["error"]).figures["error"].marks]

    session = session_of("xor-backprop", 3)
    session.load(session.experiment.pinning(session.experiment, session.position))
    assert "pinned" in names()
    apply(session, Change(table=Table.of([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 1]])))
    assert "other data" in names()
    session.load(replace(session.experiment, pins=()).pinning(session.experiment, Position(3)))
    apply(session, Change(table=Table.of(session.experiment.table.values)))
    assert "pinned" in names()
