"""Each model's defaults, as tests/benchmarks/tune_supervised.py found them with equal budgets."""

from typing import Any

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

# For the second task of `transfer`: the rate and the paces of each way to begin it.
SECOND_TASK: dict[str, dict[str, dict[str, float]]] = {model: {} for model in TUNED}


def model_defaults(model: str) -> dict[str, Any]:
    return {key: value for key, value in TUNED[model].items() if key != "gaussians"}
