"""What every calculation by hand gets: a table of its steps with hidden answers, and one to fill in."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from typing import Any

from engine.core.numerals import parse_number
from engine.core.text import N_, InputError, tr
from engine.experiment.calculation import MAX_LINES, Calculation, Place, answer_key, by_place
from engine.experiment.homework import MAX_SEED
from engine.experiment.marking import UNMARKED, Judgement, Marks, marked
from engine.experiment.scenario import PRACTICE_ID, AnyScene, Panel
from engine.figures.change import Change
from engine.figures.kinds import Button, Colour, Sheet
from engine.figures.view_state import ViewState
from engine.learners.learner import Learner
from engine.runs.run import Position

TONES: dict[Judgement | None, Colour | None] = {
    "right": "good",
    "carried": "accent",
    "wrong": "bad",
    None: None,
}


def last_seen(scene: AnyScene) -> Position:
    return scene.frame.position if scene.view.hide else scene.furthest


def step_sheet(
    scene: AnyScene,
    headings: tuple[Sequence[str], Sequence[str]],
    lines: tuple[int, Callable[[int], Sequence[str]]],
    lit: int,
    revealed: int | None,
    known: int | None = None,
    tone: Callable[[int, int], Colour | None] = lambda _row, _column: None,
) -> Sheet:
    """The lit line shows only its `revealed` answers, and lines from the `known` ones on show none."""
    (given, asked), (length, line_at) = headings, lines
    line = cache(line_at)

    def is_unknown(row: int, column: int) -> bool:
        shown = 0 if known is not None and row >= known else revealed if row == lit else None
        return shown is not None and column >= len(given) + shown

    def cell(row: int, column: int) -> str:
        return ("?" if row == lit else "") if is_unknown(row, column) else line(row)[column]

    def colour(row: int, column: int) -> Colour | None:
        if row > lit:
            return "muted"
        return None if column < len(given) or is_unknown(row, column) else tone(row, column - len(given))

    return Sheet(
        [*given, *asked],
        length,
        cell,
        lit if 0 <= lit < length else None,
        colour,
        controls=[scene.view.hide_toggle()],
        note="" if length else tr("No steps yet: press Play or →."),
    )


def _length(calculation: Calculation, marks: Marks, filled: Collection[Place]) -> int:
    """Where the length would give something away, one blank epoch more than is filled in."""
    if (end := calculation.open_end) is None:
        return len(calculation.key)
    begun = max((line for line, _column in filled), default=-1) // end.lines_an_epoch + 1
    return min(MAX_LINES, end.lines_an_epoch * (begun + (not (marks.complete or marks.has_ended))))


def practice(scene: AnyScene) -> Sheet:
    calculation, filled = scene.calculation(), by_place(scene.answers)
    given, end = len(calculation.given), calculation.open_end
    # Marking works out the whole key, which takes seconds for a large table.
    marks = marked(calculation, scene.answers) if scene.answers and scene.checks else UNMARKED

    def edit(cells: Mapping[Place, str]) -> Change:
        if max(row for row, _column in cells) >= (most := MAX_LINES if end else len(calculation.key)):
            raise InputError(tr("The practice table ends at {most} steps.", most=f"{most:,}"))
        for text in filter(str.strip, cells.values()):
            parse_number(text)
        return Change(
            answers={answer_key((row, column - given)): text.strip() for (row, column), text in cells.items()}
        )

    def cell(row: int, column: int) -> str:
        if column >= given:
            return filled.get((row, column - given), "")
        return (end.given(row) if end else calculation.key[row].given)[column]

    seed = scene.seed + bool(scene.learner.exercise.startswith("exercise"))
    another = Change(calculation.drawn, seed=seed % MAX_SEED, position=Position())
    return Sheet(
        [*calculation.given, *calculation.asked],
        _length(calculation, marks, filled),
        cell,
        next((row for row, _column in marks.slips), None),
        lambda row, column: "muted" if column < given else TONES[marks.results.get((row, column - given))],
        edit=edit,
        editable_from=given,
        controls=[
            Button(tr("Draw a new exercise"), lambda _row: another, "dice-5-outline"),
            Button(
                tr("Clear my answers"),
                lambda _row: Change(answers=dict.fromkeys(scene.answers, "")),
                "eraser",
            ),
        ],
        note=marks.comment(calculation, with_hint=bool(scene.frame.step)),
    )


PRACTICE: Panel[Learner[Any], ViewState] = Panel(PRACTICE_ID, N_("Practice"), practice)
