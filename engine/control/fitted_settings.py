"""The settings of fitted value iteration."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from engine.control.settings import ValueNetSettings
from engine.network.settings import ABOUT_MODEL, MODEL_NAMES
from engine.settings import About, Whole
from engine.text import mark

FITS = {
    "linear": mark("Linear"),
    "quadratic": mark("Quadratic"),
    "knn": mark("k nearest neighbours"),
} | MODEL_NAMES


class FittedSettings(ValueNetSettings):
    world: Annotated[
        Literal["gridworld", "puddle-world", "hill-car"],
        About(
            mark("World"),
            mark("The world whose costs are sought; its moves have no noise here."),
            {
                "gridworld": mark("Gridworld"),
                "puddle-world": mark("Puddle world"),
                "hill-car": mark("Hill car"),
            },
        ),
    ] = "gridworld"
    model: Annotated[
        Literal["linear", "quadratic", "knn", "mlp", "rbf", "softmax", "gauss-sigmoid"],
        replace(
            ABOUT_MODEL,
            label=mark("Fit"),
            help=mark("What is fitted to the targets in each sweep."),
            choices=FITS,
        ),
    ] = "linear"
    samples: Annotated[
        Whole,
        Field(ge=8, le=5000),
        About(mark("Samples"), mark("How many random states carry targets; one is in the goal.")),
    ] = 256
    neighbours: Annotated[
        Whole,
        Field(ge=1, le=50),
        About(
            mark("Neighbours k"),
            mark("How many of the nearest samples are averaged, the nearer weighing more."),
            applies=lambda settings: settings.model == "knn",
        ),
    ] = 6
    passes: Annotated[
        Whole,
        Field(ge=1, le=1000),
        About(
            mark("Epochs a sweep"),
            mark("How long a network trains on each sweep's targets."),
            applies=lambda settings: settings.model in MODEL_NAMES,
        ),
    ] = 10
