from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.core.text import InputError
from engine.experiment.report import report
from engine.experiment.snapshot import snapshot_of
from engine.figures.change import Change
from engine.figures.kinds import Diagram, Gallery, Plot, Sheet
from engine.runs import checkpoints
from engine.runs.run import Position
from engine.scenarios import SCENARIOS
from tests.helpers import apply, cells, experiment_of, session_of, states

QUICK = {"transfer": {"first_epochs": 2}, "compare": {"points": 100}}


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_scrubbed_frame_equals_a_straight_runs(name, monkeypatch):
    straight = {at: states(session_of(name, *at, **QUICK.get(name, {}))) for at in [(23,), (5, 2)]}
    monkeypatch.setattr(checkpoints, "MOST", 4)
    session = session_of(name, **QUICK.get(name, {}))
    for epoch in (*range(1, 15), 60, 3, 41, 0, 22):
        session.seek(Position(epoch))
        session.seek(session.next_step())
    for at, expected in straight.items():
        session.seek(Position(*at))
        assert states(session) == expected


def is_sound(drawn, begun):
    """Whether there is something to see once training has `begun`, in finite numbers."""
    match drawn:
        case Plot() | Gallery():
            marks = (
                drawn.marks
                if isinstance(drawn, Plot)
                else [mark for tile in drawn.tiles for mark in tile.marks]
            )
            arrays = [part for mark in marks for part in vars(mark).values() if isinstance(part, np.ndarray)]
            has_axes = drawn.x.label and drawn.x.low < drawn.x.high and drawn.y.low < drawn.y.high
            return (
                has_axes
                and (any(map(np.size, arrays)) or not begun)
                and all(np.isfinite(part).all() for part in arrays)
            )
        case Diagram():
            sizes = [len(column) for column in drawn.columns]
            return [block.shape for block in drawn.weights] == list(zip(sizes[1:], sizes, strict=False))
        case Sheet():
            return all(any(row) and "nan" not in row for row in cells(drawn)) and (drawn.length or drawn.note)
    return bool(drawn.html)


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_view_of_every_preset_draws_and_changes_nothing(name):
    scenario = SCENARIOS[name]
    for change in (Change(), *(preset.change for preset in scenario.setup.presets)):
        session = session_of(name, **QUICK.get(name, {}))
        apply(session, replace(change, settings=QUICK.get(name, {})))
        for place in (session.previous_epoch, session.next_step, session.next_epoch, session.next_epoch):
            session.seek(place())
            before = states(session)
            for panel, drawn in snapshot_of(session, scenario.layout.panels).figures.items():
                assert is_sound(drawn, session.position.ended), panel
            assert states(session) == before


@pytest.mark.parametrize("name", ["and", "backprop-step", "xor-by-hand", "xor-backprop", "hill-car"])
def test_stepping_back_retraces_stepping_forward(name):
    session, visited = session_of(name), []
    for _ in range(20):
        visited.append(session.position)
        session.seek(session.next_step())
    for position in reversed(visited):
        session.seek(session.previous_step())
        assert session.position == position


CAPS = {
    "points": 300,
    "first_epochs": 3,
    "few": 200,
    "samples": 300,
    "passes": 5,
    "time_limit": 300,
    "gaussians": 200,
    "grid": 16,
}


@pytest.mark.parametrize("name", SCENARIOS)
def test_settings_survive_being_shown_and_typed_back(name):
    current = experiment_of(name).settings
    assert (
        type(current).read({key: current.as_text(key) for key in dict(current)}).as_json()
        == current.as_json()
    )
    assert all(current.about(key).help.endswith(".") for key in dict(current))


def values_of(current, key):
    kind, limits = type(current), current.limits(key)
    annotation = kind.model_fields[key].annotation
    if kind.options(key) or annotation is bool:
        return st.sampled_from(kind.options(key) or [True, False])
    if kind.about(key).several:
        return st.lists(st.sampled_from(list(kind.about(key).choices)), min_size=1)
    if key == "hidden":
        return st.lists(st.integers(1, 20), max_size=8)
    if isinstance(getattr(current, key), tuple):
        return st.just(())
    low, high = (
        limits.get("ge", limits.get("gt", -1e15)),
        CAPS.get(key, limits.get("le", limits.get("lt", 1e15))),
    )
    if annotation in (int, int | None):
        return st.integers(low, high)
    return st.floats(low, high, exclude_min="gt" in limits, exclude_max="lt" in limits).map(
        lambda value: f"{value:.17g}"
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", [name for name in SCENARIOS if name not in ("and", "xor")])
@settings(max_examples=14)
@given(data=st.data())
def test_any_settings_in_range_run_or_are_refused_in_words(name, data):
    current = experiment_of(name).settings
    keys = data.draw(st.sets(st.sampled_from(list(dict(current))), max_size=6))
    chosen = {
        key: cap for key, cap in CAPS.items() if key in ("points", "first_epochs") and hasattr(current, key)
    }
    chosen |= {key: data.draw(values_of(current, key), label=key) for key in sorted(keys)}
    try:
        session = session_of(name, 3, **chosen)
    except InputError as error:
        assert str(error).endswith(".")
        return
    assert report(session)["stop"] in ("converged", "cycle", "limit", "diverged")
    assert snapshot_of(session, SCENARIOS[name].layout.panels).premise
