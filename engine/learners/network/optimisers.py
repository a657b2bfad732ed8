"""How a gradient becomes an update. The state is the weights, the optimiser's memories, and a step count."""

import math
from enum import IntEnum, auto
from typing import NamedTuple

from engine.core.arrays import Floats
from engine.kernels.compiler import also_compiled, helper, inlined, kernel
from engine.kernels.matrices import as_matrix, as_row, load_like, matrix, store
from engine.kernels.simd import CACHE_LINE, Lanes, if_above, sqrt, zeros

LEAST_EPSILON = 1e-60  # with a book's ε = 0, an unused weight's step would be 0/0


class Method(IntEnum):
    DESCENT = auto()
    MOMENTUM = auto()
    ADAGRAD = auto()
    RMSPROP = auto()
    ADAM = auto()


MEMORIES = dict.fromkeys(Method, 1) | {Method.DESCENT: 0, Method.ADAM: 2}  # numbers kept for each weight


class Optimiser(NamedTuple):
    method: int  # a Method's value: numba is slow to take an enum from Python
    rate: float
    anneal: int  # epochs
    momentum: float
    beta1: float
    beta2: float
    epsilon: float
    epsilon_hat: bool  # Adam adds ε before it corrects the bias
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
def _running_mean(mean: Lanes, decay: float, g: Lanes) -> Lanes:
    return decay * mean + (1 - decay) * g


@inlined
def _running_square(square: Lanes, decay: float, g: Lanes) -> Lanes:
    return decay * square + (1 - decay) * g * g


@also_compiled
def annealed(rate: float, anneal: int, epoch: int) -> float:
    """Loshchilov and Hutter's cosine, from the whole rate in epoch 1 to a hundredth after `anneal` epochs."""
    if not anneal:
        return rate
    return rate * (0.01 + 0.99 * (1 + math.cos(math.pi * min(epoch - 1, anneal) / anneal)) / 2)


@helper
def optimise(
    optimiser: Optimiser, rate: float, state: Floats, gradients: Floats, first: int, end: int
) -> None:
    """w −= rate × step, for weights[first:end]. It adds up the one or two gradients, and clears them."""
    size, method, epsilon = gradients.shape[1], optimiser.method, optimiser.epsilon
    l1, l2 = optimiser.l1, optimiser.l2
    weights, slopes, zero = as_row(state), as_matrix(gradients), zeros(CACHE_LINE)
    memory = matrix(state, size, size, 2, size)
    rate_scales, penalised = as_row(optimiser.rate_scales), as_row(optimiser.penalised)
    if method == Method.ADAM:
        # Kingma and Ba (2015), Algorithm 1: m̂/(√v̂ + ε), with both corrections taken out of the loop.
        correction = math.sqrt(1 - optimiser.beta2 ** state[-1])
        rate *= correction / (1 - optimiser.beta1 ** state[-1])
        epsilon *= 1 if optimiser.epsilon_hat else correction
    for j in range(first, end, CACHE_LINE):
        w = load_like(weights, 0, j, zero)
        g = load_like(slopes, 0, j, zero)
        if len(gradients) > 1:
            g += load_like(slopes, 1, j, zero)
            store(slopes, 1, j, zero)
        if l1 or l2:
            g += load_like(penalised, 0, j, zero) * _penalty_slope(w, l1, l2)
        step = g
        if method == Method.MOMENTUM:
            step = optimiser.momentum * load_like(memory, 0, j, zero) + g
            store(memory, 0, j, _flushed(step))
        elif method == Method.ADAM:
            mean = _running_mean(load_like(memory, 0, j, zero), optimiser.beta1, g)
            square = _running_square(load_like(memory, 1, j, zero), optimiser.beta2, g)
            store(memory, 0, j, _flushed(mean))
            store(memory, 1, j, _flushed(square))
            step = (
                load_like(rate_scales, 0, j, zero) * mean / (sqrt(square) + epsilon)
            )  # the ratio has lost g's scale
        elif method != Method.DESCENT:
            old = load_like(memory, 0, j, zero)
            square = old + g * g if method == Method.ADAGRAD else _running_square(old, optimiser.beta2, g)
            store(memory, 0, j, _flushed(square))
            step = load_like(rate_scales, 0, j, zero) * g / (sqrt(square) + epsilon)
        store(weights, 0, j, _flushed(w - rate * step))
        store(slopes, 0, j, zero)


@inlined
def count_step(optimiser: Optimiser, state: Floats) -> None:
    """Once before each update, however many calls of `optimise` make it."""
    state[-1] += optimiser.method == Method.ADAM


@kernel
def apply_gradient(optimiser: Optimiser, rate: float, state: Floats, gradients: Floats) -> None:
    count_step(optimiser, state)
    optimise(optimiser, rate, state, gradients, 0, gradients.shape[1])
