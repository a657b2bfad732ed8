"""Finds the networks of engine/scenarios/value_iteration.py: `python -m tests.benchmarks.tune_fitted`."""

from functools import partial

import numpy as np

from engine.learners.control.fitted import WORLDS
from tests.benchmarks.search import search
from tests.helpers import frame_of

SWEEPS, TRIALS = 1000, 50
SIGMOIDS = {"activation": ["centred-sigmoid", "tanh"], "first_pace": (0.3, 100), "spread": (0.1, 10)}
GAUSSIANS = {"grid": [4, 6, 8], "width": (0.3, 1.5)}
SPACES = {
    "mlp": SIGMOIDS | {"hidden": [[20], [40], [12, 12]]},
    "rbf": GAUSSIANS,
    "softmax": GAUSSIANS,
    "gauss-sigmoid": SIGMOIDS | GAUSSIANS | {"hidden": [[4], [6]]},
}


def score(model, trial, seed):
    """The log of the error as a share of the typical cost, over the three worlds and two seeds."""
    runs = (
        frame_of("value-iteration", SWEEPS, seed=own, model=model, world=world, **trial)
        for world in WORLDS
        for own in (2 * seed, 2 * seed + 1)
    )
    return np.mean(
        [np.log(100 if run.diverged else run.metrics["error"] / run.learner.typical) for run in runs]
    )


if __name__ == "__main__":
    for model, space in SPACES.items():
        print(model, search(space | {"rate": (0.0003, 0.5)}, partial(score, model), TRIALS, 5, 3), flush=True)
