"""The menu bar."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from engine.text import LANGUAGES, language, tr
from gui import theme

if TYPE_CHECKING:
    from gui.window import Window

Standard = QKeySequence.StandardKey


class Menus:
    def __init__(self, window: "Window") -> None:
        self._window = window
        self.actions: dict[str, QAction] = {}
        bar = window.menuBar()
        self._menus = [bar.addMenu(title) for title in (tr("&File"), tr("&Edit"), tr("&View"), tr("&Help"))]
        for fill, menu in zip((self._file, self._edit, self._view, self._help), self._menus, strict=True):
            fill(menu)
            menu.aboutToShow.connect(self._update)

    @property
    def restyling(self) -> list[QAction]:
        """Those whose keys work in Many seeds too, which may cover the menus."""
        return [self.actions["language"], self.actions["dark"]]

    def remove(self) -> None:
        for action in self.actions.values():
            action.setShortcuts([])  # at once, or its successor's keys would be ambiguous
            self._window.removeAction(action)
        self._window.menuBar().clear()
        for menu in self._menus:
            menu.deleteLater()

    def _add(
        self,
        menu: QMenu,
        name: str,
        text: str,
        job: Callable[[], object],
        keys: Standard | str = "",
        checked: bool | None = None,
    ) -> None:
        action = menu.addAction(text)
        action.setShortcuts(
            QKeySequence.keyBindings(keys)
            if isinstance(keys, Standard)
            else [QKeySequence(key) for key in keys.split()]
        )
        action.setCheckable(checked is not None)
        action.setChecked(bool(checked))
        action.triggered.connect(lambda: self._window.guarded(job))
        if name:
            self.actions[name] = action
            self._window.addAction(action)  # so that its keys work while the bar is hidden

    def _file(self, menu: QMenu) -> None:
        window, files = self._window, self._window.files
        self._add(menu, "open", tr("Open…"), files.choose_experiment, "Ctrl+O")
        self.recent = menu.addMenu(tr("Open recent"))
        self._add(menu, "save", tr("Save"), files.save, "Ctrl+S")
        self._add(menu, "save-as", tr("Save as…"), partial(files.save, ask=True), "Ctrl+Shift+S")
        self._add(menu, "handout", tr("Note and locks…"), window.edit_handout)
        menu.addSeparator()
        self._add(menu, "table", tr("Open a table…"), files.choose_table, "Ctrl+T")
        menu.addSeparator()
        self.pictures = menu.addMenu(tr("Export a picture"))
        self._add(menu, "gif", tr("Export an animation (GIF)…"), files.export_gif)
        csv = menu.addMenu(tr("Export CSV"))
        for kind, text in (("history", tr("History")), ("weights", tr("Weights")), ("data", tr("Data"))):
            self._add(csv, f"csv-{kind}", f"{text}…", partial(files.export_csv, kind))
        self._add(menu, "worksheet", tr("Export a worksheet and its key (PDF)…"), files.export_worksheet)
        menu.addSeparator()
        self._add(menu, "quit", tr("Quit"), window.quit, "Ctrl+Q")

    def _edit(self, menu: QMenu) -> None:
        window = self._window
        self._add(menu, "undo", tr("Undo"), lambda: window.player.undo(), Standard.Undo)
        self._add(menu, "redo", tr("Redo"), lambda: window.player.redo(), "Ctrl+Shift+Z Ctrl+Y")
        menu.addSeparator()
        self._add(menu, "paste", tr("Paste a table…"), window.files.paste_table, "Ctrl+Shift+V")
        self.copies = menu.addMenu(tr("Copy a picture"))
        menu.addSeparator()
        self._add(menu, "sweep", tr("Many seeds…"), window.open_sweep, "Ctrl+R")
        self._add(menu, "defaults", tr("Back to the defaults"), window.restore_defaults)

    def _view(self, menu: QMenu) -> None:
        window = self._window
        self._add(
            menu,
            "present",
            tr("Present"),
            lambda: window.present(not window.presenting),
            "F5 F11",
            window.presenting,
        )
        self._add(menu, "sidebar", tr("Scenario list"), window.toggle_sidebar, "Ctrl+B", window.shows_sidebar)
        self._add(
            menu,
            "dark",
            tr("Dark theme"),
            lambda: window.set_dark(not theme.current().dark),
            "Ctrl+D",
            theme.current().dark,
        )
        other = next(code for code in LANGUAGES if code != language())
        self._add(menu, "language", LANGUAGES[other], partial(window.set_language, other), "Ctrl+L")
        menu.addSeparator()
        self._add(menu, "next", tr("Next scenario"), partial(window.turn_scenario, 1), "Ctrl+PgDown")
        self._add(menu, "previous", tr("Previous scenario"), partial(window.turn_scenario, -1), "Ctrl+PgUp")

    def _help(self, menu: QMenu) -> None:
        self._add(menu, "guide", tr("Guide"), self._window.show_guide, "Ctrl+G")
        self._add(menu, "shortcuts", tr("Keyboard shortcuts"), self._window.show_shortcuts, "F1")

    def _update(self) -> None:
        window, player = self._window, self._window.player
        self.actions["worksheet"].setEnabled(player.scenario.worksheet is not None)
        self.actions["csv-data"].setEnabled(player.experiment.learner.table is not None)
        self.recent.clear()
        for path in window.memory.recent():
            self._add(
                self.recent, "", path.name.replace("&", "&&"), partial(window.files.open_experiment, path)
            )
        self.recent.setEnabled(not self.recent.isEmpty())
        parts: dict[str, QWidget] = {tr("The whole window"): window}
        parts |= {card.tabs.tabText(card.tabs.currentIndex()): card for card in window.stage.visible_cards}
        for menu, job in (
            (self.pictures, window.files.export_picture),
            (self.copies, window.files.copy_picture),
        ):
            menu.clear()
            for title, widget in parts.items():
                self._add(menu, "", title, partial(job, widget))
