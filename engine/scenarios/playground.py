from engine.core.text import N_
from engine.experiment.scenario import HIDDEN_LAYER, Captions, Clock, Heading, Layout, Scenario, Timing
from engine.experiment.setup import Preset, Setup
from engine.experiment.speed import Speed
from engine.learners.network.learner import NetLearner
from engine.learners.network.playground import Playground, playground_defaults, playground_net
from engine.panels.network import captions, diagnosis
from engine.panels.network.gradients import GRADIENTS
from engine.panels.network.grids import WEIGHTS_EDITOR
from engine.panels.network.panels import (
    ACCURACY,
    ANSWERS,
    DATA,
    HIDDEN_SPACE,
    LOSS,
    NETWORK,
    REGIONS,
    UNITS,
    WEIGHTS,
)
from engine.panels.network.surface import SURFACE
from engine.panels.network.view_state import NetViewState

DEEP = {"hidden": [6] * 8}
SPIRALS = {
    "dataset": "spiral",
    "points": 1000,
    "hidden": [16, 16],
    "optimiser": "adam",
    "loss": "cross-entropy",
}
OVERFIT = SPIRALS | {"dataset": "moons", "points": 100, "noise": 0.5, "hidden": [32, 32]}

SCENARIO = Scenario[Playground, NetLearner, NetViewState](
    "playground",
    Heading(HIDDEN_LAYER, N_("Playground"), N_("Which network does this data need?")),
    Setup(
        Playground,
        playground_net,
        main=("dataset", "missing", "features", "hidden", "activation", "rate", "noise"),
        defaults=playground_defaults,
        presets=[
            Preset("spirals", N_("Two spirals"), SPIRALS),
            Preset("three", N_("Three spirals"), SPIRALS | {"classes": 3}),
            Preset(
                "features", N_("No hidden layer, good features"), {"hidden": [], "features": ["x1^2", "x2^2"]}
            ),
            Preset("overfit", N_("Overfitting"), OVERFIT),
            Preset("best-epoch", N_("Stopping at the best epoch"), OVERFIT | {"validation_share": 0.3}),
            Preset("vanishing", N_("Eight sigmoid layers"), DEEP | {"activation": "sigmoid"}),
            Preset("mended", N_("Eight ReLU layers"), DEEP | {"activation": "relu"}),
            Preset(
                "dying",
                N_("A ReLU net that dies"),
                {"hidden": [4, 4, 4], "activation": "relu", "optimiser": "adam", "rate": 0.3},
            ),
            Preset(
                "diverge", N_("A rate that diverges"), {"dataset": "plane", "activation": "linear", "rate": 3}
            ),
        ],
    ),
    Timing(5000, Speed(30), clock=Clock(step=N_("batch"), steps=N_("batches"))),
    Layout(
        [
            [REGIONS, ANSWERS, SURFACE, GRADIENTS],
            [NETWORK, UNITS, HIDDEN_SPACE],
            [LOSS, ACCURACY, WEIGHTS, DATA],
        ],
        NetViewState(),
        side_split=0.58,
        editors=WEIGHTS_EDITOR,
    ),
    Captions(captions.premise, captions.caption, diagnosis.verdict, diagnosis=diagnosis.cause),
)
