"""Views of a net that is built by hand and learns nothing."""

from dataclasses import replace

import numpy as np

from engine.core.numerals import bracketed, show
from engine.core.text import tr
from engine.figures.change import Change
from engine.figures.kinds import Plot, Points, Sheet, Verdict
from engine.learners.network.models import unit_name
from engine.panels.network import arithmetic, by_hand, maps
from engine.panels.network.view_state import NetScene
from engine.runs.run import Position

ROWS_LISTED = 1000


def regions(scene: NetScene) -> Plot:
    plot, working = maps.regions_with_lines(scene), by_hand.worked(scene)[0]
    if working is None or len(working.x) != 2:
        return plot
    return replace(plot, marks=[*plot.marks, Points(working.x[None], "accent", size=34, hollow=True)])


def truth_table(scene: NetScene) -> Sheet:
    net, data, x = scene.learner.net, scene.learner.data, scene.learner.training.x[:ROWS_LISTED]
    cells = np.hstack([x, *net.every_layer(scene.frame.state, x), data.t[:ROWS_LISTED]])
    units = [
        unit_name(net, index, unit) for index, layer in enumerate(net.layers) for unit in range(layer.units)
    ]
    return Sheet(
        [*data.names, *units, *data.target_names],
        len(cells),
        lambda row, column: show(cells[row, column]),
        scene.frame.step - 1 if 0 < scene.frame.step <= len(cells) else None,
        lambda row, column: (
            "bad" if column == cells.shape[1] - 2 and abs(cells[row, -1] - cells[row, -2]) >= 0.5 else None
        ),
        click=lambda row: Change(position=Position(1, row + 1)),
    )


def _collapsed(scene: NetScene) -> str:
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


def verdict(scene: NetScene) -> Verdict:
    rows, metrics = len(scene.learner.data.table), scene.frame.metrics
    if "accuracy" not in metrics:
        return Verdict(_collapsed(scene))
    right = round(metrics["accuracy"] * rows)
    text = tr("{right} of {rows} rows are right.", right=right, rows=rows)
    return Verdict(f"{text} {_collapsed(scene)}".strip(), "bad")


def caption(scene: NetScene) -> str:
    working, done = by_hand.worked(scene)
    if working is None:
        return tr("Press → to take the first row through the network, one stage at a time.")
    numbers = arithmetic.Arithmetic(scene.learner, working, scene.view.digits).of(done[-1])[1]
    lines = [equation.plain for equation in numbers]
    return "\n".join(";   ".join(lines[first : first + 2]) for first in range(0, min(4, len(lines)), 2))
