"""Views and films show the part that matters."""

import numpy as np

from engine.core.table import Table
from engine.runs.history import telling_epochs
from tests.helpers import figure, frame_of, look_at, session_of


def test_a_film_of_value_iteration_has_every_sweep_until_it_settles():
    frame = frame_of("gridworld", 500)
    assert set(range(1, 7)) <= set(telling_epochs(frame.history, len(frame.learner.metrics), 60))


def test_a_runaway_fit_lies_within_its_colour_scale():
    plot = figure(session_of("value-iteration", 80, model="quadratic", seed=1), "value")
    assert plot.scale.low <= plot.marks[0].values.min() < -100


def test_the_section_and_the_errors_follow_the_chosen_target():
    x = np.linspace(0, 1, 20)
    session = session_of("gauss-sigmoid", 2, table=Table.of(np.column_stack([x, -x, 9 * x])), targets=2)
    look_at(session, output=1)
    frame = session.scene().frame
    errors = frame.learner.outputs(frame.state, x[:, None])[:, 1] - 9 * x
    np.testing.assert_allclose(figure(session, "error-map").marks[0].points[:, 1], errors)
    np.testing.assert_allclose(figure(session, "section").marks[0].points[:, 1], 9 * x)
