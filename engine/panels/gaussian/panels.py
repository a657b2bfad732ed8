"""Views of one Gaussian network: its output, target, error, cross-section and centres."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from engine.core.arrays import Floats
from engine.core.geometry import xy
from engine.core.text import N_, tr
from engine.experiment.scenario import Panel
from engine.figures.change import Change
from engine.figures.charts import contour, sampled
from engine.figures.kinds import Axis, Figure, Line, Mark, Plot, Points, Scale
from engine.learners.gaussian.learner import GaussLearner
from engine.panels.gaussian.editing import editable, gaussians_grid
from engine.panels.gaussian.view_state import GaussScene, GaussViewState
from engine.panels.network import maps
from engine.panels.network.grids import WEIGHTS_EDITOR
from engine.panels.network.lens import Lens
from engine.panels.network.painting import paintable
from engine.panels.network.panels import truthfully
from engine.panels.network.unit_views import centre_map, gaussians_of
from engine.runs.run import Frame

TRUTH_SIDE = 128
SECTION_REACH = 0.03  # rows this near the cut, as a share of the height, are drawn on it


def cut_height(scene: GaussScene, lens: Lens) -> float:
    bottom, top = lens.box[2:]
    return float(bottom + (top - bottom) * (scene.view.cut or 0))


def cut_line(scene: GaussScene, lens: Lens) -> list[Mark]:
    """None where there is no cross-section to place."""
    if lens.net.inputs == 1 or scene.view.cut is None:
        return []
    return [Line(xy(lens.box[:2], cut_height(scene, lens)), "ink", 1, dashed=True, opacity=0.7)]


def cut_at(scene: GaussScene, share: float) -> Change:
    return scene.view.asking(lambda view: replace(view, cut=min(max(share, 0), 1)))


def with_cut(plot: Plot, scene: GaussScene, lens: Lens) -> Plot:
    if not (line := cut_line(scene, lens)):
        return plot
    bottom, top = lens.box[2:]
    return replace(
        plot,
        marks=[*plot.marks, *line],
        click=lambda _x, y: cut_at(scene, (y - bottom) / (top - bottom)),
    )


def _bumps(lens: Lens, learner: GaussLearner) -> tuple[list[Mark], Floats]:
    """Each weighted Gaussian on top of the bias, and the height of each peak."""
    x, (bias, *weights) = maps.along(lens, count=120), lens.net.block(lens.weights, 1)[0]
    bumps = learner.data.t_scaling.outward(bias + lens.net.values(lens.weights, lens.encode(x), 0) * weights)
    lines = [
        Line(xy(x[:, 0], bump), "high" if weight > 0 else "low", 1.5)
        for bump, weight in zip(bumps.T[:60], weights, strict=False)
    ]
    return [*lines], learner.data.t_scaling.outward(bias + np.array(weights))


def output(scene: GaussScene) -> Plot:
    if scene.learner.data.inputs > 2:
        return truthfully(scene, maps.regions)
    lens, plot = maps.lens_of(scene), maps.regions(scene)
    net = lens.net
    if net.inputs > 1:
        return paintable(with_cut(plot, scene, lens), scene)
    if len(net.layers) != 2 or not net.layers[0].radial or net.outputs > 1:
        return plot
    lines, peaks = _bumps(lens, scene.learner)
    peaks = np.clip(peaks, plot.y.low, plot.y.high)
    tops = Points(
        xy(lens.scaling.outward(net.centres(lens.weights))[:, 0], peaks), "accent", size=8, name=tr("centres")
    )
    marks = [*plot.marks[:-1], *lines, *plot.marks[-1:], tops]
    return editable(replace(plot, marks=marks), lens, scene, peaks)


def target_marks(frame: Frame[GaussLearner], lens: Lens, output: int = 0) -> list[Mark]:
    truth = frame.learner.truth
    if truth is None:
        return maps.data_marks(frame, lens, test=True, output=output)
    scale = maps.output_scale(frame.learner.data)
    return [sampled(lambda points: truth(lens.placed(points)), lens.box, scale, TRUTH_SIDE)]


def target_scale(learner: GaussLearner, output: int = 0) -> Scale | None:
    return (
        None if learner.data.classes else replace(maps.output_scale(learner.data, output), label=tr("target"))
    )


def target(scene: GaussScene) -> Plot:
    lens = maps.lens_of(scene)
    if lens.net.inputs == 1:
        return section(scene)
    output, choices = maps.shown_output(scene.learner.data, scene.view)
    plot = lens.plot(target_marks(scene.frame, lens, output), target_scale(scene.learner, output))
    return paintable(with_cut(replace(plot, controls=[*plot.controls, *choices]), scene, lens), scene)


def error_scale(learner: GaussLearner, output: int = 0) -> Scale:
    scale = maps.output_scale(learner.data, output)
    return Scale((scale.low - scale.high) / 2, (scale.high - scale.low) / 2, tr("output − target"))


def error_marks(frame: Frame[GaussLearner], lens: Lens, most: int = 96, output: int = 0) -> list[Mark]:
    learner, data, scale = frame.learner, frame.learner.data, error_scale(frame.learner, output)
    if (truth := learner.truth) and data.inputs > 1:
        state = frame.state
        return [
            sampled(lambda x: learner.outputs(state, x)[:, 0] - truth(x), lens.box, scale, lens.side(most))
        ]
    rows = maps.sample(np.arange(len(data.x)), 600)
    errors = learner.fitted(frame.state, data.x[rows])[:, output] - data.t[rows, output]
    places = lens.projected(data.x[rows]) if data.inputs > 1 else xy(data.x[rows, 0], errors)
    return [Points(places, size=6, shades=(errors, scale))]


def error(scene: GaussScene) -> Plot:
    lens, (output, choices) = maps.lens_of(scene), maps.shown_output(scene.learner.data, scene.view)
    plot = lens.plot(
        error_marks(scene.frame, lens, output=output), scale := error_scale(scene.learner, output)
    )
    plot = replace(plot, controls=[*plot.controls, *choices])
    if lens.net.inputs > 1:
        return with_cut(plot, scene, lens)
    return replace(plot, y=Axis(scale.label, scale.low, scale.high), equal=False, scale=None)


def section(scene: GaussScene) -> Plot:
    lens, first, data = maps.lens_of(scene), scene.learner, scene.learner.data
    height, (output, choices) = cut_height(scene, lens), maps.shown_output(data, scene.view)
    x, marks = maps.along(lens, height), list[Mark]()
    across = x[:, lens.dimensions[0]]
    if first.truth:
        marks.append(Line(xy(across, first.truth(x)), "faint", 6, name=tr("target")))
    else:
        points = lens.projected(data.x)
        near = (np.abs(points[:, 1] - height) <= SECTION_REACH * (lens.box[3] - lens.box[2])) | (
            data.inputs == 1
        )
        rows = maps.sample(np.flatnonzero(near), 300)
        dots = xy(points[rows, 0], data.t[rows, output])
        taught = np.isin(rows, first.rows_in(scene.frame.position.epoch)[0])
        marks.append(Points(dots[taught], "muted", size=6, name=tr("data")))
        if len(data.test) or first.settings.withhold != "nothing":
            marks.append(Points(dots[~taught], "muted", size=6, hollow=True, name=tr("not taught")))
    for index, frame in enumerate(scene.frames):
        y = frame.learner.fitted(frame.state, x)[:, output]
        marks.append(Line(xy(across, y), index, 2.5, name=frame.learner.label))
    where = {1: "", 2: tr("Along the dashed line; click a map to move it.")}
    note = where.get(data.inputs, tr("Along the dashed line under Target; click there to move it."))
    axis, note = maps.value_axis(data, output), maps.class_note(data) or note
    return Plot(lens.axes[0], axis, marks, controls=choices, note=note)


@lru_cache(1)
def _outline(learner: GaussLearner) -> list[Mark]:
    """Of a built-in target: between any two of its levels lies one of these."""
    if learner.truth is None or learner.data.inputs != 2:
        return []
    field = sampled(learner.truth, learner.data.box(0, 1), None, 200)
    # At a jump, several would lie on one edge.
    apart = {np.count_nonzero(field.values > level): level for level in (-0.27, 0.27, -0.07, 0.07)}
    return [contour(field, level, "accent", 2) for level in apart.values()]


def centres(scene: GaussScene) -> Figure:
    lens = maps.lens_of(scene)
    figure = centre_map(
        lens, scene.frame, scene.view, _outline(scene.learner), whole=scene.view.tool == "resize"
    )
    if not isinstance(figure, Plot):
        return figure
    if len(scene.learner.data.table) <= 30:
        on_top = Points(lens.projected(gaussians_of(lens)[0]), size=6)  # a centre may lie on a row
        figure = replace(
            figure, marks=[*figure.marks, *maps.data_marks(scene.frame, lens, test=False), on_top]
        )
    return editable(figure, lens, scene)


OUTPUT = Panel("regions", N_("Output"), output)
TARGET = Panel("target", N_("Target"), target)
ERROR_MAP = Panel("error-map", N_("Error"), error)
SECTION = Panel("section", N_("Section"), section)
CENTRES = Panel("centres", N_("Centre map"), centres)
_GRID = Panel("initial-gaussians", N_("Centres and widths"), gaussians_grid)
EDITORS: dict[str, Panel[GaussLearner, GaussViewState]] = {
    **WEIGHTS_EDITOR,
    "centres": _GRID,
    "widths": _GRID,
}
