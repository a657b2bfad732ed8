import pytest

from engine.core.table import Table
from engine.experiment.report import report
from engine.experiment.snapshot import snapshot_of
from engine.experiment.worksheet import worksheet
from engine.figures.change import Change
from engine.figures.kinds import Area, Label
from tests.helpers import apply, cells, figure, look_at, session_of


def solutions(session):
    return next(mark for mark in figure(session, "weight-space").marks if isinstance(mark, Area)).corners


def test_and_ends_in_its_region_of_solutions_and_xor_has_none():
    assert {tuple(corner) for corner in solutions(session_of("and", 6)).round(5)} == {(2, 0), (2, 2), (0, 2)}
    assert not any(len(solutions(session_of("xor", 3, step))) for step in range(4))


def test_a_point_on_the_line_is_labelled_by_the_rule():
    for tie, place, text in (("off", (1, 0), "on the line: y = 0"), ("on", (1, 1), "on the line: y = 1")):
        marks = figure(session_of("and", 6, tie=tie), "regions").marks
        assert [((mark.x, mark.y), mark.text) for mark in marks if isinstance(mark, Label)] == [(place, text)]


def test_hidden_answers_are_revealed_cell_by_cell():
    session = session_of("and", 1, 3)
    look_at(session, hide=True)
    seen = []
    for _ in range(4):
        session.seek(session.next_step())
        seen.append("".join(cells(figure(session, "steps"))[-1][5:]))
    assert seen == ["?????", "0????", "00???", "00111"]


@pytest.mark.parametrize(
    ("settings", "cell", "typed", "hint"),
    [
        ({}, (0, 6), "1", "right if a tie fires"),
        ({}, (3, 7), "0", "bias was not updated"),
        ({"rate": "0.5"}, (3, 8), "1", "learning rate was left out"),
        ({}, (3, 8), "-1", "wrong sign"),
        ({}, (4, 5), "0", "bias was left out"),
        ({}, (5, 5), "2", "start of the epoch"),
    ],
)
def test_practice_recognises_the_usual_slips(settings, cell, typed, hint):
    session = session_of("and", **settings)
    apply(session, figure(session, "practice").edit({cell: typed}))
    sheet = figure(session, "practice")
    assert hint in snapshot_of(session, []).caption
    session.seek(session.next_step())
    assert hint in figure(session, "practice").note
    assert sheet.tone(*cell) == "bad"


def test_a_hint_does_not_speak_of_outputs_that_the_table_lacks():
    session = session_of("and", gate="or")
    apply(session, figure(session, "practice").edit({(2, 7): "2"}))
    assert snapshot_of(session, []).caption.endswith("— the row was right, so nothing should change")


def test_a_whole_right_table_is_finished():
    session = session_of("and", 6)
    key = cells(figure(session, "steps"))
    apply(
        session,
        figure(session, "practice").edit({(r, c): key[r][c] for r in range(24) for c in range(5, 10)}),
    )
    assert report(session)["practice"]["complete"]


def test_a_chosen_slice_outlives_its_inputs():
    session = session_of("perceptron", gate="majority")
    apply(session, Change(table=Table.of([[0, 0], [2, 1]])))
    look_at(session, slice=(1, 0))
    assert figure(session, "regions").x.label == "x1"


@pytest.mark.parametrize(("gate", "name"), [("nand", "NAND"), ("exercise", "exercise 0")])
def test_the_worksheet_and_its_key_name_their_table(gate, name):
    session = session_of("perceptron", gate=gate)
    blank, key = worksheet(session.experiment)
    assert blank.opening[0].startswith(f"<h2>The perceptron by hand – {name}</h2>")
    assert key.opening[0].startswith(f"<h2>The perceptron by hand: key – {name}</h2>")


def test_a_slice_whose_solutions_are_out_of_view_is_not_said_to_have_none():
    settings = {"gate": "or", "weights": "0.5, -1, 1", "rate": 0.5}
    assert report(session_of("and", 99, **settings))["final"]["weights"][0] == "0"
    assert (
        figure(session_of("and", 1, 2, **settings), "weight-space").note
        == "A slice at bias = 0. Its solutions lie out of view."
    )
    assert figure(session_of("xor", 1, 2), "weight-space").note.endswith("No solution on it.")
