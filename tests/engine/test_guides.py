from functools import reduce

import pytest

from engine.guides import guide_for
from engine.report import report
from engine.run import Position
from engine.scenarios import SCENARIOS
from tests.helpers import apply, session_of


@pytest.mark.parametrize("name", SCENARIOS)
def test_what_a_guide_says_will_happen_does(name):
    scenario, steps, session = SCENARIOS[name], guide_for(name), session_of(name)
    assert 3 <= len(steps) <= 6
    for step in steps:
        assert step.expect
        assert set(step.views) <= scenario.panels.keys()
        apply(session, step.change(scenario))
        session.seek(Position(scenario.epochs), to_goal=True)
        result = report(session)
        for path, expected in step.expect.items():
            found = reduce(
                lambda part, key: part[int(key) if key.isdigit() else key], path.split("."), result
            )
            if not isinstance(expected, dict):
                assert found == expected, (step.saw, path)
            elif "contains" in expected:
                assert expected["contains"] in found, step.saw
            else:
                assert expected.get("min", found) <= found <= expected.get("max", found), (step.saw, path)
