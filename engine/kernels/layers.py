"""Where a layer's numbers lie in memory, so that the passes can speak of x, z, y, δ and w."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.arrays import Floats
from engine.kernels.compiler import inlined
from engine.kernels.matrices import Matrix, matrix

BLOCK = 64
LAYER = np.dtype(
    [
        ("radial", np.bool_),  # z = −½Σ((x − μ)/σ)², not bias + Σw·x
        ("activation", np.int64),
        ("inputs", np.int64),
        ("units", np.int64),
        ("source", np.int64),  # the column of its first input in a workspace; the one before holds 1
        ("column", np.int64),  # the column of its first unit
        ("start", np.int64),  # where its block begins in the weight vector
        ("stride", np.int64),  # from one row of that block to the next
        ("learn_bias", np.bool_),
        ("rate_scale", np.float64),  # a multiple of the learning rate; 0 freezes the layer
    ],
    align=True,
)


class Workspace(NamedTuple):
    """A network's layers and, for each of BLOCK rows, every unit's z, y and ∂E/∂z."""

    layers: NDArray[Any]
    sums: Floats
    values: Floats
    deltas: Floats


@inlined
def _columns(array: Floats, first: int, rows: int, count: int) -> Matrix:
    return matrix(array, first, array.shape[1], rows, count)


@inlined
def signals(work: Workspace, layer: Any, rows: int) -> tuple[Matrix, Matrix, Matrix, Matrix]:
    """A layer's x, z, y and δ, with a row for each row of data."""
    return (
        _columns(work.values, layer.source, rows, layer.inputs),
        _columns(work.sums, layer.column, rows, layer.units),
        _columns(work.values, layer.column, rows, layer.units),
        _columns(work.deltas, layer.column, rows, layer.units),
    )


@inlined
def input_errors(work: Workspace, layer: Any, rows: int) -> Matrix:
    """∂E/∂x. It lies in the δ of the layer below, whose activation makes it that."""
    return _columns(work.deltas, layer.source, rows, layer.inputs)


@inlined
def with_one(x: Matrix, bias: bool) -> Matrix:
    """[1 x] if there is a `bias` for the 1 to multiply."""
    return Matrix(x.address - 8 * bias, x.down, 1, x.rows, x.columns + bias)


@inlined
def weights_of(layer: Any, vector: Floats, bias: bool) -> Matrix:
    """w[input, unit] in a weight vector or a gradient, under a row of biases if asked."""
    return matrix(
        vector, layer.start + (1 - bias) * layer.stride, layer.stride, layer.inputs + bias, layer.units
    )


@inlined
def gaussians_in(layer: Any, vector: Floats) -> tuple[Matrix, Matrix]:
    """μ[input, unit] and ln σ[input, unit] in a weight vector or a gradient."""
    return (
        matrix(vector, layer.start, layer.stride, layer.inputs, layer.units),
        matrix(vector, layer.start + layer.inputs * layer.stride, layer.stride, layer.inputs, layer.units),
    )


@inlined
def inputs_of(work: Workspace) -> Matrix:
    return signals(work, work.layers[0], len(work.values))[0]


@inlined
def outputs_of(work: Workspace) -> tuple[Matrix, Matrix, Matrix]:
    """The last layer's z and y, and where the caller of `back_propagate` puts ∂E/∂y."""
    _x, z, y, errors = signals(work, work.layers[-1], len(work.values))
    return z, y, errors
