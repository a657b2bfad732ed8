"""A layer's activation over some rows, forwards from z to y and backwards from ∂E/∂y to δ = ∂E/∂z."""

import math

import numpy as np

from engine.core.arrays import Floats
from engine.kernels.compiler import helper, inlined, kernel
from engine.kernels.matrices import Matrix, load, load_like, matrix, store
from engine.kernels.simd import (
    WIDE,
    WIDTH,
    Lanes,
    halves,
    if_above,
    joined,
    lane,
    padded,
    total,
    whole_vectors,
    zeros,
)
from engine.learners.network.units import CODES, EXP, LINEAR, SOFTMAX, activate, slope


@inlined
def _each_unit(activation: int, z: Matrix, y: Matrix) -> None:
    """Several vectors at once: the processor works on one while the others wait for a result."""
    rows, width = y.rows, padded(y.columns)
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
def _below_peak(z: Matrix, y: Matrix) -> None:
    """y = z − max z. Shifting by the largest exponent keeps soft-max right far from every centre."""
    width = padded(z.columns)
    for row in range(z.rows):
        for spare in range(z.columns, width):
            store(z, row, spare, -math.inf)
        peaks = load(z, row, 0)
        for j in range(WIDTH, width, WIDTH):
            peaks = if_above(load(z, row, j), peaks, load(z, row, j), peaks)
        peak = max(max(lane(peaks, 0), lane(peaks, 1)), max(lane(peaks, 2), lane(peaks, 3)))
        for j in range(0, width, WIDTH):
            store(y, row, j, load(z, row, j) - peak)


@helper
def _normalise(y: Matrix) -> None:
    for row in range(y.rows):
        partial = zeros(WIDTH)
        for j in range(0, y.columns, WIDTH):
            partial += load(y, row, j)
        share = 1 / total(partial)
        for j in range(0, y.columns, WIDTH):
            store(y, row, j, load(y, row, j) * share)


@inlined
def activate_layer(activation: int, z: Matrix, y: Matrix) -> None:
    softmax = activation == SOFTMAX
    if softmax:
        _below_peak(z, y)
    _each_unit(EXP if softmax else activation, y if softmax else z, y)
    if softmax:
        _normalise(y)


@inlined
def _some_times_slope(activation: int, z: Matrix, y: Matrix, delta: Matrix, j: int, like: Lanes) -> None:
    """δ = ∂E/∂y · dy/dz, in as many columns from j as `like` is wide."""
    for row in range(y.rows):
        steepness = slope(activation, load_like(z, row, j, like), load_like(y, row, j, like))
        store(delta, row, j, load_like(delta, row, j, like) * steepness)


@helper
def _through_softmax(y: Matrix, delta: Matrix) -> None:
    """δᵢ = yᵢ(∂E/∂yᵢ − Σⱼ yⱼ ∂E/∂yⱼ)"""
    for row in range(y.rows):
        partial = zeros(WIDTH)
        for j in range(0, y.columns, WIDTH):
            partial += load(y, row, j) * load(delta, row, j)
        mean = total(partial)
        for j in range(0, y.columns, WIDTH):
            store(delta, row, j, load(y, row, j) * (load(delta, row, j) - mean))


@inlined
def times_slope(activation: int, z: Matrix, y: Matrix, delta: Matrix) -> None:
    if activation == SOFTMAX:
        _through_softmax(y, delta)
    elif activation != LINEAR:
        width = padded(y.columns)
        for j in range(0, width & -WIDE, WIDE):
            _some_times_slope(activation, z, y, delta, j, zeros(WIDE))
        for j in range(width & -WIDE, width, WIDTH):
            _some_times_slope(activation, z, y, delta, j, zeros(WIDTH))


@kernel
def _both_ways(activation: int, units: int, z: Floats, y: Floats, delta: Floats, forwards: bool) -> None:
    sums, values = matrix(z, 0, z.shape[1], len(z), units), matrix(y, 0, z.shape[1], len(z), units)
    if forwards:
        activate_layer(activation, sums, values)
    else:
        times_slope(activation, sums, values, matrix(delta, 0, z.shape[1], len(z), units))


def _alone(activation: str, *given: Floats) -> Floats:
    rows, units = given[0].shape
    z, y, delta = arrays = np.zeros((3, rows, whole_vectors(units)))
    arrays[: len(given), :, :units] = given
    _both_ways(CODES[activation], units, z, y, delta, len(given) == 1)
    return np.asarray((y if len(given) == 1 else delta)[:, :units])


def activated(activation: str, z: Floats) -> Floats:
    """y = f(z), outside a network."""
    return _alone(activation, z)


def through_slope(activation: str, z: Floats, y: Floats, errors: Floats) -> Floats:
    """δ = ∂E/∂y × f′(z), outside a network."""
    return _alone(activation, z, y, errors)
