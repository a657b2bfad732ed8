"""The last two walks: a lecture of one's own, and homework."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest

from engine.experiment.lessons import guide_for
from engine.figures.kinds import Prose
from engine.files import lesson_file
from engine.runs.run import Position
from engine.scenarios import SCENARIOS
from gui.dialogs.marks import MarksDialog
from tests.gui.driver import CONTROL, LEFT, Key, wait_until


def add_step(user, text):
    user.menu("add-step")
    QTest.keyClicks(user.window.desk.side.lesson.words, text)
    user.window.setFocus()


def on_show(user):
    return user.window.desk.player.scenario.id, user.position, user.window.desk.stage.words.text()


def test_a_lecture_is_built_saved_and_given_with_a_clicker(launch, tmp_path):
    teacher = launch("and")
    teacher.click(teacher.control("steps", "Hide answers"))
    add_step(teacher, "Use w[::2] to {slice} <b>")
    teacher.open("xor-backprop")
    teacher.card("weights")
    teacher.window.desk.player.go(Position(700))
    teacher.settle()
    add_step(teacher, "Half way")
    teacher.press(Key.Key_Home)
    add_step(teacher, "A good seed")
    panel = teacher.window.desk.side.lesson
    teacher.click(panel.tools["arrow-up"])
    teacher.type_into(panel.name, "Good")
    teacher.click(panel.tools["trash-can-outline"])
    teacher.click(panel.tools["undo"])
    teacher.menu("save-lesson", tmp_path / "monday.epochlab")
    assert [step.name for step in lesson_file.load(tmp_path / "monday.epochlab")] == [
        "AND",
        "Good",
        "XOR learnt",
    ]

    user = launch("rbf")
    user.menu("open", tmp_path / "monday.epochlab")
    user.press(Key.Key_F5)
    user.press(Key.Key_PageDown, times=3)
    user.press(Key.Key_PageUp)
    assert on_show(user) == ("and", (1, 1, 2), "1/3   Use w[::2] to {slice} <b>")
    user.press(Key.Key_PageDown, times=14)
    user.press(Key.Key_PageDown, times=2)  # plays, and then hurries to the end
    assert (user.position, user.verdict[:9]) == ((6, 0, 0), "Converged")
    user.press(Key.Key_PageDown)
    assert on_show(user) == ("xor-backprop", (0, 0, 0), "2/3   A good seed")
    user.press(Key.Key_PageDown, times=2)
    assert user.verdict.startswith("Converged")
    user.press(Key.Key_PageDown)
    assert on_show(user) == ("xor-backprop", (700, 0, 0), "3/3   Half way")
    assert "weights" in [card.panel for card in user.window.desk.stage.cards]
    user.press(Key.Key_PageUp)
    assert on_show(user)[2] == "2/3   A good seed"


def test_a_guide_can_be_copied_and_changed_and_outlives_a_crash(launch):
    user = launch("xor")
    user.press(Key.Key_G, CONTROL)
    panel = user.window.desk.side.lesson
    user.click(panel.copy)
    user.type_into(panel.name, "Mine")
    QTest.keyClicks(panel.words, "oops")
    user.click(panel.tools["undo"])
    user.window.memory.written().result()
    user = launch("and")
    user.press(Key.Key_F5)
    assert (on_show(user)[0], on_show(user)[2][:2]) == ("xor", "1/")
    steps = user.window.desk.lecture.own
    assert (steps[0].name, [step.text for step in steps]) == (
        "Mine",
        [step.text for step in guide_for(SCENARIOS["xor"])],
    )


def tabs_shown(user):
    bars = (card.tabs for card in user.window.desk.stage.cards)
    return [[bar.tabText(at) for at in range(bar.count()) if bar.isTabVisible(at)] for bar in bars]


def test_tabs_follow_the_kind_of_target(launch):
    user = launch("playground")
    usual = tabs_shown(user)
    user.set("dataset", "Plane")
    assert (tabs_shown(user)[0][0], tabs_shown(user)[2]) == ("Output", ["Loss", "Weights", "Data"])
    user.press(Key.Key_Z, CONTROL)
    assert tabs_shown(user) == usual


def test_the_tabs_come_back_with_the_answers_and_a_number_ends_its_reminder(launch):
    def set_terms(dialog):
        dialog.terms[0].click()
        dialog.terms[2].click()
        dialog.accept()

    user = launch("and")
    usual = sorted(tabs_shown(user))
    user.menu("handout", set_terms)
    user.paste(user.view("practice"), 0, 5, "0")
    assert user.verdict.startswith("Enter your student number")
    user.type_into(user.window.desk.side.form.student["number"], "7")
    assert user.verdict == ""
    user.menu("handout", set_terms)
    assert sorted(tabs_shown(user)) == usual


def test_homework_goes_out_and_comes_back_with_no_terminal(launch, tmp_path):
    user, folder = launch("and"), tmp_path / "class"
    folder.mkdir()

    def withhold(dialog):
        QTest.mouseClick(dialog.terms[0], LEFT, pos=QPoint(8, 8))
        dialog.accept()

    user.press(Key.Key_End)
    user.menu("handout", withhold)
    user.menu("save", tmp_path / "set.epochlab")
    user.press(Key.Key_End)
    assert (user.position, type(user.view("steps").figure)) == ((0, 0, 0), Prose)
    assert tabs_shown(user) == [["Practice"], ["Question"], ["Answers"]]
    assert "withheld" in user.window.desk.guarded(lambda: user.window.desk.lecture.go(0))
    form = user.window.desk.side.form
    user.type_into(form.student["number"], "007")
    user.type_into(form.student["name"], "Sato")
    user.paste(user.view("practice"), 0, 5, "0\t1\t0\t0\t0")
    user.menu("save-as", folder / "sato.epochlab")
    (folder / "ueda.epochlab").write_text("")

    user.menu("open", tmp_path / "set.epochlab")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(folder))])
    user.window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
    )
    wait_until(lambda: user.window.findChild(MarksDialog))
    dialog = user.window.findChild(MarksDialog)  # a file that was not marked comes first
    assert [row[:4] for row in dialog.scores.view.rows()[1:]] == [
        ["", "", "0", "120"],
        ["007", "Sato", "4", "120"],
    ]
    assert dialog.slips.view.rows()[1] == ["this is right if a tie fires", "1"]
    table = dialog.scores.view.table
    user.click(table.viewport(), table.visualRect(table.model().index(1, 1)).center())
    assert user.view("practice").figure.tone(0, 6) == "bad"
    user.answering(dialog.export.click, tmp_path / "marks.csv")
    assert "'007,Sato,4,120" in (tmp_path / "marks.csv").read_text("utf-8-sig")


def test_a_new_steps_text_is_typed_at_once_and_tells_it_from_its_namesake(launch):
    user = launch("and")
    for text in ("one two", "three"):
        user.press(Key.Key_E, CONTROL)
        QTest.keyClicks(user.window.focusWidget(), text)
    steps = user.window.desk.side.lesson.steps
    assert [steps.item(row).text() for row in range(2)] == ["1  one two", "2  three"]
    assert not user.window.desk.player.playing


def test_a_pin_that_comes_before_its_button_has_gone_is_refused_in_words(launch):
    user = launch("and")
    desk = user.window.desk
    desk.player.swap(desk.player.experiment.on_terms(True, True, False), Position())
    desk.side.pin.click()
    assert (user.verdict, desk.player.experiment.pins) == ("The teacher has withheld the answers.", ())


def test_a_locked_seed_greys_the_die_and_its_key_says_why(launch):
    user = launch("xor-backprop")
    player, die = user.window.desk.player, user.window.desk.stage.transport.buttons["seed"]
    assert die.isEnabled()
    player.swap(replace(player.experiment, locked=frozenset({"seed"})), Position())
    user.press(Key.Key_N)
    assert (die.isEnabled(), user.verdict, player.experiment.seed) == (
        False,
        "The teacher has locked: Seed.",
        0,
    )


def test_ctrl_s_saves_the_lesson_that_is_being_written_and_f5_finds_it_next_day(launch, tmp_path):
    user = launch("xor")
    add_step(user, "Monday")
    user.menu("save", tmp_path / "monday.epochlab")
    assert [step.text for step in lesson_file.load(tmp_path / "monday.epochlab")] == ["Monday"]
    user.window.close()
    user = launch("and")
    user.press(Key.Key_F5)
    assert on_show(user) == ("xor", (0, 0, 0), "1/1   Monday")


def type_cells(user, *texts):
    for text in texts:
        for key in (*text, Key.Key_Tab):
            QTest.keyClick(user.window.focusWidget(), key)
        user.settle()


def test_a_student_types_on_after_saving(launch, tmp_path):
    user = launch("and")
    user.menu("save", tmp_path / "mine.epochlab")
    user.window.activateWindow()
    wait_until(user.window.isActiveWindow)
    user.cell("practice", 0, 5)
    type_cells(user, "0", "0")
    user.menu("save")
    type_cells(user, "1", "2")
    assert user.view("practice").rows()[1][5:9] == ["0", "0", "1", "2"]


@pytest.mark.parametrize("typo", [False, True])
def test_the_practice_table_ends_where_the_students_run_does(typo, launch):
    user = launch("and")
    key = user.window.desk.player.experiment.calculation.key
    lines = [[str(cell.value) for cell in line.cells] for line in key]
    lines[9][0] = "7" if typo else lines[9][0]
    *most, last = ("\t".join(line) for line in lines)
    user.paste(user.view("practice"), 0, 5, "\n".join(most))
    user.cell("practice", 23, 5)
    type_cells(user, *last.split())
    assert [row[5:] for row in user.view("practice").rows()[1:]] == lines


def test_a_student_never_saves_over_the_hand_out_or_a_classmates_work(launch, tmp_path):
    user, handout = launch("and"), tmp_path / "task 1.epochlab"
    user.menu("handout", lambda dialog: (dialog.note.setPlainText("By Friday"), dialog.accept()))
    user.menu("save", handout)
    for number in ("a/1", "B2"):
        before = {path: path.read_bytes() for path in tmp_path.glob("task*")}
        user.type_into(user.window.desk.side.form.student["number"], number)
        name = user.window.desk.player.document.suggested_name
        user.menu("save", tmp_path / name)
        assert {path: path.read_bytes() for path in before} == before
    assert sorted(path.stem for path in tmp_path.glob("task*")) == ["task 1", "task 1 A1", "task 1 B2"]
    user.menu("open", tmp_path / "task 1 A1.epochlab")
    user.press(Key.Key_Z, CONTROL)
    assert "task 1 B2.epochlab" in user.verdict


def test_a_lesson_is_saved_under_a_dotted_name_and_no_experiment_replaces_it(launch, tmp_path, monkeypatch):
    user, path = launch("and"), tmp_path / "week 1.2.epochlab"
    add_step(user, "One")
    user.menu("save", tmp_path / "week 1.2")
    user.menu("save", path)  # unchanged
    for _ in range(2):
        user.menu("open", path)
    user.window.memory.written().result()
    assert [copy.stem.endswith("aside") for copy in user.window.memory.folder.glob("lesson*")] == [False]
    user.window.desk.side.setCurrentIndex(0)
    assert len(lesson_file.load(path)) == 1
    monkeypatch.setattr(user.window.files, "_choose", lambda *_about: path)  # past Qt's own question
    user.menu("save")
    assert "is a lesson" in user.verdict and len(lesson_file.load(path)) == 1


def test_a_lecture_keeps_its_place_and_shows_no_answer_early(launch):
    user = launch("and")
    for text in ("One", "Two", "Three"):
        add_step(user, text)
    lecture = user.window.desk.lecture
    for _ in range(2):
        user.click(user.window.desk.side.lesson.tools["trash-can-outline"])
    user.window.setFocus()
    user.press(Key.Key_Z, CONTROL, times=2)
    assert len(lecture.own) == 3
    user.press(Key.Key_F5)
    user.press(Key.Key_End)
    assert len(user.view("steps").rows()) == 25
    while lecture.index < 1:
        user.press(Key.Key_PageDown, settle=False)
    user.settle()
    assert len(user.view("steps").rows()) == 1
    user.press(Key.Key_Z, CONTROL)
    assert lecture.text == "Two"
    user.press(Key.Key_F5)
    user.open("xor")
    user.press(Key.Key_F5)
    assert lecture.text == "Two"
