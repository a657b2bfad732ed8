"""Activation functions and their slopes, a vector at a time."""

import math
from typing import Any

from engine.compiler import inlined
from engine.network.lanes import Lanes, as_exponent, if_above

LINEAR, SIGMOID, TANH, CENTRED, RELU, LEAKY_RELU, GAUSSIAN, STEP, EXP, SOFTMAX = range(10)
CODES = {
    "linear": LINEAR,
    "sigmoid": SIGMOID,
    "tanh": TANH,
    "centred-sigmoid": CENTRED,
    "relu": RELU,
    "leaky-relu": LEAKY_RELU,
    "gaussian": GAUSSIAN,
    "step": STEP,
    "exp": EXP,
    "softmax": SOFTMAX,
}
UNIT_RANGES: dict[str, tuple[float, float]] = {
    "sigmoid": (0, 1),
    "step": (0, 1),
    "centred-sigmoid": (-0.5, 0.5),
    "tanh": (-1, 1),
}
LEAK = 0.01

# Beyond e^±300 nothing visible changes, and products would turn denormal, which is slow.
_REACH = 300.0
# Adding this rounds to an integer and leaves it, with the exponent's bias, in the lowest bits.
_ROUNDER = 1.5 * 2.0**52 + 1023
_LOG2_E = 1 / math.log(2)
_LN2_HIGH, _LN2_LOW = 6.93147180369123816490e-01, 1.90821492927058770002e-10
_TAYLOR = tuple(1 / math.factorial(power) for power in range(14))


def level_of(y: Any, activation: str) -> Any:
    """A bounded unit's output, rescaled to run from −1 to 1."""
    low, high = UNIT_RANGES.get(activation, (-1, 1))
    return (2 * y - low - high) / (high - low)


@inlined
def _exp_parts(x: Lanes) -> tuple[Lanes, Lanes]:
    """(2ᵏ, eʳ − 1) with x = k·ln 2 + r. The C library's exp takes one number at a time."""
    x = if_above(-_REACH, x, -_REACH, x)
    x = if_above(x, _REACH, _REACH, x)
    rounded = x * _LOG2_E + _ROUNDER
    k = rounded - _ROUNDER
    r = x - k * _LN2_HIGH - k * _LN2_LOW
    c, r2 = _TAYLOR, r * r
    r4 = r2 * r2
    # Estrin's grouping: the three brackets are computed side by side.
    low = c[2] + c[3] * r + r2 * (c[4] + c[5] * r)
    middle = c[6] + c[7] * r + r2 * (c[8] + c[9] * r)
    high = c[10] + c[11] * r + r2 * (c[12] + c[13] * r)
    return as_exponent(rounded), r + r2 * (low + r4 * middle + r4 * r4 * high)


@inlined
def exp(x: Lanes) -> Lanes:
    power, rest = _exp_parts(x)
    return power * rest + power


@inlined
def activate(activation: int, z: Lanes) -> Lanes:
    if activation in (TANH, CENTRED, SIGMOID, GAUSSIAN, EXP):
        # One shared exponential, since the compiler would copy it into every branch.
        factor = 2.0 if activation == TANH else -1.0 if activation == SIGMOID else 1.0
        power, rest = _exp_parts(0 - z * z if activation == GAUSSIAN else factor * z)
        if activation in (GAUSSIAN, EXP):
            return power * rest + power
        one_more = power * rest + (power + 1)
        if activation == SIGMOID:
            return 1 / one_more
        # tanh z = (e²ᶻ − 1)/(e²ᶻ + 1), accurate near 0 too; sigmoid z − ½ = ½ tanh(z/2).
        return 0.5 * factor * (power * rest + (power - 1)) / one_more
    if activation == RELU:
        return if_above(z, 0, z, 0)
    if activation == LEAKY_RELU:
        return if_above(z, 0, z, LEAK * z)
    if activation == STEP:
        return if_above(z, 0, 1, 0)
    return z


@inlined
def slope(activation: int, z: Lanes, y: Lanes) -> Lanes:
    """dy/dz, where y = activate(z)."""
    if activation == TANH:
        return 1 - y * y
    if activation == SIGMOID:
        return y * (1 - y)
    if activation == CENTRED:
        return 0.25 - y * y
    if activation == RELU:
        return if_above(z, 0, 1, 0)
    if activation == LEAKY_RELU:
        return if_above(z, 0, 1, LEAK)
    if activation == GAUSSIAN:
        return -2 * z * y
    if activation == EXP:
        return y
    flat = 0.0 if activation == STEP else 1.0
    return if_above(z, 0, flat, flat)
