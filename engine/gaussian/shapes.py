"""Built-in target maps on the square ±1, with values within ±0.4."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.network.point_clouds import XOR
from engine.table import Table
from engine.text import mark

REACH = 0.4
CANVAS = (-1.0, 1.0, -1.0, 1.0)


class Shape(NamedTuple):
    title: str
    height: Callable[[Floats, Floats], Any]  # from 0 to 1
    inputs: int = 2

    def values(self, x: Floats) -> Floats:
        return np.asarray(REACH * (2.0 * self.height(x[:, 0], x[:, -1]) - 1))

    def new_values(self, x: Floats) -> Floats:
        """A related task: the same regions, whose values are no linear function of the old."""
        return np.interp(self.values(x), [-REACH, 0, REACH], [0.1, REACH, -REACH])


def _disc(x: Floats, y: Floats, a: float, b: float, radius: float) -> Any:
    return np.hypot(x - a, y - b) < radius


def _terraces(x: Floats, y: Floats) -> Any:
    return np.digitize(y + 0.3 * np.sin(4 * x) + 0.3 * x, [-0.35, 0.4]) / 2


def _peaks(x: Floats, y: Floats) -> Any:
    return 0.5 + 0.5 * (
        np.exp(-8 * ((x - 0.4) ** 2 + (y - 0.3) ** 2)) - np.exp(-4 * ((x + 0.4) ** 2 + (y + 0.3) ** 2))
    )


SHAPES = {
    "discs": Shape(
        mark("Two discs"), lambda x, y: _disc(x, y, -0.45, -0.4, 0.38) | _disc(x, y, 0.4, 0.4, 0.45)
    ),
    "ring": Shape(mark("Ring"), lambda x, y: _disc(x, y, 0.05, 0, 0.8) & ~_disc(x, y, 0.05, 0, 0.4)),
    "terraces": Shape(mark("Terraces"), _terraces),
    "checks": Shape(mark("Checks"), lambda x, y: (x + 0.3 * y > 0.1) ^ (y - 0.3 * x > -0.15)),
    "crescent": Shape(
        mark("Crescent"), lambda x, y: _disc(x, y, -0.05, 0, 0.8) & ~_disc(x, y, 0.35, 0.2, 0.6)
    ),
    "triangle": Shape(mark("Triangle"), lambda x, y: (y > -0.6) & (y < 2.2 * x + 1.1) & (y < 0.5 - 1.4 * x)),
    "peaks": Shape(mark("Peaks (smooth)"), _peaks),
    "ripples": Shape(mark("Ripples (smooth)"), lambda x, y: 0.5 + 0.5 * np.sin(4 * x) * np.cos(3 * y)),
    "wave": Shape(
        mark("Wave (one input)"), lambda x, _y: 0.5 + 0.33 * np.sin(5 * x) + 0.17 * np.cos(9 * x), 1
    ),
    "step": Shape(mark("Step (one input)"), lambda x, _y: (x > -0.35) - 0.5 * (x > 0.4), 1),
    "blank": Shape(mark("Blank, to paint on"), lambda x, _y: 0 * x),
}


def sampled(
    values: Callable[[Floats], Floats], inputs: int, points: int, noise: float, seed: int, draw: int = 0
) -> Table:
    random = np.random.default_rng([seed, 0, draw])
    x = random.uniform(-1, 1, (points, inputs)).round(4)
    t = values(x) + random.normal(0, REACH * noise, points)
    return Table.of(np.column_stack([x, t.round(4)]), canvas=CANVAS)


def target_table(name: str, points: int, noise: float, seed: int) -> Table:
    return XOR if name == "xor" else sampled(SHAPES[name].values, SHAPES[name].inputs, points, noise, seed)
