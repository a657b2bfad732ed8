import json
from itertools import product

import numpy as np
import pytest

from engine.core.text import InputError
from engine.scenarios import SCENARIOS
from tests.helpers import experiment_of, frame_of

CLIFF = SCENARIOS["gridworld"].setup.preset("cliff").settings


def test_the_cliff_is_gymnasiums():
    import gymnasium

    theirs, model = (
        gymnasium.make("CliffWalking-v1").unwrapped.P,
        experiment_of("gridworld", **CLIFF).learner.grid.model,
    )
    for cell, (ours, action) in product(range(37), enumerate((0, 2, 3, 1))):
        ((_chance, there, reward, ends),) = theirs[cell][action]
        assert (model.leads[cell, ours], model.rewards[cell, ours], model.is_exit[there]) == (
            there,
            reward,
            ends,
        )


@pytest.mark.parametrize("seed", range(6))
def test_sweeps_and_q_learning_reach_the_exact_solution(seed):
    rng = np.random.default_rng(seed)
    cells = rng.choice([".", ".", ".", "#", "-3", "C-5"], (4, 5))
    cells[0], cells[0, 0], cells[0, 4] = ".", "S", "+8"
    world = {
        "map": list(map(" ".join, cells)),
        "exit_pays": ("on-entry", "on-leaving")[seed % 2],
        "in_place": seed > 3,
    }
    for method, exact in (("value-iteration", "best_values"), ("policy-evaluation", "random_values")):
        frame = frame_of("gridworld", 400, method=method, slip=0.15, **world)
        assert frame.state == pytest.approx(getattr(frame.learner.grid, exact)) and frame.success
    frame = frame_of("gridworld", 2000, method="q-learning", exploration=1, rate=1, **world)
    assert (
        frame.learner.values(frame.state)[0] == pytest.approx(frame.learner.grid.best_values[0])
        and frame.success
    )


def test_a_slip_goes_to_each_side_as_often_as_it_says():
    learner = experiment_of("gridworld", method="sarsa", slip=0.2, exploration=1).learner
    moves = np.vstack([learner.log(learner.start(), epoch) for epoch in range(1, 400)])
    assert np.bincount(moves[moves[:, 1] == 0, 2]) / (moves[:, 1] == 0).sum() == pytest.approx(
        [0.6, 0, 0.2, 0.2], abs=0.03
    )


def test_sarsa_aims_at_the_next_typed_move(result):
    q = result("gridworld", map="S . +4", method="sarsa", moves="RR, RLRR", discount=1)["final"]["q"][0]
    # The second R aims at Q(L) = 0, not at the better Q(R) = 2.
    assert (q[0]["R"], q[1]["L"], q[1]["R"]) == (0.125, -0.875, 3)


def test_sarsa_earns_more_on_the_cliff_and_q_learning_finds_the_best_path(command):
    sarsa, q = json.loads(command("sweep", "gridworld", "--preset", "cliff", "--seeds", 20, "--json")[1])[
        "groups"
    ]
    assert sarsa["median"]["mean_return"] > -35 > q["median"]["mean_return"]
    assert (sarsa["successes"], q["successes"]) == (0, 20)


def test_the_verdict_names_the_sweep_that_settled_and_drawn_episodes_are_equally_long(result):
    assert result("gridworld", "--epochs", 99)["verdict"] == result("gridworld")["verdict"]
    drawn = (experiment_of("gridworld", seed=seed, map=(), method="sarsa") for seed in range(40))
    keys = [tuple(line.cells[-1].value for line in each.calculation.key) for each in drawn]
    assert set(map(len, keys)) == {12}
    assert len(set(keys)) > 32  # so that students in one class cannot copy


def test_a_policy_that_may_never_leave_is_not_optimal(result):
    tied = {"map": "S . . +1", "step_reward": 0, "discount": 1}
    assert result("gridworld", **tied)["success"]
    assert "not optimal" in result("gridworld", "--epochs", 1, map="S . . . +1")["verdict"]


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"map": ". . +1", "method": "sarsa"}, "no start"),
        ({"map": "S S +1"}, "more than one start"),
        ({"map": "S # +1"}, "no way out"),
        ({"map": "S . ."}, "no way out"),
        ({"map": "S . +1", "step_reward": 0.1, "discount": 1}, "unbounded"),
        ({"map": ". # S +1", "discount": 1}, r"cell \(1,1\) has no way out"),
        ({"map": "S . G"}, "“G” is no cell"),
        ({"map": "S . 1; . ."}, "Row 2 has 2 cells"),
        ({"map": "S" + "." * 30 + " 1"}, "30 × 30"),
        ({"map": "S 1", "method": "sarsa", "moves": "RR"}, "reaches an exit at move 1"),
        ({"moves": "RX"}, "no episode"),
    ],
)
def test_a_map_that_cannot_work_says_why(settings, said):
    with pytest.raises(InputError, match=said):
        experiment_of("gridworld", **settings)


@pytest.mark.parametrize("typed", ['["S . +1", "# . C-9"]', "s. ＋1; #. c−9", "S\t.\t+1\r\n#\t.\tC-9\r\n"])
def test_a_map_may_be_typed_in_any_usual_way(typed):
    assert experiment_of("gridworld", map=typed).settings.map == ("S . +1", "# . C-9")


def test_a_random_walk_that_earns_1_a_step_counts_its_steps():
    frame = frame_of("gridworld", 400, map="S . +1", step_reward=1, discount=1, method="policy-evaluation")
    assert frame.state[:2] == pytest.approx([12, 8])  # a = 4 + b, and b = 1 + (a + 2b)/4
