"""The cells in what a user pastes into a grid."""

import re

from engine.core.numerals import WITH_COMMA, check_commas, doubtful_comma, plain

_ONE_CELL = re.compile(rf"[^\s,;&$|\\\[\]()=⎡-⎦⎛-⎠]*|{WITH_COMMA.pattern}")
_WRAPPING = re.compile(
    r"\\begin\{array\}\{[^}]*\}|\\(begin|end)\{\w+\}|\\(left|right)|(np\.)?array|,\s*dtype=[\w.]+|^.*?(?<!dtype)="
)


def pasted_cells(text: str) -> list[list[str]]:
    """A spreadsheet's cells; or a matrix as a book, LaTeX, MATLAB or numpy writes it."""
    lines = text.rstrip("\r\n").splitlines()
    if "\t" in text:
        lines = text.strip("\r\n").splitlines()
    elif not all(_ONE_CELL.fullmatch(plain(line)) for line in lines):
        return _matrix(text)
    elif doubtful := next((line for line in lines if "," in plain(line)), None):
        raise doubtful_comma(doubtful)
    # An empty cell keeps its place. An apostrophe kept 1/3 from becoming a date.
    return [[cell.strip().removeprefix("'") for cell in line.split("\t")] for line in lines]


def _matrix(text: str) -> list[list[str]]:
    text = re.sub(r"\\[dt]?frac\{(.*?)\}\{(.*?)\}", r"\1/\2", _WRAPPING.sub("", plain(text)))
    lines = re.split(r"\\\\|[;\n\])⎤⎥⎦⎞⎟⎠]", re.sub(r" */ *", "/", text))
    for line in lines:
        check_commas(line)
    rows = (re.findall(r"[^\s,&$|\[(⎡⎢⎣⎛⎜⎝]+", line) for line in lines)
    return [row for row in rows if row]
