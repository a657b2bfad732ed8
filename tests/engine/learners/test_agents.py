"""The three agents against a second, plain implementation that shares only the worlds' steps."""

import math

import numpy as np
import pytest

from engine.learners.control.dynamics import GOING, SUCCESS
from tests.helpers import frame_of

SETTINGS = {"rate": 0.05, "discount": 0.9, "trace": 0.7, "exploration": 0.4, "actor_pace": 2, "cooling": 5}
EPISODES, STEPS, SEED = 12, 25, 4


class SplitMix64:
    def __init__(self, seed, epoch):
        self.state = seed
        self.state = self.bits() + epoch
        self.state = self.bits()

    def bits(self):
        z = self.state = (self.state + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        return z ^ z >> 31

    def uniform(self):
        return (self.bits() >> 11) / 2**53

    def normal(self):
        return math.sqrt(-2 * math.log(1 - self.uniform())) * math.cos(2 * math.pi * self.uniform())


class TanhNet:
    def __init__(self, weights):
        self.w = [np.array(layer) for layer in weights]

    def _hidden(self, shares):
        x = np.r_[1, 2 * shares - 1]
        return x, np.r_[1, np.tanh(self.w[0] @ x)]

    def outputs(self, shares):
        return self.w[1] @ self._hidden(shares)[1]

    def add_to(self, traces, shares, credit):
        x, h = self._hidden(shares)
        traces[0] += np.outer((credit @ self.w[1] * (1 - h * h))[1:], x)
        traces[1] += np.outer(credit, h)


class Tiles:
    """Four tilings of 4 × 4, shifted by (1, 3) quarters of a tile, with replacing traces."""

    def __init__(self, weights):
        self.w = [np.array(weights[0])]

    def _active(self, shares):
        cells = [np.minimum(3 * shares + np.array([k, 3 * k % 4]) / 4, 3).astype(int) for k in range(4)]
        return [1 + 16 * k + cell @ (1, 4) for k, cell in enumerate(cells)]

    def outputs(self, shares):
        return self.w[0][:, self._active(shares)].sum(axis=1)

    def add_to(self, traces, shares, credit):
        traces[0][:, self._active(shares)] = credit[:, None] / 4


def act(world, agent, outputs, exploration, rng):
    """The action, the output that values it, and each output's credit."""
    if agent != "actor-critic":
        explores = rng.uniform() < exploration
        chosen = int(rng.uniform() * len(outputs)) if explores else outputs.argmax()
        return world.actions[chosen], chosen, np.eye(len(outputs))[chosen]
    noise = exploration * np.array([rng.normal() for _ in outputs[1:]])
    tried = outputs[1:] + noise
    action = (
        world.actions[-1] * np.clip(tried[0], -1, 1) if len(tried) == 1 else world.actions[tried.argmax()]
    )
    return action, 0, np.r_[1, SETTINGS["actor_pace"] * noise]


def episode(world, agent, f, number, reward_of):
    rng, heat, gamma = (
        SplitMix64(SEED + 1, number),
        1 / (1 + number / SETTINGS["cooling"]),
        SETTINGS["discount"],
    )
    state = world.low + np.array([rng.uniform(), rng.uniform()]) * (world.high - world.low)
    rng.uniform()  # whether it is a usual start
    traces, exploration = [np.zeros_like(w) for w in f.w], heat * SETTINGS["exploration"]

    def shares(state):
        return np.clip((state - world.low) / (world.high - world.low), 0, 1)

    action, valued, credit = act(world, agent, f.outputs(shares(state)), exploration, rng)
    for _ in range(STEPS):
        value = f.outputs(shares(state))[valued]
        f.add_to(traces, shares(state), credit)
        (moved,) = world.moves([state], action, (rng.normal(), rng.normal()) if world.noisy else (0, 0))
        state, cost, outcome = moved[:2], *moved[2:]
        target, decay = reward_of(cost, outcome), gamma * SETTINGS["trace"]
        if outcome == GOING:
            ahead = f.outputs(shares(state))
            action, valued, credit = act(world, agent, ahead, exploration, rng)
            target += gamma * (ahead.max() if agent == "q-learning" else ahead[valued])
            decay *= agent != "q-learning" or valued == ahead.argmax()
        for w, trace in zip(f.w, traces, strict=True):
            w += heat * SETTINGS["rate"] * (target - value) * trace
            trace *= decay
        if outcome != GOING:
            return


@pytest.mark.parametrize("agent", ["actor-critic", "sarsa", "q-learning"])
@pytest.mark.parametrize(
    ("plain", "model"),
    [
        (TanhNet, {"model": "mlp", "hidden": [5], "activation": "tanh", "first_pace": 1, "spread": 1}),
        (Tiles, {"model": "cmac", "grid": 4, "tilings": 4}),
    ],
)
@pytest.mark.parametrize(
    ("name", "reward_of"),
    [
        ("hill-car", lambda _cost, outcome: 0.9 * (outcome == SUCCESS)),
        ("puddle-world", lambda cost, _outcome: -0.02 * cost),
    ],
)
def test_an_agent_learns_by_the_textbook_rule(name, reward_of, plain, model, agent):
    frame = frame_of(
        name, EPISODES, seed=SEED, agent=agent, time_limit=STEPS, usual_starts=0, **model, **SETTINGS
    )
    start = frame.learner.weights(frame.state_at(0))
    f = plain(start)
    for number in range(1, EPISODES + 1):
        episode(frame.learner.world, agent, f, number, reward_of)
    assert np.abs(f.w[-1] - start[-1]).max() > 1e-3
    for found, expected in zip(frame.learner.weights(frame.state), f.w, strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-10)
