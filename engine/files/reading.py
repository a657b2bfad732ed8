"""A table from a file, as the command line asks for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.core.origin import Input, Origin
from engine.core.table import Table
from engine.core.text import InputError, tr
from engine.files.grid import file_grid
from engine.files.reader import Source


def _chosen(source: Source, columns: Sequence[str], target: str, targets: int) -> Table:
    listed = [column for name in columns for column in source.find(name)]
    if target or listed:
        wanted = source.find(target) if target else listed[-targets:]
        source.choose(wanted)
        return source.table([each for each in listed if each not in wanted] if listed else None, wanted)
    if source.by_hand and len(source.columns) == 1:  # it can only be passed forward
        return source.inputs_like(Origin((Input(source.columns[0].name or "x1", 0),), (), 1))
    if source.proposed:
        problem = tr(
            "The target is in doubt. Say --target {likely}, or give it another column's name or number.",
            likely=source.label(source.proposed),
        )
        raise InputError(problem)
    return source.table(source.columns[: -len(source.having("target"))] if source.by_hand else None)


@dataclass(frozen=True)
class Reading:
    """How to read a file, where that is not left to be found."""

    by_hand: bool = False
    columns: Sequence[str] = ()
    target: str = ""
    targets: int = 1
    header: int | None = None
    sheet: str = ""
    encoding: str = ""
    fills_gaps: bool = False  # in a table to predict


def read_table(path: Path, how: Reading = Reading(), like: Origin | None = None) -> Table:
    """With `like`, only the inputs that another table had."""
    grid = file_grid(path, how.sheet, how.encoding)
    try:
        source = Source(grid, by_hand=how.by_hand, targets=how.targets, header=how.header)
        if like:
            return source.inputs_like(like, fills_gaps=how.fills_gaps)
        return _chosen(source, how.columns, how.target, how.targets)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
