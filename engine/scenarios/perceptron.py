from engine.core.text import N_
from engine.experiment.scenario import PERCEPTRON, Heading
from engine.experiment.setup import Preset
from engine.scenarios.perceptron_family import perceptron_scenario

SCENARIO = perceptron_scenario(
    "perceptron",
    Heading(PERCEPTRON, N_("Your own table"), N_("Type in a textbook's exercise: do you get its numbers?")),
    gate="or",
    epochs=1000,
    presets=[
        Preset("exercise", N_("An exercise from the seed"), {"gate": "exercise"}),
        Preset("hebb", N_("Hebb's rule"), {"gate": "and", "coding": "bipolar", "rule": "hebb"}),
        Preset(
            "delta",
            N_("The perceptron against the delta rule"),
            {"gate": "and", "rule": "delta"},
            pinned={"rule": "error"},
        ),
        Preset(
            "rounding",
            N_("Where floating point goes wrong"),
            {"gate": "and", "tie": "on", "rate": "0.1", "arithmetic": "float"},
        ),
        Preset(
            "threshold",
            N_("A fixed threshold, no bias"),
            {
                "gate": "and",
                "tie": "on",
                "rate": "0.1",
                "weights": "0, 0.3, -0.1",
                "threshold": "0.2",
                "bias_input": 0,
            },
        ),
    ],
)
