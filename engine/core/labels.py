"""When two words are the same class or category."""

import re
from collections.abc import Collection
from unicodedata import normalize

_TICK = re.compile("[○◯〇⭕✓✔☑✅][\ufe0e\ufe0f]?")
_TICKS_ALONE = {"●"}, {"レ"}  # beside ○ or ド they mean something else


def is_tick(words: Collection[str]) -> bool:
    """If that is all a column holds, an empty cell means no."""
    return bool(words) and (all(map(_TICK.fullmatch, words)) or set(words) in _TICKS_ALONE)


def class_key(label: str) -> str:
    """Yes, yes and Yes. are one class, as all ticks are; the letters A and a are two."""
    if _TICK.fullmatch(label):
        return "○"
    return normalize("NFKC", label.casefold().removesuffix(".") if len(label) > 1 else label)
