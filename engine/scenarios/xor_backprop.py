from engine.network import maps, words
from engine.network.learner import on_table
from engine.network.painting import paintable
from engine.network.panels import DATA, HIDDEN_SPACE, LOSS, NETWORK, UNITS, WEIGHTS
from engine.network.point_clouds import XOR
from engine.network.settings import NetSettings
from engine.pace import Speed
from engine.scenario import HIDDEN_LAYER, Panel, Preset, Scenario
from engine.table import Table
from engine.text import mark


def _suiting(settings: NetSettings, table: Table | None) -> dict[str, bool]:
    """Large numbers would saturate every sigmoid from the start."""
    return {"scale": True} if table and not settings.weights and abs(table.values).max() > 10 else {}


SCENARIO = Scenario(
    id="xor-backprop",
    group=HIDDEN_LAYER,
    title=mark("XOR learnt"),
    question=mark("Can a hidden layer find its own way to XOR?"),
    settings=NetSettings,
    defaults={
        "activation": "sigmoid",
        "output": "sigmoid",
        "rate": 1,
        "scale": False,
        "test_share": 0,
        "goal": 0.001,
    },
    suiting=_suiting,
    learners=on_table(XOR),
    slots=[
        [
            Panel(
                "regions",
                mark("Decision regions"),
                lambda scene: paintable(maps.regions_with_lines(scene), scene),
            )
        ],
        [NETWORK, UNITS, DATA],
        [HIDDEN_SPACE],
        [LOSS, WEIGHTS],
    ],
    verdict=words.verdict,
    premise=words.premise,
    caption=words.caption,
    main=("hidden", "rate", "activation", "spread"),
    epochs=10_000,
    speed=Speed(300),
    presets=[
        Preset("good", mark("A good seed"), {}),
        Preset("stuck", mark("A stuck seed"), {}, seed=8),
        Preset("zero", mark("The zero start"), {"spread": 0}),
        Preset("absurd", mark("An absurd rate"), {"rate": 1000}),
    ],
)
