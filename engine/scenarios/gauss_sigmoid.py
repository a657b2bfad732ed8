from engine.gaussian.learner import gauss_learner
from engine.gaussian.panels import CENTRES, ERROR_MAP, OUTPUT, SECTION, TARGET
from engine.gaussian.settings import GaussSettings
from engine.gaussian.tuned import model_defaults, suiting
from engine.gaussian.words import verdict
from engine.network import words
from engine.network.panels import DATA, LOSS, NETWORK, UNITS, WEIGHTS
from engine.pace import Speed
from engine.scenario import GAUSS_SIGMOID, Preset, Scenario
from engine.text import mark

SCENARIO = Scenario(
    id="gauss-sigmoid",
    group=GAUSS_SIGMOID,
    title=mark("Gauss-Sigmoid"),
    question=mark("Can local bumps feed a layer that draws sharp, global regions?"),
    settings=GaussSettings,
    tuning=lambda settings: model_defaults(settings.model),
    suiting=suiting,
    learners=lambda settings, table, seed: [gauss_learner(settings, table, seed)],
    slots=[[OUTPUT, TARGET, ERROR_MAP], [CENTRES, NETWORK, DATA], [UNITS], [SECTION, LOSS, WEIGHTS]],
    verdict=verdict,
    premise=words.premise,
    caption=words.caption,
    main=("model", "target", "gaussians", "hidden", "rate", "gaussian_pace"),
    epochs=200,
    speed=Speed(30),
    look={"points": "none", "log": True, "cut": 0.7},
    keeps_place=lambda settings: settings.fit == "least-squares",
    presets=[
        Preset("terraces", mark("Three terraces"), {"target": "terraces"}),
        Preset("paint", mark("Paint your own target"), {"target": "blank"}),
    ],
)
