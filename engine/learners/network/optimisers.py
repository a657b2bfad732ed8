"""How a gradient becomes an update. The state is the weights, the optimiser's memories, and a step count."""

import math
from enum import IntEnum, auto
from typing import NamedTuple

from engine.core.arrays import Floats
from engine.kernels.compiler import helper, inlined
from engine.kernels.matrices import as_row, load, matrix, store
from engine.kernels.simd import WIDTH, Lanes, if_above, sqrt, zeros

ADAM_MEAN_DECAY, ADAM_SQUARE_DECAY, ADAM_EPSILON = 0.9, 0.999, 1e-8


class Method(IntEnum):
    DESCENT = auto()
    MOMENTUM = auto()
    ADAM = auto()


MEMORIES = {Method.DESCENT: 0, Method.MOMENTUM: 1, Method.ADAM: 2}  # numbers kept for each weight


class Optimiser(NamedTuple):
    method: int  # a Method's value: numba is slow to take an enum from Python
    rate: float
    momentum: float
    l1: float
    l2: float
    rate_scales: Floats  # for each weight, its layer's
    penalised: Floats  # the same, but 0 at biases, centres and widths


@inlined
def _flushed(value: Lanes) -> Lanes:
    """An unused weight's memory would decay into denormal numbers, which are slow."""
    return if_above(1e-280, value * value, 0, value)


@inlined
def _penalty_slope(w: Lanes, l1: float, l2: float) -> Lanes:
    """Of l1·|w| + ½·l2·w²."""
    sign = if_above(w, 0, 1, if_above(0, w, -1, 0))
    return l1 * sign + l2 * w


@inlined
def _adam_moments(mean: Lanes, square: Lanes, g: Lanes) -> tuple[Lanes, Lanes]:
    """Kingma and Ba (2015): running means of the gradient and of its square."""
    return (
        ADAM_MEAN_DECAY * mean + (1 - ADAM_MEAN_DECAY) * g,
        ADAM_SQUARE_DECAY * square + (1 - ADAM_SQUARE_DECAY) * g * g,
    )


@helper
def optimise(optimiser: Optimiser, state: Floats, gradient: Floats) -> None:
    """w −= rate × step, and clear the gradient."""
    size, rate = len(gradient), optimiser.rate
    weights, slopes = as_row(state), as_row(gradient)
    memory = matrix(state, size, size, 2, size)
    rate_scales, penalised = as_row(optimiser.rate_scales), as_row(optimiser.penalised)
    if optimiser.method == Method.ADAM:  # both means start at 0, which biases them
        state[-1] += 1
        rate *= math.sqrt(1 - ADAM_SQUARE_DECAY ** state[-1]) / (1 - ADAM_MEAN_DECAY ** state[-1])
    for j in range(0, size, WIDTH):
        w = load(weights, 0, j)
        step = g = load(slopes, 0, j) + load(penalised, 0, j) * _penalty_slope(w, optimiser.l1, optimiser.l2)
        if optimiser.method == Method.MOMENTUM:
            step = optimiser.momentum * load(memory, 0, j) + g
            store(memory, 0, j, _flushed(step))
        elif optimiser.method == Method.ADAM:
            mean, square = _adam_moments(load(memory, 0, j), load(memory, 1, j), g)
            store(memory, 0, j, _flushed(mean))
            store(memory, 1, j, _flushed(square))
            # The ratio cancels the scale that g had.
            step = load(rate_scales, 0, j) * mean / (sqrt(square) + ADAM_EPSILON)
        store(weights, 0, j, _flushed(w - rate * step))
        store(slopes, 0, j, zeros(WIDTH))
