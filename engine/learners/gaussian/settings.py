"""The settings of the Gaussian networks and of the data that they are tried on."""

from typing import Annotated, Literal

from pydantic import Field

from engine.core.settings import AS_LIST, WHOLE_OR_AUTO, About, Real, Whole
from engine.core.text import N_
from engine.learners.gaussian.shapes import RANDOM_TITLE, SHAPES
from engine.learners.network.settings import (
    ABOUT_MODEL,
    FirstPace,
    GaussianPace,
    NetSettings,
    Noise,
    Points,
    TableSettings,
    Width,
    has_gaussians,
)

MAX_GAUSSIANS = 2500
Model = Literal["mlp", "rbf", "softmax", "gauss-sigmoid"]
Jumpy = Literal["discs", "random", "ring", "terraces", "checks", "crescent", "triangle"]
_PLACED = ("centres", "widths")
_FOR_DESCENT = {
    *("rate", "anneal", "batch", "shuffle", "reduce", "l1", "l2", "gaussian_pace", "first_pace", "pull"),
    *("optimiser", "momentum", "beta1", "beta2", "epsilon", "epsilon_hat"),
}
ABOUT_TARGET = About(
    N_("Target"),
    N_("The built-in map to learn; paint on it or open a table for your own."),
    {name: shape.title for name, shape in SHAPES.items()} | {"random": RANDOM_TITLE, "xor": "XOR"},
    replaces=("table", "targets", *_PLACED),
)
RateFactor = Annotated[
    Real,
    Field(ge=0, le=1000),
    About(N_("Rate factor"), N_("Multiplies every model's own tuned learning rate."), live=True),
]


class TaskSettings(TableSettings):
    target: Annotated[Literal[Jumpy, "peaks", "ripples", "wave", "step", "blank", "xor"], ABOUT_TARGET] = (
        "discs"
    )
    points: Points = 2000
    noise: Noise = 0.0
    withhold: Annotated[
        Literal["nothing", "region", "halves"],
        About(
            N_("Withhold"),
            N_("Keep the middle out of training, or teach the left half and then the right."),
            {
                "nothing": N_("Nothing"),
                "region": N_("The middle"),
                "halves": N_("Left half, then right"),
            },
        ),
    ] = "nothing"
    switch: Annotated[
        Whole,
        Field(ge=1, le=1_000_000),
        About(
            N_("Switch after epoch"),
            N_("The last epoch that trains on the left half."),
            applies=lambda settings: settings.withhold == "halves",
        ),
    ] = 100


class GaussSettings(TaskSettings, NetSettings):
    model: Annotated[Model, ABOUT_MODEL] = "gauss-sigmoid"  # type: ignore[assignment]
    gaussians: Annotated[
        int | None,
        Field(ge=1, le=MAX_GAUSSIANS),
        WHOLE_OR_AUTO,
        About(
            N_("Gaussians"),
            N_("How many there are; a grid rounds this, and auto suits the model and the number of inputs."),
            replaces=_PLACED,
            applies=has_gaussians,
        ),
    ] = None
    placement: Annotated[
        Literal["auto", "grid", "samples", "k-means"],
        About(
            N_("Centres start on"),
            N_("Where the centres start; auto is a grid for one or two inputs and k-means for more."),
            {
                "auto": N_("To suit the data"),
                "grid": N_("A grid"),
                "samples": N_("Random samples"),
                "k-means": "k-means",
            },
            replaces=_PLACED,
            applies=has_gaussians,
        ),
    ] = "auto"
    width: Width = 0.7
    centres: Annotated[
        tuple[tuple[Annotated[Real, Field(ge=-1e15, le=1e15)], ...], ...],
        Field(max_length=MAX_GAUSSIANS),
        AS_LIST,
        About(
            N_("Centres"),
            N_("A point for each Gaussian, such as [[1, 1], [0, 0]]; empty places them for you."),
            applies=has_gaussians,
        ),
    ] = ()
    widths: Annotated[
        tuple[tuple[Annotated[Real, Field(ge=1e-15, le=1e15)], ...], ...],
        AS_LIST,
        About(
            N_("Widths"),
            N_("σ along each axis for each Gaussian, or one entry for all, such as [[0.5, 0.5]]."),
            applies=has_gaussians,
        ),
    ] = ()
    gaussian_pace: GaussianPace = 0.0
    pull: Annotated[
        Real,
        Field(ge=0, le=10),
        About(
            N_("Pull to the errors"),
            N_("Draws each Gaussian to where its errors are, and narrows it; 0 is back-propagation alone."),
            applies=lambda settings: has_gaussians(settings) and settings.gaussian_pace > 0,
        ),
    ] = 0.0
    first_pace: FirstPace = 1.0
    fit: Annotated[
        Literal["descent", "least-squares"],
        About(
            N_("Output weights by"),
            N_("Gradual descent, or one least-squares step that leaves the other layers alone."),
            {"descent": N_("Descent"), "least-squares": N_("Least squares")},
        ),
    ] = "descent"

    def applies(self, key: str) -> bool:
        return super().applies(key) and not (self.fit == "least-squares" and key in _FOR_DESCENT)
