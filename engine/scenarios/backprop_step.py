from engine.figures import Verdict
from engine.network import arithmetic, by_hand, maps, words
from engine.network.learner import NetLearner, plain_net
from engine.network.maps import NetScene
from engine.network.panels import DATA, LOSS
from engine.network.settings import NetSettings
from engine.numerals import show
from engine.pace import Speed
from engine.scenario import HIDDEN_LAYER, Panel, Preset, Scenario
from engine.table import Table
from engine.text import mark, tr

# The worked example in Matt Mazur's "A Step by Step Backpropagation Example".
MAZUR = {
    "targets": 2,
    "learn_bias": False,
    "weights": [[[0.35, 0.15, 0.2], [0.35, 0.25, 0.3]], [[0.6, 0.4, 0.45], [0.6, 0.5, 0.55]]],
}


def _learners(settings: NetSettings, table: Table | None, seed: int) -> list[NetLearner]:
    if table is None:
        targets = [(0.01, 0.99)[k % 2] for k in range(settings.targets)]
        table = Table.of([[0.05, 0.1, *targets]], settings.targets)
    return [plain_net(settings, table, seed)]


def _caption(scene: NetScene) -> str:
    working, done = by_hand.worked(scene)
    stage = arithmetic.heading(scene.learner, working, done[-1]) + "\n" if working else ""
    if scene.frame.position.hidden:
        return stage
    return stage + tr(
        "Mean error over the table: E = {loss}", loss=show(scene.frame.metrics["loss"], arithmetic.DIGITS)
    )


def _verdict(scene: NetScene) -> Verdict:
    return words.verdict(scene) if scene.frame.stop != "limit" else Verdict("")


SCENARIO = Scenario(
    id="backprop-step",
    group=HIDDEN_LAYER,
    title=mark("One step by hand"),
    question=mark("Where does each number of a back-propagation step come from?"),
    settings=NetSettings,
    defaults={
        "activation": "sigmoid",
        "output": "sigmoid",
        "rate": 0.5,
        "shuffle": False,
        "scale": False,
        "test_share": 0,
    },
    learners=_learners,
    slots=[
        [Panel("formulas", mark("Arithmetic"), by_hand.formulas)],
        [Panel("network", mark("Network"), by_hand.signal_diagram)],
        [
            Panel("changes", mark("Changes"), by_hand.changes),
            DATA,
            LOSS,
            Panel("regions", mark("Output"), lambda scene: maps.regions(scene, by_hand.shown_weights(scene))),
        ],
    ],
    verdict=_verdict,
    premise=words.premise,
    caption=_caption,
    main=("hidden", "weights", "rate", "activation", "learn_bias", "targets"),
    epochs=1,
    speed=Speed(1, by_step=True),
    stages=by_hand.stage_count,
    keeps_place=lambda _settings: True,
    presets=[Preset("mazur", mark("Mazur's worked example"), MAZUR)],
    opens_with="mazur",
)
