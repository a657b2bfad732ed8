"""The tables of docs/claims.md, from `epochlab sweep` on seeds below 140, which tuning never saw."""

import os

import numpy as np

from engine.core.text import ASSETS
from engine.learners.control.settings import APPROXIMATORS
from tests.benchmarks.rivals import RIVALS, rival_error
from tests.benchmarks.timing import command, header, row
from tests.benchmarks.tune_supervised import largest_rise
from tests.helpers import session_of

SHAPES = "discs,ring,terraces,checks,crescent,triangle"
CARRIED = "random,discs,terraces"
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
    """Forty of them. A rise is the most that a curve ever stands above its own earlier best."""
    frames = [
        session_of("compare", 200, seed=seed, target="random").scene().frames for seed in range(100, 140)
    ]
    rivals = {name: geometric([rival_error(name, each[0].learner) for each in frames]) for name in RIVALS}
    header(
        "Model",
        "10 epochs",
        "200 epochs",
        "× the best of scikit-learn's",
        "Lowest on",
        "Largest rise",
        "Of the mean curve",
    )
    curves = np.array([[frame.curve(3)[:, 1] for frame in each] for each in frames])
    for index, model in enumerate(MODELS):
        own = curves[:, index]
        early, last = geometric(own[:, [10, 200]])
        rise = np.median(largest_rise(own))
        wins = np.sum(curves[:, :, -1].argmin(axis=1) == index)
        row(
            model,
            f"{early:.4f}",
            f"{last:.4f}",
            f"{last / min(rivals.values()):.2f}",
            wins,
            f"{rise:.2f}",
            f"{largest_rise(geometric(own)):.2f}",
        )
    for name, error in rivals.items():
        row(name, "", f"{error:.4f}", f"{error / min(rivals.values()):.2f}", "", "", "")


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
