from engine.core.text import N_
from engine.experiment.scenario import HIDDEN_LAYER, Captions, Heading, Layout, Panel, Scenario, Timing
from engine.experiment.setup import Preset, Setup
from engine.experiment.speed import Speed
from engine.learners.network.hand_built import HandLearner, StepSettings, learning_net, textbook_output
from engine.learners.network.settings import ADAPTIVE
from engine.panels.by_hand import PRACTICE
from engine.panels.network import by_hand, captions
from engine.panels.network.calculation import calculation
from engine.panels.network.gradients import GRADIENTS
from engine.panels.network.grids import WEIGHTS_EDITOR
from engine.panels.network.surface import SURFACE
from engine.panels.network.view_state import NetViewState

# The worked example in Matt Mazur's "A Step by Step Backpropagation Example".
MAZUR = {
    "targets": 2,
    "learn_bias": False,
    "weights": [[[0.35, 0.15, 0.2], [0.35, 0.25, 0.3]], [[0.6, 0.4, 0.45], [0.6, 0.5, 0.55]]],
}


SCENARIO = Scenario[StepSettings, HandLearner, NetViewState](
    "backprop-step",
    Heading(
        HIDDEN_LAYER,
        N_("One step by hand"),
        N_("Where does each number of a back-propagation step come from?"),
    ),
    Setup(
        StepSettings,
        learning_net,
        main=("hidden", "weights", "rate", "activation", "learn_bias", "targets"),
        defaults=lambda settings, _table: {
            "activation": "sigmoid",
            "output": textbook_output(settings),
            "rate": 0.05 if settings.optimiser in ADAPTIVE else 0.5,
            "shuffle": False,
            "scale": False,
            "test_share": 0,
        },
        presets=[
            Preset("mazur", N_("Mazur's worked example"), MAZUR, opens=True),
            Preset("exercise", N_("An exercise from the seed"), {"exercise": True, "decimals": 3}),
        ],
        keeps_place=lambda _settings: True,
    ),
    Timing(1, Speed(1, by_step=True), phases=by_hand.phase_count),
    Layout(
        [
            [Panel("formulas", N_("Arithmetic"), by_hand.formulas), PRACTICE],
            [Panel("network", N_("Network"), by_hand.signal_diagram), SURFACE, GRADIENTS],
            [
                Panel("changes", N_("Changes"), by_hand.changes),
                Panel("data", N_("Data"), by_hand.table),
                Panel("error", N_("Loss"), by_hand.loss),
                Panel("regions", N_("Output"), by_hand.shown_regions),
            ],
        ],
        NetViewState(),
        main_split=0.52,
        side_split=0.56,
        editors=WEIGHTS_EDITOR,
    ),
    Captions(captions.premise, by_hand.caption, by_hand.verdict, diagnosis=by_hand.cause),
    calculation,
)
