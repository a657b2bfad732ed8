from dataclasses import replace

from engine.perceptron.family import BASE
from engine.scenario import Preset
from engine.text import mark

SCENARIO = replace(
    BASE,
    id="perceptron",
    title=mark("Your own table"),
    question=mark("Type in a textbook's exercise: do you get its numbers?"),
    epochs=1000,
    presets=[
        Preset("exercise", mark("An exercise from the seed"), {"gate": "exercise"}),
        Preset(
            "rounding",
            mark("Where floating point goes wrong"),
            {"gate": "and", "tie": "on", "rate": "0.1", "arithmetic": "float"},
        ),
        Preset(
            "threshold",
            mark("A fixed threshold, no bias"),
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
