"""How a table came out of its file: which columns it uses, and what was left out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, compress
from typing import Literal

from engine.core.text import N_

Kind = Literal["number", "category", "date", "identifier", "text", "empty"]
KIND_NAMES: dict[Kind, str] = {
    "number": N_("number"),
    "category": N_("category"),
    "date": N_("date"),
    "identifier": N_("identifier"),
    "text": N_("free text"),
    "empty": N_("mostly empty"),
}


@dataclass(frozen=True)
class Input:
    name: str
    place: int  # among the file's columns
    categories: tuple[str, ...] = ()  # each is a column of the table, holding 0 or 1
    named: bool = True  # in the file; otherwise its name is the likes of x1

    @property
    def columns(self) -> list[str]:
        return [f"{self.name}: {category}" for category in self.categories] or [self.name]


@dataclass(frozen=True)
class Origin:
    """A column with no name goes by its number."""

    inputs: tuple[Input, ...]
    targets: tuple[str, ...]
    width: int  # of the file
    left_out: tuple[tuple[str, Kind], ...] = ()  # a number or a category is left out only by choice
    skipped: tuple[int, ...] = ()  # the file's rows that have no target
    quantities: bool = False  # the target, though it has only a few whole values

    @cached_property
    def starts(self) -> list[int]:
        """Each input's first column in the table, and then the end of the last."""
        return list(accumulate((len(each.columns) for each in self.inputs), initial=0))

    def given(self, row: Sequence[float], index: int) -> float | str | None:
        """One input of a table's row, with a category as its word again. A gap is None."""
        first, categories = self.starts[index], self.inputs[index].categories
        if math.isnan(row[first]):
            return None
        return (
            ", ".join(compress(categories, row[first : self.starts[index + 1]])) if categories else row[first]
        )
