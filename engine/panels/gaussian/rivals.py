"""Several models on one clock: their maps, curves and standings."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from engine.core.arrays import Floats
from engine.core.geometry import span, xy
from engine.core.numerals import show
from engine.core.text import tr
from engine.figures.change import Change
from engine.figures.charts import curves, sampled, series
from engine.figures.kinds import Axis, Figure, Gallery, Line, Mark, Plot, Points, Scale, Tile
from engine.learners.gaussian.learner import GaussLearner
from engine.panels.gaussian.panels import (
    cut_at,
    cut_line,
    error_marks,
    error_scale,
    section,
    target_marks,
    target_scale,
)
from engine.panels.gaussian.view_state import GaussScene
from engine.panels.network import maps
from engine.panels.network.captions import METRIC_NAMES
from engine.panels.network.lens import Lens
from engine.runs.run import Frame

SAMPLES = 96**2  # shared by the maps while they move
NUDGE = 0.01  # small, so that what moves is the network's first-order response


def error_of(frame: Frame[GaussLearner]) -> tuple[str, int]:
    """The metric to judge by, and its column: the test error where there is one."""
    name = next(name for name in ("test_mse", "mse", "test_loss", "loss") if name in frame.metrics)
    return name, frame.learner.metrics.index(name)


def error_label(frame: Frame[GaussLearner]) -> str:
    return tr(METRIC_NAMES[error_of(frame)[0]])


def current_error(frame: Frame[GaussLearner]) -> float:
    return frame.metrics[error_of(frame)[0]]


def _moved_scale() -> Scale:
    return Scale(-1, 1, tr("change, relative to the cross"))


def _moved(frame: Frame[GaussLearner], lens: Lens, point: Floats, x: Floats) -> Floats:
    """How one update at `point` moves the output at each x, as a share of its move at the point."""
    net, taught = lens.net, lens.encode(lens.placed(point[None]))
    after = frame.learner.taught(frame.state, taught[0], net.values(frame.state, taught)[0] + NUDGE)
    inputs = np.vstack([taught, lens.encode(x)])
    moved = (net.values(after, inputs) - net.values(frame.state, inputs))[:, 0]
    return np.nan_to_num(moved[1:] / (moved[0] or 1), posinf=0, neginf=0)


def _tile_marks(frame: Frame[GaussLearner], lens: Lens, mode: str, point: Floats, side: int) -> list[Mark]:
    learner, data = frame.learner, frame.learner.data
    if mode == "error":
        return error_marks(frame, lens, side)
    if data.inputs == 1:
        x, rows = maps.along(lens), maps.sample(learner.rows_in(frame.position.epoch)[0], 100)
        if mode == "teach":
            return [
                Line(xy(x[:, 0], _moved(frame, lens, point, x))),
                Points(xy(point[:1], 1), "ink", "cross", 14),
            ]
        dots = Points(xy(data.x[rows, 0], data.t[rows, 0]), "muted", size=4)
        return [dots, Line(xy(x[:, 0], learner.fitted(frame.state, x)[:, 0]))]
    if mode == "teach":
        moved = sampled(
            lambda x: _moved(frame, lens, point, lens.placed(x)), lens.box, _moved_scale(), lens.side(side)
        )
        return [moved, Points(point[None], "ink", "cross", 14)]
    few = maps.data_marks(frame, lens, test=False) if len(data.training) <= 60 else []
    dots_only = (replace(mark, size=5) for mark in few if isinstance(mark, Points))  # a tile is small
    return [maps.output_map(learner, lens, most=side), *dots_only]


def gallery(scene: GaussScene) -> Gallery:
    first, data = maps.lens_of(scene), scene.learner.data
    shows = {"output": tr("Outputs"), "error": tr("Errors"), "teach": tr("Teach one point")}
    mode = scene.view.choice(
        tr("Show"), shows, scene.view.show, lambda view, shown: replace(view, show=shown)
    )
    teaching = mode.value == "teach"
    low, size = np.array(first.box[::2]), np.array(first.box[1::2]) - first.box[::2]
    point = low + size * scene.view.taught
    line = [] if teaching else cut_line(scene, first)

    def click(_tile: int, x: float, y: float) -> Change:
        across, up = np.clip((np.array([x, y]) - low) / size, 0, 1).tolist()
        if teaching:
            return scene.view.asking(lambda view: replace(view, taught=(across, up)))
        return cut_at(scene, up) if line else Change()

    side = math.isqrt(SAMPLES // max(4, len(scene.frames)))

    def tile(frame: Frame[GaussLearner]) -> Tile:
        marks = _tile_marks(frame, maps.lens_of(scene, frame=frame), mode.value, point, side)
        return Tile(frame.learner.label, marks + line)

    tiles = list(map(tile, scene.frames))
    scales = {"output": maps.output_scale(data), "error": error_scale(scene.learner)}
    scale = _moved_scale() if teaching else scales[mode.value]
    figure = Gallery(tiles, *first.axes, scale, click, controls=[*first.controls, mode])
    if data.inputs == 1:  # a tile holds a curve
        note = tr("Click a plot: the curve shows what one update there moves.") if teaching else ""
        return replace(figure, y=Axis(scale.label, *span(scale.low, scale.high, 0.2)), scale=None, note=note)
    if teaching:
        note = tr("Click a map: colour shows what one update there moves. An even tint is the output's bias.")
        return replace(figure, note=note)
    if mode.value == "output" and data.classes:
        return replace(figure, scale=None, legend=maps.class_key(data))
    return figure


def target(scene: GaussScene) -> Figure:
    lens = maps.lens_of(scene)
    if lens.net.inputs == 1:
        return section(scene)
    taught = (
        maps.data_marks(scene.frame, lens, test=False) if scene.learner.settings.withhold != "nothing" else []
    )
    return lens.plot([*target_marks(scene.frame, lens), *taught], target_scale(scene.learner))


def error_curves(scene: GaussScene, style: Callable[[int, Line], Line] = lambda _index, line: line) -> Plot:
    lines = [
        style(
            index, Line(series(frame, error_of(frame)[1], len(scene.frames)), index, name=frame.learner.label)
        )
        for index, frame in enumerate(scene.frames)
    ]
    return curves(lines, tr("epoch"), error_label(scene.frame), log=scene.view.log_toggle())


def standing(frame: Frame[GaussLearner]) -> str:
    return tr("diverged") if frame.diverged else show(current_error(frame))
