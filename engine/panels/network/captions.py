"""What a supervised run is doing, in words: its set-up, its read-outs and its diagnosis."""

import numpy as np

from engine.core.geometry import Scaling
from engine.core.numerals import show
from engine.core.text import N_, first_few, tr, trn
from engine.figures.kinds import Verdict
from engine.learners.network.learner import NetLearner
from engine.learners.network.units import UNIT_RANGES, level_of
from engine.panels.network.view_state import NetScene
from engine.runs.run import Frame

SETTLING_EPOCHS = 300
METRIC_NAMES = {
    "loss": N_("Loss"),
    "test_loss": N_("Test loss"),
    "accuracy": N_("Accuracy"),
    "test_accuracy": N_("Test accuracy"),
    "mse": N_("MSE"),
    "test_mse": N_("Test MSE"),
}


def idle_units(frame: Frame[NetLearner]) -> dict[tuple[int, int], str]:
    """Hidden units that can hardly learn: "dead" or "saturated", by (layer, unit)."""
    net, x = frame.learner.net, frame.learner.training.x
    found: dict[tuple[int, int], str] = {}
    layers = net.every_layer(frame.state, x[:: 1 + len(x) // max(100, 300_000 // net.size)])
    for index, (layer, y) in enumerate(zip(net.layers[:-1], layers, strict=False)):
        if layer.activation in ("relu", "gaussian"):
            found |= {(index, int(unit)): "dead" for unit in np.flatnonzero(y.max(axis=0) < 1e-9)}
        elif layer.activation in UNIT_RANGES:
            from_middle = np.abs(level_of(y, layer.activation)).min(axis=0)
            found |= {(index, int(unit)): "saturated" for unit in np.flatnonzero(from_middle > 0.99)}
    return found


def _scaling(scaling: Scaling, names: tuple[str, ...]) -> str:
    parts = zip(names, scaling.shift, scaling.size, strict=False)
    formulas = [
        f"({name} {'−+'[int(shift < 0)]} {show(abs(shift))})/{show(size)}" for name, shift, size in parts
    ]
    return first_few(formulas, 2)


def data_premise(scene: NetScene) -> str:
    data, taught = scene.learner.data, scene.learner.rows_in(scene.frame.position.epoch)[0]
    parts = [trn("{n} training row", "{n} training rows", len(taught))]
    if len(data.test):
        parts.append(trn("{n} test row", "{n} test rows", len(data.test)))
    pairs = (data.x_scaling, data.names), (data.t_scaling, data.target_names)
    scaled = [_scaling(scaling, names) for scaling, names in pairs if scaling.changes_anything]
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


def diverged(epoch: int, rate: float) -> Verdict:
    text = tr(
        "Diverged at {epoch}: the numbers grew without bound. This is the last finite frame. "
        "Try a learning rate of {rate} or less.",
        epoch=epoch + 1,
        rate=show(rate / 10, 1),
    )
    return Verdict(text, "bad")


def _twins(frame: Frame[NetLearner]) -> bool:
    net = frame.learner.net
    first = net.block(frame.state, 0)
    return len(net.layers) > 1 and len(first) > 1 and bool(np.ptp(first, axis=0).max() < 1e-12)


def _trouble(frame: Frame[NetLearner]) -> str:
    """Why a run that has not solved its task is going nowhere, if it is."""
    learner, net, epoch, loss = frame.learner, frame.learner.net, frame.position.epoch, frame.metrics["loss"]
    if not learner.settings.rate:
        return tr("The learning rate is 0, so nothing moves.")
    targets, ends = learner.training.t, UNIT_RANGES.get(net.layers[-1].activation, (-np.inf, np.inf))
    if targets.min() < ends[0] - 1e-9 or targets.max() > ends[1] + 1e-9:
        return tr("Some targets lie outside the output unit's range. Scale the data, or use a linear output.")
    if _twins(frame):
        return tr(
            "The hidden units started equal, so they get equal updates and stay copies of one unit. "
            "Start at random."
        )
    if epoch >= 20 and learner.standard.overfitted(frame.metrics):
        return tr("It has overfitted: the test rows do much worse. Try fewer units or an L2 penalty.")
    history = frame.history
    records = history[np.searchsorted(history[:, 0], epoch / 2) :, 1:]
    recent = records[:, 0]
    if epoch < 20 or len(recent) < 2 or loss < 0.97 * recent[0] or frame.position.step:
        return ""
    output, y = net.layers[-1].activation, net.values(frame.state, learner.training.x[:200])
    pinned = output in UNIT_RANGES and np.abs(y[..., None] - UNIT_RANGES[output]).min(axis=-1).max() < 1e-3
    if pinned and loss > 0.01:
        return tr(
            "The output is saturated: large steps drove it to where its slope is 0. Lower the rate and reset."
        )
    if learner.solved(frame.state, learner.named(records[recent.argmin()])):
        return ""  # noise has taken it just outside a good fit
    if recent.max() > 1.3 * recent.min():
        return tr("The loss jumps about: each step overshoots. Lower the learning rate.")
    idle = [kind for kind in idle_units(frame).values() if kind == "dead"]
    if 2 * len(idle) > sum(net.widths[1:-1]):
        return tr(
            "Most hidden units are dead: they output 0 on every row. "
            "Lower the rate and reset, or try leaky ReLU."
        )
    if epoch >= SETTLING_EPOCHS and all(layer.activation == "linear" for layer in net.layers[:-1]):
        return tr("Without a non-linear hidden unit the network is one linear function of its features.")
    if learner.standard.is_lopsided and learner.standard.is_guessing(frame.metrics):
        return tr("Most rows are of one class, and it does little better than always naming that one.")
    # A run that has never left its first plateau may yet do so, and is given longer.
    left_plateau = loss < 0.85 * history[: 1 + len(history) // 10, 1].min()
    if epoch >= SETTLING_EPOCHS * (1 if left_plateau else 5):
        return tr(
            "Stuck: the loss has stopped falling, as in a local minimum. Try a new seed or more hidden units."
        )
    return ""


def verdict(scene: NetScene) -> Verdict:
    frame, learner, epoch = scene.frame, scene.learner, scene.frame.position.epoch
    if frame.stop == "diverged":
        return diverged(epoch, learner.settings.rate)
    if frame.stop == "converged":
        text = tr(
            "Converged: the loss is below {goal}.",
            goal=show(learner.settings.goal),
        )
        if learner.standard.overfitted(frame.metrics):
            return Verdict(f"{text} {tr('But the test rows do worse: it has overfitted.')}", "accent")
        return Verdict(text, "good")
    if not epoch:
        return Verdict(tr("Not trained yet: press Play."))
    if learner.solved(frame.state, frame.metrics):
        return Verdict(tr("A good fit: {measure}.", measure=tr(learner.success_label)), "good")
    if trouble := _trouble(frame):
        return Verdict(trouble, "bad")
    return Verdict(
        tr("Not converged by epoch {epoch}.", epoch=f"{epoch:,}") if scene.at_limit else tr("Learning.")
    )
