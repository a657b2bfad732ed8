from engine.core.text import N_
from engine.experiment.scenario import PERCEPTRON, Heading
from engine.scenarios.perceptron_family import perceptron_scenario

SCENARIO = perceptron_scenario(
    "xor",
    Heading(
        PERCEPTRON,
        "XOR",
        N_("XOR: what happens when no line can?"),
        N_("Can one line separate these points?"),
    ),
    gate="xor",
    space=(0, 2),  # the one view in which the loop's four states are apart
)
