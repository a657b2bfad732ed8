"""One piece of work, from its opening until the window closes."""

import re
from dataclasses import dataclass
from pathlib import Path

from engine.experiment.homework import Student
from engine.experiment.saved import Saved


def _in_a_name(student: Student) -> str:
    return (" " + re.sub(r"[^\w-]", "", student.identity)[:40]).rstrip()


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

    @property
    def is_anothers(self) -> bool:
        """Whether its file is the class's blank hand-out, or has another student's work."""
        if self.on_disk is None:
            return False
        now, then = self.state.experiment, self.on_disk.experiment
        return now.student.identity != then.student.identity and (
            then.is_handout or bool(then.student.identity)
        )

    @property
    def suggested_name(self) -> str:
        """Ending in the student's number, so that a class's files differ."""
        experiment = self.state.experiment
        name = self.path.stem if self.path else experiment.scenario.id
        earlier = _in_a_name(self.on_disk.experiment.student) if self.on_disk else ""
        return name.removesuffix(earlier) + _in_a_name(experiment.student)
