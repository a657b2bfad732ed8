"""One compiled interface to every value function: the networks, CMAC and the table."""

from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.geometry import Box
from engine.kernels.compiler import helper, inlined, kernel
from engine.kernels.layers import Workspace, inputs_of, outputs_of, weights_of
from engine.kernels.matrices import Matrix, item, store
from engine.learners.control.dynamics import State, clip
from engine.learners.network.backprop import back_propagate, forward


class Approximator(NamedTuple):
    """Tiles are the inputs of a linear layer. So few are on that they are looked up, not multiplied."""

    work: Workspace
    tiles: Ints  # the active tile of each tiling; empty for a network
    side: int
    box: Box


@inlined
def tile_of(tiling: int, tilings: int, side: int, x: float, y: float) -> int:
    """For x and y from 0 to 1. Tilings shift by (1, 3) steps, which avoids artefacts along the diagonal."""
    across = side - (tilings > 1)  # shifted tilings need a spare tile to cover the edge
    column = min(int(x * across + tiling / tilings), side - 1)
    row = min(int(y * across + (3 * tiling % tilings) / tilings), side - 1)
    return (tiling * side + row) * side + column


@inlined
def _by_tile(f: Approximator, vector: Floats) -> Matrix:
    return weights_of(f.work.layers[0], vector, False)


@helper
def estimate(f: Approximator, weights: Floats, state: State) -> None:
    """Fill row 0 of the outputs."""
    left, right, bottom, top = f.box
    x, y = clip((state[0] - left) / (right - left), 0, 1), clip((state[1] - bottom) / (top - bottom), 0, 1)
    if len(f.tiles) == 0:
        store(inputs_of(f.work), 0, 0, 2 * x - 1)
        store(inputs_of(f.work), 0, 1, 2 * y - 1)
        # Not a literal 1, for which numba would compile the whole pass a second time.
        forward(f.work, weights, np.intp(1))  # type: ignore[arg-type]
        return
    table, outputs = _by_tile(f, weights), outputs_of(f.work)[1]
    for tiling in range(len(f.tiles)):
        f.tiles[tiling] = tile_of(tiling, len(f.tiles), f.side, x, y)
    for k in range(outputs.columns):
        value = 0.0
        for tile in f.tiles:
            value += item(table, tile, k)
        store(outputs, 0, k, value)


@inlined
def add_to_traces(f: Approximator, weights: Floats, traces: Floats) -> None:
    """After `estimate`, traces += the gradient of Σ credit × outputs. Tiles' traces are replaced."""
    if len(f.tiles) == 0:
        back_propagate(f.work, weights, 1, traces, 1.0, False, 0.0)
        return
    table, credit = _by_tile(f, traces), outputs_of(f.work)[2]
    for tile in f.tiles:
        for k in range(credit.columns):
            store(table, tile, k, item(credit, 0, k) / len(f.tiles))


@kernel
def estimate_all(f: Approximator, weights: Floats, states: Floats, outputs: Floats) -> None:
    for row in range(len(states)):
        estimate(f, weights, (states[row, 0], states[row, 1]))
        for k in range(outputs.shape[1]):
            outputs[row, k] = item(outputs_of(f.work)[1], 0, k)
