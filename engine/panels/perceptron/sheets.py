"""The perceptron's tables: its data, its steps, its epochs and one row's arithmetic."""

from dataclasses import replace
from functools import partial

import numpy as np

from engine.core.numerals import show_exact
from engine.core.text import tr
from engine.figures.change import Change
from engine.figures.data_sheet import data_sheet
from engine.figures.kinds import Button, Colour, Sheet, Toggle
from engine.figures.typeset import subscripted
from engine.learners.perceptron.learner import Perceptron
from engine.learners.perceptron.rule import Step
from engine.panels.perceptron.shown import (
    OUTPUT_UNREVEALED,
    SUM_UNREVEALED,
    PerceptronScene,
    epochs_in_view,
    shown,
    steps_of,
    weight_names,
    with_table,
)
from engine.runs.run import Frame, Position

EPOCHS_IN_VIEW = 200


def data(scene: PerceptronScene) -> Sheet:
    learner, table, step = scene.learner, scene.learner.table, shown(scene.frame).step
    rows, use = list(range(len(table))), partial(with_table, learner)

    def moved(row: int, by: int) -> Change:
        order = rows.copy()
        order.insert(max(0, row + by), order.pop(table.selected(row)))
        return use(table.with_rows(order))

    def switch_targets(_row: int) -> Change:
        targets = np.where(table.values[:, -1] == 1, 1, -1 - learner.low)
        return use(replace(table, values=np.column_stack([table.values[:, :-1], targets]), labels=()))

    buttons = [
        Button(tr("Move the row up"), lambda row: moved(row, -1), "arrow-up"),
        Button(tr("Move the row down"), lambda row: moved(row, 1), "arrow-down"),
        Button(tr("Reverse the rows"), lambda _row: use(table.with_rows(rows[::-1])), "swap-vertical"),
        Button(tr("Add an input"), lambda _row: use(table.with_added_input()), "table-column-plus-after"),
        Button(
            tr("Remove the last input"), lambda _row: use(table.without_last_input()), "table-column-remove"
        ),
        Button(tr("Switch targets between 0/1 and ±1"), switch_targets, "plus-minus-variant"),
    ]
    return data_sheet(table, [0] * learner.inputs + [learner.low], use, buttons, step.row if step else None)


def step_headings(learner: Perceptron) -> list[str]:
    return [tr("perceptron::epoch"), tr("row"), *learner.table.names, "z", "y", *weight_names(learner)]


def given_cells(learner: Perceptron, index: int) -> list[str]:
    """What is known of a step before it is worked. Steps are counted from 0 through the epochs."""
    epoch, row = divmod(index, len(learner.table))
    inputs = (show_exact(x) for x in learner.exact_rows[row][1:])
    return [str(epoch + 1), str(row + 1), *inputs, show_exact(learner.targets[row])]


def worked_cells(learner: Perceptron, step: Step) -> list[str]:
    return [show_exact(learner.sum_of(step)), show_exact(step.y), *learner.shown(step.after)]


def _hide_toggle(scene: PerceptronScene) -> Toggle:
    return scene.view.toggle(tr("Hide answers"), scene.view.hide, lambda view, on: replace(view, hide=on))


def _last_seen(scene: PerceptronScene) -> Position:
    return scene.frame.position if scene.view.hide else scene.furthest


def step_table(scene: PerceptronScene) -> Sheet:
    learner, frame, last = scene.learner, scene.frame, _last_seen(scene)
    rows, epochs = len(learner.table), epochs_in_view(frame, last.epoch)
    steps, first = steps_of(frame, epochs), (epochs.start - 1) * rows
    steps = steps[: (last.epoch - 1) * rows + (last.step or rows) - first]
    lit = (frame.position.epoch - 1) * rows + frame.step - 1 - first if frame.step else -1
    revealed = {0: None, SUM_UNREVEALED: 0, OUTPUT_UNREVEALED: 1}.get(frame.position.unrevealed, 2)
    parted = frame.state.departure
    departure = parted and (parted.epoch - 1) * rows + parted.rounded.row - first
    given, lines = learner.columns + 2, dict[int, list[str]]()

    def cell(row: int, column: int) -> str:
        if row not in lines:
            known = worked_cells(learner, steps[row])[: revealed if row == lit else None]
            lines[row] = given_cells(learner, first + row) + known + ["?"] * given
        return lines[row][column]

    def tone(row: int, column: int) -> Colour | None:
        if row > lit:
            return "muted"
        if column < given or cell(row, column) == "?":
            return None
        if row == departure and column == given:
            return "bad"
        weight, step = column - given - 2, steps[row]
        if weight < 0:
            return "bad" if weight == -1 and step.mistake else None
        return "accent" if step.before[weight] != step.after[weight] else None

    return Sheet(
        step_headings(learner),
        len(steps),
        cell,
        lit if lit >= 0 else None,
        tone,
        click=lambda row: Change(position=Position(epochs.start + row // rows, row % rows + 1)),
        controls=[_hide_toggle(scene)],
        note=_window_note(epochs, last.epoch) if steps else tr("No steps yet: press Play or →."),
    )


def _window_note(epochs: range, last: int) -> str:
    return (
        ""
        if len(epochs) >= last
        else tr("Epochs {first} to {last}.", first=epochs.start, last=epochs.stop - 1)
    )


def epoch_table(scene: PerceptronScene) -> Sheet:
    learner, frame, last = scene.learner, scene.frame, _last_seen(scene)
    ended = last.epoch - bool(last.step or last.unrevealed)
    # Each line costs a replay once checkpoints have thinned, so a long run shows fewer.
    epochs = epochs_in_view(frame, ended, (EPOCHS_IN_VIEW if ended <= 2000 else 6) * len(learner.table))
    frames: list[Frame[Perceptron]] = [frame.run.frame(Position(epoch)) for epoch in epochs]

    def cell(row: int, column: int) -> str:
        counts = (str(int(frames[row].metrics[name])) for name in ("updates", "wrong"))
        return [str(epochs[row]), *learner.shown(frames[row].state.values), *counts][column]

    return Sheet(
        [tr("perceptron::epoch"), *weight_names(learner), tr("updates"), tr("still wrong")],
        len(epochs),
        cell,
        epochs.index(frame.position.epoch) if frame.position.epoch in epochs else None,
        lambda row, _column: "muted" if epochs[row] > frame.position.epoch else None,
        click=lambda row: Change(position=Position(epochs[row])),
        note=_window_note(epochs, ended) if epochs else tr("No epoch has ended yet."),
    )


def arithmetic(scene: PerceptronScene) -> Sheet:
    learner, (step, unrevealed, _weights) = scene.learner, shown(scene.frame)
    headings, lines = ["", "w", "x", "w × x", "Δw", tr("new w")], []
    if step:
        old, new = learner.numbers(step.before), learner.shown(step.after)
        parts = zip(
            weight_names(learner),
            old,
            learner.exact_rows[step.row],
            new,
            strict=True,
        )
        for name, w, x, after in parts:
            change = show_exact(learner.settings.rate * step.factor * x)
            product = "?" if unrevealed >= SUM_UNREVEALED else show_exact(w * x)
            lines.append(
                [
                    subscripted(name),
                    show_exact(w),
                    show_exact(x),
                    product,
                    *(["?", "?"] if unrevealed else [change, after]),
                ]
            )
    note = "" if step else tr("No steps yet: press Play or →.")
    return replace(Sheet.of(headings, lines, note), part_of=lambda row: (0, 0, row))
