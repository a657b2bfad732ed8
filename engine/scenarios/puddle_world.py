from engine.control.family import SUTTON, scenario_in
from engine.control.worlds import PUDDLE_WORLD
from engine.pace import Speed
from engine.scenario import Preset
from engine.text import mark

SCENARIO = scenario_in(
    PUDDLE_WORLD,
    id="puddle-world",
    title=mark("Puddle world"),
    question=mark("Can the agent find the cheapest way round the puddles?"),
    defaults={"model": "gauss-sigmoid"},
    epochs=10_000,
    speed=Speed(1000),
    presets=[
        Preset("race", mark("Race the sigmoid net"), {"rival": "mlp"}),
        Preset("sutton", mark("Sutton's CMAC"), SUTTON | {"tilings": 5, "grid": 5, "exploration": 0.1}),
    ],
)
