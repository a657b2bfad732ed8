"""The forward and backward passes, shared by every network in every scenario.

A layer first combines its inputs into z, by a weighted sum or by the distance from a centre,
and then applies an activation. Each pass handles up to BLOCK rows of data at once.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats
from engine.compiler import helper, inlined, kernel
from engine.network.lanes import (
    WIDTH,
    Matrix,
    halves,
    if_above,
    item,
    joined,
    lane,
    load,
    matrix,
    padded,
    store,
    total,
    transposed,
    zeros,
)
from engine.network.products import multiply, multiply_by_transpose
from engine.network.units import LINEAR, SOFTMAX, activate, exp, slope

BLOCK = 32
LAYER = np.dtype(
    [
        ("radial", np.int64),  # z = −½Σ((x − μ)/σ)², not bias + Σw·x
        ("activation", np.int64),
        ("inputs", np.int64),
        ("units", np.int64),
        ("source", np.int64),  # the column of its first input in a workspace; the one before holds 1
        ("column", np.int64),  # the column of its first unit
        ("start", np.int64),  # where its block begins in the weight vector
        ("stride", np.int64),  # from one row of that block to the next
        ("learn_bias", np.int64),
        ("pace", np.float64),  # a multiple of the learning rate; 0 freezes the layer
    ]
)


class Workspace(NamedTuple):
    """A network's layers and, for each of BLOCK rows, every unit's z, y and ∂E/∂z."""

    layers: NDArray[Any]
    sums: Floats
    values: Floats
    deltas: Floats


@inlined
def _from_column(array: Floats, column: int) -> Matrix:
    return matrix(array, column, array.shape[1])


@inlined
def inputs_of(work: Workspace) -> Matrix:
    return _from_column(work.values, work.layers[0].source)


@inlined
def output_sums_of(work: Workspace) -> Matrix:
    return _from_column(work.sums, work.layers[-1].column)


@inlined
def outputs_of(work: Workspace) -> Matrix:
    return _from_column(work.values, work.layers[-1].column)


@inlined
def errors_of(work: Workspace) -> Matrix:
    """Where the caller of `backward` puts ∂E/∂y for each output."""
    return _from_column(work.deltas, work.layers[-1].column)


@helper
def _distances(x: Matrix, block: Matrix, z: Matrix, rows: int, inputs: int, width: int) -> None:
    """z = −½Σ((x − μ)/σ)². A radial block holds a row of μ for each input, then a row of ln σ."""
    log_sigma, sharpness = zeros(4), zeros(4) + 1
    for d in range(inputs):
        for j in range(0, width, WIDTH):
            change = load(block, inputs + d, j) - log_sigma
            if total(change * change) != 0:  # on a grid the widths are all alike, and one exp serves
                log_sigma = load(block, inputs + d, j)
                sharpness = exp(0 - log_sigma)
            centre = load(block, d, j)
            for row in range(rows):
                u = (item(x, row, d) - centre) * sharpness
                store(z, row, j, (load(z, row, j) if d else zeros(4)) - 0.5 * u * u)


@helper
def _softmax(z: Matrix, y: Matrix, rows: int, units: int) -> None:
    width = padded(units)
    for row in range(rows):
        for spare in range(units, width):
            store(z, row, spare, -math.inf)
        peaks = load(z, row, 0)
        for j in range(WIDTH, width, WIDTH):
            peaks = if_above(load(z, row, j), peaks, load(z, row, j), peaks)
        # Shifting by the largest exponent keeps the ratio right far from every centre.
        peak = max(max(lane(peaks, 0), lane(peaks, 1)), max(lane(peaks, 2), lane(peaks, 3)))
        partial = zeros(4)
        for j in range(0, width, WIDTH):
            store(y, row, j, exp(load(z, row, j) - peak))
            partial += load(y, row, j)
        share = 1 / total(partial)
        for j in range(0, width, WIDTH):
            store(y, row, j, load(y, row, j) * share)


@helper
def forward(work: Workspace, weights: Floats, rows: int) -> None:
    """From `inputs_of(work)`, fill in every unit's z and y."""
    for index in range(len(work.layers)):
        layer = work.layers[index]
        width, activation = padded(layer.units), layer.activation
        block = matrix(weights, layer.start, layer.stride)
        z, y = _from_column(work.sums, layer.column), _from_column(work.values, layer.column)
        if layer.radial:
            _distances(_from_column(work.values, layer.source), block, z, rows, layer.inputs, width)
        else:
            one_and_x = _from_column(work.values, layer.source - 1)
            multiply(one_and_x, block, z, rows, 1 + layer.inputs, width, 1.0, False)
        if activation == SOFTMAX:
            _softmax(z, y, rows, layer.units)
            continue
        # Two rows at once: the processor works on one while the other waits for a result.
        for row in range(1, rows, 2):
            for j in range(0, width, WIDTH):
                upper, lower = halves(activate(activation, joined(load(z, row - 1, j), load(z, row, j))))
                store(y, row - 1, j, upper)
                store(y, row, j, lower)
        for j in range(0, width * (rows % 2), WIDTH):
            store(y, rows - 1, j, activate(activation, load(z, rows - 1, j)))


@helper
def _through_softmax(y: Matrix, delta: Matrix, rows: int, width: int) -> None:
    """δᵢ = yᵢ(∂E/∂yᵢ − Σⱼ yⱼ ∂E/∂yⱼ)"""
    for row in range(rows):
        partial = zeros(4)
        for j in range(0, width, WIDTH):
            partial += load(y, row, j) * load(delta, row, j)
        mean = total(partial)
        for j in range(0, width, WIDTH):
            store(delta, row, j, load(y, row, j) * (load(delta, row, j) - mean))


@helper
def _add_radial_gradient(
    x: Matrix, block: Matrix, delta: Matrix, into: Matrix, rows: int, inputs: int, width: int, scale: float
) -> None:
    """∂E/∂ln σ = δ·u², and σ²·∂E/∂μ = δ·(x − μ): the σ² frees a centre's step from the data's units."""
    for j in range(0, width, WIDTH):
        for d in range(inputs):
            centre, sharpness = load(block, d, j), exp(0 - load(block, inputs + d, j))
            by_centre = by_width = zeros(4)
            for row in range(rows):
                offset = item(x, row, d) - centre
                u = offset * sharpness
                by_centre += load(delta, row, j) * offset
                by_width += load(delta, row, j) * u * u
            store(into, d, j, load(into, d, j) + scale * by_centre)
            store(into, inputs + d, j, load(into, inputs + d, j) + scale * by_width)


@helper
def backward(
    work: Workspace, weights: Floats, rows: int, into: Floats, scale: float, errors_are_deltas: bool
) -> None:
    """After `forward`, propagate `errors_of(work)` and do `into += scale × pace × ∂E/∂weights`.

    `into` may be `weights` itself, which is plain descent: each layer hands its error down
    before its own weights move. With `errors_are_deltas` the errors are ∂E/∂z already.
    """
    last = len(work.layers) - 1
    for index in range(last, -1, -1):
        layer = work.layers[index]
        if layer.radial and layer.pace == 0:
            break
        width = padded(layer.units)
        activation = LINEAR if errors_are_deltas and index == last else layer.activation
        z, y = _from_column(work.sums, layer.column), _from_column(work.values, layer.column)
        delta = _from_column(work.deltas, layer.column)
        if activation == SOFTMAX:
            _through_softmax(y, delta, rows, width)
        elif activation != LINEAR:
            for row in range(rows):
                for j in range(0, width, WIDTH):
                    steepness = slope(activation, load(z, row, j), load(y, row, j))
                    store(delta, row, j, load(delta, row, j) * steepness)

        step = scale * layer.pace
        if layer.radial:  # always the first layer, so there is nothing to hand down
            x, block = _from_column(work.values, layer.source), matrix(weights, layer.start, layer.stride)
            target = matrix(into, layer.start, layer.stride)
            _add_radial_gradient(x, block, delta, target, rows, layer.inputs, width, step)
            break
        if index > 0 and not (work.layers[index - 1].radial and work.layers[index - 1].pace == 0):
            without_bias = matrix(weights, layer.start + layer.stride, layer.stride)
            below = _from_column(work.deltas, layer.source)
            multiply_by_transpose(delta, without_bias, below, rows, width, padded(layer.inputs))
        if step != 0:
            skip = 1 - layer.learn_bias
            x = transposed(_from_column(work.values, layer.source - 1 + skip))
            target = matrix(into, layer.start + skip * layer.stride, layer.stride)
            multiply(x, delta, target, 1 + layer.inputs - skip, rows, width, step, True)


@kernel
def read_units(work: Workspace, weights: Floats, x: Floats, source: Floats, first: int, out: Floats) -> None:
    """For each row of x, copy to `out` the columns of `source` (sums or values) from `first` on."""
    inputs, found = inputs_of(work), _from_column(source, first)
    for top in range(0, len(x), BLOCK):
        rows = min(BLOCK, len(x) - top)
        for row in range(rows):
            for d in range(x.shape[1]):
                store(inputs, row, d, x[top + row, d])
        forward(work, weights, rows)
        for row in range(rows):
            for j in range(out.shape[1]):
                out[top + row, j] = item(found, row, j)
