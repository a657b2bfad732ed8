"""The .epochlab file: readable JSON with a format version."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import numpy as np
from pydantic import Field, ValidationError

from engine import scenarios
from engine.core.arrays import Floats
from engine.core.numerals import MAX_EPOCHS
from engine.core.table import Table
from engine.core.text import InputError, quoted, tr
from engine.experiment.experiment import MAX_PINNED, Experiment, Pin, Trained
from engine.experiment.homework import LONGEST_NAME, MAX_SEED, Student, Terms
from engine.experiment.saved import Saved
from engine.experiment.session import Session
from engine.files.disk import check_writable, read_bytes, write_whole
from engine.files.migration import as_they_were, upgraded
from engine.files.packing import MOST_WRITTEN_OUT, Packed, Part, json_in_turns, packed, piece_text, readable
from engine.files.saved_table import SavedTable, table_contents
from engine.learners.givens import Kept
from engine.learners.learner import Learner
from engine.runs.checkpoints import Checkpoint
from engine.runs.cycles import Cycle
from engine.runs.run import Edit, Position, Run, SavedRun

VERSION, SUFFIX, LESSON_FORMAT = 3, ".epochlab", "epochlab-lesson"
LARGE_BYTES = 5_000_000
MAX_BYTES = 1_000_000_000  # the largest table takes under a third of this
AnyPart = TypeVar("AnyPart", bound=Part)
Count = Annotated[int, Field(ge=0, le=MAX_EPOCHS)]
Answers = dict[Annotated[str, Field(pattern=r"^[1-9][0-9]{0,3},[1-9][0-9]{0,3}$")], str]


class _Edit(Part):
    epoch: Count
    settings: dict[str, Any] = {}
    weights: list[tuple[Annotated[list[Count], Field(min_length=1)], float]] = []


class _Position(Part):
    epoch: Count
    step: Count = 0
    hidden: Count = 0


class _Weights(Part):
    epoch: Count
    values: list[Any]


class _State(Part):
    epoch: Count
    record: Packed
    state: Packed | list[Any]


class _Run(Part):
    states: list[_State]
    history: Packed
    cycle: tuple[Count, Count] | None
    diverged: bool


class _Terms(Part):
    withholds: bool
    checks: bool
    class_seed: Annotated[int, Field(ge=0, le=MAX_SEED)] | None


class _File(Part):
    format: Literal["epochlab"]
    version: Literal[1, 2, 3]
    scenario: str
    note: str = ""
    locked: list[str] = []
    terms: _Terms | None = None
    student: Annotated[str, Field(max_length=LONGEST_NAME)] = ""
    student_id: Annotated[str, Field(max_length=LONGEST_NAME)] = ""
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)]
    settings: dict[str, Any]
    chosen: list[str] = []
    tuned: dict[str, dict[str, Any]] = {}
    position: _Position
    view: dict[str, Any] = {}
    tabs: list[str] = []
    diverged: bool = False
    edits: Annotated[list[_Edit], Field(max_length=10_000)] = []
    answers: Answers = {}
    other_answers: dict[str, Answers] = {}
    weights: list[_Weights] = []
    checksum: str = ""
    table: SavedTable | Count | None = None  # a number stands for one that came earlier in the file
    pins: Annotated[list[dict[str, Any]], Field(max_length=MAX_PINNED)] = []
    drawn: dict[str, list[float] | list[list[float]] | Packed] = {}
    runs: list[_Run] = []


def _checksum(contents: Mapping[str, Any], table: Table | None) -> str:
    """Of the weights and all that they came from, to tell whether the file has been edited by hand."""
    keys = ["scenario", "seed", "settings", "edits", "weights"] + ["tuned", "drawn", "runs"] * (
        contents["version"] > 2
    )
    text = json.dumps([contents.get(key) for key in keys], sort_keys=True, default=piece_text)
    digest = hashlib.sha256(text.encode())
    if table:
        digest.update(np.ascontiguousarray(table.values, "<f8").data)
    return digest.hexdigest()[:16]


def _run_contents(run: SavedRun, learner: Learner[Any]) -> dict[str, Any]:
    def dumped(state: Any) -> Any:
        return packed(found) if isinstance(found := learner.dump(state), np.ndarray) else found

    states = [
        {"epoch": epoch, "record": packed(record), "state": dumped(state)}
        for epoch, (state, record) in sorted(run.points.items())
    ]
    return {"states": states, "history": packed(run.history), "cycle": run.cycle, "diverged": run.diverged}


def training_of(session: Session) -> dict[str, Any]:
    """The part of a file that comes from the runs. It must be made where the session may be read."""
    position = session.position
    frames = [run.frame(Position(position.ended)) for run in session.runs]
    return {
        "diverged": not position.step and all(frame.diverged for frame in frames),
        "weights": [
            {"epoch": frame.position.epoch, "values": frame.learner.weights(frame.state)} for frame in frames
        ],
        "runs": [_run_contents(frame.run.saved(frame.position.epoch), frame.learner) for frame in frames],
    }


def contents_of(
    saved: Saved, tables: list[Table], training: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """Without its `training`, it will be replayed. `tables` gathers those that the file has so far."""
    experiment, table = saved.experiment, saved.experiment.table
    written = table and (tables.index(table) if table in tables else table_contents(table))
    tables += [table] if table and table not in tables else []
    pins = [contents_of(Saved(pin.experiment, pin.position), tables) for pin in experiment.pins]
    kept = experiment.givens.used(whole=training is not None)
    awaited = [{"epoch": edit.epoch, "values": edit.saved} for edit in experiment.edits if edit.saved]
    contents: dict[str, Any] = {
        "format": "epochlab",
        "version": VERSION,
        "scenario": experiment.scenario.id,
        "note": experiment.note,
        "locked": sorted(experiment.locked),
        **({"terms": asdict(experiment.terms)} if experiment.terms != Terms() else {}),
        "student": experiment.student.name,
        "student_id": experiment.student.number,
        "seed": experiment.seed,
        "settings": experiment.settings.as_json(),
        "chosen": sorted(experiment.chosen),
        "tuned": kept.tuned,
        "position": dict(zip(_Position.model_fields, saved.position, strict=True)),
        "view": saved.view.lasting() if saved.view else {},
        "tabs": list(saved.tabs),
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
        **({"table": written} if table else {}),
        **({"pins": pins} if pins else {}),
        "drawn": {
            name: array.tolist() if array.size <= MOST_WRITTEN_OUT else packed(array)
            for name, array in sorted(kept.drawn.items())
        },
        **(training or {"weights": awaited}),
    }
    return contents | {"checksum": _checksum(contents, table)}


def encoded(saved: Saved, training: Mapping[str, Any] | None = None) -> Iterator[bytes]:
    yield from file_bytes(contents_of(saved, [], training))


def file_bytes(contents: Mapping[str, Any]) -> Iterator[bytes]:
    size = 0
    for text in chain(readable(contents), "\n"):
        size += len(data := text.encode("utf-8", "replace"))
        if size > MAX_BYTES:
            raise InputError(tr("The experiment is too large to be opened again, so it was not saved."))
        yield data


def check_replaceable(path: Path) -> None:
    """Before training. A slip on the command line must not cost a user their table."""
    check_writable(path)
    if path.suffix.lower() == SUFFIX or not path.is_file():
        return
    if (data := read_bytes(path, MAX_BYTES)) and not re.search(rb'"format":\s*"epochlab"', data):
        raise InputError(
            tr("{name} is not an experiment file, so it was not replaced.", name=quoted(path.name))
        )


def save(session: Session, path: Path, tabs: Sequence[str] = ()) -> None:
    saved = Saved(session.experiment, session.position, session.view, tabs)
    write_whole(path, encoded(saved, training_of(session)))


def parsed(data: bytes) -> Any:
    try:
        return json_in_turns(data) if len(data) > LARGE_BYTES else json.loads(data)
    except (ValueError, IndexError, RecursionError):
        raise InputError(tr("It is damaged, or not an experiment file.")) from None


def _experiment_part(contents: Any) -> _File:
    if isinstance(contents, dict) and contents.get("format") == LESSON_FORMAT:
        raise InputError(tr("It is a lesson, not one experiment. Open it in the window."))
    if not isinstance(contents, dict) or contents.get("format") != "epochlab":
        raise InputError(tr("It is damaged, or not an experiment file."))
    return validated(_File, contents)


def validated(kind: type[AnyPart], contents: Any) -> AnyPart:
    if (
        isinstance(contents, dict)
        and isinstance(version := contents.get("version"), int)
        and version > VERSION
    ):
        raise InputError(
            tr("It was saved by a newer EpochLab (format {version}). Update to open it.", version=version)
        )
    try:
        return kind.model_validate(contents)
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"][:4]))
        raise InputError(tr("It is damaged at {place}.", place=quoted(place))) from None


@contextmanager
def _damage_at(place: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, OverflowError, IndexError):
        raise InputError(tr("It is damaged at {place}.", place=quoted(place))) from None


def _drawn(given: list[Any] | Packed) -> Floats:
    array = given.array() if isinstance(given, Packed) else np.array(given, float)
    if not np.abs(array).max() <= 1e100:
        raise ValueError("out of range")
    return array


def _saved_run(run: _Run, learner: Learner[Any], edits: Sequence[Edit]) -> SavedRun:
    """The kernels check no bounds, so nothing of the wrong size may get past here."""
    points, history = {}, run.history.array()
    for one in run.states:
        state = learner.load(one.state.array() if isinstance(one.state, Packed) else one.state)
        points[one.epoch] = Checkpoint(state, one.record.array().reshape(learner.record_size))
    if 0 not in points or history.shape[1:] != (1 + learner.record_size,) or not len(history):
        raise ValueError("the run does not fit")
    return SavedRun(edits, points, history, run.cycle and Cycle(*run.cycle), run.diverged)


def _with_training(experiment: Experiment, saved: _File) -> Experiment:
    if saved.runs:
        with _damage_at("runs"):
            runs = [
                _saved_run(run, learner, [edit for edit, _later in course])
                for run, (learner, course) in zip(saved.runs, experiment.courses, strict=True)
            ]
        return replace(experiment, trained=Trained(experiment.start, runs))
    # The run is replayed, and takes these weights on arrival: another processor may round
    # differently, and the file must show the numbers that it was saved with.
    awaited = (
        Edit(weights.epoch, run=run, saved=weights.values) for run, weights in enumerate(saved.weights)
    )
    return replace(
        experiment, edits=tuple(sorted((*experiment.edits, *awaited), key=lambda edit: edit.epoch))
    )


def _pins(saved: _File, tables: list[Table]) -> tuple[Pin, ...]:
    pinned = [saved_from(pin | {"pins": []}, tables) for pin in saved.pins]
    if any(each.experiment.scenario.id != saved.scenario for each in pinned):
        raise InputError(tr("It is damaged at {place}.", place=quoted("pins")))
    return tuple(Pin(each.experiment, each.position) for each in pinned)


def saved_from(contents: Any, tables: list[Table]) -> Saved:
    saved = _experiment_part(contents)
    with _damage_at("table"):
        tables += [saved.table.table()] if isinstance(saved.table, SavedTable) else []
        table = None if saved.table is None else tables[saved.table if isinstance(saved.table, int) else -1]
    scenario = scenarios.find(saved.scenario)
    if (saved.answers or saved.terms) and not scenario.calculation:
        raise InputError(tr("It is damaged at {place}.", place=quoted("answers")))
    saved.settings = as_they_were(saved.settings, scenario)
    if saved.version < VERSION:
        saved = saved.model_copy(
            update=upgraded(saved.model_dump(include={"settings", "edits", "position"}), scenario, table)
        )
    with _damage_at("drawn"):
        kept = Kept({name: _drawn(array) for name, array in saved.drawn.items()}, saved.tuned)
    with _damage_at("view"):
        view = scenario.layout.view.updated(saved.view)
    edits = (
        Edit(edit.epoch, edit.settings, {tuple(path): value for path, value in edit.weights})
        for edit in saved.edits
    )
    experiment = Experiment(
        scenario,
        scenario.setup.resolve(saved.settings, table),
        table,
        saved.seed,
        tuple(sorted(edits, key=lambda edit: edit.epoch)),
        saved.answers,
        saved.note,
        frozenset(saved.locked),
        saved.other_answers,
        frozenset(saved.chosen).intersection(scenario.setup.setting_keys),
        kept,
        pins=_pins(saved, tables),
        terms=Terms(**saved.terms.model_dump()) if saved.terms else Terms(),
        student=Student(saved.student, saved.student_id),
    )
    # An edit that fits no weight must be refused now, not on arrival.
    for learner, course in experiment.courses:
        if moved := [(replace(edit, epoch=0), later) for edit, later in course if edit.weights]:
            Run(learner, moved)
    if saved.checksum == _checksum(contents, table):
        experiment = _with_training(experiment, saved)
    epoch, step, unrevealed = saved.position.model_dump().values()
    # That a replay diverges is known only on trying the next epoch.
    position = Position(epoch + (saved.diverged and not experiment.trained), step, unrevealed)
    return Saved(experiment, position, view, saved.tabs)


def decoded(data: bytes) -> Saved:
    return replace(saved_from(parsed(data), []), fingerprint=hashlib.sha256(data).hexdigest())


def load(path: Path) -> Saved:
    data = read_bytes(path, MAX_BYTES)
    try:
        return decoded(data)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
