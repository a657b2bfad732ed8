from engine.core.text import N_
from engine.experiment.scenario import GAUSS_SIGMOID, Captions, Heading, Layout, Scenario, Timing
from engine.experiment.setup import Preset, Setup
from engine.experiment.speed import Speed
from engine.learners.gaussian.learner import GaussLearner, gauss_learner
from engine.learners.gaussian.settings import GaussSettings
from engine.learners.gaussian.tuned import suited
from engine.panels.gaussian.panels import CENTRES, EDITORS, ERROR_MAP, OUTPUT, SECTION, TARGET
from engine.panels.gaussian.view_state import GaussViewState
from engine.panels.network import captions, diagnosis
from engine.panels.network.gradients import GRADIENTS
from engine.panels.network.panels import ANSWERS, DATA, LOSS, NETWORK, UNITS, WEIGHTS
from engine.panels.network.surface import SURFACE

SCENARIO = Scenario[GaussSettings, GaussLearner, GaussViewState](
    "gauss-sigmoid",
    Heading(
        GAUSS_SIGMOID,
        N_("Gauss-Sigmoid"),
        N_("Can local bumps feed a layer that draws sharp, global regions?"),
    ),
    Setup(
        GaussSettings,
        lambda settings, table, givens: [gauss_learner(settings, table, givens)],
        main=("model", "target", "gaussians", "hidden", "rate", "gaussian_pace"),
        defaults=suited,
        presets=[
            Preset("terraces", N_("Three terraces"), {"target": "terraces"}),
            Preset("paint", N_("Paint your own target"), {"target": "blank"}),
        ],
        keeps_place=lambda settings: settings.fit == "least-squares",
    ),
    Timing(200, Speed(30)),
    Layout(
        [
            [OUTPUT, TARGET, ERROR_MAP, ANSWERS, SURFACE, GRADIENTS],
            [CENTRES, UNITS, NETWORK],
            [SECTION, LOSS, WEIGHTS, DATA],
        ],
        GaussViewState(log=True, points="none", cut=0.7),
        side_split=0.56,
        editors=EDITORS,
    ),
    Captions(captions.premise, captions.caption, diagnosis.verdict, diagnosis=diagnosis.cause),
)
