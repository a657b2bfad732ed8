from itertools import product

import gymnasium
import numpy as np
import pytest
from scipy.integrate import solve_ivp
from sklearn.neighbors import KNeighborsRegressor

from engine.learners.control import reference
from engine.learners.control.dynamics import FAILURE, GOING, SUCCESS
from engine.learners.control.episodes import NEXT_VALUE, REWARD, TD_ERROR, VALUE
from engine.learners.control.settings import AGENTS, APPROXIMATORS
from engine.learners.control.worlds import GRIDWORLD, HILL_CAR, MOUNTAIN_CAR, PUDDLE_WORLD
from tests.helpers import frame_of, session_of


def test_the_mountain_car_matches_gymnasium_step_for_step():
    theirs, random = gymnasium.make("MountainCar-v0").unwrapped, np.random.default_rng(0)
    outcomes = set()
    for start in random.uniform(MOUNTAIN_CAR.low, MOUNTAIN_CAR.high, (30, 2)):
        actions = random.integers(0, 3, 100)
        path = MOUNTAIN_CAR.followed(start, lambda step, _state, actions=actions: actions[step] - 1, 100)
        theirs.state = tuple(start)
        for action, state in zip(actions, path.states[1:], strict=False):
            ended = theirs.step(int(action))[2]
            np.testing.assert_allclose(theirs.state, state, atol=1e-12)
        assert ended == (path.outcome == SUCCESS)
        outcomes.add(ended)
    assert outcomes == {True, False}


def test_mountain_car_hand_values():
    path = MOUNTAIN_CAR.followed((-0.5, 0), lambda _step, state: 1 if state[1] >= 0 else -1, 500)
    np.testing.assert_allclose(path.states[1], [-0.499176843, 0.000823157], atol=1e-9)
    assert (len(path.actions), path.outcome) == (124, SUCCESS)


def hill_slopes(_time, state, force):
    (p, v), h = state, 1e-4
    behind, here, ahead = HILL_CAR.height(np.array([p - h, p, p + h]))
    slope, bend = (ahead - behind) / (2 * h), (ahead - 2 * here + behind) / h**2
    return v, (force - 9.81 * slope - v * v * slope * bend) / (1 + slope * slope)


def test_the_hill_car_matches_scipy_and_the_published_step():
    """The tolerance against scipy is the error of Euler's method itself."""
    np.testing.assert_allclose(HILL_CAR.moves([(-0.5, 0)], 4)[0, :2], [-0.4805115, 0.3870831], atol=1e-7)
    for *start, force in np.random.default_rng(0).uniform([-0.9, -2, -4], [0.9, 2, 4], (25, 3)):
        exact = solve_ivp(hill_slopes, (0, 0.1), start, args=(force,), rtol=1e-8, atol=1e-8).y[:, -1]
        np.testing.assert_allclose(HILL_CAR.moves([start], force)[0, :2], exact, atol=0.012)


def test_hill_car_endings():
    states = [(-0.99, -2), (0.99, 1), (0.99, 2.99), (0, 0)]
    assert HILL_CAR.moves(states, 4)[:, 3].tolist() == [FAILURE, SUCCESS, FAILURE, GOING]


def test_only_the_deeper_puddle_counts():
    below = np.array([[0.3, 0.75], [0.3, 0.7], [0.45, 0.75], [0.9, 0.1]]) - (0, 0.05)
    np.testing.assert_allclose(PUDDLE_WORLD.moves(below, 0)[:, 2], [41, 21, 41, 1])


def test_reference_solutions():
    assert [reference.best_path(HILL_CAR, tuple(start)).cost for start in HILL_CAR.evaluation_starts] == [
        22,
        21,
        19,
        18,
        17,
    ]
    assert reference.best_cost(PUDDLE_WORLD) == pytest.approx(21.8, abs=0.3)
    assert reference.best_cost(MOUNTAIN_CAR) == pytest.approx(97.6, abs=0.5)
    states = np.random.default_rng(0).uniform(0, 0.9, (50, 2))
    np.testing.assert_allclose(
        reference.best(GRIDWORLD).costs(states), 20 - 10 * states.sum(axis=1), atol=1.1
    )


def test_a_time_out_still_bootstraps():
    frame = frame_of("mountain-car", 60, agent="sarsa", time_limit=5, usual_starts=1, discount=1)
    last = frame.learner.log(frame.origin, 60)[4]
    assert last[NEXT_VALUE] < 0
    assert last[TD_ERROR] == pytest.approx(last[REWARD] + last[NEXT_VALUE] - last[VALUE])


@pytest.mark.parametrize(("model", "agent"), list(product(APPROXIMATORS, AGENTS)))
def test_the_maps_show_the_policy_that_acts(model, agent):
    frame = frame_of("hill-car", 40, model=model, agent=agent)
    path = frame.learner.rollout(frame.state, (-0.5, 0))
    np.testing.assert_allclose(
        frame.learner.policy(frame.state, path.states[:-1])[1], path.actions, atol=1e-9
    )


@pytest.mark.parametrize(
    ("name", "world", "slack"), [("hill-car", HILL_CAR, 1.1), ("mountain-car", MOUNTAIN_CAR, 1.08)]
)
def test_the_reported_rollout_replays_to_the_goal(name, world, slack, result):
    final = result(name)["final"]
    actions = final["rollout"]["actions"]
    replayed = world.followed((-0.5, 0), lambda step, _state: actions[step], 500)
    np.testing.assert_allclose(replayed.states, final["rollout"]["states"])
    assert (replayed.outcome, final["success_rate"]) == (SUCCESS, 1)
    assert final["mean_cost"] <= slack * final["reference_cost"]


def test_value_iteration_sweeps_by_its_definition():
    session = session_of("value-iteration", 3, model="linear")
    learner, frame = session.scene().learner, session.scene().frame
    x, coefficients = learner.samples, np.zeros(3)
    for _ in range(3):
        ahead = [np.clip(x + move, 0, 1) for move in 0.05 * np.array([(0, 1), (1, 0), (0, -1), (-1, 0)])]
        targets = 0.5 + np.min([coefficients[0] + states @ coefficients[1:] for states in ahead], axis=0)
        targets[x.min(axis=1) >= 0.95] = 0
        coefficients = np.linalg.lstsq(np.insert(x, 0, 1, axis=1), targets)[0]
    np.testing.assert_allclose(learner.reader(x)(frame.state), coefficients[0] + x @ coefficients[1:])


def test_each_axis_has_its_own_noise():
    np.testing.assert_allclose(PUDDLE_WORLD.moves([(0.8, 0.2)], 1, (1, -2))[0, :2], [0.86, 0.18])


def test_a_quick_failure_costs_as_much_as_a_time_out():
    frame = frame_of("hill-car")
    path = frame.learner.rollout(frame.state, (-0.99, -2))
    assert (path.outcome, len(path.actions), path.cost) == (FAILURE, 1, 100)


def test_the_early_shares_of_outcomes_are_plain_means():
    frame = frame_of("hill-car", 40)
    ends = [frame.learner.log(frame.state_at(epoch - 1), epoch)[-1, :2] for epoch in range(1, 41)]
    failed = np.array([position < -1 or abs(velocity) > 3 for position, velocity in ends])
    assert 0 < frame.metrics["training_failures"] == pytest.approx(failed.mean())


def test_value_iteration_on_the_hill_car_discounts_and_averages_by_distance():
    frame = frame_of("value-iteration", 4, world="hill-car", model="knn", neighbours=3)
    x, targets = frame.learner.samples, np.zeros(256)
    moves = [HILL_CAR.moves(x, force) for force in (-4, 0, 4)]
    for _ in range(4):
        fit = KNeighborsRegressor(3, weights="distance").fit(x / (1, 3), targets)
        later = [
            np.select(
                [move[:, 3] == SUCCESS, move[:, 3] == FAILURE],
                [0, 20],
                fit.predict(np.clip(move[:, :2] / (1, 3), -1, 1)),
            )
            for move in moves
        ]
        targets = 1 + 0.95 * np.min(later, axis=0)
    assert targets.max() == pytest.approx(20)
    np.testing.assert_allclose(frame.learner.targets(frame.state), targets, atol=1e-6)
