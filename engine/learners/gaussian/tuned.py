"""Each model's defaults, tuned as docs/claims.md describes."""

from typing import Any

from engine.core.table import Table
from engine.learners.gaussian.settings import GaussSettings
from engine.learners.network.dataset import class_values
from engine.learners.network.settings import TableSettings

# `gaussians` is the count for two or more inputs.
TUNED: dict[str, dict[str, Any]] = {
    "mlp": {"hidden": (24, 18, 12), "activation": "centred-sigmoid", "spread": 10}
    | {"first_pace": 2, "l2": 5e-7}
    | {"optimiser": "adam", "rate": 0.011, "beta1": 0.99, "beta2": 0.99, "anneal": 200, "batch": 20},
    "rbf": {"gaussians": 169, "width": 0.29, "spread": 0.021, "gaussian_pace": 2.3, "pull": 0.1}
    | {"optimiser": "adam", "rate": 0.0018, "beta1": 0.98, "anneal": 200, "batch": 20, "l2": 2.9e-4},
    "softmax": {"gaussians": 64, "width": 0.32, "spread": 0.63, "gaussian_pace": 0.23, "l2": 1.6e-4}
    | {"optimiser": "adam", "rate": 0.0085, "beta1": 0.98, "anneal": 200, "batch": 20},
    "gauss-sigmoid": {"gaussians": 64, "width": 0.67, "spread": 2, "gaussian_pace": 2.9, "pull": 0.23}
    | {"hidden": (7, 10), "activation": "centred-sigmoid", "first_pace": 125, "l2": 4e-7}
    | {"optimiser": "adam", "rate": 0.0006, "beta1": 0.98, "beta2": 0.99, "anneal": 200, "batch": 25},
}
# Each model's best rate with the optimisers that it was not tuned with.
OTHER_RATES = {
    "mlp": {"descent": 1.0, "momentum": 0.5, "adagrad": 0.5, "rmsprop": 0.02},
    "rbf": {"descent": 1.0, "momentum": 0.5, "adagrad": 0.02, "rmsprop": 0.002},
    "softmax": {"descent": 1.0, "momentum": 1.0, "adagrad": 0.5, "rmsprop": 0.01},
    "gauss-sigmoid": {"descent": 0.2, "momentum": 0.2, "adagrad": 0.01, "rmsprop": 0.001},
}
TEXTBOOK: dict[str, Any] = {"beta1": 0.9, "beta2": None, "pull": 0}

# For the second task of `transfer`: the rates of each way to begin it.
SECOND_TASK: dict[str, dict[str, dict[str, float]]] = {
    "mlp": {
        "afresh": {"rate": 0.0052, "first_pace": 68.0, "l2": 0.0013},
        "kept": {"rate": 0.0054, "first_pace": 0.027, "l2": 0.0036},
        "frozen": {"rate": 0.054, "l2": 0.0084},
        "whole": {"rate": 0.026, "first_pace": 0.13, "l2": 0.017},
    },
    "rbf": {
        "afresh": {"rate": 0.021, "gaussian_pace": 7.6, "l2": 0.0054},
        "kept": {"rate": 0.084, "gaussian_pace": 0.076, "l2": 0.0016},
        "frozen": {"rate": 0.018, "l2": 0.019},
        "whole": {"rate": 0.067, "gaussian_pace": 0.057, "l2": 0.0063},
    },
    "softmax": {
        "afresh": {"rate": 0.3, "gaussian_pace": 0.13, "l2": 0.0037},
        "kept": {"rate": 0.004, "gaussian_pace": 0.01, "l2": 2.3e-08},
        "frozen": {"rate": 0.0036, "l2": 1e-09},
        "whole": {"rate": 0.13, "gaussian_pace": 0.01, "l2": 0.00061},
    },
    "gauss-sigmoid": {
        "afresh": {"rate": 0.0043, "first_pace": 100.0, "gaussian_pace": 0.02, "l2": 0.0012},
        "kept": {"rate": 0.046, "first_pace": 0.01, "gaussian_pace": 0.0044, "l2": 8.7e-07},
        "frozen": {"rate": 0.083, "l2": 0.0012},
        "whole": {"rate": 0.18, "first_pace": 0.01, "gaussian_pace": 0.005, "l2": 7.7e-06},
    },
}


def task_for(settings: TableSettings, table: Table | None) -> dict[str, Any]:
    """Whole numbers over one or two inputs are the levels of a map. Over more, they are classes."""
    if table is None or table.labels or settings.targets > 1 or len(table.names) <= 3:
        return {}
    return (
        {"task": "classes"} if len(class_values(table, settings.model_copy(update={"task": "auto"}))) else {}
    )


def suited(settings: GaussSettings, table: Table | None) -> dict[str, Any]:
    """A model's defaults. With another optimiser than its own it takes a textbook's steps."""
    found = model_defaults(settings.model) | task_for(settings, table)
    if settings.optimiser == found["optimiser"]:
        return found
    return found | TEXTBOOK | {"rate": OTHER_RATES[settings.model][settings.optimiser]}


def model_defaults(model: str) -> dict[str, Any]:
    return {key: value for key, value in TUNED[model].items() if key != "gaussians"}
