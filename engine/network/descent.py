"""Compiled supervised training: losses, optimisers and the loop over batches and epochs."""

import math
from typing import NamedTuple

from engine.arrays import Floats, Ints
from engine.chance import Stream, permute, rekey
from engine.compiler import helper, inlined, kernel
from engine.network.lanes import WIDTH, Lanes, if_above, sqrt, total, zeros
from engine.network.matrices import item, load, matrix, store
from engine.network.passes import (
    BLOCK,
    Workspace,
    backward,
    errors_of,
    forward,
    inputs_of,
    output_sums_of,
    outputs_of,
)

DESCENT, MOMENTUM, ADAM = range(3)
ADAM_MEAN_DECAY, ADAM_SQUARE_DECAY, ADAM_EPSILON = 0.9, 0.999, 1e-8
BLOWN_UP = 1e100
RECORD_ALL_UNTIL, RECORD_EVERY = 1000, 8
METRICS = 4  # loss and score on the training rows, then on the test rows


class Recipe(NamedTuple):
    seed: int
    rate: float
    batch: int
    shuffle: bool
    optimiser: int
    momentum: float
    l1: float
    l2: float
    cross_entropy: bool
    classifies: bool  # the score is the share of rows right, not the mean squared error
    boundary: float  # with one output, the value between its two classes
    unit: float  # of the targets, in the user's terms


class Rows(NamedTuple):
    x: Floats
    t: Floats


class Scratch(NamedTuple):
    gradient: Floats
    paces: Floats  # for each weight, its layer's pace
    penalised: Floats  # the same, but 0 at biases, centres and widths
    order: Ints
    stream: Stream


@inlined
def _forward_rows(work: Workspace, state: Floats, x: Floats, order: Ints, top: int, rows: int) -> None:
    inputs, given = inputs_of(work), matrix(x, 0, x.shape[1])
    for row in range(rows):
        chosen = order[top + row] if len(order) else top + row
        for d in range(x.shape[1]):
            store(inputs, row, d, item(given, chosen, d))
    forward(work, state, rows)


@inlined
def _flushed(value: Lanes) -> Lanes:
    """An unused weight's memory would decay into denormal numbers, which are slow."""
    return if_above(1e-280, value * value, 0, value)


@helper
def _optimise(recipe: Recipe, state: Floats, scratch: Scratch) -> None:
    """Apply and clear the gradient. The state is the weights, the optimiser's memory, and a step count."""
    size = len(scratch.gradient)
    memory, slopes = matrix(state, 0, size), matrix(scratch.gradient, 0, 0)
    paces, mask = matrix(scratch.paces, 0, 0), matrix(scratch.penalised, 0, 0)
    rate = recipe.rate
    if recipe.optimiser == ADAM:
        state[-1] += 1
        rate *= math.sqrt(1 - ADAM_SQUARE_DECAY ** state[-1]) / (1 - ADAM_MEAN_DECAY ** state[-1])
    for j in range(0, size, WIDTH):
        w = load(memory, 0, j)
        sign = if_above(w, 0, 1, if_above(0, w, -1, 0))
        step = load(slopes, 0, j) + load(mask, 0, j) * (recipe.l1 * sign + recipe.l2 * w)
        if recipe.optimiser == MOMENTUM:
            step = recipe.momentum * load(memory, 1, j) + step
            store(memory, 1, j, _flushed(step))
        elif recipe.optimiser == ADAM:
            mean = ADAM_MEAN_DECAY * load(memory, 1, j) + (1 - ADAM_MEAN_DECAY) * step
            square = ADAM_SQUARE_DECAY * load(memory, 2, j) + (1 - ADAM_SQUARE_DECAY) * step * step
            store(memory, 1, j, _flushed(mean))
            store(memory, 2, j, _flushed(square))
            step = load(paces, 0, j) * mean / (sqrt(square) + ADAM_EPSILON)  # the ratio cancels the pace
        store(memory, 0, j, _flushed(w - rate * step))
        store(slopes, 0, j, zeros(WIDTH))


@inlined
def _train_epoch(
    work: Workspace, recipe: Recipe, data: Rows, scratch: Scratch, state: Floats, epoch: int, stop: int
) -> None:
    order, outputs = scratch.order, data.t.shape[1]
    if recipe.shuffle:
        rekey(scratch.stream, recipe.seed, epoch)
        permute(scratch.stream, order)
    # Plain descent needs no gradient of its own: the backward pass adds straight to the weights.
    direct = recipe.optimiser == DESCENT and recipe.batch <= BLOCK and recipe.l1 == 0 and recipe.l2 == 0
    into, sign = (state, -recipe.rate) if direct else (scratch.gradient, 1.0)
    y, errors, t = outputs_of(work), errors_of(work), matrix(data.t, 0, outputs)
    for first in range(0, stop, recipe.batch):
        end = min(first + recipe.batch, len(order))
        for top in range(first, end, BLOCK):
            rows = min(BLOCK, end - top)
            _forward_rows(work, state, data.x, order, top, rows)
            for row in range(rows):
                for k in range(outputs):
                    # y − t is ∂E/∂y for squared error and ∂E/∂z for cross-entropy.
                    store(errors, row, k, item(y, row, k) - item(t, order[top + row], k))
            backward(work, state, rows, into, sign / (end - first), recipe.cross_entropy)
        if not direct:
            _optimise(recipe, state, scratch)


@helper
def _measure(
    work: Workspace, recipe: Recipe, data: Rows, in_order: Ints, state: Floats, enough: float
) -> tuple[float, float]:
    """The mean loss and the score over some rows. It gives up once the loss must exceed `enough`."""
    count, outputs = data.t.shape
    y, z, t = outputs_of(work), output_sums_of(work), matrix(data.t, 0, outputs)
    squares = entropy = right = 0.0
    for top in range(0, count, BLOCK):
        if (entropy if recipe.cross_entropy else squares / 2) / count > enough:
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
            if recipe.cross_entropy and outputs == 1:  # −t·ln y − (1 − t)·ln(1 − y), safe when y saturates
                logit = item(z, row, 0)
                entropy += max(logit, 0) - item(t, top + row, 0) * logit + math.log1p(math.exp(-abs(logit)))
            elif recipe.cross_entropy:  # −Σ t·ln y, likewise
                entropy += item(z, row, chosen) - math.log(item(y, row, chosen))
                for k in range(outputs):
                    entropy -= item(t, top + row, k) * item(z, row, k)
    loss = entropy if recipe.cross_entropy else squares / 2
    return loss / count, right / count if recipe.classifies else squares * recipe.unit**2 / (count * outputs)


@inlined
def _squared_length(weights: Floats, size: int) -> float:
    squares, row = zeros(WIDTH), matrix(weights, 0, 0)
    for j in range(0, size, WIDTH):
        squares += load(row, 0, j) * load(row, 0, j)
    return float(total(squares))


@kernel
def train(
    work: Workspace,
    recipe: Recipe,
    training: Rows,
    test: Rows,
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
    """Train `state` in place for `count` epochs. A record holds the metrics, then the watched weights.

    Returns the epochs done, fewer if the loss reaches `goal`; or −n if the n-th blew up.
    A short `rows_per_epoch` stops part of the way through, and 0 only measures.
    Measuring costs a third of training, so past `all_until` only one epoch in RECORD_EVERY
    and the last have a record; a curve that long is thinned anyway.
    """
    in_order, filled = scratch.order[:0], 0
    for done in range(count):
        _train_epoch(work, recipe, training, scratch, state, first_epoch + done, rows_per_epoch)
        epoch, record = first_epoch + done, records[filled]
        due = epoch <= all_until or epoch % RECORD_EVERY == 0 or done + 1 == count
        filled += due
        if not due and goal < 0:
            continue
        record[0], record[1] = _measure(work, recipe, training, in_order, state, math.inf if due else goal)
        if not due and record[0] > goal:
            continue
        record[2] = record[3] = 0
        if len(test.x):
            record[2], record[3] = _measure(work, recipe, test, in_order, state, math.inf)
        for index in range(len(watched)):
            record[METRICS + index] = state[watched[index]]
        if not record[0] + record[2] + _squared_length(state, len(scratch.gradient)) < BLOWN_UP:
            return -(done + 1)
        if record[0] <= goal:
            return done + 1
    return count
