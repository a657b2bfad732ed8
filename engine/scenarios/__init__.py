"""The scenarios, in the sidebar's order. To add one, write its file and name it here."""

import copyreg
from importlib import import_module

from engine.core.text import InputError, quoted, tr
from engine.experiment.scenario import AnyScenario, Scenario

_MODULES = (
    "and_gate",
    "xor",
    "perceptron",
    "descent",
    "xor_by_hand",
    "backprop_step",
    "xor_backprop",
    "playground",
    "rbf",
    "gauss_sigmoid",
    "compare",
    "transfer",
    "gridworld",
    "hill_car",
    "puddle_world",
    "mountain_car",
    "value_iteration",
)
_ALL: list[AnyScenario] = [import_module(f"{__name__}.{name}").SCENARIO for name in _MODULES]
SCENARIOS = {scenario.id: scenario for scenario in _ALL}
FOR_ANY_TABLE = SCENARIOS["playground"]  # it takes categories and gaps


def find(name: str) -> AnyScenario:
    if name.lower() not in SCENARIOS:
        known = ", ".join(SCENARIOS)
        raise InputError(
            tr(
                "There is no scenario or file {name}. The scenarios are: {known}.",
                name=quoted(name),
                known=known,
            )
        )
    return SCENARIOS[name.lower()]


# A sweep's other processes are sent a scenario's id, since its functions cannot be sent.
copyreg.pickle(Scenario, lambda scenario: (find, (scenario.id,)))
