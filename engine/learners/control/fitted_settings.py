"""The settings of fitted value iteration."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from engine.core.settings import About, Whole
from engine.core.text import N_
from engine.learners.control.settings import ValueNetSettings
from engine.learners.network.settings import ABOUT_MODEL, MODEL_NAMES

FITS = {
    "linear": N_("Linear"),
    "quadratic": N_("Quadratic"),
    "knn": N_("k nearest neighbours"),
} | MODEL_NAMES


class FittedSettings(ValueNetSettings):
    world: Annotated[
        Literal["gridworld", "puddle-world", "hill-car"],
        About(
            N_("World"),
            N_("The world whose costs are sought; its moves have no noise here."),
            {
                "gridworld": N_("Gridworld"),
                "puddle-world": N_("Puddle world"),
                "hill-car": N_("Hill car"),
            },
        ),
    ] = "gridworld"
    model: Annotated[
        Literal["linear", "quadratic", "knn", "mlp", "rbf", "softmax", "gauss-sigmoid"],
        replace(
            ABOUT_MODEL,
            label=N_("Fit"),
            help=N_("What is fitted to the targets in each sweep."),
            choices=FITS,
        ),
    ] = "linear"
    samples: Annotated[
        Whole,
        Field(ge=8, le=5000),
        About(N_("Samples"), N_("How many random states carry targets; one is in the goal.")),
    ] = 256
    neighbours: Annotated[
        Whole,
        Field(ge=1, le=50),
        About(
            N_("Neighbours k"),
            N_("How many of the nearest samples are averaged, the nearer weighing more."),
            applies=lambda settings: settings.model == "knn",
        ),
    ] = 6
    passes: Annotated[
        Whole,
        Field(ge=1, le=1000),
        About(
            N_("Epochs a sweep"),
            N_("How long a network trains on each sweep's targets."),
            applies=lambda settings: settings.model in MODEL_NAMES,
        ),
    ] = 10
