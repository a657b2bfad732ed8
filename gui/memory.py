"""What outlives the window: preferences, and edited tables and drawings."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import platformdirs
from PySide6.QtCore import QSettings

from engine.core.text import InputError
from engine.experiment.experiment import Experiment
from engine.experiment.scenario import AnyScenario
from engine.files import experiment_file
from engine.files.writer import write_whole

RECENT_FILES, SET_ASIDE = 8, 5


class Memory:
    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder or platformdirs.user_data_path("EpochLab", appauthor=False)
        self.preferences = QSettings(str(self._folder / "preferences.ini"), QSettings.Format.IniFormat)
        self.problems: list[str] = []
        self._ours: set[str] = set()  # another window's work is never deleted
        self._writer = ThreadPoolExecutor(1, "epochlab-autosave")
        self._newest: dict[str, Experiment] = {}

    def text(self, key: str) -> str:
        return str(self.preferences.value(key, ""))

    def recent(self) -> list[Path]:
        return [Path(line) for line in self.text("recent").splitlines()]

    def remember_file(self, path: Path) -> None:
        paths = dict.fromkeys([path.resolve(), *self.recent()])
        self.preferences.setValue("recent", "\n".join(map(str, list(paths)[:RECENT_FILES])))

    def _path(self, scenario: AnyScenario) -> Path:
        return self._folder / f"{scenario.id}{experiment_file.SUFFIX}"

    def restored(self, scenario: AnyScenario) -> Experiment | None:
        path = self._path(scenario)
        if not path.is_file():
            return None
        try:
            experiment = experiment_file.load(path).experiment
        except InputError as error:
            self.problems.append(str(error))
            return None
        self._ours.add(scenario.id)
        self._newest[scenario.id] = experiment
        return experiment if experiment.scenario is scenario else None

    def keep(self, experiment: Experiment) -> None:
        """In the background. Settings alone are not kept, so a scenario opens ready for its lesson."""
        self._newest[experiment.scenario.id] = experiment
        self._in_background(lambda: self._update(experiment))

    def saved(self, experiment: Experiment) -> None:
        """A hand-out that is safe in its file must not come back in place of the scenario's lesson."""
        kept = self._newest.get(experiment.scenario.id)
        if (experiment.note or experiment.locked) and kept and kept.handiwork == experiment.handiwork:
            self.keep(Experiment.opening(experiment.scenario))

    def set_aside(self, experiment: Experiment) -> None:
        """Keep it among the recent files, where later edits do not overwrite it."""
        name = f"{experiment.scenario.id}-own-data"
        slots = [str(slot + 1) for slot in range(SET_ASIDE)]
        slot = dict(pairwise(slots)).get(self.text(name), slots[0])  # in rotation
        self.preferences.setValue(name, slot)
        path = self._folder / f"{name}-{slot}{experiment_file.SUFFIX}"
        self._in_background(lambda: self._write(experiment, path))
        self.remember_file(path)

    def _in_background(self, job: Callable[[], None]) -> None:
        def reporting() -> None:
            try:
                job()
            except (OSError, InputError) as error:
                self.problems.append(str(error))

        self._writer.submit(reporting)

    def _write(self, experiment: Experiment, path: Path) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        write_whole(path, experiment_file.encoded(experiment))

    def _update(self, experiment: Experiment) -> None:
        name, path = experiment.scenario.id, self._path(experiment.scenario)
        if self._newest[name] is not experiment:
            return
        if any(experiment.handiwork):
            self._write(experiment, path)
            self._ours.add(name)
        elif name in self._ours:
            path.unlink(missing_ok=True)

    def close(self) -> None:
        self._writer.shutdown()
        self.preferences.sync()
