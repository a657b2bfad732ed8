"""Numbers as people type them and as they are shown."""

import math
import re
from fractions import Fraction
from functools import lru_cache

from engine.core.text import InputError, quoted, tr

Number = Fraction | float
LARGEST, MAX_EPOCHS = 1e15, 1_000_000_000
FINE_STEPS = (1, 1.5, 2, 3, 5, 7)

# Not NFKC, which would turn 1½ into 11/2 and 10² into 102.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "−–‐ー、。\u3000\u00a0\u202f", "----,.   "
)
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?|[+-]?\d+/0*[1-9]\d*", re.ASCII)
WITH_COMMA = re.compile(r"[+-]?\d+,\d+")


def plain(text: str) -> str:
    """Full-width characters and typographic minus signs as ASCII."""
    return (text if text.isascii() else text.translate(_PLAIN)).strip()


@lru_cache(maxsize=4096)
def as_number(text: str) -> Fraction | None:
    text = re.sub(r" */ *", "/", plain(text))
    return Fraction(text) if len(text) <= 80 and _NUMBER.fullmatch(text) else None


def doubtful_comma(text: str) -> InputError:
    message = tr(
        "{text} could be one number or two. Give a decimal a point, or put a space after the comma.",
        text=quoted(text),
    )
    return InputError(message)


def check_commas(text: str) -> None:
    """In `0,5 1,5` the commas may be decimal marks; in `4,2` or `0.5,1 2,3` they part numbers."""
    for part in re.split(r"[\[\]()]", plain(text)):
        words = re.split(r",?\s+", part.strip(", "))
        if len(words) > 1 and "." not in part and all(word.count(",") < 2 for word in words):
            for word in filter(WITH_COMMA.fullmatch, words):
                raise doubtful_comma(word)


def without_thousands(text: str) -> str:
    text = plain(text)
    return text.replace(",", "") if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", text) else text


def parse_number(text: str) -> Fraction:
    number = as_number(text)
    if number is None:
        raise InputError(tr("{text} is not a number. Write it like 2, −0.1 or 1/3.", text=quoted(text)))
    if abs(number) > LARGEST:
        raise InputError(tr("{text} is too large: the limit is 1e15.", text=quoted(text)))
    return number


def parse_whole(text: str, least: int, most: int) -> int:
    number = as_number(without_thousands(text))
    if number is None or number.denominator != 1 or not least <= number <= most:
        message = tr(
            "{text} is not a whole number from {least} to {most}.",
            text=quoted(text),
            least=least,
            most=f"{most:,}",
        )
        raise InputError(message)
    return int(number)


def exact_text(number: Number) -> str:
    """Without loss: a decimal where one ends, otherwise a fraction."""
    if type(number) is not Fraction:
        return repr(float(number) + 0.0).removesuffix(".0")
    above, below = number.as_integer_ratio()
    if below == 1:
        return str(above)
    places = below.bit_length()
    digits, remainder = divmod(abs(above) * 10**places, below)
    if remainder:
        return str(number)
    text = str(digits).rjust(places + 1, "0")
    return "-" * (above < 0) + f"{text[:-places]}.{text[-places:]}".rstrip("0")


def show_exact(number: Number) -> str:
    return exact_text(number).replace("-", "−")


def show(number: float, digits: int = 3) -> str:
    """Rounded to significant digits."""
    if math.isnan(number):
        return "–"
    large = 10**digits <= abs(number) < 1e7
    return (f"{number:.0f}" if large else f"{number + 0.0:.{digits}g}").replace("e-0", "e-").replace("-", "−")


def change_texts(before: float, after: float, digits: int) -> tuple[str, str, str]:
    """Before, the change and after, to one decimal place, so that they add up as shown."""
    sizes = (max(abs(before), abs(after)), digits), (abs(after - before), 3)
    places = max((wanted - 1 - math.floor(math.log10(size)) for size, wanted in sizes if size), default=0)
    old, new = (round(Fraction(float(value)), min(places, 12)) for value in (before, after))
    return show_exact(old), show_exact(new - old), show_exact(new)


def bracketed(shown: str) -> str:
    """A shown number as a factor in a formula."""
    return f"({shown})" if shown.startswith("−") or "/" in shown else shown


def nice_ceiling(value: float, steps: tuple[float, ...] = (1, 2, 5)) -> float:
    """The next of 1, 2, 5, 10, …, so that an axis grows in rare steps."""
    if value < 1e-200:
        return 1.0
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (*steps, 10) if step * power >= value * (1 - 1e-12))


def rounded(number: Number, places: int) -> Fraction:
    """As people round: a half goes away from zero, even where a float falls just short of it."""
    above, below = (number if type(number) is Fraction else Fraction(f"{number:.15g}")).as_integer_ratio()
    whole = (2 * abs(above) * 10**places + below) // (2 * below)  # ⌊|number| × 10^places + ½⌋
    return Fraction(whole if above > 0 else -whole, 10**places)


def show_to(number: Number, places: int | None) -> str:
    """Without `places`, exactly."""
    return show_exact(number if places is None else rounded(number, places))
