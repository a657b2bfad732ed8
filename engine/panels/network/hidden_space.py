"""The rows as the last hidden layer sees them."""

from dataclasses import replace

import numpy as np

from engine.core.arrays import Floats
from engine.core.geometry import Box, line_across, region, span
from engine.core.numerals import nice_ceiling, show
from engine.core.text import tr
from engine.figures.charts import axes
from engine.figures.kinds import (
    Area,
    Figure,
    Label,
    Line,
    Mark,
    Plot,
    Prose,
)
from engine.learners.network.learner import NetLearner
from engine.learners.network.models import unit_name
from engine.learners.network.units import UNIT_RANGES
from engine.panels.network.maps import row_marks, sample
from engine.panels.network.view_state import NetScene


def _output_halves(learner: NetLearner, weights: Floats, box: Box) -> list[Mark]:
    """Over two hidden units the output is a single line."""
    line = learner.net.block(weights, -1)[0].copy()
    line[0] -= learner.data.boundary if learner.data.output in ("linear", "relu", "leaky-relu") else 0
    if not line.any() or learner.data.output == "gaussian":
        return []
    return [
        Area(region(box, [line]), "high"),
        Area(region(box, [-line]), "low"),
        Line(line_across(box, *line), width=2.5),
    ]


def _row_labels(x: Floats, points: Floats, extent: float) -> list[Label]:
    """Each row's inputs by its point. Points whose labels would collide share one."""
    spots: list[list[int]] = []
    room = extent * np.array([0.25, 0.1])
    for row, point in enumerate(points):
        if spot := next((spot for spot in spots if (np.abs(points[spot[0]] - point) < room).all()), None):
            spot.append(row)
        else:
            spots.append([row])
    labels = []
    for rows in spots:
        across, up = points[rows].mean(axis=0)
        labels.append(Label(across, up, " ".join(f"({','.join(map(show, x[row, :4]))})" for row in rows)))
    return labels


def hidden_space(scene: NetScene) -> Figure:
    learner, net, data = scene.learner, scene.learner.net, scene.learner.data
    state, last = scene.frame.state, len(net.layers) - 2
    if last < 0:
        return Prose(tr("This network has no hidden units."))
    units, rows = net.layers[last].units, sample(data.training, 300)
    names = [unit_name(net, last, unit) for unit in range(units)] + ([""] if units == 1 else [])
    across, up, controls = scene.view.two_of(
        names, scene.view.hidden_pair, lambda view, pair: replace(view, hidden_pair=pair)
    )
    hidden = np.pad(net.values(state, data.encoded_inputs(rows), last), [(0, 0), (0, 1)])[:, [across, up]]
    reach = nice_ceiling(float(np.abs(hidden).max()))
    low, high = UNIT_RANGES.get(net.layers[last].activation, (-reach * (hidden.min() < 0), reach))
    ends = span(low, high, 0.2)
    box = (*ends, *ends)
    marks = _output_halves(learner, state, box) if units == 2 and data.is_binary else []
    marks += row_marks(data, rows, hidden)
    if len(rows) <= 8:
        marks += _row_labels(data.x[rows], hidden, ends[1] - ends[0])
    note = tr("Two of the last hidden layer's {count} units.", count=units) if units > 2 else ""
    return Plot(*axes(box, [names[across], names[up]]), marks, True, controls=controls, note=note)
