"""A step table that the student fills in, checked against the run."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import islice
from typing import Any, NamedTuple

from engine.core.numerals import as_number, parse_number
from engine.core.text import InputError, tr
from engine.figures.change import Change
from engine.figures.kinds import Button, Colour, Sheet
from engine.learners.perceptron.learner import Perceptron
from engine.panels.perceptron import captions
from engine.panels.perceptron.sheets import given_cells, step_headings
from engine.panels.perceptron.shown import PerceptronScene, steps_of, weight_names
from engine.runs.run import Frame

MAX_STEPS = 2000
Z, Y, BIAS = range(3)  # the columns to fill in; the other weights follow the bias


class Grading(NamedTuple):
    right: int  # cells right before the first wrong one
    wrong: tuple[int, int] | None  # (step, column)
    hint: str
    complete: bool


def _cell_key(step: int, column: int) -> str:
    return f"{step + 1},{column + 1}"


def _filled(answers: Mapping[str, str]) -> dict[tuple[int, int], str]:
    places = ((key.split(","), text) for key, text in answers.items())
    return {(int(step) - 1, int(column) - 1): text for (step, column), text in places}


def epochs_to_work(frame: Frame[Perceptron], wanted: int) -> range:
    return range(1, 1 + frame.run.reach(min(wanted, max(1, MAX_STEPS // len(frame.learner.table)))))


def _slips(frame: Frame[Perceptron], index: int, column: int) -> Iterator[tuple[Any, str]]:
    """What each of the usual slips would put in a cell."""
    learner, s = frame.learner, frame.learner.settings
    epoch, row = divmod(index, len(learner.table))
    steps = learner.trace(frame.state_at(epoch).values)
    step, x, t = steps[row], learner.exact_rows[row], learner.targets[row]
    before, z = learner.numbers(step.before), learner.sum_of(step)
    tied = z == s.threshold and s.tie != "undecided"
    tie_hint = (
        tr("this is right if a tie fires") if s.tie == "off" else tr("this is right if a tie does not fire")
    )
    other_y = 1 + learner.low - step.y
    if column == Z:
        yield z - before[0] * x[0], tr("the bias was left out of the sum")
        yield z - s.threshold, tr("z is the sum before the threshold is taken off")
        stale = sum(w * xi for w, xi in zip(learner.numbers(steps[0].before), x, strict=True))
        yield stale, tr("this uses the weights from the start of the epoch, but they change after every row")
    elif column == Y:
        if tied:
            yield other_y, tie_hint
        yield -1 - learner.low, tr("outputs here are {low} and 1", low=learner.low)
        yield t, tr("this is the target; the output comes from comparing z with the threshold")
    else:
        w, xi, sign = before[column - BIAS], x[column - BIAS], 1 if t == 1 else -1
        if tied:
            yield (
                w + (0 if other_y == t else s.rate * (t - other_y if s.rule == "error" else sign) * xi),
                tie_hint,
            )
        yield w, tr("the bias was not updated") if column == BIAS else tr("the weight was not updated")
        if not step.mistake:
            yield w + s.rate * sign * xi, tr("the row was right, so nothing should change")
        yield w - s.rate * step.factor * xi, tr("the change has the wrong sign")
        yield w + step.factor * xi, tr("the learning rate was left out")
        yield w + s.rate * step.factor, tr("the change was not multiplied by the input")
        if abs(step.factor) == 2:
            yield w + s.rate * sign * xi, tr("with ±1 outputs, t − y is ±2")
        yield s.rate * step.factor * xi, tr("this is the change; write the new weight")


def _same(learner: Perceptron, typed: Fraction | None, value: Any) -> bool:
    return typed is not None and (typed == value if learner.exact else abs(typed - value) < 1e-9)


def grading(scene: PerceptronScene) -> Grading:
    learner, filled = scene.learner, _filled(scene.answers)
    last = max((step for step, _column in filled), default=0)
    steps, right = steps_of(scene.frame, epochs_to_work(scene.frame, last // len(learner.table) + 1)), 0
    for (index, column), text in sorted(filled.items()):
        if index >= len(steps) or column >= BIAS + learner.columns:
            continue
        step, typed = steps[index], as_number(text)
        if not _same(learner, typed, [learner.sum_of(step), step.y, *learner.numbers(step.after)][column]):
            hints = (
                hint for value, hint in _slips(scene.frame, index, column) if _same(learner, typed, value)
            )
            return Grading(right, (index, column), tr("; or ").join(islice(hints, 2)), False)
        right += 1
    ended = len(steps) // len(learner.table) == scene.frame.run.end
    return Grading(right, None, "", ended and right == len(steps) * (BIAS + learner.columns))


def _comment(learner: Perceptron, graded: Grading) -> str:
    if graded.wrong is None:
        if graded.complete:
            return tr("All right, and the last epoch is clean: finished.")
        return (
            tr("All right so far.") if graded.right else tr("Fill in z, y and the new weights, row by row.")
        )
    epoch, row = divmod(graded.wrong[0], len(learner.table))
    name = ["z", "y", *weight_names(learner)][graded.wrong[1]]
    place = tr("First wrong cell: epoch {epoch}, row {row}, {name}", epoch=epoch + 1, row=row + 1, name=name)
    return f"{place} — {graded.hint}" if graded.hint else place


def caption(scene: PerceptronScene) -> str:
    """Until the run is stepped, the caption has room for a hint in large type."""
    graded = grading(scene) if scene.answers and not scene.frame.step else None
    return _comment(scene.learner, graded) if graded and graded.hint else captions.caption(scene)


def practice(scene: PerceptronScene) -> Sheet:
    learner, filled, graded = scene.learner, _filled(scene.answers), grading(scene)
    given, rows = learner.columns + 2, len(learner.table)
    # One blank epoch more than is filled in, so that the table's length gives nothing away.
    begun = max((step for step, _column in filled), default=-1) // rows + 1
    length = (
        rows * len(epochs_to_work(scene.frame, begun))
        if graded.complete
        else min(MAX_STEPS, rows * (begun + 1))
    )

    def edit(cells: Mapping[tuple[int, int], str]) -> Change:
        if max(row for row, _column in cells) >= MAX_STEPS:
            raise InputError(tr("The practice table ends at {most} steps.", most=f"{MAX_STEPS:,}"))
        for text in filter(str.strip, cells.values()):
            parse_number(text)
        return Change(
            answers={_cell_key(row, column - given): text.strip() for (row, column), text in cells.items()}
        )

    def cell(row: int, column: int) -> str:
        return given_cells(learner, row)[column] if column < given else filled.get((row, column - given), "")

    def tone(row: int, column: int) -> Colour | None:
        if column < given:
            return "muted"
        place = row, column - given
        if place == graded.wrong:
            return "bad"
        return "good" if graded.wrong is None or place < graded.wrong else None

    clear = Button(
        tr("Clear my answers"), lambda _row: Change(answers=dict.fromkeys(scene.answers, "")), "eraser"
    )
    lit = graded.wrong[0] if graded.wrong else None
    note = _comment(learner, graded if scene.frame.step else graded._replace(hint=""))
    return Sheet(
        step_headings(learner),
        length,
        cell,
        lit,
        tone,
        edit=edit,
        editable_from=given,
        controls=[clear],
        note=note,
    )


def practice_findings(scene: PerceptronScene) -> dict[str, Any]:
    if not scene.answers:
        return {}
    graded = grading(scene)
    return {
        "practice": {
            "table": scene.learner.exercise,
            "cells_right": graded.right,
            "complete": graded.complete,
            "comment": _comment(scene.learner, graded),
        }
    }
