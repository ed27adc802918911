"""Counts in a table of accuracies: beside rates, with a zero, and as a 2 × 2 grid."""

import math

import pytest

from accuracy_tables import built, figures, variables_of, with_typed_test
from workup.editing.naive_bayes import blank_model, required_shape
from workup.editing.typed_figures import Form, figures_text
from workup.editing.typed_results import TypedResults
from workup.editing.typed_tests import with_typed_results
from workup.tables.table import InvalidTable

BOTH = "Test,TP,FN,TN,FP,Sensitivity,Specificity\nSwab,"
ALL_FOUND = pytest.approx((20.5 / 21, 45.5 / 51, 21, 51))


@pytest.mark.parametrize("rates", ["87%,96%", "86.7,96.0", "0.87,0.96", "86%,96%", "0.9,0.96", "26/30,", ","])
def test_counts_are_used_where_the_rates_round_from_them(rates):
    (test,) = variables_of(f"{BOTH}26,4,48,2,{rates}")
    assert figures(test) == pytest.approx((26 / 30, 0.96, 30, 50))


@pytest.mark.parametrize(
    ("rates", "column"),
    [
        *((f"{cell},96%", "Sensitivity") for cell in ("96%", "87%", "85%", "86.4%", "42/50")),
        *((f"0.86,{cell}", "Specificity") for cell in ("0.90", "1", "0.97 (0.9-1)")),
        (",86%", "Specificity"),
    ],
)
def test_a_rate_that_contradicts_its_counts_is_refused(rates, column):
    with pytest.raises(InvalidTable, match=f"“{column}”: The counts of “Swab” give"):
        built(f"{BOTH}43,7,48,2,{rates}")


@pytest.mark.parametrize(
    "text",
    [
        "TP,FN,TN,FP\nT,20,0,45,5",
        "TP,FN,TN,FP,Sens,Spec\nT,20,0,45,5,1.00 (0.83-1.00),0.90 (0.78-0.97)",
        "TP,FN,TN,FP,Sens,Spec\nT,20,0,45,5,0.976,0.892",
        "Sens,Spec\nT,20/20,45/50",
        "Sens,Spec\nT,100% (20/20),90% (45/50)",
        "Sens,Spec\nT,100% (83-100),45/50",
        "Sens,Spec\nT,1.00 (0.83-1.00),45/50",
        "Sens,Spec\nT,100% (90% CI 86-100),45/50",
        "Sens,95% CI,Spec\nT,100,83-100,45/50",
        "Sens,Spec\nT,100% (n=20),90% (n=50)",
        "Sens,n,Spec,n\nT,100%,20,90%,50",
        "Sens,Spec,Cases,Controls\nT,100%,90%,20,50",
        "Sens,Spec,N diseased,N non-diseased\nT,100%,90%,20,50",
        "Sens,Spec,N,With disease\nT,100%,90%,70,20",
        "Sens,Spec,N,Prevalence\nT,100%,90%,70,28.6%",
        "LR+,LR-,Diseased,Healthy\nT,10,0,20,50",
    ],
)
def test_all_found_is_smoothed_alike_however_it_is_written(text):
    (test,) = variables_of(f"Test,{text}")
    assert figures(test) == ALL_FOUND


def test_one_pair_of_counts_and_likelihood_ratios_are_checked_too():
    with pytest.raises(InvalidTable, match="“Sens”: The counts of “T” give 43/50"):
        built("Test,TP,FN,Sens,Spec\nT,43,7,96%,86%")
    with pytest.raises(InvalidTable, match=r"“LR-”: The counts of “T” give 0\.146"):
        built("Test,TP,FN,TN,FP,LR+,LR-\nT,43,7,48,2,21.5,0.5")
    (test,) = variables_of('Test,TP,FN,TN,FP,LR+,LR-\nT,43,7,"4,800",200,22,0.15')
    assert figures(test) == pytest.approx((0.86, 0.96, 50, 5000))


def test_none_found_and_an_infinite_ratio_are_smoothed_too():
    (test,) = variables_of("Test,Sens,Spec\nT,0% (0-17),90%")
    assert figures(test) == pytest.approx((0.5 / 21, 0.9, 21, math.inf))
    (test,) = variables_of("Test,LR+,LR-\nT,∞ (4.76-∞),0.2")
    assert figures(test) == pytest.approx((0.8, 20.5 / 21, math.inf, 21))


def test_a_total_alone_cannot_say_what_100_per_cent_is_worth():
    with pytest.raises(InvalidTable, match=r"column “N”: .* headed Diseased"):
        built("Test,Sens,Spec,N\nT,100%,90%,70")


def test_typed_figures_are_smoothed_alike():
    typed = {"Test": "T", "Sensitivity": "18/20", "Specificity": "45/50"}
    before = with_typed_test(blank_model("D"), None, Form.RATES, typed).setup
    setup = with_typed_test(before, "T", Form.RATES, {"Sensitivity": "100% (83–100)"}).setup
    assert figures(setup.network["T"]) == ALL_FOUND
    assert figures_text(required_shape(setup), setup.network["T"], Form.COUNTS) == ("20", "0", "45", "5")
    setup = with_typed_test(setup, "T", Form.RATES, {"Sensitivity": "18/20"}).setup
    assert figures(setup.network["T"]) == pytest.approx((0.9, 0.9, 20, 50))
    results = TypedResults(("high", "low"), (("100%", "0%"), ("5", "45")), ("20", ""))
    assert figures(with_typed_results(setup, None, "U", results).setup.network["U"]) == ALL_FOUND


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (",Disease present,Disease absent\nTest positive,43,2\nTest negative,7,48", "Test"),
        (",Test positive,Test negative\nDisease present,43,7\nDisease absent,2,48", "Test"),
        (",No disease,Disease\nSwab negative,48,7\nSwab positive,2,43", "Swab"),
        ("Swab,Flu,No flu,Total\nPositive,43,2,45\nNegative,7,48,55\nTotal,50,50,100", "Swab"),
        (",D+,D-\nT+,43,2\nT-,7,48", "Test"),
        (",D+,D−,All\nT+,43,2,45\nT−,7,48,55\nAll,50,50,100", "Test"),
        ("Swab,Present,Absent\n+,43 (TP),2 (FP)\n-,7 (FN),48 (TN)", "Swab"),
        (",Predicted yes,Predicted no\nActual yes,43,7\nActual no,2,48", "Predicted"),
        (",Biopsy +ve,Biopsy -ve\nMRI +ve,TP = 43,FP = 2\nMRI -ve,FN = 7,TN = 48", "MRI"),
        (
            ",Culture positive,Culture negative\nRapid test positive,43,2\nRapid test negative,7,48",
            "Rapid test",
        ),
        ("Disease \\ Swab,Positive,Negative\nPositive,43,7\nNegative,2,48", "Swab"),
        ("Result,Diseased,Non-diseased\nAbnormal,43,2\nNormal,7,48", "Result"),
        ("Disease,Yes,No\nTest positive,43,2\nTest negative,7,48", "Test"),
        (",Sick,Healthy\nCRP <10,7,48\nCRP ≥10,43,2", "CRP ≥10"),
        (",Reference standard,\nSwab,Positive,Negative\nPositive,43,2\nNegative,7,48", "Swab"),
        (",,Cases,Controls\nSwab,Positive,43,2\n,Negative,7,48", "Swab"),
        (",,Disease,\n,,Present,Absent\nSwab,Positive,43,2\n,Negative,7,48", "Swab"),
        (",Disease,,Total\nTest,Yes,No,\nPositive,43,2,45\nNegative,7,48,55\nTotal,50,50,100", "Test"),
        (",D+,D-,Notes\nT+,4.3E+01,2,\nT-,7,48,\nFrom a paper,,,", "Test"),
        (",PE,No PE\nCT positive,43,2\nCT negative,7,48", "CT"),
    ],
)
def test_a_grid_is_read_either_way_round(text, name):
    (test,) = variables_of(text, "PE")
    assert (test.name, figures(test)) == (name, pytest.approx((0.86, 0.96, 50, 50)))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (",PCR positive,PCR negative\nSwab positive,43,2\nSwab negative,7,48", "could be the test.* TP"),
        ("Fever,Culture positive,Culture negative\nPresent,43,2\nAbsent,7,48", "could be the test"),
        (",Disease,No disease\nPositive,43,2\nEquivocal,3,4\nNegative,7,48", "more results than positive"),
        (",Disease,No disease,Total\nPositive,43,2,54\nNegative,7,48,55", "add up to 45, not 54"),
        (",Disease,No disease\nPositive,86%,4%\nNegative,14%,96%", "not a whole number"),
    ],
)
def test_a_grid_that_is_unclear_is_refused(text, cause):
    with pytest.raises(InvalidTable, match=cause):
        built(text)
