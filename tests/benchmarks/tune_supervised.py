"""Finds engine/learners/gaussian/tuned.py: `python -m tests.benchmarks.tune_supervised [second]`.

Every model gets the same search, the same number of trials, the same shapes and seeds, and at most
PARAMETERS learning parameters. The crescent, the triangle and seeds below 1000 are never used here.
"""

import sys

import numpy as np

from engine.learners.gaussian.learner import GaussLearner
from engine.learners.gaussian.settings import GaussSettings
from engine.learners.gaussian.transfer import TransferSettings, first_task, second_task
from engine.learners.gaussian.tuned import TUNED
from engine.learners.givens import Givens
from engine.runs.run import Position, Run
from tests.benchmarks.search import search

SHAPES = ("discs", "ring", "terraces", "checks")
PARAMETERS, EPOCHS = 335, 200
SIGMOIDS = {"activation": ["centred-sigmoid", "tanh"], "first_pace": (0.3, 1000)}
EVERY_MODEL = {"rate": (0.002, 1), "spread": (0.1, 10)}
GAUSSIANS = {"width": (0.3, 1.5), "gaussian_pace": (0.01, 30)}
RADIAL = [{"gaussians": 64}, {"gaussians": 49}, {"gaussians": 324, "gaussian_pace": 0}]
SPACES = {
    "mlp": EVERY_MODEL
    | SIGMOIDS
    | {"size": [{"hidden": h} for h in ([83], [15, 15], [28, 8], [40, 5], [11, 11, 11], [20, 8, 8])]},
    "rbf": EVERY_MODEL | GAUSSIANS | {"size": RADIAL},
    "softmax": EVERY_MODEL | GAUSSIANS | {"size": RADIAL},
    "gauss-sigmoid": EVERY_MODEL
    | SIGMOIDS
    | GAUSSIANS
    | {
        "size": [
            {"gaussians": 64, "hidden": [5], "gaussian_pace": 0},
            {"gaussians": 100, "hidden": [3], "gaussian_pace": 0},
            {"gaussians": 49, "hidden": [2]},
            {"gaussians": 36, "hidden": [5]},
            {"gaussians": 36, "hidden": [4, 6]},
            {"gaussians": 25, "hidden": [6, 8]},
        ]
    },
}


def log_error(learner):
    frame = Run(learner).frame(Position(EPOCHS))
    return 0.0 if frame.diverged else float(np.log(min(1, frame.metrics["test_mse"])))


def first_score(model, trial, seed):
    learners = [
        GaussLearner(GaussSettings.read({"model": model, "target": shape, **trial}), None, Givens(seed))
        for shape in SHAPES
    ]
    assert learners[0].net.parameter_count <= PARAMETERS
    return np.mean([log_error(learner) for learner in learners])


def tune_second(model):
    firsts = {}

    def score(way, trial, seed):
        errors = []
        for shape in SHAPES:
            for own in range(3 * seed, 3 * seed + 3):
                settings = TransferSettings(target=shape)
                first = firsts.setdefault((shape, own), first_task(settings, model, Givens(own)))
                errors.append(log_error(second_task(settings, first, way, trial, Givens(own))))
        return np.mean(errors)

    space = {"rate": (0.001, 1), "first_pace": (0.01, 300), "gaussian_pace": (0.001, 10)}
    return {
        way: search(space, lambda trial, seed, way=way: score(way, trial, seed), trials=30, play_off_seeds=1)
        for way in ("afresh", "kept", "frozen", "whole")
    }


if __name__ == "__main__":
    for model in TUNED:
        if sys.argv[1:] == ["second"]:
            print(model, tune_second(model))
        else:
            print(
                model,
                search(
                    SPACES[model],
                    lambda trial, seed, model=model: first_score(model, trial, seed),
                    trials=200,
                ),
            )
