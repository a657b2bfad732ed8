"""A session's result as plain data, and as rows for a table."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from engine.core.table import MAX_COLUMNS, Table
from engine.core.text import tr
from engine.experiment.experiment import Experiment
from engine.experiment.marking import marked
from engine.experiment.provenance import data_of, origin_of
from engine.experiment.scenario import AnyScenario, AnyScene
from engine.experiment.session import Session
from engine.runs.history import REPORTED, thinned
from engine.runs.run import Frame


def _history(frame: Frame[Any]) -> list[dict[str, Any]]:
    rows = frame.history
    rows = (rows if len(rows) <= REPORTED + 1 else thinned(rows, REPORTED))[1:]
    return [{"epoch": int(row[0])} | frame.learner.entry(row[1:]) for row in rows]


def final_of(scenario: AnyScenario, scene: AnyScene, index: int) -> dict[str, Any]:
    frame, findings = scene.frames[index], scenario.captions.run_findings(scene, index)
    return {**frame.learner.entry(frame.point.record), **frame.learner.final(frame.state), **findings}


def _practice(experiment: Experiment) -> dict[str, Any]:
    marks = marked(experiment.calculation, experiment.answers)
    return {
        "table": experiment.learner.exercise,
        "cells_right": marks.right,
        "complete": marks.complete,
        "comment": marks.comment(experiment.calculation),
    }


def _withheld(experiment: Experiment, to_predict: Table | None) -> dict[str, Any]:
    if to_predict is not None:
        experiment.check_open()
    return {
        "scenario": experiment.scenario.id,
        "seed": experiment.seed,
        "settings": experiment.settings.as_json(),
        **{"epochs": 0, "stop": "limit", "success": False, "history": [], "final": {}},
        "verdict": tr("The teacher has withheld the answers."),
        **({"practice": _practice(experiment)} if experiment.answers and experiment.terms.checks else {}),
    }


def report(session: Session, to_predict: Table | None = None) -> dict[str, Any]:
    """With several runs, the first stands at the top level and all of them under "runs"."""
    experiment, scenario, runs = session.experiment, session.experiment.scenario, []
    if experiment.terms.withholds:
        return _withheld(experiment, to_predict)
    # A report hides nothing, however the run was being looked at.
    scene = replace(session.scene(session.position._replace(unrevealed=0)), view=scenario.layout.view)
    diagnosis = scenario.captions.diagnosis
    for index, frame in enumerate(scene.frames):
        runs.append(
            {"epochs": frame.position.ended, "stop": frame.stop, "success": frame.success}
            | ({"diagnosis": diagnosis(scene, index)} if diagnosis else {})
            | ({"steps": frame.position.step} if frame.position.step else {})
            | {"history": _history(frame), "final": final_of(scenario, scene, index)}
            | ({} if to_predict is None else frame.learner.answers_for(frame.state, to_predict))
        )
    named = [{"name": frame.learner.name} | run for frame, run in zip(scene.frames, runs, strict=True)]
    return {
        "scenario": scenario.id,
        "seed": experiment.seed,
        "settings": experiment.settings_after(session.position.epoch).as_json(),
        **({"data": data_of(experiment.table, experiment.learner)} if experiment.table else {}),
        **runs[0],
        "verdict": scenario.captions.verdict(scene).text,
        **scenario.captions.findings(scene),
        **({"practice": _practice(experiment)} if experiment.answers and scenario.calculation else {}),
        **({"runs": named} if len(runs) > 1 else {}),
    }


def finite(value: Any) -> Any:
    """JSON has no NaN or infinity; they become null."""
    if isinstance(value, dict):
        return {key: finite(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return [finite(entry) for entry in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def flattened(entry: Mapping[str, Any]) -> dict[str, Any]:
    """An entry's single values; a perceptron's weights become a column each."""
    columns: dict[str, Any] = {}
    for key, value in entry.items():
        if key == "weights" and isinstance(value[0], str | float) and len(value) <= MAX_COLUMNS:
            columns |= {f"w{index}" if index else "bias": weight for index, weight in enumerate(value)}
        elif not isinstance(value, list | dict):
            columns[key] = value
    return columns


def summary(result: Mapping[str, Any]) -> dict[str, Any]:
    """One line for a file among a class's."""
    practice = {f"practice_{key}": value for key, value in result.get("practice", {}).items()}
    return flattened(result) | flattened(result.get("final", {})) | practice


def as_rows(entries: list[dict[str, Any]]) -> list[list[Any]]:
    columns: list[str] = []
    for keys in dict.fromkeys(map(tuple, entries)):
        for place, key in enumerate(keys):
            if key not in columns:  # beside its neighbour, so that a w3 follows w2
                columns.insert(columns.index(keys[place - 1]) + 1 if place else 0, key)
    return [
        columns,
        *(["" if entry.get(key) is None else entry[key] for key in columns] for entry in entries),
    ]


def _each_run(result: Mapping[str, Any]) -> Iterator[tuple[dict[str, Any], Mapping[str, Any]]]:
    for run in result.get("runs", [result]):
        yield {"name": run["name"]} if "name" in run else {}, run


def history_rows(result: Mapping[str, Any]) -> list[list[Any]]:
    entries = [name | flattened(entry) for name, run in _each_run(result) for entry in run["history"]]
    return as_rows(entries) if entries else [["epoch"]]


def final_entries(result: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [name | flattened(run) | flattened(run["final"]) for name, run in _each_run(result)]


def prediction_rows(result: Mapping[str, Any], inputs: Table) -> list[list[Any]]:
    runs = list(_each_run(result))
    head = [
        " ".join([*name.values(), f"y{k + 1}"])
        for name, run in runs
        for k in range(len(run["predictions"][0]))
    ]
    origin = origin_of(inputs, 0)
    given = (
        [origin.given(row, index) for index in range(len(origin.inputs))]
        for row in map(np.ndarray.tolist, inputs.values)
    )
    parts = [given, *(run["predictions"] for _name, run in runs)]
    if len(runs) == 1 and "probabilities" in result:
        head += [f"P({name})" for name in result["final"]["classes"]]
        parts.append(result["probabilities"])
    lines = zip(*parts, strict=True)
    return [[*(each.name for each in origin.inputs), *head], *(list(chain(*line)) for line in lines)]


def weight_rows(result: Mapping[str, Any]) -> list[list[Any]]:
    entries = []
    for name, run in _each_run(result):
        for (row, column), value in _leaves(run["final"].get("values", [])):
            if value is not None:
                entries.append(
                    name
                    | {"x": column + 1, "y": len(run["final"]["values"]) - row, "value": value}
                    | run["final"]["q"][row][column]
                )
        for kind in ("weights", "centres", "widths"):
            for path, value in _leaves(run["final"].get(kind, [])):
                place = dict(zip(("layer", "unit", "input")[-len(path) :], path, strict=True))
                # Input 0 of a unit is its bias; everything else is counted from 1.
                place = {key: at + (key != "input" or kind != "weights") for key, at in place.items()}
                entries.append(name | {"kind": kind} | place | {"value": value})
    return as_rows(entries)


def _leaves(nested: Any, path: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], Any]]:
    if not isinstance(nested, list):
        yield path, nested
        return
    for index, entry in enumerate(nested):
        yield from _leaves(entry, (*path, index))


def table_rows(table: Table) -> list[list[Any]]:
    rows: list[list[Any]] = table.values.tolist()
    for row in table.gaps:
        rows[row] = finite(rows[row])
    for row, column in table.fractions:
        rows[row][column] = table.text(row, column)
    if table.labels:
        for cells in rows:
            cells[-1] = table.labels[int(cells[-1])]
    return [list(table.names), *rows]
