"""A calculation that can be worked by hand. It declares its cells by writing them, one by one, on a paper."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from engine.core.numerals import Number, rounded
from engine.core.text import trn

MAX_LINES = 2000
Place = tuple[int, int]  # a line, and a column among those that are asked for
Slips = Callable[[], Iterable[tuple[Any, str]]]  # what each usual slip would put in a cell, and its name


class Cell(NamedTuple):
    value: Number  # from the cells before it
    slips: Slips


class WorkedLine(NamedTuple):
    epoch: int
    given: Sequence[str]
    name: str  # says where it is, in a sentence
    cells: list[Cell]


class _Full(Exception):
    pass


def _equals(typed: Fraction, value: Any) -> bool:
    return bool(abs(typed - value) < 1e-9 if isinstance(value, float) else typed == value)


class Paper:
    """Where a student has written a number of their own, the calculation goes on from that."""

    def __init__(
        self, written: Mapping[Place, Fraction], stands_for: Callable[[Fraction, Any], bool]
    ) -> None:
        self.lines: list[WorkedLine] = []
        self._written, self._stands_for = written, stands_for

    def begin(self, epoch: int, given: Sequence[object], name: str) -> None:
        if len(self.lines) == MAX_LINES:
            raise _Full
        self.lines.append(WorkedLine(epoch, list(map(str, given)), name, []))

    def write(self, value: Any, slips: Slips) -> Any:
        cells = self.lines[-1].cells
        own = self._written.get((len(self.lines) - 1, len(cells)))
        cells.append(Cell(value, slips))
        if own is None or self._stands_for(own, value):
            return value
        return float(own) if isinstance(value, float) else own


class OpenEnd(NamedTuple):
    """For an exercise whose length is part of its answer."""

    lines_an_epoch: int
    given: Callable[[int], Sequence[str]]  # for any line


@dataclass(frozen=True, eq=False)
class Calculation:
    title: str
    statement: Sequence[str]  # the rule and the start, a paragraph each
    instruction: str
    given: Sequence[str]  # headings
    asked: Sequence[str]
    work: Callable[[Paper, int], None]  # through that many epochs, or until it ends by itself
    epochs: int
    decimals: int | None  # to which an answer must be right; with none, exactly
    drawn: Mapping[str, Any]  # the settings that draw another exercise from the seed
    subject: str = ""  # follows the title
    matrix: Sequence[Sequence[str]] = ()  # stands under the statement, as a map does
    open_end: OpenEnd | None = None

    def worked(
        self, written: Mapping[Place, Fraction], epochs: int, *, unrounded: bool = False
    ) -> list[WorkedLine]:
        """`unrounded` is for a student who wrote rounded numbers down, but kept the calculator's digits."""
        paper = Paper(written, self.agrees if unrounded else _equals)
        with suppress(_Full):
            self.work(paper, epochs)
        return paper.lines

    @cached_property
    def key(self) -> list[WorkedLine]:
        return self.worked({}, self.epochs)

    def agrees(self, typed: Fraction | None, value: Any) -> bool:
        if typed is None or not abs(value) < 1e200:
            return False
        if self.decimals is not None:
            near = abs(typed - Fraction(value)) < Fraction(1, 2 * 10**self.decimals)
            return near or rounded(typed, self.decimals) == rounded(value, self.decimals)
        return _equals(typed, value)

    @property
    def task(self) -> str:
        if self.decimals is None:
            return self.instruction
        places = trn("Give {n} decimal place.", "Give {n} decimal places.", self.decimals)
        return f"{self.instruction} {places}"


def answer_key(place: Place) -> str:
    return f"{place[0] + 1},{place[1] + 1}"


def by_place(answers: Mapping[str, str]) -> dict[Place, str]:
    places = ((key.split(","), text) for key, text in answers.items())
    return {(int(line) - 1, int(column) - 1): text for (line, column), text in places}
