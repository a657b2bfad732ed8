"""The .epochlab file: readable JSON with a format version."""

import hashlib
import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from engine import scenarios
from engine.core.geometry import Box
from engine.core.numerals import LARGEST, parse_number
from engine.core.table import MAX_CLASSES, MAX_COLUMNS, MAX_ROWS, Table
from engine.core.text import InputError, quoted, tr
from engine.experiment.experiment import MAX_SEED, Experiment
from engine.experiment.report import table_rows
from engine.experiment.session import Session
from engine.files.grid import read_bytes
from engine.files.writer import write_whole
from engine.runs.run import MAX_EPOCHS, Edit, Position, Run

VERSION, SUFFIX = 2, ".epochlab"
Count = Annotated[int, Field(ge=0, le=MAX_EPOCHS)]
Answers = dict[Annotated[str, Field(pattern=r"^[1-9][0-9]{0,3},[1-9][0-9]?$")], str]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


class _Table(_Part):
    columns: Annotated[list[str], Field(min_length=2, max_length=MAX_COLUMNS)]
    classes: Annotated[list[str], Field(max_length=MAX_CLASSES)] = []
    canvas: Box | None = None
    test_rows: list[Count] | None = None
    rows: Annotated[list[list[float | str]], Field(min_length=1, max_length=MAX_ROWS)]


class _Edit(_Part):
    epoch: Count
    settings: dict[str, Any] = {}
    weights: list[tuple[Annotated[list[Count], Field(min_length=1)], float]] = []


class _Position(_Part):
    epoch: Count
    step: Count = 0
    hidden: Count = 0


class _Weights(_Part):
    epoch: Count
    values: list[Any]


class _File(_Part):
    format: Literal["epochlab"]
    version: Literal[1, 2]  # 2 only adds `other_answers`, so a file of 1 needs no migration
    scenario: str
    note: str = ""
    locked: list[str] = []
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)]
    settings: dict[str, Any]
    position: _Position
    diverged: bool = False
    edits: Annotated[list[_Edit], Field(max_length=10_000)] = []
    answers: Answers = {}
    other_answers: dict[str, Answers] = {}
    weights: list[_Weights] = []
    checksum: str = ""
    table: _Table | None = None


class Saved(NamedTuple):
    experiment: Experiment
    position: Position


def _readable(value: Any, indent: str = "") -> str:
    """Indented JSON, with each innermost list (a row, a unit) on a line of its own."""
    inner = indent + "  "
    if isinstance(value, dict) and value:
        entries = (f"{inner}{json.dumps(key)}: {_readable(entry, inner)}" for key, entry in value.items())
        return "{\n" + ",\n".join(entries) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], list | dict):
        return "[\n" + ",\n".join(inner + _readable(entry, inner) for entry in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def _checksum(contents: dict[str, Any], table: Table | None) -> str:
    """Of the weights and all that they came from, to tell whether the file has been edited by hand."""
    parts = [contents.get(key) for key in ("scenario", "seed", "settings", "edits", "weights")]
    text = json.dumps(parts, sort_keys=True).encode()
    return hashlib.sha256(text + (table.values.astype("<f8").tobytes() if table else b"")).hexdigest()[:16]


def encoded(experiment: Experiment, session: Session | None = None) -> bytes:
    """Without a session, the experiment is saved at its start."""
    position, table = session.position if session else Position(), experiment.table
    frames = [run.frame(Position(position.ended)) for run in session.runs] if session else []
    contents: dict[str, Any] = {
        "format": "epochlab",
        "version": VERSION,
        "scenario": experiment.scenario.id,
        "note": experiment.note,
        "locked": sorted(experiment.locked),
        "seed": experiment.seed,
        "settings": experiment.settings.as_json(),
        "position": dict(zip(_Position.model_fields, position, strict=True)),
        "diverged": bool(frames) and not position.step and all(frame.diverged for frame in frames),
        "edits": [
            {
                "epoch": edit.epoch,
                "settings": dict(edit.settings),
                "weights": [[list(path), value] for path, value in edit.weights.items()],
            }
            for edit in experiment.edits
            if not edit.saved
        ],
        "answers": dict(experiment.answers),
        "other_answers": dict(experiment.other_answers),
        "weights": [
            {"epoch": frame.position.epoch, "values": frame.learner.weights(frame.state)} for frame in frames
        ],
    }
    contents["checksum"] = _checksum(contents, table)
    if table is not None:
        columns, *rows = table_rows(table)
        contents["table"] = {
            "columns": columns,
            "classes": list(table.labels),
            "canvas": table.canvas,
            "test_rows": None if table.test_rows is None else sorted(table.test_rows),
            "rows": rows,
        }
    return (_readable(contents) + "\n").encode("utf-8", "replace")


def check_replaceable(path: Path) -> None:
    """A slip on the command line must not cost a user their table."""
    if path.suffix.lower() == SUFFIX or not path.is_file():
        return
    if (data := read_bytes(path)) and not re.search(rb'"format":\s*"epochlab"', data):
        raise InputError(
            tr("{name} is not an experiment file, so it was not replaced.", name=quoted(path.name))
        )


def save(session: Session, path: Path) -> None:
    write_whole(path, encoded(session.experiment, session))


def _table(saved: _Table) -> Table:
    fractions, indices = {}, {label: index for index, label in enumerate(saved.classes)}
    for row, cells in enumerate(saved.rows):
        if len(cells) != len(saved.columns) or (indices and cells[-1] not in indices):
            raise InputError(tr("Row {row} of its table does not fit the columns.", row=row + 1))
        if indices:
            cells[-1] = indices[str(cells[-1])]
        for column, cell in enumerate(cells):
            if isinstance(cell, str):
                fractions[row, column] = parse_number(cell)
                cells[column] = float(fractions[row, column])
    values, canvas = np.array(saved.rows, float), saved.canvas or (0, 1, 0, 1)
    if (
        max(np.abs(values).max(), *map(abs, canvas)) > LARGEST
        or min(canvas[1] - canvas[0], canvas[3] - canvas[2]) < 1e-9
    ):
        raise InputError(tr("Its table holds a number out of range."))
    return Table(
        tuple(saved.columns),
        values,
        tuple(saved.classes),
        fractions,
        saved.canvas,
        None if saved.test_rows is None else frozenset(saved.test_rows),
    )


def _parsed(data: bytes) -> tuple[_File, dict[str, Any]]:
    try:
        contents = json.loads(data)
    except (ValueError, RecursionError):
        raise InputError(tr("It is damaged, or not an experiment file.")) from None
    if not isinstance(contents, dict) or contents.get("format") != "epochlab":
        raise InputError(tr("It is damaged, or not an experiment file."))
    if isinstance(contents.get("version"), int) and contents["version"] > VERSION:
        raise InputError(
            tr(
                "It was saved by a newer EpochLab (format {version}). Update to open it.",
                version=contents["version"],
            )
        )
    try:
        return _File.model_validate(contents), contents
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"][:4]))
        raise InputError(tr("It is damaged at {place}.", place=quoted(place))) from None


def decoded(data: bytes) -> Saved:
    saved, contents = _parsed(data)
    scenario, table = scenarios.find(saved.scenario), _table(saved.table) if saved.table else None
    edits = [
        Edit(edit.epoch, edit.settings, {tuple(path): value for path, value in edit.weights})
        for edit in saved.edits
    ]
    # The run is replayed for its history, and takes these weights on arrival: another processor
    # may round differently, and the file must show the numbers that it was saved with.
    if saved.checksum == _checksum(contents, table):
        edits += [
            Edit(weights.epoch, run=run, saved=weights.values) for run, weights in enumerate(saved.weights)
        ]
    experiment = Experiment(
        scenario,
        scenario.setup.resolve(saved.settings),
        table,
        saved.seed,
        tuple(sorted(edits, key=lambda edit: edit.epoch)),
        saved.answers,
        saved.note,
        frozenset(saved.locked),
        saved.other_answers,
    )
    # An edit that fits no weight must be refused now, not on arrival.
    for learner, course in experiment.courses:
        if moved := [(replace(edit, epoch=0), later) for edit, later in course if edit.weights]:
            Run(learner, moved)
    position = Position(*saved.position.model_dump().values())
    # That a run diverges is known only on trying the next epoch.
    return Saved(experiment, position._replace(epoch=position.epoch + saved.diverged))


def load(path: Path) -> Saved:
    data = read_bytes(path)
    try:
        return decoded(data)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
