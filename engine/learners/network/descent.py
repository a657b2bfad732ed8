"""Compiled supervised training: the losses, and the loop over batches and epochs."""

import math
from typing import NamedTuple

from engine.core.arrays import Floats, Ints
from engine.kernels.compiler import helper, inlined, kernel
from engine.kernels.layers import BLOCK, Workspace, inputs_of, outputs_of
from engine.kernels.matrices import as_matrix, as_row, item, load, store
from engine.kernels.rng import Stream, permute, rekey
from engine.kernels.simd import WIDTH, total, zeros
from engine.learners.network.backprop import back_propagate, forward
from engine.learners.network.optimisers import Method, Optimiser, annealed, optimise
from engine.learners.network.records import RECORD_EVERY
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


class Scratch(NamedTuple):
    gradient: Floats
    order: Ints
    stream: Stream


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
def _train_epoch(
    work: Workspace, recipe: Recipe, data: Rows, scratch: Scratch, state: Floats, epoch: int, stop: int
) -> None:
    order, outputs, optimiser = scratch.order, data.t.shape[1], recipe.optimiser
    if recipe.shuffle:
        rekey(scratch.stream, recipe.seed, epoch)
        permute(scratch.stream, order)
    # Plain descent needs no gradient of its own: the backward pass adds straight to the weights.
    direct = (
        optimiser.method == Method.DESCENT and recipe.batch <= BLOCK and optimiser.l1 == optimiser.l2 == 0
    )
    rate = annealed(optimiser.rate, optimiser.anneal, epoch)
    into, sign = (state, -rate) if direct else (scratch.gradient, 1.0)
    (_z, y, errors), t = outputs_of(work), as_matrix(data.t)
    for first in range(0, stop, recipe.batch):
        end = min(first + recipe.batch, len(order))
        scale = sign * recipe.squares / (1 if recipe.summed else end - first)
        for top in range(first, end, BLOCK):
            rows = min(BLOCK, end - top)
            _forward_rows(work, state, data.x, order, top, rows)
            for row in range(rows):
                for k in range(outputs):
                    # y − t is ∂E/∂y for squared error and ∂E/∂z for cross-entropy.
                    store(errors, row, k, item(y, row, k) - item(t, order[top + row], k))
            back_propagate(work, state, rows, into, scale, recipe.cross_entropy, recipe.pull)
        if not direct:
            optimise(optimiser, rate, state, scratch.gradient)


@helper
def _measure(
    work: Workspace, recipe: Recipe, data: Rows, in_order: Ints, state: Floats, enough: float
) -> tuple[float, float]:
    """The mean loss and the score over some rows. It gives up once the loss must exceed `enough`."""
    count, outputs = data.t.shape
    (z, y, _errors), t = outputs_of(work), as_matrix(data.t)
    squares = entropy = right = 0.0
    for top in range(0, count, BLOCK):
        if (entropy if recipe.cross_entropy else recipe.squares * squares / 2) / count > enough:
            break
        rows = min(BLOCK, count - top)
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


@inlined
def _squared_length(weights: Floats, size: int) -> float:
    squares, row = zeros(WIDTH), as_row(weights)
    for j in range(0, size, WIDTH):
        squares += load(row, 0, j) * load(row, 0, j)
    return float(total(squares))


@kernel
def train(
    work: Workspace,
    recipe: Recipe,
    training: Rows,
    test: Rows,
    validation: Rows,
    scratch: Scratch,
    state: Floats,
    first_epoch: int,
    count: int,
    rows_per_epoch: int,
    goal: float,
    all_until: int,
    watched: Ints,
    records: Floats,
) -> int:
    """Train `state` in place for `count` epochs.

    A record holds the loss and score on the training rows, the same on the test rows, the loss on any
    validation rows, and then the watched weights. Records with no room spare the measuring.
    Returns the epochs done, fewer if the loss reaches `goal`; or −n if the n-th blew up.
    A short `rows_per_epoch` stops part of the way through, and 0 only measures.
    """
    in_order, filled = scratch.order[:0], 0
    for done in range(count):
        _train_epoch(work, recipe, training, scratch, state, first_epoch + done, rows_per_epoch)
        epoch, record, losses = first_epoch + done, records[filled], 0.0
        due = epoch <= all_until or epoch % RECORD_EVERY == 0 or done + 1 == count
        filled += due
        if not due and goal < 0:
            continue
        if len(record):
            record[0], record[1] = _measure(
                work, recipe, training, in_order, state, math.inf if due else goal
            )
            if not due and record[0] > goal:
                continue
            record[2] = record[3] = 0
            if len(test.x):
                record[2], record[3] = _measure(work, recipe, test, in_order, state, math.inf)
            if len(validation.x):
                loss = _measure(work, recipe, validation, in_order, state, math.inf)[0]
                record[4] = loss if loss < BLOWN_UP else BLOWN_UP
            for index in range(len(watched)):
                record[len(record) - len(watched) + index] = state[watched[index]]
            losses = record[0] + record[2]
        if not losses + _squared_length(state, len(scratch.gradient)) < BLOWN_UP:
            return -(done + 1)
        if len(record) and record[0] <= goal:
            return done + 1
    return count


@kernel
def losses_on_plane(
    work: Workspace, recipe: Recipe, data: Rows, in_order: Ints, plane: Floats, points: Floats, losses: Floats
) -> None:
    """At plane[0] + a·plane[1] + b·plane[2] for each point (a, b). plane[3] is spare."""
    for index in range(len(points)):
        for j in range(plane.shape[1]):
            plane[3, j] = plane[0, j] + points[index, 0] * plane[1, j] + points[index, 1] * plane[2, j]
        losses[index] = _measure(work, recipe, data, in_order, plane[3], math.inf)[0]
