from engine.control.family import scenario_in
from engine.control.worlds import HILL_CAR
from engine.pace import Speed
from engine.scenario import Preset
from engine.text import mark

SCENARIO = scenario_in(
    HILL_CAR,
    id="hill-car",
    title=mark("Hill car"),
    question=mark("The engine is too weak for the hill. Can the car learn to back up first?"),
    defaults={"model": "gauss-sigmoid"},
    epochs=20_000,
    speed=Speed(3000),
    presets=[Preset("race", mark("Race the sigmoid net"), {"rival": "mlp"})],
)
