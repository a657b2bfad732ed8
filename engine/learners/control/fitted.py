"""Boyan and Moore's fitted value iteration. An epoch is a sweep: fit the targets, then back them up."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from engine.core.arrays import Floats, Ints, read_only
from engine.core.table import Table
from engine.core.text import N_
from engine.learners.control import reference
from engine.learners.control.fitted_settings import FittedSettings
from engine.learners.control.learner import value_net, value_net_weights
from engine.learners.control.worlds import GRIDWORLD, HILL_CAR, PUDDLE_WORLD, World
from engine.learners.givens import Givens
from engine.learners.learner import ArrayLearner, Metrics, Stretch
from engine.learners.network.dataset import Dataset
from engine.learners.network.fit import MOST_UNEXPLAINED
from engine.learners.network.learner import NetLearner
from engine.learners.network.settings import MODEL_NAMES, NetSettings

WORLDS: dict[str, World] = {"gridworld": GRIDWORLD, "puddle-world": PUDDLE_WORLD, "hill-car": HILL_CAR}
TERMS = {"linear": 3, "quadratic": 6}
SETTLED, BLOWN_UP = 1e-5, 100  # as shares of the typical cost


class FittedIteration(ArrayLearner):
    """The state is the fit's parameters, then the targets that they were fitted to, then the last change."""

    metrics = ("error", "change")
    has_steps = False
    curve_label = N_("RMS error")
    success_label = N_("at least 90% of the true values' variance explained")

    def __init__(self, settings: FittedSettings, givens: Givens) -> None:
        self.settings, self.seed, self.world = settings, givens.seed, WORLDS[settings.world]
        self.typical, shape = self.world.typical_cost, (settings.samples, 2)

        def draw() -> Floats:
            samples = np.random.default_rng([self.seed, 0]).uniform(self.world.low, self.world.high, shape)
            samples[0] = (1.0, 1.0)  # nothing converges without a sample in the goal
            return samples

        self.samples = givens.drawn(f"{settings.samples} samples of {settings.world}", shape, draw)
        self._in_goal = self.world.in_goal(self.samples)
        self.net = value_net(settings.model, settings, 1) if settings.model in MODEL_NAMES else None
        self.holds_gil = self.net is None

    def true_costs(self, states: Floats) -> Floats:
        known = self.world.known_costs(states)
        return (
            reference.solve(self.world, self.world.discount, False).costs(states) if known is None else known
        )

    def _terms(self, states: Floats) -> Floats:
        x, y = self.world.scaling.inward(states).T
        return np.column_stack([np.ones_like(x), x, y, x * x, x * y, y * y][: TERMS[self.settings.model]])

    def reader(self, states: Floats) -> Callable[[Floats], Floats]:
        """From a state of the run to the fit at these states. What depends on them alone is done once."""
        scaled, net = np.clip(self.world.scaling.inward(states), -1, 1), self.net
        if net:
            return lambda state: self.typical * net.values(state, scaled)[:, 0]
        if self.settings.model != "knn":
            terms = self._terms(states)
            return lambda state: terms @ state[: terms.shape[1]]
        from scipy.spatial import KDTree

        count = min(self.settings.neighbours, len(self.samples))
        distances, nearest = KDTree(self.world.scaling.inward(self.samples)).query(
            scaled, range(1, count + 1)
        )
        shares = 1 / np.maximum(distances, 1e-9)
        shares /= shares.sum(axis=1, keepdims=True)
        return lambda state: (state[nearest] * shares).sum(axis=1)

    @cached_property
    def _moves(self) -> Floats:
        return np.array([self.world.moves(self.samples, action) for action in self.world.actions])

    @cached_property
    def _fit_ahead(self) -> Callable[[Floats], Floats]:
        """Where each action leads from each sample."""
        return self.reader(self._moves[..., :2].reshape(-1, 2))

    @cached_property
    def _fit_here(self) -> Callable[[Floats], Floats]:
        return self.reader(self.samples)

    @cached_property
    def truth(self) -> Floats:
        return self.true_costs(self.samples)

    @cached_property
    def _trainer(self) -> NetLearner:
        assert self.net
        plain = NetSettings(rate=self.settings.rate, scale=False, test_share=0, task="values")
        table = Table.of(
            np.column_stack([self.world.scaling.inward(self.samples), np.zeros(len(self.samples))])
        )
        return NetLearner(plain, Dataset(table, plain, Givens(self.seed)), self.net, self.seed)

    @cached_property
    def _solver(self) -> Floats:
        return np.linalg.pinv(self._terms(self.samples)).astype(float)

    def targets(self, state: Floats) -> Floats:
        return state[-1 - len(self.samples) : -1]

    def _backed_up(self, state: Floats) -> Floats:
        """Each sample's least cost + γ × fit(next state), and 0 in the goal."""
        costs, outcomes = self._moves[..., 2], self._moves[..., 3]
        later = self.world.costs_after(outcomes, self._fit_ahead(state).reshape(costs.shape))
        return np.where(self._in_goal, 0, (costs + self.world.discount * later).min(axis=0))

    def _fitted(self, state: Floats, targets: Floats, sweep: int) -> Floats:
        if self.net:
            passes = self.settings.passes
            return self._trainer.refitted(
                state[: self.net.size], targets[:, None] / self.typical, sweep * passes, passes
            )
        return targets[:0] if self.settings.model == "knn" else self._solver @ targets

    @cached_property
    def saved_places(self) -> Ints:
        rest = len(self.samples) + 1
        return (
            self.net.state_places(1, rest)
            if self.net
            else np.arange(TERMS.get(self.settings.model, 0) + rest)
        )

    def start(self) -> Floats:
        parameters = np.zeros(TERMS.get(self.settings.model, 0))
        if self.net:
            parameters = value_net_weights(self.net, self.settings, self.seed)
            self.net.block(parameters, -1)[:] = 0
        return read_only(np.concatenate([parameters, np.zeros(len(self.samples)), [self.typical]]))

    def advance(self, state: Floats, epoch: int, count: int, to_goal: bool) -> Stretch[Floats]:
        records: list[Floats] = []
        for sweep in range(epoch, epoch + count):
            targets = self._backed_up(state)
            change = np.abs(targets - self.targets(state)).max()
            after = read_only(np.concatenate([self._fitted(state, targets, sweep), targets, [change]]))
            record = self.measure(after)
            if not record[0] < BLOWN_UP * self.typical:
                return Stretch(state, np.reshape(records, (-1, 2)), diverged=True)
            state = after
            records.append(record)
            if to_goal and self.converged(self.named(record)):
                break
        return Stretch(state, np.array(records))

    def measure(self, state: Floats) -> Floats:
        errors = self._fit_here(state) - self.truth
        return np.array([math.hypot(*errors) / math.sqrt(len(errors)), state[-1]])

    def converged(self, metrics: Metrics) -> bool:
        return metrics["change"] < SETTLED * self.typical

    def solved(self, state: Floats, metrics: Metrics) -> bool:
        return bool(metrics["error"] ** 2 <= MOST_UNEXPLAINED * self.truth.var())

    def weights(self, state: Floats) -> list[Any]:
        """A network's blocks, a polynomial's coefficients, or the targets that the neighbours average."""
        if self.net:
            return [block.tolist() for block in self.net.blocks(state)]
        values = self.targets(state) if self.settings.model == "knn" else state[: -1 - len(self.samples)]
        return list(values.tolist())

    def with_weights(self, state: Floats, weights: list[Any]) -> Floats:
        edited = state.copy()
        if self.net:
            self.net.set_blocks(edited, weights)
        else:
            edited[: len(self.weights(state))] = weights
        return read_only(edited)

    def predict(self, state: Floats, inputs: Table) -> list[list[Any]]:
        return [[cost] for cost in self.reader(inputs.values)(state).tolist()]
