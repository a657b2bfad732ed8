"""A lesson's file: its steps, each with an experiment as that would be saved alone."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from engine.core.table import Table
from engine.core.text import InputError, tr
from engine.experiment.lessons import MAX_STEPS, Lesson, LessonStep
from engine.experiment.session import Session
from engine.experiment.speed import FLAT_OUT, SPEEDS, Speed
from engine.files.disk import read_bytes
from engine.files.experiment_file import (
    LESSON_FORMAT,
    MAX_BYTES,
    VERSION,
    contents_of,
    file_bytes,
    parsed,
    saved_from,
    training_of,
    validated,
)
from engine.files.packing import Part


class _Step(Part):
    name: str
    text: str
    conclusion: str
    plays: bool
    speed: tuple[float | None, bool] | None  # with no number, flat out
    enlarged: str
    experiment: dict[str, Any]


class _LessonFile(Part):
    format: Literal["epochlab-lesson"]
    version: Literal[3]
    steps: Annotated[list[_Step], Field(max_length=MAX_STEPS)]


def is_lesson(path: Path) -> bool:
    """By how it begins, since an experiment can be large."""
    with suppress(OSError), path.open("rb") as file:
        return LESSON_FORMAT.encode() in file.read(64)
    return False


def _step_contents(step: LessonStep, tables: list[Table]) -> dict[str, Any]:
    training = None
    if step.state.experiment.trained:
        session = Session(replace(step.state.experiment), step.state.view)
        session.seek(step.state.position)
        training = training_of(session)
    return {
        **{key: getattr(step, key) for key in ("name", "text", "conclusion", "plays", "enlarged")},
        "speed": step.speed
        and [None if step.speed == FLAT_OUT else step.speed.per_second, step.speed.by_step],
        "experiment": contents_of(step.state, tables, training),
    }


def encoded(lesson: Lesson) -> Iterator[bytes]:
    tables: list[Table] = []
    steps = [_step_contents(step, tables) for step in lesson]
    yield from file_bytes({"format": LESSON_FORMAT, "version": VERSION, "steps": steps})


def _step(step: _Step, number: int, tables: list[Table]) -> LessonStep:
    try:
        state = saved_from(step.experiment, tables)
    except InputError as error:
        raise InputError(f"{tr('Step {n}', n=number)}: {error}") from None
    speed = step.speed and Speed(step.speed[0] or math.inf, step.speed[1])
    return LessonStep(
        state,
        step.name,
        step.text,
        step.conclusion,
        step.plays,
        speed if speed in SPEEDS else None,
        step.enlarged,
    )


def load(path: Path) -> Lesson:
    data, tables = read_bytes(path, MAX_BYTES), list[Table]()
    try:
        steps = validated(_LessonFile, parsed(data)).steps
        return tuple(_step(step, number, tables) for number, step in enumerate(steps, 1))
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
