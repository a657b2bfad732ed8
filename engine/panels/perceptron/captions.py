"""The rule as a formula, one row's arithmetic, and the verdict with its reason."""

from typing import Any

from engine.core.numerals import bracketed, show, show_exact
from engine.core.text import first_few, tr, trn
from engine.figures.kinds import Verdict
from engine.learners.perceptron.learner import Perceptron
from engine.learners.perceptron.rule import Step, respond
from engine.learners.perceptron.separability import separability
from engine.panels.network.diagnosis import diverged
from engine.panels.perceptron.shown import (
    OUTPUT_UNREVEALED,
    SUM_UNREVEALED,
    PerceptronScene,
    factor_of,
    shown,
    weight_names,
)

TERMS_WRITTEN, ROWS_NAMED = 5, 18


def _joined(terms: list[str], between: str) -> str:
    return between.join(terms if len(terms) <= TERMS_WRITTEN else [*terms[:3], "…", terms[-1]])


def formula(learner: Perceptron) -> str:
    s = learner.settings
    bias = {1: [tr("bias")], -1: ["−" + tr("bias")], 0: []}[s.bias_input]
    total = _joined(bias + [f"w{d}·x{d}" for d in range(1, learner.columns)], " + ")
    low, threshold = show_exact(learner.low), show_exact(s.threshold)
    if s.tie == "undecided":
        above, below = show_exact(s.threshold + s.band), show_exact(s.threshold - s.band)
        output = tr(
            "y = 1 if z > {above}, {low} if z < {below}, else 0 and a mistake",
            above=above,
            low=low,
            below=below,
        )
    else:
        output = tr(
            "y = 1 if z {sign} {threshold}, else {low}",
            sign="≥" if s.tie == "on" else ">",
            threshold=threshold,
            low=low,
        )
    rate = bracketed(show_exact(s.rate))
    update = {
        "error": f"Δw = {rate} × (t − y) × x",
        "target": tr("on a mistake Δw = {rate} × t × x, t as ±1", rate=rate),
        "hebb": tr("on every row Δw = {rate} × t × x, t as ±1", rate=rate),
        "delta": tr("on every row Δw = {rate} × (t − z) × x", rate=rate),
    }[s.rule]
    return f"z = {total};   {output};   {update}"


def premise(scene: PerceptronScene) -> str:
    return formula(scene.learner)


def _factors(learner: Perceptron, row: int) -> list[str]:
    return [bracketed(show_exact(x)) for x in learner.exact_rows[row]]


def _change_formula(learner: Perceptron, step: Step, x: str) -> str:
    t, y = show_exact(learner.target(step.row)), bracketed(show_exact(step.y))
    factor = (
        f"({t} − {y})"
        if learner.settings.rule == "error"
        else bracketed(learner.text(factor_of(learner, step)))
    )
    return f"{bracketed(show_exact(learner.settings.rate))}×{factor}×{x}"


def _sum_formula(learner: Perceptron, step: Step) -> str:
    before, bias_input = learner.shown(step.before), learner.settings.bias_input
    terms = [f"{bracketed(w)}×{x}" for w, x in zip(before, _factors(learner, step.row), strict=True)]
    return _joined({1: before[:1], -1: terms[:1], 0: []}[bias_input] + terms[1:], " + ")


def _comparison(learner: Perceptron, step: Step) -> str:
    s = learner.settings
    if s.tie != "undecided":
        sign = {"off": "≤>", "on": "<≥"}[s.tie][step.y == 1]
        return f"{sign} {show_exact(s.threshold)}"
    if respond(step.before, learner.scaled.rows[step.row], learner.scaled.convention)[2]:
        return tr("is undecided")
    return f"> {show_exact(s.threshold + s.band)}" if step.y == 1 else f"< {show_exact(s.threshold - s.band)}"


def caption(scene: PerceptronScene) -> str:
    learner, (step, unrevealed, weights) = scene.learner, shown(scene.frame)
    names = weight_names(learner)
    if step is None:
        values = (f"{name} = {value}" for name, value in zip(names, learner.shown(weights), strict=True))
        return tr("Initial weights: {weights}", weights=_joined(list(values), ",  "))
    total = f"{tr('Row {row}', row=step.row + 1)}:  z = {_sum_formula(learner, step)} = "
    if unrevealed >= SUM_UNREVEALED:
        return total + "?"
    total += learner.text(learner.sum_of(step))
    if unrevealed >= OUTPUT_UNREVEALED:
        return f"{total}  →  y = ?"
    outcome = tr("y = {y}, target {t}", y=show_exact(step.y), t=show_exact(learner.target(step.row)))
    if learner.settings.rule == "delta" and not unrevealed:
        outcome += f",  t − z = {learner.text(factor_of(learner, step))}"
    first = f"{total} {_comparison(learner, step)}  →  {outcome}\n"
    if unrevealed:
        return first + tr("New weights: ?")
    if not step.updates:
        return first + tr("Right, so the weights stay.")
    parts = zip(
        names, learner.shown(step.before), _factors(learner, step.row), learner.shown(step.after), strict=True
    )
    changes = [f"{name} = {old} + {_change_formula(learner, step, x)} = {new}" for name, old, x, new in parts]
    return first + _joined(changes[learner.settings.bias_input == 0 :], ",   ")


def _reason(scene: PerceptronScene) -> Verdict:
    learner, found = scene.learner, scene.jobs.later(separability, scene.learner)
    if found is None:
        return Verdict(tr("Checking whether a line exists…"))
    rows = first_few(list(map(str, found.rows)), ROWS_NAMED)
    if found.kind == "contradictory":
        return Verdict(
            tr("Contradictory rows: {rows} have the same inputs and different targets.", rows=rows), "bad"
        )
    if found.kind == "inseparable":
        text = tr("Not linearly separable: no weights get rows {rows} all right.", rows=rows)
        return Verdict(
            text if learner.settings.bias_input else f"{text} {tr('A learned bias might help.')}", "bad"
        )
    if found.kind == "too close":
        return Verdict(tr("The rows lie too close together to tell whether a line separates them."))
    if (learner.settings.tie, learner.settings.rule, learner.low) == ("undecided", "error", 0):
        return Verdict(
            tr("Separable, but with targets 0 and 1 an undecided 0 has t − y = 0 and moves nothing.")
        )
    if not scene.frame.metrics["wrong"]:
        return Verdict(tr("Every row is right now; one clean epoch will confirm it."))
    return Verdict(tr("Separable, but not there yet."))


def _departure(scene: PerceptronScene) -> str:
    learner, departure = scene.learner, scene.frame.state.departure
    if departure is None:
        return ""
    epoch, rounded, exact = departure
    return " " + tr(
        "Floating point left the exact run at epoch {epoch}, row {row}: z = {rounded}, not {exact}.",
        epoch=epoch,
        row=rounded.row + 1,
        rounded=show_exact(learner.sum_of(rounded)),
        exact=show_exact(learner.exact_twin.sum_of(exact)),
    )


def _of_every_row(scene: PerceptronScene) -> Verdict:
    """Hebb's rule and the delta rule do not look for a line that separates, and may miss one that does."""
    learner, frame = scene.learner, scene.frame
    if frame.diverged:
        return diverged(frame.position.epoch, float(learner.settings.rate))
    if frame.position.step:
        return Verdict("")
    if learner.settings.rule == "hebb":
        text = tr("One pass is all of Hebb's rule; another only adds the same again.")
    else:
        squares = show(frame.metrics["squared_error"], 4)
        text = (
            tr("The weights have settled, with Σ(t − z)² = {squares}.", squares=squares)
            if frame.stop == "converged"
            else tr("The weights still move: Σ(t − z)² = {squares}.", squares=squares)
        )
    if not learner.has_classes:
        return Verdict(text)
    if not (wrong := int(frame.metrics["wrong"])):
        return Verdict(f"{tr('Every row is right.')} {text}")
    count = trn("{n} row is wrong.", "{n} rows are wrong.", wrong)
    if frame.stop != "converged":
        return Verdict(f"{count} {text}")
    if (found := scene.jobs.later(separability, learner)) is None or found.kind != "separable":
        return Verdict(f"{count} {_reason(scene).text}", "bad")
    if learner.settings.rule == "delta":
        why = tr("A line could separate them, but the least squared error lies elsewhere.")
    else:
        why = tr("A line could separate them, but Hebb's rule never looks at its errors.")
        why += f" {tr('Try −1 for false: an input of 0 teaches nothing.')}" * bool(
            (learner.table.values == 0).any()
        )
    return Verdict(f"{count} {why}", "bad")


def verdict(scene: PerceptronScene) -> Verdict:
    frame, cycle = scene.frame, scene.frame.cycle
    if frame.position.unrevealed or not frame.position.epoch:
        return Verdict("")
    if not scene.learner.stops_for_good:
        return _of_every_row(scene)
    if frame.stop == "converged":
        text = trn(
            "Converged in {n} epoch: it needed no update.",
            "Converged in {n} epochs: the last needed no update.",
            frame.position.epoch,
        )
        return Verdict(text + _departure(scene))
    if scene.view.hide:
        return Verdict("")
    if cycle:
        text = tr(
            "A cycle of period {period} epochs: epoch {again} ends on the same weights as epoch {first}.",
            period=cycle.period,
            again=cycle.again,
            first=cycle.first,
        )
        if cycle.period == 1:
            updates = sum(step.updates for step in scene.learner.trace(frame.origin.values))
            text = trn(
                "A cycle of period 1 epoch: the same {n} update repeats.",
                "A cycle of period 1 epoch: the same {n} updates repeat.",
                updates,
            )
        return Verdict(f"{text} {_reason(scene).text}{_departure(scene)}", "bad")
    reason = _reason(scene)
    return Verdict(reason.text + _departure(scene), reason.tone)


def findings(scene: PerceptronScene) -> dict[str, Any]:
    learner = scene.learner
    found: dict[str, Any] = {"table": learner.exercise}
    if not scene.frame.success and learner.has_classes and (proof := scene.jobs.later(separability, learner)):
        found |= {"separability": proof.kind, "proof_rows": list(proof.rows)}
    if cycle := scene.frame.cycle:
        found["period"] = cycle.period
    if departure := scene.frame.state.departure:
        found["departure"] = {"epoch": departure.epoch, "row": departure.rounded.row + 1}
    return found
