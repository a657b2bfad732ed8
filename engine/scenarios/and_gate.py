from engine.core.text import N_
from engine.experiment.scenario import PERCEPTRON, Heading
from engine.scenarios.perceptron_family import perceptron_scenario

SCENARIO = perceptron_scenario(
    "and",
    Heading(
        PERCEPTRON,
        "AND",
        N_("AND: can one line separate these four points?"),
        N_("Can one line separate these points?"),
    ),
    gate="and",
)
