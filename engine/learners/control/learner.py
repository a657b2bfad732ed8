"""An agent in a world. An epoch is an episode."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from engine.core.arrays import Floats, Ints, read_only
from engine.core.background import per_thread
from engine.core.table import Table
from engine.core.text import N_, tr
from engine.kernels.rng import new_stream
from engine.learners.control import episodes, reference
from engine.learners.control.approximator import Approximator, estimate_all
from engine.learners.control.dynamics import FAILURE, SUCCESS, TIME_OUT, State
from engine.learners.control.episodes import ACTION, FIGURES, LOGGED, STEPS, Agent, Scratch, Task
from engine.learners.control.settings import AGENTS, APPROXIMATORS, AgentSettings, ValueNetSettings, has_tiles
from engine.learners.control.td import Algorithm
from engine.learners.control.worlds import Rollout, World
from engine.learners.learner import Metrics, Stretch
from engine.learners.network.learner import NetWeights
from engine.learners.network.models import (
    build,
    dense_weights,
    lattice,
    random_weights,
    set_gaussians,
    watched_weights,
)
from engine.learners.network.net import Layer, Net, aligned_copy, aligned_zeros


class Score(NamedTuple):
    mean_cost: float
    success_rate: float
    failure_rate: float


class _Tools(NamedTuple):
    approximator: Approximator
    task: Task
    agent: Agent
    scratch: Scratch


def value_net(model: str, settings: ValueNetSettings, outputs: int) -> Net:
    return build(
        model,
        2,
        Layer(outputs, "linear"),
        hidden=settings.hidden,
        activation=settings.activation,
        count=settings.grid**2,
        gaussian_rate_scale=settings.gaussian_pace,
        first_rate_scale=settings.first_pace,
    )


def value_net_weights(net: Net, settings: ValueNetSettings, seed: int) -> Floats:
    """Values start near 0: a Gaussian that alone feeds an output starts with no weight at all."""
    weights = random_weights(
        net, seed, settings.spread, output_spread=float(len(net.layers) > 1 + net.layers[0].radial)
    )
    if net.layers[0].radial:
        centres, spacing = lattice(-np.ones(2), np.ones(2), settings.grid)
        set_gaussians(net, weights, centres, settings.width * spacing)
    return weights


class AgentLearner(NetWeights):
    metrics = (
        "mean_cost",
        "success_rate",
        "failure_rate",
        "training_successes",
        "training_failures",
        "steps",
        "total_steps",
    )
    curve_label = N_("mean cost")
    success_label = N_("reaches the goal from every evaluation start")

    def __init__(self, world: World, settings: AgentSettings, seed: int) -> None:
        self.world, self.settings, self.seed, self.name = world, settings, seed, settings.model
        self._scored: tuple[Floats, Score] | None = None
        self.has_actor = settings.agent == "actor-critic"
        self.continuous = self.has_actor and world.continuous
        outputs = 2 if self.continuous else len(world.actions) + self.has_actor
        self.tilings = {"cmac": settings.tilings, "table": 1}.get(settings.model, 0)
        if has_tiles(settings) or settings.model == "linear":
            self.net = Net(
                self.tilings * settings.grid**2 or 2, [Layer(outputs, "linear", learn_bias=not self.tilings)]
            )
        else:
            self.net = value_net(settings.model, settings, outputs)
        self.watched, self.watched_names = watched_weights(self.net)

    @property
    def label(self) -> str:
        return tr(APPROXIMATORS[self.settings.model])

    @property
    def description(self) -> str:
        return f"{self.label}, {tr(AGENTS[self.settings.agent])}"

    @per_thread
    def _tools(self) -> _Tools:
        s, world = self.settings, self.world
        rewards = world.reward_per_cost, world.goal_reward
        learning = s.rate, s.discount, s.trace, s.exploration, s.actor_pace, float(s.cooling), s.usual_starts
        return _Tools(
            Approximator(self.net.workspace(), np.zeros(self.tilings, np.int64), s.grid, world.box),
            Task(
                world.physics.value,
                np.array(world.actions),
                self.continuous,
                world.noisy,
                s.time_limit,
                max(s.time_limit, world.time_limit),  # an early end must not look cheap
                *rewards,
                world.evaluation_starts,
            ),
            Agent(Algorithm[s.agent.upper().replace("-", "_")].value, self.seed, *learning),
            Scratch(self.net.zeros(), np.zeros((s.time_limit + 1, len(LOGGED))), new_stream()),
        )

    @cached_property
    def saved_places(self) -> Ints:
        return self.net.state_places(1, len(FIGURES))

    def start(self) -> Floats:
        state = aligned_zeros(self.net.size + len(FIGURES))
        state[: self.net.size] = value_net_weights(self.net, self.settings, self.seed)
        state[self.net.size :][:3] = self.score(state)
        return read_only(state)

    def _train(
        self, state: Floats, epoch: int, count: int, stop: int, tests: bool
    ) -> tuple[Floats, Floats, int]:
        state, records = aligned_copy(state), np.empty((count, len(FIGURES) + len(self.watched)))
        done = episodes.train(*self._tools, state, epoch, stop, tests, np.array(self.watched), records)
        if done < 0:  # NaN left in the padding would spoil later calls
            del self._tools
        return read_only(state), records, done

    def advance(self, state: Floats, epoch: int, count: int, to_goal: bool) -> Stretch[Floats]:
        after, records, done = self._train(state, epoch, count, self.settings.time_limit, True)
        if done >= 0:
            return Stretch(after, records)
        return Stretch(
            *self._train(state, epoch, -done - 1, self.settings.time_limit, True)[:2], diverged=True
        )

    def measure(self, state: Floats) -> Floats:
        return np.append(state[self.net.size :], state[self.watched])

    def converged(self, metrics: Metrics) -> bool:
        return False

    def solved(self, state: Floats, metrics: Metrics) -> bool:
        return self.score(state).success_rate == 1

    def log(self, origin: Floats, epoch: int) -> Floats:
        """A training episode, step by step."""
        steps = int(self._train(origin, epoch, 1, self.settings.time_limit, False)[1][0, STEPS])
        return self._tools.scratch.log[: steps + 1].copy()

    def steps(self, state: Floats, epoch: int) -> int:
        return len(self.log(state, epoch)) - 1

    def partway(self, state: Floats, epoch: int, steps: int) -> Floats:
        return self._train(state, epoch, 1, steps, False)[0]

    def score(self, state: Floats) -> Score:
        """The verdict and its colour both ask, and it can take half of a picture's time."""
        if (last := self._scored) is None or last[0] is not state:
            found = episodes.act(*self._tools, aligned_copy(state), self.world.evaluation_starts)
            self._scored = last = state, Score(*found[:3])
        return last[1]

    def rollout(self, state: Floats, start: State) -> Rollout:
        cost, succeeded, failed, steps = episodes.act(
            *self._tools, aligned_copy(state), np.array([start], float)
        )
        log, outcome = self._tools.scratch.log, SUCCESS if succeeded else FAILURE if failed else TIME_OUT
        return Rollout(log[: steps + 1, :2].copy(), log[:steps, ACTION].copy(), cost, outcome)

    def policy(self, state: Floats, states: Floats) -> tuple[Floats, Floats]:
        """Each state's value, and its action with exploration off."""
        if self.tilings:
            outputs = np.empty((len(states), self.net.outputs))
            estimate_all(
                self._tools.approximator, aligned_copy(state), np.array(states, float, order="C"), outputs
            )
        else:
            outputs = self.net.values(state, np.clip(self.world.scaling.inward(states), -1, 1))
        actions = np.array(self.world.actions)
        if self.continuous:
            return outputs[:, 0], actions[-1] * np.clip(outputs[:, 1], -1, 1)
        values = outputs[:, 0] if self.has_actor else outputs.max(axis=1)
        return values, actions[outputs[:, int(self.has_actor) :].argmax(axis=1)]

    def active_tiles(self, state: Floats, at: Floats) -> list[int]:
        self.policy(state, at[None])
        return list(self._tools.approximator.tiles.tolist())

    def final(self, state: Floats) -> dict[str, Any]:
        rollout = self.rollout(state, self.world.start)
        return self.score(state)._asdict() | {
            "reference_cost": reference.best_cost(self.world),
            "parameters": self.net.parameter_count,
            "rollout": {
                "states": rollout.states.tolist(),
                "actions": list(map(self.world.reported, rollout.actions)),
            },
            "weights": dense_weights(self.net, state),
        }

    def predict(self, state: Floats, inputs: Table) -> list[list[Any]]:
        values, actions = self.policy(state, inputs.values)
        return [
            [value, self.world.reported(action)]
            for value, action in zip(values.tolist(), actions, strict=True)
        ]
