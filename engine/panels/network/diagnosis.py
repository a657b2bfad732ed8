"""Why a supervised run stands where it does. Each cause needs its evidence, and comes with advice."""

import math
from collections import Counter
from typing import Literal, NamedTuple

import numpy as np

from engine.core.arrays import Floats
from engine.core.numerals import show
from engine.core.text import quoted, tr
from engine.figures.kinds import Verdict
from engine.learners.gaussian.learner import LeastSquares
from engine.learners.network.learner import NetLearner
from engine.learners.network.pencil import with_ones
from engine.learners.network.units import UNIT_RANGES, level_of
from engine.panels.network.view_state import NetScene
from engine.runs.run import Frame

Cause = Literal[
    "good",
    "unfinished",
    "overfitted",
    "no-better-than-guess",
    "local-minimum",
    "vanishing-gradient",
    "dead-units",
    "rate-too-high",
    "symmetric",
    "diverged",
]
PROOFS: dict[Cause, str] = {
    "overfitted": "error",
    "local-minimum": "surface",
    "rate-too-high": "surface",
    "vanishing-gradient": "gradients",
    "dead-units": "gradients",
    "symmetric": "network",
}
NetFrame = Frame[NetLearner]
EARLY_EPOCHS, SETTLING_EPOCHS = 20, 300
VANISHED = 100  # times smaller than the last layer's gradient
TRIAL_SEEDS, TRIAL_WORK = 4, 10**8  # and the multiplications that each may take


class Finding(NamedTuple):
    cause: Cause
    text: str = ""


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


def diverged(epoch: int, rate: float) -> Verdict:
    text = tr(
        "Diverged at {epoch}: the numbers grew without bound. This is the last finite frame. "
        "Try a learning rate of {rate} or less.",
        epoch=epoch + 1,
        rate=show(rate / 10, 1),
    )
    return Verdict(text, "bad")


def _twins(frame: Frame[NetLearner]) -> bool:
    """From the start: weights that have decayed to 0 are equal too."""
    net = frame.learner.net

    def are_equal(state: Floats) -> bool:
        return bool(np.ptp(net.block(state, 0), axis=0).max() < 1e-12)

    has_units = len(net.layers) > 1 and net.layers[0].units > 1 and not net.layers[0].radial
    return has_units and are_equal(frame.state) and are_equal(frame.state_at(0))


def _far_value(frame: NetFrame) -> Finding | None:
    learner, table = frame.learner, frame.learner.data.table
    if table.canvas or not (cell := learner.standard.far_cell):
        return None
    row, in_file = cell[0] + 1, table.file_rows is not None and table.file_rows[cell[0]]
    place = (
        tr("Row {line} of the file (row {row} under Data)", line=in_file, row=row)
        if in_file
        else tr("Row {row}", row=row)
    )
    text = tr(
        "{place} has {name} = {value}, far from the rest, which it squeezes together. Mend or remove it.",
        place=place,
        name=table.names[cell[1]],
        value=table.text(*cell),
    )
    return Finding("no-better-than-guess", text)


def _rare_class(frame: NetFrame) -> Finding | None:
    learner, data = frame.learner, frame.learner.data
    if not (learner.standard.is_lopsided or learner.standard.met_overall(frame.metrics)):
        return None
    if (missed := learner.standard.missed_class(learner.outputs_by_row(frame.state))) is None:
        return None
    text = tr(
        "It misses the class {name}, which has only {count} of the {rows} rows. Add more rows of it.",
        name=quoted(data.class_names[missed]),
        count=f"{np.sum(data.class_of_row == missed):,}",
        rows=f"{len(data.table):,}",
    )
    return Finding("no-better-than-guess", text)


def _hopeless(frame: NetFrame) -> Finding | None:
    """What no length of training would mend."""
    learner = frame.learner
    if not learner.settings.rate:
        return Finding("unfinished", tr("The learning rate is 0, so nothing moves."))
    targets, ends = learner.training.t, UNIT_RANGES.get(learner.net.layers[-1].activation, (-np.inf, np.inf))
    if targets.min() < ends[0] - 1e-9 or targets.max() > ends[1] + 1e-9:
        text = tr("Some targets lie outside the output unit's range. Scale the data, or use a linear output.")
        return Finding("no-better-than-guess", text)
    if _twins(frame):
        text = tr(
            "The hidden units started equal, so they get equal updates and stay copies of one unit. "
            "Start at random."
        )
        return Finding("symmetric", text)
    return _far_value(frame) if learner.standard.far_targets.any() else None


def _dead(frame: NetFrame) -> Finding | None:
    dead = Counter(layer for (layer, _unit), kind in idle_units(frame).items() if kind == "dead")
    widths = frame.learner.net.widths[1:-1]
    if 2 * dead.total() <= sum(widths) and not any(count == widths[layer] for layer, count in dead.items()):
        return None
    text = tr(
        "{dead} of {units} hidden units are dead: they output 0 on every row. "
        "Try tanh or more units, at a low rate.",
        dead=dead.total(),
        units=sum(widths),
    )
    return Finding("dead-units", text)


def _is_pinned(learner: NetLearner, weights: Floats, share: float = 1) -> bool:
    """Whether that share of the outputs lie at the ends of their range."""
    output, y = learner.net.layers[-1].activation, learner.net.values(weights, learner.training.x[:200])
    ends = UNIT_RANGES.get(output, (np.inf,))
    return bool(np.mean(np.abs(y[..., None] - ends).min(axis=-1) < 1e-3) >= share)


def _saturated(frame: NetFrame) -> Finding | None:
    learner = frame.learner
    if not _is_pinned(learner, frame.state) or frame.metrics["loss"] <= 0.01:
        return None
    if _is_pinned(learner, learner.start(), 0.5):
        text = tr("The output is saturated from the start, where its slope is 0. Start from smaller weights.")
        return Finding("vanishing-gradient", text)
    text = tr(
        "The output is saturated: large steps drove it to where its slope is 0. Lower the rate and reset."
    )
    return Finding("rate-too-high", text)


def _vanished(frame: NetFrame) -> Finding | None:
    learner = frame.learner
    if len(learner.net.layers) < 4 or not learner.standard.is_guessing(frame.metrics):
        return None
    sizes = learner.gradient_sizes(frame.state)[learner.net.layers[0].radial :]
    if sizes[-1] <= VANISHED * sizes[0]:
        return None
    text = tr(
        "The gradient vanishes: in the first layer it is {times} times smaller than in the last.",
        times=show(sizes[-1] / max(sizes[0], 1e-300), 2),
    )
    is_sigmoid = learner.settings.activation == "sigmoid"
    advice = (
        tr("Use fewer layers, or ReLU or tanh at a rate of 0.1 or less.")
        if is_sigmoid
        else tr("Use fewer layers.")
    )
    return Finding("vanishing-gradient", f"{text} {advice}")


def _trial_epochs(frame: NetFrame) -> int:
    """A trial serves until the epochs double."""
    affordable = TRIAL_WORK // (len(frame.learner.data.training) * (frame.learner.net.size + 200))
    return min(affordable, 1 << frame.position.epoch.bit_length())


def _trial_loss(learner: NetLearner, changes: tuple[tuple[str, float], ...], epochs: int) -> float:
    """After what the advice says: a reset with those changes, or with none the best of a few other starts."""
    others = (
        [learner.varied(learner.seed, **dict(changes))]
        if changes
        else [learner.varied(learner.seed + 1 + k, weights=()) for k in range(TRIAL_SEEDS)]
    )
    stretches = (other.advance(other.start(), 1, epochs, False) for other in others)
    return min((float(each.records[-1, 0]) for each in stretches if not each.diverged), default=math.inf)


def _is_linear(learner: NetLearner) -> bool:
    return all(layer.activation == "linear" for layer in learner.net.layers)


def _by_trials(scene: NetScene, frame: NetFrame, loss: float, jumps: bool) -> Finding | None:
    """The first of the likely causes whose remedy halves the loss."""
    learner, rate, epochs = frame.learner, frame.learner.settings.rate, _trial_epochs(frame)
    watched = frame.history[:, 1 + len(learner.metrics) :]
    crawling = np.abs(watched[-1] - watched[0]).max() < 1  # no weight has gone far
    factors = [0.1, 0.01] if jumps else [10_000, 100, 1] if crawling else [1, 0.1, 0.01, 10]
    if _is_linear(learner) and not jumps:  # its loss has no local minimum
        factors = [10, *(factor for factor in factors if factor not in (1, 10))]
    for factor in factors if epochs else ():
        other = float(f"{factor * rate:.2g}")
        found = scene.jobs.later(_trial_loss, learner, () if factor == 1 else (("rate", other),), epochs)
        if found is None:
            return Finding("unfinished", tr("The loss has stopped falling. Trying other seeds and rates…"))
        if found >= loss / 2:
            continue
        if factor == 1:
            advice = tr("Try other initial weights.") if learner.settings.weights else tr("Try a new seed.")
            return Finding(
                "local-minimum", f"{tr('Stuck in a local minimum: other starts do better.')} {advice}"
            )
        if factor > 1:
            return Finding(
                "unfinished", tr("The rate is too low. A rate of {rate} does better.", rate=show(other))
            )
        why = tr("The loss jumps about: each step overshoots.") if jumps else tr("The rate is too high.")
        return Finding("rate-too-high", f"{why} {tr('Reset, with a rate of {rate}.', rate=show(other))}")
    return None


def _penalised(scene: NetScene, frame: NetFrame, loss: float) -> Finding | None:
    learner, epochs = frame.learner, _trial_epochs(frame)
    if not (epochs and (learner.settings.l1 or learner.settings.l2)):
        return None
    found = scene.jobs.later(_trial_loss, learner, (("l1", 0), ("l2", 0)), epochs)
    if found is None or found >= loss / 2:
        return None
    cause: Cause = "no-better-than-guess" if learner.standard.is_guessing(frame.metrics) else "local-minimum"
    return Finding(cause, tr("The penalty holds the weights too small. Lower it, and reset."))


def _stalled(scene: NetScene, frame: NetFrame) -> Finding | None:
    learner, epoch, history = frame.learner, frame.position.epoch, frame.history
    records = history[np.searchsorted(history[:, 0], epoch / 2) :, 1:]
    recent = records[:, 0]
    if epoch < EARLY_EPOCHS or len(recent) < 2 or frame.position.step:
        return None
    earlier, loss = (float(half.mean()) for half in np.array_split(recent, 2))
    jumps = (recent - np.minimum.accumulate(recent)).max() > 0.1 * recent.min()
    if loss < 0.97 * earlier and not (jumps and scene.at_limit):
        return None
    if (
        found := _dead(frame)
        or _saturated(frame)
        or (_vanished(frame) if learner.settings.activation == "sigmoid" else None)
        or _rare_class(frame)
        or _far_value(frame)
    ):
        return found
    if learner.standard.met_overall(learner.named(records[recent.argmin()])) and not (
        learner.needs_goal or scene.at_limit
    ):
        return None  # noise has taken it just outside a good fit
    # A run that has never left its first plateau may yet do so, and is given longer.
    left_plateau = loss < 0.85 * history[: 1 + len(history) // 10, 1].min()
    settled = scene.at_limit or epoch >= SETTLING_EPOCHS * (1 if left_plateau else 5)
    found = _by_trials(scene, frame, loss, jumps=True) if jumps else None
    if found or not settled:
        return found
    return (
        _by_trials(scene, frame, loss, jumps=False)
        or _penalised(scene, frame, loss)
        or _vanished(frame)
        or _in_a_valley(frame)
        or _stuck(frame)
    )


def _in_a_valley(frame: NetFrame) -> Finding | None:
    """A linear net that is far from the best linear fit."""
    learner, (x, t) = frame.learner, frame.learner.probed
    if not _is_linear(learner):
        return None
    x = with_ones(x) if learner.settings.learn_bias else x
    least = np.sum((t - x @ np.linalg.lstsq(x, t, rcond=None)[0]) ** 2)
    if 2 * least >= np.sum((t - learner.net.values(frame.state, learner.probed.x)) ** 2):
        return None
    text = tr("A straight fit could do far better, but descent crawls along a narrow valley.")
    return Finding("unfinished", text if learner.settings.scale else f"{text} {tr('Scale the data.')}")


def _stuck(frame: NetFrame) -> Finding:
    learner = frame.learner
    guessing = learner.standard.is_guessing(frame.metrics)
    if all(layer.activation == "linear" for layer in learner.net.layers[:-1]):
        text = tr("Without a non-linear hidden unit the network is one linear function of its features.")
    elif 2 * list(idle_units(frame).values()).count("saturated") > sum(learner.net.widths[1:-1]):
        text = tr("Most hidden units are saturated. Start from smaller weights, or lower the rate.")
    elif guessing:
        text = tr("It does little or no better than a plain guess.")
        if learner.data.classes:
            text = tr(
                "It does little or no better than a plain guess, which gets {share} right.",
                share=f"{1 - learner.standard.guess_wrong:.0%}",
            )
        text += " " + tr("Try more units, or inputs that say more about the target.")
    else:
        text = tr(
            "The loss has stopped falling. Unless the data are that noisy, it needs more inputs or units."
        )
    return Finding("no-better-than-guess" if guessing else "local-minimum", text)


def _solved_for(frame: NetFrame) -> Finding:
    """A least-squares step that fits poorly."""
    learner = frame.learner
    cause: Cause = "no-better-than-guess" if learner.standard.is_guessing(frame.metrics) else "local-minimum"
    if len(learner.net.layers) > 1 + learner.net.layers[0].radial:
        return Finding(
            cause, tr("Least squares leaves the hidden layers untrained, and fits poorly. Try descent.")
        )
    levels = np.unique(t := learner.training.t)
    if len(levels) == 2 and np.array_equal(
        learner.net.values(frame.state, learner.training.x) > levels.mean(), t > levels.mean()
    ):
        text = tr(
            "Every row is on the right side, but some are far from their targets. Move or widen a Gaussian."
        )
        return Finding("unfinished", text)
    return Finding(
        cause, tr("Even the best weights fit poorly with these Gaussians. Move, widen or add one.")
    )


def _untaught(frame: NetFrame) -> Finding | None:
    """The loss counts the rows that are withheld, too."""
    learner, taught = frame.learner, frame.learner.rows_in(frame.position.epoch)[0]
    if len(taught) == len(learner.data.training) or not learner.standard.explains(
        taught, learner.outputs_by_row(frame.state)
    ):
        return None
    return Finding("overfitted", tr("It fits the rows that it is being taught, but not the withheld ones."))


def _at_best(frame: NetFrame) -> Finding:
    """More training would not help, and the fit is short of good."""
    if frame.learner.standard.is_guessing(frame.metrics):
        cause, text = _stuck(frame)
        return _far_value(frame) or Finding(cause, f"{tr('Stopped at the best epoch.')} {text}")
    text = tr(
        "Stopped at the best epoch for the validation rows. The inputs may not tell more about the target."
    )
    return _far_value(frame) or Finding("unfinished", text)


def _past_best(frame: NetFrame) -> Finding:
    """While the starred epoch is still the lowest."""
    if (best := frame.run.best) and frame.position.epoch >= best.known_at:
        epochs, losses = frame.curve(frame.learner.metrics.index("validation_loss"))[1:].T
        if epochs[losses.argmin()] == best.epoch:
            text = tr(
                "The validation rows did best at epoch {epoch}. Go back there.", epoch=f"{best.epoch:,}"
            )
            return Finding("unfinished", text)
    return Finding("unfinished")


def _against_overfitting(learner: NetLearner) -> str:
    if isinstance(learner, LeastSquares):
        return tr("Try fewer units.")
    if learner.settings.l2:
        return tr("Try fewer units or a larger L2 penalty.")
    return tr("Try fewer units or an L2 penalty.")


def diagnosed(scene: NetScene, index: int = 0) -> Finding:
    frame = scene.frames[index]
    learner, epoch, stopped = frame.learner, frame.position.epoch, frame.stop == "converged"
    if frame.diverged:
        return Finding("diverged", diverged(epoch, min(learner.settings.rate, 1)).text)
    if frame.success:
        return Finding("good")
    if not epoch:
        return Finding("unfinished")
    if found := _hopeless(frame) or _untaught(frame) or (stopped and _rare_class(frame)):
        return found
    if (stopped or epoch >= EARLY_EPOCHS) and learner.standard.overfitted(frame.metrics):
        remedy = _past_best(frame).text or _against_overfitting(learner)
        text = f"{tr('It has overfitted: the test rows do much worse.')} {remedy}"
        return _rare_class(frame) or Finding("overfitted", text)
    if isinstance(learner, LeastSquares):
        return _solved_for(frame)
    if frame.is_best:
        return _at_best(frame)
    if stopped:
        text = tr(
            "The loss is below {goal}, but the fit is poor. Lower “Stop at loss”.",
            goal=show(learner.settings.goal),
        )
        return Finding("unfinished", text)
    return _stalled(scene, frame) or _past_best(frame)


def cause(scene: NetScene, index: int) -> str:
    return diagnosed(scene, index).cause


def verdict(scene: NetScene) -> Verdict:
    frame, learner, found = scene.frame, scene.learner, diagnosed(scene)
    if found.text:
        return Verdict(
            found.text, "muted" if found.cause == "unfinished" else "bad", PROOFS.get(found.cause, "")
        )
    if found.cause != "good":
        if not frame.position.epoch:
            return Verdict(tr("Not trained yet: press Play."))
        return Verdict(
            tr("Not converged by epoch {epoch}.", epoch=f"{frame.position.epoch:,}")
            if scene.at_limit
            else tr("Learning.")
        )
    if isinstance(learner, LeastSquares):
        hint = tr("Drag a Gaussian and it is solved again.") * learner.net.layers[0].radial
        return Verdict(f"{tr('Solved in one least-squares step.')} {hint}".strip())
    if frame.is_best:
        return Verdict(
            tr("Stopped at the best epoch. A good fit: {measure}.", measure=tr(learner.success_label))
        )
    if frame.stop == "converged":
        return Verdict(tr("Converged: the loss is below {goal}.", goal=show(learner.settings.goal)))
    return Verdict(tr("A good fit: {measure}.", measure=tr(learner.success_label)))
