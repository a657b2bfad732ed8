"""Many rows are worked in two halves, on one core or on two. The sums are the same either way.

An epoch is measured on a copy of its state, so that the next can train meanwhile.
"""

import math
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from engine.core.arrays import Floats, Ints
from engine.kernels.compiler import helper, inlined, spliced
from engine.kernels.layers import Workspace
from engine.kernels.partner import Signals, hand_in, next_offer, offer, takes_back
from engine.kernels.simd import CACHE_LINE
from engine.learners.network.losses import Recipe, Rows, add_gradient, measure
from engine.learners.network.net import Net, aligned_zeros
from engine.learners.network.optimisers import optimise

# Below these, passing the numbers between cores costs more than it saves.
LEAST_ROWS, LEAST_PRODUCTS, LEAST_WEIGHTS = 40, 100_000, 1000
PRODUCTS_PER_UNIT = 16  # an activation takes as long as this many multiply-adds

# For each plain int, numba would compile a helper anew.
TRAINING, TEST, VALIDATION = cast(list[int], np.arange(3))
_OWN_CORE, _OTHER_CORE = cast(list[int], np.arange(2))
# A job's parts, each with a slip: the halves of a record, and those of a step. The last is never offered.
_RECORD, _REST_OF_RECORD, _REST_OF_STEP, _STEP = cast(list[int], np.arange(4))
_GRADIENT, _UPDATE = range(2)
_SLIP = np.dtype(
    [(name, np.int64) for name in ("task", "first", "end")]
    + [("scale", np.float64), ("losses", np.float64, 3), ("scores", np.float64, 3)]
)


class Scratch(NamedTuple):
    works: tuple[Workspace, Workspace]  # for each core
    gradients: Floats  # for each half; an undivided batch uses the first
    slips: NDArray[Any]


def row_cost(net: Net) -> int:
    """Of the forward pass, in multiply-adds."""
    return net.size + PRODUCTS_PER_UNIT * sum(net.widths[1:])


def halved_from(net: Net) -> int:
    """In rows."""
    return max(LEAST_ROWS, LEAST_PRODUCTS // row_cost(net))


def scratch_for(net: Net) -> Scratch:
    works = net.workspace(), net.workspace()
    return Scratch(works, aligned_zeros(2, net.size), np.zeros(_STEP + 1, _SLIP))


class Job(NamedTuple):
    """All that the two cores share."""

    recipe: Recipe
    tables: tuple[Rows, Rows, Rows]
    order: Ints  # of the training rows in this epoch
    state: Floats
    held: Floats  # a copy of an epoch's state, to measure
    halved_from: int
    signals: Signals
    works: tuple[Workspace, Workspace]  # this and the rest are a Scratch
    gradients: Floats
    slips: NDArray[Any]


@helper
def _half_of_step(job: Job, part: int, core: int) -> None:
    recipe, state, slip, gradients = job.recipe, job.state, job.slips[part], job.gradients
    if slip.task == _UPDATE:
        optimise(recipe.optimiser, slip.scale, state, gradients, slip.first, slip.end)
        return
    work, data, into = job.works[core], job.tables[TRAINING], gradients[_STEP - part]
    add_gradient(work, recipe, data, job.order, state, slip.first, slip.end, into, slip.scale, job.signals)


@helper
def _half_of_record(job: Job, part: int, core: int) -> None:
    slip = job.slips[part]
    for table in range(len(job.tables)):
        data, loss, score = job.tables[table], 0.0, 0.0
        count = len(data.x)
        middle = count // 2 if count >= job.halved_from else count
        first, end = (0, middle) if part == _RECORD else (middle, count)
        if first < end:
            loss, score = measure(
                job.works[core], job.recipe, data, job.order[:0], job.held, first, end, math.inf, job.signals
            )
        slip.losses[table], slip.scores[table] = loss, score


@spliced
def assist(job: Job) -> None:
    part = next_offer(job.signals)
    while part >= 0:
        if part == _REST_OF_STEP:
            _half_of_step(job, part, _OTHER_CORE)
        else:
            _half_of_record(job, part, _OTHER_CORE)
        hand_in(job.signals, part)
        part = next_offer(job.signals)


@spliced
def _in_halves(job: Job, task: int, bounds: tuple[int, int, int], scale: float) -> None:
    for half in range(2):
        slip = job.slips[_STEP - half]
        slip.task, slip.first, slip.end, slip.scale = task, bounds[half], bounds[half + 1], scale
    offer(job.signals, _REST_OF_STEP)
    _half_of_step(job, _STEP, _OWN_CORE)
    if takes_back(job.signals, _REST_OF_STEP):
        _half_of_step(job, _REST_OF_STEP, _OWN_CORE)


@spliced
def step_in_halves(job: Job, first: int, end: int, scale: float, rate: float) -> None:
    """One update, from the rows order[first:end]."""
    size = job.gradients.shape[1]
    _in_halves(job, _GRADIENT, (first, (first + end) // 2, end), scale)
    if size < LEAST_WEIGHTS:
        optimise(job.recipe.optimiser, rate, job.state, job.gradients, 0, size)
    else:
        _in_halves(job, _UPDATE, (0, size // 2 & -CACHE_LINE, size), rate)


@spliced
def begin_measuring(job: Job) -> None:
    """Of the state that is held."""
    offer(job.signals, _RECORD)
    offer(job.signals, _REST_OF_RECORD)


@spliced
def finish_measuring(job: Job) -> None:
    for part in _REST_OF_RECORD, _RECORD:  # the partner begins at the other end
        if takes_back(job.signals, part):
            _half_of_record(job, part, _OWN_CORE)


@inlined
def loss_and_score(job: Job, table: int) -> tuple[float, float]:
    """As last measured."""
    first, second = job.slips[_RECORD], job.slips[_REST_OF_RECORD]
    return first.losses[table] + second.losses[table], first.scores[table] + second.scores[table]
