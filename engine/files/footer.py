"""The totals and averages that stand under a table, which must not be trained on."""

import re
from collections import Counter
from collections.abc import Sequence

from engine.core.numerals import plain
from engine.core.text import InputError, quoted, tr
from engine.files.columns import Column
from engine.files.workbook import Row

FOOT_ROWS = 10
_SUMMARY = re.compile(  # without Max and Min, who may be students
    r"((grand |class |overall |sub)?(total|average)|sum|mean|median|maximum|minimum"
    r"|std\.?( ?dev\.?)?|standard deviation"
    r"|[合総小] *計|計|.{0,3}平 *均[値点]?|最[高低大小][値点]?|中央値|標準偏差)s?:?",
    re.IGNORECASE,
)


def _label(cells: Sequence[str]) -> tuple[int, str]:
    return next((place, cell) for place, cell in enumerate(cells) if cell.strip())


def refuse_summaries(foot: Sequence[Row], columns: Sequence[Column]) -> None:
    """Among categories, “average” is one of them if it comes again or the usual ones go on below it."""
    seen = Counter((each.place, cell) for each in columns if each.kind == "category" for cell in each.cells)
    labels = [_label(cells) for _number, cells in foot]
    for index, (number, _cells) in enumerate(foot):
        word = labels[index][1]
        if _SUMMARY.fullmatch(plain(word)) and all(seen[label] <= 1 for label in labels[index:]):
            raise InputError(tr("Row {row} is {text}, not data. Delete it.", row=number, text=quoted(word)))
