"""A layer's activation over some rows, forwards from z to y and backwards from ∂E/∂y to δ = ∂E/∂z."""

import math

from engine.compiler import helper, inlined
from engine.network.lanes import WIDE, WIDTH, Lanes, halves, if_above, joined, lane, padded, total, zeros
from engine.network.matrices import Matrix, load, load_like, store
from engine.network.units import EXP, LINEAR, SOFTMAX, activate, slope


@inlined
def _each_unit(activation: int, z: Matrix, y: Matrix, rows: int, width: int) -> None:
    """Several vectors at once: the processor works on one while the others wait for a result."""
    wide = width & -WIDE
    for row in range(rows if wide else 0):
        for j in range(0, wide, WIDE):
            store(y, row, j, activate(activation, load_like(z, row, j, zeros(WIDE))))
    for j in range(wide, width, WIDTH):
        for row in range(1, rows, 2):
            upper, lower = halves(activate(activation, joined(load(z, row - 1, j), load(z, row, j))))
            store(y, row - 1, j, upper)
            store(y, row, j, lower)
        if rows % 2:
            store(y, rows - 1, j, activate(activation, load(z, rows - 1, j)))


@helper
def _below_peak(z: Matrix, y: Matrix, rows: int, units: int) -> None:
    """y = z − max z. Shifting by the largest exponent keeps soft-max right far from every centre."""
    width = padded(units)
    for row in range(rows):
        for spare in range(units, width):
            store(z, row, spare, -math.inf)
        peaks = load(z, row, 0)
        for j in range(WIDTH, width, WIDTH):
            peaks = if_above(load(z, row, j), peaks, load(z, row, j), peaks)
        peak = max(max(lane(peaks, 0), lane(peaks, 1)), max(lane(peaks, 2), lane(peaks, 3)))
        for j in range(0, width, WIDTH):
            store(y, row, j, load(z, row, j) - peak)


@helper
def _normalise(y: Matrix, rows: int, width: int) -> None:
    for row in range(rows):
        partial = zeros(WIDTH)
        for j in range(0, width, WIDTH):
            partial += load(y, row, j)
        share = 1 / total(partial)
        for j in range(0, width, WIDTH):
            store(y, row, j, load(y, row, j) * share)


@inlined
def activate_layer(activation: int, z: Matrix, y: Matrix, rows: int, units: int) -> None:
    softmax = activation == SOFTMAX
    if softmax:
        _below_peak(z, y, rows, units)
    _each_unit(EXP if softmax else activation, y if softmax else z, y, rows, padded(units))
    if softmax:
        _normalise(y, rows, padded(units))


@inlined
def _times_slope(
    activation: int, z: Matrix, y: Matrix, delta: Matrix, rows: int, j: int, like: Lanes
) -> None:
    """δ = ∂E/∂y · dy/dz, in as many columns from j as `like` is wide."""
    for row in range(rows):
        steepness = slope(activation, load_like(z, row, j, like), load_like(y, row, j, like))
        store(delta, row, j, load_like(delta, row, j, like) * steepness)


@helper
def _through_softmax(y: Matrix, delta: Matrix, rows: int, width: int) -> None:
    """δᵢ = yᵢ(∂E/∂yᵢ − Σⱼ yⱼ ∂E/∂yⱼ)"""
    for row in range(rows):
        partial = zeros(WIDTH)
        for j in range(0, width, WIDTH):
            partial += load(y, row, j) * load(delta, row, j)
        mean = total(partial)
        for j in range(0, width, WIDTH):
            store(delta, row, j, load(y, row, j) * (load(delta, row, j) - mean))


@inlined
def through_activation(activation: int, z: Matrix, y: Matrix, delta: Matrix, rows: int, width: int) -> None:
    if activation == SOFTMAX:
        _through_softmax(y, delta, rows, width)
    elif activation != LINEAR:
        for j in range(0, width & -WIDE, WIDE):
            _times_slope(activation, z, y, delta, rows, j, zeros(WIDE))
        for j in range(width & -WIDE, width, WIDTH):
            _times_slope(activation, z, y, delta, rows, j, zeros(WIDTH))
