"""One unit with two free weights, whose whole loss surface can be drawn."""

from dataclasses import replace
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from engine.core.settings import AS_LIST, About, Misfit, Real
from engine.core.table import Table
from engine.core.text import N_, tr
from engine.learners.givens import Givens
from engine.learners.network.hand_built import HandLearner, StepSettings
from engine.learners.network.optimisers import Method
from engine.learners.network.pencil import with_ones
from engine.learners.network.settings import (
    ABOUT_ACTIVATION,
    ABOUT_RATE,
    Activation,
    Hidden,
    NetSettings,
    OptimiserName,
    Rate,
)

_SCATTER = np.array([0.2, -0.25, 0.05, 0.3, -0.3, -0.05, 0.25, -0.2])
_X = np.linspace(-1.75, 1.75, 8)
TABLES = {
    "line": Table.of(np.column_stack([_X, 0.5 + _X + _SCATTER]).round(3)),
    "far": Table.of(np.column_stack([_X + 3, -1.5 + (_X + 3) + _SCATTER]).round(3)),
    "classes": Table.of(np.column_stack([_X, _X > 0.5])),
    "and": Table.of([(-1, -1, -1), (-1, 1, -1), (1, -1, -1), (1, 1, 1)]),
}
ADAPTIVE_RATES = {"adagrad": 1.0, "rmsprop": 0.1, "adam": 0.2}


def _has_one_optimiser(settings: Any) -> bool:
    return bool(settings.race != "optimisers")


def _never(_settings: Any) -> bool:
    return False


class DescentSettings(NetSettings):
    hidden: Annotated[Hidden, Field(max_length=0), replace(NetSettings.about("hidden"), applies=_never)] = ()
    activation: Annotated[Activation, replace(ABOUT_ACTIVATION, applies=_never)] = "tanh"
    rate: Annotated[Rate, replace(ABOUT_RATE, applies=_has_one_optimiser)] = 0.03
    optimiser: Annotated[
        OptimiserName, replace(NetSettings.about("optimiser"), applies=_has_one_optimiser)
    ] = "descent"
    data: Annotated[
        Literal["line", "far", "classes", "and"],
        About(
            N_("Data"),
            N_("The built-in rows; your own table may have one input, or two with the bias held."),
            {
                "line": N_("Points round 0"),
                "far": N_("Points far from 0"),
                "classes": N_("Two classes"),
                "and": "AND",
            },
            replaces=("table", "weights", "output", "loss", "learn_bias"),
        ),
    ] = "line"
    race: Annotated[
        Literal["none", "batches", "optimisers"],
        About(
            N_("Race"),
            N_("Several runs from one start on one surface."),
            {
                "none": N_("One run"),
                "batches": N_("A row against the batch"),
                "optimisers": N_("Five optimisers"),
            },
        ),
    ] = "none"
    rates: Annotated[
        tuple[Annotated[Real, Field(ge=0, le=1e9)], ...],
        Field(max_length=len(Method)),
        AS_LIST,
        About(
            N_("The racers' rates"),
            N_("For descent, momentum, AdaGrad, RMSprop and Adam; one that is left out suits the data."),
            applies=lambda settings: settings.race == "optimisers",
        ),
    ] = ()

    def implied(self, table: Table | None) -> dict[str, Any]:
        return {}


def usual_rate(settings: DescentSettings, table: Table, optimiser: str) -> float:
    """Plain descent leaves a bowl at twice the inverse of its steepest curvature."""
    if optimiser in ADAPTIVE_RATES:
        return ADAPTIVE_RATES[optimiser]
    x = np.nan_to_num(table.values[:, :-1][:, :2])
    x = with_ones(
        (x - x.mean(axis=0)) / np.where(x.std(axis=0) > 0, x.std(axis=0), 1) if settings.scale else x
    )
    is_straight = settings.output in ("linear", "relu", "leaky-relu")
    curvature = np.linalg.eigvalsh(x.T @ x / len(x))[-1] / (1 if is_straight else 8)
    return float(f"{(0.2 if optimiser == 'momentum' else 0.3) / curvature:.1g}")


def descent_defaults(settings: DescentSettings, table: Table | None) -> dict[str, Any]:
    rows = TABLES[settings.data] if table is None else table
    has_bias, is_binary = len(rows.names) == 2, set(rows.values[:, -1]) == {0, 1}
    return {
        "output": "sigmoid" if is_binary else "linear",
        "task": "auto" if is_binary or rows.labels or rows is TABLES["and"] else "values",
        "weights": [[[-2.5, -2] if has_bias else [-0.5 * (rows is TABLES["and"]), -2.5, -2]]],
        "learn_bias": has_bias,
        "rate": usual_rate(settings, rows, settings.optimiser),
        "batch": len(rows),
        "shuffle": False,
        "scale": table is not None and table.largest > 10,
        "test_share": 0,
    }


class Descender(HandLearner):
    def __init__(self, settings: DescentSettings, table: Table, givens: Givens, label: str = "") -> None:
        shared = {key: value for key, value in settings if key in NetSettings.model_fields}
        super().__init__(StepSettings().model_copy(update=shared), table, givens, "")
        self._label = label
        self.free = self.net.places()[0][0, int(not settings.learn_bias) :]

    @property
    def label(self) -> str:
        return tr(self._label)


def descenders(settings: DescentSettings, table: Table | None, givens: Givens) -> list[Descender]:
    table = TABLES[settings.data] if table is None else table
    if (
        len(table.names) - settings.targets + settings.learn_bias != 2
        or settings.targets > 1
        or len(table.labels) > 2
        or settings.output == "softmax"
    ):
        problem = tr(
            "A surface needs one output and just two free weights: one input and the bias, "
            "or two inputs with the bias frozen."
        )
        raise Misfit(problem, "learn_bias")
    racers: dict[str, tuple[str, dict[str, Any]]] = {"": ("", {})}
    if settings.race == "batches":
        racers = {
            "batch": (N_("The whole batch"), {"batch": len(table)}),
            "rows": (N_("A row at a time"), {"batch": 1}),
        }
    elif settings.race == "optimisers":
        names = settings.about("optimiser").choices
        rates = {name: usual_rate(settings, table, name) for name in names} | dict(
            zip(names, settings.rates, strict=False)
        )
        racers = {name: (names[name], {"optimiser": name, "rate": rate}) for name, rate in rates.items()}
    learners = [
        Descender(settings.model_copy(update=own), table, givens, label) for label, own in racers.values()
    ]
    for learner, name in zip(learners, racers, strict=True):
        learner.name = name
    if learners[0].net.outputs > 1:
        raise Misfit(tr("One unit cannot answer with three or more classes."), "task")
    return learners
