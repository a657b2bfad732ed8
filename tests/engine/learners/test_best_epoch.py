import numpy as np
import pytest
from sklearn import datasets, linear_model, metrics

from engine.core.table import Table
from engine.experiment.report import report
from engine.runs.history import lowest_within
from engine.runs.run import Position
from tests.helpers import session_of

X, T = datasets.load_diabetes(return_X_y=True)


def test_the_best_is_the_first_lowest_that_stands():
    losses = np.array([5, 3, 4, 2, 2, 3, 9, 1.0])
    assert [lowest_within(np.arange(1, 9), losses, patience) for patience in (1, 3, 4)] == [
        (2, 3),
        (4, 7),
        None,
    ]


def test_a_run_stops_at_its_lowest_validation_loss_and_the_test_rows_decide_nothing(csv_file, result):
    table = np.c_[X, T]
    stopped = result("playground", "--data", csv_file(table))
    longer = result("playground", "--data", csv_file(table), "--epochs", stopped["epochs"] + 50)
    assert stopped["stop"] == "converged"
    assert stopped["history"][-1] == min(longer["history"], key=lambda entry: entry["validation_loss"])
    data = session_of("playground", table=Table.of(table)).experiment.learner.data
    assert sorted([*data.training, *data.validation, *data.test]) == list(range(len(T)))
    table[data.test, -1] = table[data.test[::-1], -1]
    assert result("playground", "--data", csv_file(table))["final"]["weights"] == stopped["final"]["weights"]


def test_the_defaults_keep_up_with_ridge_regression():
    gaps = []
    for seed in range(200, 210):
        session = session_of("playground", table=Table.of(np.c_[X, T]), seed=seed)
        session.seek(Position(5000), to_goal=True)
        data = session.experiment.learner.data
        seen, test = np.r_[data.training, data.validation], data.test
        ridge = linear_model.RidgeCV().fit(X[seen], T[seen]).score(X[test], T[test])
        gaps.append(ridge - (1 - report(session)["final"]["test_mse"] / T[test].var()))
    assert np.mean(gaps) < 0.02


@pytest.mark.parametrize(
    ("name", "load"),
    [("iris", datasets.load_iris), ("wine", datasets.load_wine), ("digits", datasets.load_digits)],
)
def test_a_built_in_table_and_its_confusion_matrix(name, load):
    session, (x, t) = session_of("playground", 3, dataset=name), load(return_X_y=True)
    frame = session.scene().frame
    data = frame.learner.data
    assert (data.x.tolist(), data.class_of_row.tolist()) == (x.tolist(), t.tolist())
    answers = frame.learner.outputs(frame.state, x[data.test]).argmax(axis=1)
    assert report(session)["final"]["confusion"] == metrics.confusion_matrix(t[data.test], answers).tolist()


def test_the_validation_loss_is_that_of_the_validation_rows():
    frame = session_of("playground", 7, table=Table.of(np.c_[X, T])).scene().frame
    data = frame.learner.data
    errors = (
        frame.learner.outputs(frame.state, X[data.validation])[:, 0] - T[data.validation]
    ) / data.t_scaling.size
    assert frame.metrics["validation_loss"] == pytest.approx(np.mean(errors**2) / 2)
