"""Compiled supervised training: the loop over batches and epochs."""

from typing import NamedTuple, cast

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.kernels.compiler import inlined, kernel, spliced
from engine.kernels.layers import BLOCK
from engine.kernels.matrices import as_row, load, store
from engine.kernels.partner import is_over
from engine.kernels.reference import by_reference
from engine.kernels.rng import Stream, permute, rekey
from engine.kernels.simd import WIDTH, total, zeros
from engine.learners.network.halves import (
    TEST,
    TRAINING,
    VALIDATION,
    Job,
    assist,
    begin_measuring,
    finish_measuring,
    halved_from,
    loss_and_score,
    row_cost,
    step_in_halves,
)
from engine.learners.network.losses import BLOWN_UP, add_gradient, measure
from engine.learners.network.net import Net
from engine.learners.network.optimisers import Method, annealed, count_step, optimise
from engine.learners.network.records import RECORD_EVERY

LEAST_RECORD, LEAST_PARTNERED = 30_000, 10_000_000  # multiply-adds forwards: about 5 µs and 1.5 ms
LONG_EPOCH = 20_000_000  # likewise: 10 ms or more of training, and far more at a batch of 1
_TOP_ROW = cast(int, np.int64(0))  # for a plain 0, numba would compile `measure` anew


class Plan(NamedTuple):
    first_epoch: int
    epochs: int
    rows_per_epoch: int  # fewer than all stop part of the way through, and 0 only measures
    goal: float  # negative if there is none
    all_until: int  # the last epoch of those that are all recorded


def pays_for_partner(plan: Plan, batch: int, net: Net) -> bool:
    """Whether every epoch has a part for one, and for long enough to start a thread."""
    rows, forwards = plan.rows_per_epoch, plan.rows_per_epoch * row_cost(net)
    is_recorded = plan.first_epoch <= plan.all_until and forwards >= LEAST_RECORD
    return (is_recorded or min(rows, batch) >= halved_from(net)) and plan.epochs * forwards >= LEAST_PARTNERED


def is_long(plan: Plan, net: Net) -> bool:
    """A run keeps its chunks short, but cannot ask for less than an epoch."""
    return plan.rows_per_epoch * row_cost(net) >= LONG_EPOCH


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
        if is_over(job.signals):
            break
        end = min(first + recipe.batch, len(order))
        squares, rows = recipe.squares, 1 if recipe.summed else end - first
        count_step(optimiser, state)
        if end - first >= job.halved_from:
            step_in_halves(job, first, end, squares / rows, rate)
            continue
        add_gradient(work, recipe, data, order, state, first, end, into, sign * squares / rows, job.signals)
        if not direct:
            optimise(optimiser, rate, state, gradients[:1], 0, gradients.shape[1])


@spliced
def _fill(record: Floats, job: Job, watched: Ints) -> None:
    """The loss and score on the training rows and the test rows, any validation loss, and some weights."""
    finish_measuring(job)
    record[0], record[1] = loss_and_score(job, TRAINING)
    record[2], record[3] = loss_and_score(job, TEST)
    if len(job.tables[VALIDATION].x):
        loss = loss_and_score(job, VALIDATION)[0]
        record[4] = loss if loss < BLOWN_UP else BLOWN_UP
    for index in range(len(watched)):
        record[len(record) - len(watched) + index] = job.held[watched[index]]


@spliced
def _has_reached(job: Job, goal: float) -> bool:
    work, data, in_order = job.works[0], job.tables[TRAINING], job.order[:0]
    loss = measure(work, job.recipe, data, in_order, job.state, _TOP_ROW, len(data.x), goal, job.signals)[0]
    return not loss > goal


@inlined
def _copy(state: Floats, target: Floats) -> None:
    for j in range(0, len(state) & -WIDTH, WIDTH):
        store(as_row(target), 0, j, load(as_row(state), 0, j))
    for j in range(len(state) & -WIDTH, len(state)):
        target[j] = state[j]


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
    filled, goal, is_held, record = 0, plan.goal, False, records[0]
    for done in range(plan.epochs + 1):
        epoch = plan.first_epoch + done
        if done < plan.epochs:
            _train_epoch(job, stream, epoch, plan.rows_per_epoch)
        if is_held:  # the epoch before
            if len(record):
                _fill(record, job, watched)
            losses = record[0] + record[2] if len(record) else 0.0
            is_sound = losses + _squared_length(job.held, job.gradients.shape[1]) < BLOWN_UP
            if not is_sound or (len(record) and record[0] <= goal):
                _copy(job.held, job.state)
                return done if is_sound else -done
        if done == plan.epochs:
            break
        due = epoch <= plan.all_until or epoch % RECORD_EVERY == 0 or done == plan.epochs - 1
        record, is_held = records[filled], due or (goal >= 0 and _has_reached(job, goal))
        filled += due
        if is_held:
            _copy(job.state, job.held)
            if len(record):
                begin_measuring(job)
    return plan.epochs
