"""A family of maps with jumps: curved and straight edges, thin and small parts, and three or four levels."""

from typing import Any

import numpy as np

from engine.core.arrays import Floats
from engine.core.geometry import grid

PARTS = 5
ELLIPSE, BOX, WAVY_BAND, THIN_BAR, SMALL_DISC, CORNER = range(6)
SHAPE = PARTS, 7  # for each part: its kind, level, centre, angle and two sizes
LEAST_SPREAD = 0.25  # of the heights, so that no map is all but flat


def _covers(part: Floats, x: Floats, y: Floats) -> Any:
    kind, _level, a, b, angle, long, wide = part
    u, v = (
        (x - a) * np.cos(angle) + (y - b) * np.sin(angle),
        (y - b) * np.cos(angle) - (x - a) * np.sin(angle),
    )
    if kind == ELLIPSE:
        return np.hypot(u / long, v / wide) < 1
    if kind == BOX:
        return (np.abs(u) < long) & (np.abs(v) < wide)
    if kind == WAVY_BAND:
        return np.abs(v - 0.2 * np.sin(8 * long * u)) < 0.6 * wide
    if kind == THIN_BAR:
        return (np.abs(u) < 0.3 + long) & (np.abs(v) < 0.04 + wide / 10)
    if kind == SMALL_DISC:
        return np.hypot(u, v) < 0.08 + wide / 4
    return (u > np.abs(v) * wide / long) & (kind == CORNER)


def heights(parts: Floats, x: Floats, y: Floats) -> Floats:
    """From 0 to 1. Later parts lie on top."""
    found = np.zeros(np.shape(x))
    for part in parts:
        found[_covers(part, x, y)] = part[1]
    return found


def drawn_parts(seed: int) -> Floats:
    rng, probes = np.random.default_rng([seed, 8]), grid((-1, 1, -1, 1), 24).T
    while True:
        count, steps = rng.integers(2, PARTS + 1), rng.integers(2, 4)
        parts = np.column_stack(
            [
                np.where(np.arange(PARTS) < count, rng.integers(CORNER + 1, size=PARTS), -1),
                rng.integers(1, steps + 1, PARTS) / steps,
                rng.uniform(-0.6, 0.6, (PARTS, 2)),
                rng.uniform(0, 2 * np.pi, PARTS),
                rng.uniform(0.3, 0.7, PARTS),
                rng.uniform(0.2, 0.5, PARTS),
            ]
        )
        if heights(parts, *probes).std() > LEAST_SPREAD:
            return parts
