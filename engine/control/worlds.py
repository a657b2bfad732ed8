"""Each world's constants: its bounds, actions, starts and rewards."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.charts import grid, xy
from engine.control import dynamics
from engine.control.dynamics import GOING, TIME_OUT, move_all
from engine.network.dataset import Scaling
from engine.table import Box
from engine.text import mark

UNIT_SQUARE = (0.0, 1.0, 0.0, 1.0)


class Rollout(NamedTuple):
    states: Floats  # one more than the actions
    actions: Floats
    cost: float
    outcome: int


@dataclass(frozen=True, eq=False)
class World:
    code: int
    box: Box
    names: tuple[str, str]
    actions: tuple[float, ...]
    start: tuple[float, float]
    evaluation_starts: Floats
    time_limit: int
    discount: float
    reward_per_cost: float  # keeps values near 1, as the networks like them
    goal_reward: float = 0.0
    height: Callable[[Floats], Floats] | None = None  # of a car's road
    goal: float = dynamics.GOAL_CORNER
    seconds_a_step: float = 0.1
    noisy: bool = False

    @property
    def is_car(self) -> bool:
        """Otherwise the agent walks about a square."""
        return self.height is not None

    @property
    def low(self) -> Floats:
        return np.array(self.box[::2])

    @property
    def high(self) -> Floats:
        return np.array(self.box[1::2])

    @property
    def scaling(self) -> Scaling:
        return Scaling.onto(self.low, self.high, (-1, 1))

    def moves(
        self, states: Floats, action: float, noise: tuple[float, float] | Floats = (0.0, 0.0)
    ) -> Floats:
        """For each state: the next state, the cost and the outcome."""
        moves = np.empty((len(states), 4))
        move_all(
            self.code,
            np.array(states, float, order="C"),
            float(action),
            float(noise[0]),
            float(noise[1]),
            moves,
        )
        return moves

    def followed(
        self, start: tuple[float, float] | Floats, policy: Callable[[int, Floats], float | None], limit: int
    ) -> Rollout:
        """Act by `policy(step, state)` until the episode ends or the policy has no action."""
        states, actions, cost, outcome = [np.array(start, float)], list[float](), 0.0, GOING
        random = np.random.default_rng(0)
        while outcome == GOING and (action := policy(len(actions), states[-1])) is not None:
            (moved,) = self.moves(states[-1][None], action, random.normal(size=2) * self.noisy)
            states.append(moved[:2])
            actions.append(action)
            cost, outcome = cost + moved[2], int(moved[3]) or TIME_OUT * (len(actions) >= limit)
        return Rollout(np.array(states), np.array(actions), cost, outcome)


HILL_CAR = World(
    dynamics.HILL_CAR,
    (-1.0, 1.0, -3.0, 3.0),
    (mark("position"), mark("velocity")),
    actions=(-4.0, 0.0, 4.0),
    start=(-0.5, 0.0),
    evaluation_starts=xy([-0.7, -0.6, -0.5, -0.4, -0.3], 0),
    time_limit=100,
    discount=0.95,
    reward_per_cost=0.0,
    goal_reward=0.9,
    height=lambda p: np.where(p < 0, p * p + p, p / np.sqrt(1 + 5 * p * p)),
    goal=1.0,
)
PUDDLE_WORLD = World(
    dynamics.PUDDLE_WORLD,
    UNIT_SQUARE,
    ("x", "y"),
    actions=(0.0, 1.0, 2.0, 3.0),
    start=(0.2, 0.6),
    evaluation_starts=grid(UNIT_SQUARE, 9),
    time_limit=200,
    discount=1.0,
    reward_per_cost=-0.02,
    noisy=True,
)
MOUNTAIN_CAR = World(
    dynamics.MOUNTAIN_CAR,
    (-1.2, 0.6, -0.07, 0.07),
    (mark("position"), mark("velocity")),
    actions=(-1.0, 0.0, 1.0),
    start=(-0.5, 0.0),
    evaluation_starts=xy(np.linspace(-0.6, -0.4, 11), 0),
    time_limit=500,
    discount=1.0,
    reward_per_cost=-0.01,
    height=lambda p: 0.45 * np.sin(3 * p),
    goal=0.5,
    seconds_a_step=0.03,
)
GRIDWORLD = World(
    dynamics.GRIDWORLD,
    UNIT_SQUARE,
    ("x", "y"),
    actions=PUDDLE_WORLD.actions,
    start=(0.0, 0.0),
    evaluation_starts=PUDDLE_WORLD.evaluation_starts,
    time_limit=200,
    discount=1.0,
    reward_per_cost=-0.05,
)
