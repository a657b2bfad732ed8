"""Whether any weights get every row right, and if none do, the rows that prove it."""

import math
from fractions import Fraction
from operator import neg
from typing import Literal, NamedTuple

import numpy as np

from engine.learners.perceptron.learner import Perceptron
from engine.learners.perceptron.rule import Vector


class Separability(NamedTuple):
    kind: Literal["separable", "contradictory", "inseparable", "too close"]
    rows: tuple[int, ...] = ()  # numbered from 1


def separability(learner: Perceptron) -> Separability:
    seen: dict[Vector, int] = {}
    for row, x in enumerate((learner if learner.exact else learner.exact_twin).scaled.rows):
        if learner.targets[seen.setdefault(x, row)] != learner.targets[row]:
            return Separability("contradictory", (seen[x] + 1, row + 1))
    return _by_linear_programming(learner)


def _by_linear_programming(learner: Perceptron) -> Separability:
    """Each row demands a·(w, s) ≥ 0, or > 0, where s > 0 scales the threshold.

    By Farkas's lemma no weights meet them all exactly when some mix of the demands, a strict
    one among them, adds up to 0 > 0. The simplex method finds a mix of few rows.
    """
    from scipy.optimize import linprog

    settings = learner.settings
    band = settings.band if settings.tie == "undecided" else Fraction(0)
    demands = []
    for x, target in zip(learner.exact_rows, learner.targets, strict=True):
        sign = 1 if target == 1 else -1
        strict = settings.tie == "undecided" or (settings.tie == "on") != (target == 1)
        demands.append(
            [*(x if sign > 0 else map(neg, x)), -sign * settings.threshold - band, Fraction(strict)]
        )
    demands.append([Fraction(0)] * learner.columns + [Fraction(1), Fraction(1)])

    equations = np.array(demands, float).T
    if settings.bias_input:  # moving the origin changes nothing then, and keeps the digits that matter
        equations[1:-2] -= np.outer(
            learner.table.values[:, :-1].mean(axis=0), equations[0] * settings.bias_input
        )
    equations /= np.maximum(np.abs(equations).max(axis=1, keepdims=True), 1e-300)
    wanted = np.eye(len(equations))[-1]
    mix = linprog(np.ones(len(demands)), A_eq=equations, b_eq=wanted, method="highs-ds")
    if mix.status == 2:
        return Separability("separable")
    used = [] if mix.x is None else [int(row) for row in np.flatnonzero(mix.x > 0)]
    if not _adds_to_a_contradiction([demands[row] for row in used]):
        return Separability("too close")
    return Separability("inseparable", tuple(row + 1 for row in used if row < len(learner.targets)))


def _adds_to_a_contradiction(demands: list[list[Fraction]]) -> bool:
    """Check the solver's floating-point answer exactly, by Bareiss's elimination in whole numbers."""
    if not demands:
        return False
    unit = math.lcm(*(entry.denominator for demand in demands for entry in demand))
    system = [[*(int(entry * unit) for entry in equation), 0] for equation in zip(*demands, strict=True)]
    system[-1][-1] = 1
    solved, divisor = list[list[int]](), 1
    for unknown in range(len(demands)):
        pivot = next((equation for equation in system if equation[unknown]), None)
        if pivot is None:
            continue
        system.remove(pivot)
        for equation in system + solved:
            equation[:] = [
                (entry * pivot[unknown] - equation[unknown] * own) // divisor
                for entry, own in zip(equation, pivot, strict=True)
            ]
        solved.append(pivot)
        divisor = pivot[unknown]  # now every solved unknown's coefficient
    return not any(equation[-1] for equation in system) and all(each[-1] * divisor >= 0 for each in solved)
