import numpy as np
import pytest

from workup.advice.intervals import Estimate
from workup.wording.numbers import amount, estimated_percent, in_a_hundred, percent, score, with_interval

TAIL = np.logspace(-16, -0.3, 600)
UNCERTAIN = [*TAIL.tolist(), *(1 - TAIL).tolist()]


@pytest.mark.parametrize("decimals", [0, 1, 2])
def test_only_the_certain_reads_as_0_or_100_percent(decimals):
    assert (percent(0, decimals=decimals), percent(1, decimals=decimals)) == ("0%", "100%")
    for probability in UNCERTAIN:
        assert 0 < float(percent(probability, decimals=decimals).strip("<>%")) < 100


def test_only_the_certain_reads_as_none_or_all_of_a_hundred():
    ends = {"0 of 100", "100 of 100"}
    assert {in_a_hundred(Estimate.exactly(value)) for value in (0, 1)} == ends
    assert not ends & {in_a_hundred(Estimate.exactly(value)) for value in UNCERTAIN}


@pytest.mark.parametrize("line", [0.005, 0.02, 0.125, 0.555, 0.6, 0.95, 0.995])
def test_rounding_never_reaches_or_crosses_a_line(line):
    for gap in np.logspace(-8, -2.5, 100):
        below, above = (float(percent(line + side * gap, [line]).rstrip("%")) for side in (-1, 1))
        assert below < round(100 * line, 9) < above


def test_a_count_does_not_round_up_to_the_stop_level():
    assert in_a_hundred(Estimate.exactly(0.9496), [0.95]) == "just under 95 of 100"
    assert in_a_hundred(Estimate.exactly(0.95), [0.95]) == "95 of 100"


def test_an_estimate_is_marked_and_never_certain():
    assert [estimated_percent(p, exact=False) for p in (0, 0.683, 1)] == ["<1%", "≈68%", ">99%"]
    assert in_a_hundred(Estimate(0.683, 0.676, 0.689, False)) == "about 68 of 100"
    assert in_a_hundred(Estimate(1, 0.9998, 1, False)) == "over 99 of 100"
    assert with_interval(Estimate(0.683, 0.676, 0.689, False)) == "68.3% (67.6–68.9), estimated"
    assert with_interval(Estimate(1, 0.9998, 1, False)) == "at least 99.9%, estimated"
    assert with_interval(Estimate(0, 0, 0.0002, False)) == "at most 0.10%, estimated"


def test_money_from_one_upwards_has_at_most_two_decimals():
    figures = [amount(value, "£") for value in (8.929, -1.004, 9.996, 8.9, 0.125)]
    assert figures == ["£8.93", "−£1", "£10", "£8.90", "£0.125"]
    assert [amount(8.929), amount(8.929, "min")] == ["8.929", "8.929 min"]


def test_scores_and_amounts():
    assert [score(value) for value in (0, 1e-9, 0.1234, -0.25)] == ["0", "<0.001", "0.123", "−0.250"]
    assert [amount(0.1 + 0.2, "min"), amount(-680_000), amount(-0.0)] == ["0.3 min", "−680,000", "0"]
