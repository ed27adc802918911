import pytest

from workup.learning.from_table import build
from workup.learning.kinds import sole_kind
from workup.learning.recipe import Recipe, TableKind
from workup.tables.files import pasted_table
from workup.tables.published_figures import parse_estimate
from workup.tables.table import InvalidTable

RATES = "Test\tSensitivity\tSpecificity\n"


def built(text, prevalence=0.1):
    table = pasted_table(text)
    return build(table, Recipe(sole_kind(table), prevalence={"": prevalence} if prevalence else {}))


def rates(text):
    table = built(text).setup.network["A"].cpt
    return pytest.approx((table[1, 0], table[0, 1]))


@pytest.mark.parametrize(
    "cell",
    [
        *("86% (83-88)", "86 (83–88)", "86%(83%-88%)", "0.86 [0.83, 0.88]", "0.86 (0.83,0.88)", "86 %"),
        *("86% (95% CI 83 to 88)", "86% (95%CI: 83—88%)", "86%; 95% CI, 83-88", "86% (83-88, 95% CI)"),
        *("0,86 (0,83-0,88)", "86,0 % [83,1; 88,2]", "0·86 (0·83–0·88)", "86% (0.83-0.88)", "86 ± 3", "86%*"),
        *("43/50", "43/50 (86%)", "86% (43/50)", "86 (43/50) [74-93]", "43/50 (86%; 74-93)", ".86 (.83-.88)"),
    ],
)
def test_a_figure_is_read_as_papers_print_it(cell):
    assert rates(f"{RATES}A\t{cell}\t96%") == (0.86, 0.96)


def test_a_stated_number_of_cases_is_the_sample_size():
    for cell in ("86% (n=50)", "86% (74-94), n = 50", "43 of 50"):
        assert (parse_estimate(cell).value, parse_estimate(cell).cases) == (86, 50)


def test_an_interval_is_on_the_scale_of_its_figure():
    assert parse_estimate("86% (0.83-0.88)").interval == (83, 88)


@pytest.mark.parametrize(
    "text",
    [
        'Test,"Sensitivity, % (95% CI)",Specificity [95% CI]\nA,80 (70-90),0.9 (0.8-1)',
        "Test,Sensitivity,95% CI,Specificity,95% CI\nA,80,70-90,90,85-95",
        "Test,Sens,Sens 95% CI,Spec,Spec 95% CI\nA,80,70-90,90,85-95",
        "Test,Sensitivity,SE,Specificity,SE\nA,0.8,0.02,0.9,0.01",
        "Test,Sensitivity,,Specificity,\n,%,95% CI,%,95% CI\nA,80,70-90,90,85-95",
        "Test,Sensitivity,Specificity\n,(%),(%)\nSwabs,,\nA,80,90",
        "No.,Method,Sensitivity (%),Specificity (%)\n1,A,0.8,0.9",
        "Test,LR+,LR−\nA,8,0.2222222222",
        "Sign,Positive likelihood ratio (95% CI),Negative LR (95% CI)\nA,8 (4-∞),0.2222222222 (0.1-0.4)",
        "Test,Likelihood ratio,\n,Positive,Negative\nA,8,0.2222222222\nB,2,0.5",
        "Test,Sens,Spec,PLR,NLR\nA,,,8,0.2222222222\nB,0.5,0.6,,",
    ],
)
def test_ways_to_head_the_same_accuracy(text):
    assert rates(text) == (0.8, 0.9)


def test_an_infinite_ratio_is_a_specificity_of_one():
    assert rates("Test,LR+,LR-\nA,∞,0.3") == (0.7, 1)


def test_a_heading_in_per_cent_holds_for_small_numbers():
    text = "Test,Sensitivity (%),Specificity (%),Prevalence (%)\nA,1,99.9,0.5"
    assert rates(text) == (0.01, 0.999)
    result = built(text, None)
    assert result.setup.network["Condition"].cpt[1] == 0.005
    assert "In “Sensitivity (%)”, 1 is read as 1%." in result.remarks


def test_a_price_has_no_three_decimals():
    setup = built("Test;Sens;Spec;Cost\nA;0,86;0,96;8,50 €\nB;0,95;0,99;1.200 €").setup
    assert [test.cost for test in setup.tests] == [8.5, 1200]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (RATES + "A\t68% (83-88)\t96%", "Row 2, column “Sensitivity”: 68 lies outside its own interval"),
        (RATES + "A\t80-90%\t96%", "is a range"),
        (RATES + "A\t86%\t>99%", "only a limit"),
        (RATES + "A\t43/50 (68%)\t96%", "comes to 86%"),
        (RATES + "A\t1\t99.9", "1% or 100%"),
        (RATES + "A\t\t96%", "“Sensitivity”: A number is missing"),
        (RATES + "A\t#REF!\t96%", "#REF! in row 2"),
        ("Test,LR+,LR-\nA,4,1.2", "One must be above 1 and the other below"),
        ("Test,LR+\nA,4", "LR\\+ and LR−"),
        ("Test,Sensitivity,Cost\nA,0.9,4", "Sensitivity and Specificity"),
        ("Test,TP,FP,FN\nA,9,4,3", "TP, FN, TN and FP"),
        ("Test,PPV,NPV\nA,0.9,0.8", "Predictive values will not do"),
        ("Measure,A,B\nSensitivity,0.9,0.8\nSpecificity,0.7,0.6", "run across"),
        ("Test,Sensitivity,Specificity,Sensitivity\nA,0.9,0.8,0.7", "give the same measure"),
        ("Hypothesis,Prior,Lamp\nFuse,30%,off\nBelt,70,on", "Row 3, column “Prior”: “70” has no % sign"),
    ],
)
def test_a_table_that_cannot_be_read_is_told_why(text, cause):
    with pytest.raises(InvalidTable, match=cause):
        built(text)


def test_past_cases_with_such_a_heading_stay_past_cases():
    rows = "".join(f"P{i},{i % 3},{60 + i},{i % 2}\n" for i in range(20))
    assert sole_kind(pasted_table(f"Name,Light sensitivity,TP,Dx\n{rows}")) == TableKind.CASES


def test_a_row_of_costs_may_name_its_currency():
    setup = built("Hypothesis,Lamp,Fan\nFuse,off,off\nBelt,on,hum\nCost (€),2,1.200 €", None).setup
    assert [test.cost for test in setup.tests] == [2, 1200]
