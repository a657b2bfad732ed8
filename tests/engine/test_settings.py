from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.numerals import exact_text, parse_number
from engine.report import report
from engine.scenarios import SCENARIOS
from engine.snapshot import snapshot_of
from engine.text import InputError
from tests.helpers import experiment_of, session_of

# Ends of ranges that are fine but would take the suite's whole time.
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


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("0.1", "1/10"),
        ("1/3", "1/3"),
        ("−２", "-2"),
        ("１／３", "1/3"),
        ("ー０。５", "-1/2"),
        (" +.5e1 ", "5"),
        ("1 / 4", "1/4"),
    ],
)
def test_numbers_as_people_type_them(typed, value):
    assert parse_number(typed) == Fraction(value)


@pytest.mark.parametrize(
    "typed", ["", "1/0", "nan", "inf", "1½", "10²", "1_000", "1e9999", "1e99", "2**9", "0,5", "1 2"]
)
def test_what_is_not_a_number_is_refused(typed):
    with pytest.raises(InputError):
        parse_number(typed)


@given(st.fractions(-1000, 1000, max_denominator=10_000))
def test_exact_text_loses_nothing(number):
    assert Fraction(exact_text(number)) == number


@pytest.mark.parametrize("typed", ["[4,2]", "4, 2", "4 2", "４，２", "(4, 2)", '["4", "2"]'])
def test_lists_as_people_type_them(typed):
    assert experiment_of("playground", hidden=typed).settings.hidden == (4, 2)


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
    assert snapshot_of(session, SCENARIOS[name].panels).premise
