"""What the network answers for real rows: projected, counted by class, or against the true values."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.geometry import principal_plane, span, xy
from engine.core.text import quoted, tr
from engine.experiment.provenance import origin_of
from engine.figures.change import Change
from engine.figures.kinds import (
    Axis,
    Button,
    Colour,
    Figure,
    Gallery,
    Heat,
    Line,
    Mark,
    Plot,
    Points,
    Scale,
    Sheet,
    Tile,
)
from engine.learners.network.dataset import Dataset
from engine.panels.network import maps
from engine.panels.network.view_state import NetScene

ROWS_FITTED, IMAGES, LEAST_SIDE = 2000, 48, 5
LONGEST_NAME, FEW_WRONG = 14, 40


def _outputs(scene: NetScene, rows: Ints) -> Floats:
    return scene.learner.outputs_by_row(scene.frame.state)(rows)


def _side_of_image(data: Dataset) -> int:
    """If the inputs are a square of pixels."""
    side = math.isqrt(data.inputs)
    return side if side * side == data.inputs and side >= LEAST_SIDE else 0


@lru_cache(1)
def _principal_plane(data: Dataset) -> tuple[Ints, Floats, Floats]:
    rows = maps.sample(np.arange(len(data.x)), ROWS_FITTED)
    return rows, *principal_plane(data.x[rows], one_unit=bool(_side_of_image(data)))


def projection(scene: NetScene) -> Plot:
    data = scene.learner.data
    rows, places, shares = _principal_plane(data)
    y, size = _outputs(scene, rows), 9 if len(rows) <= 600 else 6
    x_axis, y_axis = (
        Axis(
            tr("principal direction {n} ({share})", n=at + 1, share=f"{shares[at]:.0%}"),
            *span(along.min(), along.max(), 0.04),
        )
        for at, along in enumerate(places.T)
    )
    if not data.classes:
        scale = maps.output_scale(data, output := maps.shown_output(data, scene.view)[0])
        dots = Points(places, size=size, shades=(data.t_scaling.outward(y)[:, output], scale))
        return Plot(
            x_axis, y_axis, [dots], scale=scale, note=tr("Each row has the colour of the network's answer.")
        )
    answers = data.classes_of(y)
    marks: list[Mark] = [
        Points(
            places[answers == index],
            maps.class_colour(data, index),
            maps.class_shape(data, index),
            size,
            name=name if index < maps.MOST_NAMED else "",
        )
        for index, name in enumerate(data.class_names)
    ]
    missed = places[answers != data.class_of_row[rows]]
    is_few = len(missed) <= FEW_WRONG  # many rings would merge, and hide the rows that are right
    wrong = Points(missed, "bad", size=size + 7 * is_few, hollow=is_few, name=tr("wrong"))
    return Plot(x_axis, y_axis, [*marks, wrong], note=tr("Each row has the colour of the network's answer."))


def _whose(data: Dataset) -> str:
    return tr("Test rows.") if len(data.test) else tr("Training rows.")


def _against_truth(scene: NetScene) -> Plot:
    data, rows = scene.learner.data, maps.sample(scene.learner.data.judged)
    output, choices = maps.shown_output(data, scene.view)
    true, answered = data.t[rows, output], data.t_scaling.outward(_outputs(scene, rows))[:, output]
    ends, name = span(true.min(), true.max(), 0.1), data.target_names[output]
    marks: list[Mark] = [Line(xy(ends, ends), "muted", 1, dashed=True), Points(xy(true, answered), 0, size=6)]
    axes = Axis(tr("true {name}", name=name), *ends), Axis(tr("predicted"), *ends)
    return Plot(*axes, marks, controls=choices, note=_whose(data))


def _choosing(scene: NetScene, cell: tuple[int, int] | None) -> Change:
    return scene.view.asking(lambda view: replace(view, cell=cell, cell_of=len(scene.learner.data.table)))


def _matrix(scene: NetScene, counts: Ints, note: str) -> Sheet:
    names, last = scene.learner.data.class_names, len(counts)
    short = [name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…" for name in names]
    names = short if len(set(short)) == last else names

    def share(index: int, among: Ints) -> str:
        return f"{counts[index, index] / among.sum():.0%}" if among.sum() else "–"

    def cell(row: int, column: int) -> str:
        if column <= last:
            return str(counts[row, column - 1]) if column else names[row]
        return share(row, counts[row] if column == last + 1 else counts[:, row])

    def tone(row: int, column: int) -> Colour | None:
        if not 1 <= column <= last:
            return "muted"
        return "faint" if not counts[row, column - 1] else "good" if row == column - 1 else "bad"

    def click(row: int, column: int) -> Change:
        return _choosing(scene, (row, column - 1)) if 1 <= column <= last else Change()

    how = tr("A row is a true class and a column an answer. Click a count to see its rows.")
    headings = [tr("true ↓  answer →") if last == 2 else "", *names, tr("recall"), tr("precision")]
    return Sheet(headings, last, cell, tone=tone, click_cell=click, grows=True, note=f"{note} {how}")


def _listed(scene: NetScene, rows: Ints, chances: Floats, answer: int) -> Figure:
    data, table = scene.learner.data, scene.learner.data.table
    if (side := _side_of_image(data)) and len(rows):
        scale, box = (
            Scale(float(data.x[rows].min()), float(data.x[rows].max()) + 1e-9, diverging=False),
            (0, 1, 0, 1),
        )
        tiles = [
            Tile(
                f"{table.line_of(row)}: {chance[answer]:.0%}",
                [Heat(data.x[row].reshape(side, side)[::-1], box, scale, False)],
            )
            for row, chance in zip(rows[:IMAGES].tolist(), chances, strict=False)
        ]
        return Gallery(tiles, Axis("", 0, 1), Axis("", 0, 1))

    origin = origin_of(table, len(table.names) - data.inputs)

    def cell(at: int, column: int) -> str:
        if column == 0:
            return str(table.line_of(rows[at]))
        if column <= data.classes:
            return f"{chances[at, column - 1]:.0%}"
        index = column - 1 - data.classes
        if origin.inputs[index].categories:
            return str(origin.given(table.values[rows[at]].tolist(), index) or "")
        return table.text(rows[at], origin.starts[index])

    chance_names = (f"P({name})" for name in data.class_names)
    return Sheet([tr("row"), *chance_names, *(each.name for each in origin.inputs)], len(rows), cell)


def answers(scene: NetScene) -> Figure:
    data = scene.learner.data
    if not data.classes:
        return _against_truth(scene)
    y = _outputs(scene, data.judged)
    cell = scene.view.cell if scene.view.cell_of in (None, len(data.table)) else None
    if cell is None or not all(0 <= index < data.classes for index in cell):
        return _matrix(scene, data.confusion(y), _whose(data))
    true, answer = cell
    chosen = (data.class_of_row[data.judged] == true) & (data.classes_of(y) == answer)
    note = tr(
        "Rows of class {true} that were answered {answer}: {count}. Each has its row number and probability.",
        true=quoted(data.class_names[true]),
        answer=quoted(data.class_names[answer]),
        count=f"{chosen.sum():,}",
    )
    back = Button(tr("Back"), lambda _row: _choosing(scene, None), "arrow-left")
    return replace(
        _listed(scene, data.judged[chosen], data.probabilities(y[chosen]), answer), controls=[back], note=note
    )
