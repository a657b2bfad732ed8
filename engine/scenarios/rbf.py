from typing import Any

from engine.core.table import Table
from engine.core.text import N_
from engine.experiment.scenario import GAUSS_SIGMOID, Captions, Heading, Layout, Scenario, Timing
from engine.experiment.setup import Preset, Setup
from engine.experiment.speed import Speed
from engine.learners.gaussian.learner import GaussLearner, gauss_learner
from engine.learners.gaussian.settings import GaussSettings
from engine.learners.gaussian.tuned import suited, task_for
from engine.learners.network.settings import ADAPTIVE, has_hidden_layers
from engine.panels.gaussian.panels import CENTRES, EDITORS, ERROR_MAP, OUTPUT, TARGET
from engine.panels.gaussian.view_state import GaussViewState
from engine.panels.network import captions, diagnosis
from engine.panels.network.gradients import GRADIENTS
from engine.panels.network.panels import ANSWERS, DATA, HIDDEN_SPACE, LOSS, NETWORK, UNITS, WEIGHTS
from engine.panels.network.surface import SURFACE

USUAL_COUNT = 49
TWO_GAUSSIANS = {
    "centres": ((1, 1), (0, 0)),
    "widths": ((0.5**0.5,) * 2,),
    "fit": "least-squares",
    "scale": False,
}


def _defaults(settings: GaussSettings, table: Table | None) -> dict[str, Any]:
    bumps = {"rate": 0.003 if settings.optimiser in ADAPTIVE else 0.02, "spread": 0}
    own = suited(settings, table) if has_hidden_layers(settings) else bumps | task_for(settings, table)
    return own | {
        "model": "rbf",
        "target": "wave",
        "points": 200 if settings.target in ("wave", "step") else 1000,
    }


SCENARIO = Scenario[GaussSettings, GaussLearner, GaussViewState](
    "rbf",
    Heading(GAUSS_SIGMOID, N_("RBF and soft-max"), N_("Can a few local bumps add up to any curve?")),
    Setup(
        GaussSettings,
        lambda settings, table, givens: [gauss_learner(settings, table, givens, USUAL_COUNT)],
        main=("model", "target", "gaussians", "placement", "fit", "gaussian_pace"),
        defaults=_defaults,
        presets=[
            Preset("xor", N_("XOR with two Gaussians"), {"target": "xor", **TWO_GAUSSIANS}),
            Preset(
                "moving",
                N_("Centres and widths that learn"),
                {"target": "peaks", "gaussians": 9, "gaussian_pace": 3, "spread": 0.1},
            ),
            Preset(
                "softmax",
                N_("Soft-max on a step"),
                {"model": "softmax", "target": "step", "gaussians": 5, "gaussian_pace": 10, "rate": 0.01},
            ),
        ],
        keeps_place=lambda settings: settings.fit == "least-squares",
    ),
    Timing(100, Speed(10)),
    Layout(
        [
            [OUTPUT, TARGET, ERROR_MAP, ANSWERS, SURFACE, GRADIENTS],
            [CENTRES, UNITS, HIDDEN_SPACE],
            [LOSS, WEIGHTS, NETWORK, DATA],
        ],
        GaussViewState(),
        editors=EDITORS,
    ),
    Captions(captions.premise, captions.caption, diagnosis.verdict, diagnosis=diagnosis.cause),
)
