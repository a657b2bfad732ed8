"""A calculation on paper, and its key, as pages of HTML."""

from collections.abc import Iterable, Sequence
from html import escape

from engine.core.numerals import show_to
from engine.core.text import N_, tr
from engine.experiment.calculation import Calculation
from engine.experiment.experiment import Experiment
from engine.figures.typeset import subscripted, typeset

MAX_PRINTED_EPOCHS = 12
NO_KEY = N_("The key was not written, since the answers are withheld. Lift that under File ▸ Note and locks.")
SHADES = "#ffffff", "#f0f0f0"


def _table(headings: Sequence[str], lines: Iterable[tuple[int, Sequence[str]]], width: str) -> str:
    head = "".join(f"<th>{escape(subscripted(name))}</th>" for name in headings)
    body = "".join(
        f"<tr bgcolor='{SHADES[shade % 2]}'>"
        + "".join(f"<td align=center>{escape(text) or '&nbsp;'}</td>" for text in texts)
        + "</tr>"
        for shade, texts in lines
    )
    return (
        f"<table {width} border=1 cellspacing=0 cellpadding=3 style='border-collapse: collapse'>"
        f"{head and f'<thead><tr>{head}</tr></thead>'}{body}</table>"
    )


def statement(calculation: Calculation) -> list[str]:
    """In one part, or two if there is a matrix."""
    paragraphs = "".join(f"<p>{typeset(text)}</p>" for text in calculation.statement)
    matrix = _table((), ((0, row) for row in calculation.matrix), "") if calculation.matrix else ""
    task = f"<p>{typeset(calculation.task)}</p>"
    return [paragraphs, matrix + task] if matrix else [paragraphs + task]


def _page(
    calculation: Calculation, title: str, opening: str, lines: Iterable[tuple[int, Sequence[str]]]
) -> str:
    heading = escape(" – ".join(filter(None, (title, calculation.subject))))
    table = _table([*calculation.given, *calculation.asked], lines, "width=100%")
    return f"<h2>{heading}</h2>{opening}{''.join(statement(calculation))}{table}"


def worksheet(experiment: Experiment) -> list[str]:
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
    end, empty = calculation.open_end, [""] * len(calculation.asked)
    lines = [line for line in calculation.key if not end or line.epoch <= MAX_PRINTED_EPOCHS]
    blank = [(line.epoch - 1, [*line.given, *empty]) for line in lines]
    if end and len(lines) <= 24:  # a spare epoch hides where it ends
        spare = range(len(lines), len(lines) + end.lines_an_epoch)
        blank += [(lines[-1].epoch, [*end.given(index), *empty]) for index in spare]
    key = (
        (line.epoch - 1, [*line.given, *(show_to(cell.value, calculation.decimals) for cell in line.cells)])
        for line in lines
    )
    pages = [_page(calculation, calculation.title, opening, blank)]
    if not experiment.terms.withholds:
        pages.append(_page(calculation, tr("{title}: key", title=calculation.title), "", key))
    return pages
