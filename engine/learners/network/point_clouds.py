"""The playground's built-in data, on the square ±6."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from engine.core.arrays import Floats
from engine.core.geometry import xy
from engine.core.table import Table
from engine.learners.givens import Givens

CANVAS = (-6.0, 6.0, -6.0, 6.0)
XOR = Table.of([(0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 0)])


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return xy(radius * np.cos(angle), radius * np.sin(angle))


def _circle(rng: Generator, label: Floats, classes: int) -> Floats:
    ring, thickness = classes - 1 - label, 5.4 / classes
    return _polar(
        thickness * (ring + rng.uniform(0.2 * (ring > 0), 0.85)), rng.uniform(0, 2 * np.pi, len(label))
    )


def _xor(rng: Generator, label: Floats, _classes: int) -> Floats:
    side = rng.choice([-1, 1], len(label))
    return rng.uniform(0.3, 5, (len(label), 2)) * xy(side, side * (1 - 2 * label))


def _clusters(rng: Generator, label: Floats, classes: int) -> Floats:
    return _polar(3.2, np.pi * (1.25 + 2 * label / classes)) + rng.normal(
        0, 1.2 / np.sqrt(classes), (len(label), 2)
    )


def _spiral(rng: Generator, label: Floats, classes: int) -> Floats:
    outwards, turns = rng.uniform(0, 1, len(label)), 3.5 / classes
    return _polar(0.4 + 4.8 * outwards, 2 * np.pi * (turns * outwards + label / classes))


def _moons(rng: Generator, label: Floats, _classes: int) -> Floats:
    upper = _polar(3.2, rng.uniform(0, np.pi, len(label))) - (1.6, 0.8)
    return upper * (2 * label[:, None] - 1) + rng.normal(0, 0.25, upper.shape)


def _hills(x: Floats) -> Floats:
    peaks = [
        (a, b, sign) for a, turn in ((-4, 1), (0, -1), (4, 1)) for b, sign in ((2.5, turn), (-2.5, -turn))
    ]
    cones = (sign * np.maximum(0, 1 - np.hypot(x[:, 0] - a, x[:, 1] - b) / 2) for a, b, sign in peaks)
    return np.asarray(sum(cones))


CLASSES: dict[str, Callable[[Generator, Floats, int], Floats]] = {
    "circle": _circle,
    "xor": _xor,
    "clusters": _clusters,
    "spiral": _spiral,
    "moons": _moons,
}
MANY_CLASSED = ("circle", "clusters", "spiral")
SURFACES: dict[str, Callable[[Floats], Floats]] = {"plane": lambda x: x.sum(axis=1) / 12, "hills": _hills}


def point_cloud(name: str, points: int, classes: int, noise: float, givens: Givens) -> Table:
    what = f"{points} points of {name}, {classes} classes, noise {noise}"
    rows = givens.drawn(what, (points, 3), lambda: _drawn(name, points, classes, noise, givens.seed))
    return Table.of(rows, canvas=CANVAS)


def _drawn(name: str, points: int, classes: int, noise: float, seed: int) -> Floats:
    """Noise moves each point after it has been given its target."""
    rng = np.random.default_rng([seed, 0])
    if name in SURFACES:
        x = rng.uniform(-6, 6, (points, 2))
        t = SURFACES[name](x)
    else:
        classes = classes if name in MANY_CLASSED else 2
        t = np.arange(points, dtype=float) % classes
        x = CLASSES[name](rng, t, classes)
    x = np.clip(x + rng.normal(0, 2.5 * noise, x.shape), -6, 6)
    return np.column_stack([x, t]).round(4)
