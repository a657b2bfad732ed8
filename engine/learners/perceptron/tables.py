"""The ready-made truth tables, and exercises drawn from a seed."""

import math
from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np

from engine.core.arrays import Floats
from engine.core.table import Table
from engine.learners.givens import Givens
from engine.learners.perceptron.learner import Perceptron
from engine.learners.perceptron.other_rules import Adaline, Hebb
from engine.learners.perceptron.settings import PerceptronSettings

_FIRES: dict[str, Callable[[int], bool]] = {  # by how many inputs are 1
    "and": lambda ones: ones == 2,
    "or": lambda ones: ones > 0,
    "nand": lambda ones: ones < 2,
    "nor": lambda ones: ones == 0,
    "xor": lambda ones: ones == 1,
    "xnor": lambda ones: ones != 1,
    "majority": lambda ones: ones >= 2,
}


def truth_table(gate: str, false: int = 0) -> Table:
    rows = product((0, 1), repeat=3 if gate == "majority" else 2)
    return Table.of(np.where([(*row, _FIRES[gate](sum(row))) for row in rows], 1, false))


def _exercise(seed: int) -> Floats:
    """Four rows, then initial weights, that take three or four epochs under the default convention."""
    rng = np.random.default_rng(seed)
    while True:
        points = np.column_stack(np.divmod(rng.choice(25, 4, replace=False), 5)) - 1
        table = Table.of(np.column_stack([points, rng.permutation([0, 0, 1, 1])]))
        initial = [Fraction(int(weight)) for weight in rng.integers(-2, 3, 3)]
        learner = Perceptron(PerceptronSettings(), table, initial)
        weights, epochs = learner.scaled.start, 1
        while epochs <= 4 and any(step.updates for step in learner.trace(weights)):
            weights, epochs = learner.trace(weights)[-1].after, epochs + 1
        if epochs in (3, 4):
            return np.vstack([table.values, np.array(initial, float)])


def perceptrons(settings: PerceptronSettings, table: Table | None, givens: Givens) -> list[Perceptron]:
    kind, false = (
        {"hebb": Hebb, "delta": Adaline}.get(settings.rule, Perceptron),
        -(settings.coding == "bipolar"),
    )
    if table is not None:
        return [kind(settings, table)]
    if settings.gate == "exercise":
        *rows, initial = givens.drawn("exercise", (5, 3), lambda: _exercise(givens.seed))
        table = Table.of([(*x, t or false) for *x, t in rows])
        return [kind(settings, table, list(map(Fraction, initial)), f"exercise {givens.seed}")]
    return [kind(settings, truth_table(settings.gate, false), exercise=settings.gate)]


def unit_defaults(settings: PerceptronSettings, table: Table | None) -> dict[str, Any]:
    """The delta rule draws z towards t, so the threshold lies between the targets, and rate 1 overshoots."""
    if settings.rule != "delta":
        return {}
    is_binary = set(table.values[:, -1]) <= {0, 1} if table else settings.coding == "binary"
    longest = float(np.nanmax(1 + (table.values[:, :-1] ** 2).sum(axis=1), initial=1)) if table else 3
    return {
        "rate": Fraction(10) ** min(-1, math.floor(math.log10(2 / longest))),
        "threshold": "1/2" if is_binary else 0,
    }
