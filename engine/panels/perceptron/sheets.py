"""The perceptron's tables: its data, its steps, its epochs and one row's arithmetic."""

from dataclasses import replace
from functools import partial

import numpy as np

from engine.core.numerals import show, show_exact
from engine.core.text import tr
from engine.figures.change import Change
from engine.figures.data_sheet import data_sheet, input_buttons
from engine.figures.kinds import Button, Colour, Sheet
from engine.figures.typeset import subscripted
from engine.learners.perceptron.learner import Perceptron
from engine.learners.perceptron.rule import Step
from engine.panels.by_hand import last_seen, step_sheet
from engine.panels.perceptron.shown import (
    OUTPUT_UNREVEALED,
    SUM_UNREVEALED,
    PerceptronScene,
    epochs_in_view,
    factor_of,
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
        *input_buttons(table, 1, use),
        Button(tr("Switch targets between 0/1 and ±1"), switch_targets, "plus-minus-variant"),
    ]
    return data_sheet(table, [0] * learner.inputs + [learner.low], use, buttons, step.row if step else None)


def step_headings(learner: Perceptron) -> tuple[list[str], list[str]]:
    """Of what is given, and of what is worked out."""
    return [tr("perceptron::epoch"), tr("row"), *learner.table.names], ["z", "y", *weight_names(learner)]


def given_cells(learner: Perceptron, index: int) -> list[str]:
    """What is known of a step before it is worked. Steps are counted from 0 through the epochs."""
    epoch, row = divmod(index, len(learner.table))
    inputs = (show_exact(x) for x in learner.exact_rows[row][1:])
    return [str(epoch + 1), str(row + 1), *inputs, show_exact(learner.target(row))]


def worked_cells(learner: Perceptron, step: Step) -> list[str]:
    return [learner.text(learner.sum_of(step)), show_exact(step.y), *learner.shown(step.after)]


def step_table(scene: PerceptronScene) -> Sheet:
    learner, frame, last = scene.learner, scene.frame, last_seen(scene)
    rows, epochs = len(learner.table), epochs_in_view(frame, last.epoch)
    steps, first = steps_of(frame, epochs), (epochs.start - 1) * rows
    steps = steps[: (last.epoch - 1) * rows + (last.step or rows) - first]
    lit = (frame.position.epoch - 1) * rows + frame.step - 1 - first if frame.step else -1
    revealed = {0: None, SUM_UNREVEALED: 0, OUTPUT_UNREVEALED: 1}.get(frame.position.unrevealed, 2)
    parted = frame.state.departure
    departure = parted and (parted.epoch - 1) * rows + parted.rounded.row - first

    def tone(row: int, column: int) -> Colour | None:
        step = steps[row]
        if column < 2:
            is_wrong = (
                step.updates
                if learner.stops_for_good
                else learner.has_classes and step.y != learner.targets[step.row]
            )
            return "bad" if (is_wrong if column else row == departure) else None
        return "accent" if step.before[column - 2] != step.after[column - 2] else None

    lines = len(steps), lambda row: given_cells(learner, first + row) + worked_cells(learner, steps[row])
    sheet = step_sheet(scene, step_headings(learner), lines, lit, revealed, tone=tone)
    return replace(
        sheet,
        click=lambda row: Change(position=Position(epochs.start + row // rows, row % rows + 1)),
        note=sheet.note or _window_note(epochs, last.epoch),
    )


def _window_note(epochs: range, last: int) -> str:
    return (
        ""
        if len(epochs) >= last
        else tr("Epochs {first} to {last}.", first=epochs.start, last=epochs.stop - 1)
    )


def epoch_table(scene: PerceptronScene) -> Sheet:
    learner, frame, last = scene.learner, scene.frame, last_seen(scene)
    ended = last.epoch - bool(last.step or last.unrevealed)
    # Each line costs a replay once checkpoints have thinned, so a long run shows fewer.
    epochs = epochs_in_view(frame, ended, (EPOCHS_IN_VIEW if ended <= 2000 else 6) * len(learner.table))
    frames: list[Frame[Perceptron]] = [frame.run.frame(Position(epoch)) for epoch in epochs]
    measures = (
        {"squared_error": "Σ(t − z)²"} if "squared_error" in learner.metrics else {"updates": tr("updates")}
    )
    measures |= {"wrong": tr("still wrong")} if learner.has_classes else {}

    def cell(row: int, column: int) -> str:
        counts = (show(frames[row].metrics[name], 6) for name in measures)
        return [str(epochs[row]), *learner.shown(frames[row].state.values), *counts][column]

    return Sheet(
        [tr("perceptron::epoch"), *weight_names(learner), *measures.values()],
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
            change = learner.text(learner.settings.rate * factor_of(learner, step) * x)
            product = "?" if unrevealed >= SUM_UNREVEALED else learner.text(w * x)
            lines.append(
                [
                    subscripted(name),
                    learner.text(w),
                    show_exact(x),
                    product,
                    *(["?", "?"] if unrevealed else [change, after]),
                ]
            )
    note = "" if step else tr("No steps yet: press Play or →.")
    return replace(Sheet.of(headings, lines, note), part_of=lambda row: (0, 0, row))
