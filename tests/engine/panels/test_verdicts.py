"""What a run on a user's table is said to have done, and the defaults that let it do so."""

import numpy as np
import pytest
from sklearn.datasets import load_digits, load_wine
from sklearn.metrics import r2_score

from engine.core.table import Table
from engine.figures.change import Change
from tests.helpers import apply, frame_of, session_of


def noise(*shape):
    return np.random.default_rng(0).normal(size=shape)


def named(bunch, rows):
    return [[*x, f"class {t}"] for x, t in zip(bunch.data[:rows], bunch.target[:rows], strict=True)]


def test_always_naming_the_commonest_class_is_no_good_fit(result, csv_file):
    rows = [[*x, "fault" if row % 40 == 0 else "ok"] for row, x in enumerate(noise(400, 2))]
    found = result("rbf", "--data", csv_file(rows))
    assert found["final"]["test_accuracy"] >= 0.95
    assert (found["success"], found["verdict"][:27]) == (False, "It misses the class “fault”")


@pytest.mark.parametrize(("spike", "slope", "good"), [(100, 0, False), (0, 20, True)])
def test_a_good_fit_explains_the_test_rows_own_variance(spike, slope, good):
    x, t = noise(2, 100)
    t += slope * x
    t[frame_of("playground", table=Table.of(np.c_[x, t])).learner.data.training[0]] += spike
    frame = frame_of("playground", 500, table=Table.of(np.c_[x, t]))
    learner, rows = frame.learner, frame.learner.data.test
    explained = r2_score(t[rows], learner.outputs(frame.state, x[rows, None]))
    assert learner.solved(frame.state, frame.metrics) == (explained >= 0.9) == good


def test_a_small_table_and_several_targets_can_be_fitted_well(result, csv_file):
    table = csv_file([[x, 2 * x, x * x] for x in range(6)])
    assert result("gauss-sigmoid", "--data", table, targets=2)["verdict"].startswith("A good fit")


@pytest.mark.parametrize(
    ("name", "settings"),
    [("rbf", {"fit": "least-squares"}), ("playground", {"hidden": [32, 32], "validation_share": 0, "l2": 0})],
)
def test_noise_learnt_by_heart_is_called_overfitting(name, settings, result, csv_file):
    assert "overfitted" in result(name, "--data", csv_file(noise(60, 3)), **settings)["verdict"]


@pytest.mark.parametrize("name", ["playground", "gauss-sigmoid", "compare"])
def test_ten_classes_are_learnt_with_no_setting_touched(name, result, csv_file):
    assert result(name, "--data", csv_file(named(load_digits(), 600)))["final"]["test_accuracy"] > 0.9


def test_large_inputs_are_scaled_for_the_xor_net(result, csv_file):
    assert result("xor-backprop", "--data", csv_file(named(load_wine(), 178)))["final"]["accuracy"] > 0.95


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("gauss-sigmoid", {"optimiser": "adam"}),
        ("gauss-sigmoid", {"optimiser": "momentum"}),
        ("rbf", {"model": "gauss-sigmoid"}),
        ("rbf", {"model": "mlp"}),
    ],
)
def test_each_model_and_optimiser_learns_by_default(name, settings, result):
    assert result(name, **settings)["verdict"].startswith("A good fit")


@pytest.mark.parametrize(("chosen", "expected"), [({}, [(20,), (4, 2)]), ({"hidden": [7]}, [(7,), (7,)])])
def test_a_default_follows_the_table_there_and_back_and_a_choice_stays(chosen, expected):
    session, found = session_of("playground", **chosen), []
    for change in (Change(table=Table.of([[x, x % 5] for x in range(30)])), Change({"dataset": "xor"})):
        apply(session, change)
        found.append(session.experiment.settings.hidden)
    assert found == expected
