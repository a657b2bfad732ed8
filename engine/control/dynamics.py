"""One step of each world, compiled. A state is two numbers."""

import math

from engine.arrays import Floats
from engine.compiler import helper, inlined, kernel

HILL_CAR, PUDDLE_WORLD, MOUNTAIN_CAR, GRIDWORLD = range(4)
GOING, SUCCESS, FAILURE, TIME_OUT = range(4)
Move = tuple[float, float, float, int]  # the next state, the cost, the outcome

GRAVITY, EULER_STEPS, EULER_SECONDS = 9.81, 100, 0.001
STRIDE, NOISE, GOAL_CORNER = 0.05, 0.01, 0.95
MOVES = ((0.0, STRIDE), (STRIDE, 0.0), (0.0, -STRIDE), (-STRIDE, 0.0))  # up, right, down, left
PUDDLE_RADIUS, PUDDLE_COST = 0.1, 400.0
PUDDLES = ((0.1, 0.45, 0.75, 0.75), (0.45, 0.45, 0.4, 0.8))  # segments, as left, right, bottom, top


@inlined
def _clip(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@inlined
def _hill_car(p: float, v: float, force: float) -> Move:
    """Ernst, Geurts and Wehenkel (2005). The height is p² + p for p < 0, else p/√(1 + 5p²)."""
    for _ in range(EULER_STEPS):
        if p < 0:
            slope, bend = 2 * p + 1, 2.0
        else:
            inverse = 1 / (1 + 5 * p * p)
            slope = inverse * math.sqrt(inverse)
            bend = -15 * p * inverse * slope
        acceleration = (force - GRAVITY * slope - v * v * slope * bend) / (1 + slope * slope)
        p, v = p + EULER_SECONDS * v, v + EULER_SECONDS * acceleration
    return p, v, 1.0, FAILURE if p < -1 or abs(v) > 3 else SUCCESS if p > 1 else GOING


@inlined
def _mountain_car(p: float, v: float, push: float) -> Move:
    v = _clip(v + (0.001 * push - 0.0025 * math.cos(3 * p)), -0.07, 0.07)
    p = _clip(p + v, -1.2, 0.6)
    if p == -1.2 and v < 0:
        v = 0.0
    return p, v, 1.0, SUCCESS if p >= 0.5 and v >= 0 else GOING


@inlined
def _puddle_cost(x: float, y: float) -> float:
    depth = 0.0
    for left, right, bottom, top in PUDDLES:
        distance = math.sqrt((x - _clip(x, left, right)) ** 2 + (y - _clip(y, bottom, top)) ** 2)
        depth = max(depth, PUDDLE_RADIUS - distance)
    return 1 + PUDDLE_COST * depth


@helper
def move(world: int, a: float, b: float, action: float, noise_a: float, noise_b: float) -> Move:
    """A car's action is its force, and a walker's is an index into MOVES. The noise is standard normal."""
    if world == HILL_CAR:
        return _hill_car(a, b, action)
    if world == MOUNTAIN_CAR:
        return _mountain_car(a, b, action)
    dx, dy = MOVES[int(action)]
    x, y = _clip(a + dx + NOISE * noise_a, 0, 1), _clip(b + dy + NOISE * noise_b, 0, 1)
    cost = _puddle_cost(x, y) if world == PUDDLE_WORLD else 0.5
    return x, y, cost, SUCCESS if min(x, y) >= GOAL_CORNER else GOING


@kernel
def move_all(
    world: int, states: Floats, action: float, noise_a: float, noise_b: float, moves: Floats
) -> None:
    for row in range(len(states)):
        a, b, cost, outcome = move(world, states[row, 0], states[row, 1], action, noise_a, noise_b)
        moves[row, 0], moves[row, 1], moves[row, 2], moves[row, 3] = a, b, cost, outcome
