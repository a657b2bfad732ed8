"""Mathematics as a book sets it: italic letters, subscripts, and lines that break only between terms."""

import re
from collections.abc import Sequence
from html import escape, unescape
from typing import NamedTuple

from engine.figures.kinds import Part

_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_INDEX = r"[0-9]+(?:\.[0-9]+)?"
_INDEXED = re.compile(rf"(?<![A-Za-z0-9_])([wxyhgt])({_INDEX})(?![A-Za-z0-9_])")
_LETTER = re.compile(r"(?<![A-Za-z0-9_'’&/])([wxyzhgtbEVQδηθσμγαε])(?![A-Za-z0-9_'’])")
_UNBROKEN, _JOINER = "\u00a0", "\u2060"
_STRUT = "<sub>&#8288;</sub>"  # unseen; it keeps cells with and without subscripts on one baseline


def subscripted(text: str) -> str:
    """x1 as x₁."""
    return _INDEXED.sub(lambda found: found[1] + found[2].translate(_LOWERED), text)


def typeset(text: str) -> str:
    """Plain text with formulas in it, as HTML."""
    html = _LETTER.sub(r"<i>\1</i>", escape(subscripted(text), quote=False))
    return re.sub(" (?= )", _UNBROKEN, html).replace("\n", "<br>")


def symbol(letter: str, index: str) -> str:
    return f"<i>{letter}</i><sub>{escape(subscripted(index))}</sub>"


def about(part: Part, html: str) -> str:
    """Pointing at it lights that part of the network."""
    return f"<a href={','.join(map(str, part))}>{html}</a>"


def unbroken(term: str) -> str:
    """Its own spaces, not those within its tags; and Japanese words, which have none."""
    return re.sub("(?<=[一-鿿])(?=[一-鿿])", _JOINER, re.sub(r" (?![^<]*>)", _UNBROKEN, term))


def chained(terms: list[str], sign: str = "+") -> str:
    """A line may break before a sign, and nowhere else."""
    return f" {sign}{_UNBROKEN}".join(map(unbroken, terms))


class Equation(NamedTuple):
    left: str
    right: str
    result: str = ""

    @property
    def plain(self) -> str:
        html = (
            " = ".join(filter(None, self)).replace("<sub>", "(").replace("</sub>", ")").replace("<sup>", "^")
        )
        return unescape(re.sub(f"<[^>]*>|{_JOINER}", "", html))


def aligned(equations: list[Equation], style: str) -> str:
    """As rows of a table, in which the equals signs stand under one another."""
    cell, rows = f"<td class={style}", []
    for left, right, result in equations:
        ending = f" ={_UNBROKEN}<b>{result}</b>" if result else ""
        name, equals = f"{cell} align=right style=white-space:pre>{left}{_STRUT}", unbroken(" = ")
        rows.append(f"<tr>{name}{cell}>{equals}{_STRUT}{cell} width=100%>{_STRUT}{right}{ending}</tr>")
    return "".join(rows)


def stages(parts: Sequence[tuple[str, list[Equation], list[Equation]]]) -> str:
    """Each with its title, its rule in symbols and its numbers. The last is the one in hand."""
    rows = []
    for index, (title, rule, numbers) in enumerate(parts, 1):
        kind = "now" if index == len(parts) else "past"
        rows += [
            f"<tr><td colspan=3 class={kind}-title><a name={kind}></a><b>{escape(title)}</b></tr>",
            aligned(rule, f"{kind}-rule"),
            aligned(numbers, kind),
        ]
    return f"<table width=100% cellspacing=0 cellpadding=1>{''.join(rows)}</table>"
