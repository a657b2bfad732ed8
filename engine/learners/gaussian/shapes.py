"""Built-in target maps on the square ±1, with values within ±0.4."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from engine.core.arrays import Floats
from engine.core.table import Table
from engine.core.text import N_
from engine.learners.gaussian import random_maps
from engine.learners.givens import Givens

REACH = 0.4
RANDOM_TITLE = N_("A random map")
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
        N_("Two discs"), lambda x, y: _disc(x, y, -0.45, -0.4, 0.38) | _disc(x, y, 0.4, 0.4, 0.45)
    ),
    "ring": Shape(N_("Ring"), lambda x, y: _disc(x, y, 0.05, 0, 0.8) & ~_disc(x, y, 0.05, 0, 0.4)),
    "terraces": Shape(N_("Terraces"), _terraces),
    "checks": Shape(N_("Checks"), lambda x, y: (x + 0.3 * y > 0.1) ^ (y - 0.3 * x > -0.15)),
    "crescent": Shape(N_("Crescent"), lambda x, y: _disc(x, y, -0.05, 0, 0.8) & ~_disc(x, y, 0.35, 0.2, 0.6)),
    "triangle": Shape(N_("Triangle"), lambda x, y: (y > -0.6) & (y < 2.2 * x + 1.1) & (y < 0.5 - 1.4 * x)),
    "peaks": Shape(N_("Peaks (smooth)"), _peaks),
    "ripples": Shape(N_("Ripples (smooth)"), lambda x, y: 0.5 + 0.5 * np.sin(4 * x) * np.cos(3 * y)),
    "wave": Shape(N_("Wave (one input)"), lambda x, _y: 0.5 + 0.33 * np.sin(5 * x) + 0.17 * np.cos(9 * x), 1),
    "step": Shape(N_("Step (one input)"), lambda x, _y: (x > -0.35) - 0.5 * (x > 0.4), 1),
    "blank": Shape(N_("Blank, to paint on"), lambda x, _y: 0 * x),
}


def shape_of(name: str, givens: Givens) -> Shape | None:
    if name != "random":
        return SHAPES.get(name)
    parts = givens.drawn("random map", random_maps.SHAPE, lambda: random_maps.drawn_parts(givens.seed))
    return Shape(RANDOM_TITLE, partial(random_maps.heights, parts))


def sampled(name: str, points: int, noise: float, givens: Givens, *, new: bool = False) -> Table:
    """With `new`, other points of the related task."""
    shape = shape_of(name, givens)
    assert shape

    def draw() -> Floats:
        rng = np.random.default_rng([givens.seed, 0, int(new)])
        x = rng.uniform(-1, 1, (points, shape.inputs)).round(4)
        t = (shape.new_values if new else shape.values)(x) + rng.normal(0, REACH * noise, points)
        return np.column_stack([x, t.round(4)])

    what = f"{points} points of {'new values on ' * new}{name}, noise {noise}"
    return Table.of(givens.drawn(what, (points, shape.inputs + 1), draw), canvas=CANVAS)
