from typing import Any

from engine.core.table import Table
from engine.core.text import N_
from engine.experiment.scenario import HIDDEN_LAYER, Captions, Heading, Layout, Scenario, Timing
from engine.experiment.setup import Preset, Setup
from engine.experiment.speed import Speed
from engine.learners.network.fit import goal_for
from engine.learners.network.hand_built import textbook_output
from engine.learners.network.learner import NetLearner
from engine.learners.network.plain import on_table
from engine.learners.network.point_clouds import XOR
from engine.learners.network.settings import NetSettings
from engine.panels.network import captions, diagnosis
from engine.panels.network.gradients import GRADIENTS
from engine.panels.network.grids import WEIGHTS_EDITOR
from engine.panels.network.panels import (
    ANSWERS,
    DATA,
    HIDDEN_SPACE,
    LOSS,
    NETWORK,
    REGIONS_WITH_LINES,
    UNITS,
    WEIGHTS,
)
from engine.panels.network.surface import SURFACE
from engine.panels.network.view_state import NetViewState

RATES = {"descent": 1, "momentum": 0.1, "adagrad": 0.5, "rmsprop": 0.01, "adam": 0.01}


def _defaults(settings: NetSettings, table: Table | None) -> dict[str, Any]:
    return {
        "activation": "sigmoid",
        "output": textbook_output(settings),
        "rate": RATES[settings.optimiser],
        # Large numbers would saturate every sigmoid from the start.
        "scale": bool(table and not settings.weights and table.largest > 10),
        "test_share": 0,
        "goal": goal_for(table, 0.001, span=1),
    }


SCENARIO = Scenario[NetSettings, NetLearner, NetViewState](
    "xor-backprop",
    Heading(HIDDEN_LAYER, N_("XOR learnt"), N_("Can a hidden layer find its own way to XOR?")),
    Setup(
        NetSettings,
        on_table(XOR),
        main=("hidden", "rate", "activation", "spread"),
        defaults=_defaults,
        presets=[
            Preset("good", N_("A good seed"), {}),
            Preset("stuck", N_("A stuck seed"), {}, seed=8),
            Preset("zero", N_("The zero start"), {"spread": 0}),
            Preset("absurd", N_("An absurd rate"), {"rate": 1000}),
        ],
    ),
    Timing(10_000, Speed(300)),
    Layout(
        [
            [REGIONS_WITH_LINES, ANSWERS, SURFACE, GRADIENTS],
            [NETWORK, UNITS, DATA],
            [LOSS, WEIGHTS, HIDDEN_SPACE],
        ],
        NetViewState(),
        side_split=0.54,
        editors=WEIGHTS_EDITOR,
    ),
    Captions(captions.premise, captions.caption, diagnosis.verdict, diagnosis=diagnosis.cause),
)
