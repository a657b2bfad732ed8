"""The playground's settings, and the defaults that follow them."""

import csv
from dataclasses import replace
from functools import cache
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from engine.core.settings import AS_LIST, About, Real, Whole
from engine.core.table import Table
from engine.core.text import ASSETS, N_
from engine.learners.givens import Givens
from engine.learners.network.dataset import FEATURES, SPLIT_FROM_ROWS, class_values
from engine.learners.network.fit import goal_for
from engine.learners.network.learner import NetLearner
from engine.learners.network.plain import plain_net
from engine.learners.network.point_clouds import MANY_CLASSED, SURFACES, point_cloud
from engine.learners.network.settings import ABOUT_NOISE, ABOUT_POINTS, MAX_UNITS, NetSettings, Noise, Points

FAMOUS = ("iris", "wine", "digits")


def _is_drawn(settings: Any) -> bool:
    return settings.dataset not in FAMOUS


class Playground(NetSettings):
    dataset: Annotated[
        Literal["circle", "xor", "clusters", "spiral", "moons", "plane", "hills", "iris", "wine", "digits"],
        About(
            N_("Data"),
            N_("The built-in points to learn from; paint on the map or open a table for your own."),
            {
                "circle": N_("Circle"),
                "xor": "XOR",
                "clusters": N_("Clusters"),
                "spiral": N_("Spiral"),
                "moons": N_("Moons"),
                "plane": N_("Plane (regression)"),
                "hills": N_("Hills (regression)"),
                "iris": N_("Iris flowers"),
                "wine": N_("Wines"),
                "digits": N_("Handwritten digits"),
            },
            replaces=("table", "task", "targets"),
        ),
    ] = "circle"
    classes: Annotated[
        Whole,
        Field(ge=2, le=6),
        About(
            N_("Number of classes"),
            N_("How many classes the built-in data has."),
            replaces=("table",),
            applies=lambda settings: settings.dataset in MANY_CLASSED,
        ),
    ] = 2
    points: Annotated[Points, replace(ABOUT_POINTS, applies=_is_drawn)] = 500
    noise: Annotated[Noise, replace(ABOUT_NOISE, applies=_is_drawn)] = 0.0
    validation_share: Annotated[
        Real,
        Field(ge=0, le=0.9),
        About(
            N_("Validation share"),
            N_("The share of the training rows kept aside to find the best epoch, at which Play then stops."),
        ),
    ] = 0.0
    features: Annotated[
        tuple[Literal["x1", "x2", "x1^2", "x2^2", "x1*x2", "sin-x1", "sin-x2"], ...],
        Field(min_length=1),
        AS_LIST,
        About(
            N_("Features"),
            N_("What the network is given of the first two inputs."),
            {key: name.format("x1", "x2") for key, (name, _make) in FEATURES.items()},
            several=True,
        ),
    ] = ("x1", "x2")


@cache
def _famous(name: str) -> Table:
    names, *rows = csv.reader((ASSETS / "tables" / f"{name}.csv").read_text("utf-8").splitlines())
    labels = tuple(sorted({row[-1] for row in rows}))
    return Table(tuple(names), np.array([[*row[:-1], labels.index(row[-1])] for row in rows], float), labels)


def _real_data(settings: Playground, table: Table | None) -> Table | None:
    return _famous(settings.dataset) if table is None and settings.dataset in FAMOUS else table


def playground_net(settings: Playground, table: Table | None, givens: Givens) -> list[NetLearner]:
    table = _real_data(settings, table)
    if table is None:
        table = point_cloud(settings.dataset, settings.points, settings.classes, settings.noise, givens)
    return [plain_net(settings, table, givens, settings.features, settings.validation_share)]


def _for_real_data(settings: Playground, table: Table, classes: int) -> dict[str, Any]:
    """Small weights and a penalty keep the net near a straight line until the data ask for more."""
    fits_entropy = classes and settings.output == "auto" and settings.scale
    return {
        "hidden": [min(max(16, 6 * classes), MAX_UNITS)],
        "spread": 0.5,
        "loss": "cross-entropy" if fits_entropy else "squared",
        "optimiser": "adam",
        "batch": 16,
        "l2": float(f"{1 / len(table):.1g}"),
        "validation_share": 0.1,
    }


def playground_defaults(settings: Playground, table: Table | None) -> dict[str, Any]:
    """Two hidden units cannot keep many classes apart. Painting does not change the net."""
    table = _real_data(settings, table)
    is_real = table is not None and not table.canvas
    if settings.targets > 1:  # one-hot columns, if they are classes
        classes = settings.targets * (settings.task == "classes")
    else:
        classes = len(class_values(table, settings)) if table and is_real else 0
    usual = {
        "hidden": [min(4 * classes, MAX_UNITS)] if classes > 3 else [4, 2],
        "batch": 10,
        "rate": {"adam": 0.003, "rmsprop": 0.003, "adagrad": 0.1}.get(settings.optimiser, 0.03),
        "goal": goal_for(table, 0.0001 if settings.dataset in SURFACES else 0.0005, span=2),
    }
    # With typed weights or a test share of 0 it is an exercise, to be worked as it is set.
    if (
        table
        and is_real
        and len(table) >= SPLIT_FROM_ROWS
        and not settings.weights
        and settings.test_share != 0
    ):
        return usual | _for_real_data(settings, table, classes)
    return usual
