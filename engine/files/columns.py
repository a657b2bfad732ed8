"""What each column of a file holds, and which is likely to be the target."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from engine.core.labels import is_tick
from engine.core.numerals import as_number, plain
from engine.core.origin import Kind
from engine.core.table import MAX_CLASSES
from engine.files.cells import begins_as_number, is_gap, is_missing, is_numeric

Role = Literal["input", "target", "skip"]
ENOUGH_ROWS = 10  # to tell a count of the rows, or a pair of classes, from a small exercise's numbers
_DATE = re.compile(
    r"(\d{4}[-/年](0?[1-9]|1[0-2])([-/月](\d\d?日?)?)?|\d\d?([-/.])\d\d?\5(\d\d){1,2}|\d{4}\.\d\d?\.\d\d?)"
    r"([ T]\d\d?:\d\d.*)?|\d\d?:\d\d(:\d\d)?( ?[AP]M)?|[\d -]*\b[A-Z][a-z]{2,8}\.?[- ][\d, ]*\d\d"
)
_MONTH = re.compile(
    r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|^[^a-z]*[apmtz]*[^a-z]*$", re.IGNORECASE
)
_IDENTIFYING = re.compile(
    r"(?i:(.*[ _.-])?(id|no\.?)|index|#|(row|serial|code|sample)[ _.]?(code )?(names?|num(ber)?)?"
    r"|(student|pupil|roll|candidate|seat|employee|customer|patient|ticket|account)[ _.]?num(ber)?"
    r"|number|unnamed: 0)|.*([a-z]Id|ID|番号)"
)
_DATED = re.compile(r"(.*[ _])?(date|timestamp)|.*(日付|日時|年月日?)", re.IGNORECASE)
_REMARK = re.compile(r"(remark|comment|note)s?|備考|メモ", re.IGNORECASE)
_TARGET = re.compile(
    r"target|class|label|species|survived|outcome|diagnosis|クラス|ラベル|正解|目的変数", re.IGNORECASE
)
_QUANTITY = re.compile(r"score|quality|rating|price|cost|count|点|価格|値段|金額|評価", re.IGNORECASE)
_AMOUNT = re.compile(r"price|value|価格", re.IGNORECASE)
_CLASS = re.compile(r"class|label|type|digit|kind|クラス|ラベル|種", re.IGNORECASE)


@dataclass(eq=False)
class Column:
    name: str  # empty if the file has none
    place: int  # among the cells of a row
    cells: list[str]  # of the first rows
    kind: Kind = "number"
    role: Role = "input"

    @cached_property
    def present(self) -> list[str]:
        return [plain(cell) for cell in self.cells if not is_missing(cell)]

    @cached_property
    def is_ticked(self) -> bool:
        return is_tick(self.present)

    @property
    def gaps(self) -> set[int]:
        """Places among `cells`."""
        lacks = is_gap if self.kind == "category" else is_missing
        is_whole = len(self.present) == len(self.cells) or (self.is_ticked and self.role == "input")
        return set() if is_whole else {at for at, cell in enumerate(self.cells) if lacks(cell)}

    @property
    def is_worded(self) -> bool:
        """Even a date such as 2017/02, which might pass for a fraction."""
        return self.kind != "number" and any("/" in value or not is_numeric(value) for value in self.present)

    @property
    def is_usable(self) -> bool:
        return self.kind in ("number", "category")


def _identifies(column: Column, is_first: bool) -> bool:
    values = [value.removesuffix(".0") for value in column.present]
    if not all(value.isdecimal() for value in values):
        return False
    if _IDENTIFYING.fullmatch(column.name):
        return len(set(values)) > len(values) / 4  # it may start again in each group
    if len(set(values)) < 0.75 * len(values):
        return False
    numbers = sorted(map(int, values))
    counts = numbers[0] < 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    is_code = not column.name and min(map(len, values)) > 3 < max(map(len, values)) - 2
    is_variable = re.fullmatch(r"[xt]\d*", column.name, re.IGNORECASE)
    return is_first and len(values) >= ENOUGH_ROWS and (counts or is_code) and not is_variable


def kind_of(column: Column, index: int, width: int, *, by_hand: bool) -> Kind:
    """By hand, numbers are taken as typed, whatever they look like."""
    values = column.present
    words = len(values) - sum(map(is_numeric, values))
    if by_hand and words <= len(values) / 2:
        return "number"
    if column.is_ticked:
        return "category"
    if not by_hand and 2 * len(values) < len(column.cells):
        return "empty"
    if _REMARK.fullmatch(column.name) and words:
        return "text"
    if _DATED.fullmatch(column.name) and width > 2:
        return "date"
    if sum(bool(_DATE.fullmatch(value) and _MONTH.search(value)) for value in values) > 0.9 * len(values):
        return "date"
    # A slip such as "1O" must be named, not turn a column of numbers into categories.
    marks = {value for value in values if not is_numeric(value)} if words else set()
    is_marked = len(marks) <= 3 and len(set(values)) - len(marks) > 5  # as scores are with "absent"
    if words <= len(values) / 2 and (is_marked or words <= max(2, len(values) / 20)):
        return "identifier" if width > 2 and _identifies(column, index == 0) else "number"
    different = len(set(values))
    if different <= min(MAX_CLASSES, max(2, len(values) / 2)):
        return "category"
    return "identifier" if _IDENTIFYING.fullmatch(column.name) else "text"


def holds_quantities(column: Column, values: Sequence[float]) -> bool:
    """Given its few different values. Prices and scores are no classes."""
    if _CLASS.search(column.name) or len(values) < 2:
        return False
    if len(values) == 2:
        return max(map(abs, values)) > 10 and len(column.cells) < ENOUGH_ROWS
    return bool(_QUANTITY.search(column.name)) or max(values) >= 10 or min(values) > 1


def _groups_the_rows(column: Column) -> bool:
    """Unnamed class numbers, in order."""
    numbers = [as_number(value) or 0 for value in column.present]
    few = 1 < len(set(numbers)) <= min(10, len(numbers) / 20)
    return not column.name and few and numbers == sorted(numbers)


def likelier_target(columns: Sequence[Column]) -> Column | None:
    """One that is a better guess than the last column, which is otherwise the target."""
    usable, last = [column for column in columns if column.is_usable], columns[-1]
    if _TARGET.fullmatch(last.name) or len(usable) < 2:
        return None
    if named := next((column for column in usable if _TARGET.fullmatch(column.name)), None):
        return named
    first, words = usable[0], [column for column in usable if column.kind == "category"]
    different = len(set(last.present))
    if last.kind == "number":
        is_grouped = len(usable) > 3 and different > 10 and _groups_the_rows(first)
        leads = words == [first] and (different > 2 or first is columns[0])
        return first if leads or (not words and is_grouped) else None
    if last.kind == "category":
        if _AMOUNT.search(usable[-2].name) and len(usable) > 4 and different > 2:
            return usable[-2]
        return first if words == usable and len(set(first.present)) == 2 and different > 4 else None
    if last.kind != "text" or _REMARK.fullmatch(last.name):
        return usable[-1]
    return None if different <= MAX_CLASSES or begins_as_number(last.present[0]) else first
