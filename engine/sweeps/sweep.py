"""Many seeds of one experiment, optionally across the values of one setting, on every core."""

import threading
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from statistics import median
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats
from engine.core.background import core_count, giving_up_when
from engine.core.numerals import check_commas, plain
from engine.core.text import InputError, quoted, tr
from engine.experiment.experiment import Experiment, built_in_only
from engine.experiment.homework import MAX_SEED, Terms
from engine.experiment.report import final_of
from engine.experiment.session import Session
from engine.figures.change import Change
from engine.runs.history import thinned
from engine.runs.run import Position, Stop
from engine.sweeps import parallel

MAX_RUNS, CURVE_POINTS = 10_000, 400


class Outcome(NamedTuple):
    value: str  # of the setting that varies
    seed: int
    name: str
    label: str
    stop: Stop
    epochs: int
    solved: bool
    numbers: dict[str, float | None]
    curve: Floats


@dataclass
class Group:
    value: str
    name: str
    label: str
    outcomes: list[Outcome]

    @property
    def successes(self) -> int:
        return sum(outcome.solved for outcome in self.outcomes)

    def count(self, stop: Stop) -> int:
        return sum(outcome.stop == stop for outcome in self.outcomes)

    @property
    def median_epochs(self) -> float:
        return median(outcome.epochs for outcome in self.outcomes)

    @property
    def median_end(self) -> float:
        """Of the curves' last values."""
        return float(median(outcome.curve[-1, 1] for outcome in self.outcomes))

    @property
    def medians(self) -> dict[str, float | None]:
        """None stands for "never", and counts as larger than any number."""
        found: dict[str, float | None] = {"epochs": self.median_epochs}
        for key in self.outcomes[0].numbers:
            values = (outcome.numbers.get(key) for outcome in self.outcomes)
            middle = median(np.inf if value is None else value for value in values)
            found[key] = None if middle == np.inf else middle
        return found


def split_values(text: str) -> list[str]:
    """At the commas outside brackets: `[2],[4,2]` is two values."""
    check_commas(text)
    values, depth = [""], 0
    for sign in plain(text):
        depth += (sign in "[(") - (sign in "])")
        if sign == "," and depth == 0:
            values.append("")
        else:
            values[-1] += sign
    return list(dict.fromkeys(value.strip() for value in values if value.strip()))


def _measured(curve: Floats) -> Floats:
    """Some measures exist only once an epoch has ended."""
    return curve[1:] if len(curve) > 1 and np.isnan(curve[0, 1]) else curve


def _outcomes(epochs: int | None, trial: tuple[str, Experiment], stop: threading.Event) -> list[Outcome]:
    """Of each run of one seed."""
    value, experiment = trial
    session, scenario = Session(replace(experiment)), experiment.scenario  # a copy, whose learners go with it
    target = Position(scenario.timing.epochs if epochs is None else epochs)
    with giving_up_when(stop.is_set):
        while not (stop.is_set() or session.approach(target, to_goal=epochs is None)):
            pass
    if stop.is_set():
        return []
    scene, outcomes = session.scene(), []
    for index, frame in enumerate(scene.frames):
        learner, final = frame.learner, final_of(scenario, scene, index)
        outcomes.append(
            Outcome(
                value,
                experiment.seed,
                learner.name,
                learner.label,
                frame.stop,
                frame.position.epoch,
                solved=frame.success,
                numbers={key: entry for key, entry in final.items() if isinstance(entry, int | float | None)},
                curve=thinned(np.nan_to_num(_measured(frame.curve(learner.curve))), CURVE_POINTS),
            )
        )
    return outcomes


class Sweep:
    def __init__(
        self,
        experiment: Experiment,
        seeds: int,
        key: str = "",
        values: Sequence[str] = (),
        epochs: int | None = None,
    ) -> None:
        experiment.check_open()
        if key and not values:
            raise InputError(tr("Give the values of {key} to try, such as 2, 4.", key=quoted(key)))
        if not 1 <= seeds * max(1, len(values)) <= MAX_RUNS:
            raise InputError(tr("A sweep takes from 1 to {most} runs in all.", most=f"{MAX_RUNS:,}"))
        if experiment.seed + seeds - 1 > MAX_SEED:
            raise InputError(tr("The last seed is {most}. Start from a lower one.", most=f"{MAX_SEED:,}"))
        base = replace(
            experiment, edits=experiment.schedule, locked=frozenset(), terms=Terms(), trained=None, pins=()
        )
        self.key, self.epochs, self.seeds = key, epochs, range(experiment.seed, experiment.seed + seeds)
        if key in dict(base.settings) and base.table is not None and base.settings.about(key).chooses_data:
            raise built_in_only(key)
        changes = {value: Change({key: value}, keeps_edits=True) for value in values if key}
        self.variants = {value: base.changed(change, Position())[0] for value, change in changes.items()}
        self.variants = self.variants or {"": base}
        self.scenario, self.learner = base.scenario, base.learner
        self.outcomes: list[Outcome] = []
        self._cancelled = threading.Event()

    def __len__(self) -> int:
        return len(self.seeds) * len(self.variants)

    def experiment(self, value: str, seed: int) -> Experiment:
        return self.variants[value].with_seed(seed)

    def cancel(self) -> None:
        self._cancelled.set()

    def run(self, cores: int = 0) -> Generator[int, None, None]:
        """Yields how many runs are done. Closing the iterator cancels the rest."""
        trials = [(value, self.experiment(value, seed)) for seed in self.seeds for value in self.variants]
        holds_gil = all(variant.learner.holds_gil for variant in self.variants.values())
        job, cores = partial(_outcomes, self.epochs), cores or core_count()
        with closing(parallel.each(job, trials, self._cancelled, cores, holds_gil=holds_gil)) as results:
            for done, outcomes in enumerate(results, 1):
                self.outcomes += outcomes
                yield done

    @property
    def has_groups(self) -> bool:
        return bool(self.key) or len(self.variants[""].courses) > 1

    def groups(self) -> list[Group]:
        groups: dict[tuple[str, str], Group] = {}
        for outcome in self.outcomes.copy():  # they are still coming in, on another thread
            key = outcome.value, outcome.name
            groups.setdefault(key, Group(*key, outcome.label, [])).outcomes.append(outcome)
        return list(groups.values())

    def title(self, group: Group) -> str:
        parts = []
        if self.key:
            parts.append(self.variants[group.value].settings.described(self.key))
        if len(self.variants[group.value].courses) > 1:
            parts.append(group.label)
        return ", ".join(parts) or tr("All seeds")
