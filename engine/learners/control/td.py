"""Temporal-difference learning: the TD error, the TD update, and how each agent acts.

Sarsa and Q-learning have an output Q(s, a) for each action. An actor-critic's output 0 is the value V(s),
and the rest are its policy. Acting also gives each output its `credit`: its share in the next update.
The rules follow Sutton and Barto, "Reinforcement Learning: An Introduction".
"""

import math
from enum import IntEnum, auto

from engine.core.arrays import Floats
from engine.kernels.compiler import inlined
from engine.kernels.matrices import Matrix, as_row, item, load, store
from engine.kernels.rng import Stream, normal, uniform
from engine.kernels.simd import WIDTH, if_above


class Algorithm(IntEnum):
    ACTOR_CRITIC = auto()
    SARSA = auto()
    Q_LEARNING = auto()


@inlined
def td_error(reward: float, discount: float, next_value: float, value: float) -> float:
    """δ = r + γ·V(s′) − V(s), or the same with Q."""
    return reward + discount * next_value - value


@inlined
def td_update(weights: Floats, traces: Floats, rate: float, delta: float, decay: float) -> None:
    """The TD update: w += α·δ·e. Then the traces fade: e ×= `decay`."""
    w, e = as_row(weights), as_row(traces)
    for j in range(0, len(traces), WIDTH):
        trace = load(e, 0, j)
        store(w, 0, j, load(w, 0, j) + rate * delta * trace)
        store(e, 0, j, if_above(trace * trace, 1e-60, decay * trace, 0))  # never denormal


@inlined
def greedy(q: Matrix) -> int:
    best = 0
    for action in range(1, q.columns):
        if item(q, 0, action) > item(q, 0, best):
            best = action
    return best


@inlined
def on_policy_target(outputs: Matrix, taken: int, discount: float, trace: float) -> tuple[float, float]:
    """Sarsa(λ) aims at Q(s′, a′) and a critic at V(s′). Traces fade by γλ."""
    return item(outputs, 0, taken), discount * trace


@inlined
def q_learning_target(q: Matrix, taken: int, discount: float, trace: float) -> tuple[float, float]:
    """Watkins's Q(λ) aims at max Q(s′, ·). Traces fade by γλ, and an exploring move ends them."""
    best = greedy(q)
    return item(q, 0, best), discount * trace if taken == best else 0.0


@inlined
def epsilon_greedy(q: Matrix, credit: Matrix, epsilon: float, stream: Stream) -> int:
    explores = epsilon > 0 and uniform(stream) < epsilon
    chosen = int(uniform(stream) * q.columns) if explores else greedy(q)
    for action in range(q.columns):
        store(credit, 0, action, 1.0 if action == chosen else 0.0)
    return chosen


@inlined
def noisy_actor(
    outputs: Matrix, credit: Matrix, noise_size: float, rate_scale: float, stream: Stream
) -> tuple[int, float]:
    """The highest of the policy's outputs once each has its own noise, and its height.

    An output's credit is its noise, so it moves towards what was tried when δ > 0.
    """
    store(credit, 0, 0, 1.0)
    chosen, highest = 0, -math.inf
    for k in range(1, outputs.columns):
        noise = noise_size * normal(stream) if noise_size > 0 else 0.0
        store(credit, 0, k, rate_scale * noise)
        if item(outputs, 0, k) + noise > highest:
            chosen, highest = k - 1, item(outputs, 0, k) + noise
    return chosen, highest
