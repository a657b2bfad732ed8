"""The settings that every supervised network has."""

from typing import Annotated, Any, Literal

from pydantic import Field

from engine.settings import AS_LIST, OR_AUTO, About, Real, Settings, Whole
from engine.text import mark

MAX_LAYERS, MAX_UNITS = 8, 128
UNIT_NAMES = {
    "auto": mark("To suit the data"),
    "sigmoid": mark("Sigmoid"),
    "centred-sigmoid": mark("Sigmoid − ½"),
    "tanh": "tanh",
    "relu": "ReLU",
    "leaky-relu": mark("Leaky ReLU"),
    "gaussian": mark("Gaussian"),
    "linear": mark("Linear"),
    "step": mark("Step"),
}
MODEL_NAMES = {
    "mlp": mark("Sigmoid net"),
    "rbf": "RBF",
    "softmax": mark("Gaussian soft-max"),
    "gauss-sigmoid": mark("Gauss-Sigmoid"),
}
Activation = Literal["sigmoid", "tanh", "relu", "linear", "leaky-relu", "gaussian", "centred-sigmoid"]


def has_hidden_layers(settings: Any) -> bool:
    return settings.model in ("mlp", "gauss-sigmoid")


def has_gaussians(settings: Any) -> bool:
    return settings.model in ("rbf", "softmax", "gauss-sigmoid")


ABOUT_MODEL = About(
    mark("Model"),
    mark("The kind of network; each comes with its own tuned settings."),
    MODEL_NAMES,
    resets=("weights", "gaussians", "centres", "widths"),
)
ABOUT_ACTIVATION = About(
    mark("Hidden activation"),
    mark("The function that each hidden unit applies to its sum."),
    UNIT_NAMES,
    applies=has_hidden_layers,
)
ABOUT_OUTPUT = About(
    mark("Output activation"), mark("The function that each output applies to its sum."), UNIT_NAMES
)
Hidden = Annotated[
    tuple[Annotated[Whole, Field(ge=1, le=MAX_UNITS)], ...],
    Field(max_length=MAX_LAYERS),
    AS_LIST,
    About(
        mark("Hidden layers"),
        mark("The units in each hidden layer, such as 4, 2: up to 8 layers of 128."),
        resets=("weights",),
        empty=mark("none"),
        applies=has_hidden_layers,
    ),
]
Weights = Annotated[
    tuple[tuple[tuple[Annotated[Real, Field(ge=-1e15, le=1e15)], ...], ...], ...],
    AS_LIST,
    About(
        mark("Initial weights"),
        mark("For each layer, for each unit, [bias, w1, …]; empty draws them from the seed."),
        empty=mark("from the seed"),
    ),
]
ABOUT_RATE = About(mark("Learning rate"), mark("How far each update moves the weights."), live=True)
ABOUT_SPREAD = About(
    mark("Initial spread"),
    mark("Scales the random initial weights; 0 starts them all at zero."),
    resets=("weights",),
)
Rate = Annotated[Real, Field(ge=0, le=1e9), ABOUT_RATE]
Spread = Annotated[Real, Field(ge=0, le=100), ABOUT_SPREAD]
FirstPace = Annotated[
    Real,
    Field(ge=0, le=100_000),
    About(
        mark("First layer's rate ×"),
        mark("The first hidden layer learns this many times faster, since few Gaussians are active at once."),
        live=True,
        applies=has_hidden_layers,
    ),
]
GaussianPace = Annotated[
    Real,
    Field(ge=0, le=1000),
    About(
        mark("Gaussians' rate ×"),
        mark("Centres and widths learn at this multiple of the learning rate; 0 fixes them."),
        applies=has_gaussians,
    ),
]
ABOUT_WIDTH = About(
    mark("Width"),
    mark("Each σ at the start, as a share of the spacing of the centres."),
    resets=("widths",),
    applies=has_gaussians,
)
Width = Annotated[Real, Field(ge=0.01, le=100), ABOUT_WIDTH]
Points = Annotated[
    Whole,
    Field(ge=10, le=100_000),
    About(
        mark("Points"), mark("How many built-in points there are, test points included."), resets=("table",)
    ),
]
Noise = Annotated[
    Real,
    Field(ge=0, le=1),
    About(mark("Noise"), mark("How much the built-in points are disturbed, from 0 to 1."), resets=("table",)),
]


class TableSettings(Settings):
    test_share: Annotated[
        float | None,
        Field(ge=0, le=0.9),
        OR_AUTO,
        About(
            mark("Test share"),
            mark(
                "The share of rows kept out of training; auto is half of built-in data and a fifth of a "
                "table of 50 rows or more."
            ),
        ),
    ] = None
    targets: Annotated[
        Whole,
        Field(ge=1, le=16),
        About(
            mark("Target columns"),
            mark("How many of the table's last columns are targets."),
            resets=("weights",),
        ),
    ] = 1
    task: Annotated[
        Literal["auto", "classes", "values"],
        About(
            mark("Targets are"),
            mark("Whether the last column names classes or holds quantities."),
            {"auto": mark("To suit the data"), "classes": mark("Classes"), "values": mark("Quantities")},
            resets=("weights",),
        ),
    ] = "auto"
    scale: Annotated[
        bool,
        About(
            mark("Scale the data"),
            mark("Bring a table's columns to a common size; outputs return in its own units."),
        ),
    ] = True


class NetSettings(TableSettings):
    model: Annotated[Literal["mlp"], ABOUT_MODEL] = "mlp"
    hidden: Hidden = (2,)
    activation: Annotated[Activation, ABOUT_ACTIVATION] = "tanh"
    output: Annotated[Literal["auto", Activation], ABOUT_OUTPUT] = "auto"
    weights: Weights = ()
    spread: Spread = 1.0
    rate: Rate = 0.03
    batch: Annotated[
        Whole,
        Field(ge=1, le=1_000_000),
        About(mark("Batch size"), mark("How many rows' gradients are averaged for one update."), live=True),
    ] = 1
    shuffle: Annotated[
        bool, About(mark("Shuffle"), mark("Take the rows in a new random order each epoch."))
    ] = True
    learn_bias: Annotated[bool, About(mark("Learn the biases"), mark("Switch off to freeze every bias."))] = (
        True
    )
    loss: Annotated[
        Literal["squared", "cross-entropy"],
        About(
            mark("Loss"),
            mark("What training lowers: ½Σ(t − y)², or cross-entropy for classes."),
            {"squared": mark("Squared error"), "cross-entropy": mark("Cross-entropy")},
        ),
    ] = "squared"
    optimiser: Annotated[
        Literal["descent", "momentum", "adam"],
        About(
            mark("Optimiser"),
            mark("How a gradient becomes an update."),
            {"descent": mark("Plain descent"), "momentum": mark("Momentum"), "adam": "Adam"},
        ),
    ] = "descent"
    momentum: Annotated[
        Real,
        Field(ge=0, lt=1),
        About(
            mark("Momentum"),
            mark("The share of the last update that carries into the next."),
            live=True,
            applies=lambda settings: settings.optimiser == "momentum",
        ),
    ] = 0.9
    l1: Annotated[
        Real,
        Field(ge=0, le=10),
        About(
            mark("L1 penalty"),
            mark("Adds this times Σ|w| to what is minimised; biases are exempt."),
            live=True,
        ),
    ] = 0.0
    l2: Annotated[
        Real,
        Field(ge=0, le=10),
        About(
            mark("L2 penalty"),
            mark("Adds this times ½Σw² to what is minimised; biases are exempt."),
            live=True,
        ),
    ] = 0.0
    goal: Annotated[
        Real,
        Field(ge=0),
        About(
            mark("Stop at loss"), mark("Training stops once its loss is this low; 0 never stops."), live=True
        ),
    ] = 0.0
