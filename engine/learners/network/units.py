"""Activation functions and their slopes, a vector at a time."""

from typing import Any

from engine.kernels.compiler import inlined
from engine.kernels.exponential import exp_parts
from engine.kernels.simd import Lanes, if_above

LINEAR, SIGMOID, TANH, CENTRED, RELU, LEAKY_RELU, GAUSSIAN, STEP, EXP, SOFTMAX, BIPOLAR = range(11)
CODES = {
    "linear": LINEAR,
    "sigmoid": SIGMOID,
    "tanh": TANH,
    "centred-sigmoid": CENTRED,
    "bipolar-sigmoid": BIPOLAR,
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
    "bipolar-sigmoid": (-1, 1),
}
LEAK = 0.01


def level_of(y: Any, activation: str) -> Any:
    """A bounded unit's output, rescaled to run from −1 to 1."""
    low, high = UNIT_RANGES.get(activation, (-1, 1))
    return (2 * y - low - high) / (high - low)


@inlined
def activate(activation: int, z: Lanes) -> Lanes:
    if activation in (TANH, CENTRED, BIPOLAR):
        # tanh z = (e²ᶻ − 1)/(e²ᶻ + 1), accurate near 0 too; 2σ(z) − 1 = tanh(z/2).
        power, even, odd = exp_parts((2.0 if activation == TANH else 1.0) * z)
        less, more = power - 1, power + 1
        return (
            (0.5 if activation == CENTRED else 1.0) * (less * even + more * odd) / (more * even + less * odd)
        )
    if activation in (SIGMOID, GAUSSIAN, EXP):
        power, even, odd = exp_parts(0 - z * z if activation == GAUSSIAN else z)
        above, below = power * (even + odd), even - odd
        return above / (above + below if activation == SIGMOID else below)  # σ(z) = eᶻ/(eᶻ + 1)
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
    if activation == BIPOLAR:
        return 0.5 * (1 - y * y)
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
