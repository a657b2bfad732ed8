"""The practice table on paper, and its key, as pages of HTML."""

from collections.abc import Sequence
from html import escape

from engine.core.text import tr
from engine.learners.perceptron.learner import Perceptron
from engine.panels.perceptron.captions import formula
from engine.panels.perceptron.practice import BIAS, epochs_to_work
from engine.panels.perceptron.sheets import given_cells, step_headings, worked_cells
from engine.panels.perceptron.shown import PerceptronScene, steps_of, weight_names

MAX_PRINTED_EPOCHS = 12


def _page(learner: Perceptron, title: str, lines: Sequence[Sequence[str]], opening: str) -> str:
    start = ", ".join(
        f"{name} = {w}"
        for name, w in zip(weight_names(learner), learner.shown(learner.scaled.start), strict=True)
    )
    head = "".join(f"<th>{escape(name)}</th>" for name in step_headings(learner))
    shades = ("#ffffff", "#f0f0f0")
    body = "".join(
        f"<tr bgcolor='{shades[index // len(learner.table) % 2]}'>"
        + "".join(f"<td align=center>{escape(text) or '&nbsp;'}</td>" for text in line)
        + "</tr>"
        for index, line in enumerate(lines)
    )
    paragraphs = (
        opening,
        formula(learner),
        tr("Initial weights: {weights}", weights=start),
        tr("Fill in z, y and the new weights, row by row."),
    )
    return (
        f"<h2>{escape(title)}</h2>{''.join(f'<p>{escape(text)}</p>' for text in paragraphs)}"
        f"<table width=100% border=1 cellspacing=0 cellpadding=3 style='border-collapse: collapse'>"
        f"<thead><tr>{head}</tr></thead>{body}</table>"
    )


def _table_name(learner: Perceptron) -> str:
    """For the end of a title; a user's own table has none."""
    gate, _space, seed = learner.exercise.partition(" ")
    if seed:
        return " – " + tr("exercise {seed}", seed=seed)
    return gate and " – " + tr(learner.settings.about("gate").choices[gate])


def worksheet(scene: PerceptronScene) -> list[str]:
    """A blank table, then its key."""
    learner, frame = scene.learner, scene.frame
    epochs = epochs_to_work(frame, MAX_PRINTED_EPOCHS)
    if (cycle := frame.run.cycles.found) and cycle.again in epochs:
        epochs = range(1, cycle.again + 1)
    steps = steps_of(frame, epochs)
    key = [given_cells(learner, index) + worked_cells(learner, step) for index, step in enumerate(steps)]
    room = len(steps) + len(learner.table) * (len(steps) <= 24)  # a spare epoch hides where it ends
    blank = [given_cells(learner, index) + [""] * (BIAS + learner.columns) for index in range(room)]
    updates = ", ".join(
        str(sum(step.mistake for step in learner.trace(frame.state_at(epoch - 1).values))) for epoch in epochs
    )
    opening = tr("Updates in each epoch: {updates}", updates=updates)
    name = _table_name(learner)
    return [
        _page(learner, tr("The perceptron by hand") + name, blank, tr("Name: ____________________")),
        _page(learner, tr("The perceptron by hand: key") + name, key, opening),
    ]
