"""Views of a net that is built by hand and learns nothing."""

from dataclasses import replace

import numpy as np

from engine.core.numerals import bracketed, show
from engine.core.text import tr
from engine.figures.change import Change
from engine.figures.kinds import Colour, Plot, Points, Sheet, Verdict
from engine.panels.by_hand import last_seen, step_sheet
from engine.panels.network import arithmetic, by_hand, maps
from engine.panels.network.arithmetic import Phase
from engine.panels.network.by_hand import HandScene
from engine.panels.network.calculation import forward_headings, row_cells
from engine.runs.run import Position


def regions(scene: HandScene) -> Plot:
    plot, working = by_hand.unanswered(maps.regions_with_lines(scene), scene), by_hand.worked(scene)[0]
    if working is None or scene.learner.net.inputs != 2:
        return plot
    return replace(plot, marks=[*plot.marks, Points(working.values[-1], "accent", size=34, hollow=True)])


def truth_table(scene: HandScene) -> Sheet:
    """It fills in as the rows go through."""
    learner, seen, done = scene.learner, last_seen(scene), by_hand.worked(scene)[1]
    passed, layers = learner.passed_forward(scene.frame.state), learner.net.layers
    cells = np.hstack([part[index] for index in range(len(layers)) for part in (passed.sums, passed.values)])
    revealed = sum(2 * layer.units for index, layer in enumerate(layers) if Phase("forward", index) in done)
    known = len(cells) if seen.ended else seen.step
    known -= bool(seen.unrevealed and seen.epoch == 1 and known != scene.frame.step)
    errors = np.abs(cells[:, -learner.net.outputs :] - passed.t) * learner.has_targets

    def tone(row: int, column: int) -> Colour | None:
        output = column - cells.shape[1] + learner.net.outputs
        return "bad" if output >= 0 and errors[row, output] >= 0.5 else None

    lines = len(cells), lambda row: [*row_cells(learner, row), *(show(value, 4) for value in cells[row])]
    sheet = step_sheet(scene, forward_headings(learner), lines, scene.frame.step - 1, revealed, known, tone)
    return replace(sheet, click=lambda row: Change(position=Position(1, row + 1)))


def premise(scene: HandScene) -> str:
    if (
        scene.learner.exercise == "example"
        and scene.learner.has_targets
        and scene.learner.net.widths == [2, 2, 1]
    ):
        return tr("Nothing learns here. As built, h1 is OR, h2 is NAND, and y is their AND.")
    return tr("Nothing learns here: each row only passes forward.")


def _collapsed(scene: HandScene) -> str:
    """Linear hidden units multiply out to one unit."""
    net = scene.learner.net
    if len(net.layers) == 1 or scene.learner.settings.activation != "linear":
        return ""
    corners = np.vstack([np.zeros(net.inputs), np.eye(net.inputs)])
    bias, *ends = net.every_layer(scene.frame.state, corners, sums=True)[-1][:, 0]
    slopes = np.round(np.array(ends) - bias, 12)
    terms = (
        f"{bracketed(show(slope))}·{name}"
        for slope, name in zip(slopes, scene.learner.data.names, strict=True)
    )
    formula = " + ".join([show(bias), *terms])
    if slopes.any():
        return tr("Linear units collapse to the single line z = {formula}.", formula=formula)
    return tr("Linear units collapse to z = {formula}, the same everywhere.", formula=formula)


def verdict(scene: HandScene) -> Verdict:
    rows, metrics = len(scene.learner.data.table), scene.frame.metrics
    if scene.view.hide and scene.frame.position.order < Position(1).order:
        return Verdict("")
    if "accuracy" not in metrics:
        return Verdict(_collapsed(scene))
    right = round(metrics["accuracy"] * rows)
    text = tr("{right} of {rows} rows are right.", right=right, rows=rows)
    return Verdict(f"{text} {_collapsed(scene)}".strip(), "bad")


def caption(scene: HandScene) -> str:
    working, done = by_hand.worked(scene)
    if working is None:
        return tr("Press → to take the first row through the network, one stage at a time.")
    numbers = arithmetic.Arithmetic(scene.learner, working, scene.view.digits).of(done[-1])[1]
    lines = [equation.plain for equation in numbers]
    return "\n".join(";   ".join(lines[first : first + 2]) for first in range(0, min(4, len(lines)), 2))
