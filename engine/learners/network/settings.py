"""The settings that every supervised network has."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from engine.core.numerals import MAX_EPOCHS
from engine.core.settings import AS_LIST, OR_AUTO, About, Real, Settings, Whole
from engine.core.table import Table
from engine.core.text import N_

MAX_LAYERS, MAX_UNITS, MAX_TARGETS = 8, 128, 16
UNIT_NAMES = {
    "auto": N_("To suit the data"),
    "sigmoid": N_("Sigmoid"),
    "centred-sigmoid": N_("Sigmoid − ½"),
    "bipolar-sigmoid": N_("Bipolar sigmoid"),
    "softmax": N_("Soft-max"),
    "tanh": "tanh",
    "relu": "ReLU",
    "leaky-relu": N_("Leaky ReLU"),
    "gaussian": N_("Gaussian"),
    "linear": N_("Linear"),
    "step": N_("Step"),
}
MODEL_NAMES = {
    "mlp": N_("Sigmoid net"),
    "rbf": "RBF",
    "softmax": N_("Gaussian soft-max"),
    "gauss-sigmoid": N_("Gauss-Sigmoid"),
}
Activation = Literal[
    "sigmoid", "tanh", "relu", "linear", "leaky-relu", "gaussian", "centred-sigmoid", "bipolar-sigmoid"
]


def has_hidden_layers(settings: Any) -> bool:
    return settings.model in ("mlp", "gauss-sigmoid")


OptimiserName = Literal["descent", "momentum", "adagrad", "rmsprop", "adam"]
ADAPTIVE = ("adagrad", "rmsprop", "adam")


def _is_adam(settings: Any) -> bool:
    return bool(settings.optimiser == "adam")


def shape_of_weights(settings: Any) -> dict[str, Any]:
    """Typed weights set the hidden layers, within their limits."""
    widths = [len(layer) for layer in settings.weights[:-1]]
    fits = len(widths) <= MAX_LAYERS and all(1 <= width <= MAX_UNITS for width in widths)
    return {"hidden": widths} if settings.weights and fits and has_hidden_layers(settings) else {}


def has_gaussians(settings: Any) -> bool:
    return settings.model in ("rbf", "softmax", "gauss-sigmoid")


ABOUT_MODEL = About(
    N_("Model"),
    N_("The kind of network; each comes with its own tuned settings."),
    MODEL_NAMES,
)
ABOUT_ACTIVATION = About(
    N_("Hidden activation"),
    N_("The function that each hidden unit applies to its sum."),
    UNIT_NAMES,
    applies=has_hidden_layers,
)
ABOUT_OUTPUT = About(
    N_("Output activation"), N_("The function that each output applies to its sum."), UNIT_NAMES
)
Hidden = Annotated[
    tuple[Annotated[Whole, Field(ge=1, le=MAX_UNITS)], ...],
    Field(max_length=MAX_LAYERS),
    BeforeValidator(lambda widths: () if widths in ([0], ["0"], (0,)) else widths),
    AS_LIST,
    About(
        N_("Units in each hidden layer"),
        N_("The units in each hidden layer, such as 4, 2: up to 8 layers of 128, or 0 for none."),
        empty=N_("none"),
        applies=has_hidden_layers,
    ),
]
Weights = Annotated[
    tuple[tuple[tuple[Annotated[Real, Field(ge=-1e15, le=1e15)], ...], ...], ...],
    AS_LIST,
    About(
        N_("Initial weights"),
        N_("For each layer, for each unit, [bias, w1, …]; empty draws them from the seed."),
        empty=N_("from the seed"),
    ),
]
ABOUT_RATE = About(
    N_("Learning rate"), N_("How far each update moves the weights."), live=True, slider=(1e-4, 30)
)
ABOUT_SPREAD = About(
    N_("Initial spread"),
    N_("Scales the random initial weights; 0 starts them all at zero."),
    replaces=("weights",),
)
Rate = Annotated[Real, Field(ge=0, le=1e9), ABOUT_RATE]
Spread = Annotated[Real, Field(ge=0, le=100), ABOUT_SPREAD]
FirstPace = Annotated[
    Real,
    Field(ge=0, le=100_000),
    About(
        N_("First layer's rate ×"),
        N_("The first hidden layer learns this many times faster, since few Gaussians are active at once."),
        live=True,
        applies=has_hidden_layers,
    ),
]
GaussianPace = Annotated[
    Real,
    Field(ge=0, le=1000),
    About(
        N_("Gaussians' rate ×"),
        N_("Centres and widths learn at this multiple of the learning rate; 0 fixes them."),
        applies=has_gaussians,
    ),
]
ABOUT_WIDTH = About(
    N_("Width"),
    N_("Each σ at the start, as a share of the spacing of the centres."),
    replaces=("widths",),
    applies=has_gaussians,
)
Width = Annotated[Real, Field(ge=0.01, le=100), ABOUT_WIDTH]
ABOUT_POINTS = About(
    N_("Points"), N_("How many built-in points there are, test points included."), replaces=("table",)
)
ABOUT_NOISE = About(
    N_("Noise"), N_("How much the built-in points are disturbed, from 0 to 1."), replaces=("table",)
)
ABOUT_TARGETS = About(N_("Target columns"), N_("How many of the table's last columns are targets."))
Points = Annotated[Whole, Field(ge=10, le=100_000), ABOUT_POINTS]
Noise = Annotated[Real, Field(ge=0, le=1), ABOUT_NOISE]


class TableSettings(Settings):
    test_share: Annotated[
        float | None,
        Field(ge=0, le=0.9),
        OR_AUTO,
        About(
            N_("Test share"),
            N_(
                "The share of rows kept out of training; auto is half of built-in data and a fifth of a "
                "table of 50 rows or more."
            ),
        ),
    ] = None
    targets: Annotated[Whole, Field(ge=1, le=MAX_TARGETS), ABOUT_TARGETS] = 1
    task: Annotated[
        Literal["auto", "classes", "values"],
        About(
            N_("Targets are"),
            N_("Whether the last column names classes or holds quantities."),
            {"auto": N_("To suit the data"), "classes": N_("Classes"), "values": N_("Quantities")},
        ),
    ] = "auto"
    missing: Annotated[
        Literal["skip", "fill"],
        About(
            N_("Rows with gaps"),
            N_("Skip them, or fill each gap with its column's mean over the training rows."),
            {"skip": N_("Skip"), "fill": N_("Fill")},
        ),
    ] = "skip"
    scale: Annotated[
        bool,
        About(
            N_("Scale the data"),
            N_("Bring a table's columns to a common size; outputs return in its own units."),
        ),
    ] = True


class NetSettings(TableSettings):
    model: Annotated[Literal["mlp"], ABOUT_MODEL] = "mlp"
    hidden: Hidden = (2,)
    activation: Annotated[Activation, ABOUT_ACTIVATION] = "tanh"
    output: Annotated[Literal["auto", Activation, "softmax"], ABOUT_OUTPUT] = "auto"
    weights: Weights = ()
    spread: Spread = 1.0
    rate: Rate = 0.03
    anneal: Annotated[
        Whole,
        Field(ge=0, le=MAX_EPOCHS),
        About(
            N_("Anneal over epochs"),
            N_("The rate falls along a cosine to a hundredth over this many epochs; 0 keeps it constant."),
        ),
    ] = 0
    batch: Annotated[
        Whole,
        Field(ge=1, le=1_000_000),
        About(N_("Batch size"), N_("How many rows go into one update."), live=True),
    ] = 1
    shuffle: Annotated[bool, About(N_("Shuffle"), N_("Take the rows in a new random order each epoch."))] = (
        True
    )
    reduce: Annotated[
        Literal["mean", "sum"],
        About(
            N_("A batch's gradient"),
            N_("Whether the gradients of a batch's rows are averaged or added."),
            {"mean": N_("Mean of its rows"), "sum": N_("Sum of its rows")},
            applies=lambda settings: settings.batch > 1,
        ),
    ] = "mean"
    learn_bias: Annotated[bool, About(N_("Learn the biases"), N_("Switch off to freeze every bias."))] = True
    loss: Annotated[
        Literal["squared", "sum-squares", "mean-squares", "cross-entropy"],
        About(
            N_("Loss function"),
            N_("What training lowers: a squared error over the outputs, or cross-entropy for classes."),
            {
                "squared": N_("Squared error, ½Σ"),
                "sum-squares": N_("Squared error, Σ"),
                "mean-squares": N_("Squared error, mean"),
                "cross-entropy": N_("Cross-entropy"),
            },
        ),
    ] = "squared"
    optimiser: Annotated[
        OptimiserName,
        About(
            N_("Optimiser"),
            N_("How a gradient becomes an update."),
            {
                "descent": N_("Plain descent"),
                "momentum": N_("Momentum"),
                "adagrad": "AdaGrad",
                "rmsprop": "RMSprop",
                "adam": "Adam",
            },
        ),
    ] = "descent"
    momentum: Annotated[
        Real,
        Field(ge=0, lt=1),
        About(
            N_("Momentum"),
            N_("The share of the last update that carries into the next."),
            live=True,
            applies=lambda settings: settings.optimiser == "momentum",
        ),
    ] = 0.9
    beta1: Annotated[
        Real,
        Field(ge=0, lt=1),
        About(N_("Decay β1"), N_("How slowly Adam's mean of the gradient forgets."), applies=_is_adam),
    ] = 0.9
    beta2: Annotated[
        float | None,
        Field(ge=0, lt=1),
        OR_AUTO,
        About(
            N_("Decay β2"),
            N_("How slowly the mean of its square forgets; auto is 0.999 for Adam and 0.99 for RMSprop."),
            applies=lambda settings: settings.optimiser in ("adam", "rmsprop"),
        ),
    ] = None
    epsilon: Annotated[
        float | None,
        Field(ge=0, le=1000),
        OR_AUTO,
        About(
            N_("Guard ε"),
            N_("Added to the root that a step is divided by; auto is 1e-8, or 1e-10 for AdaGrad."),
            applies=lambda settings: settings.optimiser in ADAPTIVE,
        ),
    ] = None
    epsilon_hat: Annotated[
        bool,
        About(
            N_("ε before the correction"),
            N_("Add ε to the root before its bias is corrected, as Keras does."),
            applies=_is_adam,
        ),
    ] = False
    l1: Annotated[
        Real,
        Field(ge=0, le=10),
        About(
            N_("L1 penalty"),
            N_("Adds this times Σ|w| to what is minimised; biases are exempt."),
            live=True,
        ),
    ] = 0.0
    l2: Annotated[
        Real,
        Field(ge=0, le=10),
        About(
            N_("L2 penalty"),
            N_("Adds this times ½Σw² to what is minimised; biases are exempt."),
            live=True,
        ),
    ] = 0.0
    goal: Annotated[
        Real,
        Field(ge=0),
        About(N_("Stop at loss"), N_("Training stops once its loss is this low; 0 never stops."), live=True),
    ] = 0.0

    def implied(self, table: Table | None) -> dict[str, Any]:
        is_pair = self.loss == "cross-entropy" and self.weights and len(self.weights[-1]) == 2
        return shape_of_weights(self) | ({"output": "softmax"} if is_pair else {})

    @property
    def constants(self) -> tuple[float, float, float]:
        """β1, β2 and ε, with PyTorch's where they are left open."""
        beta2 = 0.99 if self.optimiser == "rmsprop" else 0.999
        epsilon = 1e-10 if self.optimiser == "adagrad" else 1e-8
        return (
            self.beta1,
            beta2 if self.beta2 is None else self.beta2,
            epsilon if self.epsilon is None else self.epsilon,
        )

    def squares(self, outputs: int) -> float:
        """How many times ½Σ(t − y)² the loss is."""
        return {"sum-squares": 2.0, "mean-squares": 2 / outputs}.get(self.loss, 1.0)
