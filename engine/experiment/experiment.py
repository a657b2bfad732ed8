"""An experiment: everything that a result depends on, and what a teacher adds to it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self

from engine.core.settings import Misfit, Settings
from engine.core.table import Table
from engine.core.text import InputError, language, tr
from engine.experiment.calculation import Calculation
from engine.experiment.homework import Student, Terms
from engine.experiment.scenario import AnyScenario
from engine.figures.change import Change
from engine.learners.givens import NOTHING_KEPT, Givens, Kept
from engine.learners.learner import Learner
from engine.runs.run import Edit, Position, SavedRun

MAX_PINNED = 3
Course = tuple[Learner[Any], Sequence[tuple[Edit, Learner[Any]]]]


def built_in_only(key: str) -> InputError:
    return InputError(tr("{key} applies to built-in data only, not to your own table.", key=key))


@lru_cache(2)
def _calculation(declare: Callable[[Any], Calculation], learner: Learner[Any], _language: str) -> Calculation:
    return declare(learner)


class Trained(NamedTuple):
    """What a file holds of its runs, and the `Experiment.start` that it is true of."""

    start: tuple[Any, ...]
    runs: Sequence[SavedRun]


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
    chosen: frozenset[str] = frozenset()  # the settings that a user has set, which no default overrides
    kept: Kept = NOTHING_KEPT
    trained: Trained | None = None
    pins: tuple["Pin", ...] = ()
    terms: Terms = field(default_factory=Terms)
    student: Student = field(default_factory=Student)

    @classmethod
    def opening(cls, scenario: AnyScenario) -> Self:
        return cls(scenario, scenario.setup.resolve(scenario.setup.example()))

    def settings_after(self, epoch: int) -> Settings:
        changes = {
            key: value for edit in self.edits if edit.epoch <= epoch for key, value in edit.settings.items()
        }
        return self.settings.read({**dict(self.settings), **changes}) if changes else self.settings

    @cached_property
    def _made(self) -> tuple[Sequence[Course], Givens]:
        givens = Givens(self.seed, self.kept)
        if self.table is not None:
            self.scenario.setup.check_takes_data()
        first = current = self.scenario.setup.learners(self.settings, self.table, givens)
        edits: list[list[tuple[Edit, Learner[Any]]]] = [[] for _learner in first]
        for edit in self.edits:
            if not all(key in dict(self.settings) and self.settings.about(key).live for key in edit.settings):
                raise InputError(tr("An edit changes a setting that cannot change in mid-run."))
            if edit.settings:
                current = self.scenario.setup.learners(self.settings_after(edit.epoch), self.table, givens)
            for index, learner in enumerate(current):
                if edit.settings or edit.run == index:
                    edits[index].append((edit, learner))
        return list(zip(first, edits, strict=True)), givens

    @property
    def courses(self) -> Sequence[Course]:
        """For each run, its learner and its edits. Raises if the settings and the data do not fit."""
        return self._made[0]

    @property
    def givens(self) -> Givens:
        return self._made[1]

    @property
    def learner(self) -> Learner[Any]:
        """The first run's, at its start."""
        return self.courses[0][0]

    @property
    def calculation(self) -> Calculation:
        if self.scenario.calculation is None:
            raise InputError(tr("Only the scenarios that are worked by hand have an exercise."))
        return _calculation(self.scenario.calculation, self.learner, language())

    def pinning(self, other: "Experiment", position: Position) -> Self:
        self.check_open()
        pin = Pin(replace(other, pins=(), answers={}, other_answers={}, note="", student=Student()), position)
        return replace(self, pins=(*self.pins, pin)[-MAX_PINNED:])

    def release(self) -> None:
        """Let go of the learners and their copies of the data. They are made again when next needed."""
        vars(self).pop("_made", None)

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
    def start(self) -> tuple[Any, ...]:
        """All that its runs depend on, edits aside."""
        return self.scenario.id, dict(self.settings), self.table, self.seed, self.kept

    def same_start(self, other: "Experiment") -> bool:
        return self.start == other.start

    @property
    def saved_runs(self) -> Sequence[SavedRun | None]:
        usable = self.trained and self.trained.start == self.start
        return self.trained.runs if self.trained and usable else [None] * len(self.courses)

    @property
    def is_opening(self) -> bool:
        """Whether there is nothing in it that a user made or chose."""
        made = self.table, self.seed, self.edits, self.answers, self.other_answers, self.note, self.locked
        return not (
            any(made) or self.chosen or self.pins or self.is_handout or self.student != Student()
        ) and dict(self.settings) == dict(self.opening(self.scenario).settings)

    @property
    def targets_expected(self) -> int:
        """Of a new table, which has nothing to do with an opening example's."""
        return 1 if self.is_opening else self.learner.target_columns

    @property
    def is_handout(self) -> bool:
        return bool(self.note or self.locked) or self.terms != Terms()

    def signed(self, student: Student) -> Self:
        signed = self._lending_learners(replace(self, student=student))
        return signed if self.terms.class_seed is None else signed.with_seed(self.terms.seed_for(student))

    def on_terms(self, withholds: bool, checks: bool, each_their_own: bool) -> Self:
        base, class_seed = replace(self, terms=Terms()), self.terms.class_seed
        if each_their_own and class_seed is None:
            drawing = Change(self.calculation.drawn)
            base, class_seed = replace(base, locked=frozenset()).changed(drawing, Position())[0], self.seed
        terms = Terms(withholds, checks, class_seed if each_their_own else None)
        return replace(base, terms=terms, locked=self.locked, pins=() if withholds else self.pins).signed(
            self.student
        )

    def check_open(self) -> None:
        """Before anything that would show an answer."""
        if self.terms.withholds:
            raise InputError(tr("The teacher has withheld the answers."))

    def lost_in(self, after: "Experiment", change: Change, epoch: int) -> bool:
        """Whether a change at that epoch costs what was made by hand, other than by typing over it."""
        settings, later = dict(self.settings), dict(after.settings)
        dropped = any(
            settings[key] != later[key] for key in self.chosen - after.chosen - change.settings.keys()
        )
        gone = (edit for edit in self.edits if edit not in after.edits and not edit.saved)
        moved = any(edit.weights or edit.epoch > epoch for edit in gone)
        return dropped or moved or (self.table is not None and after.table is None)

    def overridden(self, keys: Collection[str]) -> Self:
        """For settings that are to hold from the start: without their edits, or saved weights."""
        edits = (
            replace(edit, settings={key: value for key, value in edit.settings.items() if key not in keys})
            for edit in self.edits
            if not edit.saved
        )
        return replace(self, edits=tuple(edit for edit in edits if edit.settings or edit.weights))

    @property
    def schedule(self) -> tuple[Edit, ...]:
        """The mid-run changes of settings. Weights that were moved by hand belong to one seed's net."""
        return tuple(Edit(edit.epoch, edit.settings) for edit in self.edits if edit.settings)

    def restarted(self, epoch: int) -> Self:
        """From the same initial weights, with the settings in force at that epoch."""
        edits = tuple(edit for edit in self.edits if edit.epoch == 0 and not edit.saved)
        return replace(self, settings=self.settings_after(epoch), edits=edits, chosen=self._chosen_by(epoch))

    def _chosen_by(self, epoch: int) -> frozenset[str]:
        """Without what is still at its default then, being chosen only by a later edit."""
        later = {key for edit in self.edits if edit.epoch > epoch for key in edit.settings}
        now = self.settings_after(epoch)
        usual = self.scenario.setup.usual(now, self.table) if later else {}
        return self.chosen - {key for key in later if getattr(now, key) == usual[key]}

    def changed(self, change: Change, at: Position) -> tuple[Self, Position]:
        """The experiment after a change made at a position, and where that leaves the run."""
        unfit: set[str] = set()
        while True:
            try:
                return self._changed(change, at, unfit)
            except Misfit as misfit:  # an earlier setting, such as typed weights, gives way to the later one
                if not (earlier := [key for key in misfit.keys if key not in {*unfit, *change.settings}]):
                    raise
                unfit.add(earlier[0])

    def _changed(self, change: Change, at: Position, unfit: set[str]) -> tuple[Self, Position]:
        before, afresh = self.settings_after(at.epoch), change.afresh is not None
        settings, table, chosen = self._revised(change, at.epoch, unfit)
        seed = (0 if afresh else self.seed) if change.seed is None else change.seed
        asked = change.settings.keys()
        scheduled = {key for edit in self.edits for key in edit.settings if change.keeps_edits}
        differing = {
            key: value
            for key, value in settings.as_json().items()
            if getattr(settings, key) != getattr(before, key) or key in scheduled & asked
        }
        replaced = {"table": table is not self.table, "seed": seed != self.seed}
        touched = {*differing, *(name for name, is_new in replaced.items() if is_new)}
        new_data = {"table" for key in differing if settings.about(key).chooses_data}
        self.check_locks(touched | new_data | ({"weights"} if change.weights else set()))

        if not all(self.learner.has_weight(path) for path in change.weights):  # from a picture that lags
            raise InputError(tr("The network has changed, and no longer has that weight."))
        if change.answers and self.terms.class_seed is not None and not self.student.key:
            raise InputError(tr("Enter your student number first: it draws your exercise."))
        answers = {cell: text for cell, text in {**self.answers, **change.answers}.items() if text}
        base = (
            replace(self, answers=answers, chosen=chosen) if change.answers or chosen != self.chosen else self
        )
        all_live = touched == differing.keys() and all(settings.about(key).live for key in differing)
        keeps_place = self.scenario.setup.keeps_place(settings) and not afresh
        if afresh or (touched and (keeps_place or not all_live)):
            kept = NOTHING_KEPT if afresh or replaced["table"] else self.kept
            edits = self.overridden(asked).schedule if change.keeps_edits and not afresh else ()
            base = replace(base, settings=settings, table=table, seed=seed, edits=edits, kept=kept)
            at = at if keeps_place or change.throughout else Position()
        elif touched and change.throughout:
            base = replace(
                base.overridden(differing), settings=settings.read(dict(self.settings) | differing)
            )
        elif touched and at.epoch == 0:
            base = replace(
                base.overridden(asked) if change.keeps_edits else base.restarted(0), settings=settings
            )
        elif touched or change.weights:
            earlier = tuple(edit for edit in self.edits if edit.epoch <= at.epoch)
            base = replace(base, edits=(*earlier, Edit(at.epoch, differing, change.weights)))
            at = Position(at.epoch)
        if change.pinned is not None:
            other, end = base.changed(Change(change.pinned), at)[0], Position(self.scenario.timing.epochs)
            base = replace(base, pins=()).pinning(other, end)
        return self._lending_learners(base).checked()._with_own_answers(self), change.position or at

    def _lending_learners(self, other: Self) -> Self:
        """A typed answer changes no learner, so what has been worked out of them still holds."""
        if "_made" in vars(self) and other.same_start(self) and other.edits == self.edits:
            vars(other)["_made"] = self._made
        return other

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

    def _revised(
        self, change: Change, epoch: int, unfit: set[str]
    ) -> tuple[Settings, Table | None, frozenset[str]]:
        before = self.settings_after(epoch)
        setup, old = self.scenario.setup, dict(before)
        emptied = {
            key
            for key, text in change.settings.items()
            if text == "" and not isinstance(old.get(key, ()), tuple)
        }
        asked = {key: value for key, value in change.settings.items() if key not in emptied}
        if change.afresh is not None:
            return setup.resolve({**change.afresh, **asked}, change.table), change.table, frozenset(asked)
        typed = dict(before.read(old | asked))
        dropped = {other for key in asked if typed[key] != old[key] for other in before.about(key).replaces}
        table = self.table if change.table is None else change.table
        built_in = [key for key in asked if before.about(key).chooses_data]
        if change.table is not None:
            if change.table.names != (self.learner.table or change.table).names:
                dropped |= {"centres", "widths"}  # they were in the units of other columns
        elif any(map(before.options, built_in)):  # built-in data has been chosen in its place
            table, dropped = None, dropped.union(*(before.about(key).replaces for key in built_in if table))
        elif built_in and table is not None:
            raise built_in_only(built_in[0])
        dropped |= emptied | unfit
        chosen = {key: old[key] for key in self._chosen_by(epoch) - dropped} | asked
        usual = setup.usual(before, self.table)
        standing = {key: (old[key], usual[key]) for key in old.keys() - dropped}
        return setup.resolve(chosen, table, standing), table, frozenset(chosen)

    @property
    def lock_names(self) -> dict[str, str]:
        """Of all that can be locked."""
        settings = {key: tr(self.settings.about(key).label) for key in dict(self.settings)}
        return {"table": tr("Rows of data"), "seed": tr("Seed")} | settings

    @property
    def locks(self) -> frozenset[str]:
        """A marked exercise must stay the one that was set."""
        is_fixed = self.terms.withholds or self.terms.class_seed is not None
        return frozenset(self.lock_names) if is_fixed else self.locked

    def check_locks(self, touched: set[str]) -> None:
        if locked := sorted(touched & self.locks):
            names = (self.lock_names.get(key, key) for key in locked)
            raise InputError(tr("The teacher has locked: {names}.", names=tr(", ").join(names)))


@dataclass(frozen=True, eq=False)
class Pin:
    """A run that stays in view as a ghost."""

    experiment: Experiment
    position: Position
