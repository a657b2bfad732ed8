"""Settings are declared once; the form, `--set`, files and the reference all read that declaration."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Annotated, Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, PlainSerializer, ValidationError, model_validator

from engine.core.numerals import as_number, check_commas, exact_text, parse_number, plain, without_thousands
from engine.core.table import Table
from engine.core.text import InputError, quoted, tr


@dataclass(frozen=True)
class About:
    """What a setting means to its user."""

    label: str
    help: str
    choices: Mapping[Any, str] = field(default_factory=dict)
    live: bool = False  # can change in mid-run without a restart
    replaces: tuple[str, ...] = ()  # settings, or "table", that spell out what this one would make
    applies: Callable[[Any], bool] = lambda _settings: True
    empty: str = ""  # what an empty list stands for
    slider: tuple[float, float] | None = None  # the ends of a logarithmic one
    several: bool = False  # a list of the choices

    @property
    def chooses_data(self) -> bool:
        """Whether it shapes the built-in data, which a user's table replaces."""
        return "table" in self.replaces


class Misfit(InputError):
    """A setting that does not fit the others or the data, such as weights for a net of another shape."""

    def __init__(self, message: str, *keys: str) -> None:
        """Of the `keys`, the first that was not just set gives way."""
        super().__init__(message)
        self.keys = keys


@contextmanager
def _as_validator() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise ValueError(str(error)) from None


def _fraction(value: object) -> Fraction:
    if isinstance(value, Fraction):
        return value
    if isinstance(value, list):
        raise ValueError(tr("A number is wanted here, not a list. Is there a pair of brackets too many?"))
    with _as_validator():
        return parse_number(str(value).strip('"'))


def _exact(value: object) -> Fraction:
    if as_number(exact_text(number := _fraction(value))) is None:  # a file could not hold it
        raise ValueError(tr("{text} has too many digits to be kept exactly.", text=quoted(value)))
    return number


def _whole(value: object) -> int:
    number = _fraction(without_thousands(value) if isinstance(value, str) else value)
    if number.denominator != 1 or "/" in str(value):  # 8/4 is likelier two layers than 2
        raise ValueError(tr("{text} is not a whole number.", text=quoted(value)))
    return int(number)


def _real(value: object) -> float:
    return value if isinstance(value, float) else float(_fraction(value))


def _or_auto(read: Callable[[object], float]) -> BeforeValidator:
    """For `… | None`, after its limits."""
    return BeforeValidator(
        lambda value: (
            None if value is None or str(value).strip().lower() in ("", "auto", "null") else read(value)
        )
    )


def _listed(value: object) -> object:
    """Typed lists may go without quotes, and a flat one without brackets: `4, 2` or `[0, 1/3]`."""
    if not isinstance(value, str):
        return [value] if isinstance(value, int | float) else value
    text = plain(value).translate(str.maketrans("()", "[]")).replace(";", ", ")
    with _as_validator():
        check_commas(text)
    if text in ("", "null"):
        return []
    text = re.sub(r'"?([^\s,\[\]"]+)"?', lambda found: json.dumps(found[1]), text)
    text = re.sub(r'(?<=["\]])\s+(?=["\[])', ",", text)
    try:
        items = json.loads(f"[{text}]")
    except (ValueError, RecursionError):
        raise ValueError(tr("{text} is not a list. Write it like [4, 2].", text=quoted(value))) from None
    return items[0] if len(items) == 1 and isinstance(items[0], list) else items


Exact = Annotated[Fraction, BeforeValidator(_exact), PlainSerializer(exact_text)]
Real = Annotated[float, BeforeValidator(_real)]
Whole = Annotated[int, BeforeValidator(_whole)]
OR_AUTO, WHOLE_OR_AUTO = _or_auto(_real), _or_auto(_whole)
AS_LIST = BeforeValidator(_listed)


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _match_choices(cls, given: dict[str, Any]) -> dict[str, Any]:
        """A choice may be typed in any letter case, with or without quotes."""
        matched = dict(given)
        for key in given.keys() & cls.model_fields.keys():
            typed = plain(str(given[key])).strip('"').lower().replace("_", "-").removeprefix("+")
            matched[key] = next((choice for choice in cls.options(key) if str(choice) == typed), given[key])
        return matched

    @classmethod
    def about(cls, key: str) -> About:
        return next(entry for entry in reversed(cls.model_fields[key].metadata) if isinstance(entry, About))

    @classmethod
    def options(cls, key: str) -> tuple[Any, ...]:
        kind = cls.model_fields[key].annotation
        return get_args(kind) if get_origin(kind) is Literal else ()

    @classmethod
    def limits(cls, key: str) -> dict[str, Any]:
        entries = cls.model_fields[key].metadata
        names = ("ge", "gt", "le", "lt", "max_length")
        return {name: getattr(entry, name) for entry in entries for name in names if hasattr(entry, name)}

    @classmethod
    def range_text(cls, key: str) -> str:
        if cls.model_fields[key].annotation is bool:
            return "true, false"
        if cls.about(key).several or cls.options(key):
            return ", ".join(map(str, cls.options(key) or cls.about(key).choices))
        signs = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<"}
        limits = cls.limits(key)
        bounds = [f"{sign} {float(limits[name]):g}" for name, sign in signs.items() if name in limits]
        is_list = get_origin(cls.model_fields[key].annotation) is tuple
        return ", ".join(bounds) or (tr("a list") if is_list else tr("a number"))

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(dict(given))
        except ValidationError as error:
            raise InputError(cls._explain(error.errors()[0])) from None

    @classmethod
    def _explain(cls, problem: Any) -> str:
        key, kind, context = str(problem["loc"][0]), problem["type"], problem.get("ctx", {})
        if kind == "extra_forbidden":
            known = ", ".join(cls.model_fields)
            return tr("There is no setting {key}. The settings are: {known}.", key=quoted(key), known=known)
        if kind == "value_error":
            return f"{key}: {context['error']}"
        if kind == "too_long":
            return tr("{key} takes at most {most} entries.", key=key, most=context["max_length"])
        if kind == "too_short":
            return tr("{key} needs at least one entry.", key=key)
        value = problem["input"]
        shown = quoted(exact_text(value) if isinstance(value, Fraction | float) else value)
        if kind == "tuple_type" or isinstance(value, list):
            return (
                tr("{key} has the wrong shape at {value}.", key=key, value=shown)
                + " "
                + tr(cls.about(key).help)
            )
        inner = [
            f"{sign} {context[name]}"
            for name, sign in (("ge", "≥"), ("gt", ">"), ("le", "≤"))
            if name in context
        ]
        allowed = inner[0] if inner and len(problem["loc"]) > 1 else cls.range_text(key)
        return tr("{key} cannot be {value}. Allowed: {allowed}.", key=key, value=shown, allowed=allowed)

    def applies(self, key: str) -> bool:
        """Whether it has any effect, given the others."""
        return self.about(key).applies(self)

    def implied(self, table: Table | None) -> dict[str, Any]:
        """Defaults that the settings themselves spell out, in any scenario."""
        return {}

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    def described(self, key: str) -> str:
        """A value in words, short enough for a legend."""
        about, value = self.about(key), getattr(self, key)
        if self.options(key):
            return tr(about.choices[value])
        return f"{tr(about.label)} {self.as_text(key)[:24] or tr(about.empty) or '–'}"

    def as_text(self, key: str) -> str:
        """A value as it would be typed."""
        value = getattr(self, key)
        nested = isinstance(value, tuple) and any(isinstance(entry, tuple) for entry in value)
        return _typed(value) if nested else _typed(value).strip("[]")


def _typed(value: object) -> str:
    if value is None:
        return "auto"
    if isinstance(value, tuple):
        return f"[{', '.join(map(_typed, value))}]"
    if isinstance(value, bool):
        return str(value).lower()
    return exact_text(value) if isinstance(value, Fraction | float) else str(value)
