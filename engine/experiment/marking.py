"""A student's table against a calculation's key. An error that is carried on correctly costs only once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from typing import Literal

from engine.core.numerals import LARGEST, as_number
from engine.core.text import tr
from engine.experiment.calculation import Calculation, Cell, Place, WorkedLine, by_place

Judgement = Literal["right", "carried", "wrong"]
Cells = Mapping[Place, Cell]
TYPOS_TRIED, LEAST_FILLER = 6, 12


@dataclass(frozen=True)
class Marks:
    results: Mapping[Place, Judgement]  # of the cells that are filled in
    slips: Mapping[Place, Sequence[str]]  # that explain each wrong cell
    right: int  # against the key
    score: int
    total: int
    first_wrong: str  # where it is
    has_ended: bool  # the student's own run stops by itself, and is filled in to there
    is_filler: bool = False  # one number stands in every cell

    @property
    def complete(self) -> bool:
        return 0 < self.right == self.total and not self.slips

    @property
    def hint(self) -> str:
        return tr("; or ").join(next(iter(self.slips.values()), ()))

    def comment(self, calculation: Calculation, *, with_hint: bool = True) -> str:
        if self.slips:
            place = tr("First wrong cell: {place}", place=self.first_wrong)
            return f"{place} — {self.hint}" if self.hint and with_hint else place
        if self.complete:
            return tr("All right: finished.")
        return tr("All right so far.") if self.right else calculation.task


UNMARKED = Marks({}, {}, right=0, score=0, total=0, first_wrong="", has_ended=False)


def _cells(lines: Sequence[WorkedLine]) -> dict[Place, Cell]:
    return {(row, column): cell for row, line in enumerate(lines) for column, cell in enumerate(line.cells)}


def _results(
    calculation: Calculation, typed: Mapping[Place, Fraction | None], key: Cells, followed: Sequence[Cells]
) -> dict[Place, Judgement]:
    """Until the first error, what follows from the student's own rounding is right too."""
    results, has_erred = dict[Place, Judgement](), False
    for place in sorted(typed.keys() & (key.keys() | followed[0].keys())):
        by_key, *follows = (
            place in each and calculation.agrees(typed[place], each[place].value) for each in (key, *followed)
        )
        results[place] = (
            "right" if by_key or (any(follows) and not has_erred) else "carried" if any(follows) else "wrong"
        )
        has_erred |= results[place] == "wrong"
    return results


def _wrong(results: Mapping[Place, Judgement]) -> list[Place]:
    return [place for place, result in results.items() if result == "wrong"]


def marked(calculation: Calculation, answers: Mapping[str, str]) -> Marks:
    return _marked(calculation, tuple(answers.items()))


@lru_cache(2)
def _marked(calculation: Calculation, answers: tuple[tuple[str, str], ...]) -> Marks:
    typed = {place: as_number(text) for place, text in by_place(dict(answers)).items()}
    epochs, asked, key_lines = calculation.epochs, _cells(calculation.key), calculation.key
    if (
        calculation.open_end
        and typed
        and (begun := 1 + max(typed)[0] // calculation.open_end.lines_an_epoch) > epochs
    ):
        epochs, key_lines = begun, calculation.worked({}, begun)
    key = _cells(key_lines)

    def followed(written: Mapping[Place, Fraction]) -> tuple[list[WorkedLine], dict[Place, Judgement]]:
        lines = calculation.worked(written, epochs) if written else key_lines
        ways = [lines]
        if written and calculation.decimals is not None:
            ways.append(calculation.worked(written, epochs, unrounded=True))
        return lines, _results(calculation, typed, key, list(map(_cells, ways)))

    written = {
        place: number for place, number in typed.items() if number is not None and abs(number) <= LARGEST
    }
    lines, results = followed(written)
    for place in _wrong(results)[:TYPOS_TRIED]:  # it may have been mistyped, and the right number used
        others = {other: number for other, number in written.items() if other != place}
        if len(_wrong(results)) > 1 and len(_wrong((tried := followed(others))[1])) < len(_wrong(results)):
            written, (lines, results) = others, tried
    own, slips = _cells(lines), {}
    for place in _wrong(results):
        usual = (own.get(place) or key[place]).slips()
        slips[place] = list(
            islice(dict.fromkeys(name for value, name in usual if calculation.agrees(typed[place], value)), 2)
        )
    earned = sum(results.get(place, "wrong") != "wrong" for place in asked)
    # A run that an error ended early owes no more, if it was worked to that end.
    if len(lines) < len(key_lines) and lines[-1].epoch > 1 and own.keys() <= typed.keys():
        earned += len(asked.keys() - own.keys() - typed.keys())
    right = sum(results.get(place) == "right" for place in asked)
    # Or a table of zeros would earn most of the marks, as following from its first few errors.
    is_filler = bool(slips) and len(typed) >= LEAST_FILLER and len(set(typed.values())) == 1
    first = ""
    for row, column in islice(slips, 1):
        name = (lines if row < len(lines) else key_lines)[row].name
        first = f"{name}{tr(', ')}{calculation.asked[column]}" if len(calculation.asked) > 1 else name
    has_ended = (
        bool(calculation.open_end)
        and own.keys() <= typed.keys()
        and len(calculation.worked(written, epochs + 1)) == len(lines)
    )
    return Marks(
        results, slips, right, right if is_filler else earned, len(asked), first, has_ended, is_filler
    )
