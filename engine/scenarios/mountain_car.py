from engine.control.family import SUTTON, scenario_in
from engine.control.worlds import MOUNTAIN_CAR
from engine.pace import Speed
from engine.scenario import Preset
from engine.text import mark

SCENARIO = scenario_in(
    MOUNTAIN_CAR,
    id="mountain-car",
    title=mark("Mountain car"),
    question=mark("Can coarse tiles learn to swing the car out of the valley?"),
    defaults={"model": "cmac"},
    epochs=5000,
    speed=Speed(1000),
    presets=[
        Preset("race", mark("Race Gauss-Sigmoid"), {"rival": "gauss-sigmoid"}),
        Preset("sutton", mark("Sutton's CMAC"), SUTTON | {"tilings": 10, "grid": 9, "exploration": 0}),
    ],
)
