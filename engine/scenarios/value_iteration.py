from typing import Any

from engine.core.text import N_
from engine.experiment.scenario import (
    REINFORCEMENT,
    Captions,
    Clock,
    Heading,
    Layout,
    Panel,
    Scenario,
    Timing,
)
from engine.experiment.setup import Preset, Setup
from engine.experiment.speed import Speed
from engine.figures.view_state import ViewState
from engine.learners.control.fitted import FittedIteration
from engine.learners.control.fitted_settings import FittedSettings
from engine.panels.control import fitted

# As tests/benchmarks/tune_fitted.py found them.
NETWORKS: dict[str, dict[str, Any]] = {
    "mlp": {"hidden": (12, 12), "activation": "tanh", "rate": 0.066, "first_pace": 23, "spread": 0.62},
    "rbf": {"grid": 4, "width": 1.1, "rate": 0.006},
    "softmax": {"grid": 4, "width": 0.85, "rate": 0.029},
    "gauss-sigmoid": {"grid": 8, "width": 1.1, "hidden": (4,), "rate": 0.036, "first_pace": 65},
}


SCENARIO = Scenario[FittedSettings, FittedIteration, ViewState](
    "value-iteration",
    Heading(
        REINFORCEMENT,
        N_("Value iteration"),
        N_("When does a fitted value function settle, and when does it run away?"),
    ),
    Setup(
        FittedSettings,
        lambda settings, _table, givens: [FittedIteration(settings, givens)],
        main=("world", "model", "samples", "neighbours", "rate"),
        defaults=lambda settings, _table: NETWORKS.get(settings.model, {}),
        presets=[
            Preset("quadratic", N_("A quadratic fit diverges"), {"model": "quadratic"}, seed=1),
            Preset(
                "backprop", N_("Back-propagation never settles"), {"model": "mlp", "world": "puddle-world"}
            ),
            Preset("averager", N_("Gordon's averager converges"), {"model": "knn", "world": "puddle-world"}),
        ],
        takes_data=False,
    ),
    Timing(
        1000, Speed(100), clock=Clock(N_("sweep"), N_("sweeps"), N_("Sweep {n}"), N_("sweep"), N_("sweeps"))
    ),
    Layout(
        [
            [Panel("value", N_("Value map"), fitted.value_map)],
            [
                Panel("reference", N_("True values"), fitted.true_values),
                Panel("targets", N_("Targets"), fitted.against_truth),
            ],
            [Panel("error", N_("Error"), fitted.error_curves)],
        ],
        ViewState(log=True),
    ),
    Captions(fitted.premise, fitted.caption, fitted.verdict),
)
