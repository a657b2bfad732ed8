from engine.core.text import N_
from engine.experiment.scenario import REINFORCEMENT, Heading
from engine.experiment.setup import Preset
from engine.experiment.speed import Speed
from engine.learners.control.worlds import MOUNTAIN_CAR
from engine.scenarios.agent_family import SUTTON, scenario_in

SCENARIO = scenario_in(
    MOUNTAIN_CAR,
    "mountain-car",
    Heading(
        REINFORCEMENT, N_("Mountain car"), N_("Can coarse tiles learn to swing the car out of the valley?")
    ),
    model="cmac",
    epochs=5000,
    speed=Speed(1000),
    presets=[
        Preset("race", N_("Race Gauss-Sigmoid"), {"rival": "gauss-sigmoid"}),
        Preset("sutton", N_("Sutton's CMAC"), SUTTON | {"tilings": 10, "grid": 9, "exploration": 0}),
    ],
)
