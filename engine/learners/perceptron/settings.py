"""The conventions in which textbooks differ."""

from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Field

from engine.core.settings import AS_LIST, About, Exact
from engine.core.text import N_
from engine.learners.by_hand import HandSettings

MAX_INPUTS, MAX_ROWS = 128, 10_000
Gate = Literal["and", "or", "nand", "nor", "xor", "xnor", "majority", "exercise"]
Rule = Literal["error", "target", "hebb", "delta"]
Tie = Literal["off", "on", "undecided"]


class PerceptronSettings(HandSettings):
    gate: Annotated[
        Gate,
        About(
            N_("Table"),
            N_("A ready-made truth table, or an exercise drawn from the seed."),
            choices={name: name.upper() for name in ("and", "or", "nand", "nor", "xor", "xnor")}
            | {"majority": N_("Majority of three"), "exercise": N_("Exercise from the seed")},
            replaces=("table",),
        ),
    ] = "or"
    coding: Annotated[
        Literal["binary", "bipolar"],
        About(
            N_("False is"),
            N_("Whether a ready-made table writes false as 0 or as −1."),
            choices={"binary": "0", "bipolar": "−1"},
        ),
    ] = "binary"
    rate: Annotated[
        Exact,
        Field(gt=0),
        About(
            N_("Learning rate"),
            N_("How far one update moves the weights, such as 1, 0.1 or 1/3."),
            slider=(0.01, 10),
        ),
    ] = Fraction(1)
    weights: Annotated[
        tuple[Exact, ...],
        Field(max_length=MAX_INPUTS + 1),
        AS_LIST,
        About(
            N_("Initial weights"),
            N_("The bias and then a weight for each input; empty means zeros."),
            empty=N_("all 0, or type 0, 1, 1"),
        ),
    ] = ()
    bias_input: Annotated[
        Literal[1, -1, 0],
        About(
            N_("Bias input"),
            N_("What the bias multiplies; with 0 no bias is learnt."),
            choices={1: "+1", -1: "−1", 0: N_("0 (no bias)")},
        ),
    ] = 1
    threshold: Annotated[
        Exact, About(N_("Threshold θ"), N_("The fixed value that the sum z is compared with."))
    ] = Fraction(0)
    tie: Annotated[
        Tie,
        About(
            N_("On a tie"),
            N_("What happens when the sum equals the threshold."),
            choices={
                "off": N_("Off: fires if z > θ"),
                "on": N_("On: fires if z ≥ θ"),
                "undecided": N_("Undecided: a mistake"),
            },
        ),
    ] = "off"
    band: Annotated[
        Exact,
        Field(ge=0),
        About(
            N_("Undecided band"),
            N_("A sum this close to the threshold is undecided."),
            applies=lambda settings: settings.tie == "undecided",
        ),
    ] = Fraction(0)
    rule: Annotated[
        Rule,
        About(
            N_("Update rule"),
            N_(
                "The perceptron's two act on a mistake; Hebb's and the delta rule (ADALINE) act on every row."
            ),
            choices={
                "error": N_("Perceptron: (t − y) × x"),
                "target": N_("Perceptron: t × x"),
                "hebb": N_("Hebb: t × x"),
                "delta": N_("Delta: (t − z) × x"),
            },
        ),
    ] = "error"
    arithmetic: Annotated[
        Literal["exact", "float"],
        About(
            N_("Arithmetic"),
            N_("Exact fractions, or the floating point that most programs use."),
            choices={"exact": N_("Exact"), "float": N_("Floating point")},
        ),
    ] = "exact"
