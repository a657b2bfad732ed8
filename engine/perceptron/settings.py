"""The conventions in which textbooks differ."""

from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Field

from engine.settings import AS_LIST, About, Exact, Settings
from engine.text import mark

MAX_INPUTS, MAX_ROWS = 16, 1000
Gate = Literal["and", "or", "nand", "nor", "xor", "xnor", "majority", "exercise"]
Tie = Literal["off", "on", "undecided"]


class PerceptronSettings(Settings):
    gate: Annotated[
        Gate,
        About(
            mark("Table"),
            mark("A ready-made truth table, or an exercise drawn from the seed."),
            choices={name: name.upper() for name in ("and", "or", "nand", "nor", "xor", "xnor")}
            | {"majority": mark("Majority of three"), "exercise": mark("Exercise from the seed")},
            resets=("table", "weights"),
        ),
    ] = "or"
    rate: Annotated[
        Exact,
        Field(gt=0),
        About(mark("Learning rate"), mark("How far one mistake moves the weights, such as 1, 0.1 or 1/3.")),
    ] = Fraction(1)
    weights: Annotated[
        tuple[Exact, ...],
        Field(max_length=MAX_INPUTS + 1),
        AS_LIST,
        About(
            mark("Initial weights"),
            mark("The bias and then a weight for each input; empty means zeros."),
            empty=mark("all 0, or type 0, 1, 1"),
        ),
    ] = ()
    bias_input: Annotated[
        Literal[1, -1, 0],
        About(
            mark("Bias input"),
            mark("What the bias multiplies; with 0 no bias is learnt."),
            choices={1: "+1", -1: "−1", 0: mark("0 (no bias)")},
        ),
    ] = 1
    threshold: Annotated[
        Exact, About(mark("Threshold θ"), mark("The fixed value that the sum z is compared with."))
    ] = Fraction(0)
    tie: Annotated[
        Tie,
        About(
            mark("On a tie"),
            mark("What happens when the sum equals the threshold."),
            choices={
                "off": mark("Off: fires if z > θ"),
                "on": mark("On: fires if z ≥ θ"),
                "undecided": mark("Undecided: a mistake"),
            },
        ),
    ] = "off"
    band: Annotated[
        Exact,
        Field(ge=0),
        About(
            mark("Undecided band"),
            mark("A sum this close to the threshold is undecided."),
            applies=lambda settings: settings.tie == "undecided",
        ),
    ] = Fraction(0)
    rule: Annotated[
        Literal["error", "target"],
        About(
            mark("Update rule"),
            mark("Whether a mistake moves the weights by the error t − y or by the target as ±1."),
            choices={"error": mark("rate × (t − y) × x"), "target": mark("rate × t × x")},
        ),
    ] = "error"
    arithmetic: Annotated[
        Literal["exact", "float"],
        About(
            mark("Arithmetic"),
            mark("Exact fractions, or the floating point that most programs use."),
            choices={"exact": mark("Exact"), "float": mark("Floating point")},
        ),
    ] = "exact"
