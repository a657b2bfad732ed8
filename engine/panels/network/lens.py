"""A network seen over a plane of its inputs: what the maps of every scenario are drawn through."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats
from engine.core.geometry import Box, Scaling, grid, is_squarish, xy
from engine.figures.charts import axes
from engine.figures.kinds import Axis, Control, Mark, Plot, Scale
from engine.learners.network.net import Net

MULTIPLIES_A_MAP, MULTIPLIES_AT_REST = 3_000_000, 10_000_000_000
WIDEST_MAP = 1200  # pixels, about as many as a view asks for


@dataclass(frozen=True)
class Lens:
    net: Net
    weights: Floats
    box: Box
    names: Sequence[str]
    scaling: Scaling
    encode: Callable[[Floats], Floats]
    fixed: Floats  # the inputs that the plane passes through
    dimensions: Sequence[int] = (0, 1)  # just one if there is one input
    controls: Sequence[Control] = ()

    def side(self, most: int = 96) -> int:
        """A resolution that the network can afford at sixty maps a second. At rest, the view refines it."""
        return min(most, max(most // 3, self._side_for(MULTIPLIES_A_MAP)))

    @property
    def finest(self) -> int | None:
        """For a network that would take more than a few seconds over every pixel."""
        return side if (side := self._side_for(MULTIPLIES_AT_REST)) < WIDEST_MAP else None

    def _side_for(self, multiplies: int) -> int:
        return math.isqrt(multiplies // (self.net.size + 10 * sum(self.net.widths)))

    def placed(self, points: Floats) -> Floats:
        """Points of the plane as whole rows of inputs."""
        if len(self.fixed) == len(self.dimensions):
            return points[:, : len(self.fixed)]
        rows = np.tile(self.fixed, (len(points), 1))
        rows[:, self.dimensions] = points
        return rows

    def inputs(self, side: int) -> Floats:
        return self.encode(self.placed(grid(self.box, side)))

    def layer_at(self, points: Floats, layer: int) -> Floats:
        """Its units' values at points of the plane; layer −1 is the inputs."""
        x = self.encode(self.placed(points))
        return x if layer < 0 else self.net.values(self.weights, x, layer)

    def projected(self, rows: Floats) -> Floats:
        return rows[:, self.dimensions] if len(self.dimensions) == 2 else xy(rows[:, 0], 0)

    @property
    def axes(self) -> tuple[Axis, Axis]:
        return axes(self.box, [*(self.names[d] for d in self.dimensions), ""])

    def plot(self, marks: Sequence[Mark], scale: Scale | None = None, note: str = "") -> Plot:
        return Plot(
            *self.axes,
            marks,
            len(self.dimensions) == 2 and is_squarish(self.box),
            scale,
            controls=self.controls,
            note=note,
        )
