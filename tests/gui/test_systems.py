"""What Windows, macOS and a Japanese input method ask of the window."""

import sys

import openpyxl
import pytest
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QAction, QFileOpenEvent, QInputMethodQueryEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QMessageBox, QWidget
from qtawesome.iconic_font import IconicFont

from gui import themes
from tests.gui.driver import Key


def test_with_no_console_a_damaged_file_gets_a_dialog(qapp, command, monkeypatch, tmp_path):
    (path := tmp_path / "宿題 & 答え.epochlab").write_text("{")
    shown, timer = [], QTimer(interval=5)

    def read_and_close():
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
            shown.append((box.text(), box.textFormat()))
            box.accept()

    timer.timeout.connect(read_and_close)
    timer.start()
    in_terminal = command(path)[2]
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", None)
        patch.setattr(sys, "stderr", None)
        codes = command(path)[0]
        for stream in (sys.stdout, sys.stderr):
            stream.close()
    timer.stop()
    assert (codes, shown) == (2, [(in_terminal.removeprefix("epochlab: ").strip(), Qt.TextFormat.PlainText)])


def test_a_file_opened_from_the_finder_comes_to_the_front(qapp, launch, command, tmp_path):
    command("run", "xor-backprop", "--epochs", 12, "--save", tmp_path / "a.epochlab")
    user = launch()
    qapp.file_opened.connect(user.window.open_soon)
    QApplication.sendEvent(qapp, QFileOpenEvent(str(tmp_path / "a.epochlab")))
    user.settle()
    assert (user.window.windowTitle(), user.position) == ("a.epochlab – EpochLab", (12, 0, 0))


def test_no_key_means_two_things_and_only_quit_moves_to_a_macs_own_menu(launch):
    actions = launch().window.menus.actions
    keys = [key.toString() for action in actions.values() for key in action.shortcuts()]
    assert len(keys) == len(set(keys))
    roles = {name: action.menuRole() for name, action in actions.items()}
    assert roles == dict.fromkeys(roles, QAction.MenuRole.NoRole) | {"quit": QAction.MenuRole.QuitRole}


def test_icons_are_drawn_without_installing_a_font(qapp, monkeypatch):
    monkeypatch.delattr(IconicFont, "_get_fonts_directory")  # on Windows, it installs them
    themes._icons.cache_clear()
    image = themes.current().icon("play").pixmap(24, 24).toImage()
    assert (image.pixelColor(12, 12).alpha(), image.pixelColor(2, 2).alpha()) == (255, 0)


def takes_text(widget):
    query = QInputMethodQueryEvent(Qt.InputMethodQuery.ImEnabled)
    QApplication.sendEvent(widget, query)
    return bool(query.value(Qt.InputMethodQuery.ImEnabled))


@pytest.mark.parametrize("name", ["perceptron", "playground"])
def test_the_input_method_is_on_only_where_text_is_typed(name, launch):
    user = launch(name)
    table = user.cell("data", 0, 0)
    for widget in user.window.findChildren(QWidget):
        if widget.isVisible() and widget.focusPolicy() != Qt.FocusPolicy.NoFocus:
            widget.setFocus()
            assert takes_text(widget) == isinstance(widget, QLineEdit) or not widget.isEnabled(), widget
    table.setFocus()
    user.press(Key.Key_F2)
    assert takes_text(QApplication.focusWidget())


@pytest.mark.parametrize("signs", ["ｎ２ー\u3000ｇ", "みふほ\u3000き"])
def test_single_keys_work_when_they_come_as_japanese(signs, launch):
    user = launch("xor-backprop")
    desk, speed = user.window.desk, user.window.desk.player.speed
    for sign in signs:
        event = QKeyEvent(QEvent.Type.KeyPress, ord(sign), Qt.KeyboardModifier.NoModifier, sign)
        QApplication.sendEvent(QApplication.focusWidget(), event)
    assert (desk.player.experiment.seed, desk.stage.enlarged) == (1, desk.stage.cards[1])
    assert (desk.player.speed.per_second < speed.per_second, desk.player.playing) == (True, True)
    assert desk.stage.transport.go_to.hasFocus()


def test_a_table_is_exported_as_a_workbook(launch, tmp_path):
    user = launch("perceptron")
    user.edit_cell("data", 0, 0, "1/3")
    user.menu("csv-data", tmp_path / "data.xlsx")
    assert openpyxl.load_workbook(tmp_path / "data.xlsx").active["A2"].value == "1/3"
