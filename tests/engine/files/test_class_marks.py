import json
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest

from engine.core.text import InputError
from engine.experiment.homework import Student
from engine.experiment.report import report
from engine.experiment.saved import Saved
from engine.experiment.session import Session
from engine.experiment.snapshot import snapshot_of
from engine.experiment.worksheet import worksheet
from engine.figures.change import Change
from engine.figures.kinds import Prose
from engine.files import experiment_file
from engine.files.experiment_file import encoded
from engine.runs.run import Position
from tests.helpers import ROOT, experiment_of, filled_in


def write(path, experiment):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(b"".join(encoded(Saved(experiment))))
    return path


def hand_in(path, experiment, student, written=None, **mistyped):
    signed = experiment.signed(Student(*student))
    answers = filled_in(signed.calculation, written) | mistyped
    return write(path, replace(signed, answers=answers))


@pytest.fixture
def marks(command, tmp_path):
    def marks(handout, *more):
        code, out, _err = command("mark", write(tmp_path / "handout.epochlab", handout), tmp_path, *more)
        assert code == 0
        return {Path(line["file"]).stem: line for line in json.loads(out)} if "--json" in more else out

    return marks


def test_a_class_is_marked_against_the_hand_out(marks, tmp_path):
    handout = experiment_of("perceptron", weights="1, -1, 0").on_terms(True, False, False)
    total = 5 * len(handout.calculation.key)
    hand_in(tmp_path / "perfect.epochlab", handout, ("=1+1", "007"))
    hand_in(tmp_path / "sub" / "typo.epochlab", handout, ("山田", "2-3"), **{"1,1": "9"})
    hand_in(tmp_path / "carried.epochlab", handout, ("C", "3"), {(0, 2): Fraction(1)})
    hand_in(tmp_path / "default.epochlab", experiment_of("perceptron"), ("D", "4"))
    hand_in(tmp_path / "solved.epochlab", experiment_of("perceptron", weights="0, 1, 1"), ("E", "4"))
    write(tmp_path / "other.epochlab", experiment_of("playground"))
    (tmp_path / "damaged.epochlab").write_text('{"format": "epoch')
    (tmp_path / "notes.txt").write_text("not homework")
    found = marks(handout, "--json")
    assert {name: (line["matches"], line["score"]) for name, line in found.items()} == {
        **{"perfect": (True, total), "typo": (True, total - 1), "carried": (True, total - 1)},
        **dict.fromkeys(("default", "solved", "other", "damaged"), (False, 0)),
    }
    assert found["typo"]["right"] == total - 1 > found["carried"]["right"]
    assert "bias was not updated" in found["carried"]["comment"] and "damaged" in found["damaged"]["comment"]
    assert (
        "another exercise" in found["solved"]["comment"]
        and "this student number" in found["solved"]["comment"]
    )
    marks(handout, "-o", tmp_path / "marks.xlsx", "--lang", "ja")
    head, *rows = (sheet := openpyxl.load_workbook(tmp_path / "marks.xlsx").active).values
    assert max(column.width for column in sheet.column_dimensions.values()) > 40  # the comments'
    assert head[:4] == ("学籍番号", "氏名", "得点", "満点") and rows[0][-1] == 1
    assert {("007", "=1+1", total, total), ("2-3", "山田", total - 1, total)} <= {row[:4] for row in rows}
    assert "'007,'=1+1," in marks(handout, "--csv")


def test_a_file_of_format_2_is_marked_with_the_answers_that_it_set_aside(marks, tmp_path):
    contents = json.loads((ROOT / "tests" / "data" / "format-2" / "perceptron.epochlab").read_bytes())
    contents["other_answers"] = {"xnor": filled_in(experiment_of("perceptron", gate="xnor").calculation)}
    (tmp_path / "old.epochlab").write_text(json.dumps(contents))
    found = marks(experiment_of("perceptron", gate="xnor"), "--json")["old"]
    assert found["score"] == found["total"] > 0


@pytest.mark.parametrize("name", ["and", "xor-by-hand", "backprop-step", "gridworld"])
def test_each_student_number_draws_its_own_exercise(name, marks, tmp_path):
    handout = experiment_of(name).on_terms(True, True, True)
    with pytest.raises(InputError, match="student number first"):
        handout.changed(Change(answers={"1,1": "0"}), Position())
    hand_in(tmp_path / "own.epochlab", handout, ("A", "ｂ１２"))
    copied = experiment_file.load(tmp_path / "own.epochlab").experiment
    write(tmp_path / "retyped.epochlab", copied.signed(Student("A", "B12")))
    write(tmp_path / "copied.epochlab", replace(copied, student=Student("B", "B13")))
    found = marks(handout, "--json")
    assert (
        found["own"]["score"]
        == found["retyped"]["score"]
        == found["own"]["total"]
        > 0
        == found["copied"]["score"]
    )


@pytest.mark.parametrize("name", ["and", "xor-by-hand", "backprop-step", "gridworld"])
def test_a_hand_out_that_withholds_gives_nothing_away(name, command, tmp_path):
    handout = replace(experiment_of(name), note="Use w[::2] <b>", answers={"1,1": "77"}).on_terms(
        True, False, False
    )
    session = Session(experiment_file.load(path := write(tmp_path / "set.epochlab", handout)).experiment)
    session.seek(Position(3))
    shown = snapshot_of(session, handout.scenario.layout.panels)
    sheet = shown.figures.pop("practice")
    assert (shown.position, shown.end, shown.caption, shown.verdict.text) == (Position(), 0, "", "")
    assert {type(drawn) for drawn in shown.figures.values()} == {Prose}
    assert sheet.tone(0, sheet.editable_from) is None and "wrong" not in sheet.note
    assert (report(session)["history"], report(session)["final"]) == ([], {})
    (blank,) = worksheet(handout)
    assert "Use w[::2] &lt;b&gt;" in blank.opening[0] and "Student number" in blank.opening[0]
    assert [
        command(*words)[0]
        for words in (("run", path), ("sweep", path, "--seeds", 2), ("run", path, "--set", "decimals=9"))
    ] == [0, 2, 2]


def test_a_table_of_zeros_earns_only_its_right_cells(marks, tmp_path):
    handout = experiment_of("and")
    zeros = dict.fromkeys(filled_in(handout.calculation), "0")
    write(tmp_path / "zeros.epochlab", replace(handout, answers=zeros))
    found = marks(handout, "--json")["zeros"]
    assert found["score"] == list(filled_in(handout.calculation).values()).count("0") < found["total"] / 2
    assert "the same number" in found["comment"]


def test_a_drawn_exercise_with_no_student_number_is_pointed_out(marks, tmp_path):
    handout = experiment_of("and").on_terms(True, True, True)
    hand_in(tmp_path / "none.epochlab", handout, ("Ann", ""))
    hand_in(tmp_path / "some.epochlab", handout, ("Bo", "7"))
    assert ["no student number" in line["comment"] for line in marks(handout, "--json").values()] == [
        True,
        False,
    ]
