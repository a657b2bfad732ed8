"""A map as a decision process, and its exact solution."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.core.arrays import Floats
from engine.core.geometry import xy
from engine.core.numerals import as_number
from engine.core.text import N_, InputError, tr
from engine.learners.givens import Givens
from engine.learners.grid.rules import ACTIONS, SIDEWAYS, Model
from engine.learners.grid.settings import DIRECTIONS, GridSettings, learns_by_episodes

STEPS = (-1, 0), (1, 0), (0, -1), (0, 1)  # in rows and columns: up, down, left, right
NO_WAY_OUT = N_("The map has no way out: no exit can be reached. An exit is a number, such as +1.")
ALL_BUT_ONE = 1 - 1e-12  # as γ = 1, except that a policy which never leaves has a finite, dreadful value


def drawn_map(givens: Givens) -> tuple[str, ...]:
    """3 × 3, with a start, two exits and a wall in the middle, so that every cell has a way out."""

    def draw() -> Floats:
        rng = np.random.default_rng([givens.seed, 6])
        return np.array(
            [rng.choice([0, 2, 6, 8]), rng.integers(2), rng.integers(2, 11), -rng.integers(2, 11)], float
        )

    start, turn, gain, loss = map(int, givens.drawn("map", (4,), draw))
    cells, far = list("....#...."), 8 - start
    beside = far + 1 - far % 3 if turn else far + 3 * (1 - far // 3)
    cells[start], cells[far], cells[beside] = "S", f"+{gain}", str(loss)
    return tuple(" ".join(cells[first : first + 3]) for first in (0, 3, 6))


class GridWorld:
    """Cells are numbered row by row from the top left."""

    def __init__(self, rows: Sequence[str], settings: GridSettings) -> None:
        self.cells = [cell for row in rows for cell in row.split()]
        self.height, self.width = len(rows), len(self.cells) // len(rows)
        self.free = np.array([at for at, cell in enumerate(self.cells) if cell in ".S"], np.int64)
        self.numbers = np.array([float(as_number(cell.removeprefix("C")) or 0) for cell in self.cells])
        self.is_cliff = np.array([cell[0] == "C" for cell in self.cells])
        is_exit = np.array([cell not in ".S#" for cell in self.cells]) & ~self.is_cliff
        self.start = self._start(learns_by_episodes(settings) or bool(self.is_cliff.any()))
        pays_later = is_exit & (settings.exit_pays == "on-leaving")
        self.first_values = np.where(pays_later, self.numbers, 0)
        self.entered = np.array(
            [[self._beside(at, *step) for step in STEPS] for at in range(len(self.cells))]
        )
        pays_now = (self.is_cliff | is_exit) & ~pays_later
        self.model = Model(
            np.where(self.is_cliff[self.entered], self.start or 0, self.entered).astype(np.int64),
            np.where(pays_now[self.entered], self.numbers[self.entered], settings.step_reward),
            is_exit,
            settings.slip,
            settings.discount,
        )
        self._check(chooses=settings.method != "policy-evaluation")

    def _start(self, needed: bool) -> int | None:
        if self.cells.count("S") > 1:
            raise InputError(tr("The map has more than one start S."))
        if needed and "S" not in self.cells:
            raise InputError(tr("The map has no start. Episodes and cliffs need a cell S."))
        return self.cells.index("S") if "S" in self.cells else None

    def _beside(self, cell: int, down: int, right: int) -> int:
        row, column = cell // self.width + down, cell % self.width + right
        there = row * self.width + column
        return (
            there
            if 0 <= row < self.height and 0 <= column < self.width and self.cells[there] != "#"
            else cell
        )

    def _check(self, *, chooses: bool) -> None:
        """Only a policy that `chooses` its moves can stay away from an exit that it could reach."""
        model, gets_out = self.model, self.model.is_exit.copy()
        while (found := self.free[gets_out[model.leads[self.free]].any(axis=1) & ~gets_out[self.free]]).size:
            gets_out[found] = True
        if not gets_out[self.free if self.start is None else self.start].any():
            raise InputError(tr(NO_WAY_OUT))
        if model.discount < 1:
            return
        if chooses and (model.rewards[self.free][~model.is_exit[model.leads[self.free]]] > 0).any():
            raise InputError(
                tr(
                    "The values are unbounded: with γ = 1, walking for ever earns without end. "
                    "Lower the discount or the reward."
                )
            )
        for cell in self.free[~gets_out[self.free] & model.rewards[self.free].any(axis=1)]:
            problem = tr(
                "The values are unbounded: with γ = 1, cell {cell} has no way out. Wall it up, "
                "or lower the discount.",
                cell=self.name(cell),
            )
            raise InputError(problem)

    def places(self, cells: Any) -> Floats:
        """x across and y up, from (1, 1) at the bottom left."""
        return xy(np.asarray(cells) % self.width + 1, self.height - np.asarray(cells) // self.width)

    def name(self, cell: int) -> str:
        return "({:.0f},{:.0f})".format(*self.places(cell)[0])

    def laid_out(self, entry: Callable[[int], Any]) -> list[list[Any]]:
        """As the map is, with None where a cell is not free."""
        entries = [entry(at) if cell in ".S" else None for at, cell in enumerate(self.cells)]
        return [entries[first : first + self.width] for first in range(0, len(entries), self.width)]

    def followed(self, moves: str) -> list[int]:
        """The cells that typed moves pass through, as far as an exit."""
        path = [self.start or 0]
        for move in moves:
            if not self.model.is_exit[path[-1]]:
                path.append(int(self.model.leads[path[-1], DIRECTIONS.index(move)]))
        return path

    @cached_property
    def chances(self) -> Floats:
        """[action, direction gone]"""
        sideways = np.array([[direction in sides for direction in range(ACTIONS)] for sides in SIDEWAYS])
        return np.asarray((1 - 2 * self.model.slip) * np.eye(ACTIONS) + self.model.slip * sideways)

    def action_values(self, values: Floats) -> Floats:
        """Every cell's, one step ahead."""
        model = self.model
        return np.asarray((model.rewards + model.discount * values[model.leads]) @ self.chances.T)

    def values_under(self, policy: NDArray[np.bool_]) -> Floats:
        """Exactly, from V = r + γ·P·V. Where the policy allows several moves, it takes each as often."""
        model, free, count = self.model, self.free, len(self.cells)
        goes = (policy / policy.sum(axis=1, keepdims=True) @ self.chances)[free]
        system, earned = np.eye(count), self.first_values.copy()
        np.subtract.at(system, (free[:, None], model.leads[free]), min(model.discount, ALL_BUT_ONE) * goes)
        earned[free] = (goes * model.rewards[free]).sum(axis=1)
        return np.linalg.solve(system, earned).astype(float)

    @cached_property
    def random_values(self) -> Floats:
        return self.values_under(np.ones(self.model.leads.shape, bool))

    @cached_property
    def best_values(self) -> Floats:
        """By policy iteration, which is exact and shares nothing with the methods that it judges."""
        values = self.random_values
        for _round in range(len(self.cells)):
            before, values = values, np.maximum(values, self.values_under(greedy(self.action_values(values))))
            if np.allclose(before, values, rtol=1e-11, atol=1e-11):
                break
        return values


def drawn_episodes(grid: GridWorld, givens: Givens) -> tuple[str, ...]:
    """On a drawn map: twice to the gain, and once to the loss with a bump, so that all are equally long."""

    def draw() -> Floats:
        return np.random.default_rng([givens.seed, 7]).integers(3, size=2).astype(float)

    place, bumped = map(int, givens.drawn("episodes", (2,), draw))
    routes = [a + a + b + b for a, b in permutations(DIRECTIONS, 2)]
    gain, loss = (
        next(moves for moves in routes if sign * grid.numbers[grid.followed(moves)[-1]] > 0)
        for sign in (1, -1)
    )
    cell = grid.followed(loss[:bumped])[-1]
    bump = DIRECTIONS[grid.entered[cell].tolist().index(cell)]
    return *[gain] * place, loss[:bumped] + bump + loss[bumped:3], *[gain] * (2 - place)


def greedy(q: Floats) -> NDArray[np.bool_]:
    """Each cell's best moves, with all that tie."""
    highest = q.max(axis=1, keepdims=True)
    return np.asarray(q >= highest - 1e-12 * np.abs(highest))
