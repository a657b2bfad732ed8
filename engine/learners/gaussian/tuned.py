"""Each model's defaults, tuned as docs/claims.md describes."""

from typing import Any

from engine.core.table import Table
from engine.learners.gaussian.settings import GaussSettings
from engine.learners.network.dataset import class_values
from engine.learners.network.settings import TableSettings

# `gaussians` is the count for two or more inputs.
TUNED: dict[str, dict[str, Any]] = {
    "mlp": {
        "hidden": (20, 20, 16),
        "activation": "centred-sigmoid",
        "spread": 10,
        "first_pace": 2,
        "l2": 1.3e-8,
    }
    | {"optimiser": "adam", "rate": 0.011, "beta1": 0.99, "beta2": 0.99, "anneal": 200, "batch": 20},
    "rbf": {"gaussians": 169, "width": 0.36, "spread": 0.15, "gaussian_pace": 2.8}
    | {"optimiser": "adam", "rate": 0.0018, "anneal": 200, "batch": 50, "l2": 8.9e-7},
    "softmax": {"gaussians": 64, "width": 0.33, "spread": 0.29, "gaussian_pace": 0.22}
    | {"optimiser": "adam", "rate": 0.0074, "anneal": 200, "batch": 20, "l2": 1e-4},
    "gauss-sigmoid": {"gaussians": 64, "width": 0.67, "spread": 2, "gaussian_pace": 7, "pull": 0.23}
    | {"hidden": (7, 10), "activation": "centred-sigmoid", "first_pace": 330, "l2": 4e-7}
    | {"optimiser": "adam", "rate": 0.00025, "beta1": 0.98, "beta2": 0.99, "anneal": 200, "batch": 25},
}
# Each model's best rate with the optimisers that it was not tuned with.
OTHER_RATES = {
    "mlp": {"descent": 0.5, "momentum": 0.5, "adagrad": 0.5, "rmsprop": 0.05},
    "rbf": {"descent": 0.05, "momentum": 0.005, "adagrad": 0.02, "rmsprop": 0.002},
    "softmax": {"descent": 1.0, "momentum": 1.0, "adagrad": 0.2, "rmsprop": 0.002},
    "gauss-sigmoid": {"descent": 0.1, "momentum": 0.02, "adagrad": 0.01, "rmsprop": 0.0005},
}
TEXTBOOK: dict[str, Any] = {"beta1": 0.9, "beta2": None, "pull": 0}

# For the second task of `transfer`: the rates of each way to begin it.
SECOND_TASK: dict[str, dict[str, dict[str, float]]] = {
    "mlp": {
        "afresh": {"rate": 0.004, "first_pace": 52.0, "l2": 0.00035},
        "kept": {"rate": 0.00041, "first_pace": 0.059, "l2": 0.0021},
        "frozen": {"rate": 0.0037, "l2": 0.026},
        "whole": {"rate": 0.0021, "first_pace": 0.12, "l2": 0.015},
    },
    "rbf": {
        "afresh": {"rate": 0.007, "gaussian_pace": 10.0, "l2": 0.031},
        "kept": {"rate": 0.016, "gaussian_pace": 0.059, "l2": 0.003},
        "frozen": {"rate": 0.14, "l2": 0.011},
        "whole": {"rate": 0.05, "gaussian_pace": 0.046, "l2": 0.0066},
    },
    "softmax": {
        "afresh": {"rate": 0.017, "gaussian_pace": 0.75, "l2": 0.0071},
        "kept": {"rate": 0.0041, "gaussian_pace": 0.061, "l2": 8.1e-09},
        "frozen": {"rate": 0.0034, "l2": 2.2e-09},
        "whole": {"rate": 0.09, "gaussian_pace": 0.013, "l2": 0.0054},
    },
    "gauss-sigmoid": {
        "afresh": {"rate": 0.0058, "first_pace": 14.0, "gaussian_pace": 0.14, "l2": 0.0013},
        "kept": {"rate": 0.033, "first_pace": 0.11, "gaussian_pace": 0.0025, "l2": 6.2e-09},
        "frozen": {"rate": 0.023, "l2": 0.0041},
        "whole": {"rate": 0.2, "first_pace": 0.01, "gaussian_pace": 0.0063, "l2": 3.1e-05},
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
