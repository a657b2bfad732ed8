"""A supervised network's output over its inputs, with the data on it."""

from dataclasses import replace

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.geometry import line_across, span, xy
from engine.core.text import first_few, tr
from engine.figures.charts import contour, sampled
from engine.figures.kinds import (
    SHAPES,
    Axis,
    Colour,
    Control,
    Heat,
    Line,
    Mark,
    Plot,
    Points,
    Scale,
    Shape,
)
from engine.learners.network.dataset import Dataset
from engine.learners.network.learner import NetLearner
from engine.learners.network.models import unit_name
from engine.learners.network.units import UNIT_RANGES
from engine.panels.network.lens import Lens
from engine.panels.network.view_state import NetScene, NetViewState
from engine.runs.run import Frame

MOST_NAMED = 12  # classes in a legend: as many as there are colours
POINTS_DRAWN = 1000


def plane_of(learner: NetLearner, weights: Floats, across: int = 0, up: int = 1) -> Lens:
    data = learner.data
    box = (*data.box(0, 0)[:2], -1.0, 1.0) if data.inputs == 1 else data.box(across, up)
    inputs = data.names, data.x_scaling, data.encode, data.middle
    return Lens(learner.net, weights, box, *inputs, [across, up][: data.inputs])


def lens_of(scene: NetScene, weights: Floats | None = None, frame: Frame[NetLearner] | None = None) -> Lens:
    """Over the inputs that the user chose, and of the first run unless another's frame is given."""
    frame, view = frame or scene.frame, scene.view
    state, names = frame.state if weights is None else weights, frame.learner.data.names
    if len(names) == 1:
        return plane_of(frame.learner, state)
    across, up, controls = view.two_of(names, view.slice, lambda view, pair: replace(view, slice=pair))
    return replace(plane_of(frame.learner, state, across, up), controls=controls)


def shown_output(data: Dataset, view: NetViewState) -> tuple[int, list[Control]]:
    names = dict(enumerate(data.target_names))
    choice = view.choice(tr("Output"), names, view.output, lambda view, output: replace(view, output=output))
    return choice.value, [choice] if len(data.target_names) > 1 else []


def output_scale(data: Dataset, output: int = 0) -> Scale:
    if data.classes == 2:
        return Scale(data.class_values[0], data.class_values[1], tr("output"))
    if data.output in UNIT_RANGES and not data.classes and not data.t_scaling.changes_anything:
        return Scale(*UNIT_RANGES[data.output], tr("output"))
    low, high = float(data.t[:, output].min()), float(data.t[:, output].max())
    if data.table.canvas:
        high = max(-low, high, 0.1)
        low = -high
    low, high = span(low, high, 0) if high > low else span(low, high, 0.5)
    name = data.target_names[output]
    return Scale(low, high, tr("output") if data.table.canvas or name == "t" else name)


def class_colour(data: Dataset, index: int) -> Colour:
    return ("low", "high")[index] if data.is_binary else index


def class_shape(data: Dataset, index: int) -> Shape:
    return SHAPES[1 - index if data.classes == 2 else index % len(SHAPES)]


def sample(rows: Ints, most: int = POINTS_DRAWN) -> Ints:
    return rows[:: -(-len(rows) // most) or 1]


def row_marks(
    data: Dataset, rows: Ints, points: Floats, *, test: bool = False, output: int = 0
) -> list[Mark]:
    size = 14 if len(data.table) <= 30 else 7 if len(data.table) <= 600 else 4.5
    if not data.classes:
        shades = data.t[rows, output], output_scale(data, output)
        return [Points(points, shape="diamond" if test else "circle", size=size, shades=shades)]
    marks: list[Mark] = []
    for index, name in enumerate(data.class_names):
        shape = class_shape(data, index)
        chosen, label = points[data.class_of_row[rows] == index], name if data.table.labels else f"t = {name}"
        # Where both classes fall on one spot, the square shows round the circle.
        larger = 1.25 if shape == "square" and data.classes == 2 and size > 10 else 1
        marks.append(
            Points(
                chosen,
                class_colour(data, index),
                shape,
                size * larger,
                test,
                label if index < MOST_NAMED and not test else "",
            )
        )
    return marks


def class_key(data: Dataset) -> list[Mark]:
    """A legend alone, for a map with no points."""
    return row_marks(data, np.arange(0), xy([], [])) if data.classes else []


def class_note(data: Dataset) -> str:
    """What the numbers on an axis of classes stand for."""
    return first_few([f"{index} = {name}" for index, name in enumerate(data.table.labels)], 5)


def data_marks(frame: Frame[NetLearner], lens: Lens, *, test: bool, output: int = 0) -> list[Mark]:
    data = frame.learner.data
    training, held = sample(frame.learner.rows_in(frame.position.epoch)[0]), sample(data.test)
    marks = (
        row_marks(data, held, lens.projected(data.x[held]), test=True, output=output)
        if test and len(held)
        else []
    )
    return marks + row_marks(data, training, lens.projected(data.x[training]), output=output)


def output_map(learner: NetLearner, lens: Lens, output: int = 0, most: int = 96) -> Heat:
    data = learner.data

    def answers(points: Floats) -> Floats:
        y = lens.layer_at(points, len(lens.net.layers) - 1)
        return np.asarray(y.argmax(axis=1) if data.one_hot else data.t_scaling.outward(y)[:, output], float)

    scale = None if data.one_hot else output_scale(data, output)
    return replace(sampled(answers, lens.box, scale, lens.side(most)), finest=lens.finest)


def slice_note(lens: Lens) -> str:
    if len(lens.fixed) <= 2:
        return ""
    return tr("A slice with the other inputs at their means; points are projected onto it.")


def along(lens: Lens, height: float = 0.0, count: int = 240) -> Floats:
    """Rows of inputs on a horizontal line across the plane."""
    return lens.placed(xy(np.linspace(*lens.box[:2], count), height))


def value_axis(data: Dataset, output: int = 0) -> Axis:
    scale = output_scale(data, output)
    return Axis(scale.label, *span(scale.low, scale.high, 0.2))


def _curve(frame: Frame[NetLearner], lens: Lens, output: int) -> Plot:
    """With one input, the output is a curve through the data."""
    learner, data, x = frame.learner, frame.learner.data, along(lens)
    y = learner.fitted(lens.weights, x)
    training, test = sample(learner.rows_in(frame.position.epoch)[0]), sample(data.test)
    marks: list[Mark] = [
        Points(xy(data.x[training, 0], data.t[training, output]), "muted", size=6, name=tr("data"))
    ]
    if len(test):
        held = xy(data.x[test, 0], data.t[test, output])
        marks.append(Points(held, "muted", size=6, hollow=True, name=tr("test")))
    marks.append(Line(xy(x[:, 0], y[:, output]), "ink", 3, name=tr("output")))
    return Plot(lens.axes[0], value_axis(data, output), marks, note=class_note(data))


def regions(scene: NetScene, weights: Floats | None = None) -> Plot:
    frame, data, lens = scene.frame, scene.learner.data, lens_of(scene, weights)
    output, choices = shown_output(data, scene.view)
    if data.inputs == 1:
        return replace(_curve(frame, lens, output), controls=choices)
    field = output_map(scene.learner, lens, output, most=140 if len(data.table) < 30 else 96)
    marks: list[Mark] = [field]
    if data.is_binary:
        marks.append(contour(field, float(data.class_values.mean())))
    shows = {"training": tr("Training points")} | ({"all": tr("With test points")} if len(data.test) else {})
    points = scene.view.choice(
        tr("Points shown"),
        shows | {"none": tr("No points")},
        scene.view.points,
        lambda view, shown: replace(view, points=shown),
    )
    notes, rows = [slice_note(lens)], frame.learner.rows_in(frame.position.epoch)[0]
    if points.value == "none":
        marks += class_key(data)
    else:
        marks += data_marks(frame, lens, test=points.value == "all", output=output)
        if len(rows) > POINTS_DRAWN:
            notes.append(
                tr(
                    "{shown} of {count} points are drawn.",
                    shown=f"{len(sample(rows)):,}",
                    count=f"{len(rows):,}",
                )
            )
    controls = [*lens.controls, *choices, *([points] if len(data.table) > 30 else [])]
    return replace(lens.plot(marks, field.scale, " ".join(notes).strip()), controls=controls)


def unit_lines(lens: Lens) -> list[Mark]:
    """Where each unit of the first layer has z = 0."""
    net = lens.net
    if net.inputs != 2 or len(lens.fixed) != 2 or len(net.layers) == 1 or net.layers[0].units > 8:
        return []
    marks: list[Mark] = []
    for unit, (bias, *w) in enumerate(net.block(lens.weights, 0)):
        slopes = np.array(w) / lens.scaling.size
        ends = line_across(lens.box, bias - slopes @ lens.scaling.shift, *slopes)
        marks.append(Line(ends, unit + 2, 3, dashed=True, name=unit_name(net, 0, unit)))
    return marks


def regions_with_lines(scene: NetScene) -> Plot:
    plot = regions(scene)
    lines = unit_lines(lens_of(scene))
    return replace(plot, marks=[*plot.marks[:2], *lines, *plot.marks[2:]])
