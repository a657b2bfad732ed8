"""Surfaces and gradients, against direct evaluation and finite differences."""

import numpy as np
import pytest

from engine.core.table import Table
from engine.core.text import InputError
from engine.experiment.report import report
from engine.experiment.snapshot import snapshot_of
from engine.figures.change import Change
from engine.figures.kinds import Arrows, Heat, Line
from engine.runs.run import Position
from engine.scenarios import SCENARIOS
from tests.helpers import apply, experiment_of, figure, look_at, session_of


def direct_loss(learner, weights):
    x, t = learner.training
    return ((learner.net.values(weights, x) - t) ** 2).sum(axis=1).mean() / 2


def relief_of(plot):
    return next(mark for mark in plot.marks if isinstance(mark, Heat))


def test_the_descent_surface_is_the_loss_and_a_click_starts_there():
    session = session_of("descent", 3, data="far")
    (x, t), plot = session.experiment.learner.table.values.T, figure(session, "surface")
    assert 10 ** relief_of(plot).source(np.array([[0.5, -2.0]])) == pytest.approx(
        [np.mean((0.5 - 2 * x - t) ** 2) / 2]
    )
    apply(session, plot.click(-1.0, 2.0))
    session.seek(Position())
    downhill, step = (mark for mark in figure(session, "surface").marks if isinstance(mark, Arrows))
    gradient = np.array([np.mean(-1 + 2 * x - t), np.mean((-1 + 2 * x - t) * x)])
    assert step.heads[0] == pytest.approx((-1, 2) - session.experiment.settings.rate * gradient)
    assert (downhill.heads - downhill.tails)[0] / gradient == pytest.approx([-0.9 / np.hypot(*gradient)] * 2)


def test_a_row_at_a_time_is_traced_step_by_step_beside_the_batch():
    lines = [
        mark
        for mark in figure(session_of("descent", 2, race="batches"), "surface").marks
        if getattr(mark, "name", "")
    ]
    assert [len(np.unique(line.points, axis=0)) for line in lines] == [3, 17]


def test_a_table_with_too_many_weights_is_refused():
    with pytest.raises(InputError, match="just two free weights"):
        experiment_of("descent", table=Table.of([[1, 2, 3, 4]]))


@pytest.mark.parametrize("picks", [False, True])
def test_a_surface_passes_through_the_run_and_says_how_much_it_holds(picks):
    session = session_of("playground", 7, points=60)
    look_at(session, picks=picks, picked=((0, 1, 2), (2, 0, 0)))
    frame, plot = session.scene().frame, figure(session, "surface")
    learner, (path,) = (
        frame.learner,
        [mark.points for mark in plot.marks if isinstance(mark, Line) and not mark.pairs],
    )
    moves = np.array([frame.state_at(epoch) - frame.state for epoch in range(8)])
    assert 10 ** relief_of(plot).source(path[-1:]) == pytest.approx([frame.metrics["loss"]])
    if picks:
        moved = frame.state.copy()
        learner.net.block(moved, 0)[1, 2], learner.net.block(moved, 2)[0, 0] = 0.3, -1
        assert 10 ** relief_of(plot).source(np.array([[0.3, -1]])) == pytest.approx(
            [direct_loss(learner, moved)]
        )
    else:
        _mixes, sizes, directions = np.linalg.svd(moves, full_matrices=False)
        assert f"{(sizes[:2] ** 2).sum() / (sizes**2).sum():.0%}" in plot.note
        projected = frame.state + moves[0] @ directions[:2].T @ directions[:2]
        assert 10 ** relief_of(plot).source(path[:1]) == pytest.approx([direct_loss(learner, projected)])


def test_xors_stuck_seed_sits_in_a_basin():
    session = session_of("xor-backprop", 10_000, seed=8)
    heights, loss = 10 ** relief_of(figure(session, "surface")).values, session.scene().frame.metrics["loss"]
    assert heights.min() > 0.98 * loss and heights.max() > 2 * loss


@pytest.mark.parametrize("name", ["playground", "gauss-sigmoid"])
def test_the_gradient_is_that_of_finite_differences(name):
    session = session_of(name, 2, points=40)
    frame = session.scene().frame
    learner, expected = frame.learner, []
    for block in learner.net.places():
        steps = (1e-6 * (np.arange(len(frame.state)) == place) for place in block.ravel())
        slopes = [
            (direct_loss(learner, frame.state + h) - direct_loss(learner, frame.state - h)) / 2e-6
            for h in steps
        ]
        assert learner.gradient(frame.state)[block.ravel()] == pytest.approx(slopes, abs=1e-7)
        expected.append(np.sqrt(np.mean(np.square(slopes))))
    drawn = [10 ** line.points[-1, 1] for line in figure(session, "gradients").marks]
    assert drawn == pytest.approx(expected, rel=1e-4)


def test_a_dead_layers_sums_fall_where_the_slope_is_0():
    session = session_of("playground")
    apply(session, SCENARIOS["playground"].setup.preset("dying").change)
    session.seek(Position(300))
    assert snapshot_of(session, []).verdict.proof == "gradients"
    look_at(session, probe=2)
    z, slopes = figure(session, "gradients").marks[-1].points.T
    assert slopes.tolist() == (z > 0).tolist() and slopes.mean() < 0.5


@pytest.mark.parametrize("name", sorted(SCENARIOS.keys() - {"xor-by-hand"}))
def test_a_pinned_run_stays_on_the_curves(name):
    session = session_of(name, 2, **({"first_epochs": 2} if name == "transfer" else {}))
    (before, *_more) = (
        mark
        for mark in figure(session, "error").marks
        if isinstance(mark, Line) and isinstance(mark.colour, int)
    )
    session.load(session.experiment.pinning(session.experiment, session.position))
    apply(session, Change(seed=1))
    ghost = snapshot_of(session, ["error"]).figures["error"].marks[0]
    assert (ghost.name, ghost.points.tolist()) == ("Seed 0", before.points.tolist())


@pytest.mark.parametrize(("weights", "cause"), [([-1, -1], "dead-units"), ([1, 0.5], "good")])
def test_one_relu_is_dead_only_where_it_is_off_on_every_row(weights, cause):
    found = report(session_of("descent", 1000, data="far", output="relu", weights=[[weights]]))
    assert (found["diagnosis"], "ReLU is off" in found["verdict"]) == (cause, cause == "dead-units")
