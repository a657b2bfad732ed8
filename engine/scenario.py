"""A scenario is data: a question, settings, learners, and panels that turn a scene into figures."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol

from engine.background import Result
from engine.change import Change
from engine.figures import Figure, Verdict
from engine.learner import Learner
from engine.pace import Speed
from engine.run import AnyLearner, Frame, Position
from engine.settings import Settings
from engine.table import Table
from engine.text import InputError, mark, quoted, tr

PERCEPTRON, HIDDEN_LAYER = mark("Perceptron"), mark("Hidden layer")
GAUSS_SIGMOID, REINFORCEMENT = mark("Gauss-Sigmoid"), mark("Reinforcement learning")


class Later(Protocol):
    def __call__(self, job: Callable[..., Result], /, *arguments: Hashable) -> Result | None:
        """A slow job's result, or None while it is being computed."""


@dataclass(frozen=True)
class Scene(Generic[AnyLearner]):
    """All that a panel may draw from."""

    frames: Sequence[Frame[AnyLearner]]
    pinned: Sequence[Frame[AnyLearner]]
    look: Mapping[str, Any]
    answers: Mapping[str, str]
    furthest: Position
    at_limit: bool
    later: Later

    @property
    def frame(self) -> Frame[AnyLearner]:
        return self.frames[0]

    @property
    def learner(self) -> AnyLearner:
        return self.frames[0].learner


@dataclass(frozen=True)
class Panel:
    id: str
    title: str
    draw: Callable[[Scene[Any]], Figure]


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
class Clock:
    """What a scenario calls its epochs and their steps."""

    epoch: str = mark("epoch")
    epochs: str = mark("epochs")
    nth_epoch: str = mark("Epoch {n}")
    step: str = mark("row")
    steps: str = mark("rows")
    nth_step: str = mark("row {n}")


@dataclass(frozen=True)
class Scenario:
    id: str
    group: str
    title: str
    question: str
    settings: type[Settings]
    learners: Callable[[Any, Table | None, int], Sequence[Learner[Any]]]  # from settings, table and seed
    slots: Sequence[Sequence[Panel]]  # the largest view first; a slot's panels are its tabs
    verdict: Callable[[Scene[Any]], Verdict]
    premise: Callable[[Scene[Any]], str]  # the rule or the set-up in force, under the question
    caption: Callable[[Scene[Any]], str]  # what has just happened, in one or two lines
    main: Sequence[str]  # the settings that matter; the others wait behind "More"
    epochs: int  # where Play and the command stop unless asked for more
    speed: Speed
    defaults: Mapping[str, Any] = field(default_factory=dict)
    tuning: Callable[[Any], Mapping[str, Any]] = lambda _settings: {}  # defaults that follow other settings
    # The same for a user's table too. These yield to a value that the user has chosen.
    suiting: Callable[[Any, Table | None], Mapping[str, Any]] = lambda _settings, _table: {}
    presets: Sequence[Preset] = ()
    main_split: float = 0.65  # with four slots, the first's share of its column
    side_split: float = 0.5  # the second slot's share of its column
    question_of_other_data: str = ""  # where the question names its own table
    opens_with: str = ""  # the preset that goes with the built-in table
    look: Mapping[str, Any] = field(default_factory=dict)
    clock: Clock = field(default_factory=Clock)
    stages: Callable[[Any, Mapping[str, Any]], int] = lambda _learner, _look: 1  # reveals in one step
    keeps_place: Callable[[Any], bool] = lambda _settings: False  # an edit reruns to the same position
    takes_data: bool = True
    pins: bool = False  # whether its panels draw pinned runs
    worksheet: Callable[[Scene[Any]], Sequence[str]] | None = None  # HTML pages
    findings: Callable[[Scene[Any]], Mapping[str, Any]] = lambda _scene: {}  # more for a report
    run_findings: Callable[[Scene[Any], int], Mapping[str, Any]] = lambda _scene, _run: {}

    @property
    def panels(self) -> dict[str, Panel]:
        return {panel.id: panel for slot in self.slots for panel in slot}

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

    def resolve(self, given: Mapping[str, Any], table: Table | None = None) -> Settings:
        """Whole settings from some."""
        chosen = self.settings.read({**self.defaults, **given})
        return self.settings.read(
            {**self.defaults, **self.tuning(chosen), **self.suiting(chosen, table), **given}
        )

    def revise(
        self, settings: Settings, changes: Mapping[str, Any], had: Table | None, table: Table | None
    ) -> Settings:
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
