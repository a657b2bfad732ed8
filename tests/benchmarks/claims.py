"""The tables of docs/claims.md, from `epochlab sweep` on seeds 0 to 19, which tuning never saw."""

import os

from engine.learners.control.settings import APPROXIMATORS
from tests.benchmarks.timing import command, header, row

SHAPES = "discs,ring,terraces,checks,crescent,triangle"
MODELS = ("gauss-sigmoid", "softmax", "rbf", "mlp")


def medians(*words):
    groups = command("sweep", *words, "--seeds", 20)["groups"]
    return {(group.get("value"), group.get("name")): group["median"] | group for group in groups}


def by_shape(title, found, cell):
    print(f"\n{title}\n")
    header("Shape", *MODELS)
    for shape in SHAPES.split(","):
        row(shape, *(cell(found, shape, model) for model in MODELS))


def supervised():
    compared = medians("compare", "--vary", f"target={SHAPES}")
    by_shape("Test MSE", compared, lambda found, *key: f"{found[key]['test_mse']:.4f}")
    by_shape("Epochs to match", compared, lambda found, *key: found[key]["epochs_to_match_mlp"] or "never")
    for second in ("related", "unrelated"):
        gains = medians("transfer", "--set", f"second={second}", "--vary", f"target={SHAPES}")
        by_shape(
            f"Gain, {second}",
            gains,
            lambda found, shape, model: f"{found[shape, f'{model} carried']['gain']:.1f}",
        )


def control():
    worlds = ("hill-car", "puddle-world", "mountain-car")
    found = [medians(world, "--vary", f"model={','.join(APPROXIMATORS)}") for world in worlds]
    header("Value function", *worlds)
    row("optimum", *(f"{groups['cmac', 'cmac']['reference_cost']:.1f}" for groups in found))
    for model in APPROXIMATORS:
        row(
            model,
            *(
                f"{groups[model, model]['mean_cost']:.1f} ({groups[model, model]['successes']})"
                for groups in found
            ),
        )


def value_iteration():
    worlds, fits = ("gridworld", "puddle-world", "hill-car"), ("linear", "quadratic", "knn", *MODELS)
    found = [
        medians("value-iteration", "--set", f"world={world}", "--vary", f"model={','.join(fits)}")
        for world in worlds
    ]
    header("Fit", *worlds)
    for fit in fits:
        groups = [each[fit, None] for each in found]
        row(fit, *(f"{group['converged']} / {group['diverged']} / {group['error']:.3g}" for group in groups))


def main():
    for part in (supervised, control, value_iteration):
        if os.environ.get("BENCHMARK_CLAIMS", part.__name__) == part.__name__:
            part()
