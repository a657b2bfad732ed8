"""The loss and its gradient over some rows."""

import math
from typing import NamedTuple

from engine.core.arrays import Floats, Ints
from engine.kernels.compiler import helper, inlined, kernel
from engine.kernels.layers import BLOCK, Workspace, inputs_of, outputs_of
from engine.kernels.matrices import as_matrix, item, load, store
from engine.kernels.partner import Signals, is_over
from engine.kernels.simd import WIDTH
from engine.learners.network.backprop import back_propagate, forward
from engine.learners.network.optimisers import Optimiser
from engine.learners.network.units import SOFTMAX

BLOWN_UP = 1e100


class Recipe(NamedTuple):
    seed: int
    batch: int
    shuffle: bool
    optimiser: Optimiser
    pull: float  # of the Gaussians to their errors
    cross_entropy: bool
    squares: float  # the loss is this many times ½Σ(t − y)²
    summed: bool  # a batch's gradient is not averaged
    classifies: bool  # the score is the share of rows right, not the mean squared error
    boundary: float  # with one output, the value between its two classes
    unit: float  # of the targets, in the user's terms


class Rows(NamedTuple):
    x: Floats
    t: Floats


@inlined
def _forward_rows(work: Workspace, state: Floats, x: Floats, order: Ints, top: int, rows: int) -> None:
    inputs, given = inputs_of(work), as_matrix(x)
    for row in range(rows):
        chosen = order[top + row] if len(order) else top + row
        for d in range(0, x.shape[1] & -WIDTH, WIDTH):
            store(inputs, row, d, load(given, chosen, d))
        for d in range(x.shape[1] & -WIDTH, x.shape[1]):
            store(inputs, row, d, item(given, chosen, d))
    forward(work, state, rows)


@inlined
def add_gradient(
    work: Workspace,
    recipe: Recipe,
    data: Rows,
    order: Ints,
    state: Floats,
    first: int,
    end: int,
    into: Floats,
    scale: float,
    signals: Signals,
) -> None:
    """into += scale × ∂E/∂w, over the rows order[first:end]."""
    (_z, y, errors), t = outputs_of(work), as_matrix(data.t)
    for top in range(first, end, BLOCK):
        if top > first and is_over(signals):
            break
        rows = min(BLOCK, end - top)
        _forward_rows(work, state, data.x, order, top, rows)
        for row in range(rows):
            for k in range(data.t.shape[1]):
                # y − t is ∂E/∂y for squared error and ∂E/∂z for cross-entropy.
                store(errors, row, k, item(y, row, k) - item(t, order[top + row], k))
        back_propagate(work, state, rows, into, scale, recipe.cross_entropy, recipe.pull)


@helper
def measure(
    work: Workspace,
    recipe: Recipe,
    data: Rows,
    in_order: Ints,
    state: Floats,
    first: int,
    end: int,
    enough: float,
    signals: Signals,
) -> tuple[float, float]:
    """Some rows' share of the mean loss and of the score. It gives up once the loss exceeds `enough`."""
    count, outputs = data.t.shape
    (z, y, _errors), t = outputs_of(work), as_matrix(data.t)
    squares = entropy = right = 0.0
    for top in range(first, end, BLOCK):
        so_far = entropy if recipe.cross_entropy else recipe.squares * squares / 2
        if so_far / count > enough or is_over(signals):
            break
        rows = min(BLOCK, end - top)
        _forward_rows(work, state, data.x, in_order, top, rows)
        for row in range(rows):
            chosen = 0
            for k in range(outputs):
                squares += (item(t, top + row, k) - item(y, row, k)) ** 2
                chosen = k if item(y, row, k) > item(y, row, chosen) else chosen
            if outputs == 1:
                right += (item(y, row, 0) > recipe.boundary) == (item(t, top + row, 0) > recipe.boundary)
            else:
                right += item(t, top + row, chosen) > recipe.boundary
            if recipe.cross_entropy and work.layers[-1].activation != SOFTMAX:
                for k in range(outputs):  # −t·ln y − (1 − t)·ln(1 − y), safe when y saturates
                    logit, wanted = item(z, row, k), item(t, top + row, k)
                    entropy += max(logit, 0) - wanted * logit + math.log1p(math.exp(-abs(logit)))
            elif recipe.cross_entropy:  # −Σ t·ln y, likewise
                entropy += item(z, row, chosen) - math.log(item(y, row, chosen))
                for k in range(outputs):
                    entropy -= item(t, top + row, k) * item(z, row, k)
    loss = entropy if recipe.cross_entropy else recipe.squares * squares / 2
    return loss / count, right / count if recipe.classifies else squares * recipe.unit**2 / (count * outputs)


@kernel
def losses_on_plane(
    work: Workspace,
    recipe: Recipe,
    data: Rows,
    in_order: Ints,
    plane: Floats,
    points: Floats,
    losses: Floats,
    signals: Signals,
) -> None:
    """At plane[0] + a·plane[1] + b·plane[2] for each point (a, b). plane[3] is spare."""
    for index in range(len(points)):
        for j in range(plane.shape[1]):
            plane[3, j] = plane[0, j] + points[index, 0] * plane[1, j] + points[index, 1] * plane[2, j]
        losses[index] = measure(work, recipe, data, in_order, plane[3], 0, len(data.x), math.inf, signals)[0]
