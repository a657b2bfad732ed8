"""What a scenario trains: its settings, their defaults and presets, and the learners that they make."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from engine.core.settings import Settings
from engine.core.table import Table
from engine.core.text import InputError, quoted, tr
from engine.experiment.speed import Speed
from engine.figures.change import Change
from engine.learners.givens import Givens
from engine.runs.run import AnyLearner

S = TypeVar("S", bound=Settings)
LONGEST_CHAIN = 5  # of defaults that follow defaults, as a rate follows the agent that follows the model


@dataclass(frozen=True)
class Preset:
    id: str
    title: str
    settings: Mapping[str, Any]
    seed: int = 0
    opens: bool = False  # a worked example, which the scenario opens on
    pinned: Mapping[str, Any] | None = None
    speed: Speed | None = None

    @property
    def change(self) -> Change:
        return Change(seed=self.seed, afresh=self.settings, pinned=self.pinned, speed=self.speed)


@dataclass(frozen=True)
class Setup(Generic[S, AnyLearner]):
    settings: type[S]
    learners: Callable[[S, Table | None, Givens], Sequence[AnyLearner]]
    main: Sequence[str]  # the settings that matter; the others wait behind "More"
    # For what the user has not chosen. They may follow the other settings, and a user's table.
    defaults: Callable[[S, Table | None], Mapping[str, Any]] = lambda _settings, _table: {}
    presets: Sequence[Preset] = ()
    keeps_place: Callable[[S], bool] = lambda _settings: False  # an edit reruns to the same position
    takes_data: bool = True

    @property
    def setting_keys(self) -> list[str]:
        """The ones that matter first."""
        return list(dict.fromkeys([*self.main, *self.settings.model_fields]))

    def check_takes_data(self) -> None:
        if not self.takes_data:
            raise InputError(tr("This scenario takes no table of data."))

    def preset(self, name: str) -> Preset:
        found = {preset.id: preset for preset in self.presets}
        if name not in found:
            known = ", ".join(found) or "–"
            raise InputError(
                tr("There is no preset {name}. The presets are: {known}.", name=quoted(name), known=known)
            )
        return found[name]

    def example(self, given: Collection[str] = (), table: Table | None = None) -> Mapping[str, Any]:
        """The settings to open on. A worked example belongs to its own table and its own net."""
        own = table is not None or not {"weights", "hidden", "targets"}.isdisjoint(given)
        return next((preset.settings for preset in self.presets if preset.opens and not own), {})

    def usual(self, settings: S, table: Table | None) -> dict[str, Any]:
        """Each setting's default, given the others."""
        return dict(self.settings.read({**self.defaults(settings, table), **settings.implied(table)}))

    def resolve(
        self,
        chosen: Mapping[str, Any],
        table: Table | None = None,
        standing: Mapping[str, tuple[Any, Any]] | None = None,
    ) -> S:
        """Whole settings from the chosen ones.

        `standing` has (value, default) for the others before a change. Each stays unless its default
        moves, so that a preset's values, or a file's from an older tuning, outlast other changes.
        """
        standing = standing or {}
        settings = self.settings.read(
            {key: value for key, (value, _usual) in standing.items()} | dict(chosen)
        )
        for _link in range(LONGEST_CHAIN):
            usual = self.usual(settings, table)
            kept = {key: value for key, (value, was_usual) in standing.items() if usual[key] == was_usual}
            before, settings = settings, self.settings.read(usual | kept | dict(chosen))
            if dict(settings) == dict(before):
                break
        return settings
