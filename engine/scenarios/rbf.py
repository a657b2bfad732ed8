from typing import Any

from engine.gaussian.learner import gauss_learner
from engine.gaussian.panels import CENTRES, ERROR_MAP, OUTPUT, TARGET
from engine.gaussian.settings import GaussSettings
from engine.gaussian.tuned import model_defaults, suiting
from engine.gaussian.words import verdict
from engine.network import words
from engine.network.panels import DATA, HIDDEN_SPACE, LOSS, NETWORK, UNITS, WEIGHTS
from engine.network.settings import has_hidden_layers
from engine.pace import Speed
from engine.scenario import GAUSS_SIGMOID, Preset, Scenario
from engine.text import mark

USUAL_COUNT = 49
TWO_GAUSSIANS = {
    "centres": ((1, 1), (0, 0)),
    "widths": ((0.5**0.5,) * 2,),
    "fit": "least-squares",
    "scale": False,
}


def _tuning(settings: GaussSettings) -> dict[str, Any]:
    own = model_defaults(settings.model) if has_hidden_layers(settings) else {}
    return own | {"points": 200 if settings.target in ("wave", "step") else 1000}


SCENARIO = Scenario(
    id="rbf",
    group=GAUSS_SIGMOID,
    title=mark("RBF and soft-max"),
    question=mark("Can a few local bumps add up to any curve?"),
    settings=GaussSettings,
    defaults={"model": "rbf", "target": "wave", "rate": 0.02, "spread": 0},
    tuning=_tuning,
    suiting=lambda settings, table: suiting(settings, table) if has_hidden_layers(settings) else {},
    learners=lambda settings, table, seed: [gauss_learner(settings, table, seed, USUAL_COUNT)],
    slots=[[OUTPUT, TARGET, ERROR_MAP], [CENTRES, UNITS, HIDDEN_SPACE], [LOSS, WEIGHTS, NETWORK, DATA]],
    verdict=verdict,
    premise=words.premise,
    caption=words.caption,
    main=("model", "target", "gaussians", "placement", "fit", "gaussian_pace"),
    epochs=100,
    speed=Speed(10),
    keeps_place=lambda settings: settings.fit == "least-squares",
    presets=[
        Preset("xor", mark("XOR with two Gaussians"), {"target": "xor", **TWO_GAUSSIANS}),
        Preset(
            "moving",
            mark("Centres and widths that learn"),
            {"target": "peaks", "gaussians": 9, "gaussian_pace": 3, "spread": 0.1},
        ),
        Preset(
            "softmax",
            mark("Soft-max on a step"),
            {"model": "softmax", "target": "step", "gaussians": 5, "gaussian_pace": 10, "rate": 0.05},
        ),
    ],
)
