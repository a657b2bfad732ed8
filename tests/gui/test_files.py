import json
import re
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from engine.core.table import Table
from engine.figures.change import Change
from gui import printouts, waiting
from tests.gui.driver import CONTROL, LEFT, Key, button, wait_until


def test_a_hand_out_is_saved_and_opens_locked_at_its_place(launch, tmp_path, result):
    def fill_in(dialog):
        dialog.note.setPlainText("<b>Homework</b>")
        dialog.locks.findItems("Learning rate", Qt.MatchFlag.MatchExactly)[0].setCheckState(
            Qt.CheckState.Checked
        )
        dialog.accept()

    teacher, path = launch("xor"), tmp_path / "宿題.epochlab"
    teacher.press(Key.Key_Right, times=7)
    teacher.menu("handout", fill_in)
    teacher.menu("save", path.with_suffix(""))
    assert result(path)["steps"] == 3
    student = launch("playground")
    student.menu("open", path)
    form = student.window.desk.side.form
    assert (student.position, student.caption) == ((2, 3, 0), teacher.caption)
    assert (form.note.text(), form.rows["rate"].field.isEnabled()) == ("<b>Homework</b>", False)
    assert student.window.memory.recent() == [path]


def test_a_saved_hand_out_can_open_at_the_start_and_leaves_the_lesson_alone(launch, tmp_path, result):
    def fill_in(dialog):
        dialog.note.setPlainText("Homework")
        QTest.keyClick(dialog.rewinds, Key.Key_Space)
        dialog.accept()

    teacher = launch("and")
    teacher.set("gate", "NOR")
    teacher.press(Key.Key_End)
    teacher.menu("handout", fill_in)
    teacher.menu("save", tmp_path / "a.epochlab")
    teacher.window.close()
    assert result(tmp_path / "a.epochlab")["epochs"] == 0
    assert launch("and").view("data").rows()[1] == ["0", "0", "0"]


def test_a_dropped_damaged_file_leaves_the_work_alone(launch, tmp_path):
    user, path, mime = launch("and"), tmp_path / "bad.epochlab", QMimeData()
    user.press(Key.Key_Down, times=2)
    path.write_text(json.dumps({"format": "epochlab", "version": 1, "scenario": "xor"}))
    mime.setUrls([QUrl.fromLocalFile(path)])
    user.window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, mime, LEFT, Qt.KeyboardModifier.NoModifier)
    )
    wait_until(lambda: "damaged" in user.verdict)
    assert (user.window.desk.player.scenario.id, user.position) == ("and", (2, 0, 0))


def test_the_preview_counts_the_rows_that_gaps_would_cost(launch):
    def choose(dialog):
        assert (
            "Gaps in “a”, “b”: 3 of the first 8 rows. They are skipped unless “Rows with gaps” is Fill."
            in dialog.summary.text()
        )
        user.choose(dialog.roles[0], "Leave out")
        assert "Gaps in “b”: 2 of the first 8" in dialog.summary.text()
        dialog.accept()

    user = launch("playground")
    QApplication.clipboard().setText("a,b,t\n,1.5,+\n?,,-\n3.5,NA,+\n7,2,-\n5,3,+\n2,7,-\n9,4,+\n1,8,-\n")
    user.answering(lambda: user.press(Key.Key_V, CONTROL), choose)
    assert len(user.window.desk.player.experiment.learner.data.table) == 6


def test_a_pasted_table_has_its_columns_chosen(launch):
    def choose(dialog):
        assert [role.currentText() for role in dialog.roles] == [
            "Leave out",
            "Input",
            "Input",
            "Target column",
        ]
        user.choose(dialog.roles[1], "Target")
        dialog.accept()

    user = launch("perceptron")
    QApplication.clipboard().setText("name\tt\tx1<x2\tb\nA\t1\t3\t3\nB\t1\t4\t3\nC\t-1\t1\t1\n")
    user.answering(lambda: user.press(Key.Key_V, CONTROL), choose)
    assert user.view("data").rows() == [
        ["x1<x2", "b", "t"],
        ["3", "3", "1"],
        ["4", "3", "1"],
        ["1", "1", "-1"],
    ]
    assert user.view("regions").figure.x.label == "x1<x2"


def test_csv_worksheet_and_gif(launch, tmp_path):
    user = launch("and", (900, 600))
    user.press(Key.Key_Down)
    for kind, last in (("history", "1,1,1,1,1,3"), ("weights", "weights,2,1"), ("data", "1.0,1.0,1.0")):
        user.menu(f"csv-{kind}", tmp_path / f"{kind}.csv")
        text = (tmp_path / f"{kind}.csv").read_text("utf-8")
        assert (text[0], text.splitlines()[-1]) == ("\ufeff", last)
    user.menu("worksheet", tmp_path / "sheet.pdf")
    for name in ("sheet.pdf", "sheet-key.pdf"):
        assert len(re.findall(rb"/Type /Page\b", (tmp_path / name).read_bytes())) == 1
    user.menu("gif", tmp_path / "run.gif")
    assert Image.open(tmp_path / "run.gif").n_frames == 5
    assert user.position == (1, 0, 0)


def test_a_long_worksheet_takes_many_pages_and_can_be_cancelled(launch, tmp_path, monkeypatch):
    user, reach = launch("perceptron"), waiting.reach
    user.window.desk.attempt(lambda: Change({"gate": "xor", "epochs_asked": 50}))
    user.menu("worksheet", tmp_path / "sheet.pdf")
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "sheet.pdf").read_bytes())) > 1
    monkeypatch.setattr(waiting, "reach", lambda dialog, step: (dialog.cancel(), reach(dialog, step)))
    user.menu("worksheet", tmp_path / "other.pdf")
    assert (user.verdict, list(tmp_path.glob("other*"))) == ("Cancelled.", [])


def test_a_wide_worksheet_is_cut_into_bands_that_each_name_their_lines():
    assert printouts._bands([10] * 7, 50) == [[0, 1, 2, 3, 4], [0, 1, 5, 6]]
    assert printouts._bands([10, 10, 99, 99], 50) == [[0, 1, 2], [0, 1, 3]]


def test_a_large_table_is_copied_with_the_window_alive(launch, monkeypatch):
    monkeypatch.setattr(waiting, "QUICK_SECONDS", 0)
    user, rows, beats = launch("playground"), [[row / 4, row % 7, row % 2] for row in range(20_000)], []
    user.window.desk.attempt(lambda: Change(table=Table.of(rows)))
    table = user.cell("data", 0, 0)
    QTest.keyClick(table, Key.Key_A, CONTROL)
    QTimer.singleShot(0, lambda: beats.append(QApplication.activeModalWidget()))
    QTest.keyClick(table, Key.Key_C, CONTROL)
    assert beats[0] and QApplication.clipboard().text().splitlines()[1:][-1] == "4999.75\t0\t1"
    QTest.keyClick(table, Key.Key_Delete)
    assert "is not a number" in user.verdict


def test_a_table_is_not_given_the_opening_examples_two_targets(launch):
    user = launch("backprop-step")
    QApplication.clipboard().setText("a,b,c,t\n1,2,3,0\n2,1,0,1")
    user.menu("paste", lambda dialog: dialog.accept())
    assert user.window.desk.player.experiment.learner.data.target_names == ("t",)


def test_a_view_is_copied_and_exported(launch, tmp_path):
    user = launch("xor-backprop")
    menus = user.window.menus
    menus.copies.parent().aboutToShow.emit()
    menus.copies.actions()[1].trigger()
    assert QApplication.clipboard().image().size() == user.card("regions").size() * 2
    user.answering(menus.pictures.actions()[1].trigger, tmp_path / "view.svg")
    words = "".join(ET.parse(tmp_path / "view.svg").getroot().itertext())
    assert ("output" in words, "Decision regions" in words, "No brush" in words) == (True, False, False)
    assert user.card("regions").tabs.isVisible()


@pytest.mark.parametrize("view", [[], ["--view", "regions"]])
def test_picture_writes_each_format(view, qapp, command, tmp_path):
    for suffix in ("png", "svg", "pdf"):
        assert (
            command(
                "picture",
                "gauss-sigmoid",
                "--epochs",
                9,
                "--size",
                "1000x600",
                *view,
                "-o",
                tmp_path / f"p.{suffix}",
            )[0]
            == 0
        )
    image = Image.open(tmp_path / "p.png")
    assert image.size == (1000, 600)
    assert len(image.getcolors(10**6)) > 200
    assert ET.parse(tmp_path / "p.svg").find(".//{*}image") is not None
    assert (tmp_path / "p.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("size", [(400, 300), (200, 200), (501, 333)])
def test_a_small_picture_of_the_window_is_shrunk_and_not_squeezed(size, qapp, command, tmp_path):
    command("picture", "and", "--size", "{}x{}".format(*size), "-o", tmp_path / "p.png")
    image = Image.open(tmp_path / "p.png").convert("RGB")
    assert image.size == size
    red, _green, blue = np.moveaxis(np.asarray(image, int), 2, 0)
    assert (red > blue + 10).mean() > 0.02  # the region where it does not fire


def test_saving_includes_the_value_being_typed(launch, tmp_path, result):
    user = launch("and")
    field = user.window.desk.side.form.rows["rate"].field
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, "1/4")
    user.menu("save", tmp_path / "a.epochlab")
    assert result(tmp_path / "a.epochlab")["settings"]["rate"] == "0.25"


def test_undoing_an_edit_keeps_the_file_chosen_by_save_as(launch, tmp_path):
    user = launch("and")
    user.menu("save", tmp_path / "first.epochlab")
    user.set("rate", "2")
    user.menu("save-as", tmp_path / "second.epochlab")
    user.press(Key.Key_Z, CONTROL)
    assert user.window.desk.player.document.path == tmp_path / "second.epochlab"


@pytest.mark.parametrize(("answer", "rate"), [("Save", "2"), ("Don't save", "1")])
def test_quitting_asks_about_a_changed_file(answer, rate, launch, tmp_path, result):
    user, path = launch("and"), tmp_path / "a.epochlab"
    user.menu("save", path)
    user.press(Key.Key_Down)
    assert user.window.windowTitle() == "a.epochlab – EpochLab"
    user.set("rate", "2")
    assert user.window.windowTitle() == "a.epochlab* – EpochLab"
    user.open("xor")
    user.menu("quit", button("Cancel"))
    assert (user.window.isVisible(), user.window.desk.player.scenario.id) == (True, "and")
    user.answering(user.window.menus.actions["quit"].trigger, button(answer), settle=False)
    assert not user.window.isVisible()
    assert result(path)["settings"]["rate"] == rate


def test_quitting_asks_about_a_changed_file_that_something_else_replaced(launch, tmp_path, result):
    user, path = launch("and"), tmp_path / "a.epochlab"
    user.menu("save", path)
    user.set("rate", "2")
    user.menu("defaults")
    user.answering(user.window.menus.actions["quit"].trigger, button("Save"), settle=False)
    assert result(path)["settings"]["rate"] == "2"


def test_replaced_work_stays_kept_when_it_is_not_saved_on_quitting(launch, tmp_path, result):
    user = launch("and")
    user.menu("save", tmp_path / "a.epochlab")
    user.set("rate", "2")
    user.menu("defaults")
    user.answering(user.window.menus.actions["quit"].trigger, button("Don't save"), settle=False)
    assert [result(path)["settings"]["rate"] for path in (tmp_path / "memory").glob("*.epochlab")] == ["2"]


def test_a_save_that_fails_on_quitting_keeps_the_window_open(launch, tmp_path, monkeypatch):
    user, folder = launch("and"), tmp_path / "stick"
    folder.mkdir()
    user.menu("save", folder / "a.epochlab")
    user.set("rate", "2")
    folder.rename(tmp_path / "pulled out")
    monkeypatch.setattr(QFileDialog, "exec", lambda _dialog: False)  # another folder is asked for, in vain
    user.menu("quit", button("Save"))
    assert user.window.isVisible()
    assert "a.epochlab" in user.verdict


def test_a_hand_out_can_leave_out_the_teachers_answers(launch, tmp_path):
    def remove_answers(dialog):
        QTest.mouseClick(dialog.clears, LEFT, pos=QPoint(8, dialog.clears.height() // 2))
        dialog.accept()

    user, path = launch("perceptron"), tmp_path / "a.epochlab"
    for gate in ("OR", "NAND"):
        user.set("gate", gate)
        user.edit_cell("practice", 0, 5, "0")
    user.menu("handout", remove_answers)
    user.menu("save", path)
    saved = json.loads(path.read_text("utf-8"))
    assert (saved["answers"], saved["other_answers"]) == ({}, {})
    user.press(Key.Key_Z, CONTROL)
    assert list(user.window.desk.player.experiment.other_answers) == ["or"]


def test_open_takes_a_table_too(launch, csv_file):
    user, path = launch("perceptron"), csv_file([(0, 0, 1), (0, 1, 1), (1, 0, 1), (1, 1, 0)])
    user.window.files._choose = lambda *_asked, **_where: path
    user.menu("open", lambda preview: preview.ok.click())
    assert user.window.desk.player.experiment.table.values[:, -1].tolist() == [1, 1, 1, 0]
