"""The perceptron rule, in each convention that textbooks use."""

from collections.abc import Sequence
from functools import reduce
from operator import add, mul
from typing import Any, NamedTuple

from engine.learners.perceptron.settings import Tie

Vector = tuple[float, ...]  # (bias, w1, …) or (bias input, x1, …); integers unless in floating point


class Convention(NamedTuple):
    rate: float
    threshold: float
    tie: Tie
    band: float
    low: int  # the output that is not 1
    by_error: bool  # Δw follows t − y, and otherwise t as ±1


class Step(NamedTuple):
    row: int
    before: Vector
    z: float
    y: int
    mistake: bool
    factor: int  # Δw = rate × factor × x
    after: Vector


def respond(w: Vector, x: Sequence[Any], book: Convention) -> tuple[float, int, bool]:
    """z = Σ w·x, the output y, and whether it is undecided."""
    # Left to right, as by hand: since Python 3.12, sum() would correct the rounding of floats.
    z = reduce(add, map(mul, w, x))
    if book.tie == "undecided" and abs(z - book.threshold) <= book.band:
        return z, 0, True
    fires = z >= book.threshold if book.tie == "on" else z > book.threshold
    return z, 1 if fires else book.low, False


def perceptron_rule(row: int, w: Vector, x: Vector, t: int, book: Convention) -> Step:
    """On a mistake, w += rate × (t − y) × x."""
    z, y, undecided = respond(w, x, book)
    if y == t and not undecided:
        return Step(row, w, z, y, False, 0, w)
    factor = t - y if book.by_error else (1 if t == 1 else -1)
    after = tuple(wi + book.rate * factor * xi for wi, xi in zip(w, x, strict=True))
    return Step(row, w, z, y, True, factor, after)
