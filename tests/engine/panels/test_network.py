import re
from dataclasses import replace

import numpy as np
import pytest

from engine.core.numerals import parse_number
from engine.experiment.report import report
from engine.experiment.snapshot import snapshot_of
from engine.figures.kinds import Ellipses
from engine.learners.network.point_clouds import XOR
from engine.runs.run import Position
from tests.helpers import apply, cells, figure, look_at, session_of


def test_mazurs_numbers_are_written_out_stage_by_stage():
    session, seen = session_of("backprop-step"), ""
    session.show(replace(session.view, digits=9))
    for number in (
        ">0.05<",
        "0.593269992",
        "0.75136507",
        "0.298371109",
        "0.138498562",
        "0.00877135",
        "0.35891648",
        "0.149780716",
    ):
        assert number not in seen
        session.seek(session.next_step())
        assert number in (seen := figure(session, "formulas").in_full())
    assert session.position == Position(1)


def test_the_hand_built_net():
    rows = cells(figure(session_of("xor-by-hand", 1), "truth-table"))
    assert ["".join(row[:3] + row[5:7] + row[-1:]) for row in rows] == [
        "000010",
        "011111",
        "101111",
        "110100",
    ]
    assert [row[-1] for row in cells(figure(session_of("xor-by-hand", 1, 1), "truth-table"))] == [
        "0",
        "",
        "",
        "",
    ]


def test_linear_units_collapse(result):
    assert "z = −0.5 + 0·x1 + 0·x2" in result("xor-by-hand", activation="linear")["verdict"]


def test_the_map_is_not_transposed():
    settings = {"hidden": [], "output": "linear", "weights": [[[0, 1, 0]]], "scale": False}
    field = figure(session_of("playground", dataset="plane", **settings), "regions").marks[0].values
    assert np.ptp(field, axis=0).max() == 0
    assert field[0, 0] < -5 < 5 < field[0, -1]


def test_dead_units_are_flagged():
    weights = [[[-9, 1, 1], [0, 1, 1]], [[0, 1, 1]]]
    diagram = figure(session_of("xor-backprop", activation="relu", weights=weights), "network")
    assert [unit.flag for unit in diagram.columns[1]] == ["dead", ""]


def test_a_third_class_can_be_painted_and_erased():
    session, stroke = session_of("playground"), np.array([[5.5, 5.5], [5.6, 5.0]])
    for tool, classes in ((2.0, 3), ("erase", 2)):
        look_at(session, brush=tool)
        apply(session, figure(session, "regions").stroke(stroke))
        assert session.scene().learner.data.classes == classes


def test_one_taught_point_moves_rbf_nearby_and_the_sigmoid_net_afar():
    session = session_of("compare", 1)
    look_at(session, show="teach")
    far = {
        tile.title: np.ptp(tile.marks[0].values[: len(tile.marks[0].values) // 4])
        for tile in figure(session, "maps").tiles
    }
    assert far["Sigmoid net"] > 0.2
    assert far["RBF"] < 0.001  # only the bias reaches so far, and it moves all alike


def test_noise_at_the_edge_of_a_good_fit_is_not_blamed_on_the_rate():
    def blamed(session, epoch):
        session.seek(Position(epoch))
        return "jumps about" in snapshot_of(session, ()).verdict.text

    tuned, too_fast = session_of("gauss-sigmoid"), session_of("playground", rate=3)
    assert not any(blamed(tuned, epoch) for epoch in range(1, 201))
    assert any(blamed(too_fast, epoch) for epoch in range(1, 201))


@pytest.mark.parametrize("rate", [0.5, 1e-4, 37])
def test_before_and_the_change_add_up_to_after_as_shown(rate):
    session = session_of("backprop-step", 3, rate=rate)
    exact = np.concatenate([np.ravel(layer) for layer in report(session)["final"]["weights"]])
    for (_name, *texts), weight in zip(cells(figure(session, "changes")), exact, strict=True):
        before, change, after = map(parse_number, texts)
        assert (before + change, change != 0) == (after, True)
        assert float(after) == pytest.approx(weight, rel=1e-3)


@pytest.mark.parametrize(
    ("settings", "step", "words"),
    [
        ({"batch": 2}, "batch 1", "A batch of"),
        ({}, "row 1", "Row 1 comes"),
        ({"shuffle": True}, "step 1", "comes in"),
    ],
)
def test_the_transport_and_the_text_name_the_same_step(settings, step, words):
    session = session_of("backprop-step", table=XOR, **settings)
    session.seek(session.next_step())
    shown = snapshot_of(session, ())
    assert (shown.step, words in shown.caption) == (step, True)


def test_features_work_on_a_single_input(result, csv_file):
    table = csv_file([[x / 10, (x / 10) ** 2] for x in range(-30, 31)])
    plain, squared = (
        result("playground", "--data", table, hidden=[], features=each) for each in (["x1"], ["x1", "x1^2"])
    )
    assert (plain["success"], squared["success"], squared["final"]["parameters"]) == (False, True, 3)


def test_the_rule_stands_above_numbers_of_four_digits_that_break_only_between_terms():
    html = figure(session_of("backprop-step", 1), "formulas").in_full()
    rows = [re.sub("<[^>]*>|&#8288;", "", row).replace("\xa0=\xa0", "=") for row in html.split("</tr>")]
    at = rows.index("Back through the output layer")
    assert rows[at + 1].replace("\xa0", " ") == "δ=∂E/∂z = ∂E/∂y × ∂y/∂z = (y − t) × y × (1 − y)"
    assert [term.replace("\xa0", " ") for term in rows[at + 2].split(" ")] == [
        "δy₁=(0.7514 − 0.01)",
        "× 0.7514 × (1 − 0.7514)",
        "= 0.1385",
    ]


def test_rbfs_widened_gaussians_are_not_drawn_as_a_mesh():
    marks = figure(session_of("gauss-sigmoid", 200, model="rbf"), "centres").marks
    (rings,) = (mark for mark in marks if isinstance(mark, Ellipses))
    assert np.pi * rings.radii.prod(axis=1).sum() < 4  # the area of the map
