"""Translation, and the one exception whose message is meant for users."""

import gettext
import io
import locale
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from unicodedata import east_asian_width

ASSETS = Path(__file__).parents[2] / "assets"
LANGUAGES = {"en": "English", "ja": "日本語"}

_language = "en"


class InputError(Exception):
    """Bad input. The message names the cause, in the user's language."""


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    if language == "en":
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    # Compiled on load, so that there is no binary copy to go stale.
    compiled = io.BytesIO()
    with (ASSETS / "locale" / f"{language}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))


def system_language() -> str:
    names = (os.environ.get(variable) for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    return (
        "ja"
        if (next(filter(None, names), None) or locale.getlocale()[0] or "").lower().startswith("ja")
        else "en"
    )


def set_language(code: str) -> None:
    global _language
    _language = code


def language() -> str:
    return _language


def N_(text: str) -> str:
    """Mark a declaration's text for the catalogue. Whoever shows it calls `tr`."""
    return text


def tr(text: str, /, **values: object) -> str:
    """Translate, then fill in. A prefix such as `perceptron::` tells two uses of one word apart."""
    translated = _catalogue(_language).gettext(text).rpartition("::")[2] if text else ""
    return translated.format(**values) if values else translated


def trn(one: str, many: str, n: int, /, **values: object) -> str:
    return _catalogue(_language).ngettext(one, many, n).format(n=f"{n:,}", **values)


def text_width(text: str) -> int:
    """In digits, of which a Japanese character takes two."""
    return len(text) if text.isascii() else sum(1 + (east_asian_width(sign) in "WF") for sign in text)


def first_few(parts: Sequence[str], most: int = 3, between: str = ", ") -> str:
    return between.join(parts if len(parts) <= most else [*parts[:most], "…"])


def quoted(text: object) -> str:
    """A user's text, short and on one line, for a message."""
    line = " ".join(str(text).split())
    opening, closing = "「」" if language() == "ja" else "“”"
    return f"{opening}{line if len(line) <= 40 else line[:39] + '…'}{closing}"
