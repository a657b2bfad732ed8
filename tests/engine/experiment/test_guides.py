import operator
from functools import reduce

import pytest

from engine.experiment.lessons import guide_entries, guide_for
from engine.experiment.report import report
from engine.experiment.session import Session
from engine.runs.run import Position
from engine.scenarios import SCENARIOS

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
    scenario, steps = SCENARIOS[name], guide_for(SCENARIOS[name])
    assert 3 <= len(steps) <= 6
    session = None
    for step, entry in zip(steps, guide_entries(name), strict=True):
        assert entry["expect"] and set(entry.get("views", ())) <= set(step.state.tabs)
        assert entry.keys() <= {
            "predict",
            "action",
            "saw",
            "expect",
            "preset",
            "settings",
            "seed",
            "view",
            "views",
        }
        if not (
            session and session.experiment.same_start(step.state.experiment)
        ):  # else only the view is new
            session = Session(step.state.experiment, step.state.view)
            session.seek(Position(scenario.timing.epochs), to_goal=True)
        result = report(session)
        for path, expected in entry["expect"].items():
            found = reduce(
                lambda part, key: part[int(key) if key.isdigit() else key], path.split("."), result
            )
            assert meets(found, expected), (step.conclusion, path)
