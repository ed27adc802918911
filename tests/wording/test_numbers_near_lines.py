import pytest

from workup.advice.intervals import Estimate
from workup.wording.numbers import in_a_hundred, percent, with_interval


@pytest.mark.parametrize(
    ("probability", "line", "text"),
    [
        (0.125, 0.125, "12.5%"),
        (0.9996, 0.9995, ">99.95%"),
        (0.9993, 0.9995, "99.9%"),
        (0.00003, 0.00005, "<0.005%"),
        (0.00007, 0.00005, "0.01%"),
    ],
)
def test_a_probability_reads_on_its_own_side_of_any_line(probability, line, text):
    assert percent(probability, [line]) == text


def test_an_sdp_on_its_stop_level_does_not_read_below_it():
    assert in_a_hundred(Estimate.exactly(0.925), [0.925]) == "just over 92 of 100"


def test_a_small_sample_reads_as_a_range():
    assert in_a_hundred(Estimate(1.0, 0.46, 1.0, False)) == "roughly 46 to 99 of 100"


def test_the_ends_of_an_interval_round_outwards_and_its_middle_keeps_its_side():
    assert with_interval(Estimate(0.999, 0.98768, 1.0, False)) == "at least 98.7%, estimated"
    assert with_interval(Estimate(0.9496, 0.94, 0.96, False), [0.95]).startswith("94.96%")
