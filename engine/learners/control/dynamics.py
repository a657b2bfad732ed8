"""One step of each world, compiled."""

import math
from enum import IntEnum, auto

from engine.core.arrays import Floats
from engine.kernels.compiler import helper, inlined, kernel

State = tuple[float, float]  # a car's position and velocity, or a walker's x and y
Move = tuple[State, float, int]  # the next state, the cost, the outcome
GOING, SUCCESS, FAILURE, TIME_OUT = range(4)

GRAVITY, EULER_STEPS, EULER_SECONDS = 9.81, 100, 0.001
STRIDE, NOISE, GOAL_CORNER = 0.05, 0.01, 0.95
MOVES = ((0.0, STRIDE), (STRIDE, 0.0), (0.0, -STRIDE), (-STRIDE, 0.0))  # up, right, down, left
PUDDLE_RADIUS, PUDDLE_COST = 0.1, 400.0
PUDDLES = ((0.1, 0.45, 0.75, 0.75), (0.45, 0.45, 0.4, 0.8))  # segments, as left, right, bottom, top


class Physics(IntEnum):
    """Compiled code cannot call a world's methods, so each world names its step by one of these."""

    HILL_CAR = auto()
    MOUNTAIN_CAR = auto()
    PUDDLE_WORLD = auto()
    GRIDWORLD = auto()


@inlined
def clip(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@inlined
def _hill_car(state: State, force: float) -> Move:
    """Ernst, Geurts and Wehenkel (2005). The height is p² + p for p < 0, else p/√(1 + 5p²)."""
    position, velocity = state
    for _ in range(EULER_STEPS):
        if position < 0:
            slope, bend = 2 * position + 1, 2.0
        else:
            inverse = 1 / (1 + 5 * position * position)
            slope = inverse * math.sqrt(inverse)
            bend = -15 * position * inverse * slope
        acceleration = (force - GRAVITY * slope - velocity * velocity * slope * bend) / (1 + slope * slope)
        position, velocity = position + EULER_SECONDS * velocity, velocity + EULER_SECONDS * acceleration
    outcome = FAILURE if position < -1 or abs(velocity) > 3 else SUCCESS if position > 1 else GOING
    return (position, velocity), 1.0, outcome


@inlined
def _mountain_car(state: State, push: float) -> Move:
    position, velocity = state
    velocity = clip(velocity + (0.001 * push - 0.0025 * math.cos(3 * position)), -0.07, 0.07)
    position = clip(position + velocity, -1.2, 0.6)
    if position == -1.2 and velocity < 0:
        velocity = 0.0
    return (position, velocity), 1.0, SUCCESS if position >= 0.5 and velocity >= 0 else GOING


@inlined
def _gridworld(state: State, action: float, noise: State) -> Move:
    dx, dy = MOVES[int(action)]
    x, y = clip(state[0] + dx + NOISE * noise[0], 0, 1), clip(state[1] + dy + NOISE * noise[1], 0, 1)
    return (x, y), 0.5, SUCCESS if min(x, y) >= GOAL_CORNER else GOING


@inlined
def _puddle_world(state: State, action: float, noise: State) -> Move:
    (x, y), _cost, outcome = _gridworld(state, action, noise)
    depth = 0.0
    for left, right, bottom, top in PUDDLES:
        distance = math.sqrt((x - clip(x, left, right)) ** 2 + (y - clip(y, bottom, top)) ** 2)
        depth = max(depth, PUDDLE_RADIUS - distance)
    return (x, y), 1 + PUDDLE_COST * depth, outcome


@helper
def step(physics: int, state: State, action: float, noise: State) -> Move:
    """A car's action is its force, and a walker's is an index into MOVES. The noise is standard normal."""
    if physics == Physics.HILL_CAR:
        return _hill_car(state, action)
    if physics == Physics.MOUNTAIN_CAR:
        return _mountain_car(state, action)
    if physics == Physics.PUDDLE_WORLD:
        return _puddle_world(state, action, noise)
    return _gridworld(state, action, noise)


@kernel
def step_all(physics: int, states: Floats, action: float, noise: State, moves: Floats) -> None:
    for row in range(len(states)):
        (x, y), cost, outcome = step(physics, (states[row, 0], states[row, 1]), action, noise)
        moves[row, 0], moves[row, 1], moves[row, 2], moves[row, 3] = x, y, cost, outcome
