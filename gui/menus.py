"""The menu bar."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from engine.core.text import tr
from engine.scenarios import SCENARIOS
from gui.animation import card_with_film
from gui.desk import Desk
from gui.exporting import Exports
from gui.files import Files

Standard = QKeySequence.StandardKey
Role = QAction.MenuRole
EARLIER_LISTED = 12


def _work_title(path: Path) -> str:
    name, *when = path.stem.split(" ")
    return " ".join([tr(SCENARIOS[name].heading.title) if name in SCENARIOS else tr("My lesson"), *when[:2]])


def _shortcuts(keys: str, standard: Standard) -> list[QKeySequence]:
    """Ours, in which Qt reads Ctrl as Cmd on a Mac, and then the system's own for that command."""
    ours = [QKeySequence(key) for key in keys.split()]
    return ours + [key for key in QKeySequence.keyBindings(standard) if key not in ours]


class Menus:
    """The window adds the entries that concern itself."""

    def __init__(self, bar: QMenuBar, desk: Desk, files: Files) -> None:
        self._bar, self._desk, self._files, self._exports = bar, desk, files, Exports(desk)
        self.actions: dict[str, QAction] = {}
        self._menus = [bar.addMenu(title) for title in (tr("&File"), tr("&Edit"), tr("&View"), tr("&Help"))]
        self.file, self.edit, self.view, self.help = self._menus
        for fill, menu in zip((self._file, self._edit, self._view, self._help), self._menus, strict=True):
            fill(menu)
            menu.aboutToShow.connect(self._update)

    def remove(self) -> None:
        for action in self.actions.values():
            action.setShortcuts([])  # at once, or its successor's keys would be ambiguous
            self._desk.window().removeAction(action)
        self._bar.clear()
        for menu in self._menus:
            menu.deleteLater()

    def add(
        self,
        menu: QMenu,
        name: str,
        text: str,
        job: Callable[[], object],
        keys: str = "",
        checked: bool | None = None,
        standard: Standard = Standard.UnknownKey,
    ) -> None:
        action = menu.addAction(text)
        action.setShortcuts(_shortcuts(keys, standard))
        # Left to guess from the text, macOS would miss Quit in Japanese and might move a user's file name.
        action.setMenuRole(Role.QuitRole if standard == Standard.Quit else Role.NoRole)
        action.setCheckable(checked is not None)
        action.setChecked(bool(checked))
        action.triggered.connect(lambda: self._desk.guarded(job))
        if name:
            self.actions[name] = action
            self._desk.window().addAction(action)  # so that its keys work while the bar is hidden

    def _file(self, menu: QMenu) -> None:
        desk, files = self._desk, self._files
        self.add(menu, "open", tr("Open…"), files.choose_experiment, "Ctrl+O")
        self.recent = menu.addMenu(tr("Open recent"))
        self.add(menu, "save", tr("Save"), files.save_what_is_in_hand, "Ctrl+S")
        self.add(menu, "save-as", tr("Save as…"), partial(files.save, ask=True), "Ctrl+Shift+S")
        self.add(menu, "handout", tr("Note and locks…"), desk.edit_handout)
        self.add(menu, "mark", tr("Mark a folder of homework…"), files.choose_class)
        menu.addSeparator()
        self.add(menu, "new-lesson", tr("New lesson"), self._new_lesson)
        self.add(menu, "add-step", tr("Add this as a step"), self._add_step, "Ctrl+E")
        self.add(menu, "save-lesson", tr("Save the lesson"), files.save_lesson)
        self.add(menu, "save-lesson-as", tr("Save the lesson as…"), partial(files.save_lesson, ask=True))
        menu.addSeparator()
        self.add(menu, "table", tr("Open a table…"), files.choose_table, "Ctrl+T")
        menu.addSeparator()
        self.pictures = menu.addMenu(tr("Export a picture"))
        self.add(menu, "gif", tr("Export an animation (GIF)…"), self._exports.export_gif)
        self.add(menu, "film", tr("Export the episode on show (GIF)…"), self._exports.export_film)
        tables = menu.addMenu(tr("Export a table"))
        for kind, text in (("history", tr("History")), ("weights", tr("Weights")), ("data", tr("Data"))):
            self.add(tables, f"csv-{kind}", f"{text}…", partial(self._exports.export_table, kind))
        self.add(
            menu, "worksheet", tr("Export a worksheet and its key (PDF)…"), self._exports.export_worksheet
        )
        menu.addSeparator()

    def _new_lesson(self) -> None:
        self._desk.lecture.take(())
        self._desk.side.show_lesson()

    def _add_step(self) -> None:
        self._desk.side.show_lesson()
        self._desk.side.lesson.add_step()

    def _edit(self, menu: QMenu) -> None:
        desk = self._desk
        self.add(menu, "undo", tr("Undo"), desk.undo, "Ctrl+Z", standard=Standard.Undo)
        self.add(
            menu,
            "redo",
            tr("Redo"),
            lambda: desk.player.redo(),
            "Ctrl+Shift+Z Ctrl+Y",
            standard=Standard.Redo,
        )
        menu.addSeparator()
        self.add(menu, "paste", tr("Paste a table…"), self._files.paste_table, "Ctrl+Shift+V")
        self.copies = menu.addMenu(tr("Copy a picture"))
        menu.addSeparator()
        self.add(menu, "sweep", tr("Many seeds…"), desk.open_sweep, "Ctrl+R")
        self.add(menu, "defaults", tr("Back to the defaults"), desk.restore_defaults)

    def _view(self, menu: QMenu) -> None:
        desk = self._desk
        self.add(menu, "sidebar", tr("Scenario list"), desk.toggle_sidebar, "Ctrl+B", desk.shows_sidebar)
        self.add(menu, "next", tr("Next scenario"), partial(desk.turn_scenario, 1), "Ctrl+PgDown")
        self.add(menu, "previous", tr("Previous scenario"), partial(desk.turn_scenario, -1), "Ctrl+PgUp")
        menu.addSeparator()

    def _help(self, menu: QMenu) -> None:
        self.add(menu, "guide", tr("Lesson"), lambda: self._desk.side.turn_page(), "Ctrl+G")

    def _update(self) -> None:
        desk, player = self._desk, self._desk.player
        self.actions["worksheet"].setEnabled(player.scenario.calculation is not None)
        self.actions["csv-data"].setEnabled(player.experiment.learner.table is not None)
        self.actions["film"].setEnabled(card_with_film(desk) is not None)
        self.recent.clear()
        for path in desk.memory.recent():
            self.add(
                self.recent, "", path.name.replace("&", "&&"), partial(self._files.open_experiment, path)
            )
        if earlier := desk.memory.earlier_work(each.document for each in desk.players.values()):
            self.recent.addSection(tr("Kept automatically"))
            for path in earlier[:EARLIER_LISTED]:
                self.add(self.recent, "", _work_title(path), partial(self._files.open_experiment, path))
            self.add(
                self.recent,
                "",
                tr("All kept work…"),
                partial(self._files.choose_experiment, str(desk.memory.folder)),
            )
        self.recent.setEnabled(not self.recent.isEmpty())
        parts: list[tuple[str, QWidget]] = [(tr("The whole window"), desk.window())]
        parts += [(card.tabs.tabText(card.tabs.currentIndex()), card) for card in desk.stage.visible_cards]
        for menu, job in (
            (self.pictures, self._exports.export_picture),
            (self.copies, self._exports.copy_picture),
        ):
            menu.clear()
            for title, widget in parts:
                self.add(menu, "", title, partial(job, widget))
