"""One piece of work, from its opening until the window closes."""

from dataclasses import dataclass
from pathlib import Path

from engine.experiment.saved import Saved


@dataclass(eq=False)
class Document:
    state: Saved  # as it is now, or as it was when something else took its place
    path: Path | None = None  # the user's file
    on_disk: Saved | None = None  # as that file was last opened or saved
    edited: bool = False  # a preset or a run of a sweep is not, and needs no keeping once it is left

    @property
    def unsaved(self) -> bool:
        """Whether it differs from its file. Training alone is no change."""
        now, then = self.state, self.on_disk
        return then is not None and (now.experiment is not then.experiment or now.view != then.view)

    def saved_as(self, path: Path, on_disk: Saved) -> None:
        self.path, self.on_disk, self.edited = path, on_disk, False
