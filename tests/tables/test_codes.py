"""Missing-value codes, unknown diagnoses, 1 and 2, letter case, and the option that settles them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import workup
from workup.api.arguments import table_from
from workup.entry.column_reader import ColumnReader
from workup.entry.finding_lists import read_list
from workup.learning.features import feature_of
from workup.model.network import Network, Variable
from workup.model.ranges import Bounds, Range, Scale
from workup.tables.files import pasted_table
from workup.tables.missing_codes import missing_codes
from workup.tables.table import InvalidTable
from workup.tables.unknown_words import is_no_diagnosis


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
        ("Grade", [1, 2, 3] * 5 + [9, 88], "88 9"),
        ("Pregnancies", [*range(6)] * 5 + [9, 9], "doubt"),
        ("Pregnancies", [*range(6)] * 5 + [9, 99], "doubt"),
        ("Pregnancies", [0, 1, 2] * 5 + [3, 4, 9, 99], "99"),
        ("Pain", [*range(11)] * 3 + [88, 99], "88 99"),
        ("Pain", [*range(11)] * 3 + [77, 98, 99], "77 98 99"),
        ("Pain", [*range(11)] * 3 + [88], "doubt"),
        ("Coma scale", [*range(3, 16)] * 3 + [88, 99], "doubt"),
        ("CRP", [*CRP, "－９９"], "-99"),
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
        (answered(*"012345"), [1, 9, 99], "99"),
        (measured(4), [*range(11)] * 3 + [88, 99], "88 99"),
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
    assert not any(
        map(is_no_diagnosis, ["none", "no", "other", "Fever of unknown origin", "Unknown primary"])
    )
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
        ("A a B b O o AB ab", "A AB B O"),
        ("A a B b O o", "A B O"),
        ("i I ii ii II III", "I II III"),
        ("A a B b C c Other other", "A B C Other"),
        ("A+ a+ O- o- AB+ ab+", "A+ AB+ O-"),
        ("C c None none", "C c None"),
    ],
)
def test_letter_case_counts_only_where_it_names_different_things(cells, expected):
    assert sorted(feature_of(column("X", cells.split() * 5), 1).states) == sorted(expected.split())


def test_a_rare_spelling_is_a_slip():
    assert feature_of(column("X", ["A", "B"] * 9 + ["a"]), 1).states == ("A", "B")


def test_case_counts_for_all_the_letters_of_a_column_or_for_none():
    assert feature_of(column("X", ["A", "a", "B", "C"] * 9 + ["b"]), 1).states == ("A", "B", "C")
    assert feature_of(column("X", ["C", "c", "E"] * 9 + ["e"]), 1).states == ("C", "c", "E", "e")


@pytest.mark.parametrize("names", ["C c", "C c e", "AA Aa aa", "CE ce", "a_b a__b"])
def test_states_that_differ_only_in_spelling_keep_their_names_as_labels(names):
    variable = answered(*names.split())
    assert variable.state_labels == variable.states
    assert states(column("X", variable.states), variable) == names.split()
    typed = [read_list(Network([variable]), f"X: {name}")[0].finding for name in variable.states]
    assert [finding.state_index for finding in typed] == list(range(len(typed)))


def test_beside_c_in_both_cases_another_letter_must_have_its_own_case():
    variable = answered("C", "c", "E")
    with pytest.raises(workup.WorkupError, match="none of its results"):
        states(column("X", ["e"]), variable)
    assert read_list(Network([variable]), "X: e")[0].finding is None


def test_a_model_reads_the_antigens_that_it_was_built_from(tmp_path):
    frame = pd.DataFrame({"Rh": ["C", "c"] * 10, "Diagnosis": ["reaction", "none"] * 10})
    workup.build(frame, structure="naive", folds=0).save(tmp_path / "m.toml")
    case = workup.open_case(tmp_path / "m.toml")
    first, second = workup.batch(case, frame[:2]).to_dict()["rows"]
    assert (
        first["posterior"]["Diagnosis"]["reaction"] > 0.8 > 0.2 > second["posterior"]["Diagnosis"]["reaction"]
    )


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("Row,Fever|a,2", ()),
        ("Row,Fever|a,2|b,|c,9", ()),
        ("Row,Fever,Cough|a,1,2", ("Cough:2=yes",)),
        ("Row,Fever,Smoker|a,1,1|b,1,2", ()),
    ],
)
def test_a_short_table_of_ones_and_twos_is_refused(text, codes):
    with pytest.raises(InvalidTable, match=r"“Fever” is coded 1 and 2.*--code"):
        states(pasted_table(text.replace("|", "\n"), codes), answered("yes", "no"))


@pytest.mark.parametrize("text", ["ID,Fever|1,1|2,1", "Sex,Fever,Cough|1,1,0|2,1,1", "WBC,Fever|2,1|14,1"])
def test_a_column_of_ones_is_yes_where_nothing_suggests_ones_and_twos(text):
    assert states(pasted_table(text.replace("|", "\n")), answered("yes", "no")) == ["yes", "yes"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        *(
            (["sepsis", "healthy", word], word)
            for word in (
                *("TBC", "U", "missing data", "no diagnosis yet", "Unknown (transferred)", "-1"),
                *(
                    "Unknown - left the ward",
                    "Diagnosis: pending",
                    "awaiting biopsy results",
                    "Not yet known",
                ),
            )
        ),
        (["sepsis", "healthy", "Indeterminate colitis", "Missing tooth", "Sepsis (source unknown)"], ""),
        (["TBC", "healthy"], "doubt"),
        (["TBC", "pneumonia", "asthma", "healthy"], "doubt"),
        (["depression", "anxiety", "no diagnosis"], "doubt"),
        ([0, 1, -1], "-1"),
        ([1, -1], ""),
        ([1, -1, -99], "-99"),
        ([-2, -1, 0, 1], ""),
    ],
)
def test_an_unknown_diagnosis_is_told_from_a_class(cells, expected):
    assert verdict(column("Dx", cells * 5), diagnosis=True) == expected


@pytest.mark.parametrize(
    ("text", "ticked"),
    [
        ("Fever\tX\nno\t-99", False),
        ("Fever\tX\nno\t999", False),
        ("Fever\tX\nno\t-99 mg/L", False),
        ("Fever\tX\nno\t999 mg/L", True),
        ("Fever\tX\nno\t99", True),
        ("Fever: no\nX: -99", False),
        ("Fever: no\nX: 999", True),
    ],
)
def test_a_pasted_code_is_not_ticked(text, ticked):
    network = Network(
        [Variable("Fever", ("yes", "no"), (), np.full(2, 0.5)), replace(measured(120), unit="mg/L")]
    )
    fever, value = read_list(network, text)
    assert (fever.remark, not value.remark) == ("", ticked)


@pytest.mark.parametrize("text", ["１２０", "１２０．５", "＞１３０"])
def test_full_width_digits_are_read(text):
    variable = measured(120)
    assert states(column("X", [text, 80]), variable) == ["high", "low"]
    assert read_list(Network([variable]), f"X：{text}")[0].finding.state_index == 1


def test_a_name_keeps_its_full_width_digits():
    assert column("X", ["１型糖尿病", "none"]).cells(1)[0] == "１型糖尿病"
