"""What a cell's text stands for: a number, a class, or nothing."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from pydantic_core import SchemaValidator
from pydantic_core.core_schema import float_schema, list_schema, with_default_schema

from engine.core.labels import class_key
from engine.core.numerals import LARGEST, as_number, plain
from engine.core.table import MAX_CLASSES
from engine.core.text import InputError, quoted, tr

_SHEET_ERRORS = {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?"}
_MISSING = {"", "na", "n/a", "nan", "null", "?", "-", "--", ".", *_SHEET_ERRORS}
_FLOATS = SchemaValidator(
    list_schema(with_default_schema(float_schema(), default=math.nan, on_error="default"))
)
_TRUTH = {"true": "1", "false": "0"}
_NUMBER_LIKE = re.compile(r"'?[+-]?[.,]?\d[\d.,/ ']*(e[+-]?\d+)?|true|false", re.IGNORECASE)
_GROUPED = {sign: re.compile(rf"[+-]?[1-9]\d{{0,2}}([{sign} ']\d{{3}})+([^\d{sign}]\d*)?") for sign in ".,"}


def bare(cell: str) -> str:
    """A percentage or an amount of money without its sign."""
    return re.sub(r"^([+-]?) *[$¥￥€£\\] *| *[%€円]$", r"\1", plain(cell))


def is_numeric(cell: str) -> bool:
    return bool(_NUMBER_LIKE.fullmatch(cell) or _NUMBER_LIKE.fullmatch(bare(cell)))


def begins_as_number(cell: str) -> bool:
    return bool(re.match(r"[+-]?\.?\d", plain(cell)))


def is_missing(cell: str) -> bool:
    return plain(cell).lower() in _MISSING


def is_gap(word: str) -> bool:
    return is_missing(word) and plain(word) != "-"  # a class may be named + or -


@lru_cache(maxsize=4096)  # a column has few categories
def unguarded(text: str) -> str:
    """Undo the apostrophe that keeps a spreadsheet from taking text for a formula."""
    return re.sub(r"^'(?=[=+\-@])", "", " ".join(text.replace("\0", " ").split()))


def number_text(value: float) -> str:
    """As no decimal mark can misread it: 1.234 might be thousands, and 1.2340 cannot."""
    text = repr(value).removesuffix(".0")
    return text + "0" if _GROUPED["."].fullmatch(text) else text


def decimal_sign(cells: Sequence[str], separator: str) -> str | None:
    """The point or the comma; None where the cells are only the likes of 1,234 and so do not tell."""
    doubtful = ".," if separator == ";" else ","  # semicolons come from where 1.234 is over a thousand
    if not any(map(plain("".join(cells)).count, doubtful)):
        return "."
    cells = [bare(cell) for cell in cells]
    sure = (sign for cell in cells for sign in ".," if sign in cell and not _GROUPED[sign].fullmatch(cell))
    return next((sign for sign, _count in Counter(sure).most_common(1)), None)


@lru_cache(maxsize=4096)  # TRUE, 5% and the like come again and again
def number_in(cell: str, sign: str | None) -> Fraction:
    text = bare(cell).removeprefix("'")
    sign = sign or ("." if re.search(r"[$¥￥£円\\]", cell) else None)  # their commas are thousands
    if is_missing(cell):
        raise InputError(tr("the value is missing. Type it in, or delete the row."))
    if sign is None and any(grouped.fullmatch(text) for grouped in _GROUPED.values()):
        problem = tr(
            "{text} could be a decimal or thousands. Add a 0 to a decimal; write thousands with no mark.",
            text=quoted(cell),
        )
        raise InputError(problem)
    grouping = "." if sign == "," else ","
    if _GROUPED[grouping].fullmatch(text):
        text = re.sub(f"[{grouping} ']", "", text)
    value = as_number(_TRUTH.get(text.lower(), text.replace(sign or ".", ".")))
    if value is None:
        raise InputError(tr("{text} is not a number. Mend it, or leave the column out.", text=quoted(cell)))
    if abs(value) > LARGEST:
        raise InputError(tr("{text} is too large: the limit is 1e15.", text=quoted(cell)))
    return value


def plain_numbers(texts: list[str], sign: str | None) -> tuple[list[float], Sequence[int]]:
    """A row by pydantic's quick parser, and the places of the cells that are left to `number_in`."""
    joined = "".join(texts)
    if not joined.isascii():
        return plain_numbers([narrow if narrow.isascii() else "" for narrow in map(plain, texts)], sign)
    for misread in "_" if sign == "." else "_.":
        if misread in joined:
            texts = ["" if misread in text else text for text in texts]
    if sign == "," and texts:
        texts = "_".join(texts).replace(",", ".").split("_")
    row = _FLOATS.validate_python(texts)
    if math.hypot(*row) <= LARGEST:
        return row, ()
    return row, [at for at, value in enumerate(row) if not -LARGEST <= value <= LARGEST]


def classes_of(labels: list[str], column: str) -> tuple[str, ...]:
    """Class names in order."""
    keys = {label: class_key(label) for label in dict.fromkeys(labels)}
    spelling = {key: label for label, key in reversed(keys.items())}
    if len(spelling) > max(2, len(labels) / 2) and all(map(begins_as_number, keys)):
        problem = tr(
            "Column {name} holds values such as {text}, which is not a plain number. Remove the units.",
            name=quoted(column),
            text=quoted(labels[0]),
        )
        raise InputError(problem)
    if len(spelling) > MAX_CLASSES:
        problem = tr(
            "Column {name} has more than {most} different texts, too many for classes. Leave it out.",
            name=quoted(column),
            most=MAX_CLASSES,
        )
        raise InputError(problem)
    return tuple(
        spelling[key] for key in sorted(spelling, key=lambda key: (plain(key) == "+", key.casefold(), key))
    )
