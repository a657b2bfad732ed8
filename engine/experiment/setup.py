"""What a scenario trains: its settings, their defaults and presets, and the learners that they make."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from engine.core.settings import Settings
from engine.core.table import Table
from engine.core.text import InputError, quoted, tr
from engine.figures.change import Change
from engine.runs.run import AnyLearner

S = TypeVar("S", bound=Settings)


@dataclass(frozen=True)
class Preset:
    id: str
    title: str
    settings: Mapping[str, Any]
    seed: int = 0

    @property
    def change(self) -> Change:
        return Change(self.settings, seed=self.seed, fresh=True)


@dataclass(frozen=True)
class Setup(Generic[S, AnyLearner]):
    settings: type[S]
    learners: Callable[[S, Table | None, int], Sequence[AnyLearner]]  # from settings, table and seed
    main: Sequence[str]  # the settings that matter; the others wait behind "More"
    defaults: Mapping[str, Any] = field(default_factory=dict)
    tuning: Callable[[S], Mapping[str, Any]] = lambda _settings: {}  # defaults that follow other settings
    # The same for a user's table too. These yield to a value that the user has chosen.
    suiting: Callable[[S, Table | None], Mapping[str, Any]] = lambda _settings, _table: {}
    presets: Sequence[Preset] = ()
    opens_with: str = ""  # the preset that goes with the built-in table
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

    def resolve(self, given: Mapping[str, Any], table: Table | None = None) -> S:
        """Whole settings from some."""
        chosen = self.settings.read({**self.defaults, **given})
        return self.settings.read(
            {**self.defaults, **self.tuning(chosen), **self.suiting(chosen, table), **given}
        )

    def revise(self, settings: S, changes: Mapping[str, Any], had: Table | None, table: Table | None) -> S:
        """Settings after a change, with those that depend on it or on the table set anew."""
        revised = self.settings.read({**dict(settings), **changes})
        changed = [key for key in changes if getattr(revised, key) != getattr(settings, key)]
        stale = {other for key in changed for other in self.settings.about(key).resets}
        kept = {key: value for key, value in revised if key in changes or key not in stale}
        chosen = self.settings.read({**self.defaults, **kept})
        old, new = self.tuning(settings), self.tuning(chosen)
        retuned = set() if old == new else {*old, *new}
        if suited := {*self.suiting(settings, had), *self.suiting(chosen, table)}:
            usual = self.resolve({key: value for key, value in settings if key not in suited}, had)
            retuned |= {key for key in suited if getattr(settings, key) == getattr(usual, key)}
        return self.resolve(
            {key: value for key, value in kept.items() if key in changes or key not in retuned}, table
        )
