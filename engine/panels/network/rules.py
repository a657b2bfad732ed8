"""Back-propagation in symbols, under the conventions in force."""

from engine.core.numerals import show_exact
from engine.figures.typeset import Equation, typeset, unbroken
from engine.learners.network.learner import NetLearner
from engine.learners.network.pencil import is_textbook
from engine.learners.network.settings import NetSettings

SYMBOLS = {
    **{
        name: f"<i>{letter}</i>"
        for name, letter in zip(("g", "n", "m", "v", "mu", "e"), "gnmvμε", strict=True)
    },
    **{
        "old_m": "<i>m</i>",
        "old_v": "<i>v</i>",
        "M": "<i>m̂</i>",
        "V": "<i>v̂</i>",
        "b1": "<i>β</i>₁",
        "b2": "<i>β</i>₂",
    },
}
FUNCTIONS = {
    "sigmoid": "1/(1 + exp(−z))",
    "bipolar-sigmoid": "2/(1 + exp(−z)) − 1",
    "centred-sigmoid": "1/(1 + exp(−z)) − ½",
    "softmax": "exp(z)/Σ exp(z)",
    "relu": "max(0, z)",
    "leaky-relu": "max(0.01 z, z)",
    "gaussian": "exp(−z²)",
    "step": "1 (z > 0), 0 (z ≤ 0)",
    "linear": "z",
    "tanh": "tanh z",
}


def _rule(left: str, *right: str) -> Equation:
    return Equation(typeset(left), " = ".join(unbroken(typeset(side)) for side in right))


def forward(activation: str, below: str, own: str) -> list[Equation]:
    return [_rule("z", f"b + Σ w {below}"), _rule(own, FUNCTIONS[activation])]


def error(learner: NetLearner) -> list[Equation]:
    entropy = "−Σ t ln y" if learner.data.output == "softmax" else "−Σ (t ln y + (1 − t) ln(1 − y))"
    squares = {
        "squared": "Σ ½(t − y)²",
        "sum-squares": "Σ (t − y)²",
        "mean-squares": f"Σ (t − y)² / {learner.net.outputs}",
    }
    return [_rule("E", squares.get(learner.settings.loss, entropy))]


def error_factor(learner: NetLearner) -> str:
    """What stands before (y − t) in ∂E/∂y."""
    return {"sum-squares": "2 × ", "mean-squares": f"2/{learner.net.outputs} × "}.get(
        learner.settings.loss, ""
    )


def slope(activation: str, z: str, y: str, positive: bool | None = None) -> str:
    """The activation's derivative, from its sum and its value: as symbols, or as numbers."""
    if activation in ("relu", "leaky-relu"):
        below = "0" if activation == "relu" else "0.01"
        return {True: "1", False: below, None: f"f′({z})"}[positive]
    return {
        "sigmoid": f"{y} × (1 − {y})",
        "tanh": f"(1 − {y}²)",
        "bipolar-sigmoid": f"½(1 − {y}²)",
        "centred-sigmoid": f"(0.25 − {y}²)",
        "gaussian": f"(−2 × {z} × {y})",
    }.get(activation, "1")


def delta(learner: NetLearner, layer: int, own: str) -> list[Equation]:
    activation, missed = learner.net.layers[layer].activation, f"{error_factor(learner)}(y − t)"
    chain, steepness = f"∂E/∂{own} × ∂{own}/∂z", slope(activation, "z", own)
    if layer < len(learner.net.layers) - 1:
        return [
            _rule(f"∂E/∂{own}", f"Σ ∂E/∂z × ∂z/∂{own}", "Σ δ w"),
            _rule("δ", "∂E/∂z", chain, f"(Σ δ w) × {steepness}"),
        ]
    chain = f"Σ {chain}" if activation == "softmax" else chain
    if learner.settings.loss == "cross-entropy":  # its slope cancels the unit's
        return [_rule("δ", "∂E/∂z", chain, "y − t")]
    return [
        _rule(
            "δ",
            "∂E/∂z",
            chain,
            f"({missed} − Σ y × {missed}) × y" if activation == "softmax" else f"{missed} × {steepness}",
        )
    ]


def optimiser(settings: NetSettings) -> tuple[dict[str, str], str]:
    """Its memories' formulas and its step, with blanks for symbols or for numbers."""
    mean, square = "{b1} × {old_m} + (1 − {b1}) × {g}", "{b2} × {old_v} + (1 − {b2}) × {g}²"
    corrected = {"M": "{m} / (1 − {b1}<sup>{n}</sup>)", "V": "{v} / (1 − {b2}<sup>{n}</sup>)"}
    guard = "{e} / √(1 − {b2}<sup>{n}</sup>)" if settings.epsilon_hat else "{e}"
    return {
        "descent": ({}, "{g}"),
        "momentum": ({"v": "{mu} × {old_v} + {g}"}, "{v}"),
        "adagrad": ({"v": "{old_v} + {g}²"}, "{g} / (√{v} + {e})"),
        "rmsprop": ({"v": square}, "{g} / (√{v} + {e})"),
        "adam": ({"m": mean, "v": square} | corrected, "{M} / (√{V} + " + guard + ")"),
    }[settings.optimiser]


def update(settings: NetSettings, rows: int, below: str) -> list[Equation]:
    chain = _rule("∂E/∂w", "∂E/∂z × ∂z/∂w", f"δ × {below}")
    if is_textbook(settings, rows):
        return [chain, _rule("w′", f"w − η × δ × {below}")]
    gradient = "∂E/∂w" if rows == 1 else "Σ ∂E/∂w" + (f" / {rows}" if settings.reduce == "mean" else "")
    gradient += f" + {show_exact(settings.l1)} × sign w" * bool(settings.l1)
    gradient += f" + {show_exact(settings.l2)} × w" * bool(settings.l2)
    memories, step = optimiser(settings)
    return [
        chain,
        _rule("g", gradient),
        *(Equation(SYMBOLS[name], formula.format(**SYMBOLS)) for name, formula in memories.items()),
        Equation(typeset("w′"), f"{typeset('w − η')} × {step.format(**SYMBOLS)}"),
    ]
