import numpy as np
import pytest

from small_tables import ACCURACIES, HYPOTHESES, past_cases
from workup.advice.assessment import assess
from workup.advice.decision import decide
from workup.casework.case import Case
from workup.evaluation import forecasts as validation
from workup.evaluation.cohort import Cohort
from workup.evaluation.folds import stratified_folds
from workup.inference.engine import Inference
from workup.learning.features import feature_of
from workup.learning.from_table import build
from workup.learning.kinds import sole_kind
from workup.learning.recipe import Recipe, Structure, TableKind, parse_prevalence
from workup.learning.structures import Learner, learn, posteriors
from workup.model.errors import WorkupError
from workup.model.findings import Finding
from workup.tables.files import pasted_table


def built(text, prevalence="", **choices):
    table, choices = pasted_table(text), {"structure": Structure.NAIVE} | choices
    return build(table, Recipe(sole_kind(table), prevalence=parse_prevalence(prevalence), **choices))


@pytest.mark.parametrize(
    "text",
    [
        ACCURACIES,
        "Test;Sens. (%);Spec. (%);Cost (€)\nRapid <b>;90;80,0;8",
        "Test,TP,FP,FN,TN,Price\nRapid <b>,45,20,5,80,8",
    ],
)
def test_accuracies_give_bayes_rule(text):
    setup = built(text, "10%").setup
    posterior = decide(Case(setup).observe("Rapid <b>", "positive")).posterior["Condition"]
    assert posterior["present"] == pytest.approx(0.09 / (0.09 + 0.18))
    assert setup.tests[0].cost == 8
    assert "independent" in setup.caveats[0]


def test_a_count_of_zero_does_not_make_a_result_certain():
    result = built("Test,TP,FP,FN,TN\nA,9,1,0,9", "0.1")
    assert result.setup.network["A"].cpt[1, 0] == pytest.approx(0.95)
    assert "0.5 is added" in result.remarks[0]


def test_hypotheses_are_decided_by_class():
    setup = built(HYPOTHESES).setup
    assert [(test.name, test.cost) for test in setup.tests] == [("Lamp", 2), ("Smell", 5)]
    advice = assess(Case(setup).observe("Smell", "None"))
    assert advice.posterior["Class"] == pytest.approx({"Power": 4 / 6, "Motor": 2 / 6})
    assert advice.sdp.value == pytest.approx(4 / 6)


@pytest.mark.parametrize(
    ("text", "choices", "message"),
    [
        (ACCURACIES, {}, "Give the prevalence"),
        (ACCURACIES, {"prevalence": "10"}, "as in 10% or 0.1"),
        (ACCURACIES.replace("0.95", "95"), {"prevalence": "1%"}, "Row 3, column “Sensitivity”: “95”"),
        (ACCURACIES.replace("Culture", "rapid <B>"), {"prevalence": "1%"}, "the test in row 2"),
        (HYPOTHESES.replace(",3,", ",-3,"), {}, "Row 2, column “Prior”: “-3”"),
        (past_cases() + "\n5,low,no,no,1,0", {}, "Row 92, column “Level”: “low” is not a number"),
        (past_cases() + "\n5,1,5,no,no,1,0", {}, "Row 92: “0” stands under no heading"),
        (past_cases(), {"present": ("7",)}, "The diagnoses are: 0, 1, 2"),
        (past_cases(), {"prevalence": "1=60%; 2=50%"}, "add up to 110%"),
        (past_cases(), {"prevalence": "10%"}, "whose prevalence"),
    ],
    ids=range(10),
)
def test_a_fault_is_named(text, choices, message):
    with pytest.raises(WorkupError, match=message):
        built(text, **choices)


def test_past_cases_bin_numbers_keep_codes_and_learn_nothing_from_gaps():
    result = built(past_cases(), "5%", present=("1", "2"))
    network = result.setup.network
    assert [test.name for test in result.setup.tests] == ["Level", "Rash", "Echo", "Grade"]
    assert any("identifiers" in remark and "Patient ID" in remark for remark in result.remarks)
    assert network["Grade"].states == ("0", "1", "2", "3")
    assert network["Stage"].cpt == pytest.approx([0.95, 0.05])
    assert Finding.from_value(network["Level"], 99).state_index == 3
    well = [row.cells[2] for row in pasted_table(past_cases()).rows if row.cells[-1] == "0"]
    assert network["Rash"].states == ("no", "yes")
    assert network["Rash"].cpt[0, 1] == pytest.approx((well.count("yes") + 1) / (32 - well.count("")))
    assert result.validation.baseline == pytest.approx(0.95)


def test_ways_to_write_yes_are_one_result():
    feature = feature_of(pasted_table("Rash,Dx\nyes,a\nY,a\nNo.,b\n?,b\nTRUE,a"), 0)
    np.testing.assert_equal(feature.values, [1, 1, 0, np.nan, 1])


def test_a_tree_joins_related_findings_and_agrees_with_the_engine():
    table, everyone = pasted_table(past_cases()), np.arange(90)
    *features, target = (feature_of(table, column).binned(3, everyone) for column in range(1, 6))
    network = learn(target, features, everyone, everyone, tree=True)
    assert "Echo" in network["Rash"].parents or "Rash" in network["Echo"].parents
    for case, belief in enumerate(posteriors(network, target, features, everyone)):
        known = [f for f in features if not np.isnan(f.values[case])]
        findings = [Finding.result(network[f.name], f.states[int(f.values[case])]) for f in known]
        assert belief == pytest.approx(Inference(network, findings).marginals(["Stage"])["Stage"])


def cross_validated(target, features, structure, folds):
    learner = Learner(target, features, Recipe(TableKind.CASES, structure=structure))
    return learner.cross_validated(folds)


@pytest.mark.parametrize("structure", Structure)
def test_a_finding_that_one_fold_holds_alone_is_no_obstacle(structure):
    rows = [f"{'ab'[i % 2]},{['x', *[''] * 9, 'y', *[''] * 9][i]},{'ab'[i % 2]}" for i in range(20)]
    table = pasted_table("\n".join(["Sign,Rare,Dx", *rows]))
    *features, target = (feature_of(table, column) for column in range(3))
    beliefs = cross_validated(target, features, structure, np.arange(20) % 5)
    assert (beliefs.argmax(axis=1) == target.values).all()


@pytest.mark.parametrize("structure", [Structure.NAIVE, Structure.AUTO])
def test_a_held_out_case_has_no_say_in_its_own_folds_model(structure):
    table = pasted_table(past_cases())
    level, target = feature_of(table, 1), feature_of(table, 5)
    folds = stratified_folds(target.values.astype(int), 3, seed=0)
    assert np.bincount(3 * folds + target.values.astype(int)).tolist() == [10] * 9
    assert (folds != stratified_folds(target.values.astype(int), 3, seed=1)).any()
    before = cross_validated(target, [level], structure, folds)
    held_out = np.flatnonzero(folds == 0)
    level.values[held_out[10:]] = 1000
    target.values[held_out[10:]] = 0
    after = cross_validated(target, [level], structure, folds)
    assert (before[held_out[:10]] == after[held_out[:10]]).all()


def test_scores_of_a_worked_example():
    present = np.array([0.9, 0.9, 0.3, 0.1])
    scores = validation.scored(np.c_[1 - present, present], np.array([1, 0, 0, 0]), ("a", "b"), 1, 2, 0)
    assert scores.confusion == ((2, 1), (0, 1))
    assert scores.brier == pytest.approx((0.01 + 0.81 + 0.09 + 0.01) / 4)
    assert [(b.predicted, b.observed) for b in scores.calibration] == [(0.1, 0), (0.3, 0), (0.9, 0.5)]


def test_a_row_gives_a_case_and_keeps_its_diagnosis_apart():
    setup = built(past_cases(), present=("1", "2")).setup
    table = pasted_table('LEVEL,rash,Echo,Ward,stage\n"9,5",Positive,?,B,2')
    cohort = Cohort(setup, table)
    columns, (read,) = cohort.columns, cohort.rows
    assert [(f.variable, f.state_index, f.measured) for f in read.findings] == [
        ("Level", 0, 9.5),
        ("Rash", 1, None),
    ]
    assert (read.truth, columns.ignored) == ({"Stage": "present"}, (3,))


@pytest.mark.parametrize("folds", [-1, 1, 21])
def test_a_number_of_folds_out_of_range_is_refused(folds):
    text = "Sign,Diagnosis\n" + "yes,flu\nno,well\n" * 15
    with pytest.raises(WorkupError, match=f"must be from 2 to 20, and is {folds}"):
        built(text, folds=folds)
