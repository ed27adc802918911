"""Missing-value codes, unknown diagnoses, 1 and 2, letter case, and the option that settles them."""

import numpy as np
import pandas as pd
import pytest

from workup.api.arguments import table_from
from workup.entry.column_reader import ColumnReader
from workup.learning.features import feature_of
from workup.model.network import Variable
from workup.model.ranges import Bounds, Range, Scale
from workup.tables.files import pasted_table
from workup.tables.missing_codes import is_no_diagnosis, missing_codes
from workup.tables.table import InvalidTable


def column(heading, cells, *codes):
    return pasted_table(f"Row\t{heading}\n" + "\n".join(f"r{i}\t{c}" for i, c in enumerate(cells)), codes)


def measured(cut, **scale):
    ranges = (Range(high=cut), Range(low=cut))
    return Variable("X", ("low", "high"), (), np.full(2, 0.5), ranges=ranges, scale=Scale(**scale))


def answered(*states):
    return Variable("X", states, (), np.full(len(states), 1 / len(states)))


def verdict(table, variable=None, diagnosis=False):
    try:
        return " ".join(sorted(missing_codes(table, 1, variable, diagnosis).cells))
    except InvalidTable:
        return "doubt"


def states(table, variable):
    reader = ColumnReader(table, 1, variable)
    return [(found := reader.finding(row)) and variable.states[found.state_index] for row in table.rows]


CRP = [1.5 + 6 * i for i in range(20)]
AGES = list(range(20, 90, 2))


@pytest.mark.parametrize(
    ("heading", "cells", "expected"),
    [
        *(
            ("CRP", [*CRP, code], str(code))
            for code in (-99, -9, -999, -1, 999, 9999, 888, -99.9, "-99.0", "-9.9E+01")
        ),
        ("CRP", [*CRP, 999, 999, 888, "unknown"], "888 999 unknown"),
        ("CRP", [f"{value} mg/L" for value in CRP] + [-99, 999], "-99 999"),
        ("CRP", [*CRP, 99, "999 H", "888 mg/L"], ""),
        ("Potassium", [3.5 + i / 10 for i in range(20)] + [99], "99"),
        ("BMI", [18.5 + i for i in range(20)] + [99.9] * 3, "99.9"),
        ("Systolic", [*range(90, 220, 10), 999], "999"),
        ("Birth weight", [*range(2500, 4500, 100), 9999], "9999"),
        ("Birth weight", [*range(500, 5500, 100), 9999], "doubt"),
        ("Temperature", [36 + i / 4 for i in range(20)] + [99], "doubt"),
        ("Age", [*AGES, 99], ""),
        ("Age", [*AGES, 999], "999"),
        ("Age", AGES + [99] * 8, "doubt"),
        ("Platelets", [*range(150, 400, 9), 99, 99], ""),
        ("Ferritin", [*range(40, 1500, 70), 999], ""),
        ("Ferritin", [*range(40, 700, 30), 999], ""),
        ("Ferritin", [*range(40, 1500, 70)] + [999] * 9, "doubt"),
        ("SpO2", [88, 91, 93, 94, 95, 96, 100] + [97, 98, 99] * 12, ""),
        ("SpO2", [97, 98, 99], ""),
        ("Base excess", [-9, 0, 1, 2.5], ""),
        ("Level", [-9, -4, -2.5, 0, 1, 3], ""),
        ("Level", [-99, -4, -2.5, 0, 1, 3], "-99"),
        ("Fluid balance", [-99, 250, 1200], ""),
        ("Trend", [-1, 0, 1] * 5, ""),
        ("Smoker", [0, 1] * 5 + [9], "9"),
        ("Smoker", [1, 2] * 5 + [7, 8, 9], "7 8 9"),
        ("Smoker", ["yes", "no", 99, -9, "unknown"], "-9 99"),
        ("Grade", [0, 1, 2, 3] * 5 + [9, 88], "88 9"),
        ("Apgar", [5, 7, 8, 9, 10] * 3, ""),
        ("Pain", list(range(10)) * 2, ""),
        ("Sleep", [0, 7, 8, 8, 9, 9], ""),
        ("Thal", [3, 6, 7] * 5, ""),
        ("Births", [0, 1, 2] * 5 + [3, 4, 9], ""),
    ],
)
def test_a_code_is_known_by_the_columns_other_values(heading, cells, expected):
    assert verdict(column(heading, cells)) == expected


@pytest.mark.parametrize(
    ("variable", "cells", "expected"),
    [
        (measured(120), [-99], "-99"),
        (measured(120), [88, -9], "-9"),
        (measured(120), [88, 9999], "9999"),
        (measured(120), [88, 143, 999], "doubt"),
        (measured(150), [99], ""),
        (measured(10), [5, 99], ""),
        (measured(1.2), [99], "doubt"),
        (measured(300), [850, 999, 1200], ""),
        (measured(30, usual=Bounds(high=4000)), [999], ""),
        (measured(50, plausible=Bounds(0, 120)), [99, 999, -1], "-1 999"),
        (measured(-2), [-9], ""),
        (measured(-2), [-99], "-99"),
        (answered("yes", "no"), ["yes", 9, 99], "9 99"),
        (answered("1", "9"), [1, 9], ""),
    ],
)
def test_a_short_table_is_read_by_what_the_model_believes(variable, cells, expected):
    assert verdict(column("X", cells), variable) == expected


def test_real_measurements_are_never_taken_for_codes():
    rng = np.random.default_rng(0)
    shapes = [(250, 80), (97, 2), (98.4, 1), (-2, 5), (60, 18), (900, 300), (8, 2), (0, 60)]
    for size in (12, 60, 600):
        columns = [rng.normal(mean, spread, size) for mean, spread in shapes]
        columns += [rng.lognormal(mean, 1, size) for mean in (2, 3, 4, 5, 6)]
        assert [verdict(column("X", values.round())) for values in columns] == [""] * len(columns)


def test_a_doubt_is_refused_with_the_options_that_settle_it():
    cells = [88, 143, 999]
    with pytest.raises(InvalidTable, match=r'--code "X:999=999" or --code "X:999=missing"'):
        states(column("X", cells), measured(120))
    assert states(column("X", cells, "X:999=999"), measured(120)) == ["low", "high", "high"]
    assert states(column("X", cells, "*:999=missing"), measured(120)) == ["low", "high", None]
    assert states(column("X", cells, "*:999=missing", "x:999=999"), measured(120))[2] == "high"


def test_whatever_is_left_out_gets_a_remark():
    (remark,) = ColumnReader(column("X", [88, -99, -99]), 1, measured(120)).remarks
    assert remark == 'In “X”, “-99” counts as missing (2 rows). To keep it, add --code "X:-99=-99".'


@pytest.mark.parametrize(
    ("variable", "cells"),
    [(answered("yes", "no"), [1, 2]), (answered("0", "1"), [1, 2]), (answered("1", "2"), [0, 1])],
)
def test_one_and_two_do_not_tell_yes_from_no(variable, cells):
    with pytest.raises(InvalidTable, match=r"“Fever” is coded . and .*--code"):
        states(column("Fever", cells), variable)
    first, second = variable.states
    settled = column("Fever", cells, f"Fever:{cells[0]}={second},{cells[1]}={first}")
    assert states(settled, variable) == [second, first]


def test_codes_from_python_fit_whole_numbers_in_a_column_of_floats():
    frame = pd.DataFrame({"Row": list("abcd"), "Fever": [1, 2, 3, None]})
    assert table_from(frame, code={"Fever": {1: "yes", 2: "no", 3: None}}).cells(1) == ["yes", "no", "", ""]


@pytest.mark.parametrize(
    ("code", "cause"), [("Fever", "cannot be read"), ("1=yes", "cannot be read"), ("Rash:1=yes", "no column")]
)
def test_a_faulty_code_is_refused(code, cause):
    with pytest.raises(InvalidTable, match=cause):
        column("Fever", [1, 2], code)


def test_an_unknown_diagnosis_is_none():
    assert all(map(is_no_diagnosis, ["Unknown", "UNK", "not known", "pending", "Inconclusive", "??", "TBD"]))
    assert not any(map(is_no_diagnosis, ["none", "no", "other", "Fever of unknown origin", "TBC"]))
    assert verdict(column("Dx", ["flu", "none", "unclear", -99]), diagnosis=True) == "-99 unclear"
    assert verdict(column("Dx", list(range(1, 11)) * 2), diagnosis=True) == ""
    assert verdict(column("Dx", ["flu", "unknown"], "Dx:unknown=unknown"), diagnosis=True) == ""
    assert verdict(column("Dx", ["flu", "unknown"]), answered("flu", "unknown"), diagnosis=True) == ""


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("C c E e", "C c E e"),
        ("C+ c+ neg", "C+ c+ neg"),
        ("anti-C anti-c anti-D", "anti-C anti-c anti-D"),
        ("Ce cE ce", "Ce cE ce"),
        ("M m F f", "F M"),
        ("Male male Female", "Female Male"),
        ("Yes yes No no", "No Yes"),
        ("Y y N n", "N Y"),
    ],
)
def test_letter_case_counts_only_where_it_names_different_things(cells, expected):
    assert sorted(feature_of(column("X", cells.split() * 5), 1).states) == sorted(expected.split())


def test_a_rare_spelling_is_a_slip():
    assert feature_of(column("X", ["A", "B"] * 9 + ["a"]), 1).states == ("A", "B")
