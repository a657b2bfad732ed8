from typing import Any

from engine.figures import Verdict
from engine.gaussian.learner import gauss_learner
from engine.gaussian.panels import CENTRES, ERROR_MAP, OUTPUT, TARGET, GaussScene
from engine.gaussian.settings import GaussSettings
from engine.network import words
from engine.network.learner import GOOD_FIT
from engine.network.panels import DATA, HIDDEN_SPACE, LOSS, NETWORK, UNITS, WEIGHTS
from engine.pace import Speed
from engine.scenario import GAUSS_SIGMOID, Preset, Scenario
from engine.text import mark, tr

USUAL_COUNT = 49
TWO_GAUSSIANS = {
    "centres": ((1, 1), (0, 0)),
    "widths": ((0.5**0.5,) * 2,),
    "fit": "least-squares",
    "scale": False,
}


def _tuning(settings: GaussSettings) -> dict[str, Any]:
    return {"points": 200 if settings.target in ("wave", "step") else 1000}


def _verdict(scene: GaussScene) -> Verdict:
    if scene.learner.settings.fit == "least-squares" and scene.frame.position.epoch:
        if scene.frame.metrics.get("mse", 0) > (1 - GOOD_FIT) * scene.learner.data.t.var():
            return Verdict(
                tr("Even the best weights fit poorly with these Gaussians. Move, widen or add one."), "bad"
            )
        return Verdict(
            tr("Solved in one least-squares step. Drag a Gaussian and it is solved again."), "good"
        )
    return words.verdict(scene)


SCENARIO = Scenario(
    id="rbf",
    group=GAUSS_SIGMOID,
    title=mark("RBF and soft-max"),
    question=mark("Can a few local bumps add up to any curve?"),
    settings=GaussSettings,
    defaults={"model": "rbf", "target": "wave", "rate": 0.02, "spread": 0},
    tuning=_tuning,
    learners=lambda settings, table, seed: [gauss_learner(settings, table, seed, USUAL_COUNT)],
    slots=[[OUTPUT, TARGET, ERROR_MAP], [CENTRES, UNITS, HIDDEN_SPACE], [LOSS, WEIGHTS, NETWORK, DATA]],
    verdict=_verdict,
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
