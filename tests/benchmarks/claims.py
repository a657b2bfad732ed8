"""The tables of docs/claims.md, from `epochlab sweep` on seeds below 1000, which tuning never saw."""

import os

import numpy as np

from engine.core.text import ASSETS
from engine.learners.control.settings import APPROXIMATORS
from tests.benchmarks.rivals import RIVALS, rival_error
from tests.benchmarks.timing import command, header, row
from tests.benchmarks.tune_supervised import largest_rise
from tests.helpers import distances_to_an_edge, frame_of, narrowing, session_of

SHAPES = "discs,ring,terraces,checks,crescent,triangle"
CARRIED = "random,discs,terraces"
MAP_SEEDS = range(300, 400)
VARIANTS = {
    "gauss-sigmoid with no pull": {"pull": 0},
    "the rough sigmoid net": {"model": "mlp", "hidden": [16, 16, 16, 12], "activation": "tanh", "spread": 1.7}
    | {"optimiser": "rmsprop", "rate": 0.0035, "first_pace": 0.82, "batch": 5},
}
MODELS = ("gauss-sigmoid", "softmax", "rbf", "mlp")


def medians(*words):
    groups = command("sweep", *words, "--seeds", 20)["groups"]
    return {(group.get("value"), group.get("name")): group["median"] | group for group in groups}


def by_shape(title, found, cell, shapes):
    print(f"\n{title}\n")
    header("Shape", *MODELS)
    for shape in shapes.split(","):
        row(shape, *(cell(found, shape, model) for model in MODELS))


def geometric(values):
    return np.exp(np.log(values).mean(axis=0))


def random_maps():
    """A rise is the most that a curve ever stands above its own earlier best."""
    compared = [session_of("compare", 200, seed=seed, target="random").scene().frames for seed in MAP_SEEDS]
    runs = dict(zip(MODELS, zip(*compared, strict=True), strict=True))
    for name, settings in VARIANTS.items():
        runs[name] = [
            frame_of("gauss-sigmoid", 200, seed=seed, target="random", **settings) for seed in MAP_SEEDS
        ]
    rivals = {name: geometric([rival_error(name, each[0].learner) for each in compared]) for name in RIVALS}
    header("Model", "10 epochs", "200 epochs", "× the best of scikit-learn's", "Rise", "To an edge", "Width")
    for name, frames in runs.items():
        curves = np.array([frame.curve(3)[:, 1] for frame in frames])
        early, last = geometric(curves[:, [10, 200]])
        ratios = [last / min(rivals.values()), np.median(largest_rise(curves))]
        if frames[0].learner.net.layers[0].radial:
            before, after = np.mean(list(map(distances_to_an_edge, frames)), axis=0)
            ratios += [after / before, np.mean(list(map(narrowing, frames)))]
        row(name, f"{early:.4f}", f"{last:.4f}", *(f"{ratio:.2f}" for ratio in ratios))
    for name, error in rivals.items():
        row(name, "", f"{error:.4f}", f"{error / min(rivals.values()):.2f}")


def shapes():
    compared = medians("compare", "--vary", f"target={SHAPES}")
    by_shape("Test MSE", compared, lambda found, *key: f"{found[key]['test_mse']:.4f}", SHAPES)


def tables():
    header("Table", "playground", *MODELS)
    for name in ("iris", "wine", "digits"):
        words = "--data", ASSETS / "tables" / f"{name}.csv", "--seeds", 20
        runs = [
            run
            for scenario in ("playground", "compare")
            for run in command("sweep", scenario, *words)["runs"]
        ]
        means = (
            np.mean([run["final"]["test_accuracy"] for run in runs if run.get("name") == model])
            for model in (None, *MODELS)
        )
        row(name, *(f"{100 * mean:.1f}" for mean in means))


def transfer():
    for second in ("related", "unrelated"):
        gains = medians("transfer", "--set", f"second={second}", "--vary", f"target={CARRIED}")
        by_shape(
            f"Gain, {second}",
            gains,
            lambda found, shape, model: f"{found[shape, f'{model} carried']['gain']:.1f}",
            CARRIED,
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
    for part in (random_maps, shapes, tables, transfer, control, value_iteration):
        if part.__name__ in os.environ.get("BENCHMARK_CLAIMS", part.__name__):
            part()
