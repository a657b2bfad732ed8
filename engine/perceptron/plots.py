"""The perceptron's input space, weight space, trajectories and diagram."""

from dataclasses import replace

import numpy as np

from engine.arrays import Floats
from engine.change import Change
from engine.charts import axes, curves, picked, series, signed_curves, span, two_of, xy
from engine.figures import Area, Arrows, Colour, Diagram, Handles, Label, Line, Mark, Plot, Points, Unit
from engine.geometry import is_squarish, line_across, region, snapped
from engine.numerals import FINE_STEPS, nice_ceiling, parse_number, show_exact
from engine.perceptron.learner import Perceptron
from engine.perceptron.shown import (
    OUTPUT_HIDDEN,
    PerceptronScene,
    epochs_in_view,
    shown,
    steps_of,
    weight_names,
)
from engine.perceptron.tables import with_table
from engine.run import Frame, Position
from engine.table import Box
from engine.text import tr

PATH_STEPS = 400


def _colour(output: int) -> Colour:
    return "high" if output == 1 else "low"


def _sum_minus_threshold(learner: Perceptron, weights: Floats, fixed: Floats, across: int, up: int) -> Floats:
    """(c, a, b) with z − θ = c + a·x + b·y on the slice through the inputs `fixed`."""
    w, others = np.append(weights[1:], 0), np.append(fixed, 0)
    others[[across, up]] = 0
    constant = weights[0] * learner.settings.bias_input + w @ others - float(learner.settings.threshold)
    return np.array([constant, w[across], w[up]])


def _row_marks(scene: PerceptronScene, points: Floats, in_slice: np.ndarray) -> list[Mark]:
    learner, (step, _hidden, weights) = scene.learner, shown(scene.frame)
    size, marks = (15 if len(points) <= 30 else 7), list[Mark]()
    if not scene.look.get("hide"):
        answers = [learner.respond(weights, x) for x in learner.scaled.rows]
        ties = [
            row
            for row, answer in enumerate(answers)
            if answer[0] == learner.scaled.threshold and in_slice[row]
        ]
        for row in ties[:30] if any(weights[1:]) else ():
            _z, y, undecided = answers[row]
            text = tr("on the line: undecided") if undecided else tr("on the line: y = {y}", y=show_exact(y))
            marks += [
                Points(
                    points[[row]], "muted" if undecided else _colour(y), "diamond", 2.6 * size, hollow=True
                )
            ]
            marks += [Label(points[row, 0], points[row, 1], text)] if len(ties) <= 4 else []
        wrong = [
            row for row, (_z, y, undecided) in enumerate(answers) if undecided or y != learner.targets[row]
        ]
        marks.append(Points(points[wrong], "bad", size=1.7 * size, hollow=True, name=tr("wrong")))
    for target in (1, learner.low):
        chosen = np.array(learner.targets) == target
        labels = learner.table.labels
        name = labels[target] if 0 <= target < len(labels) else f"t = {show_exact(target)}"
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
    learner, table = scene.learner, scene.learner.table
    extents = plot.x.high - plot.x.low, plot.y.high - plot.y.low
    tools = {
        "move": tr("Move points"),
        "high": tr("Add t = 1"),
        "low": tr("Add t = {low}", low=show_exact(learner.low)),
    }
    tool = picked(scene.look, "tool", tools | {"erase": tr("Erase points")}, tr("Tool"))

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


def regions(scene: PerceptronScene) -> Plot:
    learner, (step, hidden, weights) = scene.learner, shown(scene.frame)
    x, names = learner.table.values[:, :-1], learner.table.names[:-1]
    across, up, controls = two_of(scene.look, "slice", names) if len(names) > 1 else (0, 1, [])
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
    if hidden >= OUTPUT_HIDDEN:
        marks.clear()  # the shading would give the output away
    for ghost in (ghost for ghost in scene.pinned if ghost.learner.inputs == learner.inputs):
        old = _sum_minus_threshold(ghost.learner, ghost.learner.floats(ghost.state), fixed, across, up)
        name = f"({', '.join(ghost.learner.shown(ghost.state))})"
        marks.append(Line(line_across(box, *old), "muted", 5, name=name, opacity=0.45))
    if step and step.mistake and not hidden:
        old = _sum_minus_threshold(learner, learner.floats(step.before), fixed, across, up)
        marks.append(Line(line_across(box, *old), "muted", dashed=True, name=tr("before")))
    line = line_across(box, *plane)
    marks += [Line(line, width=3), *_row_marks(scene, points, (x[:, rest] == fixed[rest]).all(axis=1))]

    notes = []
    if rest:
        where = ", ".join(f"{names[d]} = {show_exact(fixed[d])}" for d in rest[:3]) + ", …" * (len(rest) > 3)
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


def _path(frame: Frame[Perceptron]) -> tuple[Floats, Floats]:
    """Times in epochs and the weights then: row by row of late, and epoch by epoch before that."""
    learner, rows = frame.learner, len(frame.learner.table)
    epochs = epochs_in_view(frame, frame.position.epoch, max(PATH_STEPS, 2 * rows))
    taken = max(0, (len(epochs) - 1) * rows + frame.step - bool(frame.position.hidden))
    earlier = frame.run.history.until(epochs.start - 1)
    earlier = earlier[np.unique(np.linspace(0, len(earlier) - 1, 100).astype(int))]
    steps = steps_of(frame, epochs)[:taken]
    stride = 1 + max(0, len(steps) - 1) // (PATH_STEPS if learner.inputs < 5 else 100)
    chosen = range(len(steps) - 1, -1, -stride)[::-1]
    times = np.concatenate([earlier[:, 0], epochs.start - 1 + (np.array(chosen) + 1) / rows])
    return times, np.vstack([earlier[:, 3:], *(learner.floats(steps[index].after) for index in chosen)])


def trajectories(scene: PerceptronScene) -> Plot:
    lines = []
    for frame in (*scene.pinned, scene.frame):
        times, weights = _path(frame)
        for index, name in enumerate(weight_names(frame.learner)):
            line = Line(xy(times, weights[:, index]), index, name=name if frame.learner.inputs < 9 else "")
            lines.append(line if frame is scene.frame else replace(line, width=5, opacity=0.25, name=""))
    return signed_curves(lines, tr("perceptron::epoch"), tr("weight"))


def _solutions(learner: Perceptron, weights: Floats, box: Box, across: int, up: int) -> Floats:
    """The weights on this slice that get every row right."""
    s, others = learner.settings, weights.copy()
    others[[across, up]] = 0
    x = np.insert(learner.table.values[:, :-1], 0, s.bias_input, axis=1)
    sign = np.where(np.array(learner.targets) == 1, 1, -1)
    constant = sign * (x @ others - float(s.threshold)) - float(s.band) * (s.tie == "undecided")
    strict = (s.tie == "undecided") | ((s.tie == "on") != (sign == 1))
    # A hair's breadth keeps an excluded edge from passing for a region.
    constant -= strict * 1e-9 * (box[1] - box[0])
    return region(box, np.column_stack([constant, sign * x[:, across], sign * x[:, up]]).tolist())


def weight_space(scene: PerceptronScene) -> Plot:
    learner, names, (_times, path) = scene.learner, weight_names(scene.learner), _path(scene.frame)
    across, up, controls = two_of(scene.look, "space", names, first=int(learner.inputs > 1))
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
    solutions = _solutions(learner, path[-1], box, across, up)
    moves = np.flatnonzero(np.diff(points, axis=0).any(axis=1))[-12:]
    marks: list[Mark] = [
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

    now = learner.shown(shown(scene.frame).weights)
    rest = [f"{name} = {now[index]}" for index, name in enumerate(names) if index not in (across, up)]
    notes = [tr("A slice at {where}.", where=", ".join(rest[:3]) + ", …" * (len(rest) > 3))] * bool(rest)
    notes += [tr("No solution on it.")] * (not len(solutions))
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
    shown_until = slice(None, -1 if scene.frame.position.hidden and not scene.frame.position.step else None)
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
    learner, (step, hidden, weights) = scene.learner, shown(scene.frame)
    values, texts = learner.floats(weights), learner.shown(weights)
    inputs = [
        Unit(name, learner.table.text(step.row, d) if step else "")
        for d, name in enumerate(learner.table.names[:-1])
    ]
    known = step is not None and hidden < OUTPUT_HIDDEN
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
    return Diagram(
        [inputs, [output]], [values[None, 1:]], lambda _l, _u, index: texts[index], edit=edit, note=note
    )
