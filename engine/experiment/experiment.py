"""An experiment: everything that a result depends on, and what a teacher adds to it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from engine.core.settings import Settings
from engine.core.table import Table
from engine.core.text import InputError, tr
from engine.experiment.scenario import AnyScenario
from engine.figures.change import Change
from engine.learners.learner import Learner
from engine.runs.run import Edit, Position

MAX_SEED = 2**31 - 1


def built_in_only(key: str) -> InputError:
    return InputError(tr("{key} applies to built-in data only, not to your own table.", key=key))


@dataclass(frozen=True, eq=False)
class Experiment:
    scenario: AnyScenario
    settings: Settings
    table: Table | None = None
    seed: int = 0
    edits: tuple[Edit, ...] = ()
    answers: Mapping[str, str] = field(default_factory=dict)
    note: str = ""
    locked: frozenset[str] = frozenset()  # settings, and perhaps "table" and "seed"
    other_answers: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by `Learner.exercise`

    @classmethod
    def opening(cls, scenario: AnyScenario) -> Self:
        return cls(
            scenario,
            scenario.setup.resolve(
                scenario.setup.preset(scenario.setup.opens_with).settings if scenario.setup.opens_with else {}
            ),
        )

    def settings_after(self, epoch: int) -> Settings:
        changes = {
            key: value for edit in self.edits if edit.epoch <= epoch for key, value in edit.settings.items()
        }
        return self.settings.read({**dict(self.settings), **changes}) if changes else self.settings

    @cached_property
    def courses(self) -> Sequence[tuple[Learner[Any], Sequence[tuple[Edit, Learner[Any]]]]]:
        """For each run, its learner and its edits. Raises if the settings and the data do not fit."""
        if self.table is not None:
            self.scenario.setup.check_takes_data()
        first = current = self.scenario.setup.learners(self.settings, self.table, self.seed)
        edits: list[list[tuple[Edit, Learner[Any]]]] = [[] for _learner in first]
        for edit in self.edits:
            if not all(key in dict(self.settings) and self.settings.about(key).live for key in edit.settings):
                raise InputError(tr("An edit changes a setting that cannot change in mid-run."))
            if edit.settings:
                current = self.scenario.setup.learners(self.settings_after(edit.epoch), self.table, self.seed)
            for index, learner in enumerate(current):
                if edit.settings or edit.run == index:
                    edits[index].append((edit, learner))
        return list(zip(first, edits, strict=True))

    @property
    def learner(self) -> Learner[Any]:
        """The first run's, at its start."""
        return self.courses[0][0]

    def release(self) -> None:
        """Let go of the learners and their copies of the data. They are made again when next needed."""
        vars(self).pop("courses", None)

    def checked(self) -> Self:
        self.courses  # noqa: B018
        return self

    @property
    def other_built_in_data(self) -> set[str]:
        """The settings by which it asks for other data than the scenario's usual."""
        usual = self.scenario.setup.resolve({})
        return {
            key
            for key, value in self.settings
            if usual.about(key).chooses_data and value != getattr(usual, key)
        }

    @property
    def question(self) -> str:
        other = self.table is not None or bool(self.other_built_in_data)
        return tr((other and self.scenario.heading.question_of_other_data) or self.scenario.heading.question)

    @property
    def handiwork(self) -> tuple[Any, ...]:
        """What a user has made by hand, and would miss."""
        moved = [edit for edit in self.edits if edit.weights]
        return (
            self.table,
            dict(self.answers),
            dict(self.other_answers),
            self.note,
            self.locked,
            moved,
            getattr(self.settings, "centres", ()),
        )

    def same_start(self, other: "Experiment") -> bool:
        mine, theirs = ((one.scenario.id, one.settings, one.table, one.seed) for one in (self, other))
        return mine == theirs

    def overridden(self, keys: Collection[str]) -> Self:
        """For settings that are to hold from the start: without their edits, or saved weights."""
        edits = (
            replace(edit, settings={key: value for key, value in edit.settings.items() if key not in keys})
            for edit in self.edits
            if not edit.saved
        )
        return replace(self, edits=tuple(edit for edit in edits if edit.settings or edit.weights))

    def restarted(self, epoch: int) -> Self:
        """From the same initial weights, with the settings in force at that epoch."""
        edits = tuple(edit for edit in self.edits if edit.epoch == 0 and not edit.saved)
        return replace(self, settings=self.settings_after(epoch), edits=edits)

    def changed(self, change: Change, at: Position) -> tuple[Self, Position]:
        """The experiment after a change made at a position, and where that leaves the run."""
        before = self.settings_after(at.epoch)
        settings, table = self._revised(change, before)
        seed = (0 if change.fresh else self.seed) if change.seed is None else change.seed
        differing = {
            key: value
            for key, value in settings.as_json().items()
            if getattr(settings, key) != getattr(before, key)
        }
        replaced = {"table": table is not self.table, "seed": seed != self.seed}
        touched = {*differing, *(name for name, is_new in replaced.items() if is_new)}
        reset = {other for key in differing for other in settings.about(key).resets}
        self.check_locks(touched | reset & {"table"} | ({"weights"} if change.weights else set()))

        answers = {cell: text for cell, text in {**self.answers, **change.answers}.items() if text}
        base = replace(self, answers=answers) if change.answers else self
        all_live = touched == differing.keys() and all(settings.about(key).live for key in differing)
        keeps_place = self.scenario.setup.keeps_place(settings) and not change.fresh
        if change.fresh or (touched and (keeps_place or not all_live)):
            base = replace(base, settings=settings, table=table, seed=seed, edits=())
            at = at if keeps_place else Position()
        elif touched and at.epoch == 0:
            base = replace(
                base.overridden(differing) if change.keeps_edits else base.restarted(0), settings=settings
            )
        elif touched or change.weights:
            earlier = tuple(edit for edit in self.edits if edit.epoch <= at.epoch)
            base = replace(base, edits=(*earlier, Edit(at.epoch, differing, change.weights)))
            at = Position(at.epoch)
        return base.checked()._with_own_answers(self), change.position or at

    def with_seed(self, seed: int) -> Self:
        return replace(self, seed=seed)._with_own_answers(self)

    def _with_own_answers(self, before: "Experiment") -> Self:
        """Each built-in table keeps its own. An edited table starts with a copy, which leaves with it."""
        if not (self.answers or self.other_answers) or self.learner.exercise == before.learner.exercise:
            return self
        others = dict(self.other_answers)
        if before.learner.exercise and self.answers:
            others[before.learner.exercise] = self.answers
        answers = others.pop(self.learner.exercise, {}) if self.learner.exercise else self.answers
        return replace(self, answers=answers, other_answers=others)

    def _revised(self, change: Change, before: Settings) -> tuple[Settings, Table | None]:
        if change.fresh:
            return self.scenario.setup.resolve(change.settings, change.table), change.table
        changes, table = dict(change.settings), self.table
        if change.table is not None:
            table = change.table
            old = self.learner.table or table
            stale = ["centres", "widths"] if table.names != old.names else []
            if len(table.names) != len(old.names):
                stale.append("weights")
            changes = {key: () for key in stale if hasattr(before, key)} | changes
        built_in = [key for key in changes if key in dict(before) and before.about(key).chooses_data]
        if change.table is None and any(map(before.options, built_in)):
            table = None  # built-in data has been chosen in its place
        elif built_in and table is not None and change.table is None:
            raise built_in_only(built_in[0])
        return self.scenario.setup.revise(before, changes, self.table, table), table

    @property
    def lock_names(self) -> dict[str, str]:
        """Of all that can be locked."""
        settings = {key: tr(self.settings.about(key).label) for key in dict(self.settings)}
        return {"table": tr("Rows of data"), "seed": tr("Seed")} | settings

    def check_locks(self, touched: set[str]) -> None:
        if locked := sorted(touched & self.locked):
            names = (self.lock_names.get(key, key) for key in locked)
            raise InputError(tr("The teacher has locked: {names}.", names=tr(", ").join(names)))
