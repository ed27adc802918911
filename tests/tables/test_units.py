"""Spellings of units, conversions and flags."""

import pytest

from workup.model.ranges import OtherUnit
from workup.tables.units import conversion, is_unit, split_flag, unit_among, unit_key

SPELLINGS = [
    "10^9/L|x10^9/L|×10⁹/L|x 10^9/l|10*9/L|10E9/L|x10e9/L|/nL|10^3/µL|K/uL|x10³/mm³|x109/L|10^9 cells/L",
    "10^12/L|x10¹²/L|10^6/uL|/pL",
    "µmol/L|umol/l|μmol/L|UMOL/L|mcmol/L|µM|µmol per litre",
    "mmol/L|mM",
    "mm",
    "ng/mL|µg/L|mcg/l",
    "mg/L",
    "mg/dL|mg/100 mL",
    "U/L|IU/L|units/L",
    "h|hr|hrs|Hours|hour",
    "years|yr|y|yrs.",
    "°C|C|℃|deg C|ºC",
    "mmHg|mm Hg",
    "bpm|/min|beats/min",
    "kg/m2|kg/m²|kg/m^2",
]


def test_the_spellings_of_one_unit_share_a_key_with_no_other_unit():
    keys = [{unit_key(unit) for unit in line.split("|")} for line in SPELLINGS]
    assert [len(found) for found in keys] == [1] * len(SPELLINGS)
    assert len(set.union(*keys)) == len(SPELLINGS)


@pytest.mark.parametrize(
    ("value", "unit", "to", "expected"),
    [
        (2, "days", "h", 48),
        (90, "min", "hours", 1.5),
        (2, "wk", "d", 14),
        (18, "months", "years", 1.5),
        (1.2, "mg/dL", "mg/L", 12),
        (14000, "/µL", "10^9/L", 14),
        (14, "G/L", "10^9/L", 14),
        (140, "G/L", "g/dL", 14),
        (100.4, "°F", "°C", 38),
        (38, "°C", "°F", 100.4),
    ],
)
def test_exact_conversions(value, unit, to, expected):
    assert conversion(unit, to).converted(value) == expected


@pytest.mark.parametrize(
    ("unit", "to"), [("mg/dL", "µmol/L"), ("m", "years"), ("mEq/L", "mmol/L"), ("g/L", "10^9/L"), ("%", "L")]
)
def test_no_conversion_that_depends_on_what_is_measured(unit, to):
    assert conversion(unit, to) is None


def test_a_unit_is_converted_through_one_that_the_variable_knows():
    units = [OtherUnit("µmol/L", 1), OtherUnit("mg/dL", 0.01)]
    assert unit_among("umol/l", units) == units[0]
    assert unit_among("mg/L", units).converted(25) == 250
    assert unit_among("mmol/L", units).converted(0.25) == 250
    assert unit_among("U/L", units) is None


def test_what_is_a_unit():
    units = "mg/dL|x10^9/L|/nL|hours|%|°F|mL/min/1.73m2|copies/mL|g/L|U/L|kg/m²|mmHg|s|L|m|mm/h|/hpf"
    assert [text for text in units.split("|") if not is_unit(text)] == []
    others = "left|pos/neg|yes/no|y/n|M/F|F|H/L|ICU|2|n/a|in|pm|A|Ward 3||CRP mg/L|CRP (mg/L)|5 mg/L|Na/K|A/G"
    assert [text for text in others.split("|") if is_unit(text)] == []


@pytest.mark.parametrize(
    ("text", "unit", "value"),
    [
        *(
            (f"60.5{flag}", "", "60.5")
            for flag in (" H", "H", " L", " HH", "*", " ↑↑", " (H)", " H*", " High")
        ),
        ("↓ 3.1", "", "3.1"),
        ("60.5 mg/L H", "", "60.5 mg/L"),
        ("60.5 H mg/L", "", "60.5 mg/L"),
        ("14 x10^9/L (H)", "", "14 x10^9/L"),
        ("<5 L", "mg/L", "<5"),
        ("45 H", "s", "45"),
        ("300 L", "mL", "300"),
        *((text, "", text) for text in ("60.5 mg/L", "3 h", "5 mL", "14 10*9/L", "H", "L4", "2 g / L")),
        ("2 L", "mL", "2 L"),
        ("3 H", "days", "3 H"),
    ],
)
def test_a_flag_is_no_unit(text, unit, value):
    assert split_flag(text, unit)[0] == value
