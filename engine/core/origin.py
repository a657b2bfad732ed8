"""How a table came out of its file: which columns it uses, and what was left out."""

from dataclasses import dataclass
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
