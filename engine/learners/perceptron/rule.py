"""The perceptron's rule, Hebb's and the delta rule, in each convention that textbooks use."""

from collections.abc import Sequence
from functools import reduce
from operator import add, mul
from typing import Any, NamedTuple

from engine.learners.perceptron.settings import Rule, Tie

Vector = tuple[Any, ...]  # (bias, w1, …) or (bias input, x1, …): scaled integers, fractions or floats


class Convention(NamedTuple):
    rule: Rule
    rate: Any
    threshold: Any
    tie: Tie
    band: Any
    low: int  # the output that is not 1
    unit: int = 1  # that scaled sums are over


class Step(NamedTuple):
    row: int
    before: Vector
    z: Any
    y: int
    updates: bool  # the perceptron's rules do so on a mistake, and the others always
    factor: Any  # Δw = rate × factor × x
    after: Vector


def weighted_sum(w: Vector, x: Sequence[Any]) -> Any:
    """Left to right, as by hand: since Python 3.12, sum() would correct the rounding of floats."""
    products = map(mul, w, x)
    return sum(products) if type(w[0]) is type(x[0]) is int else reduce(add, products)


def output_for(z: Any, book: Convention) -> tuple[int, bool]:
    """y, and whether it is undecided."""
    if book.tie == "undecided" and abs(z - book.threshold) <= book.band:
        return 0, True
    fires = z >= book.threshold if book.tie == "on" else z > book.threshold
    return 1 if fires else book.low, False


def teaching(t: Any, z: Any, y: Any, undecided: bool, book: Convention) -> tuple[bool, Any]:
    """Whether the row updates, and the factor in Δw = rate × factor × x."""
    if book.rule == "delta":
        return True, t - z
    if book.rule != "hebb" and y == t and not undecided:
        return False, 0
    return True, t - y if book.rule == "error" else 1 if t == 1 else -1


def updated(w: Vector, x: Vector, factor: Any, book: Convention) -> Vector:
    """w += rate × factor × x"""
    step = book.rate * factor
    if book.rule == "delta" and book.unit != 1:  # its factor is scaled as a sum is
        return tuple(wi + step * xi // book.unit for wi, xi in zip(w, x, strict=True))
    return tuple(wi + step * xi for wi, xi in zip(w, x, strict=True))


def take_step(row: int, w: Vector, x: Vector, t: Any, book: Convention) -> Step:
    y, undecided = output_for(z := weighted_sum(w, x), book)
    updates, factor = teaching(t, z, y, undecided, book)
    return Step(row, w, z, y, updates, factor, updated(w, x, factor, book) if updates else w)


def respond(w: Vector, x: Sequence[Any], book: Convention) -> tuple[Any, int, bool]:
    z = weighted_sum(w, x)
    return z, *output_for(z, book)
