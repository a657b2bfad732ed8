from typing import Any

from engine.core.table import Table
from engine.core.text import N_, tr
from engine.experiment.scenario import HIDDEN_LAYER, Captions, Heading, Layout, Panel, Scenario, Timing
from engine.experiment.setup import Preset, Setup
from engine.experiment.speed import Speed
from engine.learners.network.hand_built import HandBuilt, hand_built_net
from engine.learners.network.learner import NetLearner
from engine.learners.network.point_clouds import XOR
from engine.panels.network import by_hand, diagnosis, hand_built
from engine.panels.network.grids import WEIGHTS_EDITOR
from engine.panels.network.panels import HIDDEN_SPACE
from engine.panels.network.view_state import NetViewState

OR, NAND, AND = (-0.5, 1.0, 1.0), (1.5, -1.0, -1.0), (-1.5, 1.0, 1.0)


def _defaults(settings: HandBuilt, table: Table | None) -> dict[str, Any]:
    fits = settings.hidden == (2,) and len((table or XOR).names) == 3
    return {"weights": ((OR, NAND), (AND,))} if fits else {}


SCENARIO = Scenario[HandBuilt, NetLearner, NetViewState](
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
            [Panel("regions", N_("Decision regions"), hand_built.regions)],
            [Panel("network", N_("Network"), by_hand.signal_diagram)],
            [Panel("truth-table", N_("Truth table"), hand_built.truth_table), HIDDEN_SPACE],
        ],
        NetViewState(),
        side_split=0.56,
        editors=WEIGHTS_EDITOR,
    ),
    Captions(
        lambda _scene: tr("Nothing learns here. As built, h1 is OR, h2 is NAND, and y is their AND."),
        hand_built.caption,
        hand_built.verdict,
        diagnosis=diagnosis.cause,
    ),
)
