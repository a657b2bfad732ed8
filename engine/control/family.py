"""What the scenarios with an agent share."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

from engine.control import maps, playback, progress
from engine.control.learner import AgentLearner
from engine.control.playback import AgentScene
from engine.control.settings import AgentSettings
from engine.control.worlds import World
from engine.figures import Figure
from engine.scenario import REINFORCEMENT, Clock, Panel, Scenario
from engine.table import Table
from engine.text import ASSETS, mark, tr

# Sutton (1996), with no cooling.
SUTTON = {
    "model": "cmac",
    "agent": "sarsa",
    "rate": 0.5,
    "trace": 0.9,
    "discount": 1,
    "cooling": 10**9,
    "usual_starts": 0,
}


@cache
def _tuned() -> Any:
    """By world and model: the best agent, and settings for "actor-critic" and for "action-values"."""
    return json.loads((ASSETS / "tuned" / "agents.json").read_text("utf-8"))


def _of_one_agent(draw: Callable[[AgentScene], Figure]) -> Callable[[AgentScene], Figure]:
    """In a race, a view of the first agent alone says so."""

    def named(scene: AgentScene) -> Figure:
        figure, whose = draw(scene), tr("{model} only.", model=scene.learner.label)
        return replace(figure, note=f"{whose} {figure.note}".strip()) if len(scene.frames) > 1 else figure

    return named


def scenario_in(world: World, **particular: Any) -> Scenario:
    def tuning(model: str, agent: str | None) -> dict[str, Any]:
        found = _tuned()[particular["id"]][model]
        agent = agent or found["agent"]
        kind = agent if agent == "actor-critic" else "action-values"
        return {
            "discount": world.discount,
            "time_limit": world.time_limit,
            **found[kind],
            "agent": agent,
        }

    def learners(settings: AgentSettings, _table: Table | None, seed: int) -> list[AgentLearner]:
        racers = [settings]
        if settings.rival != "none":
            shared = {"model": settings.rival, "time_limit": settings.time_limit}
            racers.append(AgentSettings.read(tuning(settings.rival, None) | shared))
        return [AgentLearner(world, each, seed) for each in racers]

    return Scenario(
        group=REINFORCEMENT,
        settings=AgentSettings,
        learners=learners,
        tuning=lambda settings: tuning(
            settings.model, settings.agent if "agent" in settings.model_fields_set else None
        ),
        slots=[
            [Panel("world", mark("World"), playback.world_view)],
            [
                Panel("value", mark("Value map"), maps.value_map),
                Panel("policy", mark("Policy"), _of_one_agent(maps.policy_map)),
                Panel("reference", mark("True values"), _of_one_agent(maps.true_values)),
            ],
            [
                Panel("centres", mark("Centres, tiles"), _of_one_agent(maps.features)),
                Panel("units", mark("Units"), _of_one_agent(maps.unit_maps)),
                Panel("network", mark("Network"), _of_one_agent(maps.network)),
            ],
            [
                Panel("error", mark("Learning curve"), progress.learning_curve),
                Panel("outcomes", mark("Outcomes"), _of_one_agent(progress.outcomes)),
                Panel("weights", mark("Weights"), _of_one_agent(progress.trajectories)),
            ],
        ],
        verdict=progress.verdict,
        premise=progress.premise,
        caption=progress.caption,
        main=("model", "agent", "rival", "rate", "exploration"),
        clock=Clock(
            mark("episode"),
            mark("episodes"),
            mark("Episode {n}"),
            mark("step"),
            mark("steps"),
            mark("step {n}"),
        ),
        look={"log": True},
        main_split=0.54 if world.is_car else 0.62,
        takes_data=False,
        **particular,
    )
