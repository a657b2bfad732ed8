from engine.core.text import N_
from engine.experiment.scenario import REINFORCEMENT, Heading
from engine.experiment.setup import Preset
from engine.experiment.speed import Speed
from engine.learners.control.worlds import PUDDLE_WORLD
from engine.scenarios.agent_family import SUTTON, scenario_in

SCENARIO = scenario_in(
    PUDDLE_WORLD,
    "puddle-world",
    Heading(REINFORCEMENT, N_("Puddle world"), N_("Can the agent find the cheapest way round the puddles?")),
    model="gauss-sigmoid",
    epochs=10_000,
    speed=Speed(1000),
    presets=[
        Preset("race", N_("Race the sigmoid net"), {"rival": "mlp"}),
        Preset("sutton", N_("Sutton's CMAC"), SUTTON | {"tilings": 5, "grid": 5, "exploration": 0.1}),
    ],
)
