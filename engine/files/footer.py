"""The totals and averages that stand under a table, which must not be trained on."""

import re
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


def refuse_summaries(foot: Sequence[Row], columns: Sequence[Column]) -> None:
    """A word such as “average” is a category if it comes again, or stands among others above the last row."""
    categories = {column.place for column in columns if column.kind == "category"}
    for number, cells in foot:
        place, label = next((at, cell) for at, cell in enumerate(cells) if cell.strip())
        if not _SUMMARY.fullmatch(plain(label)) or (place in categories and number != foot[-1][0]):
            continue
        if sum(column.cells.count(label) for column in columns) <= 1:
            raise InputError(tr("Row {row} is {text}, not data. Delete it.", row=number, text=quoted(label)))
