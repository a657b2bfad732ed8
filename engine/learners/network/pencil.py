"""One update as it is worked on paper, where each stage is written down before the next one reads it.

The passes that train cannot stop for that. What is written may be rounded, or be a student's own number.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.learners.network.activation import activated, through_slope
from engine.learners.network.net import Net
from engine.learners.network.optimisers import Optimiser, apply_gradient
from engine.learners.network.settings import NetSettings

Kind = Literal["sum", "value", "error", "delta", "gradient", "weight"]


@dataclass
class Working:
    """The numbers so far. A matrix has a row for each row of the batch, and a dict's keys are layers."""

    rows: Ints
    t: Floats
    rate: float
    before: Floats
    after: Floats
    values: dict[int, Floats]  # layer −1 is the inputs
    sums: dict[int, Floats] = field(default_factory=dict)
    deltas: dict[int, Floats] = field(default_factory=dict)
    errors: Floats = field(default_factory=lambda: np.zeros((0, 1)))
    gradients: dict[int, Floats] = field(default_factory=dict)  # shaped as the weights; without the penalty


Write = Callable[[Working, Kind, int, Floats], Floats]  # from a stage's numbers to those that go on


def as_they_are(_working: Working, _kind: Kind, _layer: int, numbers: Floats) -> Floats:
    return numbers


def is_textbook(settings: NetSettings, rows: int) -> bool:
    """Whether w − η × δ × x is the whole update."""
    return rows == 1 and settings.optimiser == "descent" and not settings.l1 and not settings.l2


def with_ones(x: Floats) -> Floats:
    return np.insert(x, 0, 1, axis=1)


def forward_pass(net: Net, working: Working, write: Write) -> None:
    for index, (layer, w) in enumerate(zip(net.layers, net.blocks(working.before), strict=True)):
        working.sums[index] = z = write(working, "sum", index, with_ones(working.values[index - 1]) @ w.T)
        working.values[index] = write(working, "value", index, activated(layer.activation, z))


def row_errors(settings: NetSettings, activation: str, t: Floats, y: Floats) -> Floats:
    if settings.loss != "cross-entropy":
        terms = settings.squares(t.shape[1]) * (t - y) ** 2 / 2
    else:
        terms = -t * np.log(np.maximum(y, 1e-300))
        terms -= 0 if activation == "softmax" else (1 - t) * np.log(np.maximum(1 - y, 1e-300))
    return np.asarray(terms.sum(axis=1, keepdims=True))


def backward_pass(net: Net, settings: NetSettings, working: Working, write: Write) -> None:
    last = len(net.layers) - 1
    t, y = working.t, working.values[last]
    working.errors = write(working, "error", last, row_errors(settings, net.layers[last].activation, t, y))
    errors = settings.squares(net.outputs) * (y - t)  # ∂E/∂y
    for index in range(last, -1, -1):
        if index < last or settings.loss != "cross-entropy":  # whose slope cancels the output's
            errors = through_slope(
                net.layers[index].activation, working.sums[index], working.values[index], errors
            )
        working.deltas[index] = delta = write(working, "delta", index, errors)
        errors = delta @ net.block(working.before, index)[:, 1:]


def update(net: Net, settings: NetSettings, optimiser: Optimiser, working: Working, write: Write) -> None:
    layers, rows, gradient = range(len(net.layers))[::-1], len(working.rows), net.zeros()
    for index in layers:
        g = working.deltas[index].T @ with_ones(working.values[index - 1])
        g /= 1 if settings.reduce == "sum" else rows
        g[:, 0] *= settings.learn_bias
        working.gradients[index] = g if is_textbook(settings, rows) else write(working, "gradient", index, g)
        net.block(gradient, index)[:] = working.gradients[index]
    apply_gradient(optimiser, working.rate, working.after, gradient[None])
    for index in layers:
        w = net.block(working.after, index)
        w[:] = write(working, "weight", index, w.copy())
