"""One unit's table as an exercise: its cells, and the usual slips."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import Any

from engine.core.text import tr
from engine.experiment.calculation import MAX_LINES, Calculation, OpenEnd, Paper
from engine.learners.perceptron.learner import Perceptron
from engine.learners.perceptron.rule import (
    Convention,
    Step,
    Vector,
    output_for,
    teaching,
    updated,
    weighted_sum,
)
from engine.panels.perceptron.captions import formula
from engine.panels.perceptron.sheets import given_cells, step_headings
from engine.panels.perceptron.shown import weight_names

ENDLESS_EPOCHS = 12  # that are asked of a run that neither ends nor repeats soon
Found = Iterator[tuple[Any, str]]


def _tie_hint(book: Convention) -> str:
    return (
        tr("this is right if a tie fires")
        if book.tie == "off"
        else tr("this is right if a tie does not fire")
    )


def _is_tie(z: Any, book: Convention) -> bool:
    return bool(z == book.threshold and book.tie != "undecided")


def _sum_slips(w: Vector, stale: Vector, x: Vector, book: Convention) -> Found:
    z = weighted_sum(w, x)
    yield z - w[0] * x[0], tr("the bias was left out of the sum")
    yield z - book.threshold, tr("z is the sum before the threshold is taken off")
    yield (
        weighted_sum(stale, x),
        tr("this uses the weights from the start of the epoch, but they change after every row"),
    )


def _output_slips(z: Any, t: Any, book: Convention) -> Found:
    if _is_tie(z, book):
        yield 1 + book.low - output_for(z, book)[0], _tie_hint(book)
    yield -1 - book.low, tr("outputs here are {low} and 1", low=book.low)
    yield t, tr("this is the target; the output comes from comparing z with the threshold")


def _weight_slips(step: Step, x: Vector, t: Any, index: int, book: Convention) -> Found:
    w, xi, rate, sign = step.before[index], x[index], book.rate, 1 if t == 1 else -1
    if book.rule in ("hebb", "delta") and step.y == t:
        yield w, tr("this rule updates on every row, even a right one")
    if book.rule == "hebb":
        yield w + rate * t * xi, tr("a target of 0 counts as −1 here")
    if book.rule == "delta":
        yield w + rate * (t - step.y) * xi, tr("the delta rule uses the sum z, not the output y")
    yield w, tr("the weight was not updated") if index else tr("the bias was not updated")
    if not step.updates:
        yield w + rate * sign * xi, tr("the row was right, so nothing should change")
    yield w - rate * step.factor * xi, tr("the change has the wrong sign")
    yield w + step.factor * xi, tr("the learning rate was left out")
    yield w + rate * step.factor, tr("the change was not multiplied by the input")
    if abs(step.factor) == 2 and book.rule == "error":
        yield w + rate * sign * xi, tr("with ±1 outputs, t − y is ±2")
    yield rate * step.factor * xi, tr("this is the change; write the new weight")
    # Last, since a student who took the tie the other way would have slipped at y already.
    if _is_tie(step.z, book) and book.rule in ("error", "target"):
        yield w + rate * teaching(t, step.z, 1 + book.low - step.y, False, book)[1] * xi, _tie_hint(book)


def _work(learner: Perceptron, paper: Paper, epochs: int) -> None:
    s, number = learner.settings, Fraction if learner.exact else float
    book = Convention(s.rule, number(s.rate), number(s.threshold), s.tie, number(s.band), learner.low)
    w: Vector = tuple(map(number, learner.initial))
    for epoch in range(1, epochs + 1):
        stale, is_clean = w, learner.stops_for_good
        for row, exact in enumerate(learner.exact_rows):
            x, t = tuple(map(number, exact)), number(learner.target(row))
            name = tr("epoch {epoch}, row {row}", epoch=epoch, row=row + 1)
            paper.begin(epoch, given_cells(learner, len(paper.lines)), name)
            z = paper.write(weighted_sum(w, x), partial(_sum_slips, w, stale, x, book))
            y, undecided = output_for(z, book)
            y = paper.write(y, partial(_output_slips, z, t, book))
            updates, factor = teaching(t, z, y, undecided and not y, book)
            step = Step(row, w, z, y, updates, factor, updated(w, x, factor, book) if updates else w)
            w = tuple(
                paper.write(new, partial(_weight_slips, step, x, t, index, book))
                for index, new in enumerate(step.after)
            )
            is_clean &= not updates
        if is_clean:
            return


def _epochs_to_end(learner: Perceptron) -> int:
    """Until a clean epoch, or one that ends as an earlier one did."""
    seen = [learner.scaled.start]
    for epoch in range(1, 1 + max(1, MAX_LINES // len(learner.table))):
        if (after := learner.trace(seen[-1])[-1].after) in seen:
            return epoch
        seen.append(after)
    return ENDLESS_EPOCHS


def _subject(learner: Perceptron) -> str:
    """A user's own table has none."""
    gate, _space, seed = learner.exercise.partition(" ")
    return (
        tr("exercise {seed}", seed=seed)
        if seed
        else gate and tr(learner.settings.about("gate").choices[gate])
    )


def _arithmetic(learner: Perceptron) -> list[str]:
    """Where working in decimals by hand would not give the key."""
    s = learner.settings
    if not learner.exact:
        return [tr("Work in floating point, as a program does: a sum may then just miss a tie.")]
    is_rounded = s.decimals is not None or s.rule == "delta"
    unit = learner.scaled.convention.unit
    recurs = 10 ** unit.bit_length() % unit
    return [tr("Give fractions such as 2/3 exactly.")] if recurs and not is_rounded else []


def calculation(learner: Perceptron) -> Calculation:
    s, is_open = learner.settings, learner.stops_for_good and learner.settings.epochs_asked is None
    titles = {"hebb": tr("Hebb's rule by hand"), "delta": tr("The delta rule by hand")}
    start = zip(weight_names(learner), learner.shown(learner.scaled.start), strict=True)
    return Calculation(
        titles.get(s.rule) or tr("The perceptron by hand"),
        [formula(learner), tr("Initial weights: {weights}", weights=", ".join(map(" = ".join, start)))],
        " ".join([tr("Fill in z, y and the new weights, row by row."), *_arithmetic(learner)]),
        *step_headings(learner),
        partial(_work, learner),
        _epochs_to_end(learner) if is_open else s.epochs_asked or 1,
        s.places if s.rule == "delta" else s.decimals,
        {"gate": "exercise", "weights": ()},
        _subject(learner),
        open_end=OpenEnd(len(learner.table), partial(given_cells, learner)) if is_open else None,
    )
