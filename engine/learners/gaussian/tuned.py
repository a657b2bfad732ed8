"""Each model's defaults, tuned as docs/claims.md describes."""

from typing import Any

from engine.core.table import Table
from engine.learners.gaussian.settings import GaussSettings
from engine.learners.network.dataset import class_values
from engine.learners.network.settings import TableSettings

# `gaussians` is the count for two or more inputs.
TUNED: dict[str, dict[str, Any]] = {
    "mlp": {"hidden": (16, 16, 16, 12), "activation": "centred-sigmoid", "spread": 4.5, "first_pace": 2}
    | {
        "optimiser": "adam",
        "rate": 0.021,
        "beta1": 0.97,
        "beta2": 0.99,
        "anneal": 200,
        "batch": 50,
        "l2": 4.2e-9,
    },
    "rbf": {"gaussians": 169, "width": 0.36, "spread": 0.15, "gaussian_pace": 2.8}
    | {"optimiser": "adam", "rate": 0.0018, "anneal": 200, "batch": 50, "l2": 8.9e-7},
    "softmax": {"gaussians": 64, "width": 0.33, "spread": 0.29, "gaussian_pace": 0.22}
    | {"optimiser": "adam", "rate": 0.0095, "anneal": 200, "batch": 20, "l2": 8.5e-6},
    "gauss-sigmoid": {"gaussians": 64, "width": 0.7, "spread": 2, "gaussian_pace": 3.8, "pull": 0.2}
    | {"hidden": (7, 10), "activation": "centred-sigmoid", "first_pace": 100, "l2": 6.9e-8}
    | {"optimiser": "adam", "rate": 0.001, "beta1": 0.99, "beta2": 0.99, "anneal": 200, "batch": 50},
}
RATES = {"descent": 30, "momentum": 3, "adagrad": 10, "rmsprop": 1, "adam": 1}  # that go about equally far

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
    """A model's defaults, with its rate carried over to another optimiser."""
    found = model_defaults(settings.model)
    rate = found["rate"] * RATES[settings.optimiser] / RATES[found["optimiser"]]
    if settings.model == "gauss-sigmoid" and settings.optimiser in ("descent", "momentum"):
        rate *= 10  # its gradients are small, and these two do not scale them up
    return found | task_for(settings, table) | {"rate": float(f"{rate:.2g}")}


def model_defaults(model: str) -> dict[str, Any]:
    return {key: value for key, value in TUNED[model].items() if key != "gaussians"}
