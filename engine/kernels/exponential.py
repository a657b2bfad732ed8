"""eˣ on whole vectors. The C library's takes one number at a time."""

import math

from engine.kernels.compiler import inlined
from engine.kernels.simd import Lanes, as_exponent, if_above

# Beyond e^±300 nothing visible changes, and products would turn denormal, which is slow.
_REACH = 300.0
# Adding this rounds to an integer and leaves it, with the exponent's bias, in the lowest bits.
_ROUNDER = 1.5 * 2.0**52 + 1023
_LOG2_E = 1 / math.log(2)
_LN2_HIGH, _LN2_LOW = 6.93147180369123816490e-01, 1.90821492927058770002e-10
_TAYLOR = tuple(1 / math.factorial(power) for power in range(14))


@inlined
def exp_parts(x: Lanes) -> tuple[Lanes, Lanes]:
    """(2ᵏ, eʳ − 1) with x = k·ln 2 + r."""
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
    power, rest = exp_parts(x)
    return power * rest + power
