"""One rule for a measured value, whichever way it comes in."""

import math
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import workup
from workup.model.network import Network, Variable
from workup.model.ranges import Bounds, Range, Scale

TEMPERATURE = Variable(
    "T",
    ("normal", "fever"),
    ("D",),
    np.array([[0.2, 0.8], [0.9, 0.1]]),
    ranges=(Range(high=38), Range(low=38)),
    scale=Scale(plausible=Bounds(25, 45), usual=Bounds(34, 42)),
)
CASE = workup.new_case(
    Network([Variable("D", ("ill", "well"), (), np.array([0.5, 0.5])), TEMPERATURE]),
    decision={"rule": "most-probable", "target": "D"},
    tests=["T"],
)
WAYS = {
    "observe_value": lambda value, meant: CASE.observe_value("T", value, meant=bool(meant)),
    "observe_all": lambda value, meant: CASE.observe_all({"T": value}, meant=meant),
    "observe_text": lambda value, meant: CASE.observe_text(f"T {value}", meant=meant),
    "--observe": lambda value, meant: workup.assess(CASE, observe=f"T={value}", meant=meant).case,
}
IMPLAUSIBLE = [101, 101.5, np.float32(101.5), np.int64(3), Decimal(101), "101", ">100", "<5"]
INFINITE = [math.inf, -math.inf, "inf", "-1e999"]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("value", IMPLAUSIBLE, ids=repr)
def test_an_implausible_value_is_entered_only_if_it_is_meant(way, value):
    with pytest.raises(workup.WorkupError, match="not plausible for T"):
        WAYS[way](value, [])
    assert len(WAYS[way](value, ["T"]).findings) == 1


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("value", INFINITE, ids=repr)
def test_infinity_is_refused_even_if_it_is_meant(way, value):
    with pytest.raises(workup.WorkupError):
        WAYS[way](value, ["T"])


@pytest.mark.parametrize("value", [*IMPLAUSIBLE, *INFINITE], ids=repr)
def test_a_table_skips_it_and_says_so(value):
    rows = workup.batch(CASE, pd.DataFrame({"T": [value, 39]}, dtype=object)).to_frame()
    assert list(rows["Decision"].index[rows["Skipped"].fillna("") != ""]) == [0]


@pytest.mark.parametrize("value", [math.nan, None, True, [39]], ids=repr)
def test_what_is_no_number_is_no_measured_value(value):
    with pytest.raises(workup.WorkupError, match="number"):
        CASE.observe_value("T", value, meant=True)


@pytest.mark.parametrize("value", [43, "43"], ids=repr)
def test_an_unusual_number_is_doubted_like_its_text(value):
    with pytest.raises(workup.WorkupError, match="43 is unusual"):
        CASE.observe_value("T", value)
