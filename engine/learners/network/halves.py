"""Many rows are worked in two halves, on one core or on two. The sums are the same either way."""

import math
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from engine.core.arrays import Floats, Ints
from engine.kernels.compiler import helper, spliced
from engine.kernels.layers import Workspace
from engine.kernels.partner import Signals, hand_in, offer, takes_back, takes_offer
from engine.kernels.simd import CACHE_LINE
from engine.learners.network.losses import Recipe, Rows, add_gradient, measure
from engine.learners.network.net import Net, aligned_zeros
from engine.learners.network.optimisers import optimise

# Below these, passing the numbers between cores costs more than it saves.
LEAST_ROWS, LEAST_PRODUCTS, LEAST_WEIGHTS = 40, 100_000, 1000
PRODUCTS_PER_UNIT = 16  # an activation takes as long as this many multiply-adds

# Tasks; the first three measure those rows. For each plain int, numba would compile a helper anew.
TRAINING, TEST, VALIDATION, _GRADIENT, _UPDATE = cast(list[int], np.arange(5))
_FIRST, _SECOND = cast(list[int], np.arange(2))
_TOP_ROW = cast(int, np.int64(0))
_SLIP = np.dtype(
    [(name, np.int64) for name in ("task", "first", "end")]
    + [(name, np.float64) for name in ("scale", "loss", "score")]
)


class Scratch(NamedTuple):
    """Each half has a workspace, a gradient and a slip for its task. Undivided work uses the first."""

    works: tuple[Workspace, Workspace]
    gradients: Floats
    slips: NDArray[Any]


def row_cost(net: Net) -> int:
    """Of the forward pass, in multiply-adds."""
    return net.size + PRODUCTS_PER_UNIT * sum(net.widths[1:])


def halved_from(net: Net) -> int:
    """In rows."""
    return max(LEAST_ROWS, LEAST_PRODUCTS // row_cost(net))


def scratch_for(net: Net) -> Scratch:
    works = net.workspace(), net.workspace()
    return Scratch(works, aligned_zeros(2, net.size), np.zeros(2, _SLIP))


class Job(NamedTuple):
    """All that the two cores share."""

    recipe: Recipe
    tables: tuple[Rows, Rows, Rows]
    order: Ints  # of the training rows in this epoch
    state: Floats
    halved_from: int
    signals: Signals
    works: tuple[Workspace, Workspace]  # this and the rest are a Scratch
    gradients: Floats
    slips: NDArray[Any]


@helper
def _do_half(job: Job, half: int) -> None:
    recipe, order, state, work, slip = job.recipe, job.order, job.state, job.works[half], job.slips[half]
    first, end, gradients = slip.first, slip.end, job.gradients
    if slip.task == _GRADIENT:
        add_gradient(
            work, recipe, job.tables[TRAINING], order, state, first, end, gradients[half], slip.scale
        )
    elif slip.task == _UPDATE:
        optimise(recipe.optimiser, slip.scale, state, gradients, first, end)
    else:
        slip.loss, slip.score = measure(
            work, recipe, job.tables[slip.task], order[:0], state, first, end, math.inf
        )


@spliced
def _in_halves(job: Job, task: int, bounds: tuple[int, int, int], scale: float) -> None:
    for half in range(2):
        slip = job.slips[half]
        slip.task, slip.first, slip.end, slip.scale = task, bounds[half], bounds[half + 1], scale
    offer(job.signals)
    _do_half(job, _FIRST)
    if takes_back(job.signals):
        _do_half(job, _SECOND)


@spliced
def assist(job: Job) -> None:
    while takes_offer(job.signals):
        _do_half(job, _SECOND)
        hand_in(job.signals)


@spliced
def step_in_halves(job: Job, first: int, end: int, scale: float, rate: float) -> None:
    """One update, from the rows order[first:end]."""
    size = job.gradients.shape[1]
    _in_halves(job, _GRADIENT, (first, (first + end) // 2, end), scale)
    if size < LEAST_WEIGHTS:
        optimise(job.recipe.optimiser, rate, job.state, job.gradients, 0, size)
    else:
        _in_halves(job, _UPDATE, (0, size // 2 & -CACHE_LINE, size), rate)


@helper
def loss_and_score(job: Job, table: int, enough: float) -> tuple[float, float]:
    """It gives up once the loss exceeds `enough`."""
    data, slips = job.tables[table], job.slips
    count = len(data.x)
    if count < job.halved_from or enough < math.inf:
        return measure(job.works[0], job.recipe, data, job.order[:0], job.state, _TOP_ROW, count, enough)
    _in_halves(job, table, (0, count // 2, count), 0.0)
    return slips[0].loss + slips[1].loss, slips[0].score + slips[1].score
