"""Many seeds of one experiment, optionally across the values of one setting, on every core."""

import os
import threading
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.change import Change
from engine.charts import curves, xy
from engine.experiment import MAX_SEED, Experiment
from engine.figures import Area, Line, Plot, Toggle
from engine.history import thinned
from engine.numerals import plain
from engine.report import final_of
from engine.run import Position, Stop
from engine.session import Session
from engine.text import InputError, quoted, tr

MAX_RUNS = 10_000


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
    def median_end(self) -> float:
        """Of the curves' last values."""
        return float(median(outcome.curve[-1, 1] for outcome in self.outcomes))

    @property
    def medians(self) -> dict[str, float | None]:
        """None stands for "never", and counts as larger than any number."""
        columns = {
            key: [outcome.numbers.get(key) for outcome in self.outcomes] for key in self.outcomes[0].numbers
        }
        middles = {
            key: median(np.inf if value is None else value for value in values)
            for key, values in columns.items()
        }
        found = {key: None if value == np.inf else value for key, value in middles.items()}
        return {"epochs": median(outcome.epochs for outcome in self.outcomes), **found}


def split_values(text: str) -> list[str]:
    """At the commas outside brackets: `[2],[4,2]` is two values."""
    values, depth = [""], 0
    for sign in plain(text):
        depth += (sign == "[") - (sign == "]")
        if sign == "," and depth == 0:
            values.append("")
        else:
            values[-1] += sign
    return list(dict.fromkeys(value.strip() for value in values if value.strip()))


class Sweep:
    """The kernels release the GIL, so threads are enough and nothing is compiled or copied twice."""

    def __init__(
        self,
        experiment: Experiment,
        seeds: int,
        key: str = "",
        values: Sequence[str] = (),
        epochs: int | None = None,
        fixed: Mapping[str, Any] | None = None,
    ) -> None:
        """`fixed` settings hold in every variant, even those that a varied one would retune."""
        if key and not values:
            raise InputError(tr("Give the values of {key} to try, such as 2, 4.", key=quoted(key)))
        if not 1 <= seeds * max(1, len(values)) <= MAX_RUNS or experiment.seed + seeds > MAX_SEED:
            raise InputError(tr("A sweep takes from 1 to {most} runs in all.", most=f"{MAX_RUNS:,}"))
        base = replace(experiment, edits=(), locked=frozenset())
        self.key, self.epochs, self.seeds = key, epochs, range(experiment.seed, experiment.seed + seeds)
        changes = (
            {value: Change({**(fixed or {}), key: value}, base.table) for value in values}
            if key
            else {"": Change()}
        )
        if (
            key in dict(base.settings)
            and base.table is not None
            and "table" in base.settings.about(key).resets
        ):
            raise InputError(tr("{key} applies to built-in data only, not to your own table.", key=key))
        self.variants = {value: base.changed(change, Position())[0] for value, change in changes.items()}
        self.learner = base.courses[0][0]
        self.outcomes: list[Outcome] = []
        self._cancelled = threading.Event()

    def __len__(self) -> int:
        return len(self.seeds) * len(self.variants)

    def experiment(self, value: str, seed: int) -> Experiment:
        return replace(self.variants[value], seed=seed)

    def cancel(self) -> None:
        self._cancelled.set()

    def _one(self, value: str, seed: int) -> list[Outcome]:
        if self._cancelled.is_set():
            return []
        session = Session(self.experiment(value, seed))
        scenario = session.experiment.scenario
        target = Position(scenario.epochs if self.epochs is None else self.epochs)
        while not session.approach(target, to_goal=self.epochs is None):
            if self._cancelled.is_set():
                return []
        scene, outcomes = session.scene(), []
        for index, frame in enumerate(scene.frames):
            learner, final = frame.learner, final_of(scenario, scene, index)
            numbers = {
                key: number
                for key, number in final.items()
                if number is None or isinstance(number, int | float)
            }
            solved = not frame.diverged and learner.solved(frame.state, frame.metrics)
            curve = thinned(frame.history[:, [0, 1 + learner.curve]], 400)
            ending = frame.stop, frame.position.epoch, bool(solved)
            outcomes.append(Outcome(value, seed, learner.name, learner.label, *ending, numbers, curve))
        return outcomes

    def run(self, threads: int | None = None) -> Generator[int, None, None]:
        """Yields how many runs are done. Closing the iterator cancels the rest."""
        with ThreadPoolExecutor(threads or os.cpu_count(), "epochlab-sweep") as pool:
            try:
                jobs = [pool.submit(self._one, value, seed) for seed in self.seeds for value in self.variants]
                for done, job in enumerate(jobs, 1):
                    self.outcomes = self.outcomes + job.result()
                    if self._cancelled.is_set():
                        return
                    yield done
            finally:
                self.cancel()

    def groups(self) -> list[Group]:
        groups: dict[tuple[str, str], Group] = {}
        for outcome in self.outcomes:
            key = outcome.value, outcome.name
            groups.setdefault(key, Group(*key, outcome.label, [])).outcomes.append(outcome)
        return list(groups.values())

    def title(self, group: Group) -> str:
        racing = len(self.variants[group.value].courses) > 1
        return ", ".join([f"{self.key} = {group.value}"] * bool(self.key) + [group.label] * racing) or tr(
            "All seeds"
        )

    def chart(self, log: bool) -> Plot:
        """Median curves, with the middle half of the seeds shaded. A stopped run keeps its last value."""
        lines, bands = [], []
        groups = self.groups()
        lengths = (np.quantile([outcome.epochs for outcome in group.outcomes], 0.75) for group in groups)
        times = np.linspace(0, max([1, *lengths]), 160)
        for index, group in enumerate(groups):
            values = [np.interp(times, *outcome.curve.T) for outcome in group.outcomes[:500]]
            low, middle, high = np.quantile(values, [0.25, 0.5, 0.75], axis=0)
            lines.append(Line(xy(times, middle), index, name=self.title(group)))
            bands.append(Area(np.vstack([xy(times, low), xy(times, high)[::-1]]), index))
        scenario = next(iter(self.variants.values())).scenario
        return curves(
            lines or [Line(xy([], []))],
            tr(scenario.clock.epoch),
            tr(self.learner.curve_label),
            log=Toggle("log", log, tr("Log scale")),
            behind=lambda _axis: bands,
            note=tr("Lines are medians; the bands hold the middle half of the seeds."),
        )

    def report(self) -> dict[str, Any]:
        def named(part: Group | Outcome) -> dict[str, str]:
            return ({"value": part.value} if self.key else {}) | ({"name": part.name} if part.name else {})

        first = next(iter(self.variants.values()))
        return {
            "scenario": first.scenario.id,
            "seeds": list(self.seeds),
            "vary": self.key or None,
            "success": tr(self.learner.success_label),
            "groups": [
                named(group)
                | {"runs": len(group.outcomes), "successes": group.successes}
                | {
                    "converged": group.count("converged"),
                    "diverged": group.count("diverged"),
                    "median": group.medians,
                }
                for group in self.groups()
            ],
            "runs": [
                named(one)
                | {
                    "seed": one.seed,
                    "stop": one.stop,
                    "epochs": one.epochs,
                    "success": one.solved,
                    "final": one.numbers,
                }
                for one in self.outcomes
            ],
        }
