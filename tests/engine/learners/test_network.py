from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, softmax
from sklearn.datasets import load_iris
from sklearn.metrics import mean_squared_error
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import StandardScaler

from engine.core.table import Table
from engine.learners.network.learner import NetLearner
from engine.learners.network.models import set_gaussians
from engine.learners.network.net import Layer, Net, gaussians
from tests.helpers import experiment_of, frame_of

FUNCTIONS = {
    "linear": lambda z: z,
    "sigmoid": expit,
    "tanh": np.tanh,
    "centred-sigmoid": lambda z: np.tanh(z / 2) / 2,
    "relu": lambda z: np.maximum(z, 0),
    "leaky-relu": lambda z: np.maximum(z, 0.01 * z),
    "gaussian": lambda z: np.exp(-z * z),
}


PLAIN = {"shuffle": False, "scale": False, "test_share": 0}


XOR = [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_units_match_numpy_to_the_last_digits(name):
    net = Net(1, [Layer(1, name)])
    weights, z = (
        net.zeros(),
        np.concatenate([np.linspace(-16, 16, 4001), 10.0 ** np.arange(-20, 5), [-1e4, 0]])[:, None],
    )
    net.block(weights, 0)[0, 1] = 1
    np.testing.assert_allclose(net.values(weights, z), FUNCTIONS[name](z), rtol=1e-15, atol=1e-129)


@given(st.lists(st.integers(1, 45), min_size=2, max_size=5), st.integers(1, 70))
def test_the_forward_pass_matches_numpy_for_any_shape(widths, rows):
    net, random = Net(widths[0], [Layer(n, "tanh") for n in widths[1:]]), np.random.default_rng(rows)
    weights, x = net.zeros(), random.normal(size=(rows, widths[0]))
    expected = x
    for block in net.blocks(weights):
        block[:] = random.normal(size=block.shape) / 3
        expected = np.tanh(block[:, 0] + expected @ block[:, 1:].T)
    np.testing.assert_allclose(net.values(weights, x), expected, atol=1e-13)


def check_gradient(learner, penalty=lambda state: 0):
    """With rate 1 and one batch, an epoch subtracts exactly the gradient."""
    net, state = learner.net, learner.start()
    found = (state - learner.advance(state, 1, 1, False).state)[: net.size]
    expected = net.zeros()
    for place in np.concatenate([block.ravel() for block in net.places()]):
        nudge = np.eye(1, len(state), place)[0] * 1e-6
        above, below = (
            learner.measure(moved)[0] + penalty(moved) for moved in (state + nudge, state - nudge)
        )
        expected[place] = (above - below) / 2e-6
    if net.layers[0].radial:
        net.centres(expected)[:] *= net.sigmas(state) ** 2
    assert np.abs(expected).max() > 1e-3
    np.testing.assert_allclose(found, expected, atol=2e-8)


def random_table(targets, rows=37):
    random = np.random.default_rng(0)
    t = random.uniform(0, 1, (rows, 2)) if targets == "values" else np.arange(rows) % targets
    return Table.of(np.column_stack([random.normal(size=(rows, 3)), t]))


@pytest.mark.parametrize(
    ("hidden", "output"), [*product(FUNCTIONS, ["linear"]), *product(["tanh"], FUNCTIONS)]
)
def test_squared_error_gradients(hidden, output):
    settings = {
        "hidden": [5, 19, 1, 9],  # narrow, wide and single units each take their own path
        "activation": hidden,
        "output": output,
        "targets": 2,
        "rate": 1,
        "batch": 99,
    }
    check_gradient(experiment_of("backprop-step", random_table("values"), 1, **settings).learner)


@pytest.mark.parametrize("classes", [2, 3, 6])
def test_cross_entropy_gradients_with_penalties(classes):
    settings = {"hidden": [18], "loss": "cross-entropy", "rate": 1, "batch": 99, "l1": 0.01, "l2": 0.1}
    learner = experiment_of("playground", random_table(classes), **settings).learner

    def penalty(state):
        return sum((0.01 * np.abs(w[:, 1:]) + 0.05 * w[:, 1:] ** 2).sum() for w in learner.net.blocks(state))

    check_gradient(learner, penalty)


@pytest.mark.parametrize("model", ["rbf", "softmax", "gauss-sigmoid"])
def test_gradients_reach_centres_and_widths(model):
    settings = {
        "model": model,
        "gaussians": 25,
        "hidden": [3, 2],
        "gaussian_pace": 1,
        "first_pace": 1,
        "spread": 1,
        "optimiser": "descent",
        "l2": 0,
    }
    check_gradient(
        experiment_of(
            "gauss-sigmoid", random_table("values"), targets=2, rate=1, batch=99, **settings
        ).learner
    )


def fit_from(model, weights, x, t, epochs, **options):
    model.partial_fit(x, t, **options)
    model.intercepts_ = [np.array(layer)[:, 0].copy() for layer in weights]
    model.coefs_ = [np.array(layer)[:, 1:].T.copy() for layer in weights]
    del model._optimizer
    for _ in range(epochs):
        model.partial_fit(x, t)
    return [np.column_stack([bias, w.T]) for bias, w in zip(model.intercepts_, model.coefs_, strict=True)]


@pytest.mark.parametrize("batch", [1, 10, 37])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"activation": "sigmoid"}, {"activation": "logistic", "solver": "sgd", "momentum": 0}),
        (
            {"activation": "tanh", "optimiser": "momentum"},
            {"activation": "tanh", "solver": "sgd", "nesterovs_momentum": False},
        ),
        (
            {"activation": "relu", "optimiser": "adam", "epsilon_hat": True},
            {"activation": "relu", "solver": "adam"},
        ),
    ],
)
def test_regression_matches_scikit_learn(ours, theirs, batch, result, csv_file):
    table = random_table("values").values[:, :4]
    common = ("backprop-step", "--data", csv_file(table), "--epochs")
    settings = {"hidden": [20, 5], "output": "linear", "rate": 0.01, "batch": batch, **ours}
    start, end = (result(*common, epochs, **settings)["final"]["weights"] for epochs in (0, 12))
    model = MLPRegressor(
        hidden_layer_sizes=(20, 5),
        alpha=0,
        batch_size=batch,
        learning_rate_init=0.01,
        shuffle=False,
        **theirs,
    )
    for found, expected in zip(end, fit_from(model, start, table[:, :3], table[:, 3], 12), strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-9)


@pytest.mark.parametrize("classes", [2, 3])
def test_classification_matches_scikit_learn(classes, result, csv_file):
    table = random_table(classes, 40).values
    common = ("playground", "--data", csv_file(table), "--epochs")
    settings = {"hidden": [6], "loss": "cross-entropy", "task": "classes", "l2": 0.02, **PLAIN}
    start, end = (result(*common, epochs, **settings)["final"]["weights"] for epochs in (0, 9))
    model = MLPClassifier(
        (6,),
        "tanh",
        solver="sgd",
        momentum=0,
        alpha=0.2,
        batch_size=10,
        learning_rate_init=0.03,
        shuffle=False,
    )
    for found, expected in zip(
        end, fit_from(model, start, table[:, :3], table[:, 3], 9, classes=range(classes)), strict=True
    ):
        np.testing.assert_allclose(found, expected, atol=1e-10)


def test_mazurs_step(result, csv_file):
    weights = [[[0.35, 0.15, 0.2], [0.35, 0.25, 0.3]], [[0.6, 0.4, 0.45], [0.6, 0.5, 0.55]]]
    table = csv_file([[0.05, 0.1, 0.01, 0.99]])
    final = result(
        "backprop-step", "--data", table, hidden=[2], rate=0.5, learn_bias=False, targets=2, weights=weights
    )["final"]
    hidden = [[0.35, 0.149780716, 0.199561432], [0.35, 0.249751144, 0.299502287]]
    np.testing.assert_allclose(
        final["weights"],
        [hidden, [[0.6, 0.35891648, 0.408666186], [0.6, 0.51130127, 0.561370121]]],
        atol=1e-9,
    )
    assert final["loss"] == pytest.approx(0.291027774, abs=1e-9)


def test_xor_with_two_gaussians(result):
    final = result("rbf", "--preset", "xor")["final"]
    np.testing.assert_allclose(final["weights"], [[[2.841347188, -2.502650301, -2.502650301]]], atol=1e-8)


def test_soft_max_is_right_far_from_its_centres():
    net, x = Net(1, [gaussians(2, normalised=True)]), np.array([[2], [5], [0.48], [-1e6]])
    set_gaussians(net, weights := net.zeros(), np.array([[0.0], [1.0]]), np.array(0.1))
    np.testing.assert_allclose(net.values(weights, x), softmax(-50 * (x - [0, 1]) ** 2, axis=1), atol=1e-14)
    np.testing.assert_allclose(net.values(weights, x[:2]), [[0, 1], [0, 1]], atol=1e-60)


def test_least_squares_matches_numpy():
    frame = frame_of(
        "rbf", 1, target="peaks", fit="least-squares", points=10_000, placement="k-means", gaussians=12
    )
    net, (x, t) = frame.learner.net, frame.learner.training
    g = np.exp(-0.5 * (((x[:, None] - net.centres(frame.state)) / net.sigmas(frame.state)) ** 2).sum(axis=2))
    expected = np.linalg.lstsq(np.insert(g, 0, 1, axis=1), t)[0].T
    np.testing.assert_allclose(net.block(frame.state, 1), expected, atol=1e-9)


def test_a_table_is_learnt_and_predicted_in_its_own_units(result, csv_file):
    x = np.random.default_rng(0).uniform([2000, 0.001], [9000, 0.004], (600, 2))
    table = csv_file(
        [["size", "dose", "price"], *np.column_stack([x, np.where(x[:, 0] > 2e6 * x[:, 1], 8e5, 2e5)])]
    )
    asked = csv_file([["dose", "size"], [0.0015, 8000], [0.0035, 3000]], "asked.csv")
    for name in ("gauss-sigmoid", "playground", "rbf"):
        found = result(name, "--data", table, "--predict", asked)["predictions"]
        np.testing.assert_allclose(found, [[8e5], [2e5]], atol=6e4)


def test_text_classes_come_back_by_name(result, csv_file):
    iris = load_iris()
    table = csv_file([[*x, iris.target_names[t]] for x, t in zip(iris.data, iris.target, strict=True)])
    run = result("playground", "--data", table, "--predict", csv_file(iris.data[[0, 60, 140]], "asked.csv"))
    assert run["predictions"] == [["setosa"], ["versicolor"], ["virginica"]]


def test_a_small_table_is_not_split(result, csv_file):
    final = result("playground", "--data", csv_file(XOR))["final"]
    assert "test_loss" not in final
    assert final["accuracy"] == 1


def test_a_blow_up_keeps_its_last_finite_frame(result):
    run = result("playground", "--epochs", 500, dataset="plane", activation="linear", hidden=[], rate=0.2)
    assert run["stop"] == "diverged"
    assert 0 < run["epochs"] == run["history"][-1]["epoch"] < 500
    assert np.isfinite(run["final"]["weights"]).all()
    assert "learning rate of 0.02" in run["verdict"]


def test_epochs_overrides_the_automatic_stop(result):
    assert result("xor-backprop")["epochs"] < 3000 == result("xor-backprop", "--epochs", 3000)["epochs"]


def test_withheld_rows_never_move_a_distant_gaussian():
    frame = frame_of(
        "gauss-sigmoid", 20, model="rbf", withhold="halves", spread=0, gaussian_pace=0, gaussians=100
    )
    weights, right = (
        frame.learner.net.block(frame.state, 1)[0, 1:],
        frame.learner.net.centres(frame.state)[:, 0] > 0.9,
    )
    assert np.abs(weights[right]).max() < 1e-6 < np.abs(weights).max()


def test_a_frozen_hidden_layer_is_the_first_tasks():
    frame = frame_of("transfer", 30, carry="frozen", first_epochs=3)
    old, new = (frame.learner.net.blocks(state) for state in (frame.learner.first.state, frame.state))
    assert [np.array_equal(a, b) for a, b in zip(old, new, strict=True)] == [True] * (len(old) - 1) + [False]


def first_step(**settings):
    """Each layer's change in one update of a small Gauss-Sigmoid net."""
    small = {
        "gaussians": 9,
        "hidden": [3],
        "points": 40,
        "batch": 99,
        "rate": 0.01,
        "gaussian_pace": 1,
        "first_pace": 1,
    }
    frame = frame_of("gauss-sigmoid", 1, **small | settings)
    return frame.learner.net.blocks(frame.state - frame.origin)


@pytest.mark.parametrize("optimiser", ["descent", "momentum", "adam"])
def test_a_layers_own_rate_multiplies_its_step(optimiser):
    plain, scaled = (
        first_step(optimiser=optimiser),
        first_step(optimiser=optimiser, gaussian_pace=3, first_pace=7),
    )
    for before, after, times in zip(plain, scaled, (3, 7, 1), strict=True):
        assert np.median(after / before) == pytest.approx(times, rel=0.01)


def test_penalties_leave_the_gaussians_alone():
    plain, penalised = first_step(), first_step(l1=0.1, l2=0.1)
    np.testing.assert_allclose(penalised[0], plain[0], atol=1e-15)
    assert np.abs(penalised[1] - plain[1]).max() > 1e-3


def test_scaling_comes_from_the_training_rows_and_the_error_is_in_the_tables_units():
    table = Table.of(np.random.default_rng(0).normal(500, 80, (60, 3)))
    frame = frame_of("playground", 3, table=table)
    data = frame.learner.data
    np.testing.assert_allclose(
        frame.learner.training.x, StandardScaler().fit_transform(data.x[data.training])
    )
    found = frame.learner.outputs(frame.state, data.x[data.test])
    assert frame.metrics["test_mse"] == pytest.approx(mean_squared_error(data.t[data.test], found))


def test_each_epoch_takes_every_row_once_in_a_new_order():
    learner = experiment_of("playground", points=40, batch=99).learner
    orders = {tuple(learner.batches(learner.start(), epoch)[0]) for epoch in range(1, 6)}
    assert [sorted(order) for order in orders] == [learner.data.training.tolist()] * 5


@pytest.mark.parametrize(("activation", "limit"), [("tanh", (6 / 150) ** 0.5), ("relu", (6 / 50) ** 0.5)])
def test_initial_weights_reach_glorots_or_hes_limit(activation, limit):
    learner = experiment_of("playground", hidden=[50, 100], activation=activation).learner
    assert np.abs(learner.net.block(learner.start(), 1)).max() == pytest.approx(limit, rel=0.01)


def test_least_squares_works_round_a_frozen_bias():
    frame = frame_of("rbf", 1, fit="least-squares", gaussians=3, learn_bias=False, weights=[[[0.7, 0, 0, 0]]])
    net, (x, t) = frame.learner.net, frame.learner.training
    expected = np.linalg.lstsq(net.values(frame.state, x, 0), t[:, 0] - 0.7)[0]
    np.testing.assert_allclose(net.block(frame.state, 1)[0], [0.7, *expected], atol=1e-9)


def test_typed_centres_and_widths_are_in_the_tables_units(result, csv_file):
    table = csv_file([[x, x % 7] for x in range(0, 400, 10)])
    final = result("rbf", "--data", table, "--epochs", 0, centres=[[50], [300]], widths=[[20], [90]])["final"]
    np.testing.assert_allclose([final["centres"], final["widths"]], [[[50], [300]], [[20], [90]]])


@pytest.mark.parametrize("carry", ["kept", "whole"])
def test_the_output_layer_is_carried_over_only_with_the_whole_net(carry):
    frame = frame_of("transfer", carry=carry, first_epochs=3)
    old, new = (frame.learner.net.block(state, -1) for state in (frame.learner.first.state, frame.state))
    np.testing.assert_array_equal(new, old * (carry == "whole"))


def test_a_first_task_is_trained_again_only_if_it_differs(monkeypatch):
    def first(**given):
        return experiment_of("transfer", **{"first_epochs": 2, **given}).learner.first.state

    usual = first()
    for other in ({"seed": 1}, {"first_epochs": 3}, {"target": "ring"}):
        assert not np.array_equal(first(**other), usual)
    monkeypatch.delattr(NetLearner, "refitted")
    assert np.array_equal(first(few=30, second="unrelated"), usual)


@pytest.mark.parametrize(
    ("name", "given"), [("playground", {"hidden": [9, 17], "activation": "relu"}), ("gauss-sigmoid", {})]
)
def test_reading_blown_up_weights_leaves_nothing_behind(name, given):
    learner = experiment_of(name, **given).learner
    x, state = learner.training.x[:70], learner.start()
    before = learner.net.values(state, x)
    learner.net.values(np.full_like(state, np.inf), x * np.nan)
    np.testing.assert_array_equal(learner.net.values(state, x), before)
