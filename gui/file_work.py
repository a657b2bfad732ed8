"""What opening, saving and exporting share: asking for a path, and slow work with the window alive."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from engine.core.background import Result, in_background
from engine.core.text import InputError, quoted, tr
from engine.files.disk import Contents, Draft
from gui import waiting
from gui.desk import Desk
from gui.dialogs.unsaved import wants_another_name


class FileWork:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def _slowly(self, job: Callable[[], Result]) -> Result:
        return waiting.awaited(in_background(job), self._desk)

    def _write(self, path: Path, make: Callable[[], Contents]) -> str:
        """Gives its fingerprint. The last step is taken here, so that after Cancel it never is."""

        def drafted() -> tuple[Draft, str]:
            return (draft := Draft(path, make())), draft.fingerprint()

        drafting = in_background(drafted)
        try:
            draft, written = waiting.awaited(drafting, self._desk)
        except InputError:
            drafting.add_done_callback(lambda done: None if done.exception() else done.result()[0].discard())
            raise
        draft.commit()
        self._desk.stage.tell(tr("Saved {name}.", name=quoted(path.name)), "good")
        return written

    def _choose(
        self, title: str, filters: dict[str, str], suggestion: str = "", folder: str = ""
    ) -> Path | None:
        """`filters` maps patterns to their names. With a suggested name, the dialog saves."""
        memory = self._desk.memory
        dialog = QFileDialog(self._desk, title, folder or memory.text("folder"))
        patterns = {f"{name} ({pattern})": pattern for pattern, name in filters.items()}
        dialog.setNameFilters(list(patterns))
        label = QFileDialog.DialogLabel  # Qt's own Japanese lacks these
        for part, text in {
            label.LookIn: tr("Folder:"),
            label.FileName: tr("File name:"),
            label.FileType: tr("File type:"),
        }.items():
            dialog.setLabelText(part, text)
        if suggestion:
            dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
            # Set here, not added afterwards, so that the dialog asks before overwriting.
            dialog.setDefaultSuffix(next(iter(filters))[2:])
            dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(patterns[chosen][2:]))
            dialog.selectFile(suggestion)
        else:
            dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
        while path and suggestion and f"*{path.suffix.lower()}" not in filters:  # Qt takes 1.2 for a suffix
            path = path.with_name(f"{path.name}.{dialog.defaultSuffix()}")
            if path.exists() and (other := wants_another_name(path.name, self._desk)) is not False:
                path = Path(dialog.selectedFiles()[0]) if other and dialog.exec() else None
        dialog.deleteLater()
        if path and not memory.holds(path):
            memory.preferences.setValue("folder", str(path.parent))
        return path
