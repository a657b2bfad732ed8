"""The worlds, a class each: bounds, actions, starts and rewards. `dynamics` has their compiled steps."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.arrays import Floats
from engine.core.geometry import Box, Scaling, grid, xy
from engine.core.numerals import show
from engine.core.text import N_
from engine.learners.control.dynamics import (
    FAILURE,
    GOAL_CORNER,
    GOING,
    MOVES,
    PUDDLES,
    STRIDE,
    TIME_OUT,
    Physics,
    State,
    step_all,
)

UNIT_SQUARE = (0.0, 1.0, 0.0, 1.0)


class Rollout(NamedTuple):
    states: Floats  # one more than the actions
    actions: Floats
    cost: float
    outcome: int


class World(ABC):
    physics: Physics
    box: Box
    names: tuple[str, str]
    actions: tuple[float, ...]
    arrows: str  # one for each action
    start: State
    evaluation_starts: Floats
    goal: float
    time_limit: int
    typical_cost: float  # still to pay, from a state far from the goal
    reward_per_cost: float  # keeps values near 1, as the networks like them
    goal_reward = 0.0
    discount = 1.0
    seconds_a_step = 0.1
    nodes = 91  # along each axis of the reference solution's grid
    noisy = False
    continuous = False  # whether any action between the first and the last can be taken

    @abstractmethod
    def steered(self, across: int, up: int) -> float | None:
        """The action that the arrow keys ask for, if any."""

    @abstractmethod
    def reported(self, action: float) -> Any: ...

    @abstractmethod
    def action_text(self, action: float) -> str: ...

    @abstractmethod
    def in_goal(self, states: Floats) -> NDArray[np.bool_]: ...

    @abstractmethod
    def costs_after(self, outcomes: Floats, estimates: Floats) -> Floats:
        """What is still to pay after moves with these outcomes, given estimates for where they lead."""

    def known_costs(self, states: Floats) -> Floats | None:
        """The least cost from each state, where a formula gives it."""
        return None

    @property
    def low(self) -> Floats:
        return np.array(self.box[::2])

    @property
    def high(self) -> Floats:
        return np.array(self.box[1::2])

    @property
    def scaling(self) -> Scaling:
        return Scaling.onto(self.low, self.high, (-1, 1))

    def moves(self, states: Floats, action: float, noise: State | Floats = (0.0, 0.0)) -> Floats:
        """For each state: the next state, the cost and the outcome."""
        moves = np.empty((len(states), 4))
        rows, (dx, dy) = np.array(states, float, order="C"), map(float, noise)
        step_all(self.physics.value, rows, float(action), (dx, dy), moves)
        return moves

    def followed(
        self, start: State | Floats, policy: Callable[[int, Floats], float | None], limit: int
    ) -> Rollout:
        """Act by `policy(step, state)` until the episode ends or the policy has no action."""
        states, actions, cost, outcome = [np.array(start, float)], list[float](), 0.0, GOING
        rng = np.random.default_rng(0)
        while outcome == GOING and (action := policy(len(actions), states[-1])) is not None:
            (moved,) = self.moves(states[-1][None], action, rng.normal(size=2) * self.noisy)
            states.append(moved[:2])
            actions.append(action)
            cost, outcome = cost + moved[2], int(moved[3]) or TIME_OUT * (len(actions) >= limit)
        return Rollout(np.array(states), np.array(actions), cost, outcome)


class Car(World):
    """On a road, with a force as its action."""

    names = N_("position"), N_("velocity")
    arrows = "←·→"
    start = (-0.5, 0.0)
    continuous = True

    @abstractmethod
    def height(self, position: Floats) -> Floats: ...

    def steered(self, across: int, up: int) -> float:
        return across * self.actions[-1]

    def reported(self, action: float) -> float:
        return float(action)

    def action_text(self, action: float) -> str:
        return show(action)

    def in_goal(self, states: Floats) -> NDArray[np.bool_]:
        return states[:, 0] > self.goal

    def costs_after(self, outcomes: Floats, estimates: Floats) -> Floats:
        # A car that arrives or fails has left the states that there are estimates for.
        return np.where(outcomes == GOING, estimates, (outcomes == FAILURE) / (1 - self.discount))


class Walker(World):
    """On the unit square, with four moves and its goal in the top right corner."""

    box = UNIT_SQUARE
    names = "x", "y"
    actions = (0.0, 1.0, 2.0, 3.0)
    arrows = "↑→↓←"
    evaluation_starts = grid(UNIT_SQUARE, 9)
    goal = GOAL_CORNER
    time_limit = 200
    puddles: tuple[Box, ...] = ()

    def steered(self, across: int, up: int) -> float | None:
        return MOVES.index((STRIDE * across, 0 if across else STRIDE * up)) if across or up else None

    def reported(self, action: float) -> list[float]:
        return list(MOVES[int(action)])

    def action_text(self, action: float) -> str:
        return self.arrows[int(action)]

    def in_goal(self, states: Floats) -> NDArray[np.bool_]:
        return np.asarray(states.min(axis=1) >= self.goal)

    def costs_after(self, outcomes: Floats, estimates: Floats) -> Floats:
        return estimates


class HillCar(Car):
    physics = Physics.HILL_CAR
    box = (-1.0, 1.0, -3.0, 3.0)
    actions = (-4.0, 0.0, 4.0)
    evaluation_starts = xy([-0.7, -0.6, -0.5, -0.4, -0.3], 0)
    goal, time_limit, typical_cost, nodes = 1.0, 100, 20.0, 161
    reward_per_cost, goal_reward, discount = 0.0, 0.9, 0.95

    def height(self, position: Floats) -> Floats:
        return np.where(position < 0, position**2 + position, position / np.sqrt(1 + 5 * position**2))


class MountainCar(Car):
    physics = Physics.MOUNTAIN_CAR
    box = (-1.2, 0.6, -0.07, 0.07)
    actions = (-1.0, 0.0, 1.0)
    evaluation_starts = xy(np.linspace(-0.6, -0.4, 11), 0)
    goal, time_limit, typical_cost, nodes = 0.5, 500, 120.0, 301
    reward_per_cost, seconds_a_step = -0.01, 0.03

    def height(self, position: Floats) -> Floats:
        return np.asarray(0.45 * np.sin(3 * position))


class PuddleWorld(Walker):
    physics = Physics.PUDDLE_WORLD
    start = (0.2, 0.6)
    typical_cost, reward_per_cost = 60.0, -0.02
    noisy, puddles = True, PUDDLES


class Gridworld(Walker):
    physics = Physics.GRIDWORLD
    start = (0.0, 0.0)
    typical_cost, reward_per_cost = 20.0, -0.05

    def known_costs(self, states: Floats) -> Floats:
        return np.asarray(20 - 10 * states.sum(axis=1))


HILL_CAR, MOUNTAIN_CAR, PUDDLE_WORLD, GRIDWORLD = HillCar(), MountainCar(), PuddleWorld(), Gridworld()
