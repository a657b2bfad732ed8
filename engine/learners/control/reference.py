"""The best that can be done in a world, by dynamic programming on a fine grid."""

import threading
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product

import numpy as np

from engine.core.arrays import Floats
from engine.kernels.compiler import inlined, kernel
from engine.learners.control.dynamics import FAILURE, GOING, State
from engine.learners.control.worlds import Rollout, World
from engine.learners.network.models import lattice

TOLERANCE, MAX_SWEEPS = 1e-3, 2000
# Gauss-Hermite: three points that stand for a standard normal.
_NORMAL = ((-(3**0.5), 1 / 6), (0.0, 2 / 3), (3**0.5, 1 / 6))
_SOLVING = threading.Lock()


@inlined
def _between(table: Floats, column: float, row: float) -> float:
    i, j = min(int(row), len(table) - 2), min(int(column), len(table) - 2)
    up, right = row - i, column - j
    lower = table[i, j] + right * (table[i, j + 1] - table[i, j])
    upper = table[i + 1, j] + right * (table[i + 1, j + 1] - table[i + 1, j])
    return float(lower + up * (upper - lower))


@kernel
def _back_up(
    table: Floats,
    moves: Floats,
    chances: Floats,
    discount: float,
    worst: float,
    best: Floats,
    choices: Floats,
) -> float:
    """best[s] = min over actions of E[cost + γ·table(next)]. Returns the largest change.

    `moves[state, action, draw]` is (column, row, cost, outcome). `best` may be the table itself.
    """
    largest = 0.0
    for state in range(len(moves)):
        least = np.inf
        for action in range(moves.shape[1]):
            expected = 0.0
            for draw in range(len(chances)):
                move = moves[state, action, draw]
                later = (
                    _between(table, move[0], move[1]) if move[3] == GOING else worst * (move[3] == FAILURE)
                )
                expected += chances[draw] * (move[2] + discount * later)
            if expected < least:
                least, choices[state] = expected, action
        largest = max(largest, abs(least - best[state]))
        best[state] = least
    return largest


@dataclass(frozen=True, eq=False)
class Solution:
    world: World
    discount: float
    noisy: bool
    table: Floats  # the least discounted cost still to pay, at [row, column] of the grid

    @property
    def worst(self) -> float:
        """The cost of never arriving."""
        return 1 / (1 - self.discount) if self.discount < 1 else float(self.world.time_limit)

    def moves(self, states: Floats) -> tuple[Floats, Floats]:
        world, draws = self.world, list(product(_NORMAL if self.noisy else [(0.0, 1.0)], repeat=2))
        moves = np.array(
            [[world.moves(states, action, (a[0], b[0])) for a, b in draws] for action in world.actions]
        )
        shares = np.clip((moves[..., :2] - world.low) / (world.high - world.low), 0, 1)
        moves[..., :2] = shares * (len(self.table) - 1)
        return np.ascontiguousarray(moves.transpose(2, 0, 1, 3)), np.array([a[1] * b[1] for a, b in draws])

    def look_ahead(self, states: Floats) -> tuple[Floats, Floats]:
        """The least cost from each state, and the action that begins it."""
        costs, choices = np.zeros((2, len(states)))
        _back_up(self.table, *self.moves(states), self.discount, self.worst, costs, choices)
        return costs, np.array(self.world.actions)[choices.astype(int)]

    def costs(self, states: Floats) -> Floats:
        """Read off the nearest node of the grid."""
        shares = (states - self.world.low) / (self.world.high - self.world.low)
        column, row = np.round(np.clip(shares, 0, 1) * (len(self.table) - 1)).astype(int).T
        return np.asarray(self.table[row, column])

    def best_path(self, start: State | Floats) -> Rollout:
        return self.world.followed(
            start, lambda _step, state: self.look_ahead(state[None])[1][0], self.world.time_limit
        )

    @cached_property
    def mean_cost(self) -> float:
        """Over the evaluation starts: expected where there is noise, otherwise driven."""
        starts = self.world.evaluation_starts
        return float(
            np.mean(
                self.look_ahead(starts)[0] if self.noisy else [self.best_path(start).cost for start in starts]
            )
        )


def solve(world: World, discount: float, noisy: bool) -> Solution:
    with _SOLVING:  # several views or seeds ask at once, and each would work it out
        return _solved(world, discount, noisy)


@lru_cache(8)
def _solved(world: World, discount: float, noisy: bool) -> Solution:
    side = world.nodes
    solution = Solution(world, discount, noisy, np.zeros((side, side)))
    moves, chances = solution.moves(lattice(world.low, world.high, side)[0])
    flat, choices = solution.table.reshape(-1), np.zeros(side * side)
    for _ in range(MAX_SWEEPS):
        if _back_up(solution.table, moves, chances, discount, solution.worst, flat, choices) < TOLERANCE:
            break
    return solution


def best(world: World) -> Solution:
    return solve(world, world.discount, world.noisy)


def best_cost(world: World) -> float:
    return best(world).mean_cost


@lru_cache(32)
def best_path(world: World, start: State) -> Rollout:
    return best(world).best_path(start)
