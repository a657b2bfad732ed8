from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.numerals import exact_text, parse_number, rounded
from engine.core.text import InputError
from tests.helpers import experiment_of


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


@given(st.decimals(-1000, 1000, places=5), st.integers(0, 6))
def test_a_half_is_rounded_away_from_zero(number, places):
    expected = Fraction(number.quantize(Decimal(10) ** -places, ROUND_HALF_UP))
    assert rounded(Fraction(number), places) == rounded(float(number), places) == expected


@pytest.mark.parametrize("typed", ["[4,2]", "4, 2", "4 2", "４，２", "(4, 2)", '["4", "2"]'])
def test_lists_as_people_type_them(typed):
    assert experiment_of("playground", hidden=typed).settings.hidden == (4, 2)


@pytest.mark.parametrize(
    ("name", "key", "typed", "said"),
    [
        ("and", "weights", "-0,5 1", "“-0,5” could be one number or two"),
        ("and", "weights", "0,5; 1,5", "“0,5” could be one number or two"),
        ("and", "weights", "[[1, 2, 3], [4]]", "not a list"),
        ("and", "decimals", "2.5", "not a whole number"),
        ("and", "rate", "1e-90", "too many digits"),
        ("playground", "batch", "0,002", "not a number"),
        ("playground", "hidden", "8/4", "not a whole number"),
    ],
)
def test_a_refusal_names_its_cause(name, key, typed, said):
    with pytest.raises(InputError, match=said):
        experiment_of(name, **{key: typed})


def test_thousands_quoted_numbers_and_close_commas_are_read():
    assert experiment_of("playground", points="1,000").settings.points == 1000
    settings = experiment_of("and", rate='"1/3"', weights="0,5,1").settings
    assert (settings.rate, settings.weights) == (Fraction(1, 3), (0, 5, 1))
