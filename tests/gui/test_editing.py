import xml.etree.ElementTree as ET

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox

from engine.figures.kinds import Ellipses, Line
from gui import export
from gui.dialogs.sweep import SweepDialog
from tests.gui.driver import CONTROL, LEFT, Key, wait_until


def data(user):
    return ["".join(row) for row in user.view("data").rows()[1:]]


def test_lesson_one_hidden_answers_then_a_pinned_run(launch):
    user = launch("and")
    user.set("weights", "1/2, -1, 0.1")
    assert user.caption == "Initial weights: bias = 0.5,  w1 = −1,  w2 = 0.1"
    user.click(user.control("steps", "Hide answers"))
    seen = []
    for _ in range(4):
        user.press(Key.Key_PageDown)
        seen.append(user.view("steps").rows()[1][5:8])
    assert seen == [["?"] * 3, ["0.5", "?", "?"], ["0.5", "1", "?"], ["0.5", "1", "−0.5"]]
    user.click(user.control("steps", "Hide answers"))
    user.set("weights", "0 0 0")
    user.press(Key.Key_Down, times=9)
    user.click(user.window.desk.side.pin)
    user.set("tie", "On")
    assert "z ≥ 0" in user.window.desk.stage.premise.text()
    assert user.view("steps").rows()[-1][-3:] == ["−3", "2", "1"]
    assert "(−2, 2, 1)" in [mark.name for mark in user.view("regions").figure.marks if isinstance(mark, Line)]


def test_cells_are_edited_refused_and_undone(launch):
    user = launch("and")
    user.edit_cell("data", 1, 0, "1/3")
    assert data(user) == ["000", "1/310", "100", "111"]
    for column, text, cause in ((0, "abc", "not a number"), (2, "7", "target 7")):
        user.edit_cell("data", 0, column, text)
        assert cause in user.verdict
        assert data(user)[0] == "000"
    user.cell("data", 3, 0)
    user.click(user.control("data", "Move the row up"))
    user.click(user.control("data", "Add an input"))
    assert data(user) == ["0000", "1/3100", "1101", "1000"]
    user.click(user.control("regions", "Slice"))
    assert "slice" in user.card("regions").note.text()
    user.press(Key.Key_Z, CONTROL, times=3)
    assert data(user) == ["000", "010", "100", "111"]
    user.press(Key.Key_Y, CONTROL)
    assert data(user)[1] == "1/310"


def test_points_are_moved_added_and_erased_on_the_plot(launch):
    user = launch("and")
    user.drag("regions", (0, 1), (0.2, 0.8), (0.4, 0.6))
    assert data(user)[1] == "0.40.60"
    user.choose(user.control("regions", "Tool"), "Add t = 1")
    user.click(user.view("regions"), user.pixel("regions", 0.7, 0.9))
    user.choose(user.control("regions", "Tool"), "Erase")
    user.click(user.view("regions"), user.pixel("regions", 0, 0))
    assert data(user) == ["0.40.60", "100", "111", "0.70.91"]
    user.press(Key.Key_Z, CONTROL, times=3)  # the whole drag is one edit
    assert data(user) == ["000", "010", "100", "111"]


def test_the_initial_weights_are_dragged(launch):
    user = launch("and")
    user.drag("weight-space", (0, 0), (0.5, -0.5))
    assert user.window.desk.side.form.rows["weights"].field.text() == "0, 0.5, -0.5"


def test_a_line_of_the_table_is_a_place_and_the_table_copies(launch):
    user = launch("and")
    user.press(Key.Key_End)
    user.cell("steps", 14, 0)
    assert user.position == (4, 3, 0)
    assert user.caption.startswith(
        "Row 3:  z = −1 + 2×1 + 1×0 = 1 > 0  →  y = 1, target 0\nbias = −1 + 1×(0 − 1)×1 = −2"
    )
    copied = []
    for action in user.view("epochs").menu().actions():
        action.trigger()
        copied.append(QApplication.clipboard().text().splitlines())
    assert copied[0][3] == "3\t-1\t2\t1\t3\t1"
    assert copied[1][4] == "| 3 | −1 | 2 | 1 | 3 | 1 |"
    assert copied[2][5] == r"3 & $-$1 & 2 & 1 & 3 & 1 \\"


def test_practice_points_to_the_first_wrong_cell(launch):
    user = launch("perceptron")
    user.edit_cell("practice", 0, 5, "0")
    assert user.card("practice").note.text() == "All right so far."
    QApplication.clipboard().setText("1\t0\t0\t0\n")
    QTest.keyClick(user.cell("practice", 0, 6), Key.Key_V, CONTROL)
    user.settle()
    assert user.card("practice").note.text() == "First wrong cell: epoch 1, row 1, y"
    assert user.caption.endswith("epoch 1, row 1, y — this is right if a tie fires")


def test_a_student_types_straight_through_the_practice_table(launch):
    user = launch("perceptron")
    user.cell("practice", 0, 5)
    for index, digit in enumerate("00000" + "00101"):
        user.press(Key(ord(digit)))
        user.press(Key.Key_Tab if index % 2 else Key.Key_Return)
    assert ["".join(row[5:]) for row in user.view("practice").rows()[1:3]] == ["00000", "00101"]
    assert (user.card("practice").note.text(), user.window.desk.stage.enlarged) == ("All right so far.", None)


def test_the_clicker_applies_what_was_typed(launch):
    user = launch("and")
    user.press(Key.Key_Right)
    user.window.desk.side.form.rows["weights"].field.setFocus()
    QTest.keyClicks(QApplication.focusWidget(), "-1, 0.5, 2")
    user.press(Key.Key_PageDown)
    assert user.caption.startswith("Row 2:  z = −1 + 0.5×0 + 2×1 = 1")


def test_a_refused_setting_stays_for_mending(launch):
    user = launch("playground")
    user.set("hidden", "4, 500")
    form = user.window.desk.side.form
    assert "≤ 128" in form.problem.text()
    assert (form.rows["hidden"].field.text(), user.window.desk.player.experiment.settings.hidden) == (
        "4, 500",
        (4, 2),
    )
    user.set("hidden", "128, 128")
    assert user.window.desk.stage.premise.text().startswith("2-128-128-1")
    assert not form.problem.isVisible()


def test_a_bias_is_broken_and_repaired_in_the_diagram(launch):
    user = launch("xor-by-hand")
    for text, verdict in (("2.5", "3 of 4"), ("1.2", "4 of 4")):
        view = user.view("network")
        user.click(view, view.place_of((0, 1, 0)).toPoint())
        user.type_into(view.editor, text)
        assert user.verdict.startswith(verdict)


def test_the_rate_changes_in_mid_run(launch):
    user = launch("playground")
    user.press(Key.Key_Down, times=5)
    before = user.caption
    user.set("rate", "0")
    user.press(Key.Key_Down, times=5)
    assert (user.position[0], user.caption) == (10, before)
    upright, *_curves, name = user.view("error").figure.marks
    assert (upright.points[:, 0].tolist(), name.text) == ([5, 5], "Learning rate 0")
    user.press(Key.Key_Up, times=8)
    assert user.window.desk.side.form.rows["rate"].field.text() == "0.03"


def test_painting_is_one_undoable_stroke(launch):
    user = launch("playground")
    user.choose(user.control("regions", "Tool"), "Paint 1")
    user.drag("regions", (-5, 5.2), (0, 5.2), (5, 5.2))
    added = user.window.desk.player.experiment.table.values[500:]
    assert len(added) > 30
    assert f"{250 + len(added)} training rows  ·  250 test rows" in user.window.desk.stage.premise.text()
    np.testing.assert_allclose(added.mean(axis=0), [0, 5.2, 1], atol=0.3)
    user.press(Key.Key_Z, CONTROL)
    assert user.window.desk.player.experiment.table is None


def test_gaussians_are_dragged_resized_added_and_deleted(launch):
    def gaussians():
        return next(mark for mark in user.view("centres").figure.marks if isinstance(mark, Ellipses))

    user = launch("rbf")
    user.choose(user.window.desk.side.form.presets, "XOR")
    user.press(Key.Key_Down)
    assert user.verdict.startswith("Solved")
    user.drag("centres", (1, 1), (0.8, 0.5))
    np.testing.assert_allclose(gaussians().centres[0], [0.8, 0.5], atol=0.03)
    assert user.verdict.startswith("Even the best weights")
    user.choose(user.control("centres", "Tool"), "Resize")
    user.drag("centres", (0.707, 0), (0.3, 0))
    np.testing.assert_allclose(gaussians().radii[1], [0.3, 0.707], atol=0.03)
    for tool, count in (("Add", 3), ("Delete", 2)):
        user.choose(user.control("centres", "Tool"), tool)
        user.click(user.view("centres"), user.pixel("centres", 0, 1))
        assert len(gaussians().centres) == count


def test_a_hidden_unit_colours_the_centre_map(launch):
    user = launch("gauss-sigmoid")
    user.view("units")
    user.choose(user.control("units", "Layer"), "Hidden layer 1")
    user.click(user.view("units"), user.view("units").tile_rects[2].center().toPoint())
    assert user.view("centres").figure.scale.label == "weight into h1.3"


def test_pushing_right_never_climbs_the_hill(launch):
    user = launch("hill-car")
    user.click(user.control("world", "Drive it yourself"))
    view = user.view("world")
    QTest.keyPress(view, Key.Key_Right)
    wait_until(lambda: "3 steps" in user.card("world").note.text())
    assert user.position == (0, 0, 0)
    while view.figure.steering.steer:  # the rest without waiting for the clock
        view.ask(lambda: view.figure.steering.steer(1, 0))
        user.settle()
    QTest.keyRelease(view, Key.Key_Right)
    user.press(Key.Key_Right)  # a student who is still pressing must get to read the result
    assert user.card("world").note.text().startswith("You: timed out after 100 steps. The agent:")


def test_a_drive_begins_while_training_plays_and_its_buttons_keep_the_keys(launch):
    user = launch("hill-car")
    user.press(Key.Key_Space, settle=False)
    wait_until(lambda: user.position[0] > 0)
    user.click(user.control("world", "Drive it yourself"))
    view, place = user.view("world"), user.position
    user.click(user.control("world", "Drive again"))
    user.window.setFocus()  # as a real click does
    user.press(Key.Key_Right)
    wait_until(lambda: "3 steps" in user.card("world").note.text())
    assert user.position == place
    late = view.figure.steering.steer
    QTest.mouseClick(user.control("world", "Back to the agent"), LEFT)
    view.ask(lambda: late(1, 0))
    user.settle()
    assert view.figure.steering is None


def test_an_episode_is_stepped_and_a_start_is_clicked(launch):
    user = launch("puddle-world")
    user.press(Key.Key_Right, times=2)
    assert "δ = r + γ·" in user.caption
    user.press(Key.Key_Down)
    user.click(user.view("value"), user.pixel("value", 0.9, 0.2))
    best = next(mark for mark in user.view("world").figure.marks if getattr(mark, "name", "") == "best")
    np.testing.assert_allclose(best.points[[0, -1]], [[0.9, 0.2], [0.98, 0.98]], atol=0.04)


def test_many_seeds_counts_and_opens_a_run(launch):
    user = launch("xor-backprop")
    user.click(user.window.desk.side.many_seeds)
    dialog = user.window.findChild(SweepDialog)
    user.choose(dialog.vary, "Units in each")
    QTest.keyClicks(dialog.values, "2, 4")
    QTest.mouseClick(dialog.start, LEFT)
    wait_until(lambda: not dialog.running)
    counts, runs = dialog.cards["counts"].view.rows(), dialog.cards["runs"].view
    assert [row[0] for row in counts[1:]] == [f"Units in each hidden layer {n}" for n in (2, 4)]
    assert counts[2][1] == "20 / 20"
    stuck = runs.model.index([row[2] for row in runs.rows()[1:]].index("no success"), 1)
    runs.table.scrollTo(stuck)
    user.click(runs.table.viewport(), runs.table.visualRect(stuck).center())
    assert user.window.desk.side.form.seed.text() == stuck.data(Qt.ItemDataRole.DisplayRole)
    assert user.verdict.startswith("Stuck")
    assert not dialog.isVisible()
    user.press(Key.Key_R, CONTROL)
    assert (dialog.isVisible(), user.window.findChildren(SweepDialog)) == (True, [dialog])
    user.click(runs.table.viewport(), runs.table.visualRect(stuck).center())
    user.set("rate", "0.5")
    user.press(Key.Key_R, CONTROL)
    (after,) = (each for each in user.window.findChildren(SweepDialog) if each.isVisible())
    assert after.cards["counts"].view.rows() == counts
    assert "before your change" in after.message.text()


def test_many_seeds_runs_the_settings_as_they_are_now(launch):
    user = launch("xor-backprop")
    user.press(Key.Key_R, CONTROL)
    dialog = user.window.findChild(SweepDialog)
    user.set("rate", "0")
    dialog.seeds.setValue(2)
    QTest.mouseClick(dialog.start, LEFT)
    wait_until(lambda: not dialog.running)
    assert dialog.cards["counts"].view.rows()[1][1] == "0 / 2"


def test_a_new_input_leaves_typed_weights_and_the_loss_as_they_were(launch):
    user = launch("backprop-step")
    before, loss = user.window.desk.player.experiment.settings.weights, user.view("error").figure.marks[0]
    user.click(user.control("data", "Add an input"))
    assert user.window.desk.player.experiment.settings.weights[0] == tuple((*row, 0) for row in before[0])
    np.testing.assert_allclose(user.view("error").figure.marks[0].points, loss.points)
    user.click(user.control("data", "Remove the last input"))
    assert user.window.desk.player.experiment.settings.weights == before


def test_a_small_number_is_drawn_whole(launch, tmp_path):
    user = launch("backprop-step", (1024, 768))
    user.edit_cell("data", 0, 0, "0.0000719")
    user.press(Key.Key_Escape)
    user.press(Key.Key_Down)
    export.save_picture(user.view("network"), tmp_path / "view.svg")
    drawn = "".join("".join(ET.parse(tmp_path / "view.svg").getroot().itertext()).split())
    assert ("7.19e" in drawn, "…" in drawn) == (True, False)


def test_features_of_a_second_input_are_not_offered_without_one(launch):
    user = launch("playground")
    QApplication.clipboard().setText("1,1\n2,4\n3,9")
    user.menu("paste", lambda dialog: dialog.accept())
    boxes = user.window.desk.side.form.rows["features"].field.findChildren(QCheckBox)
    assert [box.text() for box in boxes if box.isEnabled()] == ["x1", "x1²", "sin x1"]
    user.click(boxes[2])
    assert user.window.desk.stage.premise.text().startswith("2-4-2-1")
