from dataclasses import replace

import pytest

import workup
from workup.model.errors import InvalidFinding, InvalidNetwork
from workup.model.ranges import Range, just_above


@pytest.fixture(scope="module")
def case():
    return workup.open_case("example:liver-pbc")


@pytest.mark.parametrize(("value", "state"), [(0, 2), (239.9, 2), (240, 1), (349.5, 1), (350, 0), (5000, 0)])
def test_a_range_holds_its_lower_end_but_not_its_upper(case, value, state):
    assert case.observe_value("cholesterol", value, meant=True).findings[0].state_index == state


@pytest.mark.parametrize(
    ("variable", "value", "cause"), [("cholesterol", -1, "none of the ranges"), ("sex", 1, "no ranges")]
)
def test_a_value_in_no_range_is_refused(case, variable, value, cause):
    with pytest.raises(InvalidFinding, match=cause):
        case.observe_value(variable, value)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (Range(0, 2.78), "from 0, below 2.78"),
        (Range(95, just_above(100)), "from 95, up to 100"),
        (Range(just_above(0)), "above 0"),
        (Range(-5, just_above(-5)), "exactly -5"),
        (Range(high=1 / 3), "below 0.333333"),
        (Range(), "any value"),
    ],
)
def test_a_range_says_which_ends_it_holds(given, words):
    assert str(given) == words


def test_overlapping_ranges_are_refused(case):
    network = case.setup.network
    with pytest.raises(InvalidNetwork, match=r"albumin.*overlap"):
        network.with_variables([replace(network["albumin"], ranges=(Range(50), Range(30, 51), None))])
