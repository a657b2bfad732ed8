import threading
import time

import numpy as np
import pytest
from sklearn.neural_network import MLPRegressor

from engine.core.table import Table
from engine.kernels import partner
from engine.learners.network.halves import halved_from
from tests.helpers import experiment_of, frame_of


@pytest.fixture
def partners(monkeypatch):
    """Those that have been started, on a machine with two cores."""
    started, start = [], partner.in_background
    monkeypatch.setattr(partner, "core_count", lambda: 2)
    monkeypatch.setattr(partner, "in_background", lambda job: started.append(start(job)))
    return started


@pytest.mark.parametrize(("hidden", "batch"), [([60, 50], 45), ([60, 50], 200), ([40], 301)])
@pytest.mark.parametrize(("optimiser", "solver"), [("descent", "sgd"), ("adam", "adam")])
def test_halved_batches_and_losses_match_scikit_learn(hidden, batch, optimiser, solver):
    rows = np.random.default_rng(0).normal(size=(301, 4))
    x, t = rows[:, :3], rows[:, 3]
    settings = {"hidden": hidden, "batch": batch, "optimiser": optimiser, "epsilon_hat": True, "rate": 0.01}
    frame = frame_of("backprop-step", 5, table=Table.of(rows), activation="tanh", output="linear", **settings)
    net = frame.learner.net
    assert batch >= halved_from(net)

    model = MLPRegressor(hidden_layer_sizes=hidden, activation="tanh", solver=solver, batch_size=batch)
    model.set_params(alpha=0, momentum=0, learning_rate_init=0.01, shuffle=False).partial_fit(x, t)
    start = net.blocks(frame.state_at(0))
    model.intercepts_, model.coefs_ = [w[:, 0].copy() for w in start], [w[:, 1:].T.copy() for w in start]
    del model._optimizer
    for _ in range(5):
        model.partial_fit(x, t)
    for found, bias, w in zip(net.blocks(frame.state), model.intercepts_, model.coefs_, strict=True):
        np.testing.assert_allclose(found, np.column_stack([bias, w.T]), atol=1e-9)
    assert frame.metrics["loss"] == pytest.approx(np.mean((model.predict(x) - t) ** 2) / 2)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("playground", {"hidden": [96, 96], "batch": 51}),
        ("playground", {"hidden": [32], "batch": 250, "optimiser": "momentum"}),
        ("playground", {"dataset": "digits", "batch": 16}),
        (
            "playground",
            {"hidden": [96, 96], "batch": 50, "activation": "relu", "output": "linear", "rate": 9},
        ),
        ("gauss-sigmoid", {"model": "rbf", "batch": 50}),
    ],
)
def test_a_second_core_changes_no_bit(name, settings, partners):
    learner = experiment_of(name, **settings).learner
    alone = learner.advance(learner.start(), 1, 60, False)
    assert not partners
    with partner.spare_core():
        shared = learner.advance(learner.start(), 1, 60, False)
    assert partners and not any(each.result(30) for each in partners)
    assert alone.diverged == shared.diverged == ("rate" in settings)
    assert np.array_equal(alone.state, shared.state) and np.array_equal(alone.records, shared.records)


@pytest.mark.parametrize("first_epoch", [1, 2001])
def test_the_epoch_that_trained_while_the_goal_was_met_is_taken_back(first_epoch, partners):
    learner = experiment_of("playground", hidden=[32, 32], batch=50, optimiser="adam", rate=0.001).learner
    states = [learner.start()]
    for epoch in range(first_epoch, first_epoch + 21):
        states.append(learner.advance(states[-1], epoch, 1, False).state)
    losses = [learner.measure(state)[0] for state in states]
    goal = (losses[21] + min(losses[:21])) / 2
    assert losses[21] < goal
    with partner.spare_core():
        ended = learner.varied(learner.seed, goal=goal).advance(states[0], first_epoch, 60, True)
    assert partners
    assert np.array_equal(ended.state, states[21]) and ended.records[-1, 0] == losses[21]


def test_only_a_wide_nets_command_takes_a_second_core(result, partners):
    result("playground", "--epochs", 50)
    with partner.spare_core(busy=2):
        frame_of("playground", 50, hidden=[96, 96], batch=50)
    assert not partners
    result("playground", "--epochs", 50, hidden=[96, 96], batch=50)
    assert partners


def test_a_partner_that_was_kept_from_its_core_rests(partners, monkeypatch):
    monkeypatch.setattr(partner, "REST_FACTOR", 1e6)
    monkeypatch.setattr(partner, "LONGEST_REST", 1e6)
    arrived = threading.Event()

    def kernel(signals, is_partner):
        if is_partner:
            arrived.set()
            while not signals.any():
                time.sleep(0.05)
        elif arrived.wait(30):
            time.sleep(0.1)

    with partner.spare_core():
        partner.with_partner(kernel, is_worth_it=True)
        partners[0].result(30)
        partner.with_partner(kernel, is_worth_it=True)
    assert len(partners) == 1
