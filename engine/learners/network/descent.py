"""Compiled supervised training: the loop over batches and epochs."""

import math
from typing import NamedTuple

from engine.core.arrays import Floats, Ints
from engine.kernels.compiler import inlined, kernel, spliced
from engine.kernels.layers import BLOCK
from engine.kernels.matrices import as_row, load
from engine.kernels.reference import by_reference
from engine.kernels.rng import Stream, permute, rekey
from engine.kernels.simd import WIDTH, total, zeros
from engine.learners.network.halves import (
    TEST,
    TRAINING,
    VALIDATION,
    Job,
    assist,
    halved_from,
    loss_and_score,
    row_cost,
    step_in_halves,
)
from engine.learners.network.losses import BLOWN_UP, add_gradient
from engine.learners.network.net import Net
from engine.learners.network.optimisers import Method, annealed, count_step, optimise
from engine.learners.network.records import RECORD_EVERY

LEAST_PARTNERED = 2_000_000  # multiply-adds forwards: about half a millisecond of training


class Plan(NamedTuple):
    first_epoch: int
    epochs: int
    rows_per_epoch: int  # fewer than all stop part of the way through, and 0 only measures
    goal: float  # negative if there is none
    all_until: int  # the last epoch of those that are all recorded


def pays_for_partner(plan: Plan, batch: int, net: Net) -> bool:
    """Whether something is halved in every epoch, and for long enough to start a thread."""
    rows = plan.rows_per_epoch
    at_once = rows if plan.first_epoch <= plan.all_until else min(rows, batch)
    return at_once >= halved_from(net) and plan.epochs * rows * row_cost(net) >= LEAST_PARTNERED


@spliced
def _train_epoch(job: Job, stream: Stream, epoch: int, stop: int) -> None:
    recipe, order, state, gradients = job.recipe, job.order, job.state, job.gradients
    work, data, optimiser = job.works[0], job.tables[TRAINING], recipe.optimiser
    if recipe.shuffle:
        rekey(stream, recipe.seed, epoch)
        permute(stream, order)
    # Plain descent needs no gradient of its own: the backward pass adds straight to the weights.
    direct = (
        optimiser.method == Method.DESCENT and recipe.batch <= BLOCK and optimiser.l1 == optimiser.l2 == 0
    )
    rate = annealed(optimiser.rate, optimiser.anneal, epoch)
    into, sign = (state, -rate) if direct else (gradients[0], 1.0)
    for first in range(0, stop, recipe.batch):
        end = min(first + recipe.batch, len(order))
        squares, rows = recipe.squares, 1 if recipe.summed else end - first
        count_step(optimiser, state)
        if end - first >= job.halved_from:
            step_in_halves(job, first, end, squares / rows, rate)
            continue
        add_gradient(work, recipe, data, order, state, first, end, into, sign * squares / rows)
        if not direct:
            optimise(optimiser, rate, state, gradients[:1], 0, gradients.shape[1])


@spliced
def _fill(record: Floats, job: Job, watched: Ints) -> None:
    """The loss and score on the training rows and the test rows, any validation loss, and some weights."""
    record[0], record[1] = loss_and_score(job, TRAINING, math.inf)
    record[2], record[3] = loss_and_score(job, TEST, math.inf) if len(job.tables[TEST].x) else (0.0, 0.0)
    if len(job.tables[VALIDATION].x):
        loss = loss_and_score(job, VALIDATION, math.inf)[0]
        record[4] = loss if loss < BLOWN_UP else BLOWN_UP
    for index in range(len(watched)):
        record[len(record) - len(watched) + index] = job.state[watched[index]]


@inlined
def _squared_length(weights: Floats, size: int) -> float:
    squares, row = zeros(WIDTH), as_row(weights)
    for j in range(0, size, WIDTH):
        squares += load(row, 0, j) * load(row, 0, j)
    return float(total(squares))


@kernel
def train(shared: Job, is_partner: bool, plan: Plan, stream: Stream, watched: Ints, records: Floats) -> int:
    """Train the job's state in place. Records with no room spare the measuring.

    Returns the epochs done, fewer if the loss reaches the goal; or −n if the n-th blew up.
    """
    job = by_reference(shared)
    if is_partner:
        assist(job)
        return 0
    filled, goal = 0, plan.goal
    for done in range(1, plan.epochs + 1):
        epoch, record, losses = plan.first_epoch + done - 1, records[filled], 0.0
        _train_epoch(job, stream, epoch, plan.rows_per_epoch)
        due = epoch <= plan.all_until or epoch % RECORD_EVERY == 0 or done == plan.epochs
        filled += due
        if not due and (goal < 0 or loss_and_score(job, TRAINING, goal)[0] > goal):
            continue
        if len(record):
            _fill(record, job, watched)
            losses = record[0] + record[2]
        if not losses + _squared_length(job.state, job.gradients.shape[1]) < BLOWN_UP:
            return -done
        if len(record) and record[0] <= goal:
            return done
    return plan.epochs
