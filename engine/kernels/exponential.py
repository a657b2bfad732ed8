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
# Padé's approximant of degree 6 is within 10⁻¹⁸ of eʳ, and a sigmoid has to divide anyway.
_PADE = tuple(math.comb(6, power) / math.perm(12, power) for power in range(7))


@inlined
def exp_parts(x: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """(2ᵏ, even, odd), such that eˣ = 2ᵏ·(even + odd)/(even − odd)."""
    x = if_above(-_REACH, x, -_REACH, x)
    x = if_above(x, _REACH, _REACH, x)
    rounded = x * _LOG2_E + _ROUNDER
    k = rounded - _ROUNDER
    r = x - k * _LN2_HIGH - k * _LN2_LOW
    c, r2 = _PADE, r * r
    return (
        as_exponent(rounded),
        1 + r2 * (c[2] + r2 * (c[4] + r2 * c[6])),
        r * (c[1] + r2 * (c[3] + r2 * c[5])),
    )


@inlined
def exp(x: Lanes) -> Lanes:
    power, even, odd = exp_parts(x)
    return power * (even + odd) / (even - odd)
