"""Lesson 5: a table as it was downloaded, and the digits."""

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from engine.core.table import Table
from engine.figures.change import Change
from engine.figures.kinds import Gallery
from engine.runs.run import Position
from engine.scenarios import SCENARIOS
from tests.gui.driver import LEFT, Key, wait_until


def test_a_download_is_previewed_mended_trained_and_read(launch, csv_file):
    random = np.random.default_rng(0)
    rows = [
        [at + 1, "yes" if age + random.normal(0, 9) < 35 else "no", age, "mf"[at % 2]]
        for at, age in enumerate(random.integers(2, 70, 200))
    ]
    rows[3][2], rows[9][2] = "", "3O"
    user, said = launch("playground"), []

    def preview(dialog):
        said.append(
            [
                (role.currentText(), kind.currentText())
                for role, kind in zip(dialog.roles, dialog.kinds, strict=True)
            ]
        )
        QTest.mouseClick(dialog.ok, LEFT)
        said.append(dialog.problem.text())
        dialog.reject()

    user.answering(
        lambda: user.window.files.open_any(csv_file([["Id", "Survived", "Age", "Sex"], *rows])), preview
    )
    assert said[0] == [
        ("Leave out", "identifier"),
        ("Target column", "category"),
        ("Input", "number"),
        ("Input", "category"),
    ]
    assert said[1].startswith("Row 11, column 3 (Age): “3O” is not a number")
    rows[9][2] = 30
    user.answering(
        lambda: user.window.files.open_any(csv_file([["Id", "Survived", "Age", "Sex"], *rows])),
        lambda dialog: dialog.accept(),
    )
    assert user.verdict == "Target: “Survived”. Left out: “Id” (identifier). 1 row with a gap was skipped: 5."
    user.play_through()
    star = next(mark for mark in user.view("error").figure.marks if mark.name == "lowest")
    assert (star.points[0, 0], "best epoch" in user.verdict) == (user.position[0], True)
    head, no, yes = user.view("answers").rows()
    assert head == ["true ↓  answer →", "no", "yes", "recall", "precision"]
    assert (no[3], no[4]) == tuple(
        f"{int(no[1]) / (int(no[1]) + int(other)):.0%}" for other in (no[2], yes[1])
    )
    table = user.view("answers").table
    large = table.font().pixelSize(), table.rowHeight(0)
    assert table.horizontalHeader().length() <= table.viewport().width()
    user.cell("answers", 0, 2)
    head, *listed = user.view("answers").rows()
    assert head == ["row", "P(no)", "P(yes)", "Age", "Sex"] and len(listed) == int(no[2]) > 0
    for row, _no, yes, age, sex in listed:
        assert rows[int(row) - 2][1:] == ["no", int(age), sex] and int(yes[:-1]) >= 50
    assert table.font().pixelSize() < large[0] and table.rowHeight(0) < large[1]
    form = user.window.desk.side.form
    assert [form.rows[key].box.isVisible() for key in ("missing", "features")] == [True, False]
    user.click(form.more)
    assert form.rows["features"].box.isVisible()


def test_past_the_best_epoch_the_verdict_names_it(launch):
    user, rows = launch("playground"), np.random.default_rng(0).normal(size=(300, 4))
    rows[:, 3] = rows[:, 0] + 1.2 * rows[:, 3] > 0
    form = user.window.desk.side.form
    assert [form.rows[key].box.isVisible() for key in ("missing", "features")] == [False, True]
    user.window.desk.attempt(lambda: Change({"rate": 0.01}, Table.of(rows), position=Position(120)))
    user.settle()
    star = next(mark for mark in user.view("error").figure.marks if mark.name == "lowest")
    assert user.verdict == f"The validation rows did best at epoch {star.points[0, 0]:.0f}. Go back there."


def test_the_header_row_and_a_type_are_changed_in_the_preview(launch):
    user = launch("playground")
    QApplication.clipboard().setText("10,20,30\n" + "".join(f"{n % 3},{n * n},{n / 2}\n" for n in range(12)))

    def change(dialog):
        user.choose(dialog.header, "1")
        user.choose(dialog.kinds[0], "category")
        dialog.accept()

    user.menu("paste", change)
    assert user.view("data").rows()[:2] == [
        ["10: 0", "10: 1", "10: 2", "20", "30"],
        ["1", "0", "0", "0", "0"],
    ]


def test_the_digits_are_projected_in_the_nets_own_answers_and_listed_as_images(launch):
    user = launch("playground")
    user.set("dataset", "Handwritten")
    wrong = [len(user.view("regions").figure.marks[-1].points)]
    user.press(Key.Key_Down, times=10)
    wrong.append(len(user.view("regions").figure.marks[-1].points))
    assert wrong[0] > 1000 > 100 > wrong[1]
    user.cell("answers", 7, 8)
    figure = user.view("answers").figure
    assert isinstance(figure, Gallery)
    assert figure.tiles[0].marks[0].values.shape == (8, 8)
    user.click(user.control("answers", "Back"))
    assert len(user.view("answers").rows()) == 11


def test_a_perceptrons_many_inputs_are_placed_by_their_sum(launch):
    user = launch("perceptron")
    user.set("gate", "Majority")
    user.press(Key.Key_End)
    high, low = (
        mark for mark in user.view("regions").figure.marks if getattr(mark, "name", "").startswith("t =")
    )
    assert (sorted(high.points[:, 0]), sorted(low.points[:, 0])) == ([1, 1, 1, 2], [-1, 0, 0, 0])


def test_a_download_dropped_on_a_perceptron_is_offered_to_the_playground(launch, csv_file):
    rows = [
        ["Age", "Sex", "Survived"],
        *([age if age % 9 else "", "mf"[age % 2], int(age < 30)] for age in range(80)),
    ]
    user = launch("and")

    def take_the_offer(dialog):
        offer = next(
            each for each in dialog.findChildren(QPushButton) if each.text() == "Open it in Playground"
        )
        QTimer.singleShot(0, accept_the_next)
        QTest.mouseClick(offer, LEFT)

    def accept_the_next():
        if hasattr(dialog := QApplication.activeModalWidget(), "ok"):
            dialog.accept()
        else:
            QTimer.singleShot(10, accept_the_next)

    user.answering(lambda: user.window.files.open_any(csv_file(rows)), take_the_offer)
    assert user.window.desk.player.scenario.id == "playground"
    assert user.view("data").rows()[0] == ["Age", "Sex: f", "Sex: m", "Survived"]


def test_all_ten_digits_stay_in_view_in_a_small_window(launch):
    user = launch("playground", (1024, 768))
    user.window.desk.attempt(lambda: Change({"dataset": "digits"}, position=Position(20)))
    user.settle()
    view = user.view("answers")
    assert any("100%" in row for row in view.rows())
    assert view.table.horizontalHeader().length() <= view.table.viewport().width()


def test_the_last_columns_of_a_wide_table_can_be_chosen(launch, csv_file):
    user, names = launch("playground"), [f"c{at}" for at in range(40)]
    rows = np.random.default_rng(0).normal(size=(20, 40)).round(2).tolist()

    def choose(dialog):
        wait_until(lambda: dialog.preview.cellWidget(1, 39))
        assert [dialog.preview.cellWidget(0, at).currentText() for at in (38, 39)] == [
            "Input",
            "Target column",
        ]
        user.choose(dialog.preview.cellWidget(0, 30), "Target")
        dialog.accept()

    user.answering(lambda: user.window.files.open_any(csv_file([names, *rows])), choose)
    assert user.window.desk.player.experiment.table.names[-2:] == ("c39", "c30")


def test_a_long_name_far_down_a_table_gets_room_when_it_is_scrolled_to(launch):
    user, name = launch("playground"), "a rather long name of a class"
    values = np.column_stack([np.arange(300), np.arange(300) % 7, np.arange(300) // 100 % 2])
    user.window.desk.attempt(lambda: Change(table=Table(("a", "b", "t"), values.astype(float), ("x", name))))
    user.settle()
    table = user.cell("data", 150, 2)
    assert table.columnWidth(2) > table.fontMetrics().horizontalAdvance(name)


@pytest.mark.parametrize("name", [name for name, each in SCENARIOS.items() if each.setup.takes_data])
def test_every_scenario_that_takes_a_table_takes_a_pasted_one(name, launch):
    user = launch(name)
    QApplication.clipboard().setText("a\tb\tt\n0\t0\t1\n0\t1\t0\n1\t0\t0\n1\t1\t1\n")
    user.menu("paste", lambda dialog: dialog.accept())
    assert user.window.desk.player.experiment.table.names == ("a", "b", "t")
