"""Cut-offs of one test become one test with ranges."""

import numpy as np
import pytest

import workup
from accuracy_tables import built, variables_of, with_typed_test
from workup.editing.naive_bayes import blank_model, required_shape
from workup.editing.typed_figures import Form
from workup.editing.typed_results import results_text
from workup.editing.typed_tests import with_pasted_tests
from workup.formats.setup_file import read_setup, replace_setup
from workup.learning.accuracies.result_ranges import read_ranges
from workup.learning.recipe import TableKind
from workup.model.errors import WorkupError
from workup.tables.files import pasted_table
from workup.wording.building import summary_of_tests

HEAD = "Test;Sensitivity;Specificity\n"
CRP = HEAD + "CRP >10;95%;40%\nCRP >50 mg/L;80%;70%\nCRP >100;50%;95%"
SHARES = np.array([[0.4, 0.3, 0.3], [0.05, 0.15, 0.8]])


def two(first, second):
    return f"{HEAD}{first};95%;40%\n{second};80%;70%"


def test_a_typed_value_counts_once_after_saving(tmp_path):
    replace_setup(built(CRP).setup, tmp_path / "m.toml")
    case = workup.Case(read_setup(tmp_path / "m.toml"))
    for value, ratio in ((10, 5 / 40), (10.1, 15 / 30), (100, 30 / 25), ("120 mg/L", 50 / 5)):
        posterior = workup.assess(case.observe_all({"CRP": value})).to_dict()["posterior"]
        assert posterior["D"]["present"] == pytest.approx(ratio / (ratio + 9))
    with pytest.raises(WorkupError, match="Did you mean “CRP”"):
        case.observe("CRP >10", "positive")


@pytest.mark.parametrize(
    ("text", "name", "unit", "states"),
    [
        (two("CRP ≥ 10 mg/L", "CRP ≥ 50 mg/l"), "CRP", "mg/l", "<10 10..50 >=50"),
        (two("CRP>=10mg/L", "crp>=50"), "CRP", "mg/L", "<10 10..50 >=50"),
        (two("CRP (>10 mg/L)", "CRP (>50 mg/L)"), "CRP", "mg/L", "<=10 >10..50 >50"),
        (two("CRP (mg/L) above 10", "CRP (mg/L) above 50"), "CRP", "mg/L", "<=10 >10..50 >50"),
        (two("CRP >10 (mg/L)", ">50"), "CRP", "mg/L", "<=10 >10..50 >50"),
        (two("CRP, cut-off 10", "CRP, cut-off 50"), "CRP", "", "<10 10..50 >=50"),
        (two("CRP 10 mg/L", "CRP at 50 mg/L"), "CRP", "mg/L", "<10 10..50 >=50"),
        (two("CA 19-9 >37 U/mL", "CA 19-9 >100 U/mL"), "CA 19-9", "U/mL", "<=37 >37..100 >100"),
        (two("CA 125 ≥35", "CA 125 ≥200"), "CA 125", "", "<35 35..200 >=200"),
        (two("WBC ≥10 x10^9/L", "WBC ≥15 x10^9/L"), "WBC", "x10^9/L", "<10 10..15 >=15"),
        (two("PCT ≥0,25", "PCT ≥0,5"), "PCT", "", "<0.25 0.25..0.5 >=0.5"),
        (two("Centor ≥2", "Centor ≥3"), "Centor", "", "<2 2..3 >=3"),
        (two("≥2 Centor criteria", "≥3 Centor criteria"), "Centor criteria", "", "<2 2..3 >=3"),
        (two("Wells score ≥2", "Wells ≥3 points"), "Wells score", "points", "<2 2..3 >=3"),
        (two("crp_ge_10", "crp_ge_50"), "crp", "", "<10 10..50 >=50"),
        (two("D-dimer ≥500", "D-dimer ≥1,000"), "D-dimer", "", "<500 500..1000 >=1000"),
        (two("**Centor ≥2**", "Centor ≥3†"), "Centor", "", "<2 2..3 >=3"),
        (two("Centor 2+", "Centor 3 or more"), "Centor", "", "<2 2..3 >=3"),
        (two("Fever ≥38 °C", "Fever ≥39°C"), "Fever", "°C", "<38 38..39 >=39"),
        (two("ANA ≥1:80", "ANA ≥1:160"), "ANA", "", "<80 80..160 >=160"),
        (two("TnT ≥5 ng/L at 3 h", "TnT ≥14 ng/L at 3 h"), "TnT at 3 h", "ng/L", "<5 5..14 >=14"),
        (HEAD + "CRP;;\n≥10 mg/L;95%;40%\n≥50;80%;70%", "CRP", "mg/L", "<10 10..50 >=50"),
        ("CRP (mg/L),Sens,Spec\n≥50,80,70\n≥10,95,40", "CRP", "mg/L", "<10 10..50 >=50"),
        ("Test,Cut-off (mg/L),Sens,Spec\nCRP,10,95,40\n,50,80,70", "CRP", "mg/L", "<10 10..50 >=50"),
        (
            "Test,Threshold,Unit,Sens,Spec\nCRP,≥10,mg/L,95,40\nCRP,≥50,,80,70",
            "CRP",
            "mg/L",
            "<10 10..50 >=50",
        ),
        ("Cutoff,Sens,Spec\n≥10 mm,95,40\n≥50 mm,80,70", "Test", "mm", "<10 10..50 >=50"),
        ("Score,Sens,Spec\n≥2,95,40\n≥3,80,70", "Score", "", "<2 2..3 >=3"),
        ("Test,Sens,Spec,Source\nX ≥2,95,40,Lee\nX ≥3,80,70,", "X", "", "<2 2..3 >=3"),
    ],
)
def test_ways_to_write_cut_offs(text, name, unit, states):
    (test,) = variables_of(text)
    assert (test.name, test.unit, " ".join(test.states)) == (name, unit, states)
    assert test.cpt == pytest.approx(SHARES)
    assert read_ranges(test.state_labels) == test.ranges


@pytest.mark.parametrize(
    ("text", "states"),
    [
        (two("Ferritin <45", "<15"), ("<15", "15..45", ">=45")),
        ("Test,Cut-off,Sens,Spec\nFerritin,15,80,70\nFerritin,45,95,40", ("<=15", ">15..45", ">45")),
    ],
)
def test_low_values_can_be_the_positive_ones(text, states):
    (test,) = variables_of(text)
    assert (test.name, test.states, test.cpt) == ("Ferritin", states, pytest.approx(SHARES[:, ::-1]))


def test_cut_offs_at_both_ends_share_one_test():
    (test,) = variables_of(HEAD + "WBC <4;10%;98%\nWBC >12;60%;80%")
    assert test.cpt == pytest.approx(np.array([[0.02, 0.78, 0.2], [0.1, 0.3, 0.6]]))


def test_counts_give_each_range_its_cases_and_an_empty_range_is_joined():
    (test,) = variables_of("Test,TP,FN,TN,FP\nS ≥0,20,0,0,50\nS ≥1,20,0,30,20\nS ≥2,15,5,45,5")
    assert test.states == ("<1", "1..2", ">=2")
    assert test.cpt * test.sample_sizes[:, None] == pytest.approx(np.array([[30, 15, 5], [0, 5, 15]]) + 0.5)


@pytest.mark.parametrize(
    "names",
    [
        ("CA-125", "CA 19-9"),
        ("Test 1", "Test 2"),
        ("CRP >10", "ESR >20"),
        ("TnT >14 at 0 h", "TnT >14 at 3 h"),
        ("MRI 1.5 T", "MRI 3 T"),
        ("Age >50", "Age >65 and fever"),
    ],
)
def test_different_tests_keep_their_names(names):
    assert tuple(test.name for test in variables_of(two(*names))) == names


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (two("CRP >50", "CRP >10"), "of “CRP” is 80% at >10 and 95% at >50"),
        (HEAD + "CRP >10;95%;70%\nCRP >50;80%;40%", "specificity of “CRP” is 70% at >10 and 40% at >50"),
        (HEAD + "CRP >10;95%;40%\nCRP >50;95%;70%", "“CRP” has the same sensitivity"),
        (two("CRP >1 mg/dL", "CRP >50 mg/L"), "“CRP” are in mg/dL and mg/L"),
        (two("CRP ≥10", "CRP <10"), "the same cut-off of “CRP”"),
        (two("CRP >10", "CRP >10"), "also the name of the test in row 2"),
        (two("CRP 10", "CRP 50"), "“CRP 10” and “CRP 50” may be cut-offs"),
        (two("Blood ≥trace", "Blood ≥large"), "“Blood” .* not all numbers"),
        (two("PI-RADS ≥3", "PI-RADS 4-5"), "“PI-RADS” .* not all numbers"),
        (two("CRP", "CRP >10"), "“CRP” .* not all numbers"),
        (two("CRP >10 (low)", "CRP >50 (high)"), "may be cut-offs of one test"),
        ("Test,Cut-off,Sens,Spec\nBlood,trace,95,40\nBlood,large,80,70", "“Blood” .* not all numbers"),
        ("Test,TP,FN,TN,FP\nS ≥1,19,1,30,20\nS ≥2,15,9,45,5", "“S” count different cases"),
        ("Test,Sens,Spec,Cost\nS ≥1,95,40,3\nS ≥2,80,70,4", "“S” is one test, but costs both 3 and 4"),
    ],
)
def test_what_cannot_be_nested_cut_offs_is_refused_by_name(text, cause):
    with pytest.raises(WorkupError, match=cause):
        built(text)


def test_the_review_shows_the_figures_of_each_cut_off():
    _, rows = summary_of_tests(built(CRP).setup, TableKind.ACCURACIES)
    assert [[cell.strip() for cell in row] for row in rows[:2]] == [
        ["CRP, in 4 ranges", "", "", "1"],
        ["> 10 mg/L", "95.0%", "40.0%", ""],
    ]


def test_the_editor_takes_no_second_cut_off_as_a_test_of_its_own():
    setup = with_pasted_tests(blank_model("D"), pasted_table(HEAD + "CRP >10;95%;40%")).setup
    typed = {"Test": "CRP >50", "Sensitivity": "80%", "Specificity": "70%"}
    with pytest.raises(WorkupError, match="cut-offs of one test"):
        with_typed_test(setup, None, Form.RATES, typed)
    with pytest.raises(WorkupError, match="cut-offs of one test"):
        with_pasted_tests(setup, pasted_table(CRP))


def test_pasted_cut_offs_replace_the_results_of_their_test():
    setup = with_pasted_tests(blank_model("D"), pasted_table(HEAD + "CRP;95%;40%")).setup
    setup = with_pasted_tests(setup, pasted_table(CRP)).setup
    shown = results_text(required_shape(setup), setup.network["CRP"])
    assert (len(setup.tests), shown.groups[0], shown.unit) == (1, ("5%", "15%", "30%", "50%"), "mg/L")


def test_numbers_under_a_measurement_are_its_cut_offs():
    (test,) = variables_of(two("10", "50").replace("Test", "CRP (mg/L)"))
    assert (test.name, test.unit, len(test.states)) == ("CRP", "mg/L", 3)
    assert [one.name for one in variables_of(f"{HEAD}1;80%;40%\n2;95%;70%")] == ["1", "2"]


@pytest.mark.parametrize("heading", ["Score", "ID"])
def test_numbers_that_may_be_cut_offs_or_studies_are_refused(heading):
    with pytest.raises(WorkupError, match=f"numbers under “{heading}”"):
        built(two("1", "2").replace("Test", heading))


@pytest.mark.parametrize(
    "names",
    [
        ("CT [12]", "CT [13]"),
        ("Reader 1", "Reader 2"),
        ("MRI, reader A", "MRI, reader B"),
        ("CRP (low cut-off)", "CRP (high cut-off)"),
        ("Ultrasound", "Ultrasound in children"),
    ],
)
def test_one_test_under_two_names_is_not_counted_twice(names):
    with pytest.raises(WorkupError, match="same test"):
        built(two(*names))


def test_tests_that_share_a_word_stay_apart():
    assert len(variables_of(two("Culture (blood)", "Culture (urine)"))) == 2
