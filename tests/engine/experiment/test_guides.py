import operator
from functools import reduce

import pytest

from engine.experiment.guides import guide_for
from engine.experiment.report import report
from engine.runs.run import Position
from engine.scenarios import SCENARIOS
from tests.helpers import apply, session_of

BOUNDS = {"min": operator.ge, "max": operator.le, "contains": operator.contains}


def meets(found, expected):
    if not isinstance(expected, dict):
        return found == expected
    return bool(expected) and all(BOUNDS[name](found, bound) for name, bound in expected.items())


def test_a_misspelt_or_empty_bound_is_not_met():
    assert not meets(1, {})
    with pytest.raises(KeyError):
        meets(1, {"maximum": -5})


@pytest.mark.parametrize("name", SCENARIOS)
def test_what_a_guide_says_will_happen_does(name):
    scenario, steps, session = SCENARIOS[name], guide_for(name), session_of(name)
    assert 3 <= len(steps) <= 6
    for step in steps:
        assert step.expect
        places = [
            at for at, slot in enumerate(scenario.layout.slots) for panel in slot if panel.id in step.views
        ]
        assert len(set(places)) == len(step.views)
        apply(session, step.change(scenario))
        session.seek(Position(scenario.timing.epochs), to_goal=True)
        result = report(session)
        for path, expected in step.expect.items():
            found = reduce(
                lambda part, key: part[int(key) if key.isdigit() else key], path.split("."), result
            )
            assert meets(found, expected), (step.saw, path)
