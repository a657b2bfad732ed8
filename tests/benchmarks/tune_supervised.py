"""Finds engine/learners/gaussian/tuned.py: `python -m tests.benchmarks.tune_supervised PART [MODEL…]`.

PART is first, polish, rates, second or rivals. Every model gets the same search, the same number of trials,
the same random maps, and at most PARAMETERS learning parameters. Seeds below 1000 are never used here.
"""

import sys
from functools import cache, partial

import numpy as np

from engine.learners.gaussian.learner import GaussLearner
from engine.learners.gaussian.settings import GaussSettings
from engine.learners.gaussian.transfer import TransferSettings, first_task, second_task
from engine.learners.gaussian.tuned import TEXTBOOK, TUNED
from engine.learners.givens import Givens
from engine.runs.run import Position, Run
from tests.benchmarks.rivals import RIVALS, rival_error
from tests.benchmarks.search import FIRST_SEED, search
from tests.helpers import experiment_of, narrowing

PARAMETERS, MAPS, TRIALS, POLISHES = 850, 24, 300, 800
WEIGHTS = {10: 0.1, 30: 0.1, 80: 0.1, 200: 0.7}  # of the log error at each epoch
SMOOTH = 1.35  # a curve that rises further than this above its earlier best pays for it
NARROWED = 0.8  # Gauss-Sigmoid pays for widths that end above this share of their start
RATES = {"descent": 30, "momentum": 3, "adagrad": 10, "rmsprop": 1, "adam": 1}  # that go about equally far

EVERY_MODEL = {
    "optimiser": ["descent", "momentum", "rmsprop", "adam"],
    "rate": (0.0002, 0.1),
    "beta1": [0.9, 0.95, 0.98, 0.99],
    "beta2": [0.99, 0.999],
    "batch": [10, 20, 25, 50, 100],
    "anneal": [0, 200],
    "l2": (1e-9, 1e-3),
    "spread": (0.01, 10),
}
SIGMOIDS = {"activation": ["centred-sigmoid", "tanh"], "first_pace": (0.3, 400)}
GAUSSIANS = {"width": (0.15, 1.5), "gaussian_pace": (0.03, 30), "pull": [0, 0.02, 0.05, 0.1, 0.2, 0.4]}
GATHERING = {"pull": [0.2, 0.25, 0.3]}  # a class must see them travel
RADIAL = {"gaussians": [49, 64, 81, 100, 121, 144, 169]}
DEPTHS = [128], [24, 28], [20, 20, 16], [24, 18, 12], [16, 16, 16, 12], [14, 14, 14, 12, 10], [12] * 6
SIZES = (49, [12]), (36, [12, 16]), (49, [10, 10]), (49, [8, 12, 10]), (64, [7, 10]), (81, [5, 8])
SPACES = {
    "mlp": EVERY_MODEL | SIGMOIDS | {"hidden": list(DEPTHS)},
    "rbf": EVERY_MODEL | GAUSSIANS | RADIAL,
    "softmax": EVERY_MODEL | GAUSSIANS | RADIAL,
    "gauss-sigmoid": EVERY_MODEL
    | SIGMOIDS
    | GAUSSIANS
    | GATHERING
    | {"size": [{"gaussians": g, "hidden": h} for g, h in SIZES]},
}


def settings_of(model, trial):
    rate = float(f"{trial['rate'] * RATES[trial['optimiser']]:.2g}")
    return {**trial, "model": model, "rate": rate}


def trained(learner):
    return Run(learner).frame(Position(200))


def errors_by_epoch(frame):
    return np.ones(201) if frame.diverged else np.minimum(1, frame.curve(3)[:, 1])


def largest_rise(errors):
    return (errors / np.minimum.accumulate(errors, axis=-1))[..., 10:].max(axis=-1)


def map_seeds(seed, count=MAPS):
    return range(count * seed, count * (seed + 1))


def first_score(model, trial, seed):
    settings = GaussSettings.read(settings_of(model, trial) | {"target": "random"})
    learners = [GaussLearner(settings, None, Givens(own)) for own in map_seeds(seed)]
    assert learners[0].net.parameter_count <= PARAMETERS
    frames = list(map(trained, learners))
    errors = np.array(list(map(errors_by_epoch, frames)))
    narrowed = np.mean(list(map(narrowing, frames))) if model == "gauss-sigmoid" else 0
    roughness = np.log(np.maximum(1, largest_rise(errors) / SMOOTH))
    return np.mean(np.log(errors[:, list(WEIGHTS)]) @ list(WEIGHTS.values()) + roughness) + max(
        0, narrowed / NARROWED - 1
    )


def learns_tables(model, trial):
    """The same settings must serve a user's table."""
    settings = GaussSettings.read(settings_of(model, trial))
    for name, seeds, least in (("iris", 10, 0.92), ("wine", 10, 0.955), ("digits", 2, 0.95)):
        table = experiment_of("playground", dataset=name).learner.table
        frames = (trained(GaussLearner(settings, table, Givens(FIRST_SEED + k))) for k in range(seeds))
        if np.mean([frame.metrics["test_accuracy"] for frame in frames]) < least:
            return False
    return True


def tune_first(model):
    trial, score = search(
        SPACES[model], partial(first_score, model), TRIALS, admits=partial(learns_tables, model)
    )
    return settings_of(model, trial), score


def polish(model):
    """From the defaults as they stand."""
    space, now = SPACES[model], GaussSettings.read(TUNED[model]).as_json()
    start = {key: now[key] for key in space if key != "size"} | {
        "rate": now["rate"] / RATES[now["optimiser"]]
    }
    start |= {"size": {key: now[key] for key in ("gaussians", "hidden")}} if "size" in space else {}
    score, admits = partial(first_score, model), partial(learns_tables, model)
    trial, score = search(space, score, POLISHES, admits=admits, start=start)
    return settings_of(model, trial), score


def other_rates(model):
    """The best of a ladder, on six maps, that also learns the tables; or else the best."""

    def score(trial):
        settings = GaussSettings.read(settings_of(model, trial) | {"target": "random"})
        frames = (trained(GaussLearner(settings, None, Givens(seed))) for seed in map_seeds(FIRST_SEED, 6))
        errors = np.array(list(map(errors_by_epoch, frames)))
        return np.mean(np.log(errors[:, list(WEIGHTS)]) @ list(WEIGHTS.values()))

    def best(optimiser):
        ladder = (step * 10.0**power / RATES[optimiser] for power in range(-4, 1) for step in (1, 2, 5))
        trials = [TUNED[model] | TEXTBOOK | {"optimiser": optimiser, "rate": rate} for rate in ladder]
        trials.sort(key=score)
        return settings_of(model, next(filter(partial(learns_tables, model), trials[:6]), trials[0]))["rate"]

    return {optimiser: best(optimiser) for optimiser in RATES if optimiser != TUNED[model]["optimiser"]}


def tune_second(model):
    settings = TransferSettings(target="random")
    first = cache(lambda seed: first_task(settings, model, Givens(seed)))

    def score(way, trial, seed):
        learners = (second_task(settings, first(own), way, trial, Givens(own)) for own in map_seeds(seed))
        return np.mean([np.log(errors_by_epoch(trained(learner))[-1]) for learner in learners])

    space = {
        "rate": (0.0003, 0.3),
        "first_pace": (0.01, 100),
        "gaussian_pace": (0.001, 10),
        "l2": (1e-9, 0.1),
    }
    return {
        way: search(space, partial(score, way), 60, play_off_seeds=2)
        for way in ("afresh", "kept", "frozen", "whole")
    }


def tune_rival(name):
    @cache
    def task(seed):
        return experiment_of("gauss-sigmoid", seed=seed, target="random").learner

    def score(trial, seed):
        return np.mean([np.log(rival_error(name, task(own), trial)) for own in map_seeds(seed)])

    return search(RIVALS[name].space, score, 40, 4, 2)


if __name__ == "__main__":
    part, *names = sys.argv[1:]
    tune = {
        "first": tune_first,
        "polish": polish,
        "rates": other_rates,
        "second": tune_second,
        "rivals": tune_rival,
    }[part]
    for name in names or (RIVALS if part == "rivals" else SPACES):
        print(name, tune(name), flush=True)
