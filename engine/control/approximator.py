"""One compiled interface to every value function: the networks, CMAC and the table."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.compiler import helper, inlined, kernel
from engine.network.lanes import padded
from engine.network.matrices import item, matrix, store
from engine.network.passes import Workspace, backward, errors_of, forward, inputs_of, outputs_of


class Approximator(NamedTuple):
    """Tiles are the inputs of a linear layer. So few are on that they are looked up, not multiplied."""

    work: Workspace
    tiles: Ints  # the active tile of each tiling; empty for a network
    side: int
    box: tuple[float, float, float, float]


@inlined
def tile_of(tiling: int, tilings: int, side: int, a: float, b: float) -> int:
    """For a and b from 0 to 1. Tilings shift by (1, 3) steps, which avoids artefacts along the diagonal."""
    across = side - (tilings > 1)  # shifted tilings need a spare tile to cover the edge
    column = min(int(a * across + tiling / tilings), side - 1)
    row = min(int(b * across + (3 * tiling % tilings) / tilings), side - 1)
    return (tiling * side + row) * side + column


@helper
def estimate(f: Approximator, weights: Floats, a: float, b: float) -> None:
    """Fill row 0 of `outputs_of(f.work)`."""
    left, right, bottom, top = f.box
    a, b = min(max((a - left) / (right - left), 0), 1), min(max((b - bottom) / (top - bottom), 0), 1)
    if len(f.tiles) == 0:
        store(inputs_of(f.work), 0, 0, 2 * a - 1)
        store(inputs_of(f.work), 0, 1, 2 * b - 1)
        # Not a literal 1, for which numba would compile the whole pass a second time.
        forward(f.work, weights, np.intp(1))  # type: ignore[arg-type]
        return
    outputs = f.work.layers[0].units
    table = matrix(weights, padded(outputs), padded(outputs))
    for tiling in range(len(f.tiles)):
        f.tiles[tiling] = tile_of(tiling, len(f.tiles), f.side, a, b)
    for k in range(outputs):
        value = 0.0
        for tile in f.tiles:
            value += item(table, tile, k)
        store(outputs_of(f.work), 0, k, value)


@inlined
def mark_eligible(f: Approximator, weights: Floats, traces: Floats) -> None:
    """After `estimate`, add the gradient of Σ errors × outputs to the traces. Tiles' traces are replaced."""
    if len(f.tiles) == 0:
        backward(f.work, weights, 1, traces, 1.0, False)
        return
    outputs = f.work.layers[0].units
    table = matrix(traces, padded(outputs), padded(outputs))
    for tile in f.tiles:
        for k in range(outputs):
            store(table, tile, k, item(errors_of(f.work), 0, k) / len(f.tiles))


@kernel
def estimate_all(f: Approximator, weights: Floats, states: Floats, outputs: Floats) -> None:
    for row in range(len(states)):
        estimate(f, weights, states[row, 0], states[row, 1])
        for k in range(outputs.shape[1]):
            outputs[row, k] = item(outputs_of(f.work), 0, k)
