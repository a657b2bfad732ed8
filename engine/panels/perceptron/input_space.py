"""The perceptron's rows and its line, and the tools that edit the rows there."""

from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from engine.core.arrays import Floats
from engine.core.geometry import is_squarish, line_across, principal_plane, region, snapped, span, xy
from engine.core.numerals import show_exact
from engine.core.text import first_few, tr
from engine.figures.change import Change
from engine.figures.charts import axes
from engine.figures.kinds import Area, Colour, Handles, Label, Line, Mark, Plot, Points
from engine.learners.perceptron.learner import Perceptron
from engine.panels.perceptron.shown import OUTPUT_UNREVEALED, PerceptronScene, rule_name, shown, with_table


def _colour(output: int) -> Colour:
    return "high" if output == 1 else "low"


def _sum_minus_threshold(learner: Perceptron, weights: Floats, fixed: Floats, across: int, up: int) -> Floats:
    """(c, a, b) with z − θ = c + a·x + b·y on the slice through the inputs `fixed`."""
    w, others = np.append(weights[1:], 0), np.append(fixed, 0)
    others[[across, up]] = 0
    constant = weights[0] * learner.settings.bias_input + w @ others - float(learner.settings.threshold)
    return np.array([constant, w[across], w[up]])


def _row_marks(scene: PerceptronScene, points: Floats, in_slice: np.ndarray) -> list[Mark]:
    learner, (step, unrevealed, weights) = scene.learner, shown(scene.frame)
    size, marks = (15 if len(points) <= 30 else 7), list[Mark]()
    if not scene.view.hide or (scene.frame.stop == "converged" and not unrevealed):
        answers = learner.answers(weights)
        ties = [
            row
            for row, answer in enumerate(answers)
            if answer[0] == learner.scaled.convention.threshold and in_slice[row]
        ]
        for row in ties[:30] if any(weights[1:]) else ():
            _z, y, undecided = answers[row]
            text = tr("on the line: undecided") if undecided else tr("on the line: y = {y}", y=show_exact(y))
            marks += [
                Points(
                    points[[row]], "muted" if undecided else _colour(y), "diamond", 2.6 * size, hollow=True
                )
            ]
            if len(ties) <= 4:
                marks.append(Label(points[row, 0], points[row, 1], text, clearance=1.7 * size))
        wrong = learner.wrong_rows(answers) if learner.has_classes else []
        marks.append(Points(points[wrong], "bad", size=1.7 * size, hollow=True, name=tr("wrong")))
    for target in (1, learner.low):
        chosen = np.array(learner.targets) == target
        labels = learner.table.labels
        name = labels[target] if 0 <= target < len(labels) else f"t = {show_exact(target)}"
        name = (
            name
            if learner.has_classes
            else f"t {'>' if target == 1 else '≤'} {show_exact(learner.settings.threshold)}"
        )
        style = Points(
            points[chosen & in_slice], _colour(target), "circle" if target == 1 else "square", size, name=name
        )
        marks += [
            replace(style, points=points[chosen & ~in_slice], size=0.6 * size, hollow=True, name=""),
            style,
        ]
    if step:
        marks.append(Points(points[[step.row]], "accent", size=2.3 * size, hollow=True))
    return marks


def _with_tools(
    plot: Plot, scene: PerceptronScene, points: Floats, fixed: Floats, dimensions: list[int]
) -> Plot:
    learner, table, view = scene.learner, scene.learner.table, scene.view
    extents = plot.x.high - plot.x.low, plot.y.high - plot.y.low
    tools = {
        "move": tr("Move points"),
        "high": tr("Add t = 1"),
        "low": tr("Add t = {low}", low=show_exact(learner.low)),
        "erase": tr("Erase points"),
    }
    tool = view.choice(tr("Tool"), tools, view.tool, lambda view, tool: replace(view, tool=tool))

    def place(x: float, y: float) -> dict[int, float]:
        return {
            d: snapped(value, extent) for d, value, extent in zip(dimensions, (x, y), extents, strict=False)
        }

    def move(row: int, x: float, y: float) -> Change:
        return with_table(
            learner, table.with_cells({(row, d): repr(value) for d, value in place(x, y).items()})
        )

    def remove(row: int) -> Change:
        return with_table(learner, table.without_row(row))

    def click(x: float, y: float) -> Change:
        if tool.value == "erase":
            distances = np.hypot(*((points - (x, y)) / extents).T)
            return remove(int(distances.argmin())) if distances.min() < 0.06 else Change()
        row = [*(dict(enumerate(fixed)) | place(x, y)).values(), 1 if tool.value == "high" else learner.low]
        return with_table(learner, table.with_added_rows([row]))

    if tool.value == "move":
        return replace(plot, controls=[*plot.controls, tool], handles=[Handles(points, move, remove)])
    return replace(plot, controls=[*plot.controls, tool], click=click)


@lru_cache(1)
def _along_the_spread(learner: Perceptron) -> Floats:
    return principal_plane(learner.table.values[:, :-1])[0][:, 0]


def _projection(scene: PerceptronScene) -> Plot:
    """Seen along the dividing plane, every row lies on the side of its own answer."""
    learner, (_step, unrevealed, weights) = scene.learner, shown(scene.frame)
    x, w = learner.table.values[:, :-1], learner.floats(weights)
    points = xy(w[0] * learner.settings.bias_input + x @ w[1:], _along_the_spread(learner))
    threshold = float(learner.settings.threshold)
    box = (
        *span(min(points[:, 0].min(), threshold), max(points[:, 0].max(), threshold), 0.1),
        *span(points[:, 1].min(), points[:, 1].max(), 0.1),
    )
    plane = np.array([-threshold, 1, 0])
    marks: list[Mark] = [Area(region(box, [plane]), "high"), Area(region(box, [-plane]), "low")]
    marks += [Line(line_across(box, *plane), width=3), *_row_marks(scene, points, np.ones(len(x), bool))]
    # A row's place would give its sum away.
    return Plot(
        *axes(box, ["z", tr("first principal direction")]), [] if unrevealed >= OUTPUT_UNREVEALED else marks
    )


def regions(scene: PerceptronScene) -> Plot:
    if scene.learner.inputs <= 2:
        return _slice(scene)
    return scene.view.slice_or(partial(_slice, scene), partial(_projection, scene))


def _slice(scene: PerceptronScene) -> Plot:
    learner, (step, unrevealed, weights) = scene.learner, shown(scene.frame)
    x, names = learner.table.values[:, :-1], learner.table.names[:-1]
    across, up, controls = (
        scene.view.two_of(names, scene.view.slice, lambda view, pair: replace(view, slice=pair))
        if len(names) > 1
        else (0, 1, [])
    )
    points = xy(x[:, across], x[:, up] if learner.inputs > 1 else 0)
    box = (
        *span(points[:, 0].min(), points[:, 0].max(), 0.3),
        *span(points[:, 1].min(), points[:, 1].max(), 0.3),
    )
    fixed, rest = x[step.row if step else 0], [d for d in range(learner.inputs) if d not in (across, up)]
    plane = _sum_minus_threshold(learner, learner.floats(weights), fixed, across, up)

    band = np.array([float(learner.settings.band) * (learner.settings.tie == "undecided"), 0, 0])
    marks: list[Mark] = []
    if plane.any():
        marks += [Area(region(box, [plane - band]), "high"), Area(region(box, [-plane - band]), "low")]
    elif learner.settings.tie != "undecided":
        marks.append(Area(region(box, []), "high" if learner.settings.tie == "on" else "low"))
    if unrevealed >= OUTPUT_UNREVEALED:
        marks.clear()  # the shading would give the output away
    for ghost in (ghost for ghost in scene.pinned if ghost.learner.inputs == learner.inputs):
        old = _sum_minus_threshold(ghost.learner, ghost.learner.floats(ghost.state.values), fixed, across, up)
        name = f"({', '.join(ghost.learner.shown(ghost.state.values))})"
        name = name if ghost.learner.settings.rule == learner.settings.rule else rule_name(ghost.learner)
        marks.append(Line(line_across(box, *old), "muted", 5, name=name, opacity=0.45))
    if step and step.updates and not unrevealed:
        old = _sum_minus_threshold(learner, learner.floats(step.before), fixed, across, up)
        marks.append(Line(line_across(box, *old), "muted", dashed=True, name=tr("before")))
    line = line_across(box, *plane)
    marks += [Line(line, width=3), *_row_marks(scene, points, (x[:, rest] == fixed[rest]).all(axis=1))]

    notes = []
    if rest:
        where = first_few([f"{names[d]} = {show_exact(fixed[d])}" for d in rest])
        notes.append(tr("A slice at {where}; hollow points lie off it.", where=where))
    if not any(weights):
        notes.append(tr("All weights are 0: no line yet."))
    elif not len(line):
        notes.append(
            tr("The line is out of view.") if plane[1:].any() else tr("These inputs' weights are 0: no line.")
        )
    equal = is_squarish(box) and learner.inputs > 1
    plot = Plot(
        *axes(box, [names[across], (*names, "")[up]]), marks, equal, controls=controls, note=" ".join(notes)
    )
    return _with_tools(plot, scene, points, fixed, [across, up][: learner.inputs])
