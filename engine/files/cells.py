"""What a cell's text stands for: a number, a class, or nothing."""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from unicodedata import normalize

import numpy as np

from engine.arrays import Floats
from engine.numerals import LARGEST, as_number, plain
from engine.table import MAX_CLASSES
from engine.text import InputError, quoted, tr

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "?", "-", "--", "."}
_TRUTH = {"true": "1", "false": "0"}
_NUMBER_LIKE = re.compile(r"'?[+-]?[.,]?\d[\d.,/ ']*(e[+-]?\d+)?|true|false", re.IGNORECASE)
_GROUPED = {mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}([{mark} ']\d{{3}})+([^\d{mark}]\d*)?") for mark in ".,"}


def is_numeric(cell: str) -> bool:
    """With a unit sign too, so that 5% is refused as a number and not taken for a class's name."""
    return bool(_NUMBER_LIKE.fullmatch(plain(cell).strip("%$¥€£円 ")))


def is_missing(cell: str) -> bool:
    return plain(cell).lower() in _MISSING


def unguarded(text: str) -> str:
    """Undo the apostrophe that keeps a spreadsheet from taking text for a formula."""
    return re.sub(r"^'(?=[=+\-@])", "", " ".join(text.replace("\0", " ").split()))


def decimal_mark(cells: Sequence[str]) -> str | None:
    """The point or the comma; None where the cells are only the likes of 1,234 and so do not tell."""
    cells = [plain(cell) for cell in cells]
    if not any("," in cell for cell in cells):
        return "."
    sure = (mark for cell in cells for mark in ".," if mark in cell and not _GROUPED[mark].fullmatch(cell))
    return next((mark for mark, _count in Counter(sure).most_common(1)), None)


def number_in(cell: str, mark: str | None) -> Fraction:
    text = plain(cell).removeprefix("'")
    if is_missing(cell):
        raise InputError(tr("the value is missing."))
    if mark is None and _GROUPED[","].fullmatch(text):
        raise InputError(
            tr("{text} could be a decimal or thousands. Write it with a point or no mark.", text=quoted(cell))
        )
    grouping = "." if mark == "," else ","
    if _GROUPED[grouping].fullmatch(text):
        text = re.sub(f"[{grouping} ']", "", text)
    value = as_number(_TRUTH.get(text.lower(), text.replace(mark or ".", ".")))
    if value is None:
        raise InputError(tr("{text} is not a number.", text=quoted(cell)))
    if abs(value) > LARGEST:
        raise InputError(tr("{text} is too large: the limit is 1e15.", text=quoted(cell)))
    return value


def plain_numbers(texts: list[str], mark: str | None) -> Floats | None:
    """A row of ordinary numbers, read at C speed; None sends it to the careful path."""
    joined = "".join(texts)
    if "_" in joined or (mark == "," and "." in joined):
        return None
    try:
        values = np.array([text.replace(",", ".") for text in texts] if mark == "," else texts, float)
    except ValueError:
        return None
    return values if np.abs(values).max(initial=0) <= LARGEST else None


def classes_of(labels: list[str], column: str) -> tuple[tuple[str, ...], list[int]]:
    """Class names in order, and each row's index. Yes and yes are one class; the letters A and a are two."""
    keys = {
        label: normalize("NFKC", label.casefold() if len(label) > 1 else label)
        for label in dict.fromkeys(labels)
    }
    spelling = {key: label for label, key in reversed(keys.items())}
    if len(spelling) > MAX_CLASSES:
        problem = tr(
            "Column {name} has more than {most} different texts, too many for classes.",
            name=quoted(column),
            most=MAX_CLASSES,
        )
        raise InputError(problem)
    order = {
        key: index for index, key in enumerate(sorted(spelling, key=lambda key: (plain(key) == "+", key)))
    }
    return tuple(spelling[key] for key in order), [order[keys[label]] for label in labels]
