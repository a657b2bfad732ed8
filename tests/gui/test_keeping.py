"""Whatever was typed, drawn or chosen is there after a quit or a crash, or the user was asked."""

import json
import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QProgressDialog

from engine.figures.change import Change
from engine.files import experiment_file
from tests.gui.driver import CONTROL, Key, button, wait_until
from tests.helpers import ROOT


@pytest.fixture(params=["quit", "crash"])
def relaunch(request, launch):
    def again(user, name):
        if request.param == "quit":
            assert user.window.close()
        else:
            user.window.memory.written().result()
        return launch(name)

    return again


def field(user, key):
    return user.window.desk.side.form.rows[key].field.text()


def first_cell(user):
    return user.view("data").rows()[1][0]


def kept_work(user):
    user.window.memory.written().result()
    user.window.menus.file.aboutToShow.emit()
    return [action for action in user.window.menus.recent.actions() if action.text()[-8:].count(".") == 2]


def first_cells_of_kept_work(user):
    found = []
    for path in user.window.memory.earlier_work([]):
        user.menu("open", path)
        found.append(first_cell(user))
    return found


@pytest.fixture
def homework(command, tmp_path):
    command(
        "run", "perceptron", "--set", "gate=nand", "--epochs", 0, "--save", tmp_path / "homework.epochlab"
    )
    return tmp_path / "homework.epochlab"


def test_a_table_its_settings_and_its_view_come_back(launch, relaunch):
    user = launch("perceptron")
    user.edit_cell("data", 0, 0, "1/7")
    user.set("weights", "1, 2, 3")
    user.set("rate", "0.5")
    user.click(user.control("steps", "Hide answers"))
    again = relaunch(user, "perceptron")
    assert "restored" in again.verdict
    assert (first_cell(again), field(again, "weights"), field(again, "rate")) == ("1/7", "1, 2, 3", "0.5")
    assert again.control("steps", "Hide answers").isChecked()
    again.menu("defaults")
    last = relaunch(again, "perceptron")
    assert (first_cell(last), last.verdict) == ("0", "")
    last.answering(kept_work(last)[0].trigger, None)
    assert (first_cell(last), field(last, "rate")) == ("1/7", "0.5")


def test_typed_weights_and_a_rate_changed_in_mid_run_come_back(launch, relaunch):
    user, weights = launch("backprop-step"), "[[[1, 2, 3], [4, 5, 6]], [[7, 8, 9], [1, 1, 1]]]"
    user.paste(user.editor("weights"), 0, 1, weights)
    user.open("playground")
    user.press(Key.Key_Down, times=5)
    user.set("rate", "0.25")
    again = relaunch(user, "backprop-step")
    assert again.editor("weights").rows()[1:3] == [["h₁", "1", "2", "3"], ["h₂", "4", "5", "6"]]
    again.open("playground")
    assert (again.position[0], field(again, "rate")) == (5, "0.25")


def test_homework_does_not_cost_the_table_that_was_typed_before_it(launch, relaunch, homework):
    user = launch("perceptron")
    user.edit_cell("data", 0, 0, "1/7")
    user.menu("open", homework)
    assert "Open recent" in user.verdict
    user.edit_cell("practice", 0, 5, "0")
    user.menu("save")
    again = relaunch(user, "perceptron")
    again.answering(kept_work(again)[0].trigger, None)
    assert (first_cell(again), again.window.desk.player.document.path) == ("1/7", None)


def test_nothing_that_other_data_replaces_is_ever_dropped(launch, relaunch):
    user = launch("and")
    for x in range(11, 19):
        QApplication.clipboard().setText(f"{x},0\n1,1")
        user.menu("paste", lambda dialog: dialog.accept())
    user.set("gate", "NOR")
    assert set(first_cells_of_kept_work(relaunch(user, "and"))) == {"0", *map(str, range(11, 19))}


def test_exercises_drawn_for_a_class_do_not_cost_the_teachers_table(launch, relaunch):
    def draw_for_each(dialog):
        dialog.terms[2].click()
        dialog.accept()

    user = launch("perceptron")
    user.edit_cell("data", 0, 0, "1/7")
    user.menu("handout", draw_for_each)
    assert (first_cell(user) == "1/7", "Open recent" in user.verdict) == (False, True)
    assert "1/7" in first_cells_of_kept_work(relaunch(user, "perceptron"))


def test_typed_weights_that_no_longer_fit_are_set_aside(launch):
    user = launch("and")
    user.set("weights", "1, 2, 3")
    user.set("gate", "Majority")
    assert (field(user, "weights"), "Open recent" in user.verdict) == ("", True)
    user.answering(kept_work(user)[0].trigger, None)
    assert field(user, "weights") == "1, 2, 3"


def test_two_windows_in_one_scenario_both_keep_their_work(launch):
    first = launch("and")
    first.edit_cell("data", 0, 0, "5")
    first.window.memory.written().result()
    second = launch("and")
    second.edit_cell("data", 0, 0, "6")
    for user in (second, first):
        assert user.window.close()
    assert sorted(first_cells_of_kept_work(launch("and"))) == ["5", "6"]


def test_undoing_an_open_does_not_save_into_that_file(launch, homework):
    user = launch("perceptron")
    user.edit_cell("data", 0, 0, "1/7")
    user.menu("open", homework)
    user.press(Key.Key_Z, CONTROL)
    assert (first_cell(user), user.window.desk.player.document.path) == ("1/7", None)


@pytest.mark.parametrize(("answer", "answers"), [("Cancel", {"1,1": "0"}), ("Replace it", {"1,2": "1"})])
def test_the_second_window_to_save_a_file_is_asked(answer, answers, launch, homework):
    users = launch("perceptron"), launch("perceptron")
    for column, user in enumerate(users):
        user.menu("open", homework)
        user.edit_cell("practice", 0, 5 + column, str(column))
    users[0].menu("save")
    users[1].menu("save", button(answer))
    assert json.loads(homework.read_bytes())["answers"] == answers


def test_a_read_only_file_is_not_replaced(launch, homework):
    user, before = launch("perceptron"), homework.read_bytes()
    homework.chmod(0o444)
    user.menu("open", homework)
    user.set("rate", "2")
    user.menu("save")
    assert ("read-only" in user.verdict, homework.read_bytes()) == (True, before)
    assert not list(homework.parent.glob("*.tmp"))


def test_a_quit_from_the_system_asks(launch, homework, qapp):
    user, asked = launch("perceptron"), []
    user.menu("open", homework)
    user.set("rate", "2")
    user.answering(
        lambda: qapp.sendEvent(qapp, QEvent(QEvent.Type.Quit)),
        lambda box: (asked.append(box.text()), box.reject()),
    )
    assert (asked, user.window.isVisible()) == (["Save your changes to “homework.epochlab”?"], True)


INTERRUPTED = """
import signal, sys, main
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from engine.figures.change import Change
from gui import app

def interrupt(window):
    window.desk.player.apply(Change({"rate": 2}))
    signal.raise_signal(signal.SIGINT)

def answer():
    if (box := QApplication.activeModalWidget()) and box.inherits("QMessageBox"):
        box.defaultButton().click()

class Watched(app.Window):
    def showEvent(self, _event):
        QTimer.singleShot(0, lambda: interrupt(self))
        self.timer = QTimer(interval=20, timeout=answer)
        self.timer.start()

app.Window, memory = Watched, app.Memory(main.Path(sys.argv.pop()))
app.Memory = lambda: memory
main.main()
"""


def test_ctrl_c_asks(homework, tmp_path, result):
    subprocess.run(
        [sys.executable, "-c", INTERRUPTED, homework, tmp_path / "memory"], cwd=ROOT, check=True, timeout=100
    )
    assert result(homework)["settings"]["rate"] == "2"


def test_work_that_cannot_be_kept_is_asked_about(launch, tmp_path):
    (tmp_path / "memory").write_text("a file in the folder's place")
    user, asked = launch("and"), []
    user.edit_cell("data", 0, 0, "1/7")
    user.menu("quit", lambda box: (asked.append(box.text()), box.reject()))
    assert (asked, user.window.isVisible()) == (["Save your changes to “AND”?"], True)


@pytest.mark.parametrize("slow", ["training_of", "encoded"])
def test_a_cancelled_save_writes_nothing(slow, launch, homework, monkeypatch):
    user, before, release, usual = (
        launch("perceptron"),
        homework.read_bytes(),
        threading.Event(),
        getattr(experiment_file, slow),
    )
    user.menu("open", homework)
    user.set("rate", "2")
    user.window.memory.written().result()
    monkeypatch.setattr(experiment_file, slow, lambda *given: release.wait(30) and usual(*given))
    timer = QTimer(
        interval=5, timeout=lambda: [box.cancel() for box in user.window.findChildren(QProgressDialog)]
    )
    timer.start()
    user.window.menus.actions["save"].trigger()
    timer.stop()
    release.set()
    user.settle()
    wait_until(lambda: not any(thread.name == "epochlab-job" for thread in threading.enumerate()))
    assert (user.verdict, homework.read_bytes(), list(homework.parent.glob("*.tmp"))) == (
        "Cancelled.",
        before,
        [],
    )


@pytest.mark.parametrize("key", [Key.Key_Space, Key.Key_Escape, Key.Key_Home])
def test_an_old_files_replay_is_saved_at_its_end_and_can_be_stopped(key, launch, tmp_path):
    old, path = (
        json.loads((ROOT / "tests/data/format-1/xor.epochlab").read_bytes()),
        tmp_path / "long.epochlab",
    )
    path.write_text(json.dumps(old | {"position": {"epoch": 10**8}}))
    user = launch("xor")
    user.answering(user.window.menus.actions["open"].trigger, path, settle=False)
    wait_until(user.window.desk.stage.progress.isVisible)
    user.window.menus.actions["save"].trigger()
    assert json.loads(path.read_bytes())["position"]["epoch"] == 10**8
    wait_until(user.window.desk.stage.progress.isVisible)
    user.press(key)
    assert user.position[0] < 10**7


def test_a_file_reopens_on_its_tabs(launch, tmp_path):
    user = launch("and")
    user.card("practice")
    user.click(user.card("epochs").promote)
    user.menu("save", tmp_path / "a.epochlab")
    other = launch("playground")
    other.menu("open", tmp_path / "a.epochlab")
    assert [card.panel for card in other.window.desk.stage.cards] == ["epochs", "practice", "weights"]


def test_weights_moved_by_hand_outlive_a_reset(launch):
    user = launch("xor-backprop")
    user.press(Key.Key_Down, times=5)
    user.window.desk.attempt(lambda: Change(weights={(0, 0, 1): 7.5}))
    user.settle()
    user.press(Key.Key_Home)
    (path,) = user.window.memory.earlier_work([])
    assert [dict(edit.weights) for edit in experiment_file.load(path).experiment.edits] == [{(0, 0, 1): 7.5}]


@pytest.mark.parametrize("resets", [False, True])
def test_a_rate_that_was_taken_back_is_kept_aside_and_is_no_longer_a_choice(resets, launch):
    user = launch("xor-backprop")
    user.press(Key.Key_Down, times=5)
    user.set("rate", "0.3")
    user.press(Key.Key_Escape)
    user.press(Key.Key_Up, times=2)
    if resets:
        user.press(Key.Key_Home)
    user.set("optimiser", "Adam")
    assert field(user, "rate") == "0.01"
    kept = [experiment_file.load(path).experiment for path in user.window.memory.earlier_work([])]
    assert 0.3 in [experiment.settings_after(5).rate for experiment in kept]


def test_a_choice_that_equals_the_default_is_still_a_choice(launch, relaunch):
    user = launch("xor-backprop")
    user.set("rate", "2")
    user.set("rate", "1")
    user = relaunch(user, "xor-backprop")
    user.set("optimiser", "Adam")
    assert field(user, "rate") == "1"


def test_what_was_reset_again_by_redo_does_not_come_back(launch, relaunch):
    user = launch("perceptron")
    usual = first_cell(user)
    user.edit_cell("data", 0, 0, "77")
    for entry in ("defaults", "undo", "redo"):
        user.menu(entry)
    user = relaunch(user, "perceptron")
    assert (first_cell(user), first_cells_of_kept_work(user)) == (usual, ["77"])


def test_a_note_that_is_being_typed_outlives_a_quit(launch):
    user = launch("perceptron")

    def type_and_quit(dialog):
        QTest.keyClicks(dialog.note, "By Friday")
        assert user.window.close()

    user.answering(user.window.menus.actions["handout"].trigger, type_and_quit, settle=False)
    assert launch("perceptron").window.desk.player.experiment.note == "By Friday"
