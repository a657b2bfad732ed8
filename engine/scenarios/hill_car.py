from engine.core.text import N_
from engine.experiment.scenario import REINFORCEMENT, Heading
from engine.experiment.setup import Preset
from engine.experiment.speed import Speed
from engine.learners.control.worlds import HILL_CAR
from engine.scenarios.agent_family import scenario_in

SCENARIO = scenario_in(
    HILL_CAR,
    "hill-car",
    Heading(
        REINFORCEMENT,
        N_("Hill car"),
        N_("The engine is too weak for the hill. Can the car learn to back up first?"),
    ),
    model="gauss-sigmoid",
    epochs=20_000,
    speed=Speed(3000),
    presets=[Preset("race", N_("Race the sigmoid net"), {"rival": "mlp"})],
)
