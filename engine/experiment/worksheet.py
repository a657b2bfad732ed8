"""A calculation on paper, and its key."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from engine.core.numerals import show_to
from engine.core.text import N_, tr
from engine.experiment.calculation import Calculation
from engine.experiment.experiment import Experiment
from engine.figures.typeset import subscripted, typeset

NO_KEY = N_("The key was not written, since the answers are withheld. Lift that under File ▸ Note and locks.")
Line = tuple[int, Sequence[str]]  # its epoch, and its cells


class Printout(NamedTuple):
    opening: Sequence[str]  # in HTML
    headings: Sequence[str]
    lines: Sequence[Line]


def _matrix(rows: Sequence[Sequence[str]]) -> str:
    cell = "<td align=center style='white-space: nowrap'>{}</td>"
    lines = ("".join(cell.format(escape(text) or "&nbsp;") for text in row) for row in rows)
    return (
        "<table border=1 cellspacing=0 cellpadding=3 style='border-collapse: collapse'>"
        f"{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"
    )


def statement(calculation: Calculation) -> list[str]:
    """In one part, or two if there is a matrix."""
    paragraphs = "".join(f"<p>{typeset(text)}</p>" for text in calculation.statement)
    matrix = _matrix(calculation.matrix) if calculation.matrix else ""
    task = f"<p>{typeset(calculation.task)}</p>"
    return [paragraphs, matrix + task] if matrix else [paragraphs + task]


def _printout(calculation: Calculation, title: str, opening: str, lines: Sequence[Line]) -> Printout:
    heading = escape(" – ".join(filter(None, (title, calculation.subject))))
    headings = list(map(subscripted, [*calculation.given, *calculation.asked]))
    first, *others = statement(calculation)
    return Printout([f"<h2>{heading}</h2>{opening}{first}", *others], headings, lines)


def worksheet(experiment: Experiment) -> list[Printout]:
    """A blank table, then its key unless that is withheld."""
    calculation, student = experiment.calculation, experiment.student
    blanks = tr(
        "Student number: {number}    Name: {name}",
        number=student.number or "_" * 16,
        name=student.name or "_" * 28,
    )
    spare_note = tr("You may not need every line.") if calculation.open_end else ""
    opening = "".join(
        f"<p style='white-space: pre-wrap'>{escape(text)}</p>"
        for text in (blanks, experiment.note, spare_note)
        if text
    )
    lines, end, empty = calculation.key, calculation.open_end, [""] * len(calculation.asked)
    blank = [(line.epoch, [*line.given, *empty]) for line in lines]
    if end and len(lines) <= 24:  # a spare epoch hides where it ends
        spare = range(len(lines), len(lines) + end.lines_an_epoch)
        blank += [(lines[-1].epoch + 1, [*end.given(index), *empty]) for index in spare]
    printouts = [_printout(calculation, calculation.title, opening, blank)]
    if not experiment.terms.withholds:
        key = [
            (line.epoch, [*line.given, *(show_to(cell.value, calculation.decimals) for cell in line.cells)])
            for line in lines
        ]
        printouts.append(_printout(calculation, tr("{title}: key", title=calculation.title), "", key))
    return printouts
