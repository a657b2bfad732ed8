"""A class's files, marked against the hand-out."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any

import numpy as np

from engine.core.text import InputError, quoted, tr, trn
from engine.experiment.calculation import Calculation, WorkedLine
from engine.experiment.experiment import Experiment
from engine.experiment.homework import Student, Terms
from engine.experiment.marking import marked
from engine.files.experiment_file import SUFFIX, load
from engine.files.writer import Text

MAX_FILES, SLIPS_LISTED = 5000, 10


@dataclass(frozen=True)
class Script:
    """One handed-in file."""

    path: Path
    student: Student
    matches: bool
    right: int
    score: int
    total: int
    comment: str
    slips: Sequence[str] = ()
    work: Experiment | None = None  # with the answers that were marked, and nothing withheld

    def as_json(self) -> dict[str, Any]:
        return {
            "file": str(self.path),
            "student": self.student.name,
            "student_id": self.student.number,
            **{key: getattr(self, key) for key in ("matches", "right", "total", "score", "comment")},
            "slips": list(self.slips),
        }


def _is_handed_in(path: Path) -> bool:
    """A Mac's zip adds a hidden twin of each file, and a mail program may add .json or .txt to its name."""
    return SUFFIX in path.name.lower() and not path.name.startswith(".") and path.is_file()


def _in_counting_order(path: Path) -> str:
    """s2 before s10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path).casefold())


def handed_in(paths: Sequence[Path], handout: Path | None) -> list[Path]:
    """Folders are searched to any depth, as a course's site makes one for each student."""
    found: list[Path] = []
    for path in paths:
        within = (
            sorted(islice(filter(_is_handed_in, path.rglob("*")), MAX_FILES + 1), key=_in_counting_order)
            if path.is_dir()
            else None
        )
        found += (
            [path]
            if within is None
            else [each for each in within if not handout or each.resolve() != handout.resolve()]
        )
    if not found:
        raise InputError(tr("{name} holds no .epochlab files.", name=quoted(paths[0].name)))
    if len(found) > MAX_FILES:
        raise InputError(tr("At most {most} files are marked at a time.", most=f"{MAX_FILES:,}"))
    return list(dict.fromkeys(found))


def _is_same(ours: Calculation, theirs: Calculation) -> bool:
    """By what is given and what comes out, so that a scenario's or a column's name does not matter."""

    def cells(lines: Sequence[WorkedLine]) -> list[float]:
        return [float(cell.value) for line in lines for cell in line.cells]

    if (len(ours.given), ours.asked) != (len(theirs.given), theirs.asked):
        return False
    lines = theirs.worked({}, ours.epochs)
    if [line.given for line in lines] != [line.given for line in ours.key]:
        return False
    return bool(np.allclose(cells(lines), cells(ours.key), rtol=1e-9, atol=1e-12))


def _script(handout: Experiment, path: Path) -> Script:
    total = marked(handout.calculation, {}).total
    try:
        theirs = load(path).experiment
    except InputError as error:
        return Script(path, Student(), False, 0, 0, total, str(error).removeprefix(f"{path.name}: "))
    ours = handout.signed(theirs.student)
    total, lifted = marked(ours.calculation, {}).total, replace(theirs, terms=Terms())
    is_same = theirs.scenario.calculation is not None and _is_same(ours.calculation, theirs.calculation)
    # They may have gone on to another table, which sets this one's answers aside.
    answers = theirs.answers if is_same else theirs.other_answers.get(ours.learner.exercise)
    if answers is None:
        return Script(
            path,
            theirs.student,
            False,
            0,
            0,
            total,
            tr("This is another exercise than the hand-out."),
            (),
            lifted,
        )
    marks = marked(ours.calculation, answers)
    remarks = [marks.comment(ours.calculation) if answers else tr("No cell is filled in.")]
    if answers and not marks.slips and marks.score < marks.total:
        remarks = [tr("Unfinished, but right as far as it goes.")]
    if marks.is_filler:
        remarks.append(tr("Every cell holds the same number, so only the right ones count."))
    elif carried := list(marks.results.values()).count("carried"):
        remarks.append(
            trn("{n} cell follows from an earlier error.", "{n} cells follow from an earlier error.", carried)
        )
    if handout.terms.class_seed is not None and answers and not theirs.student.key:
        remarks.append(tr("It has no student number, so its exercise is not its own."))
    if handout.terms.withholds and not theirs.terms.withholds:
        remarks.append(tr("Its answers were no longer withheld."))
    slips = list(dict.fromkeys(names[0] for names in marks.slips.values() if names))
    work = replace(ours, answers=answers, terms=Terms())
    return Script(
        path, theirs.student, True, marks.right, marks.score, total, " / ".join(remarks), slips, work
    )


def marks_for(handout: Experiment, paths: Sequence[Path]) -> list[Script]:
    scripts = [_script(handout, path) for path in paths]
    numbers, twice = (
        Counter(script.student.key for script in scripts),
        tr("Another file has this student number."),
    )
    return [
        replace(script, comment=f"{script.comment} / {twice}")
        if script.student.key and numbers[script.student.key] > 1
        else script
        for script in scripts
    ]


def commonest_slips(scripts: Sequence[Script]) -> list[tuple[str, int]]:
    return Counter(slip for script in scripts for slip in script.slips).most_common(SLIPS_LISTED)


def score_rows(scripts: Sequence[Script]) -> list[list[Any]]:
    names = Counter(script.path.name for script in scripts)
    head = [
        tr("Student number"),
        tr("student::Name"),
        tr("Score"),
        tr("Maximum"),
        tr("Cells right"),
        tr("Comment"),
        tr("mark::File"),
    ]
    lines = (
        [
            *map(Text, (script.student.number, script.student.name)),
            *(script.score, script.total, script.right, script.comment),
            Text(Path(*script.path.parts[-1 - (names[script.path.name] > 1) :])),
        ]
        for script in scripts
    )
    return [head, *lines]


def slip_rows(scripts: Sequence[Script]) -> list[list[Any]]:
    return [[tr("Commonest slips"), tr("Students")], *map(list, commonest_slips(scripts))]


def mark_rows(scripts: Sequence[Script]) -> list[list[Any]]:
    """The slips stand beyond an empty column, so that a spreadsheet sorts the marks without them."""
    scores, slips = score_rows(scripts), slip_rows(scripts)
    return [[*line, "", *slip] for line, slip in zip(scores, chain(slips, repeat(["", ""])), strict=False)]
