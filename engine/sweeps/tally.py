"""What a sweep has found so far: as figures for the window, and as a report for the command."""

from collections.abc import Callable
from typing import Any

import numpy as np

from engine.core.geometry import xy
from engine.core.numerals import show
from engine.core.text import tr
from engine.figures.change import Change
from engine.figures.charts import curves
from engine.figures.kinds import Area, Colour, Line, Plot, Sheet
from engine.figures.view_state import ViewState
from engine.sweeps.sweep import Group, Outcome, Sweep

SEEDS_CHARTED = 500


def chart(sweep: Sweep, view: ViewState) -> Plot:
    """Median curves, with the middle half of the seeds shaded. A stopped run keeps its last value."""
    lines, bands, groups = [], [], sweep.groups()
    lengths = (float(np.quantile([outcome.epochs for outcome in group.outcomes], 0.75)) for group in groups)
    times = np.linspace(0, max([1, *lengths]), 160)
    for index, group in enumerate(groups):
        values = [np.interp(times, *outcome.curve.T) for outcome in group.outcomes[:SEEDS_CHARTED]]
        low, middle, high = np.quantile(values, [0.25, 0.5, 0.75], axis=0)
        lines.append(Line(xy(times, middle), index, name=sweep.title(group)))
        bands.append(Area(np.vstack([xy(times, low), xy(times, high)[::-1]]), index))
    return curves(
        lines or [Line(xy([], []))],
        tr(sweep.scenario.timing.clock.epoch),
        tr(sweep.learner.curve_label),
        log=view.log_toggle(),
        behind=lambda _axis: bands,
        note=tr("Lines are medians; the bands hold the middle half of the seeds."),
    )


def counts(sweep: Sweep) -> Sheet:
    medians = (
        tr("{name}, median", name=tr(name))
        for name in (sweep.scenario.timing.clock.epochs, sweep.learner.curve_label)
    )
    headings = ["", tr("successes"), tr("converged"), tr("diverged"), *medians]
    lines = [
        [
            sweep.title(group),
            f"{group.successes} / {len(group.outcomes)}",
            group.count("converged"),
            group.count("diverged"),
            show(group.median_epochs),
            show(group.median_end),
        ]
        for group in sweep.groups()
    ]
    return Sheet.of(headings, lines)


def _result(outcome: Outcome) -> str:
    if outcome.solved:
        return tr("success")
    return tr("diverged") if outcome.stop == "diverged" else tr("no success")


def runs(sweep: Sweep, clicked: Callable[[Outcome], Change]) -> Sheet:
    listed = [(group, outcome) for group in sweep.groups() for outcome in group.outcomes]
    first = 0 if sweep.has_groups else 1  # column

    def cell(row: int, column: int) -> str:
        group, outcome = listed[row]
        cells = [sweep.title(group), str(outcome.seed), _result(outcome), show(outcome.curve[-1, 1])]
        return cells[first + column]

    def tone(row: int, column: int) -> Colour | None:
        if first + column != 2:
            return None
        return "good" if listed[row][1].solved else "bad"

    headings = ["", tr("Seed"), tr("Result"), tr(sweep.learner.curve_label)]
    return Sheet(headings[first:], len(listed), cell, tone=tone, click=lambda row: clicked(listed[row][1]))


def report(sweep: Sweep) -> dict[str, Any]:
    def named(part: Group | Outcome) -> dict[str, str]:
        return ({"value": part.value} if sweep.key else {}) | ({"name": part.name} if part.name else {})

    groups = [
        {
            **named(group),
            "runs": len(group.outcomes),
            "successes": group.successes,
            "converged": group.count("converged"),
            "diverged": group.count("diverged"),
            "median": group.medians,
        }
        for group in sweep.groups()
    ]
    outcomes = [
        {
            **named(one),
            "seed": one.seed,
            "stop": one.stop,
            "epochs": one.epochs,
            "success": one.solved,
            "final": one.numbers,
        }
        for one in sweep.outcomes
    ]
    return {
        "scenario": sweep.scenario.id,
        "seeds": list(sweep.seeds),
        "vary": sweep.key or None,
        "success": tr(sweep.learner.success_label),
        "groups": groups,
        "runs": outcomes,
    }
