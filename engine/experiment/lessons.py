"""A lesson: states to show, one after another, each with its text. The built-in guides are lessons too."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from engine.core.text import ASSETS, tr
from engine.experiment.experiment import Experiment
from engine.experiment.saved import Saved
from engine.experiment.scenario import AnyScenario
from engine.experiment.setup import Preset
from engine.experiment.speed import Speed
from engine.runs.run import Position

MAX_STEPS = 200


@dataclass(frozen=True, eq=False)
class LessonStep:
    state: Saved
    name: str = ""
    text: str = ""
    conclusion: str = ""  # waits until the class has seen what happens
    plays: bool = False  # from its state, when the clicker asks
    speed: Speed | None = None
    enlarged: str = ""  # a view


Lesson = tuple[LessonStep, ...]


def guide_entries(scenario_id: str) -> list[dict[str, Any]]:
    """Each has an `expect`, which the tests check after Play: paths in the report, and values or ranges."""
    return list(tomllib.loads((ASSETS / "guides" / f"{scenario_id}.toml").read_text("utf-8"))["step"])


def _guide_step(scenario: AnyScenario, entry: Mapping[str, Any]) -> LessonStep:
    setup, layout = scenario.setup, scenario.layout
    preset = setup.preset(entry["preset"]) if "preset" in entry else Preset("", "", {})
    change = replace(
        preset.change,
        seed=entry.get("seed", preset.seed),
        afresh={**preset.settings, **entry.get("settings", {})},
    )
    experiment = Experiment.opening(scenario).changed(change, Position())[0]
    experiment.release()
    tabs = [
        next((panel for panel in slot if panel.id in entry.get("views", ())), slot[0]).id
        for slot in layout.slots
    ]
    state = Saved(experiment, Position(), layout.view.updated(entry.get("view", {})), tabs)
    text = f"{tr(entry['predict'])}\n{tr(entry['action'])}"
    return LessonStep(state, tr(preset.title), text, tr(entry["saw"]), plays=True, speed=preset.speed)


def guide_for(scenario: AnyScenario) -> Lesson:
    return tuple(_guide_step(scenario, entry) for entry in guide_entries(scenario.id))
