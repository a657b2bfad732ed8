"""The Bellman backup and the tabular TD updates, after Sutton and Barto, and the loops that repeat them."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.arrays import Floats, Ints
from engine.kernels.compiler import also_compiled, inlined, kernel
from engine.kernels.rng import Stream, rekey, uniform

ACTIONS = 4
SIDEWAYS = (2, 3), (2, 3), (0, 1), (0, 1)  # of up, down, left and right
LOGGED = CELL, ACTION, WENT, NEXT_ACTION = range(4)  # `WENT` differs from the action after a slip
GREEDY = -1  # as the next action: the best there is


class Model(NamedTuple):
    """For each cell and direction, where it leads and what it earns."""

    leads: Ints
    rewards: Floats
    is_exit: NDArray[np.bool_]
    slip: float
    discount: float


@also_compiled
def worth(model: Model, values: Floats, cell: int, direction: int) -> float:
    """r + γ·V(s′)"""
    return float(model.rewards[cell, direction] + model.discount * values[model.leads[cell, direction]])


@also_compiled
def action_value(model: Model, values: Floats, cell: int, action: int) -> float:
    """Q(s, a) = Σ p·(r + γ·V(s′))"""
    one, other = SIDEWAYS[action]
    slipped = worth(model, values, cell, one) + worth(model, values, cell, other)
    return (1 - 2 * model.slip) * worth(model, values, cell, action) + model.slip * slipped


@also_compiled
def backed_up(model: Model, values: Floats, cell: int, best: bool) -> float:
    """V(s) = max Q(s, a) in value iteration, and their mean under the random policy."""
    highest, total = -math.inf, 0.0
    for action in range(ACTIONS):
        q = action_value(model, values, cell, action)
        highest, total = max(highest, q), total + q
    return highest if best else total / ACTIONS


@also_compiled
def later_value(q: Floats, cell: int, action: int) -> float:
    """Sarsa takes Q(s′, a′), and Q-learning max Q(s′, ·). All four of an exit's are its value."""
    return float(max(q[cell, 0], q[cell, 1], q[cell, 2], q[cell, 3]) if action == GREEDY else q[cell, action])


@also_compiled
def td_target(model: Model, q: Floats, cell: int, went: int, next_action: int) -> float:
    """r + γ·Q(s′, a′)"""
    return float(
        model.rewards[cell, went] + model.discount * later_value(q, model.leads[cell, went], next_action)
    )


@also_compiled
def moved_towards(value: float, target: float, rate: float) -> float:
    """Q + α·(target − Q)"""
    return value + rate * (target - value)


@kernel
def sweeps(
    model: Model, cells: Ints, best: bool, in_place: bool, goal: float, values: Floats, changes: Floats
) -> int:
    """Row 0 of `values` is the table, and row 1 is spare. Stops once no change reaches `goal`."""
    new, old = values[0], values[0 if in_place else 1]
    for done in range(len(changes)):
        for cell in range(len(new)):
            old[cell] = new[cell]
        changes[done] = 0
        for cell in cells:
            value = backed_up(model, old, cell, best)
            changes[done], new[cell] = max(changes[done], abs(value - new[cell])), value
        if changes[done] < goal:
            return done + 1
    return len(changes)


class Walker(NamedTuple):
    start: int
    on_policy: bool  # Sarsa
    rate: float
    exploration: float
    seed: int


@inlined
def _epsilon_greedy(q: Floats, cell: int, epsilon: float, stream: Stream) -> int:
    """Ties are broken at random, or an untrained agent would only ever go up."""
    if uniform(stream) < epsilon:
        return int(uniform(stream) * ACTIONS)
    highest, chosen, ties = later_value(q, cell, GREEDY), 0, 0
    for action in range(ACTIONS):
        if q[cell, action] == highest:
            ties += 1
            chosen = action if uniform(stream) * ties < 1 else chosen
    return chosen


@kernel
def episode(
    model: Model, walker: Walker, q: Floats, number: int, typed: Ints, stream: Stream, log: Ints
) -> tuple[int, float]:
    """Learn from at most `len(log)` moves: the `typed` ones, if any. Returns their count and reward."""
    rekey(stream, walker.seed, number)
    cell, earned = walker.start, 0.0
    action = typed[0] if len(typed) else _epsilon_greedy(q, cell, walker.exploration, stream)
    for move in range(len(log)):
        chance = 1.0 if len(typed) else uniform(stream)
        went = SIDEWAYS[action][int(chance < model.slip)] if chance < 2 * model.slip else action
        there, following = model.leads[cell, went], GREEDY
        if len(typed):
            following = typed[move + 1] if move + 1 < len(typed) else GREEDY
        elif walker.on_policy:
            following = _epsilon_greedy(q, there, walker.exploration, stream)
        aimed_at = following if walker.on_policy else GREEDY
        q[cell, action] = moved_towards(
            q[cell, action], td_target(model, q, cell, went, aimed_at), walker.rate
        )
        log[move, CELL], log[move, ACTION], log[move, WENT], log[move, NEXT_ACTION] = (
            cell,
            action,
            went,
            aimed_at,
        )
        earned += model.rewards[cell, went]
        if model.is_exit[there] or move + 1 == len(typed):
            return move + 1, earned
        cell = there
        action = _epsilon_greedy(q, cell, walker.exploration, stream) if following == GREEDY else following
    return len(log), earned
