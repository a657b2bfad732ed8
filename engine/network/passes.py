"""The forward and backward passes, shared by every network in every scenario.

A layer first combines its inputs into z, by a weighted sum or by the distance from a centre,
and then applies an activation. Each pass handles up to BLOCK rows of data at once.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats
from engine.compiler import helper, inlined, kernel
from engine.network.activation import activate_layer, through_activation
from engine.network.lanes import padded
from engine.network.matrices import Matrix, item, matrix, store
from engine.network.products import add_transpose_times, multiply, multiply_by_transpose
from engine.network.radial import add_radial_gradient, distances
from engine.network.units import LINEAR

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
def forward(work: Workspace, weights: Floats, rows: int) -> None:
    """From `inputs_of(work)`, fill in every unit's z and y."""
    for index in range(len(work.layers)):
        layer = work.layers[index]
        width = padded(layer.units)
        block = matrix(weights, layer.start, layer.stride)
        z, y = _from_column(work.sums, layer.column), _from_column(work.values, layer.column)
        if layer.radial:
            distances(_from_column(work.values, layer.source), block, z, rows, layer.inputs, width)
        else:
            one_and_x = _from_column(work.values, layer.source - 1)
            multiply(one_and_x, block, z, rows, 1 + layer.inputs, width, 1.0, False)
        activate_layer(layer.activation, z, y, rows, layer.units)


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
        through_activation(activation, z, y, delta, rows, width)

        step = scale * layer.pace
        if layer.radial:  # always the first layer, so there is nothing to hand down
            x, block = _from_column(work.values, layer.source), matrix(weights, layer.start, layer.stride)
            target = matrix(into, layer.start, layer.stride)
            add_radial_gradient(x, block, delta, target, rows, layer.inputs, width, step)
            break
        if index > 0 and not (work.layers[index - 1].radial and work.layers[index - 1].pace == 0):
            without_bias = matrix(weights, layer.start + layer.stride, layer.stride)
            below = _from_column(work.deltas, layer.source)
            multiply_by_transpose(delta, without_bias, below, rows, layer.units, padded(layer.inputs))
        if step != 0:
            skip = 1 - layer.learn_bias
            x = _from_column(work.values, layer.source - 1 + skip)
            target = matrix(into, layer.start + skip * layer.stride, layer.stride)
            add_transpose_times(x, delta, target, 1 + layer.inputs - skip, rows, layer.units, step)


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
