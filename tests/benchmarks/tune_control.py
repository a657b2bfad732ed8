"""Finds assets/tuned/agents.json: `python -m tests.benchmarks.tune_control [WORLD [MODEL]]`.

Every value function gets the same search and number of trials in every world, once as an
actor-critic and once with action values (Sarsa and Q-learning share their settings).
"""

import json
import sys
from functools import partial

import numpy as np

from engine.learners.control import reference
from engine.learners.control.learner import AgentLearner
from engine.learners.control.settings import APPROXIMATORS, AgentSettings
from engine.learners.control.worlds import HILL_CAR, MOUNTAIN_CAR, PUDDLE_WORLD
from engine.runs.run import Position, Run
from tests.benchmarks.search import search

TRIALS = 50
MORE_TRIALS = {("hill-car", "actor-critic"): 150}  # for every model alike
# The sigmoid net's best settings lay at the edge of its space, so it also gets a wider one, as "mlp+".
WIDER = {
    "hidden": [[32, 24], [64, 32], [24, 24, 24], [128]],
    "rate": (0.0003, 0.05),
    "first_pace": (0.3, 300),
    "spread": (2, 40),
    "cooling": [300, 1000, 3000, 10_000],
}
# A world, its episodes, and the steps after which a trial is given up: a run must be quick to watch.
WORLDS = {
    "hill-car": (HILL_CAR, 20_000, 600_000),
    "puddle-world": (PUDDLE_WORLD, 10_000, 450_000),
    "mountain-car": (MOUNTAIN_CAR, 5000, 800_000),
}
EVERY_AGENT = {
    "trace": [0, 0.3, 0.6, 0.8, 0.9],
    "cooling": [1000, 3000, 10_000],
    "usual_starts": [0, 0.3, 0.6],
}
AGENTS = {
    "actor-critic": {"agent": ["actor-critic"], "exploration": (0.3, 2), "actor_pace": (0.3, 30)},
    "action-values": {"agent": ["sarsa", "q-learning"], "exploration": (0.005, 0.5)},
}
SIGMOIDS = {"activation": ["centred-sigmoid", "tanh"], "rate": (0.001, 0.1)}
GAUSSIANS = {"grid": [10, 14], "width": (0.45, 1)}
MODELS = {
    "mlp": SIGMOIDS
    | {"hidden": [[40], [100], [16, 16], [32, 24]], "first_pace": (0.3, 100), "spread": (1, 10)},
    "rbf": GAUSSIANS | {"rate": (0.005, 0.3)},
    "softmax": GAUSSIANS | {"rate": (0.01, 1)},
    "gauss-sigmoid": SIGMOIDS
    | GAUSSIANS
    | {"hidden": [[4], [8], [12]], "first_pace": (3, 500), "spread": (0.1, 1)},
    "cmac": {"grid": [6, 9, 12], "tilings": [5, 10], "rate": (0.03, 0.8)},
    "table": {"grid": [12, 20, 30], "rate": (0.03, 0.8)},
    "linear": {"rate": (0.0003, 0.1)},
}


def score(name, settings, seed):
    """The log of the cost over the optimum, averaged over the last fifth of the run."""
    world, episodes, most_steps = WORLDS[name]
    given = {"discount": world.discount, "time_limit": world.time_limit} | settings
    run = Run(AgentLearner(world, AgentSettings.read(given), seed))
    for tenth in range(1, 11):
        frame = run.frame(Position(episodes * tenth // 10))
        if frame.diverged:
            return 10.0
        if frame.metrics["total_steps"] > most_steps * (0.3 + 0.07 * tenth):
            break
    late = frame.history[frame.history[:, 0] >= 0.8 * frame.position.epoch, 1]
    return float(np.mean(np.log(late / reference.best_cost(world)))) + 0.1 * (10 - tenth)


if __name__ == "__main__":
    for name in sys.argv[1:2] or WORLDS:
        for model in sys.argv[2:] or [*APPROXIMATORS, "mlp+"]:
            for kind, agent in AGENTS.items():
                space = {"model": [model.rstrip("+")]} | EVERY_AGENT | agent | MODELS[model.rstrip("+")]
                space |= WIDER if model == "mlp+" else {}
                space |= {"discount": [0.98, 0.99, 1]} if name == "mountain-car" else {}
                trials = TRIALS if model == "mlp+" else MORE_TRIALS.get((name, kind), TRIALS)
                found = search(space, partial(score, name), trials, 4, 3)
                print(json.dumps([name, model, kind, *found]), flush=True)
