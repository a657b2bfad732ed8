"""What the scenarios with an agent share."""

import json
from collections.abc import Sequence
from functools import cache
from typing import Any

from engine.core.table import Table
from engine.core.text import ASSETS, N_
from engine.experiment.scenario import (
    Captions,
    Clock,
    Heading,
    Layout,
    Panel,
    Scenario,
    Timing,
)
from engine.experiment.setup import Preset, Setup
from engine.experiment.speed import Speed
from engine.learners.control.learner import AgentLearner
from engine.learners.control.settings import AgentSettings
from engine.learners.control.worlds import World
from engine.learners.givens import Givens
from engine.panels.control import maps, progress, world_view
from engine.panels.control.view_state import AgentViewState

AgentScenario = Scenario[AgentSettings, AgentLearner, AgentViewState]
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


def scenario_in(
    world: World,
    name: str,
    heading: Heading,
    model: str,
    epochs: int,
    speed: Speed,
    presets: Sequence[Preset],
) -> AgentScenario:
    def tuning(model: str, agent: str | None = None) -> dict[str, Any]:
        found = _tuned()[name][model]
        kind = "actor-critic" if (agent or found["agent"]) == "actor-critic" else "action-values"
        return {"discount": world.discount, **found[kind], "agent": found["agent"]}

    def defaults(settings: AgentSettings, _table: Table | None) -> dict[str, Any]:
        return tuning(settings.model, settings.agent) | {"model": model, "time_limit": world.time_limit}

    def learners(settings: AgentSettings, _table: Table | None, givens: Givens) -> list[AgentLearner]:
        racers = [settings]
        if settings.rival != "none":
            own = givens.tuned(f"rival {settings.rival}", tuning(settings.rival))
            racers.append(
                AgentSettings.read({**own, "model": settings.rival, "time_limit": settings.time_limit})
            )
        return [AgentLearner(world, each, givens.seed) for each in racers]

    return AgentScenario(
        name,
        heading,
        Setup(
            AgentSettings,
            learners,
            main=("model", "agent", "rival", "rate", "exploration"),
            defaults=defaults,
            presets=presets,
            takes_data=False,
        ),
        Timing(
            epochs,
            speed,
            clock=Clock(
                N_("episode"),
                N_("episodes"),
                N_("Episode {n}"),
            ),
        ),
        Layout(
            [
                [
                    Panel("world", N_("World"), world_view.world_view),
                    Panel("centres", N_("Centres, tiles"), maps.of_one_agent(maps.features)),
                    Panel("units", N_("Units"), maps.of_one_agent(maps.unit_maps)),
                    Panel("network", N_("Network"), maps.of_one_agent(maps.network)),
                ],
                [
                    Panel("value", N_("Value map"), maps.value_map),
                    Panel("policy", N_("Policy"), maps.of_one_agent(maps.policy_map)),
                    Panel("reference", N_("True values"), maps.of_one_agent(maps.true_values)),
                ],
                [
                    Panel("error", N_("agent::Progress"), progress.learning_curve),
                    Panel("outcomes", N_("Outcomes"), maps.of_one_agent(progress.outcomes)),
                    Panel("weights", N_("Weights"), maps.of_one_agent(progress.trajectories)),
                ],
            ],
            AgentViewState(log=True),
            side_split=0.56,
        ),
        Captions(progress.premise, progress.caption, progress.verdict),
    )
