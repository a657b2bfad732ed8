"""Each model's defaults, as tests/benchmarks/tune_supervised.py found them with equal budgets."""

from typing import Any

# `gaussians` is the count for two or more inputs.
TUNED: dict[str, dict[str, Any]] = {
    "mlp": {"hidden": (40,), "activation": "tanh", "rate": 0.02, "first_pace": 3, "spread": 3},
    "rbf": {"gaussians": 64, "rate": 0.05, "gaussian_pace": 1, "width": 0.7, "spread": 0.1},
    "softmax": {"gaussians": 64, "rate": 0.05, "gaussian_pace": 1, "width": 0.7, "spread": 0.1},
    "gauss-sigmoid": {
        "gaussians": 64,
        "hidden": (4,),
        "activation": "centred-sigmoid",
        "rate": 0.1,
        "first_pace": 100,
    },
}

# For the second task of `transfer`: the rate and the paces of each way to begin it.
SECOND_TASK: dict[str, dict[str, dict[str, float]]] = {model: {} for model in TUNED}


def model_defaults(model: str) -> dict[str, Any]:
    return {key: value for key, value in TUNED[model].items() if key != "gaussians"}
