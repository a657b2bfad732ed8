"""The forward pass and back-propagation, for every network in every scenario.

A layer combines its inputs x into z, by a weighted sum or by the distance from a centre, and its
activation f gives y. Each matrix has a row for each row of data, so a batch goes through at once.
"""

from engine.core.arrays import Floats
from engine.kernels.compiler import inlined, kernel
from engine.kernels.layers import (
    BLOCK,
    Workspace,
    gaussians_in,
    input_errors,
    inputs_of,
    signals,
    weights_of,
    with_one,
)
from engine.kernels.matrices import as_matrix, item, store
from engine.kernels.products import add_transpose_times, multiply, multiply_by_transpose
from engine.learners.network.activation import activate_layer, times_slope
from engine.learners.network.gaussians import add_gaussian_gradient, distances


@inlined
def forward(work: Workspace, weights: Floats, rows: int) -> None:
    """From `inputs_of(work)`, fill in every unit's z and y."""
    for index in range(len(work.layers)):
        layer = work.layers[index]
        x, z, y, _delta = signals(work, layer, rows)
        if layer.radial:
            distances(x, gaussians_in(layer, weights), z)  # z = −½Σ((x − μ)/σ)²
        else:
            multiply(with_one(x, True), weights_of(layer, weights, True), z)  # z = b + x·w
        activate_layer(layer.activation, z, y)  # y = f(z)


@inlined
def back_propagate(
    work: Workspace,
    weights: Floats,
    rows: int,
    gradient: Floats,
    scale: float,
    errors_are_deltas: bool,
    pull: float,
) -> None:
    """Back-propagation: from the outputs' ∂E/∂y, `gradient += scale × ∂E/∂w`, last layer first.

    With the weights themselves as `gradient` and −rate as `scale`, this is plain descent:
    each layer hands its error down before its own weights move.
    """
    last = len(work.layers) - 1
    first = 1 if work.layers[0].radial and work.layers[0].rate_scale == 0 else 0  # fixed Gaussians need no δ
    for index in range(last, first - 1, -1):
        layer = work.layers[index]
        x, z, y, delta = signals(work, layer, rows)
        step, bias = scale * layer.rate_scale, layer.learn_bias
        if not (errors_are_deltas and index == last):
            times_slope(layer.activation, z, y, delta)  # δ = ∂E/∂y × f′(z)
        if index > first:  # ∂E/∂x = δ·wᵀ
            multiply_by_transpose(delta, weights_of(layer, weights, False), input_errors(work, layer, rows))
        if layer.radial:
            add_gaussian_gradient(
                x, gaussians_in(layer, weights), delta, gaussians_in(layer, gradient), step, pull
            )
        elif step != 0:  # ∂E/∂w = xᵀ·δ
            add_transpose_times(with_one(x, bias), delta, weights_of(layer, gradient, bias), step)


@kernel
def read_units(work: Workspace, weights: Floats, x: Floats, source: Floats, first: int, out: Floats) -> None:
    """For each row of x, copy to `out` the columns of `source` (sums or values) from `first` on."""
    inputs, found = inputs_of(work), as_matrix(source)
    for top in range(0, len(x), BLOCK):
        rows = min(BLOCK, len(x) - top)
        for row in range(rows):
            for d in range(x.shape[1]):
                store(inputs, row, d, x[top + row, d])
        forward(work, weights, rows)
        for row in range(rows):
            for j in range(out.shape[1]):
                out[top + row, j] = item(found, row, first + j)
