"""What a supervised run is doing, in words: its set-up and its read-outs."""

import math

from engine.core.geometry import Scaling
from engine.core.numerals import show
from engine.core.text import N_, first_few, tr, trn
from engine.panels.network.view_state import NetScene

METRIC_NAMES = {
    "loss": N_("Loss"),
    "test_loss": N_("Test loss"),
    "accuracy": N_("Accuracy"),
    "test_accuracy": N_("Test accuracy"),
    "mse": N_("MSE"),
    "test_mse": N_("Test MSE"),
}


def _inward(name: str, shift: float, size: float) -> str:
    """A shift such as the year 2004.5 needs as many places as the size has."""
    digits = 3 + math.floor(math.log10(max(1, abs(shift) / size)))
    return f"({name} {'−+'[int(shift < 0)]} {show(abs(shift), digits)})/{show(size)}"


def _scaling(scaling: Scaling, names: tuple[str, ...]) -> str:
    return first_few(list(map(_inward, names, scaling.shift, scaling.size)), 2)


def data_premise(scene: NetScene) -> str:
    data, taught = scene.learner.data, scene.learner.rows_in(scene.frame.position.epoch)[0]
    parts = [trn("{n} training row", "{n} training rows", len(taught))]
    if len(data.validation):
        parts.append(trn("{n} validation row", "{n} validation rows", len(data.validation)))
    if len(data.test):
        parts.append(trn("{n} test row", "{n} test rows", len(data.test)))
    pairs = (data.x_scaling, data.names), (data.t_scaling, data.target_names)
    scaled = [_scaling(scaling, names) for scaling, names in pairs if scaling.changes_anything]
    if data.inputs > 2 or len(data.validation):  # too many formulas for the line
        return "  ·  ".join([*parts, tr("scaled") if scaled else tr("not scaled")])
    return "  ·  ".join([*parts, tr("scaled: {how}", how="; ".join(scaled)) if scaled else tr("not scaled")])


def premise(scene: NetScene) -> str:
    net = scene.learner.net
    count = trn("{n} parameter", "{n} parameters", net.parameter_count)
    return f"{'-'.join(map(str, net.widths))}  ·  {count}  ·  {data_premise(scene)}"


def caption(scene: NetScene) -> str:
    metrics = scene.frame.metrics
    return "     ".join(
        f"{tr(name)} {f'{metrics[key]:.1%}' if 'accuracy' in key else show(metrics[key])}"
        for key, name in METRIC_NAMES.items()
        if key in metrics
    )
