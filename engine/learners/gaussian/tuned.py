"""Each model's defaults, as tests/benchmarks/tune_supervised.py found them with equal budgets."""

from typing import Any

from engine.core.table import Table
from engine.learners.gaussian.settings import GaussSettings
from engine.learners.network.dataset import class_values
from engine.learners.network.settings import TableSettings

# `gaussians` is the count for two or more inputs.
TUNED: dict[str, dict[str, Any]] = {
    "mlp": {"hidden": (16, 16, 16, 12), "activation": "tanh", "spread": 1.7, "first_pace": 0.82}
    | {"optimiser": "rmsprop", "rate": 0.0035, "anneal": 200, "batch": 5, "l2": 1.2e-9},
    "rbf": {"gaussians": 169, "width": 0.36, "spread": 0.15, "gaussian_pace": 2.8}
    | {"optimiser": "adam", "rate": 0.0018, "anneal": 200, "batch": 50, "l2": 8.9e-7},
    "softmax": {"gaussians": 64, "width": 0.33, "spread": 0.29, "gaussian_pace": 0.22}
    | {"optimiser": "adam", "rate": 0.0095, "anneal": 200, "batch": 20, "l2": 8.5e-6},
    "gauss-sigmoid": {"gaussians": 49, "width": 0.61, "spread": 3.9, "gaussian_pace": 1.4}
    | {"hidden": (10, 10), "activation": "centred-sigmoid", "first_pace": 95}
    | {"optimiser": "adam", "rate": 0.0017, "anneal": 200, "batch": 10, "l2": 1.4e-9},
}
RATES = {"descent": 30, "momentum": 3, "adagrad": 10, "rmsprop": 1, "adam": 1}  # that go about equally far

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
    return found | task_for(settings, table) | {"rate": float(f"{rate:.2g}")}


def model_defaults(model: str) -> dict[str, Any]:
    return {key: value for key, value in TUNED[model].items() if key != "gaussians"}
