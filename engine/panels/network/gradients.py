"""The gradient on its way back: its size in each layer, and the slopes that it passes through."""

from dataclasses import replace
from functools import lru_cache
from weakref import ref

import numpy as np

from engine.core.arrays import Floats
from engine.core.geometry import span, xy
from engine.core.numerals import FINE_STEPS, nice_ceiling, show
from engine.core.text import N_, tr
from engine.experiment.scenario import Panel
from engine.figures.charts import curves
from engine.figures.kinds import Axis, Diagram, Figure, Line, Mark, Plot, Points, Prose, Unit
from engine.learners.network.activation import activated, through_slope
from engine.learners.network.learner import NetLearner
from engine.learners.network.net import Net
from engine.learners.network.settings import UNIT_NAMES
from engine.panels.network.diagram import diagram_of
from engine.panels.network.maps import sample
from engine.panels.network.surface import chosen_frame, landmarks
from engine.panels.network.unit_views import hidden_layer_names
from engine.panels.network.view_state import NetScene, NetViewState
from engine.runs.run import Frame, Position, Run

SUMS_DRAWN, DECADES_SHOWN, LEAST = 240, 4, 1e-12


def _layer_names(net: Net) -> dict[int, str]:
    return hidden_layer_names(net) | {len(net.layers) - 1: tr("Output")}


@lru_cache(256)
def _sizes_at(run: "ref[Run]", epoch: int) -> Floats:
    alive = run()
    assert alive
    frame: Frame[NetLearner] = alive.frame(Position(epoch))
    return frame.learner.gradient_sizes(frame.state)


def _history(run: Run, last: int) -> tuple[list[int], Floats]:
    epochs = landmarks(last)
    return epochs, np.array([_sizes_at(ref(run), epoch) for epoch in epochs])


def _over_time(scene: NetScene, frame: Frame[NetLearner]) -> Figure:
    if (found := scene.jobs.latest(_history, frame.run, frame.position.ended)) is None:
        return Prose(tr("Working…"))
    (epochs, sizes), net = found, frame.learner.net
    names = {index: name for index, name in _layer_names(net).items() if net.layers[index].rate_scale}
    short = len(names) > 4
    lines = [
        Line(xy(epochs, np.maximum(sizes[:, index], LEAST)), index, name=name.split()[-1] if short else name)
        for index, name in names.items()
    ]
    note = tr("The root mean square of ∂E/∂w in each layer; 1 is nearest the inputs.")
    plot = curves(
        lines, tr("epoch"), tr("gradient"), log=replace(scene.view.log_toggle(), value=True), note=note
    )
    return replace(plot, controls=[])


def _on_activation(frame: Frame[NetLearner], layer: int) -> Figure:
    net, activation = frame.learner.net, frame.learner.net.layers[layer].activation
    if activation == "softmax":
        return Prose(tr("A soft-max unit has no curve of its own: it depends on every sum."))
    rows = sample(np.arange(len(frame.learner.probed.x)), max(2, SUMS_DRAWN // net.layers[layer].units))
    sums = net.every_layer(frame.state, frame.learner.probed.x[rows], sums=True)[layer].reshape(-1, 1)
    reach = nice_ceiling(max(4.0, float(np.quantile(np.abs(sums), 0.95))), FINE_STEPS)
    z = np.linspace(-reach, 0 if net.layers[layer].radial else reach, 201)[:, None]

    def slopes(z: Floats) -> Floats:
        return through_slope(activation, z, activated(activation, z), np.ones_like(z))

    y, ends = activated(activation, z), z.clip(-4, 4)
    marks: list[Mark] = [
        Line(np.hstack([z, y]), 0, name="f(z)"),
        Line(np.hstack([z, slopes(z)]), 1, name="f′(z)"),
        Points(np.hstack([sums.clip(z[0], z[-1]), slopes(sums)]), "ink", size=6, name=tr("the units' sums")),
    ]
    heights = np.append(activated(activation, ends).clip(-2, 2), slopes(ends))
    note = tr(
        "On its way back, the gradient is multiplied by f′(z): here {mean} on average.",
        mean=show(float(np.abs(slopes(sums)).mean()), 2),
    )
    return Plot(
        Axis("z", z[0, 0], z[-1, 0]),
        Axis(tr(UNIT_NAMES.get(activation, N_("Gaussian"))), *span(heights.min(), heights.max(), 0.08)),
        marks,
        note=note,
    )


def gradients(scene: NetScene) -> Figure:
    (frame, controls), view = chosen_frame(scene), scene.view
    slopes = {
        index: tr("Slope: {layer}", layer=name) for index, name in _layer_names(frame.learner.net).items()
    }
    choice = view.choice(
        tr("Show"), {-1: tr("Over time")} | slopes, view.probe, lambda view, probe: replace(view, probe=probe)
    )
    figure = _over_time(scene, frame) if choice.value < 0 else _on_activation(frame, choice.value)
    return replace(figure, controls=[*controls, choice])


def of_gradient(diagram: Diagram, frame: Frame[NetLearner], view: NetViewState) -> Diagram:
    """With each weight's gradient in its place. A line's strength follows the logarithm."""
    net, gradient = frame.learner.net, frame.learner.gradient(frame.state)

    def unit_at(layer: int, unit: int, bias: float | None) -> Unit:
        return replace(diagram.columns[layer + 1][unit - diagram.firsts[layer + 1]], bias=bias)

    drawn, largest = diagram_of(net, gradient, view, unit_at, None), max(np.abs(gradient).max(), LEAST)
    strengths = [
        3 * np.sign(block) * (1 + np.log10(np.abs(block) / largest + LEAST) / DECADES_SHOWN).clip(0) ** 2
        for block in drawn.weights
    ]
    note = tr(
        "∂E/∂w: the strongest line is {largest}, and a grey one 10,000 times less.", largest=show(largest, 2)
    )
    return replace(diagram, columns=drawn.columns, weights=strengths, write=drawn.write, edit=None, note=note)


GRADIENTS = Panel("gradients", N_("Gradients"), gradients)
