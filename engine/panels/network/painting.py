"""Brush and eraser: strokes on the input plane become a new table."""

import math
from dataclasses import replace

import numpy as np

from engine.core.arrays import Floats
from engine.core.geometry import Box, xy
from engine.core.numerals import show
from engine.core.table import MAX_ROWS, Table, too_many_rows
from engine.core.text import tr
from engine.figures.change import Change
from engine.figures.kinds import Plot
from engine.learners.network.dataset import Dataset
from engine.panels.network.maps import output_scale
from engine.panels.network.view_state import NetScene

RADIUS = 0.06  # of the plane's side
MOST_CLASSES = 6


def _dabs(path: Floats, size: Floats) -> Floats:
    """Evenly spaced points along a stroke, so that the pointer's speed does not matter."""
    travelled = np.concatenate([[0], np.cumsum(np.hypot(*(np.diff(path, axis=0) / size).T))])
    stops = np.arange(0, travelled[-1] + 1e-9, RADIUS / 3)
    return xy(np.interp(stops, travelled, path[:, 0]), np.interp(stops, travelled, path[:, 1]))


def painted(data: Dataset, box: Box, path: Floats, value: float | None) -> Table:
    """Without a value, erase. Classes get new points; quantities are repainted where there are points."""
    table = replace(data.given, test_rows=frozenset(data.used[data.test].tolist()))  # skipped rows stay
    low, high = np.array(box[::2]), np.array(box[1::2])
    dabs, touched = _dabs(path, high - low), np.zeros(len(table), bool)
    for dab in dabs:
        touched[data.used] |= np.hypot(*((data.x - dab) / (high - low)).T) < RADIUS
    if value is None:
        return table.with_rows(np.flatnonzero(~touched).tolist()) if touched.any() else data.given
    if not data.classes and touched.any():
        values = table.values.copy()
        values[touched, -1] = value
        fractions = {
            (row, at): exact for (row, at), exact in table.fractions.items() if at < 2 or not touched[row]
        }
        return replace(table, values=values, fractions=fractions)
    if len(table) + len(dabs) > MAX_ROWS:
        raise too_many_rows()
    scatter = np.random.default_rng(len(table)).normal(0, RADIUS / 3, dabs.shape) * (len(dabs) > 1)
    points = np.clip(dabs + scatter * (high - low), low, high)
    points = points.round(4 - math.floor(math.log10((high - low).min())))  # as long as a typed number
    return table.with_added_rows(np.column_stack([points, np.full(len(points), value)]))


def paintable(plot: Plot, scene: NetScene) -> Plot:
    data = scene.learner.data
    if data.inputs != 2 or len(data.given.names) > 3:
        return plot
    if data.classes:
        brushes = dict(zip(data.class_values.tolist(), data.table.labels or data.class_names, strict=False))
        if data.table.canvas and len(data.table) > 30 and data.classes < MOST_CLASSES:
            brushes[max(brushes) + 1] = tr("a new class")
    else:
        scale = output_scale(data)
        brushes = {level: show(level) for level in (scale.high, (scale.low + scale.high) / 2, scale.low)}
    tools: dict[float | str, str] = {
        "none": tr("No brush"),
        **{value: tr("Paint {name}", name=name) for value, name in brushes.items()},
        "erase": tr("Eraser"),
    }
    tool = scene.view.choice(
        tr("Tool"), tools, scene.view.brush, lambda view, brush: replace(view, brush=brush)
    )

    def stroke(path: Floats) -> Change:
        table = painted(data, data.box(0, 1), path, None if isinstance(tool.value, str) else tool.value)
        # A stray class of one or two points must not turn the task into regression.
        several = data.classes and len(np.unique(table.values[:, -1])) > 2
        return Change({"task": "classes"} if several else {"task": "auto"} if data.classes else {}, table)

    if tool.value == "none":
        return replace(plot, controls=[*plot.controls, tool])
    return replace(plot, controls=[*plot.controls, tool], stroke=stroke, click=None)
