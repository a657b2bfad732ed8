"""Steps of learning a second, the world included, against gymnasium's bare mountain-car step."""

import time

import gymnasium

from engine.learners.control.settings import AGENTS, APPROXIMATORS
from tests.benchmarks.timing import best_seconds, command, header, row

EPISODES = 3000


def gymnasium_rate(steps=50_000):
    world = gymnasium.make("MountainCar-v0").unwrapped
    world.reset(seed=0)
    return steps / best_seconds(lambda: [world.step(1) for _ in range(steps)])


def rate(name, model, agent):
    words = "run", name, f"--set=model={model}", f"--set=agent={agent}"
    command(*words, "--epochs", 1)
    began = time.perf_counter()
    return command(*words, "--epochs", EPISODES)["final"]["total_steps"] / (time.perf_counter() - began)


def main():
    bare = gymnasium_rate()
    print(f"gymnasium: {bare:,.0f} steps a second\n")
    header("World, value function", *(f"{agent}, × gymnasium" for agent in AGENTS))
    for name in ("hill-car", "puddle-world", "mountain-car"):
        for model in APPROXIMATORS:
            row(f"{name}, {model}", *(f"{rate(name, model, agent) / bare:.1f}" for agent in AGENTS))
