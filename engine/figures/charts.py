"""Pieces of figures that every kind of learner uses: maps, curves and their axes."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from engine.core.arrays import Floats
from engine.core.geometry import Box, grid, xy
from engine.core.numerals import FINE_STEPS, nice_ceiling
from engine.core.text import tr
from engine.figures.kinds import (
    Area,
    Axis,
    Colour,
    Control,
    Field,
    Figure,
    Heat,
    Label,
    Line,
    Mark,
    Plot,
    Points,
    Scale,
    Toggle,
)
from engine.runs.history import evenly, thinned
from engine.runs.run import Frame

GHOST_COLOURS: tuple[Colour, ...] = "muted", 3, 7
CURVE_POINTS, BAND_POINTS, CONTOURS = 500, 16_384, 9


def heat(values: Floats, box: Box, scale: Scale | None, source: Field, *, smooth: bool = True) -> Heat:
    """From values that are already known on a square grid."""
    side = math.isqrt(values.size)
    return Heat(values.reshape(side, side), box, scale, smooth, source)


def sampled(source: Field, box: Box, scale: Scale | None, side: int, *, smooth: bool = True) -> Heat:
    return heat(source(grid(box, side)), box, scale, source, smooth=smooth)


def resampled(coarse: Heat, box: Box, columns: int, rows: int, wanted: Callable[[], bool]) -> Heat | None:
    """A part of a map at another resolution; or None, as soon as it is no longer wanted."""
    assert coarse.source
    left, right, bottom, top = box
    across = left + (right - left) * (np.arange(columns) + 0.5) / columns
    up = bottom + (top - bottom) * (np.arange(rows) + 0.5) / rows
    bands = []
    for heights in np.array_split(up, rows if coarse.finest else -(-rows * columns // BAND_POINTS)):
        if not wanted():
            return None
        bands.append(coarse.source(xy(across, heights[:, None])))
    return replace(coarse, values=np.concatenate(bands).reshape(rows, columns), box=box)


def contour(field: Heat, level: float, colour: Colour = "ink", width: float = 1.5) -> Line:
    """Where a map crosses a level, by marching squares."""
    above = field.values > level
    mixed = (
        (above[:-1, :-1] != above[1:, 1:])
        | (above[:-1, 1:] != above[1:, :-1])
        | (above[:-1, :-1] != above[:-1, 1:])
    )
    rows, columns = np.nonzero(mixed)
    ring = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
    heights = field.values[rows[:, None] + ring[:, 1], columns[:, None] + ring[:, 0]] - level
    cell, edge = np.nonzero(np.diff(heights > 0, axis=1))
    share = heights[cell, edge] / (heights[cell, edge] - heights[cell, edge + 1])
    places = xy(columns[cell], rows[cell]) + ring[edge] + share[:, None] * (ring[edge + 1] - ring[edge])
    left, right, bottom, top = field.box
    size = np.array([right - left, top - bottom]) / field.values.shape[::-1]
    return Line((left, bottom) + (places + 0.5) * size, colour, width, pairs=True, level=level)


def axes(box: Box, names: Sequence[str]) -> tuple[Axis, Axis]:
    return Axis(names[0], box[0], box[1]), Axis(names[1], box[2], box[3])


def series(frame: Frame[Any], column: int, among: int = 1) -> Floats:
    """(epoch, value) for one column of a frame's records, thinned with its extremes kept."""
    return thinned(frame.curve(column), min(CURVE_POINTS, 4 * CURVE_POINTS // among))


def time_axis(lines: Sequence[Line], label: str) -> Axis:
    return Axis(
        label, 0, nice_ceiling(max([10, *(line.points[-1, 0] for line in lines if len(line.points))]))
    )


def curves(
    lines: Sequence[Line],
    x_label: str,
    y_label: str,
    *,
    log: Toggle | None = None,
    top: float | None = None,
    behind: Callable[[Axis], Sequence[Mark]] = lambda _axis: (),
    controls: Sequence[Control] = (),
    note: str = "",
) -> Plot:
    """Quantities over time. Far below 0, a bad start must not flatten the rest."""
    x = time_axis(lines, x_label)
    marks = [*behind(x), *lines]
    outlines = (
        mark.corners if isinstance(mark, Area) else mark.points
        for mark in marks
        if isinstance(mark, Line | Area)
    )
    values = np.vstack([*outlines])[:, 1]
    largest = float(values.max(initial=0))
    if (values < 0).any():
        low = max(values.min(), 3 * np.quantile(values[values < 0], 0.25))
        high = nice_ceiling(largest, FINE_STEPS) if largest else 0
        return Plot(
            x, Axis(y_label, -nice_ceiling(-low, FINE_STEPS), high), marks, controls=controls, note=note
        )
    if log and log.value:
        high = math.log10(nice_ceiling(1.1 * max(largest, 1e-12), (1, 3)))
        low = -math.log10(
            nice_ceiling(1.1 / max(values[values > 0].min(initial=10.0**high), 1e-12), (1, 3.34))
        )
        y = Axis(y_label, min(low, high - 1), high, log=True)
        marks = [_logarithmic(mark, y.low) for mark in marks]
    else:
        y = Axis(y_label, 0, top or nice_ceiling(largest, FINE_STEPS))
    return Plot(x, y, marks, controls=[*controls, log] if log else controls, note=note)


def _logarithmic(mark: Mark, floor: float) -> Mark:
    def lifted(points: Floats) -> Floats:
        return xy(points[:, 0], np.log10(np.maximum(points[:, 1], 10.0**floor)))

    if isinstance(mark, Line | Points):
        return replace(mark, points=lifted(mark.points))
    return replace(mark, corners=lifted(mark.corners)) if isinstance(mark, Area) else mark


def signed_curves(lines: Sequence[Line], x_label: str, y_label: str, note: str = "") -> Plot:
    reach = nice_ceiling(1.05 * max(float(np.abs(line.points[:, 1]).max()) for line in lines), FINE_STEPS)
    return Plot(time_axis(lines, x_label), Axis(y_label, -reach, reach), lines, note=note)


def weight_trajectories(frame: Frame[Any], names: Sequence[str], count: int, x_label: str) -> Plot:
    """The watched weights, which follow the metrics in each record, out of `count` in all."""
    first, rows = 1 + len(frame.learner.metrics), evenly(frame.history, 2400 // max(len(names), 12))
    named = len(names) <= 9
    lines = [
        Line(rows[:, [0, first + index]], index, 2 if named else 1, name=name, in_legend=named)
        for index, name in enumerate(names)
    ]
    note = (
        tr("{shown} of {count} weights", shown=len(names), count=f"{count:,}") if len(names) < count else ""
    )
    return signed_curves(lines, x_label, tr("weight"), note)


def with_ghosts(plot: Figure, ghosts: Sequence[tuple[str, Figure]]) -> Figure:
    """The curves of pinned runs, each under its name, behind a plot of the same quantity."""
    for index, (name, ghost) in enumerate(ghosts):
        if not (isinstance(plot, Plot) and isinstance(ghost, Plot)) or (plot.y.label, plot.y.log) != (
            ghost.y.label,
            ghost.y.log,
        ):
            continue
        lines = [mark for mark in ghost.marks if isinstance(mark, Line) and isinstance(mark.colour, int)]
        marks = [
            replace(
                line,
                colour=GHOST_COLOURS[index] if len(lines) <= 3 else line.colour,
                dashed=len(lines) > 3 or line is not lines[0],
                width=1.5 if len(lines) <= 3 else 1,
                name=f"{name}: {line.name}" if line is not lines[0] else name,
                in_legend=line is lines[0],
            )
            for line in lines
        ]
        x, y = (
            replace(ours, low=min(ours.low, theirs.low), high=max(ours.high, theirs.high))
            for ours, theirs in ((plot.x, ghost.x), (plot.y, ghost.y))
        )
        plot = replace(plot, x=x, y=y, marks=[*marks, *plot.marks])
    return plot


def with_events(plot: Figure, events: Mapping[int, str]) -> Figure:
    """An upright line at each one's epoch, and the name of the last."""
    if not (events and isinstance(plot, Plot)):
        return plot
    lines = [Line(xy(epoch, [plot.y.low, plot.y.high]), "muted", 1, dashed=True) for epoch in events]
    name = Label(max(events), plot.y.high, events[max(events)])
    return replace(plot, marks=[*lines, *plot.marks, name])


def relief(losses: Field, box: Box, side: int, finest: int | None = None) -> list[Mark]:
    """Pale where the loss is low, with contours at even ratios."""
    field = sampled(lambda points: np.log10(losses(points) + 1e-12), box, None, side)
    high = float(field.values.max())
    low = min(max(float(np.quantile(field.values, 0.002)), high - 4), high - 1e-6)
    field = replace(field, scale=Scale(2 * low - high, high, tr("log₁₀ loss")), finest=finest)
    levels = np.linspace(low, high, CONTOURS + 2)[1:-1]
    return [field, *(contour(field, level, "muted", 1) for level in levels)]
