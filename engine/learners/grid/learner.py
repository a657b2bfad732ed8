"""The table's learners. An epoch is a sweep over the cells, or an episode."""

import math
import zlib
from abc import abstractmethod
from functools import lru_cache
from itertools import compress
from typing import Any

import numpy as np

from engine.core.arrays import Floats, Ints, read_only
from engine.core.background import per_thread
from engine.core.settings import Misfit
from engine.core.table import Table
from engine.core.text import N_, tr
from engine.kernels.rng import Stream, new_stream
from engine.learners.givens import Givens
from engine.learners.grid.rules import ACTIONS, LOGGED, Walker, episode, sweeps
from engine.learners.grid.settings import DIRECTIONS, MAX_MOVES, METHODS, GridSettings, learns_by_episodes
from engine.learners.grid.world import GridWorld, drawn_episodes, drawn_map, greedy
from engine.learners.learner import ArrayLearner, Metrics, Stretch

SETTLED, RETURNS_AVERAGED = 1e-6, 50


class GridLearner(ArrayLearner):
    """The state is the table, and then whatever else it measures."""

    success_label = N_("its policy is optimal")
    size: int  # of a state

    def __init__(self, settings: GridSettings, grid: GridWorld, seed: int) -> None:
        self.settings, self.grid, self.seed, self.name = settings, grid, seed, settings.method
        self.seeded = not settings.map or (learns_by_episodes(settings) and not settings.moves)
        drawn = f"{settings.method} {zlib.crc32(' '.join(grid.cells).encode()):08x}"
        self.exercise = drawn if settings.map else f"exercise {seed}"
        self._values_under = lru_cache(4)(
            lambda policy: grid.values_under(np.frombuffer(policy, bool).reshape(-1, ACTIONS))
        )

    @property
    def label(self) -> str:
        return tr(METHODS[self.settings.method])

    @property
    def saved_places(self) -> Ints:
        return np.arange(self.size)

    @abstractmethod
    def q(self, state: Floats) -> Floats: ...

    @abstractmethod
    def values(self, state: Floats) -> Floats: ...

    @property
    def judged(self) -> Ints:
        """The cells from which its policy must be the best."""
        return self.grid.free

    def policy_values(self, state: Floats) -> Floats:
        """What following its arrows really earns."""
        return self._values_under(greedy(self.q(state)).tobytes())

    def shortfalls(self, state: Floats) -> Ints:
        """The judged cells from which another policy earns more."""
        best, own = self.grid.best_values[self.judged], self.policy_values(state)[self.judged]
        return np.asarray(self.judged[best - own > 1e-6 * np.maximum(np.abs(best), 1e-200)])

    def solved(self, state: Floats, metrics: Metrics) -> bool:
        return bool(np.any(state != self.start())) and not len(self.shortfalls(state))

    def weights(self, state: Floats) -> list[Any]:
        return list(state.tolist())

    def with_weights(self, state: Floats, weights: list[Any]) -> Floats:
        return self.load(np.array(weights, float))

    def final(self, state: Floats) -> dict[str, Any]:
        grid, values, q = self.grid, self.values(state).tolist(), self.q(state)
        best = greedy(q)
        return {
            "values": grid.laid_out(values.__getitem__),
            "q": grid.laid_out(lambda cell: dict(zip(DIRECTIONS, q[cell].tolist(), strict=True))),
            "policy": grid.laid_out(lambda cell: "".join(compress(DIRECTIONS, best[cell]))),
            "optimal": not len(self.shortfalls(state)),
        }


class Sweeper(GridLearner):
    """Value iteration, or the evaluation of the random policy."""

    metrics, curve_label = ("change",), N_("largest change")
    epoch_name = N_("Sweep {n}")

    def __init__(self, settings: GridSettings, grid: GridWorld, seed: int) -> None:
        super().__init__(settings, grid, seed)
        self.maximises, self.size = settings.method == "value-iteration", len(grid.cells)
        if not self.maximises:
            self.success_label = N_("converged")

    @property
    def step_name(self) -> str:
        return N_("cell {n}")

    def start(self) -> Floats:
        return read_only(self.grid.first_values.astype(float))

    def values(self, state: Floats) -> Floats:
        return state

    def q(self, state: Floats) -> Floats:
        return self.grid.action_values(state)

    def steps(self, state: Floats, epoch: int) -> int:
        return len(self.grid.free)

    def _swept(self, state: Floats, cells: int, count: int, goal: float) -> Stretch[Floats]:
        values, changes, grid = np.array([state, state]), np.empty(count), self.grid
        done = sweeps(
            grid.model, grid.free[:cells], self.maximises, self.settings.in_place, goal, values, changes
        )
        return Stretch(read_only(values[0].copy()), changes[:done, None])

    def partway(self, state: Floats, epoch: int, steps: int) -> Floats:
        return self._swept(state, steps, 1, 0.0).state

    def advance(self, state: Floats, epoch: int, count: int, to_goal: bool) -> Stretch[Floats]:
        return self._swept(state, self.size, count, SETTLED * to_goal)

    def measure(self, state: Floats) -> Floats:
        return np.array([math.nan])

    def converged(self, metrics: Metrics) -> bool:
        return metrics["change"] < SETTLED

    def solved(self, state: Floats, metrics: Metrics) -> bool:
        return super().solved(state, metrics) if self.maximises else self.converged(metrics)


class Walking(GridLearner):
    """Q-learning or Sarsa. After the table come the latest episodes' rewards."""

    metrics, curve_label = ("mean_return", "return", "steps"), N_("reward an episode")
    success_label = N_("its policy is optimal from the start")
    epoch_name = N_("Episode {n}")

    def __init__(self, settings: GridSettings, grid: GridWorld, seed: int) -> None:
        super().__init__(settings, grid, seed)
        assert grid.start is not None
        self._entries, self.last_epoch = ACTIONS * len(grid.cells), len(settings.moves) or None
        self.size = self._entries + RETURNS_AVERAGED
        self._walker = Walker(
            grid.start, settings.method == "sarsa", settings.rate, settings.exploration, seed
        )
        for number, moves in enumerate(settings.moves, 1):
            if (taken := len(grid.followed(moves)) - 1) < len(moves):
                problem = tr(
                    "Episode {n} reaches an exit at move {taken}, but has {count} moves.",
                    n=number,
                    taken=taken,
                    count=len(moves),
                )
                raise Misfit(problem, "moves")

    @property
    def step_name(self) -> str:
        return N_("move {n}")

    @property
    def judged(self) -> Ints:
        return np.array([self._walker.start])

    def start(self) -> Floats:
        return read_only(np.append(self.grid.first_values.repeat(ACTIONS), np.zeros(RETURNS_AVERAGED)))

    def q(self, state: Floats) -> Floats:
        return state[: self._entries].reshape(-1, ACTIONS)

    def values(self, state: Floats) -> Floats:
        return np.asarray(self.q(state).max(axis=1))

    @per_thread
    def _scratch(self) -> tuple[Stream, Ints]:
        return new_stream(), np.zeros((MAX_MOVES, len(LOGGED)), np.int64)

    def _walk(self, q: Floats, epoch: int, most: int = MAX_MOVES) -> tuple[int, float]:
        (stream, log), moves = self._scratch, self.settings.moves
        typed = np.array(list(map(DIRECTIONS.index, moves[epoch - 1])), np.int64) if moves else log[0, :0]
        return episode(self.grid.model, self._walker, q, epoch, typed, stream, log[:most])

    def log(self, origin: Floats, epoch: int) -> Ints:
        """An episode, move by move."""
        count = self._walk(self.q(origin.copy()), epoch)[0]
        return self._scratch[1][:count].copy()

    def steps(self, state: Floats, epoch: int) -> int:
        return self._walk(self.q(state.copy()), epoch)[0]

    def partway(self, state: Floats, epoch: int, steps: int) -> Floats:
        after = state.copy()
        self._walk(self.q(after), epoch, steps)
        return read_only(after)

    def advance(self, state: Floats, epoch: int, count: int, to_goal: bool) -> Stretch[Floats]:
        after, numbers = state.copy(), np.arange(epoch, epoch + count)
        q = self.q(after)
        steps, earned = np.array([self._walk(q, number) for number in numbers.tolist()]).T
        latest = np.append(state[self._entries :], earned)
        after[self._entries :] = latest[-RETURNS_AVERAGED:]
        sums = np.lib.stride_tricks.sliding_window_view(latest[1:], RETURNS_AVERAGED).sum(axis=1)
        return Stretch(
            read_only(after), np.column_stack([sums / np.minimum(numbers, RETURNS_AVERAGED), earned, steps])
        )

    def measure(self, state: Floats) -> Floats:
        return np.full(len(self.metrics), math.nan)

    def converged(self, metrics: Metrics) -> bool:
        return False


def grid_learners(settings: GridSettings, _table: Table | None, givens: Givens) -> list[GridLearner]:
    grid = GridWorld(settings.map or drawn_map(givens), settings)
    if not learns_by_episodes(settings):
        return [Sweeper(settings, grid, givens.seed)]
    if not (settings.map or settings.moves):
        settings = settings.model_copy(update={"moves": drawn_episodes(grid, givens)})
    methods = dict.fromkeys(method for method in (settings.method, settings.rival) if method != "none")
    return [Walking(settings.model_copy(update={"method": method}), grid, givens.seed) for method in methods]
