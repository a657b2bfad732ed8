from typing import Any

from engine.core.table import Table
from engine.core.text import N_
from engine.experiment.scenario import HIDDEN_LAYER, Captions, Heading, Layout, Panel, Scenario, Timing
from engine.experiment.setup import Preset, Setup
from engine.experiment.speed import Speed
from engine.learners.network.hand_built import HandBuilt, HandLearner, hand_built_net
from engine.learners.network.point_clouds import XOR
from engine.panels.by_hand import PRACTICE
from engine.panels.network import by_hand, hand_built
from engine.panels.network.calculation import calculation
from engine.panels.network.grids import WEIGHTS_EDITOR
from engine.panels.network.panels import HIDDEN_SPACE
from engine.panels.network.view_state import NetViewState

OR, NAND, AND = (-0.5, 1.0, 1.0), (1.5, -1.0, -1.0), (-1.5, 1.0, 1.0)


def _defaults(settings: HandBuilt, table: Table | None) -> dict[str, Any]:
    fits = (
        settings.hidden == (2,)
        and len((table or XOR).names) == 3
        and settings.targets == 1
        and not settings.exercise
    )
    return {"weights": ((OR, NAND), (AND,))} if fits else {}


SCENARIO = Scenario[HandBuilt, HandLearner, NetViewState](
    "xor-by-hand",
    Heading(HIDDEN_LAYER, N_("XOR by hand"), N_("Can three perceptrons do what one cannot?")),
    Setup(
        HandBuilt,
        hand_built_net,
        main=("activation", "weights"),
        defaults=_defaults,
        presets=[
            Preset("built", N_("OR and NAND into AND"), {}),
            Preset("broken", N_("One bias broken"), {"weights": ((OR, (2.5, -1, -1)), (AND,))}),
            Preset("exercise", N_("An exercise from the seed"), {"exercise": True}),
            Preset(
                "linear",
                N_("Linear hidden units"),
                {"activation": "linear", "weights": ((OR, NAND), ((-1, 2, 1),))},
            ),
        ],
        keeps_place=lambda _settings: True,
    ),
    Timing(1, Speed(1, by_step=True), phases=by_hand.phase_count),
    Layout(
        [
            [Panel("regions", N_("Decision regions"), hand_built.regions), PRACTICE],
            [Panel("network", N_("Network"), by_hand.signal_diagram)],
            [Panel("truth-table", N_("Truth table"), hand_built.truth_table), HIDDEN_SPACE],
        ],
        NetViewState(),
        side_split=0.56,
        editors=WEIGHTS_EDITOR,
    ),
    Captions(
        hand_built.premise,
        hand_built.caption,
        hand_built.verdict,
        diagnosis=by_hand.cause,
    ),
    calculation,
)
