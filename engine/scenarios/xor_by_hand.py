from dataclasses import replace
from typing import Annotated, Literal

import numpy as np

from engine.change import Change
from engine.figures import Plot, Points, Sheet, Verdict
from engine.network import arithmetic, by_hand, maps
from engine.network.learner import NetLearner, plain_net
from engine.network.maps import NetScene
from engine.network.models import unit_name
from engine.network.panels import HIDDEN_SPACE
from engine.network.point_clouds import XOR
from engine.network.settings import (
    ABOUT_ACTIVATION,
    ABOUT_MODEL,
    ABOUT_OUTPUT,
    Activation,
    Hidden,
    NetSettings,
    Weights,
)
from engine.numerals import bracketed, show
from engine.pace import Speed
from engine.run import Position
from engine.scenario import HIDDEN_LAYER, Panel, Preset, Scenario
from engine.settings import Settings
from engine.table import Table
from engine.text import mark, tr

OR, NAND, AND = (-0.5, 1.0, 1.0), (1.5, -1.0, -1.0), (-1.5, 1.0, 1.0)
ROWS_LISTED = 1000


class HandBuilt(Settings):
    model: Annotated[Literal["mlp"], ABOUT_MODEL] = "mlp"
    hidden: Hidden = (2,)
    activation: Annotated[Literal["step", Activation], ABOUT_ACTIVATION] = "step"
    output: Annotated[Literal["step", Activation], ABOUT_OUTPUT] = "step"
    weights: Weights = ()


def _learners(settings: HandBuilt, table: Table | None, seed: int) -> list[NetLearner]:
    # A net that learns at rate 0 only passes each row forward.
    still = NetSettings(rate=0, shuffle=False, scale=False, test_share=0, goal=1e-12).model_copy(
        update=dict(settings)
    )
    return [plain_net(still, XOR if table is None else table, seed)]


def _regions(scene: NetScene) -> Plot:
    plot, working = maps.regions_with_lines(scene), by_hand.worked(scene)[0]
    if working is None or len(working.x) != 2:
        return plot
    return replace(plot, marks=[*plot.marks, Points(working.x[None], "accent", size=34, hollow=True)])


def _truth_table(scene: NetScene) -> Sheet:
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


def _verdict(scene: NetScene) -> Verdict:
    rows, metrics = len(scene.learner.data.table), scene.frame.metrics
    if "accuracy" not in metrics:
        return Verdict(_collapsed(scene))
    right = round(metrics["accuracy"] * rows)
    text = tr("{right} of {rows} rows are right.", right=right, rows=rows)
    return Verdict(f"{text} {_collapsed(scene)}".strip(), "good" if right == rows else "bad")


def _caption(scene: NetScene) -> str:
    working, done = by_hand.worked(scene)
    if working is None:
        return tr("Press → to take the first row through the network, one stage at a time.")
    lines = arithmetic.lines_of(scene.learner, working, done[-1])
    return "\n".join(";   ".join(lines[first : first + 2]) for first in range(0, min(4, len(lines)), 2))


SCENARIO = Scenario(
    id="xor-by-hand",
    group=HIDDEN_LAYER,
    title=mark("XOR by hand"),
    question=mark("Can three perceptrons do what one cannot?"),
    settings=HandBuilt,
    learners=_learners,
    tuning=lambda settings: {"weights": ((OR, NAND), (AND,))} if settings.hidden == (2,) else {},
    slots=[
        [Panel("regions", mark("Decision regions"), _regions)],
        [Panel("network", mark("Network"), by_hand.signal_diagram)],
        [HIDDEN_SPACE],
        [Panel("truth-table", mark("Truth table"), _truth_table)],
    ],
    verdict=_verdict,
    premise=lambda _scene: tr("Nothing learns here. As built, h1 is OR, h2 is NAND, and y is their AND."),
    caption=_caption,
    main=("activation", "weights"),
    epochs=1,
    speed=Speed(1, by_step=True),
    stages=by_hand.stage_count,
    keeps_place=lambda _settings: True,
    presets=[
        Preset("built", mark("OR and NAND into AND"), {}),
        Preset("broken", mark("One bias broken"), {"weights": ((OR, (2.5, -1, -1)), (AND,))}),
        Preset(
            "linear",
            mark("Linear hidden units"),
            {"activation": "linear", "weights": ((OR, NAND), ((-1, 2, 1),))},
        ),
    ],
)
