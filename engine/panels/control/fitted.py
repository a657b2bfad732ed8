"""Views of fitted value iteration."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from engine.core.arrays import Floats
from engine.core.geometry import grid, xy
from engine.core.numerals import nice_ceiling, show
from engine.core.text import tr
from engine.experiment.scenario import Scene
from engine.figures.charts import curves, heat, series
from engine.figures.kinds import Axis, Field, Line, Mark, Plot, Points, Scale, Verdict
from engine.figures.view_state import ViewState
from engine.learners.control.fitted import FittedIteration
from engine.learners.control.worlds import UNIT_SQUARE
from engine.panels.control.scenery import scenery_of, state_axes
from engine.panels.network.diagnosis import diverged

FittedScene = Scene[FittedIteration, ViewState]
SIDE = 64


@lru_cache(2)
def _maps_of(learner: FittedIteration) -> Any:
    states = grid(learner.world.box, SIDE)
    return learner.reader(states), learner.true_costs(states)


def _cost_plot(learner: FittedIteration, values: Floats, source: Field, *over: Mark) -> Plot:
    """On the true values' scale, unless a runaway fit would leave that as one flat colour."""
    world, low, high = learner.world, *np.quantile(values, [0.1, 0.9])
    low = -nice_ceiling(-values.min()) if low < -learner.typical / 2 else 0
    high = nice_ceiling(values.max()) if high > 2 * learner.typical else learner.typical
    scale = Scale(low, high, tr("cost to go"), diverging=False)
    marks = [heat(values, world.box, scale, source), *scenery_of(world).landmarks(), *over]
    return Plot(*state_axes(world), marks, world.box == UNIT_SQUARE, scale)


def value_map(scene: FittedScene) -> Plot:
    learner, state = scene.learner, scene.frame.state
    samples = Points(learner.samples[:600], "chalk", size=4.5)
    plot = _cost_plot(learner, _maps_of(learner)[0](state), lambda x: learner.reader(x)(state), samples)
    return replace(plot, note=tr("The fit, and its samples"))


def true_values(scene: FittedScene) -> Plot:
    return _cost_plot(scene.learner, _maps_of(scene.learner)[1], scene.learner.true_costs)


def against_truth(scene: FittedScene) -> Plot:
    learner, typical = scene.learner, scene.learner.typical
    points = xy(learner.truth, learner.targets(scene.frame.state))[:600]
    largest = float(abs(points[:, 1]).max())
    reach = nice_ceiling(largest) if largest > 1.25 * typical else 1.25 * typical
    y = Axis(tr("target"), -reach if points[:, 1].min() < -0.05 * reach else 0, reach)
    marks: list[Mark] = [
        Line(xy([0, reach], [0, reach]), "good", dashed=True, name=tr("exact")),
        Points(points, 0, size=5),
    ]
    return Plot(Axis(tr("true cost"), 0, 1.25 * typical), y, marks)


def error_curves(scene: FittedScene) -> Plot:
    lines = [
        Line(series(scene.frame, 0), 0, name=tr("RMS error")),
        Line(series(scene.frame, 1)[1:], 1, name=tr("largest change")),
    ]
    return curves(lines, tr("sweep"), tr("cost"), log=scene.view.log_toggle())


def caption(scene: FittedScene) -> str:
    error, change = map(show, scene.frame.metrics.values())
    return f"{tr('RMS error')} {error}     {tr('largest change')} {change}"


def verdict(scene: FittedScene) -> Verdict:
    frame, learner = scene.frame, scene.learner
    near, sweeps = frame.success, f"{frame.position.epoch:,}"
    if frame.stop == "diverged" and not frame.position.epoch:  # nothing has been fed back yet
        return diverged(0, learner.settings.rate)
    if frame.stop == "diverged":
        text = tr(
            "Diverged after {sweeps} sweeps: the fit's errors feed the next sweep's targets, and grow.",
            sweeps=sweeps,
        )
        is_averager = learner.settings.model == "knn"  # undiscounted, it can lose sight of the goal
        return Verdict(
            f"{text} {tr('Try more neighbours.') if is_averager else tr('Try an averager.')}", "bad"
        )
    if frame.stop == "converged":
        first = next(row[0] for row in frame.history if learner.converged(learner.named(row[1:])))
        text = tr("Converged in {sweeps} sweeps.", sweeps=f"{first:,.0f}")
        if near:
            return Verdict(text)
        return Verdict(f"{text} {tr('But it settled far from the true values.')}", "bad")
    if not (scene.at_limit or near):
        return Verdict(tr("Sweeping.") if frame.position.epoch else tr("Not trained yet: press Play."))
    if near:
        return Verdict(tr("Near the true values, but still moving after {sweeps} sweeps.", sweeps=sweeps))
    return Verdict(tr("Far from the true values and unsettled after {sweeps} sweeps.", sweeps=sweeps), "bad")


def premise(_scene: FittedScene) -> str:
    return tr(
        "Each sweep sets every target to the least cost + γ × fit(next state), 0 in the goal, and fits again."
    )
