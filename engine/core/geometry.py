"""Points, grids and scalings; and lines and half-planes in a box, exact where pixels would blur them."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from engine.core.arrays import Floats
from engine.core.numerals import nice_ceiling

Box = tuple[float, float, float, float]  # left, right, bottom, top


def xy(x: Any, y: Any) -> Floats:
    points = np.empty((*np.broadcast(x, y).shape, 2))
    points[..., 0], points[..., 1] = x, y
    return points.reshape(-1, 2)


def grid(box: Box, side: int) -> Floats:
    """The centres of side × side cells, row by row from the bottom."""
    middles = (np.arange(side) + 0.5) / side
    left, right, bottom, top = box
    return xy(left + (right - left) * middles, bottom + (top - bottom) * middles[:, None])


def span(low: float, high: float, margin: float = 0.15) -> tuple[float, float]:
    """A range round some values with round ends, so that it seldom moves."""
    size = (high - low) or max(1.0, abs(high))
    step = nice_ceiling(size / 10)
    return step * math.floor((low - margin * size) / step), step * math.ceil((high + margin * size) / step)


class Scaling(NamedTuple):
    """network's units = (user's units − shift) / size"""

    shift: Floats
    size: Floats

    @classmethod
    def none(cls, columns: int) -> "Scaling":
        return cls(np.zeros(columns), np.ones(columns))

    @classmethod
    def onto(cls, low: Floats, high: Floats, ends: tuple[float, float]) -> "Scaling":
        size = np.where(high > low, high - low, ends[1] - ends[0]) / (ends[1] - ends[0])
        return cls((low + high) / 2 - size * (ends[0] + ends[1]) / 2, size)

    @property
    def changes_anything(self) -> bool:
        return bool(self.shift.any() or (self.size != 1).any())

    def inward(self, values: Floats) -> Floats:
        shifted = values - self.shift
        return np.divide(shifted, self.size, out=shifted)

    def outward(self, values: Floats) -> Floats:
        return values * self.size + self.shift


def within_square(starts: Floats, ends: Floats, reach: float) -> Floats:
    """The two ends of what lies within ±reach of each segment that has any such part."""
    is_nearer = np.abs(ends).max(axis=1, keepdims=True) < np.abs(starts).max(axis=1, keepdims=True)
    near, far = np.where(is_nearer, ends, starts), np.where(is_nearer, starts, ends)
    with np.errstate(all="ignore"):
        crossings = (np.array([-reach, reach])[:, None, None] - near) / (far - near)
        enters, leaves = (
            crossings.min(axis=0).max(axis=1).clip(0),
            crossings.max(axis=0).min(axis=1).clip(max=1),
        )
        parts = near[:, None] + np.stack([enters, leaves], axis=1)[..., None] * (far - near)[:, None]
    parts = np.where(is_nearer[..., None], parts[:, ::-1], parts)
    is_precise = np.abs(near).max(axis=1) < 1e9 * reach
    return np.asarray(parts[(enters < leaves) & is_precise])


def region(box: Box, half_planes: Iterable[Sequence[float] | Floats]) -> Floats:
    """The corners of the part of the box where c + a·x + b·y ≥ 0 for every (c, a, b)."""
    left, right, bottom, top = box
    corners = [(left, bottom), (right, bottom), (right, top), (left, top)]
    for c, a, b in half_planes:
        heights = [c + a * x + b * y for x, y in corners]
        kept = []
        for index, (x, y) in enumerate(corners):
            (last_x, last_y), last, height = corners[index - 1], heights[index - 1], heights[index]
            if (last < 0) != (height < 0):
                share = last / (last - height)
                kept.append((last_x + share * (x - last_x), last_y + share * (y - last_y)))
            if height >= 0:
                kept.append((x, y))
        corners = kept
        if not corners:
            break
    return np.array(corners).reshape(-1, 2)


def line_across(box: Box, c: float, a: float, b: float) -> Floats:
    """The ends of c + a·x + b·y = 0 in the box; none if it misses the box or there is no line."""
    left, right, bottom, top, c, a, b = map(float, (*box, c, a, b))  # these overflow quietly, unlike numpy's
    ends = [(x, -(c + a * x) / b) for x in (left, right) if b] + [
        (-(c + b * y) / a, y) for y in (bottom, top) if a
    ]
    slack = 1e-9 * (right - left), 1e-9 * (top - bottom)
    inside = sorted(
        (x, y)
        for x, y in ends
        if left - slack[0] <= x <= right + slack[0] and bottom - slack[1] <= y <= top + slack[1]
    )
    return np.array([inside[0], inside[-1]] if inside else []).reshape(-1, 2)


def snapped(value: float, extent: float) -> float:
    """A pointer's place as a number that someone might have typed."""
    step = 10.0 ** np.floor(np.log10(nice_ceiling(extent / 30)))
    return float(f"{round(value / step) * step:.12g}") + 0.0


def is_squarish(box: Box) -> bool:
    """Whether the axes can share a scale. Metres against dollars cannot."""
    return 1 / 3 < (box[1] - box[0]) / (box[3] - box[2]) < 3


def principal_plane(x: Floats, *, one_unit: bool = False) -> tuple[Floats, Floats]:
    """The rows' places along their two principal directions, and each one's share of the variance."""
    x = x - x.mean(axis=0)
    x = x if one_unit else x / np.where((spread := x.std(axis=0)) > 0, spread, 1)
    variances, directions = np.linalg.eigh(x.T @ x)
    return x @ directions[:, :-3:-1], variances[:-3:-1] / (variances.sum() or 1)
