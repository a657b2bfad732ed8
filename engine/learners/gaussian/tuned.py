"""Each model's defaults, as tests/benchmarks/tune_supervised.py found them with equal budgets."""

from typing import Any

from engine.core.table import Table
from engine.learners.gaussian.settings import GaussSettings
from engine.learners.network.settings import ADAPTIVE, has_hidden_layers

# `gaussians` is the count for two or more inputs.
TUNED: dict[str, dict[str, Any]] = {
    "mlp": {"hidden": (20, 8, 8), "activation": "tanh", "rate": 0.035, "first_pace": 31, "spread": 1.8},
    "rbf": {"gaussians": 324, "width": 0.69, "rate": 0.016, "gaussian_pace": 0, "spread": 0.11},
    "softmax": {"gaussians": 49, "width": 0.72, "rate": 0.15, "gaussian_pace": 0.53, "spread": 5.2},
    "gauss-sigmoid": {
        "gaussians": 64,
        "width": 0.84,
        "hidden": (5,),
        "activation": "centred-sigmoid",
        "rate": 0.23,
        "first_pace": 170,
        "gaussian_pace": 0,
        "spread": 0.57,
    },
}

# For the second task of `transfer`: the rates of each way to begin it.
SECOND_TASK: dict[str, dict[str, dict[str, float]]] = {
    "mlp": {
        "afresh": {"rate": 0.001, "first_pace": 10.0},
        "kept": {"rate": 0.029, "first_pace": 18.0},
        "frozen": {"rate": 0.012},
        "whole": {"rate": 0.19, "first_pace": 0.057},
    },
    "rbf": {
        "afresh": {"rate": 0.022, "gaussian_pace": 0.0066},
        "kept": {"rate": 0.022, "gaussian_pace": 0.0066},
        "frozen": {"rate": 0.024},
        "whole": {"rate": 0.88, "gaussian_pace": 0.4},
    },
    "softmax": {
        "afresh": {"rate": 0.081, "gaussian_pace": 0.0015},
        "kept": {"rate": 0.14, "gaussian_pace": 0.067},
        "frozen": {"rate": 0.053},
        "whole": {"rate": 0.31, "gaussian_pace": 0.001},
    },
    "gauss-sigmoid": {
        "afresh": {"rate": 0.002, "first_pace": 94.0, "gaussian_pace": 0.39},
        "kept": {"rate": 0.15, "first_pace": 2.2, "gaussian_pace": 0.017},
        "frozen": {"rate": 0.06},
        "whole": {"rate": 0.15, "first_pace": 2.2, "gaussian_pace": 0.017},
    },
}


def suited(settings: GaussSettings, table: Table | None) -> dict[str, Any]:
    """A model's defaults. It was tuned for plain descent to one output; anything else needs smaller steps."""
    classes, rate = len(table.labels) if table else 0, TUNED[settings.model]["rate"]
    found = model_defaults(settings.model)
    if classes > 2 and has_hidden_layers(settings):
        rate /= 10
        found |= {"rate": round(rate, 9), "hidden": (max(5, 2 * classes),)}
    if settings.optimiser != "descent":
        found["rate"] = 0.001 if settings.optimiser in ADAPTIVE else round(rate / 10, 9)
    return found


def model_defaults(model: str) -> dict[str, Any]:
    return {key: value for key, value in TUNED[model].items() if key != "gaussians"}
