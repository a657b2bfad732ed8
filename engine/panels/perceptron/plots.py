"""The perceptron's weights and mistakes: over time, in weight space and as a diagram."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from operator import mul
from typing import Any

import numpy as np

from engine.core.arrays import Floats
from engine.core.geometry import Box, region, snapped, xy
from engine.core.numerals import FINE_STEPS, nice_ceiling, parse_number, show_exact
from engine.core.text import first_few, tr
from engine.figures.change import Change
from engine.figures.charts import axes, curves, relief, series, signed_curves
from engine.figures.kinds import Area, Arrows, Diagram, Handles, Line, Mark, Plot, Points, Unit
from engine.learners.perceptron.learner import Perceptron
from engine.panels.perceptron.shown import (
    OUTPUT_UNREVEALED,
    PerceptronScene,
    epochs_in_view,
    shown,
    steps_of,
    weight_names,
)
from engine.runs.history import evenly
from engine.runs.run import Frame, Position

PATH_STEPS, LOOP_EPOCHS = 400, 10


def _path(frame: Frame[Perceptron]) -> tuple[Floats, Floats]:
    """Times in epochs and the weights then: row by row of late, and epoch by epoch before that."""
    learner, rows = frame.learner, len(frame.learner.table)
    epochs = epochs_in_view(frame, frame.position.epoch, max(PATH_STEPS, 2 * rows))
    taken = max(0, (len(epochs) - 1) * rows + frame.step - bool(frame.position.unrevealed))
    earlier = evenly(frame.run.history.until(epochs.start - 1), 100)
    steps = steps_of(frame, epochs)[:taken]
    stride = 1 + max(0, len(steps) - 1) // (PATH_STEPS if learner.inputs < 5 else 100)
    chosen = range(len(steps) - 1, -1, -stride)[::-1]
    times = np.concatenate([earlier[:, 0], epochs.start - 1 + (np.array(chosen) + 1) / rows])
    lately = learner.floats(tuple(w for index in chosen for w in steps[index].after)).reshape(
        -1, learner.columns
    )
    return times, np.vstack([earlier[:, 1 + len(learner.metrics) :][:, : learner.columns], lately])


def trajectories(scene: PerceptronScene) -> Plot:
    lines = []
    for frame in (*scene.pinned, scene.frame):
        times, weights = _path(frame)
        for index, name in enumerate(weight_names(frame.learner)):
            named = frame.learner.inputs < 9
            line = Line(xy(times, weights[:, index]), index, 2 if named else 1, name=name if named else "")
            lines.append(line if frame is scene.frame else replace(line, width=5, opacity=0.25, name=""))
    plot, epoch = signed_curves(lines, tr("perceptron::epoch"), tr("weight")), scene.frame.position.epoch
    if scene.frame.stop != "cycle" or epoch <= 2 * LOOP_EPOCHS or len(scene.learner.table) > LOOP_EPOCHS:
        return plot
    # Many turns of a loop would merge into solid bars.
    end = epoch - epoch % -(LOOP_EPOCHS // 2)
    x = replace(plot.x, low=end - LOOP_EPOCHS, high=end)
    shown = [replace(line, points=line.points[line.points[:, 0] >= x.low]) for line in lines]
    return replace(plot, x=x, marks=shown, note=tr("Only the latest epochs."))


def _solutions(
    learner: Perceptron, weights: Iterable[Any], box: Any, across: int, up: int, hair: Any
) -> Floats:
    """The weights on this slice that get every row right, in floats or in fractions, as `hair` is.

    A hair's breadth keeps an excluded edge from passing for a region.
    """
    s, number = learner.settings, type(hair)
    others = [0 if index in (across, up) else number(w) for index, w in enumerate(weights)]
    rows = (
        learner.exact_rows
        if number is Fraction
        else np.insert(learner.table.values[:, :-1], 0, s.bias_input, axis=1).tolist()
    )
    threshold, band = number(s.threshold), number(s.band) * (s.tie == "undecided")

    def demand(x: Sequence[Any], t: int) -> tuple[Any, Any, Any]:
        sign, strict = 1 if t == 1 else -1, s.tie == "undecided" or (s.tie == "on") != (t == 1)
        return (
            sign * (sum(map(mul, x, others)) - threshold) - band - strict * hair,
            sign * x[across],
            sign * x[up],
        )

    return region(box, map(demand, rows, learner.targets))


def _bowl(learner: Perceptron, weights: Floats, box: Box, free: list[int]) -> list[Mark]:
    """The squared error that the delta rule descends, on this slice."""
    x = np.insert(learner.table.values[:, :-1], 0, learner.settings.bias_input, axis=1)
    left = learner.table.values[:, -1] - np.delete(x, free, axis=1) @ np.delete(weights, free)
    terms = np.column_stack([left, -x[:, free]])
    products = terms.T @ terms

    def squares(points: Floats) -> Floats:
        mixes = np.insert(points, 0, 1, axis=1)
        return np.asarray(((mixes @ products) * mixes).sum(axis=1).clip(0))

    return relief(squares, box, 48)


def weight_space(scene: PerceptronScene) -> Plot:
    learner, names, (_times, path) = scene.learner, weight_names(scene.learner), _path(scene.frame)
    across, up, controls = scene.view.two_of(
        names, scene.view.space, lambda view, pair: replace(view, space=pair), first=int(learner.inputs > 1)
    )
    ghosts = [
        _path(ghost)[1][:, [across, up]] for ghost in scene.pinned if ghost.learner.inputs == learner.inputs
    ]
    points = path[:, [across, up]]
    seen, rate = np.vstack([points, *ghosts]), float(learner.settings.rate)
    # Room for the region of solutions, which tends to lie just beyond the path.
    reach = nice_ceiling(
        max(0.6 * np.ptp(seen, axis=0).max() + 0.75 * rate, 1e-9 * np.abs(seen).max()), FINE_STEPS
    )
    x, y = np.round((seen.min(axis=0) + seen.max(axis=0)) / 2 / (reach / 4)) * (reach / 4)
    box = (x - reach, x + reach, y - reach, y + reach)
    weights = shown(scene.frame).weights
    solutions = _solutions(learner, learner.floats(weights), box, across, up, float(2e-9 * reach))
    moves = np.flatnonzero(np.diff(points, axis=0).any(axis=1))[-12:]
    marks: list[Mark] = [
        *(
            _bowl(learner, learner.floats(weights), box, [across, up])
            if learner.settings.rule == "delta"
            else ()
        ),
        Area(solutions, "good", 0.3, name=tr("solutions")),
        *(Line(ghost, "muted", 5, opacity=0.35) for ghost in ghosts),
        Line(points, "muted", 1.5),
        Arrows(points[moves], points[moves + 1]),
        Points(points[:1], "ink", size=12, hollow=True, name=tr("start")),
        Points(points[-1:], "accent", size=11),
    ]

    def move(_index: int, x: float, y: float) -> Change:
        typed = {across: repr(snapped(x, 2 * reach)), up: repr(snapped(y, 2 * reach))}
        return Change(
            settings={"weights": [typed.get(index, old) for index, old in enumerate(learner.initial)]}
        )

    now = learner.shown(weights)
    rest = [f"{name} = {now[index]}" for index, name in enumerate(names) if index not in (across, up)]
    notes = [tr("A slice at {where}.", where=first_few(rest))] if rest else []
    if not len(solutions):
        far = Fraction(10**60)
        anywhere = _solutions(learner, learner.numbers(weights), (-far, far, -far, far), across, up, 1 / far)
        notes.append(tr("Its solutions lie out of view.") if len(anywhere) else tr("No solution on it."))
    x_axis, y_axis = axes(box, [names[across], names[up]])
    return Plot(
        x_axis,
        y_axis,
        marks,
        True,
        handles=[Handles(points[:1], move)],
        controls=controls,
        note=" ".join(notes),
    )


def errors(scene: PerceptronScene) -> Plot:
    shown_until = slice(
        None, -1 if scene.frame.position.unrevealed and not scene.frame.position.step else None
    )
    if "squared_error" in scene.learner.metrics:
        squares = Line(series(scene.frame, scene.learner.curve)[shown_until][1:], 0)
        return curves([squares], tr("perceptron::epoch"), "Σ(t − z)²", log=scene.view.log_toggle())
    lines = [
        Line(series(scene.frame, 1)[shown_until][1:], 0, name=tr("updates")),
        Line(series(scene.frame, 0)[shown_until], 1, dashed=True, name=tr("still wrong")),
    ]
    return curves(
        lines,
        tr("perceptron::epoch"),
        tr("rows"),
        top=nice_ceiling(len(scene.learner.table) + 1) if len(scene.learner.table) < 20 else None,
    )


def diagram(scene: PerceptronScene) -> Diagram:
    learner, (step, unrevealed, weights) = scene.learner, shown(scene.frame)
    values, texts = learner.floats(weights), learner.shown(weights)
    inputs = [
        Unit(name, learner.table.text(step.row, d) if step else "")
        for d, name in enumerate(learner.table.names[:-1])
    ]
    known = step is not None and unrevealed < OUTPUT_UNREVEALED
    output = Unit(
        "y",
        show_exact(step.y) if step and known else "",
        values[0],
        (1 if step.y == 1 else -1) if step and known else None,
    )

    def edit(_layer: int, _unit: int, index: int, text: str) -> Change:
        typed = [parse_number(text) if at == index else old for at, old in enumerate(learner.initial)]
        return Change(settings={"weights": typed}, position=Position())

    note = tr("Click a number to set its initial value.")
    if step and step.updates and not unrevealed:
        note = tr("y is from before this row's update; the weights are from after it.")
    return Diagram(
        [inputs, [output]], [values[None, 1:]], lambda _l, _u, index: texts[index], edit=edit, note=note
    )
