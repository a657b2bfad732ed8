from engine.core.table import Table
from engine.core.text import N_
from engine.experiment.scenario import HIDDEN_LAYER, Captions, Heading, Layout, Panel, Scenario, Timing
from engine.experiment.setup import Preset, Setup
from engine.experiment.speed import Speed
from engine.learners.givens import Givens
from engine.learners.network.learner import NetLearner
from engine.learners.network.plain import plain_net
from engine.learners.network.settings import NetSettings
from engine.panels.network import by_hand, captions, diagnosis
from engine.panels.network.grids import WEIGHTS_EDITOR
from engine.panels.network.panels import DATA, LOSS
from engine.panels.network.view_state import NetViewState

# The worked example in Matt Mazur's "A Step by Step Backpropagation Example".
MAZUR = {
    "targets": 2,
    "learn_bias": False,
    "weights": [[[0.35, 0.15, 0.2], [0.35, 0.25, 0.3]], [[0.6, 0.4, 0.45], [0.6, 0.5, 0.55]]],
}


def _learners(settings: NetSettings, table: Table | None, givens: Givens) -> list[NetLearner]:
    if table is None:
        targets = [(0.01, 0.99)[k % 2] for k in range(settings.targets)]
        table = Table.of([[0.05, 0.1, *targets]], settings.targets)
    return [plain_net(settings, table, givens)]


SCENARIO = Scenario[NetSettings, NetLearner, NetViewState](
    "backprop-step",
    Heading(
        HIDDEN_LAYER,
        N_("One step by hand"),
        N_("Where does each number of a back-propagation step come from?"),
    ),
    Setup(
        NetSettings,
        _learners,
        main=("hidden", "weights", "rate", "activation", "learn_bias", "targets"),
        defaults=lambda settings, _table: {
            "activation": "sigmoid",
            "output": "sigmoid",
            "rate": 0.05 if settings.optimiser == "adam" else 0.5,
            "shuffle": False,
            "scale": False,
            "test_share": 0,
        },
        presets=[Preset("mazur", N_("Mazur's worked example"), MAZUR, opens=True)],
        keeps_place=lambda _settings: True,
    ),
    Timing(1, Speed(1, by_step=True), phases=by_hand.phase_count),
    Layout(
        [
            [Panel("formulas", N_("Arithmetic"), by_hand.formulas)],
            [Panel("network", N_("Network"), by_hand.signal_diagram)],
            [
                Panel("changes", N_("Changes"), by_hand.changes),
                DATA,
                LOSS,
                Panel("regions", N_("Output"), by_hand.shown_regions),
            ],
        ],
        NetViewState(),
        main_split=0.52,
        side_split=0.56,
        editors=WEIGHTS_EDITOR,
    ),
    Captions(captions.premise, by_hand.caption, by_hand.verdict, diagnosis=diagnosis.cause),
)
